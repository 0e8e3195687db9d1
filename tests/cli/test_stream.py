"""qcortex stream, and the feeds that it shares with learn."""

import io
import struct
import subprocess

import numpy as np
import pytest
from harness import PHOTOGRAPHS, command, laplace_mixture, refusal, run, summary

SMALL = ("--patch-size", 8, "--components", 20, "--pca-patches", 4000)

pytestmark = pytest.mark.usefixtures("in_empty_folder")


def white(samples=20000, channels=8):
    return laplace_mixture(channels, samples)[0]


def streamed(*words, **options):
    run("stream", *words, "-o", "out.npy", **options)
    return np.load("out.npy")


def test_the_stream_is_as_documented():
    data = run("stream", PHOTOGRAPHS, *SMALL, "--patches", 500, "-o", "-").stdout
    magic, version, inputs, patches, attached = struct.unpack_from("<8sIIQQ", data)
    assert (magic, version, inputs, patches) == (b"\x89QCORTEX", 1, 20, 500)
    assert np.load(io.BytesIO(data[32 : 32 + attached]))["whitening"].shape == (20, 64)
    assert data[32 + attached :] == streamed(PHOTOGRAPHS, *SMALL, "--patches", 500).tobytes()


def test_patches_are_new_and_do_not_depend_on_their_count():
    many = streamed(PHOTOGRAPHS, *SMALL, "--patches", 90000)
    assert len(np.unique(many[:, :4], axis=0)) > 85000
    assert (streamed(PHOTOGRAPHS, *SMALL, "--patches", 70, "--threads", 1) == many[:70]).all()
    assert (streamed(PHOTOGRAPHS, *SMALL, "--patches", 70, "--seed", 2) != many[:70]).any()


def test_a_pipe_and_a_file_in_order_give_the_same_weights():
    words = ("stream", PHOTOGRAPHS, *SMALL, "--patches", 50000, "-o")
    run("learn", "-", "-o", "piped.npz", stdin=run(*words, "-").stdout)
    run(*words, "patches.npy")
    run("learn", "patches.npy", "--in-order", "-o", "file.npz")
    run("learn", PHOTOGRAPHS, *SMALL, "--in-order", "--patches", 50000, "-o", "direct.npz")
    piped = np.load("piped.npz")
    # Only a model that knows its whitening can number its sources.
    weights = [np.unique(abs(model["weights"]), axis=0) for model in (piped, np.load("file.npz"))]
    assert np.array_equal(*weights)
    assert (piped["filters"] == np.load("direct.npz")["filters"]).all()


def test_the_pca_inside_learn_whitens_new_patches():
    run("learn", PHOTOGRAPHS, "--patch-size", 12, "--patches", 1000, "-o", "m.npz")
    assert np.load("m.npz")["pca_samples"] == 16000
    patches = streamed(PHOTOGRAPHS, "--whitening", "m.npz", "--seed", 9)
    assert abs(patches.T @ patches / len(patches) - np.eye(99)).max() < 0.1


def test_the_pca_inside_learn_finds_the_dimensions_of_a_grating():
    np.save("grating.npy", np.sin(0.7 * np.arange(90) + 0.3 * np.arange(90)[:, None])[None])
    run("learn", "grating.npy", "--patch-size", 8, "--drop", 0, "--patches", 1000, "-o", "m.npz")
    assert np.load("m.npz")["weights"].shape == (2, 2)


def test_signals_keep_their_order_and_repeat():
    rows = white(300)
    np.save("x.npy", rows)
    assert (streamed("x.npy", "--patches", 700) == np.tile(rows, (3, 1))[:700]).all()
    first, second = streamed("x.npy", "--patches", 600, "--shuffle").reshape(2, 300, 8)
    assert (first != second).any()
    assert (np.unique(first, axis=0) == np.unique(rows, axis=0)).all()


