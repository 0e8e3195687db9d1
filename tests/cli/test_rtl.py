"""The Verilog computes the host's bits."""

import json
import os
import shutil
import subprocess

import numpy as np
import pytest
from harness import laplace_mixture, refusal, run, summary

TOOLS = ("verilator", "iverilog", "make")
simulates = pytest.mark.skipif(not all(map(shutil.which, TOOLS)), reason="./run hardware")
pytestmark = pytest.mark.no_sanitizer  # nearly all the time is the simulators'
NARROW = "inputs=6.3,responses=6.3,drives=5.4,traces=7.4,weights=10.8,steps=7.6"
FEW_ROWS = laplace_mixture(4, 10)[0].tobytes()
RANDOM_CASES = int(os.environ.get("QCORTEX_RTL_CASES", 6))


@pytest.fixture(autouse=True)
def share_verilator_runtime(monkeypatch):
    if shutil.which("ccache"):
        monkeypatch.setenv("OBJCACHE", "ccache")


def make(folder, *words):
    done = subprocess.run(["make", "-s", *words], cwd=folder, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def require_pass(folder, *words):
    assert make(folder, "lint") == (0, "")
    status, said = make(folder, *words)
    assert status == 0 and "PASS" in said, said


@simulates
@pytest.mark.parametrize(
    "options",
    [
        ("--dim", 5, "--precision", "q8"),
        ("--dim", 6, "--neurons", 5, "--physical-neurons", 3, "--bits", NARROW)
        + ("--rounding", "truncate", "--reversal", "undo"),
    ],
)
def test_corner_vectors(tmp_path, options):
    assert summary("rtl", "--corners", *options, "-o", tmp_path)["updates"] > 40
    require_pass(tmp_path, "test", "BENCH=+every_state")


def random_design(rng):
    """Options from the whole range of each setting, for a layer that Icarus runs in seconds."""

    def between(least, most):
        return int(rng.integers(least, most + 1))

    inputs = between(1, 7)
    neurons = between(1, min(inputs, 4))
    fractions = between(0, 8), between(-4, 14)
    weight_bits = between(2, 16)
    formats = {
        "inputs": (between(2, 16), fractions[0]),
        "responses": (between(2, 16), between(0, 10)),
        "drives": (between(2, 16), fractions[1]),
        "traces": (between(2, 32), between(max(-8, sum(fractions) - 12), sum(fractions))),
        "weights": (weight_bits, between(weight_bits - 2, min(weight_bits + 1, 14))),
        "steps": (between(2, 16), between(1, 14)),
    }
    options = {
        "neurons": neurons,
        "precision": rng.choice(["q8", "q16"]),
        "bits": ",".join(f"{name}={n}.{f}" for name, (n, f) in formats.items()),
        "rounding": ",".join(f"{name}={rng.choice(['nearest', 'truncate'])}" for name in formats),
        "objective": rng.choice(["cauchy", "abs", "exp", "skewness", "kurtosis"]),
        "reversal": rng.choice(["move", "rest", "undo"]),
        "polarity": rng.choice(["adapt", "adapt", "sparse"]),
        "window": rng.choice([1, 5, 12, 40]),
        "anneal": between(0, 60),
        "fine": between(0, 40),
        "growth": rng.choice([1, 1.2, 3]),
        "shrink": rng.uniform(0, 1),
        "first-step": rng.choice([0.02, 0.5]),
        "carry": rng.uniform(0, 0.5),
        "contrast-limit": rng.choice([1, 3, 255]),
    }
    words = [word for name, value in options.items() for word in (f"--{name}", value)]
    return inputs, between(1, neurons), options["window"], words


@simulates
@pytest.mark.parametrize("seed", range(RANDOM_CASES))
def test_random_sizes_and_formats(tmp_path, seed):
    """The host learns up to some patch, and the bench, whose streams stall, goes on from there."""
    rng = np.random.default_rng(seed)
    inputs, physical, window, options = random_design(rng)
    learned = int(rng.integers(1, 100 * window))
    rows = laplace_mixture(inputs, learned + 3 * window, seed)[0]
    if seed % 2:
        rows[:, 0] = np.sign(rows[:, 0])
    rows[learned + 1 :: 9] *= 40
    pipe, model = ("-", "--dim", inputs), tmp_path / "model.npz"
    run("learn", *pipe, *options, "-o", model, stdin=rows[:learned].tobytes())
    hardware = ("--physical-neurons", physical, "-o", tmp_path / "rtl")
    run("rtl", model, *pipe, *hardware, stdin=rows[learned:].tobytes())
    require_pass(tmp_path / "rtl", "icarus")


@simulates
@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("settings.vh", "RESPONSE_ROUNDING = 0", "RESPONSE_ROUNDING = 1"),
        ("qcortex_neuron.sv", "half_of(15, NEAREST)", "half_of(15, TRUNCATE)"),
    ],
)
def test_a_wrong_rounding_fails_the_bench(tmp_path, name, right, wrong):
    run("rtl", "--dim", 3, "--window", 8, "--windows", 2, "-o", tmp_path)
    text = (tmp_path / name).read_text()
    assert right in text
    (tmp_path / name).write_text(text.replace(right, wrong))
    status, said = make(tmp_path, "icarus")
    assert status != 0 and "FAIL" in said and "stopped" not in said


