"""The kit's check, as this build installs it, on gpusim and with no program on PATH."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from command import CommandTest, gpusim

# What the real tools print, in the forms that their manuals give.
CLEAN = """case $2 in
  racecheck) echo '========= RACECHECK SUMMARY: 0 hazards displayed (0 errors, 0 warnings)' ;;
  *) echo '========= ERROR SUMMARY: 0 errors' ;;
esac"""
RACE = "echo '========= Warning: Race reported between Write access at split_search()+0xf0'"
COUNTERS = """echo '    smsp__issue_active.avg.pct_of_peak_sustained_active     %   61.25'
echo '    l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum                     1,234'
echo '    sm__maximum_warps_per_active_cycle_pct                      %   37.50'
echo '    sm__warps_active.avg.pct_of_peak_sustained_elapsed          %   36.08'
echo something else"""
HANG = f"{shutil.which('sleep')} 1000"


class Check(CommandTest):
    kit = Path()

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.kit = Path(folder.name, "the kit")
        install = [os.environ["CMAKE"], "--install", os.environ["BUILD"], "--component", "kit", "--prefix"]
        subprocess.run([*install, str(cls.kit)], check=True, stdout=subprocess.DEVNULL)

    def check(self, words, status=0, **settings):
        command = [shutil.which("bash") or "bash", str(self.kit / "check"), "--out", ".", *words.split()]
        done = self.finish(self.launch(command, env=gpusim(**settings) | {"PATH": str(self.folder)}), status)
        if status != 2:
            self.assertEqual((self.folder / "report.md").read_text(), done.stdout)
        return done.stdout + done.stderr

    def add_tool(self, name, body):
        (self.folder / name).write_text(f"#!/bin/sh\n{body}\n")
        (self.folder / name).chmod(0o755)

    def test_counts_are_timed_and_a_simulated_card_is_named(self):
        report = self.check("--only counts,machine --seconds 115")
        self.assertRegex(report, r"(?s)SIMULATED.*machine: passed.*split n=12 .* s .*dfs +n=12 .*counts: passed")

    def test_energy_is_read_from_nvml(self):
        self.assertRegex(
            self.check("--only energy --seconds 60", nvml="no-driver"), "(?s)split-cuda.*Driver Not Loaded"
        )

    def test_programs_look_for_libraries_in_the_kit_alone(self):
        programs = [*self.kit.glob("bin/*"), *self.kit.glob("tests/*")]
        listing = subprocess.check_output(["readelf", "--dynamic", *programs, *self.kit.glob("lib/*")], text=True)
        self.assertEqual(re.findall(r"PATH\).*\[(.*)\]", listing), ["$ORIGIN/../lib"] * len(programs))

    def test_the_microbenchmarks_reach_the_report(self):
        report = self.check("--only microbenchmarks --seconds 9000")
        self.assertRegex(report, r"(?s)barrier, 32 warps +\d.*atomic increments +\d.*microbenchmarks: passed")

    def test_a_profile_has_the_prediction_for_that_card_and_the_weight_of_its_tail(self):
        self.add_tool("ncu", COUNTERS)
        report = self.check("--only profile", cc="12.0", sms=170)
        self.assertRegex(report, r"split n=24 +simulated for rtx5090: [\d.]+ s, issue use .*\n +smsp__issue_active")
        self.assertRegex(report, "bank_conflicts.* 1,234\nThe launch kept the GPU 96% full")
        self.assertNotIn("something else", report)
        self.assertIn("launch 28 split 1360e9", (self.folder / "log.txt").read_text())
        self.assertNotIn("simulated for", self.check("--only profile", cc="12.0", sms=84))

    def test_a_profile_without_figures_fails(self):
        for line in ("==WARNING== No kernels were profiled.", "smsp__issue_active.avg.pct_of_peak % n/a"):
            self.add_tool("ncu", f"echo '{line}'")
            self.assertRegex(self.check("--only profile", 1), f"(?s){line}.*profile: FAILED")

    def test_a_faulty_card_fails_its_section_and_the_rest_go_on(self):
        self.add_tool("ncu", COUNTERS)
        report = self.check("--only counts,profile", 1, flip_copy=1)
        self.assertRegex(report, "(?s)checksum.*counts: FAILED.*profile: passed")

    def test_a_tool_that_is_missing_or_refuses_the_card_is_named(self):
        if not Path("/usr/local/cuda/bin/ncu").exists():
            self.assertRegex(self.check("--only profile"), "(?s)ncu is not on PATH.*profile: not run")
        self.add_tool(
            "compute-sanitizer", "echo Error: Device not supported; echo Program hit cudaErrorUnknown; exit 1"
        )
        self.add_tool("ncu", "echo ==ERROR== ERR_NVGPUCTRPERM; echo ==WARNING== No kernels were profiled.")
        report = self.check("--only sanitizer,profile")
        self.assertRegex(report, "(?s)Device not supported.*sanitizer: not run.*ERR_NVGPUCTRPERM.*profile: not run")

    def test_a_sanitizer_passes_only_with_a_clean_summary(self):
        self.add_tool("compute-sanitizer", CLEAN)
        self.assertIn("sanitizer: passed", self.check("--only sanitizer"))
        warning = "echo '========= RACECHECK SUMMARY: 1 hazard displayed (0 errors, 1 warning)'"
        for racecheck in (warning, "true", f"{CLEAN}; exit 1"):
            self.add_tool("compute-sanitizer", f"if [ $2 = racecheck ]; then {racecheck}; else {CLEAN}; fi")
            self.assertRegex(self.check("--only sanitizer", 1), "(?s)racecheck\n.*FAILED with.*sanitizer: FAILED")

    def test_a_race_fails_a_run_that_never_reaches_its_summary(self):
        self.add_tool("compute-sanitizer", f"if [ $2 = racecheck ]; then {RACE}; {HANG}; else {CLEAN}; fi")
        self.assertRegex(self.check("--only sanitizer --seconds 30", 1), "(?s)Race reported.*sanitizer: FAILED")

    def test_a_slow_sanitizer_leaves_the_others_their_time(self):
        for slow in ("memcheck", "synccheck", "racecheck"):
            self.add_tool("compute-sanitizer", f"if [ $2 = {slow} ]; then {HANG}; else {CLEAN}; fi")
            self.assertEqual(self.check("--only sanitizer --seconds 45", 3).count("SUMMARY: 0"), 4, slow)

    def test_a_card_that_hangs_runs_out_of_time(self):
        self.assertIn("values: out of time", self.check("--only values --seconds 10", 3, slow="1000000@0"))

    def test_bad_options_are_refused(self):
        for words, phrase in (("--only value", "no section"), ("--seconds 0", "whole"), ("--only", "needs a value")):
            self.assertIn(phrase, self.check(words, 2))
