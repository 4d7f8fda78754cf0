"""How far our tallies agree with RADV's on a folder of modules."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

import support

from . import driver, instructions


class Comparison(NamedTuple):
    path: str
    ours: Counter
    theirs: Counter


class Agreement(NamedTuple):
    modules: int
    compiled: int
    compared: list      # a Comparison for each module in which RADV leaves no loop

    @property
    def equal_tallies(self):
        return sum(one.ours == one.theirs for one in self.compared)

    @property
    def equal_counts(self):
        return sum(one.ours.total() == one.theirs.total() for one in self.compared)

    def summary(self):
        total = len(self.compared)
        tallies, counts = (f"{equal} ({equal / max(total, 1):.1%})"
                           for equal in (self.equal_tallies, self.equal_counts))
        return (f"{self.modules} modules, {self.compiled} compiled by RADV, {total} with no loop: "
                f"equal tally {tallies}, equal count {counts}")

    def differences(self):
        return ["\n    ".join([one.path, *instructions.difference(one.ours, one.theirs)])
                for one in self.compared if one.ours != one.theirs]


def measure(folder, target="gfx1100", options=()):
    paths = sorted(Path(folder).rglob("*.spv"))
    codes = driver.assemble(target, paths)
    unrolled = [path for path, code in codes.items() if not instructions.has_loop(code)]
    modules = support.translate("-t", target, *options, *unrolled, status=None) if unrolled else []
    return Agreement(len(paths), len(codes), [
        Comparison(path, instructions.our_tally(module),
                   instructions.their_tally(target, codes[path]))
        for path, module in zip(unrolled, modules, strict=True)])


def combined(agreements):
    return Agreement(sum(one.modules for one in agreements),
                     sum(one.compiled for one in agreements),
                     [comparison for one in agreements for comparison in one.compared])
