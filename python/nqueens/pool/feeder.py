"""The client's side of a pool. It cuts the library's orders into Dask tasks, and passes their values back.

Dask decides which worker runs a task, and runs it again if that worker dies.
"""

from __future__ import annotations

import ipaddress
import time
import uuid
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from distributed import Client, Future, KilledWorker, as_completed

from .. import _core
from ..calls import log
from ..errors import DeviceError, UnfinishedError
from ..options import Options
from .local import local_client
from .worker import TASK_SECONDS, Order, Reply, Unit

# One task is ending, one is next, and one is on its way.
_TASKS_PER_WORKER = 3
_SHORTEST_TASK_SECONDS = 0.1
_ROLL_CALL_SECONDS = 1
# At the end, idle workers redo a batch that has been out for this long, plus five times what the fastest would need.
_PATIENCE_SECONDS = 10


@dataclass
class _Batch:
    units: list[Unit]
    since: float = field(default_factory=time.monotonic)
    given_to_others: bool = False


@contextmanager
def feeding(client: Client | None, options: Options) -> Iterator[Feeder]:
    """With no client, a local cluster lives for as long as this."""
    if not isinstance(client, Client | None):
        raise TypeError(f"client must be a distributed.Client, not {type(client).__name__}")
    device = options.get("device")
    own: Options = {"device": device, "threads": options.get("threads")}
    own |= {"depth": options.get("depth"), "memory": options.get("memory")}
    with ExitStack() as stack:
        is_local = client is None
        if client is None:
            client = stack.enter_context(local_client(device))
            own["device"] = device and device.partition(":")[0]  # each worker sees only its own GPU
        _warn_if_open(str(client.scheduler_info()["address"]))
        feeder = Feeder(client, own, expects_more_workers=not is_local)
        stack.callback(feeder.withdraw)
        yield feeder


def _warn_if_open(address: str) -> None:
    parts = urlsplit(address)
    with suppress(ValueError):
        if ipaddress.ip_address(parts.hostname or "").is_loopback:
            return
    if parts.scheme == "tcp" and parts.hostname != "localhost":
        log.warning("%s has no TLS: whoever reaches it can run code on the workers, and forge values", address)


def _make_task() -> Callable[..., Reply]:
    """A nested function travels by value, so neither the scheduler nor a worker needs this package to unpack it."""

    def nqueens(function: str, *arguments: object) -> Reply:
        import importlib
        import socket

        from distributed import get_worker

        sender: Reply = {"worker": get_worker().address, "host": socket.gethostname()}
        try:
            reply: Reply = getattr(importlib.import_module("nqueens.pool.worker"), function)(*arguments)
        except ImportError as error:
            reply = {"error": f'it needs the package: pip install "nqueens[pool]" there ({error})'}
        except Exception as error:
            reply = {"error": f"{type(error).__name__}: {error}"}
        return reply | sender

    return nqueens


