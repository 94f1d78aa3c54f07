"""Times samples of a board on gpusim's timed SM."""

import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

GPUSIM = Path(__file__).resolve().parent.parent / "tools/gpusim/gpusim"
CARDS = {"rtx5090": 170, "rtx4090": 128, "h100": 132, "a100": 108}  # with their SMs

Launch = dict[str, Any]  # a line of gpusim's --stats


def simulate(card: str, command: list[str], tuning: str = "") -> tuple[str, list[Launch]]:
    """What the command prints, and its launches."""
    env = os.environ | ({"NQUEENS_TUNING": tuning} if tuning else {})
    with tempfile.NamedTemporaryFile("r") as stats:
        simulator = [str(GPUSIM), "--card", card, "--stats", stats.name, "--"]
        done = subprocess.run([*simulator, *command], stdout=subprocess.PIPE, text=True, env=env)
        if done.returncode:
            sys.exit(f"{' '.join(command)} exited with {done.returncode} on the simulated {card}")
        return done.stdout, [json.loads(line) for line in stats]


def fills_the_sm(launch: Launch) -> bool:
    """As a count does, and for long enough to show the pace of a full SM."""
    all_resident = launch["blocks"] * launch["threads"] == 32 * launch["resident_warps"]
    return bool(all_resident and launch["steady_share"] >= 0.25)


@dataclass
class Sample:
    share: float  # of the board
    searches: list[Launch]

    @property
    def seconds(self) -> float:
        """On a whole GPU that is always full."""
        return float(sum(launch["seconds"] for launch in self.searches))


@dataclass
class BoardCost:
    samples: list[Sample]

    @property
    def seconds(self) -> float:
        return sum(sample.seconds for sample in self.samples) / sum(sample.share for sample in self.samples)

    @property
    def sampling_error(self) -> float:
        """One standard error, as a part of the seconds."""
        spread = statistics.stdev(sample.seconds - self.seconds * sample.share for sample in self.samples)
        return spread * math.sqrt(len(self.samples)) / sum(sample.seconds for sample in self.samples)

    @property
    def searches(self) -> list[Launch]:
        return [launch for sample in self.samples for launch in sample.searches]

    def mean(self, counter: str) -> float:
        """Over the time of all searches."""
        total = sum(launch[counter] * launch["seconds"] for launch in self.searches)
        return float(total / sum(launch["seconds"] for launch in self.searches))


@dataclass(frozen=True)
class Board:
    sampler: Path  # the program kernel_sample
    card: str
    method: str
    n: int
    tuning: str = ""
    transposed: bool = False
    queens: str = ""
    blocked: str = ""

    def usual_work(self) -> float:
        """For one sample, in nodes: a few tasks for each resident block, or triples for each thread."""
        if self.method == "dfs":
            return 9e7 if self.n <= 20 else 3.6e8 if self.n <= 25 else 1.4e9
        return 2e8 if self.n <= 25 else 8e8

    @property
    def scheme(self) -> str:
        return f"{self.method}-transposed" if self.transposed else self.method

    def sample(self, seed: int, work: float) -> Sample:
        command = [str(self.sampler.resolve()), "launch", str(self.n), self.scheme, str(work), str(seed)]
        printed, launches = simulate(self.card, [*command, self.queens, self.blocked], self.tuning)
        share = float(printed)
        searches = [launch for launch in launches if f"{self.method}_search" in launch["kernel"]]
        if share < 1 and not any(map(fills_the_sm, searches)):
            return self.sample(seed, 2 * work)
        return Sample(share, searches)

    def load(self, seconds: float) -> dict[str, float]:
        """From the model of the whole GPU, if the count takes `seconds` on one that is always full."""
        model = self.sampler.resolve().with_name("device_load")
        words = [model, self.n, self.scheme, seconds, CARDS[self.card], self.queens, self.blocked]
        return dict(json.loads(simulate(self.card, list(map(str, words)), self.tuning)[0]))

    def cost(self, samples: int, work: float) -> BoardCost:
        """The samples are independent, and each is even over the whole board."""
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            return BoardCost(list(pool.map(lambda seed: self.sample(seed, work), range(samples))))
