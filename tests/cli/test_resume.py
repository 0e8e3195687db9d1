"""Long runs: checkpoints, signals, and going on exactly."""

import random
import resource
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from harness import PHOTOGRAPHS, command, laplace_mixture, refusal, run


@pytest.fixture
def white(tmp_path):
    np.save(tmp_path / "white.npy", laplace_mixture(24, 7000)[0])
    return tmp_path / "white.npy"


def state(path):
    return np.load(path)["state"].tobytes()


def patches(path):
    return int(np.load(path)["patches"]) if path.exists() else 0


def wait_for_checkpoint(path, after):
    deadline = time.monotonic() + 120
    while patches(path) <= after:
        assert time.monotonic() < deadline
        time.sleep(0.002)


@pytest.mark.parametrize("stop", [10_000, 10_777])
@pytest.mark.parametrize(
    "design",
    [
        [],
        ["--precision", "q8", "--seed", 5],
        ["--precision", "float"],
        ["--precision", "float", "--objective", "squares"],
        ["--objective", "squares", "--neurons", 40, "--contrast-limit", 1],  # lateral exponents
        ["--bits", "weights=9", "--rounding", "stochastic"],
    ],
)
def test_resuming_equals_an_unbroken_run(tmp_path, white, design, stop):
    whole, part = tmp_path / "whole.npz", tmp_path / "part.npz"
    run("learn", white, *design, "--patches", 20_000, "-o", whole)
    run("learn", white, *design, "--patches", stop, "-o", part)
    run("learn", white, "--resume", part, "--patches", 20_000, "-o", part)
    assert part.read_bytes() == whole.read_bytes()


def test_resuming_without_a_count_finishes_the_learning(tmp_path, white):
    whole, part = tmp_path / "whole.npz", tmp_path / "part.npz"
    run("learn", white, "-o", whole)
    run("learn", white, "--patches", 3000, "-o", part)
    run("learn", white, "--resume", part, "-o", part)
    assert state(part) == state(whole)


@pytest.mark.no_sanitizer
def test_photographs_resume_exactly_and_new_ones_keep_the_whitening(tmp_path):
    whole, part = tmp_path / "whole.npz", tmp_path / "part.npz"
    run("learn", PHOTOGRAPHS, "--patches", 60_000, "-o", whole)
    run("learn", PHOTOGRAPHS, "--patches", 45_500, "-o", part)
    run("learn", PHOTOGRAPHS, "--resume", part, "--patches", 60_000, "-o", part)
    assert state(part) == state(whole)
    run("learn", PHOTOGRAPHS / "grass.png", "--resume", part, "--patches", 61_000, "-o", part)
    assert (np.load(part)["pca_whitening"] == np.load(whole)["pca_whitening"]).all()


