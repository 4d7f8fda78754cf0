"""Prints COUNT seeded valid lines for TARGET, for scripts/bench-mimg. Run it in tests/."""

import itertools
import sys

from mimg.generator import Generator
from mimg.tools import mimg_encode

target, count = sys.argv[1], int(sys.argv[2])
generator, valid = Generator(target), []
while len(valid) < count:
    lines = generator.some_forms(200)
    valid += itertools.compress(lines, mimg_encode(target, lines))
print("\n".join(valid[:count]))
