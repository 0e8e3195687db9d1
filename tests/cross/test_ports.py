"""What the ports write to registers that QEMU does not model, as its log shows."""

import re
import subprocess

from board_figures import IMAGES


def start_up(board, folder, *log):
    """QEMU's log until the firmware has sent its first frame."""
    line = ["-serial", "stdio"] if board == "netduinoplus2" else ["-semihosting"]
    words = ["qemu-system-arm", "-M", board, "-display", "none", "-nodefaults", *line, *log]
    words += ["-D", folder / "log", "-kernel", IMAGES / f"{board}.elf"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(words, **pipes) as emulator:
        assert emulator.stdout.read(1) == b"{"
        emulator.kill()
    return (folder / "log").read_text()


def test_the_f405_uses_pb6_and_pb7_starts_tim2_and_stays_open_to_a_probe(tmp_path):
    log = start_up("netduinoplus2", tmp_path, "-d", "unimp")
    pattern = r"(\w+): unimplemented device write \(size 4, offset (\w+), value (\w+)\)"
    writes = {(name, int(at, 16)): int(value, 16) for name, at, value in re.findall(pattern, log)}
    assert writes["GPIOB", 0x20] == 0x77 << 24  # alternate function 7
    assert writes["GPIOB", 0x00] == 0b1010 << 12
    assert "GPIOA" not in log
    assert writes["RCC", 0x40] & 1  # TIM2's clock
    assert "Write of unassigned area of PPB: offset 0x42004" in log  # DBGMCU_CR


def test_the_m55_turns_its_loop_cache_on(tmp_path):
    log = start_up("mps3-an547", tmp_path, "-trace", "nvic_sysreg_write")
    (ccr,) = re.findall(r"addr 0xd14 data (\w+)", log)
    assert int(ccr, 16) & 1 << 19
