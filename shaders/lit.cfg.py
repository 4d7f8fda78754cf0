"""Runs each shader's RUN lines: `lit shaders`, or `lit shaders/shadow.frag`.

%module is the shader as SPIR-V. %check is a strict FileCheck, which fails on any instruction,
remark, warning, error or unused operation that no line expects.
"""

import os
import sys
from pathlib import Path

import lit.formats

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))
import shaders  # noqa: E402
import support  # noqa: E402

config = globals()["config"]
config.name = "spv2mimg"
config.suffixes = list(shaders.SUFFIXES)
config.test_format = lit.formats.ShTest()
config.test_source_root = str(shaders.FOLDER)
config.test_exec_root = str(support.BUILD / "lit")
config.environment["PATH"] = os.pathsep.join(
    [str(support.BUILD), "/usr/lib/llvm-22/bin", os.environ["PATH"]])
for variable in ("ASAN_OPTIONS", "UBSAN_OPTIONS"):
    config.environment[variable] = os.environ.get(variable, "")

for source in shaders.sources():
    copy = Path(config.test_exec_root, shaders.name(source) + ".spv")
    copy.parent.mkdir(parents=True, exist_ok=True)
    copy.write_bytes(shaders.module(source).read_bytes())
unexpected = "{{^(image|buffer)_|(remark|warning|error|unused): }}"
config.substitutions += [("%module", "%{s:basename}.spv"),
                         ("%check", f"FileCheck %s --implicit-check-not '{unexpected}'")]
