"""Modules inside other files."""

import array
import json
import random

import support
from support import ROOT, SPV2MIMG, run, translate

CASES = ROOT / "tests/containers"
SOURCE = """#version 450
layout(binding = 0) uniform sampler2D s;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
vec4 tap(vec2 at) { return textureLod(s, at, 0); }
void main() { colour = %s; }
"""


def summary(*arguments, status=0):
    return [(module.get("permutation"), module["error"] and "error",
             [one["mnemonic"] for operation in module["operations"]
              for one in operation["instructions"]])
            for module in translate(*arguments, status=status)]


class Containers(support.TestCase):
    def module(self, name="a.frag", value="tap(uv)", *flags):
        return self.compile_glsl(SOURCE % value, name, ("-V", *flags)).read_bytes()

    def test_the_cases(self):
        self.assertEqual(summary(CASES / "header-and-trailer.bin"),
                         [("frag main", None, ["image_sample"])])
        self.assertEqual(summary(CASES / "two-modules.pak"),
                         [("frag main", None, ["image_sample"]),
                          ("frag main #2", None, ["image_sample_lz"])])

    def test_any_alignment_byte_order_and_neighbours(self):
        rng, code = random.Random(1), self.module()
        swapped = array.array("I", code)
        swapped.byteswap()
        gaps = [b"", code[:4], b"#" * 5000, *(rng.randbytes(size) for size in range(1, 9))]
        # Across the parts in which a file is read and indexed.
        parts = [bytes((2 << 20) - 2),
                 *(one + gap for one in (code, swapped.tobytes()) for gap in gaps)]
        self.assertEqual([row[1:] for row in summary(self.write("big.pak", b"".join(parts)))],
                         [(None, ["image_sample_lz"])] * 2 * len(gaps))

    def test_a_damaged_module_costs_itself_alone(self):
        code = self.module()
        cuts = [code[:size] for size in range(24, len(code), 29)]
        rows = summary(self.write("x.pak", b"".join(cut + code for cut in cuts)), status=2)
        self.assertEqual([row[1] for row in rows], ["error", None] * len(cuts))
        self.assertEqual({tuple(row[2]) for row in rows[1::2]}, {("image_sample_lz",)})

    def test_a_cut_between_functions_is_an_error(self):
        code = self.module()
        first_end = code.index(b"\x38\0\1\0") + 4
        self.assertLess(first_end, len(code))
        run(SPV2MIMG, self.write("x.bin", b"head" + code[:first_end]), status=2)

    def test_a_spv_file_is_one_whole_module(self):
        code = self.module()
        for damaged in code[:-4], code + b"trailer!", code + code:
            run(SPV2MIMG, self.write("x.spv", damaged), status=2)
        for name, content in ("x.bin", code), ("x.spv", b"header" + code + b"trailer"):
            self.assertEqual(summary(self.write(name, content)),
                             [(None, None, ["image_sample_lz"])])

    def test_a_pipe_may_hold_one(self):
        one, two = (run(SPV2MIMG, "-", input=(CASES / name).read_bytes(), text=False, status=status)
                    for name, status in (("header-and-trailer.bin", 0), ("two-modules.pak", 2)))
        self.assertIn(b"image_sample", one.stdout)
        self.assertIn(b"it holds 2 modules", two.stderr)

    def test_a_file_with_none_says_so(self):
        path = self.write("x.bin", b"\1\2" + self.module()[:4] + bytes(range(64)))
        self.assertIn("no module", run(SPV2MIMG, path, status=2).stderr)

    def test_names_survive_edits_to_neighbours(self):
        a, b, c = (self.module(f"{name}.frag", "tap(uv)", "-g") for name in "abc")
        worse = self.module("b.frag", "tap(uv) + tap(-uv)", "-g")
        self.write("old/x.pak", b"1" + a + b)
        self.write("new/x.pak", b"22" + c + worse + a)
        self.assertEqual([row[0] for row in summary(self.folder / "old/x.pak")],
                         ["frag main a.frag", "frag main b.frag"])
        done = run(SPV2MIMG, "--diff", "--include=*.pak", "old", "new", cwd=self.folder, status=1)
        self.assertIn("changed x.pak[frag main b.frag]", done.stdout)
        self.assertNotIn("a.frag", done.stdout)

    def test_in_folders_only_an_include_takes_them(self):
        self.write("in/a.spv", self.module())
        self.write("in/b.bin", b"head" + self.module())
        self.write("in/notes.txt", "text")
        self.write("in/image.png", b"\x89PNG\0\0")

        def files(*options, status=0):
            done = run(SPV2MIMG, "--emit=json", *options, "in", cwd=self.folder, status=status)
            return [module["path"] for module in json.loads(done.stdout)["modules"]]

        self.assertEqual(files(), ["in/a.spv"])
        self.assertEqual(files("--include=*.bin"), ["in/b.bin"])
        self.assertEqual(files("--include=*"), ["in/a.spv", "in/b.bin"])
        self.assertEqual(files("--include=*.png", status=2), ["in/image.png"])
