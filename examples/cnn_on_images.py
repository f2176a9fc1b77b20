"""Train a small 2-D CNN on images of series, beside a 1-D CNN on the series themselves.

    python examples/cnn_on_images.py Epilepsy.npz          (X_train, y_train, X_test, y_test)
    python examples/cnn_on_images.py Epilepsy_TRAIN.ts     (tests on Epilepsy_TEST.ts beside it)

A file with no test set is split at random. PyTorch must be installed. Both networks have the
same layers and schedule, and everything that is learned comes from the training cases.
"""

import argparse
from pathlib import Path

import numpy as np
import torch
from sklearn.model_selection import train_test_split
from torch import nn

import tsvista as tv

LAYERS = {
    1: (nn.Conv1d, nn.BatchNorm1d, nn.MaxPool1d, nn.AdaptiveAvgPool1d),
    2: (nn.Conv2d, nn.BatchNorm2d, nn.MaxPool2d, nn.AdaptiveAvgPool2d),
}
BATCH_SIZE = 16


def load(path, test_path):
    """The cases as (channels, time) arrays, their classes as numbers, and which are for testing."""
    sibling = path.with_name(path.name.replace("_TRAIN.", "_TEST."))
    if test_path is None and sibling != path and sibling.exists():
        test_path = sibling
    frames, labels = tv.read_collection(path)
    if labels is None:
        raise ValueError(f"{path} has no labels")
    is_test = np.array(["test" in name.lower().split("/")[1:] for name in frames])
    frames = list(frames.values())
    if test_path is not None:
        more, more_labels = tv.read_collection(test_path)
        is_test = np.arange(len(frames) + len(more)) >= len(frames)
        frames, labels = frames + list(more.values()), np.concatenate([labels, more_labels])
    if is_test.all() or not is_test.any():
        print("There is no test set, so 30% of the cases are held out.")
        _, held = train_test_split(
            range(len(frames)), test_size=0.3, stratify=labels, random_state=0
        )
        is_test = np.isin(range(len(frames)), held)
    cases = [frame[frames[0].columns].to_numpy(float).T for frame in frames]
    return cases, np.unique(labels, return_inverse=True)[1], is_test


def as_images(cases, training, size):
    """Three planes for each channel. The scale and bins are learned, so amplitude is kept."""
    fields = [
        tv.GramianAngularField(size, method="summation", learn=True, dtype="float32"),
        tv.GramianAngularField(size, method="difference", learn=True, dtype="float32"),
        tv.MarkovTransitionField(size, learn="bins", dtype="float32"),
    ]
    return np.concatenate([field.fit(training).transform(cases) for field in fields], axis=1)


def as_signals(cases, training):
    """The series, stretched to one length and standardised by channel."""
    length = max(case.shape[1] for case in training)
    times = np.linspace(0, 1, length)
    signals = [
        [np.interp(times, np.linspace(0, 1, len(row)), row) for row in case] for case in cases
    ]
    pooled = np.concatenate(training, axis=1)
    mean, spread = pooled.mean(axis=1, keepdims=True), pooled.std(axis=1, keepdims=True)
    return ((signals - mean) / np.where(spread > 0, spread, 1)).astype("float32")


def network(n_axes, n_channels, n_classes):
    convolution, norm, pool, average = LAYERS[n_axes]
    layers = []
    for width in (16, 32, 64):
        layers += [convolution(n_channels, width, 9 if n_axes == 1 else 3, padding="same")]
        layers += [norm(width), nn.ReLU(), pool(2, ceil_mode=True)]
        n_channels = width
    return nn.Sequential(*layers, average(1), nn.Flatten(), nn.Linear(n_channels, n_classes))


def accuracy(inputs, classes, is_test, epochs, seed):
    """Train one network, and return its test accuracy after the last epoch."""
    torch.manual_seed(seed)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    x, y, held = (torch.asarray(array, device=device) for array in (inputs, classes, is_test))
    x_train, y_train = x[~held], y[~held]
    model = network(x.ndim - 2, x.shape[1], int(y.max()) + 1).to(device)
    n_batches = -(-len(x_train) // BATCH_SIZE)
    optimizer = torch.optim.AdamW(model.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 3e-3, epochs * n_batches)
    for _ in range(epochs):
        for batch in torch.randperm(len(x_train)).tensor_split(n_batches):
            optimizer.zero_grad()
            nn.functional.cross_entropy(model(x_train[batch]), y_train[batch]).backward()
            optimizer.step()
            schedule.step()
    model.eval()
    with torch.no_grad():
        guesses = torch.cat([model(part).argmax(dim=1) for part in x[held].split(256)])
    return 100 * (guesses == y[held]).float().mean().item()


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file", type=Path, help="labelled series, as .ts or .npz")
    parser.add_argument("test_file", type=Path, nargs="?", help="the test cases, if kept apart")
    parser.add_argument("--size", type=int, default=32, help="pixels (default: 32)")
    parser.add_argument("--epochs", type=int, default=40, help="default: 40")
    parser.add_argument("--seeds", type=int, default=3, help="networks of each kind (default: 3)")
    options = parser.parse_args(arguments)
    try:
        cases, classes, is_test = load(options.file, options.test_file)
    except ValueError as error:
        parser.error(str(error))
    training = [case for case, held in zip(cases, is_test, strict=True) if not held]
    print(f"{len(training)} training and {is_test.sum()} test cases, {classes.max() + 1} classes")
    for name, inputs in [
        ("2-D CNN on images", as_images(cases, training, options.size)),
        ("1-D CNN on series", as_signals(cases, training)),
    ]:
        scores = [
            accuracy(inputs, classes, is_test, options.epochs, seed)
            for seed in range(options.seeds)
        ]
        print(f"{name}: {np.mean(scores):.1f}% (from {min(scores):.1f} to {max(scores):.1f})")


if __name__ == "__main__":
    main()
