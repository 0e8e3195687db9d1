"""The golden vectors follow from docs/arithmetic.md alone."""

import json
import re

import numpy as np
import pytest
from arithmetic_page import SQUARES, Layer, top
from harness import laplace_mixture, refusal, run, summary

STAGES = [
    "inputs",
    "responses",
    "drives",
    "traces",
    "tangents",
    "gradients",
    "steps",
    "moved",
    "weights",
    "carries",
    "shifts",
    "overlaps",
    "passes",
    "settling",
    "kinds",
    "polarities",
]
CUSTOM = ("--bits", "inputs=6.3,responses=7.3,drives=5.4,traces=12.4,weights=10.9,steps=6.10")


def read_hex(path):
    """As a test bench reads it: into signed words of the width that the first line gives."""
    comment, *lines = path.read_text().splitlines()
    count, bits = map(int, re.fullmatch(r"// \w+: (\d+) values of (\d+) bits", comment).groups())
    words = np.array([int(line, 16) for line in lines], np.int64)
    assert len(words) == count and (words < 2**bits).all()
    return words - (words >> bits - 1 << bits)


def reproduce(folder, *options, rows=None, window=60, windows=6):
    """Check every file against the page, and return the rarer branches that the page took."""
    rows = laplace_mixture(10, window * windows)[0] if rows is None else rows
    sizes = ("--dim", rows.shape[1], "--window", window, "--windows", windows, "--anneal", 4)
    run("golden", "-", *sizes, *options, "-o", folder, stdin=rows.astype("<f4").tobytes())
    return follow_the_page(folder)


def follow_the_page(folder, first_trace=0):
    settings = json.loads((folder / "settings.json").read_text())
    windows, window = settings["WINDOWS"], settings["WINDOW"]
    layer = Layer(settings, read_hex(folder / "start.hex"))
    layer.g[0] = first_trace
    for samples in read_hex(folder / "samples.hex").reshape(windows, window, -1):
        layer.window(samples)
    for name in STAGES:
        assert read_hex(folder / f"{name}.hex").tolist() == layer.files[name], name
    assert settings["UPDATES"] == len(layer.files["passes"]) > 0
    assert settings["UPDATES"] == (read_hex(folder / "endings.hex") == 1).sum()
    if settings["OBJECTIVE"] != SQUARES:
        responses = np.arange(-top(layer.response), top(layer.response) + 1)
        assert (read_hex(folder / "table.hex")[responses] == layer.table(responses)).all()
    if layer.shaped:
        responses = np.arange(-top(layer.response), top(layer.response) + 1)
        assert (read_hex(folder / "cubes.hex")[responses] == layer.cube(responses)).all()
    return layer.events


@pytest.mark.parametrize("precision", ["q16", "q8"])
@pytest.mark.parametrize("decorrelation", ["constraint", "penalty"])
@pytest.mark.parametrize("objective", ["cauchy", "abs", "exp", "skewness", "kurtosis", "squares"])
def test_presets(tmp_path, precision, decorrelation, objective):
    options = ("--precision", precision, "--objective", objective)
    neurons = 8 if decorrelation == "constraint" else 13
    reproduce(tmp_path, *options, "--decorrelation", decorrelation, "--neurons", neurons)


@pytest.mark.parametrize("rounding", ["nearest", "truncate", "stochastic"])
@pytest.mark.parametrize(
    "more",
    [
        ("--seed", 4_000_000_000),
        ("--precision", "q8", "--reversal", "rest"),
        ("--objective", "squares", "--reversal", "undo"),
    ],
)
def test_custom_formats(tmp_path, rounding, more):
    reproduce(tmp_path, *CUSTOM, "--rounding", rounding, *more)


def test_lateral_weights_that_outgrow_their_words(tmp_path):
    rows = laplace_mixture(48, 360)[0]
    assert "lateral exponent" in reproduce(
        tmp_path, "--objective", "squares", "--contrast-limit", 4, rows=rows
    )


def test_saturating_traces(tmp_path):
    assert "full trace" in reproduce(tmp_path, "--bits", "traces=8.4")


def test_steps_that_throw_the_weights_far(tmp_path):
    events = reproduce(tmp_path, "--first-step", 0.5, "--first-floor", 0.5)
    assert {"halved", "crowded"} <= events


