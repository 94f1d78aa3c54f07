"""Boards with given queens and blocked squares."""

import math
import operator
import os
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, SupportsIndex, Union

from . import _core
from .drawing import Square, draw, file_name
from .errors import InputError

MAX_SIZE = 32
_MAX_BYTES = 1 << 20
_SYMBOLS = {0: ".", 1: "Q", -1: "x", "0": ".", "1": "Q", "-1": "x", "": ".", " ": "."}

BoardLike = Union["Board", SupportsIndex, str, os.PathLike[str], Iterable[Any]]
Squares = str | Iterable[str | Iterable[SupportsIndex]]


@dataclass(frozen=True, init=False, repr=False)
class Board:
    """An n by n board. It cannot change: Board(other, queens="c5") makes one with a further queen.

    The source is one of these:
        8                           the size of an empty board, from 0 to 32
        ".Q..\\n...x\\n....\\n...."    text, in any notation that the command reads
        Path("board.txt")           a file of such text
        [".Q..", "...x", ...]       its rows
        [[0, 1, 0, 0], ...]         rows or a 2-D array, with 0 for open, 1 for a queen and -1 for blocked
        (1, 3, None, 2)             the column of each row's queen, as solutions() gives them; None or -1 for none

    `queens` and `blocked` add squares: "b4,d5", ["b4", "d5"], [(4, 1), (3, 3)], or an n by n array of booleans.
    A pair is a row and a column, from 0 and with row 0 on top. If a grid's labels do not have a1 at the bottom left,
    names such as "b4" are refused.

    `size` is the size that the board must have. A sheet needs it if the spreadsheet may have left out its empty last
    rows and columns. Raises InputError for a board that is illegal or ambiguous.
    """

    size: int
    queens: tuple[Square, ...]
    blocked: tuple[Square, ...]
    _refuses_chess_names = False  # not a field, since it plays no part in comparing boards

    def __init__(
        self, source: BoardLike, *, queens: Squares = (), blocked: Squares = (), size: SupportsIndex | None = None
    ) -> None:
        n = None if size is None else size_of(size, "size")
        board = _add(native(source, n), queens, blocked)
        if n not in (None, board.size()):
            raise InputError(f"the size is given as {n}, but the board is {board.size()} by {board.size()}")
        object.__setattr__(self, "_refuses_chess_names", board.refuses_chess_names())
        squares = [(row, column) for row in range(board.size()) for column in range(board.size())]
        object.__setattr__(self, "size", board.size())
        object.__setattr__(self, "queens", tuple(square for square in squares if board.has_queen(*square)))
        object.__setattr__(self, "blocked", tuple(square for square in squares if board.is_blocked(*square)))

    def __repr__(self) -> str:
        def name(row: int, column: int) -> str:
            return f"{row}:{column}" if self._refuses_chess_names else f"{file_name(column)}{self.size - row}"

        words = [str(self.size)]
        for kind, squares in ("queens", self.queens), ("blocked", self.blocked):
            if names := ",".join(name(*square) for square in squares):
                words.append(f"{kind}={names!r}")
        return f"Board({', '.join(words)})"

    def __str__(self) -> str:
        """The grid, as a board file has it."""
        symbols = dict.fromkeys(self.queens, "Q") | dict.fromkeys(self.blocked, "x")
        lines = range(self.size)
        return "\n".join("".join(symbols.get((row, column), ".") for column in lines) for row in lines)

    def _repr_svg_(self) -> str:
        return draw(self.size, self.queens, self.blocked)


def size_of(n: object, name: str = "n") -> int:
    if not isinstance(n, SupportsIndex) or isinstance(n, bool | Iterable):
        raise TypeError(f"{name} must be a board's size as an int, not {type(n).__name__}")
    if not 0 <= (size := operator.index(n)) <= MAX_SIZE:
        raise InputError(f"{name} must be a size from 0 to {MAX_SIZE}")
    return size


