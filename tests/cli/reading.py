"""Runs dump_inputs, which writes out what the reading layer gives to every command."""

import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from harness import PROGRAM

DUMP = PROGRAM.parent / "tests" / "input" / "dump_inputs"


def dump(*words, status=0, **options):
    """The messages of a run that must end with `status`."""
    done = subprocess.run([DUMP, *map(str, words)], capture_output=True, timeout=300, **options)
    assert done.returncode == status, done.stderr
    return done.stderr.decode(errors="replace")


def arrays(*words, **options):
    """Each image, or the signals as one array."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "dump.npy"
        dump(*words, "-o", path, **options)
        found = []
        with path.open("rb") as file:
            while file.peek(1):
                found.append(np.lib.format.read_array(file))
        return found


def array(*words):
    (only,) = arrays(*words)
    return only


def messages(*words, status=0, **options):
    with tempfile.TemporaryDirectory() as folder:
        return dump(*words, "-o", Path(folder) / "dump.npy", status=status, **options)


def described(*words):
    with tempfile.TemporaryDirectory() as folder:
        dump(*words, "--describe", "-o", Path(folder) / "info")
        return json.loads((Path(folder) / "info").read_text())


def refused(*words, **options):
    return messages(*words, status=2, **options)


def assert_same(got, expected, within=1e-6):
    assert np.shape(got) == np.shape(expected)
    np.testing.assert_allclose(got, expected, rtol=1e-6, atol=within)


def luma(rgb):
    return np.asarray(rgb)[..., :3] @ [0.299, 0.587, 0.114]
