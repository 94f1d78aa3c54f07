"""The Python package, as the wheel installs it, with no GPU."""

import hashlib
import io
import itertools
import json
import os
import pickle
import pydoc
import re
import sys
import threading
import xml.etree.ElementTree as xml
from datetime import timedelta
from pathlib import Path
from typing import Any
from unittest import mock

import nqueens
import numpy
import pandas
from nqueens import Board
from nqueens.options import native_options, seconds_of

from command import CommandTest

CORNER = Board(4, queens="b4", blocked="d1")


class InFolder(CommandTest):
    def setUp(self):
        super().setUp()
        self.addCleanup(os.chdir, Path.cwd())
        os.chdir(self.folder)


class Boards(InFolder):
    def test_every_source_gives_the_same_board(self):
        matrix = [[0, 1, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, -1]]
        rows = [".Q..", "....", "....", "...x"]
        Path("board.txt").write_text("\r\n".join(rows), encoding="utf-16")
        sources: list[Any] = [
            matrix,
            numpy.array(matrix),
            numpy.array(matrix, dtype=float),
            list(numpy.array(matrix)),
            rows,
        ]
        sources += ["\n".join(rows), [list(row) for row in rows], Path("board.txt"), CORNER, str(CORNER)]
        sources += [pandas.DataFrame(matrix), [row + "\n" for row in rows], numpy.array(matrix).astype(str)]
        for source in sources:
            self.assertEqual(Board(source), CORNER, source)
        for source in (1, None, None, -1), pandas.Series([1, None, -1, -1]), numpy.array(matrix) == 1:
            self.assertEqual(Board(source, blocked=[(3, 3)]), CORNER, source)
        self.assertEqual(Board(numpy.int8(4), queens=numpy.array([[0, 1]]), blocked=["d1"]), CORNER)
        self.assertEqual((CORNER.size, CORNER.queens, CORNER.blocked), (4, ((0, 1),), ((3, 3),)))

    def test_a_board_that_could_be_misread_is_refused_until_it_is_clear(self):
        self.assertRaisesRegex(nqueens.InputError, r"Board\(source, size=", Board, ",Q\nx,")
        self.assertEqual(Board([["", "Q"], ["x", ""]], size=4), Board(4, queens="b4", blocked="a3"))
        self.assertEqual(Board(",Q\nx,", size=4), Board(4, queens="b4", blocked="a3"))
        rising = Board("1 ..\n2 ..")
        self.assertRaisesRegex(nqueens.InputError, "row:column", Board, rising, queens="a1")
        self.assertEqual(Board(rising, queens=[(0, 0)]), Board(2, queens="a2"))

    def test_a_board_is_a_value(self):
        for board in CORNER, Board(0), Board(32, queens="aa1,z30", blocked="af32"):
            self.assertEqual({eval(repr(board)), pickle.loads(pickle.dumps(board))}, {board})

    def test_an_illegal_or_unclear_board_is_refused(self):
        ragged = (
            [[0, 1], [0]],
            [["Q", ""], [""]],
            [[0, 0, 0], [0, 0, 0]],
            numpy.zeros((2, 2, 2)),
            [["o"] * 3, *[["."] * 3] * 3],
            "8",
        )
        for source in 33, -1, 10**5000, [[0, 2], [0, 0]], (0, 1), (1, 2, 3), "Q\udce9", "." * 2**21, *ragged:
            with self.assertRaises(nqueens.InputError):
                Board(source)
        with self.assertRaisesRegex(ValueError, "a1.*b2|b2.*a1"):
            Board(8, queens="a1,b2")
        wrong: Any
        for wrong in 8.0, None, {1, 2}:
            self.assertRaises(TypeError, Board, wrong)
        self.assertRaises(TypeError, Board, 8, queens=(3, 4))
        self.assertRaises(TypeError, Board, 8, blocked=numpy.nonzero([[0, 1], [0, 1]]))

    def test_a_notebook_gets_a_drawing_of_each_queen_and_blocked_square(self):
        drawing = xml.fromstring(Board(8, queens="b4,d5", blocked="a1")._repr_svg_())
        marks = {path.get("class"): path.get("d", "").count("M") for path in drawing}
        self.assertEqual((marks["queens"], marks["blocked"]), (2, 1))


