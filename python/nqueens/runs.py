"""Follows, audits and publishes the folder of a record run, which count(..., run=folder) writes."""

import json
from collections.abc import Iterable
from typing import Any, SupportsIndex

from . import _core
from .board import size_of
from .calls import wait
from .command import run
from .errors import InputError
from .options import Options, PathLike, Unpack, native_options, path_of, shard_of, shows_options, whole
from .results import Export, Findings, RunStatus

# JSON has these as text, since many of its readers round large numbers.
_COUNTS = {"total", "unique", "half_turn", "quarter_turn", "published", "count"}
_COUNTS |= {"projected_count", "projected_least", "projected_most", "expected_count"}


def status(folder: PathLike) -> RunStatus:
    """How far the run has come, who counted what, and the total once there is one."""
    return wait(_core.run_status(path_of("folder", folder), _core.Options()), {})


def export(folder: PathLike) -> Export:
    """The run's values as CSV, for others to verify."""
    return wait(_core.export_run(path_of("folder", folder), _core.Options()), {})


@shows_options
def verify(
    path: PathLike,
    *,
    sample: int | None = 32,
    seed: int | None = None,
    against: PathLike | None = None,
    size: int | None = None,
    **options: Unpack[Options],
) -> Findings:
    """Recomputes values of a run's folder, or of an export or another program's records.

    A mismatch raises nothing: the findings are then false. The audit of a folder is saved there.

    sample   how many to compute afresh, or None for all, which resumes
    seed     draws the sample. By default it is random, so that the run's maker cannot foresee the sample
    against  a file to compare a folder with
    size     the n of a file that does not say it
    """
    selection = selection_of(sample, seed, against, size, options)
    return wait(start_audit(path, selection, native_options(options, shard_needs_run=False)), options)


def selection_of(
    sample: int | None, seed: int | None, against: PathLike | None, size: int | None, options: Options
) -> _core.VerifyOptions:
    return _core.VerifyOptions(
        None if sample is None else whole("sample", sample, least=1, bits=64),
        None if seed is None else whole("seed", seed, bits=64),
        shard_of(options.get("shard")),
        None if against is None else path_of("against", against),
        None if size is None else size_of(size, "size"),
    )


def start_audit(path: PathLike, selection: _core.VerifyOptions, options: _core.Options) -> "_core.Call[Findings]":
    path = path_of("path", path)
    is_file = path.exists() and not path.is_dir()
    if not is_file and (selection.size is not None or options.record is not None):
        raise InputError(f"size and run go with a file, and {path} is none")
    return (_core.verify_file if is_file else _core.verify_run)(path, selection, options)


def report(
    folder: PathLike,
    second: PathLike | None = None,
    *,
    out: PathLike,
    author: str | Iterable[str] = (),
    threads: SupportsIndex | None = None,
) -> dict[str, Any]:
    """Writes the evidence of one or two runs into the folder `out`, and returns its report.json with counts as ints.

    Faults and unfinished runs raise nothing, since the report tells of them: look at "confirmed" and "faults".
    """
    authors = list(author) if isinstance(author, Iterable) and not isinstance(author, str) else [author]
    if not all(isinstance(name, str) for name in authors):
        raise TypeError("author must be a name, or a list of names")
    words = ["report", f"--out={path_of('out', out)}", *(f"--author={name}" for name in authors)]
    words += [] if threads is None else [f"--threads={whole('threads', threads, least=1)}"]
    words += [str(path_of("folder", each).absolute()) for each in (folder, second) if each is not None]
    run(words, output_is_success=True)
    return dict(json.loads(path_of("out", out).joinpath("report.json").read_bytes(), object_hook=_with_ints))


def _with_ints(fields: dict[str, Any]) -> dict[str, Any]:
    return fields | {name: int(fields[name]) for name in fields.keys() & _COUNTS if fields[name] is not None}
