"""The settings of fuzz_words.c; see run.py."""

import samples

MAX_LENGTH = 64
QUICK_RUNS = 50_000


def seeds():
    return [target + bytes.fromhex(one["encoding"]) for target, one in samples.instructions()]
