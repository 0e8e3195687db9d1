"""Every ARM target against the host. scripts/cross-test builds what these need, and runs them."""

import re
import subprocess

import numpy as np
import pytest
from board_figures import (
    ENGINES,
    IMAGES,
    PROCESSORS,
    image,
    instructions,
    sizes,
    symbols,
    update_instructions,
)
from board_rig import learn, same_as_host, white_file
from harness import PHOTOGRAPHS, ROOT

LINUX_KERNELS = {"aarch64": ["neon_dot", "neon", "portable"], "armhf": ["neon", "portable"]}
RULES = [
    *(["--objective", name] for name in ("abs", "exp", "skewness", "kurtosis", "squares")),
    [],
    ["--precision", "q8"],
    ["--decorrelation", "penalty", "--neurons", 14],
    ["--bits", "weights=12", "--bits", "traces=20", "--rounding", "stochastic"],
]
FORBIDDEN = re.compile(
    r"alloc\b|alloc_r|^_?free|sbrk|operator (new|delete)"  # heap
    r"|__cxa_|_Unwind|unwind_cpp|personality|throw|terminate"  # exceptions
    r"|__aeabi_(c?[dfh]|u?[il]2[dfh])|^__\w+[sd]f([sd]i|\d)?$|^(sqrt|exp|log|pow)f?$"  # floats
)


def devices():
    for board in PROCESSORS:
        yield pytest.param(["--board", board], id=board)
    for board, kernels in LINUX_KERNELS.items():
        for kernel in kernels:
            yield pytest.param(["--board", board, "--kernel", kernel], id=f"{board}-{kernel}")


def check_stack(figures):
    if figures["board"] in PROCESSORS:
        reserved = sizes(IMAGES / f"{figures['board']}.elf").stack_reserved
        assert figures["stack_bytes"] + 256 <= reserved


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: " ".join(map(str, rule)))
@pytest.mark.parametrize("device", devices())
def test_every_rule_ends_with_the_hosts_state(tmp_path, device, rule):
    job = [white_file(tmp_path, 11), *rule, "--window", 70, "--patches", 300]
    figures = same_as_host(tmp_path, job, device)
    assert figures["updates"] == 4
    check_stack(figures)


@pytest.mark.parametrize("precision", ["q16", "q8"])
@pytest.mark.parametrize("device", [d for d in devices() if d.id not in ("microbit", "mps2-an500")])
def test_the_full_network_ends_with_the_hosts_state(tmp_path, device, precision):
    job = [white_file(tmp_path, 99), "--precision", precision, "--window", 100, "--patches", 330]
    figures = same_as_host(tmp_path, job, device)
    assert figures["updates"] == 3
    assert figures["fifo_capacity"] >= 16
    check_stack(figures)


@pytest.mark.parametrize("board", [*PROCESSORS, *LINUX_KERNELS])
def test_raw_patches_are_whitened_as_on_the_host(tmp_path, board):
    job = [PHOTOGRAPHS, "--components", 9, "--raw-scale", 255, "--window", 40, "--patches", 100]
    job += ["--patch-size", 10 if board == "microbit" else 30]  # its RAM must hold the whitening
    check_stack(same_as_host(tmp_path, job, ["--board", board]))


@pytest.mark.parametrize("engine", ENGINES)
def test_an_image_with_one_engine_runs_it(tmp_path, engine):
    job = [white_file(tmp_path, 11), *ENGINES[engine], "--window", 70, "--patches", 150]
    device = ["--board", "netduinoplus2", "--firmware", image("netduinoplus2", engine)]
    same_as_host(tmp_path, job, device)


@pytest.mark.parametrize(
    ("board", "engine", "limit"),
    [
        ("mps2-an386", "q16", 21_000),
        ("mps2-an386", "q8", 19_000),
        ("mps3-an547", "q16", 7_100),
        ("mps3-an547", "q8", 4_500),
    ],
)
def test_instructions_per_patch(board, engine, limit):
    assert instructions(board, engine) <= limit


def test_the_update_of_a_small_layer():
    assert update_instructions("mps2-an386", 8, alike=False) <= 25_000


def test_a_fifo_of_the_manuals_size_loses_nothing_in_the_worst_update(tmp_path):
    page = (ROOT / "docs" / "boards.md").read_text()
    stated = int(re.search(r"Cortex-M4 \| 32 x 32 \|.*\| ([\d,]+) \|", page)[1].replace(",", ""))
    assert 0.9 * stated <= update_instructions("mps2-an386", 32, alike=True) <= 1.03 * stated

    np.save(tmp_path / "alike.npy", np.full((32, 32), 32**-0.5))
    job = [white_file(tmp_path, 32), "--weights", tmp_path / "alike.npy", "--window", 1000]
    job += ["--patches", 2000, "--board", "mps2-an386", "--sensor-rate", 1000, "--fifo"]
    places = round(1000 * (stated + 16 * 5000) / 25e6) + 16
    assert learn(tmp_path, *job, places)[0]["dropped_patches"] == 0
    assert learn(tmp_path, *job, places // 2)[0]["dropped_patches"] > 0


@pytest.mark.parametrize("engine", ["q16", "q8"])
@pytest.mark.parametrize("board", PROCESSORS)
def test_the_core_fits_16_kb(request, board, engine):
    if (PROCESSORS[board], engine) == ("M55", "q8"):
        request.applymarker(pytest.mark.xfail(strict=True, reason="it is over: see boards.md"))
    assert 0 < sizes(image(board, engine)).core <= 16 * 1024


def test_the_m55s_q8_core_grows_no_further():
    assert sizes(image("mps3-an547", "q8")).core <= 21 * 1024


def test_the_symbol_check_knows_what_it_seeks():
    names = "malloc _malloc_r free _sbrk __cxa_throw __aeabi_unwind_cpp_pr0 __aeabi_dmul "
    names += "__aeabi_i2f __aeabi_ul2d __addsf3 __fixdfsi __floatsidf sqrtf"
    assert all(map(FORBIDDEN.search, [*names.split(), "operator new(unsigned int)"]))


@pytest.mark.parametrize("board", PROCESSORS)
def test_no_image_has_a_heap_exceptions_or_floating_point(board):
    for elf in [IMAGES / f"{board}.elf", *(image(board, engine) for engine in ENGINES)]:
        names = symbols(elf)
        assert "main" in names
        assert [name for name in names if FORBIDDEN.search(name)] == []


@pytest.mark.parametrize("board", PROCESSORS)
def test_no_floating_point_instruction_and_no_semihosting_on_a_uart_board(board):
    dump = ["arm-none-eabi-objdump", "-d", "--no-show-raw-insn", IMAGES / f"{board}.elf"]
    mnemonics = set(re.findall(r":\t(\S+)", subprocess.check_output(dump, text=True)))
    assert [name for name in mnemonics if re.search(r"\.f(16|32|64)", name)] == []
    assert ("bkpt" in mnemonics) == (board in ("mps2-an386", "mps2-an505", "mps3-an547"))
