"""The settings of fuzz_baseline.c; see run.py."""

import re
import tempfile
from pathlib import Path

import samples
import support

MAX_LENGTH = 4096
QUICK_RUNS = 10_000


def seeds():
    """Two shaders in each, since the harness compares the first with the second."""
    with tempfile.TemporaryDirectory() as folder:
        support.run(support.SPV2MIMG, "-t", "gfx900,gfx1030", *samples.modules(),
                    "--save-baseline", f"{folder}/baseline")
        text = Path(folder, "baseline").read_bytes()
    head, *shaders = re.split(rb"(?m)^(?=shader )", text.removesuffix(b"end\n"))
    return [head + first + second + b"end\n" for first, second in zip(shaders, shaders[1:])]
