"""count with --place, --board and --unique, list and trace, as a user runs them."""

import json
import re
from pathlib import Path
from xml.etree import ElementTree

from command import CommandTest

NAUCK = Path(__file__).parents[1] / "notation/seeds/nauck.txt"


class Counts(CommandTest):
    def setUp(self):
        super().setUp()
        (self.folder / "nauck").write_bytes(NAUCK.read_bytes())
        (self.folder / "empty").write_text("....\n" * 4)
        (self.folder / "corner").write_text("x....\n" + ".....\n" * 4)

    def test_given_queens_and_blocked_squares(self):
        for words in ("8 --place b4,d5", "8 --place 4:1 --place D5", "--board nauck", "count 8 --board nauck"):
            self.assert_prints(words, 2)
        with NAUCK.open() as grid:
            self.assert_prints("count --board - --method baseline", 2, stdin=grid)
        self.assert_prints("--board corner", 8)
        self.assert_prints("--board corner --place b5", 2)
        self.assert_prints("4 --place a1", 0)
        self.assert_prints("4..5 --place 0:1", "4 1\n5 2")

    def test_block_is_like_an_x_in_a_grid(self):
        self.assert_prints("5 --block a5", 8)
        self.assert_prints("5 --block 0:0 --block A5 --place b5", 2)
        self.assert_fails("5 --block f1", 2, "f1 is off")
        self.assert_fails("--board nauck --block b4", 2, "b4 cannot be blocked")

    def test_a_board_that_could_be_misread_says_how_to_make_it_clear(self):
        (self.folder / "marks").write_text("- X - -\n- - - X\nX - - -\n- - X -\n")
        self.assert_fails("--board marks", 2, "write Q for each queen")
        (self.folder / "rising").write_text("1 .....\n2 .....\n3 .....\n4 .....\n5 ...Q.\n  abcde\n")
        self.assert_fails("--board rising --place a1", 2, "row:column")
        self.assertIn("1 queen on 4:3", self.assert_prints("--board rising --place 0:0", 1))
        (self.folder / "sheet").write_text(",Q,\n,,\n,,x\n")
        self.assert_fails("--board sheet", 2, "give the board's size N")
        self.assert_prints("list 4 --board sheet", "1 3 0 2")

    def test_a_note_says_what_was_read(self):
        for command in ("count", "list"):
            self.assertIn(
                "8 by 8, with 2 queens on d5, b4 and 0 blocked", self.nqueens(f"{command} --board nauck").stderr
            )
            self.assertEqual(self.nqueens(f"{command} --board nauck --quiet").stderr, "")

    def test_rows_that_share_too_few_columns_give_0_at_once(self):
        (self.folder / "crowded").write_text(("x" * 16 + "." * 16 + "\n") * 17 + ("." * 32 + "\n") * 15)
        self.assertNotIn("will take", self.assert_prints("--board crowded", 0))
        self.assertEqual(self.nqueens("list --board crowded").stdout, "")
        self.assert_prints("--board crowded --run saved", 0)

    def test_a_list_stops_at_its_time_limit(self):
        done = self.nqueens("list 32 --time-limit 0.2s", 3)
        self.assertIn("stopped", done.stderr)
        self.assertTrue(all(len(line.split()) == 32 for line in done.stdout.splitlines()))
        self.assertEqual(len(self.nqueens("list 6 --time-limit 1h").stdout.splitlines()), 4)

    def test_an_empty_grid_takes_every_method_and_its_options(self):
        for words, method in (
            ("", "split"),
            ("--method split", "split"),
            ("--symmetry none", "dfs"),
            ("--depth 2", "dfs"),
        ):
            self.assertEqual(json.loads(self.nqueens(f"--board empty {words} --json").stdout)["method"], method)

    def test_a_board_goes_to_the_faster_method(self):
        self.assertIn("counting by split", self.assert_fails("24 --block b1 --time-limit 1ms", 3, "stopped"))
        crowded = "24 --place a1,b3,c5,d7,e9,f11,g13,h15,i17,j19"
        self.assertIn("counting by dfs", self.nqueens(crowded).stderr)
        self.assertNotIn("counting by", self.nqueens("8 --place a1 --method split").stderr)

    def test_a_saved_run_resumes_by_its_own_scheme(self):
        for index, (words, scheme) in enumerate(
            (("split", "split-board"), ("dfs --symmetry none", "dfs-board-none"), ("baseline", "baseline"))
        ):
            self.nqueens(f"10 --place b4 --method {words} --run {index} --shard 0/2")
            self.assert_prints(f"10 --place b4 --run {index}", 72)
            self.assertIn(f"# scheme {scheme}\n", self.nqueens(f"export {index}").stdout)
        found = json.loads(self.nqueens("verify 0 --all --json").stdout)
        self.assertEqual((found["passed"], found["confirmed"]), (True, found["compared"]))
        self.assert_fails("10 --place b4 --run 0 --symmetry none", 2, "by split-board, not to")

    def test_split_sees_at_once_that_rows_share_too_few_columns(self):
        blocked = ",".join(f"{row}:{column}" for row in range(17) for column in range(16, 32))
        self.assert_prints(f"32 --block {blocked} --method split", 0)

    def test_a_saved_run_belongs_to_its_board(self):
        self.nqueens("8 --place a8 --run saved --shard 0/2")
        self.assert_fails("8 --place b8 --run saved", 2, "board")
        self.assert_prints("8 --place a8 --run saved", 4)

    def test_unique_with_every_method(self):
        counts = "\n".join(f"{n} {count}" for n, count in enumerate((1, 1, 0, 0, 1, 2, 1, 6, 12, 46)))
        for method in ("split", "dfs", "baseline"):
            self.assert_prints(f"0..9 --unique --method {method}", counts)
        figures = {"count": "1787", "unique": "1787", "total": "14200", "half_turn": "80", "quarter_turn": "8"}
        self.assertLessEqual(figures.items(), json.loads(self.nqueens("12 --unique --json").stdout).items())

    def test_bad_boards_are_named(self):
        (self.folder / "ragged").write_text("...\n..\n...\n")
        for command in ("count", "list"):
            for words, phrase in (
                ("", "N"),
                ("8 --place b4,d6", "b4 and d6"),
                ("8 --place i1", "i1 is off"),
                ("8 --place 4", "not a square"),
                ("--board corner --place a5", "a5: it is blocked"),
                ("--board nauck --place b1", "b4 and b1"),
                ("9 --board nauck", "8 by 8"),
                ("--board ragged", "ragged: line 2"),
                ("--board missing", "No such file"),
                ("--board .", "directory"),
                ("--board /dev/zero", "1 MB"),
                ("--board corner --unique", "empty board only"),
            ):
                message = self.assert_fails(f"{command} {words} --quiet", 2, phrase)
                self.assertEqual(message.count("\n"), 1)


