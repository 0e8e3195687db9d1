"""Raw streams with known sources, and how well filters separate them."""

import numpy as np
from harness import summary


def mixing(channels, rng, sources=None, condition=20):
    """Sources x channels, for counts with a deviation of about 800."""
    left, _, right = np.linalg.svd(rng.normal(size=(channels, channels)))
    matrix = (left * np.geomspace(1, 1 / condition, channels) @ right)[:sources]
    return matrix * 800 * (channels / (matrix**2).sum()) ** 0.5


def sparse(samples, count, rng):
    return rng.laplace(size=(samples, count)) / 2**0.5


def counts(rows, seed=0):
    """What a converter gives: whole numbers, each channel on an offset of its own."""
    offsets = np.random.default_rng(seed).uniform(-8000, 8000, rows.shape[1])
    return np.rint(rows + offsets).clip(-(2**31), 2**31 - 1).astype("<i4")


def steady(channels, samples, seed=0, **options):
    """Rows without offsets, and their mixing."""
    rng = np.random.default_rng(seed)
    matrix = mixing(channels, rng, **options)
    return sparse(samples, len(matrix), rng) @ matrix, matrix


def eventful(channels=4, seed=0):
    """Counts that take every turn of the rule within 100,000 samples."""
    rng = np.random.default_rng(seed)
    sources = sparse(100_000, channels, rng)
    sources[:, 0] = np.sin(np.arange(len(sources)) * 1.3) * 2**0.5
    rows = sources @ mixing(channels, rng)
    rows[:100] = 0
    rows[100] = 1e8
    rows[12_000:] = sources[12_000:] @ mixing(channels, rng)
    rows[19_000:21_000, 1] = 0
    rows[23_000, 2] = 2e9
    rows[24_000:25_000] = rng.normal(size=(1000, channels)) * 10
    rows[28_000:48_000] /= 20
    rows[52_000:] *= 10
    rows[94_000:] *= 300
    rows[58_000:] /= 3
    rows[68_000:] /= 3
    rows[80_000:, 0] *= np.linspace(1, 1.3, 20_000)
    return counts(rows)


def decibels(filters, matrix):
    """The mean over the sources of each one's share in its strongest neuron, over the others'."""
    power = (filters @ matrix.T) ** 2
    share = (power / (power.sum(1, keepdims=True) + 1e-300))[power.argmax(0), range(len(matrix))]
    share = share.clip(1e-6, 1 - 1e-6)
    return np.mean(10 * np.log10(share / (1 - share)))


def bare(rows):
    """The words for a pipe of these rows."""
    return ["-", "--dim", rows.shape[1], "--dtype", rows.dtype.name]


class Tracked:
    """One run of `track` on a pipe, in the working folder."""

    def __init__(self, rows, *words, name="model"):
        outputs = ["-o", f"{name}.npz", "--record", f"{name}-record.npz"]
        self.figures = summary("track", *bare(rows), *outputs, *words, stdin=rows.tobytes())
        with np.load(f"{name}.npz") as model, np.load(f"{name}-record.npz") as record:
            self.model, self.record = dict(model), dict(record)
        self.state = self.model["live_state"].tobytes()

    def filters(self, sample=np.inf):
        return self.record["filters"][np.searchsorted(self.record["patches"], sample, "right") - 1]

    def decibels(self, matrix, sample=np.inf):
        return decibels(self.filters(sample), matrix)
