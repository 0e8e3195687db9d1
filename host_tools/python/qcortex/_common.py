"""What the estimators share: seeds, threads, and the library's messages in Python's words."""

import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import check_random_state

from qcortex import _core

Floats = NDArray[np.floating[Any]]
Seed = int | np.random.RandomState | None
Sources = int | Iterable[int] | None
FLOATS = [np.float64, np.float32]

_PARAMETERS = {"components": "n_components", "seed": "random_state", "threads": "n_jobs"}


class DataWarning(UserWarning):
    """Something about the data that bears on the result, such as rows that were left out."""


def seed_from(random_state: Seed) -> int:
    """An integer is the program's --seed, and None is the program's default."""
    if random_state is None:
        return 1
    if isinstance(random_state, Integral):
        return int(random_state)
    return int(check_random_state(random_state).randint(2**32, dtype=np.uint32))


def threads_from(n_jobs: int | None) -> int:
    """None is every core, as in the program, and negative numbers count back from that."""
    cores = _core.available_cores()
    if n_jobs is None:
        return cores
    return max(1, cores + 1 + n_jobs) if n_jobs < 0 else min(max(1, n_jobs), cores)


def sources_left_out(count: int, without: Sources, only: Sources) -> list[int]:
    """Those of `count` sources that are in `without`, or not in `only`."""
    if without is not None and only is not None:
        raise ValueError("give `without` or `only`, not both")
    sources = range(count)
    given = without if only is None else only
    named = [] if given is None else [*given] if isinstance(given, Iterable) else [given]
    for source in named:
        if isinstance(source, bool) or not isinstance(source, Integral) or source not in sources:
            raise ValueError(f"sources are numbered from 0 to {count - 1}, not {source!r}")
    return [source for source in sources if (source in named) == (only is None)]


def _in_python_words(message: str) -> str:
    message = message.replace("add `transpose`", "pass X.T")
    return re.sub(r"`(\w+)`", lambda name: f"`{_PARAMETERS.get(name[1], name[1])}`", message)


@contextmanager
def library_messages() -> Iterator[list[str]]:
    """Give a list for the library's notes, which become warnings once the block is done."""
    notes: list[str] = []
    try:
        yield notes
    except ValueError as error:
        error.args = (_in_python_words(str(error)),)
        raise
    for note in notes:
        warnings.warn(_in_python_words(note), DataWarning, stacklevel=4)