@pytest.mark.no_sanitizer
def test_twenty_kills_change_nothing(tmp_path, white):
    model, whole = tmp_path / "model.npz", tmp_path / "whole.npz"
    moments = random.Random(1)
    for _ in range(20):
        resume = ["--resume", model] if model.exists() else []
        words = [white, *resume, "--patches", 10**12, "--checkpoint-every", 0, "-o", model]
        before = patches(model)
        with subprocess.Popen(command("learn", *words)) as learner:
            wait_for_checkpoint(model, before)
            time.sleep(moments.uniform(0, 0.02))
            learner.kill()
    total = patches(model) + 4321
    run("learn", white, "--resume", model, "--patches", total, "-o", model)
    run("learn", white, "--patches", total, "-o", whole)
    assert state(model) == state(whole)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_saves_and_stops_a_waiting_pipe(tmp_path, white, number):
    model, whole = tmp_path / "model.npz", tmp_path / "whole.npz"
    rows = np.load(white)
    words = command("learn", "-", "--dim", 24, "--checkpoint-every", 0, "-o", model)
    with subprocess.Popen(words, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as learner:
        learner.stdin.write(rows[:4500].tobytes())
        learner.stdin.flush()
        wait_for_checkpoint(model, 0)
        learner.send_signal(number)
        assert learner.wait(120) == 0
        assert b"interrupted" in learner.stderr.read()
    rest = rows[patches(model) :].tobytes()
    run("learn", "-", "--dim", 24, "--resume", model, "-o", model, stdin=rest)
    run("learn", white, "--in-order", "-o", whole)
    assert state(model) == state(whole)


def test_a_failed_run_keeps_its_checkpoint_and_the_file_before_it(tmp_path, white):
    model = tmp_path / "model.npz"
    run("learn", white, "--patches", 1000, "-o", model)
    earlier = model.read_bytes()
    model.chmod(0o600)
    rows = np.load(white)
    rows[-1, 0] = np.inf
    words = ["learn", "-", "--dim", 24, "--checkpoint-every", 0, "-o", model]
    assert "model.npz.earlier" in refusal(*words, stdin=rows.tobytes())
    assert (tmp_path / "model.npz.earlier").read_bytes() == earlier
    assert (tmp_path / "model.npz.earlier").stat().st_mode & 0o777 == 0o600
    assert patches(model) == len(rows) - 1


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_leaves_a_finished_model_and_can_go_on(tmp_path, white, number):
    model, unfinished = tmp_path / "model.npz", tmp_path / "model.unfinished.npz"
    run("learn", white, "-o", model)
    finished = model.read_bytes()
    words = [white, "--seed", 2, "--checkpoint-every", 0, "-o", model]
    with subprocess.Popen(command("learn", *words, "--patches", 10**12)) as learner:
        wait_for_checkpoint(unfinished, 0)
        learner.send_signal(number)
    assert model.read_bytes() == finished
    total = patches(unfinished) + 1_000_000
    run("learn", white, "--resume", unfinished, "--patches", total, "-o", tmp_path / "rest.npz")
    run("learn", white, "--seed", 2, "--patches", total, "-o", tmp_path / "whole.npz")
    assert state(tmp_path / "rest.npz") == state(tmp_path / "whole.npz")


def test_a_stream_that_breaks_off_leaves_a_finished_model(tmp_path, white):
    model = tmp_path / "model.npz"
    run("learn", white, "-o", model)
    finished = model.read_bytes()
    stream = run("stream", white, "--patches", 50_000, "-o", "-").stdout[: 32 + 199 * 24 * 4]
    for name, words, rows in [
        ("model.unfinished.npz", [], stream),
        ("model.unfinished2.npz", ["--dim", 24], np.load(white)[:199].tobytes()),
    ]:
        done = run("learn", "-", *words, "-o", model, stdin=rows)
        assert name in done.stderr and name in done.stdout.decode()
        assert model.read_bytes() == finished and patches(tmp_path / name) == 199


def test_a_stream_that_breaks_off_keeps_an_unfinished_model_too(tmp_path, white):
    model = tmp_path / "model.npz"
    run("learn", white, "--patches", 5000, "-o", model)
    run("learn", "-", "-o", model, stdin=run("stream", white, "-o", "-").stdout[: 32 + 199 * 96])
    assert (patches(model), patches(tmp_path / "model.npz.earlier")) == (199, 5000)


def test_only_a_finished_run_takes_the_place_of_a_finished_model(tmp_path, white):
    model = tmp_path / "model.npz"
    run("learn", white, "-o", model)
    first = model.read_bytes()
    run("learn", white, "--seed", 2, "--checkpoint-every", 0, "-o", model)
    second = model.read_bytes()
    assert second != first
    assert {path.name for path in tmp_path.iterdir()} == {"model.npz", "white.npy"}
    assert "model.npz.earlier" in run("learn", white, "--patches", 1000, "-o", model).stderr
    assert patches(model) == 1000 and (tmp_path / "model.npz.earlier").read_bytes() == second


@pytest.mark.parametrize(
    "words",
    [
        ["raw.npy", "--raw-scale", 20],
        ["raw.npy", "--sensor-rate", 1e6, "--overflow", "drop-oldest", "--fifo", 16],
        ["raw.npy", "--components", 3, "--highpass", 1, "--sample-rate", 100],
        ["raw.npz", "--variable", "b", "--transpose", "--columns", "2-4"],
        ["raw.bin", "--dim", 5],
        [PHOTOGRAPHS / "grass.png", "--patch-size", 6, "--components", 8, "--log"],
    ],
    ids=lambda words: words[1],
)
def test_resuming_remembers_the_options(in_empty_folder, words):
    raw = laplace_mixture(5, 7000)[0] * np.arange(1, 6, dtype="f4") + 5
    np.save("raw.npy", raw)
    np.savez("raw.npz", a=raw, b=raw.T)
    raw.tofile("raw.bin")
    run("learn", *words, "--patches", 4000, "-o", "part.npz")
    rest = ["--resume", "part.npz", "--patches", 9000]
    run("learn", *words, *rest, "-o", "repeated.npz")
    assert "from its start" not in run("learn", words[0], *rest, "-o", "remembered.npz").stderr
    assert Path("remembered.npz").read_bytes() == Path("repeated.npz").read_bytes()
    if "--sensor-rate" not in words:  # a sensor starts again with an empty FIFO
        run("learn", *words, "--patches", 9000, "-o", "whole.npz")
        assert state("remembered.npz") == state("whole.npz")


def test_another_file_is_not_read_with_the_options_of_the_first(tmp_path, white):
    model = tmp_path / "model.npz"
    np.save(tmp_path / "wide.npy", np.load(white).T)
    run("learn", tmp_path / "wide.npy", "--transpose", "--patches", 1000, "-o", model)
    run("learn", white, "--resume", model, "--patches", 2000, "-o", model)
    assert patches(model) == 2000


def test_a_full_disk_leaves_the_last_good_model(tmp_path, white):
    model = tmp_path / "model.npz"
    run("learn", white, "--patches", 1000, "-o", model)
    good = model.read_bytes()
    message = refusal(
        *["learn", white, "--resume", model, "--patches", 2000, "-o", model],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
    )
    assert "model.npz" in message
    assert model.read_bytes() == good
    assert {path.name for path in tmp_path.iterdir()} == {"model.npz", "white.npy"}


def test_damaged_or_contradicted_models_are_refused(tmp_path, white):
    model, bad = tmp_path / "model.npz", tmp_path / "bad.npz"
    run("learn", white, "--patches", 1000, "-o", model)
    words = ["learn", white, "-o", tmp_path / "next.npz", "--resume"]
    assert "'window' differs" in refusal(*words, model, "--window", 50)
    bad.write_bytes(model.read_bytes()[:3000])
    assert "bad.npz" in refusal(*words, bad)
    keys = dict(np.load(model))
    flipped = keys["state"].copy()
    flipped[500] ^= 1
    for change, cause in [
        ({"state": flipped}, "damaged"),
        ({"weights": -keys["weights"]}, "--weights"),
        ({"format_version": 99}, "newer"),
    ]:
        np.savez(bad, **(keys | change))
        assert cause in refusal(*words, bad)


def test_a_raw_recording_resumes_with_the_models_whitening(tmp_path, white):
    raw, whitening = tmp_path / "raw.npy", tmp_path / "whitening.npz"
    whole, part = tmp_path / "whole.npz", tmp_path / "part.npz"
    np.save(raw, np.load(white) * np.arange(1, 25) + 5)
    run("whiten", raw, "--columns", "2-9", "-o", whitening)
    run("learn", raw, "--whitening", whitening, "-o", whole)
    run("learn", raw, "--whitening", whitening, "--patches", 2500, "-o", part)
    run("learn", raw, "--resume", part, "--patches", 5000, "-o", part)
    run("learn", raw, "--resume", part, "-o", part)
    assert state(part) == state(whole)


def test_a_resumed_run_extends_its_record(tmp_path, white):
    model, whole, part = tmp_path / "model.npz", tmp_path / "whole.npz", tmp_path / "part.npz"
    run("learn", white, "--patches", 6144, "--record", whole, "-o", model)
    run("learn", white, "--patches", 3072, "--record", part, "-o", model)
    run("learn", white, "--resume", model, "--patches", 6144, "--record", part, "-o", model)
    assert part.read_bytes() == whole.read_bytes()


def test_outputs_must_be_separate_files(tmp_path, white):
    both = ["--record", "./a.npz", "-o", "a.npz"]
    assert "same file" in refusal("learn", white, *both, cwd=tmp_path)
    assert "standard output" in refusal("learn", white, "-o", "-", cwd=tmp_path)


def test_a_run_in_order_resumes_in_order(tmp_path, white):
    whole, part = tmp_path / "whole.npz", tmp_path / "part.npz"
    run("learn", white, "--in-order", "--patches", 9000, "-o", whole)
    run("learn", white, "--in-order", "--patches", 4100, "-o", part)
    run("learn", white, "--resume", part, "--patches", 9000, "-o", part)
    assert state(part) == state(whole)
