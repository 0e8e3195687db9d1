"""The Cortex-M kernels and the example firmware against the host. scripts/cross-test runs these."""

import subprocess

import pytest
from export_rig import CORE, EXAMPLE, example_on_host, example_results, raw_patches
from harness import PHOTOGRAPHS, ROOT, run

DIGEST = ROOT / "tests" / "cross" / "kernel_digest.cpp"
DIGEST_PROJECT = f"""
cmake_minimum_required(VERSION 3.25)
project(digest LANGUAGES CXX)
add_library(qcortex::core STATIC IMPORTED)
set_target_properties(qcortex::core PROPERTIES IMPORTED_LOCATION ${{CORE}}
  INTERFACE_INCLUDE_DIRECTORIES [[{ROOT}/include;{ROOT}/src]] INTERFACE_COMPILE_FEATURES cxx_std_20)
include([[{ROOT}/firmware_model/boards/image.cmake]])
qcortex_image(digest ${{BOARD}} [[{DIGEST}]])
"""


def build(source, folder, processor, *options):
    toolchain = ROOT / "cmake" / "toolchains" / f"{processor}.cmake"
    configure = ["cmake", "-S", source, "-B", folder, "-G", "Ninja", "--toolchain", toolchain]
    subprocess.run([*configure, "-DCMAKE_BUILD_TYPE=MinSizeRel", *options], check=True)
    subprocess.run(["cmake", "--build", folder], check=True)


def printed(command, folder):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr[-200:]
    return done.stderr.split()


def emulate(board, elf, folder):
    quiet = ["-display", "none", "-monitor", "none", "-serial", "null"]
    return printed(["qemu-system-arm", "-M", board, *quiet, "-semihosting", "-kernel", elf], folder)


@pytest.fixture(scope="module")
def host_digests(tmp_path_factory):
    folder = tmp_path_factory.mktemp("host")
    options = [
        "-std=c++20",
        "-O1",
        "-DQCORTEX_KERNEL=portable",
        f"-I{ROOT}/include",
        f"-I{ROOT}/src",
    ]
    compile_ = ["g++", *options, DIGEST, CORE, "-o", "digest"]
    subprocess.run(compile_, cwd=folder, check=True)
    digests = printed(["./digest"], folder)
    assert len(set(digests)) > 600
    return digests


@pytest.mark.parametrize(
    ("processor", "board"), [("cortex-m4", "mps2-an386"), ("cortex-m55", "mps3-an547")]
)
def test_kernels_give_the_hosts_bits_and_stay_in_bounds(tmp_path, host_digests, processor, board):
    (tmp_path / "CMakeLists.txt").write_text(DIGEST_PROJECT)
    core = ROOT / "build" / "cross" / processor / "src" / CORE.name
    build(tmp_path, tmp_path / "build", processor, f"-DBOARD={board}", f"-DCORE={core}")
    assert emulate(board, tmp_path / "build" / "digest.elf", tmp_path) == host_digests


@pytest.mark.parametrize(
    ("processor", "board", "side", "options"),
    [
        ("cortex-m0", "microbit", 6, ["--components", 16]),
        ("cortex-m4", "netduinoplus2", 30, []),
        ("cortex-m55", "mps3-an547", 30, ["--precision", "q8"]),
    ],
)
def test_the_example_gives_the_hosts_codes_and_state(tmp_path, processor, board, side, options):
    run("learn", PHOTOGRAPHS, "--patch-size", side, *options, "-o", tmp_path / "model.npz")
    run("export", tmp_path / "model.npz", "-o", tmp_path / "model.h")
    raw_patches(side, 1100).tofile(tmp_path / "patches.raw")
    build(EXAMPLE, tmp_path / "build", processor, f"-DBOARD={board}", f"-DMODEL_DIR={tmp_path}")
    elf = tmp_path / "build" / "example.elf"
    emulate(board, elf, tmp_path)
    on_board = example_results(tmp_path)
    assert on_board == example_on_host(tmp_path)

    symbols = subprocess.check_output(["arm-none-eabi-nm", "-C", elf], text=True)
    linked = {name for name in ("q16", "q8", "general") if f"{name}_engine(" in symbols}
    assert linked == {"q8" if "q8" in options else "q16"}
    assert "General" not in symbols