class Counts(InFolder):
    def test_counts_are_ints_by_every_method(self):
        for method in "split", "dfs", "baseline":
            result = nqueens.try_count(10, method=method)
            self.assertEqual((result.total, result.method, result.devices), (724, method, ("cpu",)))
        self.assertIs(type(nqueens.count(12, method="dfs", symmetry="mirror", depth=4, threads=2)), int)
        self.assertEqual(nqueens.count(12, transposed=True, memory=1 << 20), 14200)
        self.assertEqual(nqueens.count(Board(8, queens="b4,d5")), 2)
        self.assertEqual(
            nqueens.count_unique(8), nqueens.UniqueCounts(unique=12, total=92, half_turn=4, quarter_turn=0)
        )
        self.assertEqual(nqueens.count_symmetric(12), nqueens.SymmetricCounts(half_turn=80, quarter_turn=8))

    def test_solutions_are_those_of_brute_force(self):
        def is_solution(columns):
            return all(len({column + sign * row for row, column in enumerate(columns)}) == 8 for sign in (1, -1))

        self.assertEqual(list(nqueens.solutions(8)), list(filter(is_solution, itertools.permutations(range(8)))))
        self.assertEqual(len(set(nqueens.solutions(12))), 14200)
        self.assertEqual(len(list(nqueens.solutions(8, unique=True))), 12)
        self.assertEqual(len(Board(next(nqueens.solutions(32))).queens), 32)
        self.assertRaises(nqueens.InputError, list, nqueens.solutions(CORNER, unique=True))

    def test_an_interrupted_listing_never_seems_whole(self):
        listing = nqueens.solutions(32)
        with mock.patch("time.sleep", side_effect=itertools.chain([KeyboardInterrupt], itertools.repeat(None))):
            self.assertRaises(KeyboardInterrupt, list, listing)
        self.assertRaises(nqueens.UnfinishedError, next, listing)

    def test_a_listing_that_is_dropped_leaves_no_thread(self):
        def threads():
            return len(os.listdir("/proc/self/task"))

        before = threads()
        for _ in range(20):
            next(nqueens.solutions(20))
        self.wait_until(lambda: threads() <= before)

    def test_bad_options_are_named(self):
        bad: Any = dict(method="fast", device="cuda:x", threads=10**30, depth=-1, shard=(0, 2), time_limit=0, run="")
        for name, value in bad.items():
            with self.assertRaisesRegex(nqueens.InputError, f"{name}|{value!r}"):
                nqueens.count(8, **{name: value})
        for bad in dict(threads=5000), dict(depth=3, method="split"), dict(run="r", shard=(2, 2)), dict(device="gpu"):
            self.assertRaises(nqueens.InputError, nqueens.count, 8, **bad)
        for name, value in dict(thread=1, threads=1.5, memory=[1], time_limit=[], transposed="no", run=3).items():
            with self.assertRaisesRegex(TypeError, name):
                nqueens.count(8, **{name: value})  # type: ignore[call-overload]
        for name, value in dict(memory="2 lots", time_limit="3h50", shard="1-/8", method=["dfs"]).items():
            with self.assertRaisesRegex(nqueens.InputError, name):
                nqueens.count(8, run="r", **{name: value})  # type: ignore[call-overload]

    def test_options_are_taken_as_people_write_them(self):
        for time_limit in "100ms", "0.1", timedelta(seconds=0.1), numpy.float64(0.1):
            self.assertTrue(nqueens.try_count(26, time_limit=time_limit).stopped)
        self.assertEqual([seconds_of("", text) for text in ("1d2h3m4s5ms", "1.5h")], [93784.005, 5400])
        self.assertEqual(
            [native_options({"memory": size}).memory for size in ("2G", "1.5 MiB", 2e3)], [2**31, 3 << 19, 2000]
        )
        self.assertEqual(nqueens.count(range(4, 7), memory="2G"), {4: 2, 5: 10, 6: 4})
        nqueens.try_count(12, run="q", shard=(range(0, 8, 2), 8))
        self.assertEqual(nqueens.status("q").unfinished_shards, (1, 3, 5, 7))
        self.assertEqual(nqueens.count(12, run="q", shard="1,3,5-7/8"), 14200)
        matrix = numpy.array([[0, 1, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, -1]])
        self.assertEqual(Board(4, queens=matrix == 1, blocked=(matrix < 0).tolist()), CORNER)
        self.assertEqual(Board(4, queens="b4", blocked=(matrix < 0).astype(int)), CORNER)
        self.assertEqual(Board(pandas.read_csv(io.StringIO(",Q,,\n,,,\n,,,\n,,,x"), header=None)), CORNER)
        self.assertRaisesRegex(nqueens.InputError, "queens", Board, 8, queens=[(-1, 0)])
        self.assertRaises(TypeError, nqueens.count, True)
        self.assertRaisesRegex(nqueens.InputError, "blocked", Board, 5, blocked=matrix < 0)

    def test_help_shows_each_option_with_its_type(self):
        text = pydoc.plain(pydoc.render_doc(nqueens.count))
        for name in nqueens.Options.__annotations__:
            self.assertRegex(text, rf"(?s)\b{name}: [a-zA-Z].*\n +{name}  ")

    def test_parts_are_those_of_the_command(self):
        self.assertEqual(nqueens.part(12, rings=[0xDB, 0x2B5]), {0xDB: 334, 0x2B5: 1044})
        self.assertEqual(nqueens.part(8, rows=0x2D), {0x2D: 32})
        self.assertEqual(nqueens.part(8, rows=0x99, plain=True), {0x99: 9})
        self.assertEqual(nqueens.part(12, units=numpy.array([195]), transposed=True), {195: 56})
        self.assertEqual(sum(nqueens.part(12, chunks=range(4096)).values()), 14200)
        self.assertRaisesRegex(nqueens.InputError, "exactly one", nqueens.part, 12, rings=1, units=1)

    def test_the_other_commands_have_their_functions(self):
        self.assertEqual(nqueens.selftest(device="cpu"), {"cpu": True})
        self.assertEqual(list(nqueens.trace(4, limit=3)), self.nqueens("trace 4 --limit 3").stdout.splitlines())
        self.assertEqual(nqueens.sheet(CORNER), self.nqueens("list 4 --place b4 --block d1 --format svg").stdout)
        self.assertIn(nqueens.build_info().commit, self.nqueens("--version").stdout)
        self.assertRaises(nqueens.UnfinishedError, sum, (1 for _ in nqueens.solutions(20, time_limit="50ms")))

    def test_triples_come_in_arrays_with_the_commands_columns(self):
        table = pandas.DataFrame(numpy.concatenate(list(nqueens.triples(9, 3, symmetry="mirror", completions=True))))
        self.assertEqual(
            table.to_csv(index=False), self.nqueens("triples 9 --depth 3 --symmetry mirror --completions").stdout
        )
        self.assertEqual((table.weight * table.completions).sum(), 352)
        self.assertEqual([len(chunk) for chunk in nqueens.triples(32, 9, limit=300_000)], [262_144, 37_856])
        self.assertRaisesRegex(nqueens.InputError, "depth", list, nqueens.triples(8, 9))

    def test_a_missing_card_is_explained(self):
        found = nqueens.devices()
        self.assertEqual(found.cards, ())
        self.assertTrue(found.processor and found.threads > 0 and found.why_no_cards)
        self.assertRaises(nqueens.DeviceError, nqueens.count, 8, device="cuda")

    def test_an_estimate_lies_in_its_interval(self):
        guess = nqueens.estimate(14, threads=1)
        self.assertTrue(0 < guess.seconds_least <= guess.seconds <= guess.seconds_most, guess)
        self.assertEqual((guess.method, guess.devices, guess.threads), ("split", ("cpu",), 1))

    def test_another_thread_runs_during_a_count_and_a_callback_can_end_it(self):
        counting, answered = threading.Event(), threading.Event()

        def answer():
            counting.wait()
            answered.set()

        threading.Thread(target=answer).start()

        def on_progress(progress):
            counting.set()
            if answered.is_set():
                raise LookupError(progress)

        with self.assertRaises(LookupError) as caught:
            nqueens.count(26, progress=on_progress)
        self.assertTrue(0 <= caught.exception.args[0].done < 1)

    def test_a_time_limit_gives_no_count(self):
        self.assertRaises(nqueens.UnfinishedError, nqueens.count, 26, time_limit=0.1)
        result = nqueens.try_count(26, time_limit=0.1)
        self.assertEqual((result.total, result.stopped), (None, True))

    def test_the_installed_stubs_catch_a_wrong_use(self):
        program = "import nqueens\nn: int = nqueens.count(8, threads=2)\nnqueens.try_count(8, method='fast')"
        report = self.finish(self.launch([sys.executable, "-m", "mypy", "--strict", "-c", program]), 1).stdout
        self.assertRegex(report, r"\A<string>:3: error: .*method.*\nFound 1 error")


