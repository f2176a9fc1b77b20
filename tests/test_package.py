"""What holds of the package as a whole."""

import inspect
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import tsvista as tv

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs fork and resource limits")


def python(program):
    return subprocess.check_output(
        [sys.executable, "-c", inspect.cleandoc(program)], text=True, timeout=300
    )


def test_help_loads_nothing_heavy():
    printed = python("""
        import sys
        from tsvista.cli.app import run
        run(["features", "--help"])
        heavy = {"numpy", "numba", "pandas", "scipy", "sklearn", "matplotlib"}
        print(sorted(heavy & set(sys.modules)))
    """)
    assert printed.endswith("[]\n")


def test_several_threads_can_call_at_once(rng):
    def everything(x):
        sets = [tv.feature_vector(x, name, n_jobs=2) for name in ("mhvg", "topology", "profile")]
        return np.concatenate([*sets, tv.nvg(x[0]).degrees, tv.mtf(x, 8).ravel()])

    cases = rng.normal(size=(12, 2, 700))
    with ThreadPoolExecutor(6) as pool:
        assert np.array_equal(list(pool.map(everything, cases)), [everything(x) for x in cases])


@on_linux
def test_workers_can_be_forked_after_threads_have_run():
    printed = python("""
        import functools, multiprocessing, numpy as np, tsvista as tv
        cases = np.random.default_rng(0).normal(size=(4, 2, 20_000))
        expected = tv.feature_table(cases, n_jobs=2)
        with multiprocessing.get_context("fork").Pool(2) as pool:
            rows = pool.map(functools.partial(tv.feature_vector, n_jobs=2), cases)
        print(np.array_equal(rows, expected))
    """)
    assert printed == "True\n"


REFUSALS = {
    "tv.feature_vector(zeros(100_000_001))": "100,000,000",
    "tv.hvg(zeros(100_000_001))": "100,000,000",
    "tv.feature_table(zeros(1, 1415, 2), time_axis=-1)": "1,000,000",
    "tv.rolling_features(zeros(2, 2_000_000), 10, feature_set='profile')": "2,147,483,648",
    "tv.surrogate_test(zeros(9), n_surrogates=100_001)": "100,000",
    "tv.nvg(np.arange(1_000_000.0) ** 2)": "500,000,000",
    "tv.feature_vector(0.9999 ** (np.arange(20_000) * [[1], [2]]), 'mnvg')": "more memory",
    "tv.recurrence_network(np.arange(1_000_000.0))": "500,000,000",
    "tv.quantile_graph(zeros(9), 4097)": "4,096",
    "tv.gaf(np.arange(1_000_000.0))": "image_size",
    "tv.measures.box_cover(tv.hvg(zeros(50_001)), 3, method='annealing')": "50,000",
    "tv.cluster(np.arange(4000.0).reshape(-1, 2), 1001)": "1,000",
    "tv.simulate.white_noise(10**8, 11)": "1,000,000,000",
    "tv.simulate.fbm(100_000_001, 0.5)": "100,000,000",
}


@on_linux
def test_input_past_a_limit_is_refused_within_little_memory_and_time():
    printed = python(f"""
        import resource, numpy as np, tsvista as tv
        resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))
        resource.setrlimit(resource.RLIMIT_CPU, (120, 120))  # with room to compile
        def zeros(*shape):
            return np.broadcast_to(0.0, shape)
        for call in {list(REFUSALS)}:
            try:
                eval(call)
            except ValueError as error:
                print(error)
    """)
    for limit, message in zip(REFUSALS.values(), printed.splitlines(), strict=True):
        assert limit in message
