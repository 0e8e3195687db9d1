"""What the command-line tests share: the program, its data and a few known answers."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("QCORTEX", ROOT / "build" / "qcortex")).resolve()
PHOTOGRAPHS = ROOT / "data" / "photographs"


def check_data(name):
    """A path under $QCORTEX_CHECK_DATA, which holds research data that cannot be shipped."""
    if "QCORTEX_CHECK_DATA" not in os.environ:
        pytest.skip("QCORTEX_CHECK_DATA is not set")
    return Path(os.environ["QCORTEX_CHECK_DATA"]) / name


def command(*words):
    return [str(PROGRAM), *map(str, words)]


def run(*words, status=0, stdin=b"", **options):
    """Run the program and check its exit status. The result's stderr is text."""
    done = subprocess.run(command(*words), input=stdin, capture_output=True, timeout=900, **options)
    done.stderr = done.stderr.decode(errors="replace")
    assert done.returncode == status, done.stderr
    return done


def summary(*words, **options):
    return json.loads(run(*words, "--json", **options).stdout)


def refusal(*words, **options):
    """The message of a command that must exit 2."""
    return run(*words, status=2, **options).stderr


def laplace_mixture(sources, samples, seed=0):
    """White rows, and the rotation that made them: rows = sources @ rotation."""
    rng = np.random.default_rng(seed)
    rotation = np.linalg.qr(rng.normal(size=(sources, sources)))[0]
    return (rng.laplace(size=(samples, sources)) / 2**0.5 @ rotation).astype("f4"), rotation


def amari_index(product):
    """0 when `product` is a scaled permutation, and at most 1."""
    size, count = abs(product), len(product)
    spread = sum((size.sum(axis) / size.max(axis) - 1).sum() for axis in (0, 1))
    return spread / (2 * count * (count - 1))
