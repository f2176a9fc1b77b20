"""How jobs over many files scale: `python -m benchmarks.jobs`. Needs Dask, and a Unix."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from distributed import Client, LocalCluster

import tsvista as tv


def recordings(folder, count, length):
    folder.mkdir()
    rng = np.random.default_rng(0)
    for at in range(count):
        np.savetxt(
            folder / f"{at}.csv",
            rng.normal(size=(length, 2)),
            "%.6f",
            ",",
            header="a,b",
            comments="",
        )
    return folder


def command(*arguments):
    """The seconds and the peak megabytes of `tsvista features`."""
    start = time.perf_counter()
    child = subprocess.Popen(
        [sys.executable, "-m", "tsvista", "features", *arguments], stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0
    return time.perf_counter() - start, usage.ru_maxrss / 1000


def on_cluster(n_workers, folder, output):
    """The job's seconds, those for which the scheduler and client were busy, and its tasks."""
    with (
        LocalCluster(
            n_workers=n_workers, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        Client(cluster) as client,
    ):
        tv.write_features(folder, output, client=client)  # the workers load their kernels
        tasks = cluster.scheduler.n_tasks
        start, busy = time.perf_counter(), time.process_time()
        tv.write_features(folder, output, client=client)
        seconds, busy = time.perf_counter() - start, time.process_time() - busy
        resting = time.process_time()  # heartbeats go on with or without tasks
        time.sleep(10)
        busy -= (time.process_time() - resting) * seconds / 10
        return seconds, busy, cluster.scheduler.n_tasks - tasks


def main(scratch):
    output = scratch / "features.csv"
    for count in (2000, 20_000):
        seconds, megabytes = command(recordings(scratch / str(count), count, 200), "-o", output)
        print(f"{count:,} files of 2 × 200: {seconds:.1f} s, {megabytes:.0f} MB")
    folder = recordings(scratch / "long", 300, 10_000)
    for n_workers in (1, 2):
        seconds, busy, tasks = on_cluster(n_workers, folder, output)
        print(
            f"300 files of 2 × 10,000 on {n_workers} worker(s): {seconds:.1f} s, {tasks} tasks; "
            f"scheduler and client together spend {1000 * busy / tasks:.1f} ms on each"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
