"""Vector code written in Python: `Lanes` wraps LLVM's builder, and `kernel` hands it to Numba.

A kernel's body runs once, at compile time. Each operation on `Lanes` emits an instruction, so a
Python loop is unrolled and a list lives in registers.
"""

# mypy: allow-untyped-calls

import inspect
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextvars import ContextVar
from functools import reduce
from typing import Any, get_args

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from nonet.compiled import cpu_features

WIDTH = 32 if "avx512bw" in cpu_features() else 16 if "avx2" in cpu_features() else 8
GROUP = 8  # lanes in 128 bits: the reach of the cheap shuffles on every processor

_I8, _I16, _I32, _I64 = (ir.IntType(bits) for bits in (8, 16, 32, 64))
_WORDS, _BYTES = ir.VectorType(_I16, WIDTH), ir.VectorType(_I8, 2 * WIDTH)
_GROUP_WORDS = ir.VectorType(_I16, GROUP)
_BYTE_SHUFFLES = {
    "avx512bw": "llvm.x86.avx512.pshuf.b.512",
    "avx2": "llvm.x86.avx2.pshuf.b",
    "ssse3": "llvm.x86.ssse3.pshuf.b.128",
    "neon": "llvm.aarch64.neon.tbl1.v16i8",
}

_builder: ContextVar[Any] = ContextVar("builder")


def _emit(instruction: str, *operands: Any, **options: Any) -> Any:
    return getattr(_builder.get(), instruction)(*operands, **options)


def _call(name: str, *operands: Any) -> Any:
    signature = ir.FunctionType(operands[0].type, [operand.type for operand in operands])
    function = cgutils.get_or_insert_function(_builder.get().module, signature, name)
    return _emit("call", function, operands)


def _shuffle(first: Any, second: Any, order: Iterable[int]) -> Any:
    indices = list(order)
    return _emit("shuffle_vector", first, second, ir.VectorType(_I32, len(indices))(indices))


class Scalar:
    """An integer that is known only at run time."""

    def __init__(self, value: Any) -> None:
        self.value = value

    @staticmethod
    def of(number: Scalar | int) -> Scalar:
        return number if isinstance(number, Scalar) else Scalar(_I64(number))

    def __add__(self, other: Scalar | int) -> Scalar:
        return Scalar(_emit("add", self.value, Scalar.of(other).value))

    def __mul__(self, other: int) -> Scalar:
        return Scalar(_emit("mul", self.value, _I64(other)))

    def min(self, other: Scalar | int) -> Scalar:
        return Scalar(_call("llvm.smin.i64", self.value, Scalar.of(other).value))


def _operator(instruction: str) -> Callable[[Lanes, Operand], Lanes]:
    return lambda a, b: Lanes(_emit(instruction, a.value, Lanes.of(b).value))


def _function(name: str) -> Callable[[Lanes, Operand], Lanes]:
    return lambda a, b: Lanes(_call(f"llvm.{name}.v{WIDTH}i16", a.value, Lanes.of(b).value))


def _comparison(relation: str) -> Callable[[Lanes, Operand], Lanes]:
    return lambda a, b: Lanes(
        _emit("sext", _emit("icmp_signed", relation, a.value, Lanes.of(b).value), _WORDS)
    )