def native(source: BoardLike | _core.Board, size: int | None = None) -> _core.Board:
    """The library's own board. `size` is for text that does not show its own."""
    if hasattr(source, "to_numpy"):  # pandas
        source = source.to_numpy()
    if hasattr(source, "tolist"):  # NumPy's arrays and numbers
        source = source.tolist()
    if isinstance(source, _core.Board):
        return source
    if isinstance(source, Board):
        board = _core.Board(source.size)
        if source._refuses_chess_names:
            board.refuse_chess_names()
        return _add(board, source.queens, source.blocked)
    if isinstance(source, SupportsIndex):
        return _core.Board(size_of(source, "a board"))
    if isinstance(source, os.PathLike):
        with open(source, "rb") as file:
            source = file.read(_MAX_BYTES + 1)  # enough for the reader to refuse it
    if isinstance(source, bytes):
        return _read(source, size)
    if isinstance(source, str):
        if source.isdecimal() or os.path.isfile(source):
            raise InputError(f"text is read as a grid: give a size as an int, and a file as Path({source!r:.80})")
        return _read(_encode(source), size)
    if isinstance(source, list | tuple | range):
        return _from_rows(source, size) if any(isinstance(row, Iterable) for row in source) else _from_columns(source)
    raise TypeError(f"a board is a size, text, a path, a list or an array, not {type(source).__name__}")


def _read(text: bytes, size: int | None) -> _core.Board:
    try:
        return _core.read_board(text, size)
    except InputError as error:
        raise InputError(str(error).replace("nqueens 8 --board FILE", "Board(source, size=8)")) from None


def _encode(text: str) -> bytes:
    return text.encode(errors="backslashreplace")


def _from_rows(rows: Sequence[Any], size: int | None = None) -> _core.Board:
    def symbol(cell: Any) -> str:
        if isinstance(cell, Hashable) and cell in _SYMBOLS:
            return _SYMBOLS[cell]
        if isinstance(cell, float) and math.isnan(cell):  # an empty cell, as pandas reads it
            return "."
        if isinstance(cell, str) and len(cell) == 1:
            return cell
        raise InputError(f"a square is 0 (open), 1 (a queen), -1 (blocked) or one symbol, not {cell!r:.40}")

    if all(isinstance(row, str) for row in rows):
        return _read(_encode("\n".join(row.rstrip("\r\n") for row in rows)), size)
    lines = ["".join(map(symbol, row)) for row in rows]
    if size and any(isinstance(cell, str) for row in rows for cell in row):  # the cells of a cropped sheet
        lines = [line.ljust(size, ".") for line in lines + [""] * (size - len(lines))]
    if any(len(line) != len(lines) for line in lines):
        raise InputError(f"a board is square, but not all of these {len(lines)} rows have {len(lines)} squares")
    board = _from_rows(lines)
    if board.size() != len(lines):  # the reader has taken some for a frame or labels
        raise InputError("rows of squares have no frame and no labels")
    return board


def _from_columns(columns: Sequence[Any]) -> _core.Board:
    queens = []
    for row, column in enumerate(columns):
        if isinstance(column, float):  # pandas makes floats of numbers that stand beside None
            column = None if math.isnan(column) else int(column) if column.is_integer() else column
        if column not in (None, -1):
            queens.append((row, column))
    return _add(_core.Board(size_of(len(columns), "a board")), queens, ())


def _add(board: _core.Board, queens: Squares, blocked: Squares) -> _core.Board:
    for name, add, squares in ("blocked", board.block_squares, blocked), ("queens", board.place_queens, queens):
        if isinstance(squares, tuple) and any(hasattr(square, "ndim") for square in squares):
            raise TypeError(f"{name} as a tuple of arrays may be squares, or rows and columns: use numpy.argwhere")
        try:
            names = squares if isinstance(squares, str) else ",".join(map(_name, _marked(squares, board.size(), name)))
        except TypeError:
            kinds = '"b4,d5", ["b4", "d5"], [(4, 1), (3, 3)] or an array of booleans'
            raise TypeError(f"{name} must be squares, such as {kinds}") from None
        try:
            if names:
                add(_encode(names))
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
    return board


def _marked(squares: Any, n: int, name: str) -> list[Any]:
    """The squares as they are, or those that are True in an array of booleans."""
    squares = squares.to_numpy() if hasattr(squares, "to_numpy") else squares
    rows = [row.tolist() if hasattr(row, "tolist") else row for row in squares]
    lists = [row for row in rows if isinstance(row, list | tuple)]
    if not any(len(row) > 2 or any(isinstance(cell, bool) for cell in row) for row in lists):
        return rows
    if len(rows) != n or any(len(row) != n or not set(row) <= {False, True} for row in rows):
        raise InputError(f"{name} must be pairs of a row and a column, or {n} by {n} booleans")
    return [(row, column) for row in range(n) for column in range(n) if rows[row][column]]


def _name(square: str | Iterable[SupportsIndex]) -> str:
    if isinstance(square, str):
        return square
    return ":".join(str(operator.index(number)) for number in square)
