"""A night of EEG from its file, beside the same job in memory; and how soon a stream answers.

python -m benchmarks.recordings [hours] [longer hours]
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from scipy.signal import lfilter

import tsvista as tv
from tests.recordings import save_edf, saved_values

RATE, CHANNELS, SET = 256, 32, "irreversibility"


def save_night(path: Path, hours: int) -> np.ndarray:
    """One hour's records over and over, with a table of stages beside it. Gives that hour."""
    noise = np.random.default_rng(0).normal(size=(CHANNELS, 3600 * RATE))
    channels = {f"EEG {at}": it for at, it in enumerate(lfilter([10], [1, -0.9], noise))}
    hour, content = saved_values(save_edf(path, channels, RATE)), path.read_bytes()
    header, records = content[: 256 * (CHANNELS + 1)], content[256 * (CHANNELS + 1) :]
    with path.open("wb") as file:
        file.write(header[:236] + f"{3600 * hours:<8}".encode() + header[244:])
        file.writelines([records] * hours)
    stages = "".join(f"{600 * at},600,N{at % 3 + 1}\n" for at in range(6 * hours))
    path.with_name(f"{path.stem}_events.csv").write_text("onset,duration,label\n" + stages)
    return hour


def command(path: Path, feature_set: str) -> tuple[float, float]:
    """Its seconds, and its peak memory in MB."""
    options = f"--window 30s --annotations --set {feature_set} -o {path}.parquet"
    # By way of a small parent: a child's peak includes that of the process it was forked from.
    watch = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)"
    )
    job = [sys.executable, "-m", "tsvista", "features", path, *options.split()]
    start = time.perf_counter()
    peak = subprocess.run([sys.executable, "-c", watch, *job], check=True, capture_output=True)
    return time.perf_counter() - start, float(peak.stdout)


def stream_delay() -> list[float]:
    stream, rng, delays = tv.Stream(1000, 250, "profile"), np.random.default_rng(0), []
    for chunk in rng.normal(size=(400, 19, 25)):
        start = time.perf_counter()
        if len(stream.push(chunk)):
            delays.append(1000 * (time.perf_counter() - start))
    return delays


def main(hours: int = 8, longer: int = 80) -> None:
    first, *others = stream_delay()
    print(f"A stream's first row: {first:.0f} ms; later ones: at most {max(others):.0f} ms")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "night.edf")
        night = np.tile(save_night(path, int(hours)), int(hours))
        tv.rolling_features(night[:, : 30 * RATE], "30s", None, SET, rate=RATE)
        start = time.perf_counter()
        tv.rolling_features(night, "30s", None, SET, rate=RATE, n_jobs=-1)
        in_memory, night = time.perf_counter() - start, None
        seconds, peak = command(path, SET)
        print(
            f"{hours} hours: {seconds:.1f} s in {peak:.0f} MB; in memory {in_memory:.1f} s,",
            end=" ",
        )
        print(f"so {in_memory / seconds:.0%} of that speed, on {os.cpu_count()} cores", flush=True)
        save_night(path, int(longer))
        seconds, peak = command(path, SET)
        print(f"{longer} hours: {seconds:.0f} s in {peak:.0f} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