def test_a_recording_larger_than_a_pool_is_shuffled_whole():
    count = 700_001
    rows = white(count, 2)
    rows[:, 0] = np.linspace(-(3**0.5), 3**0.5, count)
    np.save("x.npy", rows)
    assert (streamed("x.npy") == rows).all()
    mixed = streamed("x.npy", "--shuffle")
    assert (mixed[mixed[:, 0].argsort()] == rows).all()
    assert mixed[:2000, 0].std() == pytest.approx(1, abs=0.05)


def changed(rows, where, value):
    rows[where] = value
    return rows


def loud_and_quiet(rows):
    rows = rows * np.repeat(np.random.default_rng(0).lognormal(0, 1.5, (100, 8)), 200, axis=0)
    return rows / (rows**2).mean(0) ** 0.5


WHITE_ENOUGH = {
    "an outlier": lambda: changed(white(), (7, 2), 1e10),
    "an outlier in a short file": lambda: changed(white(500), (7, 2), -3e38),
    "a covered lens": lambda: changed(white(), slice(16000), 0),
    "a frozen camera": lambda: changed(white(), slice(2000, 19000), 3),
    "all zero": lambda: np.zeros((3000, 8)),
    "fewer rows than columns": lambda: white(30, 99),
    "one row": lambda: white(1),
    "bursts": lambda: loud_and_quiet(white()),
    "rare spikes": lambda: (np.random.default_rng(0).random((50000, 4)) < 1e-3) * 1e3**0.5,
}


@pytest.mark.parametrize("kind", WHITE_ENOUGH)
def test_white_data_pass(kind):
    np.save("x.npy", WHITE_ENOUGH[kind]())
    assert run("stream", "x.npy", "-o", "out.npy").stderr == ""


NOT_WHITE = {
    "loud": lambda x: 3 * x,
    "faint": lambda x: 1e-6 * x,
    "offset": lambda x: x + 0.7,
    "one loud column": lambda x: changed(x, (..., 3), 2 * x[:, 3]),
    "one dead column": lambda x: changed(x, (..., 3), 0),
    "one repeated column": lambda x: changed(x, (..., 3), x[:, 5]),
    "standardised only": lambda x: (x + np.roll(x, 1, axis=1)) / 2**0.5,
}


@pytest.mark.parametrize("channels", [8, 99])
@pytest.mark.parametrize("kind", NOT_WHITE)
def test_other_data_are_whitened(kind, channels):
    np.save("x.npy", NOT_WHITE[kind](white(8000, channels)))
    rows = streamed("x.npy").astype("f8")
    assert abs(rows.T @ rows / len(rows) - np.eye(rows.shape[1])).max() < 1e-5


def test_raw_signals_need_one_command():
    np.save("x.npy", 40 * white().T)
    words = ("--transpose", "--columns", "2-5", "--components", 3)
    run("learn", "x.npy", *words, "--patches", 2000, "-o", "model.npz")
    assert np.load("model.npz")["filters"].shape == (3, 4)


def test_a_whitening_must_suit_the_input():
    np.save("x.npy", 40 * white())
    np.save("white.npy", white())
    np.save("narrow.npy", white(100, 3))
    run("whiten", "x.npy", "-o", "w.npz")
    for words, cause in [
        (("white.npy", "--whitening"), "not white under w.npz"),
        (("x.npy", "--whitened-by"), "is not white"),
        (("narrow.npy", "--whitening"), "has 3 columns"),
        (("narrow.npy", "--whitened-by"), "has 3 columns"),
        ((PHOTOGRAPHS, "--whitening"), "is for signals"),
        (("x.npy", "--components", 3, "--whitening"), "without a whitening"),
    ]:
        assert cause in refusal("learn", *words, "w.npz", "-o", "model.npz")


def test_a_whitening_may_come_from_numpy():
    np.save("x.npy", 2 * white(100) + 1)
    arrays = {"mean": np.ones(8), "dewhitening": 2 * np.eye(8), "eigenvalues": np.full(8, 4)}
    np.savez("w.npz", whitening=np.eye(8) / 2, **arrays)
    assert streamed("x.npy", "--whitening", "w.npz") == pytest.approx(white(100), abs=1e-6)
    np.savez("w.npz", whitening=np.eye(7), **arrays)
    assert "must be kept x 8" in refusal("stream", "x.npy", "--whitening", "w.npz", "-o", "o.npy")


