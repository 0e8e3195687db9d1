"""A fitted model in the form of MNE's ICA."""

import mne
import numpy as np

from qcortex._common import Floats


def _channel_scales(filters: Floats, mixing: Floats, kinds: list[str]) -> Floats:
    """Units in which the filters span the same space as the patterns, which MNE takes as given."""
    sizes = np.linalg.norm(mixing, axis=1)
    sizes[sizes == 0] = 1
    of_kind = np.array(kinds)[:, None] == np.array(kinds)
    scales = np.sqrt(of_kind @ sizes**2 / of_kind.sum(axis=1))
    if len(filters) == len(sizes):
        return scales
    # The squares of the remaining factors carry each filter into the span of the patterns. That
    # is linear in them. Of the solutions, take the nearest to the scales so far.
    inside = np.linalg.qr(mixing / scales[:, None])[0]
    rows = np.linalg.qr((filters * scales).T)[0]
    misfit, axes = np.linalg.eigh((np.eye(len(sizes)) - inside @ inside.T) * (rows @ rows.T))
    fitting = axes[:, misfit <= misfit[0] + 1e-13]
    squares = fitting @ fitting.sum(axis=0)
    return scales * np.sqrt(np.where(squares > 0, squares, 1))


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
    scales = _channel_scales(filters, mixing, info.get_channel_types())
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
    ica._update_ica_names()
    return ica
