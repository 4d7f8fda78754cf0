"""Fetches Mesa 25, and builds and runs radv-isa."""

import functools
import hashlib
import os
import re
from pathlib import Path

import cache
import support

FAMILIES = {"gfx600": "tahiti", "gfx700": "bonaire", "gfx803": "polaris10", "gfx900": "vega10",
            "gfx1010": "navi10", "gfx1030": "navi21", "gfx1100": "navi31", "gfx1150": "gfx1150",
            "gfx1200": "gfx1200"}
FOLDER = Path(__file__).resolve().parent


@functools.cache
def source_text():
    return b"".join(path.read_bytes() for path in sorted(FOLDER.glob("*.[ch]")))


def program():
    """radv-isa. It never gets the build's flags: the driver is not ours."""
    return cache.kept("radv-isa", source_text(), lambda path: support.run(
        "cc", "-std=c11", "-D_XOPEN_SOURCE=700", "-O1", "-o", path,
        "-idirafter", os.environ.get("SPIRV_HEADERS", "/usr/include"),
        *sorted(FOLDER.glob("*.c")), "-lvulkan"))


def mesa():
    """The folder that holds libvulkan_radeon.so and its radeon_icd.json."""
    if "SPV2MIMG_MESA" in os.environ:
        return Path(os.environ["SPV2MIMG_MESA"]).resolve()
    script = FOLDER / "unpack-mesa"
    return cache.kept("mesa", script.read_bytes(),
                      lambda folder: support.run(script, folder, timeout=300))


def run(target, *arguments):
    environment = dict(
        os.environ, LD_LIBRARY_PATH=str(mesa()), VK_ICD_FILENAMES=str(mesa() / "radeon_icd.json"),
        RADV_FORCE_FAMILY=FAMILIES[target], RADV_DEBUG="nocache", MESA_SHADER_CACHE_DISABLE="true",
        MESA_VK_IGNORE_CONFORMANCE_WARNING="true", NODEVICE_SELECT="1")
    return support.run(program(), *arguments, env=environment, timeout=300 + 5 * len(arguments),
                       errors="replace").stdout


def assemble(target, paths):
    """A dictionary from each path that RADV compiles, as a string, to the text of its code."""
    paths = list(paths)
    key = [target.encode(), cache.stamp(mesa() / "libvulkan_radeon.so"), source_text(),
           *[hashlib.sha256(Path(path).read_bytes()).digest() for path in paths]]
    printed = cache.kept("radv", b"".join(key), lambda path: path.write_text(run(target, *paths)))
    parts = re.split(r"\n; module (\d+)\n", "\n" + printed.read_text())
    return {str(paths[int(index)]): code for index, code in zip(parts[1::2], parts[2::2])}


def seconds_to_compile(target, paths):
    """The driver's time without its start-up. It must compile every one: see assemble()."""
    return float(run(target, "--time", *paths))
