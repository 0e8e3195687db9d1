"""Memory does not grow with the input."""

import subprocess

import numpy as np
import pytest
from harness import command, laplace_mixture, run
from PIL import Image

pytestmark = pytest.mark.no_sanitizer


@pytest.fixture(autouse=True)
def leaving_no_large_files(in_empty_folder, tmp_path):
    yield
    for large in tmp_path.glob("*.npy"):
        large.unlink()


def peak_megabytes(*words, **options):
    # GNU time starts small, whereas a child of this process would inherit its peak.
    timed = ["time", "--format", "%M", *command(*words)]
    done = subprocess.run(timed, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, **options)
    assert done.returncode == 0, done.stderr
    return int(done.stderr.split()[-1]) / 1024


def assert_every_command_fits(source, *pca):
    for words in [
        ("whiten", source, *pca, "-o", "w.npz"),
        ("stream", source, "--whitening", "w.npz", "-o", "-"),
        ("learn", source, "--whitening", "w.npz", "--neurons", 4, "-o", "m.npz"),
        ("encode", source, "--model", "m.npz", "-o", "codes.npy"),
    ]:
        assert peak_megabytes(*words) < 200, words


def test_signals_larger_than_the_limit():
    np.save("seed.npy", laplace_mixture(32, 20000)[0])
    run("stream", "seed.npy", "--patches", 2_400_000, "-o", "long.npy")
    assert_every_command_fits("long.npy")


def test_images_larger_than_the_limit(tmp_path):
    (tmp_path / "images").mkdir()
    Image.fromarray(np.random.default_rng(0).integers(0, 256, (700, 1000), "u1")).save("one.pgm")
    for number in range(110):
        (tmp_path / "images" / f"{number}.pgm").hardlink_to("one.pgm")
    assert_every_command_fits("images", "--patch-size", 16, "--components", 20)


def test_a_long_pipe():
    np.save("seed.npy", laplace_mixture(99, 20000)[0])
    words = command("stream", "seed.npy", "--patches", 1_000_000, "-o", "-")
    with subprocess.Popen(words, stdout=subprocess.PIPE) as writer:
        assert peak_megabytes("learn", "-", "-o", "m.npz", stdin=writer.stdout) < 32
