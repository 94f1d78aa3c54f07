"""nqueens bench on the CPU, as a user runs it. No test depends on a time."""

import csv
import io
import json
import os
import shutil
import signal
import sys
import unittest
from pathlib import Path
from xml.etree import ElementTree

from command import NQUEENS, CommandTest

QUICK = "--repeat 2 --budget 1h"
AWKWARD = "'a_b^c, ''d' \"1\" `touch hacked` <&> @2x {y} 5%\\"


class Bench(CommandTest):
    def bench(self, words, *more, status=0, **options):
        return self.finish(self.launch([NQUEENS, "bench", *f"{words} {QUICK}".split(), *more], **options), status)

    def saved(self):
        return json.loads((self.folder / "out/results.json").read_text())

    def script(self, body):
        """An external program, which gets the board's size as n."""
        (self.folder / "mine.py").write_text(f"import os, sys, time\nn = int(sys.argv[1])\n{body}\n")
        return f"--external=mine='{sys.executable}' mine.py {{n}}"

    def test_rows_have_counts_work_and_both_speedups(self):
        study = json.loads(self.bench("10,8 --engines baseline,dfs-cpu,split-cpu --format json").stdout)
        self.assertEqual(study["state"], "complete")
        self.assertEqual([row["count"] for row in study["rows"]], ["92"] * 3 + ["724"] * 3)
        baseline, dfs, split = study["rows"][:3]
        self.assertEqual(baseline["nodes"], "2056")
        self.assertTrue(dfs["triples"] and dfs["nodes"] and split["leaves"])
        self.assertAlmostEqual(split["speedup_over_baseline"], baseline["seconds"] / split["seconds"])
        self.assertEqual(split["speedup_over_cpu"], 1)
        self.assertAlmostEqual(split["seconds"], sum(split["samples"]) / 2)
        for fact in ("version", "commit", "compiler", "processor", "vector_target", "date"):
            self.assertTrue(study["environment"][fact], fact)
        self.assertIn("--engines baseline,dfs-cpu,split-cpu", study["environment"]["command"])

    def test_less_symmetry_is_more_work(self):
        text = self.bench("10 --engines dfs-cpu --symmetry full,mirror,none --format csv").stdout
        full, mirror, none = (int(row["nodes"]) for row in csv.DictReader(io.StringIO(text)))
        self.assertTrue(full < mirror < none)

    def test_the_budget_ends_a_long_range(self):
        done = self.nqueens("bench 8..32 --engines baseline --budget 1s --repeat 1 --format json --quiet")
        self.assertIn("drops out", json.loads(done.stdout)["remarks"][0])
        self.assertIn("budget", self.nqueens("bench 28 --engines baseline", 3).stderr)

    def test_a_wrong_count_fails_and_keeps_the_rows_before_it(self):
        done = self.bench("8..9 --engines mine --out out", self.script("print(f'Q({n}) = 92')"), status=1)
        self.assertIn("the count is 352", done.stderr)
        self.assertIn("FAILED", done.stdout)
        self.assertEqual((self.saved()["state"], [row["n"] for row in self.saved()["rows"]]), ("failed", [8]))

    def test_the_right_number_somewhere_in_the_output_is_not_enough(self):
        self.bench("8 --engines baseline --out out")
        saved = self.saved()
        for body, pattern, wrong in (
            ("print('found 91, should be 92')", "found {count}", 91),
            ("for i in range(1, 96): print('solution', i)\nprint('sum: 95')", "sum: {count}", 95),
            ("print('7   92\\n8   40')", "{n} {count}", 40),
        ):
            done = self.bench("8 --out out", self.script(body), status=2)
            self.assertIn(f"mine='{pattern}' reads {wrong}", done.stderr)
            self.assertEqual((done.stdout, self.saved()), ("", saved))
            done = self.bench("8 --engines mine", self.script(body), f"--external-count=mine={pattern}", status=1)
            self.assertIn(f"gave '{wrong}' for n=8", done.stderr)
        table = self.script("print('8   92\\n9  352')")
        self.bench("8..9 --engines mine", table, "--external-count=mine={n} {count}")
        self.assertIn("nothing like", self.bench("8", table, "--external-count=mine=sum {count}", status=1).stderr)

    def test_a_program_and_its_children_end_when_bench_is_killed(self):
        def has_ended(pid):
            try:
                return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].startswith("Z")
            except OSError:
                return True

        program = self.script("if os.fork() == 0: os.symlink(f'{os.getppid()} {os.getpid()}', 'pids')\ntime.sleep(600)")
        pids = self.folder / "pids"
        for number in signal.SIGKILL, signal.SIGQUIT, signal.SIGUSR2, signal.SIGHUP:
            process = self.launch([NQUEENS, "bench", "8", "--engines", "mine", *QUICK.split(), program])
            self.wait_until(pids.is_symlink)
            process.send_signal(number)
            self.wait_until(lambda: all(map(has_ended, pids.readlink().name.split())))
            pids.unlink()

    def test_an_earlier_study_moves_to_a_dated_folder(self):
        out = self.folder / "out"
        studies: list[dict[str, bytes]] = []
        for words in "8 --threads 1,2 --reference baseline", "9", "10":
            said = self.bench(f"{words} --engines baseline,dfs-cpu --out out").stderr
            self.assertEqual("moved" in said, bool(studies))
            (out / "table.tex").write_text(f"my edit of {words}")
            studies.append({path.name: path.read_bytes() for path in out.iterdir() if path.is_file()})
        folders = sorted(out.glob("earlier-20*"))
        self.assertEqual([{path.name: path.read_bytes() for path in each.iterdir()} for each in folders], studies[:2])
        self.assertIn(folders[1].name, said)

    def test_a_failing_program_fails_and_no_shell_is_used(self):
        done = self.bench("8 --engines mine", self.script("print(92); sys.exit(7)"), status=1)
        self.assertIn("status 7", done.stderr)
        self.bench("8 --engines mine", "--external=mine=echo 92 {n} > file ; touch $(file)")
        self.assertFalse((self.folder / "file").exists())

    def test_a_program_may_have_colours_groups_a_clock_and_a_status_of_its_own(self):
        mine = self.script(r"print('\033[32m14 200\033[0m boards, took 00:00:00,000250'); sys.exit(30)")
        words = "12 --engines mine --out out"
        self.assertIn("--external-status", self.bench(words, mine, "--external-status=mine=10", status=1).stderr)
        self.bench(
            words, mine, "--external-status=mine=10", "--external-status=mine=30", "--external-time=mine=took {s}"
        )
        self.assertEqual([(row["count"], row["seconds"]) for row in self.saved()["rows"]], [("14200", 250e-6)])

    def test_a_program_joins_a_sweep_and_is_the_reference(self):
        mine = self.script("print(92); print(*sys.argv[1:], file=open('calls', 'a'))") + " {threads} d{depth} {gpus}"
        self.bench("8 --engines dfs-cpu --threads 1,2 --depth 4 --gpus 3 --reference mine --out out", mine)
        self.assertEqual(set((self.folder / "calls").read_text().splitlines()), {"8 1 d4 3", "8 2 d4 3"})
        rows = self.saved()["rows"]
        self.assertEqual(rows[3]["series"], "mine, 2 threads, 3 cards, depth 4")
        for ours, theirs in zip(rows[:2], rows[2:]):
            self.assertGreater(ours["process_seconds"], ours["seconds"])
            self.assertAlmostEqual(ours["speedup_over_reference"], theirs["seconds"] / ours["process_seconds"])
        self.assertAlmostEqual(rows[3]["efficiency"], rows[2]["seconds"] / rows[3]["seconds"] / 2)

    def test_a_pattern_reads_the_programs_own_time(self):
        words = "8 --engines baseline --reference mine --out out"
        mine = self.script("print(f'92 solutions, kernel {n}: 250 us')")
        self.bench(words, mine, "--external-time=mine=kernel {n}: {us} us")
        ours, theirs = self.saved()["rows"]
        self.assertEqual((theirs["seconds"], theirs["timing"]), (250e-6, "kernel"))
        self.assertAlmostEqual(ours["speedup_over_reference"], 250e-6 / ours["seconds"])
        self.assertIn("unit", self.bench(words, mine, "--external-time=mine=: {s} us", status=1).stderr)
        self.assertIn("nothing like", self.bench(words, mine, "--external-time=mine=took {s}", status=1).stderr)
        self.assertIn(
            "as 0", self.bench(words, self.script("print('92 in 0.00')"), "--external-time=mine=in {s}").stdout
        )

    def test_a_program_cannot_take_the_name_of_an_engine(self):
        for name in ("baseline", "baseline-cuda", "split-cpu"):
            self.assert_fails(f"bench 8 --external={name}=echo,{{n}}", 2, "one of our engines")

    def test_an_interrupt_keeps_finished_rows_and_nothing_older(self):
        self.bench("6..7 --engines dfs-cpu --threads 1,2 --out out")
        (self.folder / "out/notes.txt").write_text("mine")
        hangs = self.script("if n == 9: os.symlink(str(os.getpid()), 'pid'); time.sleep(600)\nprint(92)")
        process = self.launch([NQUEENS, "bench", "8..9", "--engines", "mine", "--out", "out", *QUICK.split(), hangs])
        self.wait_until((self.folder / "pid").is_symlink)
        self.assertEqual((self.saved()["state"], [row["n"] for row in self.saved()["rows"]]), ("running", [8]))
        self.assert_fails("bench 8 --out out", 2, "another bench")
        process.send_signal(signal.SIGINT)
        self.assertIn("INTERRUPTED", self.finish(process, 3).stdout)
        self.assertEqual((self.saved()["state"], [row["n"] for row in self.saved()["rows"]]), ("interrupted", [8]))
        names = {path.name for path in self.folder.glob("out/*.*")} - {"time.svg", "time.pdf"}
        self.assertEqual(names, {"notes.txt", "results.csv", "results.json", "table.tex", "time.gp"})
        self.assertRaises(ProcessLookupError, os.kill, int((self.folder / "pid").readlink().name), 0)

    def test_against_marks_a_real_change(self):
        self.bench("8 --engines baseline --out out")
        earlier = self.saved()
        earlier["rows"][0] |= {"seconds": 1000, "spread": 0.01}
        for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be"):
            (self.folder / "out/results.json").write_text(json.dumps(earlier), encoding)
            self.assertRegex(
                self.bench("8..9 --engines baseline --against out/results.json --out out").stdout, "1000 s.*faster"
            )
            self.assertEqual([row["changed"] for row in self.saved()["rows"]], [True, None])

    @unittest.skipUnless(shutil.which("gnuplot"), "needs gnuplot")
    def test_plots_are_drawn_and_names_stay_plain_text(self):
        self.bench(
            "8 --engines baseline,dfs-cpu --threads 1,2 --depth 4..5 --out out", f"--external={AWKWARD}=echo 92 {{n}}"
        )
        plots = {path.stem: ElementTree.parse(path) for path in self.folder.glob("out/*.svg")}
        self.assertEqual(set(plots), {"time", "speedup", "threads", "phases-cpu"})
        for ending in ("gp", "pdf"):
            self.assertEqual({path.stem for path in self.folder.glob(f"out/*.{ending}")}, set(plots))
        self.assertIn(AWKWARD, [text.strip() for text in plots["time"].getroot().itertext()])
        self.assertFalse(list(self.folder.rglob("hacked")))
        with (self.folder / "out/results.csv").open() as table:
            self.assertEqual(list(csv.DictReader(table))[-1]["engine"], AWKWARD)

    def test_a_name_that_is_not_utf8_spoils_no_file(self):
        self.bench("8 --engines baseline --out out --quiet --format latex", "--external=caf\udce9=echo 92 {n}")
        for path in self.folder.glob("out/*.[!p]*"):
            self.assertRegex(path.read_text("utf-8"), r"caf(\\ifdefined\\Umathcode )?\ufffd", path.name)

    def test_without_gnuplot_the_data_is_written(self):
        done = self.bench("8 --engines baseline --out out", env=os.environ | {"PATH": str(self.folder)})
        self.assertIn("gnuplot is not installed", done.stderr)
        names = {path.name for path in self.folder.glob("out/*")}
        self.assertEqual(names, {"results.csv", "results.json", "table.tex", "time.gp"})

    def test_bad_input_is_refused_before_anything_is_timed_or_removed(self):
        self.bench("8 --engines baseline --out out")
        saved = self.saved()
        for name, text in (
            ("cut", json.dumps(saved)[:99]),
            ("other", "[1]"),
            ("newer", '{"nqueens_bench": 2}'),
            ("quoted", '{"nqueens_bench": "1"}'),
            ("deep", "[" * 20000 + "]" * 20000),
            ("wide", json.dumps({str(key): {} for key in range(50000)})),
        ):
            (self.folder / name).write_text(text)
        for words, phrase in (
            ("9..4", "9..4"),
            ("8,8..9", "twice"),
            ("8,,9", "commas"),
            ("30..32", "published"),
            ("--engines dfs", "dfs-cpu"),
            ("--engines baseline,baseline", "twice"),
            ("--threads 0", "--threads"),
            ("--threads 1,,2", "--threads"),
            ("--threads 4..2", "--threads"),
            ("--gpus 0", "--gpus"),
            ("--symmetry half", "mirror"),
            ("8 --depth 9 --engines dfs-cpu", "depth 9"),
            ("--depth 4 --engines baseline", "dfs"),
            ("--repeat 0", "--repeat"),
            ("--budget soon", "--budget"),
            ("--format xml", "latex"),
            ("--external mine", "NAME="),
            ("--external mine=echo", "{n}"),
            ("--external baseline={n}", "another name"),
            ("--external mine='{n}", "never closed"),
            ("--against missing", "No such file"),
            ("--against .", "results.json"),
            ("--reference nobody --engines baseline", "'baseline, 1 thread'"),
            ("--external-time mine={s}", "no --external"),
            ("--external-time mine=([0-9]+)", "{ms}"),
            ("--external-count mine={count}", "no --external"),
            ("--external-count mine=total", "one {count}"),
            ("--external-status mine", "NAME=CODE"),
            ("--external-status mine=256", "255"),
            ("--external mine={n}{depth}", "give --depth"),
            ("--external mine={n}{gpus}", "give --gpus"),
            ("--from out --repeat 3", "--repeat"),
            ("8 --from out", "SIZES excludes --from"),
            ("--from out cut", "parse error"),
            ("--from deep", "nested over 8 deep"),
            ("--against cut", "parse error"),
            ("--against other", "earlier bench"),
            ("--against newer", "version"),
            ("--against quoted", "'nqueens_bench' is missing or impossible"),
            ("--against deep", "nested over 8 deep"),
            ("--against wide", "earlier bench"),
        ):
            self.assert_fails(f"bench {words} --out out", 2, phrase)
        self.assertIn("no such executable", self.bench("8", "--external=mine=./absent {n}", status=2).stderr)
        self.assert_fails("bench 8 --out cut", 2, "cut")
        self.assertEqual(self.saved(), saved)
