"""Known mixtures beside FastICA: how many sources are found, and how cleanly."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.decomposition import FastICA
from timing import qcortex, row, start_table

Draw = Callable[[np.random.Generator, int], np.ndarray]

SPARSE: list[Draw] = [
    lambda random, rows: random.laplace(size=rows),
    lambda random, rows: random.standard_t(5, rows),
    lambda random, rows: random.exponential(size=rows),
    lambda random, rows: random.normal(size=rows) * (random.random(rows) < 0.2),
]
FLAT: list[Draw] = [
    lambda random, rows: random.uniform(-1, 1, rows),
    lambda random, rows: random.beta(0.5, 0.5, rows),
]
DISCRETE: list[Draw] = [
    lambda random, rows: random.integers(0, 2, rows),
    lambda random, rows: random.integers(0, 3, rows),
    lambda random, rows: random.integers(0, 4, rows),
    lambda random, rows: random.random(rows) < 0.1,
]
MIXED = [SPARSE[0], FLAT[0], DISCRETE[0], SPARSE[2], FLAT[1], SPARSE[1], DISCRETE[1], SPARSE[3]]
FAMILIES = {"sparse": SPARSE, "flat": FLAT, "discrete": DISCRETE, "mixed": MIXED}

SIZES = [(2, 500), (8, 500), (16, 2000), (8, 50_000), (32, 30_000), (128, 60_000), (4, 2_000_000)]
SEEDS = range(10)


def mixture(draws: list[Draw], channels: int, rows: int, seed: int) -> tuple[np.ndarray, ...]:
    random = np.random.default_rng(seed)
    sources = np.empty((channels, rows), np.float32)
    for channel, source in enumerate(sources):
        source[:] = draws[channel % len(draws)](random, rows)
        source /= source.std()
    left, _, right = np.linalg.svd(random.normal(size=(channels, channels)))
    mixing = (left * np.geomspace(1, 0.05, channels) @ right).astype(np.float32)
    return sources.T @ mixing.T, mixing


def score(filters: np.ndarray, mixing: np.ndarray) -> tuple[int, float]:
    """How many sources are lost, and the mean signal-to-interference ratio in dB."""
    power = np.square(filters @ mixing.astype(float))
    shares = power / power.sum(axis=1, keepdims=True)
    own = np.clip(shares[linear_sum_assignment(shares, maximize=True)], 1e-6, 1 - 1e-6)
    return int((own < 0.9**2).sum()), float(np.mean(10 * np.log10(own / (1 - own))))


def fit_qcortex(file: Path, seed: int) -> np.ndarray:
    qcortex("learn", file, "--seed", seed, "-o", file.with_suffix(".npz"))
    return np.load(file.with_suffix(".npz"))["filters"]


def fit_fastica(samples: np.ndarray, seed: int) -> np.ndarray:
    return FastICA(whiten_solver="eigh", random_state=seed).fit(samples).components_


def separate_mixtures(scratch: Path) -> None:
    file = scratch / "mixed.npy"
    start_table("Mixtures: our dB, less FastICA's", "Channels x rows", *FAMILIES)
    whole_runs = np.zeros(3, int)
    for channels, rows in SIZES:
        cells = []
        for draws in FAMILIES.values():
            scores = []
            for seed in SEEDS:
                samples, mixing = mixture(draws, channels, rows, seed)
                np.save(file, samples)
                fits = fit_qcortex(file, seed), fit_fastica(samples.astype(float), seed)
                scores.append([score(filters, mixing) for filters in fits])
            lost, decibels = np.array(scores).T
            ours, theirs = lost == 0
            whole_runs += ours.sum(), theirs.sum(), (theirs & ~ours).sum()
            mean = decibels[:, theirs].mean(axis=1)  # runs that FastICA lost would flatter us
            cells.append(f"{mean[0]:.1f} ({mean[0] - mean[1]:+.1f})")
        row(f"{channels} x {rows:,}", *cells)
    print("\nAll found by qcortex: {}; by FastICA: {}; by FastICA alone: {}".format(*whole_runs))
