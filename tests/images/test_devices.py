"""Tensors of other array libraries. Each library's tests are skipped where it is absent."""

from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose

import tsvista as tv
from tsvista.images import rendering
from tsvista.images.recurrence import joint_recurrence_plot

IMAGES = [
    tv.gaf,
    partial(tv.gaf, method="d", overlapping=True, sample_range=(0, 1)),
    partial(tv.gaf, data_range=(-1, [1, 2])),
    tv.mtf,
    partial(tv.mtf, strategy="uniform", overlapping=True, flatten=True),
    tv.recurrence_plot,
    partial(tv.recurrence_plot, dimension=3, time_delay=2),
    partial(tv.recurrence_plot, dimension=3, metric="chebyshev"),
    lambda x, size: tv.cross_recurrence_plot(x, x * x, size, dimension=2, metric="manhattan"),
    partial(tv.recurrence_plot, threshold="point"),
    partial(tv.recurrence_plot, threshold="distance", percentage=30),
    partial(joint_recurrence_plot, threshold=[0.7, None]),
]


@pytest.fixture(params=["strict", "torch cpu", "torch cuda"])
def library(request):
    """`xp`, and the conversions `there` and `back`."""
    if request.param == "strict":
        xp = pytest.importorskip("array_api_strict")
        device, home = xp.Device("device1"), xp.Device("CPU_DEVICE")
        return SimpleNamespace(
            xp=xp,
            there=lambda values: xp.asarray(values, device=device),
            back=lambda tensor: np.from_dlpack(tensor.to_device(home)),
        )
    torch, device = pytest.importorskip("torch"), request.param.split()[1]
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("there is no GPU")
    return SimpleNamespace(
        xp=torch,
        there=lambda values: torch.asarray(values, device=device),
        back=lambda tensor: tensor.numpy(force=True),
    )


@pytest.mark.parametrize("image", IMAGES)
def test_a_tensor_gives_the_same_images_on_its_own_device(library, image, rng, monkeypatch):
    monkeypatch.setattr(rendering, "_VALUES_ON_DEVICE", 5000)
    x = rng.normal(size=(3, 2, 30))
    tensor = library.there(x)
    for size in (None, 10, 22, 45):
        images = image(tensor, size)
        assert (type(images), images.device) == (type(tensor), tensor.device)
        assert_allclose(library.back(images), image(x, size), atol=1e-7, strict=True)


@pytest.mark.parametrize("image", [tv.gaf, tv.mtf, tv.recurrence_plot])
def test_float32_stays_float32_unless_asked_and_integers_give_float64(library, image, rng):
    xp, x = library.xp, rng.integers(0, 99, 24)
    narrow = library.there(x.astype("float32"))
    assert image(narrow, 8).dtype == xp.float32
    assert image(narrow, dtype=xp.float64).dtype == image(library.there(x)).dtype == xp.float64
    assert image(library.there(x), dtype="float32").dtype == xp.float32
    assert_allclose(library.back(image(narrow, 8)), image(x, 8), atol=1e-5)


def test_lists_gaps_and_constants(library):
    cases = [np.array([1.0, np.nan, 3, 0]), np.full(10, 98.6)]
    tensors = [library.there(case) for case in cases]
    images = tv.gaf(tensors, 3, missing="interpolate")
    assert_allclose(library.back(images), tv.gaf(cases, 3, missing="interpolate"), atol=1e-7)
    with pytest.raises(ValueError, match=r"case 0: .*position 1"):
        tv.gaf(tensors, 3)
    with pytest.raises(ValueError, match="all be NumPy arrays"):
        tv.gaf([tensors[1], cases[1]])


def test_transformers_learn_from_tensors_and_invert_them(library, rng):
    x = rng.normal(size=(4, 12))
    field = tv.GramianAngularField(sample_range=(0, 1), learn=True)
    images = field.fit_transform(library.there(x))
    assert_allclose(library.back(field.inverse_transform(images)), x, atol=1e-6)
    field = tv.MarkovTransitionField(6, learn=True)
    assert_allclose(library.back(field.fit_transform(library.there(x))), field.fit_transform(x))


@pytest.mark.parametrize(
    "image", [tv.gaf, partial(tv.gaf, method="d"), partial(tv.recurrence_plot, dimension=2)]
)
@pytest.mark.parametrize("size", [None, 4])
def test_gradients_agree_with_finite_differences(image, size, rng):
    torch = pytest.importorskip("torch")
    x = torch.tensor(rng.normal(size=(2, 9)), requires_grad=True)
    assert torch.autograd.gradcheck(lambda values: image(values, size), x)
