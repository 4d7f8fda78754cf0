"""Runs the libFuzzer harnesses, one after the other, from seeds made of the project's shaders.

With --seconds, each corpus grows in BUILD/fuzz/NAME.corpus from one search to the next. With --runs
the search is seeded and starts afresh. A finding is saved as BUILD/fuzz/NAME-crash-*, and
`BUILD/fuzz/fuzz_NAME FILE` replays it.
"""

import argparse
import importlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
NAMES = sorted(path.stem.removeprefix("fuzz_") for path in FOLDER.glob("fuzz_*.c"))
TARGETS = ["gfx600", "gfx803", "gfx900", "gfx90a", "gfx1010", "gfx1030", "gfx1100", "gfx1200"]
LONGEST_INPUT = {"assembly": 300, "baseline": 4096, "module": 24_000, "words": 32}


class Seeds:
    """A method for each harness."""

    def __init__(self):
        sys.path.insert(0, str(FOLDER.parent))
        self.support, shaders = map(importlib.import_module, ("support", "shaders"))
        self.modules = [shaders.module(source) for source in shaders.sources()]

    def instructions(self):
        """One of each mnemonic on each target, with the byte that chooses that target."""
        names = re.findall(r'"(gfx\w+)"', (self.support.ROOT / "mimg/target.c").read_text())
        modules = self.support.translate("-t", ",".join(TARGETS), *self.modules, status=2)
        return {(module["target"], one["mnemonic"]): (bytes([names.index(module["target"])]), one)
                for module in modules for operation in module["operations"]
                for one in operation["instructions"]}.values()

    def assembly(self):
        return [target + one["text"].encode() for target, one in self.instructions()]

    def words(self):
        return [target + bytes.fromhex(one["encoding"]) for target, one in self.instructions()]

    def module(self):
        return [path.read_bytes() for path in self.modules]

    def baseline(self):
        """Two shaders in each, since the harness compares the first with the second."""
        with tempfile.TemporaryDirectory() as folder:
            self.support.run(self.support.SPV2MIMG, "-t", "gfx900,gfx1030", *self.modules,
                             "--save-baseline", f"{folder}/baseline")
            text = Path(folder, "baseline").read_bytes()
        head, *shaders = re.split(rb"(?m)^(?=shader )", text.removesuffix(b"end\n"))
        return [head + first + second + b"end\n" for first, second in zip(shaders, shaders[1:])]


def fuzz(name, seeds, options):
    home = options.build / "fuzz"
    seed_folder = home / f"{name}.seeds"
    shutil.rmtree(seed_folder, ignore_errors=True)
    seed_folder.mkdir()
    for i, seed in enumerate(seeds):
        (seed_folder / f"{i:04}").write_bytes(seed)
    if options.runs:
        arguments = ["-seed=1", f"-runs={options.runs}"]
    else:
        (home / f"{name}.corpus").mkdir(exist_ok=True)
        arguments = [f"-max_total_time={options.seconds}", home / f"{name}.corpus"]

    with open(home / f"{name}.log", "w+", errors="replace") as log:
        status = subprocess.call(
            [home / f"fuzz_{name}", *arguments, seed_folder, f"-max_len={LONGEST_INPUT[name]}",
             "-timeout=20", "-malloc_limit_mb=1024", f"-artifact_prefix={home}/{name}-"],
            stderr=log)
        log.seek(0)
        lines = log.readlines()
    print(f"fuzz_{name}:", "".join(lines[-60:] if status else lines[-1:]), end="", flush=True)
    return status == 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", default="build/sanitized", type=Path)
    parser.add_argument("--seconds", default=600, type=int)
    parser.add_argument("--runs", type=int)
    parser.add_argument("names", nargs="*", help=f"any of: {' '.join(NAMES)}")
    options = parser.parse_args()
    if not set(options.names) <= set(NAMES):
        parser.error(f"the harnesses are: {' '.join(NAMES)}")
    os.environ["SPV2MIMG_BUILD"] = str(options.build)
    seeds = Seeds()
    return not all([fuzz(name, getattr(seeds, name)(), options) for name in options.names or NAMES])


if __name__ == "__main__":
    sys.exit(main())
