"""Each fold of -O2 gives RADV's tally on every generation, but for the known differences."""

import collections
import functools
import re

import pytest

import glslc
import radv
import support
from radv import folds, instructions

MAINS = [main for rule in folds.RULES for main in folds.mains(rule)]
WITHOUT_16_BIT_ARITHMETIC = ("gfx600", "gfx700")


def our_tally(module):
    """With the one known difference that is a whole target's: unpacked-d16."""
    tally = instructions.our_tally(module)
    if module["target"] != "gfx803":
        return tally
    return collections.Counter(re.sub("[ _]d16", "", signature) for signature in tally.elements())


@functools.cache
def differences(target):
    """For each main, a line for each instruction whose count differs."""
    paths = glslc.fragment_modules(list(map(folds.shader, MAINS)))
    codes = radv.assemble(target, paths)
    found = {}
    for main, module in zip(MAINS, support.translate("-t", target, *paths), strict=True):
        if module["path"] in codes:
            theirs = instructions.their_tally(target, codes[module["path"]])
            found[main] = instructions.difference(our_tally(module), theirs)
        else:
            assert target in WITHOUT_16_BIT_ARITHMETIC and re.search(r"16|half|\bh\b", main), main
            found[main] = []
    return found


@pytest.mark.parametrize("rule", folds.RULES)
def test_we_fold_what_radv_folds(rule):
    problems = []
    for main in folds.mains(rule):
        differing = [target for target in radv.FAMILIES if differences(target)[main]]
        if differing and not folds.known_difference(main):
            problems += [main, f"  on {' '.join(differing)}: {differences(differing[-1])[main]}"]
        elif folds.known_difference(main) and not differing:
            problems += [main, "  agrees with RADV: remove its comment"]
    assert len(problems) == 0, "\n".join(["", *problems])
