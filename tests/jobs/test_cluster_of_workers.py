"""A real Dask scheduler and two worker processes, on loopback."""

import socket
import subprocess
import sys
import threading
from concurrent.futures import Executor, Future
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import tsvista as tv
from tests.recordings import save_edf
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
        own = tv.sets.OfPair(lambda a, b: a @ b)
        assert tv.feature_table(cases, own, client=client).equals(tv.feature_table(cases, own))
        night = save_edf(recordings.parent / "n.edf", {"a": cases[0, 0]}, notes=[(0, 20, "W")])
        for name, where in (("here.csv", None), ("there.csv", client)):
            options = {"window": "5s", "read": {"annotations": True}, "client": where}
            assert tv.write_features(night, night.with_name(name), **options).n_rows == 4
        assert night.with_name("here.csv").read_text() == night.with_name("there.csv").read_text()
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


def test_an_unreachable_scheduler_is_a_clear_error(tsvista, tmp_path):
    (tmp_path / "any.csv").write_text("x\n3\n1\n2\n")
    result = tsvista("features", tmp_path / "any.csv", "--scheduler", free_address())
    assert result.status == 1
    assert result.err.startswith("error: no Dask scheduler answers at tcp://127.0.0.1")


class MockCluster(Executor):
    """Does three tasks at a time. A deadly file kills its worker, and every task beside it."""

    def __init__(self, deadly):
        self.deadly, self.waiting, self.most, self.n_tasks = deadly, [], 0, 0

    def submit(self, function, *arguments):
        self.waiting.append((Future(), function, arguments))
        self.most, self.n_tasks = max(self.most, len(self.waiting)), self.n_tasks + 1
        return self.waiting[-1][0]

    def work(self, *_, **__):
        tasks, self.waiting = self.waiting[:3], self.waiting[3:]
        dies = self.deadly and any(self.deadly in repr(arguments) for _, _, arguments in tasks)
        for future, function, arguments in tasks:
            if dies:
                future.set_exception(distributed.KilledWorker("task", None, 3))
            else:
                future.set_result(function(*arguments))


@pytest.fixture
def mock_job(tmp_path, rng, monkeypatch):
    """Runs 200 files on a mock cluster of one thread, and gives the report and the cluster."""

    def run(seconds_per_task, deadly=None):
        for at in range(200):
            np.savetxt(tmp_path / f"r{at:02}.csv", rng.normal(size=9))
        executor = MockCluster(deadly)
        for module in ("dispatch", "survey"):
            monkeypatch.setattr(f"tsvista.jobs.engine.{module}.wait", executor.work)
        monkeypatch.setattr("tsvista.jobs.engine.tasks._SECONDS_PER_TASK", seconds_per_task)
        client = SimpleNamespace(
            status="running", nthreads=lambda: {"a": 1}, get_executor=lambda pure: executor
        )
        return tv.write_features(tmp_path, tmp_path / "out/f.csv", client=client), executor

    return run


def test_a_file_that_kills_its_worker_fails_alone(mock_job):
    report, _ = mock_job(np.inf, deadly="r07.csv")
    assert (report.n_rows, [Path(it.path).name for it in report.failures]) == (199, ["r07.csv"])


def test_slow_files_fill_the_queue_by_which_an_adaptive_cluster_grows(mock_job):
    report, cluster = mock_job(-1)
    assert report.n_rows == 200
    assert cluster.most >= 40


def test_quick_files_share_tasks_which_spares_the_scheduler(mock_job):
    report, cluster = mock_job(np.inf)
    assert report.n_rows == 200
    assert cluster.n_tasks <= 40


def test_tls_without_certificates_is_one_line(recordings, tsvista):
    result = tsvista("features", recordings, "--scheduler", free_address().replace("tcp", "tls"))
    assert (result.status, result.err.count("\n"), "certificates" in result.err) == (1, 1, True)
