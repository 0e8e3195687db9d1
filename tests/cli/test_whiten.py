"""qcortex whiten: the mathematics, and data that have broken other PCA tools."""

import numpy as np
import pytest
from harness import PHOTOGRAPHS, ROOT, refusal, run, summary
from PIL import Image

SMALL = ("--patch-size", 8, "--components", 20, "--patches", 4000)

pytestmark = pytest.mark.usefixtures("in_empty_folder")


def mixture(samples=5000, channels=6, seed=0):
    rng = np.random.default_rng(seed)
    return rng.laplace(size=(samples, channels)) @ rng.normal(size=(channels, channels)) + 3


def whiten(rows, *options):
    """The saved arrays, the rows once whitened, and what was said."""
    np.save("x.npy", rows)
    said = run("whiten", "x.npy", "-o", "w.npz", *options).stderr
    saved = dict(np.load("w.npz"))
    return saved, (rows - saved["mean"]) @ saved["whitening"].T, said


def assert_white(rows, tolerance):
    rows = rows.astype("f8")
    assert abs(rows.mean(0)).max() < tolerance
    assert abs(rows.T @ rows / len(rows) - np.eye(rows.shape[1])).max() < tolerance


def save_texture(name, shape=(40, 50), seed=0):
    Image.fromarray(np.random.default_rng(seed).integers(0, 256, shape, "u1")).save(name)


@pytest.mark.parametrize(("channels", "tolerance"), [(12, 1e-9), (520, 1e-4)])
def test_frobenius_identity_and_unit_covariance(channels, tolerance):
    rows = mixture(2500 if channels < 100 else 600, channels)
    saved, white, _ = whiten(rows, "--components", 5)
    expected = np.linalg.eigvalsh(np.corrcoef(rows.T))[::-1]
    assert saved["eigenvalues"] == pytest.approx(expected, abs=tolerance * expected[0])
    error = (rows - saved["mean"] - white @ saved["dewhitening"].T) / rows.std(0)
    assert (error**2).sum() == pytest.approx(len(rows) * expected[5:].sum(), rel=tolerance)
    assert_white(white, tolerance)
    figures = summary("whiten", "x.npy", "-o", "w.npz", "--components", 5)
    share = expected[:5].sum() / expected.sum()
    assert figures["variance_kept"] == pytest.approx(share, rel=tolerance)


@pytest.mark.parametrize("offset", [0, 1e9])
def test_wide_signals_with_equal_eigenvalues(offset):
    rows = np.linalg.qr(np.c_[np.ones(700), np.random.default_rng(0).normal(size=(700, 520))])[0]
    rows = rows[:, 1:] * np.repeat([100, 30], 260) + offset
    whiten(rows)
    run("stream", "x.npy", "--whitening", "w.npz", "-o", "white.npy")
    assert_white(np.load("white.npy"), 1e-4)


def test_a_random_mixture_of_many_channels_keeps_every_dimension():
    assert whiten(mixture(1500, 600))[1].shape[1] == 600


def test_patches_get_the_window_and_lose_component_one():
    patches = mixture(2000, 64).astype("f4")
    np.save("stack.npy", patches.reshape(-1, 8, 8))
    run("whiten", "stack.npy", "-o", "w.npz", *SMALL)
    saved = np.load("w.npz")
    profile = np.exp(-((np.arange(8) - 3.5) ** 2) / (2 * 4**2))
    window = np.outer(profile, profile).ravel()
    values, axes = np.linalg.eigh(np.cov((patches * window).T, bias=True))
    expected = (axes / values**0.5 * window[:, None]).T[-2:-22:-1]
    expected *= np.sign(expected[range(20), abs(expected).argmax(1)])[:, None]
    assert saved["whitening"] == pytest.approx(expected, abs=1e-4)
    assert saved["mean"] == pytest.approx(patches.mean(0), abs=1e-4)
    assert saved["whitening"] @ saved["dewhitening"] == pytest.approx(np.eye(20), abs=1e-9)


def test_defaults_are_the_papers():
    figures = summary("whiten", PHOTOGRAPHS, "-o", "w.npz")
    assert (figures["samples"], figures["dropped"], figures["window_sd"]) == (40000, 1, 15)
    assert np.load("w.npz")["whitening"].shape == (99, 900)
    assert 0.8 < figures["variance_kept"] < 0.9
    run("stream", PHOTOGRAPHS, "--whitening", "w.npz", "-o", "patches.npy")
    assert_white(np.load("patches.npy"), 1e-3)


def test_threads_change_no_bit(tmp_path):
    np.save("x.npy", mixture(5000, 150))
    for words in ([PHOTOGRAPHS, "--patch-size", 16, "--patches", 5000], ["x.npy"]):
        for threads in (1, 2, 4):
            run("whiten", *words, "-o", f"{threads}.npz", "--threads", threads)
        assert len({(tmp_path / f"{n}.npz").read_bytes() for n in (1, 2, 4)}) == 1


def test_signs_follow_the_convention():
    rows = mixture()
    saved, _, _ = whiten(rows)
    assert (saved["whitening"][range(6), abs(saved["whitening"]).argmax(1)] > 0).all()
    assert whiten(-rows[::-1])[0]["whitening"] == pytest.approx(saved["whitening"])
    pair = rows[:, :2]
    tied, _, _ = whiten(np.vstack([pair, pair[:, ::-1]]))
    assert (tied["whitening"][:, 0] > 0).all()


