"""Solutions, triples and the steps of the textbook search, one after another."""

from __future__ import annotations

import subprocess
from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal, SupportsIndex

from . import _core
from .board import Board, BoardLike, native, size_of
from .calls import Listing
from .command import PROGRAM, run
from .errors import InputError
from .options import Duration, ShardLike, flag, native_options, shard_of, time_limit_of, whole

if TYPE_CHECKING:
    import numpy
    import numpy.typing

# The layout of nqueens::ListedTriple.
_TRIPLE = [("row", "u4"), ("ld", "u4"), ("rd", "u4"), ("weight", "u4"), ("completions", "u8"), ("nodes", "u8")]


def solutions(
    board: BoardLike, *, unique: bool = False, time_limit: Duration | None = None
) -> Iterator[tuple[int, ...]]:
    """Yields each solution, in constant memory, as the column of each row's queen. Board(solution) draws one.

    With `unique`, it yields only the first of those that are rotations or reflections of each other.
    After `time_limit` it raises UnfinishedError.
    """
    seconds = time_limit_of({"time_limit": time_limit})
    return Listing(_core.list_solutions(native(board), flag("unique", unique)), seconds)


def sheet(board: BoardLike, *, unique: bool = False, limit: SupportsIndex | None = None) -> str:
    """An SVG picture of the solutions, of which it holds up to 20,000. It is empty if there is none."""
    whole_board = Board(board)
    words = ["list", str(whole_board.size), "--format=svg", *_limit(limit), *["--unique"] * flag("unique", unique)]
    for option, squares in ("place", whole_board.queens), ("block", whole_board.blocked):
        words += [f"--{option}={row}:{column}" for row, column in squares]
    return run(words).decode()


def triples(
    n: SupportsIndex,
    depth: SupportsIndex,
    *,
    symmetry: Literal["none", "mirror"] = "none",
    completions: bool = False,
    nodes: bool = False,
    limit: SupportsIndex | None = None,
    shard: ShardLike | None = None,
    device: str | None = None,
    threads: SupportsIndex | None = None,
) -> Iterator[numpy.typing.NDArray[numpy.void]]:
    """Yields the textbook search's masks after its first `depth` rows, as NumPy arrays of up to 262,144 records.

    A record has the fields row, ld, rd and weight. Weight times completions adds up to the count.

    symmetry     "mirror" halves the list, and doubles the weights
    completions  adds a field with the number of each triple's solutions
    nodes        adds a field with the number of queens that the search places below it
    limit        stops after so many triples
    shard        takes only a share of the list: (0, 8) is every eighth triple
    device       where the added fields are computed: "cpu" by default, "cuda", or some GPUs as in "cuda:0,2"
    """
    import numpy  # slow to import

    if symmetry not in ("none", "mirror"):
        raise InputError(f"symmetry is none or mirror, not {symmetry!r}")
    added = [name for name, wanted in (("completions", completions), ("nodes", nodes)) if flag(name, wanted)]
    most = 2**64 - 1 if limit is None else whole("limit", limit, bits=64)
    selection = _core.TripleOptions(whole("depth", depth), symmetry == "mirror", bool(added), shard_of(shard), most)
    call = _core.list_triples(size_of(n), selection, native_options({"device": device, "threads": threads}))
    fields = [field for field in _TRIPLE if field[1] == "u4" or field[0] in added]
    names = [name for name, _ in fields]
    # Unlike a generator, map() keeps the listing's promise never to seem whole after an interruption.
    return map(lambda chunk: numpy.frombuffer(chunk, _TRIPLE)[names].astype(fields), Listing[bytearray](call))


def trace(n: SupportsIndex, *, limit: SupportsIndex | None = None) -> Iterator[str]:
    """Yields the lines of `nqueens trace`, which shows each step of the textbook search. `limit` counts steps."""
    return _lines([PROGRAM, "trace", str(size_of(n)), *_limit(limit)])


def _limit(limit: SupportsIndex | None) -> list[str]:
    return [] if limit is None else [f"--limit={whole('limit', limit, least=1, bits=64)}"]


def _lines(command: list[str]) -> Iterator[str]:
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        for line in process.stdout or ():
            yield line.rstrip("\n")
