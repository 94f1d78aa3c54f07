"""The keyword arguments that counts, estimates and audits share."""

import enum
import operator
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Literal, SupportsIndex, TypedDict, TypeVar

from . import _core
from .errors import InputError
from .results import Method, Progress

if sys.version_info >= (3, 11):
    from typing import Unpack as Unpack
else:
    from typing_extensions import Unpack as Unpack

PathLike = str | os.PathLike[str]
_Choice = TypeVar("_Choice", bound=enum.Enum)


class Options(TypedDict, total=False):
    """How to count. No option changes a count, and None leaves one at its default.

    method      "split", "dfs" or "baseline". By default that of a saved run, or else the fastest for the board
    device      "auto", "cpu", "cuda", or some GPUs: "cuda:0,2". Only "auto" ever falls back to the CPU
    threads     CPU threads. By default all
    depth       for "dfs", and "baseline" on GPUs: the queens on the board when a thread takes over
    symmetry    the most that "dfs" exploits: "none", "mirror" or "full"
    memory      the most bytes for caches on the host
    transposed  for "split": a second, different count of the same total
    run         a folder in which values are saved as they arrive, and from which the work resumes
    shard       (index, count): do only this share of a run
    time_limit  stop after so many seconds
    progress    True for a tqdm bar, or a function that is given a Progress several times a second
    """

    method: Method | None
    device: str | None
    threads: SupportsIndex | None
    depth: SupportsIndex | None
    symmetry: Literal["none", "mirror", "full"] | None
    memory: int | None
    transposed: bool | None
    run: PathLike | None
    shard: tuple[int, int] | None
    time_limit: float | None
    progress: bool | Callable[[Progress], object] | None


def whole(name: str, value: SupportsIndex, *, least: int = 0, bits: int = 31) -> int:
    """A number that fits the library's type. The library knows the tighter limits."""
    if not isinstance(value, SupportsIndex):
        raise TypeError(f"{name} must be an int, not {type(value).__name__}")
    if not least <= (number := operator.index(value)) < 1 << bits:
        raise InputError(f"{name} must be from {least} to 2**{bits} - 1")
    return number


def shard_of(options: Options) -> _core.Shard:
    index, count = (0, 1) if (shard := options.get("shard")) is None else shard
    return _core.Shard(whole("a shard's index", index, bits=64), whole("the number of shards", count, bits=64))


def native_options(options: Options, *, shard_needs_run: bool = True) -> _core.Options:
    """The library's own options. calls.py sees to `time_limit` and `progress`."""
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"there is no option {min(unknown)!r}, only {', '.join(Options.__annotations__)}")
    native = _core.Options()
    native.transposed = bool(options.get("transposed"))
    if (method := options.get("method")) is not None:
        native.method = _choice("method", method, _core.Method)
    if (symmetry := options.get("symmetry")) is not None:
        native.symmetry = _choice("symmetry", symmetry, _core.Symmetry)
    if (device := options.get("device")) is not None:
        native.device, native.cards = _device(str(device))
    if (threads := options.get("threads")) is not None:
        native.threads = whole("threads", threads, least=1)
    if (depth := options.get("depth")) is not None:
        native.depth = whole("depth", depth)
    if (memory := options.get("memory")) is not None:
        native.memory = whole("memory", memory, bits=64)
    if (run := options.get("run")) is not None:
        native.record = _core.RecordRun(path_of(run), shard_of(options))
    elif shard_needs_run and options.get("shard") is not None:
        raise InputError("a shard is a share of a record run: give run= too")
    if (seconds := options.get("time_limit")) is not None and not seconds > 0:
        raise InputError("time_limit must be above 0 seconds")
    return native


def path_of(path: PathLike) -> Path:
    """Path("") would be the current folder, and C++ would end a name at a NUL."""
    if not (name := os.fspath(path)) or "\0" in name:
        raise InputError(f"{name!r} is no path")
    return Path(name)


def _choice(option: str, name: str, choices: type[_Choice]) -> _Choice:
    if name not in choices.__members__:
        raise InputError(f"{option} is one of {', '.join(choices.__members__)}, not {name!r}")
    return choices[name]


def _device(name: str) -> tuple[_core.Device, list[int]]:
    if not name.startswith("cuda:"):
        return _choice("device", name, _core.Device), []
    cards = [card.strip() for card in name.removeprefix("cuda:").split(",")]
    if not all(map(str.isdecimal, cards)):
        raise InputError(f"GPUs are named as in 'cuda:0,2', not {name!r}")
    return _core.Device.cuda, [whole("a GPU's number", int(card)) for card in cards]
