"""The settings of fuzz_baseline.c; see run.py."""

import re

import samples
import support

MAX_LENGTH = 4096
QUICK_RUNS = 2_000


def pairs_at(level):
    """Two shaders in each, since the harness compares the first with the second."""
    text = support.run(support.SPV2MIMG, level, "-t", "gfx900,gfx1030", *samples.modules(),
                       "--save-baseline", "-", text=False).stdout
    head, *shaders = re.split(rb"(?<=\n\n)", text.removesuffix(b"end\n"))
    return [head + first + second + b"end\n" for first, second in zip(shaders, shaders[1:])]


def seeds():
    expanded = pairs_at("-O2")
    rare = expanded[0].replace(b" image_", b" nonuniform-missing image_", 1)
    rare = rare.replace(b'"\n ', b'[-DA={0,1} -DB={x,y}]"\nanalysis was limited\nweight 0.25\n')
    released = [path.read_bytes() for path in (support.ROOT / "tests/baselines").iterdir()]
    return [*pairs_at("-O1")[::2], *expanded, rare,
            *[text[:text.index(b"\nshader", 1500)] + b"end\n" for text in released]]
