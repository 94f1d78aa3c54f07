"""The wheel on two simulated GPUs."""

import signal
import sys

import nqueens

from command import CommandTest, gpusim


class Cards(CommandTest):
    def test_every_method_counts_on_the_card_that_is_named(self):
        self.assertEqual([(card.index, card.why_unusable) for card in nqueens.devices().cards], [(0, ""), (1, "")])
        for method in "split", "dfs", "baseline":
            result = nqueens.try_count(9, method=method, device="cuda:1")
            self.assertEqual((result.total, result.devices), (352, ("cuda:1",)))
        self.assertEqual(nqueens.count(nqueens.Board(8, queens="b4,d5"), device="cuda"), 2)
        self.assertRaises(nqueens.InputError, nqueens.count, 8, device="cuda:2")

    def test_the_command_has_the_cards_too(self):
        (row,) = nqueens.bench(8, engines="split-cuda", repeat=1, budget="1h")
        self.assertEqual((row["count"], row["gpus"], row["simulated"]), (92, 2, True))

    def test_a_dropped_card_is_a_warning(self):
        program = "import nqueens; print(nqueens.count(12, device='cuda'))"
        done = self.finish(self.launch([sys.executable, "-c", program], env=gpusim(fail_launch="1@0")))
        self.assertEqual(done.stdout, "14200\n")
        self.assertIn("cuda:0", done.stderr)

    def test_a_card_that_hangs_keeps_neither_ctrl_c_nor_the_exit_waiting(self):
        program = """
import ctypes, nqueens, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
libc = ctypes.CDLL(None)
libc.on_exit(libc.pause, None)  # as the driver's exit handler waits for the GPU
try:
    nqueens.count(12, device="cuda:0", progress=lambda it: it.seconds > 1 and print(flush=True))
except KeyboardInterrupt:
    print("interrupted")
    raise SystemExit(7)"""
        process = self.launch([sys.executable, "-c", program], env=gpusim(slow="1000000@0"))
        assert process.stdout
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        self.assertIn("interrupted", self.finish(process, 7).stdout)
