"""The settings of fuzz_module.c; see run.py."""

import samples

MAX_LENGTH = 24_000
QUICK_RUNS = 4_000


def seeds():
    return [path.read_bytes() for path in samples.modules()]
