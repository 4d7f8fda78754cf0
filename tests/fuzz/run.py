"""Runs the libFuzzer harnesses, one after the other. `make fuzz` starts this.

A harness is fuzz_NAME.c. Beside it, fuzz_NAME.py gives:
  seeds()      the inputs to start from, as a list of bytes
  MAX_LENGTH   the longest input to try
  QUICK_RUNS   how many inputs test_fuzzers.py tries

Each corpus grows in BUILD/fuzz/NAME.corpus from one search to the next. A finding is saved as
BUILD/fuzz/NAME-crash-*, and `BUILD/fuzz/fuzz_NAME FILE` replays it.
"""

import argparse
import importlib
import shutil
import subprocess
import sys
from pathlib import Path

import support

NAMES = sorted(path.stem.removeprefix("fuzz_") for path in Path(__file__).parent.glob("fuzz_*.c"))
HOME = support.BUILD / "fuzz"


def settings(name):
    return importlib.import_module(f"fuzz_{name}")


def write_seeds(name):
    folder = HOME / f"{name}.seeds"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for i, seed in enumerate(settings(name).seeds()):
        (folder / f"{i:04}").write_bytes(seed)
    assert any(folder.iterdir()), f"fuzz_{name}.py gives no seed"
    return folder


def fuzz(name, *arguments):
    """Whether the search found nothing, and the end of its log."""
    with open(HOME / f"{name}.log", "w+", errors="replace") as log:
        status = subprocess.call(
            [HOME / f"fuzz_{name}", *arguments, write_seeds(name),
             f"-max_len={settings(name).MAX_LENGTH}", "-timeout=20", "-malloc_limit_mb=1024",
             f"-artifact_prefix={HOME}/{name}-"], stderr=log)
        log.seek(0)
        lines = log.readlines()
    return status == 0, "".join(lines[-60:] if status else lines[-1:])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", default=600, type=int)
    parser.add_argument("names", nargs="*", help=f"any of: {' '.join(NAMES)}")
    options = parser.parse_args()
    if not set(options.names) <= set(NAMES):
        parser.error(f"the harnesses are: {' '.join(NAMES)}")
    findings = 0
    for name in options.names or NAMES:
        corpus = HOME / f"{name}.corpus"
        corpus.mkdir(exist_ok=True)
        clean, log = fuzz(name, f"-max_total_time={options.seconds}", corpus)
        print(f"fuzz_{name}: {log}", end="", flush=True)
        findings += not clean
    return findings > 0


if __name__ == "__main__":
    sys.exit(main())
