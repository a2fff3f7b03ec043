"""A number type for compiled code that holds sixteen floats, one for each of sixteen runs.

Arithmetic on it is plain IEEE, with nothing fused or reordered, and LLVM splits it to fit any
vector unit. So a run comes out the same in every lane, and at every vector width.
"""

# mypy: allow-untyped-calls

import math
import operator
from collections.abc import Callable
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from nonet.arrays import Array

LANES = 16
type Floats = Any  # exists only in compiled code

_FLOATS, _INTEGERS = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(ir.IntType(32), LANES)
_ROW_BYTES = 4 * LANES
_intrinsic: Callable[..., Callable[..., Floats]] = intrinsic  # whose callers omit the context


class _FloatsType(types.Type):
    pass


_TYPE = _FloatsType("Floats")
register_model(_FloatsType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


def rows(*counts: int) -> list[Array]:
    """(count, LANES) zeros for each count, with every row in one cache line."""
    spare = np.zeros((sum(counts) + 1) * LANES, np.float32)
    start = -spare.ctypes.data % _ROW_BYTES // 4
    whole = spare[start : start - LANES].reshape(-1, LANES)
    return [whole[first:last] for first, last in pairwise(accumulate(counts, initial=0))]


def _operand(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if kind == _TYPE:
        return value
    number = context.cast(builder, value, kind, types.float32)
    first = builder.insert_element(_FLOATS(None), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _INTEGERS(None))


def _lowered(emit: Callable[..., Any]) -> Callable[..., Any]:
    """`emit` gets a builder and its operands, with each plain number repeated in every lane."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(signature.args, values, strict=True)
        return emit(builder, *(_operand(context, builder, *pair) for pair in pairs))

    return lower


def _define(emit: Callable[..., Any], *functions: Callable[..., Any]) -> None:
    for function in functions:
        type_callable(function)(lambda _: lambda a, b: _TYPE if _TYPE in (a, b) else None)
        for kinds in ((_TYPE, _TYPE), (_TYPE, types.Number), (types.Number, _TYPE)):
            lower_builtin(function, *kinds)(_lowered(emit))


def _choice(relation: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.select(builder.fcmp_ordered(relation, a, b), a, b)


def _comparison(relation: str) -> Callable[..., Any]:
    """1 where it holds, and 0 elsewhere."""
    return lambda builder, a, b: builder.uitofp(builder.fcmp_ordered(relation, a, b), _FLOATS)


_define(ir.IRBuilder.fadd, operator.add, operator.iadd)
_define(ir.IRBuilder.fsub, operator.sub, operator.isub)
_define(ir.IRBuilder.fmul, operator.mul, operator.imul)
_define(ir.IRBuilder.fdiv, operator.truediv)
_define(_choice(">"), max)
_define(_choice("<"), min)
_define(_comparison(">"), operator.gt)
_define(_comparison("<"), operator.lt)


def _row(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    index = context.cast(builder, values[1], signature.args[1], types.intp)
    return builder.gep(builder.bitcast(data, _FLOATS.as_pointer()), [index])


@_intrinsic
def load(_context: Any, array: Any, row: Any) -> Any:
    """A row of an array made by `rows`."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_row(context, builder, signature, values), align=4)

    return _TYPE(array, row), lower


@_intrinsic
def store(_context: Any, array: Any, row: Any, floats: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        value = _operand(context, builder, signature.args[2], values[2])
        builder.store(value, _row(context, builder, signature, values), align=4)
        return context.get_dummy_value()

    return types.none(array, row, floats), lower


@_intrinsic
def splat(_context: Any, number: Any) -> Any:
    """The same number in every lane."""
    return _TYPE(number), _lowered(lambda _builder, floats: floats)


@_intrinsic
def exp(_context: Any, power: Any) -> Any:
    """Good to one part in 5,000. The power must lie between -80 and 80."""
    return _TYPE(power), _lowered(_emit_exp)


def _emit_exp(builder: Any, power: Any) -> Any:
    def constant(number: float) -> Any:
        return _FLOATS([number] * LANES)

    rounder = constant(1.5 * 2**23)  # adding this leaves the nearest integer in the lowest bits
    doublings = builder.fmul(power, constant(1 / math.log(2)))
    whole = builder.fadd(doublings, rounder)
    fraction = builder.fsub(doublings, builder.fsub(whole, rounder))
    cubic = constant(0.05500893)  # close to 2 ** fraction
    for coefficient in (0.24221096, 0.69328293, 1.0):
        cubic = builder.fadd(builder.fmul(cubic, fraction), constant(coefficient))
    exponent = builder.shl(builder.bitcast(whole, _INTEGERS), _INTEGERS([23] * LANES))
    return builder.bitcast(builder.add(builder.bitcast(cubic, _INTEGERS), exponent), _FLOATS)
