"""`sweep`: its result, and that any way of running the cells gives the same table."""

import json
import shutil
import subprocess

import numpy as np
import pytest
from harness import PROGRAM, check_data, command, laplace_mixture, refusal, run, summary
from scipy.io import wavfile

QUICK = ("--anneal", 30, "--window", 400, "--seeds", 1, "--target", 0.96)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    path = tmp_path_factory.mktemp("data") / "it's a $mixture; *.npy"
    np.save(path, laplace_mixture(8, 10_000)[0])
    return path


@pytest.fixture(scope="module")
def swept(data):
    """The folder and the summary of a sweep that ran undisturbed."""
    folder = data.parent / "sweep"
    return folder, summary("sweep", data, *QUICK, "-o", folder)


def tables(folder):
    return [(folder / name).read_text() for name in ("word_lengths.csv", "search.csv")]


def test_the_result_is_small_and_learns(tmp_path, data, swept):
    report = swept[1]
    weights = [row["quality"] for row in report["word_lengths"] if row["signal"] == "weights"]
    assert weights[0] < 0.96 < 0.99 < weights[-1]
    assert report["bytes_per_synapse"] < 4.5
    assert report["search"][-1]["step"].endswith("on fresh seeds")

    run(
        "learn",
        data,
        *QUICK[:4],
        *report["options"].split(),
        "--seed",
        99,
        "-o",
        tmp_path / "m.npz",
    )
    learned = np.load(tmp_path / "m.npz")["weights"]
    assert np.median(abs(learned @ laplace_mixture(8, 1)[1].T).max(axis=1)) > 0.9


@pytest.mark.parametrize(
    "runner", [("sh", "-e"), ("parallel", "--will-cite", "--halt", "now,fail=1")]
)
def test_listed_cells_gather_into_the_same_table(tmp_path, data, swept, runner):
    if not shutil.which(runner[0]):
        pytest.skip(f"{runner[0]} is not installed")
    sweep = ("sweep", data, *QUICK, "-o", tmp_path / "a b")
    cells = run(*sweep, "--list").stdout
    subprocess.run(runner, input=cells, check=True, capture_output=True)
    assert summary(*sweep)["cells_run"] == swept[1]["cells_run"] - len(cells.splitlines())
    assert tables(tmp_path / "a b") == tables(swept[0])


def test_a_killed_sweep_goes_on(tmp_path, data, swept):
    sweep = ("sweep", data, *QUICK, "--threads", 1, "-o", tmp_path)
    with subprocess.Popen(command(*sweep), stdout=subprocess.DEVNULL) as process:
        while process.poll() is None and len(list(tmp_path.glob("cells/*.npz"))) < 5:
            pass
        process.kill()
    damaged, *kept = tmp_path.glob("cells/*.npz")
    damaged.write_bytes(damaged.read_bytes()[:50])
    assert summary(*sweep)["cells_run"] == swept[1]["cells_run"] - len(kept)
    assert tables(tmp_path) == tables(swept[0])
    assert summary(*sweep)["cells_run"] == 0


def test_cells_of_other_data_or_options_are_not_used(tmp_path, data, swept):
    def fresh_and_reused(*words):
        shutil.copytree(swept[0], tmp_path / "reused", dirs_exist_ok=True)
        return [summary("sweep", *words, "-o", tmp_path / name) for name in ("fresh", "reused")]

    np.save(tmp_path / data.name, laplace_mixture(8, 10_000, seed=1)[0])
    for words in (tmp_path / data.name,), (data, "--growth", 1.3), (data, "--patches", 11_000):
        fresh, reused = fresh_and_reused(*words, *QUICK)
        # Other data leave the cells of the known mixture as they were.
        assert {**fresh, "cells_run": 0} == {**reused, "cells_run": 0}
        assert fresh == reused or words[0] != data


def test_cells_of_another_build_are_not_used(tmp_path, data, swept):
    shutil.copytree(swept[0], tmp_path / "sweep")
    rebuilt = shutil.copy(PROGRAM, tmp_path / "qcortex")
    with open(rebuilt, "ab") as file:
        file.write(b"the same version, with another rule")
    words = command("sweep", data, *QUICK, "--json", "-o", tmp_path / "sweep")[1:]
    report = json.loads(subprocess.run([rebuilt, *words], check=True, capture_output=True).stdout)
    assert report["cells_run"] == swept[1]["cells_run"]


def bursts():
    """Like speech: loud and quiet by turns, so sparse that crosstalk hardly lessens it."""
    rng = np.random.default_rng(0)
    return rng.laplace(size=(24_000, 3)) * np.exp(2 * rng.random((240, 3))).repeat(100, 0) ** 2


def talkers():
    voices = [wavfile.read(check_data(f"audio/speech_{n}.wav"))[1] for n in (1, 2, 3)]
    return np.column_stack([voice[: min(map(len, voices))] for voice in voices])


@pytest.mark.no_sanitizer
@pytest.mark.parametrize("sources", [bursts, talkers])
def test_the_bits_that_are_enough_pass_compare_and_keep_the_separation(tmp_path, sources):
    mixing = np.random.default_rng(0).normal(size=(3, 3))
    rows = sources()
    np.save(tmp_path / "mixed.npy", rows / rows.std(axis=0) @ mixing.T)

    def separation(*options):
        decibels = []
        for seed in range(20, 26):
            run("learn", "mixed.npy", "--seed", seed, *options, "-o", "m.npz", cwd=tmp_path)
            power = np.sort((np.load(tmp_path / "m.npz")["filters"] @ mixing) ** 2)
            decibels.append(10 * np.log10(power[:, -1] / power[:, :-1].sum(axis=1)))
        return np.mean(decibels)

    enough = summary("sweep", "mixed.npy", "-o", "sweep", cwd=tmp_path)["options"].split()
    run("compare", "mixed.npy", *enough, "-o", "report", cwd=tmp_path)
    assert separation(*enough) > separation() - 4

    few = ("--bits", "weights=6")
    report = summary("compare", "mixed.npy", *few, "-o", "report", cwd=tmp_path, status=1)
    results = {check["check"]: check["result"] for check in report["checks"]}
    assert (results["sparseness"], results["separation"]) == ("passed", "failed")
    assert separation(*few) < separation() - 4


def test_a_target_out_of_reach_exits_1(tmp_path, data):
    report = summary("sweep", data, *QUICK[:-1], 1.5, "-o", tmp_path, status=1)
    assert report["verdict"] == "No formats reach quality 1.5."


def test_data_with_nothing_to_learn_are_refused(tmp_path):
    np.save(tmp_path / "noise.npy", np.random.default_rng(0).normal(size=(20_000, 8)))
    assert "next to nothing" in refusal("sweep", tmp_path / "noise.npy", *QUICK, "-o", tmp_path)
