"""Known mixtures beside FastICA: how many sources are found, and how cleanly."""

import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.decomposition import FastICA
from timing import milliseconds, qcortex, row, start_table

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

SIZES = [(2, 500), (8, 500), (16, 2000), (8, 50_000), (32, 30_000), (128, 100_000), (4, 2_000_000)]
LARGE_SIZES = [(512, 300_000), (1024, 600_000)]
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


def run_qcortex(samples: np.ndarray, seed: int, scratch: Path) -> tuple[np.ndarray, float]:
    np.save(scratch / "mixed.npy", samples)
    start = time.perf_counter()
    qcortex("learn", scratch / "mixed.npy", "--seed", seed, "-o", scratch / "model.npz")
    seconds = time.perf_counter() - start
    return np.load(scratch / "model.npz")["filters"], seconds


def run_fastica(samples: np.ndarray, seed: int) -> tuple[np.ndarray, float]:
    exact = samples.astype(float)
    start = time.perf_counter()
    fitted = FastICA(whiten_solver="eigh", random_state=seed).fit(exact)
    return fitted.components_, time.perf_counter() - start


def separate_mixtures(scratch: Path) -> None:
    headings = ("Sources", "Channels x rows", "Runs with all found", "FastICA's", "dB", "FastICA's")
    start_table("Mixtures", *headings, "Time", "FastICA's")
    for family, draws in FAMILIES.items():
        for channels, rows in SIZES:
            runs = []
            for seed in SEEDS:
                samples, mixing = mixture(draws, channels, rows, seed)
                fits = run_qcortex(samples, seed, scratch), run_fastica(samples, seed)
                runs.append([(*score(filters, mixing), seconds) for filters, seconds in fits])
            lost, decibels, seconds = np.array(runs).T
            whole = lost[1] == 0  # a run in which FastICA lost a source would flatter us
            row(
                family,
                f"{channels} x {rows:,}",
                *(lost == 0).sum(axis=1),
                *(f"{values[whole].mean():.1f}" for values in decibels),
                *map(milliseconds, np.median(seconds, axis=1)),
            )


def separate_large_mixtures(scratch: Path) -> None:
    start_table("Large mixtures of Laplace sources", "Channels x rows", "Lost", "dB", "Time")
    for channels, rows in LARGE_SIZES:
        samples, mixing = mixture(SPARSE[:1], channels, rows, 0)
        filters, seconds = run_qcortex(samples, 0, scratch)
        lost, decibels = score(filters, mixing)
        row(f"{channels} x {rows:,}", lost, f"{decibels:.1f}", f"{seconds:.0f} s")
