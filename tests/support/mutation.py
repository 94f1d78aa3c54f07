#!/usr/bin/env python3
"""Removes each load, store and atomic of each kernel in turn. Every count must then be right, or end with status 1."""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Case:
    words: str
    right: str
    watchdog: float  # A launch with more warp-instructions is in an endless loop.
    tuning: str = ""


WIDE_QUEENS = "1:11,2:18,3:7,4:13,5:2,6:26,7:14,8:23,9:20,10:16,11:28,12:30,13:1,14:27,15:4,16:0"
# The values are OEIS A000170's, those of tests/data, and for boards with a queen the CPU's by all three methods.
CASES = {
    "split-small": Case("11", "2680", 1e7),
    "split-transposed": Case("12 --transposed", "14200", 1e7),
    "split-queen": Case("12 --place c5 --method split", "1148", 3e7),
    "split-24": Case("part 24 --rows 392181", "392181 32688", 2e7),
    "split-28": Case("part 28 --rings ccc333", "ccc333 154516", 1e8),
    "split-30": Case("part 30 --rings 30c30c3", "30c30c3 1400", 1e8),
    "split-32": Case("part 32 --rows 7bfb0001", "7bfb0001 22768128", 6e7),
    "split-halves": Case("12", "14200", 5e7, "split.halves=1"),
    "dfs-small": Case("11 --method dfs", "2680", 1e7),
    "dfs-queen": Case("12 --place c5 --method dfs", "1148", 1e7),
    "dfs-32": Case(f"32 --place {WIDE_QUEENS} --method dfs", "77788", 3e7),
    "baseline-small": Case("9 --method baseline", "352", 1e7),
    "baseline-32": Case(f"32 --place {WIDE_QUEENS} --method baseline", "77788", 1e8),
    "baseline-queen": Case("12 --place c5 --method baseline", "1148", 3e7),
}


def run(command: str, case: Case, **options: object) -> "subprocess.CompletedProcess[str]":
    """This process runs under gpusim, so its children do too, with the options in their environment."""
    settings = {"sms": 1, "watchdog": int(case.watchdog), **options}
    env = os.environ | {f"GPUSIM_{name.upper()}": str(value) for name, value in settings.items()}
    words = [command, *case.words.split(), "--device", "cuda"]
    return subprocess.run(words, env=env | {"NQUEENS_TUNING": case.tuning}, capture_output=True, text=True)


def accesses_of(command: str, case: Case) -> dict[str, str]:
    """The source line of each access that the case reaches. To remove any other would change nothing."""
    with tempfile.NamedTemporaryFile("r") as listing:
        done = run(command, case, accesses=listing.name)
        if (done.returncode, done.stdout.strip()) != (0, case.right):
            raise RuntimeError(f"with nothing removed, nqueens {case.words} gave {done.stdout}{done.stderr}")
        return dict(
            sorted((line.split("\t")[0], Path(line.split("\t")[1]).name) for line in listing.read().splitlines())
        )


def verdict_on(command: str, case: Case, access: str) -> str:
    done = run(command, case, remove=access)
    if done.returncode == 1 and not done.stdout:
        return "failed the check" if "miscalculates" in done.stderr else "faulted"
    return "right" if (done.returncode, done.stdout.strip()) == (0, case.right) else "WRONG"


def mutate(command: str, case: Case, sample: int | None = None, seed: int = 0) -> dict[str, str]:
    """The verdict on each removal, or on a sample of them."""
    sources = accesses_of(command, case)
    accesses = random.Random(seed).sample(list(sources), min(sample or len(sources), len(sources)))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        verdicts = pool.map(lambda access: verdict_on(command, case, access), accesses)
        return {f"{access} of {sources[access]}": verdict for access, verdict in zip(accesses, verdicts, strict=True)}


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev mutation-test", description=__doc__)
    parser.add_argument("command", help=argparse.SUPPRESS)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"of {', '.join(CASES)} (default: all)")
    parser.add_argument("--sample", type=int, metavar="K", help="try only K removals in each case")
    parser.add_argument("--seed", type=int, default=0, help="of the sample")
    options = parser.parse_args()
    if unknown := set(options.cases) - set(CASES):
        parser.error(f"there is no case {', '.join(unknown)}")

    wrong = []
    for name in options.cases or CASES:
        verdicts = mutate(options.command, CASES[name], options.sample, options.seed)
        counts = ", ".join(f"{count} {verdict}" for verdict, count in sorted(Counter(verdicts.values()).items()))
        print(f"{name}: {len(verdicts)} removals: {counts}", flush=True)
        wrong += [f"{name} is wrong without {access}" for access, verdict in verdicts.items() if verdict == "WRONG"]
    sys.exit("\n".join(wrong) or None)


if __name__ == "__main__":
    main()
