"""Mixtures of known sources, and how well a model takes them apart."""

import numpy as np
from harness import summary

SOURCES = {
    "laplace": lambda rng, rows: rng.laplace(size=rows),
    "uniform": lambda rng, rows: rng.uniform(-1, 1, rows),
    "binary": lambda rng, rows: rng.choice([-1.0, 1.0], rows),
    "skewed": lambda rng, rows: rng.exponential(size=rows),
    "spikes": lambda rng, rows: rng.normal(size=rows) * (rng.random(rows) < 0.2),
    "sine": lambda rng, rows: np.sin(np.arange(rows) * rng.uniform(0.02, 3) + rng.uniform(0, 6)),
    "square": lambda rng, rows: np.sign(SOURCES["sine"](rng, rows)),
}


def mix(rows, seed, **counts):
    """Rows of a random square mixture, and the matrix with rows = sources @ matrix.T."""
    rng = np.random.default_rng(seed)
    kinds = [kind for kind, count in counts.items() for _ in range(count)]
    sources = np.stack([SOURCES[kind](rng, rows) for kind in kinds], axis=1)
    mixing = rng.normal(size=(len(kinds), len(kinds)))
    return sources / sources.std(0) @ mixing.T, mixing


def shares(filters, mixing):
    """For each source, its share of the power of the output in which it is strongest."""
    power = (filters @ mixing) ** 2
    return (power / power.sum(1, keepdims=True)).max(0)


def found(filters, mixing):
    return int((shares(filters, mixing) > 0.9**2).sum())


def decibels(filters, mixing):
    own = shares(filters, mixing).clip(max=1 - 1e-6)
    return float(np.mean(10 * np.log10(own / (1 - own))))


def learn_filters(folder, rows, *words):
    np.save(folder / "mixed.npy", rows)
    figures = summary("learn", folder / "mixed.npy", "-o", folder / "model.npz", *words)
    assert figures["finished"]
    return np.load(folder / "model.npz")["filters"]


def fastica(rows):
    """Symmetric FastICA with tanh, in double precision."""
    variances, axes = np.linalg.eigh(np.cov(rows.T))
    sphere = (axes / np.sqrt(variances)).T
    white, weights = (rows - rows.mean(0)) @ sphere.T, np.eye(len(sphere))
    for _ in range(100):
        drive = np.tanh(white @ weights.T)
        moved = drive.T @ white / len(white) - (1 - drive**2).mean(0)[:, None] * weights
        left, _, right = np.linalg.svd(moved)
        weights, old = left @ right, weights
        if abs((weights * old).sum(1)).min() > 1 - 1e-8:
            break
    return weights @ sphere
