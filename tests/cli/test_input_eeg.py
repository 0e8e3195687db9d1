"""EDF, BDF and EEGLAB files: what is read, and what is written back."""

import shutil

import numpy as np
import pytest
import scipy.io
from eeg_files import PATIENT, Signal, edf, eeglab, structs
from harness import check_data, run
from reading import array, assert_same, described, dump, messages, refused

DIGITAL = np.random.default_rng(0).laplace(0, 150, (4, 20, 100)).astype(int).clip(-2048, 2047)
EEG = [
    Signal("Fz", DIGITAL[0]),
    Signal("Cz", DIGITAL[1], (300, -300.5), unit="\u00b5V"),
    Signal("ECG", DIGITAL[2], (1000, 1001), unit="mV"),
]
STATUS = Signal("Status", (DIGITAL[3] > 400) * 5, (-2048, 2047), unit="Boolean")
SLOW = Signal("SpO2", DIGITAL[3, :, :1], unit="%")
VALUES = np.transpose([signal.physical() for signal in EEG])
EVENTS = [(1.5, 0.25, "BAD_blink"), (1.6, 1, "bad"), (7, 2, "eyes open"), (19.5, 9, "BAD")]
DATA = DIGITAL.reshape(4, -1).astype("f4") / 7
LABELS = ["Fz", "C\u017e", "STI 014", "Pz"]


@pytest.fixture(params=[2, 3], ids=["edf", "bdf"])
def recording(request, tmp_path):
    def save(signals, **options):
        path = tmp_path / ("in.edf" if request.param == 2 else "in.bdf")
        path.write_bytes(edf(signals, request.param, **options))
        return path

    return save


def test_edf_gives_physical_values_names_and_marks(recording):
    path = recording([EEG[0], STATUS, *EEG[1:], SLOW], events=EVENTS)
    assert_same(array(path), VALUES)
    assert_same(array(path, "--columns", "ecg,1", "--first", 1234), VALUES[1234:, [2, 0]])
    assert_same(array(path, "--columns", "SpO2"), SLOW.physical()[:, None])
    info = described(path)
    assert (info["names"], info["rate"]) == (["Fz", "Cz", "ECG"], 100)
    assert info["units"] == ["uV", "\u00b5V", "mV"]
    assert (info["bad"], info["breaks"]) == ([[150, 110], [1950, 50]], [])
    assert "'Status' (triggers), channel 5 'SpO2' (another rate)" in messages(path)
    twice = described(path, path)
    assert (twice["bad"][2], twice["breaks"]) == ([2150, 110], [2000])


def test_marks_follow_the_pauses_of_a_recording(recording):
    starts = [0.25 + second + 60 * (second >= 10) for second in range(20)]
    info = described(recording(EEG, starts=starts, events=[(9.25, 30, "BAD"), (72.25, 1, "BAD")]))
    assert (info["bad"], info["breaks"]) == ([[900, 100], [1200, 100]], [1000])
    assert "out of order" in refused(recording(EEG, starts=starts[::-1], events=[]))


def test_rates_are_never_mixed(recording):
    assert "1 at 100 Hz" in refused(recording([EEG[0], SLOW]))
    assert "4 at 1 Hz" in refused(recording([*EEG, SLOW]), "--columns", "1-4")


@pytest.mark.parametrize("records", [-1, 0, 7])
def test_a_recording_that_was_not_closed_is_read_whole(recording, records):
    path = recording(EEG, records=records)
    assert_same(array(path), VALUES)
    path.write_bytes(path.read_bytes()[:-10])
    if records > 0:
        assert "damaged" in refused(path)
    else:
        assert_same(array(path), VALUES[:-100])
        assert "unfinished last record" in messages(path)


@pytest.mark.parametrize(
    "place, text, cause",
    [
        (0, "hello", "not an EDF"),
        (184, "999 ", "its length"),
        (236, "21", "promises 21 records"),
        (236, "x", "number of records"),
        (244, "0", "duration"),
        (252, "9999", "number of signals"),
        (256 + 3 * 104, "oops", "range of signal 1"),
        (256 + 3 * 128, "-2048", "range of signal 1"),
        (256 + 3 * 216, "0  ", "number of samples"),
    ],
)
def test_a_damaged_edf_is_refused_with_the_cause(recording, place, text, cause):
    path = recording(EEG)
    whole = path.read_bytes()
    path.write_bytes(whole[:place] + text.encode() + whole[place + len(text) :])
    assert cause in refused(path)


