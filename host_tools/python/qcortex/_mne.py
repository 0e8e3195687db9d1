"""A fitted model in the form of MNE's ICA."""

import mne
import numpy as np

from qcortex._common import Floats


def _scales_by_kind(mixing: Floats, kinds: list[str]) -> Floats:
    """One deviation for each kind of channel, by which MNE divides before all else."""
    of_kind = np.array(kinds)[:, None] == np.array(kinds)
    scales = np.sqrt(of_kind @ (mixing**2).sum(axis=1) / of_kind.sum(axis=1))
    return np.where(scales > 0, scales, 1)


def as_mne_ica(
    filters: Floats, mixing: Floats, mean: Floats, info: mne.Info, n_samples: int, n_iter: int
) -> mne.preprocessing.ICA:
    count, channels = filters.shape
    if len(info["ch_names"]) != channels:
        # The channels that MNE itself fits on, and that get_data(picks="data") gives.
        kinds = dict.fromkeys(["meg", "eeg", "seeg", "ecog", "dbs", "fnirs", "csd"], True)
        picks = mne.pick_types(info, ref_meg=False, **kinds)
        if len(picks) != channels:
            raise ValueError(
                f"the model has {channels} channels, but info has {len(info['ch_names'])}, of "
                f"which {len(picks)} hold good data; choose them with mne.pick_info"
            )
        info = mne.pick_info(info, picks)
    scales = _scales_by_kind(mixing, info.get_channel_types())
    patterns = mixing / scales[:, None]
    axes, deviations, _ = np.linalg.svd(patterns)

    ica = mne.preprocessing.ICA(n_components=count if count > 1 else None, method="infomax")
    ica.method = "qcortex"
    ica.info = info.copy()
    ica.ch_names = list(info["ch_names"])
    ica.current_fit = "raw"
    ica.n_components_ = count
    ica.n_samples_ = n_samples
    ica.n_iter_ = n_iter
    ica.reject_ = None
    ica.pre_whitener_ = scales[:, None]
    ica.pca_mean_ = mean / scales
    ica.pca_components_ = axes.T
    ica.pca_explained_variance_ = np.pad(deviations**2, (0, channels - count))
    ica.unmixing_matrix_ = (filters * scales) @ axes[:, :count]
    ica.mixing_matrix_ = axes[:, :count].T @ patterns
    if count < channels:
        # MNE takes what the filters ignore to be at right angles to the patterns. A shear that
        # leaves the patterns alone makes that true, and it takes one only with a noise covariance.
        rest = axes[:, count:]
        ica.pre_whitener_ = patterns @ filters + rest @ rest.T / scales
        ica.pca_mean_ = ica.pre_whitener_ @ mean
        colouring = np.linalg.inv(ica.pre_whitener_ * scales) * scales[:, None]
        ica.noise_cov = mne.Covariance(colouring @ colouring.T, ica.ch_names, [], [], n_samples)
    ica._update_ica_names()
    return ica
