"""qcortex.OnlineICA as a scikit-learn estimator, and beside the program."""

import pickle
import re
from pathlib import Path

import numpy as np
import pytest
from qcortex import ICA, OnlineICA
from sklearn.utils.estimator_checks import check_estimator

ROOT = Path(__file__).resolve().parents[2]


@pytest.mark.filterwarnings("ignore")
def test_it_is_a_scikit_learn_estimator():
    check_estimator(OnlineICA())


def test_the_manuals_example_runs(capsys):
    (block,) = re.findall(
        r"^```python\n(.*?)^```", (ROOT / "docs/live.md").read_text(), re.M | re.S
    )
    exec(block, {})
    assert capsys.readouterr().out.startswith("locked")


def test_it_finds_the_sources_and_the_attributes_agree(mixture):
    X, sources = mixture
    online = OnlineICA().fit(X)
    found = online.transform(X)
    assert abs(np.corrcoef(found.T, sources.T)[:5, 5:]).max(0).min() > 0.995
    assert (online.state_, online.n_changes_, online.n_samples_seen_) == ("locked", 0, len(X))
    assert np.allclose(found, (X - online.mean_) @ online.components_.T, atol=1e-3)
    assert np.allclose(online.inverse_transform(found), X, atol=0.1)
    assert np.allclose(online.clean(X, [1, 3]) + online.clean(X, only=[1, 3]), X)
    assert np.allclose(online.clean(X, only=2), np.outer(found[:, 2], online.mixing_[:, 2]))
    assert np.allclose(online.to_ica().transform(X), found, atol=0.01)


def test_any_blocks_give_the_programs_results(mixture, program):
    X = mixture[0]
    X[5000:5010, 1] = np.nan
    np.save("rows.npy", X)
    program("track", "rows.npy", "--codes", "codes.npy", "-o", "model.npz", "--memory", 9000)
    program("track", "rows.npy", "--reconstruct", "clean.npy", "--without", 1, "--memory", 9000)
    separating, cleaning, sources, cleaned = OnlineICA(9000), OnlineICA(9000), [], []
    for block in np.split(X, [1, 2, 45, 700, 5003]):
        separating = pickle.loads(pickle.dumps(separating))
        sources.append(separating.partial_fit_transform(block))
        cleaned.append(cleaning.partial_fit_clean(block, 1))
    for name, blocks in ("codes.npy", sources), ("clean.npy", cleaned):
        assert np.array_equal(np.concatenate(blocks).astype("f4"), np.load(name), equal_nan=True)
    separating.save("own.npz")
    assert np.array_equal(np.load("own.npz")["live_state"], np.load("model.npz")["live_state"])
    loaded = OnlineICA.load("model.npz")
    assert loaded.memory == 9000
    assert np.array_equal(loaded.partial_fit(X).components_, cleaning.partial_fit(X).components_)


def test_it_starts_from_a_model_and_names_bad_channels(mixture, tmp_path):
    X = mixture[0]
    ica = ICA().fit(X)
    ica.save(tmp_path / "start.npz")
    online = OnlineICA(start=tmp_path / "start.npz").fit(X[:5000])
    assert np.allclose(online.components_ @ ica.mixing_, np.eye(5), atol=0.1)
    X[:, 3] = 0
    assert online.partial_fit(X[:2000]).channel_states_ == ["good", "good", "good", "flat", "good"]


def test_bad_input_is_refused_and_changes_nothing(mixture):
    X = mixture[0]
    online = OnlineICA().fit(X)
    for call, cause in (
        (lambda: online.fit(np.ones((10, 129))), "128 channels"),
        (lambda: online.partial_fit(X[:, :4]), "4 features"),
        (lambda: online.partial_fit(X * np.inf), "infinity"),
        (lambda: online.partial_fit_clean(X, 5), "0 to 4"),
    ):
        with pytest.raises(ValueError, match=cause):
            call()
    assert (online.n_samples_seen_, online.n_features_in_) == (len(X), 5)
