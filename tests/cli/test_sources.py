"""Every kind of source is found, and as accurately as the rows allow."""

import numpy as np
import pytest
from harness import laplace_mixture, summary
from mixtures import decibels, fastica, found, learn_filters, mix
from scipy.stats import t as student


def name(value):
    return "+".join(f"{n}{kind}" for kind, n in value.items()) if isinstance(value, dict) else None


@pytest.mark.parametrize("precision", ["q16", "q8"])
@pytest.mark.parametrize(
    ("sources", "rows"),
    [
        ({"binary": 2, "laplace": 2}, 20_000),
        ({"square": 4}, 20_000),
        ({"sine": 16}, 20_000),
        ({"uniform": 8}, 500),
        ({"uniform": 16}, 2000),
        ({"uniform": 32}, 5000),
        ({"uniform": 8, "laplace": 8}, 1000),
    ],
    ids=name,
)
def test_flat_binary_and_periodic_sources_are_found(tmp_path, sources, rows, precision):
    for seed in range(3):
        mixed, mixing = mix(rows, seed, **sources)
        filters = learn_filters(tmp_path, mixed, "--precision", precision, "--seed", seed)
        assert found(filters, mixing) == len(mixing)


@pytest.mark.no_sanitizer
@pytest.mark.parametrize("precision", ["q16", "q8"])
@pytest.mark.parametrize("flat", [4, 8, 32, 64])
def test_flat_sources_are_found_among_64(tmp_path, flat, precision):
    mixed, mixing = mix(50_000, flat, uniform=flat, laplace=64 - flat)
    assert found(learn_filters(tmp_path, mixed, "--precision", precision), mixing) == 64


@pytest.mark.no_sanitizer
def test_the_search_lengthens_its_updates_for_many_sources(tmp_path):
    mixed, mixing = mix(100_000, 0, laplace=192)
    assert found(learn_filters(tmp_path, mixed), mixing) == 192


@pytest.mark.no_sanitizer
@pytest.mark.parametrize(
    ("sources", "rows"),
    [
        ({"laplace": 8}, 50_000),
        ({"laplace": 8}, 1_000_000),
        ({"laplace": 32}, 30_000),
        ({"uniform": 12}, 50_000),
        ({"skewed": 12}, 50_000),
        ({"binary": 8}, 100_000),
        ({"spikes": 8}, 100_000),
    ],
    ids=name,
)
def test_separation_is_within_a_decibel_of_fastica(tmp_path, sources, rows):
    mixed, mixing = mix(rows, 5, **sources)
    assert decibels(learn_filters(tmp_path, mixed), mixing) > decibels(fastica(mixed), mixing) - 1


def test_a_source_whose_power_is_in_one_row_is_not_taken_for_a_flat_one(tmp_path):
    square = (np.sin(np.linspace(0, 100, 1000)) > 0) - 1.0
    mixing = np.array([[np.cos(0.6), np.sin(0.6)], [np.sin(0.6), -np.cos(0.6)]])
    for seed in range(60, 80):
        sources = np.c_[square, student.rvs(1, size=1000, random_state=seed)]
        mixed = sources / sources.std(0) @ mixing.T
        assert found(learn_filters(tmp_path, mixed), mixing) == 2, seed


def test_a_single_input_converges(tmp_path):
    assert learn_filters(tmp_path, mix(5000, 0, laplace=3)[0], "--components", 1).shape == (1, 3)


def piped(tmp_path, rows):
    words = ["-", "--dim", rows.shape[1], "-o", tmp_path / "piped.npz"]
    summary("learn", *words, stdin=rows.tobytes())
    return np.load(tmp_path / "piped.npz")["weights"]


@pytest.mark.no_sanitizer
@pytest.mark.parametrize("channels", [4, 24])
def test_a_steady_pipe_keeps_improving_and_still_follows_a_change(tmp_path, channels):
    steady, rotation = laplace_mixture(channels, 1_500_000, seed=1)
    early, late = (decibels(piped(tmp_path, steady[:n]), rotation.T) for n in (300_000, None))
    assert late > early + 5
    changed, rotation = laplace_mixture(channels, 400_000, seed=2)
    assert decibels(piped(tmp_path, np.vstack([steady, changed])), rotation.T) > 30


def test_says_when_the_weights_keep_moving(tmp_path):
    """Steps that cannot shrink never come down to the floor."""
    np.save(tmp_path / "white.npy", laplace_mixture(8, 20_000)[0])
    figures = summary("learn", tmp_path / "white.npy", "--shrink", 1, "-o", tmp_path / "m.npz")
    assert not figures["finished"]
    assert any("has not converged" in note for note in figures["notes"])
