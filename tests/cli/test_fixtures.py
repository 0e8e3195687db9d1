"""Files of every released format version open whole, and go on learning."""

import hashlib
import json

import numpy as np
import pytest
from harness import ROOT, run, summary

VERSIONS = sorted((ROOT / "tests" / "fixtures").glob("v*"))


@pytest.mark.parametrize("folder", VERSIONS, ids=lambda folder: folder.name)
@pytest.mark.parametrize("name", ["q16", "q8-squares", "float"])
def test_a_model_opens_whole(tmp_path, folder, name):
    old = np.load(folder / f"{name}.npz")
    words = [folder / "white.npy", "--resume", folder / f"{name}.npz", "-o", tmp_path / "new.npz"]
    run("learn", *words, "--patches", 0)
    new = np.load(tmp_path / "new.npz")
    for key in ("weights", "steps", "patches", "updates", "pca_mean", "pca_whitening"):
        assert np.array_equal(new[key], old[key]), key
    assert json.loads(str(new["settings"])).items() >= json.loads(str(old["settings"])).items()
    assert np.allclose(new["filters"], old["filters"])


@pytest.mark.parametrize("folder", VERSIONS, ids=lambda folder: folder.name)
@pytest.mark.parametrize("name", ["q16", "q8-squares", "float"])
def test_a_model_goes_on_learning(tmp_path, folder, name):
    words = [folder / "white.npy", "--resume", folder / f"{name}.npz", "-o", tmp_path / "new.npz"]
    assert summary("learn", *words, "--patches", 600_000)["finished"]
    white = np.load(folder / "white.npy")
    old, new = (np.load(path)["weights"] for path in (words[2], words[4]))
    assert np.log1p((white @ new.T) ** 2).mean() < np.log1p((white @ old.T) ** 2).mean()


@pytest.mark.parametrize("folder", VERSIONS[1:], ids=lambda folder: folder.name)
@pytest.mark.parametrize("name", ["q16", "q8-squares"])
def test_a_model_of_the_present_rule_goes_on_as_it_would_have(tmp_path, folder, name):
    words = [folder / "white.npy", "--resume", folder / f"{name}.npz", "-o", tmp_path / "new.npz"]
    run("learn", *words, "--in-order", "--patches", 1000)
    digest = hashlib.sha256(np.load(tmp_path / "new.npz")["weights"].tobytes()).hexdigest()
    assert digest == json.loads((folder / "after-1000-patches.json").read_text())[name]


@pytest.mark.parametrize("folder", VERSIONS, ids=lambda folder: folder.name)
def test_a_whitening_and_a_stream_open(tmp_path, folder):
    white = np.load(folder / "white.npy")
    words = ["--whitening", folder / "whitening.npz", "-o", tmp_path / "again.npy"]
    run("stream", folder / "raw.npy", *words)
    assert np.allclose(np.load(tmp_path / "again.npy"), white, atol=1e-5)
    run("stream", "-", "-o", tmp_path / "piped.npy", stdin=(folder / "stream.bin").read_bytes())
    assert np.array_equal(np.load(tmp_path / "piped.npy"), white)
