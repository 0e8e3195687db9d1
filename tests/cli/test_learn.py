"""`learn`: what it finds, what it writes, and what it refuses."""

import json

import numpy as np
import pytest
from harness import PHOTOGRAPHS, amari_index, laplace_mixture, refusal, run, summary


@pytest.fixture
def mixture(tmp_path):
    rows, rotation = laplace_mixture(12, 30_000)
    np.save(tmp_path / "white.npy", rows)
    return tmp_path / "white.npy", rotation


def learned(tmp_path, *words, **options):
    run("learn", *words, "-o", tmp_path / "model.npz", **options)
    return dict(np.load(tmp_path / "model.npz"))


def kernels():
    return run("--version").stdout.decode().partition("kernels:")[2].split()


@pytest.mark.parametrize("precision", ["q16", "q8", "float"])
def test_separates_a_known_mixture(tmp_path, mixture, precision):
    path, rotation = mixture
    weights = learned(tmp_path, path, "--precision", precision)["weights"]
    assert amari_index(weights @ rotation.T) < 0.01
    assert abs(weights @ weights.T - np.eye(12)).max() < 0.005


def test_model_holds_exact_fixed_point_values(tmp_path, mixture):
    model = learned(tmp_path, mixture[0], "--bits", "weights=10", "--patches", 5120)
    assert model["weights"].dtype == model["steps"].dtype == np.float64
    assert not (model["weights"] * 2**9 % 1).any()
    assert (model["weights"] * 2**8 % 1).any()
    assert json.loads(str(model["settings"]))["formats"]["weights"]["bits"] == 10
    assert (model["patches"], model["updates"], model["format_version"]) == (5120, 20, 2)


@pytest.mark.parametrize("design", [[], ["--precision", "q8"], ["--objective", "squares"]])
def test_kernels_and_threads_give_the_same_bits(tmp_path, design):
    path = tmp_path / "white.npy"
    np.save(path, laplace_mixture(99, 8100)[0])
    machines = [["--kernel", name] for name in kernels()]
    machines += [["--threads", count] for count in (1, 2, 4)]
    assert ["--kernel", "portable"] in machines
    states = {
        learned(tmp_path, path, "--in-order", *design, *machine)["state"].tobytes()
        for machine in machines
    }
    assert len(states) == 1


@pytest.mark.parametrize("precision", ["q16", "float"])
def test_a_pipe_equals_the_file_in_order(tmp_path, mixture, precision):
    path, _ = mixture
    from_file = learned(tmp_path, path, "--in-order", "--precision", precision)
    rows = np.load(path).tobytes()
    from_pipe = learned(tmp_path, "-", "--dim", 12, "--precision", precision, stdin=rows)
    assert from_file["state"].tobytes() == from_pipe["state"].tobytes()


def test_filters_and_basis_are_inverses(tmp_path):
    model = learned(tmp_path, PHOTOGRAPHS, "--anneal", 10)
    assert model["filters"].shape == model["basis"].shape == (99, 900)
    assert abs(model["filters"] @ model["basis"].T - np.eye(99)).max() < 0.01


def test_follows_a_changed_world(tmp_path):
    before, _ = laplace_mixture(32, 300_000, seed=1)
    after, rotation = laplace_mixture(32, 150_000, seed=2)
    model = learned(tmp_path, "-", "--dim", 32, stdin=before.tobytes() + after.tobytes())
    assert amari_index(model["weights"] @ rotation.T) < 0.01


def test_record_follows_each_synapse(tmp_path, mixture):
    words = ["--patches", 6500, "--record", tmp_path / "record.npz", "--record-every", 2]
    model = learned(tmp_path, mixture[0], "--window", 1000, *words)
    record = np.load(tmp_path / "record.npz")
    assert list(record["patches"]) == [0, 2000, 4000, 6000, 6500]
    assert (record["weights"][-1] == model["weights"]).all()
    assert (record["steps"][-1] == model["steps"]).all()
    assert (record["weights"][0] != record["weights"][1]).any()


def test_a_long_record_is_thinned(tmp_path):
    np.save(tmp_path / "white.npy", laplace_mixture(99, 4000)[0])
    words = ["--window", 8, "--fine", 0, "--patches", 4000, "--record", tmp_path / "record.npz"]
    learned(tmp_path, tmp_path / "white.npy", *words)
    updates = np.load(tmp_path / "record.npz")["updates"]
    assert list(updates) == list(range(0, 501, 2))


def test_starts_from_given_weights(tmp_path, mixture):
    path, rotation = mixture
    np.save(tmp_path / "start.npy", np.asfortranarray(rotation * 40))
    model = learned(tmp_path, path, "--weights", tmp_path / "start.npy", "--patches", 0)
    assert abs(model["weights"] - rotation).max() < 1e-4


