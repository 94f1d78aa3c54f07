import json
import os
import resource
import shutil
import signal
from functools import partial
from pathlib import Path

from command import NQUEENS, CommandTest
from ledger import read_run, saved_units

ROOT = Path(__file__).parents[2]
SLOW = "24 --device cpu --threads 1"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


class Ledger(CommandTest):
    def test_tiny_boards_with_more_shards_than_units(self):
        for method in ("split", "dfs", "baseline"):
            for n, total in enumerate((1, 1, 0, 0, 2, 10, 4, 40)):
                run = f"{n} --method {method} --run {method}{n}"
                self.assertEqual(self.nqueens(f"{run} --shard 999/1000").stdout, "")
                self.nqueens(f"{run} --shard 0/2")
                self.assert_prints(f"{run} --shard 1/2", total)

    def test_shards_may_change_in_number_and_folders_merge_by_copying(self):
        self.assertEqual(self.nqueens("13 --run here --shard 0/4").stdout, "")
        self.assertRegex(self.assert_fails("status here", 3, "split-cpu"), "unfinished +shards 1-3 of 4")
        self.assertIn("# unfinished", self.nqueens("export here", 3).stdout)
        self.nqueens("13 --run there --shard 1/2")
        shutil.copytree(self.folder / "there", self.folder / "here", dirs_exist_ok=True)
        status = json.loads(self.nqueens("status here --json", 3).stdout)
        self.assertEqual((status["count"], status["unfinished_shards"]), (None, [0]))
        self.assert_prints("13 --run here --shard 0/2", 73712)
        self.assert_prints("status here", 73712)
        self.assertEqual(len(saved_units(self.folder / "here")), status["units"])

    def test_a_range_of_shards_takes_their_units(self):
        self.assertEqual(self.nqueens("12 --run range --shard 1-3/8").stdout, "")
        for index in (1, 2, 3):
            self.nqueens(f"12 --run each --shard {index}/8")
        self.assertEqual(saved_units(self.folder / "range"), saved_units(self.folder / "each"))
        self.assert_fails("status range", 3, "shards 0,4-7 of 8")
        self.assert_prints("12 --run range --shard 0-7/8", 14200)
        for shard in ("3-1/8", "0-8/8", "-3/8", "1-/8"):
            self.assert_fails(f"12 --run range --shard={shard}", 2, "0-3/8")

    def test_the_list_of_shards_that_status_prints_can_be_given_back(self):
        self.assertEqual(self.nqueens("12 --run r --shard 1,3-4,7/8").stdout, "")
        self.assert_fails("status r", 3, "--shard 0,2,5-6/8")
        self.assert_prints("12 --run r --shard 0,2,5-6/8", 14200)
        self.assertEqual(len(saved_units(self.folder / "r")), len(set(saved_units(self.folder / "r"))))
        for shard in ("1,/8", "1,8/8", ",1/8"):
            self.assert_fails(f"12 --run r --shard={shard}", 2, "1,3/8")

    def test_a_transposed_run_resumes_as_itself(self):
        self.nqueens("12 --run t --transposed --shard 0/3")
        self.assertIn("is the transposed count", self.nqueens("12 --run t --method split --shard 1/3").stderr)
        self.assert_prints("12 --run t", 14200)
        self.assertEqual({file.header["scheme"] for file in read_run(self.folder / "t")}, {"split-transposed"})

    def test_status_projects_the_total_of_an_unfinished_run(self):
        self.nqueens("17 --run r --shard 0/3")
        status = json.loads(self.nqueens("status r --json", 3).stdout)
        least, projected, most = (int(status[f"projected_{end}"]) for end in ("least", "count", "most"))
        self.assertTrue(0.8 * 95815104 < least < projected < most < 1.2 * 95815104, status)
        self.assertTrue(least < 95815104 < most, status)
        self.assertRegex(self.nqueens("status r", 3).stderr, r"projected +9\.\d+e\+07 solutions, from")

    def test_a_record_total_stands_beside_the_expected_one(self):
        self.nqueens("30 --method baseline --run r --shard 99/100")
        (file,) = read_run(self.folder / "r")
        for total, warning in (3380 * 10**17, None), (3300 * 10**17, "2.2% below"), (3450 * 10**17, "2.3% above"):
            file.values = {**dict.fromkeys(range(30), 0), 0: total}
            file.write()
            self.assertRegex(self.assert_prints("status r", total), r"expected +3.373e\+20")
            for words in "status r --quiet", "30 --run r --quiet":
                log = self.assert_prints(words, total)
                self.assertIn(warning, log) if warning else self.assertEqual(log, "")

    def test_the_transposed_count_is_a_run_of_its_own(self):
        for n, total in ((12, 14200), (13, 73712)):
            self.assert_prints(f"{n} --run q{n}", total)
            self.assert_fails(f"{n} --transposed --run q{n}", 2, "belongs to")
            self.nqueens(f"{n} --transposed --run t{n} --shard 0/2")
            self.assertIn(f"equals the published Q({n})", self.assert_prints(f"{n} --transposed --run t{n}", total))
            self.assertIn("# scheme split-transposed\n", self.nqueens(f"export t{n}").stdout)
            self.assertIn(" 0 different", self.nqueens(f"verify t{n} --all --device cpu").stdout)
        self.assert_prints("part 12 --units 195,219 --transposed", "195 56\n219 926")
        self.assert_fails("part 12 --units 1", 2, "no unit 1")
        self.assert_fails("8 --transposed --method dfs", 2, "transposed")
        self.assert_fails("8 --transposed --place a1", 2, "empty")

    def test_the_symmetric_counts_are_saved_and_resume(self):
        self.assert_prints("12..13 --symmetric", "12 80 8\n13 136 8")
        self.assert_prints("16 --symmetric --run r", "3000 64")
        before = contents(self.folder / "r/half-turn")
        self.assert_prints("16 --unique --run r", 1846955)
        self.assertEqual(contents(self.folder / "r/half-turn"), before)
        self.assert_fails("23 --symmetric --run wide --threads 1 --time-limit 1ms", 3, "the same command resumes")
        self.assert_fails("8 --symmetric --place a1", 2, "--place excludes --symmetric")

    def test_the_symmetric_counts_share_a_folder_only_with_their_own_board(self):
        self.nqueens("9 --run nine")
        self.nqueens("8 --place a1 --run placed")
        for run in ("nine", "placed"):
            self.assert_fails(f"8 --symmetric --run {run}", 2, "not to n=8:")
            self.assertEqual(len(contents(self.folder / run)), 1)
        self.nqueens("8 --symmetric --run eight")
        self.assert_fails("9 --run eight", 2, "belongs to n=8")
        self.assertEqual(read_run(self.folder / "eight"), [])

    def test_of_two_jobs_that_start_together_in_a_new_folder_one_is_refused(self):
        for run in range(20):
            both = [self.start(f"12 --run {run} {words}") for words in ("--method split", "--method dfs")]
            self.assertEqual(sorted((job.communicate()[0], job.returncode) for job in both), [("", 2), ("14200\n", 0)])
            self.assert_prints(f"status {run}", 14200)
        (self.folder / "killed/.starting").mkdir(parents=True)
        self.assert_prints("8 --run killed", 92)
        self.assertEqual(len(contents(self.folder / "killed")), 1)

    def test_many_damaged_files_are_summed_up(self):
        self.nqueens("8 --run r")
        for index in range(20000):
            (self.folder / f"r/{index}.ledger").touch()
        for words in ("status r", "8 --run r", "verify r", "export r"):
            log = self.nqueens(words).stderr
            self.assertIn("20000 damaged files in all", log)
            self.assertLess(len(log.splitlines()), 25)

    def test_names_stay_text_in_every_output(self):
        odd = os.fsdecode(b"a\x1b[2J\x07\xc2\x9b\xff\xed\xa0\x80z")
        self.nqueens(f"8 --run {odd}")
        (file,) = read_run(self.folder / odd)
        file.header["host"] = odd
        file.values[0] += 8
        file.path = file.path.with_name(f"{odd}.ledger")
        file.write()
        (self.folder / odd / f"{odd}2.ledger").touch()
        (self.folder / f"{odd}.csv").write_text("1 0\n")
        text = ""
        for words in ("status {}", "status {} --json", "verify {} --json", "report {0} --out {0}/out", "9 --run {}"):
            text += "".join(self.start(words.format(odd)).communicate())
        text += "".join(self.start(f"verify {odd}.csv --size 12 --all --time-limit 1ms").communicate())
        text += "".join(path.read_text() for path in (self.folder / odd / "out").glob("report.*"))
        self.assertIn("a?[2J??\ufffd\ufffdz", text)
        self.assertNotRegex(text, r"[\x00-\x09\x0b-\x1f\x7f-\x9f]|\\u00")

    def test_a_stop_says_whether_anything_was_saved(self):
        log = self.assert_fails("20 --method baseline --run r --time-limit 200ms", 3, "nothing new is saved")
        self.assertRegex(log, r"a time limit should be at least \d+ (min|h)")
        self.assertNotIn("shards", self.assert_fails("status r", 3, "0 of 20 units"))

    def test_shards_run_side_by_side_in_one_folder(self):
        shards = [self.start(f"12 --run r --shard {i}/6 --quiet") for i in range(6)]
        self.assertIn("14200\n", [self.finish(shard).stdout for shard in shards])
        self.assert_prints("status r", 14200)

    def test_a_damaged_record_is_reported_and_redone(self):
        self.nqueens("12 --run r")
        (file,) = read_run(self.folder / "r")
        unit, value = max(file.values.items(), key=lambda item: item[1])
        file.path.write_text(file.path.read_text().replace(f"\n{unit} {value} ", f"\n{unit} {value + 1} "))
        self.assert_fails("status r", 3, "1 cut or damaged record")
        self.assertIn(file.path.name, self.assert_prints("12 --run r", 14200))
        self.assertIn({unit: value}, [other.values for other in read_run(self.folder / "r")])

    def test_a_file_with_a_damaged_header_counts_for_nothing_and_is_kept(self):
        self.nqueens("9 --run r")
        (path,) = (self.folder / "r").iterdir()
        damaged = path.read_text().replace("board 9", "board 8")
        path.write_text(damaged)
        self.assert_fails("status r", 3, "damaged header")
        self.assertIn("damaged header", self.assert_prints("9 --run r", 352))
        self.assertEqual(path.read_text(), damaged)

    def test_a_foreign_folder_is_refused_and_left_untouched(self):
        self.nqueens("9 --run r --shard 0/2")
        before = contents(self.folder / "r")
        for other in ("8", "9 --method dfs", "9 --place a1"):
            self.assert_fails(f"{other} --run r", 2, "belongs to n=9 by split")
        self.assertEqual(contents(self.folder / "r"), before)
        (self.folder / "r/new.ledger").write_text("nqueens-ledger 2\n")
        for words in ("9 --run r", "status r", "verify r", "export r"):
            self.assert_fails(words, 2, "newer")
        self.assert_fails("9 --run r/new.ledger", 2, "not a folder")

    def test_a_full_disk_is_a_fault_that_loses_nothing(self):
        self.nqueens("14 --run r --shard 0/2")
        before = contents(self.folder / "r")
        no_scratch = os.environ | {"TMPDIR": "/nonexistent"}  # or the thread sanitizer's own file meets the limit
        for room in (0, 600):
            full = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (room, room))
            self.assert_fails("14 --run r", 1, "cannot save", preexec_fn=full, env=no_scratch)
        self.assertLessEqual(before.items(), contents(self.folder / "r").items())
        self.assert_prints("14 --run r", 365596)
        units = saved_units(self.folder / "r")
        self.assertEqual(len(units), len(set(units)))

    def test_signals_and_the_time_limit_end_with_status_3(self):
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1, signal.SIGUSR2, signal.SIGXCPU):
            default = partial(signal.signal, signal.SIGHUP, signal.SIG_DFL)
            process = self.start(f"{SLOW} --run {number.name}", preexec_fn=default)
            self.wait_until(partial(read_run, self.folder / number.name))
            process.send_signal(number)
            self.assertEqual(self.finish(process, 3).stdout, "")
        self.assert_fails(f"{SLOW} --run r --time-limit 100ms", 3, "stopped")

    def test_a_run_outlives_the_reader_of_its_log(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        self.assert_prints("8 --run r", 92, stderr=writer)

    def test_version_1_still_opens(self):
        shutil.copytree(ROOT / "tests/data/ledger-v1", self.folder / "r")
        self.assert_fails("status r", 3, "shards 2 of 3")
        self.assert_prints("12 --run r", 14200)
        self.assertEqual(self.nqueens("export r").stdout, (self.folder / "r/export.csv").read_text())

    def test_all_twenty_digits_of_q29_reach_text_and_json(self):
        self.nqueens("29 --method baseline --run r --shard 99/100")
        (file,) = read_run(self.folder / "r")
        total = 28898919943828158328
        file.values = {**dict.fromkeys(range(29), 0), 0: total // 2, 28: total // 2}
        file.write()
        self.assert_prints("status r", total)
        self.assertEqual(json.loads(self.nqueens("29 --method baseline --run r --json").stdout)["count"], str(total))

    def test_the_rsync_loop_outlives_a_machine_and_its_disk(self):
        tools = {**os.environ, "NQUEENS": NQUEENS, "INTERVAL": "0.1"}
        loop = self.launch([str(ROOT / "examples/collect"), "home", "rented0", "rented1"], env=tools)
        self.nqueens("12 --run rented0 --shard 0/4")
        done = saved_units(self.folder / "rented0")
        self.wait_until(lambda: "shards 1-3" in self.start("status home").communicate()[1])
        shutil.rmtree(self.folder / "rented0")
        self.wait_until(lambda: "shards 1-3" in self.start("status rented1").communicate()[1])
        self.assert_prints("12 --run rented1", 14200)
        self.assertEqual(self.finish(loop).stdout, "14200\n")
        self.assertEqual([unit for unit in saved_units(self.folder / "home") if unit in done], done)

    def test_the_rsync_loop_sends_no_file_of_another_run(self):
        self.nqueens("12 --run one --shard 0/2")
        self.nqueens("12 --run other --shard 0/2 --transposed")
        collect = [str(ROOT / "examples/collect"), "home", "one", "other"]
        self.finish(self.launch(collect, env={**os.environ, "NQUEENS": NQUEENS}), 2)
        self.assert_prints("12 --run one", 14200)

    def test_the_rsync_loop_leaves_out_a_file_that_was_moved_away(self):
        self.nqueens("12 --run rented --shard 0/2")
        (faulty,) = contents(self.folder / "rented")
        tools = {**os.environ, "NQUEENS": NQUEENS, "INTERVAL": "0.1"}
        loop = self.launch([str(ROOT / "examples/collect"), "home", "rented"], env=tools)
        assert loop.stderr
        self.assertIn("n=12", loop.stderr.readline())
        (self.folder / "home" / faulty).rename(self.folder / faulty)
        self.wait_until((self.folder / "rented/set-aside" / faulty).exists)
        self.assert_prints("12 --run rented", 14200)
        self.assertEqual(self.finish(loop).stdout, "14200\n")
        self.assertNotIn(faulty, contents(self.folder / "home"))


class LongLedger(CommandTest):
    def test_the_widest_boards_stop(self):
        for job in ("31", "32", "32 --method dfs", "32 --method baseline"):
            self.assert_fails(f"{job} --run {job.split()[-1]} --time-limit 5s", 3, "the same command resumes")
