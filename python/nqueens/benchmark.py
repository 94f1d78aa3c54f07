"""Runs `nqueens bench`, and returns its rows."""

import json
import os
from collections.abc import Iterable, Mapping
from typing import Any

from .board import size_of
from .calls import log
from .command import run
from .options import Duration, PathLike, flag, seconds_of

_Numbers = int | Iterable[int] | None
_Names = str | Iterable[str] | None
# JSON has these as text, since many of its readers round large numbers.
_INTEGERS = ("count", "triples", "nodes", "leaves")


def bench(
    boards: _Numbers = None,
    *,
    engines: _Names = None,
    threads: _Numbers = None,
    gpus: _Numbers = None,
    depth: _Numbers = None,
    symmetry: _Names = None,
    external: Mapping[str, str] | None = None,
    external_count: Mapping[str, str] | None = None,
    external_status: Mapping[str, int | Iterable[int]] | None = None,
    external_time: Mapping[str, str] | None = None,
    repeat: int | None = None,
    budget: Duration | None = None,
    saved: PathLike | Iterable[PathLike] = (),
    reference: str | None = None,
    against: PathLike | None = None,
    published: bool = False,
    out: PathLike | None = None,
) -> list[dict[str, Any]]:
    """Times the engines, and returns a row for each series and board: pandas.DataFrame(rows) takes them as they are.

    The arguments are the options of `nqueens bench`, and a row has the fields of its CSV and every repeat's time.

    boards          a size, or a list or range of sizes. By default from 12, as far as the budget goes
    external        names and commands: {"mine": "./queens {n}"}
    external_count  names and patterns, if a program prints several numbers: {"mine": "total: {count}"}
    external_status names and the exit statuses besides 0 that mean success: {"clingo": [20, 30]}
    external_time   names and patterns: {"mine": "kernel: {ms} ms"}
    budget          seconds, a timedelta, or a time such as "10m"
    saved           results to merge, in place of any timing
    out             a folder for the data, tables and plots. It keeps the finished rows after an error or Ctrl-C. An
                    earlier study's files move to a dated subfolder
    """
    words = (
        []
        if boards is None
        else [_list(size_of(n, "boards") for n in (boards if isinstance(boards, Iterable) else [boards]))]
    )
    lists = {"engines": engines, "threads": threads, "gpus": gpus, "depth": depth, "symmetry": symmetry}
    words += [f"--{name}={_list(items)}" for name, items in lists.items() if items is not None]
    seconds = None if budget is None else f"{seconds_of('budget', budget):f}"
    values = {"repeat": repeat, "budget": seconds, "reference": reference, "against": against, "out": out}
    words += [f"--{name}={value}" for name, value in values.items() if value is not None]
    for option, texts in ("external", external), ("external-count", external_count), ("external-time", external_time):
        words += [f"--{option}={name}={text}" for name, text in (texts or {}).items()]
    for name, codes in (external_status or {}).items():
        words += [f"--external-status={name}={code}" for code in _list(codes).split(",")]
    words += [f"--from={path}" for path in ([saved] if isinstance(saved, str | os.PathLike) else saved)]
    if flag("published", published):
        words.append("--published")
    results = json.loads(run(["bench", "--format=json", *words]))
    for remark in results["remarks"]:
        log.info("%s", remark)
    return [_flat(row, results.get("studies", [results])) for row in results["rows"]]


def _list(items: object) -> str:
    return ",".join(map(str, items)) if isinstance(items, Iterable) and not isinstance(items, str) else str(items)


def _flat(row: dict[str, Any], studies: list[dict[str, Any]]) -> dict[str, Any]:
    """A published row is of no study, and gets the same names with no values."""
    study = studies[(row["study"] or 1) - 1]
    facts = {"state": study["state"], "startup_seconds": study["startup_seconds"], **study["environment"]}
    integers = {name: int(row[name]) for name in _INTEGERS if row[name] is not None}
    return row | integers | (facts if row["study"] else dict.fromkeys(facts))
