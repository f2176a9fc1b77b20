import os
import subprocess
import sys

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
