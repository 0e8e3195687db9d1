"""`sweep`: its result, and that any way of running the cells gives the same table."""

import shutil
import subprocess

import numpy as np
import pytest
from harness import command, laplace_mixture, refusal, run, summary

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
        while process.poll() is None and len(list(tmp_path.glob("cells/*.json"))) < 5:
            pass
        process.kill()
    damaged, *kept = tmp_path.glob("cells/*.json")
    damaged.write_text(damaged.read_text()[:50])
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
        assert fresh == reused


def test_a_target_out_of_reach_exits_1(tmp_path, data):
    report = summary("sweep", data, *QUICK[:-1], 1.5, "-o", tmp_path, status=1)
    assert report["verdict"] == "No formats reach quality 1.5."


def test_data_with_nothing_to_learn_are_refused(tmp_path):
    np.save(tmp_path / "noise.npy", np.random.default_rng(0).normal(size=(20_000, 8)))
    assert "next to nothing" in refusal("sweep", tmp_path / "noise.npy", *QUICK, "-o", tmp_path)
