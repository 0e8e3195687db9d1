"""Raw recordings with known sources: clean, damaged, and sound but easy to mistake for damaged."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment


@dataclass
class Recording:
    rows: np.ndarray
    sources: np.ndarray
    mixing: np.ndarray  # channels x sources

    def separation(self, filters):
        """Each source's signal-to-interference ratio in dB, at the output that serves it best."""
        power = (filters @ self.mixing * self.sources.std(0)) ** 2
        share = power / power.sum(1, keepdims=True)
        own = share[linear_sum_assignment(-share)].clip(1e-9, 1 - 1e-9)
        return 10 * np.log10(own / (1 - own))


def mixed(rng, sources, channels=None):
    mixing = rng.normal(size=(channels or sources.shape[1], sources.shape[1]))
    return Recording(sources @ mixing.T, sources, mixing)


def laplace(rng, rows=50_000, channels=8):
    return mixed(rng, rng.laplace(size=(rows, channels)))


def beside_laplace(rng, *sources, count=4):
    return mixed(rng, np.column_stack([*sources, rng.laplace(size=(len(sources[0]), count))]))


def with_cells(rng, count, values=-9999, channels=8):
    recording = laplace(rng, channels=channels)
    at = rng.choice(50_000, count, replace=False), rng.integers(channels, size=count)
    recording.rows[at] = values
    return recording


def with_rows(rng, where, values, offset=0):
    recording = laplace(rng)
    recording.rows += offset
    recording.rows[where] = values
    return recording


def plus(recording, addition):
    recording.rows += addition
    return recording


TIME = np.arange(50_000)[:, None]


def wander(rng, size):
    return size * np.sin(TIME / rng.uniform(1500, 6000, 8) + rng.uniform(0, 7, 8))


def sines(rng, periods):
    return np.sin(2 * np.pi * TIME / np.array(periods) + rng.uniform(0, 7, len(periods)))


def pulses(rng, count, width):
    return np.exp(-(((TIME - rng.uniform(0, 50_000, count)) / width) ** 2)).sum(1)


def square_and_cauchy(rng, white, noise):
    sources = np.c_[np.sign(np.sin(np.linspace(0.1, 100, 1000))), rng.standard_t(1, 1000)]
    sources = (sources - sources.mean(0)) / sources.std(0)
    mixing = np.array([[0.8, 0.6], [0.6, -0.8]]) if white else rng.normal(size=(2, 2))
    return noisy(rng, Recording(sources @ mixing.T, sources, mixing), noise)


def three_waves(rng):
    time = np.linspace(0, 8, 2000)
    waves = np.c_[np.sin(2 * time), np.sign(np.sin(3 * time)), 2 * (time % 1) - 1]
    return mixed(rng, waves + 0.2 * rng.normal(size=waves.shape))


def rounded(recording, decimals):
    recording.rows = recording.rows.round(decimals)
    return recording


def noisy(rng, recording, noise):
    return plus(recording, noise * rng.normal(size=recording.rows.shape))


# Each is `laplace(rng)` but for the damage.
DAMAGED = {
    "one cell of -9999": lambda rng: with_cells(rng, 1),
    "9 cells of -9999": lambda rng: with_cells(rng, 9),
    "2000 cells of -9999": lambda rng: with_cells(rng, 2000),
    "cells of 1e30": lambda rng: with_cells(rng, 9, 1e30),
    "cells of 100": lambda rng: with_cells(rng, 50, 100),
    "cells of any size": lambda rng: with_cells(
        rng, 200, np.random.default_rng(0).normal(0, 1000, 200)
    ),
    "cells of NaN": lambda rng: with_cells(rng, 500, np.nan),
    "rows of -9999": lambda rng: with_rows(rng, np.s_[::500], -9999),
    "three channels of -9999": lambda rng: with_rows(rng, np.s_[::500, :3], -9999),
    "rows of noise": lambda rng: with_rows(
        rng, np.s_[::500], np.random.default_rng(0).normal(0, 300, (100, 8))
    ),
    "a burst of noise": lambda rng: with_rows(
        rng, np.s_[700:1000], np.random.default_rng(0).normal(0, 300, (300, 8))
    ),
    "brief dropouts": lambda rng: with_rows(rng, TIME[:, 0] % 100 < 5, 0, offset=500),
    "a long dropout": lambda rng: with_rows(rng, np.s_[9000:12_000], 0, offset=500),
    "one channel drops out": lambda rng: with_rows(rng, np.s_[9000:14_000, 2], 0),
    "one channel on its rail": lambda rng: with_rows(rng, np.s_[9000:14_000, 2], 32767),
    "slight drift": lambda rng: plus(laplace(rng), wander(rng, 0.5)),
    "drift": lambda rng: plus(laplace(rng), wander(rng, 4)),
    "strong drift": lambda rng: plus(laplace(rng), wander(rng, 100)),
    "a common trend": lambda rng: plus(laplace(rng), TIME / 1000),
    "a random walk": lambda rng: plus(laplace(rng), rng.normal(0, 0.05, (50_000, 8)).cumsum(0)),
    "a jump": lambda rng: plus(laplace(rng), (TIME > 20_000) * rng.normal(0, 100, 8)),
    "drift and cells": lambda rng: plus(with_cells(rng, 20), wander(rng, 20)),
}

SOUND = {
    "slow sines": lambda rng: mixed(rng, sines(rng, [700, 1900, 5100, 12_500])),
    "slow squares": lambda rng: mixed(rng, np.sign(sines(rng, [700, 1900, 5100, 12_500]))),
    "a slow sine": lambda rng: beside_laplace(rng, sines(rng, [25_000])),
    "a slow square": lambda rng: beside_laplace(rng, np.sign(sines(rng, [25_000]))),
    "a slow sine in noise": lambda rng: noisy(rng, beside_laplace(rng, sines(rng, [9000])), 0.02),
    "a slow square to 3 decimals": lambda rng: rounded(
        beside_laplace(rng, np.sign(sines(rng, [25_000])), count=1), 3
    ),
    "a slow square in noise": lambda rng: beside_laplace(
        rng, np.sign(sines(rng, [25_000])) + rng.normal(0, 0.1, TIME.shape)
    ),
    "a ramp": lambda rng: beside_laplace(rng, TIME / 20_000),
    "three noisy waves": three_waves,
    "blinks": lambda rng: beside_laplace(rng, 100 * pulses(rng, 8, 20) + rng.normal(size=50_000)),
    "heartbeats": lambda rng: beside_laplace(rng, np.exp(-((TIME % 811 - 400) ** 2) / 8)),
    "rare spikes": lambda rng: noisy(
        rng, beside_laplace(rng, 300 * (rng.random(50_000) < 0.001)), 0.01
    ),
    "sparse sources": lambda rng: beside_laplace(
        rng, rng.normal(size=(50_000, 4)) * (rng.random((50_000, 4)) < 0.02)
    ),
    "heavy tails": lambda rng: mixed(rng, rng.standard_t(3, size=(50_000, 8))),
    "Cauchy sources": lambda rng: beside_laplace(rng, rng.standard_t(1, size=(50_000, 3))),
}
