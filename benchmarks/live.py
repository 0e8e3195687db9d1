"""`track`: its speed, a day's run, two changing worlds, and raw patches beside FastICA."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy.optimize import linear_sum_assignment
from sklearn.decomposition import FastICA
from timing import PHOTOGRAPHS, qcortex, row, side_by_side, start_table

Array = NDArray[Any]
Scene = tuple[Array, Callable[[int], Array]]  # the samples, and the mixing at each


def mixing(size: int, rng: np.random.Generator) -> Array:
    """Channels x sources, with a condition number of 20, for counts of about 800."""
    left, _, right = np.linalg.svd(rng.normal(size=(size, size)))
    matrix = left * np.geomspace(1, 1 / 20, size) @ right
    return np.asarray(matrix * 800 * size**0.5 / np.linalg.norm(matrix))


def counts(rows: Array, rng: np.random.Generator) -> Array:
    offsets = rng.uniform(-8000, 8000, rows.shape[1])
    return np.asarray(np.rint(rows + offsets).clip(-32768, 32767), "<i2")


def calm(size: int, samples: int, rng: np.random.Generator, matrix: Array) -> Array:
    return np.asarray(rng.laplace(0, 0.5**0.5, (samples, size)) @ matrix.T)


def orbit(seed: int) -> Scene:
    """Ten unlike sources with sensor noise. Two circle each other once in 500,000 samples."""
    rng = np.random.default_rng(seed)
    time = np.arange(150_000)
    sources = rng.laplace(size=(len(time), 10))
    sources[:, 2] = time * 0.0371 % 1 - 0.5
    sources[:, 3] = np.exp(-((time % 211 - 100) ** 2) / 18)
    sources[:, 4] = rng.normal(size=len(time)) * np.sin(time / 700) ** 2
    sources[:, 5] = rng.standard_t(3, len(time))
    sources[:, 6] = np.convolve(sources[:, 6] ** 3, 0.8 ** np.arange(30), "same")
    sources = (sources - sources.mean(0)) / sources.std(0)
    first, angles = mixing(10, rng), 2 * np.pi * time / 500_000
    turned = (sources[:, 0] + 1j * sources[:, 1]) * np.exp(1j * angles)
    rows = np.c_[turned.real, turned.imag, sources[:, 2:]] @ first.T

    def at(sample: int) -> Array:
        cosine, sine = np.cos(angles[sample]), np.sin(angles[sample])
        return np.asarray(np.c_[first[:, :2] @ [[cosine, -sine], [sine, cosine]], first[:, 2:]])

    return counts(rows + rng.normal(0, 8, rows.shape), rng), at


def cables(seed: int) -> Scene:
    """Twelve channels. Every 25,000 samples two swap places, and the level doubles or halves."""
    rng = np.random.default_rng(seed)
    matrices = [mixing(12, rng)]
    for turn in range(5):
        pair, swapped = rng.choice(12, 2, replace=False), matrices[-1] * 2.0 ** (-1) ** turn
        swapped[pair] = swapped[pair[::-1]]
        matrices.append(swapped)
    rows = np.concatenate([calm(12, 25_000, rng, matrix) for matrix in matrices])
    return counts(rows, rng), lambda sample: matrices[sample // 25_000]


def decibels(filters: Array, matrix: Array) -> float:
    """The mean signal-to-interference ratio, with each source given to a neuron of its own."""
    power = (filters @ matrix) ** 2 + 1e-30
    shares = power / power.sum(1, keepdims=True)
    own = shares[linear_sum_assignment(shares, maximize=True)].clip(1e-6, 1 - 1e-6)
    return float(np.mean(10 * np.log10(own / (1 - own))))


def track(file: Path, channels: int, *words: object) -> Any:
    return qcortex("track", file, "--dim", channels, "--dtype", "int16", *words)


def history(file: Path, channels: int, *words: object) -> Callable[[int], Array]:
    """The filters at each sample."""
    track(file, channels, "--record", file.with_suffix(".npz"), *words)
    with np.load(file.with_suffix(".npz")) as record:
        heard, filters = record["patches"], record["filters"]
    return lambda sample: filters[np.searchsorted(heard, sample, "right") - 1]


def time_tracking(file: Path) -> None:
    start_table("Million samples a second", "Channels", "Learning", "With --codes")
    rng = np.random.default_rng(1)
    for channels in 8, 32, 128:
        block = counts(calm(channels, 100_000, rng, mixing(channels, rng)), rng)
        repeats = 640 // channels
        np.tile(block, (repeats, 1)).tofile(file)
        job = partial(track, file, channels, "-o", file.with_name("live-model.npz"))
        seconds = side_by_side({"alone": job, "codes": partial(job, "--codes", "/dev/null")}, 3)
        row(channels, *(f"{repeats / 10 / taken:.2f}" for taken in seconds.values()))


def run_for_a_day(file: Path) -> None:
    start_table("A day of 8 channels at 250 Hz, in dB", "Hour", "Mean", "At its end")
    rng, hour = np.random.default_rng(1), 250 * 3600
    matrix = mixing(8, rng)
    with file.open("wb") as stream:
        for _ in range(24):
            stream.write(counts(calm(8, hour, rng, matrix), np.random.default_rng(1)).tobytes())
    filters = history(file, 8, "--record-every", 100)
    for hours in 1, 2, 12, 24:
        samples = range((hours - 1) * hour + 9000, hours * hour + 1, 9000)
        scores = [decibels(filters(sample), matrix) for sample in samples]
        row(hours, f"{np.mean(scores):.1f}", f"{scores[-1]:.1f}")


def follow_changes(file: Path) -> None:
    start_table("Changing worlds, in dB over the whole run and 5 seeds", "Scene", "q16", "float")
    for scene in orbit, cables:
        scores: dict[str, list[float]] = {"q16": [], "float": []}
        for rows, matrix in map(scene, range(1, 6)):
            rows.tofile(file)
            for precision, found in scores.items():
                filters = history(file, rows.shape[1], "--precision", precision)
                found += [decibels(filters(at), matrix(at)) for at in range(375, len(rows), 750)]
        row(scene.__name__, *(f"{np.mean(found):.1f}" for found in scores.values()))


def learn_fields(file: Path) -> None:
    start_table("Raw 8 x 8 patches, where FastICA is 1", "Patches", "Quality")
    rng = np.random.default_rng(1)
    parts = []
    for path in sorted(PHOTOGRAPHS.glob("*.png")):
        spots = np.lib.stride_tricks.sliding_window_view(Image.open(path).convert("L"), (8, 8))
        parts.append(spots[tuple(rng.integers(extent, size=55_000) for extent in spots.shape[:2])])
    patches = rng.permutation(np.concatenate(parts).reshape(-1, 64)).astype("<i2")
    patches[:500_000].tofile(file)
    filters = history(file, 64, "--record-every", 10)

    variances, axes = np.linalg.eigh(np.cov(patches.T))
    white = (patches - patches.mean(0)) @ axes / variances**0.5

    def loss(weights: Array) -> float:
        left, _, right = np.linalg.svd(weights)
        return float(np.log1p((white[-40_000:] @ (left @ right).T) ** 2).mean())

    chance = loss(rng.normal(size=(64, 64)))
    best = loss(FastICA(whiten=False, random_state=1).fit(white[:40_000]).components_)
    for heard in 50_000, 100_000, 200_000, 500_000:
        gain = chance - loss(filters(heard) @ axes * variances**0.5)
        row(f"{heard:,}", f"{gain / (chance - best):.3f}")


def follow_streams(folder: Path) -> None:
    for part in time_tracking, run_for_a_day, follow_changes, learn_fields:
        part(folder / "live.raw")