class Runs(InFolder):
    def test_a_run_is_shared_followed_verified_and_exported(self):
        self.assertIsNone(nqueens.try_count(13, run="q", shard=(0, 2)).total)
        half = nqueens.status("q")
        self.assertEqual((half.total, half.shards, half.unfinished_shards, half.board), (None, 2, (1,), Board(13)))
        self.assertEqual(nqueens.export("q").missing_units, half.units - half.units_done)
        self.assertEqual(nqueens.count(13, run=Path("q")), 73712)

        findings = nqueens.verify("q", sample=5, seed=2**63)
        self.assertEqual((bool(findings), findings.compared, findings.confirmed), (True, 5, 5))
        self.assertEqual((findings.seed, findings.inherited), (2**63, 0))
        self.assertIn("19 times in 20", findings.rules_out)
        whole, told = nqueens.status("q"), json.loads(self.nqueens("status q --json").stdout)
        self.assertEqual((whole.total, whole.scheme, whole.units_confirmed), (73712, "split", 5))
        for name in "units", "units_done", "units_confirmed", "units_repeated", "units_distrusted", "damaged_files":
            self.assertEqual(getattr(whole, name), told[name], name)
        self.assertEqual({(part.role, part.units) for part in whole.contributions} & {("verify", 5)}, {("verify", 5)})

        exported = nqueens.export("q")
        self.assertEqual(exported.text, self.nqueens("export q").stdout)
        self.assertIn(exported.digest, exported.text.splitlines()[-1])
        Path("q.csv").write_text(exported.text)
        self.assertEqual(nqueens.verify("q.csv", sample=None).file_total, 73712)
        self.assertTrue(nqueens.verify("q", against="q.csv"))
        self.assertEqual((nqueens.verify("q", sample=None).inherited, whole.wrong_devices), (5, ()))

    def test_a_report_is_written_and_returned(self):
        nqueens.count(12, run="q")
        self.assertFalse(nqueens.report("q", out="one")["confirmed"])
        nqueens.count(12, run="t", transposed=True)
        report = nqueens.report("q", Path("t"), out="two", author="-A. B")
        self.assertEqual([report[key] for key in ("confirmed", "total", "authors")], [True, 14200, ["-A. B"]])
        self.assertRaisesRegex(nqueens.InputError, "no run", nqueens.report, "none", out="three")

    def test_a_total_past_64_bits_keeps_every_digit(self):
        def checksum(text):
            return hashlib.sha256(text.encode()).hexdigest()[:12]

        released = next(Path(__file__).parents[1].glob("data/ledger-v1/*.ledger")).read_text()
        header = re.sub("board .*\nscheme .*", "board 30\nscheme baseline", released.partition("check ")[0])
        values = [2**70 + 2**63 + unit for unit in range(30)]
        records = [f"{unit} {value} 1" for unit, value in enumerate(values)]
        lines = [f"{record} {checksum(f'{checksum(header)} {record}')}\n" for record in records]
        Path("made-up.ledger").write_text("".join([header, f"check {checksum(header)}\n", *lines]))
        self.assertEqual(nqueens.status(".").total, sum(values))

    def test_each_trouble_has_its_type(self):
        Path("file").touch()
        self.assertRaises(nqueens.InputError, nqueens.status, "caf\udce9")
        self.assertRaises(nqueens.InputError, nqueens.verify, "file", sample=0)
        self.assertRaises(nqueens.StorageError, nqueens.count, 8, run="/proc/q")
        self.assertRaises(nqueens.UnfinishedError, nqueens.count, 13, run="q", shard=(0, 2))


