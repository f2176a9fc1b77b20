import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def saved(tmp_path):
    """Write text or bytes to a file, and return its path."""

    def save(content, name="data.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def plant():
    """Forty days of two channels, one of which crosses 1,000."""
    rng = np.random.default_rng(1)
    return pd.DataFrame(
        {"temp": rng.normal(5, 8, 40).round(2), "load": rng.normal(1000, 30, 40).round(1)},
        index=pd.date_range("2024-01-01", periods=40, name="date", unit="us"),
    )
