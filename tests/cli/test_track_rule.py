"""What the live rule finds, follows and survives."""

import live_page
import numpy as np
import pytest
from export_rig import raw_patches
from harness import check_data, run
from live_scenes import Tracked, bare, counts, eventful, mixing, sparse, steady

pytestmark = pytest.mark.usefixtures("in_empty_folder")


@pytest.mark.parametrize(("channels", "least"), [(2, 35), (8, 33), (17, 29), (32, 25)])
def test_it_separates_raw_counts_from_nothing(channels, least):
    rows, matrix = steady(channels, 60_000)
    tracked = Tracked(counts(rows))
    assert tracked.decibels(matrix) > least
    assert (tracked.figures["state"], tracked.figures["changes"]) == ("locked", 0)
    assert set(tracked.figures["channel_states"]) == {"good"}
    assert np.allclose((rows @ tracked.filters().T).std(0), 1, atol=0.15)
    assert np.allclose(
        tracked.model["filters"] @ tracked.model["basis"].T, np.eye(channels), atol=0.01
    )


def test_it_finds_flat_binary_and_periodic_sources_among_sparse_ones():
    rng = np.random.default_rng(1)
    sources = sparse(60_000, 8, rng)
    sources[:, 0] = rng.uniform(-(3**0.5), 3**0.5, len(sources))
    sources[:, 1] = rng.choice([-1, 1], len(sources))
    sources[:, 2] = np.sin(np.arange(len(sources)) * 2 * np.pi / 5) * 2**0.5
    matrix = mixing(8, rng)
    assert Tracked(counts(sources @ matrix)).decibels(matrix) > 30


def test_sources_keep_their_order_and_sign():
    rows, matrix = steady(8, 300_000)
    tracked = Tracked(counts(rows))
    gains = tracked.record["filters"][tracked.record["patches"] > 8000] @ matrix.T
    assert abs(gains - np.rint(gains[-1])).max() < 0.25


def test_a_new_mixing_is_noticed_and_learned():
    (before, _), (after, matrix) = steady(16, 200_000), steady(16, 20_000, seed=1)
    tracked = Tracked(counts(np.r_[before, after]))
    assert tracked.figures["changes"] == 1
    assert tracked.decibels(matrix, 210_000) > 20


def test_a_small_change_after_a_long_calm_is_followed():
    rows, matrix = steady(8, 600_000)
    gains = np.r_[1.1, np.ones(7)]
    rows[450_000:] *= gains
    tracked = Tracked(counts(rows), "--record-every", 100)
    assert tracked.figures["changes"] == 0
    assert tracked.decibels(matrix * gains, 450_000) < 28
    assert tracked.decibels(matrix * gains) > 33


def test_a_gliding_mixing_on_wandering_baselines_is_followed():
    rng = np.random.default_rng(2)
    first, time = mixing(8, rng), np.linspace(0, 1, 60_000)[:, None]
    turn = 0.2 * rng.normal(size=(8, 8)) @ first
    sources = sparse(len(time), 8, rng)
    rows = sources @ first + time * (sources @ turn) + 800 * np.sin(time * rng.uniform(10, 40, 8))
    tracked = Tracked(counts(rows))
    scores = [tracked.decibels(first + time[at] * turn, at) for at in range(5000, 60_000, 1000)]
    assert np.mean(scores) > 23


def test_memory_limits_what_the_filters_rest_on():
    rows, matrix = steady(4, 60_000)
    short, long = Tracked(counts(rows), "--memory", 2000), Tracked(counts(rows))
    assert short.figures["memory"] <= 2000 < long.figures["memory"]
    assert 20 < short.decibels(matrix) < long.decibels(matrix) - 5


@pytest.mark.parametrize("noise", [0, 2, 30])
def test_a_pause_erases_nothing(noise):
    rows, matrix = steady(8, 240_000)
    rows[30_005:230_000] = np.random.default_rng(0).normal(size=(199_995, 8)) * noise
    tracked = Tracked(counts(rows), "--record-every", 10)
    assert tracked.figures["quiet_samples"] > 199_000
    assert np.array_equal(tracked.filters(31_000), tracked.filters(229_000))
    for sample in 229_000, 231_000:
        assert tracked.decibels(matrix, sample) > tracked.decibels(matrix, 30_000) - 2


@pytest.mark.parametrize("gain", [0.02, 0.1, 0.3, 5, 10_000])
def test_a_lasting_change_of_level_is_followed(gain):
    rows, matrix = steady(8, 140_000)
    rows[40_000:] *= gain
    tracked = Tracked(counts(rows))
    assert tracked.figures["state"] == "locked"
    assert tracked.decibels(matrix) > 33
    assert np.allclose((rows[40_000:] @ tracked.filters().T).std(0), 1, atol=0.25)


