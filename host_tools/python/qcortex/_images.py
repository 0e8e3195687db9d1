"""Images as the library takes them, and their patches."""

import os
from collections.abc import Iterable
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_scalar

from qcortex import _core
from qcortex._common import Floats, Seed, library_messages, seed_from

Path = str | os.PathLike[str]
Images = Path | Iterable[Path] | Iterable[ArrayLike] | None


def _as_bands(image: ArrayLike) -> Floats:
    pixels = np.asarray(image, dtype=np.float32)
    if pixels.ndim == 2:
        return pixels[..., np.newaxis]
    if pixels.ndim == 3 and pixels.shape[2] in (1, 3, 4):
        return pixels[..., :3]
    raise ValueError(f"an image is height x width, or height x width x 3, not {pixels.shape}")


def open_images(images: Images, colour: bool, notes: list[str]) -> _core.Images:
    if images is None:
        return _core.Images([], [], colour, notes)
    is_one_array = isinstance(images, np.ndarray) and (
        images.ndim == 2 or (images.ndim == 3 and images.shape[2] <= 4)
    )
    items: list = [images] if is_one_array or isinstance(images, str | os.PathLike) else [*images]
    if not items:
        raise ValueError("no image is given")
    if all(isinstance(item, str | os.PathLike) for item in items):
        return _core.Images([], [os.fsencode(item) for item in items], colour, notes)
    return _core.Images([_as_bands(item) for item in items], [], colour, notes)


def image_patches(
    images: Images = None,
    n_patches: int = 40_000,
    patch_size: int = 30,
    *,
    colour: bool = False,
    random_state: Seed = None,
) -> Floats:
    """Cut patches from random places, equally many from each image.

    `images` is a file, a folder or an array, or a list of either; None is the built-in
    photographs. Each row of the result is one patch, line after line, as `ICA.transform` takes it.
    """
    check_scalar(n_patches, "n_patches", Integral, min_val=1, max_val=2**31 - 1)
    check_scalar(patch_size, "patch_size", Integral, min_val=2, max_val=64)
    with library_messages() as notes:
        opened = open_images(images, colour, notes)
        return opened.patches(n_patches, patch_size, seed_from(random_state), notes)
