"""What ptxas made of the kernels, run on gpusim's timed SM."""

import re
import subprocess
import tempfile
from pathlib import Path

from command import STATS, CommandTest, gpusim
from known import known

CARDS = ("rtx5090", "rtx4090", "h100", "a100")
SPLIT = "split_search"
TESTS = Path(__file__).resolve().parents[1]


class KnownValues(CommandTest):
    def expect(self, words, value, kernel, tuning=""):
        for card in CARDS:
            with self.subTest(card=card, words=words, tuning=tuning):
                env = gpusim(card=card, stats=STATS) | {"NQUEENS_TUNING": tuning}
                self.assert_prints(f"{words} --device cuda", value, env=env)
                self.assertTrue(any(kernel in launch["kernel"] and launch["cycles"] for launch in self.launches()))

    def expect_term(self, table, n, rows, tuning=""):
        self.expect(f"part {n} --rows {rows}", f"{rows} {known(table, 'term', rows=rows)}", SPLIT, tuning)

    def test_whole_boards_with_whole_tables_and_with_halves(self):
        for n in (11, 12):
            self.expect(n, known("counts", "total", n=str(n)), SPLIT)
            self.expect(n, known("counts", "total", n=str(n)), SPLIT, "split.halves=1,split.block=64")

    def test_wide_boards(self):
        self.expect_term("row_sets", 24, "392181")
        self.expect_term("row_sets", 24, "3dccb6", "split.block=768,split.list=256")
        self.expect_term("wide_row_sets", 32, "7bfb0001")
        self.expect("part 25 --rings c910cf", f"c910cf {known('rings', 'value', name='c910cf')}", SPLIT)
        self.expect("part 28 --rings ccc333", f"ccc333 {known('rings', 'value', name='ccc333')}", SPLIT)

    def test_transposed(self):
        for n in (11, 12):
            self.expect(f"{n} --transposed", known("counts", "total", n=str(n)), SPLIT)
        value = known("transposed", "transposed", name="633")
        self.expect("part 16 --rings 633 --transposed", f"633 {value}", SPLIT, "split.halves=1")

    def test_split_on_a_board(self):
        self.expect("10 --place c10 --method split", known("first_row", "count", n="10", column="3"), SPLIT)

    def test_baseline(self):
        self.expect("10 --method baseline", known("counts", "total", n="10"), "baseline_search")

    def test_dfs(self):
        self.expect("13 --method dfs", known("counts", "total", n="13"), "dfs_search<false")
        self.expect("8 --place b4,d5 --method dfs", 2, "dfs_search<true")
        on_cpu = self.nqueens("14 --place b1 --device cpu").stdout.strip()
        self.expect("14 --place b1 --depth 0", on_cpu, "dfs_search<true")


class TheTimedMode(CommandTest):
    program = benchmarks = ""

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.program, cls.benchmarks = f"{folder.name}/timed", f"{folder.name}/microbenchmarks"
        nvcc, sources = ["nvcc", "-std=c++20", "-cudart=shared"], TESTS.parent / "tools/gpusim"
        subprocess.run([*nvcc, "-arch=sm_90", sources / "selftest/timed.cu", "-o", cls.program], check=True)
        both = ["-gencode=arch=compute_90,code=[compute_90,sm_90]", "-gencode=arch=compute_120,code=sm_120"]
        subprocess.run([*nvcc, *both, sources / "microbenchmarks.cu", "-o", cls.benchmarks], check=True)

    def run_case(self, case, status=0, card="h100"):
        env = gpusim(card=card, stats=STATS)
        return self.finish(self.launch([self.program, case], env=env), status)

    def test_an_unknown_instruction_stops_it_by_name(self):
        self.assertRegex(self.run_case("unknown_instruction", 70).stderr, "unimplemented machine instruction `FMUL.RZ")

    def test_a_card_without_machine_code_stops_it(self):
        self.assertIn("needs machine code for sm_120", self.run_case("latency", 70, "rtx5090").stderr)

    def test_it_reports_a_spill_and_a_divergence_check(self):
        for case in ("spill", "divergence_check"):
            self.run_case(case)
        flaws = [(launch["spilled_bytes"] > 0, launch["divergence_checks"] > 0) for launch in self.launches()]
        self.assertEqual(flaws, [(True, False), (False, True)])

    def microbenchmarks(self, card):
        printed = self.finish(self.launch([self.benchmarks], env=gpusim(card=card))).stdout
        rows = re.findall(r"^(\S.*?)((?: +\d+\.\d+)+)$", printed, re.M)
        return {name: [round(float(figure)) for figure in figures.split()] for name, figures in rows}

    def test_barriers_and_shared_loads_take_what_was_published_of_an_h100(self):
        cycles = self.microbenchmarks("h100")
        barriers = [cycles[f"barrier, {warps}"] for warps in ("1 warp", "4 warps", "16 warps", "32 warps")]
        self.assertEqual(barriers, [[14], [20], [44], [76]])
        self.assertEqual(cycles["shared load"], [23])

    def test_the_microbenchmarks_give_back_the_constants_as_the_readme_says(self):
        for card, request, l2, dram in (("h100", 1, 260, 520), ("rtx5090", 2, 350, 750)):
            expected = {
                "shared atomic": [38 + 2],
                "shuffle": [26],
                "popcount": [18],
                "load from the L1": [33 + 2],
                "load from the L2": [l2 + 2],
                "load from DRAM": [dram + 2],
                "global atomic": [l2 + 60 + 6],
                "loads": [request, 2, 4, 32, request],
                "stores": [request, 2, 4, 32, request],
                "atomic additions": [request, 2, 4, 32, 32],
                "atomic increments": [request, 2, 4, 32, request],
                "loads of 16 bytes": [4],
            }
            cycles = self.microbenchmarks(card)
            for name, figures in expected.items():
                for found, wanted in zip(cycles[name], figures):
                    self.assertAlmostEqual(found, wanted, delta=wanted // 200, msg=f"{card}: {name}")

    def test_a_chain_pays_its_latency_and_other_warps_run_meanwhile(self):
        self.run_case("latency")
        one, four = (launch["cycles"] / 1024 for launch in self.launches())
        self.assertTrue(26 <= one <= 30, one)
        self.assertAlmostEqual(four / one, 1, delta=0.05)
