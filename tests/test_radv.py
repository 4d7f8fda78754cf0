"""Our shaders and the one-operation matrix against RADV. radv/kinds.py lists what may differ."""

import gc
import re

import matrix
import radv
import shaders
import support
from radv import differences, kinds

# How many modules RADV cannot compile, so that a driver which fails does not pass for agreement.
REJECTED = {"gfx803": 86, "gfx900": 86, "gfx1010": 59, "gfx1030": 59, "gfx1100": 135}
# RADV takes the first entry point.
OPTIONS = {"analysis/entry-points.spvasm": ("--entry", "pixel")}

gc.disable()    # Looking for cycles in the JSON doubles the time.


def is_vulkan(case):
    """Vulkan has no 16-bit image operands or texels, and no sparse projection."""
    types = [case.texel, f"f{case.lod_bits}", *[value.type for value in case.operands.values()]]
    return not (case.sparse and case.proj) and (
        case.converted or all(scalar[1:] != "16" for scalar in types))


def modules():
    """Paths by name."""
    own = {shaders.name(source): shaders.module(source) for source in shaders.sources()}
    folder = matrix.written()
    return own | {str(case): folder / f"{index:05}.spv"
                  for index, case in enumerate(matrix.cases()) if is_vulkan(case)}


class RadvTest(support.TestCase):
    def compare(self, target, paths):
        """Returns the kinds of difference that were met."""
        codes = radv.assemble(target, paths.values())
        translated = support.translate("-t", target, *paths.values(), status=None)
        problems, met = [], set()
        for (name, path), module in zip(paths.items(), translated, strict=True):
            if name in OPTIONS:
                (module,) = support.translate("-t", target, *OPTIONS[name], path)
            if str(path) in codes:
                ours, effective = differences.predicted_forms(module, kinds.ALL, name)
                theirs = set(differences.their_forms(codes[str(path)]))
                met |= effective
                problems += [differences.describe(name, ours, theirs)] * (ours != theirs)
        with self.subTest(target):
            self.assertFalse(len(problems), "\n".join(["", *problems[::len(problems) // 12 + 1]]))
            self.assertEqual(len(paths) - len(codes), REJECTED[target])
        return met

    def test_every_difference_is_of_a_listed_kind_and_every_kind_occurs(self):
        paths = modules()
        met = set().union(*[self.compare(target, paths) for target in radv.FAMILIES])
        self.assertEqual(met, {kind.name for kind in kinds.ALL})

    def test_counts_equal_those_of_the_unrolled_code(self):
        paths = [shaders.module(source)
                 for source in shaders.sources("edits") + shaders.sources("engine")]
        codes = radv.assemble("gfx1030", paths)
        for module in support.translate(*paths):
            self.assertEqual(differences.our_count(module),
                             differences.their_count(codes[module["path"]]), module["path"])

    def test_the_manual_explains_each_kind(self):
        manual = (support.ROOT / "docs/drivers.md").read_text()
        self.assertEqual(re.findall(r"^\| `([\w-]+)` \|", manual, re.MULTILINE),
                         [kind.name for kind in kinds.ALL])
