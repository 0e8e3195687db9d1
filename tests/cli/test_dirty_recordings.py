"""Recordings as they are really saved: with gaps, frozen stretches, glitches, drift, no header."""

from pathlib import Path

import numpy as np
import pytest
from eeg_files import Signal, edf
from harness import amari_index, laplace_mixture, refusal, run
from recordings import DAMAGED, SOUND, laplace, mixed, square_and_cauchy

pytestmark = pytest.mark.usefixtures("in_empty_folder")
ROWS, ROTATION = laplace_mixture(8, 20_000)
RAW = (ROWS @ np.random.default_rng(1).normal(size=(8, 8)) + 500).astype("f4")


def inserted(rows, at, row, times=1):
    return np.insert(rows, [at] * times, row, axis=0)


def learned(name, *words):
    notes = run("learn", name, *words, "-o", "m.npz").stderr
    return np.load("m.npz")["state"].tobytes(), notes


def filters(rows, *words):
    np.save("raw.npy", rows)
    run("learn", "raw.npy", *words, "-o", "m.npz")
    return np.load("m.npz")["filters"]


def whitened(rows, *words):
    np.save("raw.npy", rows)
    notes = run("whiten", "raw.npy", *words, "-o", "w.npz").stderr
    return np.load("w.npz")["whitening"], notes


@pytest.fixture(scope="module")
def undamaged(tmp_path_factory):
    folder = tmp_path_factory.mktemp("undamaged")
    recording = laplace(np.random.default_rng(1))
    np.save(folder / "raw.npy", recording.rows)
    run("learn", "raw.npy", "-o", "m.npz", cwd=folder)
    return recording.separation(np.load(folder / "m.npz")["filters"]).mean()


@pytest.mark.parametrize("kind", DAMAGED)
def test_damage_costs_no_source_and_little_accuracy(kind, undamaged):
    recording = DAMAGED[kind](np.random.default_rng(1))
    separation = recording.separation(filters(recording.rows))
    assert separation.min() > 25
    assert separation.mean() > undamaged - 2


@pytest.mark.parametrize("kind", SOUND)
def test_slow_sources_and_peaks_stay(kind):
    for seed in range(3):
        rows = SOUND[kind](np.random.default_rng(seed)).rows
        white = rows @ whitened(rows)[0].T
        assert np.load("w.npz")["highpass"] == 0
        assert abs(np.cov(white.T) - np.eye(white.shape[1])).max() < 0.05


@pytest.mark.parametrize(("white", "noise"), [(False, 0), (True, 0), (True, 0.1)])
@pytest.mark.no_sanitizer
def test_a_cauchy_source_keeps_its_peaks(white, noise):
    for seed in range(100):
        recording = square_and_cauchy(np.random.default_rng(seed), white, noise)
        np.save("raw.npy", recording.rows)
        run("learn", "raw.npy", "-o", "m.npz")
        model = np.load("m.npz")
        outputs = recording.rows @ model["filters" if "filters" in model else "weights"].T
        found = abs(np.corrcoef(recording.sources.T, outputs.T)[:2, 2:]).max(1)
        assert found.min() > (0.9 if noise else 0.99), seed


def test_channels_in_other_units_weigh_alike():
    rng = np.random.default_rng(0)
    recording = mixed(rng, rng.laplace(size=(30_000, 8)), channels=16)
    recording.mixing[:8, 4:] = 0
    recording.mixing *= np.repeat([1e-5, 1e-13], 8)[:, None]
    noise = rng.normal(size=(30_000, 16)) * np.repeat([1e-7, 1e-15], 8)
    rows = recording.sources @ recording.mixing.T + noise
    assert recording.separation(filters(rows, "--components", 8)).min() > 25


def test_roughly_white_input_is_as_accurate_as_any():
    recording = laplace(np.random.default_rng(0))
    exact = recording.separation(filters(recording.rows)).mean()
    recording.mixing = (ROTATION + np.random.default_rng(1).normal(0, 0.03, (8, 8))) / 2**0.5
    rows = recording.sources @ recording.mixing.T
    assert recording.separation(filters(rows)).mean() > exact - 1
    assert abs(np.load("m.npz")["pca_whitening"] - np.eye(8)).max() < 0.1


@pytest.mark.parametrize("kind", ["9 cells of -9999", "drift and cells"])
def test_one_command_is_the_two_and_resumes_exactly(kind):
    np.save("raw.npy", DAMAGED[kind](np.random.default_rng(0)).rows)
    state = learned("raw.npy", "--patches", 30_000, "--components", 8)[0]
    run("whiten", "raw.npy", "-o", "w.npz")
    assert learned("raw.npy", "--patches", 30_000, "--whitening", "w.npz")[0] == state
    learned("raw.npy", "--patches", 12_345, "--components", 8)
    words = ("--resume", "m.npz", "--patches", 30_000, "--components", 8)
    assert learned("raw.npy", *words)[0] == state


def test_raw_input_cannot_resume_a_model_of_white_input():
    np.save("white.npy", ROWS)
    np.save("raw.npy", RAW)
    learned("white.npy", "--patches", 2000)
    assert "filters" not in np.load("m.npz")
    assert "is not white" in refusal("learn", "raw.npy", "--resume", "m.npz", "-o", "m.npz")


