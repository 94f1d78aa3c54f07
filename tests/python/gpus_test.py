"""The wheel on two simulated GPUs."""

import signal
import sys
from unittest import mock

import nqueens
from nqueens.calls import wait
from nqueens.pool.feeder import feeding

from command import CommandTest, gpusim
from ledger import read_run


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

    def test_triples_get_the_same_answers_as_on_the_cpu(self):
        on_cpu, on_gpus = (
            [
                row
                for chunk in nqueens.triples(9, 3, completions=True, nodes=True, device=device)
                for row in chunk.tolist()
            ]
            for device in ("cpu", "cuda")
        )
        self.assertEqual(on_gpus, on_cpu)

    def test_a_local_pool_has_a_worker_for_each_gpu_and_drops_one_that_miscalculates(self):
        def pool(words, status, **faults):
            command = [sys.executable, "-m", "nqueens.pool", *words.split()]
            return self.finish(self.launch(command, env=gpusim(**faults)), status)

        self.assertEqual(pool("10 --run sound", 0).stdout, "724\n")
        devices = {file.header["device"] for file in read_run(self.folder / "sound") if file.values}
        self.assertEqual(len(devices), 2)
        done = pool("10 --run faulty", 0, flip_every="1@1")
        self.assertEqual(done.stdout, "724\n")
        (dropped,) = {device for device in devices if device in done.stderr}
        self.assertNotIn(dropped, [file.header["device"] for file in read_run(self.folder / "faulty")])
        self.assertIn("no worker is left", pool("10 --device cuda:1", 1, flip_every="1@1").stderr)

    def test_a_worker_gets_tasks_for_each_of_its_gpus(self):
        with mock.patch("nqueens.pool.local._gpus", return_value={"both": "0,1"}), feeding(None, {}) as feeder:
            settings = nqueens._core.Options()
            settings.use_pool()
            in_hand = []
            call = nqueens._core.count(nqueens._core.Board(11), settings)
            self.assertEqual(wait(call, {"progress": lambda _: in_hand.append(len(feeder._out))}, feeder.attend), 2680)
        self.assertEqual(max(in_hand), 6)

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
