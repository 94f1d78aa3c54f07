"""A kernel that has lost one memory access gives the right value or status 1. `./dev mutation-test` tries them all."""

import os
import unittest
from collections import Counter

from mutation import CASES, Case, mutate, verdict_on

COMMAND = os.environ["NQUEENS"]


class Mutants(unittest.TestCase):
    def test_a_seeded_sample_of_each_case_gives_no_wrong_value(self):
        seen = Counter[str]()
        for name, case in CASES.items():
            verdicts = mutate(COMMAND, case, sample=4, seed=1850)
            self.assertEqual([access for access, verdict in verdicts.items() if verdict == "WRONG"], [], name)
            seen.update(verdicts.values())
        self.assertGreater(seen["failed the check"], 5, seen)

    def test_no_removal_at_all_gets_past_dfs_or_the_reduction(self):
        self.assertEqual(set(mutate(COMMAND, CASES["dfs-queen"]).values()) - {"right"}, {"failed the check", "faulted"})

    def test_losses_that_show_only_on_the_real_board_are_caught(self):
        queen = Case("14 --place c5 --method split", "26827", 1e9)
        self.assertIn(verdict_on(COMMAND, queen, "ld.global.v4:4"), ("right", "failed the check", "faulted"))
        # The first launch has all the probes, so the count fails long before its limit.
        wide = Case("26 --time-limit 10m", "", 1e10, "split.block=768")
        self.assertEqual(verdict_on(COMMAND, wide, "atom.shared:1"), "failed the check")
