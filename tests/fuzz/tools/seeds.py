"""Usage: seeds.py PROGRAM FOLDER. Writes small valid inputs to FOLDER/TARGET/ for the fuzzer."""

import io
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

Seeds = Iterator[tuple[str, bytes]]


def foreign_files() -> Seeds:
    for shape in (5,), (3, 2), (2, 3, 2), (1, 2, 2, 3):
        for values in np.ones(shape, "<f4"), np.ones(shape, ">i2", order="F"):
            plain, packed = io.BytesIO(), io.BytesIO()
            np.save(plain, values)
            np.savez_compressed(packed, data=values, rate=1)
            yield "npy", plain.getvalue()
            yield "npz", packed.getvalue()
    for text in (
        'sep=;\nTitle\n"a\nb";t\nmV;s\n1.234,5;0\n-2%;1\nTotal;3\n',
        "# a b\r1 2e3 # note\r(3) #N/A\r",
        ",0,1\n" + "".join(f'{row},"1,234",$2\n' for row in range(12)),
    ):
        yield "table", text.encode()
        yield "table", text.encode("utf-16")
    for image in b"P1 2 1 01", b"P3 1 1 9 1 2 3", b"P4 9 1 ab", b"P5 #\n1 2 999\nabcd":
        yield "pnm", image


def edf_files() -> Seeds:
    """Two records of two signals, the second of which holds annotations."""
    for version, width in (b"0", 2), (b"\xffBIOSEMI", 3):
        fields = [(version, 184), (b"768", 8), (b"EDF+D", 44), (b"2", 8), (b"1", 8), (b"2", 4)]
        fields += [(b"Fz", 16), (b"EDF Annotations", 16 + 2 * 88)]
        fields += [(limit, 8) for limit in (b"-5", b"5", b"-99", b"99") for _ in range(2)]
        fields += [(b"", 160), (b"3", 8), (b"12", 8 + 2 * 32)]
        marks = b"+0\x14\x14\0+1\x152\x14BAD\x14", b"+2.5\x14\x14"
        records = (b"abc" * width + text.ljust(12 * width, b"\0") for text in marks)
        yield "edf", b"".join([*(text.ljust(size) for text, size in fields), *records])


def own_files(program: Path, work: Path) -> Seeds:
    def run(line: str) -> bytes:
        return subprocess.check_output([program, *line.split()], cwd=work)

    np.save(work / "raw.npy", np.random.default_rng(0).laplace(size=(2000, 2)))
    run("whiten raw.npy -o white.npz")
    yield "stream", run("stream raw.npy --whitening white.npz --patches 9 -o -")
    for precision, target in ("q16", "checkpoint"), ("q8", "checkpoint"), ("float", "float-state"):
        run(f"learn raw.npy --whitening white.npz --precision {precision} -o model.npz")
        yield target, np.load(work / "model.npz")["state"].tobytes()
        with zipfile.ZipFile(work / "model.npz") as model:
            entries = (f"@@{name}@@".encode() + model.read(name) for name in model.namelist())
            yield "model", b"".join(entries)


def main() -> None:
    program, folder = (Path(word).resolve() for word in sys.argv[1:])
    with tempfile.TemporaryDirectory() as work:
        seeds = [*foreign_files(), *edf_files(), *own_files(program, Path(work))]
    for number, (target, contents) in enumerate(seeds):
        (folder / target).mkdir(parents=True, exist_ok=True)
        (folder / target / f"seed-{number}").write_bytes(contents)


if __name__ == "__main__":
    main()
