"""Both corpora translate on every generation, and llvm-mc agrees with the listings."""

import collections

import corpora
import support
from matrix import assembly

TARGETS = "gfx600 gfx700 gfx803 gfx900 gfx1010 gfx1030 gfx1100 gfx1200".split()


def lacks_opcode(operation, target):
    """GFX11 dropped the gathers that have both an offset and a bias or a lod."""
    operands = operation["operands"]
    return (target in ("gfx1100", "gfx1200") and operation["kind"] == "gather"
            and "Offset" in operands and ("Bias" in operands or "Lod" in operands))


def lacks_float_atomic(operation):
    return operation["opcode"] in ("OpAtomicFAddEXT", "OpAtomicFMinEXT", "OpAtomicFMaxEXT")


def is_ill_typed(operation, path):
    """glslang gives this shader's 2D fetch a coordinate of one component."""
    return "hlsl.attributeC11.frag.spv" in path and "coordinate" in operation["error"]


class CorporaTest(support.TestCase):
    def test_float16_fetch_lacks_only_the_gathers_without_an_opcode(self):
        (path,) = [path for path in corpora.glslang() if path.name == "spv.float16Fetch.frag.spv"]
        for options in ([], ["-O0"]):
            modules = support.translate("-t", ",".join(TARGETS), *options, path, status=2)
            self.assertEqual([module["target"] for module in modules], TARGETS)
            for module in modules:
                self.assertEqual(len(module["operations"]), 668)
                for operation in module["operations"]:
                    self.assertEqual(bool(operation["error"]),
                                     lacks_opcode(operation, module["target"]), operation)

    def test_nothing_is_refused_that_the_target_can_do(self):
        paths = corpora.samples() + corpora.glslang()
        self.assertGreaterEqual(len(paths), 140 + 187)
        wrong = collections.Counter()
        for module in support.translate("-t", ",".join(TARGETS), *paths, status=None):
            self.assertIsNone(module["error"], module["path"])
            for operation in module["operations"]:
                missing = lacks_opcode(operation, module["target"]) or lacks_float_atomic(operation)
                if operation["error"] and not (missing if operation["refused"]
                                               else is_ill_typed(operation, module["path"])):
                    wrong[module["path"], operation["error"]] += 1
        self.assertFalse(wrong)

    def test_llvm_mc_gives_the_same_text_and_bytes(self):
        paths = corpora.samples() + corpora.glslang()
        for target in TARGETS:
            with self.subTest(target):
                listing = support.run(support.SPV2MIMG, "-t", target, *paths, status=None,
                                      errors="surrogateescape").stdout
                ours, theirs = assembly.reassembled(target, listing)
                self.assertGreater(len(ours), 400)
                self.assertEqual(ours, theirs)
