"""What the board tests share: images, comparison with the host, and a serial line."""

import os
import pty
import select
import shutil
import subprocess
import termios
import threading

import numpy as np
import pytest
from harness import PROGRAM, laplace_mixture, summary

IMAGES = PROGRAM.parent / "firmware"


def needs(board):
    present = (IMAGES / f"{board}.elf").exists() and shutil.which("qemu-system-arm")
    return pytest.mark.skipif(not present, reason="run ./run firmware first")


def white_file(folder, inputs):
    path = folder / f"white{inputs}.npy"
    np.save(path, laplace_mixture(inputs, 4000)[0])
    return path


def learn(folder, *words):
    """The summary, and the model's whole state."""
    figures = summary("learn", *words, "-o", folder / "model.npz")
    with np.load(folder / "model.npz") as model:
        return figures, model["state"].tobytes()


def same_as_host(folder, job, device):
    figures, state = learn(folder, *job, *device)
    assert state == learn(folder, *job)[1]
    return figures


def open_terminal():
    try:
        return pty.openpty()
    except OSError:
        pytest.skip("no pseudo-terminals, as in a bare chroot")


class SerialBoard:
    """An emulated board behind a pseudo-terminal. Each frame passes through `tamper`."""

    def __init__(self, board, tamper=lambda frame: frame):
        self.tamper = tamper
        self.master, self.slave = open_terminal()
        modes = termios.tcgetattr(self.slave)
        modes[3] &= ~termios.ECHO  # or the board hears its own greeting until the host comes
        termios.tcsetattr(self.slave, termios.TCSANOW, modes)
        self.device = os.ttyname(self.slave)
        line = ["-chardev", "stdio,id=line,mux=on", "-echr", "256", "-serial", "chardev:line"]
        self.emulator = subprocess.Popen(
            ["qemu-system-arm", "-M", board, "-display", "none", "-nodefaults", *line]
            + ["-kernel", IMAGES / f"{board}.elf"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.relay = threading.Thread(target=self.carry)

    def carry(self):
        board = self.emulator
        ends = {self.master: board.stdin.fileno(), board.stdout.fileno(): self.master}
        partial = dict.fromkeys(ends, b"")
        while True:
            for source in select.select(ends, [], [])[0]:
                if not (data := os.read(source, 1 << 16)):
                    return
                *frames, partial[source] = (partial[source] + data).split(b"}")
                try:
                    os.write(ends[source], b"".join(self.tamper(f + b"}") for f in frames))
                except BrokenPipeError:
                    return

    def __enter__(self):
        self.relay.start()
        return self

    def __exit__(self, *_):
        self.emulator.kill()
        self.relay.join()
        self.emulator.communicate()
        os.close(self.master)
        os.close(self.slave)
