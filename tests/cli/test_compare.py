"""`compare` and `demo`: verdicts, causes, saved models and the report."""

import csv
import json
import re
import shutil
from html.parser import HTMLParser

import numpy as np
import pytest
from browser import in_browser
from harness import PHOTOGRAPHS, laplace_mixture, refusal, run, summary
from PIL import Image

AWKWARD = '<b>&"x.png'
QUICK = ("--anneal", 60, "--lockstep", 6)


@pytest.fixture(scope="module")
def mixture(tmp_path_factory):
    path = tmp_path_factory.mktemp("data") / "mixture.npy"
    np.save(path, laplace_mixture(16, 30_000)[0])
    return path


def results(report):
    return {check["check"]: check["result"] for check in report["checks"]}


@pytest.mark.parametrize("precision", ["q16", "q8"])
def test_presets_pass(tmp_path, mixture, precision):
    report = summary("compare", mixture, *QUICK, "--precision", precision, "-o", tmp_path)
    assert set(results(report).values()) == {"passed"}
    assert report["verdict"] == f"{precision} learns as well as float."
    assert len(report["runs"]) == 6 and len(report["windows"]) == 6
    assert report == json.loads((tmp_path / "report.json").read_text())
    with open(tmp_path / "runs.csv") as file:
        losses = [float(row["loss"]) for row in csv.DictReader(file)]
    assert losses == [row["loss"] for row in report["runs"]]


def test_squares_keeps_in_step_with_float_in_a_wide_layer(tmp_path):
    np.save(tmp_path / "wide.npy", laplace_mixture(64, 20_000)[0])
    rule = ("--objective", "squares", "--contrast-limit", 5, "--window", 500, "--patches", 10_000)
    report = summary("compare", tmp_path / "wide.npy", *rule, "--seeds", 1, "-o", tmp_path)
    assert results(report)["lockstep"] == "passed"


def test_the_report_does_not_depend_on_the_threads(tmp_path, mixture):
    one, four = (
        summary("compare", mixture, *QUICK, "--threads", n, "-o", tmp_path) for n in (1, 4)
    )
    assert one == four


@pytest.mark.parametrize(
    "options, causes",
    [
        (("--bits", "weights=4"), ["weights"]),
        (("--bits", "weights=4,drives=6,inputs=8", "--precision", "q8"), ["weights"]),
        (("--bits", "inputs=4.3,weights=14"), ["inputs"]),
        (("--bits", "traces=4.10,weights=3,inputs=10"), ["traces", "weights"]),
    ],
)
def test_the_signal_at_fault_is_named(tmp_path, mixture, options, causes):
    report = summary("compare", mixture, *QUICK, *options, "-o", tmp_path, status=1)
    assert report["causes"] == causes
    assert f"The cause is the format of the {causes[0]}" in report["verdict"]
    assert results(report)["lockstep"] != "failed"


@pytest.mark.no_sanitizer
def test_the_photographs_with_4_bit_weights(tmp_path):
    short = ("--seeds", 2, "--lockstep", 2)
    words = run("compare", PHOTOGRAPHS, *short, "--bits", "weights=4", "-o", tmp_path, status=1)
    assert "The cause is the format of the weights" in words.stdout.decode()


def test_saturation_is_counted_and_the_proposal_ends_it(tmp_path, mixture):
    def inputs(*options):
        lenient = ("--tolerance", 1, "--separation-loss", 20)
        report = summary("compare", mixture, *QUICK, *lenient, *options, "-o", tmp_path)
        return report, report["signals"][0]

    report, clipped = inputs("--bits", "inputs=8.6", "--contrast-limit", 255)
    expected = (abs(np.load(mixture)) >= 2 - 2**-7).mean()
    assert clipped["saturated"] / clipped["values"] == pytest.approx(expected, rel=0.1)
    proposed = inputs(*report["proposed_options"].split())[1]
    assert proposed["saturated"] / proposed["values"] < 0.002


def test_saturated_windows_do_not_pass_lockstep(tmp_path, mixture):
    report = summary("compare", mixture, *QUICK, "--bits", "traces=4.10", "-o", tmp_path, status=1)
    assert results(report)["lockstep"] == "not judged"
    assert "No bound holds for the traces in 6 of 6 windows" in report["checks"][0]["finding"]


def test_flat_and_sparse_sources_together_are_judged(tmp_path):
    rng = np.random.default_rng(0)
    sources = np.c_[rng.laplace(size=(20_000, 2)), rng.uniform(-1, 1, (20_000, 4))]
    np.save(tmp_path / "raw.npy", sources @ rng.normal(size=(6, 6)))
    report = summary("compare", "raw.npy", "-o", "out", cwd=tmp_path)
    assert report["verdict"] == "q16 learns as well as float."
    poor = summary("compare", "raw.npy", "--bits", "weights=5", "-o", "out", cwd=tmp_path, status=1)
    assert results(poor)["separation"] == "failed"


