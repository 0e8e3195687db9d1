import csv
import json
import shutil
from xml.etree import ElementTree

import numpy as np
import pytest
from harness import PHOTOGRAPHS, check_data, laplace_mixture, refusal, run, summary
from PIL import Image

OBJECTIVES = ["skewness", "kurtosis", "abs", "exp", "cauchy", "squares"]
PCA = ("--patch-size", 6, "--components", 8)
SMALL = (*PCA, "--patches", 2000, "--iterations", 5)


def table(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    run("paper", *SMALL, "-o", folder)
    return folder


def test_the_report_holds_five_figures_and_the_credits(study):
    page = (study / "report.html").read_text(encoding="utf-8")
    for number in range(1, 6):
        picture = (study / f"figure{number}.svg").read_text(encoding="utf-8")
        words = " ".join(ElementTree.fromstring(picture).itertext())
        assert "q16" in words
        assert "float" in words
        assert picture in page
    assert "Aitzol Berasategi" in page


def test_each_verdict_follows_from_its_figures_and_criterion(study):
    claims = json.loads((study / "report.json").read_text(encoding="utf-8"))["claims"]
    assert {claim["verdict"] for claim in claims} == {"holds", "does not hold on this data"}
    for claim in claims:
        rule = claim["criterion"]
        rule = rule.replace("≥ ", "") + " to inf" if "≥" in rule else rule.replace("≤", "-inf to")
        least, most = map(float, rule.split(" to "))
        figures = (claim["q16"], claim["float"])
        met = all(figure is not None and least <= figure <= most for figure in figures)
        assert (claim["verdict"] == "holds") == met


@pytest.mark.parametrize("objective", OBJECTIVES)
def test_the_table_of_neurons_describes_the_model(study, objective):
    basis = np.load(study / f"{objective}.npz")["basis"]
    y, x = np.mgrid[:6, :6].reshape(2, -1)
    for field, row in zip(basis, table(study / f"{objective}.csv"), strict=True):
        fit = {key: float(value or "nan") for key, value in row.items()}
        angle, phase = np.radians([fit["orientation_degrees"], fit["phase_degrees"]])
        turned = (x - fit["centre_x"] + 1j * (y - fit["centre_y"])) * np.exp(-1j * angle)
        u, v = turned.real, turned.imag
        gabor = np.exp(
            -((u / fit["sd_across_pixels"]) ** 2 + (v / fit["sd_along_pixels"]) ** 2) / 2
        )
        gabor *= np.cos(2 * np.pi * fit["carrier_cycles_per_pixel"] * u + phase)
        residual = field - gabor * (gabor @ field) / (gabor @ gabor)
        assert 1 - np.mean(residual**2) / field.var() == pytest.approx(fit["r_squared"], abs=0.01)


@pytest.mark.parametrize(("objective", "iterations"), [("kurtosis", 30), ("squares", 50)])
def test_learn_repeats_a_model_of_the_study(study, tmp_path, objective, iterations):
    words = ("--batch", "--window", 2000, "--iterations", iterations, "--objective", objective)
    run("learn", PHOTOGRAPHS, *PCA, *words, "--in-order", "-o", tmp_path / "model.npz")
    again = np.load(tmp_path / "model.npz")
    weights = again["weights"]
    neurons = [weights[row] if row >= 0 else -weights[~row] for row in again["outputs"]]
    assert (neurons == np.load(study / f"{objective}.npz")["weights"]).all()


def test_a_users_file_name_stays_text(tmp_path):
    picture = shutil.copy(PHOTOGRAPHS / "grass.png", tmp_path / '<b>&"x.png')
    figures = summary("paper", picture, *SMALL, "-o", tmp_path / "out")
    page = (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    assert figures["report"] == str(tmp_path / "out" / "report.html")
    assert "&lt;b&gt;&amp;&quot;x.png" in page
    assert "Aitzol Berasategi" not in page


def test_colour_images_are_studied_too(tmp_path):
    scenes = [
        np.asarray(Image.open(path))[:200, :200] for path in sorted(PHOTOGRAPHS.glob("*.png"))
    ]
    Image.fromarray(np.dstack(scenes[:3])).save(tmp_path / "colour.png")
    run("paper", tmp_path / "colour.png", "--colour", *SMALL, "-o", tmp_path)
    assert np.load(tmp_path / "cauchy.npz")["basis"].shape == (8, 6 * 6 * 3)
    assert max(float(row["r_squared"]) for row in table(tmp_path / "cauchy.csv")) > 0.9


def test_signals_are_refused(tmp_path):
    np.save(tmp_path / "rows.npy", laplace_mixture(4, 5000)[0])
    assert "learn --batch" in refusal("paper", tmp_path / "rows.npy", "-o", tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.no_sanitizer
def test_at_full_size_fixed_point_learns_what_float_does(tmp_path):
    run("paper", check_data("hyvarinen13"), "-o", tmp_path)
    runs = {(r["objective"], r["run"], r["arithmetic"]): r for r in table(tmp_path / "runs.csv")}
    for objective in ("abs", "exp", "cauchy"):
        q16, reference = (runs[objective, "converged", kind] for kind in ("q16", "float"))
        assert min(float(q16["gabor_share"]), float(reference["gabor_share"])) >= 0.9
        assert float(q16["cauchy_loss"]) == pytest.approx(float(reference["cauchy_loss"]), rel=0.01)
    assert float(runs["squares", "printed", "float"]["gabor_share"]) < 0.25
