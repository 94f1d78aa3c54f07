"""What the functions return. src/values.hpp fills the fields in this order."""

from dataclasses import dataclass, field
from typing import Literal

from .board import Board

Method = Literal["split", "dfs", "baseline"]


@dataclass(frozen=True)
class Progress:
    """How far a count has come."""

    done: float
    """From 0 to 1, by cost. Earlier attempts of a record run are included."""
    seconds: float
    seconds_left: float
    steady: bool = True
    """Whether `seconds_left` has held for a while. Until then it may be far out."""


@dataclass(frozen=True)
class Result:
    """How far a count came, and by what means."""

    total: int | None
    """None unless the count is whole."""
    stopped: bool
    method: Method
    devices: tuple[str, ...]
    threads: int
    seconds: float
    setup_seconds: float
    """The part of `seconds` outside the search."""
    units_done: int


@dataclass(frozen=True)
class SymmetricCounts:
    """The solutions that a turn leaves unchanged."""

    half_turn: int
    quarter_turn: int


@dataclass(frozen=True)
class UniqueCounts:
    """The solutions up to rotation and reflection, and the counts that give their number."""

    unique: int
    total: int
    half_turn: int
    quarter_turn: int


@dataclass(frozen=True)
class Estimate:
    """A count's time, with an interval that is meant to hold the true one 19 times in 20."""

    seconds: float
    seconds_least: float
    seconds_most: float
    method: Method
    devices: tuple[str, ...]
    threads: int
    gpu_hours: float
    """The time of all the GPUs added up. 0 on the CPU."""
    units: int
    longest_unit_seconds: float
    """On one GPU, or on all the threads."""


@dataclass(frozen=True)
class BuildInfo:
    """What this package was built from and for."""

    version: str
    commit: str
    cuda_architectures: str
    vector_target: str


@dataclass(frozen=True)
class Card:
    """An NVIDIA GPU."""

    index: int
    model: str
    uuid: str
    compute_capability: int
    """90 for 9.0."""
    multiprocessors: int
    memory_bytes: int
    drives_display: bool
    why_unusable: str
    """Empty unless the GPU is busy or broken, or this build has no code for it."""


@dataclass(frozen=True)
class Devices:
    """What this machine can count on."""

    processor: str
    threads: int
    cards: tuple[Card, ...]
    why_no_cards: str


@dataclass(frozen=True)
class Contribution:
    """All that one engine of one program version did for a run on one device."""

    host: str
    device: str
    engine: str
    program: str
    binary: str
    """The SHA-256 of the executable or library."""
    role: Literal["count", "verify"]
    units: int
    share: float
    seconds: float


@dataclass(frozen=True)
class Dispute:
    """A unit that was given different values."""

    unit: int
    value: int | None
    """The one that stands, once that is settled."""
    testimony: str


@dataclass(frozen=True)
class Projection:
    """Where an unfinished run's total is heading, with an interval that is meant to hold it 19 times in 20."""

    total: float
    least: float
    most: float


@dataclass(frozen=True)
class RunStatus:
    """The state of a record run."""

    board: Board
    """It has the open squares of the board that was counted."""
    scheme: str
    total: int | None
    """None unless the run is whole and `wrong_total` is empty."""
    wrong_total: str
    """Empty unless the run's sum differs from a confirmed published count."""
    done: float
    units: int
    units_done: int
    units_confirmed: int
    """Those whose value two independent opinions gave."""
    units_repeated: int
    """Those whose value only one opinion gave, but on two devices."""
    disputed: tuple[Dispute, ...]
    settled: tuple[Dispute, ...]
    damaged_files: int
    done_per_hour: float | None
    seconds_left: float | None
    shards: int
    unfinished_shards: tuple[int, ...]
    contributions: tuple[Contribution, ...]
    wrong_devices: tuple[str, ...]
    """Each device that gave one value where two independent opinions gave another."""
    units_distrusted: int
    """Those whose value only such devices gave. A count computes them again."""
    projection: Projection | None
    """None if the run is whole, or its finished units are too few or no fair sample."""
    expected_total: float | None
    """For the empty boards from n=30: where the published counts point. It confirms nothing."""
    unexpected: str
    """Empty unless the total, or the whole interval of the projection, is over 1% from that."""


@dataclass(frozen=True)
class Export:
    """A run's values as CSV, which is there even if units are missing or the total is wrong."""

    text: str = field(repr=False)
    digest: str
    missing_units: int
    wrong_total: str


@dataclass(frozen=True)
class Findings:
    """What an audit found. It is true only if the audit passed."""

    passed: bool
    results: tuple[str, ...]
    """A line for each comparison that was made."""
    compared: int
    """The items that this call recomputed, or set against a ledger."""
    confirmed: int
    """The units that now stand confirmed by an independent opinion."""
    repeated: int
    """Those only repeated on a second device."""
    gained_nothing: int
    file_total: int | None
    mismatches: int
    unfinished: str
    """Why the audit is not complete. Empty if it is."""
    wrong_total: str
    inherited: int
    """The items that an audit of all took from the folder, and did not compute."""
    seed: int | None
    """That of the sample, if one was drawn."""
    rules_out: str
    """What a sample that passed rules out."""

    def __bool__(self) -> bool:
        return self.passed
