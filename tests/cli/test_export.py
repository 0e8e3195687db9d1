"""`qcortex export`, judged by compiling its headers and running them."""

import subprocess

import numpy as np
import pytest
from export_rig import STRICT, example_on_host, raw_patches, run_c
from harness import PHOTOGRAPHS, amari_index, laplace_mixture, refusal, run, summary

# These link the core into plain C programs, which lack the sanitizers' libraries.
links_the_core = pytest.mark.no_sanitizer

WHITEN = """
#include <stdio.h>
#include "model.h"
int main(void) {
  static %s raw[MODEL_RAW_INPUTS];
  static int16_t white[MODEL_INPUTS];
  while (fread(raw, sizeof raw, 1, stdin)) {
    qcortex_whiten_%s(&model_whitener, raw, white);
    fwrite(white, sizeof white, 1, stdout);
  }
}
"""
LOAD = """
#include <stdio.h>
#include "model.h"
int main(void) {
  static uint8_t memory[MODEL_MEMORY];
  qcortex_learner* learner;
  int status = qcortex_load(&learner, MODEL_ENGINE, model_state, sizeof model_state, memory,
                            sizeof memory);
  for (int i = 0; status == 0 && i < MODEL_NEURONS * MODEL_INPUTS; ++i) {
    status = qcortex_weight(learner, i / MODEL_INPUTS, i % MODEL_INPUTS) != model_weights[i];
  }
  fwrite(model_weights, sizeof model_weights, 1, stdout);
  return status;
}
"""
FROZEN = """
#include <stdio.h>
#include "model.h"
int main(void) {
  static int32_t raw[MODEL_RAW_INPUTS], back[MODEL_RAW_INPUTS], codes[MODEL_NEURONS];
  static const uint16_t without[] = {2, 0};
  while (fread(raw, sizeof raw, 1, stdin)) {
    qcortex_apply(&model_filters, raw, codes);
    qcortex_apply(&model_patterns, codes, back);
    qcortex_clean(&model_patterns, codes, without, 2, raw);
    fwrite(codes, sizeof codes, 1, stdout);
    fwrite(back, sizeof back, 1, stdout);
    fwrite(raw, sizeof raw, 1, stdout);
  }
}
"""


@pytest.fixture(scope="module")
def photo_model(tmp_path_factory):
    path = tmp_path_factory.mktemp("photos") / "model.npz"
    run("learn", PHOTOGRAPHS, "-o", path)
    return path


def signal_model(folder, rows, *options):
    np.save(folder / "rows.npy", rows)
    run("whiten", folder / "rows.npy", "-o", folder / "whitening.npz")
    raw = [folder / "rows.npy", "--whitening", folder / "whitening.npz"]
    run("learn", *raw, *options, "-o", folder / "model.npz")
    return folder / "model.npz"


def white_model(folder, *options, name="model.npz"):
    np.save(folder / "white.npy", laplace_mixture(6, 4000)[0])
    run("learn", folder / "white.npy", *options, "-o", folder / name)
    return folder / name


def integer_white(folder, raw):
    suffix = f"{raw.dtype.kind}{8 * raw.itemsize}"
    samples = run_c(folder, WHITEN % (f"{raw.dtype}_t", suffix), stdin=raw.tobytes())
    return np.frombuffer(samples, "i2").reshape(len(raw), -1) / 256


def float_white(model, values):
    saved = np.load(model)
    return (values - saved["pca_mean"]) @ saved["pca_whitening"].T


@links_the_core
@pytest.mark.parametrize(("scale", "kind"), [(255, "u1"), (4095, "u2"), (65535, "u2")])
def test_pixels_of_any_depth_are_whitened_as_on_the_host(tmp_path, photo_model, scale, kind):
    options = [] if scale == 255 else ["--scale", scale]
    figures = summary("export", photo_model, *options, "-o", tmp_path / "model.h")
    assert figures["whitening_bytes"] < 2.1 * 99 * 900
    pixels = np.vstack([raw_patches(30, 500), np.zeros(900), np.full(900, 255)])
    raw = np.round(pixels / 255 * scale).astype(kind)
    assert abs(integer_white(tmp_path, raw) - float_white(photo_model, raw / scale)).max() < 1 / 256


