"""Counts, their parts, estimates, and the devices that compute them."""

from collections.abc import Iterable
from typing import SupportsIndex, overload

from . import _core
from .board import BoardLike, native, size_of
from .calls import wait
from .errors import InputError, UnfinishedError
from .options import Options, Unpack, flag, native_options, shows_options, whole
from .results import Devices, Estimate, Result, SymmetricCounts, UniqueCounts

_Items = SupportsIndex | Iterable[SupportsIndex] | None


@overload
def count(board: range, **options: Unpack[Options]) -> dict[int, int]: ...
@overload
def count(board: BoardLike, **options: Unpack[Options]) -> int: ...
@shows_options
def count(board: BoardLike, **options: Unpack[Options]) -> int | dict[int, int]:
    """The number of solutions of a board, which is a size or whatever Board takes.

    A range of sizes gives a dictionary from each size to its count, and the options apply to each board.
    Only a whole count is returned: UnfinishedError is raised after a time limit, or while other shards have work left.
    """
    if not isinstance(board, range):
        return wait(_core.count(native(board), native_options(options)), options)
    if options.get("run") is not None:
        raise InputError("run takes one board, not a range: give each board a folder of its own")
    return {n: count(n, **options) for n in [size_of(n, "board") for n in board]}


@shows_options
def try_count(board: BoardLike, **options: Unpack[Options]) -> Result:
    """As count(), but with the method, the devices and the times. An unfinished count has no total, and is no error."""
    return wait(_core.try_count(native(board), native_options(options)), options)


@shows_options
def count_unique(n: SupportsIndex, **options: Unpack[Options]) -> UniqueCounts:
    """The number of solutions of the empty board up to rotation and reflection, as `unique`."""
    return wait(_core.count_unique(size_of(n), native_options(options)), options)


@shows_options
def count_symmetric(n: SupportsIndex, **options: Unpack[Options]) -> SymmetricCounts:
    """The numbers of solutions of the empty board that a half and a quarter turn leave unchanged."""
    return wait(_core.count_symmetric(size_of(n), native_options(options)), options)


@shows_options
def part(
    n: SupportsIndex,
    *,
    rings: _Items = None,
    rows: _Items = None,
    plain: bool = False,
    units: _Items = None,
    chunks: _Items = None,
    **options: Unpack[Options],
) -> dict[int, int]:
    """The value of each item, for pieces of a "split" count. Give one kind of item, as a number or as several.

    rings   rings by their names, such as [0xdb, 0x2b5]
    rows    canonical row sets, for their terms. Bit i is row i
    plain   with rows: the solutions whose white queens stand on exactly those rows
    units   units by their numbers, as in a record run's export
    chunks  ColorSplit's chunks, from 0 to 4095
    """
    kinds = {"rings": rings, "rows": rows, "units": units, "chunks": chunks}
    given = [(name, items) for name, items in kinds.items() if items is not None]
    if len(given) != 1 or (flag("plain", plain) and rows is None):
        raise InputError("part takes exactly one of rings, rows, units and chunks, and plain only with rows")
    if options.get("run") is not None or options.get("method") not in (None, "split"):
        raise InputError("part always uses the method 'split' and saves nothing, so it takes neither method nor run")
    ((name, items),) = given
    numbers = [whole(f"each of {name}", item, bits=32) for item in (items if isinstance(items, Iterable) else [items])]
    if name in ("rings", "rows"):
        kind = _core.Part.ring if name == "rings" else _core.Part.plain if plain else _core.Part.term
        call = _core.count_parts(size_of(n), kind, numbers, native_options(options))
    else:
        start = _core.count_units if name == "units" else _core.count_chunks
        call = start(size_of(n), numbers, native_options(options))
    values = {number: value for number, value in zip(numbers, wait(call, options), strict=True) if value is not None}
    if len(values) < len(set(numbers)):
        raise UnfinishedError("stopped before every item had its value")
    return values


@shows_options
def estimate(board: BoardLike, **options: Unpack[Options]) -> Estimate:
    """Predicts the time of count() with these options, from a sample of some seconds."""
    return wait(_core.estimate(native(board), native_options(options)), options)


def devices() -> Devices:
    """The CPU and the GPUs, with the reason wherever a GPU cannot be used. It needs no driver."""
    return wait(_core.list_devices(), {})


def selftest(*, device: str | None = None, threads: SupportsIndex | None = None) -> dict[str, bool]:
    """Tests each GPU, or else the CPU, and says for each whether it passed. The cause of a failure is logged."""
    return dict(wait(_core.selftest(native_options({"device": device, "threads": threads})), {}))
