"""The keyword arguments that counts, estimates and audits share."""

import enum
import inspect
import itertools
import numbers
import operator
import os
import re
import sys
import textwrap
from collections.abc import Callable, Iterable
from datetime import timedelta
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
Duration = float | str | timedelta
ShardLike = str | tuple[SupportsIndex | Iterable[SupportsIndex], SupportsIndex]
_Choice = TypeVar("_Choice", bound=enum.Enum)
_Function = TypeVar("_Function", bound=Callable[..., object])

_NUMBER = r"(\d+\.?\d*|\.\d+)"
_SECONDS = {"d": 86400, "h": 3600, "m": 60, "s": 1, "ms": 0.001}
_MOST_SHARDS = 1 << 20


class Options(TypedDict, total=False):
    """How to count. No option changes a count, and None leaves one at its default.

    method      "split", "dfs" or "baseline". By default that of a saved run, or else the fastest for the board
    device      "auto", "cpu", "cuda", or some GPUs: "cuda:0,2". Only "auto" ever falls back to the CPU
    threads     CPU threads. By default all
    depth       for "dfs", and "baseline" on GPUs: the queens on the board when a thread takes over
    symmetry    the most that "dfs" exploits: "none", "mirror" or "full"
    memory      the most for caches on the host: bytes, or a size such as "2G"
    transposed  for "split": a second, different count of the same total
    run         a folder in which values are saved as they arrive, and from which the work resumes
    shard       do only this share of a run: (0, 8), or several as (range(4), 8) or "1,3/8"
    time_limit  stop after this long: seconds, a timedelta, or a time such as "3h50m"
    progress    True for a tqdm bar, or a function that is given a Progress several times a second
    """

    method: Method | None
    device: str | None
    threads: SupportsIndex | None
    depth: SupportsIndex | None
    symmetry: Literal["none", "mirror", "full"] | None
    memory: float | str | None
    transposed: bool | None
    run: PathLike | None
    shard: ShardLike | None
    time_limit: Duration | None
    progress: bool | Callable[[Progress], object] | None


def shows_options(function: _Function) -> _Function:
    """Spells out **options for help() and for a notebook's completion. Editors read them from the annotation."""
    signature = inspect.signature(function)
    *own, _ = signature.parameters.values()
    shared = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
        for name, kind in Options.__annotations__.items()
    ]
    vars(function)["__signature__"] = signature.replace(parameters=own + shared)
    function.__doc__ = "\n\n".join(textwrap.dedent(inspect.getdoc(each) or "") for each in (function, Options))
    return function


def whole(name: str, value: object, *, least: int = 0, bits: int = 31) -> int:
    """A number that fits the library's type. The library knows the tighter limits."""
    if not isinstance(value, SupportsIndex) or isinstance(value, bool | Iterable):
        raise TypeError(f"{name} must be an int, not {type(value).__name__}")
    if not least <= (number := operator.index(value)) < 1 << bits:
        raise InputError(f"{name} must be from {least} to 2**{bits} - 1")
    return number


def flag(name: str, value: object) -> bool:
    """bool() alone would take "no" for true."""
    if isinstance(value, Iterable) or value not in (None, False, True):
        raise TypeError(f"{name} must be True or False, not {value!r:.40}")
    return bool(value)


def seconds_of(name: str, time: Duration) -> float:
    if isinstance(time, timedelta):
        seconds = time.total_seconds()
    elif isinstance(time, str):
        units = "".join(f"(?:{_NUMBER}{unit})?" for unit in _SECONDS)
        parts = re.fullmatch(units, f"{time}s" if re.fullmatch(_NUMBER, time) else time.replace(" ", ""))
        amounts = parts.groups("0") if parts else ()
        seconds = sum(float(amount) * length for amount, length in zip(amounts, _SECONDS.values(), strict=False))
    elif isinstance(time, numbers.Real):
        seconds = float(time)
    else:
        raise TypeError(f"{name} must be seconds, text or a timedelta, not {type(time).__name__}")
    if not seconds > 0:
        raise InputError(f"{name} must be a time above 0, such as 90, '45m' or '3h50m', not {time!r:.40}")
    return seconds


def time_limit_of(options: Options) -> float | None:
    time_limit = options.get("time_limit")
    return None if time_limit is None else seconds_of("time_limit", time_limit)


