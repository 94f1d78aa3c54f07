"""A Dask cluster on this machine."""

import logging
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager

import dask
from distributed import Client, Nanny, Scheduler, Security, SpecCluster

from ..command import PROGRAM
from ..errors import DeviceError, InputError
from ..options import native_options

# A Dask port runs anyone's code. TLS keeps out the other users of this machine too.
_LOOPBACK = {"protocol": "tls", "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
# Dask watches its own Python code many times a second, which takes 3% of the time of a count on two cores.
UNWATCHED = {
    "distributed.worker.profile.enabled": False,
    "distributed.admin.tick.interval": "1s",
    "distributed.admin.system-monitor.interval": "5s",
    "distributed.admin.system-monitor.gil.enabled": False,
}


@contextmanager
def local_client(device: str | None, cpu_workers: int = 1) -> Iterator[Client]:
    """With a worker for each GPU that `device` allows, or else with workers on the CPU."""
    security = Security.temporary()
    shared = {**_LOOPBACK, "security": security}
    worker = {**shared, "nthreads": 1, "memory_limit": 0, "silence_logs": logging.ERROR}
    workers = {
        name: {"cls": Nanny, "options": {**worker, "env": {"CUDA_VISIBLE_DEVICES": gpu}}}
        for name, gpu in (_gpus(device) or {f"cpu:{index}": "-1" for index in range(cpu_workers)}).items()
    }
    scheduler = {"cls": Scheduler, "options": {**shared, "dashboard": False}}
    with dask.config.set(UNWATCHED):
        cluster = SpecCluster(workers, scheduler, security=security, silence_logs=logging.ERROR)
    with cluster, Client(cluster, set_as_default=False) as client:
        client.wait_for_workers(len(workers))
        yield client


def _gpus(device: str | None) -> dict[str, str]:
    """The name of each, and the value of CUDA_VISIBLE_DEVICES that selects it."""
    if device == "cpu":
        return {}
    # Asking CUDA in this process would keep a context on every GPU.
    listed = subprocess.run([PROGRAM, "devices"], capture_output=True, text=True, errors="replace", check=True)
    count = sum(line.startswith("cuda:") for line in listed.stdout.splitlines())
    if count == 0 and device not in (None, "auto"):
        raise DeviceError(listed.stderr.strip().removeprefix("nqueens: "))
    indices = native_options({"device": device}).cards or range(count)
    if max(indices, default=-1) >= count:
        raise InputError(f"device names cuda:{max(indices)}, but the last GPU here is cuda:{count - 1}")
    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    return {f"cuda:{index}": visible.split(",")[index].strip() if visible else str(index) for index in indices}
