"""qcortex encode: codes, reconstructions, and which input is raw."""

from pathlib import Path

import numpy as np
import pytest
from harness import PHOTOGRAPHS, laplace_mixture, refusal, run, summary
from PIL import Image
from scipy.io import wavfile

PANDA = PHOTOGRAPHS / "panda.png"
MIXING = np.random.default_rng(1).normal(size=(6, 6)) * 20
WHITE = laplace_mixture(6, 20000)[0]
RAW = WHITE @ MIXING + 100


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("encode")
    np.save(path / "raw.npy", RAW)
    np.save(path / "white.npy", WHITE)
    run("whiten", "raw.npy", "-o", "w.npz", cwd=path)
    run("learn", "raw.npy", "-o", "signals.npz", cwd=path)
    run("learn", PHOTOGRAPHS, "--patch-size", 8, "-o", "images.npz", cwd=path)
    return path


@pytest.fixture(autouse=True)
def in_folder(folder, monkeypatch):
    monkeypatch.chdir(folder)


def encode(source, *options, model="signals.npz", into="-o", **more):
    Path("out.npy").unlink(missing_ok=True)  # it may hold another kind of output
    run("encode", source, "--model", model, *options, into, "out.npy", **more)
    return np.load("out.npy")


def test_codes_are_the_filters_responses():
    expected = (RAW - RAW.mean(0)) @ np.load("signals.npz")["filters"].T
    codes = encode("raw.npy")
    assert abs(codes - expected).max() < 0.005
    assert (encode("raw.npy", "--kernel", "portable", "--threads", 1) == codes).all()
    assert abs(encode("-", "--dim", 6, stdin=RAW.astype("f4").tobytes()) - codes).max() < 0.005


@pytest.mark.parametrize(("precision", "error"), [("q16", 0), ("float", 1e-3), ("q8", 0.3)])
def test_codes_are_the_cores_integers(precision, error):
    run("learn", "white.npy", "--precision", precision, "--patches", 5000, "-o", "m.npz")
    rows = (WHITE.clip(-3, 3) * 256).round() / 256
    np.save("exact.npy", rows)
    expected = (rows @ np.load("m.npz")["weights"].T).astype("f4")
    assert abs(encode("exact.npy", model="m.npz") - expected).max() <= error


def test_white_input_is_not_whitened_again():
    codes = encode("raw.npy")
    run("stream", "raw.npy", "--whitening", "w.npz", "-o", "streamed.npy")
    assert (encode("streamed.npy") == codes).all()
    assert (encode("streamed.npy", "--white") == codes).all()
    assert (encode("streamed.npy", "--whitening", "w.npz") != codes).any()
    piped = run("stream", "raw.npy", "--whitening", "w.npz", "-o", "-").stdout
    assert (encode("-", stdin=piped) == codes).all()


def test_named_channels_may_come_in_another_order():
    def table(header, order):
        np.savetxt(f"{header}.csv", RAW[:3000, order], delimiter=",", header=header, comments="")
        return f"{header}.csv"

    first = table("a,b,c", [0, 1, 2])
    run("whiten", first, "-o", "abc.npz")
    run("learn", first, "--whitening", "abc.npz", "--patches", 3000, "-o", "m.npz")
    codes = encode(first, model="m.npz")
    assert (encode(table("c,a,b", [2, 0, 1]), model="m.npz") == codes).all()
    assert (encode(table("x,y,z", [0, 1, 2]), model="m.npz") == codes).all()
    mixed = table("z,a,b", [2, 0, 1])
    assert "'a' where" in refusal("encode", mixed, "--model", "m.npz", "-o", "out.npy")
    assert (encode(mixed, "--columns", "a,b,z", model="m.npz") == codes).all()
    np.save("rows.npy", RAW[:50, :3].T)
    assert "--transpose" in refusal("encode", "rows.npy", "--model", "m.npz", "-o", "out.npy")


def test_what_would_saturate_is_counted_and_not_clipped():
    rows = np.zeros((3, 6))
    rows[1, 2], rows[2, 2] = 1e10, -1e10
    np.save("loud.npy", rows)
    figures = summary("encode", "loud.npy", "--white", "--model", "signals.npz", "-o", "out.npy")
    assert figures["saturated_inputs"] == 2
    recovered = np.load("out.npy") @ np.load("signals.npz")["weights"]
    assert recovered[1:, 2] == pytest.approx([1e10, -1e10], rel=1e-3)


@pytest.mark.parametrize(
    ("gain", "cause"), [(1e-6, "times smaller"), (1e-3, "1000 times smaller"), (1e3, "larger")]
)
def test_other_units_are_refused(gain, cause, folder):
    np.save("other.npy", RAW * gain)
    assert cause in refusal("encode", "other.npy", "--model", "signals.npz", "-o", "refused.npy")
    assert not (folder / "refused.npy").exists()
    assert encode("other.npy", "--any-scale").shape == RAW.shape


def test_silent_quiet_and_loud_signals_are_encoded():
    click = 1e-4 * (RAW - 100)
    click[15000:15010] *= 1e4
    railed = RAW - 100
    railed[:4000] = -32768
    for swing in (0 * RAW - 100, (RAW - 100) / 50, (RAW - 100) * 30, click, railed):
        np.save("other.npy", swing + 100)
        assert encode("other.npy").shape == RAW.shape


