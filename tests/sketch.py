"""Small fragment shaders for the tests of the command line, described by their image calls.

They are SPIR-V assembly, because spirv-as starts forty times faster than glslang.
"""

import functools
import os
from dataclasses import dataclass

import support

# Text that is special to a shell, a comment, JSON, CSV, a baseline or a terminal.
AWKWARD = "a b\"c'd\ne;f,g\\h%\u00e9\u65e5\x1b$(x)"

UNKNOWN = "%limit"  # a loop bound that no analysis can know

OPERATIONS = {
    "sample": "OpImageSampleImplicitLod %v4 {sampled} %uv",
    "bias": "OpImageSampleImplicitLod %v4 {sampled} %uv Bias %u",
    "lod": "OpImageSampleExplicitLod %v4 {sampled} %uv Lod %u",
    "offset": "OpImageSampleImplicitLod %v4 {sampled} %uv ConstOffset %offset",
    "project": "OpImageSampleProjImplicitLod %v4 {sampled} %position",
    "gather": "OpImageGather %v4 {sampled} %uv %int_0",
    "gathers": "OpImageGather %v4 {sampled} %uv %int_0 ConstOffsets %offsets",
    "levels": "OpImageQueryLevels %int {image}",
    "ill-typed": "OpImageSampleImplicitLod %v4 %uv %uv",
}

TYPES = """
%void = OpTypeVoid
%procedure = OpTypeFunction %void
%bool = OpTypeBool
%int = OpTypeInt 32 1
%float = OpTypeFloat 32
%i2 = OpTypeVector %int 2
%v2 = OpTypeVector %float 2
%v4 = OpTypeVector %float 4
%image = OpTypeImage %float 2D 0 0 0 1 Unknown
%sampled = OpTypeSampledImage %image
%int_0 = OpConstant %int 0
%int_1 = OpConstant %int 1
%int_4 = OpConstant %int 4
%offset = OpConstantComposite %i2 %int_1 %int_4
%four_i2 = OpTypeArray %i2 %int_4
%offsets = OpConstantComposite %four_i2 %offset %offset %offset %offset
%enabled = OpSpecConstantFalse %bool
%textures = OpTypeArray %sampled %int_4
%to_textures = OpTypePointer UniformConstant %textures
%to_texture = OpTypePointer UniformConstant %sampled
%to_v4_in = OpTypePointer Input %v4
%to_int_in = OpTypePointer Input %int
%to_v4_out = OpTypePointer Output %v4
%position_in = OpVariable %to_v4_in Input
%limit_in = OpVariable %to_int_in Input
%colour = OpVariable %to_v4_out Output
"""

ENTRY = """
%main = OpFunction %void None %procedure
%entry = OpLabel
%position = OpLoad %v4 %position_in
%uv = OpVectorShuffle %v2 %position %position 0 1
%u = OpCompositeExtract %float %position 2
%limit = OpLoad %int %limit_in
"""

LOOP = """
OpBranch %before@
%before@ = OpLabel
OpBranch %head@
%head@ = OpLabel
%i@ = OpPhi %int %int_0 %before@ %next@ %again@
%more@ = OpSLessThan %bool %i@ {bound}
OpLoopMerge %after@ %again@ None
OpBranchConditional %more@ %body@ %after@
%body@ = OpLabel
{body}
OpBranch %again@
%again@ = OpLabel
%next@ = OpIAdd %int %i@ %int_1
OpBranch %head@
%after@ = OpLabel
"""

BRANCH = """
OpSelectionMerge %merge@ None
OpBranchConditional %enabled %then@ %merge@
%then@ = OpLabel
{body}
OpBranch %merge@
%merge@ = OpLabel
"""


@dataclass(frozen=True)
class Call:
    operation: str = "sample"
    binding: int = 0
    name: str = "albedo"
    line: int = 10
    channels: int = 4  # how many are read: 0, 1 or 4
    loops: tuple = ()  # their bounds, from the inside out
    non_uniform: bool = False
    optional: bool = False  # it runs only if specialization constant 7 is true