def test_constants_are_options(tmp_path, mixture):
    chosen = {"window": 300, "growth": 1.25, "first-step": 0.125, "last-floor": 0.0}
    words = [word for name, value in chosen.items() for word in (f"--{name}", value)]
    settings = summary("learn", mixture[0], "-o", tmp_path / "m.npz", *words)["settings"]
    assert {name: settings[name] for name in chosen} == chosen
    assert settings["ceiling"] >= 0.125


def test_says_when_learning_is_unfinished(tmp_path, mixture):
    words = ["learn", mixture[0], "-o", tmp_path / "m.npz"]
    assert "unfinished" in run(*words, "--patches", 2500).stderr
    assert run(*words).stderr == ""


def test_says_when_nothing_was_learned(tmp_path):
    np.save(tmp_path / "noise.npy", np.random.default_rng(0).normal(size=(20_000, 16)))
    done = run("learn", tmp_path / "noise.npy", "-o", tmp_path / "m.npz")
    assert "little or nothing was learned" in done.stderr


def test_nearly_singular_noise_ends_with_nothing_learned(tmp_path):
    noise = np.random.default_rng(0).normal(size=(20_000, 8))
    raw, whitening = tmp_path / "raw.npy", tmp_path / "w.npz"
    np.save(raw, noise @ (np.ones((8, 8)) + 1e-3 * np.eye(8)))
    run("whiten", raw, "-o", whitening)
    done = run("learn", raw, "--whitening", whitening, "-o", tmp_path / "m.npz")
    assert "little or nothing was learned" in done.stderr
    assert np.isfinite(np.load(tmp_path / "m.npz")["filters"]).all()


@pytest.mark.parametrize("precision", ["q16", "q8", "float"])
@pytest.mark.parametrize("level", [0, 1], ids=["covered", "frozen"])
def test_a_pipe_that_stands_still_loses_nothing(tmp_path, precision, level):
    rows, rotation = laplace_mixture(12, 250_000)
    still = np.tile(level * rows[0], (20_000, 1))
    stream = np.vstack([still, rows[:100_000], still, rows[100_000:], still])
    words = ["-", "--dim", 12, "--precision", precision, "-o", tmp_path / "m.npz"]
    figures = summary("learn", *words, stdin=stream.tobytes())
    assert figures["finished"]
    assert figures["still_windows"] == 60
    assert any("stood still" in note for note in figures["notes"])
    assert amari_index(np.load(tmp_path / "m.npz")["weights"] @ rotation.T) < 0.01


@pytest.mark.parametrize("precision", ["q16", "q8"])
def test_a_huge_value_saturates_with_its_sign(tmp_path, mixture, precision):
    rows = np.load(mixture[0])
    states = {}
    for value in (1e10, 200, -1e10):
        rows[7, 3] = value
        words = ["-", "--dim", 12, "--precision", precision, "-o", tmp_path / "m.npz"]
        figures = summary("learn", *words, stdin=rows.tobytes())
        assert figures["saturations"]["inputs"] >= 1
        assert any("saturated" in note for note in figures["notes"])
        states[value] = np.load(tmp_path / "m.npz")["state"].tobytes()
    assert states[1e10] == states[200] != states[-1e10]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--bits", "weights=40"], "2 to 32 bits"),
        (["--bits", "weights=17"], "weights: 2-16 bits"),
        (["--bits", "axons=8"], "'axons' is not one of"),
        (["--bits", "weights=8", "--precision", "float"], "need --precision"),
        (["--neurons", 20, "--decorrelation", "constraint"], "need the penalty"),
        (["--neurons", 10**6], "from 1 to 2048"),
        (["--lambda", 1], "needs --decorrelation penalty"),
        (["--first-step", 0.2, "--ceiling", 0.1], "first step <= ceiling"),
        (["--window", 0], "--window"),
    ],
)
def test_bad_settings_are_refused(tmp_path, mixture, words, cause):
    assert cause in refusal("learn", mixture[0], "-o", tmp_path / "m.npz", *words)
    assert not (tmp_path / "m.npz").exists()


def test_bad_input_leaves_an_earlier_model(tmp_path, mixture):
    output = tmp_path / "m.npz"
    run("learn", mixture[0], "--patches", 2000, "-o", output)
    earlier = output.read_bytes()
    rows = np.load(mixture[0])
    rows[20_006, 2] = np.nan
    assert "20007" in refusal("learn", "-", "--dim", 12, "-o", output, stdin=rows.tobytes())
    refusal("learn", "-", "--dim", 12, "-o", output)
    assert output.read_bytes() == earlier
    assert "input" in refusal("learn", mixture[0], "-o", mixture[0])
