"""From EDF files to a classifier of rest and task, tested on subjects that it never saw.

The recordings are made up, and written into eeg/. Also writes eeg_pairs.png.
"""

from pathlib import Path

import numpy as np
from edfio import Edf, EdfAnnotation, EdfSignal
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import tsvista as tv

RATE = 128
rng = np.random.default_rng(0)
Path("eeg").mkdir(exist_ok=True)
for subject in range(6):
    microvolts = rng.normal(0, 10, (32, 12 * RATE))
    # In the task, the first eight channels share a rhythm.
    microvolts[:8, 6 * RATE :] += 15 * np.sin(2 * np.pi * 10 * np.arange(6 * RATE) / RATE)
    microvolts *= rng.uniform(0.5, 2, (32, 1))
    signals = [
        EdfSignal(row, RATE, label=f"EEG {at}", physical_dimension="uV")
        for at, row in enumerate(microvolts)
    ]
    states = [EdfAnnotation(0, 6, "rest"), EdfAnnotation(6, 6, "task")]
    Edf(signals, annotations=states).write(f"eeg/subject{subject}.edf")

epochs, labels = tv.read_collection("eeg", columns="EEG*", window="1s", annotations=True)

# All 496 pairs would give 6,576 columns. A ring of pairs, pooled, gives 140.
features = tv.VisibilityFeatures(scale="rank", pairs="ring", pool=True, n_jobs=-1)
model = make_pipeline(features, StandardScaler(), LogisticRegression())
scores = cross_val_score(model, epochs, labels, groups=epochs.groups, cv=GroupKFold(3))
print(f"Accuracy on unseen subjects: {scores.mean():.0%}")

in_task = tv.feature_table([epochs[at] for at in np.flatnonzero(labels == "task")], "multiplex")
tv.plot.pair_matrix(in_task, "edge_overlap").figure.savefig("eeg_pairs.png", dpi=120)
