"""A fitted estimator as MNE's ICA."""

import mne
import numpy as np
import pytest
from qcortex import ICA


def recording(kinds):
    rng = np.random.default_rng(1)
    sizes = np.array([1e-5 if kind == "eeg" else 1e-13 for kind in kinds])
    rows = rng.laplace(size=(20_000, len(kinds))) @ rng.normal(size=(len(kinds),) * 2) + 3
    return mne.io.RawArray((rows * sizes).T, mne.create_info(len(kinds), 250, kinds))


@pytest.mark.parametrize("n_components", [None, 5, 1])
@pytest.mark.parametrize("kinds", [["eeg"] * 8, ["eeg"] * 4 + ["mag"] * 4])
def test_mne_finds_the_same_sources_and_cleans_alike(kinds, n_components):
    raw = recording(kinds)
    X = raw.get_data().T
    ica = ICA(n_components).fit(X)
    converted = ica.to_mne(raw.info)
    assert np.allclose(converted.get_sources(raw).get_data().T, ica.transform(X), atol=0.01)
    for without in ([], [0]):
        cleaned = converted.apply(raw.copy(), exclude=without).get_data().T
        assert (abs(cleaned - ica.clean(X, without)) / X.std(axis=0)).max() < 1e-6
    # A map is the pattern itself, in one unit for each kind of channel.
    gains = converted.get_components()[:4] / ica.mixing_[:4]
    assert np.allclose(gains / gains[0, 0], 1)


def test_bad_and_trigger_channels_pass_through_and_the_result_can_be_saved(tmp_path):
    raw = recording(["eeg"] * 5 + ["stim"])
    raw.info["bads"] = ["1"]
    ica = ICA().fit(raw.get_data(picks=[0, 2, 3, 4]).T)
    ica.to_mne(raw.info).save(tmp_path / "own-ica.fif")
    cleaned = mne.preprocessing.read_ica(tmp_path / "own-ica.fif").apply(raw.copy(), exclude=[0])
    changed = (cleaned.get_data() != raw.get_data()).any(axis=1)
    assert changed.tolist() == [True, False, True, True, True, False]
    with pytest.raises(ValueError, match="has 4 channels"):
        ica.to_mne(mne.create_info(3, 250, "eeg"))
