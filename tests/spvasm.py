"""Fragment shaders in SPIR-V assembly, around a few lines that a test supplies."""

import array
import json

import sketch
import support
from matrix.assembler import OPCODES

HEADER_WORDS = 5
BOUND = 3  # the header's word

TEMPLATE = """
OpCapability Shader
%glsl = OpExtInstImport "GLSL.std.450"
{imports}
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %position_in %colour
{annotations}
OpName %albedo "albedo"
{types}
%v3 = OpTypeVector %float 3
%float_0 = OpConstant %float 0
%albedo = OpVariable %to_texture UniformConstant
{declarations}
{entry}
%texture = OpLoad %sampled %albedo
{body}
OpReturn
OpFunctionEnd
{functions}
"""

SAMPLE = """
%texel = OpImageSampleImplicitLod %v4 %texture %uv
OpStore %colour %texel
"""

PLAIN_SAMPLE = "image_sample v[0:3], v[0:1], s[0:7], s[8:11] dmask:0xf dim:SQ_RSRC_IMG_2D"


def module(body=SAMPLE, declarations="", functions="", annotations="", imports=""):
    """`!N` writes the word N, which is how a test gets past spirv-as's own checks."""
    return sketch.assemble(TEMPLATE.format(types=sketch.TYPES, entry=sketch.ENTRY, **locals()))


def words_of(binary):
    return array.array("I", binary)


def instructions(words):
    """The offset and the opcode of each."""
    at = HEADER_WORDS
    while at < len(words):
        yield at, words[at] & 0xffff
        at += words[at] >> 16


def find(words, opcode):
    """The offset of the first such instruction."""
    return next(at for at, found in instructions(words) if found == OPCODES[opcode])


def patched(binary, opcode, word, value):
    """With one word of the first such instruction changed; of the header, without an opcode."""
    words = words_of(binary)
    words[(find(words, opcode) if opcode else 0) + word] = value
    return words.tobytes()


def remarks(operation):
    return [remark["name"] for remark in operation["remarks"]]


class TestCase(sketch.TestCase):
    def read(self, binary, *options, status=0):
        """The module's entry in the JSON."""
        self.write("x.spv", binary)
        done = self.spv2mimg("--emit", "json", *options, "x.spv", status=status)
        self.stderr = done.stderr
        return json.loads(done.stdout)["modules"][0]

    def operations(self, binary, *options, status=0):
        return self.read(binary, *options, status=status)["operations"]

    def instruction(self, binary, *options):
        """That of the module's first operation."""
        return self.operations(binary, *options)[0]["instructions"][0]

    def read_all(self, binaries, status):
        """Their entries in the JSON, from one run."""
        for number, binary in enumerate(binaries):
            self.write(f"all/{number:06}.spv", binary)
        modules = support.translate(self.folder / "all", status=status)
        self.assertEqual(len(modules), len(binaries))
        return modules