def test_a_truncated_edf_is_refused(recording):
    path = recording(EEG)
    for length in -1, 1024, 300, 100:
        path.write_bytes(path.read_bytes()[:length])
        assert "cut short" in refused(path)


def test_unchanged_samples_give_the_same_file(recording):
    beyond = Signal("Oz", DIGITAL[3] * 9)
    flat = Signal("off", DIGITAL[3], (0, 0))
    path = recording([STATUS, *EEG, beyond, flat, SLOW], events=EVENTS, records=-1)
    dump(path, "-o", path.with_stem("out"))
    assert path.with_stem("out").read_bytes() == path.read_bytes()


def test_values_past_the_range_widen_it(recording):
    path = recording([STATUS, *EEG], events=EVENTS)
    out = path.with_stem("out")
    assert "widened the range of Cz" in dump(path, "--columns", "Cz", "--gain", 90, "-o", out)
    step = 180 * abs(VALUES[:, 1]).max() / 65535
    assert_same(array(out), VALUES * [1, 90, 1], within=step + 300 / 4096)
    assert_same(array(out, "--columns", "Status,Fz"), array(path, "--columns", "Status,Fz"), 0)
    assert described(out)["bad"] == described(path)["bad"]
    assert out.read_bytes()[:256] == path.read_bytes()[:256]
    assert "cannot hold" in dump(path, "--gain", 1e12, "-o", out, status=2)


def test_only_the_format_of_the_one_input_is_written(tmp_path):
    (tmp_path / "a.edf").write_bytes(edf(EEG))
    for *inputs, output in ("a.edf", "out.bdf"), ("a.edf", "out.set"), ("a.edf", "a.edf", "o.edf"):
        assert "one input" in dump(*inputs, "-o", output, status=2, cwd=tmp_path)


@pytest.mark.parametrize("form", ["separate", "flat", "compressed"])
@pytest.mark.parametrize("epochs", [1, 4])
def test_eeglab_datasets_are_read_and_written(tmp_path, form, epochs):
    events = structs(
        "type latency duration", ("BAD_x", 11.0, 5.0), (7.0, 20.0, 0.0), ("boundary", 100.5, 30.0)
    )
    data = DATA if epochs == 1 else DATA.reshape(4, epochs, -1).transpose(0, 2, 1).astype("f8")
    more = {form: True, "event": events, "reject": {"rejmanual": np.arange(epochs) == 2}}
    path = eeglab(tmp_path / "in.set", data, LABELS, **more)
    assert_same(array(path), DATA.T[:, [0, 1, 3]])
    info = described(path)
    assert (info["names"], info["rate"]) == (["Fz", "C\u017e", "Pz"], 100)
    assert_same(info["positions"][:2], [[0, 1, 0], [-np.sin(1), np.cos(1), 0]])
    assert info["bad"] == [[10, 5], [1000, 500]][: 1 if epochs == 1 else 2]
    assert info["breaks"] == [100, 500, 1000, 1500][:epochs]

    out = tmp_path / "\u00e9.set"
    dump(path, "--gain", 2, "-o", out)
    assert_same(array(out, "--columns", "1-4"), DATA.T * [2, 2, 1, 2])
    assert described(out) == info
    saved = scipy.io.loadmat(out, appendmat=False, simplify_cells=True)
    saved = saved.get("EEG", saved)
    assert (saved["subject"], saved["filename"], saved["icaact"].size) == (PATIENT, out.name, 0)
    assert np.shape(saved["data"]) == (() if form == "separate" else data.shape)


def test_the_data_file_of_a_dataset(tmp_path):
    path = eeglab(tmp_path / "in.set", DATA, LABELS, separate=True)
    assert ".set" in refused(tmp_path / "in.fdt")
    (tmp_path / "events.tsv").write_text("onset\tduration\n5\t2\n")
    assert_same(array(tmp_path), array(path))
    assert_same(array(tmp_path / "in.fdt", path), array(path))
    renamed = shutil.copy(path, tmp_path / "renamed.set")
    path.unlink()
    assert "overwrite the input" in dump(renamed, "-o", path, status=2)
    data = (tmp_path / "in.fdt").rename(tmp_path / "renamed.fdt")
    assert_same(array(renamed, "--columns", "1-4"), DATA.T)
    data.write_bytes(data.read_bytes()[:-16])
    assert "cut short" in refused(renamed)
    data.unlink()
    assert "in.fdt, which is missing" in refused(renamed)


