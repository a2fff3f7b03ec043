"""Machine code from Python: Numba, with a cache that is never stale and needs no writable home."""

# mypy: allow-untyped-calls

import hashlib
import os
import pickle
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, cast

import numba
from llvmlite import binding as llvm
from numba.core import caching
from numba.core.codegen import get_host_cpu_features
from numba.core.runtime.nrt import rtsys
from numba.core.serialize import dumps

from nonet.files import replacing

# Numba's annotations leave out its settings and some of its options.
config: Any = numba.config
njit: Any = numba.njit
typeof: Any = numba.typeof

_PACKAGE = Path(__file__).parent
_IMPORT = re.compile(r"^from nonet([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True}


def compiled[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile `function` at its first call and keep the code on disk. It runs without the GIL.

    Indices are not checked, and division by zero follows NumPy.
    """
    return _cached(function)


def compiled_without_heap[Function: Callable[..., Any]](function: Function) -> Function:
    """Like `compiled`, for code that makes no arrays. It counts no references, so it is faster."""
    return _cached(function, _nrt=False)


def subroutine[Function: Callable[..., Any]](function: Function) -> Function:
    """Like `compiled`, for a function that only compiled code calls. It compiles sooner."""
    return cast(Function, njit(no_cpython_wrapper=True, **_OPTIONS)(function))


def bound[Returned](function: Callable[..., Returned], *arguments: Any) -> Callable[[], Returned]:
    """A compiled function with fixed arguments, whose types are not looked up at every call."""
    dispatcher: Any = function
    return partial(dispatcher.compile(tuple(map(typeof, arguments))), *arguments)


def _cached[Function: Callable[..., Any]](function: Function, **options: bool) -> Function:
    dispatcher = njit(nogil=True, **_OPTIONS, **options)(function)
    if not config.DISABLE_JIT:
        dispatcher._cache = _Cache(function) if _cache_folder() else _NoCache()
    return cast(Function, dispatcher)


@cache
def cpu_features() -> frozenset[str]:
    """LLVM's names for what the compiled code may use, such as `avx2`."""
    features = get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
    if llvm.get_process_triple().startswith(("aarch64", "arm64")):
        features += ",+neon"  # always there, but not listed on every system
    return frozenset(name[1:] for name in features.split(",") if name.startswith("+"))


@cache
def _announce() -> None:
    again = "this happens once" if _cache_folder() else "no folder is writable to keep the result"
    print(f"nonet: compiling for this processor; {again}", file=sys.stderr, flush=True)


def _cache_homes() -> Iterator[Path]:
    if chosen := config.CACHE_DIR or os.environ.get("XDG_CACHE_HOME"):
        yield Path(chosen, "nonet")
    with suppress(RuntimeError):  # a user with no home
        yield Path(os.environ.get("LOCALAPPDATA") or Path.home() / ".cache", "nonet")
    with suppress(OSError):
        yield Path(tempfile.gettempdir(), f"nonet-{_user()}")


def _user() -> int:
    return os.getuid() if hasattr(os, "getuid") else 0


@cache
def _cache_folder() -> Path | None:
    """A writable folder for this installation on this processor."""
    target = config.CPU_NAME or llvm.get_host_cpu_name()
    name = _digest(repr((_PACKAGE, target, sorted(cpu_features()))))
    for home in _cache_homes():
        with suppress(OSError):
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            if home.lstat().st_uid == _user():  # anyone else's folder could hold any code
                (home / name).mkdir(exist_ok=True)
                if os.access(home / name, os.W_OK):
                    return home / name
    return None


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


@cache
def _source_stamp(module: Path) -> str:
    """A digest of `module` and of every module of ours that it imports, however indirectly."""
    sources: dict[Path, str] = {}
    pending = [module]
    while pending:
        path = pending.pop()
        if path not in sources and path.is_file():
            sources[path] = path.read_text(encoding="utf-8")
            for parent, names in _IMPORT.findall(sources[path]):
                origin = _PACKAGE.joinpath(*parent.split("."))
                pending += [origin.with_suffix(".py"), origin / "__init__.py"] if parent else []
                pending += [origin / f"{name}.py" for name in re.findall(r"\w+", names)]
    return _digest("".join(sources.values()))


class _Locator(caching.InTreeCacheLocator):
    """Numba watches only a function's own file; its code also comes from what that imports."""

    _py_file: str

    def get_cache_path(self) -> str:
        return str(_cache_folder())

    def get_source_stamp(self) -> str:
        return _source_stamp(Path(self._py_file))

    def get_disambiguator(self) -> str:
        return Path(self._py_file).parent.name


class _Storage(caching.CompileResultCacheImpl):
    _locator_classes = [_Locator]  # noqa: RUF012


class _Shelf:
    """A function's code: a sealed file for each signature.

    Numba's own index is written before the code that it names, and nothing checks either. Two
    first runs at once, or one flipped bit, could then have a process run the wrong code.
    """

    def __init__(self, stem: Path, stamp: str) -> None:
        self._stem, self._stamp = stem, stamp + numba.__version__

    def load(self, key: object) -> Any:
        with suppress(OSError):
            content = self._path(key).read_bytes()
            if content[:32] == self._seal(content[32:]):
                saved_key, code = pickle.loads(content[32:])
                return code if saved_key == key else None
        return None

    def save(self, key: object, code: object) -> None:
        content = dumps((key, code))
        with suppress(OSError), replacing(self._path(key)) as partial:  # the disk may be full
            partial.write_bytes(self._seal(content) + content)

    def _path(self, key: object) -> Path:
        return Path(f"{self._stem}.{_digest(repr(key))}.nbc")

    def _seal(self, content: bytes) -> bytes:
        return hashlib.sha256(self._stamp.encode() + content).digest()


class _Cache(caching.FunctionCache):
    _impl_class = _Storage

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        storage: Any = self._impl
        stem = Path(self.cache_path, storage.filename_base)
        self._cache_file: Any = _Shelf(stem, storage.locator.get_source_stamp())

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # Numba would first import its whole compiler, which takes 0.3 s. Finished code needs
        # only the runtime.
        rtsys.initialize(target_context)
        if (code := self._load_overload(sig, target_context)) is None:
            _announce()
        return code

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):  # its folder has gone
            super().save_overload(sig, data)


class _NoCache(caching.NullCache):
    def load_overload(self, sig: Any, target_context: Any) -> None:
        _announce()