def less_own_mean(rows):
    return rows - rows.mean(1, keepdims=True)


RANK_SHORT = {
    "own mean removed": less_own_mean,
    "in float32": lambda x: less_own_mean(x.astype("f4")),
    "in float32, with an offset": lambda x: (less_own_mean(x) + 1e4).astype("f4"),
    "to three decimals": lambda x: less_own_mean(x).round(3),
    "as integers": lambda x: (500 * less_own_mean(x)).round().astype("i2"),
    "constant column": lambda x: np.c_[x[:, :2], np.full(len(x), 0.1), x[:, 3:]],
    "zero column": lambda x: np.c_[np.zeros(len(x)), x[:, 1:]],
    "repeated column": lambda x: np.c_[x[:, :5], 1e-6 * x[:, 0]],
}


@pytest.mark.parametrize("kind", RANK_SHORT)
def test_only_real_dimensions_are_kept(kind):
    saved, white, said = whiten(RANK_SHORT[kind](mixture()))
    assert saved["whitening"].shape == (5, 6)
    assert "only 5 real dimensions of 6" in said
    assert_white(white, 1e-6)


FULL_RANK = {
    "volts beside microvolts": lambda x: x * [1, 1e-6, 1e3, 1e-6, 1, 1e-13],
    "large offsets": lambda x: x + [1e9, 0, -1e9, 1e6, 0, 0],
    "on-off channel": lambda x: np.c_[x[:, :5], x[:, 5] > 9],
    "ill-conditioned": lambda x: np.c_[x[:, :5], x[:, 0] + 1e-3 * x[:, 5]],
}


@pytest.mark.parametrize("kind", FULL_RANK)
def test_faint_dimensions_are_real(kind):
    rows = FULL_RANK[kind](mixture())
    saved, white, said = whiten(rows)
    assert (white.shape[1], said) == (6, "")
    assert (np.diff(saved["eigenvalues"]) <= 0).all()
    run("stream", "x.npy", "--whitening", "w.npz", "-o", "white.npy")
    assert_white(np.load("white.npy"), 1e-5)
    error = white @ saved["dewhitening"].T + saved["mean"] - rows
    assert (abs(error) < 1e-5 * rows.std(0)).all()


def test_flat_and_small_images_are_named_and_the_rest_used():
    save_texture("a_small.png", (7, 50))
    Image.new("L", (40, 40), 90).save("b_flat.png")
    save_texture("c_good.png")
    done = run("whiten", ".", "-o", "w.npz", *SMALL)
    assert done.stderr.count("a_small.png") == done.stderr.count("b_flat.png") == 1
    assert np.load("w.npz")["samples"] == 4000
    assert np.load("w.npz")["mean"].mean() == pytest.approx(0.5, abs=0.02)
    assert "no image gives a patch" in refusal("whiten", "a_small.png", "b_flat.png", "-o", "w.npz")


def test_a_long_stack_is_sampled_evenly():
    noise = np.random.default_rng(0).normal(size=(1000, 32, 32))
    np.save("stack.npy", (noise + np.arange(1000)[:, None, None] / 10).astype("f4"))
    run("whiten", "stack.npy", "-o", "w.npz", *SMALL)
    assert np.load("w.npz")["mean"].mean() == pytest.approx(50, abs=0.3)


def test_infinity_is_named_and_the_earlier_output_kept(tmp_path):
    rows = mixture()
    whiten(rows)
    before = (tmp_path / "w.npz").read_bytes()
    rows[6, 2] = np.inf
    np.save("bad.npy", rows)
    said = refusal("whiten", "bad.npy", "-o", "w.npz")
    assert "bad.npy" in said and "row 7" in said
    assert (tmp_path / "w.npz").read_bytes() == before


def test_a_pipe_gives_what_a_file_gives():
    rows = mixture().astype("f4")
    saved, _, _ = whiten(rows)
    run("whiten", "-", "--dim", 6, "-o", "piped.npz", stdin=rows.tobytes())
    assert (np.load("piped.npz")["whitening"] == saved["whitening"]).all()


@pytest.mark.parametrize(
    ("rows", "options", "cause"),
    [
        (np.ones((50, 3)), [], "all the same"),
        (mixture(200, 4).T, [], "--transpose"),
        (np.zeros((2, 5000)), [], "at most 4096"),
        (mixture(50) * 1e200, [], "too large"),
        (mixture(50), ["--components", 7], "too few"),
        (mixture(50), ["--patch-size", 8], "are for images"),
    ],
)
def test_refusals_name_the_cause(rows, options, cause):
    np.save("x.npy", rows)
    assert cause in refusal("whiten", "x.npy", "-o", "w.npz", *options)


@pytest.mark.parametrize("name", ["highpass", "colour"])
def test_a_whitening_of_version_2_opens(name):
    folder = ROOT / "tests" / "fixtures" / "whitening-v2"
    source = folder / ("colour.png" if name == "colour" else "drifting.npy")
    run("stream", source, "--whitening", folder / f"{name}.npz", "--patches", 400, "-o", "out.npy")
    assert np.load("out.npy") == pytest.approx(np.load(folder / f"{name}-white.npy"), abs=1e-4)
