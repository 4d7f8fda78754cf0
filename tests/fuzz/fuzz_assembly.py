"""The settings of fuzz_assembly.c; see run.py."""

import samples

MAX_LENGTH = 300
QUICK_RUNS = 50_000


def seeds():
    return [target + one["text"].encode() for target, one in samples.instructions()]
