"""Time to equal quality: the whole `learn` process against each float peer's fit alone."""

from bisect import bisect_left
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from mne.preprocessing import infomax
from picard import picard
from sklearn.decomposition import FastICA
from timing import Work, milliseconds, qcortex, row, side_by_side, start_table

TARGET = 0.99
Fit = Callable[[np.ndarray, int], np.ndarray]


def rotation(size: int) -> np.ndarray:
    return np.linalg.qr(np.random.default_rng(1).normal(size=(size, size)))[0]


def fit_fastica(patches: np.ndarray, iterations: int) -> np.ndarray:
    start = rotation(patches.shape[1]).astype(patches.dtype)
    return FastICA(whiten=False, max_iter=iterations, w_init=start).fit(patches).components_


def fit_infomax(patches: np.ndarray, iterations: int) -> np.ndarray:
    return infomax(patches.astype(float), extended=False, max_iter=iterations, rng=1, verbose=False)


def fit_picard(patches: np.ndarray, iterations: int) -> np.ndarray:
    start = rotation(patches.shape[1]).astype(patches.dtype)
    return picard(patches.T, whiten=False, extended=False, max_iter=iterations, w_init=start)[1]


# Each with the most iterations that it is given.
PEERS: dict[str, tuple[Fit, int]] = {
    "FastICA": (fit_fastica, 200),
    "Infomax": (fit_infomax, 32),
    "Picard-O": (fit_picard, 128),
}


class Judge:
    """Held-out sparseness, from 0 for random filters to 1 for converged FastICA."""

    def __init__(self, train: np.ndarray, held_out: np.ndarray) -> None:
        self.held_out = held_out
        self.chance = self.loss(rotation(train.shape[1]))
        self.converged = self.loss(fit_fastica(train, 200))

    def loss(self, weights: np.ndarray) -> float:
        left, _, right = np.linalg.svd(weights)
        return float(np.log1p(np.square(self.held_out @ (left @ right).T)).mean())

    def quality(self, weights: np.ndarray) -> float:
        return (self.chance - self.loss(weights)) / (self.chance - self.converged)

    def fewest_iterations(self, fit: Fit, most: int, train: np.ndarray) -> int:
        counts = range(1, most)
        return 1 + bisect_left(counts, TARGET, key=lambda count: self.quality(fit(train, count)))


def race(images: Path, kernels: list[str], scratch: Path) -> None:
    whitening, train_file, test_file = (scratch / name for name in ("w.npz", "a.npy", "b.npy"))
    qcortex("whiten", images, "-o", whitening)
    for seed, file in enumerate((train_file, test_file), 1):
        qcortex("stream", images, "--whitening", whitening, "--seed", seed, "-o", file)
    train = np.load(train_file)
    judge = Judge(train, np.load(test_file))

    works: dict[str, Work] = {}
    qualities: dict[str, float] = {}
    for peer, (fit, most) in PEERS.items():
        iterations = judge.fewest_iterations(fit, most, train)
        name = f"{peer}, {iterations} iterations"
        works[name] = partial(fit, train, iterations)
        qualities[name] = judge.quality(fit(train, iterations))
    peers = list(works)
    model = scratch / "model.npz"
    designs = [(precision, kernel) for kernel in kernels for precision in ("q8", "q16")]
    for precision, kernel in [*designs, ("float", kernels[0])]:
        name = "qcortex float" if precision == "float" else f"qcortex {precision}, {kernel}"
        options = ["--precision", precision, "--kernel", kernel, "-o", model]
        works[name] = partial(qcortex, "learn", train_file, *options)
        works[name]()
        qualities[name] = judge.quality(np.load(model)["weights"])

    seconds = side_by_side(works)
    fastest = min(seconds[peer] for peer in peers)
    start_table(f"Time to quality {TARGET}: {images.name}", "", "Quality", "Time", "Speed-up")
    for name, time in seconds.items():
        row(name, f"{qualities[name]:.3f}", milliseconds(time), f"{fastest / time:.1f}x")