def test_a_pipe_may_deliver_any_number_of_bytes():
    rows = white(2000)
    np.save("x.npy", rows)
    run("whiten", "x.npy", "-o", "w.npz")
    own = run("stream", "x.npy", "--whitening", "w.npz", "-o", "-").stdout
    expected = streamed("x.npy", "--whitening", "w.npz")
    for data, options in ((own, ()), (rows.tobytes(), ("--dim", 8, "--whitening", "w.npz"))):
        words = command("stream", "-", *options, "-o", "out.npy")
        with subprocess.Popen(words, stdin=subprocess.PIPE, bufsize=0) as reader:
            for start in range(0, len(data), 7):
                reader.stdin.write(data[start : start + 7])
        assert reader.returncode == 0
        assert (np.load("out.npy") == expected).all()


def test_a_cut_patch_is_reported_and_the_rest_learned():
    done = run("learn", "-", "--dim", 8, "-o", "m.npz", stdin=white(3001).tobytes()[:-5])
    assert "27 bytes after the 3000 whole patches" in done.stderr
    run("learn", "-", "--dim", 8, "-o", "whole.npz", stdin=white(3001)[:3000].tobytes())
    assert (np.load("m.npz")["weights"] == np.load("whole.npz")["weights"]).all()


def test_a_signal_stops_a_waiting_pipe(tmp_path):
    with subprocess.Popen(
        command("learn", "-", "--dim", 8, "-o", "m.npz"), stdin=subprocess.PIPE
    ) as learner:
        learner.stdin.write(white(100_000).tobytes())  # more than a pipe holds
        learner.stdin.flush()
        learner.terminate()
        learner.wait(60)
    assert (tmp_path / "m.npz").exists()


def test_patches_before_a_nan_are_delivered():
    rows = changed(white(100), (6, 1), np.inf)
    done = run("stream", "-", "--dim", 8, "-o", "-", stdin=rows.tobytes(), status=2)
    assert "row 7" in done.stderr
    assert done.stdout[32:] == rows[:6].tobytes()


def test_a_pipe_says_when_it_is_no_longer_white():
    rows = white(200_000)
    words = ("stream", "-", "--dim", 8, "-o", "out.npy")
    assert run(*words, stdin=rows.tobytes()).stderr == ""
    rows[100_000:, 2] *= 3
    assert run(*words, stdin=rows.tobytes()).stderr.count("no longer white") == 1
    assert "qcortex whiten - --dim 8" in refusal(*words, stdin=rows[100_000:].tobytes())


def header(version=1, inputs=8, attached=0):
    return struct.pack("<8sIIQQ", b"\x89QCORTEX", version, inputs, 0, attached)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "before any data"),
        (bytes(64), "--dim"),
        (b"\x93NUMPY\x01\x00", "is a .npy file"),
        (header()[:20], "inside its header"),
        (header(version=2), "newer release"),
        (header(inputs=2**31), "damaged header"),
        (header(attached=2**60), "damaged header"),
        (header(attached=40) + bytes(40), "the header of standard input"),
    ],
    ids=range(8),
)
def test_bad_pipes_are_refused(data, cause):
    assert cause in refusal("stream", "-", "-o", "out.npy", stdin=data)


def test_a_closed_pipe_is_an_error():
    np.save("x.npy", white(100))
    words = command("stream", "x.npy", "--patches", "1e12", "-o", "-")
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as writer:
        writer.stdout.close()
        assert b"the reader closed the pipe" in writer.stderr.read()
    assert writer.returncode == 2


def test_an_input_is_never_overwritten():
    np.save("x.npy", white(100))
    refusal("stream", "x.npy", "--patches", 5, "-o", "x.npy")
    assert summary("stream", "x.npy", "-o", "out.npy")["patches"] == 100
