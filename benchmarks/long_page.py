"""Usage: python3 benchmarks/long_page.py

The time, memory and size of the page of `show` for an hour of 64 EEG channels at 512 Hz.
"""

import os
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

PROGRAM = Path(os.environ.get("QCORTEX", Path(__file__).parents[1] / "build/qcortex")).resolve()
RATE = 512
NAMES = [
    *(f"{row}{side}" for row in ("AF", "F", "FC", "C", "CP", "P") for side in "75312468z"),
    *("Fp1", "Fpz", "Fp2", "PO7", "PO3", "PO4", "PO8", "O1", "Oz", "O2"),
]


def write_edf(path: Path, minute: bytes, minutes: int) -> None:
    fields = [("0", 168), ("01.01.00", 8), ("00.00.00", 8), (256 * (len(NAMES) + 1), 52)]
    fields += [(60 * minutes, 8), (1, 8), (len(NAMES), 4), *((name, 16) for name in NAMES)]
    for field in ("", 80), ("uV", 8), *[(-32768, 8), (32767, 8)] * 2, ("", 80), (RATE, 8), ("", 32):
        fields += [field] * len(NAMES)
    with path.open("wb") as file:
        file.write("".join(str(value).ljust(size) for value, size in fields).encode())
        file.writelines([minute] * minutes)


def main() -> None:
    random = np.random.default_rng(0)
    mixing = 50 * random.normal(size=(len(NAMES), len(NAMES)))
    minute = (mixing @ random.laplace(size=(60, len(NAMES), RATE))).astype("<i2").tobytes()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_edf(folder / "minute.edf", minute, 1)
        write_edf(folder / "hour.edf", minute, 60)
        subprocess.run([PROGRAM, "learn", "minute.edf", "-o", "model.npz"], cwd=folder, check=True)
        start = time.perf_counter()
        words = [str(PROGRAM), "show", "model.npz", "hour.edf", "-o", "page.html"]
        child = subprocess.Popen(words, cwd=folder, stdout=subprocess.DEVNULL)
        usage = os.wait4(child.pid, 0)[2]
        print(
            f"{time.perf_counter() - start:.1f} s, {usage.ru_utime + usage.ru_stime:.1f} s of CPU,",
            f"{usage.ru_maxrss / 1000:.0f} MB of memory,",
            f"a page of {(folder / 'page.html').stat().st_size / 1e6:.1f} MB",
        )


if __name__ == "__main__":
    main()
