"""These tests take the installed package, and its program unless $QCORTEX names another."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

os.environ.setdefault("MPLBACKEND", "agg")


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Runs the program in an empty folder, which is also the test's."""
    path = Path(os.environ.get("QCORTEX", Path(sys.executable).parent / "qcortex")).resolve()
    monkeypatch.chdir(tmp_path)
    return lambda *words: subprocess.run([path, *map(str, words)], check=True, timeout=300)


@pytest.fixture
def mixture():
    """Rows with offsets, and their sources: sparse and flat ones, the strongest first."""
    rng = np.random.default_rng(0)
    sources = np.c_[rng.laplace(size=(20_000, 3)), rng.uniform(-2.45, 2.45, size=(20_000, 2))]
    mixing = rng.normal(size=(5, 5))
    mixing *= np.c_[[5, 4, 3, 2, 1]] / np.linalg.norm(mixing, axis=1, keepdims=True)
    return sources @ mixing + rng.normal(size=5) * 30, sources