class Bench(InFolder):
    def test_pandas_takes_the_rows(self):
        mine = {"mine": "nqueens {n} --threads {threads} --quiet"}
        rows = nqueens.bench(
            range(8, 10), engines="dfs-cpu", threads=[1, 2], external=mine, reference="mine", repeat=1, out="study"
        )
        frame = pandas.DataFrame(rows)
        self.assertEqual(frame.groupby("n")["count"].agg(list).to_dict(), {8: [92] * 4, 9: [352] * 4})
        self.assertTrue((frame.speedup_over_reference > 0).all())
        self.assertEqual(set(frame), {*pandas.read_csv("study/results.csv"), "samples"})
        self.assertEqual(nqueens.bench(saved="study", reference="mine"), rows)

    def test_a_list_of_sizes_and_a_programs_own_ways(self):
        rows = nqueens.bench(
            [4, 6],
            engines="mine",
            external={"mine": "sh -c 'echo 7 tries, $(({n} - 2)) found; exit 30'"},
            external_count={"mine": "{count} found"},
            external_status={"mine": 30},
        )
        self.assertEqual([(row["n"], row["count"]) for row in rows], [(4, 2), (6, 4)])

    def test_a_published_row_has_no_host(self):
        rows = nqueens.bench(saved=[Path(__file__).parents[1] / "data/bench-v1"])
        self.assertEqual(
            {(row["kind"] == "published", bool(row["host"])) for row in rows}, {(True, False), (False, True)}
        )

    def test_errors_are_raised(self):
        self.assertRaisesRegex(nqueens.InputError, "--engines", nqueens.bench, 8, engines="fast")
        self.assertRaises(nqueens.InputError, nqueens.bench, [])
        self.assertRaisesRegex(nqueens.Error, "the count is 92", nqueens.bench, 8, external={"wrong": "echo {n}"})
