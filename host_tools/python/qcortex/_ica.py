"""The scikit-learn estimator. It checks and converts; the C++ library does the arithmetic."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags, check_array, check_scalar
from sklearn.utils._param_validation import Interval, StrOptions
from sklearn.utils.validation import check_is_fitted, validate_data

from qcortex import _core
from qcortex._common import (
    FLOATS,
    Floats,
    Seed,
    library_messages,
    seed_from,
    sources_left_out,
    threads_from,
)
from qcortex._images import Images, Path, open_images

if TYPE_CHECKING:
    import mne

_SHORTEST_PASS = 10_000


class ICA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Independent component analysis, in place of `sklearn.decomposition.FastICA`.

    Sources have unit variance, and come in the order of their share of the data's variance.

    Parameters
    ----------
    n_components : int, optional
        How many sources to find. By default, as many as the data have dimensions.
    precision : {"q16", "q8", "float"}
        A fixed-point preset, or the double-precision reference.
    bits : dict, optional
        Word lengths, such as ``{"weights": 12, "inputs": (8, 4)}``: bits, or bits and fraction.
    objective : str
        The measure of sparseness, as for the program's ``--objective``.
    whiten : "unit-variance"
        FastICA's default, which is the only choice.
    highpass : float, optional
        Learn only from what is above this many Hz. 0 also turns off the removal of drift.
    sample_rate : float, optional
        In Hz, for `highpass`.
    max_iter : int, optional
        Stop after this many passes over the data, each of at least 10,000 samples.
    random_state : int or RandomState, optional
        An integer is the program's ``--seed``. None is its default, 1, so every fit repeats.
    n_jobs : int, optional
        Threads; by default, every core. Results do not depend on it.

    Attributes
    ----------
    components_ : array, sources x features
        The sources are ``(X - mean_) @ components_.T``, but for rounding.
    mixing_ : array, features x sources
    mean_ : array, features
    whitening_ : array, white inputs x features
    explained_variance_ratio_ : array, sources
        Each source's share of the variance that they hold together.
    weights_, steps_ : array, sources x white inputs
        Each synapse's weight and step, as in a saved model.
    integer_weights_, integer_steps_ : int16 array, or None at ``precision="float"``
        The same as the neurons hold them.
    converged_ : bool
    n_iter_ : int
        Passes over the data, counted as for `max_iter`.
    n_samples_seen_ : int
        Samples presented to the neurons, repeats included.
    """

    _parameter_constraints: dict[str, list[Any]] = {
        "n_components": [Interval(Integral, 1, 1024, closed="both"), None],
        "precision": [str],
        "bits": [Mapping, None],
        "objective": [str],
        "whiten": [StrOptions({"unit-variance"})],
        "highpass": [Interval(Real, 0, None, closed="left"), None],
        "sample_rate": [Interval(Real, 0, None, closed="neither"), None],
        "max_iter": [Interval(Integral, 1, None, closed="left"), None],
        "random_state": ["random_state"],
        "n_jobs": [Integral, None],
    }

    def __init__(
        self,
        n_components: int | None = None,
        *,
        precision: str = "q16",
        bits: Mapping[str, int | tuple[int, int]] | None = None,
        objective: str = "cauchy",
        whiten: str = "unit-variance",
        highpass: float | None = None,
        sample_rate: float | None = None,
        max_iter: int | None = None,
        random_state: Seed = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.precision = precision
        self.bits = bits
        self.objective = objective
        self.whiten = whiten
        self.highpass = highpass
        self.sample_rate = sample_rate
        self.max_iter = max_iter
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: ArrayLike, y: object = None) -> ICA:
        """Learn afresh from `X`, samples x features."""
        self._validate_params()
        # The library refuses NaN and infinity, so a pass over the values is spared here.
        checked = check_array(
            X, dtype=FLOATS, ensure_all_finite=False, ensure_min_samples=2, estimator=self
        )
        with library_messages() as notes:
            model = _core.fit(checked, self._options(len(checked)), notes)
        validate_data(self, X, skip_check_array=True)  # only now, so that a failure changes nothing
        self._adopt(model)
        self._warn_unless_converged()
        return self

    def fit_images(
        self, images: Images = None, *, patch_size: int | None = None, colour: bool = False
    ) -> ICA:
        """Learn afresh from patches of `images`, as `qcortex learn` does.

        `images` is a file, a folder or an array, or a list of either; None is the built-in
        photographs. Patches are 30 x 30 by default, and 16 x 16 in colour.
        """
        self._validate_params()
        if patch_size is not None:
            check_scalar(patch_size, "patch_size", Integral, min_val=2, max_val=64)
        options = self._options(0) | {"patch_size": patch_size, "colour": colour}
        with library_messages() as notes:
            model = _core.fit_images(open_images(images, colour, notes), options, notes)
        self.__dict__.pop("feature_names_in_", None)
        self._adopt(model)
        self._warn_unless_converged()
        return self

    def partial_fit(self, X: ArrayLike, y: object = None) -> ICA:
        """Learn from each row of `X` once, in order. The first call fixes the whitening."""
        self._validate_params()
        start = getattr(self, "_model", None)
        least = 2 if start is None else 1
        rows = validate_data(self, X, dtype=FLOATS, reset=start is None, ensure_min_samples=least)
        with library_messages() as notes:
            self._adopt(_core.partial_fit(start, rows, self._options(0), notes))
        return self

    def transform(self, X: ArrayLike) -> Floats:
        """The sources of `X`: the neurons' responses, as `qcortex encode` gives them."""
        rows = self._checked(X)
        return self._model.transform(rows, threads_from(self.n_jobs)).astype(rows.dtype, copy=False)

    def inverse_transform(self, X: ArrayLike) -> Floats:
        """The samples that give the sources `X`."""
        check_is_fitted(self)
        sources = check_array(X, dtype=FLOATS)
        samples = self._model.inverse_transform(sources, threads_from(self.n_jobs))
        return samples.astype(sources.dtype, copy=False)

    def clean(
        self,
        X: ArrayLike,
        without: int | Iterable[int] | None = None,
        *,
        only: int | Iterable[int] | None = None,
    ) -> Floats:
        """`X` less the sources `without` and otherwise untouched, or its part from `only` those."""
        rows = self._checked(X)
        left_out = sources_left_out(len(self.components_), without, only)
        cleaned = self._model.clean(rows, left_out, only is not None, threads_from(self.n_jobs))
        return cleaned.astype(rows.dtype, copy=False)

    def fields(self, kind: str = "basis") -> Floats:
        """Each neuron's "basis" function or its "filter" as a picture, after `fit_images`."""
        check_is_fitted(self)
        if kind not in ("basis", "filter"):
            raise ValueError(f"`kind` is 'basis' or 'filter', not {kind!r}")
        model = self._model.attributes()
        side = model.get("patch_size")
        if not side:
            raise ValueError("only a model of images has fields; see fit_images, or use mixing_")
        rows = model["basis" if kind == "basis" else "filters"]
        bands = () if rows.shape[1] == side * side else (3,)
        return rows.reshape(-1, side, side, *bands)

    def to_mne(self, info: mne.Info) -> mne.preprocessing.ICA:
        """MNE's ICA with these sources, for its plots, its scores and `apply`.

        `info` has the channels that were learned from, in their order: alone, or as its good data
        channels. The model must have learned in MNE's units, which are volts for EEG.
        """
        from qcortex._mne import as_mne_ica

        check_is_fitted(self)
        samples = self._model.attributes().get("samples", self.n_samples_seen_)
        return as_mne_ica(self.components_, self.mixing_, self.mean_, info, samples, self.n_iter_)

    def save(self, path: Path) -> None:
        """Write the model as the program does."""
        check_is_fitted(self)
        self._model.save(os.fsencode(path))

    @classmethod
    def load(cls, path: Path) -> ICA:
        """Open a model that `save` or the program wrote."""
        model = _core.load(os.fsencode(path))
        settings = json.loads(model.attributes()["settings"])
        ica = cls(
            settings["inputs"],
            precision=settings["precision"],
            objective=settings["objective"],
            random_state=settings["seed"],
        )
        if ica.precision == "custom":
            formats = settings["formats"]
            ica.precision = "q8" if formats.pop("byte_weights") else "q16"
            ica.bits = {name: (each["bits"], each["fraction"]) for name, each in formats.items()}
        ica._adopt(model)
        return ica

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    @property
    def _n_features_out(self) -> int:
        return len(self.components_)

    def _checked(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return validate_data(self, X, dtype=FLOATS, reset=False)

    def _options(self, samples: int) -> dict[str, Any]:
        most = self.max_iter and min(int(self.max_iter) * max(samples, _SHORTEST_PASS), 2**53)
        lengths = (self.bits or {}).items()
        return {
            "components": self.n_components,
            "precision": self.precision,
            "bits": [f"{name}={'.'.join(map(str, np.atleast_1d(bits)))}" for name, bits in lengths],
            "objective": self.objective,
            "highpass": self.highpass,
            "sample_rate": self.sample_rate,
            "most_patches": most,
            "seed": seed_from(self.random_state),
            "threads": threads_from(self.n_jobs),
        }

    def _adopt(self, model: _core.Model) -> None:
        found = model.attributes()
        self._model = model
        self.components_: Floats = found["filters"]
        self.mixing_: Floats = found["patterns"].T
        self.n_features_in_: int = self.components_.shape[1]
        self.mean_: Floats = found["mean"][0] if "mean" in found else np.zeros(self.n_features_in_)
        self.whitening_: Floats = (
            found["whitening"] if "whitening" in found else np.eye(self.n_features_in_)
        )
        self.explained_variance_ratio_: Floats = found["variance_shares"][0]
        self.weights_: Floats = found["weights"]
        self.steps_: Floats = found["steps"]
        self.integer_weights_ = self.integer_steps_ = None
        if formats := json.loads(found["settings"]).get("formats"):
            self.integer_weights_ = np.ldexp(self.weights_, found["weight_fraction"]).astype("i2")
            self.integer_steps_ = np.ldexp(self.steps_, formats["steps"]["fraction"]).astype("i2")
        self.converged_: bool = found["finished"]
        self.n_samples_seen_: int = found["patches"]
        self.n_iter_: int = -(-found["patches"] // max(found.get("samples", 0), _SHORTEST_PASS))

    def _warn_unless_converged(self) -> None:
        if not self.converged_:
            remedy = "raise `max_iter`" if self.max_iter else "go on with partial_fit"
            message = f"ICA did not converge in {self.n_samples_seen_} samples; {remedy}"
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
