import numpy as np
import pytest

from tsvista.simulate import fbm, fgn


class OneAtATime(np.random.Generator):
    """Draws that are each a unit vector, which show the linear map from draws to noise."""

    def __init__(self):
        super().__init__(np.random.PCG64(0))
        self.calls = 0

    def standard_normal(self, size):
        self.calls += 1
        return (np.arange(size) == self.calls - 1) * 1.0


@pytest.mark.parametrize("length", [1, 2, 7, 50])
@pytest.mark.parametrize("hurst", [0.01, 0.3, 0.5, 0.8, 0.999])
def test_the_covariance_is_exact(length, hurst):
    responses = fbm(length, hurst, OneAtATime(), n_channels=4 * length + 2)
    s, t = np.meshgrid(*2 * [np.arange(1.0, length + 1)])
    expected = (s ** (2 * hurst) + t ** (2 * hurst) - abs(s - t) ** (2 * hurst)) / 2
    assert responses.T @ responses == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("hurst", [0.1, 0.5, 0.8])
def test_the_share_of_local_minima_follows_its_law(hurst, rng):
    y = fbm(400_000, hurst, rng)
    share = np.mean((y[1:-1] < y[:-2]) & (y[1:-1] < y[2:]))
    assert share == pytest.approx(0.5 - np.arcsin(2 ** (hurst - 1)) / np.pi, abs=0.002)


def test_motion_sums_the_noise_of_the_same_seed():
    assert (fbm(100, 0.7, 3) == fgn(100, 0.7, 3).cumsum()).all()
    assert (fgn(100, 0.7, 3, n_channels=2)[0] == fgn(100, 0.7, 3)).all()


@pytest.mark.parametrize(
    ("length", "hurst", "message"),
    [
        (0, 0.5, "length"),
        (10, 0, "hurst"),
        (10, 1, "hurst"),
        (10, np.nan, "hurst"),
        (10, "0.5", "hurst"),
        (100_000_001, 0.5, "limit"),
    ],
)
def test_bad_arguments_are_refused(length, hurst, message):
    with pytest.raises(ValueError, match=message):
        fbm(length, hurst)
