"""The settings of fuzz_containers.c; see run.py."""

import struct

import fossilize
import support

MAX_LENGTH = 4096
QUICK_RUNS = 10_000
SPECIALIZED = """OpCapability Shader
OpEntryPoint Fragment %main "main"
OpEntryPoint Vertex %main "main"
%file = OpString "a/b.frag"
OpSource GLSL 450 %file
OpDecorate %a SpecId 0
OpDecorate %b SpecId 1
OpDecorate %c SpecId 2
%int = OpTypeInt 32 1
%float = OpTypeFloat 32
%bool = OpTypeBool
%a = OpSpecConstant %int 1
%b = OpSpecConstant %float 1
%c = OpSpecConstantTrue %bool
%main = OpFunction %int None %int
OpFunctionEnd"""


def seeds():
    code = support.run("spirv-as", "-", "-o", "-", input=SPECIALIZED.encode(), text=False).stdout
    stage = fossilize.stage(1, values={0: bytes(4), 1: struct.pack("<f", 0.1), 2: b"\1"})
    # Raw and unchecked, so that changes reach what is inside.
    plain = {"deflate": False, "checksum": 0}
    pipelines = [fossilize.pipeline(2, stage, fossilize.stage(9), **plain),
                 fossilize.pipeline(3, stage, tag=fossilize.COMPUTE, **plain)]
    return [fossilize.archive(fossilize.module(1, code, **plain), *pipelines),
            fossilize.archive(fossilize.old_module(1, code), fossilize.module(4, code), *pipelines),
            b"odd" + code + b"x" + code,
            (support.ROOT / "tests/containers/two-modules.pak").read_bytes()]
