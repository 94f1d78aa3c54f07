"""nqueens.pool on real Dask clusters, started by the recipe of the manual and held to the loopback interface."""

import hashlib
import os
import re
import signal
import ssl
import subprocess
import sys
from pathlib import Path
from unittest import mock

import nqueens
import nqueens.pool
import psutil
from distributed import Client, Security
from nqueens.pool.local import local_client

from command import CommandTest
from ledger import falsify, read_run, saved_units

Q20 = 39029188884
MANUAL = (Path(__file__).parents[2] / "docs/records.md").read_text().replace("\\\n", "")
POOL = [sys.executable, "-m", "nqueens.pool"]

signal.signal(signal.SIGINT, signal.default_int_handler)


def recipe(start):
    return next(line for line in MANUAL.splitlines() if line.startswith(start)).split()


class Cluster(CommandTest):
    def setUp(self):
        super().setUp()
        subprocess.run(recipe("openssl req"), cwd=self.folder, check=True, capture_output=True)
        self.start_scheduler()

    def start_quietly(self, words, **variables):
        streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        return self.launch([*words, "--host", "127.0.0.1"], env=os.environ | variables, **streams)

    def start_scheduler(self):
        file = self.folder / "scheduler.json"
        file.unlink(missing_ok=True)
        # So that Dask gives up on a task as soon as one worker dies under it.
        impatient = {"DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": "0"}
        words = [*recipe("dask scheduler"), "--port", "0", "--dashboard-address", "127.0.0.1:0"]
        self.scheduler = self.start_quietly([*words, "--scheduler-file", file.name], **impatient)
        self.wait_until(lambda: file.exists() and "}" in file.read_text())
        self.address = re.findall(r"tls://[\d.:]+", file.read_text())[0]

    def start_worker(self, **variables):
        words = [self.address if word.startswith("tls://") else word for word in recipe("dask worker")]
        return self.start_quietly([*words, "--no-nanny"], **variables)

    def start_count(self, words):
        reach = ["--scheduler", self.address, "--certificate", "pool.pem", "--threads", "1"]
        return self.launch([*POOL, *words.split(), *reach])

    def connect(self):
        pem = str(self.folder / "pool.pem")
        client = Client(self.address, security=Security(tls_ca_file=pem, tls_client_cert=pem))
        self.addCleanup(client.close)
        return client

    def wait_for_a_new_device(self):
        def devices():
            return sum(bool(file.values) for file in read_run(self.folder / "q"))

        before = devices()
        self.wait_until(lambda: devices() > before)

    def test_a_run_outlives_its_workers_its_client_and_its_scheduler(self):
        self.nqueens("20 --run q --shard 0/50")
        count = self.start_count("20 --run q")
        for _ in range(3):
            worker = self.start_worker()
            self.wait_for_a_new_device()
            worker.kill()
        self.start_worker()
        self.wait_for_a_new_device()
        count.kill()
        self.assertRegex(count.communicate()[1], r"worker tls://\S+ on \S+ is gone")

        count = self.start_count("20 --run q")
        self.wait_for_a_new_device()
        self.scheduler.kill()
        self.assertIn("lost the scheduler", self.finish(count, 3).stderr)
        self.assert_prints("20 --run q", Q20)
        units = saved_units(self.folder / "q")
        self.assertEqual(len(units), len(set(units)))

    def test_a_worker_that_joins_late_redoes_the_work_of_one_that_is_stopped(self):
        client, stopped = self.connect(), self.start_worker()
        late: list[object] = []

        def interfere(progress):
            if progress.done > 0 and not late:
                stopped.send_signal(signal.SIGSTOP)
                late.append(self.start_worker())

        with mock.patch("nqueens.pool.feeder._PATIENCE_SECONDS", 1), self.assertLogs("nqueens", "WARNING") as logs:
            self.assertEqual(nqueens.pool.count(18, client=client, threads=1, progress=interfere), 666090624)
        self.assertRegex("\n".join(logs.output), r"worker tls://\S+ on \S+ hangs")

    def test_a_worker_needs_no_open_port(self):
        client = self.connect()
        unreachable = ["--listen-address", "tls://127.0.0.1:0", "--contact-address", "tls://127.0.0.1:1", "--no-nanny"]
        words = [self.address if word.startswith("tls://") else word for word in recipe("dask worker")]
        self.launch([*words, *unreachable], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        run = self.folder / "q"
        self.assertEqual(nqueens.pool.count(14, run=run, client=client, progress=False), 365596)
        self.assertEqual(nqueens.pool.verify(run, client=client, progress=False).confirmed, 32)
        self.assertEqual(list(client.nthreads()), ["tls://127.0.0.1:1"])

    def test_workers_that_cannot_do_the_work_are_named_and_the_others_do_it(self):
        (self.folder / "shadow").mkdir()
        (self.folder / "shadow/nqueens.py").write_text("raise ModuleNotFoundError('No module named nqueens')")
        self.start_worker(PYTHONPATH=str(self.folder / "shadow"))
        self.start_worker()
        client = self.connect()
        client.wait_for_workers(2)

        def know_other_schemes():
            from nqueens import _core

            real = _core.Order
            _core.Order = lambda board, scheme, *rest: real(board, scheme + "-2", *rest)  # type: ignore[misc,assignment]

        client.run(know_other_schemes, on_error="ignore")
        sound: list[object] = []
        with self.assertLogs("nqueens", "WARNING") as logs:

            def start_a_sound_one(_):
                if not sound and any("waiting for a worker" in line for line in logs.output):
                    sound.append(self.start_worker())

            self.assertEqual(nqueens.pool.count(12, client=client, progress=start_a_sound_one), 14200)
        self.assertRegex("\n".join(logs.output), r'dropped the worker .*pip install "nqueens\[pool\]"')
        self.assertRegex("\n".join(logs.output), r"dropped the worker .*'split-2' .* needs a newer nqueens")

    def test_a_run_is_finished_and_audited_like_any_other(self):
        self.start_worker()
        client, run = self.connect(), self.folder / "q"
        options = {"client": client, "progress": False}
        self.assertIsNone(nqueens.pool.try_count(13, run=run, shard="1,3/4", transposed=True, **options).total)
        self.assertEqual(nqueens.status(run).unfinished_shards, (0, 2))
        self.assertEqual(nqueens.pool.count(13, run=run, **options), 73712)
        (part,) = nqueens.status(run).contributions
        binary = hashlib.sha256(Path(nqueens._core.__file__).with_name("libnqueens.so").read_bytes()).hexdigest()
        self.assertEqual((part.host, part.device), (os.uname().nodename, nqueens.devices().processor))
        self.assertEqual((part.engine, part.binary, part.units), ("split-cpu", binary, nqueens.status(run).units))
        self.assertEqual(nqueens.pool.count(nqueens.Board(8, queens="b4,d5"), method="dfs", **options), 2)
        self.assertRaises(nqueens.UnfinishedError, nqueens.pool.count, 26, time_limit="1s", **options)

        self.assertEqual(nqueens.pool.verify(run, sample=5, **options).confirmed, 5)
        (self.folder / "q.csv").write_text(nqueens.export(run).text)
        self.assertEqual(nqueens.pool.verify(self.folder / "q.csv", sample=None, **options).file_total, 73712)
        self.nqueens("12 --run false")
        unit = falsify(self.folder / "false")
        self.assertIn(f"mismatch: unit {unit}", self.finish(self.start_count("verify false --all"), 1).stderr)
        self.assert_prints("status false", 14200)

    def test_a_client_without_the_certificate_is_refused(self):
        worker = self.start_worker()
        self.connect().wait_for_workers(1)
        trusting = ssl.create_default_context(cafile=self.folder / "pool.pem")
        trusting.check_hostname = False
        no_certificate = mock.Mock(Security, get_connection_args=lambda _: {"ssl_context": trusting})
        for address, security in (
            (self.address, no_certificate),
            (self.address, Security.temporary()),
            (self.address.replace("tls", "tcp"), None),
        ):
            self.assertRaises(OSError, Client, address, security=security, timeout=1)
        self.assertEqual(self.finish(self.start_count("8")).stdout, "92\n")
        self.assertIsNone(worker.poll())
        # Dask's web pages have no TLS, so the recipe must keep them off the network.
        for command in "dask scheduler", "dask worker":
            self.assertIn("--dashboard-address 127.0.0.1:", " ".join(recipe(command)))


class LocalCluster(CommandTest):
    def test_it_listens_on_loopback_only_and_wants_a_certificate(self):
        with local_client(None) as client:
            processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
            listening = [one for process in processes for one in process.net_connections() if one.status == "LISTEN"]
            self.assertEqual({one.laddr[0] for one in listening}, {"127.0.0.1"})
            self.assertRaises(
                OSError, Client, client.scheduler_info()["address"], security=Security.temporary(), timeout=1
            )

    def test_the_shell_gets_the_commands_output_and_statuses(self):
        self.assertEqual(self.finish(self.launch([*POOL, "8", "--place", "b4,d5", "--quiet"])).stdout, "2\n")
        self.assertIn("from 0 to 32", self.finish(self.launch([*POOL, "33"]), 2).stderr)
        self.assertFalse(self.finish(self.launch([*POOL, "8", "--device", "cuda"]), 1).stdout)
        count = self.launch([*POOL, "22", "--run", "q"])
        self.wait_until(lambda: saved_units(self.folder / "q"))
        count.terminate()
        self.assertIn("the same command resumes", self.finish(count, 3).stderr)