def _bytes_of(size: float | str) -> int:
    if isinstance(size, str):
        if not (parts := re.fullmatch(_NUMBER + r" *(?:([kmgt])(?:i?b)?|b?)", size.lower())):
            raise InputError(f"memory must be a size such as 65536, '200M' or '1.5G', not {size!r:.40}")
        size = float(parts[1]) * 1024 ** " kmgt".index(parts[2] or " ")
    return whole("memory", int(size) if isinstance(size, float) and abs(size) < 2**64 else size, bits=64)


def shard_of(shard: ShardLike | None) -> _core.Shard:
    ranges: list[tuple[int, int]]  # each an index and a width
    if shard is None:
        return _core.Shard(0, 1, 1, [])
    if isinstance(shard, str):
        if not re.fullmatch(r"\d{1,19}(-\d{1,19})?(,\d{1,19}(-\d{1,19})?)*/\d{1,19}", shard):
            raise InputError(f"shard must be written as in '0/8', '0-3/8' or '1,3/8', not {shard!r:.40}")
        items, _, digits = shard.partition("/")
        ends = [item.split("-") for item in items.split(",")]
        ranges, count = [(int(end[0]), int(end[-1]) - int(end[0]) + 1) for end in ends], int(digits)
    elif isinstance(shard, tuple | list) and len(shard) == 2:
        indices = shard[0] if isinstance(shard[0], Iterable) else [shard[0]]
        ranges = [
            (whole("a shard's index", index, bits=64), 1) for index in itertools.islice(indices, _MOST_SHARDS + 1)
        ]
        count = whole("the number of shards", shard[1], bits=64)
    else:
        raise TypeError(f"shard must be a pair such as (0, 8), or text such as '0/8', not {shard!r:.40}")
    if not 0 < len(ranges) <= _MOST_SHARDS or any(width < 1 or index + width > count for index, width in ranges):
        raise InputError(f"shard needs from 1 to {_MOST_SHARDS} indices, each below the number of shards")
    return _core.Shard(ranges[0][0], count, ranges[0][1], ranges[1:])


def native_options(options: Options, *, shard_needs_run: bool = True) -> _core.Options:
    """The library's own options. calls.py sees to `time_limit` and `progress`, which are only checked here."""
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(
            f"there is no option {min(unknown)!r}, only {', '.join(Options.__annotations__)}. "
            "For queens, blocked and size, see Board; for unique, see count_unique"
        )
    native = _core.Options()
    native.transposed = flag("transposed", options.get("transposed"))
    if (method := options.get("method")) is not None:
        native.method = choice("method", method, _core.Method)
    if (symmetry := options.get("symmetry")) is not None:
        native.symmetry = choice("symmetry", symmetry, _core.Symmetry)
    if (device := options.get("device")) is not None:
        native.device, native.cards = _device(str(device))
    if (threads := options.get("threads")) is not None:
        native.threads = whole("threads", threads)
    if (depth := options.get("depth")) is not None:
        native.depth = whole("depth", depth)
    if (memory := options.get("memory")) is not None:
        native.memory = _bytes_of(memory)
    if (run := options.get("run")) is not None:
        native.record = _core.RecordRun(path_of("run", run), shard_of(options.get("shard")))
    elif shard_needs_run and options.get("shard") is not None:
        raise InputError("a shard is a share of a record run: give run= too")
    time_limit_of(options)
    if not callable(progress := options.get("progress")):
        flag("progress", progress)
    return native


def path_of(name: str, path: PathLike) -> Path:
    """Path("") would be the current folder, and C++ would end a name at a NUL."""
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"{name} must be a path, not {type(path).__name__}")
    if not (text := os.fspath(path)) or "\0" in text:
        raise InputError(f"{name} must be a path, and {text!r} is none")
    return Path(text)


def choice(option: str, name: str, choices: type[_Choice]) -> _Choice:
    if not isinstance(name, str) or name not in choices.__members__:
        raise InputError(f"{option} is one of {', '.join(choices.__members__)}, not {name!r}")
    return choices[name]


def _device(name: str) -> tuple[_core.Device, list[int]]:
    if not name.startswith("cuda:"):
        return choice("device", name, _core.Device), []
    cards = [card.strip() for card in name.removeprefix("cuda:").split(",")]
    if not all(map(str.isdecimal, cards)):
        raise InputError(f"device names GPUs as in 'cuda:0,2', not {name!r}")
    return _core.Device.cuda, [whole("a device's number", int(card)) for card in cards]
