"""Builds and runs examples/firmware/main.c on the host, and cuts raw patches for it."""

import subprocess

import numpy as np
from harness import PHOTOGRAPHS, PROGRAM, ROOT
from PIL import Image

EXAMPLE = ROOT / "examples" / "firmware"
CORE = PROGRAM.parent / "src" / "libqcortex_core.a"
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror", f"-I{ROOT / 'include'}"]
HOST_PORT = """
#include <stdio.h>
#include <stdlib.h>
#include "port.h"
static FILE *patches, *codes, *state;
void port_start(void) {
  patches = fopen("patches.raw", "rb");
  codes = fopen("codes.raw", "wb");
  state = fopen("state.raw", "wb");
}
int port_read_patch(void* raw, size_t size) { return fread(raw, size, 1, patches); }
void port_send_codes(const void* responses, size_t size) { fwrite(responses, size, 1, codes); }
int port_write_state(void* context, const void* bytes, size_t size) {
  (void)context;
  return fwrite(bytes, 1, size, state) == size;
}
void port_stop(int status) { exit(status); }
"""


def run_c(folder, source, *others, stdin=b""):
    """Compile `source` as C99 beside model.h, link it with the core, and return its output."""
    (folder / "program.c").write_text(source)
    build = ["gcc", "-std=c99", *STRICT, "-I.", f"-I{EXAMPLE}", "program.c", *others, CORE]
    subprocess.run([*build, "-o", "program"], cwd=folder, check=True)
    return subprocess.check_output(["./program"], cwd=folder, input=stdin)


def example_results(folder):
    return (folder / "codes.raw").read_bytes(), (folder / "state.raw").read_bytes()


def example_on_host(folder):
    run_c(folder, HOST_PORT, EXAMPLE / "main.c")
    return example_results(folder)


def raw_patches(side, count, seed=0):
    """8-bit patches of the sample photographs, one to a row."""
    rng = np.random.default_rng(seed)
    images = [
        np.asarray(Image.open(path).convert("L")) for path in sorted(PHOTOGRAPHS.glob("*.png"))
    ]
    views = [np.lib.stride_tricks.sliding_window_view(image, (side, side)) for image in images]
    chosen = (views[index] for index in rng.integers(len(views), size=count))
    patches = [view[rng.integers(view.shape[0]), rng.integers(view.shape[1])] for view in chosen]
    return np.array(patches).reshape(count, -1)
