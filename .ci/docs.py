#!/usr/bin/env python3
"""Run the ```sh blocks of Markdown pages.

A page's blocks run in order, in one shell, in a throwaway copy of the built checkout. `qcortex` is
on the PATH and photos/ holds the sample photographs. `./run` leads back to the real checkout, so
that nothing is compiled twice.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import textwrap
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BLOCK = re.compile(r"^ *```sh\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
LINKED = ["run", "build/qcortex", "build/firmware", "build/sources"]
SECONDS_PER_PAGE = 900


def copy_checkout(folder: Path) -> None:
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.check_output(listing, cwd=ROOT, text=True).split("\0")[:-1]
    for name in {*names, *LINKED}:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if name in LINKED:
            (folder / name).symlink_to(ROOT / name)
        else:
            shutil.copy(ROOT / name, folder / name)
    shutil.copytree(
        ROOT / "data" / "photographs", folder / "photos", ignore=shutil.ignore_patterns("*.md")
    )


def passes(page: Path) -> bool:
    blocks = [textwrap.dedent(block) for block in BLOCK.findall(page.read_text())]
    start = time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        copy_checkout(Path(folder))
        done = subprocess.run(
            ["timeout", str(SECONDS_PER_PAGE), "bash", "-exo", "pipefail", "-c", "".join(blocks)],
            cwd=folder,
            env=os.environ | {"PATH": f"{ROOT / 'build'}:{os.environ['PATH']}"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
    if done.returncode != 0:
        print(done.stdout.decode(errors="replace"))
    outcome = f"FAILED with status {done.returncode}" if done.returncode else "ok"
    print(f"{page}: {len(blocks)} blocks, {time.monotonic() - start:.0f} s, {outcome}", flush=True)
    return done.returncode == 0


if __name__ == "__main__":
    failures = sum(not passes(Path(name)) for name in sys.argv[1:])
    sys.exit(failures > 0)
