#!/usr/bin/env python3
"""Run clang-tidy on the named C and C++ sources, or on all of them.

Each is read with the flags of a build that compiles it: the host's if there is one, or else a cross
build's. What is compiled once for each kernel is read once for each. Most of the time goes to
library headers, so sources with the same flags are read together where their private names allow.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILDS = ROOT / "build" / "tidy"
BATCH = 16
PRIVATE = re.compile(r"^namespace \{$(.*?)^\}  // namespace$", re.MULTILINE | re.DOTALL)
DECLARED = re.compile(
    r"^(?:struct |class |enum class )(\w+)|^\w[^(={\n]*?(\w+) ?[(={\[]", re.MULTILINE
)
EXAMPLES = [ROOT / "examples" / "firmware", ROOT / "examples" / "live"]
PLAIN = ROOT / "tests" / "cross" / "plain"


def output(*command: str | Path) -> str:
    return subprocess.check_output(command, cwd=ROOT, stdin=subprocess.DEVNULL, text=True)


def compile_commands(name: str, *options: str) -> list[dict[str, str]]:
    output("cmake", "-B", BUILDS / name, "-G", "Ninja", "--log-level=ERROR", *options)
    return json.loads((BUILDS / name / "compile_commands.json").read_text())


def all_compile_commands() -> list[dict[str, str]]:
    entries = compile_commands(
        "host", "-DQCORTEX_TESTS=ON", "-DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON"
    )
    presets = json.loads((ROOT / "CMakePresets.json").read_text())["buildPresets"]
    for name in (preset["configurePreset"] for preset in presets):
        entries += compile_commands(name, "--preset", name, "-DQCORTEX_FIRMWARE=ON")
    return entries


def example_compile_commands() -> list[dict[str, str]]:
    """The firmware examples are projects of their own. They and PLAIN include exported models."""
    program, model = ROOT / "build" / "qcortex", BUILDS / "model.npz"
    output(program, "learn", "data/photographs", "--patches=1000", "-o", model)
    output(program, "export", model, "-o", BUILDS / "model.h")
    (BUILDS / "frozen").mkdir(exist_ok=True)
    output(program, "export", model, "--frozen", "-o", BUILDS / "frozen" / "model.h")
    output(ROOT / "run", "sources")
    toolchain = f"--toolchain={ROOT}/cmake/toolchains/cortex-m4.cmake"
    options = [toolchain, f"-DMODEL_DIR={BUILDS}", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]
    projects = (compile_commands(f"{at.name}-example", "-S", str(at), *options) for at in EXAMPLES)
    return [entry for project in projects for entry in project]


@cache
def library_headers(compiler: str) -> list[str]:
    """Where a cross compiler finds its libraries. Clang has its own headers of intrinsics."""
    report = subprocess.run(
        [compiler, "-xc++", "-E", "-Wp,-v", os.devnull], capture_output=True, text=True, check=True
    )
    own = Path(output(compiler, "-print-file-name=include").strip()).resolve().parent
    folders = [Path(line[1:]).resolve() for line in report.stderr.splitlines() if line[:2] == " /"]
    return [f"-isystem{folder}" for folder in folders if own not in folder.parents]


def clang_flags(entry: dict[str, str]) -> list[str]:
    compiler, *words = shlex.split(entry["command"])
    gcc_only = ("-fvect-cost", "-fno-tree-", "-fcallgraph", "-fstack-usage", "-mslow-flash-data")
    flags = [word for word in words[: words.index("-o")] if not word.startswith(gcc_only)]
    if "-" in Path(compiler).name:
        flags += ["--target=" + output(compiler, "-dumpmachine").strip()]
        flags += library_headers(compiler)
    return flags


@cache
def private_names(source: Path) -> set[str]:
    text = source.read_text()
    names = {a or b for block in PRIVATE.findall(text) for a, b in DECLARED.findall(block)}
    used = re.findall(r"^using [\w:]*?(\w+);", text, re.MULTILINE)
    unused = any(len(re.findall(rf"(?<!::)\b{name}\b", text)) == 0 for name in used)
    if unused or re.search(r"^int main\(", text, re.MULTILINE):
        names.add("main")  # unused using-declarations are found in the main file only
    return names


def in_batches(jobs: list[tuple[Path, list[str]]]) -> list[tuple[list[Path], list[str]]]:
    batches: list[tuple[list[Path], list[str]]] = []
    for source, flags in sorted(jobs):
        for others, same in batches:
            clash = any(private_names(source) & private_names(other) for other in others)
            if same == flags and len(others) < BATCH and not clash and source.suffix == ".cpp":
                others.append(source)
                break
        else:
            batches.append(([source], flags))
    return sorted(batches, key=lambda batch: -len(batch[0]))


def passes(sources: list[Path], flags: list[str]) -> bool:
    *others, last = sorted(sources, key=lambda source: "main" in private_names(source))
    included = [f"-include{source}" for source in others]
    batched = ["--checks=-bugprone-suspicious-include"] if others else []  # that is how they join
    command = ["clang-tidy", "--quiet", *batched, str(last), "--", *flags, *included, "-w"]
    done = subprocess.run(command, capture_output=True, text=True)
    if others and "[clang-diagnostic-error]" in done.stdout:  # they do not compile together
        half = len(sources) // 2
        return passes(sources[:half], flags) & passes(sources[half:], flags)
    if done.returncode != 0:
        print(done.stdout + done.stderr, flush=True)
    return done.returncode == 0


def main(names: list[str]) -> int:
    verilated = ":!firmware_model/rtl"  # it includes a header that Verilator writes
    names = names or output("git", "ls-files", "*.c", "*.cpp", verilated).splitlines()
    sources = {ROOT / name for name in names}
    known = all_compile_commands()
    if any(source.parent in [*EXAMPLES, PLAIN] for source in sources):
        known += example_compile_commands()
    entries: dict[tuple[Path, str], dict[str, str]] = {}
    for entry in known:
        kernel = entry["command"].partition("-DQCORTEX_KERNEL=")[2].partition(" ")[0]
        entries.setdefault((Path(entry["file"]).resolve(), kernel), entry)
    jobs = [(file, clang_flags(entry)) for (file, _), entry in entries.items() if file in sources]

    # Sources that no build compiles, such as the fuzzers, borrow the program's flags.
    program_flags = clang_flags(entries[ROOT / "host_tools/cli/manual.cpp", ""])
    program_flags.append("-isystem" + sysconfig.get_path("include"))  # for the Python binding
    program_flags.append(f"-I{ROOT / 'src'}")  # for the kernels' digest
    # Those that a plain Makefile builds borrow a board's, and include the flat folder.
    board_flags = clang_flags(entries[ROOT / "firmware_model/boards/cortex_m/startup.cpp", ""])
    board_flags += [f"-I{ROOT / 'build' / 'sources'}", f"-I{BUILDS / 'frozen'}"]
    for source in sources - {file for file, _ in jobs}:
        flags = board_flags if source.parent == PLAIN else program_flags
        jobs.append((source, flags + ["-std=c99"] * (source.suffix == ".c")))

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failures = sum(
            not passed for passed in pool.map(lambda job: passes(*job), in_batches(jobs))
        )
    print(f"clang-tidy: {len(jobs)} sources, {failures} batches with findings")
    return failures > 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
