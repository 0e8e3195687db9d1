"""The sources of a real EEG recording are as independent as those of Infomax."""

import numpy as np
import pytest
from harness import check_data, run
from scipy import signal

pytestmark = [pytest.mark.usefixtures("in_empty_folder"), pytest.mark.no_sanitizer]

# The mutual information, in nats, that MNE's extended Infomax removes beyond symmetric whitening.
INFOMAX_GAIN = 0.9299


def dependence(rows, filters):
    """The outputs' mutual information plus a constant, with Vasicek's estimate of entropy."""
    outputs = np.sort(filters @ rows.T)
    reach = int(np.sqrt(len(rows)) / 2)
    entropy = np.log(outputs[:, reach:] - outputs[:, :-reach]).mean(1).sum()
    return entropy - np.linalg.slogdet(filters)[1]


@pytest.mark.parametrize("filtered", [True, False], ids=["filtered array", "its own file"])
def test_eeg_above_1_hz_separates_as_with_infomax(filtered):
    raw = np.fromfile(check_data("eeg/eeglab_data.fdt"), "<f4").reshape(-1, 32).astype("f8")
    rows = signal.sosfiltfilt(signal.butter(2, 1, "highpass", output="sos", fs=128), raw.T).T
    np.save("eeg.npy", rows)
    run("learn", "eeg.npy" if filtered else check_data("eeg/eeglab_data.set"), "-o", "m.npz")
    variances, axes = np.linalg.eigh(np.cov(rows.T))
    sphered = dependence(rows, axes * variances**-0.5 @ axes.T)
    assert sphered - dependence(rows, np.load("m.npz")["filters"]) >= 0.99 * INFOMAX_GAIN
