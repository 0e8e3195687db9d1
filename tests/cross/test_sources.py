"""The core in other people's builds. QCORTEX_ALL_BUILDS=1 tries every compiler, level and ABI."""

import json
import os
import subprocess
import zipfile
from itertools import product

import numpy as np
import pytest
from board_figures import sizes, symbols
from export_rig import CORE
from harness import ROOT, laplace_mixture, run

PLAIN = ROOT / "tests" / "cross" / "plain"
HARD_M4 = "-mcpu=cortex-m4 -mfloat-abi=hard -mfpu=fpv4-sp-d16"
# The flags, the board, the kernel that must follow, and the preset that has the same one.
TARGETS = {
    "m0+": ("-mcpu=cortex-m0plus", "microbit", "portable", "cortex-m0"),
    "m4-soft": ("-mcpu=cortex-m4 -mfloat-abi=soft", "mps2-an386", "smlad", "cortex-m4"),
    "m4-hard": (HARD_M4, "mps2-an386", "smlad", "cortex-m4"),
    "m55-soft": ("-mcpu=cortex-m55 -mfloat-abi=soft", "mps3-an547", "smlad", None),
    "m55-hard": ("-mcpu=cortex-m55 -mfloat-abi=hard", "mps3-an547", "helium", "cortex-m55"),
}
SAMPLE = [("gcc", "m4-hard", "-O0"), ("gcc", "m55-hard", "-O2"), ("clang", "m4-soft", "-O2")]
SAMPLE += [("clang", "m0+", "-Os")]
ALL = list(product(["gcc", "clang"], TARGETS, ["-O0", "-Os", "-O2"]))


def call(*words, **options):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done


@pytest.fixture(scope="module")
def packed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packed")
    call("cmake", f"-DOUTPUT={folder}", "-P", ROOT / "cmake" / "sources.cmake")
    return folder


def make_and_run(folder, packed, target, *settings):
    """What the image prints. An instruction takes 32 ns."""
    flags, board = TARGETS[target][:2]
    folder.mkdir(exist_ok=True)
    given = [f"SOURCES={packed / 'sources'}", f"BOARD={board}", f"CPU={flags}", *settings]
    call("make", f"-j{os.cpu_count()}", "-f", PLAIN / "Makefile", *given, cwd=folder)
    emulator = f"qemu-system-arm -M {board} -display none -monitor none -serial null -semihosting"
    words = [*emulator.split(), "-icount", "shift=5", "-kernel", folder / "image.elf"]
    return call(*words, timeout=600).stderr.split()


def preset_library(target):
    return f"CORE={ROOT / 'build' / 'cross' / TARGETS[target][3] / 'src' / CORE.name}"


@pytest.fixture(scope="module")
def host_states(packed):
    states = {}
    for size in (12, 99):
        options = ["-std=c++20", f"-DSIZE={size}", f"-I{packed / 'sources'}"]
        call("g++", *options, PLAIN / "main.cpp", CORE, "-o", packed / "host")
        states[size] = call(packed / "host").stderr.split()[1::2]
    return states


@pytest.mark.parametrize(
    ("compiler", "target", "level"), ALL if os.environ.get("QCORTEX_ALL_BUILDS") else SAMPLE
)
def test_a_plain_makefile_gives_the_right_kernel_and_the_hosts_bits(
    tmp_path, packed, host_states, compiler, target, level
):
    words = make_and_run(tmp_path, packed, target, f"COMPILER={compiler}", f"OPTIMISE={level}")
    assert words[0] == TARGETS[target][2]
    assert words[1::2] == host_states[12 if target == "m0+" else 99]
    if level == "-O2" and TARGETS[target][3]:
        own = make_and_run(tmp_path / "own", packed, target, "OPTIMISE=-O2", preset_library(target))
        ratios = [int(a, 16) / int(b, 16) for a, b in zip(words[2::2], own[2::2], strict=True)]
        print(f"{compiler} {target}: instructions over the preset's", np.round(ratios, 3))
        assert max(ratios) <= 1.05


