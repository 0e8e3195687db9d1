"""qcortex.ICA as a scikit-learn estimator, and beside the program."""

import pickle
import re
import signal
import threading
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from qcortex import ICA, DataWarning, image_patches
from sklearn.exceptions import ConvergenceWarning
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

ROOT = Path(__file__).resolve().parents[2]


def matches(found, sources):
    """The correlation of each output with the source of its number."""
    return abs(np.corrcoef(found.T, sources.T).diagonal(found.shape[1]))


@pytest.mark.filterwarnings("ignore")
def test_it_is_a_scikit_learn_estimator():
    check_estimator(ICA())


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(
        r"^```python\n(.*?)^```", (ROOT / "docs/python.md").read_text(), re.M | re.S
    )
    assert len(blocks) >= 4
    exec("".join(blocks), {})


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("precision", ["q16", "q8", "float"])
def test_sources_come_in_order_and_the_attributes_agree(mixture, precision):
    X, sources = mixture
    ica = ICA(precision=precision).fit(X)
    found = ica.transform(X)
    assert ica.converged_ and matches(found, sources).min() > 0.995
    assert np.allclose(ica.explained_variance_ratio_, np.array([25, 16, 9, 4, 1]) / 55, atol=0.02)
    assert (ica.mixing_.max(axis=0) > -ica.mixing_.min(axis=0)).all()
    assert np.allclose(ica.components_ @ ica.mixing_, np.eye(5), atol=1e-3)
    assert np.allclose(ica.weights_ @ ica.whitening_, ica.components_)
    assert (found - (X - ica.mean_) @ ica.components_.T).std() < (0.003, 0.04)[precision == "q8"]
    assert (ica.inverse_transform(found) - X).std() < (0.01, 0.2)[precision == "q8"]
    if precision != "float":
        assert np.array_equal(ica.integer_weights_ / 2**14, ica.weights_)
        assert ica.integer_steps_.dtype == np.int16 and ica.integer_steps_.any()


@pytest.mark.parametrize(
    ("dtype", "parameters", "options"),
    [
        ("f8", {}, []),
        ("f4", {"random_state": 0, "n_components": 3}, ["--seed", 0, "--components", 3]),
        ("f8", {"bits": {"weights": (12, 11)}, "n_jobs": 1}, ["--bits", "weights=12.11"]),
        (
            "f8",
            {"precision": "float", "objective": "exp"},
            ["--precision=float", "--objective=exp"],
        ),
        ("f8", {"highpass": 1, "sample_rate": 250}, ["--highpass", 1, "--sample-rate", 250]),
    ],
)
def test_python_and_the_program_learn_alike_and_share_models(
    program, mixture, dtype, parameters, options
):
    X = mixture[0].astype(dtype)
    np.save("x.npy", X)
    program("learn", "x.npy", *options, "-o", "program.npz")
    ica = ICA(**parameters).fit(np.asfortranarray(X))
    ica.save("python.npz")
    assert np.array_equal(ica.weights_, np.load("program.npz")["weights"])
    assert np.array_equal(ica.components_, np.load("program.npz")["filters"])
    program("encode", "x.npy", "--model", "python.npz", "-o", "codes.npy")
    assert np.array_equal(ICA.load("program.npz").transform(X), np.load("codes.npy"))


@pytest.mark.parametrize("name", ["q16", "q8-squares", "float"])
def test_a_released_model_opens_in_its_own_order(name):
    path = ROOT / "tests/fixtures/v1" / f"{name}.npz"
    assert np.allclose(ICA.load(path).components_, np.load(path)["filters"])


def test_cleaning_changes_only_what_was_asked(mixture):
    X, sources = mixture
    ica = ICA(4).fit(X)
    assert np.array_equal(ica.clean(X), X)
    assert np.allclose(ica.clean(X, without=[0, 2]) + ica.clean(X, only=np.array([0, 2])), X)
    assert abs(np.corrcoef(ica.clean(X, without=0).T, sources[:, 0])[-1, :-1]).max() < 0.1
    for bad in (4, -1, [0.5], [True], "0"):
        with pytest.raises(ValueError, match="from 0 to 3"):
            ica.clean(X, without=bad)


