"""Recordings as they are really saved: with frozen stretches, glitches, or no header."""

from pathlib import Path

import numpy as np
import pytest
from harness import amari_index, laplace_mixture, refusal, run

pytestmark = pytest.mark.usefixtures("in_empty_folder")
ROWS, ROTATION = laplace_mixture(8, 20_000)
RAW = (ROWS @ np.random.default_rng(1).normal(size=(8, 8)) + 500).astype("f4")


def inserted(rows, at, row, times=1):
    return np.insert(rows, [at] * times, row, axis=0)


def learned(name, *words):
    notes = run("learn", name, *words, "-o", "m.npz").stderr
    return np.load("m.npz")["state"].tobytes(), notes


def whitened(rows):
    np.save("raw.npy", rows)
    notes = run("whiten", "raw.npy", "-o", "w.npz").stderr
    return np.load("w.npz")["whitening"].tobytes(), notes


@pytest.mark.parametrize("held", [ROWS[0], np.full(8, -32768)], ids=["frozen", "railed"])
def test_a_frozen_stretch_is_not_learned(held):
    np.save("clean.npy", ROWS)
    np.save("dirty.npy", inserted(ROWS, 20_000, held, 50_000))
    state, notes = learned("dirty.npy")
    assert "50000 frozen rows (rows 20001 to 70000)" in notes
    assert amari_index(np.load("m.npz")["weights"] @ ROTATION.T) < 0.015
    assert state == learned("clean.npy")[0]


@pytest.mark.parametrize("name", ["dirty.npy", "dirty.csv"])
def test_a_file_larger_than_a_pool_resumes_exactly(name):
    rows = laplace_mixture(2, 540_000)[0].round(3)
    dirty = inserted(inserted(rows, 300_000, [7, 7], 9000), 0, [0, 0], 100)
    np.save("clean.npy", rows)
    if name.endswith(".csv"):
        np.savetxt(name, dirty, fmt="%.3f", delimiter=",")
    else:
        np.save(name, dirty)
    assert "9100 frozen rows" in learned(name, "--patches", 4100)[1]
    resumed = learned(name, "--resume", "m.npz", "--patches", 600_000)[0]
    assert resumed == learned("clean.npy", "--patches", 600_000)[0]


def test_order_and_streams_keep_frozen_rows():
    dirty = inserted(ROWS, 5000, ROWS[0], 3000)
    np.save("dirty.npy", dirty)
    run("learn", "-", "--dim", 8, "-o", "piped.npz", stdin=dirty.tobytes())
    assert learned("dirty.npy", "--in-order")[0] == np.load("piped.npz")["state"].tobytes()
    for words in ((), ("--shuffle",)):
        run("stream", "dirty.npy", *words, "-o", "out.npy")
        assert len(np.load("out.npy")) == len(dirty)


@pytest.mark.parametrize(
    ("dirty", "named"),
    [
        (inserted(RAW, 0, 0, 200), "200 frozen rows (rows 1 to 200)"),
        (inserted(RAW, 20_000, RAW[0], 30_000), "30000 frozen rows"),
        (inserted(RAW, 700, 3000), "1 far outlying row (row 701)"),
        (inserted(RAW, 0, 600 + np.arange(8)), "(row 1)"),
        (inserted(inserted(RAW, 9000, -1e30), 5, 3000), "(rows 6, 9002)"),
        (inserted(RAW, 9000, -32768, 20), "(rows 9001 to 9020)"),
        (inserted(inserted(RAW, 9000, 3000, 2), 9001, 0, 5000), "(rows 9001, 14002)"),
    ],
    ids=["late start", "held", "glitch", "header", "two glitches", "brief rail", "both"],
)
def test_whitening_leaves_out_faulty_rows(dirty, named):
    whitening, notes = whitened(dirty)
    assert named in notes
    assert whitened(RAW) == (whitening, "")


def test_a_pipe_has_its_glitch_named():
    dirty = inserted(RAW, 700, 3000).tobytes()
    assert "row 701" in run("whiten", "-", "--dim", 8, "-o", "w.npz", stdin=dirty).stderr


SOUND = {
    "spike trains": lambda rng: rng.random((100_000, 4)) < 0.0005,
    "a single spike": lambda rng: np.c_[ROWS, np.arange(len(ROWS)) == 900],
    "spikes in noise": lambda rng: ROWS + 100 * (rng.random(ROWS.shape) < 0.001),
    "slow counts": lambda rng: np.round(rng.normal(size=(50_000, 1)).cumsum(0) / 30),
    "held samples": lambda rng: np.repeat(ROWS[:500], 100, axis=0),
    "heavy tails": lambda rng: rng.standard_t(3, size=(20_000, 8)),
}


@pytest.mark.parametrize("kind", SOUND)
def test_sound_recordings_keep_every_row(kind):
    rows = SOUND[kind](np.random.default_rng(0)).astype("f4")
    assert whitened(rows)[1] == ""
    assert np.load("w.npz")["samples"] == len(rows)


def test_a_bare_file_is_learned_like_an_array():
    np.save("rows.npy", ROWS[:3000])
    Path("rows.fdt").write_bytes(ROWS[:3000].tobytes() + bytes(5))
    state, notes = learned("rows.fdt", "--dim", 8)
    assert "5 bytes after the 3000 whole rows" in notes
    assert state == learned("rows.npy")[0]
    assert "--dim" in refusal("learn", "rows.fdt", "-o", "m.npz")
    Path("short.fdt").write_bytes(bytes(9))
    assert "less than one row" in refusal("learn", "short.fdt", "--dim", 8, "-o", "m.npz")


@pytest.mark.parametrize("at", [0, 1, 62, 63, 64, 1000])
def test_the_shortest_frozen_stretch_is_found_anywhere(at):
    for times in (63, 64):
        np.save("dirty.npy", inserted(ROWS[:1000], at, 1, times))
        assert ("frozen" in learned("dirty.npy", "--patches", 1000)[1]) == (times == 64)