@pytest.mark.parametrize(("hertz", "gain"), [(0.2, 0), (2, 0.5), (20, 1)])
def test_the_highpass_halves_its_frequency(hertz, gain):
    wave = np.sin(2 * np.pi * hertz * np.arange(50_000)[:, None] / 501) + 100
    scale = whitened(wave, "--highpass", 2, "--sample-rate", 501)[0][0, 0]
    assert 2**0.5 / scale == pytest.approx(gain, abs=0.02)
    assert np.load("w.npz")["mean"] == pytest.approx(100, abs=0.01)


def test_the_highpass_can_be_turned_off_and_needs_a_rate():
    rows = DAMAGED["drift"](np.random.default_rng(0)).rows
    assert "baselines drift" in whitened(rows)[1]
    assert whitened(rows, "--highpass", 0)[1] == ""
    words = ("learn", "raw.npy", "-o", "m.npz", "--highpass", 30)
    assert "--sample-rate" in refusal(*words)
    assert "to 18 Hz" in refusal(*words, "--sample-rate", 100)


def test_eeg_is_learned_above_1_hz_and_outside_its_bad_stretches():
    rng = np.random.default_rng(1)
    recording = laplace(rng, 30_000, 4)
    rows = 20 * recording.rows + 500 * np.sin(np.arange(30_000)[:, None] / rng.uniform(300, 900, 4))
    rows[10_000:13_000] += rng.normal(0, 200, (3000, 4))
    channels = [Signal(f"C{i}", row.round().reshape(-1, 100)) for i, row in enumerate(rows.T)]
    Path("eeg.edf").write_bytes(edf(channels, events=[(100, 30, "BAD_movement")]))
    assert "3000 marked bad rows (rows 10001 to 13000)" in learned("eeg.edf")[1]
    assert np.load("m.npz")["pca_highpass"] == 37
    assert recording.separation(np.load("m.npz")["filters"]).min() > 25
    run("encode", "eeg.edf", "--model", "m.npz", "-o", "codes.npy")
    assert np.isfinite(np.load("codes.npy")).all(1).sum() == 30_000


def test_a_study_takes_a_raw_recording():
    np.save("raw.npy", inserted(RAW, 700, -9999))
    assert "row 701" in run("compare", "raw.npy", "-o", "report").stderr


def test_a_long_recording_is_white_as_it_is_heard():
    rng = np.random.default_rng(0)
    rows = laplace(rng, 600_000, 2).rows + np.arange(600_000)[:, None] / 5000
    rows[rng.random(len(rows)) < 0.01] = np.nan
    rows[300_000:320_000, 1] = np.nan
    np.save("raw.npy", rows)
    run("stream", "raw.npy", "--shuffle", "-o", "white.npy")
    white = np.load("white.npy").astype("f8")
    assert len(white) == np.isfinite(rows).all(1).sum()
    assert abs(white.T @ white / len(white) - np.eye(2)).max() < 1e-5
    assert abs(white).max() < 15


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
        (inserted(RAW, 6, [1, np.nan] * 4), "1 incomplete row (row 7)"),
    ],
    ids=["late start", "held", "glitch", "header", "two glitches", "brief rail", "both", "NaN"],
)
def test_whitening_leaves_out_faulty_rows(dirty, named):
    whitening, notes = whitened(dirty)
    assert named in notes
    clean, no_notes = whitened(RAW)
    assert no_notes == ""
    assert whitening == pytest.approx(clean, abs=1e-9)


def test_stand_ins_are_found_under_thousands_of_louder_rows():
    rng = np.random.default_rng(0)
    rows = rng.laplace(size=(30_000, 48)) @ rng.normal(size=(48, 48))
    rows[::5] *= 1000
    gaps = [101, 14_002, 14_003, 29_004]
    clean = whitened(np.delete(rows, gaps, axis=0))[0]
    rows[gaps, 7] = -999
    whitening, notes = whitened(rows)
    assert "left out 4 far outlying rows" in notes
    assert np.allclose(whitening, clean, rtol=1e-6, atol=1e-12)


def test_a_channel_of_nothing_but_nan_is_named():
    np.save("raw.npy", np.c_[RAW, np.full(len(RAW), np.nan)])
    assert "column 9" in refusal("learn", "raw.npy", "-o", "m.npz")


def test_a_pipe_has_its_glitch_left_out():
    dirty = inserted(RAW, 700, 3000).tobytes()
    assert "row 701" in run("whiten", "-", "--dim", 8, "-o", "w.npz", stdin=dirty).stderr
    assert np.load("w.npz")["samples"] == len(RAW)


WHOLE = {
    "spike trains": lambda rng: rng.random((100_000, 4)) < 0.0005,
    "a single spike": lambda rng: np.c_[ROWS, np.arange(len(ROWS)) == 900],
    "slow counts": lambda rng: np.round(rng.normal(size=(50_000, 1)).cumsum(0) / 30),
    "held samples": lambda rng: np.repeat(ROWS[:500], 100, axis=0),
    "heavy tails": lambda rng: rng.standard_t(3, size=(20_000, 8)),
    "a quiet recording with a loud part": lambda rng: (
        RAW - 500 + inserted(100 * RAW[:1000] - 50_000, 1000, 0, 19_000)
    ),
}


@pytest.mark.parametrize("kind", WHOLE)
def test_sound_recordings_keep_every_row(kind):
    rows = WHOLE[kind](np.random.default_rng(0)).astype("f4")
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


@pytest.mark.parametrize("at", [0, 1, 500, 505, 1000])
def test_the_shortest_frozen_stretch_is_found_anywhere(at):
    for times in (23, 24):
        np.save("dirty.npy", inserted(ROWS[:1000], at, 1, times))
        assert ("frozen" in learned("dirty.npy", "--patches", 1000)[1]) == (times == 24)
