"""Sets our instructions beside RADV's, as forms: `image_sample dmask:0xf dim:2D a16`."""

import functools
import re
from typing import NamedTuple

from matrix import assembly, intrinsics

# GFX11 also exports vertex attributes with buffer stores, but not formatted ones.
IMAGE_LINE = re.compile(r"^\s*((?:image_|buffer_(?:atomic|\w+_format)\w* .* idxen)[^;\n]*)",
                        re.MULTILINE)
READS_TEXELS = re.compile(r"image_(sample|gather4|load)|buffer_load")


class Place(NamedTuple):
    """What a kind of difference may depend on."""
    shader: str
    generation: int
    operation: dict     # from spv2mimg's JSON
    neighbours: list    # all the used operations of the module

    def has(self, key, pattern):
        return bool(re.search(pattern, str(self.operation[key])))


@functools.cache
def canonical(form):
    mnemonic, *flags = form.replace("SQ_RSRC_IMG_", "").split()
    return " ".join([mnemonic, *sorted(set(flags), key=lambda flag: (":" not in flag, flag))])


@functools.cache
def form_of(line):
    instruction = assembly.parse(line)
    return canonical(" ".join([instruction.mnemonic, *instruction.flags]))


def their_forms(code):
    return [form_of(line) for line in IMAGE_LINE.findall(code)]


def our_forms(operation):
    return [form_of(instruction["text"]) for instruction in operation["instructions"]]


def used(module):
    return [operation for operation in module["operations"] if not operation["unused"]]


def predicted_forms(module, kinds, shader=""):
    """What RADV should give if `kinds` are all its differences, and the kinds that took effect."""
    forms, effective = set(), set()
    generation, operations = intrinsics.TARGETS[module["target"]].generation, used(module)
    for operation in operations:
        place, own = Place(shader, generation, operation, operations), our_forms(operation)
        for kind in kinds:
            if kind.applies(place):
                rewritten = [canonical(new) for old in own or [""]
                             for new in kind.rewrite(old, place).split("\n") if new.strip()]
                effective.update([kind.name] * (rewritten != own))
                own = rewritten
        forms.update(own)
    return forms, effective


def describe(name, ours, theirs):
    return f"{name}\n  only ours   {sorted(ours - theirs)}\n  only RADV's {sorted(theirs - ours)}"


def has_loop(code):
    seen = set()
    for label, target in re.findall(r"^(BB\d+):|branch\w* (BB\d+)", code, re.MULTILINE):
        if target in seen:
            return True
        seen.add(label or None)
    return False


def their_count(code):
    return sum(bool(READS_TEXELS.match(form)) for form in their_forms(code))


def our_count(module):
    """Executed samples, gathers and loads; None if a count is unknown."""
    counts = [operation["executions"] for operation in used(module)
              for form in our_forms(operation) if READS_TEXELS.match(form)]
    return None if None in counts else sum(counts)
