"""shards.sbatch, with stand-ins for Slurm's commands. ./dev slurm-test has the real ones."""

import os
import signal
import time
from pathlib import Path

from command import NQUEENS, CommandTest
from ledger import falsify, read_run, saved_units

SCRIPT = Path(__file__).parents[2] / "examples/slurm/shards.sbatch"


class JobScript(CommandTest):
    def stand_in(self, name, body, failing):
        """A command that notes each call, and fails at those whose numbers are given."""
        path = self.folder / name
        failure = f"""[[ " {failing} " == *" $(wc -l <{name}.calls) "* ]] && exit 1"""
        path.write_text(f'#!/usr/bin/env bash\necho "$*" >>{name}.calls\n{failure}\n{body}\n')
        path.chmod(0o755)

    def submit(self, seconds, squeue_fails="", scontrol_fails="", words="count 23 --run r"):
        end = int(time.time()) + 30 + seconds
        self.stand_in("squeue", f"if [[ $* == *%e ]]; then echo {end}; else echo RUNNING; fi", squeue_fails)
        self.stand_in("scontrol", "true", scontrol_fails)
        slurm = {"SLURM_ARRAY_JOB_ID": "7", "SLURM_ARRAY_TASK_ID": "0", "NQUEENS": NQUEENS}
        env = os.environ | slurm | {"PATH": f"{self.folder}:{os.environ['PATH']}"}
        return self.launch(["bash", str(SCRIPT), *f"1 {words} --device cpu --threads 1".split()], env=env)

    def test_sigterm_to_the_script_alone_ends_the_count(self):
        task = self.submit(200)
        self.wait_until(lambda: read_run(self.folder / "r"))
        task.send_signal(signal.SIGTERM)
        self.assertIn("the same command resumes", self.finish(task, 3).stderr)
        self.assertFalse((self.folder / "scontrol.calls").exists())

    def test_a_mismatch_ends_an_audits_task(self):
        self.nqueens("10 --run r")
        falsify(self.folder / "r")
        self.assertIn("mismatch", self.finish(self.submit(200, words="verify r --all"), 1).stderr)
        self.assertFalse((self.folder / "scontrol.calls").exists())

    def test_a_task_that_would_get_no_further_is_not_requeued(self):
        log = self.finish(self.submit(2, words="count 24 --method baseline --run r"), 3).stderr
        self.assertRegex(log, "(?s)a time limit should be at least .*giving up")
        (file,) = read_run(self.folder / "r")
        file.values[5] = 1
        file.write()
        self.assertIn("giving up", self.finish(self.submit(2, words="verify r"), 3).stderr)
        self.assertFalse((self.folder / "scontrol.calls").exists())

    def test_a_warning_signal_to_the_script_saves_and_requeues(self):
        task = self.submit(200)
        self.wait_until(lambda: saved_units(self.folder / "r"))
        task.send_signal(signal.SIGUSR2)
        self.assertIn("requeued at its time limit", self.finish(task).stderr)

    def test_failed_calls_do_not_end_the_chain_of_requeues(self):
        self.assertIn("requeued at its time limit", self.finish(self.submit(6, "1 3", "1")).stderr)
        self.assertEqual((self.folder / "scontrol.calls").read_text(), "requeue 7_0\n" * 2)