@links_the_core
def test_learning_from_integer_whitening_is_as_good(tmp_path, photo_model):
    run("export", photo_model, "-o", tmp_path / "model.h")
    raw = raw_patches(30, 20_000)
    held_out = float_white(photo_model, raw_patches(30, 5000, seed=1) / 255)

    def cost(weights):
        return np.log1p((held_out @ weights.T) ** 2).mean()

    def gain(white):
        np.save(tmp_path / "white.npy", white.astype("f4"))
        run("learn", tmp_path / "white.npy", "-o", tmp_path / "new.npz")
        rotation = np.linalg.qr(np.random.default_rng(0).normal(size=(99, 99)))[0]
        return cost(rotation) - cost(np.load(tmp_path / "new.npz")["weights"])

    exact = gain(float_white(photo_model, raw / 255))
    assert gain(integer_white(tmp_path, raw)) > 0.98 * exact > 0


@links_the_core
@pytest.mark.parametrize(
    ("kind", "sizes", "offset"),
    [("i2", [900] * 6, -3000), ("i4", [1e5, 1e5, 3e3, 100, 30, 30], 4e6)],
)
def test_signals_are_whitened_even_where_they_nearly_cancel(tmp_path, kind, sizes, offset):
    sources, _ = laplace_mixture(6, 20_000)
    raw = np.round(sources * sizes @ laplace_mixture(6, 1, seed=1)[1] + offset).astype(kind)
    model = signal_model(tmp_path, raw)
    assert summary("export", model, "-o", tmp_path / "model.h")["scale"] == 1
    assert ("model_fine" in (tmp_path / "model.h").read_text()) == (kind == "i4")
    assert abs(integer_white(tmp_path, raw) - float_white(model, raw)).max() < 2 / 256


@links_the_core
@pytest.mark.parametrize(
    "options",
    [
        [],
        ["--precision", "q8"],
        ["--precision", "float"],
        ["--objective", "squares", "--patches", 8000],
        ["--neurons", 9, "--bits", "responses=16", "--patches", 8000],
    ],
    ids=str,
)
def test_every_kind_of_model_loads_with_its_weights(tmp_path, options):
    model = white_model(tmp_path, *options)
    run("export", model, "-o", tmp_path / "model.h")
    loaded = np.frombuffer(run_c(tmp_path, LOAD), "i2")
    assert np.array_equal(loaded, np.round(np.load(model)["weights"].ravel() * 2**14))


@links_the_core
def test_the_example_encodes_and_goes_on_learning_as_the_program_does(tmp_path, photo_model):
    run("export", photo_model, "-o", tmp_path / "model.h")
    raw = raw_patches(30, 2500)
    raw.tofile(tmp_path / "patches.raw")
    codes, state = example_on_host(tmp_path)

    white = integer_white(tmp_path, raw)
    saved = np.load(photo_model)
    first_codes = np.frombuffer(codes, "i4").reshape(-1, 99)[:900] / 2**22
    assert np.array_equal(first_codes, white[:900] @ saved["weights"].T)
    resumed = ["-", "--dim", 99, "--resume", photo_model, "-o", tmp_path / "new.npz"]
    run("learn", *resumed, stdin=white.astype("f4").tobytes())
    assert state == np.load(tmp_path / "new.npz")["state"].tobytes()


@links_the_core
def test_a_rounded_float_model_keeps_what_it_learned(tmp_path):
    sources, rotation = laplace_mixture(6, 30_000)
    raw = np.clip(np.round(128 + 12 * sources), 0, 255).astype("u1")
    model = signal_model(tmp_path, raw, "--precision", "float")
    assert b"rounded from float" in run("export", model, "-o", tmp_path / "model.h").stdout
    raw[:6000].tofile(tmp_path / "patches.raw")
    codes = np.frombuffer(example_on_host(tmp_path)[0], "i4").reshape(-1, 6)
    for window in np.split(np.arange(6000), 6):
        unmixing = np.linalg.lstsq(sources[window] @ rotation.T, codes[window], rcond=None)[0]
        assert amari_index(unmixing) < 0.015


def frozen_results(folder, model, raw):
    """The codes, the reconstruction, and the input without neurons 0 and 2."""
    neurons = summary("export", model, "--frozen", "-o", folder / "model.h")["neurons"]
    rows = np.frombuffer(run_c(folder, FROZEN, stdin=raw.astype("i4").tobytes()), "i4")
    codes, back, clean = np.hsplit(rows.reshape(len(raw), -1), [neurons, neurons + raw.shape[1]])
    return codes / 2**16, back, clean


