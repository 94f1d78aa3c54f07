import json
import os
import pty
import signal

from command import CommandTest

BAD_INPUT = {
    "": "give a board's size",
    "33": "from 0 to 32",
    "-1": "from 0 to 32",
    "8x": "'8x'",
    "1e1": "'1e1'",
    "9..4": "the smaller first",
    "4..33": "from 0 to 32",
    "18446744073709551624": "from 0 to 32",
    "cuont 8": "no command 'cuont'",
    "8 9": "not expected: 9",
    "8 --fast": "not expected: --fast",
    "8 --threads": "--threads needs a value",
    "8 --threads --json": "--threads needs a value",
    "8 --json=no": "--json",
    "8 --threads 0": "from 1 to",
    "8 --threads -1": "from 1 to",
    "8 --threads 1 --threads 2": "only once",
    "8 --method bfs": "split, dfs, baseline",
    "8 --device gpu": "auto, cpu, cuda",
    "8 --method baseline --depth 4": "unless the device is cuda",
    "8 --depth 4": "belongs to the method dfs",
    "8 --symmetry none": "belongs to the method dfs",
    "8 --method dfs --depth 9": "depth",
    "8..32 --method dfs --depth 4": "depth",
    "8 --memory lots": "such as",
    "8 --time-limit 3h50": "such as",
    "8 --shard 0/2": "--shard requires --run",
    "8 --run r --shard 2/2": "from 0 to K-1",
    "8 --run r --shard 0/0": "from 0 to K-1",
    "8..9 --run r": "one board",
    "part 12": "exactly one of",
    "part 12 --rings db --rows db": "exactly one of",
    "part 12 --rings db --plain": "--plain requires --rows",
    "part 12 --rings db,": "single commas",
    "part 12 --rings xyz": "hexadecimal",
    "part 12 --rings 1b6": "not a ring's name",
    "part 12 --rows db0": "not canonical",
    "part 12 --rows 1000 --plain": "bits past",
    "part 32 --rows 100000000": "hexadecimal",
    "part 12 --chunk 4096": "from 0 to 4095",
    "part 11 --chunk 0": "no chunks",
    "status": "DIR is required",
    "status r": "no run in r",
    "export r": "no run in r",
    "verify r --sample 0": "from 1 to",
    "verify r --all --sample 3": "--sample excludes --all",
    "estimate 33": "from 0 to 32",
    "devices 0": "not expected: 0",
}


class Count(CommandTest):
    def test_prints_results_only(self):
        self.assertIn("using cpu", self.assert_prints("8", 92))
        self.assertEqual(self.assert_prints("count 010 --quiet", 724), "")
        self.assert_prints("--method dfs --symmetry mirror --depth 5 9", 352)
        self.assert_prints("12 --memory 0", 14200)
        self.assert_prints("5..5", "5 10")
        self.assert_prints("3..5 --method baseline", "3 0\n4 2\n5 10")

    def test_json_has_one_object_a_line_with_counts_as_strings(self):
        first, second = map(json.loads, self.nqueens("7..8 --json --threads 3").stdout.splitlines())
        self.assertEqual((first["n"], first["count"], second["count"]), (7, "40", "92"))
        self.assertEqual((first["method"], first["devices"], first["threads"]), ("split", ["cpu"], 3))
        self.assertGreater(first["seconds"], 0)

    def test_default_threads_follow_the_affinity_mask(self):
        one = {min(os.sched_getaffinity(0))}
        done = self.nqueens("8 --json", preexec_fn=lambda: os.sched_setaffinity(0, one))
        self.assertEqual(json.loads(done.stdout)["threads"], 1)

    def test_bad_input_gets_one_line_and_changes_nothing(self):
        for words, phrase in BAD_INPUT.items():
            with self.subTest(words):
                self.assertEqual(self.assert_fails(words, 2, phrase).count("\n"), 1)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_cuda_without_a_card_never_falls_back(self):
        hidden = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}
        for words in ("8", "part 12 --rings db", "estimate 8", "selftest"):
            self.assertRegex(self.assert_fails(f"{words} --device cuda", 1, "", env=hidden), "driver|card|CUDA")
        self.assert_prints("selftest", "cpu ok", env=hidden)

    def test_a_result_that_cannot_be_written_is_a_fault(self):
        with open("/dev/full", "w") as full:
            self.assert_fails("8", 1, "cannot write", stdout=full)

    def test_a_long_count_shows_the_resumable_command_and_stops_without_a_total(self):
        process = self.start("26 --device cpu --threads 1")
        assert process.stderr
        self.assertIn("nqueens count 26 --device cpu --threads 1 --run q26", process.stderr.readline())
        process.send_signal(signal.SIGINT)
        self.assertEqual(self.finish(process, 3).stdout, "")

    def test_a_terminal_gets_a_bar_that_is_erased_at_the_end(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        process = self.start("22 --device cpu --threads 1", stderr=theirs, env={**os.environ, "TERM": "xterm"})
        shown = b""
        while b"left" not in shown:
            shown += os.read(ours, 1000)
        process.terminate()
        while b"stopped" not in shown:
            shown += os.read(ours, 1000)
        self.assertRegex(shown, rb"Q\(22\) \[#*-+\] +\d+\.\d% +\d.* left\r\x1b\[Knqueens: stopped")


class OtherCommands(CommandTest):
    def test_part_prints_items_as_typed(self):
        self.assert_prints("part 12 --rings 2B5,0xdb,0db,2B5", "2B5 1044\n0xdb 334\n0db 334\n2B5 1044")
        self.assert_prints("part 26 --chunk 4095,2046 --device cpu", "4095 0\n2046 19384")
        self.assert_prints("part 24 --rows 392181 --device cpu", "392181 32688")
        self.assert_prints("part 24 --rows 392181,1 --plain --device cpu", "392181 448122\n1 0")

    def test_estimate_gives_an_interval(self):
        estimate = json.loads(self.nqueens("estimate 10 --json").stdout)
        self.assertTrue(0 < estimate["seconds_least"] < estimate["seconds"] < estimate["seconds_most"], estimate)
        self.assertRegex(self.nqueens("estimate 14").stdout, r"\); 85 units, the longest takes")

    def test_help_has_examples_and_version_names_the_build(self):
        self.assertIn("Examples:", self.nqueens("--help").stdout)
        self.assertIn("--against FILE", self.nqueens("verify --help").stdout)
        self.assertEqual(self.nqueens("help count").stdout, self.nqueens("8 -h").stdout)
        self.assertRegex(self.nqueens("--version").stdout, "commit: .+\nCUDA architectures: .+\nvector target: .+")
        self.assertTrue(self.nqueens("devices").stdout.startswith("cpu "))


class LongCount(CommandTest):
    def test_a_log_gets_plain_lines(self):
        log = self.assert_fails("24 --device cpu --threads 1 --time-limit 15s", 3, "% done after")
        self.assertNotIn("\r", log)
