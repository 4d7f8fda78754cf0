"""Our shaders give the same instructions before and after spirv-opt -O."""

import collections

import shaders
import support
from radv import instructions as signatures

TARGETS = ("gfx900", "gfx1030")
# Where the optimised module is rightly different: (only before, only after), as mnemonic and dmask.
DIFFERENT = {
    # A helper's callers differ, and each inlined copy suits its own.
    "analysis/callers.frag": ({"image_sample_l 0xb"},
                              {"image_sample_l 0x3", "image_sample_lz 0x8"}),
    "analysis/entry-points.spvasm": ({"image_sample_l 0xf"},
                                     {"image_sample_l 0x7", "image_sample_lz 0xb"}),
    # spirv-opt makes one sample of two, and removes a branch that decides nothing.
    "analysis/cautious.frag": ({"image_sample 0x7", "image_sample 0x8", "image_sample 0x9"},
                               {"image_sample 0xf", "image_sample 0x1"}),
    "analysis/remarks.frag": ({"image_sample 0xf"}, {"image_sample 0xf"}),
}


def instructions(module):
    """Executions by binding and instruction, so that a helper equals its inlined copies."""
    found = collections.defaultdict(int)
    for operation in signatures.used(module):
        for resource in operation["resources"] or [{"binding": None, **operation}]:
            for instruction in operation["instructions"]:
                key = (resource["binding"], instruction["text"],
                       f"{instruction['mnemonic']} {instruction['dmask']:#x}")
                counts = (found[key], resource["executions"])
                found[key] = None if None in counts else sum(counts)
    return set(found.items())


class OptimisedTest(support.TestCase):
    def test_instructions_and_counts_stay(self):
        sources = shaders.sources()
        paths = [shaders.module(source) for source in sources]
        for target in TARGETS:
            plain = support.translate("-t", target, *paths, status=None)
            optimised = support.translate("-t", target, *map(shaders.optimised, paths), status=None)
            for source, *pair in zip(sources, plain, optimised, strict=True):
                with self.subTest(shaders.name(source), target=target):
                    self.assertEqual([module["error"] for module in pair], [None, None])
                    before, after = map(instructions, pair)
                    changed = tuple({key[2] for key, _ in only}
                                    for only in (before - after, after - before))
                    self.assertEqual(changed, DIFFERENT.get(shaders.name(source), (set(), set())),
                                     f"\nbefore {before - after}\nafter {after - before}")
