"""Real recordings through whiten, learn and encode, with default settings."""

import numpy as np
import pytest
from harness import check_data, run, summary
from scipy.io import wavfile

pytestmark = pytest.mark.usefixtures("in_empty_folder")


def separate(recording, seed, *words):
    run("whiten", recording, "-o", "w.npz")
    run("learn", recording, "--whitening", "w.npz", "--seed", seed, *words, "-o", "model.npz")
    run("encode", recording, "--model", "model.npz", "-o", "codes.npy")
    return np.load("codes.npy").astype("f8")


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_speech_music_and_hum_come_apart(seed):
    names = ("speech_1", "speech_2", "speech_3", "music_jazz", "music_strings")
    sounds = [wavfile.read(check_data(f"audio/{name}.wav"))[1] for name in names]
    length = min(map(len, sounds))
    hum = np.sin(2 * np.pi * 50 * np.arange(length) / 16000)
    sources = np.array([sound[:length] / sound[:length].std() for sound in [*sounds, hum]])
    np.save("mix.npy", sources.T @ np.random.default_rng(seed).normal(size=(6, 6)))
    correlations = np.corrcoef(sources, separate("mix.npy", seed).T)[:6, 6:]
    assert abs(correlations).max(1).min() >= 0.99


def count_beats(signal):
    """Peaks of over 2.5 standard deviations, and how much their spacing varies."""
    size = signal * np.sign((signal**3).mean())
    peaks = [
        i for i in np.flatnonzero(size > 2.5) if size[i] == size[max(0, i - 40) : i + 40].max()
    ]
    gaps = np.diff(peaks)
    return len(peaks), gaps.std() / gaps.mean() if len(gaps) else np.inf


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_foetal_heartbeat_has_a_neuron_of_its_own(seed):
    codes = separate(check_data("foetal_ecg/foetal_ecg.dat"), seed)
    regular = {beats for beats, spread in map(count_beats, codes.T) if spread < 0.1}
    assert regular & {21, 22, 23}  # the foetus, in ten seconds
    assert regular & {13, 14}  # the mother


def loss(responses):
    return np.log1p(responses**2).mean()


def fastica(white, weights):
    for _ in range(200):
        drive = np.tanh(white @ weights.T)
        moved = drive.T @ white / len(white) - (1 - drive**2).mean(0)[:, None] * weights
        left, _, right = np.linalg.svd(moved)
        weights = (left @ right).astype("f4")
    return weights


@pytest.mark.no_sanitizer
def test_eeg_becomes_as_sparse_as_with_fastica():
    np.save("eeg.npy", np.fromfile(check_data("eeg/eeglab_data.fdt"), "<f4").reshape(-1, 32))
    # Unfiltered, it has slow sources that are flat, and finding those makes nothing sparser.
    codes = separate("eeg.npy", 1, "--polarity", "sparse")
    run("stream", "eeg.npy", "--whitening", "w.npz", "-o", "white.npy")
    white = np.load("white.npy")
    random = np.linalg.qr(np.random.default_rng(0).normal(size=(32, 32)))[0].astype("f4")
    chance, best = loss(white @ random.T), loss(white @ fastica(white, random).T)
    assert (chance - loss(codes / codes.std(0))) / (chance - best) >= 0.98


def test_clear_sources_are_annealed_briefly_and_the_rehearsal_changes_no_bit():
    random = np.random.default_rng(3)
    np.save("x.npy", random.laplace(size=(20000, 12)) @ random.normal(size=(12, 12)))
    settings = summary("learn", "x.npy", "-o", "quick.npz")["settings"]
    assert settings["anneal"] < 100
    run("learn", "x.npy", "--threads", 1, "-o", "alone.npz")
    run("learn", "x.npy", "--record", "record.npz", "-o", "recorded.npz")
    # Giving the settings spares the rehearsal.
    run("learn", "x.npy", "--anneal", settings["anneal"], "--fine", settings["fine"], "-o", "m.npz")
    for other in ("alone.npz", "recorded.npz", "m.npz"):
        assert np.array_equal(np.load(other)["state"], np.load("quick.npz")["state"])


def test_sources_that_two_runs_disagree_on_are_annealed_thoroughly():
    random = np.random.default_rng(3)
    sources = np.hstack([random.laplace(size=(20000, 6)), random.standard_t(40, (20000, 6))])
    np.save("x.npy", sources @ random.normal(size=(12, 12)))
    assert summary("learn", "x.npy", "-o", "m.npz")["settings"]["anneal"] == 600


def test_q8_keeps_fine_drives_for_a_recording_and_resumes_with_them():
    random = np.random.default_rng(3)
    np.save("x.npy", random.integers(0, 3, (5000, 4)) @ random.normal(size=(4, 4)))
    words = ["learn", "x.npy", "--precision", "q8"]
    settings = summary(*words, "-o", "m.npz")["settings"]
    assert (settings["precision"], settings["formats"]["drives"]["bits"]) == ("q8", 8)
    run(*words, "--bits", "weights=14", "--patches", 1000, "-o", "part.npz")
    run(*words, "--bits", "weights=14", "--patches", 2000, "--resume", "part.npz", "-o", "more.npz")
    assert np.load("more.npz")["patches"] == 2000
