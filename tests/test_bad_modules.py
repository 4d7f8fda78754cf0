"""A damaged module gets a message with the place and the cause, and what is sound comes out."""

import shaders
import spvasm
from matrix.assembler import OPCODES
from spvasm import BOUND, HEADER_WORDS, PLAIN_SAMPLE, SAMPLE, module, patched

HELPER = """
%helper = OpFunction %void None %procedure
%helper_entry = OpLabel
{}
OpReturn
OpFunctionEnd
"""


def raw(opcode, length):
    return f"!{length << 16 | OPCODES[opcode]}"


class Structure(spvasm.TestCase):
    def assertFails(self, binary, cause, opcode=None):
        error = self.read(binary, status=2)["error"]
        self.assertIn(cause, error)
        self.assertEqual(self.stderr.splitlines()[0], f"x.spv: error: {error}")
        if opcode:
            self.assertRegex(error, rf"^word \d+ \({opcode}\): ")
            word = int(error.split()[1])
            self.assertEqual(spvasm.words_of(binary)[word] & 0xffff, OPCODES[opcode])

    def test_header(self):
        good = module()
        self.assertFails(b"", "empty")
        self.assertFails(b"\0\1\2\3" + good[4:], "magic number")
        self.assertFails(good[:12], "cut short at byte 12, inside the header")
        self.assertFails(good[:-1], f"cut short at byte {len(good) - 1}, inside a word")
        self.assertFails(patched(good, None, 1, 0x20100), "version 2.1 is not supported")

    def test_word_counts(self):
        load = OPCODES["OpLoad"]
        self.assertFails(patched(module(), "OpLoad", 0, load), "word count is 0", "OpLoad")
        self.assertFails(patched(module(), "OpLoad", 0, 3 << 16 | load),
                         "has 3 words, but needs at least 4", "OpLoad")
        self.assertFails(patched(module(), "OpLoad", 0, 9999 << 16 | load), "cut short", "OpLoad")

    def test_ids(self):
        bound = spvasm.words_of(module())[BOUND]
        for word, value, cause in [(2, 0, "result %0 is outside the id bound"),
                                   (2, bound, f"result %{bound} is outside the id bound"),
                                   (2, 1, "%1 is already defined at word"),
                                   (3, bound, f"%{bound} is outside the id bound"),
                                   (3, 2**32 - 1, "is outside the id bound")]:
            with self.subTest(cause):
                self.assertFails(patched(module(), "OpLoad", word, value), cause, "OpLoad")
        self.assertFails(module("%x = OpFAdd %float %u %nowhere\n" + SAMPLE), "is not defined",
                         "OpFAdd")

    def test_layout(self):
        for parts, cause, opcode in [
                ({"body": "%next = OpLabel"}, "has no terminator", "OpLabel"),
                ({"body": "OpReturn"}, "outside any block", "OpReturn"),
                ({"body": "%p = OpFunctionParameter %int"}, "follows a block",
                 "OpFunctionParameter"),
                ({"body": "%f = OpFunction %void None %procedure"}, "has no end", "OpFunction"),
                ({"declarations": "%stray = OpLabel"}, "outside any function", "OpLabel"),
                ({"functions": "%late = OpTypeInt 16 0"}, "after the first function", "OpTypeInt"),
                ({"body": "%r = OpFunctionCall %void %u"}, "has no function", "OpFunctionCall"),
                ({"body": "OpBranch %u\n%next = OpLabel"}, "not a block", "OpBranch"),
                ({"body": "OpBranch %entry\n%next = OpLabel"}, "not a block", "OpBranch"),
                ({"body": "OpBranch %helper_entry\n%next = OpLabel",
                  "functions": HELPER.format("")}, "not a block", "OpBranch"),
                ({"body": "OpBranch %next\n%next = OpLabel\n%x = OpPhi %float %u %u"},
                 "not a block", "OpPhi")]:
            with self.subTest(parts):
                self.assertFails(module(**parts), cause, opcode)

    def test_a_variable_that_is_used_before_its_definition(self):
        declarations = """%to_float = OpTypePointer Function %float
            %to_v4 = OpTypePointer Function %v4\n%taker = OpTypeFunction %void %to_float"""
        helper = HELPER.format("").replace(
            "%procedure", "%taker\n%p = OpFunctionParameter %to_float")
        for use, pointer, opcode in [("%x = OpLoad %v4 %late", "%to_float", "OpLoad"),
                                     ("OpStore %late %position", "%to_float", "OpStore"),
                                     ("%x = OpAccessChain %to_float %late %int_0", "%to_v4",
                                      "OpAccessChain"),
                                     ("%x = OpFunctionCall %void %helper %late", "%to_v4",
                                      "OpFunctionCall")]:
            body = f"{use}\n%late = OpVariable {pointer} Function\n{SAMPLE}"
            with self.subTest(use):
                error = self.read(module(body, declarations, helper), status=2)["error"]
                self.assertRegex(error, rf"\({opcode}\): %\d+ is used before it is defined")

    def test_cycles(self):
        self.assertFails(module("%a = OpCopyObject %v2 %b\n%b = OpCopyObject %v2 %a\n" + SAMPLE),
                         "is there a cycle?", "OpCopyObject")
        self.assertFails(module("%r = OpFunctionCall %void %helper\n" + SAMPLE,
                                functions=HELPER.format("%s = OpFunctionCall %void %helper")),
                         "cannot recurse", "OpFunctionCall")

    def test_a_type_that_holds_itself(self):
        operation, = self.operations(module(
            "%part = OpAccessChain %to_texture %ring %int_0\n%loaded = OpLoad %sampled %part\n" +
            SAMPLE.replace("%texture", "%loaded"),
            "%a = OpTypeArray %b %int_4\n%b = OpTypeArray %a %int_4\n"
            "%to_a = OpTypePointer UniformConstant %a\n%ring = OpVariable %to_a UniformConstant"))
        self.assertEqual(operation["instructions"][0]["text"], PLAIN_SAMPLE)

    def test_only_what_rests_on_the_damage_is_refused(self):
        broken, sound = self.operations(module(
            "%bad = OpFAdd %v2 %uv %nowhere\n%worse = OpFNegate %v2 %bad\n"
            "%lost = OpImageSampleImplicitLod %v4 %texture %worse\n" + SAMPLE), status=2)
        self.assertIn("rests on a malformed instruction", broken["error"])
        self.assertEqual(broken["instructions"], [])
        self.assertEqual(sound["instructions"][0]["text"], PLAIN_SAMPLE)

    def test_cut_at_every_word(self):
        binaries = [module("%r = OpFunctionCall %void %helper\n" + SAMPLE,
                           functions=HELPER.format("")),
                    *(shaders.module(source).read_bytes() for source in shaders.sources()
                      if source.name in ("shadow.frag", "storage.comp", "entry-points.spvasm"))]
        self.assertEqual(len(binaries), 4)
        cuts = [binary[:size] for binary in binaries for size in range(0, len(binary), 4)]
        for cut, result in zip(cuts, self.read_all(cuts, status=2)):
            self.assertRegex(result["error"] or "", "cut short|empty", len(cut))
            self.assertEqual(result["operations"], [])

    def test_every_word_out_of_range(self):
        words = spvasm.words_of(module())
        mutants = [patched(words.tobytes(), None, at, value)
                   for at in range(HEADER_WORDS, len(words)) for value in (0, 1, 2**32 - 1)]
        results = self.read_all(mutants, status=2)
        texts = {instruction["mnemonic"] for result in results
                 for operation in result["operations"] for instruction in operation["instructions"]}
        # Only another execution model, which has no derivatives, changes the opcode.
        self.assertEqual(texts, {"image_sample", "image_sample_lz"})


