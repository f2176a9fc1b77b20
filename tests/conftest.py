import os
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import settings

from tsvista.cli.app import run

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture(scope="session")
def data():
    """The folder of outside data."""
    if "TSVISTA_TEST_DATA" not in os.environ:
        pytest.skip("TSVISTA_TEST_DATA is unset")
    return Path(os.environ["TSVISTA_TEST_DATA"])


@pytest.fixture
def tsvista(capsys):
    """Run the command in this process, and return its `status`, `out` and `err`."""

    def command(*arguments):
        status = run([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return command
