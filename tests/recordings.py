"""Made-up files of devices."""

import edfio
import numpy as np
from scipy.signal import lfilter


def save_edf(path, channels, rate=100, notes=(), unit="uV", **header):
    """`channels` maps names to values, or to (values, rate). A note is (start, length, text)."""
    is_bdf = path.suffix == ".bdf"
    signal, file = (edfio.BdfSignal, edfio.Bdf) if is_bdf else (edfio.EdfSignal, edfio.Edf)
    signals = [
        signal(*(it if isinstance(it, tuple) else (it, rate)), label=name, physical_dimension=unit)
        for name, it in channels.items()
    ]
    annotations = [edfio.EdfAnnotation(*it) for it in notes] or None
    path.parent.mkdir(parents=True, exist_ok=True)
    file(signals, annotations=annotations, **header).write(path)
    return path


def saved_values(path):
    read = edfio.read_bdf if path.suffix == ".bdf" else edfio.read_edf
    return np.array([it.data for it in read(path).signals])


def subjects(rng, count, epochs, length=128, effect=0.0):
    """(subjects, epochs, time) of subjects that differ, and their labels.

    Those of the label 1 have `effect` more memory.
    """
    labels = rng.permutation(np.arange(count) % 2)
    memories, gains = rng.uniform(0.2, 0.5, count) + effect * labels, rng.lognormal(0, 0.3, count)
    noise = rng.normal(size=(count, epochs, length))
    own = zip(memories, gains, noise, strict=True)
    return np.array([gain * lfilter([1], [1, -memory], it) for memory, gain, it in own]), labels
