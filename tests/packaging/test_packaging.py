"""The Debian package that `./run package` made, and the committed core, as outsiders use them."""

import json
import shlex
import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]


def run(*words, **options):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def package():
    return max((ROOT / "build").glob("qcortex_*.deb"), key=lambda file: file.stat().st_mtime)


@pytest.fixture(scope="module")
def prefix(package, tmp_path_factory):
    folder = tmp_path_factory.mktemp("unpacked")
    run("dpkg-deb", "--extract", package, folder)
    return folder / "usr"


def build_outside(folder, *options):
    """Build the outside project, and return the words of each source's compile command."""
    source = Path(__file__).parent / "outside"
    run(
        "cmake",
        "-S",
        source,
        "-B",
        folder,
        "-GNinja",
        "-DCMAKE_EXPORT_COMPILE_COMMANDS=1",
        *options,
    )
    run("cmake", "--build", folder)
    entries = json.loads((folder / "compile_commands.json").read_text())
    return {Path(entry["file"]): shlex.split(entry["command"]) for entry in entries}


def fetch_core(folder, *options):
    commit = run("git", "-C", ROOT, "rev-parse", "HEAD").strip()
    return build_outside(
        folder, f"-DQCORTEX_URL={ROOT.as_uri()}", f"-DQCORTEX_TAG={commit}", *options
    )


def test_package_names_its_dependencies(package):
    depends = run("dpkg-deb", "--field", package, "Depends")
    assert "libc6" in depends and "libsndfile1" in depends and "-dev" not in depends
    assert run("dpkg-deb", "--field", package, "Recommends") == "qemu-system-arm, ffmpeg\n"


def test_manual_completion_and_credits_are_installed(prefix):
    share = prefix / "share"
    assert (share / "man/man1/qcortex.1").read_text() == run(prefix / "bin/qcortex", "--manual")
    completion = share / "bash-completion/completions/qcortex"
    assert "qcortex" in run("bash", "-c", 'source "$0" && complete -p qcortex', completion)
    assert "MIT License" in (share / "doc/qcortex/copyright").read_text()
    assert "CC BY" in (share / "doc/qcortex/CREDITS.md").read_text()
    assert (share / "doc/qcortex/docs/install.md").exists()


def test_the_core_is_installed_as_sources_that_need_no_options(prefix, tmp_path):
    sources = prefix / "share/qcortex/sources"
    main = tmp_path / "main.cpp"
    main.write_text(f'#include "{sources}/qcortex.h"\nint main() {{ return !qcortex_kernel(); }}')
    run("g++", "-std=c++20", main, *sources.glob("*.cpp"), "-o", tmp_path / "program")
    run(tmp_path / "program")
    assert (prefix / "share/qcortex/qcortex-arduino.zip").exists()


def test_nothing_installed_points_at_the_checkout(prefix):
    for file in filter(Path.is_file, prefix.rglob("*")):
        assert f"{ROOT}/".encode() not in file.read_bytes(), file


def test_installed_demo_writes_its_report(prefix, tmp_path):
    run(prefix / "bin/qcortex", "demo", "-o", "out", cwd=tmp_path)
    assert "<html" in (tmp_path / "out/report.html").read_text()


def test_installed_program_finds_its_decoders(prefix, tmp_path):
    run("ffmpeg", "-f", "lavfi", "-i", "anoisesrc=duration=2:seed=1", tmp_path / "noise.flac")
    run(prefix / "bin/qcortex", "whiten", "noise.flac", "-o", "whitening.npz", cwd=tmp_path)
    assert (np.load(tmp_path / "whitening.npz")["eigenvalues"] > 0).any()


def test_installed_board_learns_what_the_host_does(prefix, tmp_path):
    learn = [
        prefix / "bin/qcortex",
        "learn",
        prefix / "share/qcortex/photographs",
        "--patches=5000",
    ]
    run(*learn, "-o", "host.npz", cwd=tmp_path)
    run(*learn, "-o", "board.npz", "--board", "mps2-an386", cwd=tmp_path)
    host, board = (np.load(tmp_path / name)["weights"] for name in ("host.npz", "board.npz"))
    assert np.array_equal(host, board)


def test_find_package(prefix, tmp_path):
    build_outside(tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")
    run(tmp_path / "outside")
    run(tmp_path / "outside_host", tmp_path / "model.npz")


def test_fetch_content_gives_an_optimised_core_and_nothing_else(tmp_path):
    commands = fetch_core(tmp_path)
    run(tmp_path / "outside")

    own = commands.pop(Path(__file__).resolve().parent / "outside/main.cpp")
    assert not [word for word in own if word.startswith(("-O", "-W", "-f", "-m", "-D"))]
    core = tmp_path / "_deps/qcortex-src/src"
    assert commands and all(core in file.parents and "-O2" in commands[file] for file in commands)
    cache = (tmp_path / "CMakeCache.txt").read_text()
    assert "CMAKE_BUILD_TYPE:STRING=\n" in cache
    assert "Boost" not in cache and "Eigen" not in cache
    run("cmake", "--install", tmp_path, "--prefix", tmp_path / "installed")
    assert not (tmp_path / "installed").exists()


def test_fetch_content_on_bare_metal(tmp_path):
    fetch_core(tmp_path, f"--toolchain={ROOT}/cmake/toolchains/cortex-m4.cmake")
    emulator = "qemu-system-arm -M mps2-an386 -display none -monitor none -serial none -semihosting"
    run(*emulator.split(), "-kernel", tmp_path / "outside.elf", timeout=600)
