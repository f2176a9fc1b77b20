"""A real Dask scheduler and two worker processes, on loopback."""

import socket
import subprocess
import sys
import threading
from contextlib import ExitStack

import numpy as np
import pandas as pd
import pytest

import tsvista as tv
from tsvista.jobs.engine.checkpoint import Checkpoint

distributed = pytest.importorskip("distributed")


def free_address():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"tcp://127.0.0.1:{probe.getsockname()[1]}"


@pytest.fixture
def cluster(tmp_path):
    """The scheduler's address, and the processes: the scheduler, then the workers."""
    address = free_address()
    worker = ["worker", address, "--nthreads", "1", "--no-nanny", "--host", "127.0.0.1"]
    with ExitStack() as stack:
        processes = []
        for arguments in (
            ["scheduler", "--host", address, "--dashboard-address", "127.0.0.1:0"],
            worker,
            worker,
        ):
            command = [sys.executable, "-m", "dask", *arguments, "--no-dashboard"]
            processes.append(
                stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            )
            stack.callback(processes[-1].kill)
        with distributed.Client(address, timeout=90, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=90)
        yield address, processes


@pytest.fixture
def recordings(tmp_path, rng):
    folder = tmp_path / "in"
    folder.mkdir()
    for at in range(40):
        np.savetxt(folder / f"r{at:02}.csv", rng.normal(size=(1500, 3)), delimiter=",")
    np.savetxt(folder / "long.csv", rng.normal(size=(40_000, 3)), delimiter=",")
    return folder


def kill_once_work_is_kept(process, monkeypatch):
    add, killed = Checkpoint.add, threading.Event()

    def add_and_kill(store, outcomes):
        add(store, outcomes)
        if outcomes:
            process.kill()
            killed.set()

    monkeypatch.setattr(Checkpoint, "add", add_and_kill)
    return killed


def test_a_cluster_that_loses_a_worker_gives_the_bytes_of_threads(
    cluster, recordings, tsvista, monkeypatch, rng
):
    address, processes = cluster
    expected, cases = tsvista("features", recordings).out, rng.normal(size=(6, 3, 3000))
    with distributed.Client(address, set_as_default=False) as client:
        pd.testing.assert_frame_equal(
            tv.feature_table(cases, client=client), tv.feature_table(cases), check_exact=True
        )
    killed = kill_once_work_is_kept(processes[1], monkeypatch)
    monkeypatch.chdir(recordings.parent)  # the workers are elsewhere
    result = tsvista("features", "in", "--scheduler", address)
    assert (result.status, killed.is_set(), result.out) == (0, True, expected)


def test_work_survives_the_scheduler(cluster, recordings, tsvista, monkeypatch):
    address, processes = cluster
    expected = tsvista("features", recordings).out
    with monkeypatch.context() as patch:
        kill_once_work_is_kept(processes[0], patch)
        lost = tsvista("features", recordings, "--scheduler", address)
    assert lost.status == 1
    assert "error: the connection to the Dask scheduler is lost" in lost.err
    result = tsvista("features", recordings)
    assert ("going on" in result.err, result.out) == (True, expected)


def test_images_survive_a_lost_worker_and_a_lost_scheduler(
    cluster, recordings, tsvista, monkeypatch
):
    address, processes = cluster
    options = ["--window", 100, "--size", 32, "--columns", 1]

    def written(name, *more):
        result = tsvista("images", recordings, "-o", recordings.parent / name, *options, *more)
        files = sorted((recordings.parent / name).rglob("*.*"))
        return result, [(path.name, path.read_bytes()) for path in files]

    expected = written("threads")[1]
    assert len(expected) == 1002
    with monkeypatch.context() as patch:
        killed = kill_once_work_is_kept(processes[1], patch)
        assert (written("cluster", "--scheduler", address)[1], killed.is_set()) == (expected, True)
    with monkeypatch.context() as patch:
        kill_once_work_is_kept(processes[0], patch)
        assert written("resumed", "--scheduler", address)[1] == []
    result, found = written("resumed")
    assert ("going on" in result.err, found) == (True, expected)


def test_an_unreachable_scheduler_is_a_clear_error(tsvista):
    result = tsvista("features", "any.csv", "--scheduler", free_address())
    assert result.status == 1
    assert result.err.startswith("error: no Dask scheduler answers at tcp://127.0.0.1")