class Feeder:
    def __init__(self, client: Client, options: Options, *, expects_more_workers: bool) -> None:
        self._client = client
        self._options = options
        self._expects_more_workers = expects_more_workers
        self._task = _make_task()
        self._workers: set[str] = set()
        self._hosts: dict[str, str] = {}
        self._dropped: set[str] = set()
        self._slow: set[str] = set()
        self._next_roll_call = 0.0
        self._is_waiting = False
        self._last_error = ""
        self._out: dict[Future[Reply], _Batch] = {}
        self._begin(("", "", "", ()), [])

    def has_gpus(self) -> bool:
        """Asks one worker, and waits for one if need be."""
        with self._needing_the_scheduler():
            reply: Reply = self._client.submit(self._task, "describe", pure=False).result()
        return reply.get("has_gpus", True)

    def attend(self, call: _core.Call[object], orders: Sequence[Any]) -> None:
        """To be called many times a second, with what the call has streamed since."""
        with self._needing_the_scheduler():
            for order, units in orders:
                self._begin(order, units)
            for future, result in self._completed.next_batch(block=False):
                self._accept(call, future, result)
            if self._lacking and time.monotonic() >= self._next_roll_call:
                self._call_roll()
                self._relieve_the_slow()
                self._next_roll_call = time.monotonic() + _ROLL_CALL_SECONDS
            self._submit()

    def withdraw(self) -> None:
        """Workers stop computing a task once the client has let go of it."""
        for future in self._out:
            future.release()
        self._out.clear()

    @contextmanager
    def _needing_the_scheduler(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if self._client.status == "running" and not isinstance(error, OSError):
                raise
            raise UnfinishedError("lost the scheduler: a run's values so far are saved, and it can resume") from error

    def _begin(self, order: Order, units: Sequence[Unit]) -> None:
        self.withdraw()
        self._completed = as_completed(with_results=True, raise_errors=False, loop=self._client.loop)
        self._token = uuid.uuid4().hex
        self._order = order
        self._queue = deque(units)
        self._queued_cost = sum(cost for _, cost in units)
        self._lacking = {number for number, _ in units}
        self._fastest = 0.0

    def _name(self, worker: str) -> str:
        return f"{worker} on {self._hosts[worker]}" if worker in self._hosts else worker

    def _accept(self, call: _core.Call[object], future: Future[Reply], result: Any) -> None:
        batch = self._out.pop(future)
        if isinstance(result, dict):
            self._read(call, result)  # type: ignore[arg-type]
        elif isinstance(result, tuple) and not isinstance(result[1], KilledWorker):
            raise result[1]
        # Dask gives up on a task under which several workers have died. On rented machines that proves nothing.
        future.release()
        if not batch.given_to_others:
            self._put_back(batch)

    def _read(self, call: _core.Call[object], reply: Reply) -> None:
        worker = reply["worker"]
        self._hosts[worker] = reply["host"]
        for warning in reply.get("warnings", ()):
            log.warning("the worker %s: %s", self._name(worker), warning)
        for delivery in reply.get("deliveries", ()):
            # Once the order is complete, the library may have gone on to another.
            if self._lacking:
                call.send_delivery(*delivery)
            self._lacking.difference_update(unit for unit, _ in delivery[-1])
        self._fastest = max(self._fastest, reply.get("speed", 0))
        if reply.get("error") and worker not in self._dropped:
            self._dropped.add(worker)
            self._last_error = f"dropped the worker {self._name(worker)}: {reply['error']}"
            log.warning("%s", self._last_error)

    def _put_back(self, batch: _Batch) -> None:
        left = [unit for unit in batch.units if unit[0] in self._lacking]
        self._queue.extendleft(reversed(left))
        self._queued_cost += sum(cost for _, cost in left)

    def _call_roll(self) -> None:
        present = set(self._client.nthreads())
        for worker in sorted(self._workers - present - self._dropped):
            log.warning("the worker %s is gone, and its work is redone", self._name(worker))
        if present - self._workers:
            log.info("workers in the pool: %d", len(present - self._dropped))
        self._workers = present
        if present and present <= self._dropped and not self._expects_more_workers:
            raise DeviceError(f"{self._last_error}; no worker is left")
        was_waiting, self._is_waiting = self._is_waiting, present <= self._dropped
        if self._is_waiting and not was_waiting:
            log.warning("waiting for a worker to join")

    def _relieve_the_slow(self) -> None:
        """Dask takes minutes to drop a worker that hangs, and never drops one that is only far slower than the rest."""
        if self._queue or not self._fastest:
            return
        overdue = {
            future.key: batch
            for future, batch in self._out.items()
            if not batch.given_to_others
            and time.monotonic() - batch.since
            > _PATIENCE_SECONDS + 5 * sum(cost for _, cost in batch.units) / self._fastest
        }
        holdings = self._client.processing() if overdue else {}
        if all(keys or worker in self._dropped for worker, keys in holdings.items()):
            return
        for worker, keys in holdings.items():
            if overdue.keys() & keys and worker not in self._slow:
                self._slow.add(worker)
                log.warning("the worker %s hangs or is slow, so others redo its work", self._name(worker))
        for batch in overdue.values():
            batch.given_to_others = True
            self._put_back(batch)

    def _submit(self) -> None:
        usable = self._workers - self._dropped
        slots = _TASKS_PER_WORKER * len(usable)
        room = slots - sum(not batch.given_to_others for batch in self._out.values()) if self._queue else 0
        batches = [batch for _ in range(room) if (batch := self._cut(slots))]
        if not batches:
            return
        wanted = usable - self._slow or usable
        placing = {} if wanted == self._workers else {"workers": sorted(wanted), "allow_other_workers": True}
        for units in batches:
            arguments = "compute", self._token, self._order, self._options, units
            future = self._client.submit(self._task, *arguments, pure=False, **placing)
            self._out[future] = _Batch(units)
            self._completed.add(future)

    def _cut(self, slots: int) -> list[Unit]:
        """A batch suits the fastest worker, and a slower one hands most of it back. Batches shrink towards the end."""
        budget = max(self._queued_cost / (2 * slots), self._fastest * _SHORTEST_TASK_SECONDS)
        budget = min(budget, self._fastest * TASK_SECONDS)
        units: list[Unit] = []
        while self._queue and (not units or self._queue[0][1] <= budget):
            unit = self._queue.popleft()
            self._queued_cost -= unit[1]
            if unit[0] in self._lacking:
                units.append(unit)
                budget -= unit[1]
        return units
