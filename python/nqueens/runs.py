"""Follows, audits and publishes the folder of a record run, which count(..., run=folder) writes."""

from . import _core
from .board import size_of
from .calls import wait
from .errors import InputError
from .options import Options, PathLike, Unpack, native_options, path_of, shard_of, whole
from .results import Export, Findings, RunStatus


def status(folder: PathLike) -> RunStatus:
    """How far the run has come, who counted what, and the total once there is one."""
    return wait(_core.run_status(path_of(folder), _core.Options()), {})


def export(folder: PathLike) -> Export:
    """The run's values as CSV, for others to verify."""
    return wait(_core.export_run(path_of(folder), _core.Options()), {})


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
    selection = _core.VerifyOptions(
        None if sample is None else whole("sample", sample, least=1, bits=64),
        None if seed is None else whole("seed", seed, bits=64),
        shard_of(options),
        None if against is None else path_of(against),
        None if size is None else size_of(size),
    )
    path = path_of(path)
    is_file = path.exists() and not path.is_dir()
    if not is_file and (size is not None or options.get("run") is not None):
        raise InputError(f"size and run go with a file, and {path} is none")
    start = _core.verify_file if is_file else _core.verify_run
    return wait(start(path, selection, native_options(options, shard_needs_run=False)), options)
