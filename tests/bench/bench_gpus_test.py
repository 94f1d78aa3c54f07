"""nqueens bench on simulated GPUs."""

import json

from command import NQUEENS, CommandTest, gpusim


class BenchOnCards(CommandTest):
    def test_cards_are_swept_and_flagged_and_get_no_speedup(self):
        done = self.nqueens("bench 8 --gpus 1,2 --repeat 1 --budget 1h --out out")
        study = json.loads((self.folder / "out/results.json").read_text())
        rows = [row for row in study["rows"] if row["kind"] == "cuda"]
        engines = ("baseline-cuda", "dfs-cuda", "split-cuda")
        self.assertEqual([(row["engine"], row["gpus"]) for row in rows], [(e, g) for e in engines for g in (1, 2)])
        for row in rows:
            self.assertEqual((row["count"], row["simulated"]), ("92", True))
            self.assertEqual((row["speedup_over_baseline"], row["speedup_over_cpu"]), (None, None))
            self.assertTrue(row["kernel_seconds"] and (row["nodes"] or row["leaves"]))
        self.assertGreater(study["startup_seconds"], 0)
        self.assertRegex(done.stdout, "split-cuda .*simulated")
        self.assertIn("(simulated)", (self.folder / "out/cards.gp").read_text())

    def test_a_failing_card_fails_the_benchmark(self):
        faulty = gpusim(fail_launch="2@0")
        self.assertIn("cuda:0", self.nqueens("bench 8 --engines split-cuda --budget 1h", 1, env=faulty).stderr)

    def test_an_external_program_gets_an_exclusive_card_in_its_turn(self):
        other = f"other={NQUEENS} {{n}} --device cuda"
        words = ["bench", "8..9", "--engines", "split-cuda", "--external", other, "--repeat", "2", "--budget", "1h"]
        self.finish(self.launch([NQUEENS, *words, "--out", "out"], env=gpusim(exclusive=self.folder)))
        rows = json.loads((self.folder / "out/results.json").read_text())["rows"]
        counts = sorted((row["engine"], row["count"]) for row in rows)
        self.assertEqual(counts, [(engine, count) for engine in ("other", "split-cuda") for count in ("352", "92")])

    def metered(self, **settings):
        """The row and the remarks of a program that keeps two GPUs for over a second."""
        other = "other=sh -c 'sleep 1.1; echo 92' {n} {gpus}"
        words = ["bench", "8", "--engines", "other", "--external", other, "--repeat", "1", "--format", "json"]
        study = json.loads(self.finish(self.launch([NQUEENS, *words], env=gpusim(**settings))).stdout)
        return study["rows"][0], [remark for remark in study["remarks"] if "GPU" in remark]

    def test_nvml_gives_the_energy_the_clock_and_the_throttling(self):
        row, remarks = self.metered(nvml="throttled")
        self.assertEqual((row["card_mhz"], row["throttling"], row["simulated"], remarks), (1200, "power cap", True, []))
        self.assertEqual(row["joules"], row["card_joules"])
        self.assertGreater(row["joules"], 2 * 50 * 1.1)
        self.assertGreater(row["card_watts"], 49.9)
        self.assertGreater(row["joules"], 2 * row["card_watts"] * 1.1)
        self.assertAlmostEqual(row["solutions_per_joule"], 92 / row["joules"])

    def test_what_nvml_cannot_give_is_empty_with_the_reason_once(self):
        row, remarks = self.metered(nvml="no-energy")
        self.assertEqual((row["joules"], row["card_watts"], row["card_mhz"]), (None, None, 1500))
        self.assertEqual((row["throttling"], len(remarks)), ("none", 1))
        self.assertRegex(remarks[0], "no GPU energy: .*Not Supported")
        row, remarks = self.metered(nvml="no-driver")
        self.assertEqual((row["joules"], row["card_mhz"], row["throttling"], len(remarks)), (None, None, None, 1))
        self.assertRegex(remarks[0], "no GPU clock or GPU energy: .*Driver Not Loaded")

    def test_missing_cards_are_never_passed_over_in_silence(self):
        self.assert_fails("bench 8 --gpus 3", 2, "this machine has 2")
        none = gpusim(devices=0)
        self.assert_fails("bench 8 --engines dfs-cuda", 1, "GPU", env=none)
        self.assertIn("no CUDA engine is timed", self.nqueens("bench 8 --repeat 1", env=none).stdout)
