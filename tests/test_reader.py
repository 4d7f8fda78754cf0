"""Modules as compilers other than glslang write them, and as later versions of SPIR-V may."""

import spvasm
from spvasm import PLAIN_SAMPLE, SAMPLE, module, patched

UNKNOWN_OPCODE = 8000
RED = """
%texel = OpImageSampleImplicitLod %v4 %texture %uv
%red = OpCompositeExtract %float %texel 0
%grey = OpCompositeConstruct %v4 %red %red %red %red
OpStore %colour %grey
"""


def unknown(*operands):
    """The OpNop ends the operands of the instruction before, for spirv-as."""
    return f"\nOpNop\n!{len(operands) + 1 << 16 | UNKNOWN_OPCODE} {' '.join(operands)}\n"


class Encodings(spvasm.TestCase):
    def test_either_byte_order(self):
        words = spvasm.words_of(module())
        words.byteswap()
        self.assertEqual(self.read(words.tobytes()), self.read(module()))
        self.assertEqual(self.operations(words.tobytes())[0]["resources"][0]["name"], "albedo")

    def test_every_version(self):
        for minor in range(7):
            binary = patched(module(), None, 1, 1 << 16 | minor << 8)
            self.assertEqual(self.instruction(binary)["text"], PLAIN_SAMPLE)

    def test_decoration_groups(self):
        operation, = self.operations(module(
            "%bare = OpImage %image %texture\n%texel = OpImageRead %v4 %bare %offset\n"
            "OpStore %colour %texel", annotations="""
            OpDecorate %group DescriptorSet 2
            OpDecorate %group Coherent
            %group = OpDecorationGroup
            OpDecorate %albedo Binding 5
            OpGroupDecorate %group %albedo"""))
        resource, = operation["resources"]
        self.assertEqual((resource["set"], resource["binding"]), (2, 5))
        self.assertIn(" glc dlc", operation["instructions"][0]["text"])


class Unknown(spvasm.TestCase):
    def test_an_unknown_instruction_uses_all_that_it_takes(self):
        self.assertEqual(self.instruction(module(RED))["dmask"], 0x1)
        for instruction in (unknown("%texel"), unknown("%float", "%result", "%texel"),
                            "%result = OpExtInst %v4 %other fabs %texel"):
            binary = module(RED + instruction, imports='%other = OpExtInstImport "OpenCL.std"')
            self.assertEqual(self.instruction(binary)["dmask"], 0xf)

    def test_debug_information_uses_nothing(self):
        binary = module(RED + "%result = OpExtInst %void %other 1 %texel",
                        imports='%other = OpExtInstImport "NonSemantic.Other"')
        self.assertEqual(self.instruction(binary)["dmask"], 0x1)

    def test_an_unknown_instruction_may_read_a_variable(self):
        binary = module(RED + "OpStore %kept %texel" + unknown("%kept"),
                        "%to_v4 = OpTypePointer Private %v4\n%kept = OpVariable %to_v4 Private")
        self.assertEqual(self.instruction(binary)["dmask"], 0xf)

    def test_an_unknown_result_is_an_operand(self):
        binary = module(unknown("%v2", "%moved", "%uv") + SAMPLE.replace("%uv", "%moved"))
        self.assertEqual(self.instruction(binary)["text"], PLAIN_SAMPLE)

    def test_an_unknown_type_and_terminator(self):
        binary = module(RED + unknown("%texel") + "%next = OpLabel",
                        unknown("%novel") + "%thing = OpUndef %novel")
        self.assertEqual(self.instruction(binary)["dmask"], 0xf)


