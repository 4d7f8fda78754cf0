"""Builds and runs radv-isa."""

import glob
import os
import re
from pathlib import Path

import cache
import support

FAMILIES = {"gfx803": "polaris10", "gfx900": "vega10", "gfx1010": "navi10", "gfx1030": "navi21",
            "gfx1100": "gfx1100"}
FOLDER = Path(__file__).resolve().parent


def sources():
    return sorted(FOLDER.glob("*.[ch]"))


def program():
    """radv-isa in the build folder. It never gets the build's flags: the driver is not ours."""
    built = support.BUILD / "radv-isa"
    newest = max(path.stat().st_mtime for path in sources())
    if not built.exists() or built.stat().st_mtime < newest:
        built.parent.mkdir(parents=True, exist_ok=True)
        partial = built.with_suffix(f".{os.getpid()}")  # Another test may be building it too.
        support.run("cc", "-std=c11", "-D_POSIX_C_SOURCE=200809L", "-O1", "-o", partial,
                    "-idirafter", os.environ.get("SPIRV_HEADERS", "/usr/include"),
                    *sorted(FOLDER.glob("*.c")), "-lvulkan")
        partial.replace(built)
    return built


def manifest():
    manifests = glob.glob(f"/usr/share/vulkan/icd.d/radeon_icd.{os.uname().machine}.json")
    if not manifests:
        raise AssertionError("RADV is not installed (Debian: mesa-vulkan-drivers)")
    return manifests[0]


def run(target, *arguments):
    environment = dict(
        os.environ, VK_ICD_FILENAMES=manifest(), RADV_FORCE_FAMILY=FAMILIES[target],
        RADV_PERFTEST="gpl", RADV_DEBUG="nocache", RADV_IGNORE_CONFORMANCE_WARNING="true",
        MESA_SHADER_CACHE_DISABLE="true", NODEVICE_SELECT="1")
    return support.run(program(), *arguments, env=environment, timeout=300, errors="replace").stdout


def assemble(target, paths):
    """A dictionary from each path that RADV compiles, as a string, to the text of its code."""
    paths = list(paths)
    key = [target.encode(), cache.stamp(manifest()), *map(Path.read_bytes, sources()),
           *[os.fsencode(path) + Path(path).read_bytes() for path in paths]]
    printed = cache.kept("radv", b"".join(key), lambda path: path.write_text(run(target, *paths)))
    parts = re.split(r"^; (.*\.spv)\n", printed.read_text(), flags=re.MULTILINE)
    return dict(zip(parts[1::2], parts[2::2]))


def seconds_to_compile(target, paths):
    """The driver's time without its start-up. It must compile every one: see assemble()."""
    return float(run(target, "--time", *paths))
