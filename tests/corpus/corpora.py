"""The public shaders as modules."""

import os
from pathlib import Path

import cache
import support

FOLDER = Path(os.environ["SPV2MIMG_CORPUS"], "corpus")
SCRIPT = support.ROOT / "scripts/convert-glslang-tests"


def samples():
    return sorted((FOLDER / "samples").rglob("*.spv"))


def converted():
    """What the script makes of glslang's tests, with what it printed in stdout.txt."""
    def convert(out):
        done = support.run(SCRIPT, FOLDER / "glslang", out, "--spv2mimg", support.SPV2MIMG,
                           status=None, timeout=600)
        if not (out / "report.txt").exists():
            raise AssertionError(done.stderr)
        (out / "stdout.txt").write_text(done.stdout)
    key = b"".join([bytes(FOLDER), cache.stamp("glslangValidator"), SCRIPT.read_bytes(),
                    support.SPV2MIMG.read_bytes()])
    return cache.kept("glslang", key, convert)


def glslang():
    return sorted((converted() / "spirv").glob("*.spv*"))
