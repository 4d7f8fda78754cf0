"""Equal permutations are shown once, and so is an edit to a shared header."""

import itertools
import json
import re

import comparisons

SHADER = comparisons.GLSL.replace("TAPS = 2", "OTHER = 2").replace(
    "#extension", "#extension GL_GOOGLE_include_directive : require\n#extension") + """
#include "tap.h"
void main() { for (int i = 0; i < TAPS; i++) o += tap(uv + i); }
"""


class Permutations(comparisons.TestCase):
    def setUp(self):
        super().setUp()
        self.write("tap.h", "vec4 tap(vec2 at) {\nreturn texture(a, at);\n}\n")

    def list_files(self, names, taps):
        lines = []
        for name in names:
            self.write(name, SHADER)
            lines += [f"{name} -DA={a} -DB={b} -DTAPS={count}"
                      for a, b, count in itertools.product("01", "01", taps)]
        self.write("list", "\n".join(lines))

    def after_an_edit(self, *options):
        self.spv2mimg("--inputs=list", "--save-baseline=base")
        self.write("tap.h", "vec4 tap(vec2 at) {\nreturn texture(a, at) + texture(a, -at);\n}\n")
        return [self.spv2mimg("--inputs=list", "--baseline=base", *one, status=1).stdout
                for one in options]

    def test_each_report_names_the_options_that_matter(self):
        self.list_files(["blur.frag"], (4, 9))
        labels = ["blur.frag[-DTAPS=4] and 3 more", "blur.frag[-DTAPS=9] and 3 more"]
        stats = self.spv2mimg("--inputs=list", "--emit=stats").stdout
        self.assertEqual(re.findall(r"blur.frag\[.*more", stats), labels[::-1] * 2)
        text, markdown, data = self.after_an_edit([], ["--emit=markdown"], ["--emit=json"])
        self.assertEqual(re.findall(r"(?m)^changed (.*) on ", text), labels)
        self.assertIn("8 shaders changed", text)
        self.assertEqual(re.findall(r"(?m)^\| `(.*)` ", markdown), labels[::-1])
        shaders = json.loads(data)["shaders"]
        self.assertEqual([one["label"] for one in shaders], labels * 4)
        self.assertEqual([one["same_as"] for one in shaders[:4]],
                         [None, None, shaders[0]["name"], shaders[1]["name"]])

    def test_a_label_implies_its_result(self):
        self.list_files(["blur.frag"], ["2+A*B"])
        [text] = self.after_an_edit([])
        self.assertEqual(re.findall(r"(?m)^changed (.*) on ", text),
                         ["blur.frag[-DB=0] and 2 more", "blur.frag[-DA=1 -DB=1 -DTAPS=2+A*B]"])

    def test_an_edit_to_a_shared_header_fits_on_a_screen(self):
        self.list_files([f"{name}.frag" for name in "abcdef"], (2, 3, 4))
        text, longer = self.after_an_edit([], ["--top=99"])
        self.assertLess(len(text.splitlines()), 24)
        self.assertEqual(re.findall(r"(?m)^  changed \S*?(\w+.h:\d+)", text), ["tap.h:2"])
        self.assertIn("  also f.frag and 11 more, at most: 4 -> 8 (+4), worse\n", text)
        self.assertIn("  also f.frag[-DTAPS=3] and 3 more: 3 -> 6 (+3), worse\n", longer)
