"""Counts, solutions and estimates."""

from collections.abc import Iterator
from typing import SupportsIndex

from . import _core
from .board import BoardLike, native, size_of
from .calls import Listing, wait
from .options import Options, Unpack, native_options
from .results import Devices, Estimate, Result, SymmetricCounts, UniqueCounts


def count(board: BoardLike, **options: Unpack[Options]) -> int:
    """The number of solutions of a board, which is a size or whatever Board takes. help(Options) lists the options.

    Only a whole count is returned: UnfinishedError is raised after a time limit, or while other shards have work left.
    """
    return wait(_core.count(native(board), native_options(options)), options)


def try_count(board: BoardLike, **options: Unpack[Options]) -> Result:
    """As count(), but with the method, the devices and the times. An unfinished count has no total, and is no error."""
    return wait(_core.try_count(native(board), native_options(options)), options)


def count_unique(n: SupportsIndex, **options: Unpack[Options]) -> UniqueCounts:
    """The number of solutions of the empty board up to rotation and reflection, as `unique`."""
    return wait(_core.count_unique(size_of(n), native_options(options)), options)


def count_symmetric(n: SupportsIndex, **options: Unpack[Options]) -> SymmetricCounts:
    """The numbers of solutions of the empty board that a half and a quarter turn leave unchanged."""
    return wait(_core.count_symmetric(size_of(n), native_options(options)), options)


def solutions(board: BoardLike, *, unique: bool = False) -> Iterator[tuple[int, ...]]:
    """Yields each solution, in constant memory, as the column of each row's queen. Board(solution) draws one.

    With `unique`, it yields only the first of those that are rotations or reflections of each other.
    """
    return Listing(_core.list_solutions(native(board), bool(unique)))


def estimate(board: BoardLike, **options: Unpack[Options]) -> Estimate:
    """Predicts the time of count() with these options, from a sample of some seconds."""
    return wait(_core.estimate(native(board), native_options(options)), options)


def devices() -> Devices:
    """The CPU and the GPUs, with the reason wherever a GPU cannot be used. It needs no driver."""
    return wait(_core.list_devices(), {})
