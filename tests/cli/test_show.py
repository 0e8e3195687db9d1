"""`show`: its figures and marks, its sheets, and each kind of page in a browser."""

import os
import re
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from browser import in_browser
from harness import PHOTOGRAPHS, PROGRAM, ROOT, check_data, refusal, run, summary
from PIL import Image
from scipy import signal, stats

sys.path.insert(0, str(ROOT / "scripts"))
import simulated_eeg

MARKS = ("blinks", "heartbeat", "mains hum")


def marked(shown):
    return {row["source"]: row["mark"] for row in shown["sources"] if row["mark"]}


def codes_of(folder, name, model="model.npz"):
    run("encode", name, "--model", model, "-o", "codes.npy", cwd=folder)
    return np.load(folder / "codes.npy")


def partners(truth, codes):
    """For each true source, the code that is most like it."""
    likeness = abs(np.corrcoef(truth, codes, rowvar=False)[: truth.shape[1], truth.shape[1] :])
    assert likeness.max(axis=1).min() > 0.9
    return likeness.argmax(axis=1).tolist()


def paste(command, folder):
    path = f"{PROGRAM.parent}:{os.environ['PATH']}"
    subprocess.run(["sh", "-c", command], cwd=folder, env={**os.environ, "PATH": path}, check=True)


@pytest.fixture(scope="module")
def eeg(tmp_path_factory):
    """A folder with a simulated recording and its model, and the true sources and patterns."""
    folder = tmp_path_factory.mktemp("eeg")
    sources, patterns = simulated_eeg.simulate(60)
    simulated_eeg.write(folder / "it's a $test.csv", sources @ patterns)
    shutil.copy(folder / "it's a $test.csv", folder / "eeg.csv")
    run("learn", "eeg.csv", "--record", "record.npz", "-o", "model.npz", cwd=folder)
    return folder, sources, patterns


