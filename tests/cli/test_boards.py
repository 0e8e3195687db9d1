"""`learn` on a device: the sensor model, emulated boards and a serial line."""

import itertools
import os
import random
import select
import shutil
import signal
import subprocess
import termios
import time
from pathlib import Path

import numpy as np
import pytest
from board_rig import SerialBoard, learn, needs, open_terminal, same_as_host, white_file
from harness import PHOTOGRAPHS, PROGRAM, command, refusal


@pytest.fixture
def job(tmp_path):
    return [white_file(tmp_path, 8), "--window", 100, "--patches", 1050]


def refused(folder, *words, **options):
    message = refusal("learn", *words, "-o", folder / "refused.npz", **options)
    assert not (folder / "refused.npz").exists()
    return message


def test_a_sensor_that_the_device_keeps_up_with_changes_nothing(tmp_path, job):
    figures = same_as_host(tmp_path, job, ["--sensor-rate", 1000, "--device-speed", 1e6])
    assert figures["dropped_patches"] == 0
    # An update plays 8 vectors back to 8 neurons at least twice: 2 x 8 x 8 x 8 x 2 products.
    assert figures["longest_stall_seconds"] >= 2048 / 1e6
    assert 2 < figures["fifo_high_water"] < figures["fifo_capacity"]


@pytest.mark.parametrize("policy", ["drop-newest", "drop-oldest", "wait"])
def test_a_fast_sensor_overflows_and_every_patch_is_accounted_for(tmp_path, job, policy):
    sensor = ["--sensor-rate", 20000, "--device-speed", 1e6, "--fifo", 16, "--overflow", policy]
    figures, _ = learn(tmp_path, *job, *sensor)
    assert figures["fifo_high_water"] == 16
    assert figures["fifo_overflows"] > 0
    assert (figures["dropped_patches"] == 0) == (policy == "wait")
    assert figures["patches"] + figures["dropped_patches"] == 1050


def test_whitening_on_the_device_gives_the_hosts_first_update(tmp_path):
    job = [PHOTOGRAPHS, "--components", 12, "--window", 500, "--patches", 500]
    weights = []
    for words in (["--patches", 0], job[-2:], [*job[-2:], "--raw-scale", 4095]):
        learn(tmp_path, *job[:-2], *words)
        weights.append(np.load(tmp_path / "model.npz")["weights"])
    start, host, device = weights
    assert np.linalg.norm(device - host) < 0.3 * np.linalg.norm(start - host)
    assert "16 bits" in refused(tmp_path, *job, "--raw-scale", 1e6)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--board", "abacus"], "unknown board 'abacus'"),
        (["--board", "microbit", "--firmware", "absent.elf"], "no firmware image"),
        (["--board", "microbit", "--port", "line"], "not both"),
        (["--board", "microbit", "--precision", "float"], "integers only"),
        (["--overflow", "wait"], "needs --sensor-rate"),
        (["--raw-scale", 255], "needs a whitening"),
        (["--port", "absent"], "cannot open absent"),
        (["--port", "/dev/null"], "not a serial device"),
    ],
)
def test_bad_usage_names_its_cause(tmp_path, job, words, cause):
    assert cause in refused(tmp_path, *job, *words, cwd=tmp_path)


def test_a_missing_image_says_how_to_build_it(tmp_path, job):
    words = [shutil.copy(PROGRAM, tmp_path), "learn", *job, "--board", "microbit", "-o", "m.npz"]
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 2
    assert "./run firmware" in done.stderr


def test_a_missing_emulator_names_its_package(tmp_path, job):
    board = ["--board", "microbit", "--firmware", job[0]]
    message = refused(tmp_path, *job, *board, env={**os.environ, "PATH": str(tmp_path)})
    assert "install Debian's qemu-system-arm" in message


def test_a_line_with_no_board_times_out(tmp_path, job):
    ends = open_terminal()
    message = refused(tmp_path, *job, "--port", os.ttyname(ends[1]), "--timeout", 0.2)
    for end in ends:
        os.close(end)
    assert "did not answer" in message


