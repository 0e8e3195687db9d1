"""Every command, on small and large inputs."""

import os
import shutil
import subprocess
from functools import partial
from pathlib import Path

import numpy as np
from timing import PHOTOGRAPHS, PROGRAM, milliseconds, row, side_by_side, start_table

OBJECTIVES = ["cauchy", "abs", "exp", "skewness", "kurtosis", "squares"]

QUICK = [
    "whiten photos -o w.npz",
    "whiten photos --patches 400000 -o w10.npz",
    "whiten white8.npy -o w8.npz",
    "whiten white1024.npy -o w1024.npz",
    "whiten table.csv -o table.npz",
    "stream photos --whitening w.npz -o patches.npy",
    "stream photos --whitening w.npz --patches 1000000 -o million.npy",
    "learn white8.npy -o m8.npz",
    "learn white32.npy -o m32.npz",
    "learn white256.npy -o m256.npz",
    "learn white1024.npy --patches 100000 -o m1024.npz",
    "learn million.npy -o m.npz",
    "stream million.npy -o - | qcortex learn - -o m.npz",
    "learn patches.npy --threads 1 -o m.npz",
    "learn patches.npy --threads 16 -o m.npz",
    "learn patches.npy --bits weights=10 -o m.npz",
    *(f"learn photos --objective {name} -o m.npz" for name in OBJECTIVES),
    "learn photos --neurons 198 -o m198.npz",
    "encode white8.npy --model m8.npz -o codes.npy",
    "encode white1024.npy --model m1024.npz -o codes.npy",
    "export m.npz -o model.h",
    "demo -o out",
]
SLOW = ["compare photos -o out", "sweep photos -o out", "paper photos -o out"]


def write_inputs(scratch: Path) -> None:
    (scratch / "photos").symlink_to(PHOTOGRAPHS)
    random = np.random.default_rng(0)
    for inputs in (8, 32, 256, 1024):
        rotation = np.linalg.qr(random.normal(size=(inputs, inputs)))[0]
        sources = random.laplace(scale=0.5**0.5, size=(40_000, inputs))
        np.save(scratch / f"white{inputs}.npy", (sources @ rotation).astype("f4"))
    np.savetxt(scratch / "table.csv", random.laplace(size=(200_000, 32)), "%.6g", ",")


def time_commands(scratch: Path) -> None:
    write_inputs(scratch)
    environment = os.environ | {"PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"}

    def run(line: str) -> None:
        shutil.rmtree(scratch / "out", ignore_errors=True)  # or a sweep would go on from the last
        words = ["bash", "-o", "pipefail", "-c", f"qcortex {line}"]
        subprocess.run(words, cwd=scratch, env=environment, check=True, capture_output=True)

    start_table("Commands", "`qcortex` ...", "Time")
    for lines, rounds in ((QUICK, 3), (SLOW, 1)):
        for line in lines:
            seconds = side_by_side({line: partial(run, line)}, rounds)[line]
            row(f"`{line.rsplit(' -o ', 1)[0]}`", milliseconds(seconds))
