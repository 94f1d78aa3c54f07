"""nqueens bench --from, and the tables for a paper."""

import csv
import io
import json
import re
import shutil
import unittest
from pathlib import Path

from command import NQUEENS, CommandTest

RELEASED = Path(__file__).parents[1] / "data/bench-v1"
LATIN = "".join(map(chr, range(0xA1, 0x180)))
NAMES = ["[a]*_b^c ~#$%&{}\\ --x !` ''", "Łódź 女王 ♛ 🙂 caf\udce9", LATIN]


class Saved(CommandTest):
    def study(self, words, *more):
        return self.finish(self.launch([NQUEENS, "bench", "--repeat", "2", "--budget", "1h", *words.split(), *more]))

    def rows(self, words):
        return list(csv.DictReader(io.StringIO(self.nqueens(f"bench {words} --format csv").stdout)))

    def edited(self, name, change):
        document = json.loads((RELEASED / "results.json").read_text())
        change(document)
        (self.folder / name).write_text(json.dumps(document))

    def files(self, folder):
        return {path.name: path.read_bytes() for path in (self.folder / folder).iterdir() if path.suffix != ".pdf"}

    def test_every_file_and_table_comes_again_as_it_was(self):
        words = "8..9 --engines baseline,dfs-cpu --threads 1,2 --depth 4,5 --symmetry mirror --reference mine --out a"
        table = self.study(words, f"--external=mine={NQUEENS} {{n}}", "--against", str(RELEASED)).stdout
        self.assertEqual(self.nqueens("bench --from a/results.json --out b").stdout, table)
        self.assertEqual(self.files("b"), self.files("a"))

    def test_the_results_of_version_1_open_whole(self):
        released = json.loads((RELEASED / "results.json").read_text())
        shutil.copytree(RELEASED, self.folder / "old")
        again = json.loads(self.nqueens("bench --from old --format json").stdout)
        for old, new in zip([released, *released.pop("rows")], [again, *again["rows"]]):
            self.assertEqual({name: new[name] for name in old}, old)
        heading = (RELEASED / "results.csv").read_text().splitlines()[0]
        self.assertTrue(self.nqueens("bench --from old --format csv").stdout.startswith(heading + ","))

    def test_each_row_keeps_its_machine_and_a_published_row_has_none(self):
        self.edited("a", lambda study: study["environment"].update(host="one", processor="Old"))
        self.edited("b", lambda study: study["environment"].update(host="two", processor="New"))
        self.nqueens("bench --from a b --out both")
        rows = self.rows("--from both a")
        self.assertEqual(rows, self.rows("--from a --from b"))
        self.assertEqual(
            {(row["kind"] == "published", row["host"], row["machine"], bool(row["compiler"])) for row in rows},
            {(False, "one", "one: Old", True), (False, "two", "two: New", True), (True, "", "", False)},
        )
        self.assertIn("baseline, 1 thread on New", (self.folder / "both/time.gp").read_text())
        merged = json.loads((self.folder / "both/results.json").read_text())
        self.assertEqual([study["environment"]["host"] for study in (merged, *merged["studies"])], ["", "one", "two"])

    def test_gpus_get_a_table_of_their_speedups_over_the_cpu(self):
        for name, speedup in ("A100", 20), ("H100", 45.6):

            def change(study, name=name, speedup=speedup):
                study["environment"].update(cards=f"cuda:0 {name} (compute capability 9.0, 132 SMs, 81000 MiB)")
                study["rows"][0].update(
                    kind="cuda", engine="split-cuda", threads=None, gpus=1, speedup_over_cpu=speedup
                )

            self.edited(name, change)
        self.nqueens("bench --from A100 H100 --out paper")
        self.assertRegex(
            (self.folder / "paper/table-speedup-cpu.tex").read_text(), r"(?s)A100.*H100.* 8 & +20.0 & +45.6 "
        )

    def test_a_caption_says_which_speedups_include_start_up(self):
        self.study("8 --engines baseline --out a", "--external=mine=echo 92 {n}")
        self.study(
            "8 --engines baseline --out b", "--external=mine=echo 92 {n} in 1 us", "--external-time=mine={us} us"
        )
        for studies, phrase in ("a", "start-up included"), ("a b", "start-up counts only"):
            self.nqueens(f"bench --from {studies} --reference mine --out c")
            for name in "table-speedup.tex", "speedup.gp":
                self.assertEqual(
                    re.findall("start-up (?:included|counts only)", (self.folder / "c" / name).read_text()), [phrase]
                )

    def test_an_edited_count_is_refused(self):
        for change in {"count": "93"}, {"count": None}, {"n": 9}, {"n": 30}:
            self.edited("bad", lambda study, change=change: study["rows"][1].update(change))
            for words in "--from bad", "8 --against bad":
                self.assert_fails(f"bench {words}", 2, "row 2, 'count'")

    def test_an_impossible_field_is_named(self):
        for field, value in (("n", 99), ("seconds", 0), ("samples", [-1]), ("threads", 0), ("kind", 5), ("study", 2)):
            self.edited("bad", lambda study, field=field, value=value: study["rows"][1].update({field: value}))
            self.assert_fails("bench --from bad", 2, f"row 2, '{field}'")
        self.edited("bad", lambda study: study.update(rows=[{}] * 60001))
        self.assert_fails("bench --from bad", 2, "over 60000 rows")
        self.edited("bad", lambda study: study["environment"].update(host="x" * 70000))
        self.assert_fails("bench --from bad", 2, "over 65536 bytes")

    @unittest.skipUnless(shutil.which("pdflatex"), "needs pdflatex")
    def test_pdflatex_compiles_every_table_whatever_the_names(self):
        programs = [f"--external={name}=echo 92 {{n}}" for name in NAMES]
        self.study("8 --threads 1,2 --out odd --reference", NAMES[0], *programs)
        self.study("8..9 --threads 1..4 --out plain")
        (self.folder / "long.tex").write_text(self.nqueens("bench --from odd --format latex").stdout)
        for inputs in (["odd/table", "odd/table-speedup", "long"], ["plain/table"]):
            body = "".join(rf"\input{{{name}}}" for name in inputs)
            page = rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{body}\end{{document}}"
            (self.folder / "paper.tex").write_text(page)
            log = self.finish(self.launch(["pdflatex", "-interaction=nonstopmode", "paper"], errors="replace")).stdout
            self.assertIn("Output written", log)
        self.assertNotIn("Overfull", log)
