"""Independent component analysis by neurons that learn in integer arithmetic."""

from qcortex._common import DataWarning
from qcortex._core import __version__
from qcortex._ica import ICA
from qcortex._images import image_patches
from qcortex._online import OnlineICA

__all__ = [
    "ICA",
    "DataWarning",
    "OnlineICA",
    "__version__",
    "image_patches",
]
