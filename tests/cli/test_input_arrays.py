"""Signals and stacks in .npy, .npz, .mat and sound files, and the writers of rows."""

import os
import resource
import signal
import subprocess

import numpy as np
import pytest
import scipy.io
from harness import ROOT, check_data
from reading import DUMP, array, arrays, assert_same, dump, luma, refused
from scipy.io import wavfile

SIGNALS = np.random.default_rng(0).integers(0, 100, size=(2500, 5)).astype("f4")
STACK = np.random.default_rng(1).integers(0, 100, size=(4, 9, 13)).astype("f4")


def save(path, values, version=None):
    with path.open("wb") as file:
        np.lib.format.write_array(file, values, version)
    return path


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("kind", ["<f4", ">f4", "<f2", ">f2", ">f8", "u1", ">i2", "<i4", "<u8"])
def test_every_kind_of_npy_equals_the_plain_one(tmp_path, kind, order):
    for values in SIGNALS, STACK:
        path = save(tmp_path / "a.npy", values.astype(kind, order=order), (2, 0))
        assert np.array_equal(np.squeeze(arrays(path)), values)


def test_columns_transposition_and_colour(tmp_path):
    path = save(tmp_path / "a.npy", SIGNALS.T.copy())
    assert_same(array(path, "--transpose", "--columns", "4,1-2"), SIGNALS[:, [3, 0, 1]])
    colour = np.stack([STACK, STACK[::-1], -STACK], -1)
    assert_same(arrays(save(path, colour), "--first", 1), luma(colour[1:]), 1e-4)
    assert_same(array(save(path, colour[0])), luma(colour[0]), 1e-4)


@pytest.mark.parametrize("bad, word", [(np.nan, "NaN"), (-np.inf, "infinity")])
@pytest.mark.parametrize("kind", ["f4", "f8"])
def test_nan_in_row_7_is_refused_and_the_old_output_stays(tmp_path, bad, word, kind):
    values, output = SIGNALS.astype(kind), tmp_path / "out.npy"
    values[6, 1] = bad
    output.write_text("old")
    message = dump(save(tmp_path / "a.npy", values), "-o", output, status=2)
    assert f"a.npy has {word} in row 7, column 2" in message
    assert output.read_text() == "old"


@pytest.mark.parametrize(
    "values, cause",
    [
        (np.zeros((3, 3), complex), "complex"),
        (np.array([{}, {}]), "Python objects"),
        (np.zeros(3, "f4,i4"), "named fields"),
        (np.array(["a"]), "text"),
        (np.zeros((0, 3)), "empty"),
        (np.zeros((1,) * 5), "5 axes"),
        (np.zeros((2, 20_000), "u1"), "--transpose"),
        (np.full((2, 8, 8), np.nan), "(image 1) has NaN"),
    ],
)
def test_arrays_that_cannot_serve_are_refused_with_the_cause(tmp_path, values, cause):
    assert cause in refused(save(tmp_path / "a.npy", values))


def test_a_lying_header_is_refused(tmp_path):
    with (tmp_path / "a.npy").open("wb") as file:
        header = {"descr": "<f4", "fortran_order": False, "shape": (2**62, 2**62)}
        np.lib.format.write_array_header_1_0(file, header)
    assert "cut short" in refused(tmp_path / "a.npy")


ARCHIVES = {
    "a.npz": np.savez,
    "packed.npz": np.savez_compressed,
    "a.mat": lambda path, **items: scipy.io.savemat(path, items),
    "packed.mat": lambda path, **items: scipy.io.savemat(path, items, do_compression=True),
}


@pytest.mark.parametrize("name", ARCHIVES)
def test_archives_give_their_one_array_or_the_named_one(tmp_path, name):
    path, write = tmp_path / name, ARCHIVES[name]
    write(path, rate=250, label="ECG", time=np.arange(2500), data=SIGNALS.astype("i2"))
    assert_same(array(path), SIGNALS)

    write(path, wide=SIGNALS.T, IMAGES=STACK.transpose(1, 2, 0) if "mat" in name else STACK)
    assert "--variable" in refused(path)
    assert_same(array(path, "--variable", "wide", "--transpose"), SIGNALS)
    assert_same(arrays(path, "--variable", "IMAGES"), STACK)
    assert "'IMAGES' is" in refused(path, "--variable", "other")
    assert "TMPDIR" in refused(path, "--variable", "wide", env={"TMPDIR": tmp_path / "none"})

    path.write_bytes(path.read_bytes()[:-50])
    assert "cut short" in refused(path, "--variable", "IMAGES")


def test_version_5_files_from_matlab():
    paths = sorted(check_data("mat").glob("v5_*.mat"))
    assert paths
    for path in paths:
        stored = {key: value for key, value in scipy.io.loadmat(path).items() if key[0] != "_"}
        values = stored.get("a", next(iter(stored.values())))
        if values.dtype.kind in "OV":
            assert ("cell array" if values.dtype.kind == "O" else "struct") in refused(path)
        elif values.ndim == 3:
            assert_same(arrays(path), values.transpose(2, 0, 1))
        else:
            assert_same(array(path), values.T if len(values) == 1 else values)


