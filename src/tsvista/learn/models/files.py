"""The model file: a zip archive of `model.json` and .npy arrays. Nothing in it is ever run."""

import json
import zipfile
from dataclasses import fields, replace
from datetime import timedelta
from typing import Any

import numpy as np
import pandas as pd

import tsvista
from tsvista._runtime.arrays import Array
from tsvista._runtime.files import PathLike, written_whole
from tsvista._runtime.wording import in_units
from tsvista.features.options import FeatureOptions
from tsvista.features.plan import resolved
from tsvista.io.options import read_options
from tsvista.learn.models.ensemble import Ensemble
from tsvista.learn.models.model import SETS, Model
from tsvista.series.expectation import Expectation
from tsvista.series.windows import Windows

FORMAT_VERSION = 1
FEATURES_VERSION = 1
"""It must rise, with a way to compute the old values, if a column's value ever changes."""
MAX_BYTES = 8 * 2**30
_MOST_EXPANSION = 100
_SMALL_BYTES = 2**26
_MOST_CHANNELS = 10_000
_SETTINGS = "model.json"
_OPTIONS = ("amplitude", "pairs", "missing", "transform")
_DAY = (1980, 1, 1, 0, 0, 0)


def save_model(model: Model, parameters: dict[str, Any], path: PathLike) -> None:
    """Write the model whole, with an estimator's other `parameters`, or leave the path as it is."""
    settings = {
        "format": "tsvista model",
        "format_version": FORMAT_VERSION,
        "features_version": FEATURES_VERSION,
        "made_by": f"tsvista {tsvista.__version__}",
        **model.expected._asdict(),
        "lengths": model.lengths,
        "features": {name: getattr(model.options, name) for name in _OPTIONS}
        | {"amplitude": model.options.feature_set[0].amplitude},
        "reading": model.reading,
        "windows": model.windows,
        "parameters": parameters,
    }
    # Columns go by name, so that a release may add others or put them in a new order.
    names = model.plan.columns[model.ensemble.columns].tolist()
    arrays = vars(model.ensemble) | {"sizes": model.sizes, "roughness": model.roughness}
    with written_whole(path) as draft, zipfile.ZipFile(draft, "w") as archive:

        def entry(name: str) -> Any:
            info = zipfile.ZipInfo(name, _DAY)
            info.compress_type = (
                zipfile.ZIP_STORED if name == "landmarks.npy" else zipfile.ZIP_DEFLATED
            )
            return archive.open(info, "w", force_zip64=True)

        with entry(_SETTINGS) as file:
            file.write(json.dumps(settings | {"columns": names}, default=_plain).encode())
        for name in sorted(arrays.keys() - {"columns"}):
            with entry(f"{name}.npy") as file:
                np.lib.format.write_array(file, np.asarray(arrays[name]), allow_pickle=False)


def read_model(path: PathLike) -> tuple[Model, dict[str, Any]]:
    """A saved model, and the estimator's other parameters."""
    with open(path, "rb") as file:  # noqa: PTH123
        try:
            with zipfile.ZipFile(file) as archive:
                return _read(archive, file.seek(0, 2))
        except _RefusalError as error:
            raise ValueError(f"{path}: {error}") from None
        except Exception as error:
            reason = str(error).partition("\n")[0][:100]
            raise ValueError(f"{path}: it is damaged, or no model of tsvista ({reason})") from None


def is_model_file(path: PathLike) -> bool:
    """Whether this is a model of any version, which a new one may replace."""
    try:
        with zipfile.ZipFile(path) as archive:
            return _SETTINGS in archive.namelist()
    except (OSError, zipfile.BadZipFile):
        return False


class _RefusalError(Exception):
    pass


