"""Our shaders give the same instructions before and after spirv-opt -O."""

import collections

import pytest

import shaders
import support
from radv import instructions

# Where the optimised module is rightly different: (only before, only after).
DIFFERENT = {
    # spirv-opt removes a branch that decides nothing.
    "analysis/cautious.frag": ({"image_sample dmask:0x9"}, {"image_sample dmask:0x1"}),
}


def tally(module):
    """Executions by binding and instruction."""
    found = collections.defaultdict(int)
    for instance in instructions.issued(module):
        for resource in instance["resources"] or [{"binding": None, **instance}]:
            for signature in instructions.ours(instance):
                key = resource["binding"], signature
                counts = (found[key], resource["executions"])
                found[key] = None if None in counts else sum(counts)
    return set(found.items())


@pytest.mark.parametrize("target", ["gfx900", "gfx1030"])
def test_instructions_and_counts_stay(target):
    sources = shaders.sources()
    paths = [shaders.module(source) for source in sources]
    plain = support.translate("-t", target, *paths, status=None)
    optimised = support.translate("-t", target, *map(shaders.optimised, paths), status=None)
    different = {}
    for source, *pair in zip(sources, plain, optimised, strict=True):
        assert [module["error"] for module in pair] == [None, None], source
        before, after = map(tally, pair)
        if before != after:
            different[shaders.name(source)] = tuple(
                {instructions.essentials(signature) for (_, signature), _ in only}
                for only in (before - after, after - before))
    assert different == DIFFERENT
