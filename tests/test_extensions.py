"""SPIR-V that is newer than the oldest headers that we build with. tests/modules has the output of
a current glslang; the rest is written as raw words."""

import json
import os
import re
import runpy
from pathlib import Path

import pytest

import spvasm
import support
from spvasm import SAMPLE, module
from support import ROOT

MODULES = ROOT / "tests/modules"
HEADERS = Path(os.environ.get("CURRENT_SPIRV_HEADERS", "/usr/include"))
GRAMMAR = json.loads((HEADERS / "spirv/unified1/spirv.core.grammar.json").read_text())
GENERATOR = runpy.run_path(str(ROOT / "scripts/generate-grammar"))
EXTENSIONS = {int(row[1]): row for row in re.findall(
    r"(?m)^EXTENSION\((\w+), +(\d+), (\w+), +(\d), (\d), (\d+), (\d+)\)",
    (ROOT / "spirv/extensions.def").read_text())}

# None of these ends a block, makes an image's pointer or reads an image, and none has a value that
# a shader's image operations need. So each may stay unknown: it then uses all of its operands.
HARMLESS = """
    4163-4166 4181-4182 4184-4185 4190 4425-4426 4434 4456-4460 4497 4540-4542 5074-5076 5078
    5090 5101 5103-5104 5110-5111 5115 5127 5129 5147-5148 5288-5293 5300-5333 5340 5345-5352
    5366-5379 5382 5384 5390 5398 5427-5439 6096 6116-6117 6163-6166 6199 6221 6231-6235 6237
    6242 6244 6248-6254 6426 6428-6429 6529-6531 6916-6918
"""
# A new opcode of these classes cannot be one of those kinds.
HARMLESS_CLASSES = {"Arithmetic", "Bit", "Conversion", "Relational_and_Logical", "Annotation",
                    "Debug", "Group", "Pipe"}


def unclassified(instructions):
    known = GENERATOR["opcodes_in"](GENERATOR["BASE_OPCODES"] + HARMLESS) | EXTENSIONS.keys()
    return [each["opname"] for each in instructions
            if each["opcode"] not in known and each.get("class") not in HARMLESS_CLASSES]


def test_every_opcode_of_the_headers_is_classified():
    assert not unclassified(GRAMMAR["instructions"]), "add them to spirv/extensions.def or HARMLESS"


def test_a_new_terminator_would_be_noticed():
    assert unclassified([{"opname": "OpLeave", "opcode": 7999, "class": "Control-Flow"}])


def test_the_rows_of_extensions_agree_with_the_headers():
    for each in GRAMMAR["instructions"]:
        if each["opcode"] in EXTENSIONS and each["opname"] == "Op" + EXTENSIONS[each["opcode"]][0]:
            fields = re.findall(r"\w+", GENERATOR["row"](each, 0))
            assert (*fields[2:4], *fields[5:]) == EXTENSIONS[each["opcode"]][3:], each["opname"]
    assert len(EXTENSIONS) > 20


def operations(name, *options, status=0):
    return support.translate(*options, MODULES / f"{name}.spv", status=status)[0]["operations"]


def mnemonics(found):
    return [instruction["mnemonic"] for each in found for instruction in each["instructions"]]


@pytest.mark.parametrize("level", ["-O1", "-O2"])
class TestModules:
    def test_abort_ends_a_block(self, level):
        found = operations("abort", level)
        assert (mnemonics(found), found[0]["instructions"][0]["dmask"]) == (["image_load"], 1)

    def test_replicated_composites(self, level):
        offset, grey, fetch = operations("replicate", level)
        assert mnemonics([offset]) == ["image_sample"]
        assert (grey["instructions"][0]["dmask"], fetch["executions"]) == (1, 4)

    def test_a_later_version_of_debug_information(self, level):
        tap, = operations("debug-info", level)
        assert (Path(tap["file"]).name, tap["line"], tap["executions"]) == ("debug-info.frag", 7, 3)
        assert (mnemonics([tap]), tap["instructions"][0]["dmask"]) == (["image_sample_lz"], 2)

    def test_heaps_are_named_and_their_atomics_traced(self, level):
        found = operations("heap", level)
        assert mnemonics(found) == ["image_sample_lz", "image_load", "image_atomic_add",
                                    "image_store"]
        assert "glc" in found[2]["instructions"][0]["text"]
        assert {each["resources"][0]["name"] for each in found} == {"resource_heap"}
        assert found[0]["samplers"][0]["name"] == "sampler_heap"

    def test_a_heap_index_needs_a_waterfall_loop_unless_it_is_uniform(self, level):
        found = operations("heap", level)
        assert [each["waterfall"] for each in found] == [False, True, False, False]
        assert [remark["name"] for each in found for remark in each["remarks"]] == ["waterfall"]

    def test_packed_atomics(self, level):
        instruction, = operations("packed-atomic", level, "-tgfx1200")[0]["instructions"]
        assembled = support.run("llvm-mc-22", "-triple=amdgcn", "-mcpu=gfx1200", "-show-encoding",
                                input=instruction["text"]).stdout
        assert instruction["mnemonic"] == "image_atomic_pk_add_f16"
        assert "".join(re.findall(r"0x(\w\w)[],]", assembled)) == instruction["encoding"]
        refused, = operations("packed-atomic", level, "-tgfx1100", status=2)
        assert refused["error"] == "gfx1100 has no image_atomic_pk_add_f16"


