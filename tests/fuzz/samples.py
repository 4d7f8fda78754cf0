"""What the project's shaders give the harnesses to start from."""

import re

import shaders
import support

TARGETS = ["gfx600", "gfx803", "gfx900", "gfx90a", "gfx1010", "gfx1030", "gfx1100", "gfx1200"]


def modules():
    return [shaders.module(source) for source in shaders.sources()]


def instructions():
    """One of each mnemonic on each target, as JSON, after the byte that chooses that target."""
    names = re.findall(r'"(gfx\w+)"', (support.ROOT / "mimg/target.c").read_text())
    translated = support.translate("-t", ",".join(TARGETS), *modules(), status=2)
    return {(module["target"], one["mnemonic"]): (bytes([names.index(module["target"])]), one)
            for module in translated for operation in module["operations"]
            for one in operation["instructions"]}.values()