@simulates
def test_the_board_gives_the_hosts_model_at_the_promised_pace(tmp_path):
    rows = laplace_mixture(16, 12_500)[0]
    learn = ("learn", "-", "--dim", 16, "--precision", "q8")
    run(*learn, "-o", tmp_path / "host.npz", stdin=rows.tobytes())
    run(*learn, "-o", tmp_path / "first.npz", stdin=rows[:2300].tobytes())
    board = ("--board", "rtl", "--resume", tmp_path / "first.npz", "--checkpoint-every", 0)
    figures = summary(*learn, *board, "-o", tmp_path / "rtl.npz", stdin=rows[2300:].tobytes())
    host, rtl = (np.load(tmp_path / f"{name}.npz") for name in ("host", "rtl"))
    assert rtl["state"].tobytes() == host["state"].tobytes()
    assert figures["board"] == "rtl"
    assert 256 < figures["cycles_per_patch"] < 450  # 48,000 samples a second need 21.6 MHz then


@simulates
def test_a_whole_run_on_a_file_gives_the_hosts_file(tmp_path):
    """Two Gaussian sources keep the search going through all its tides."""
    rng = np.random.default_rng(0)
    sources = [*rng.normal(size=(2, 3000)), rng.laplace(size=3000), rng.uniform(size=3000)]
    np.save(tmp_path / "mixed.npy", np.transpose(sources) @ rng.normal(size=(4, 4)))
    learn = ("learn", tmp_path / "mixed.npy", "--anneal", 40, "--fine", 4)
    assert summary(*learn, "-o", tmp_path / "host.npz")["updates"] > 40 + 4 * 32
    run(*learn, "--board", "rtl", "--physical-neurons", 4, "-o", tmp_path / "rtl.npz")
    assert (tmp_path / "rtl.npz").read_bytes() == (tmp_path / "host.npz").read_bytes()


@pytest.mark.parametrize(
    ("options", "named"),
    [
        (("--objective", "squares"), "--objective squares"),
        (("--decorrelation", "penalty"), "--decorrelation penalty"),
        (("--neurons", 5), "--neurons"),
        (("--rounding", "steps=stochastic"), "--rounding steps=stochastic"),
        (("--precision", "float"), "--precision"),
        (("--physical-neurons", 5), "--physical-neurons"),
    ],
)
def test_what_the_design_lacks_is_refused_by_name(tmp_path, options, named):
    rest = ("--dim", 4, *options, "-o", tmp_path / "out.npz")
    assert named in refusal("rtl", *rest)
    assert named in refusal("learn", "-", "--board", "rtl", *rest, stdin=FEW_ROWS)
    assert not list(tmp_path.iterdir())


def test_options_of_other_boards_are_refused(tmp_path):
    learn = ("learn", "-", "--dim", 4, "-o", tmp_path / "out.npz")
    assert "--fifo" in refusal(*learn, "--board", "rtl", "--fifo", 8, stdin=FEW_ROWS)
    assert "needs --board rtl" in refusal(*learn, "--physical-neurons", 2, stdin=FEW_ROWS)


def test_a_missing_tool_is_named(tmp_path):
    bare = {"env": {"PATH": str(tmp_path)}, "stdin": FEW_ROWS}
    rest = ("--dim", 4, "-o", tmp_path / "out.npz")
    assert "install Debian's yosys" in refusal("rtl", "--cost", *rest, **bare)
    assert "install Debian's verilator" in refusal("learn", "-", "--board", "rtl", *rest, **bare)


def test_only_its_own_makefile_is_replaced(tmp_path):
    for inputs in 3, 4:
        run("rtl", "--dim", inputs, "-o", tmp_path)
    (tmp_path / "Makefile").write_text("mine:\n")
    assert "Makefile" in refusal("rtl", "--dim", 5, "-o", tmp_path)
    assert (tmp_path / "Makefile").read_text() == "mine:\n"
    assert json.loads((tmp_path / "settings.json").read_text())["INPUTS"] == 4
