"""Counts and verifies on a Dask cluster, whose workers may join and vanish at any time.

    nqueens.pool.count(30, run="q30", client=client)

This process owns the run's folder, which is an ordinary one, and the workers need no shared file system.
Each worker needs this package, one Dask thread, and its own GPUs or CPU threads.
"""

try:
    from distributed import Client
except ModuleNotFoundError as missing:
    raise ModuleNotFoundError('nqueens.pool needs Dask: pip install "nqueens[pool]"') from missing

from .. import _core
from ..board import BoardLike, native
from ..calls import wait
from ..options import Options, PathLike, Unpack, native_options, shows_options, time_limit_of
from ..results import Findings, Result
from ..runs import selection_of, start_audit
from .feeder import feeding

__all__ = ["count", "try_count", "verify"]


@shows_options
def count(board: BoardLike, *, client: Client | None = None, **options: Unpack[Options]) -> int:
    """As nqueens.count(), but the client's workers do the work. `device`, `threads` and `memory` apply to each of them.

    With no client it starts a cluster on this machine, with a worker for each GPU, or else one on the CPU. A script
    must then call it under `if __name__ == "__main__":`. The progress bar is on unless `progress` says otherwise.
    """
    counted, settings = native(board), _for_pool(options)
    with feeding(client, options) as feeder:
        return wait(_core.count(counted, settings), _with_bar(options), feeder.attend)


@shows_options
def try_count(board: BoardLike, *, client: Client | None = None, **options: Unpack[Options]) -> Result:
    """As count(), but an unfinished count has no total, and is no error."""
    counted, settings = native(board), _for_pool(options)
    with feeding(client, options) as feeder:
        return wait(_core.try_count(counted, settings), _with_bar(options), feeder.attend)


@shows_options
def verify(
    path: PathLike,
    *,
    client: Client | None = None,
    sample: int | None = 32,
    seed: int | None = None,
    **options: Unpack[Options],
) -> Findings:
    """As nqueens.verify(), for a run's folder or an export, on the client's workers or else on a local cluster."""
    selection = selection_of(sample, seed, None, None, options)
    settings = _for_pool(options, shard_needs_run=False)
    with feeding(client, options) as feeder:
        # Which engines can give a second opinion depends on the kind of device.
        if settings.device == _core.Device.auto and not feeder.has_gpus(time_limit_of(options)):
            settings.device = _core.Device.cpu
        return wait(start_audit(path, selection, settings), _with_bar(options), feeder.attend)


def _for_pool(options: Options, *, shard_needs_run: bool = True) -> _core.Options:
    settings = native_options(options, shard_needs_run=shard_needs_run)
    settings.use_pool()
    return settings


def _with_bar(options: Options) -> Options:
    return {**options, "progress": True} if options.get("progress") is None else options