def test_version_7_3_files_from_matlab():
    folder = check_data("mat")
    assert_same(array(folder / "v73_testhdf5_7.4_GLNX86.mat"), np.arange(9)[:, None] * np.pi / 4)
    assert_same(array(folder / "v73_array.mat", "--variable", "a2x2"), [[1, 3], [4, 2]])
    stack = arrays(folder / "v73_array.mat", "--variable", "a2x2x2")
    assert_same(stack, [[[1, 3], [4, 2]], [[1, 2], [3, 4]]])
    assert "--variable" in refused(folder / "v73_partial.mat")
    square = array(folder / "v73_partial.mat", "--variable", "var1")
    assert_same([square[0, 1], square.sum(dtype="f8")], [0.51714831, 8144.986573])
    assert "cell array" in refused(folder / "v73_cell.mat")
    assert "struct" in refused(folder / "v73_struct.mat")
    assert "1 x 1" in refused(folder / "v73_simple.mat")


def test_a_version_7_3_file_from_python():
    path = ROOT / "tests" / "input" / "saved_by_h5py.mat"
    stack = np.arange(24).reshape(2, 3, 4).transpose(2, 0, 1)
    assert_same(arrays(path, "--variable", "IMAGES"), stack)
    assert_same(array(path, "--variable", "tall"), np.arange(10).reshape(5, 2))


def test_wav_files(tmp_path):
    paths = [tmp_path / f"{channel}.wav" for channel in range(5)]
    for path, channel in zip(paths, SIGNALS.T, strict=True):
        wavfile.write(path, 8000, channel.astype("i2"))
    assert_same(array(*paths), SIGNALS / 32768)

    wavfile.write(paths[1], 8000, SIGNALS[:99, 0].astype("i2"))
    assert "differ in length" in refused(*paths)
    wavfile.write(paths[1], 16000, SIGNALS)
    assert_same(array(paths[1], "--columns", "2-3", "--first", 7), SIGNALS[7:, 1:3])
    assert "16000 Hz" in refused(*paths)
    paths[1].write_bytes(paths[1].read_bytes()[:-100])
    assert "cut short" in refused(paths[1])


def test_gaps_pass_only_on_request_and_infinity_never(tmp_path):
    values = SIGNALS.astype("f8")
    values[7, 1] = np.nan
    np.save(tmp_path / "a.npy", values)
    np.save(tmp_path / "b.npy", values.astype("f4"))
    wavfile.write(tmp_path / "a.wav", 250, values)
    for name in "a.npy", "b.npy", "a.wav":
        assert "NaN in row 8" in refused(tmp_path / name)
        assert_same(array(tmp_path / name, "--gaps"), values)
    values[9, 0] = np.inf
    assert "infinity in row 10" in refused(save(tmp_path / "a.npy", values), "--gaps")


@pytest.mark.parametrize("kind", ["wav", "w64", "rf64", "aiff", "flac", "ogg"])
def test_sound_is_read_whole_or_refused(tmp_path, kind):
    values = np.tile(SIGNALS[:, :2], (16, 1))
    wavfile.write(tmp_path / "in.wav", 8000, values.astype("i2"))
    form = ["-f", "wav", "-rf64", "always"] if kind == "rf64" else ["-f", kind]
    convert = ["ffmpeg", "-v", "error", "-i", tmp_path / "in.wav", *form]
    saved, piped = tmp_path / f"saved.{kind}", tmp_path / f"piped.{kind}"
    subprocess.run([*convert, saved], check=True)
    piped.write_bytes(subprocess.check_output([*convert, "-"]))  # its header has no length
    for path in [saved] if kind == "rf64" else [saved, piped]:
        got = array(path, "--first", 9000)
        assert_same(got, values[9000:] / 32768, within=1 if kind == "ogg" else 0)
    for path in [saved, piped] if kind == "ogg" else [saved]:
        whole = path.read_bytes()
        for length in len(whole) * 3 // 4, -4:
            path.write_bytes(whole[:length])
            assert "cut short" in refused(path)


def test_written_rows_read_back_exactly(tmp_path):
    values = np.random.default_rng(2).laplace(size=(2500, 3)).astype("f4") * np.float32(1e-12)
    wavfile.write(tmp_path / "in.wav", 250, values)
    for name in "out.csv", "out.tsv", "out.wav":
        dump(tmp_path / "in.wav", "-o", tmp_path / name)
    assert np.array_equal(np.loadtxt(tmp_path / "out.csv", "f4", delimiter=","), values)
    assert np.array_equal(np.loadtxt(tmp_path / "out.tsv", "f4"), values)
    rate, heard = wavfile.read(tmp_path / "out.wav")
    assert rate == 250 and np.array_equal(heard, values)


@pytest.mark.parametrize("name", ["out.npy", "out.csv", "out.wav"])
def test_a_failed_write_keeps_the_old_file(tmp_path, name):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))

    wavfile.write(tmp_path / "in.wav", 250, SIGNALS)
    output = tmp_path / name
    output.write_text("old")
    message = dump(tmp_path / "in.wav", "-o", output, status=2, preexec_fn=limit_file_size)
    assert "cannot write" in message and "File too large" in message
    assert output.read_text() == "old" and len(list(tmp_path.iterdir())) == 2


@pytest.mark.no_sanitizer
@pytest.mark.parametrize("fortran", [False, True])
def test_memory_does_not_grow_with_an_array(tmp_path, fortran):
    np.lib.format.open_memmap(tmp_path / "a.npy", "w+", "f4", (2**21, 48), fortran)  # 400 MB
    (tmp_path / "out.npy").symlink_to(os.devnull)
    process = subprocess.Popen([DUMP, tmp_path / "a.npy", "-o", tmp_path / "out.npy"])
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0 and usage.ru_maxrss < 200_000
