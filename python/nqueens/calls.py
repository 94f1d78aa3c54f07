"""Waits for the library's calls, which run on threads of their own. src/task.hpp says why."""

from __future__ import annotations

import atexit
import logging
import math
import os
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from . import _core
from .errors import UnfinishedError
from .options import Options, time_limit_of
from .results import Progress

_Value = TypeVar("_Value")
# A stopped call returns sooner unless a GPU hangs. A run saves each value as it arrives, so none is lost by leaving.
_PATIENCE_SECONDS = 4.5

log = logging.getLogger("nqueens")
_running: set[_core.Call[object]] = set()


def wait(
    call: _core.Call[_Value],
    options: Options,
    attend: Callable[[_core.Call[object], Sequence[Any]], None] = lambda call, items: None,
) -> _Value:
    """The call's result. `attend` is called after every poll, with what the call has streamed since the last."""
    with stopping(call), _display(options.get("progress")) as show:
        for progress, items in _polls(call, time_limit_of(options)):
            if progress:
                show(progress)
            attend(call, items)
        return call.result()


class Listing(Iterator[_Value]):
    """What a call streams. A generator that Ctrl-C has ended would seem to have given it all."""

    def __init__(self, call: _core.Call[bool], time_limit: float | None = None) -> None:
        self._items: Generator[_Value, None, bool] = _stream(call, time_limit)
        self._whole = False
        next(self._items)  # from here on, dropping it stops the call

    def __next__(self) -> _Value:
        try:
            return next(self._items)
        except StopIteration as end:
            self._whole = self._whole or bool(end.value)
        raise StopIteration if self._whole else UnfinishedError("this listing was stopped before it was whole")


def _stream(call: _core.Call[bool], time_limit: float | None) -> Generator[Any, None, bool]:
    with stopping(call):
        yield None
        for _, items in _polls(call, time_limit):
            yield from items
        return call.result()


def _polls(call: _core.Call[object], time_limit: float | None) -> Iterator[tuple[Progress | None, Sequence[Any]]]:
    deadline = time.monotonic() + (time_limit or math.inf)
    idle_since = time.monotonic()
    while call in _running:
        finished, progress, messages, items = call.poll()
        for is_warning, text in messages:
            log.log(logging.WARNING if is_warning else logging.INFO, "%s", text)
        yield progress, items
        if finished:
            return
        if time.monotonic() >= deadline:
            call.stop()
        if items:
            idle_since = time.monotonic()
        else:
            pause(idle_since)
    raise UnfinishedError("this call was started before a fork, and goes on only in the parent")


def pause(idle_since: float) -> None:
    """This adds at most a twentieth to a wait."""
    time.sleep(min((time.monotonic() - idle_since) / 20, 0.05))


@contextmanager
def stopping(call: _core.Call[object]) -> Iterator[None]:
    """Stops the call if it is left early, as by Ctrl-C."""
    try:
        _running.add(call)
        yield
    finally:
        if _stop(_running & {call}):
            _running.discard(call)


def _stop(calls: set[_core.Call[object]]) -> bool:
    """Returns whether they have all ended."""
    started = time.monotonic()
    for call in calls:
        call.stop()
    while not all(call.finished() for call in calls):
        if time.monotonic() - started >= _PATIENCE_SECONDS:
            return False
        pause(started)
    return True


@contextmanager
def _display(wanted: bool | Callable[[Progress], object] | None) -> Iterator[Callable[[Progress], object]]:
    if callable(wanted) or not wanted:
        yield wanted or (lambda _: None)
        return
    from tqdm.auto import tqdm  # slow to import

    with tqdm(total=1.0, bar_format="{percentage:5.1f}%|{bar}| {elapsed}{postfix}", leave=False) as bar:

        def show(progress: Progress) -> None:
            bar.n = min(progress.done, 1.0)
            bar.set_postfix_str(f"{tqdm.format_interval(progress.seconds_left)} left" if progress.steady else "")

        yield show


@atexit.register
def _leave_hung_cards() -> None:
    if not _stop(_running.copy()) or _core.has_hung_card():
        _core.skip_exit_handlers()


os.register_at_fork(after_in_child=_running.clear)  # their threads stay in the parent