class Lines(spvasm.TestCase):
    def place(self, binary):
        return [(each["file"], each["line"], each["source"]) for each in self.operations(binary)]

    def with_source(self, *pieces):
        continued = "".join(f'\nOpSourceContinued "{piece}"' for piece in pieces[1:])
        return module("OpLine %file 2 0" + SAMPLE, annotations=f"""
            %file = OpString "x.frag"
            OpSource GLSL 450 %file "{pieces[0]}"{continued}""")

    def test_source_in_pieces(self):
        self.assertEqual(self.place(self.with_source("one\r\nt", "w", "o\r\nthree")),
                         [("x.frag", 2, "two")])

    def test_a_line_that_the_source_lacks(self):
        self.assertEqual(self.place(self.with_source("one")), [("x.frag", 2, None)])

    def test_a_line_directive_makes_the_numbers_unsure(self):
        self.assertEqual(self.place(self.with_source("one\ntwo\n # line 2\nother")),
                         [("x.frag", 2, None)])

    def test_a_line_ends_with_no_line_or_its_block(self):
        sample = "%{} = OpImageSampleImplicitLod %v4 %texture %uv"
        binary = module("\n".join(["OpLine %file 7 0", sample.format("a"), "OpNoLine",
                                   sample.format("b"), "OpLine %file 8 0", "OpBranch %next",
                                   "%next = OpLabel", sample.format("c")]),
                        annotations='%file = OpString "x.frag"')
        self.assertEqual([line for _, line, _ in self.place(binary)], [7, None, None])

    def test_non_semantic_debug_lines(self):
        binary = module("""
            %line = OpExtInst %void %debug DebugLine %source %int_4 %int_4 %int_0 %int_0
            %first = OpImageSampleImplicitLod %v4 %texture %uv
            %no_line = OpExtInst %void %debug DebugNoLine
            %second = OpImageSampleImplicitLod %v4 %texture %uv""", """
            %source = OpExtInst %void %debug DebugSource %file %text
            %more = OpExtInst %void %debug DebugSourceContinued %rest""", annotations="""
            %file = OpString "x.hlsl"
            %text = OpString "1\n2\n3\nfo"
            %rest = OpString "ur\n5" """,
                        imports='%debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"')
        self.assertEqual(self.place(binary), [("x.hlsl", 4, "four"), (None, None, None)])


class Choices(spvasm.TestCase):
    def test_a_missing_entry_point_names_the_others(self):
        self.assertIn('no entry point "other"; it has main',
                      self.read(module(), "--entry", "other", status=2)["error"])

    def lod(self, constant, *options, status=0):
        declaration, conversion = constant
        return self.read(module(f"""
            %lod = {conversion}
            %texel = OpImageSampleExplicitLod %v4 %texture %uv Lod %lod
            OpStore %colour %texel""", f"""
            %half = OpTypeFloat 16
            %byte = OpTypeInt 8 1
            %float_1 = OpConstant %float 1
            %chosen = {declaration}""", annotations="OpDecorate %chosen SpecId 3"),
                         *options, status=status)

    def test_spec_values(self):
        real = ("OpSpecConstant %float 1", "OpCopyObject %float %chosen")
        half = ("OpSpecConstant %half 1", "OpFConvert %float %chosen")
        byte = ("OpSpecConstant %byte 1", "OpConvertSToF %float %chosen")
        flag = ("OpSpecConstantFalse %bool", "OpSelect %float %chosen %float_1 %float_0")
        for constant, text, value in [(real, "2.5", "2.5"), (real, "-1.5e1", "-15"),
                                      (real, "25e-2", "0.25"), (real, "3", "3"),
                                      (half, "0.1", "0.099976"), (byte, "-128", "-128"),
                                      (byte, "0x7f", "127"), (flag, "true", "1")]:
            with self.subTest(text):
                operation, = self.lod(constant, "--spec", f"3={text}")["operations"]
                self.assertEqual(operation["instructions"][0]["address_values"][-1], [value])
                self.assertTrue(operation["specialized"])
        for constant, text, kind in [(real, "true", "32-bit float"), (real, "1e39", "32-bit float"),
                                     (half, "70000", "16-bit float"), (flag, "2", "bool"),
                                     (byte, "256", "8-bit integer"), (byte, "1.5", "8-bit integer"),
                                     (byte, "-129", "8-bit integer")]:
            with self.subTest(text):
                self.assertRegex(self.lod(constant, "--spec", f"3={text}", status=2)["error"],
                                 f'constant 3 is an? {kind}, which "{text}" is not')
