"""Sources come in the order of their share of the variance, whichever neuron found them."""

import numpy as np
import pytest
from harness import refusal, run

pytestmark = pytest.mark.usefixtures("in_empty_folder")


@pytest.fixture
def sources(in_empty_folder):
    """Of raw.npy, in the order and with the signs that a model must give them."""
    rng = np.random.default_rng(3)
    sources, mixing = rng.laplace(size=(20_000, 6)), rng.normal(size=(6, 6))
    mixing *= np.sign(mixing.max(axis=1) + mixing.min(axis=1))[:, None]
    mixing *= np.c_[6:0:-1] / np.linalg.norm(mixing, axis=1, keepdims=True)
    np.save("raw.npy", sources @ mixing + 50)
    return sources


@pytest.mark.parametrize("options", [["--seed=1"], ["--seed=2"], ["--precision=float"]])
def test_every_seed_gives_one_order_in_the_model_its_codes_and_its_record(sources, options):
    run("learn", "raw.npy", *options, "--record", "record.npz", "-o", "model.npz")
    run("encode", "raw.npy", "--model", "model.npz", "-o", "codes.npy")
    model, record = np.load("model.npz"), np.load("record.npz")
    for found in np.load("codes.npy"), np.load("raw.npy") @ model["filters"].T:
        assert np.corrcoef(found.T, sources.T).diagonal(6).min() > 0.99
    assert np.allclose(record["weights"][-1], model["weights"])
    assert np.allclose(record["weights"][-3], model["weights"], atol=0.02)


@pytest.mark.parametrize("precision", ["q16", "float"])
@pytest.mark.parametrize("stop", [3000, 400_000])
def test_numbering_changes_nothing_that_is_learned_later(sources, precision, stop):
    def learn(name, patches, *words):
        outputs = ["--window=500", "--record", f"{name}-record.npz", "-o", f"{name}.npz"]
        run("learn", "raw.npy", "--precision", precision, "--patches", patches, *outputs, *words)

    learn("whole", 450_000)
    learn("part", stop)
    learn("part", 450_000, "--resume", "part.npz")
    for suffix in ".npz", "-record.npz":
        whole, part = np.load(f"whole{suffix}"), np.load(f"part{suffix}")
        for key in whole:
            assert np.array_equal(whole[key], part[key]), key


def test_skewness_keeps_the_signs_that_it_learns(sources):
    run("learn", "raw.npy", "--objective", "skewness", "--patches", 5000, "-o", "model.npz")
    assert sorted(np.load("model.npz")["outputs"]) == [*range(6)]


def test_given_weights_keep_their_order(sources):
    run("learn", "raw.npy", "-o", "first.npz")
    weights = -np.load("first.npz")["weights"][::-1]
    np.save("weights.npy", weights)
    run("learn", "raw.npy", "--weights", "weights.npy", "--patches", 0, "-o", "second.npz")
    assert np.array_equal(np.load("second.npz")["weights"], weights)


@pytest.mark.parametrize("outputs", [[0, 1, 2, 3, 4, 4], [0, 1, 2], [0, 1, 2, 3, 4, 10**12], []])
def test_damaged_numbers_are_refused(sources, outputs):
    run("learn", "raw.npy", "--patches", 1000, "-o", "model.npz")
    np.savez("bad.npz", **(dict(np.load("model.npz")) | {"outputs": outputs}))
    assert "outputs" in refusal("encode", "raw.npy", "--model", "bad.npz", "-o", "codes.npy")
