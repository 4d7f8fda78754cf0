"""Each fold of -O2 gives RADV's tally on every generation."""

import functools

import pytest

import glslc
import radv
import support
from radv import folds, instructions

MAINS = [main for rule in folds.RULES for main in folds.mains(rule)]


@functools.cache
def differences(target):
    """For each main, how the tallies differ. None if RADV does not compile it."""
    paths = glslc.fragment_modules(list(map(folds.shader, MAINS)))
    codes = radv.assemble(target, paths)
    return {main: instructions.difference(instructions.our_tally(module),
                                          instructions.their_tally(target, codes[str(path)]))
            if str(path) in codes else None
            for main, path, module in zip(MAINS, paths, support.translate("-t", target, *paths))}


@pytest.mark.parametrize("rule", folds.RULES)
def test_we_fold_what_radv_folds(rule):
    problems = {}
    for target in radv.FAMILIES:
        for main in folds.mains(rule):
            if differences(target)[main] != []:
                problems.setdefault((main, str(differences(target)[main])), []).append(target)
    assert len(problems) == 0, "".join(f"\n{main}\n    {' '.join(targets)}: {difference}"
                                       for (main, difference), targets in problems.items())
