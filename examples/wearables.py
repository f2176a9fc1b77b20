"""Made-up wearable recordings, a folder for each activity: classify them, and see what mattered.

Writes the folder recordings/.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split

import tsvista as tv

rng = np.random.default_rng(0)
for activity, steps_a_second in {"stand": 0, "walk": 1.8, "run": 2.8}.items():
    Path("recordings", activity).mkdir(parents=True, exist_ok=True)
    for person in range(16):
        seconds = np.arange(rng.integers(200, 300)) / 25
        axes = rng.normal(0, 0.3, size=(len(seconds), 3))
        axes[:, 2] += 9.8 + np.sin(2 * np.pi * steps_a_second * rng.normal(1, 0.05) * seconds)
        frame = pd.DataFrame(axes.round(3), pd.Index(seconds, name="time"), ["x", "y", "z"])
        frame.to_csv(f"recordings/{activity}/person{person}.csv")

cases, activities = tv.read_collection("recordings")
train, test, known, truth = train_test_split(
    list(cases.values()), activities, stratify=activities, random_state=0
)
model = tv.ProfileClassifier().fit(train, known)
print(f"Accuracy on {len(test)} other recordings: {model.score(test, truth):.0%}")
print("The channel that mattered most:", model.importance(test, truth).index[0])
print(
    "The time scales that mattered most, in steps:",
    *model.importance(test, truth, by="scale").index[:3],
)
print("The views that mattered most:", *model.importance(test, truth, by="view").index[:3])
