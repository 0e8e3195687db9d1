"""Run the benchmarks. Nothing else should be running."""

import argparse
import os
import subprocess
import tempfile
import warnings
from importlib.metadata import version
from pathlib import Path

from commands import time_commands
from live import follow_streams
from mixtures import separate_mixtures
from photographs import compare_jobs
from race import race
from recordings import LARGE_SIZES, SIZES, time_eeg, time_mixtures
from timing import PHOTOGRAPHS, PROGRAM, row, start_table

PARTS = ["race", "mixtures", "large", "recordings", "live", "kernels", "photographs", "commands"]
KERNEL_PROGRAMS = PROGRAM.parent / "benchmarks"


def vector_kernels() -> list[str]:
    """Those that this processor runs, fastest first."""
    listed = subprocess.check_output([PROGRAM, "--version"], text=True).splitlines()[1]
    return listed.removeprefix("kernels: ").split()[:-1]


def time_kernels() -> None:
    start_table("Kernels, in GMAC/s", "Kernel", "Precision", "Peak", "Respond", "Accumulate")
    for kernel in vector_kernels():
        report = subprocess.check_output([KERNEL_PROGRAMS / f"kernel_{kernel}"], text=True)
        for line in report.splitlines():
            row(kernel, *line.split(" | "))


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--images", type=Path, action="append", help="race on these instead")
    parser.add_argument("--eeg", type=Path, help="add this file to the recordings")
    arguments = parser.parse_args()
    parts = arguments.parts or PARTS
    if not set(parts) <= set(PARTS):
        parser.error(f"the parts are {', '.join(PARTS)}")

    warnings.simplefilter("ignore")  # peers that are stopped early complain
    packages = ("numpy", "scikit-learn", "mne", "python-picard")
    peers = (f"{name} {version(name)}" for name in packages)
    print(f"{len(os.sched_getaffinity(0))} cores;", ", ".join(peers))
    with tempfile.TemporaryDirectory() as folder:
        if "race" in parts:
            for images in arguments.images or [PHOTOGRAPHS]:
                race(images, vector_kernels() or ["portable"], Path(folder))
        if "mixtures" in parts:
            separate_mixtures(Path(folder))
        if "large" in parts:
            time_mixtures(LARGE_SIZES, Path(folder))
        if "recordings" in parts:
            time_mixtures(SIZES, Path(folder))
            if arguments.eeg:
                time_eeg(arguments.eeg)
        if "live" in parts:
            follow_streams(Path(folder))
        if "kernels" in parts:
            time_kernels()
        if "photographs" in parts:
            compare_jobs(Path(folder))
        if "commands" in parts:
            time_commands(Path(folder))


if __name__ == "__main__":
    main()
