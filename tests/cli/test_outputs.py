"""An output never costs a file of another kind, and leaves nothing else behind."""

import os
import shutil
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from harness import command, laplace_mixture, refusal, run
from PIL import Image

WRITERS = {
    "model": "learn white.npy --patches 2000 -o",
    "whitening": "whiten white.npy -o",
    "record": "learn white.npy --patches 2000 -o /dev/null --record",
    "header": "export given.npz -o",
    "codes": "encode white.npy --model given.npz -o",
    "white rows": "stream white.npy -o",
    "signals": "encode white.npy --model given.npz --reconstruct",
}
NAMES = dict.fromkeys(WRITERS, "out.csv") | dict.fromkeys(["model", "whitening", "record"], "o.npz")
NAMES["header"] = "out.h"


@pytest.fixture(autouse=True)
def given(in_empty_folder):
    rows = laplace_mixture(3, 2000)[0]
    np.save("white.npy", rows)
    for day in 1, 2, 3:
        np.savetxt(f"day{day}.csv", rows, "%.4f", ",", header="a,b,c", comments="")
        np.save(f"day{day}.npy", rows)
        np.savez(f"day{day}.npz", weights=rows)
    run("learn", "white.npy", "--patches", 2000, "-o", "given.npz")


def contents():
    return {path: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize("kind", WRITERS)
def test_a_pattern_after_the_option_costs_no_recording(kind):
    before = contents()
    words = WRITERS[kind].replace("white.npy", "").split()
    for extension in "csv", "npy", "npz":
        refusal(*words, *(f"day{day}.{extension}" for day in (1, 2, 3)))
    assert contents() == before


@pytest.mark.parametrize("kind", WRITERS)
def test_only_a_file_of_the_same_kind_is_replaced(kind):
    name = NAMES[kind]
    Path(name).touch()
    for _ in range(2):
        run(*WRITERS[kind].split(), name)
    before = contents()
    for other in WRITERS.keys() - {kind}:
        if {kind, other} != {"white rows", "signals"}:  # bare rows of numbers, both
            assert name in refusal(*WRITERS[other].split(), name)
    assert contents() == before


def test_files_of_the_user_are_not_replaced():
    Path("main.h").write_text("int main(void);\n")
    Path("notes").write_text("precious\n")
    np.save("doubles.npy", np.ones((9, 3)))
    before = contents()
    for kind, name in [
        ("header", "main.h"),
        ("model", "notes"),
        ("model", "day1.npz"),
        ("codes", "day1.csv"),
        ("codes", "doubles.npy"),
        ("white rows", "day1.csv"),
    ]:
        assert "would replace" in refusal(*WRITERS[kind].split(), name)
    assert contents() == before


def test_a_pattern_costs_no_photograph():
    for name in "a.png", "b.png":
        Image.new("L", (40, 40)).save(name)
    words = ["encode", "--model", "given.npz", "--reconstruct", "a.png", "b.png"]
    assert "first of the inputs" in refusal(*words)


def test_a_name_must_not_promise_another_format():
    for name in "fields.png", "fields.SVG", "page.html":
        assert "qcortex show" in refusal(*WRITERS["model"].split(), name)
    assert ".npz" in refusal(*WRITERS["whitening"].split(), "new.csv")
    assert ".h" in refusal(*WRITERS["header"].split(), "new.npz")
    for name in "model", "model.v2":
        run(*WRITERS["model"].split(), name)
        assert "state" in np.load(name)


def test_a_command_with_its_option_first_can_be_repeated():
    try:
        os.setxattr("day1.npy", "user.probe", b"")
    except OSError:
        pytest.skip("this file system has no extended attributes")
    for _ in range(2):
        run("encode", "--model", "given.npz", "-o", "codes.npy", "day1.npy")


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
@pytest.mark.no_sanitizer
@pytest.mark.parametrize("which", [1, 2])
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_signal_between_naming_and_renaming_leaves_no_temporary_file(name, which):
    words = command(*WRITERS["codes"].split(), "codes.npy", "--reconstruct", "clean.npy")
    subprocess.run(words, check=True, capture_output=True)
    before = contents()
    inject = ["strace", "-o", os.devnull, "-e", f"inject=linkat:signal={name}:when={which}"]
    assert subprocess.run(inject + words, capture_output=True).returncode == -signal.Signals[name]
    assert contents() == before
