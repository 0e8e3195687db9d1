"""Running the program, timing work, and printing tables."""

import json
import statistics
import subprocess
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
PROGRAM = ROOT / "build" / "qcortex"
PHOTOGRAPHS = ROOT / "data" / "photographs"

Work = Callable[[], object]


def qcortex(*words: object) -> Any:
    """Run the program and return its summary."""
    command = [str(PROGRAM), *map(str, words), "--json"]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def side_by_side(works: dict[str, Work], rounds: int = 5) -> dict[str, float]:
    """Median seconds of each. They take turns, so that a slow moment hits them alike."""
    seconds: dict[str, list[float]] = {name: [] for name in works}
    for _ in range(rounds):
        for name, work in works.items():
            time.sleep(0.25)  # until the BLAS threads of the last turn have stopped spinning
            start = time.perf_counter()
            work()
            seconds[name].append(time.perf_counter() - start)
    return {name: statistics.median(values) for name, values in seconds.items()}


def start_table(title: str, *headings: str) -> None:
    print(f"\n## {title}\n")
    row(*headings)
    row(*["---"] * len(headings))


def row(*cells: object) -> None:
    texts: Iterable[str] = (str(cell).replace("|", r"\|") for cell in cells)
    print("|", " | ".join(texts), "|", flush=True)


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.{1 if seconds < 0.02 else 0}f} ms"
