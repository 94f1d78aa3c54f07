"""The client's side of a pool. It cuts the library's orders into Dask tasks, and passes their values back.

Dask decides which worker runs a task, and runs it again if that worker dies. A task sends its reply as an event, and
not as its result. Dask would fetch a result by connecting to the worker, which a rented machine often does not allow,
and one worker that does not answer would hold up the results of all the others.
"""

from __future__ import annotations

import ipaddress
import json
import math
import time
import uuid
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from distributed import Client, Future, KilledWorker

from .. import _core
from ..calls import log, pause
from ..errors import DeviceError, UnfinishedError
from ..options import Options
from .local import local_client
from .worker import TASK_SECONDS, Order, Reply, Unit

# One task is ending, one is next, and one is on its way.
_TASKS_PER_DEVICE = 3
_SHORTEST_TASK_SECONDS = 0.1
_ROLL_CALL_SECONDS = 1
# At the end, idle workers redo a batch that has been out for this long, plus five times what the fastest would need.
_PATIENCE_SECONDS = 10
# Before any speed is known, a batch may be waiting for a GPU to choose its settings, and then for a long unit.
_FIRST_PATIENCE_SECONDS = 900
# A cluster of our own is given up when it has had no worker for this long.
_ABSENCE_SECONDS = 120
# A worker that is slow gets no new work for this long, unless there is no other.
_REST_SECONDS = 600


@dataclass
class _Batch:
    future: Future[None]
    units: list[Unit]
    workers: set[str] | None
    """Those that may take it, if not all."""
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
        stack.callback(feeder.close)
        yield feeder


def _warn_if_open(address: str) -> None:
    parts = urlsplit(address)
    with suppress(ValueError):
        if ipaddress.ip_address(parts.hostname or "").is_loopback:
            return
    if parts.scheme == "tcp" and parts.hostname != "localhost":
        log.warning("%s has no TLS: whoever reaches it can run code on the workers, and forge values", address)


