import contextlib
import gc
import io
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest
from numba.core.types.functions import BaseFunction

from tsvista._runtime import progress
from tsvista._runtime.kernels.compile import kernel

INNER = "from tsvista._runtime.kernels.compile import step\n@step\ndef inner(): return {}\n"
INTRINSIC = """from numba import extending, int64
@extending.intrinsic
def inner(typing): return int64(), lambda context, *_: context.get_constant(int64, {})
"""
OUTER = """from inner import inner
from tsvista._runtime.kernels.compile import kernel
@kernel
def outer(): return inner()
print(outer(), sum(outer.stats.cache_hits.values()))
"""


def run(folder, **variables):
    inherited = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    command = [sys.executable, "-B", folder / "outer.py"]
    return subprocess.check_output(command, text=True, env=inherited | variables).split()


def test_the_cache_is_used_until_a_kernel_in_another_file_changes(tmp_path):
    (tmp_path / "outer.py").write_text(OUTER)
    (tmp_path / "inner.py").write_text(INNER.format(1))
    assert (run(tmp_path), run(tmp_path)) == (["1", "0"], ["1", "1"])
    (tmp_path / "inner.py").write_text(INNER.format(22))
    assert run(tmp_path) == ["22", "0"]


def test_the_cache_notices_a_changed_intrinsic(tmp_path):
    (tmp_path / "outer.py").write_text(OUTER)
    for value in (1, 22):
        (tmp_path / "inner.py").write_text(INTRINSIC.format(value))
        assert run(tmp_path) == [str(value), "0"]


def test_kernels_compile_where_no_cache_can_be_written(tmp_path):
    (tmp_path / "outer.py").write_text(OUTER)
    (tmp_path / "inner.py").write_text(INNER.format(1))
    (blocked := tmp_path / "__pycache__").touch()
    assert run(tmp_path, HOME=str(blocked), XDG_CACHE_HOME=str(blocked)) == ["1", "0"]


TWO_TYPES = """import sys
from tsvista._runtime.kernels.compile import kernel
@kernel
def twice(x): return 2 * x
print(*(twice(eval(it)) for it in sys.argv[1:]), sum(twice.stats.cache_hits.values()))
"""


def start(folder, *arguments, program=TWO_TYPES):
    if not (folder / "twice.py").exists():
        (folder / "twice.py").write_text(program)
    variables = os.environ | {"NUMBA_CACHE_DIR": str(folder / "cache")}
    command = [sys.executable, folder / "twice.py", *arguments]
    return subprocess.Popen(command, text=True, env=variables, stdout=subprocess.PIPE)


def printed(process):
    return process.communicate()[0].split()


