"""The estimator for live streams. It checks and converts; the C++ library does the arithmetic."""

from __future__ import annotations

import os
from collections.abc import Iterator
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags, check_array
from sklearn.utils._param_validation import Interval, StrOptions
from sklearn.utils.validation import check_is_fitted, validate_data

from qcortex import _core
from qcortex._common import FLOATS, Floats, Sources, sources_left_out
from qcortex._ica import ICA
from qcortex._images import Path


def _blocks(rows: Floats) -> Iterator[Floats]:
    """Ctrl-C is heard between two of these."""
    return (rows[first : first + 16_384] for first in range(0, len(rows), 16_384))


class OnlineICA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Separates a raw stream as it comes, and follows it as it changes, as `qcortex track` does.

    Rows are samples in time order, and are heard once. How they are cut into calls changes nothing.
    A row with NaN is a gap: it is not learned from, and its sources are NaN.

    Parameters
    ----------
    memory : int, optional
        The most samples that the filters rest on. By default, as many as the world is steady for.
    precision : {"q16", "float"}
        The integer core, or its reference in double precision.
    start : path, optional
        A saved model to start from, in place of nothing.

    Attributes
    ----------
    components_ : array, sources x features
        The latest filters: the sources are ``(X - mean_) @ components_.T``, but for rounding.
    mixing_ : array, features x sources
    mean_ : array, features
    state_ : {"settling", "locked", "changed", "quiet"}
    channel_states_ : list of {"good", "flat", "faint", "dependent"}
    n_changes_ : int
        How often the state went from "locked" to "changed".
    memory_ : int
        About how many of the latest samples the filters rest on.
    n_samples_seen_ : int
    """

    _parameter_constraints: dict[str, list[Any]] = {
        "memory": [Interval(Integral, 1, 2**32, closed="left"), None],
        "precision": [StrOptions({"q16", "float"})],
        "start": [str, os.PathLike, None],
    }

    def __init__(
        self, memory: int | None = None, *, precision: str = "q16", start: Path | None = None
    ) -> None:
        self.memory = memory
        self.precision = precision
        self.start = start

    def fit(self, X: ArrayLike, y: object = None) -> OnlineICA:
        """Start afresh, and learn from `X`, samples x features."""
        return self._learn(self._take(X, afresh=True))

    def partial_fit(self, X: ArrayLike, y: object = None) -> OnlineICA:
        """Learn from the next rows of the stream."""
        return self._learn(self._take(X))

    def partial_fit_transform(self, X: ArrayLike) -> Floats:
        """`partial_fit`, which also gives each row's sources under the filters of its own time."""
        return self._outputs(self._take(X), learns=True)

    def partial_fit_clean(
        self, X: ArrayLike, without: Sources = None, *, only: Sources = None
    ) -> Floats:
        """`partial_fit`, which also cleans each row with the filters of its own time."""
        return self._cleaned(self._take(X), without, only, learns=True)

    def transform(self, X: ArrayLike) -> Floats:
        """The sources of `X` under the latest filters."""
        return self._outputs(self._checked(X), learns=False)

    def inverse_transform(self, X: ArrayLike) -> Floats:
        """The samples that give the sources `X`."""
        return self.to_ica().inverse_transform(X)

    def clean(self, X: ArrayLike, without: Sources = None, *, only: Sources = None) -> Floats:
        """`X` less the sources `without`; or the part that is `only` those."""
        return self._cleaned(self._checked(X), without, only, learns=False)

    def to_ica(self) -> ICA:
        """An `ICA` that applies the latest filters, for `to_mne` and the like."""
        ica = ICA()
        ica._adopt(self._fitted().model())
        return ica

    def save(self, path: Path) -> None:
        """Write the model as `qcortex track` does."""
        self._fitted().model().save(os.fsencode(path))

    @classmethod
    def load(cls, path: Path) -> OnlineICA:
        """Go on exactly where a model from `save` or `qcortex track` stopped."""
        follower = _core.Follower(_core.load(os.fsencode(path)))
        report = follower.report()
        precision = "float" if report["floating"] else "q16"
        online = cls(report["longest_memory"] or None, precision=precision)
        online._follower = follower
        online.n_features_in_ = report["channels"]
        return online

    @property
    def components_(self) -> Floats:
        return self._fitted().unmixing()[0]

    @property
    def mixing_(self) -> Floats:
        return self._fitted().unmixing()[1].T

    @property
    def mean_(self) -> Floats:
        return self._fitted().unmixing()[2].ravel()

    @property
    def state_(self) -> str:
        return str(self._fitted().report()["state"])

    @property
    def channel_states_(self) -> list[str]:
        return self._fitted().channel_states()

    @property
    def n_changes_(self) -> int:
        return int(self._fitted().report()["changes"])

    @property
    def memory_(self) -> int:
        return int(self._fitted().report()["memory"])

    @property
    def n_samples_seen_(self) -> int:
        return int(self._fitted().report()["samples"])

    @property
    def _n_features_out(self) -> int:
        return int(self._fitted().report()["neurons"])

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_follower")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    def _fitted(self) -> _core.Follower:
        check_is_fitted(self)
        return self._follower

    def _checked(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return validate_data(self, X, dtype=FLOATS, reset=False, ensure_all_finite="allow-nan")

    def _take(self, X: ArrayLike, afresh: bool = False) -> Floats:
        """Checks the next rows, and starts the stream if they are its first."""
        if self.__sklearn_is_fitted__() and not afresh:
            return self._checked(X)
        self._validate_params()
        rows = check_array(X, dtype=FLOATS, ensure_all_finite="allow-nan", estimator=self)
        model = None if self.start is None else _core.load(os.fsencode(self.start))
        follower = _core.Follower(rows[:2048], model, self.memory or 0, self.precision == "float")
        if (channels := follower.report()["channels"]) != rows.shape[1]:
            raise ValueError(f"X has {rows.shape[1]} features, but `start` is for {channels}")
        validate_data(self, X, skip_check_array=True)  # only now, so that a failure changes nothing
        self._follower = follower
        return rows

    def _learn(self, rows: Floats) -> OnlineICA:
        for block in _blocks(rows):
            self._follower.learn(block)
        return self

    def _cleaned(self, rows: Floats, without: Sources, only: Sources, learns: bool) -> Floats:
        left_out = sources_left_out(self._n_features_out, without, only)
        return self._outputs(rows, learns, left_out, only is not None)

    def _outputs(
        self, rows: Floats, learns: bool, left_out: list[int] | None = None, only: bool = False
    ) -> Floats:
        """The sources, or with `left_out` the cleaned rows."""
        asked = learns, left_out is not None, left_out or [], only
        parts = [self._follower.outputs(block, *asked) for block in _blocks(rows)]
        return np.concatenate(parts).astype(rows.dtype, copy=False)
