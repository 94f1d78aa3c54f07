import hashlib
import json
import os
import shutil
from pathlib import Path

from command import NQUEENS, CommandTest
from ledger import falsify, read_run


class Report(CommandTest):
    def report(self, runs, status=0):
        shutil.rmtree(self.folder / "out", ignore_errors=True)
        self.nqueens(f"report {runs} --out out", status)
        return json.loads((self.folder / "out/report.json").read_text()), (self.folder / "out/report.md").read_text()

    def test_two_schemes_confirm_a_total(self):
        self.nqueens("12 --run q")
        self.nqueens("12 --run t --transposed")
        self.nqueens("verify q --sample 5")
        report, page = self.report("q t")
        self.assertEqual([report[key] for key in ("total", "published", "unique")], ["14200", "14200", "1787"])
        self.assertTrue(report["confirmed"])
        self.assertEqual([run["units_confirmed"] for run in report["runs"]], [5, 0])
        binary = hashlib.sha256(Path(NQUEENS).read_bytes()).hexdigest()
        for run, folder in zip(report["runs"], "qt"):
            export = (self.folder / "out" / run["export"]).read_text()
            self.assertEqual(export, self.nqueens(f"export {folder}").stdout)
            self.assertTrue(export.endswith(f" {run['sha256']}\n"))
            self.assertIn(run["sha256"], page)
            self.assertEqual({part["binary"] for part in run["contributions"]}, {binary})
        self.assertIn(binary, page)
        script = "cd out\n" + "\n".join(report["commands"])
        path = f"{Path(NQUEENS).parent}:{os.environ['PATH']}"
        env = os.environ | {"PATH": path, "HOME": str(self.folder)}
        checked = self.finish(self.launch(["bash", "-e", "-c", script], env=env))
        self.assertEqual(checked.stdout.count(" 0 different"), 4)
        self.assertEqual(len(list(self.folder.glob("audit-*"))), 2)
        self.assert_fails("report q --out out", 2, "split-transposed.csv is no part of this report")

    def test_it_has_what_a_submission_needs(self):
        self.nqueens("6 --run q")
        self.nqueens("6 --run d --method dfs")
        self.nqueens("6 --run t --transposed")
        for file in read_run(self.folder / "q"):
            file.header["started"] = str(1_800_000_000_000)
            file.write()
        report, page = self.report("q t --author A_B --author C")
        self.assertEqual((report["authors"], report["runs"][0]["first_day"]), (["A_B", "C"], "2027-01-15"))
        self.assertAlmostEqual(report["runs"][0]["count_hours"] * 3600, 0.001)
        for phrase in r"By A\_B, C.", "A000170", "A002562", "from 2027-01-15 to 2027-01-15", "a sample of 100 units":
            self.assertIn(phrase, page)
        self.assertIn("Both used the search code of split-cpu", page)
        self.assertNotIn("the search code of", self.report("q d")[1])
        terms = [line for line in (self.folder / "out/b000170.txt").read_text().splitlines() if line[0] != "#"]
        self.assertEqual(terms, ["0 1", "1 1", "2 0", "3 0", "4 2", "5 10", "6 4"])
        original = Path(__file__).parents[2] / "examples/check.cpp"
        self.assertEqual((self.folder / "out/check.cpp").read_text(), original.read_text())
        falsify(self.folder / "q")
        self.nqueens("report q d --out out", 1)
        self.assertFalse((self.folder / "out/b000170.txt").exists())
        (self.folder / "out/b000170.txt").write_text("the user's own")
        self.assert_fails("report q d --out out", 2, "b000170.txt is no part of this report")

    def test_a_relabelled_copy_confirms_nothing(self):
        self.nqueens("12 --run q")
        shutil.copytree(self.folder / "q", self.folder / "t")
        (file,) = read_run(self.folder / "t")
        file.header["scheme"] = "split-transposed"
        low, high = sorted(file.values, key=file.values.__getitem__)[-4:-2]
        for moved in (0, 8):
            file.values[low] -= moved
            file.values[high] += moved
            file.write()
            report, page = self.report("q t")
            self.assertFalse(report["confirmed"])
            self.assertIn("count as one computation", page)

    def test_a_run_by_an_unknown_engine_confirms_nothing(self):
        self.nqueens("12 --run q")
        self.nqueens("12 --run t --transposed")
        (file,) = read_run(self.folder / "t")
        file.header["engine"] = "Split-cpu"
        file.write()
        self.assertFalse(self.report("q t")[0]["confirmed"])

    def test_two_schemes_of_one_search_confirm_nothing(self):
        for symmetry in ("full", "none"):
            self.nqueens(f"10 --place b4 --symmetry {symmetry} --run {symmetry}")
            falsify(self.folder / symmetry)
        self.assertFalse(self.report("full none")[0]["confirmed"])

    def test_one_run_is_confirmed_only_by_a_whole_verification(self):
        self.nqueens("10 --run q")
        self.nqueens("10 --run again")
        for runs in ("q", "q again"):
            report, page = self.report(runs)
            self.assertFalse(report["confirmed"])
            self.assertIn("**not confirmed**", page)
        self.nqueens("verify q --all")
        self.assertTrue(self.report("q")[0]["confirmed"])

    def test_totals_that_differ_are_a_fault(self):
        self.nqueens("10 --place b4 --run one")
        self.nqueens("10 --place b4 --method baseline --run other")
        falsify(self.folder / "other")
        report, page = self.report("one other", 1)
        self.assertEqual((report["total"], report["confirmed"]), (None, False))
        self.assertIn("The totals differ: 72", page)
        self.assertIn("## What to do next", page)
        self.nqueens("verify other --all", 1)
        self.nqueens("verify other --all --device cpu")
        self.assertEqual(self.report("one other")[0]["total"], "72")

    def test_an_unfinished_run_confirms_nothing(self):
        self.nqueens("12 --run q")
        self.nqueens("12 --run t --transposed --shard 0/2")
        report, page = self.report("q t", 3)
        self.assertFalse(report["confirmed"])
        self.assertIn("is unfinished", page)

    def test_a_ledgers_text_stays_text(self):
        self.nqueens("8 --run q")
        (file,) = read_run(self.folder / "q")
        file.header["host"] = "a|b <img src=x> [c](d)"
        file.write()
        report, page = self.report("q")
        self.assertEqual(report["runs"][0]["contributions"][0]["host"], file.header["host"])
        self.assertIn(r"a\|b \<img src=x\> \[c\](d)", page)

    def test_runs_that_do_not_belong_together_are_refused(self):
        self.nqueens("8 --run eight")
        self.nqueens("9 --run nine")
        self.assert_fails("report eight nine --out out", 2, "one board")
        self.assert_fails("report eight eight/ --out out", 2, "same folder")
        self.assertFalse((self.folder / "out").exists())

    def test_a_file_that_is_not_this_reports_is_never_replaced(self):
        for square in "a1", "b1":
            self.nqueens(f"8 --place {square} --run {square}")
        (self.folder / "mine").mkdir()
        (self.folder / "mine/report.md").write_text("My notes")
        self.nqueens("8 --run empty")
        self.assert_fails("report empty --out mine", 2, "report.md is no part of this report")
        self.assertEqual([path.read_text() for path in (self.folder / "mine").iterdir()], ["My notes"])
        self.nqueens("report a1 --out out")
        self.assert_fails("report b1 --out out", 2, "is no part of this report")
        self.nqueens("report a1 --out out")