def _read(archive: zipfile.ZipFile, size: int) -> tuple[Model, dict[str, Any]]:
    limit = min(MAX_BYTES, max(_SMALL_BYTES, _MOST_EXPANSION * size))
    if sum(it.file_size for it in archive.infolist()) > limit:
        raise _RefusalError(f"it unpacks to more than the limit of {in_units(limit)}")
    settings = json.loads(archive.read(_SETTINGS))
    if (
        settings["format_version"] > FORMAT_VERSION
        or settings["features_version"] > FEATURES_VERSION
    ):
        raise _RefusalError(
            f"a newer release ({str(settings.get('made_by'))[:40]}) made it; upgrade with pip "
            "install --upgrade tsvista"
        )
    channels, units = tuple(settings["channels"]), settings["units"] and tuple(settings["units"])
    if len(channels) > _MOST_CHANNELS:
        raise _RefusalError(f"it has more than the limit of {_MOST_CHANNELS:,} channels")
    chosen = {name: settings["features"][name] for name in _OPTIONS}
    if isinstance(chosen["pairs"], list):
        chosen["pairs"] = tuple(map(tuple, chosen["pairs"]))
    names = [field.name for field in fields(Ensemble) if field.name != "columns"]
    arrays = {name: _array(archive, name) for name in names}
    model = Model(
        Ensemble(columns=np.empty(0, int), **arrays),
        resolved(FeatureOptions(SETS, **chosen)),
        Expectation(channels, settings["rate"] and float(settings["rate"]), units),
        _array(archive, "sizes"),
        _array(archive, "roughness").reshape(2),
        (int(settings["lengths"][0]), int(settings["lengths"][1])),
        dict(settings["reading"]),
        dict(settings["windows"]),
    )
    columns = model.plan.columns.get_indexer(pd.Index(settings["columns"]))
    model = replace(model, ensemble=replace(model.ensemble, columns=columns))
    _check(model)
    return model, dict(settings["parameters"])


def _array(archive: zipfile.ZipFile, name: str) -> Array:
    """Its header must fit its size, before that much memory is asked for."""
    with archive.open(f"{name}.npy") as file:
        is_old = np.lib.format.read_magic(file) == (1, 0)
        header = (
            np.lib.format.read_array_header_1_0 if is_old else np.lib.format.read_array_header_2_0
        )
        shape, _, kind = header(file)
        if np.prod(shape, dtype=float) * kind.itemsize > archive.getinfo(file.name).file_size:
            raise ValueError(f"{name} is cut short")
        file.seek(0)
        array = np.lib.format.read_array(file, allow_pickle=False)
        file.read()  # to its end, where the checksum is compared
        return array


def _check(model: Model) -> None:
    """Kernels trust the shapes that they are given."""
    read_options(model.reading)
    if model.windows:
        Windows(**model.windows)
    it = model.ensemble
    (n_landmarks, n_columns), n_members = it.landmarks.shape, len(it.families)
    n_channels, n_outputs = len(model.expected.channels), max(len(it.classes), 1)
    expected = {
        "columns": ("i", (n_columns,)),
        "octiles": ("f", (9, n_columns)),
        "gains": ("f", (n_columns,)),
        "landmarks": ("i", (n_landmarks, n_columns)),
        "shapes": ("b", (n_columns,)),
        "ends": ("i", (n_members,)),
        "decays": ("f", (n_members,)),
        "weights": ("f", (n_members,)),
        "coefficients": ("f", (n_members, n_landmarks, n_outputs)),
        "offsets": ("f", (n_outputs,)),
    }
    for name, (kind, shape) in expected.items():
        array = getattr(it, name)
        if (array.dtype.kind, array.shape) != (kind, shape) or not np.isfinite(array).all():
            raise ValueError(f"{name} does not fit the rest")
    fits = it.columns.min() >= 0 and it.ends[-1] == n_columns and (np.diff(it.ends) > 0).all()
    fits &= model.sizes.shape == (3, n_channels * model.options.feature_set[0].amplitude)
    if not (fits and it.reach.shape == () and len(model.expected.units or ()) in (0, n_channels)):
        raise ValueError("its columns do not fit its channels")


def _plain(value: Any) -> Any:
    if isinstance(value, timedelta | np.timedelta64):
        return str(pd.Timedelta(value))
    return value.tolist()