def test_a_damaged_dataset_is_refused(tmp_path):
    path = tmp_path / "in.set"
    for fault in {"pnts": 1999.0}, {"nbchan": -1.0}, {"srate": "x"}, {"trials": 2.0**40}:
        assert "damaged" in refused(eeglab(path, DATA, LABELS, **fault))
    plain = eeglab(path, DATA, LABELS, history=np.ones((77, 77))).read_bytes()
    path.write_bytes(plain.replace(np.int32([77, 77]).tobytes(), np.int32([77, 2**22]).tobytes()))
    assert "damaged" in refused(path)
    whole = eeglab(path, DATA, LABELS, compressed=True).read_bytes()
    for spoilt in whole[:-9], whole[:5000] + b"??" + whole[5002:], b"text":
        path.write_bytes(spoilt)
        assert any(cause in refused(path) for cause in ("damaged", "cut short"))


@pytest.mark.parametrize("kind", [object, [("a", "f8"), ("b", "f8")]], ids=["cells", "structs"])
@pytest.mark.parametrize("name", ["in.set", "in.mat"])
def test_wrong_sizes_are_refused_before_memory_is_set_aside(tmp_path, kind, name):
    plain = eeglab(tmp_path / "in.set", DATA, LABELS, etc=np.zeros((7, 9), kind)).read_bytes()
    shape = plain.index(np.int32([7, 9]).tobytes()) + 4
    length_of_field_names = plain.index(np.int32([4 << 16 | 5]).tobytes()) + 12
    for place in shape, length_of_field_names:
        (tmp_path / name).write_bytes(plain[: place + 3] + b"\x70" + plain[place + 4 :])
        assert "an array's size is wrong" in refused(tmp_path / name)


def test_no_patient_details_reach_a_model_or_a_report(recording, tmp_path):
    for path in recording(EEG, events=EVENTS), eeglab(tmp_path / "in.set", DATA, LABELS):
        told = run("learn", path, "-o", tmp_path / "m.npz", "--json")
        run("show", tmp_path / "m.npz", path, "-o", tmp_path / "m.html")
        texts = [told.stdout, told.stderr.encode()]
        texts += [(tmp_path / name).read_bytes() for name in ("m.npz", "m.html")]
        for detail in "Harry", "MAY-1951", "MCH-0234567", "02.03.21":
            assert not any(detail.encode() in text.replace(b"\0", b"") for text in texts)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("name", ["edf/test.edf", "edf/test.bdf", "eeg/eeglab_data.set", "plus"])
def test_mne_reads_the_same_before_and_after(name, tmp_path):
    mne = pytest.importorskip("mne")
    (tmp_path / "plus.edf").write_bytes(edf([*EEG[:2], STATUS], events=EVENTS))
    path = tmp_path / "plus.edf" if name == "plus" else check_data(name)
    raw, info = mne.io.read_raw(path), described(path)
    assert info["names"] == raw.copy().pick("data").ch_names and info["rate"] == raw.info["sfreq"]
    assert_same(array(path), raw.get_data("data").T * 1e6)
    if info["positions"]:
        places = np.array([channel["loc"][:3] for channel in raw.info["chs"]])
        assert_same(info["positions"], places / np.linalg.norm(places, axis=1, keepdims=True))

    model, out = tmp_path / "m.npz", tmp_path / f"clean{path.suffix}"
    run("learn", path, "-o", model)
    for without in [], ["--without", 0]:
        run("encode", path, "--model", model, *without, "--reconstruct", out)
        clean = mne.io.read_raw(out)
        assert clean.ch_names == raw.ch_names and clean.annotations == raw.annotations
        assert np.allclose(clean.get_data(), raw.get_data(), 0, 1e-12) == (not without)
        assert_same(array(out), clean.get_data("data").T * 1e6)
        if "stim" in raw:
            assert np.array_equal(clean.get_data("stim"), raw.get_data("stim"))
