"""Small trees of shaders, for the tests of lists, --diff and --since."""

import json

import sketch

HEAD = """#version 450
layout(binding = 0) uniform sampler2D t;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 o;
"""
MAIN = "void main() { o = vec4(0); for (int i = 0; i < TAPS; i++) o += texture(t, uv + i); }\n"
# It has TAPS samples, from the header or from -D.
BLUR = HEAD + '#include "taps.h"\n' + MAIN
BROKEN = HEAD + "void main() { misspelt; }\n"


def blur(count):
    return HEAD + taps(count) + MAIN


def taps(count):
    return f"#ifndef TAPS\n#define TAPS {count}\n#endif\n"


class TestCase(sketch.TestCase):
    def tree(self, files, root="."):
        for name, content in files.items():
            self.write(f"{root}/{name}", content)

    def samples(self, *arguments, **options):
        """The path, the permutation and the number of samples of each module."""
        modules = json.loads(self.spv2mimg("--emit=json", *arguments, **options).stdout)["modules"]
        return [(module["path"], module.get("permutation"),
                 sum(operation["executions"] for operation in module["operations"]))
                for module in modules]

    def assertRises(self, before, after, *arguments, **options):
        done = self.spv2mimg(*arguments, "--fail-on=worse", "--allow-new", status=1, **options)
        self.assertIn(f"image instructions: {before} -> {after} ", done.stdout)
        return done

    def assertQuiet(self, *arguments, **options):
        done = self.spv2mimg(*arguments, **options)
        self.assertEqual((done.stdout, done.stderr), ("", ""))
