import re
import runpy
from pathlib import Path

import numpy as np
import pytest

EXAMPLE = Path(__file__).parents[2] / "examples" / "cnn_on_images.py"


def test_both_networks_tell_a_slow_wave_from_a_fast_one(tmp_path, capsys, rng):
    pytest.importorskip("torch")
    y = np.arange(50) % 2
    X = np.sin(np.arange(24) / (1 + 3 * y[:, None, None]) + rng.uniform(0, 6, (50, 1, 1)))
    np.savez(tmp_path / "waves.npz", X_train=X[:32], y_train=y[:32], X_test=X[32:], y_test=y[32:])
    main = runpy.run_path(EXAMPLE)["main"]
    main([str(tmp_path / "waves.npz"), "--size=12", "--epochs=20", "--seeds=1"])
    out = capsys.readouterr().out
    assert "32 training and 18 test cases" in out
    assert [float(score) > 90 for score in re.findall(r"([\d.]+)%", out)] == [True, True]
