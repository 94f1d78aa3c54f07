"""Runs under gpusim, whose variables inject the faults."""

import fcntl
import json
import os
import re
import signal
import unittest

from command import STATS, CommandTest, gpusim
from ledger import read_run, saved_units

METHODS = ("split", "dfs", "baseline")


class Cards(CommandTest):
    def test_each_reason_for_no_card_is_named(self):
        for settings, phrase in (({"devices": 0}, "GPU"), ({"old_driver": 1}, "driver"), ({"cc": "7.0"}, "no code")):
            self.assert_fails("8 --device cuda", 1, phrase, env=gpusim(**settings))
            self.assert_prints("8", 92, env=gpusim(**settings))

    def test_devices_flags_a_card_that_the_build_has_no_code_for(self):
        self.assertRegex(self.nqueens("devices", env=gpusim(cc="7.0")).stdout, "cuda:0 .*unusable: .*no code for")
        self.assertNotIn("unusable", self.nqueens("devices").stdout)

    def test_a_card_that_another_process_holds_is_named(self):
        exclusive = gpusim(exclusive=self.folder)
        with open(self.folder / "device-0", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            self.assert_fails("8 --device cuda", 1, "whether it is free", env=exclusive)
        self.assert_prints("8 --device cuda", 92, env=exclusive)

    def test_baseline_goes_to_cards_only_when_they_are_asked_for(self):
        self.assertIn("using cpu (1 thread)", self.assert_fails("20 --method baseline --time-limit 1s", 3, "stopped"))
        self.assert_fails("9 --method baseline --depth 3", 2, "unless the device is cuda")
        self.assert_prints("9 --method baseline --depth 3 --device cuda", 352)
        self.assert_prints("8 --method baseline --place b4,d5 --device cuda", 2)

    def test_settings_for_no_method_or_no_setting_are_refused(self):
        for tuning, phrase in (("dsf.block=64", "the methods are"), ("baseline.block=64", "has no settings")):
            env = gpusim() | {"NQUEENS_TUNING": tuning}
            self.assert_fails("8 --method baseline --device cuda", 2, phrase, env=env)

    def test_auto_passes_over_a_card_that_cannot_start(self):
        self.nqueens("8 --run r")
        self.assertIn("passing over cuda:0", self.nqueens("verify r", env=gpusim(cc="7.0")).stderr)

    def test_cards_are_chosen_by_number(self):
        three = gpusim(devices=3)
        self.assertEqual(len(self.nqueens("devices", env=three).stdout.splitlines()), 4)
        done = self.nqueens("8 --device cuda:2,0 --json", env=three)
        self.assertEqual(json.loads(done.stdout)["devices"], ["cuda:2", "cuda:0"])
        self.assert_fails("8 --device cuda:3", 2, "cuda:0 to cuda:2", env=three)
        self.assert_fails("8 --device cuda:1,1", 2, "twice", env=three)

    def test_triples_get_the_cpus_answers_or_none(self):
        for words in "0 --depth 0", "3 --depth 2", "10 --depth 2 --symmetry mirror", "32 --depth 24 --limit 300":
            words = f"triples {words} --completions --nodes"
            self.assertEqual(
                self.nqueens(f"{words} --device cuda", env=gpusim(devices=2)).stdout, self.nqueens(words).stdout
            )
        self.assert_fails("triples 9 --depth 2 --nodes --device cuda", 1, "dropped", env=gpusim(flip_every=1))

    def test_an_estimate_gives_the_gpu_hours(self):
        estimate = json.loads(self.nqueens("estimate 7 --device cuda --json", env=gpusim(devices=2)).stdout)
        self.assertTrue(0 < estimate["gpu_hours"] * 3600 <= 2 * estimate["seconds"], estimate)
        self.assertTrue(0 < estimate["longest_unit_seconds"] <= estimate["gpu_hours"] * 3600, estimate)

    def test_tiny_boards_with_more_cards_than_units(self):
        totals = "\n".join(f"{n} {total}" for n, total in enumerate((1, 1, 0, 0, 2, 10, 4, 40)))
        for method in METHODS:
            self.assert_prints(f"0..7 --method {method} --device cuda", totals, env=gpusim(devices=2))

    def test_a_run_moves_from_one_card_to_three_to_the_cpu(self):
        for method in METHODS:
            run = f"11 --method {method} --run {method}"
            self.nqueens(f"{run} --device cuda --shard 0/3")
            self.nqueens(f"{run} --device cuda --shard 1/2", env=gpusim(devices=3))
            self.assert_prints(f"{run} --device cpu", 2680)
            units = saved_units(self.folder / method)
            self.assertEqual(len(units), len(set(units)))
            self.nqueens(f"11 --method {method} --run cpu-{method} --device cpu")
            self.assertEqual(self.nqueens(f"export {method}").stdout, self.nqueens(f"export cpu-{method}").stdout)

    def test_the_other_card_redoes_the_work_of_one_that_fails(self):
        for method in METHODS:
            for fault in ("fail_launch", "fail_malloc", "refuse_malloc", "flip_copy"):
                with self.subTest(method=method, fault=fault):
                    # The sound GPU must not finish before the other takes any work. split is slow enough already.
                    cards = gpusim(devices=2, slow="1@0" if method == "split" else "30@0", **{fault: "1@1"})
                    log = self.assert_prints(f"10 --method {method} --device cuda", 724, env=cards)
                    self.assertIn("dropped cuda:1", log)

    def test_a_fault_at_any_point_gives_no_total_and_saves_nothing_unchecked(self):
        # A launch is two kernels and one copy back. Only baseline needs several launches for this board.
        for method, launches in (("split", 1), ("dfs", 1), ("baseline", 3)):
            self.nqueens(f"10 --method {method} --device cpu --run {method}")
            right = read_run(self.folder / method)[0].values
            self.assertGreaterEqual(self.faults_until_the_count_ends(method, "fail_launch", right), 2 * launches)
            self.assertGreaterEqual(self.faults_until_the_count_ends(method, "flip_copy", right), launches)

    def faults_until_the_count_ends(self, method, fault, right):
        for moment in range(1, 100):
            run = f"{method}-{fault}-{moment}"
            env = gpusim(sms=1, **{fault: moment})
            process = self.start(f"10 --method {method} --device cuda --run {run}", env=env)
            stdout, stderr = process.communicate()
            if process.returncode == 0:
                self.assertEqual(stdout, "724\n")
                return moment - 1
            self.assertEqual((process.returncode, stdout), (1, ""), stderr)
            self.assertIn("no device is left", stderr)
            for file in read_run(self.folder / run):
                self.assertLess(file.values.items(), right.items())
        self.fail("the count never ended")

    def test_a_card_a_million_times_slower_is_named_and_dropped(self):
        log = self.assert_prints("10 --device cuda", 724, env=gpusim(devices=2, slow="1000000@1"))
        self.assertIn("dropped cuda:1", log)

    def test_a_signal_ends_a_run_whose_card_hangs(self):
        process = self.start("10 --device cuda --run r", env=gpusim(slow="1000000@0"))
        self.wait_until(lambda: read_run(self.folder / "r"))
        process.send_signal(signal.SIGTERM)
        self.assertEqual(self.finish(process, 3).stdout, "")

    def test_verify_takes_the_other_kind_of_device_and_some_rings_by_members(self):
        for counted, verified in (("cuda", "cpu"), ("cpu", "cuda")):
            self.nqueens(f"12 --run {counted} --device {counted}")
            self.nqueens(f"verify {counted} --sample 8")
            engines = {file.header["engine"] for file in read_run(self.folder / counted)}
            self.assertEqual(engines, {f"split-{counted}", f"split-{verified}", f"split-{verified}-unshared"})

    def test_a_gpu_verifies_any_board_without_sharing(self):
        for run, board in (("odd", "11"), ("closed", "10 --block b1 --method split")):
            self.nqueens(f"{board} --run {run} --device cuda")
            self.nqueens(f"verify {run} --sample 4 --device cuda")
            engines = {file.header["engine"] for file in read_run(self.folder / run)}
            self.assertEqual(engines, {"split-cuda", "split-cuda-unshared"})

    def test_verify_gives_each_unit_to_a_card_that_is_new_to_it(self):
        two = gpusim(devices=2)
        self.nqueens("11 --run r --device cuda:0 --shard 0/2", env=two)
        self.nqueens("11 --run r --device cuda:1", env=two)
        alone = json.loads(self.nqueens("verify r --all --device cuda:0 --json", env=two).stdout)
        units = alone["compared"]
        self.assertEqual((alone["repeated"], alone["gained_nothing"]), (units // 2, units - units // 2))
        both = json.loads(self.nqueens("verify r --all --device cuda --json", env=two).stdout)
        self.assertEqual((both["confirmed"], both["repeated"], both["gained_nothing"]), (0, units, 0))
        self.assertEqual(json.loads(self.nqueens("verify r --all --device cpu --json").stdout)["confirmed"], units)

    def test_a_gpu_that_was_proved_wrong_is_passed_over(self):
        two, run = gpusim(devices=2), "9 --run r --device"
        self.nqueens(f"{run} cuda:0", env=two)
        (file,) = read_run(self.folder / "r")
        unit = max(file.values, key=file.values.__getitem__)
        file.values[unit] += 8
        file.write()
        self.nqueens(f"verify r --all --device cpu --shard {sorted(file.values).index(unit)}/1000", 1)
        self.assert_fails(f"{run} cuda:0", 1, "every chosen GPU was proved wrong", env=two)
        self.assertIn("passing over cuda:0", self.assert_prints(f"{run} cuda", 352, env=two))

    def test_the_transposed_count_moves_between_devices(self):
        self.nqueens("12 --transposed --run r --device cuda --shard 0/2", env=gpusim(devices=2))
        self.assert_prints("12 --transposed --run r --device cpu", 14200)
        self.assertIn(" 0 different", self.nqueens("verify r --all").stdout)

    @unittest.skipIf(os.environ.get("SANITIZER") == "thread", "a simulated GPU is then so slow that it seems to hang")
    def test_selftest_tells_a_sound_card_from_a_faulty_one(self):
        done = self.nqueens("selftest", 1, env=gpusim(devices=2, flip_every="2@0"))
        self.assertEqual(done.stdout, "cuda:0 failed\ncuda:1 ok\n")


class LongCards(CommandTest):
    def test_twenty_seeds_give_one_count(self):
        for method in METHODS:
            for seed in range(20):
                self.assert_prints(f"12 --method {method} --device cuda", 14200, env=gpusim(devices=2, seed=seed))

    def test_a_long_count_tries_its_settings_and_checks_the_one_that_it_took(self):
        # The empty board's tasks are so long that gpusim would seem to hang.
        log = self.nqueens("24 --place c5 --device cuda --time-limit 75s", 3, env=gpusim(stats=STATS)).stderr
        block = re.search(r"tried \d+ settings and takes split.block=(\d+)", log)
        assert block, log
        searches = [launch for launch in self.launches() if "split_search" in launch["kernel"]]
        self.assertEqual(searches[-1]["threads"], int(block[1]))

    def test_a_card_five_times_slower_does_its_smaller_share(self):
        self.assert_prints("16 --device cuda --run r", 14772512, env=gpusim(devices=2, slow="5@1"))
        parts = json.loads(self.nqueens("status r --json").stdout)["contributions"]
        slow, fast = sorted(part["share"] for part in parts)
        self.assertTrue(0 < 2 * slow < fast, parts)

    def test_a_lone_card_that_hangs_is_a_fault(self):
        self.assert_fails("10 --device cuda", 1, "it hangs", env=gpusim(slow="1000000@0"))