def test_a_presets_library_links_into_a_hard_float_project(tmp_path, packed, host_states):
    words = make_and_run(tmp_path, packed, "m4-hard", "OPTIMISE=-O2", preset_library("m4-hard"))
    assert words[1::2] == host_states[99]


def test_cmake_follows_a_processor_given_as_a_compile_option(tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.25)\nproject(outer CXX)\n"
        f"add_compile_options(-mcpu=cortex-m4 -mthumb)\nadd_subdirectory([[{ROOT}]] qcortex)\n"
    )
    options = ["-DCMAKE_SYSTEM_NAME=Generic", "-DCMAKE_CXX_COMPILER=arm-none-eabi-g++"]
    options += ["-DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY"]
    call("cmake", "-S", tmp_path, "-B", tmp_path / "build", "-GNinja", *options)
    (engine,) = (
        line.split(":")[0]
        for line in call("ninja", "-t", "targets", "all", cwd=tmp_path / "build").stdout.split("\n")
        if "engines/q16.cpp.o" in line
    )
    assert " -O2 " in call("ninja", "-v", engine, cwd=tmp_path / "build").stdout
    assert "qcortex::smlad::" in call("arm-none-eabi-nm", "-C", tmp_path / "build" / engine).stdout


def test_kernels_for_different_processors_share_no_function():
    folders = list((CORE.parent / "CMakeFiles").glob("qcortex_rule_*.dir"))
    assert folders
    for folder in folders:
        kernel = folder.stem.removeprefix("qcortex_rule_")
        listing = call("nm", "-C", *folder.glob("engines/*.o")).stdout.splitlines()
        functions = [line for line in listing if line[17:18] in ("T", "W")]
        assert functions
        assert kernel == "portable" or [name for name in functions if kernel not in name] == []


def test_the_memory_bound_is_tight_on_a_processor_that_is_not_arm(packed):
    source = '#include "qcortex.h"\n_Static_assert(QCORTEX_MEMORY(8, 8) < 7000, "");'
    options = ["--target=riscv32", "-ffreestanding", "-fsyntax-only", f"-I{packed / 'sources'}"]
    call("clang", *options, "-xc", "-", input=source)


def test_frozen_encoding_of_8_channels_is_small_and_quick(tmp_path, packed):
    np.save(tmp_path / "raw.npy", np.round(300 * laplace_mixture(8, 8000)[0]))
    run("whiten", tmp_path / "raw.npy", "-o", tmp_path / "pca.npz")
    raw = [tmp_path / "raw.npy", "--whitening", tmp_path / "pca.npz"]
    run("learn", *raw, "--patches", 8000, "-o", tmp_path / "model.npz")
    run("export", tmp_path / "model.npz", "--frozen", "-o", tmp_path / "model.h")
    main = [f"MAIN={PLAIN / 'frozen.cpp'}", "OPTIMISE=-O2 -I.", preset_library("m4-soft")]
    ticks, *codes = (int(word, 16) for word in make_and_run(tmp_path, packed, "m4-soft", *main))

    model = np.load(tmp_path / "model.npz")
    white = model["pca_whitening"] @ (100 * np.arange(8) - 300 - model["pca_mean"])
    assert np.allclose(np.uint32(codes).view("i4") / 2**16, model["weights"] @ white, atol=2**-16)
    image = tmp_path / "image.elf"
    call("arm-none-eabi-objcopy", "-O", "binary", image, image.with_suffix(".bin"))
    instructions = ticks / 25e6 / 32e-9 / 1000
    print(f"{instructions:.0f} instructions a sample;", sizes(image))
    assert instructions <= 500
    assert 0 < sizes(image).core <= 2048
    assert sizes(image).static_ram == 0
    assert not [name for name in symbols(image) if "Layer" in name or "patterns" in name]


