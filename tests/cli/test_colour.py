"""--colour: patches of red, green and blue."""

import numpy as np
import pytest
from harness import PHOTOGRAPHS, refusal, run
from PIL import Image

pytestmark = pytest.mark.usefixtures("in_empty_folder")


@pytest.fixture
def picture():
    """Three unrelated scenes, as brightness, red against green, and blue against yellow."""
    scenes = [
        np.asarray(Image.open(path))[:300, :400] for path in sorted(PHOTOGRAPHS.glob("*.png"))
    ]
    axes = np.array([[0.5, 0.5, 0.5], [0.2, -0.2, 0], [-0.1, -0.1, 0.2]])
    pixels = ((np.dstack(scenes[:3]) - 128.0) @ axes + 128).round().astype("u1")
    Image.fromarray(pixels).save("colour.png")
    return pixels, axes


def test_fields_are_bright_or_colour_opponent(picture):
    run("learn", "colour.png", "--colour", "--patch-size", 6, "--components", 48, "-o", "m.npz")
    basis = np.load("m.npz")["basis"].reshape(48, 36, 3)
    power = ((basis @ np.linalg.inv(picture[1])) ** 2).sum(1)
    pure = power.max(1) > 0.9 * power.sum(1)
    assert (np.bincount(power.argmax(1)[pure], minlength=3) >= 5).all()


def test_a_colour_model_encodes_and_rebuilds_colour(picture):
    run("learn", "colour.png", "--colour", "--patch-size", 4, "--patches", 2000, "-o", "m.npz")
    run("encode", "colour.png", "--model", "m.npz", "-o", "codes.npy")
    model, patch = np.load("m.npz"), picture[0][:4, 4:8].ravel() / 255
    expected = model["filters"] @ (patch - model["pca_mean"])
    assert np.load("codes.npy")[1] == pytest.approx(expected, abs=0.01)
    run("encode", "colour.png", "--model", "m.npz", "--reconstruct", "out.png")
    assert abs(np.asarray(Image.open("out.png"), int) - picture[0]).mean() < 1


def test_colour_must_suit_the_whitening_and_the_patch(picture):
    run("whiten", "colour.png", "--patch-size", 4, "-o", "grey.npz")
    words = ("learn", "colour.png", "--colour", "-o", "m.npz")
    assert "made without it" in refusal(*words, "--whitening", "grey.npz")
    assert "at most 36" in refusal(*words, "--patch-size", 40)