def test_a_still_window(tmp_path):
    rows = laplace_mixture(10, 3000)[0]
    rows[120:180] = rows[120]
    assert "still" in reproduce(tmp_path, rows=rows)


def test_sources_that_turn_the_polarity(tmp_path):
    rows = np.random.default_rng(0).uniform(-(3**0.5), 3**0.5, (150 * 24, 3))
    assert "flat" in reproduce(tmp_path, rows=rows, window=150, windows=24)


@pytest.mark.parametrize("inputs", [5, 16])
def test_the_corner_set_reaches_every_branch(tmp_path, inputs):
    figures = summary("golden", "--corners", "--dim", inputs, "--precision", "q8", "-o", tmp_path)
    assert figures["not_reached"] == []
    full = np.where(np.arange(inputs) % 3 == 1, -1, 1) * (2**31 - 1)
    seen = {"halved", "crowded", "still", "flat", "mild", "fine", "lost", "tide"}
    assert seen <= follow_the_page(tmp_path, full)


def test_ordinary_vectors_say_what_they_miss(tmp_path):
    figures = summary("golden", "--dim", 4, "-o", tmp_path)
    assert {"halved weights", "flat neuron", "end of annealing"} <= set(figures["not_reached"])


def test_vectors_go_on_from_a_model_within_a_window(tmp_path):
    rows, model = laplace_mixture(4, 200)[0], tmp_path / "model.npz"
    pipe = ("-", "--dim", 4, "--window", 50)
    run("golden", *pipe, "--windows", 4, "-o", tmp_path / "all", stdin=rows.tobytes())
    run("learn", *pipe, "-o", model, stdin=rows[:70].tobytes())
    run("golden", *pipe, "--resume", model, "-o", tmp_path / "rest", stdin=rows[70:].tobytes())

    def both(name):
        return (read_hex(tmp_path / folder / f"{name}.hex") for folder in ("all", "rest"))

    for name, skipped in ("responses", 70 * 4), ("weights", 4 * 4):
        whole, rest = both(name)
        assert rest.tolist() == whole[skipped:].tolist()
    whole, rest = both("states")
    assert rest.reshape(4, -1)[1:].tolist() == whole.reshape(5, -1)[2:].tolist()
    assert rest.reshape(4, -1)[0].astype("u1").tobytes() in np.load(model)["state"].tobytes()


def test_a_model_that_does_not_suit_is_refused(tmp_path):
    rows, out = laplace_mixture(4, 3000)[0].tobytes(), ("-o", tmp_path / "out")
    for command in "learn", "track":
        run(command, "-", "--dim", 4, "-o", tmp_path / f"{command}.npz", stdin=rows)
    assert "has 4 inputs" in refusal("golden", tmp_path / "learn.npz", "--dim", 5, *out)
    assert "'track'" in refusal("golden", tmp_path / "track.npz", *out)


def test_vectors_start_from_given_weights(tmp_path):
    np.save(tmp_path / "start.npy", np.eye(3))
    run("golden", "--weights", tmp_path / "start.npy", "--window", 20, "-o", tmp_path)
    assert read_hex(tmp_path / "start.hex").tolist() == (np.eye(3) * 2**14).ravel().tolist()
    follow_the_page(tmp_path)


def test_verilog_and_json_hold_the_same_settings(tmp_path):
    reproduce(tmp_path, "--objective", "kurtosis", "--precision", "q8")
    text = (tmp_path / "settings.vh").read_text()
    found = re.findall(r"^localparam (\w+) = (?:32'd)?(-?\d+);$", text, re.MULTILINE)
    assert {k: int(v) for k, v in found} == json.loads((tmp_path / "settings.json").read_text())


def test_refusals_write_nothing(tmp_path):
    rows = laplace_mixture(4, 1500)[0].tobytes()
    golden = ("golden", "-", "--dim", 4, "-o", tmp_path / "out")
    assert "ended after 1 of 3 windows" in refusal(*golden, "--window", 1000, stdin=rows)
    assert "integers" in refusal(*golden, "--precision", "float", stdin=rows)
    assert "limit" in refusal(*golden, "--windows", 1_000_000, stdin=rows)
    assert not (tmp_path / "out").exists()
