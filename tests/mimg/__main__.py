"""Prints an input for scripts/bench-mimg. Run it in tests/.

  lines TARGET COUNT   seeded valid lines of assembly
  elf TARGET SIZE      RADV's code for the project's shaders, repeated to fill SIZE bytes
"""

import itertools
import sys

import shaders
from mimg import compiled
from mimg.generator import Generator
from mimg.tools import mimg_encode
from radv import driver


def lines(target, count):
    generator, valid = Generator(target), []
    while len(valid) < count:
        candidates = generator.some_lines(200)
        valid += itertools.compress(candidates, mimg_encode(target, candidates))
    return "".join(line + "\n" for line in valid[:count]).encode()


def elf(target, size):
    listings = driver.assemble(target, map(shaders.module, shaders.sources())).values()
    code, _ = compiled.radv_code("\n".join(listings))
    return compiled.as_elf(target, code, copies=-(-size // len(code)))


kind, target, amount = sys.argv[1:]
sys.stdout.buffer.write({"lines": lines, "elf": elf}[kind](target, int(amount)))
