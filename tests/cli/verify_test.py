"""Verifying a run's folder."""

import json
import os
import shutil

from command import CommandTest
from ledger import LedgerFile, falsify, read_run, saved_units


class Audit(CommandTest):
    def verified(self, run):
        return [file for file in read_run(self.folder / run) if file.header["role"] == "verify"]

    def sample(self, words):
        shutil.copytree(self.folder / "r", self.folder / "copy")
        self.nqueens(f"verify copy {words}")
        units = {unit for file in self.verified("copy") for unit in file.values}
        shutil.rmtree(self.folder / "copy")
        return units

    def add_file(self, values, **header):
        """To the run r, as if another device had written it."""
        name = f"added{len(read_run(self.folder / 'r'))}"
        header = read_run(self.folder / "r")[0].header | header | {"id": name}
        LedgerFile(self.folder / "r" / f"{name}.ledger", header, values).write()

    def count_on_a_faulty_gpu(self, job, wrong_units=1):
        """Returns the right total, and the right and the stored values."""
        total = self.nqueens(f"{job} --run r --device cpu").stdout.strip()
        (file,) = read_run(self.folder / "r")
        right = dict(file.values)
        for unit in sorted(right, key=right.__getitem__)[-wrong_units:]:
            file.values[unit] += 8
        file.header |= {"engine": "split-cuda", "device": "Faulty GPU"}
        file.write()
        return total, right, file.values

    def status(self, status=0):
        return json.loads(self.nqueens("status r --json", status).stdout)

    def test_the_sample_is_random_and_its_seed_draws_it_again(self):
        self.nqueens("14 --run r")
        self.assertEqual(len(self.sample("--sample 9")), 9)
        self.assertNotEqual(self.sample("--sample 9"), self.sample("--sample 9"))
        (self.folder / "file").write_text(self.nqueens("export r").stdout)
        self.assertEqual(len({json.loads(self.nqueens("verify file --json").stdout)["seed"] for _ in range(3)}), 3)
        log = self.nqueens("verify r --sample 9 --quiet").stderr
        self.assertIn("over 59% of the stated total", log)
        drawn = {unit for file in self.verified("r") for unit in file.values}
        for file in self.verified("r"):
            file.path.unlink()
        self.assertEqual(self.sample(f"--sample 9 --seed {log.split('--seed ')[1].split()[0]}"), drawn)

    def test_a_sample_is_not_spent_on_empty_units(self):
        self.nqueens("13 --run r")
        (file,) = read_run(self.folder / "r")
        empty = {unit for unit, value in file.values.items() if value == 0}
        self.assertLess(len(self.sample("--sample 50 --seed 1") & empty) / 50, len(empty) / len(file.values) / 2)

    def test_verify_takes_the_plain_search_and_resumes(self):
        for n in (12, 13):
            self.nqueens(f"{n} --run {n}")
            units = saved_units(self.folder / str(n))
            self.assertIn("predicted time", self.nqueens(f"verify {n} --all --shard 1/3 --device cpu").stderr)
            done = len(units[1::3])
            self.assertEqual(
                self.nqueens(f"verify {n} --all --device cpu").stdout,
                f"recomputed {len(units) - done} units: {len(units) - done} equal, 0 different\n"
                f"inherited {done} units from the folder, with no new computation\n",
            )
            self.assertEqual({file.header["engine"] for file in self.verified(str(n))}, {"split-cpu-search"})
            self.assertEqual(saved_units(self.folder / str(n)), sorted(units * 2))

    def test_a_sample_is_computed_afresh_whatever_the_folder_claims(self):
        _, _, stored = self.count_on_a_faulty_gpu("12 --block b1 --method split", wrong_units=10**6)
        self.add_file(stored, engine="split-cpu", device="A CPU", role="verify")
        found = json.loads(self.nqueens("verify r --all --device cpu --json").stdout)
        self.assertEqual((found["compared"], found["inherited"]), (0, len(stored)))
        self.assertIn("5 units: 0 equal, 5 different", self.nqueens("verify r --sample 5 --device cpu", 1).stdout)

    def test_another_host_or_an_unknown_engine_only_repeats(self):
        self.nqueens("12 --run r")
        values = read_run(self.folder / "r")[0].values
        self.add_file(values, host="another", engine="split-cpu-unshared", role="verify")
        self.add_file(values, engine="Split-cpu", role="verify")
        status = self.status()
        self.assertEqual((status["units_confirmed"], status["units_repeated"]), (0, len(values)))
        self.assertNotIn("units_confirmed_by_engine", status)
        self.nqueens("report r --out out")
        self.assertIn("**not confirmed**", (self.folder / "out/report.md").read_text())

    def test_every_method_has_a_second_opinion_on_the_same_cpu(self):
        for index, job in enumerate(
            (
                "10 --method dfs",
                "10 --method dfs --symmetry none",
                "10 --place b4",
                "1 --place a1",
                "0 --method baseline",
                "8 --block b1 --method baseline",
            )
        ):
            self.nqueens(f"{job} --run {index} --device cpu")
            found = json.loads(self.nqueens(f"verify {index} --all --device cpu --json").stdout)
            units = len(set(saved_units(self.folder / str(index))))
            self.assertEqual((found["passed"], found["compared"], found["confirmed"]), (True, units, units))

    def test_verify_outlives_the_reader_of_its_log(self):
        self.nqueens("12 --run r")
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        self.assertIn(" 0 different", self.nqueens("verify r --all --device cpu", stderr=writer).stdout)

    def test_a_value_that_no_board_has_is_damage(self):
        self.nqueens("10 --place b4 --run r")
        falsify(self.folder / "r", 10**30)
        self.assertIn("damaged record", self.assert_prints("10 --place b4 --run r", 72))

    def test_verify_finds_the_board_and_method_in_the_folder(self):
        for index, job in enumerate(("9 --method dfs --symmetry mirror", "8 --place b4", "7 --method baseline")):
            self.nqueens(f"{job} --run {index}")
            self.assertIn(" 0 different", self.nqueens(f"verify {index} --all --device cpu").stdout)

    def test_verifying_all_of_an_unfinished_run_is_unfinished(self):
        self.nqueens("12 --run r --shard 0/2")
        self.nqueens("verify r --all --device cpu", 3)

    def test_a_machine_with_no_gpu_settles_a_dispute_and_still_reports_it(self):
        for index, job in enumerate(("12", "11", "10 --place b4 --method dfs", "9 --method baseline")):
            total = self.nqueens(f"{job} --run {index} --device cpu").stdout.strip()
            unit = falsify(self.folder / str(index))
            log = self.nqueens(f"verify {index} --all --device cpu", 1).stderr
            self.assertRegex(log, f"settled as .*unit {unit} .*Faulty Card")
            self.assert_prints(f"status {index}", total)
            self.nqueens(f"verify {index} --all --device cpu")
            self.assertIn("1 different", self.nqueens(f"verify {index} --sample 9999 --device cpu", 1).stdout)

    def test_one_kernel_does_not_outvote_the_cpu_under_any_name(self):
        total, right, stored = self.count_on_a_faulty_gpu("12 --block b1 --method split")
        self.add_file(stored, engine="split-cuda-unshared", role="verify")
        self.add_file(stored, device="A second GPU", role="verify")
        self.assertIn("1 different", self.nqueens("verify r --all --device cpu", 1).stdout)
        self.assert_prints("status r", total)
        self.assertEqual(self.status()["units_confirmed"], len(right))

    def test_a_dispute_blocks_the_total_and_says_what_settles_it(self):
        total, right, _ = self.count_on_a_faulty_gpu("12")
        self.assert_fails("status r", 1, "differs from the published")
        self.add_file(right, engine="split-cpu-unshared", device="A CPU")
        self.assert_fails("status r", 3, "in dispute unit")
        self.nqueens("export r", 3)
        self.assert_fails("12 --run r --device cpu", 1, "verify --device cpu gives two")
        self.nqueens("verify r --sample 1 --device cpu", 1)
        self.assert_prints("status r", total)

    def test_the_other_units_of_a_gpu_that_was_proved_wrong_are_computed_again(self):
        job = "12 --block b1 --method split"
        total, right, stored = self.count_on_a_faulty_gpu(job, wrong_units=3)
        caught = max(right, key=stored.__getitem__)
        for engine in ("split-cpu", "split-cpu-search"):
            self.add_file({caught: right[caught]}, engine=engine, device="A CPU", role="verify")
        self.assert_fails("status r", 3, "Faulty GPU of")
        status = self.status(3)
        self.assertEqual((status["units_done"], status["units_distrusted"]), (1, len(right) - 1))
        self.assertIn("# unfinished", self.nqueens("export r", 3).stdout)
        self.assert_fails(f"{job} --run r --device cpu", 1, "verify --device cpu")
        self.assertEqual(len(self.status(3)["disputed"]), 2)
        self.nqueens("verify r --device cpu", 1)
        self.assert_prints(f"{job} --run r", total)

    def test_a_lone_cpu_that_was_proved_wrong_still_finishes_its_run(self):
        self.nqueens("12 --run r --shard 0/2")
        (file,) = read_run(self.folder / "r")
        unit = max(file.values, key=file.values.__getitem__)
        self.add_file({unit: file.values[unit] + 8})
        self.nqueens("verify r --sample 1 --device cpu", 1)
        self.assert_fails("12 --run r --device cpu", 1, "verify --all")
        self.nqueens("verify r --all --device cpu")
        self.assert_prints("status r", 14200)

    def test_against_an_export(self):
        self.nqueens("12 --run ours")
        self.nqueens("12 --run theirs --threads 1")
        path = self.folder / "theirs.csv"
        export = self.nqueens("export theirs").stdout
        path.write_bytes(export.replace("\n", "\r\n").encode())
        self.assertIn(" 0 different", self.nqueens("verify ours --against theirs.csv").stdout)
        path.write_text(export[: export.rindex("\n", 0, 200)])
        self.assert_fails("verify ours --against theirs.csv", 2, "digest")
        unit = falsify(self.folder / "theirs")
        path.write_text(self.nqueens("export theirs", 1).stdout)
        self.assertIn(f"mismatch: unit {unit} ", self.nqueens("verify ours --against theirs.csv", 1).stderr)
        self.nqueens("11 --run other")
        self.assert_fails("verify other --against theirs.csv", 2, "belongs to n=12")
        self.assert_fails("verify other --against missing.csv", 2, "No such file")

    def test_against_colorsplits_chunks(self):
        self.nqueens("26 --run r --shard 999999/1000000 --device cpu")
        (self.folder / "good").write_text("2046 19384 12 ok\n4095 0 0 ok\n")
        self.assertIn("the engine, not the ledger", self.nqueens("verify r --against good --device cpu").stdout)
        (self.folder / "bad").write_text("2046 19392\n")
        self.assertIn("chunk 2046 is 19392", self.nqueens("verify r --against bad --device cpu", 1).stderr)

    def test_every_chunk_of_an_odd_board_is_set_against_the_ledger(self):
        self.nqueens("13 --run r")
        (self.folder / "chunks").write_text(self.nqueens(f"part 13 --chunk {','.join(map(str, range(4096)))}").stdout)
        self.assertIn("4096 chunks: 4096 equal", self.nqueens("verify r --against chunks").stdout)
        unit = falsify(self.folder / "r")
        self.assertIn(f"mismatch: chunk {unit} ", self.nqueens("verify r --against chunks", 1).stderr)

    def test_against_pnqueenss_row_sets(self):
        self.nqueens("24 --run r --shard 999999/1000000 --device cpu")
        for count, status in ((448122, 0), (448130, 1)):
            records = f"n,rowset_hex,weight,count,even_leaves,odd_leaves\n24,00392181,4,{count},3486604,50718\n"
            (self.folder / "rows.csv").write_text(records)
            done = self.nqueens("verify r --against rows.csv --device cpu", status)
        self.assertIn("row set 392181 is 448130", done.stderr)