def quote(text):
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def statement(call, tag, debug):
    index = "%limit" if call.non_uniform else "%int_0"
    operation = OPERATIONS[call.operation].format(sampled="%texture@", image="%bare@")
    lines = [f"%pointer@ = OpAccessChain %to_texture %binding_{call.binding} {index}",
             "%texture@ = OpLoad %sampled %pointer@",
             "%bare@ = OpImage %image %texture@",
             f"OpLine %file {call.line} 0" if debug else "",
             f"%result@ = {operation}"]
    if call.channels:
        whole = call.channels == 4 and call.operation != "levels"
        lines += ["%x@ = OpConvertSToF %float %result@" if call.operation == "levels" else
                  "%x@ = OpCompositeExtract %float %result@ 0",
                  "%grey@ = OpCompositeConstruct %v4 %x@ %x@ %x@ %x@",
                  "%old@ = OpLoad %v4 %colour",
                  f"%sum@ = OpFAdd %v4 %old@ {'%result@' if whole else '%grey@'}",
                  "OpStore %colour %sum@"]
    body = "\n".join(lines).replace("@", f"_{tag}")
    for depth, bound in enumerate(call.loops):
        bound = bound if bound == UNKNOWN else f"%bound_{bound}"
        body = LOOP.replace("@", f"_{tag}_{depth}").format(bound=bound, body=body)
    return BRANCH.replace("@", f"_{tag}").format(body=body) if call.optional else body


def text(*calls, file="x.frag", source=None, debug=True):
    names = {call.binding: call.name for call in calls}
    bounds = sorted({bound for call in calls for bound in call.loops} - {UNKNOWN})
    lines = ["OpCapability Shader", "OpCapability ImageQuery", "OpCapability ImageGatherExtended",
             "OpCapability ShaderNonUniform", 'OpExtension "SPV_EXT_descriptor_indexing"',
             "OpMemoryModel Logical GLSL450",
             'OpEntryPoint Fragment %main "main" %position_in %limit_in %colour',
             "OpExecutionMode %main OriginUpperLeft"]
    if debug:
        lines += [f"%file = OpString {quote(file)}",
                  f"OpSource GLSL 450 %file {quote(source) if source else ''}",
                  'OpName %main "main"']
        lines += [f"OpName %binding_{binding} {quote(name)}" for binding, name in names.items()]
    lines += ["OpDecorate %enabled SpecId 7", "OpDecorate %limit_in Flat"]
    for binding in names:
        lines += [f"OpDecorate %binding_{binding} DescriptorSet 0",
                  f"OpDecorate %binding_{binding} Binding {binding}"]
    lines += [f"OpDecorate %texture_{tag} NonUniform"
              for tag, call in enumerate(calls) if call.non_uniform]
    lines.append(TYPES)
    lines += [f"%bound_{bound} = OpConstant %int {bound}" for bound in bounds]
    lines += [f"%binding_{binding} = OpVariable %to_textures UniformConstant" for binding in names]
    lines += [ENTRY, *(statement(call, tag, debug) for tag, call in enumerate(calls))]
    return "\n".join([*lines, "OpReturn", "OpFunctionEnd", ""])


def assemble(source):
    return support.run("spirv-as", "--target-env", "spv1.3", "-", "-o", "-", text=False,
                       input=source.encode(errors="surrogateescape")).stdout


@functools.cache
def module(*calls, **options):
    return assemble(text(*calls, **options))


class TestCase(support.TestCase):
    """Runs spv2mimg in the scratch folder, whatever terminal or CI service runs the tests."""

    def environment(self, **changes):
        hidden = ("GITHUB_ACTIONS", "NO_COLOR")
        kept = {name: value for name, value in os.environ.items() if name not in hidden}
        return {**kept, "TERM": "xterm", **changes}

    def spv2mimg(self, *arguments, env=None, **options):
        options.setdefault("cwd", self.folder)
        return support.run(support.SPV2MIMG, *arguments, env=self.environment(**env or {}),
                           **options)

    def shader(self, name, *calls, **options):
        self.write(name, module(*calls, **options))
        return name

    def fake_tool(self, name, script):
        """Returns the environment in which this shell script is that program."""
        self.write(f"bin/{name}", f"#!/bin/sh\n{script}\n").chmod(0o755)
        return {"PATH": f"{self.folder / 'bin'}:{os.environ['PATH']}"}

    def files(self, folder="."):
        root = self.folder / folder
        return sorted(str(path.relative_to(root)) for path in root.rglob("*") if path.is_file())

    def assertRefuses(self, arguments, message, **options):
        done = self.spv2mimg(*arguments, status=2, **options)
        self.assertIn(message, done.stderr)
        return done