@needs("microbit")
def test_a_network_too_large_for_the_board_is_refused(tmp_path):
    assert "too large" in refused(tmp_path, white_file(tmp_path, 40), "--board", "microbit")


@needs("mps2-an386")
def test_a_board_resumes_from_the_host_inside_a_window(tmp_path, job):
    learn(tmp_path, job[0], "--window", 100, "--patches", 450)
    half = (tmp_path / "model.npz").rename(tmp_path / "half.npz")
    more = [job[0], "--resume", half, "--patches", 1050]
    assert same_as_host(tmp_path, more, ["--board", "mps2-an386"])["instructions_per_patch"] > 0


@needs("mps2-an386")
def test_a_board_times_the_sensor_by_its_own_clock_and_repeats_itself(tmp_path, job):
    sensor = [*job, "--board", "mps2-an386", "--fifo", 8, "--sensor-rate"]
    assert learn(tmp_path, *sensor, 100)[0]["dropped_patches"] == 0
    figures, state = learn(tmp_path, *sensor, 100_000)
    assert figures["dropped_patches"] > 0
    assert learn(tmp_path, *sensor, 100_000)[1] == state


@needs("mps2-an386")
def test_the_emulator_ends_with_a_killed_program(tmp_path, job):
    words = ["learn", job[0], "--patches", 10**9, "--board", "mps2-an386", "-o", tmp_path / "m.npz"]
    with subprocess.Popen(command(*words)) as program:
        children = Path(f"/proc/{program.pid}/task/{program.pid}/children")
        while not children.read_text():
            assert program.poll() is None
            time.sleep(0.01)
        emulator = os.pidfd_open(int(children.read_text()))
        program.send_signal(signal.SIGKILL)
    assert select.select([emulator], [], [], 60)[0]
    os.close(emulator)


@needs("netduinoplus2")
def test_damaged_frames_on_a_serial_line_change_nothing(tmp_path, job):
    data, answers, dice = itertools.count(1), itertools.count(1), random.Random(1)

    def damage(frame):
        """One in 49 of the long frames, which must come again, and one in 49 of the short."""
        damaged = bytearray(frame)
        if next(data if len(frame) > 100 else answers) % 49 == 0:
            damaged[dice.randrange(len(frame))] ^= 1 << dice.randrange(8)
        return damaged

    longer = [*job[:-1], 10_000]
    with SerialBoard("netduinoplus2", damage) as board:
        figures = same_as_host(tmp_path, longer, ["--port", board.device])
    assert figures["board"] == "netduinoplus2"
    assert figures["retransmissions"] >= 3


@needs("microbit")
def test_the_rate_of_a_board_is_found(tmp_path, job):
    with SerialBoard("microbit") as board:

        def at_its_rate(frame):
            return frame if termios.tcgetattr(board.slave)[4] == termios.B115200 else b""

        board.tamper = at_its_rate
        same_as_host(tmp_path, job, ["--port", board.device])
        wrong = ["--port", board.device, "--baud", 921600, "--timeout", 0.3]
        assert "--baud" in refused(tmp_path, *job, *wrong)


@needs("microbit")
def test_a_board_that_falls_silent_is_reported_and_its_flash_has_the_state(tmp_path, job):
    numbers = itertools.count()
    with SerialBoard("microbit") as board:
        line = ["--port", board.device]
        learn(tmp_path, *job[:-1], 0, *line)  # waits for the emulator to start
        board.tamper = lambda frame: frame if next(numbers) < 90 else b""
        stored = [*job, *line, "--flash-every", 1, "--fifo", 10, "--timeout", 4]
        assert "stopped answering" in refusal("learn", *stored, "-o", tmp_path / "lost.npz")

        board.tamper = lambda frame: frame
        assert 0 < learn(tmp_path, *job[:-1], 0, *line, "--from-flash")[0]["patches"] < 1050
        same_as_host(tmp_path, job, [*line, "--from-flash"])
