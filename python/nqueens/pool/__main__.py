"""python -m nqueens.pool: the pool from a shell. Its output and its exit statuses are those of the nqueens command."""

import argparse
import logging
import signal
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from distributed import Client, Security
from tqdm import tqdm

from .. import Board, Error, InputError, MismatchError, Progress, UnfinishedError
from ..calls import log
from . import try_count, verify

_LONGEST_GAP_SECONDS = 600


def _parser() -> argparse.ArgumentParser:
    shared = argparse.ArgumentParser(add_help=False)
    add = shared.add_argument
    add("--scheduler", metavar="ADDRESS", help="such as tls://head:8786; by default a cluster on this machine")
    add("--certificate", metavar="FILE", help="the pool's certificate and its key, in one PEM file")
    add("--run", metavar="DIR", help="save values in this folder as they arrive; the same command resumes")
    add("--shard", metavar="I/K", help="take only this share, or several as in 0-3/8 or 1,3/8")
    add("--device", help="for each worker: auto (its GPUs, or else its CPU), cpu, cuda or cuda:I,J")
    add("--threads", metavar="T", type=int, help="the CPU threads of each worker")
    add("--memory", metavar="SIZE", help="the most that each worker's caches may hold")
    add("--time-limit", metavar="TIME", help="stop with status 3 after this long, such as 3h50m")
    add("--quiet", action="store_true", help="show only warnings and errors")

    parser = argparse.ArgumentParser(
        prog="python -m nqueens.pool",
        description="Counts or verifies on a Dask cluster.",
        epilog="'count --help' and 'verify --help' list the options, such as --scheduler. N alone means 'count N'.",
    )
    commands = parser.add_subparsers(dest="command", required=True)
    add = commands.add_parser("count", parents=[shared], help="as nqueens count; the default").add_argument
    add("n", metavar="N", type=int, nargs="?", help="the board's size")
    add("--board", metavar="FILE", type=Path, help="a board with given queens or blocked squares")
    add("--place", metavar="SQUARES", action="append", default=[], help="given queens, as b4,d5")
    add("--block", metavar="SQUARES", action="append", default=[], help="squares on which no queen may stand")
    add("--method", help="split, dfs or baseline")
    add("--transposed", action="store_true", help="the second count, which confirms the first")
    add("--depth", metavar="D", type=int, help="for dfs: the queens on the board when a thread takes over")
    add("--symmetry", metavar="KIND", help="for dfs: none, mirror or full")
    audit = commands.add_parser("verify", parents=[shared], help="as nqueens verify")
    audit.add_argument("path", metavar="DIR|FILE", help="a run's folder, or an export")
    audit.add_argument("--seed", type=int, help="draw the sample by this number")
    add = audit.add_mutually_exclusive_group().add_argument
    add("--sample", metavar="K", type=int, default=32, help="how many units to recompute; 32 by default")
    add("--all", dest="sample", action="store_const", const=None, help="recompute every unit, and resume")
    return parser


def _connect(address: str, certificate: str | None) -> Client:
    if certificate and not Path(certificate).is_file():
        raise InputError(f"there is no certificate {certificate}")
    security = certificate and Security(tls_ca_file=certificate, tls_client_cert=certificate)
    try:
        return Client(address, security=security)
    except (OSError, RuntimeError, TypeError, ValueError) as error:
        raise Error(f"cannot connect to {address}: check the address and --certificate ({error})") from error


class _ProgressLog:
    """A log gets a line after ten seconds, and then at gaps that double up to ten minutes."""

    next_line = 10.0

    def __call__(self, progress: Progress) -> None:
        if progress.seconds >= self.next_line:
            self.next_line = progress.seconds + min(progress.seconds, _LONGEST_GAP_SECONDS)
            left = f", about {tqdm.format_interval(progress.seconds_left)} left" if progress.steady else ""
            log.info("%.1f%% done after %s%s", 100 * progress.done, tqdm.format_interval(progress.seconds), left)


def _count(n: int | None, board: Path | None, place: list[str], block: list[str], **options: Any) -> int:
    if (source := board or n) is None:
        raise InputError("give the board's size N, or --board FILE")
    if board and not board.is_file():
        raise InputError(f"there is no file {board}")
    result = try_count(Board(source, queens=place, blocked=block, size=n), **options)
    if result.stopped:
        raise UnfinishedError("stopped: with --run the values so far are saved, and the same command resumes")
    if result.total is None:
        log.info("this shard is finished, and other shards have work left")
    else:
        print(result.total)
    return 0


def _verify(**options: Any) -> int:
    findings = verify(**options)
    print(*findings.results, sep="\n")
    log.warning("%d confirmed by an independent search, %d only repeated on a second device, and %d neither",
                findings.confirmed, findings.repeated, findings.gained_nothing)  # fmt: skip
    for remark in filter(None, (findings.rules_out, findings.unfinished)):
        log.warning("%s", remark)
    if findings.wrong_total:
        raise MismatchError(findings.wrong_total)
    return 1 if findings.mismatches else 0 if findings.passed else 3


def main() -> int:
    words = sys.argv[1:]
    is_named = not words or words[0] in ("count", "verify", "-h", "--help")
    options = vars(_parser().parse_args(words if is_named else ["count", *words]))
    command, address, certificate, quiet = map(options.pop, ("command", "scheduler", "certificate", "quiet"))
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("nqueens: %(message)s"))
    log.addHandler(handler)
    log.setLevel(logging.WARNING if quiet else logging.INFO)
    options["progress"] = not quiet and (sys.stderr.isatty() or _ProgressLog())
    for number in signal.SIGINT, signal.SIGTERM, signal.SIGUSR1, signal.SIGUSR2, signal.SIGXCPU:
        signal.signal(number, signal.default_int_handler)
    try:
        with ExitStack() as stack:
            options["client"] = stack.enter_context(_connect(address, certificate)) if address else None
            return _count(**options) if command == "count" else _verify(**options)
    except KeyboardInterrupt:
        log.error("stopped: with --run the values so far are saved, and the same command resumes")
        return 3
    except Error as error:
        log.error("%s", error)
        return {InputError: 2, UnfinishedError: 3}.get(type(error), 1)


if __name__ == "__main__":
    sys.exit(main())