def _make_task() -> Callable[..., None]:
    """A nested function travels by value, so neither the scheduler nor a worker needs this package to unpack it."""

    def nqueens(topic: str, function: str, *arguments: object) -> None:
        import importlib
        import json
        import socket

        from distributed import get_worker

        worker = get_worker()
        sender: Reply = {"worker": worker.address, "host": socket.gethostname()}
        try:
            reply: Reply = getattr(importlib.import_module("nqueens.pool.worker"), function)(*arguments)
        except ImportError as error:
            reply = {"error": f'it needs the package: pip install "nqueens[pool]" there ({error})'}
        except Exception as error:
            reply = {"error": f"{type(error).__name__}: {error}"}
        worker.log_event(topic, json.dumps([worker.get_current_task(), reply | sender]))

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
        self._resting: dict[str, float] = {}  # until when
        self._devices: dict[str, int] = {}
        self._last_seen = time.monotonic()
        self._next_roll_call = 0.0
        self._is_waiting = False
        self._last_error = "the workers have died"
        self._out: dict[object, _Batch] = {}  # by the task's key
        self._topic = f"nqueens-{uuid.uuid4().hex}"
        self._inbox: deque[tuple[float, str]] = deque()
        client.subscribe_topic(self._topic, self._inbox.append)
        self._begin(("", "", "", ()), [])

    def has_gpus(self, time_limit: float | None) -> bool:
        """Asks one worker, and waits for one if need be."""
        started = time.monotonic()
        with self._needing_the_scheduler():
            question = self._client.submit(self._task, self._topic, "describe", pure=False)
            while not question.done() and time.monotonic() - started < (time_limit or math.inf):
                pause(started)
        if not self._inbox:
            raise UnfinishedError("no worker answered")
        return bool(json.loads(self._inbox.popleft()[1])[1].get("gpus", 1))

    def attend(self, call: _core.Call[object], orders: Sequence[Any]) -> None:
        """To be called many times a second, with what the call has streamed since."""
        with self._needing_the_scheduler():
            for order, units in orders:
                self._begin(order, units)
            is_roll_call = bool(self._lacking) and time.monotonic() >= self._next_roll_call
            # A reply arrives before its task is done, so one that is done by now and has none will never have one.
            done = [key for key, batch in self._out.items() if batch.future.done()] if is_roll_call else []
            while self._inbox:
                key, reply = json.loads(self._inbox.popleft()[1])
                if key in self._out:
                    self._read(call, reply)
                    self._settle(key)
            if is_roll_call:
                self._call_roll()
                self._take_back_the_failed(done)
                self._relieve_the_slow()
                self._next_roll_call = time.monotonic() + _ROLL_CALL_SECONDS
            self._submit()

    def close(self) -> None:
        self._withdraw()
        if self._client.status == "running":
            self._client.unsubscribe_topic(self._topic)

    def _withdraw(self) -> None:
        """Workers stop computing a task once the client has let go of it."""
        for batch in self._out.values():
            batch.future.release()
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
        self._withdraw()
        self._token = uuid.uuid4().hex
        self._order = order
        self._queue = deque(units)
        self._queued_cost = sum(cost for _, cost in units)
        self._lacking = {number for number, _ in units}
        self._fastest = 0.0

    def _name(self, worker: str) -> str:
        return f"{worker} on {self._hosts[worker]}" if worker in self._hosts else worker

    def _settle(self, key: object) -> None:
        batch = self._out.pop(key)
        batch.future.release()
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
        self._devices[worker] = max(reply.get("gpus", 0), 1)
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
        self._dropped &= present  # a machine that was repaired may come back at the same address
        self._resting = {worker: until for worker, until in self._resting.items() if until > time.monotonic()}
        self._last_seen = time.monotonic() if present else self._last_seen
        none_left = present <= self._dropped if present else time.monotonic() - self._last_seen > _ABSENCE_SECONDS
        if none_left and not self._expects_more_workers:
            raise DeviceError(f"{self._last_error}; no worker is left")
        was_waiting, self._is_waiting = self._is_waiting, present <= self._dropped
        if self._is_waiting and not was_waiting:
            log.warning("waiting for a worker to join")

    def _take_back_the_failed(self, done: list[object]) -> None:
        for key in self._out.keys() & done:
            future = self._out[key].future
            error = future.exception() if future.status == "error" else None
            if error and not isinstance(error, KilledWorker):
                raise error
            # Dask gives up on a task under which several workers have died. On rented machines that proves nothing.
            if error and not self._expects_more_workers:
                raise DeviceError("the workers keep dying, perhaps for lack of memory")
            self._settle(key)
        # Dask would wait for ever for the workers that a task names.
        for key, batch in list(self._out.items()):
            if batch.workers and batch.workers.isdisjoint(self._workers):
                self._settle(key)

    def _is_overdue(self, batch: _Batch) -> bool:
        cost = sum(cost for _, cost in batch.units)
        patience = _PATIENCE_SECONDS + 5 * cost / self._fastest if self._fastest else _FIRST_PATIENCE_SECONDS
        return not batch.given_to_others and time.monotonic() - batch.since > patience

    def _relieve_the_slow(self) -> None:
        """Dask takes minutes to drop a worker that hangs, and never drops one that is only far slower than the rest."""
        if self._queue:
            return
        overdue = {key: batch for key, batch in self._out.items() if self._is_overdue(batch)}
        holdings = self._client.processing() if overdue else {}
        if all(keys or worker in self._dropped for worker, keys in holdings.items()):
            return
        for worker, keys in holdings.items():
            if overdue.keys() & keys:
                if worker not in self._resting:
                    log.warning("the worker %s hangs or is slow, so others redo its work", self._name(worker))
                self._resting[worker] = time.monotonic() + _REST_SECONDS
        for batch in overdue.values():
            batch.given_to_others = True
            self._put_back(batch)

    def _submit(self) -> None:
        usable = self._workers - self._dropped
        slots = _TASKS_PER_DEVICE * sum(self._devices.get(worker, 1) for worker in usable)
        room = slots - sum(not batch.given_to_others for batch in self._out.values()) if self._queue else 0
        batches = [batch for _ in range(room) if (batch := self._cut(slots))]
        if not batches:
            return
        wanted = usable - self._resting.keys() or usable
        named = None if wanted == self._workers else wanted
        for units in batches:
            arguments = self._topic, "compute", self._token, self._order, self._options, units
            future = self._client.submit(self._task, *arguments, pure=False, workers=named)
            self._out[future.key] = _Batch(future, units, named)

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
