"""Counts a board on a pool of Slurm jobs, through dask-jobqueue. Run it where it may live for the whole count.

python pool.py 30 --run q30 --jobs 64
"""

import argparse
import logging
import tempfile

import nqueens.pool
from dask_jobqueue import SLURMCluster
from distributed import Client, Security

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("n", type=int)
parser.add_argument("--run", required=True, help="the run's folder, which only this process needs")
parser.add_argument("--transposed", action="store_true")
parser.add_argument("--jobs", type=int, required=True, help="how many to keep running or queued")
parser.add_argument("--gpus", type=int, default=1, help="for each job")
parser.add_argument("--time", default="4:00:00", help="the limit of each job")
parser.add_argument("--partition")
parser.add_argument("--interface", help="the network between this machine and the nodes, such as ib0")
arguments = parser.parse_args()
logging.getLogger("nqueens").addHandler(logging.StreamHandler())

with (
    # The jobs read the pool's key from this private folder, so the nodes must see the current one.
    tempfile.TemporaryDirectory(dir=".") as keys,
    SLURMCluster(
        cores=2,
        processes=1,
        memory="4GB",
        queue=arguments.partition,
        walltime=arguments.time,
        interface=arguments.interface,
        job_extra_directives=[f"--gpus={arguments.gpus}"] if arguments.gpus else [],
        # A Dask port runs anyone's code. Its web pages have no TLS, so they stay on loopback.
        security=Security.temporary(),
        shared_temp_directory=keys,
        scheduler_options={"dashboard_address": "127.0.0.1:0"},
        worker_extra_args=["--nthreads", "1", "--memory-limit", "0", "--dashboard-address", "127.0.0.1:0"],
    ) as cluster,
    Client(cluster) as client,
):
    # This replaces the jobs that reach their time limit or are cancelled.
    cluster.adapt(minimum_jobs=arguments.jobs, maximum_jobs=arguments.jobs)
    print(nqueens.pool.count(arguments.n, run=arguments.run, transposed=arguments.transposed, client=client))
