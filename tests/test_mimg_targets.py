"""Every processor that LLVM knows: whether it has images, and then which opcodes and modifiers."""

import re
import unittest

from mimg.generator import Generator
from mimg.mnemonics import NEWER_TARGETS, all_mnemonics, llvm_targets, mnemonics_of
from mimg.tools import (LLVM_MC, assert_same, bracketed, code_of, feed, llvm_decode, llvm_encode,
                        messages, mimg_decode, mimg_encode)
from support import MIMG, run

# Each tells two sets of features apart.
PROBES = [
    "image_load v0, v0, s[0:7] dmask:1",
    "image_load v0, v0, s[0:7] dmask:1 dim:1D",
    "image_load v0, v0, s[96:103] dmask:1",
    "image_load v0, v0, ttmp[8:15] dmask:1",
    "image_load v0, v0, s[0:7] dmask:1 a16",
    "image_load v0, v0, s[0:7] dmask:3 d16",
    "image_load v[1:2], v0, s[0:7] dmask:3 d16",
    "image_load v[0:1], v0, s[0:7] dmask:1 tfe",
    "image_load v0, [v0, v9], s[0:7] dmask:1 dim:2D",
    "image_sample_d v0, [v0, v1, v2, v3, v[4:5]], s[0:7], s[0:3] dmask:1 dim:2D",
    "image_sample_l v0, v0, s[0:7], s[0:3] dmask:1",
    "image_gather4h v[0:3], v0, s[0:7], s[0:3] dmask:1",
    "image_msaa_load v0, v[0:2], s[0:7] dmask:1 dim:2D_MSAA",
    "image_bvh_intersect_ray v[0:3], v[0:10], s[0:3]",
    "buffer_atomic_add_f32 v0, v0, s[0:3], s0 idxen",
    "buffer_atomic_add_f32 v0, v0, s[0:3], s0 idxen glc",
    "buffer_atomic_min_f64 v[0:1], v0, s[0:3], s0 idxen",
    "buffer_load_format_x v0, v0, s[0:3], flat_scratch_lo idxen",
    "buffer_load_format_x v0, v0, s[0:3], xnack_mask_lo idxen",
]
KINDS = ["gfx600", "gfx700", "gfx803", "gfx810", "gfx900", "gfx908", "gfx90a", "gfx1010", "gfx1013",
         "gfx1030", "gfx1100", "gfx1150", "gfx1200"]


