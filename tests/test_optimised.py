"""Our shaders give the same instructions before and after spirv-opt -O."""

import collections

import pytest

import shaders
import support
from radv import instructions

# spirv-opt removes a loop whose results nothing reads, and so the sample of this binding.
DEAD_LOOPS = {"remarks/divergent-derivatives.frag": {(1, "image_sample dmask:0x1")}}
# It takes a static for undefined, and a built-in for constant, which changes what these do.
CHANGED = {"driver/static-zero.frag.hlsl", "driver/volatile-helper.frag"}


def tally(module):
    """Executions by binding and instruction."""
    found = collections.defaultdict(int)
    for instance in instructions.issued(module):
        for resource in instance["resources"] or [{"binding": None, **instance}]:
            for signature in instructions.ours(instance):
                key = resource["binding"], signature
                counts = (found[key], resource["executions"])
                found[key] = None if None in counts else sum(counts)
    return found


@pytest.mark.parametrize("target", ["gfx900", "gfx1030"])
def test_instructions_and_counts_stay(target):
    sources = [source for source in shaders.sources() if shaders.name(source) not in CHANGED]
    paths = [shaders.module(source) for source in sources]
    plain = support.translate("-t", target, *paths, status=None)
    optimised = support.translate("-t", target, *map(shaders.optimised, paths), status=None)
    for source, before, after in zip(sources, plain, optimised, strict=True):
        assert (before["error"], after["error"]) == (None, None), source
        removed = {(binding, instructions.essentials(signature))
                   for (binding, signature), _ in tally(before).items() - tally(after).items()}
        assert removed == DEAD_LOOPS.get(shaders.name(source), set()), source
        assert tally(after).items() <= tally(before).items(), source