def test_any_fault_in_the_cache_means_compiling_again(tmp_path):
    both = [start(tmp_path, "3"), start(tmp_path, "0.25")]  # at once, and for different types
    assert list(map(printed, both)) == [["6", "0"], ["0.5", "0"]]
    assert printed(start(tmp_path, "3", "0.25")) == ["6", "0.5", "2"]
    first, second = (tmp_path / "cache").rglob("*.nbc")
    first.write_bytes(second.read_bytes())
    second.write_bytes(second.read_bytes()[:-99])
    assert printed(start(tmp_path, "3", "0.25")) == ["6", "0.5", "0"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs resource limits")
def test_a_full_disk_and_a_changed_numba_cost_only_time(tmp_path):
    faults = """import resource, numba.core.codegen as private
import tsvista._runtime.kernels.cache
private.JITCodeLibrary = object
import tsvista._runtime.kernels.compile as policy
assert policy.pipeline is None
resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
policy.CPUTargetOptions = object
"""
    program = faults + TWO_TYPES.replace("kernel\n", "step\n")
    assert printed(
        start(tmp_path, "3", program=program + "print(policy.kernel(lambda: twice(4))())")
    ) == ["6", "0", "8"]
    assert not list((tmp_path / "cache").rglob("*.nbc"))


def test_kernels_give_the_same_in_plain_python():
    program = """import numpy as np, tsvista as tv
from tsvista.features.options import FEATURE_SETS
x = np.random.default_rng(0).normal(size=(2, 70)).cumsum(axis=1)
sets = [*FEATURE_SETS, tv.sets.Network(graph="nvg", weight="distance")]
rings = tv.mhvg(np.random.default_rng(0).normal(size=(2, 600)).cumsum(axis=1)).inter(0, 1)
rows = [[*tv.feature_vector(x, it).dropna().round(9)] for it in sets]
print([*rows, tv.measures.mean_path_length(rings)])
"""
    plain = subprocess.check_output(
        [sys.executable, "-Werror", "-c", program], env=os.environ | {"NUMBA_DISABLE_JIT": "1"}
    )
    with contextlib.redirect_stdout(io.StringIO()) as compiled:
        exec(program, {})
    assert eval(plain) == eval(compiled.getvalue())


def test_the_main_job_gives_the_same_on_a_numba_that_is_too_new_for_our_pipeline(tmp_path):
    job = """import numpy as np, tsvista as tv
print(*tv.feature_vector(np.random.default_rng(0).normal(size=(2, 3000))))
"""
    newer = """import numba
numba.version_info = numba.version_info._replace(short=(9, 0))
from tsvista._runtime.kernels.compile import pipeline
assert pipeline is None
"""
    with contextlib.redirect_stdout(io.StringIO()) as usual:
        exec(job, {})
    assert printed(start(tmp_path, program=newer + job)) == usual.getvalue().split()


def test_a_hit_does_not_load_what_only_compiling_needs(tmp_path):
    program = TWO_TYPES + "print('numba.np.linalg' in sys.modules)"
    assert printed(start(tmp_path, "3", program=program)) == ["6", "0", "True"]
    assert printed(start(tmp_path, "3")) == ["6", "1", "False"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX locks")
def test_processes_that_miss_at_once_compile_once(tmp_path):
    program = """import sys, time
from numba.core import event
class Slow(event.Listener):
    def on_start(self, event): time.sleep(1)
    def on_end(self, event): pass
event.register("numba:compile", Slow())
"""
    both = [start(tmp_path, "3", program=program + TWO_TYPES) for _ in range(2)]
    assert sorted(map(printed, both)) == [["6", "0"], ["6", "1"]]
    assert not list((tmp_path / "cache").rglob("*.lock"))


def test_compiling_leaves_numba_and_the_collector_as_they_were():
    before = BaseFunction.get_call_type
    assert kernel(lambda: 1 + 1)() == 2
    assert (BaseFunction.get_call_type, gc.isenabled()) == (before, True)


JOB = """from tsvista._runtime.kernels.compile import kernel
@kernel
def first(x): return x + 1
@kernel
def second(x): return x * 2.5
def job(): return second(first(1))
def broken(): raise RuntimeError
"""
HELPED = """import sys, numba, kernels
from tsvista._runtime.kernels import ahead
ahead.n_compilers = lambda: int(sys.argv[2])
with ahead.compiled_ahead(getattr(kernels, sys.argv[1])):
    kernels.first(1)
    print([helper.wait() for helper in ahead._job.helpers], kernels.job())
print(sum(kernels.second.stats.cache_hits.values()))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX locks")
@pytest.mark.parametrize(
    ("rehearsal", "n_cores", "expected"),
    [("job", 2, "[0] 5.0 1"), ("broken", 2, "[1] 5.0 0"), ("job", 1, "[] 5.0 0")],
)
def test_a_helper_compiles_what_comes_later(rehearsal, n_cores, expected, tmp_path):
    (tmp_path / "kernels.py").write_text(JOB)
    assert printed(start(tmp_path, rehearsal, str(n_cores), program=HELPED)) == expected.split()


def test_a_rehearsal_names_the_kernels_that_each_set_then_calls():
    """Else the helpers of a first run would compile in vain."""
    program = """import numpy as np, tsvista as tv
from functools import partial
from tsvista._runtime.kernels.compile import kernels_called_by
from tsvista.features.measuring import _rehearse
from tsvista.features.options import FEATURE_SETS
units = [(getattr(tv.sets, name.title())(), size) for name in FEATURE_SETS for size in (1, 2)]
units = [(it, size) for it, size in units if (it.channel_measures, it.pair_measures)[size - 1]()]
calls = {unit: kernels_called_by(partial(_rehearse, [unit[0]], unit[1], False)) for unit in units}
main = kernels_called_by(partial(_rehearse, [tv.sets.Mhvg()], 2, True))
tv.feature_vector(np.random.default_rng(0).normal(size=(2, 3000)))
print(sum(kinds not in kernel.overloads for kernel, kinds in main), len(main) > 10)
print(*(it.name for (it, _), found in calls.items() if not found))
"""
    variables = os.environ | {"NUMBA_NUM_THREADS": "1"}
    found = subprocess.check_output([sys.executable, "-c", program], text=True, env=variables)
    assert found.split() == ["0", "True", "ties"]


def test_the_command_compiles_what_a_set_needs(tmp_path):
    def run_command(*arguments):
        variables = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        command = [sys.executable, "-m", "tsvista", *arguments]
        return subprocess.run(command, text=True, env=variables, capture_output=True, check=True)

    (tmp_path / "a.csv").write_text("x\n" + "3\n1\n4\n1\n5\n9\n2\n6\n" * 9)
    assert run_command("compile", "ordinal").stderr.startswith("compiled ordinal in")
    assert "compiling" not in run_command("features", tmp_path / "a.csv", "--set", "ordinal").stderr


def test_the_command_refuses_an_unknown_part_and_a_cache_that_cannot_be_kept(tsvista, monkeypatch):
    refused = tsvista("compile", "pictures")
    assert refused.status == 1
    assert "'mhvg'" in refused.err
    assert "'images'" in refused.err
    monkeypatch.setattr("tsvista._runtime.kernels.compile.can_cache", lambda kernel: False)
    assert "NUMBA_CACHE_DIR" in tsvista("compile").err


def test_compiling_is_left_out_of_the_time_left(monkeypatch, capsys):
    now = [0.0]
    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=lambda: now[0]))
    monkeypatch.setattr(progress, "WORKING_TIME", clock := progress._WorkingTime())
    with progress.progress_bar("Job", 100, True) as advance:
        advance(1)
        clock.pause()
        now[0] += 500
        clock.resume()
        for _ in range(33):
            now[0] += 1
            advance(1)
    assert capsys.readouterr().err == "Job: 31% done, about 0:01:09 left\n"