@links_the_core
@pytest.mark.parametrize(
    ("sizes", "offset", "options"),
    [
        ([900] * 6, -3000, []),
        ([1e5, 1e5, 3e3, 100, 30, 30], 4e6, []),
        ([900] * 6, 0, ["--neurons", 9, "--precision", "float", "--patches", 20_000]),
    ],
)
def test_a_frozen_model_encodes_reconstructs_and_cleans(tmp_path, sizes, offset, options):
    sources, _ = laplace_mixture(6, 20_000)
    raw = np.round(sources * sizes @ laplace_mixture(6, 1, seed=1)[1] + offset)
    model = signal_model(tmp_path, raw, *options)
    codes, back, clean = frozen_results(tmp_path, model, raw)
    saved = np.load(model)
    filters = saved["weights"] @ saved["pca_whitening"]
    exact = (raw - saved["pca_mean"]) @ filters.T
    assert abs(codes - exact).max() < 1e-3
    count = 1 + max(sizes) / 2**14
    assert abs(back - raw).max() <= count
    assert abs(clean - (raw - exact[:, [0, 2]] @ np.linalg.pinv(filters).T[[0, 2]])).max() <= count


@links_the_core
def test_a_frozen_model_takes_pixels_or_white_samples(tmp_path, photo_model):
    raw = raw_patches(30, 200)
    exact = float_white(photo_model, raw / 255) @ np.load(photo_model)["weights"].T
    assert abs(frozen_results(tmp_path, photo_model, raw)[0] - exact).max() < 1e-4
    model, raw = white_model(tmp_path), np.round(256 * laplace_mixture(6, 200)[0])
    assert np.array_equal(frozen_results(tmp_path, model, raw)[1], raw)


def test_two_headers_compile_together_as_c_and_cpp_whatever_the_file_name(tmp_path, photo_model):
    odd = white_model(tmp_path, name='*\\ "<b>&??/'.replace("/", "\n#error") + ".npz")
    run("export", odd, "--name", "Ear_2", "-o", tmp_path / "ear.h")
    run("export", photo_model, "-o", tmp_path / "eye.h")
    run("export", odd, "--name", "Ear_2", "--frozen", "-o", tmp_path / "still.h")
    source = '#include "ear.h"\n#include "eye.h"\n#include "ear.h"\n#include "still.h"\n'
    source += "int both = EAR_2_NEURONS + sizeof Ear_2_state + sizeof model_whitener;\n"
    for compiler in (["gcc", "-xc", "-std=c99"], ["g++", "-xc++", "-std=c++11"]):
        command = [*compiler, *STRICT, "-fsyntax-only", "-"]
        subprocess.run(command, input=source, text=True, cwd=tmp_path, check=True)


@pytest.mark.parametrize("name", ["", "2d", "_x", "a-b", "a*/", "é", "x\n", "qcortex"])
def test_a_name_must_be_an_identifier(tmp_path, photo_model, name):
    assert "--name" in refusal("export", photo_model, "--name", name, "-o", tmp_path / "model.h")


def test_a_scale_that_cannot_work_is_refused_and_the_old_header_stays(tmp_path):
    model = signal_model(tmp_path, laplace_mixture(4, 5000)[0] * 1e-5 + 1e-4)
    header = tmp_path / "model.h"
    header.write_text("/* Written by `qcortex export` */")
    assert "give --scale" in refusal("export", model, "-o", header)
    assert "raise --scale" in refusal("export", model, "--scale", 1, "-o", header)
    assert "lower --scale" in refusal("export", model, "--scale", 1e20, "-o", header)
    assert "holds none" in refusal(
        "export", white_model(tmp_path, name="w.npz"), "--scale", 1, "-o", header
    )
    assert header.read_text() == "/* Written by `qcortex export` */"
    assert "too coarse" in run("export", model, "--scale", 1e4, "-o", header).stderr
    assert run("export", model, "--scale", 1e8, "-o", header).stderr == ""


def test_export_needs_one_model_and_spares_it(tmp_path, photo_model):
    header = tmp_path / "model.h"
    assert "one model" in refusal("export", "-o", header)
    np.savez(tmp_path / "other.npz", weights=np.eye(2))
    assert "not a model" in refusal("export", tmp_path / "other.npz", "-o", header)
    assert "model.npz" in refusal("export", photo_model, "-o", photo_model)
    assert not header.exists()