class Lanes:
    """WIDTH 16-bit numbers. A comparison is signed, and gives all ones where it holds."""

    def __init__(self, value: Any) -> None:
        self.value = value

    @staticmethod
    def of(number: Operand) -> Lanes:
        """The same number in every lane."""
        if isinstance(number, Lanes):
            return number
        if isinstance(number, int):
            return Lanes(_WORDS([number] * WIDTH))
        first = _emit("insert_element", _WORDS(None), _emit("trunc", number.value, _I16), _I32(0))
        return Lanes(_shuffle(first, first, [0] * WIDTH))

    @staticmethod
    def from_mask(mask: Scalar) -> Lanes:
        """All ones in each lane whose bit is set."""
        bits = _emit("trunc", mask.value, ir.IntType(WIDTH))
        flags = _emit("bitcast", bits, ir.VectorType(ir.IntType(1), WIDTH))
        return Lanes(_emit("sext", flags, _WORDS))

    __and__ = _operator("and_")
    __or__ = _operator("or_")
    __xor__ = _operator("xor")
    __add__ = _operator("add")
    __sub__ = _operator("sub")
    __mul__ = _operator("mul")
    __lshift__ = _operator("shl")
    __rshift__ = _operator("lshr")
    __gt__ = _comparison(">")
    __lt__ = _comparison("<")
    equals = _comparison("==")
    min = _function("umin")
    max = _function("umax")
    minus_or_zero = _function("usub.sat")

    def __invert__(self) -> Lanes:
        return self ^ -1

    def bit_count(self) -> Lanes:
        return Lanes(_call(f"llvm.ctpop.v{WIDTH}i16", self.value))

    def bit_count_of_bytes(self) -> Lanes:
        return Lanes._of_bytes(_call(f"llvm.ctpop.v{2 * WIDTH}i8", self._bytes()))

    def pick(self, if_set: Operand, if_zero: Operand) -> Lanes:
        return Lanes(
            _emit("select", self._nonzero(), Lanes.of(if_set).value, Lanes.of(if_zero).value)
        )

    def or_else(self, other: Operand) -> Lanes:
        return self.pick(self, other)

    def mask(self) -> Scalar:
        """A bit for each lane that is not zero."""
        return Scalar(_emit("zext", _emit("bitcast", self._nonzero(), ir.IntType(WIDTH)), _I64))

    def interleave(self, other: Lanes, half: int) -> Lanes:
        """Alternate the lanes of two vectors, from one half of each group."""
        starts = range(half * GROUP // 2, WIDTH, GROUP)
        order = (start + i // 2 + i % 2 * WIDTH for start in starts for i in range(GROUP))
        return Lanes(_shuffle(self.value, other.value, order))

    def translate(self, table: bytes) -> Lanes:
        """Replace each byte below 16 with its entry in `table`."""
        entries = list(table.ljust(16, b"\0")) * (WIDTH // GROUP)
        return Lanes._of_bytes(_BYTES(entries))._shuffle_bytes(self)

    def permute(self, sources: Lanes) -> Lanes:
        """Lane i takes the value of lane `sources[i]`.

        LLVM has no portable instruction for this, and makes scalar code of the obvious loop.
        """
        if WIDTH == 32:
            return Lanes(_call("llvm.x86.avx512.permvar.hi.512", self.value, sources.value))
        byte_pairs = (sources & GROUP - 1) * 0x0202 + 0x0100
        return union(
            self._repeat_group(group)._shuffle_bytes(
                (sources >> 3).equals(group).pick(byte_pairs, -1)
            )
            for group in range(WIDTH // GROUP)
        )

    def _repeat_group(self, group: int) -> Lanes:
        order = (group * GROUP + lane % GROUP for lane in range(WIDTH))
        return Lanes(_shuffle(self.value, self.value, order))

    def _shuffle_bytes(self, sources: Lanes) -> Lanes:
        """Within each group, byte i takes byte `sources[i]`, or zero where that is 255."""
        table, indices = self._bytes(), sources._bytes()
        for feature, instruction in _BYTE_SHUFFLES.items():
            if feature in cpu_features():
                return Lanes._of_bytes(_call(instruction, table, indices))
        result = _BYTES(None)
        for i in map(_I32, range(16)):
            source = _emit("and_", _emit("extract_element", indices, i), _I8(15))
            result = _emit("insert_element", result, _emit("extract_element", table, source), i)
        unused = _emit("icmp_signed", "<", indices, _BYTES(None))
        return Lanes._of_bytes(_emit("select", unused, _BYTES(None), result))

    def _nonzero(self) -> Any:
        return _emit("icmp_unsigned", "!=", self.value, _WORDS(None))

    def _bytes(self) -> Any:
        return _emit("bitcast", self.value, _BYTES)

    @staticmethod
    def _of_bytes(value: Any) -> Lanes:
        return Lanes(_emit("bitcast", value, _WORDS))


type Operand = Lanes | Scalar | int


def _fold(combine: Callable[[Lanes, Lanes], Lanes]) -> Callable[[Iterable[Lanes]], Lanes]:
    return lambda values: reduce(combine, values)


union = _fold(operator.or_)
total = _fold(operator.add)
greatest = _fold(Lanes.max)


class Variable:
    """`Lanes` that keep their value from one turn of an `each` loop to the next."""

    def __init__(self, start: int) -> None:
        self._slot = cgutils.alloca_once(_builder.get(), _WORDS)
        self.now = Lanes.of(start)

    @property
    def now(self) -> Lanes:
        return Lanes(_emit("load", self._slot))

    @now.setter
    def now(self, lanes: Lanes) -> None:
        _emit("store", lanes.value, self._slot)


class Memory:
    """A contiguous array as a kernel sees it. Indexing it gives aligned rows of `Lanes`."""

    def __init__(self, data: Any) -> None:
        self._data = _emit("bitcast", data, _I8.as_pointer())

    def __getitem__(self, row: Scalar | int) -> Lanes:
        return Lanes(_emit("load", self._at(row * (2 * WIDTH), _WORDS), align=2 * WIDTH))

    def __setitem__(self, row: Scalar | int, lanes: Lanes) -> None:
        _emit("store", lanes.value, self._at(row * (2 * WIDTH), _WORDS), align=2 * WIDTH)

    def gather(self, offsets: Sequence[Scalar]) -> Lanes:
        """Fill each group with the 16 bytes at its offset."""
        parts = [_emit("load", self._at(offset, _GROUP_WORDS), align=1) for offset in offsets]
        while len(parts) > 1:
            both = range(2 * parts[0].type.count)
            parts = [_shuffle(a, b, both) for a, b in zip(parts[::2], parts[1::2], strict=True)]
        return Lanes(parts[0])

    def scatter(self, offsets: Sequence[Scalar], lanes: Lanes) -> None:
        """Write each group's 16 bytes at its offset."""
        for start, offset in zip(range(0, WIDTH, GROUP), offsets, strict=True):
            group = _shuffle(lanes.value, lanes.value, range(start, start + GROUP))
            _emit("store", group, self._at(offset, _GROUP_WORDS), align=1)

    def _at(self, offset: Scalar | int, kind: Any) -> Any:
        address = _emit("gep", self._data, [Scalar.of(offset).value])
        return _emit("bitcast", address, kind.as_pointer())


def each(records: Sequence[Sequence[int]]) -> Iterator[list[Scalar]]:
    """A loop that is left for run time: its body is emitted once, and sees each record in turn."""
    builder, size = _builder.get(), len(records[0])
    entries = np.ravel(records).tolist()
    name = builder.module.get_unique_name("records")
    table = cgutils.global_constant(builder.module, name, ir.ArrayType(_I64, len(entries))(entries))
    with cgutils.for_range(builder, _I64(len(records))) as loop:
        places = [Scalar(loop.index) * size + field for field in range(size)]
        yield [Scalar(builder.load(builder.gep(table, [_I32(0), at.value]))) for at in places]


def kernel(emit: Callable[..., Scalar | tuple[Scalar, ...] | None]) -> Callable[..., Any]:
    """Let compiled code call `emit`. Arrays arrive as `Memory`, and integers as `Scalar`."""
    declared = inspect.signature(emit)
    results = len(get_args(declared.return_annotation))
    returns = types.UniTuple(types.int64, results) if results else types.int64

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        _builder.set(builder)
        result = emit(
            *(
                Scalar(context.cast(builder, value, kind, types.int64))
                if isinstance(kind, types.Integer)
                else Memory(context.make_array(kind)(context, builder, value).data)
                for kind, value in zip(signature.args, values, strict=True)
            )
        )
        if isinstance(result, tuple):
            return context.make_tuple(builder, returns, [scalar.value for scalar in result])
        return Scalar.of(result or 0).value

    def typer(_context: Any, *kinds: Any) -> Any:
        return returns(*map(types.unliteral, kinds)), generate

    first = inspect.Parameter("_context", inspect.Parameter.POSITIONAL_OR_KEYWORD)
    vars(typer)["__signature__"] = inspect.Signature([first, *declared.parameters.values()])
    typer.__name__ = emit.__name__
    callable_from_numba: Callable[..., Any] = intrinsic(typer)
    return callable_from_numba


@kernel
def lowest_lane(mask: Scalar) -> Scalar:
    return Scalar(_emit("cttz", mask.value, ir.IntType(1)(0)))


@kernel
def lane_count(mask: Scalar) -> Scalar:
    return Scalar(_emit("ctpop", mask.value))
