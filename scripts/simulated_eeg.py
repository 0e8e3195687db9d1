#!/usr/bin/env python3
"""Usage: simulated_eeg.py FILE.csv

Writes two minutes of simulated EEG: 19 electrodes at 250 Hz, in microvolts. Nobody was recorded.
"""

import sys

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

RATE = 250
# Seen from above, with x to the right and y to the nose.
ELECTRODES = {
    "Fp1": (-0.31, 0.95), "Fp2": (0.31, 0.95),
    "F7": (-0.81, 0.59), "F3": (-0.4, 0.54), "Fz": (0, 0.5), "F4": (0.4, 0.54), "F8": (0.81, 0.59),
    "T7": (-1, 0), "C3": (-0.5, 0), "Cz": (0, 0), "C4": (0.5, 0), "T8": (1, 0),
    "P7": (-0.81, -0.59), "P3": (-0.4, -0.54), "Pz": (0, -0.5), "P4": (0.4, -0.54),
    "P8": (0.81, -0.59), "O1": (-0.31, -0.95), "O2": (0.31, -0.95),
}  # fmt: skip
PLACES = np.array(list(ELECTRODES.values()))


def blob(x: float, y: float, width: float) -> Array:
    pattern: Array = np.exp(-((PLACES - (x, y)) ** 2).sum(axis=1) / (2 * width**2))
    return pattern


def pulses(time: Array, moments: Array, width: float) -> Array:
    train: Array = np.exp(-(((time[:, None] - moments) / width) ** 2) / 2).sum(axis=1)
    return train


def noise(rng: np.random.Generator, rows: int, centre: float, width: float) -> Array:
    """Of unit variance, in a band around `centre` Hz."""
    hertz = np.fft.rfftfreq(rows, 1 / RATE)
    band = 1 / (1 + ((hertz - centre) / width) ** 2)
    values = np.fft.irfft(np.fft.rfft(rng.normal(size=rows)) * band, rows)
    scaled: Array = values / values.std()
    return scaled


def simulate(seconds: int = 120, seed: int = 0, mains: int = 50) -> tuple[Array, Array]:
    """Sources and their patterns: blinks, heartbeat, mains hum, and then the brain's rhythms."""
    rng = np.random.default_rng(seed)
    time = np.arange(seconds * RATE) / RATE
    blinks = pulses(time, np.cumsum(rng.uniform(1.5, 7, seconds)), 0.07)
    beats = np.cumsum(rng.normal(0.85, 0.03, 2 * seconds))
    heart = pulses(time, beats, 0.012) + 0.2 * pulses(time, beats + 0.25, 0.04)
    parts = [
        (150 * blinks, blob(0, 1.2, 0.55)),
        (35 * heart, PLACES @ (-0.9, -0.3)),
        (6 * np.sin(2 * np.pi * mains * time), rng.uniform(0.2, 1, len(PLACES))),
    ]
    for x, y in PLACES[3:]:
        centre, width = (10, 1) if y < -0.5 else (rng.choice([2, 6, 20]), 6)
        waxing = np.exp(0.6 * noise(rng, len(time), 0, 0.7))
        rhythm = waxing * (noise(rng, len(time), centre, width) + 0.6 * noise(rng, len(time), 0, 9))
        parts.append((rng.uniform(2, 6) * rhythm, blob(x, y, 0.35)))
    return np.stack([part[0] for part in parts], 1), np.stack([part[1] for part in parts])


def write(path: str, recording: Array) -> None:
    table = np.column_stack([np.arange(len(recording)) / RATE, recording])
    np.savetxt(path, table, "%.3f", ",", header=",".join(["time (s)", *ELECTRODES]), comments="")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    sources, patterns = simulate()
    write(sys.argv[1], sources @ patterns)
