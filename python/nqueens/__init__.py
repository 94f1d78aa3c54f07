"""Counts the solutions of the N-Queens puzzle, on NVIDIA GPUs and on CPUs.

    >>> nqueens.count(12)
    14200
    >>> nqueens.count(nqueens.Board(8, queens="b4,d5"))
    2

Every call lets other threads run, and ends within five seconds of Ctrl-C. Notes and warnings go to the logger "nqueens".
"""

from ._core import build_info
from ._core import version as __version__
from .benchmark import bench
from .board import MAX_SIZE, Board
from .counting import count, count_symmetric, count_unique, devices, estimate, part, selftest, try_count
from .errors import DeviceError, Error, InputError, MismatchError, StorageError, UnfinishedError
from .listing import sheet, solutions, trace, triples
from .options import Options
from .results import (
    BuildInfo,
    Card,
    Contribution,
    Devices,
    Dispute,
    Estimate,
    Export,
    Findings,
    Progress,
    Projection,
    Result,
    RunStatus,
    SymmetricCounts,
    UniqueCounts,
)
from .runs import export, report, status, verify

__all__ = [
    "MAX_SIZE", "Board", "BuildInfo", "Card", "Contribution", "DeviceError", "Devices", "Dispute", "Error", "Estimate",
    "Export", "Findings", "InputError", "MismatchError", "Options", "Progress", "Projection", "Result", "RunStatus",
    "StorageError", "SymmetricCounts", "UnfinishedError", "UniqueCounts", "__version__", "bench", "build_info", "count",
    "count_symmetric", "count_unique", "devices", "estimate", "export", "part", "report", "selftest", "sheet",
    "solutions", "status", "trace", "triples", "try_count", "verify",
]  # fmt: skip
