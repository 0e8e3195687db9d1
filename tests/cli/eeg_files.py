"""Writes small EDF, BDF and EEGLAB files, straight from the formats' descriptions."""

from dataclasses import dataclass

import numpy as np
import scipy.io

PATIENT = "MCH-0234567 F 02-MAY-1951 Haagse_Harry"


@dataclass
class Signal:
    label: str
    digital: np.ndarray  # records x samples
    physical_range: tuple = (-500, 500)
    digital_range: tuple = (-2048, 2047)
    unit: str = "uV"

    def physical(self):
        (low, high), (least, most) = self.physical_range, self.digital_range
        return (self.digital.ravel() - least) * (high - low) / (most - least) + low


def edf(signals, width=2, events=None, starts=None, records=None, seconds=1):
    """`events` are (onset, duration, text), and `starts` the times of records with pauses."""
    count, letter = len(signals[0].digital), "E" if width == 2 else "B"
    runs = [
        s.digital.astype("<i4").view("u1").reshape(count, -1, 4)[..., :width].reshape(count, -1)
        for s in signals
    ]
    kind = ""
    if events is not None:
        kind = f"{letter}DF+{'C' if starts is None else 'D'}"
        lists = [f"+{start}\x14\x14\0" for start in starts or range(0, count * seconds, seconds)]
        for index, (onset, duration, text) in enumerate(events):
            lists[index] += f"+{onset}\x15{duration}\x14{text}\x14\0"
        runs.append(
            np.array([list(text.encode().ljust(30 * width, b"\0")) for text in lists], "u1")
        )
        marks = Signal(f"{letter}DF Annotations", np.zeros((count, 30)), (-1, 1), (-32768, 32767))
        signals = [*signals, marks]
    fields = [("0" if width == 2 else "\xffBIOSEMI", 8), (PATIENT, 80), ("Startdate X X X X", 80)]
    fields += [("02.03.21", 8), ("10.00.00", 8), (256 * (len(signals) + 1), 8), (kind, 44)]
    fields += [(count if records is None else records, 8), (seconds, 8), (len(signals), 4)]
    rows = [
        (s.label, "", s.unit, *s.physical_range, *s.digital_range, "", s.digital.shape[1], "")
        for s in signals
    ]
    for values, size in zip(
        zip(*rows, strict=True), (16, 80, 8, 8, 8, 8, 8, 80, 8, 32), strict=True
    ):
        fields += [(value, size) for value in values]
    header = "".join(str(value).ljust(size) for value, size in fields)
    return header.encode("latin-1") + np.hstack(runs).tobytes()


def structs(names, *rows):
    return np.array(list(rows), [(name, object) for name in names.split()])


def eeglab(path, data, labels, separate=False, flat=False, compressed=False, **more):
    """`data` is channels x samples, or channels x samples x epochs."""
    places = [(label, "", np.cos(i), np.sin(i), 0.0) for i, label in enumerate(labels)]
    fields = {
        "nbchan": float(len(data)),
        "pnts": float(data.shape[1]),
        "trials": float(data.shape[2] if data.ndim == 3 else 1),
        "srate": 100.0,
        "xmin": 0.0,
        "subject": PATIENT,
        "filename": path.name,
        "data": data,
        "icaact": data,
        "chanlocs": structs("labels type X Y Z", *places),
        "event": np.zeros(0),
    } | more
    if separate:
        fields["data"] = fields["datfile"] = path.with_suffix(".fdt").name
        data.T.astype("<f4").tofile(path.with_suffix(".fdt"))
    scipy.io.savemat(path, fields if flat else {"EEG": fields}, False, do_compression=compressed)
    return path
