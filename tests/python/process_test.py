"""How a Python process that counts begins and ends."""

import signal
import subprocess
import sys

import nqueens

from command import CommandTest

# A shell's background job ignores SIGINT, and so would its children.
signal.signal(signal.SIGINT, signal.default_int_handler)


class Process(CommandTest):
    def python(self, program):
        return self.launch([sys.executable, "-c", f"import nqueens, os, sys, threading\n{program}"])

    def interrupt(self, process):
        process.send_signal(signal.SIGINT)
        self.assertIn("KeyboardInterrupt", self.finish(process, -signal.SIGINT).stderr)

    def test_ctrl_c_leaves_a_run_saved(self):
        def saved():
            return nqueens.status(self.folder / "q").units_done if any(self.folder.glob("q/*.ledger")) else 0

        process = self.python("nqueens.count(22, run='q', threads=1)")
        self.wait_until(saved)
        self.interrupt(process)
        status = nqueens.status(self.folder / "q")
        self.assertEqual((status.units_done > 0, status.damaged_files, status.total), (True, 0, None))

    def test_ctrl_c_leaves_the_rows_of_a_benchmark(self):
        process = self.python("nqueens.bench(engines='baseline', budget='1h', out='study')")
        self.wait_until((self.folder / "study/results.json").exists)
        self.interrupt(process)
        self.assertIn('"state": "interrupted"', (self.folder / "study/results.json").read_text())

    def test_a_bar_shows_the_time_left(self):
        process, shown = self.python("nqueens.count(22, progress=True)"), ""
        while "left" not in shown:
            shown = process.stderr.readline()
            self.assertTrue(shown)
        self.assertRegex(shown, r"%.*\d:\d\d left")

    def test_the_interpreter_ends_cleanly_beside_unfinished_calls(self):
        program = """
started = threading.Event()
threading.Thread(target=lambda: nqueens.try_count(26, progress=lambda _: started.set()), daemon=True).start()
listing = nqueens.solutions(20)
next(listing), started.wait()
sys.exit(7)"""
        self.assertEqual(self.finish(self.python(program), 7).stderr, "")

    def test_the_command_ends_quietly_when_its_reader_does(self):
        listed = subprocess.run("nqueens list 16 | head -1", shell=True, capture_output=True, text=True)
        self.assertEqual((len(listed.stdout.splitlines()), listed.stderr), (1, ""))