def image(name, shape):
    return f"""
        %{name}_type = OpTypeImage %float {shape} Unknown
        %{name}_sampled = OpTypeSampledImage %{name}_type
        %{name} = OpUndef %{name}_sampled
        %{name}_bare = OpUndef %{name}_type"""


DECLARATIONS = "".join([
    image("cube", "Cube 0 0 0 1"), image("ms", "2D 0 0 1 1"), image("volumes", "3D 0 1 0 1"),
    image("buffer", "Buffer 0 0 0 1"), """
    %double = OpTypeFloat 64
    %wide = OpUndef %double
    %half = OpTypeFloat 16
    %small = OpUndef %half
    %storage_type = OpTypeImage %int 2D 0 0 0 2 R32i
    %to_storage = OpTypePointer UniformConstant %storage_type
    %storage = OpVariable %to_storage UniformConstant
    %to_texel = OpTypePointer Image %int
    %some_texel = OpUndef %to_texel
    """])

SAMPLE_2D = "OpImageSampleImplicitLod %v4 %texture %uv"

# An instruction, and its cause.
MALFORMED = [
    (f"{raw('OpImageSampleImplicitLod', 4)} %v4 %bad %texture", "has 4 words, but its operands"),
    (f"{raw('OpImageSampleImplicitLod', 6)} %v4 %bad %texture %uv !1", "operands take 7"),
    (f"{raw('OpImageSampleImplicitLod', 7)} %v4 %bad %texture %uv !0 %u", "operands take 6"),
    (f"{raw('OpImageSampleImplicitLod', 5)} %v4 %bad %texture !99999", "outside the id bound"),
    (f"{raw('OpImageSampleExplicitLod', 6)} %v4 %bad %texture %uv !0", "needs Lod or Grad"),
    ("OpImageSampleImplicitLod %v4 %uv %uv", "is not a sampled image"),
    ("OpImageSampleImplicitLod %v4 %cube_bare %position", "is not a sampled image"),
    ("OpImageSampleImplicitLod %v4 %nowhere %uv", "not defined"),
    ("OpImageFetch %v4 %uv %offset", "is not an image"),
    ("OpImageSampleImplicitLod %v4 %texture %u", "coordinate"),
    ("OpImageSampleImplicitLod %v4 %texture %offset", "coordinate"),
    ("OpImageSampleImplicitLod %v4 %texture %texture", "coordinate"),
    ("OpImageFetch %v4 %bare %uv", "coordinate"),
    ("OpImageSampleImplicitLod %bool %texture %uv", "result"),
    ("OpImageSampleDrefImplicitLod %v4 %texture %uv %u", "result"),
    ("OpImageSparseSampleImplicitLod %v4 %texture %uv", "struct of a status and a texel"),
    (f"{SAMPLE_2D} Bias %limit", "Bias"),
    (f"{SAMPLE_2D} Lod %u", "takes no Lod or Grad"),
    (f"{SAMPLE_2D} Bias|Lod %u %u", "both Bias and Lod"),
    (f"{SAMPLE_2D} ConstOffset|Offset %offset %offset", "two kinds of offset"),
    (f"{SAMPLE_2D} ConstOffsets %offsets", "takes no Offsets"),
    ("OpImageSampleImplicitLod %v4 %cube %position ConstOffset %offset", "takes no offset"),
    ("OpImageSampleProjImplicitLod %v4 %cube %position", "cannot take a cube image"),
    ("OpImageSampleImplicitLod %v4 %ms %uv", "cannot take a 2D multisample image"),
    ("OpImageSampleImplicitLod %v4 %volumes %position", "cannot be arrayed"),
    ("OpImageGather %v4 %texture %uv %int_4", "constant from 0 to 3"),
    ("OpImageGather %v4 %texture %uv %limit", "constant from 0 to 3"),
    ("OpImageGather %v4 %texture %uv %int_0 ConstOffsets %offset", "array of four"),
    ("OpImageFetch %v4 %ms_bare %offset", "needs a Sample"),
    ("OpImageFetch %v4 %bare %offset Sample %int_0", "no samples to choose from"),
    ("OpImageFetch %v4 %buffer_bare %limit Lod %int_1", "has no levels"),
    ("OpAtomicIAdd %int %pointer %int_1 %int_0 %u", "differ in type"),
    ("OpAtomicIAdd %float %pointer %int_1 %int_0 %u", "cannot work on floats"),
]

