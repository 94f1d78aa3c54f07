"""What the kernels' launches are, and that they have no race in shared memory."""

import subprocess
import tempfile
from pathlib import Path

from command import STATS, CommandTest, gpusim

# A row set whose term is quick to find, for a board on which the usual block has several warps.
TERM = "part 24 --rows 392181 --device cuda", "392181 32688"
WIDE_TERM = "part 32 --rows 7bfb0001 --device cuda", "7bfb0001 22768128"
RING = "part 28 --rings ccc333 --device cuda", "ccc333 154516"


def shapes(launches):
    return {(launch["kernel"], launch["threads"]) for launch in launches if "_search" in launch["kernel"]}


class Checks(CommandTest):
    def shapes_of(self, words, **settings):
        self.nqueens(words, env=gpusim(stats=STATS, **settings))
        return shapes(self.launches())

    def test_a_count_with_its_probes_launches_one_kernel(self):
        for board, kernel in (
            ("11 --method dfs", "dfs_search<false"),
            ("11 --place b1", "dfs_search<true"),
            ("9 --method baseline", "baseline_search"),
        ):
            ((name, threads),) = self.shapes_of(f"{board} --device cuda")
            self.assertIn(kernel, name)
            self.assertEqual(threads, 128)

    def test_selftest_runs_what_the_counts_run_and_has_no_race(self):
        counts = self.shapes_of(TERM[0]) | self.shapes_of(WIDE_TERM[0]) | self.shapes_of("9 --place b1 --device cuda")
        self.assertLess(counts, self.shapes_of("selftest --device cuda", races=1))


class Races(CommandTest):
    def test_real_work_has_none(self):
        odd = "13 --device cuda", 73712
        for (words, value), tuning in ((TERM, ""), (RING, ""), (WIDE_TERM, ""), (odd, "split.block=96,split.halves=1")):
            self.assert_prints(words, value, env=gpusim(races=1) | {"NQUEENS_TUNING": tuning})

    def test_they_show_when_our_synchronisation_is_removed(self):
        # The third barrier is needed only between the sweeps of a track.
        for (words, _), removed in ((TERM, "bar.warp.sync"), (TERM, "bar.sync:4"), (RING, "bar.sync:3")):
            with self.subTest(removed=removed):
                self.assert_fails(words, 1, "race at shared offset", env=gpusim(races=1, remove=removed))

    def test_a_missing_syncwarp_shows_only_to_the_detector(self):
        self.assert_prints(*TERM, env=gpusim(remove="bar.warp.sync"))


class TheDetector(CommandTest):
    def test_it_follows_cudas_rules(self):
        source = Path(__file__).parents[2] / "tools/gpusim/selftest/races.cu"
        with tempfile.TemporaryDirectory() as folder:
            program = f"{folder}/races"
            subprocess.run(["nvcc", "-std=c++20", "-cudart=shared", "-arch=sm_90", source, "-o", program], check=True)
            cases = self.finish(self.launch([program])).stdout.split()
            self.assertGreater(len(cases), 8)
            for case in cases:
                _, log = self.launch([program, case], env=gpusim(races=1)).communicate()
                self.assertEqual("race at shared offset" in log, case.startswith("racy_"), f"{case}: {log}")
