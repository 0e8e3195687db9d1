"""`qcortex track` as a filter for pipes and files."""

import os
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from export_rig import run_c
from harness import PHOTOGRAPHS, ROOT, command, refusal, run, summary
from live_scenes import Tracked, bare, counts, decibels, eventful, mixing, sparse, steady

pytestmark = pytest.mark.usefixtures("in_empty_folder")

ROWS, MATRIX = steady(6, 30_001)
COUNTS = counts(ROWS).astype("<i2")


def state_of(path):
    with np.load(path) as model:
        return model["live_state"].tobytes()


def piped(rows, *words):
    return run("track", *bare(rows), *words, stdin=rows.tobytes()).stdout


def start(*words):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen(command("track", *bare(COUNTS), *words), bufsize=0, **pipes)


def eventually(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_every_kind_of_input_gives_the_same_bits():
    expected = Tracked(COUNTS).state
    for kind in "<i4", "<f4":
        assert Tracked(COUNTS.astype(kind)).state == expected
    np.save("rows.npy", COUNTS)
    np.savetxt("rows.csv", COUNTS, "%d", ",", header="a,b,c,d,e,f", comments="")
    COUNTS.tofile("rows.raw")
    for words in ["rows.npy"], ["rows.csv"], ["rows.raw", *bare(COUNTS)[1:]]:
        run("track", *words, "-o", "model.npz")
        assert state_of("model.npz") == expected


def test_every_kernel_gives_the_same_bits():
    kernels = run("--version").stdout.decode().splitlines()[1].split()[1:]
    for rows in eventful(), counts(steady(45, 3000)[0]):
        assert len({Tracked(rows, "--kernel", kernel).state for kernel in kernels}) == 1


@pytest.mark.parametrize("precision", ["q16", "float"])
def test_a_resumed_run_ends_as_an_unbroken_one(precision):
    rows = (eventful() * 1.7e-7).astype("<f4")
    whole = Tracked(rows, "--precision", precision, "--codes", "whole.npy", name="whole")
    cuts = [0, 7, 110, 20_001, 24_500, 37_777, len(rows)]
    codes = []
    for first, end in zip(cuts, cuts[1:], strict=False):
        words = ["--resume", "model.npz"] if first else ["--precision", precision]
        part = Tracked(rows[first:end], *words, "--codes", "part.npy")
        codes.append(np.load("part.npy"))
    assert part.state == whole.state
    assert np.array_equal(np.concatenate(codes), np.load("whole.npy"))
    at_windows = part.record["patches"] % 32 == 0
    assert np.array_equal(part.record["filters"][at_windows], whole.record["filters"])


@pytest.mark.parametrize(("unit", "offset"), [(1e-9, 0), (1e-6, 0.3), (3e-5, 0), (1e20, 0)])
def test_floats_in_any_unit_are_separated(unit, offset):
    rows = (ROWS * unit + offset).astype("<f4")
    rows[:500] = 0
    rows[500:510] *= 1e-5  # a soft start says little of what follows
    tracked = Tracked(rows)
    assert tracked.decibels(MATRIX) > 28
    assert np.allclose((ROWS * unit @ tracked.model["filters"].T).std(0), 1, atol=0.1)


def test_gaps_and_wild_values_are_counted_and_cost_nothing():
    rows = (ROWS / 1000).astype("<f4")
    rows[20_000:20_050, 1] = np.nan
    rows[21_000, 0] = np.inf
    rows[22_000, 2] = 1e10
    words = ["--codes", "codes.npy", "--reconstruct", "clean.npy", "--without", 0]
    tracked = Tracked(rows, *words)
    assert (tracked.figures["gaps"], tracked.figures["saturated_inputs"]) == (51, 1)
    assert tracked.decibels(MATRIX) > 30
    gaps = ~np.isfinite(rows).all(1)
    assert np.array_equal(np.isnan(np.load("codes.npy")).any(1), gaps)
    assert np.array_equal(np.load("clean.npy")[gaps], rows[gaps], equal_nan=True)


def test_codes_are_the_sources_under_the_filters_of_their_time():
    tracked = Tracked(COUNTS, "--codes", "codes.csv")
    codes = np.loadtxt("codes.csv", delimiter=",", skiprows=1)
    window = np.arange(len(COUNTS)) // 32
    filters, offsets = (tracked.record[key][window] for key in ("filters", "offsets"))
    assert np.allclose(codes, np.einsum("tnc,tc->tn", filters, COUNTS - offsets), atol=1e-3)
    assert np.allclose(np.frombuffer(piped(COUNTS, "--codes", "-"), "<f4"), codes.ravel())


def test_cleaning_takes_out_one_source_and_nothing_else():
    rng = np.random.default_rng(0)
    sources, matrix = sparse(60_000, 6, rng), mixing(6, rng)
    sources[:, 0] = 5 * np.sin(np.arange(60_000) * 2 * np.pi / 5)
    rows = counts(sources @ matrix).astype("<i2")
    hum = abs(Tracked(rows).filters() @ matrix[0]).argmax()
    wanted = rows - np.outer(sources[:, 0], matrix[0])

    cleaned = np.frombuffer(piped(rows, "--reconstruct", "-", "--without", hum), "<i2")
    cleaned = cleaned.reshape(rows.shape)
    assert (cleaned - wanted)[20_000:].std() < 0.02 * (rows - wanted).std()
    piped(rows, "--reconstruct", "hum.npy", "--only", hum)
    assert np.allclose(cleaned + np.load("hum.npy"), rows, atol=0.51)
    assert piped(rows, "--reconstruct", "-") == rows.tobytes()


def test_each_row_comes_out_as_soon_as_it_went_in():
    with start("--codes", "-", "--reconstruct", "clean.npy", "-o", "model.npz") as process:
        for sent, row in enumerate(COUNTS[:70], 1):
            process.stdin.write(row.tobytes())
            assert len(process.stdout.read(24)) == 24
            eventually(
                lambda rows=sent: Path("clean.npy").exists() and len(np.load("clean.npy")) == rows
            )
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0
    assert state_of("model.npz") == Tracked(COUNTS[:70], name="other").state


def test_the_model_is_saved_when_the_reader_ends():
    with start("--codes", "-", "-o", "model.npz") as process:
        process.stdout.close()
        process.stdin.write(COUNTS[:100].tobytes())
        assert process.wait(60) == 0
    assert np.load("model.npz")["patches"] == 100


def test_a_cut_row_is_reported():
    done = run("track", *bare(COUNTS), "-o", "model.npz", stdin=COUNTS.tobytes()[:-3])
    assert "9 bytes" in done.stderr
    assert np.load("model.npz")["patches"] == len(COUNTS) - 1


def test_states_and_bad_channels_are_told():
    rows = COUNTS.astype(int)
    rows[20_000:, 2] = 0
    np.savetxt("rows.csv", rows, "%d", ",", header="a,b,Cz,d,e,f", comments="")
    told = run("track", "rows.csv", "-o", "model.npz").stderr
    assert ": locked\n" in told and "changed; channel 2 (Cz) flat" in told


@pytest.mark.no_sanitizer
def test_memory_does_not_grow():
    def peak(repeats):
        with start("--codes", os.devnull, "-o", "model.npz") as process:
            for _ in range(repeats):
                process.stdin.write(COUNTS.tobytes())
            status = Path(f"/proc/{process.pid}/status").read_text()
            process.stdin.close()
        return int(status.split("VmHWM:")[1].split()[0])

    assert peak(100) < peak(10) + 1000


@pytest.mark.parametrize("unit", [1, 1e-6])
def test_it_starts_from_a_model_and_its_pca(unit):
    rows, matrix = steady(8, 60_000, sources=5)
    rows = counts(rows) * unit
    np.save("early.npy", rows[:30_000])
    np.save("late.npy", rows[30_000:])
    run("learn", "early.npy", "--components", 5, "-o", "start.npz", "--threads", 1)
    words = ["--model", "start.npz", "-o", "model.npz", "--record", "record.npz"]
    figures = summary("track", "late.npy", *words, "--reconstruct", "same.npy")
    assert (figures["neurons"], figures["changes"]) == (5, 0)
    first = np.load("start.npz")["filters"] @ matrix.T * unit
    for filters in np.load("record.npz")["filters"]:
        assert np.allclose(filters @ matrix.T * unit, first, atol=0.1)
    assert decibels(filters, matrix) > 33


@pytest.mark.parametrize("precision", ["q16", "float"])
def test_a_stored_model_opens_whole_and_goes_on(precision):
    stored = ROOT / "tests" / "fixtures" / "live" / f"{precision}.npz"
    rows, matrix = steady(3, 8005)
    tracked = Tracked(counts(rows), "--resume", stored)
    assert np.allclose(tracked.filters(8005), np.load(stored)["filters"])
    assert (tracked.figures["samples"], tracked.figures["state"]) == (16_010, "locked")
    assert tracked.decibels(matrix) > 30


def test_other_commands_take_its_model():
    tracked = Tracked(COUNTS)
    np.save("rows.npy", COUNTS)
    run("encode", "rows.npy", "--model", "model.npz", "-o", "codes.npy")
    expected = (COUNTS - tracked.model["pca_mean"]) @ tracked.model["filters"].T
    assert np.allclose(np.load("codes.npy"), expected, atol=0.01)


EXPORTED = """
#include <stdio.h>
#include "model.h"
static uint8_t memory[MODEL_LIVE_MEMORY];
int main(void) {
  qcortex_tracker* tracker;
  int32_t raw[MODEL_RAW_INPUTS], sources[MODEL_NEURONS];
  if (qcortex_live_load(&tracker, model_live_state, sizeof model_live_state, memory, sizeof memory))
    return 1;
  while (fread(raw, sizeof raw, 1, stdin)) {
    qcortex_live_separate(tracker, raw, sources);
    fwrite(sources, sizeof sources, 1, stdout);
    qcortex_live_learn(tracker, raw, 1);
  }
  return 0;
}
"""


@pytest.mark.no_sanitizer
@pytest.mark.parametrize("maker", ["track", "learn"])
def test_an_exported_tracker_goes_on_in_c_as_on_the_host(maker):
    np.save("early.npy", COUNTS[:20_003])
    run(maker, "early.npy", "-o", "model.npz", "--threads", 1)
    run("export", "model.npz", "-o", "model.h", *(["--live"] if maker == "learn" else []))
    late = COUNTS[20_003:].astype("<i4")
    on_host = piped(
        late, "--resume" if maker == "track" else "--model", "model.npz", "--codes", "-"
    )
    in_c = np.frombuffer(run_c(Path(), EXPORTED, stdin=late.tobytes()), "<i4")
    assert np.array_equal((in_c / 2**16).astype("<f4"), np.frombuffer(on_host, "<f4"))


def test_compare_holds_the_core_against_float():
    np.save("rows.npy", COUNTS)
    figures = summary("compare", "rows.npy", "--live", "-o", "report")
    assert figures["passed"] and figures["over_time"][-1]["crosstalk_db"] < -40
    assert "q16 follows this stream" in Path("report/report.html").read_text()
    # The core's operands have 14 bits, which is too few for this mixing.
    np.save("rows.npy", counts(steady(6, 60_000, condition=3000)[0] * 1000))
    run("compare", "rows.npy", "--live", "-o", "report", status=1)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["-", "-o", "m.npz"], "--dim"),
        (["-", "--dim", 129, "-o", "m.npz"], "128"),
        (["-", "--dim", 6], "give -o"),
        (["rows.npy", "--dtype", "int16", "-o", "m.npz"], "--dim"),
        (["rows.npy", "--codes", "-", "--reconstruct", "-"], "same file"),
        (["rows.npy", "--codes", "-", "--json"], "standard output"),
        (["rows.npy", "--reconstruct", "rows.npy"], "overwrite the input"),
        (["rows.npy", "--codes", "recording.raw"], "would replace"),
        (["rows.npy", "--codes", "c.wav"], "--sample-rate"),
        (["rows.npy", "--codes", "c.npy", "--without", 6], "0 to 5"),
        (["rows.npy", "--without", 1, "-o", "m.npz"], "--reconstruct"),
        (["narrow.npy", "--resume", "model.npz", "-o", "m.npz"], "5 c"),
        (["rows.npy", "--resume", "model.npz", "--memory", 900, "-o", "m.npz"], "--model"),
        (["rows.npy", "--resume", "damaged.npz", "-o", "m.npz"], "damaged"),
        ([PHOTOGRAPHS, "-o", "m.npz"], "images"),
    ],
)
def test_bad_usage_is_refused_with_the_cause(words, cause):
    np.save("rows.npy", COUNTS[:500])
    np.save("narrow.npy", COUNTS[:500, :5])
    COUNTS.tofile("recording.raw")
    model = Tracked(COUNTS[:500]).model
    model["live_state"][100] ^= 1
    np.savez("damaged.npz", **model)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert cause in refusal("track", *words, stdin=COUNTS.tobytes())
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
