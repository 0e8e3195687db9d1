"""The time of a fit to a recording, from Python and through the program, beside the peers'."""

from functools import partial
from pathlib import Path

import mne
import numpy as np
from mixtures import SPARSE, fit_fastica, mixture, score
from qcortex import ICA
from timing import Work, milliseconds, qcortex, row, side_by_side, start_table

SIZES = [
    *[(channels, 5000) for channels in (4, 8, 16, 32)],
    *[(4, 50_000), (8, 50_000), (32, 30_000), (4, 1_000_000)],
    *[(64, 20_000), (64, 300_000), (128, 60_000), (128, 300_000)],
]
LARGE_SIZES = [(256, 300_000), (512, 300_000), (1024, 400_000)]


def fit_ours(samples: np.ndarray, seed: int) -> np.ndarray:
    return ICA(random_state=seed).fit(samples).components_


def time_mixture(channels: int, rows: int, scratch: Path) -> None:
    samples, mixing = mixture(SPARSE[:1], channels, rows, 0)
    samples = samples.astype(float)
    # Short fits are timed in runs of several, each with its own seed.
    seeds = range(int(np.clip(2e6 / samples.size, 1, 20)))
    found: dict[str, list[np.ndarray]] = {}
    works: dict[str, Work] = {
        "ours": lambda: found.update(ours=[fit_ours(samples, seed) for seed in seeds]),
        "theirs": lambda: found.update(theirs=[fit_fastica(samples, seed) for seed in seeds]),
    }
    large = (channels, rows) in LARGE_SIZES
    if not large:
        np.save(scratch / "mixed.npy", samples)
        works["program"] = partial(qcortex, "learn", scratch / "mixed.npy", "-o", scratch / "m.npz")
    seconds = side_by_side(works, rounds=1 if large else 5)
    ours, theirs = (seconds[name] / len(seeds) for name in ("ours", "theirs"))
    decibels = {name: np.mean([score(each, mixing)[1] for each in found[name]]) for name in found}
    row(
        f"{channels:,} x {rows:,}",
        milliseconds(ours),
        milliseconds(theirs),
        f"{theirs / ours:.1f}x",
        f"{decibels['ours']:.1f} ({decibels['ours'] - decibels['theirs']:+.1f})",
        "" if large else milliseconds(seconds["program"]),
    )


def time_mixtures(sizes: list[tuple[int, int]], scratch: Path) -> None:
    headings = ["Channels x rows", "`ICA().fit`", "FastICA", "Speed-up", "dB", "`learn`"]
    start_table("Laplace sources", *headings)
    for channels, rows in sizes:
        time_mixture(channels, rows, scratch)


def time_eeg(file: Path) -> None:
    mne.set_log_level("error")
    raw = mne.io.read_raw(file, preload=True).pick("eeg").filter(1, None)

    def fit_mne(method: str, **settings: bool) -> None:
        mne.preprocessing.ICA(method=method, fit_params=settings, random_state=0).fit(raw)

    works: dict[str, Work] = {
        "qcortex": lambda: ICA().fit(raw.get_data().T),
        "MNE's extended Infomax": partial(fit_mne, "infomax", extended=True),
        "MNE's Picard": partial(fit_mne, "picard"),
    }
    seconds = side_by_side(works, rounds=3)
    start_table(f"EEG above 1 Hz: {file.name}", "", "Time", "Times qcortex's")
    for name, time in seconds.items():
        row(name, milliseconds(time), f"{time / seconds['qcortex']:.0f}")
