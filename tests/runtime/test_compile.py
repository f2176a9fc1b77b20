import contextlib
import io
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from tsvista._runtime import progress

INNER = "from tsvista._runtime.compile import step\n@step\ndef inner(): return {}\n"
INTRINSIC = """from numba import extending, int64
@extending.intrinsic
def inner(typing): return int64(), lambda context, *_: context.get_constant(int64, {})
"""
OUTER = """from inner import inner
from tsvista._runtime.compile import kernel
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
from tsvista._runtime.compile import kernel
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
    faults = """import resource, numba.core.cpu, tsvista._runtime.compile as policy
resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
policy.CPUTargetOptions = object
"""
    program = faults + TWO_TYPES.replace("kernel", "step")
    assert printed(
        start(tmp_path, "3", program=program + "print(policy.kernel(lambda: twice(4))())")
    ) == ["6", "0", "8"]
    assert not list((tmp_path / "cache").rglob("*.nbc"))


def test_kernels_give_the_same_in_plain_python():
    program = """import numpy as np, tsvista as tv
from tsvista.features.options import FEATURE_SETS
x = np.random.default_rng(0).normal(size=(2, 70)).cumsum(axis=1)
print([[*tv.feature_vector(x, name).dropna().round(9)] for name in FEATURE_SETS])
"""
    plain = subprocess.check_output(
        [sys.executable, "-Werror", "-c", program], env=os.environ | {"NUMBA_DISABLE_JIT": "1"}
    )
    with contextlib.redirect_stdout(io.StringIO()) as compiled:
        exec(program)
    assert eval(plain) == eval(compiled.getvalue())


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
