#!/usr/bin/env python3
"""Measures the boards under QEMU, and rewrites the tables of docs/boards.md.

Run scripts/cross-test first, which builds the program and every image.
"""

import json
import re
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

ROOT = Path(__file__).resolve().parents[1]
IMAGES = ROOT / "build" / "firmware"
PROCESSORS = {
    "microbit": "M0",
    "netduinoplus2": "M4",
    "mps2-an386": "M4",
    "mps2-an500": "M7",
    "mps2-an505": "M33",
    "mps3-an547": "M55",
}
ENGINES: dict[str, list[str]] = {
    "q16": [],
    "q8": ["--precision", "q8"],
    "general": ["--decorrelation", "penalty"],
}
FULL_SIZE = 99
CLOCKS = {"microbit": 16e6, "mps2-an386": 25e6, "mps3-an547": 32e6}
UPDATES = [("microbit", 8), *product(["mps2-an386", "mps3-an547"], [8, 32, FULL_SIZE])]


@dataclass
class Sizes:
    core: int
    flash: int
    static_ram: int
    stack_reserved: int


def image(board: str, engine: str) -> Path:
    return IMAGES / f"{board}-{engine}.elf"


def symbols(elf: Path) -> dict[str, int]:
    listing = subprocess.check_output(["arm-none-eabi-nm", "-C", "--defined-only", elf], text=True)
    rows = (line.split(maxsplit=2) for line in listing.splitlines())
    return {name: int(address, 16) for address, _, name in rows}


def sizes(elf: Path) -> Sizes:
    at = symbols(elf)
    return Sizes(
        core=at["core_end"] - at["core_start"],
        flash=elf.with_suffix(".bin").stat().st_size,
        static_ram=at["bss_end"] - at["data_start"],
        stack_reserved=at["stack_end"] - at["stack_start"],
    )


def learn(*words: object) -> dict[str, Any]:
    """The summary of learning from the sample photographs."""
    with tempfile.TemporaryDirectory() as folder:
        command = [ROOT / "build" / "qcortex", "learn", ROOT / "data" / "photographs", *words]
        command += ["-o", Path(folder) / "model.npz", "--json"]
        done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    if done.returncode != 0:
        raise RuntimeError(done.stderr)
    summary: dict[str, Any] = json.loads(done.stdout)
    return summary


def instructions(board: str, engine: str, windows: int = 10) -> int:
    """Per patch, with the default settings, over whole windows."""
    window = learn(*ENGINES[engine], "--patches", 1)["settings"]["window"]
    summary = learn(*ENGINES[engine], "--board", board, "--patches", windows * window)
    return int(summary["instructions_per_patch"])


def memory_row(board: str, engine: str) -> list[object]:
    size = 16 if board == "microbit" else FULL_SIZE
    elf = image(board, engine)
    used = learn(
        *ENGINES[engine],
        *("--components", size, "--window", 50, "--patches", 100),
        *("--board", board, "--firmware", elf),
    )
    fixed = sizes(elf)
    ram = used["learner_bytes"] + used["buffer_bytes"] + fixed.static_ram + fixed.stack_reserved
    figures = [fixed.core, fixed.flash, used["learner_bytes"], used["fifo_capacity"]]
    return [f"`{board}`", f"`{engine}`", f"{size} x {size}", *figures, used["stack_bytes"], ram]


def table(heads: list[str], rows: list[list[object]]) -> str:
    cells = [[f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in row] for row in rows]
    rule = ["---:" if isinstance(cell, int) else "---" for cell in rows[0]]
    return "".join(f"| {' | '.join(row)} |\n" for row in [heads, rule, *cells])


def speed_row(board: str) -> list[object]:
    counts = [instructions(board, engine) for engine in ("q16", "q8")]
    return [f"Cortex-{PROCESSORS[board]}", f"`{board}`", *counts]


def update_instructions(board: str, size: int, alike: bool) -> int:
    """Of the longest update, and the patch before it."""
    with tempfile.TemporaryDirectory() as folder:
        start: list[object] = ["--patches", 5 * 200]
        if alike:
            np.save(Path(folder) / "alike.npy", np.full((size, size), size**-0.5))
            start = ["--weights", Path(folder) / "alike.npy", "--patches", 200]
        sensor = ["--board", board, "--sensor-rate", 0.01]
        summary = learn("--components", size, "--window", 200, *start, *sensor)
    return int(round(summary["longest_stall_seconds"] * CLOCKS[board], -3))


def update_row(board: str, size: int) -> list[object]:
    counts = [update_instructions(board, size, alike) for alike in (False, True)]
    return [f"Cortex-{PROCESSORS[board]}", f"{size} x {size}", *counts]


def main() -> None:
    with ThreadPoolExecutor(4) as pool:
        speeds = pool.map(speed_row, ["mps2-an386", "mps2-an505", "mps3-an547"])
        rows = pool.map(lambda pair: memory_row(*pair), product(PROCESSORS, ENGINES))
        updates = pool.map(lambda pair: update_row(*pair), UPDATES)
    heads = ["Image", "Engine", "Network", "Core", "Flash", "Learner", "FIFO", "Stack", "RAM"]
    memory = table(heads, list(rows))
    speed = table(["Processor", "Board", "`q16`", "`q8`"], list(speeds))
    update = table(["Update on", "Network", "Usual", "Worst"], list(updates))
    page = ROOT / "docs" / "boards.md"
    text = page.read_text()
    for new in (memory, speed, update):
        first_head = re.escape(new[: new.index("|", 1) + 1])
        text = re.sub(rf"^{first_head}.*\n(\|.*\n)+", new, text, flags=re.MULTILINE)
        print(new)
    page.write_text(text)


if __name__ == "__main__":
    main()
