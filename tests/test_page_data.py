"""What the program writes into the HTML report. test_page.py uses it in a browser."""

import json
from html.parser import HTMLParser

import support
from support import SPV2MIMG, run, translate

SHADER = """#version 450
#extension GL_GOOGLE_include_directive : require
#include "tap.h"
#include "constants.h"
layout(binding = 0) uniform sampler2D image;
layout(location = 0) out vec4 colour;
void main() { colour = tap(image, vec2(%d)); }
"""
TAP = "vec4 tap(sampler2D t, vec2 at) { return texture(t, at); } // </script> <!--\n"


class Page(HTMLParser):
    """The JSON values of a page, by their element's class or id."""

    def __init__(self, html):
        super().__init__()
        self.values, self.name = {}, None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        found = dict(attributes)
        is_json = found.get("type") == "application/json"
        self.name = found.get("class", found.get("id")) if is_json else None

    def handle_data(self, data):
        if self.name and data.strip():
            self.values.setdefault(self.name, []).append(json.loads(data))

    def sources(self, shader):
        return {source["file"].rpartition("/")[2]: self.values[source["id"]]
                for source in self.values["details"][shader]["sources"]}


def html(*arguments, status=0):
    return run(SPV2MIMG, "--emit", "html", *arguments, status=status).stdout


class PageData(support.TestCase):
    def modules(self, count):
        self.write("tap.h", TAP)
        self.write("constants.h", "const float PI = 3.14;\n")
        return [self.compile_glsl(SHADER % i, f"{i}.frag", ("-V", "-g")) for i in range(count)]

    def test_it_holds_the_operations_that_scripts_get_but_for_their_calls(self):
        arguments = ("-t", "gfx900,gfx1200", *self.modules(2))
        expected = [module["operations"] for module in translate(*arguments)]
        for operation in sum(expected, []):
            for instance in operation["instances"]:
                del instance["calls"]
        shaders = Page(html(*arguments)).values["details"]
        self.assertEqual([each["operations"] for shader in shaders for each in shader["targets"]],
                         expected)

    def test_a_shared_include_is_there_once_and_one_without_operations_not_at_all(self):
        modules = self.modules(2)
        page = Page(html("-j2", *modules * 20))
        for shader in 0, 1, 39:
            self.assertEqual(page.sources(shader)["tap.h"], [TAP])
            self.assertNotIn("constants.h", page.sources(shader))

    def test_a_comparison_holds_a_header_without_operations_only_if_it_was_edited(self):
        for side, value in ("old", 1), ("new", 2):
            self.write(f"{side}/a.frag", SHADER % 0 + '#include "edited.h"\n')
            self.write(f"{side}/tap.h", TAP)
            self.write(f"{side}/constants.h", "const float PI = 3.14;\n")
            self.write(f"{side}/edited.h", f"#define TAPS {value}\n")
        page = html("--diff", self.folder / "old", self.folder / "new")
        self.assertEqual([text in page for text in ("TAPS 1", "TAPS 2", "PI = 3.14")],
                         [True, True, False])

    def test_the_threads_leave_no_trace(self):
        inputs = [support.ROOT / "shaders/engine/material.frag", *self.modules(2) * 20]
        targets = ("-t", "gfx600,gfx900,gfx1030,gfx1200")
        self.assertEqual(html("-j1", *targets, *inputs), html("-j4", *targets, *inputs))

    def test_an_input_that_fails_gets_nothing_of_the_one_before(self):
        page = Page(html("-j1", *self.modules(1), self.write("bad.spv", "bad"), status=2))
        failed = page.values["summary"][1]
        self.assertTrue(failed["error"])
        self.assertEqual(page.sources(1), {})
        self.assertNotIn("paths", failed["targets"][0])

    def test_each_page_of_a_folder_is_whole(self):
        html("-j1", "--out-dir", self.folder / "out", *self.modules(2))
        pages = [Page(path.read_text()) for path in (self.folder / "out").glob("*.html")]
        self.assertEqual([page.sources(0)["tap.h"] for page in pages], [[TAP]] * 2)