@pytest.mark.parametrize("noise", [1, 20])
def test_sources_that_begin_after_long_noise_are_found(noise):
    rows, matrix = steady(8, 55_000)
    rows[:40_000] = np.random.default_rng(1).normal(size=(40_000, 8)) * noise
    assert Tracked(counts(rows)).decibels(matrix) > 25


def test_a_fall_in_level_with_a_new_mixing_is_followed():
    (before, _), (after, matrix) = steady(8, 40_000), steady(8, 50_000, seed=1)
    assert Tracked(counts(np.r_[before, after / 30])).decibels(matrix) > 28


@pytest.mark.parametrize(
    ("value", "noise", "state"), [(0, 0, "flat"), (32767, 0, "flat"), (0, 2, "faint")]
)
def test_a_failed_channel_is_named_and_erases_nothing(value, noise, state):
    rows, matrix = steady(8, 100_000)
    rows = counts(rows)
    rows[40_007:90_000, 2] = value + noise * np.random.default_rng(0).normal(size=49_993)
    during = Tracked(rows[:89_000])
    assert during.figures["channel_states"] == ["good"] * 2 + [state] + ["good"] * 5
    assert abs(during.record["filters"]).max() < 4
    after = Tracked(rows)
    assert after.decibels(matrix, 90_300) > after.decibels(matrix, 40_000) - 3
    assert np.allclose(after.filters(90_300) @ matrix.T, after.filters(40_000) @ matrix.T, atol=0.1)


def test_the_other_channels_carry_on_without_a_dead_one():
    rows, matrix = steady(8, 80_000, sources=7)
    rows[40_000:, 5] = matrix[:, 5] = 0
    assert Tracked(counts(rows)).decibels(matrix) > 30


def test_a_channel_that_comes_to_life_late_is_taken_in():
    rows, matrix = steady(8, 80_000)
    rows[:40_000, 5] = 0
    assert Tracked(counts(rows)).decibels(matrix) > 30


@pytest.mark.parametrize("kind", ["copy", "average reference"])
def test_dependent_channels_are_named_and_raise_no_gain(kind):
    rng = np.random.default_rng(3)
    matrix = mixing(8, rng, sources=7)
    if kind == "copy":
        matrix[:, 0] = matrix[:, 1]
    else:
        matrix -= matrix.mean(1, keepdims=True)
    tracked = Tracked(counts(sparse(400_000, 7, rng) @ matrix), "--record-every", 10)
    named = [state == "dependent" for state in tracked.figures["channel_states"]]
    assert named == [True] * 2 + [kind != "copy"] * 6
    assert tracked.decibels(matrix) > 35
    assert abs(tracked.record["filters"]).max() < 4


def test_a_glitch_costs_nothing():
    rows, matrix = steady(8, 40_000)
    spoiled = counts(rows)
    spoiled[39_000:39_005] = -(2**31)
    spoiled[39_500, 3] = 2**31 - 1
    assert Tracked(spoiled).decibels(matrix) > Tracked(counts(rows)).decibels(matrix) - 2


@pytest.mark.parametrize(("channels", "value"), [([3], 32767), (slice(None), 2e9)])
def test_a_glitch_in_the_first_sample_costs_little(channels, value):
    rows, matrix = steady(8, 20_000)
    rows[0, channels] = value
    assert Tracked(counts(rows)).decibels(matrix) > 27


def test_a_transient_at_the_start_costs_little():
    rows, matrix = steady(8, 20_000)
    rows += 1e6 * np.outer(np.exp(-np.arange(20_000) / 100), np.arange(8) - 2.5)
    assert Tracked(counts(rows)).decibels(matrix) > 27


@pytest.mark.parametrize("size", [15, 1000])
def test_a_burst_erases_nothing(size):
    rows, matrix = steady(8, 44_000)
    rows[40_000:42_000] += size * steady(8, 2000, seed=1, sources=2)[0]
    tracked = Tracked(counts(rows))
    assert tracked.figures["state"] == "locked"
    assert np.allclose(
        tracked.filters(42_300) @ matrix.T, tracked.filters(40_000) @ matrix.T, atol=0.03
    )


def test_channels_of_any_size_and_a_poor_mixing_are_separated():
    rows, matrix = steady(8, 60_000, condition=300)
    sizes = np.geomspace(1, 100_000, 8)
    assert Tracked(counts(rows * sizes)).decibels(matrix * sizes) > 30