def test_images_in_other_units_are_refused_but_flat_ones_are_not():
    pixels = np.asarray(Image.open(PANDA))[None]
    words = ("encode", "other.npy", "--model", "images.npz", "-o", "refused.npy")
    for scaled, cause in ((pixels, "times larger"), (pixels / 255**2, "times smaller")):
        np.save("other.npy", scaled)
        assert cause in refusal(*words)
    Image.new("L", (64, 64), 77).save("flat.png")
    assert encode("flat.png", model="images.npz").std(0).max() < 0.01


def test_deep_images_keep_their_depth():
    counts = np.asarray(Image.open(PANDA)).astype("u2") * 16
    Image.fromarray(counts).save("deep.png")
    run("learn", "deep.png", "--patch-size", 8, "--patches", 2000, "-o", "m.npz")
    run("encode", "deep.png", "--model", "m.npz", "--stride", 8, "--reconstruct", "out.png")
    assert abs(np.asarray(Image.open("out.png"), int) - counts).mean() < 16
    assert "more than 8 bits" in refusal("export", "m.npz", "-o", "m.h")
    run("export", "m.npz", "--scale", 65535, "-o", "m.h")
    Image.fromarray(np.random.default_rng(0).integers(256, size=(64, 64, 3), dtype="u1")).save(
        "colour.png"
    )
    run("encode", "colour.png", "--model", "images.npz", "--reconstruct", "out.png")
    assert Image.open("out.png").mode == "L"


def test_tables_and_sound_hold_the_same_codes():
    codes = encode("raw.npy")
    words = ("encode", "raw.npy", "--model", "signals.npz", "-o")
    run(*words, "codes.csv")
    assert (np.loadtxt("codes.csv", "f4", delimiter=",", skiprows=1) == codes).all()
    assert "--sample-rate" in refusal(*words, "codes.wav")
    run(*words, "codes.wav", "--sample-rate", 250)
    rate, sound = wavfile.read("codes.wav")
    assert rate == 250 and (sound * 32 == codes).all()


def test_reconstruction_leaves_out_what_is_asked():
    codes, basis = encode("raw.npy"), np.load("signals.npz")["basis"]
    for options, kept in [
        ((), 1),
        (("--without", "0,3-4"), [0, 1, 1, 0, 0, 1]),
        (("--only", 2), [0, 0, 1, 0, 0, 0]),
        (("--threshold", 1.5), abs(codes) >= 1.5),
    ]:
        assert (encode("raw.npy", *options) == codes * kept).all()
        rebuilt = encode("raw.npy", *options, into="--reconstruct")
        mean = 0 if "--only" in options else RAW.mean(0)
        assert abs(rebuilt - (codes * kept @ basis + mean)).max() < 0.01 * RAW.std()
    assert abs(encode("raw.npy", into="--reconstruct") - RAW).max() < 0.01 * RAW.std()


def test_more_neurons_than_inputs_reconstruct_too():
    run("learn", "white.npy", "--neurons", 9, "--decorrelation", "penalty", "-o", "m.npz")
    assert abs(encode("white.npy", model="m.npz", into="--reconstruct") - WHITE).max() < 0.003


def test_an_image_is_encoded_patch_by_patch():
    pixels = np.asarray(Image.open(PANDA)) / 255
    figures = summary("encode", PANDA, "--model", "images.npz", "-o", "out.npy")
    assert (figures["images"][0]["down"], figures["images"][0]["across"]) == (64, 97)
    codes, model = np.load("out.npy").reshape(64, 97, -1), np.load("images.npz")
    for down, across, top, left in ((3, 5, 24, 40), (63, 96, 504, 762)):
        patch = pixels[top : top + 8, left : left + 8].ravel() - model["pca_mean"]
        assert codes[down, across] == pytest.approx(model["filters"] @ patch, abs=0.01)


def test_a_threshold_takes_noise_out_of_an_image():
    clean = np.asarray(Image.open(PANDA))[100:300, 300:500] / 255
    noisy = clean + np.random.default_rng(0).normal(0, 0.05, clean.shape)
    np.save("noisy.npy", noisy[None])
    options = {"model": "images.npz", "into": "--reconstruct"}
    assert (encode("noisy.npy", **options)[0] - noisy).std() < 0.005
    assert (encode("noisy.npy", "--threshold", 3, **options)[0] - clean).std() < 0.04


def test_a_reconstruction_can_be_a_picture():
    run("encode", PANDA, "--model", "images.npz", "--stride", 8, "--reconstruct", "out.png")
    difference = np.asarray(Image.open("out.png"), int) - np.asarray(Image.open(PANDA))
    assert abs(difference).mean() < 1


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("raw.npy", "--without", 6), "from 0 to 5"),
        (("raw.npy", "--only", "1,"), "from 0 to 5"),
        (("raw.npy", "--columns", "1-3"), "has 3 columns"),
        (("raw.npy", "--reconstruct", "./refused.npy"), "the same file"),
        (("raw.npy", "--reconstruct", "raw.npy"), "raw.npy"),
        ((PANDA,), "is for signals"),
    ],
)
def test_refusals_name_the_cause_and_write_nothing(words, cause, folder):
    assert cause in refusal("encode", *words, "--model", "signals.npz", "-o", "refused.npy")
    assert not (folder / "refused.npy").exists()