# An Arduino platform as small as the example needs, for a board that QEMU has.
ARDUINO_H = """
#include <stdint.h>
#include "probe.hpp"
inline long random(long least, long beyond) {
  static uint32_t state = 1;
  state = state * 1664525 + 1013904223;
  return least + (long)((uint64_t)state * (beyond - least) >> 32);
}
inline long random(long beyond) { return random(0, beyond); }
inline struct {
  void begin(long) {}
  void print(const char* text) { ::print(text); }
  void print(double value) { ::print((uint32_t)(int32_t)(value * 1000)); }
  void println(const char* text) { ::print(text); }
} Serial;
void setup(), loop();
int main() { setup(); for (int i = 0; i < 30; ++i) loop(); finish(0); }
"""
PLATFORM = """
name=Test
version=1.0.0
gcc=arm-none-eabi-g++ {cpu} -std=gnu++20 -Os -fno-exceptions -fno-rtti -I{root} -I{plain}
gcc.core={{gcc}} -ffunction-sections -fdata-sections {{includes}} "{{source_file}}"
recipe.cpp.o.pattern={{gcc.core}} -c -o "{{object_file}}"
recipe.preproc.macros={{gcc.core}} -w -x c++ -E -CC -o "{{preprocessed_file_path}}"
recipe.ar.pattern=arm-none-eabi-ar rcs "{{archive_file_path}}" "{{object_file}}"
recipe.c.combine.pattern={{gcc}} -fno-builtin {{object_files}} {board}/cortex_m/startup.cpp \
{board}/cortex_m/memory_functions.cpp {plain}/runtime.cpp -nostdlib -Wl,--gc-sections -lgcc \
-T{board}/mps2-an386/memory.ld -T{board}/cortex_m/sections.ld -o "{{build.path}}/image.elf"
tools.ctags.pattern=arduino-ctags -u --language-force=c++ -f - --c++-kinds=svpf \
--fields=KSTtzns --line-directives "{{source_file}}"
"""


def test_arduinos_builder_takes_the_library_and_its_example_separates(tmp_path, packed):
    zipfile.ZipFile(packed / "qcortex-arduino.zip").extractall(tmp_path / "libraries")
    library = tmp_path / "libraries" / "qcortex"
    manifest = json.loads((library / "library.json").read_text())
    assert f"version={manifest['version']}\n" in (library / "library.properties").read_text()
    assert manifest["version"] in run("--version").stdout.decode()

    platform = tmp_path / "hardware" / "test" / "arm"
    (platform / "cores" / "test").mkdir(parents=True)
    (platform / "cores" / "test" / "Arduino.h").write_text(ARDUINO_H)
    (platform / "boards.txt").write_text("m4.name=M4\nm4.build.core=test\nm4.build.board=M4\n")
    paths = {"root": ROOT, "plain": PLAIN, "board": ROOT / "firmware_model" / "boards"}
    (platform / "platform.txt").write_text(PLATFORM.format(cpu=f"-mthumb {HARD_M4}", **paths))
    (tmp_path / "out").mkdir()
    folders = ["-hardware", "hardware", "-tools", "hardware", "-libraries", "libraries"]
    sketch = library / "examples" / "Unmix" / "Unmix.ino"
    options = [*folders, "-fqbn", "test:arm:m4", "-build-path", tmp_path / "out"]
    call("arduino-builder", *options, sketch, cwd=tmp_path)

    emulator = "qemu-system-arm -M mps2-an386 -display none -monitor none -serial null -semihosting"
    words = call(*emulator.split(), "-kernel", tmp_path / "out" / "image.elf", timeout=600).stderr
    weights = np.uint32([int(word, 16) for word in words.split()[-4:]]).view("i4") / 1000
    found = abs(weights.reshape(2, 2) @ [[0.8, -0.6], [0.6, 0.8]])
    assert np.allclose(np.sort(found), [[0, 1], [0, 1]], atol=0.03)