def test_gaussian_data_raise_no_alarm(tmp_path):
    np.save(tmp_path / "noise.npy", np.random.default_rng(0).normal(size=(30_000, 16)))
    report = summary("compare", tmp_path / "noise.npy", *QUICK, "-o", tmp_path)
    assert results(report)["sparseness"] == "not judged"
    assert "neither learns much" in report["verdict"]


def test_saved_models(tmp_path, mixture):
    designs = {"q16": (), "float": ("--precision", "float"), "poor": ("--bits", "weights=3")}
    for name, options in designs.items():
        run("learn", mixture, "--anneal", 60, *options, "-o", tmp_path / f"{name}.npz")

    def compared(*inputs, status=0):
        return summary("compare", *inputs, "-o", "out", cwd=tmp_path, status=status)

    assert (
        compared("float.npz", "q16.npz", mixture)["verdict"] == "q16.npz is as sparse as float.npz."
    )
    assert min(n["cosine"] for n in compared("q16.npz", "float.npz")["neurons"]) > 0.98
    assert compared("q16.npz", "q16.npz")["identical"]
    assert results(compared("poor.npz", "float.npz", mixture, status=1))["sparseness"] == "failed"
    assert results(compared("poor.npz", "float.npz", status=1))["fields"] == "failed"
    assert "second" in refusal("compare", "q16.npz", "-o", "out", cwd=tmp_path)


def test_models_with_different_whitenings_are_compared_on_raw_input(tmp_path):
    raw = laplace_mixture(6, 30_000)[0] @ np.random.default_rng(1).normal(size=(6, 6))
    for name, rows in ("a", raw[:15_000]), ("b", raw[15_000:]):
        np.save(tmp_path / f"{name}.npy", rows)
        run("whiten", f"{name}.npy", "-o", "w.npz", cwd=tmp_path)
        run("learn", f"{name}.npy", "--whitening", "w.npz", "-o", f"{name}.npz", cwd=tmp_path)
    report = summary("compare", "a.npz", "b.npz", "b.npy", "-o", "out", cwd=tmp_path)
    assert min(neuron["cosine"] for neuron in report["neurons"]) > 0.99


def test_refusals(tmp_path, mixture):
    assert "q16 or q8" in refusal("compare", mixture, "--precision", "float", "-o", tmp_path)
    assert "--patches" in refusal("compare", mixture, "--patches", 10, "-o", tmp_path)
    assert "input" in refusal("compare", "-o", tmp_path)
    assert "mixture.npy" in refusal("compare", mixture, "-o", mixture)


def test_an_input_with_the_name_of_a_table_is_kept(tmp_path):
    np.savetxt(tmp_path / "signals.csv", laplace_mixture(4, 5000)[0], delimiter=",")
    before = (tmp_path / "signals.csv").read_text()
    assert "would overwrite" in refusal("compare", "signals.csv", *QUICK, "-o", ".", cwd=tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == [before]


@pytest.mark.no_sanitizer
def test_demo(tmp_path):
    words = run("demo", cwd=tmp_path).stdout.decode()
    assert words.endswith("Report: qcortex-demo/report.html\n")
    folder = tmp_path / "qcortex-demo"
    for name in "q16", "float":
        assert np.load(folder / f"{name}.npz")["basis"].shape == (99, 900)
    assert np.load(folder / "whitening.npz")["whitening"].shape == (99, 900)
    assert min(Image.open(folder / "fields.png").size) >= 300
    assert "moose.png" in (folder / "report.html").read_text()


class Document(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    shutil.copy(PHOTOGRAPHS / "grass.png", folder / AWKWARD)
    small = ("--patch-size", 8, "--components", 16)
    run("compare", AWKWARD, *small, *QUICK, "--tolerance", 1, "-o", ".", cwd=folder)
    return folder / "report.html"


def test_a_file_name_stays_text(page):
    document = Document(page.read_text())
    assert AWKWARD in document.text and "b" not in document.tags
    assert not re.search(r"""(src|href)=["'](?!data:)""", page.read_text())


def test_the_page_in_a_browser(page):
    script = """return [$$("img").map((image) => image.naturalWidth),
                        $$("figure > svg").map((svg) => svg.clientWidth),
                        document.body.innerText]"""
    images, plots, text = in_browser(page, script)
    assert len(images) == 2 and min(images) > 0
    assert len(plots) == 10 and min(plots) > 200
    assert AWKWARD in text and "learns as well as float" in text
