"""encode --reconstruct on signals changes only what was asked, and codes never clip."""

import numpy as np
import pytest
from harness import run
from recordings import mixed

RNG = np.random.default_rng(0)
RAW = 20 * mixed(RNG, RNG.laplace(size=(20_000, 16))).rows
MODELS = {
    "q16": (),
    "q8": ("--precision", "q8"),
    "fewer components": ("--components", 8),
    "fewer neurons": ("--neurons", 4),
    "highpass": ("--highpass", 1, "--sample-rate", 250),
}


def with_peak():
    rows = RAW.copy()
    rows[700, 3] = 5e5
    return rows


INPUTS = {"own": RAW, "offsets": RAW + 5000 * RAW.std(0) * RNG.normal(size=16), "peak": with_peak()}


@pytest.fixture(scope="module", params=MODELS)
def model(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cleaning")
    np.save(folder / "raw.npy", RAW)
    run("learn", "raw.npy", *MODELS[request.param], "-o", "model.npz", cwd=folder)
    return folder / "model.npz"


pytestmark = pytest.mark.usefixtures("in_empty_folder")


def encode(rows, model, *words):
    np.save("in.npy", rows)
    run("encode", "in.npy", "--model", model, *words, "-o", "codes.npy", "--reconstruct", "out.npy")
    return np.load("codes.npy"), np.load("out.npy")


@pytest.mark.parametrize("kind", INPUTS)
def test_only_the_named_sources_change(model, kind):
    rows, saved = INPUTS[kind], np.load(model)
    sources = (rows - saved["pca_mean"]) @ saved["filters"].T
    codes, same = encode(rows, model)
    assert (same == rows.astype(same.dtype)).all()
    rounding = 0.3 if saved["precision"] == "q8" else 0.01
    assert (abs(codes - sources) < rounding + 1e-6 * abs(sources).max(1, keepdims=True)).all()

    patterns = saved["pca_dewhitening"] @ np.linalg.pinv(saved["weights"])
    part = sources[:, [0, 2]] @ patterns[:, [0, 2]].T
    assert np.allclose(encode(rows, model, "--only", "0,2")[1], part, rtol=1e-6, atol=1e-6)
    cleaned = encode(rows, model, "--without", "0,2")[1]
    assert np.allclose(cleaned, rows - part, rtol=1e-6, atol=1e-6)


def test_a_trigger_channel_passes_through():
    rows = np.c_[RAW[:, :4], 5 * (np.arange(len(RAW)) % 3000 == 2999)]
    np.save("raw.npy", rows)
    run("learn", "raw.npy", "-o", "model.npz")
    assert (encode(rows, "model.npz")[1][:, 4] == rows[:, 4]).all()


def test_rows_with_nan_keep_their_places(model):
    rows = RAW.copy()
    rows[[0, 9000], [5, 1]] = np.nan
    gaps = np.isnan(rows).any(1)
    codes, cleaned = encode(rows, model, "--without", 1)
    whole_codes, whole = encode(RAW, model, "--without", 1)
    assert np.isnan(codes[gaps]).all()
    assert (codes[~gaps] == whole_codes[~gaps]).all() and (cleaned[~gaps] == whole[~gaps]).all()
    assert np.array_equal(cleaned[gaps], rows[gaps].astype(cleaned.dtype), equal_nan=True)