def test_q16_is_within_half_a_decibel_of_float():
    losses = []
    for seed in range(3):
        (before, first), (after, last) = steady(8, 40_000, seed), steady(8, 40_000, seed + 10)
        rows = counts(np.r_[before, after])
        fixed, floating = Tracked(rows), Tracked(rows, "--precision", "float")
        for sample in range(1000, 80_000, 2000):
            matrix = first if sample < 40_000 else last
            losses.append(floating.decibels(matrix, sample) - fixed.decibels(matrix, sample))
    assert abs(np.mean(losses)) < 0.5


def test_float_meets_faults_as_the_core_does():
    fixed, floating = (Tracked(eventful(), "--precision", name) for name in ("q16", "float"))
    assert floating.figures["changes"] == fixed.figures["changes"]
    assert floating.figures["quiet_samples"] == pytest.approx(fixed.figures["quiet_samples"], 0.02)
    for sample in 18_000, 22_000, 47_000, 57_000, 100_000:
        gains = floating.filters(sample) @ np.linalg.inv(fixed.filters(sample))
        assert np.allclose(np.sort(abs(gains)), [0, 0, 0, 1], atol=0.2)


@pytest.mark.parametrize(("channels", "memory"), [(4, 0), (19, 0), (70, 5000)])
def test_the_arithmetic_page_gives_the_cores_bits(channels, memory):
    rows = eventful() if channels == 4 else counts(steady(channels, 6000)[0])
    page = live_page.Tracker(channels, memory)
    sources = page.present(rows)
    tracked = Tracked(rows, "--codes", "codes.npy", *(["--memory", memory] if memory else []))
    assert tracked.state == page.checkpoint()
    assert np.array_equal(np.load("codes.npy"), (sources / 2**16).astype("f4"))
    entries, _, shifts = page.patterns()
    assert np.array_equal(tracked.model["pca_dewhitening"], np.ldexp(entries, 16 - shifts[:, None]))
    if channels == 4:
        turns = "restarted flat saturated lagged raised lowered upset restored followed"
        assert all(page.events[turn] > 0 for turn in turns.split())


def test_raw_patches_give_fields_as_sparse_as_learned_ones():
    patches = raw_patches(8, 260_000).astype("<i2")
    run("track", *bare(patches), "-o", "live.npz", stdin=patches[:-20_000].tobytes())
    np.save("patches.npy", patches[:40_000])
    run("learn", "patches.npy", "--components", 64, "-o", "offline.npz", "--threads", 1)
    test = patches[-20_000:] - patches.mean(0)
    variances, axes = np.linalg.eigh(np.cov(test.T))
    root = axes * variances**0.5

    def loss(filters):
        left, _, right = np.linalg.svd(filters @ root)
        return np.log1p((test @ np.linalg.inv(root).T @ (left @ right).T) ** 2).mean()

    chance = loss(np.random.default_rng(0).normal(size=(64, 64)) @ np.linalg.inv(root))
    live, offline = (loss(np.load(name)["filters"]) for name in ("live.npz", "offline.npz"))
    assert (chance - live) / (chance - offline) > 0.97


def test_it_locks_on_unfiltered_eeg():
    rows = np.fromfile(check_data("eeg/eeglab_data.fdt"), "<f4").reshape(-1, 32)
    tracked = Tracked(rows)
    assert (tracked.figures["state"], tracked.figures["changes"]) == ("locked", 0)
    assert tracked.figures["memory"] > 20_000


def test_slow_swings_far_larger_than_the_sources_cost_little():
    rows, matrix = steady(16, 60_000)
    walks = np.random.default_rng(1).normal(size=rows.shape).cumsum(0)
    tracked = Tracked(counts(rows + 10 * walks))
    assert (tracked.figures["state"], tracked.figures["changes"]) == ("locked", 0)
    assert tracked.decibels(matrix) > 15


def test_it_takes_the_hum_out_of_real_speech_and_music():
    names = "speech_1", "speech_2", "speech_3", "music_jazz"
    files = [check_data(f"audio/{name}.wav").read_bytes() for name in names]
    tracks = [np.frombuffer(file[file.index(b"data") + 8 :], "<i2") for file in files]
    sources = np.stack([np.resize(track, 200_000) for track in tracks], axis=1).astype(float)
    sources = np.c_[sources, np.sin(np.arange(200_000) * 2 * np.pi / 320)]
    matrix = mixing(5, np.random.default_rng(0))
    assert Tracked(counts(sources / sources.std(0) @ matrix)).decibels(matrix) > 28
