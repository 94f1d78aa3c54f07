"""What runs in a Dask worker. A task is a batch of units, and the engine lives on from one task to the next."""

from __future__ import annotations

import functools
import itertools
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, TypedDict

from distributed import get_worker, secede

from .. import _core
from ..calls import log, pause, stopping
from ..counting import devices
from ..options import Options, native_options

Unit = tuple[int, float]
"""Its number and its cost."""
Order = tuple[str, str, str, tuple[str, ...]]
Delivery = tuple[str, str, str, str, str, str, float, list[tuple[int, int]]]
"""These two have the fields of their namesakes in include/nqueens/pool.hpp."""

TASK_SECONDS = 15
"""A worker has up to three tasks in hand, so a kill loses it under a minute."""
_LINGER_SECONDS = 30


class Reply(TypedDict, total=False):
    worker: str
    host: str
    error: str
    """Why this worker cannot go on."""
    warnings: list[str]
    deliveries: list[Delivery]
    speed: float
    """The cost that it finishes in a second."""
    gpus: int
    """Those that it uses, or that it sees if it has not begun an order."""


def describe() -> Reply:
    return {"gpus": _visible_gpus()}


def compute(token: str, order: Order, options: Options, offer: list[Unit]) -> Reply:
    """Computes as many of the offered units as suit this worker's speed. `token` is the same for a whole order."""
    with _lock:
        if token not in _engines:
            for other in _engines.values():
                other.close_if_idle()
            _engines[token] = _Engine(order, options)
        engine = _engines[token]
        engine.tasks += 1
    try:
        return engine.compute(offer)
    finally:
        with _lock:
            engine.tasks -= 1
            engine.linger()


@functools.cache
def _visible_gpus() -> int:
    return len(devices().cards)


class _Engine:
    """A call of the library's serve(), which starts with the first task and ends when tasks stop coming."""

    def __init__(self, order: Order, options: Options) -> None:
        if options.get("device") in (None, "auto"):
            options = {**options, "device": "cuda" if _visible_gpus() else "cpu"}
        self.tasks = 0
        settings = native_options(options)
        self._gpus = 0 if settings.device == _core.Device.cpu else len(settings.cards) or _visible_gpus()
        self._start = functools.partial(_core.serve, _core.Order(*order), settings)
        self._call: _core.Call[bool] | None = None
        self._closing = ExitStack()
        self._timer = threading.Timer(0, self.close_if_idle)
        self._offering = threading.Lock()
        self._failure = ""
        self._warnings: list[str] = []
        self._ready: defaultdict[int, list[tuple[Delivery, int]]] = defaultdict(list)
        self._in_hand = 0
        self._seconds = self._cost_done = self._speed = 0.0

    def compute(self, offer: list[Unit]) -> Reply:
        with self._offering:
            if self._failure:
                return {"error": self._failure}
            if self._call is None:
                self._call = self._start()
                self._closing.enter_context(stopping(self._call))
            call = self._call
            budget = self._speed * TASK_SECONDS
            fitting = sum(total <= budget for total in itertools.accumulate(cost for _, cost in offer))
            units = dict(offer[: max(fitting, 1)])
            with _lock:
                self._in_hand += 1
            call.send_units(list(units))
            self._await(call, lambda: not call.has_mail())
        # Dask may now start the next task, whose units then follow these without letting a GPU run dry.
        secede()
        self._await(call, lambda: all(self._ready[unit] for unit in units))
        with _lock:
            return self._reply(units)

    def _await(self, call: _core.Call[bool], condition: Callable[[], bool]) -> None:
        """Also returns once the engine has failed, or the client no longer wants this task."""
        worker, started = get_worker(), time.monotonic()
        task = worker.state.tasks.get(worker.get_current_task())
        while task is not None and task.state != "cancelled":
            with _lock:
                self._listen(call)
                if self._failure or condition():
                    return
            pause(started)

    def _listen(self, call: _core.Call[bool]) -> None:
        finished, _, messages, deliveries = call.poll()
        for is_warning, text in messages:
            (self._warnings.append if is_warning else log.info)(text)
        for delivery in deliveries:
            self._seconds = delivery[-2]
            for unit, value in delivery[-1]:
                self._ready[unit].append((delivery, value))
        if finished:
            try:
                call.result()
                self._failure = "it is shutting down"
            except Exception as error:
                self._failure = str(error)

    def _reply(self, units: dict[int, float]) -> Reply:
        by_batch: dict[int, Any] = {}
        for unit, cost in units.items():
            if self._ready[unit]:
                delivery, value = self._ready[unit].pop()
                by_batch.setdefault(id(delivery), (*delivery[:-1], []))[-1].append((unit, value))
                self._cost_done += cost
                self._speed = self._cost_done / self._seconds
        if sum(len(delivery[-1]) for delivery in by_batch.values()) == len(units):
            self._in_hand -= 1
        warnings, self._warnings = self._warnings, []
        return Reply(
            deliveries=list(by_batch.values()),
            speed=self._speed,
            gpus=self._gpus,
            warnings=warnings,
            error=self._failure,
        )

    def linger(self) -> None:
        """Work that nobody waits for is stopped at once. An idle engine is kept for a while, for the next task."""
        self._timer.cancel()
        if self.tasks == 0:
            self._timer = threading.Timer(0 if self._in_hand else _LINGER_SECONDS, self.close_if_idle)
            self._timer.daemon = True
            self._timer.start()

    def close_if_idle(self) -> None:
        with _lock:
            if self.tasks == 0:
                self._closing.close()
                self._ready.clear()
                self._call = None
                self._in_hand = 0
                self._seconds = self._cost_done = self._speed = 0.0


_lock = threading.RLock()
_engines: dict[str, _Engine] = {}
"""A closed engine stays here, so that one which has failed is not started again."""
