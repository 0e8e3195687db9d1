"""Whole jobs, beside the same job in NumPy and scikit-learn with the imports left out."""

from itertools import count
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image
from race import Judge, fit_fastica
from sklearn.decomposition import PCA
from timing import PHOTOGRAPHS, Work, milliseconds, qcortex, row, side_by_side, start_table

SIDE, PATCHES = 30, 40_000


def windowed_patches(seed: int) -> np.ndarray:
    random = np.random.default_rng(seed)
    files = sorted(PHOTOGRAPHS.glob("*.png"))
    parts = []
    for file in files:
        views = sliding_window_view(np.asarray(Image.open(file).convert("F")), (SIDE, SIDE))
        corners = random.integers(views.shape[:2], size=(PATCHES // len(files), 2))
        parts.append(views[corners[:, 0], corners[:, 1]].reshape(-1, SIDE * SIDE))
    bell = np.exp(-0.5 * ((np.arange(SIDE, dtype="f4") - (SIDE - 1) / 2) / (SIDE / 2)) ** 2)
    return np.concatenate(parts) * np.outer(bell, bell).ravel()


def principal_components() -> PCA:
    return PCA(100, whiten=True, svd_solver="covariance_eigh")


def compare_jobs(scratch: Path) -> None:
    raw = windowed_patches(0)
    pca = principal_components().fit(raw)
    white = pca.transform(raw)[:, 1:]
    judge = Judge(white, pca.transform(windowed_patches(1))[:, 1:])
    iterations = judge.fewest_iterations(fit_fastica, 200, white)

    model, patches = scratch / "model.npz", scratch / "white.npy"
    # A new file each time: NumPy would overwrite one in place, which qcortex never does.
    codes = (scratch / f"codes{number}.npy" for number in count())
    qcortex("stream", PHOTOGRAPHS, "--patches", 400_000, "-o", patches)
    qcortex("learn", patches, "-o", model)
    whitening = scratch / "whitening.npz"

    def learn_in_python() -> None:
        fresh = principal_components().fit_transform(windowed_patches(0))[:, 1:]
        np.savez(scratch / "fastica.npz", weights=fit_fastica(fresh, iterations))

    def encode_in_python() -> None:
        np.save(next(codes), np.load(patches) @ np.load(model)["weights"].T.astype("f4"))

    jobs: dict[str, tuple[Work, Work]] = {
        "Photographs to model": (
            lambda: qcortex("learn", PHOTOGRAPHS, "-o", scratch / "photographs.npz"),
            learn_in_python,
        ),
        "Photographs to whitening": (
            lambda: qcortex("whiten", PHOTOGRAPHS, "-o", whitening),
            lambda: principal_components().fit(windowed_patches(0)),
        ),
        "The same, beside the PCA alone on float32 patches in memory": (
            lambda: qcortex("whiten", PHOTOGRAPHS, "-o", whitening),
            lambda: principal_components().fit(raw),
        ),
        "`encode` 400,000 x 99; load, multiply, save": (
            lambda: qcortex("encode", patches, "--model", model, "-o", next(codes)),
            encode_in_python,
        ),
    }
    start_table("Whole jobs", "Job", "qcortex", "NumPy, scikit-learn", "Speed-up")
    for job, (ours, theirs) in jobs.items():
        seconds = side_by_side({"ours": ours, "theirs": theirs})
        ratio = seconds["theirs"] / seconds["ours"]
        row(job, milliseconds(seconds["ours"]), milliseconds(seconds["theirs"]), f"{ratio:.1f}x")