def raw(name, *operands):
    """The OpNop keeps spirv-as from taking it for optional operands of the line before."""
    opcode = next(opcode for opcode, row in EXTENSIONS.items() if row[0] == name)
    return f"OpNop\n!{(len(operands) + 1) << 16 | opcode} {' '.join(operands)}\n"


INLINED = """
%file = OpString "lights.hlsl"
%outer = OpString "main"
%middle = OpString "shade"
%inner = OpString "tap"
"""
SCOPES = """
%source = OpExtInst %void %debug 35 %file
%line_9 = OpConstant %int 9
%line_20 = OpConstant %int 20
""" + "".join(f"%in_{name} = OpExtInst %void %debug 20 %{name} %int_0 %source %int_1 %int_1 %int_0"
              " %file %int_0 %int_1\n" for name in ("outer", "middle", "inner")) + """
%block = OpExtInst %void %debug 21 %source %int_1 %int_1 %in_middle
%first_call = OpExtInst %void %debug 25 %line_20 %in_outer
%second_call = OpExtInst %void %debug 25 %line_9 %block %first_call
"""


class RawWords(spvasm.TestCase):
    def test_tile_image_reads_are_refused_with_the_cause(self):
        depth = raw("DepthAttachmentReadEXT", "%float", "%depth")
        refused, sample = self.operations(module(depth + SAMPLE), status=2)
        self.assertEqual(refused["opcode"], "OpDepthAttachmentReadEXT")
        self.assertIn("tile image", refused["error"])
        self.assertEqual(mnemonics([sample]), ["image_sample"])

    def test_fma_and_fences_work_component_by_component(self):
        body = ("%texel = OpImageSampleImplicitLod %v4 %texture %uv\n"
                + raw("FmaKHR", "%v4", "%sum", "%texel", "%position", "%position")
                + raw("FreezeKHR", "%v4", "%frozen", "%sum")
                + raw("ArithmeticFenceEXT", "%v4", "%fenced", "%frozen")
                + "%green = OpVectorShuffle %v4 %fenced %fenced 1 1 1 1\nOpStore %colour %green")
        self.assertEqual(self.instruction(module(body))["dmask"], 2)

    def test_a_graph_is_no_damage(self):
        graph = (raw("GraphARM", "%procedure", "%graph")
                 + "%sum = OpFAdd %float %float_0 %float_0\n" + raw("GraphEndARM"))
        self.assertEqual(mnemonics(self.operations(module(functions=graph))), ["image_sample"])
        alone = spvasm.sketch.assemble(f"""OpCapability !4191\nOpMemoryModel Logical GLSL450
            {spvasm.sketch.TYPES}\n%float_0 = OpConstant %float 0\n{graph}""")
        self.assertEqual(self.operations(alone), [])
        self.assertIn("cut short", self.read(alone[:-4], status=2)["error"])

    def test_calls_that_were_inlined_are_still_told(self):
        scope = "%scope = OpExtInst %void %debug 23 %in_inner %second_call"
        imports = '%debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.101"'
        found, = self.operations(module(scope + SAMPLE, SCOPES, "", INLINED, imports))
        self.assertEqual(found["function"], "tap")
        self.assertEqual(found["instances"][0]["calls"],
                         [{"function": "main", "file": "lights.hlsl", "line": 20},
                          {"function": "shade", "file": "lights.hlsl", "line": 9}])
