"""The live rule on every ARM target. scripts/cross-test builds what these need, and runs them."""

import numpy as np
import pytest
from board_figures import PROCESSORS
from export_rig import raw_patches
from harness import ROOT, refusal
from live_scenes import Tracked, bare, counts, eventful, mixing, sparse, steady
from test_embedding import build, emulate
from test_targets import check_stack


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("board", [*PROCESSORS, "aarch64", "armhf"])
def test_each_board_gives_the_hosts_bits(board):
    wide = counts(steady(8 if board == "microbit" else 19, 400)[0])
    on_board = Tracked(wide, "--board", board, "--codes", "board.npy")
    assert on_board.state == Tracked(wide, "--codes", "host.npy").state
    assert np.array_equal(np.load("board.npy"), np.load("host.npy"))
    check_stack(on_board.figures)


@pytest.mark.parametrize("board", ["mps2-an386", "mps3-an547"])
def test_faults_and_a_resumed_state_give_the_hosts_bits(board):
    rows, rarely = eventful(), ["--record-every", 10_000]
    Tracked(rows[:18_005])
    on_board = Tracked(rows[18_005:56_000], "--resume", "model.npz", "--board", board, *rarely)
    assert on_board.state == Tracked(rows[:56_000], name="host").state


def test_eight_channels_keep_to_their_budget_on_the_m4():
    figures = Tracked(counts(steady(8, 6400)[0]), "--board", "mps2-an386").figures
    assert figures["instructions_per_sample"] <= 2500
    assert max(figures["instructions_to_separate"], figures["instructions_to_clean"]) <= 600


def test_the_worst_call_is_as_the_manual_states():
    # The longest calls scale every sample down, or follow a deep fall by several octaves.
    rows = steady(8, 26_000)[0] * 10_000
    rows[3000:22_000] /= 100
    rows[23_000:] *= 300
    figures = Tracked(counts(rows), "--board", "mps2-an386", "--record-every", 10_000).figures
    assert figures["quiet_samples"] < 17_000
    assert figures["instructions_in_longest_call"] <= 100_000


def test_too_many_channels_for_a_board_are_refused():
    rows = counts(steady(16, 100)[0])
    words = ["--board", "microbit", "-o", "model.npz"]
    assert "too little RAM" in refusal("track", *bare(rows), *words, stdin=rows.tobytes())


def test_the_examples(tmp_path):
    board = "mps2-an386"
    build(ROOT / "examples" / "live", tmp_path / "build", "cortex-m4", f"-DBOARD={board}")
    rng = np.random.default_rng(0)
    sources, matrix = sparse(12_000, 8, rng), mixing(8, rng)
    sources[:, 0] = 5 * np.sin(np.arange(12_000) * 2 * np.pi / 5)
    rows = counts(sources @ matrix).astype("<i2")
    rows.tofile("patches.raw")
    emulate(board, tmp_path / "build" / "clean_hum.elf", tmp_path)
    assert (tmp_path / "state.raw").read_bytes() == Tracked(rows).state
    hum = np.outer(sources[:, 0], matrix[0])
    cleaned = np.fromfile("codes.raw", "<i4").reshape(rows.shape)
    assert (cleaned - rows + hum)[8000:].std() < 0.04 * hum.std()

    patches = raw_patches(8, 3000)
    patches.tofile("patches.raw")
    emulate(board, tmp_path / "build" / "camera.elf", tmp_path)
    on_host = Tracked(patches.astype("<i2"))
    assert (tmp_path / "state.raw").read_bytes() == on_host.state
    fields = 4 * on_host.model["pca_dewhitening"].T + on_host.model["pca_mean"]
    assert np.allclose(np.fromfile("codes.raw", "<i4").reshape(64, 64), fields, atol=0.51)
