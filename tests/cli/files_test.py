"""Verifying a published file, with no run's folder."""

import hashlib
import json

from command import CommandTest
from ledger import falsify, read_run


def with_new_digest(export):
    body = export[: export.rindex("# sha256")]
    return f"{body}# sha256 {hashlib.sha256(body.encode()).hexdigest()}\n"


class FileTest(CommandTest):
    def verify(self, text, words="--all", status=0):
        (self.folder / "file").write_bytes(text if isinstance(text, bytes) else text.encode())
        return self.nqueens(f"verify file {words} --device cpu", status)


class Exports(FileTest):
    def setUp(self):
        super().setUp()
        self.nqueens("14 --run r")
        self.export = self.nqueens("export r").stdout

    def test_every_scheme_is_recomputed_from_its_export_alone(self):
        for index, job in enumerate(("12 --transposed", "9 --method dfs", "8 --place b4", "7 --method baseline", "0")):
            total = self.nqueens(f"{job} --run {index}").stdout.strip()
            found = json.loads(self.verify(self.nqueens(f"export {index}").stdout, "--all --json").stdout)
            self.assertEqual((found["passed"], found["file_total"]), (True, total))
            self.assertEqual(found["compared"], len(read_run(self.folder / str(index))[0].values))

    def test_however_it_was_saved(self):
        for text in (
            f"```csv\n{self.export}```\n",
            self.export.replace("\n", "\r\n").encode("utf-16"),
            self.export.replace(",", ";").replace("\n", ";;\n"),
        ):
            self.assertEqual(self.verify(text).stdout, "recomputed 85 units: 85 equal, 0 different\n")

    def test_faults_that_need_no_search_are_found_by_any_sample(self):
        first = "\n3,0\n"
        for old, new, phrase in (
            ("total 365596", "total 365604", "states the total 365604"),
            ("units 85", "units 84", "states 84 units"),
            (first, "\n3,8\n", "add up to 365604"),
            (first, "\n3,0\n3,8\n", "gives it again as 8"),
            (first, f"\n3,{10**30}\n", "more than any board"),
            (first, "\n", "has only 84 units"),
        ):
            edited = self.export.replace(old, new)
            self.assertNotEqual(edited, self.export)
            self.assertIn(phrase, self.verify(with_new_digest(edited), "--sample 1", 1).stderr)
        edited = self.export.replace("total 365596", "total 365604")
        self.assertIn("does not match its digest", self.verify(edited, "--sample 1", 1).stderr)
        self.assertIn("states the total", self.nqueens("verify r --against file", 1).stderr)

    def test_errors_that_cancel_are_found_by_recomputing(self):
        (file,) = read_run(self.folder / "r")
        low, high = sorted(file.values, key=file.values.__getitem__)[-2:]
        file.values[low] -= 8
        file.values[high] += 8
        file.write()
        self.assertIn("83 equal, 2 different", self.verify(self.nqueens("export r").stdout, status=1).stdout)

    def test_a_run_keeps_its_own_values_and_resumes(self):
        self.verify(self.export, "--all --shard 0/2 --run mine")
        self.assertRegex(self.verify(self.export, "--all --run mine").stdout, "recomputed 42 units.*\ninherited 43 ")
        self.assertEqual(
            self.verify(self.export, "--sample 5 --run mine").stdout, "recomputed 5 units: 5 equal, 0 different\n"
        )
        falsify(self.folder / "r")
        self.assertIn("1 different", self.verify(self.nqueens("export r", 1).stdout, "--all --run mine", 1).stdout)
        self.assertNotIn("resuming", self.verify(self.export, "--all --run r").stderr)

    def test_a_second_total_is_refused(self):
        twice = self.export.replace("# total", "# total 999999\n# total")
        self.assertIn("'total' a second time", self.verify(twice, status=2).stderr)

    def test_an_error_cell_and_an_unfinished_run_are_named(self):
        self.assertIn("line 7", self.verify(self.export.replace("\n3,0", "\n#DIV/0!,0"), status=2).stderr)
        self.assertIn("n=14, not to n=13", self.verify(self.export, "--size 13", 2).stderr)
        self.nqueens("12 --run half --shard 0/2")
        self.assertIn("unfinished run", self.verify(self.nqueens("export half", 3).stdout, status=3).stderr)


class OtherPrograms(FileTest):
    def test_chunks(self):
        chunks = self.nqueens(f"part 13 --chunk {','.join(map(str, range(4096)))}").stdout
        self.assertIn("give --size", self.verify(chunks, status=2).stderr)
        self.assertIn("equals the published Q(13)", self.verify(chunks, "--size 13 --all").stderr)
        self.verify(chunks, "--size 13 --all --run mine")
        again = json.loads(self.verify(chunks, "--size 13 --all --run mine --json").stdout)
        self.assertEqual((again["inherited"] > 0, again["compared"] + again["inherited"]), (True, 4096))
        wrong = chunks.replace("\n5 0\n", "\n5 8\n")
        self.assertIn("the published Q(13) is 73712", self.verify(wrong, "--size 13 --sample 1", 1).stderr)
        self.assertIn("gives it again as 8", self.verify(chunks + "5 8\n", "--size 13 --sample 1", 1).stderr)

    def test_a_line_that_a_kill_has_cut_is_reported(self):
        done = self.verify("2046 193\n2046 19384 12 ok\n", "--size 26")
        self.assertIn("1 cut line, from line 1", done.stderr)
        self.assertIn("1 equal, 0 different", done.stdout)

    def test_row_sets_with_their_weights(self):
        def orbit(rows):
            reverse = int(f"{rows:08b}"[::-1], 2)
            return {rows, reverse, 255 - rows, 255 - reverse}

        sets = [r for r in range(256) if r == min(orbit(r)) and bin(r & 0x55).count("1") == bin(r & 0xAA).count("1")]
        counts = self.nqueens(f"part 8 --plain --rows {','.join(f'{r:x}' for r in sets)}").stdout.split()[1::2]
        text = "".join(f"8,{rows:08x},{len(orbit(rows))},{count}\n" for rows, count in zip(sets, counts))
        self.assertIn("add up to 92", self.verify(text).stderr)
        log = self.verify(text.replace("2d,4,", "2d,2,"), "--sample 1", 1).stderr
        self.assertRegex(log, "row set 2d .* not the right one, 4")
        self.assertIn("adds up to 84", log)

    def test_files_with_nothing_to_compare_are_refused_briefly(self):
        self.assertIn("nothing to compare", self.verify("3000 0\n", "--size 14", 2).stderr)
        self.assertLess(len(self.verify("7" * 3_000_000, "--size 14", 2).stderr), 300)
        self.assert_fails("verify /dev/zero --size 14", 2, "line 1")