UNSUPPORTED = [
    (f"{raw('OpImageSampleImplicitLod', 6)} %v4 %bad %texture %uv !0x40000000",
     "unknown image operand 0x40000000"),
    (f"{SAMPLE_2D} Bias %wide", "64"),
    ("OpImageQueryFormat %int %bare", "OpenCL runtime"),
    ("OpImageSampleFootprintNV %v4 %texture %uv %int_0 %enabled", "no AMD instruction"),
    (f"!{5 << 16 | 8000} %v4 %bad %texture %uv", "no AMD instruction"),
    ("OpAtomicIAdd %int %some_texel %int_1 %int_0 %int_1", "cannot be traced"),
    ("OpAtomicFAddEXT %half %pointer %int_1 %int_0 %small", "16-bit"),
]


class Operations(spvasm.TestCase):
    def check(self, cases, refused):
        binaries = [module(f"""
            %bare = OpImage %image %texture
            %pointer = OpImageTexelPointer %to_texel %storage %offset %int_0
            {'' if text.startswith('!') else '%bad ='} {text}
            {SAMPLE}""", DECLARATIONS) for text, _ in cases]
        for (text, cause), result in zip(cases, self.read_all(binaries, status=2)):
            with self.subTest(text):
                bad, sound = result["operations"]
                self.assertRegex(bad["error"] or "", rf"^word {bad['word']} \(.*{cause}")
                self.assertEqual((bad["refused"], bad["instructions"]), (refused, []))
                self.assertEqual(sound["instructions"][0]["text"], PLAIN_SAMPLE)

    def test_malformed(self):
        self.check(MALFORMED, refused=False)

    def test_unsupported(self):
        self.check(UNSUPPORTED, refused=True)

    def test_an_unknown_dim(self):
        operation, = self.operations(patched(module(), "OpTypeImage", 3, 4173), status=2)
        self.assertIn("images of Dim 4173 are not supported", operation["error"])
