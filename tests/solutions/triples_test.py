import itertools
import re
import subprocess

from command import NQUEENS, CommandTest
from known import known


def textbook(n, rows, masks=(0, 0, 0)):
    """Every node down to so many rows further, with the rows that are then left."""
    yield masks, rows
    row, ld, rd = masks
    for pos in (1 << column for column in range(n) if rows and not (row | ld | rd) >> column & 1):
        yield from textbook(n, rows - 1, (row | pos, (ld | pos) << 1 & (1 << n) - 1, (rd | pos) >> 1))


class Triples(CommandTest):
    def rows(self, words):
        return [tuple(map(int, line.split(","))) for line in self.nqueens(f"triples {words}").stdout.splitlines()[1:]]

    def test_they_are_the_textbooks_with_its_solutions_and_nodes(self):
        for n, depth in (0, 0), (1, 1), (3, 3), (8, 0), (8, 3), (7, 7), (9, 7):
            expected = []
            for masks in (masks for masks, left in textbook(n, depth) if left == 0):
                below = [left for _, left in textbook(n, n - depth, masks)]
                expected.append((*masks, 1, below.count(0), len(below) - 1))
            self.assertEqual(self.rows(f"{n} --depth {depth} --completions --nodes"), expected, (n, depth))
        self.assert_prints("triples 4 --depth 0 --nodes", "row,ld,rd,weight,nodes\n0,0,0,1,16")

    def test_the_masks_are_those_of_the_trace(self):
        row, ld, rd = re.findall(r"^([01]+) +([01]+) +([01]+)", self.nqueens("trace 32 --limit 4").stdout, re.M)[-1]
        self.assertEqual(self.rows("32 --depth 3 --limit 1"), [(int(row, 2), int(ld, 2), int(rd, 2), 1)])
        self.assertEqual(self.rows("32 --depth 1")[-1], (2**31, 0, 2**30, 1))

    def test_the_weighted_completions_add_up_to_the_count(self):
        for n, symmetry in itertools.product((1, 2, 5, 8, 9, 12), ("none", "mirror")):
            for depth in {0, 1, min(2, n), n // 2, n}:
                rows = self.rows(f"{n} --depth {depth} --symmetry {symmetry} --completions")
                self.assertEqual(
                    sum(row[3] * row[4] for row in rows), int(known("counts", "total", n=str(n))), (n, depth, symmetry)
                )
        for n in 8, 9:
            self.assertEqual(2 * len(self.rows(f"{n} --depth 3 --symmetry mirror")), len(self.rows(f"{n} --depth 3")))

    def test_a_shard_and_a_limit_cut_the_list(self):
        whole = self.rows("10 --depth 3 --completions")
        self.assertEqual(self.rows("10 --depth 3 --completions --shard 2/5"), whole[2::5])
        self.assertEqual(self.rows("10 --depth 3 --completions --shard 2/5 --limit 7"), whole[2::5][:7])

    def test_an_endless_list_ends_with_its_reader(self):
        for words in "32 --depth 16", "32 --depth 20 --completions":
            done = subprocess.run(f"{NQUEENS} triples {words} | head -n 3", shell=True, capture_output=True, text=True)
            self.assertEqual((len(done.stdout.splitlines()), done.stderr), (3, ""))

    def test_bad_input_prints_nothing(self):
        self.assert_fails("triples 8", 2, "--depth")
        self.assert_fails("triples 8 --depth 9", 2, "from 0 to 8")
        self.assert_fails("triples 8 --depth 2 --symmetry full", 2, "none or mirror")
        self.assert_fails("triples 8 --depth 2 --nodes --device cuda", 1, "")
