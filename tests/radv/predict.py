"""Turns our instructions into RADV's, by the known differences of kinds.py."""

import re
from typing import NamedTuple

from matrix import intrinsics

from . import instructions


class Place(NamedTuple):
    """What a kind of difference may depend on."""
    shader: str
    generation: int
    operation: dict     # from spv2mimg's JSON; for an instance, with its keys in place
    neighbours: list    # all the used operations of the module

    def has(self, key, pattern):
        return bool(re.search(pattern, str(self.operation[key])))


def signatures(module, kinds, shader=""):
    """What RADV should give if `kinds` are all its differences, and the kinds that took effect."""
    predicted, effective = set(), set()
    generation = intrinsics.TARGETS[module["target"]].generation
    operations = instructions.used(module)
    for instance in instructions.issued(module):
        place, own = Place(shader, generation, instance, operations), instructions.ours(instance)
        for kind in kinds:
            if kind.applies(place):
                rewritten = [instructions.canonical(new) for old in own or [""]
                             for new in kind.rewrite(old, place).split("\n") if new.strip()]
                effective.update([kind.name] * (rewritten != own))
                own = rewritten
        predicted.update(own)
    return predicted, effective