@pytest.fixture(scope="module")
def fields(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fields")
    small = ("--patch-size", 8, "--components", 20, "--anneal", 40)
    run("learn", PHOTOGRAPHS, *small, "--record", "record.npz", "-o", "model.npz", cwd=folder)
    return folder


def test_the_figures_are_those_of_the_codes(eeg):
    folder = eeg[0]
    shown = summary("show", "model.npz", "eeg.csv", cwd=folder)
    codes = codes_of(folder, "eeg.csv")
    column = {key: [row[key] for row in shown["sources"]] for key in shown["sources"][0]}
    assert (shown["samples"], shown["sample_rate"], shown["scalp_maps"]) == (15_000, 250, True)
    assert column["excess_kurtosis"] == pytest.approx(stats.kurtosis(codes), rel=0.02, abs=0.02)
    parts = codes.var(axis=0) * (np.load(folder / "model.npz")["basis"] ** 2).sum(axis=1)
    total = (eeg[1] @ eeg[2]).var(axis=0).sum()
    assert column["variance_percent"] == pytest.approx(100 * parts / total, rel=0.02)


@pytest.mark.parametrize("seed, mains, step", [(1, 50, 1), (2, 60, 1), (3, 50, 2)])
def test_blinks_heartbeat_and_hum_are_marked_and_nothing_else(tmp_path, seed, mains, step):
    sources, patterns = simulated_eeg.simulate(60, seed, mains)
    simulated_eeg.write(tmp_path / "eeg.csv", sources[::step] @ patterns)
    run("learn", "eeg.csv", "-o", "model.npz", cwd=tmp_path)
    shown = summary("show", "model.npz", "eeg.csv", "--sample-rate", 250 / step, cwd=tmp_path)
    expected = partners(sources[::step, :3], codes_of(tmp_path, "eeg.csv"))
    assert marked(shown) == dict(zip(expected, MARKS, strict=True))
    blinks, heart, hum = (shown["sources"][source]["reason"] for source in expected)
    assert re.search("at Fp[12],", blinks) and f"{mains} Hz" in hum
    assert 69 <= int(re.search(r"(\d+) a minute", heart)[1]) <= 72


def test_tones_square_waves_and_random_spikes_are_not_marked(tmp_path):
    rng = np.random.default_rng(0)
    time = np.arange(30_000) / 250
    waves = [np.sin(2 * np.pi * 43 * time), signal.square(2 * np.pi * 0.6 * time)]
    noises = [rng.laplace(size=len(time)), rng.random(len(time)) < 0.005]
    sources = np.column_stack([*waves, *noises]) + 0.01 * rng.normal(size=(len(time), 4))
    np.save(tmp_path / "rows.npy", sources @ rng.normal(size=(4, 4)))
    run("learn", "rows.npy", "-o", "model.npz", cwd=tmp_path)
    shown = summary("show", "model.npz", "rows.npy", "--sample-rate", 250, cwd=tmp_path)
    assert marked(shown) == {} and not shown["scalp_maps"]


def test_gaps_are_counted_and_not_measured(eeg):
    folder, sources, patterns = eeg
    recording = sources @ patterns
    recording[1000:1500, 4] = np.nan
    simulated_eeg.write(folder / "gaps.csv", recording)
    shown = summary("show", "model.npz", "gaps.csv", "-o", "gaps.html", cwd=folder)
    assert (shown["samples"], shown["left_out"]) == (15_000, 500)
    assert sorted(marked(shown).values()) == list(MARKS)


def test_it_says_what_a_file_holds(eeg, fields):
    def words(*arguments, cwd):
        return run("show", *arguments, cwd=cwd).stdout.decode()

    assert "19 neurons in q16" in words("model.npz", cwd=eeg[0])
    assert "grey patches of 8 x 8" in words("model.npz", cwd=fields)
    assert "snapshots of 20 neurons" in words("record.npz", cwd=fields)
    run("track", "eeg.csv", "-o", "live.npz", cwd=eeg[0])
    assert "19 sources after 15000 samples of a live stream" in words("live.npz", cwd=eeg[0])
    for name in "q16", "float", "q8-squares", "whitening":
        assert f"{name}.npz holds" in words(f"{name}.npz", cwd=ROOT / "tests/fixtures/v1")


@pytest.mark.parametrize("colour", [(), ("--colour",)])
def test_a_sheet_holds_each_basis_function(tmp_path, colour):
    small = ("--patch-size", 6, "--components", 10, "--anneal", 20, *colour)
    grass = np.asarray(Image.open(PHOTOGRAPHS / "grass.png").convert("L"))
    Image.fromarray(np.dstack([grass, grass[::-1], grass[:, ::-1]])).save(tmp_path / "rgb.png")
    run("learn", "rgb.png", *small, "-o", "model.npz", cwd=tmp_path)
    run("show", "model.npz", "--across", 5, "-o", "fields.png", cwd=tmp_path)
    sheet = np.atleast_3d(Image.open(tmp_path / "fields.png"))
    zoom = sheet.shape[1] // 34
    assert sheet.shape == (13 * zoom, 34 * zoom, 3 if colour else 1) and zoom > 60
    for neuron, field in enumerate(np.load(tmp_path / "model.npz")["basis"]):
        tile = sheet[::zoom, ::zoom][neuron // 5 * 7 :, neuron % 5 * 7 :][:6, :6]
        assert tile.ravel() == pytest.approx(128 + 127 * field / abs(field).max(), abs=0.51)
    run("show", "model.npz", "-o", "fields.svg", cwd=tmp_path)
    assert ElementTree.parse(tmp_path / "fields.svg").find("{*}image") is not None


def test_the_map_of_the_blinks_is_red_at_the_nose(eeg):
    folder = eeg[0]
    shown = summary("show", "model.npz", "eeg.csv", "--across", 1, "-o", "maps.png", cwd=folder)
    (blinks,) = (source for source, mark in marked(shown).items() if mark == "blinks")
    tile = np.split(np.asarray(Image.open(folder / "maps.png"), float), 19)[blinks]
    redness = (tile[..., 0] - tile[..., 2]).mean(axis=1)
    assert redness.argmax() < 0.3 * len(tile) and redness.min() > -5
    run("show", "model.npz", "-o", "maps.svg", cwd=folder)
    assert len(ElementTree.parse(folder / "maps.svg").findall("{*}image")) == 19


def test_refusals(eeg, fields):
    folder = eeg[0]
    assert "name the model" in refusal("show")
    assert ".html" in refusal("show", "model.npz", "-o", "sheet.jpg", cwd=folder)
    assert "eeg.csv" in refusal("show", "eeg.csv", cwd=folder)
    assert "images" in refusal("show", "model.npz", PHOTOGRAPHS, cwd=folder)
    assert "columns" in refusal("show", fields / "model.npz", "eeg.csv", cwd=folder)
    np.save(folder / "flat.npy", np.ones((500, 19)))
    assert "never changes" in refusal("show", "model.npz", "flat.npy", cwd=folder)
    other = ("--record", fields / "record.npz")
    assert "not the record of" in refusal("show", "model.npz", *other, cwd=folder)


# What is drawn after the ticked sources are gone is the dark ink on the canvas.
TICK = """
const ink = () => $("#traces").toDataURL();
const before = ink();
const card = $$(".source").find((each) => each.innerText.includes("likely blinks"));
card.querySelector("input").click();
const seen = { command: $("#command").innerText, changed: ink() !== before };
card.querySelector("input").click();
for (const each of $$("button")) each.click();
for (const list of $$("select")) {
  list.selectedIndex = list.length - 1;
  list.dispatchEvent(new Event("change"));
}
$$("button").find((each) => each.innerText === "Tick the marked").click();
const maps = $$(".source img").map((map) => map.naturalWidth);
return { ...seen, only: $("#command").innerText, maps };
"""


def test_ticking_a_source_gives_the_command_that_removes_it(eeg):
    folder, sources, patterns = eeg
    shown = summary("show", "model.npz", "it's a $test.csv", "-o", "page.html", cwd=folder)
    assert not re.search(r"""(src|href)=["'](?!data:)""", (folder / "page.html").read_text())
    seen = in_browser(folder / "page.html", TICK)
    assert seen["changed"] and len(seen["maps"]) == 19 and min(seen["maps"]) > 0
    assert f"--only {','.join(map(str, marked(shown)))} " in seen["only"]

    paste(seen["command"], folder)
    cleaned = np.loadtxt(folder / "it's a $test-clean.csv", delimiter=",", skiprows=1)[:, -19:]
    left = cleaned - sources[:, 1:] @ patterns[1:]
    assert left.var(axis=0).sum() < 0.01 * np.outer(sources[:, 0], patterns[0]).var(axis=0).sum()


def test_the_page_draws_what_encode_writes(eeg):
    folder = eeg[0]
    run("show", "model.npz", "eeg.csv", "-o", "page.html", cwd=folder)
    script = """
    const slider = $(".time input");
    slider.value = 0;
    slider.dispatchEvent(new Event("input"));
    $$(".source input")[0].click();
    const drawn = [];
    Surface.prototype.curve = (values) => drawn.push([...values]);
    $$(".source input")[2].click();
    return drawn.at(-1);"""
    drawn = np.array(in_browser(folder / "page.html", script))
    clean = ("--without", "0,2", "--reconstruct", "clean.npy")
    run("encode", "eeg.csv", "--model", "model.npz", *clean, cwd=folder)
    written = np.load(folder / "clean.npy")[: len(drawn), -1]
    assert len(drawn) == 2500 and (drawn - written).std() < 0.01 * written.std()


def test_names_stay_text(tmp_path):
    names = ["</script><b>x", "<!--&amp;'", "`a_b`\\u0041", "µV 電極"]
    rows = np.random.default_rng(0).laplace(size=(3000, 4))
    np.savetxt(tmp_path / "<i>.csv", rows, delimiter=",", header=",".join(names), comments="")
    run("learn", "<i>.csv", "-o", "<u>.npz", cwd=tmp_path)
    words = run("show", "<u>.npz", "<i>.csv", "-o", "page.html", cwd=tmp_path).stdout.decode()
    script = """return [document.body.innerText, $$("b, i, u").length,
                        $$(".source img").every((map) => map.naturalWidth > 0)];"""
    text, elements, drawn = in_browser(tmp_path / "page.html", script)
    assert all(name in text for name in [*names, "<i>.csv", "<u>.npz"]) and elements == 0 and drawn
    assert all(name in words for name in names)
    run("show", "<u>.npz", "-o", "sheet.svg", cwd=tmp_path)
    assert "<!--&am.." in "".join(ElementTree.parse(tmp_path / "sheet.svg").getroot().itertext())


def test_a_long_recording_gives_a_small_page_of_excerpts(tmp_path):
    rows = np.random.default_rng(0).laplace(size=(20_000, 16)).astype("f4")
    np.save(tmp_path / "short.npy", rows)
    np.save(tmp_path / "long.npy", np.tile(rows, (16, 1)))
    run("learn", "short.npy", "--anneal", 5, "--patches", 20_000, "-o", "model.npz", cwd=tmp_path)
    run("show", "model.npz", "long.npy", "--sample-rate", 512, "-o", "page.html", cwd=tmp_path)
    assert (tmp_path / "page.html").stat().st_size < 8_000_000
    script = """
    $$("button")[1].click();
    return [$(".time span").innerText, document.body.innerText];"""
    position, text = in_browser(tmp_path / "page.html", script)
    assert "29 evenly spaced excerpts" in text
    assert float(position.split()[0]) == pytest.approx(615 / 28, abs=0.06)


PLAY = """
const fields = () => $("#fields").toDataURL();
const last = fields();
$$("button")[0].click();
const first = fields();
await new Promise((done) => setTimeout(done, 450));
const moved = fields() !== first;
$$("button")[0].click();
$("[name=snapshot]").value = 1e9;
$("[name=snapshot]").dispatchEvent(new Event("input"));
for (const [name, value] of [["neuron", 3], ["input", 7]]) {
  $(`[name=${name}]`).value = value;
  $(`[name=${name}]`).dispatchEvent(new Event("input"));
}
return [moved && fields() === last, $("#weight").innerText, $("#step").innerText];
"""


@pytest.mark.parametrize("kind", ["images", "signals", "record alone"])
def test_playback_ends_at_the_model(eeg, fields, kind):
    folder = eeg[0] if kind == "signals" else fields
    files = ("record.npz",) if kind == "record alone" else ("model.npz", "--record", "record.npz")
    run("show", *files, "-o", "play.html", cwd=folder)
    played, weight, step = in_browser(folder / "play.html", PLAY)
    end = np.load(folder / files[0])
    assert played
    assert float(weight.split()[1]) == pytest.approx(end["weights"][..., 3, 7].flat[-1], abs=1e-4)
    assert float(step.split()[1]) == pytest.approx(end["steps"][..., 3, 7].flat[-1], rel=0.01)


def test_fields_are_measured_on_images(fields):
    neurons = summary("show", "model.npz", PHOTOGRAPHS, cwd=fields)["neurons"]
    assert len(neurons) == 20 and min(neuron["excess_kurtosis"] for neuron in neurons) > 3


def test_three_commands_remove_real_blinks(tmp_path):
    recording = check_data("eeg/eeglab_data.set")
    run("learn", recording, "-o", "model.npz", cwd=tmp_path)
    shown = summary("show", "model.npz", recording, "-o", "page.html", cwd=tmp_path)
    assert [mark for mark in marked(shown).values() if mark != "mains hum"] == ["blinks"]
    paste(in_browser(tmp_path / "page.html", TICK)["command"], tmp_path)

    def peak_at_the_forehead(path):
        run("encode", path, "--model", "model.npz", "--reconstruct", "rows.npy", cwd=tmp_path)
        band = signal.butter(2, [1, 8], "band", fs=128, output="sos")
        return np.quantile(signal.sosfiltfilt(band, np.load(tmp_path / "rows.npy")[:, 0]), 0.999)

    assert peak_at_the_forehead("eeglab_data-clean.set") < peak_at_the_forehead(recording) / 3


def test_the_mothers_heart_and_the_foetuss_are_marked(tmp_path):
    recording = check_data("foetal_ecg/foetal_ecg.dat")
    run("learn", recording, "-o", "model.npz", cwd=tmp_path)
    run("show", "model.npz", recording, "--sample-rate", 250, "-o", "page.html", cwd=tmp_path)
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    paces = re.findall(r"Likely heartbeat, (\d+) a minute: source", page)
    assert sorted(map(int, paces)) == pytest.approx([82, 134], abs=2)