@pytest.mark.parametrize("n_jobs", [1, 3])
def test_a_long_array_gives_what_its_pieces_give(mixture, n_jobs):
    X = mixture[0]
    ica = ICA(n_jobs=n_jobs).fit(X)
    copies = (13_000_000 // X.size, 1)  # several rounds of every thread
    for apply in (ica.transform, ica.inverse_transform, lambda rows: ica.clean(rows, [1])):
        assert np.array_equal(apply(np.tile(X, copies)), np.tile(apply(X), copies))


def test_pieces_of_any_size_learn_alike_across_a_pickle(mixture):
    X, sources = mixture
    rest = np.tile(X, (15, 1))
    whole = ICA().partial_fit(X).partial_fit(rest)
    pieces = ICA().partial_fit(X)
    for piece in np.split(rest, [1, 2, 777, 100_000]):
        pieces = pickle.loads(pickle.dumps(pieces)).partial_fit(piece)
    assert np.array_equal(pieces.components_, whole.components_)
    assert whole.n_samples_seen_ == 16 * len(X)
    assert matches(whole.transform(X), sources).min() > 0.99


def test_it_keeps_names_in_a_pipeline(mixture):
    table = pd.DataFrame(mixture[0], columns=[*"abcde"])
    pipeline = make_pipeline(StandardScaler(), ICA(2)).set_output(transform="pandas")
    assert [*pipeline.fit_transform(table).columns] == ["ica0", "ica1"]
    with pytest.raises(ValueError, match="feature names"):
        ICA().fit(table).transform(table[[*"edcba"]])


def test_warnings_say_what_happened(mixture, capfd):
    X = mixture[0]
    with pytest.warns(ConvergenceWarning, match="max_iter"):
        assert ICA(max_iter=2).fit(X).n_iter_ == 2
    with pytest.warns(DataWarning, match="only 5 real dimensions"):
        assert ICA().fit(np.c_[X, X[:, 0] - X[:, 1]]).components_.shape == (5, 6)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("parameters", "change", "cause"),
    [
        ({}, lambda X: X * [1, 1, np.nan, 1, 1], "NaN"),
        ({}, lambda X: X[:100].T, r"X\.T"),
        ({}, np.ones_like, "same|constant|frozen"),
        ({"n_components": 6}, np.copy, "6"),
        ({"precision": "q4"}, np.copy, "q16, q8, float"),
        ({"objective": "logcosh"}, np.copy, "cauchy"),
        ({"bits": {"axons": 8}}, np.copy, "weights"),
        ({"highpass": 1}, np.copy, "sample_rate"),
    ],
)
def test_bad_input_names_its_cause_and_changes_nothing(mixture, parameters, change, cause):
    X = mixture[0]
    ica = ICA().fit(X[:, :3])
    before = ica.transform(X[:, :3])
    with pytest.raises(ValueError, match=cause) as refusal:
        ica.set_params(**parameters).fit(change(X))
    assert "--" not in str(refusal.value)
    assert np.array_equal(ica.transform(X[:, :3]), before)


def test_saving_spares_a_file_of_another_kind(mixture, tmp_path):
    np.savez(tmp_path / "data.npz", x=mixture[0])
    with pytest.raises(ValueError, match="data.npz"):
        ICA().fit(mixture[0]).save(tmp_path / "data.npz")
    assert np.load(tmp_path / "data.npz").files == ["x"]


def test_another_thread_runs_during_a_fit_and_ctrl_c_stops_it():
    X = np.random.default_rng(0).laplace(size=(20_000, 400))
    ica = ICA(precision="float", n_jobs=1)  # which would take minutes
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    threading.Timer(1, signal.raise_signal, [signal.SIGINT]).start()
    start = time.process_time()
    with pytest.raises(KeyboardInterrupt):
        ica.fit(X)
    assert time.process_time() - start < 5
    assert not hasattr(ica, "components_")


def test_images_give_the_programs_fields(program):
    paths = sorted((ROOT / "data/photographs").glob("*.png"))[:2]
    program("learn", *paths, "--patch-size", 8, "--components", 16, "-o", "model.npz")
    ica = ICA(16).fit_images(paths, patch_size=8)
    assert np.array_equal(ica.fields(), np.load("model.npz")["basis"].reshape(16, 8, 8))
    assert abs(ica.transform(image_patches(paths, 5000, 8)).std() - 1) < 0.1


@pytest.mark.filterwarnings("ignore")
def test_arrays_serve_as_images():
    ramp = np.arange(400).reshape(20, 20)
    patches = image_patches(ramp, 50, 3)
    assert (patches - patches[:, :1] == ramp[:3, :3].ravel()).all()
    pictures = np.random.default_rng(0).laplace(size=(2, 60, 70, 3))
    assert ICA(4).fit_images(pictures, patch_size=4).fields().shape == (4, 4, 4)
    assert ICA(4).fit_images(pictures, patch_size=4, colour=True).fields().shape == (4, 4, 4, 3)