class Targets(unittest.TestCase):
    def test_each_name_is_known_and_has_the_features_that_llvm_gives_it(self):
        with_images = []
        for target in llvm_targets():
            with self.subTest(target):
                expected = llvm_encode(target, PROBES)
                if any(expected[:2]):
                    with_images.append(target)
                    assert_same(PROBES, expected, mimg_encode(target, PROBES))
                else:
                    self.assertIn(f"no image instructions on '{target}'",
                                  run(MIMG, "encode", "-t", target, status=2).stderr)
        self.assertGreater(len(with_images), 60)
        self.assertCountEqual(run(MIMG, "--list-targets").stdout.split(),
                              [*with_images, *NEWER_TARGETS])

    def test_newer_processors_of_gfx11_encode_as_gfx1153_does(self):
        expected = llvm_encode("gfx1153", PROBES)
        for target in NEWER_TARGETS:
            assert_same(PROBES, expected, mimg_encode(target, PROBES))

    def test_a_later_generation_is_refused_by_name(self):
        self.assertIn("after GFX12 are not supported yet: 'gfx1310'",
                      run(MIMG, "encode", "-t", "gfx1310", status=2).stderr)

    def test_a_misspelt_name_is_unknown_and_gets_a_suggestion_if_one_is_near(self):
        for name, guess in [("gfx103", "gfx1030"), ("gfx10300", "gfx1030"), ("gxf1100", "gfx1100"),
                            ("1200", "gfx1200"), ("rnda2", "rdna2"), ("Navi 211", "navi21"),
                            ("gfx906:xnack", None), ("gfx906:banana-", None),
                            ("banana", None), ("x" * 60, None), ("", None)]:
            hint = f"; did you mean '{guess}'?" if guess else ""
            self.assertIn(f"unknown target '{name}'{hint}\n",
                          run(MIMG, "encode", "-t", name, status=2).stderr)

    def test_names_that_people_know(self):
        for name, target in [("GFX1030", "gfx1030"), ("navi21", "gfx1030"), ("Vega10", "gfx900"),
                             ("RDNA 2", "gfx1030"), ("rdna3.5", "gfx1150"), ("rdna4", "gfx1200"),
                             ("gcn5", "gfx900"), ("sienna_cichlid", "gfx1030"),
                             ("gfx906:xnack-", "gfx906"), ("gfx90a:sramecc+:xnack-", "gfx90a")]:
            totals = run(MIMG, "scan", "-t", name, input="7e000280").stdout
            self.assertIn(f" for {target}\n", totals)

    def test_each_kind_has_the_mnemonics_that_llvm_gives_it(self):
        for target in KINDS:
            with self.subTest(target):
                stderr = feed([MIMG, "encode", "-t", target], all_mnemonics(), (2,)).stderr
                errors = messages(stderr, "error")
                self.assertEqual([name for index, name in enumerate(all_mnemonics())
                                  if "operand is missing" in errors[index]], mnemonics_of(target))
                lines = Generator(target).some_lines(1)
                assert_same(lines, llvm_encode(target, lines), mimg_encode(target, lines))

    def test_llvm_has_no_image_opcode_beyond_the_mnemonics_that_we_try(self):
        """Disassembles every opcode number, also with the fixed bits of a ray."""
        def gcn(number):
            return [0xf0000100 | (number & 0x7f) << 18 | number >> 7, 0]

        first_words = {
            "gfx900": [gcn],
            "gfx1030": [gcn, lambda number: [gcn(number)[0] | 0x9f00, 0]],
            "gfx1100": [lambda number: [0xf0000100 | number << 18, 0],
                        lambda number: [0xf0008f80 | number << 18, 0]],
            "gfx1200": [lambda number: [0xe4400000 | number << 14, 0, 0],
                        lambda number: [0xd0400000 | number << 14, 0, 0],
                        lambda number: [0xd3c00010 | number << 14, 0, 0]],
        }
        for target, patterns in first_words.items():
            lines = [bracketed(b"".join(word.to_bytes(4, "little") for word in pattern(number)))
                     for pattern in patterns for number in range(256)]
            output = feed([*LLVM_MC, f"-mcpu={target}", "--disassemble"], lines, (0, 1)).stdout
            found = set(re.findall(r"image_\w+", output))
            self.assertGreater(len(found), 80, target)
            self.assertEqual(found - set(mnemonics_of(target)), set(), target)

    def test_every_soffset_decodes_and_assembles_as_in_llvm(self):
        for target in ["gfx700", "gfx801", "gfx803", "gfx902", "gfx1030", "gfx1100", "gfx1200"]:
            with self.subTest(target):
                line = "buffer_load_format_x v0, v0, s[0:3], s0 idxen"
                code = code_of(llvm_encode(target, [line])[0])
                # 254 is no register, and 255 a literal, which a buffer instruction cannot have.
                codes = ([bytes([value]) + code[1:] for value in range(128)] if len(code) == 12
                         else [code[:7] + bytes([value]) for value in range(254)])
                decoded, invalid = mimg_decode(target, codes)
                if target != "gfx700":
                    assert_same(codes, llvm_decode(target, codes), decoded)
                lines = [line.partition(" ;")[0] for line in decoded if line]
                expected = llvm_encode(target, lines)
                assert_same(lines, expected, mimg_encode(target, lines))
                self.assertEqual(expected.count(None), len(invalid))
