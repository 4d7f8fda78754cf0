"""What the tests of comparisons share."""

import functools
import re

import sketch
from sketch import AWKWARD

SAME, NO_WORSE, WORSE = (0, 0), (1, 0), (1, 1)  # the statuses with --fail-on any and worse
SAMPLE = "image_sample dmask:0xf dim:SQ_RSRC_IMG_2D address=2 data=4"
GITHUB = {"GITHUB_ACTIONS": "true"}

GLSL = """#version 460
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform sampler2D a;
layout(binding = 1) uniform sampler2D b;
layout(binding = 2) uniform sampler2D maps[];
layout(push_constant) uniform P { vec2 px; int n; } p;
layout(constant_id = 0) const int TAPS = 2;
layout(location = 0) in vec2 uv;
layout(location = 1) flat in int id;
layout(location = 0) out vec4 o;
"""


def distinct(*calls, **options):
    """A sketch in which each call samples at the colour so far, so that none can be merged."""
    return re.sub(r"(?m)^(%result_(\d+) = .* %texture_\d+) %uv",
                  r"%so_far_\2 = OpLoad %v4 %colour\n"
                  r"%at_\2 = OpVectorShuffle %v2 %so_far_\2 %position 0 4\n\1 %at_\2",
                  sketch.text(*calls, **options))


assemble = functools.cache(sketch.assemble)


def annotations(report):
    """The (level, file, line) of each."""
    return [(level, file, int(line or 0)) for level, file, line in re.findall(
        r"(?m)^::(\w+) file=([^,]*)(?:,line=(\d+))?,title=spv2mimg::", report)]


class TestCase(sketch.TestCase):
    LEVEL = "-O2"

    def shader(self, name, *calls, **options):
        self.write(name, assemble(distinct(*calls, **options)))
        return name

    def compare(self, old, new, verdict, *options, policy=()):
        """Compares two inputs directly and through a baseline, which must agree."""
        self.spv2mimg(self.LEVEL, old, "--save-baseline", "base", *options)
        outputs = []
        for mode, status in zip(["any", "worse"], verdict):
            for arguments in (["--diff", old, new], ["--baseline", "base", new]):
                done = self.spv2mimg(self.LEVEL, *arguments, "--fail-on", mode, *options, *policy,
                                     status=status)
                self.assertEqual([line for line in done.stderr.splitlines()
                                  if ": warning: " not in line], [])
                self.assertEqual(done.stdout == "", verdict == SAME, done.stdout)
                outputs.append(done.stdout)
        return outputs[0]

    def change(self, before, after, verdict, *options, policy=()):
        self.shader(f"old/{AWKWARD}.spv", *before)
        self.shader(f"new/{AWKWARD}.spv", *after)
        return self.compare("old", "new", verdict, *options, policy=policy)

    def edit(self, before, after):
        """Compiles GLSL and both texts, with their source, as old/a.spv and new/a.spv."""
        for side, text in ("old", before), ("new", after):
            (self.folder / side).mkdir(exist_ok=True)
            self.compile_glsl(GLSL + text, "a.frag", ("-V", "-g")).rename(
                self.folder / side / "a.spv")