class Listings(CommandTest):
    def test_formats(self):
        self.assert_prints("list 4", "1 3 0 2\n2 0 3 1")
        self.assert_prints("list 4 --limit 1 --format json", '{"n":4,"columns":[1,3,0,2]}')
        self.assertEqual(self.nqueens("list 8 --format board").stdout.count("\n\n"), 91)
        self.assertEqual(len(self.nqueens("list 11").stdout.splitlines()), 2680)

    def test_a_printed_board_reads_back(self):
        (self.folder / "grid").write_text(self.nqueens("list 32 --limit 1 --format board").stdout)
        self.assert_prints("--board grid", 1)
        self.assertEqual(self.nqueens("list --board grid").stdout, self.nqueens("list 32 --limit 1").stdout)

    def test_no_solution_prints_nothing(self):
        for name in ("columns", "board", "json", "svg"):
            done = self.nqueens(f"list 3 --format {name}")
            self.assertEqual(done.stdout + done.stderr, "")

    def test_a_sheet_draws_each_queen_on_its_square(self):
        sheet = ElementTree.fromstring(self.nqueens("list 8 --place b4,d5 --format svg").stdout)
        queens = [use for use in sheet.iterfind(".//{*}use") if "x" in use.attrib]
        self.assertEqual(
            [str(int(use.attrib["x"]) // 20) for use in queens], self.nqueens("list 8 --place b4,d5").stdout.split()
        )
        self.assertEqual([use.get("y") for use in queens if use.get("fill")], ["60", "80"] * 2)
        self.assert_fails("list 13 --format svg", 2, "--limit")

    def test_a_closed_pipe_ends_it_quietly(self):
        for words in ("list 20", "trace 20"):
            done = self.finish(self.launch(["bash", "-o", "pipefail", "-c", f"$NQUEENS {words} | head -n 1"]))
            self.assertEqual((done.stdout.count("\n"), done.stderr), (1, ""))

    def test_a_closed_pipe_ends_a_search_that_finds_nothing(self):
        # Sixteen rows share fifteen columns, and it takes years to try every way.
        (self.folder / "crowded").write_text(("." * 32 + "\n") * 16 + ("." * 15 + "x" * 17 + "\n") * 16)
        self.finish(self.launch(["bash", "-o", "pipefail", "-c", "$NQUEENS list --board crowded | true"]))

    def test_a_full_disk_is_a_fault(self):
        with Path("/dev/full").open("w") as full:
            self.assert_fails("list 8", 1, "cannot write", stdout=full)

    def test_trace(self):
        text = self.nqueens("trace 6 --limit 7").stdout
        states = re.findall(r"^(?:[01]{6}  ){4}[01]{6}", text, re.M)
        self.assertEqual(len(states), 7)
        self.assertEqual(states[3], "010101  111000  001001  000010  000010")
        self.assertIn("step 7: back to row 4", text)
        self.assertTrue(self.nqueens("trace 6").stdout.endswith("4 solutions in 305 steps\n"))

    def test_bad_options(self):
        for words, phrase in (
            ("list 4..8", "one board"),
            ("list 8 --limit 0", "--limit"),
            ("list 8 --format png", "svg"),
            ("trace 33", "32"),
            ("trace 6 --limit x", "--limit"),
        ):
            self.assert_fails(words, 2, phrase)
