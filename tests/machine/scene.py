"""Seeded operands and descriptors for a case. Half of the lanes get edge values."""

import functools
import itertools
import random
from typing import NamedTuple

from matrix import CONST_OFFSET, FOUR_OFFSETS

from .arithmetic import rounded
from .wave import LANES

SEEDS = range(8)
ACTIVE = (1, 2, 3, 4, 5, 6, 7)      # Lane 0 must stay as it is.
EDGE_LANES = (1, 3, 5, 7)

# Each face's centre, every tie of two axes, and every tie of three.
DIRECTIONS = [xyz for xyz in itertools.product((1.5, 0, -1.5), repeat=3) if any(xyz)]
EDGES = {
    "layer": (0.5, 1.5, 2.5, 3.5, -0.5, -0.75, -3, 0.499, 1363.5, 1364.5, 1366, 60000),
    "q": (-1, -0.25, 1, -3, 7, -100),
    "offset": (-32, 31, 0, -1, 31, -32, 1),
    "real": (0, -0.0, 1, -1, 0.5, -2.5, 1000),
    "i16": (0, -1, -32768, 32767), "u16": (0, 65535, 32768, 1),
    "i32": (0, -1, -2**31, 2**31 - 1, 65536), "u32": (0, 2**32 - 1, 2**31, 65536),
    "i64": (0, -1, -2**63, 2**32), "u64": (0, 2**64 - 1, 2**63, 2**32),
}


def draw(rng, flavour):
    if flavour == "layer":
        return rng.uniform(-2, 40)
    if flavour == "offset":
        return rng.randint(-32, 31)
    if flavour[0] in "iu":
        return rng.getrandbits(int(flavour[1:]) if rng.random() < 0.3 else 12)
    return rng.uniform(0.1, 4) * rng.choice((-1, 1))


@functools.cache
def values(name, component, kind, flavour, seed):
    """One component of an operand, in every lane."""
    rng = random.Random(f"{name} {component} {seed}")
    lanes = [draw(rng, flavour) for _ in LANES]
    for index, lane in enumerate(EDGE_LANES):
        index += seed * len(EDGE_LANES)
        if flavour == "direction":
            lanes[lane] = DIRECTIONS[index % len(DIRECTIONS)][component]
        else:
            lanes[lane] = EDGES[flavour][(index + component + len(name)) % len(EDGES[flavour])]
    return tuple(rounded(value, kind) for value in lanes)


def flavour_of(case, operand, component):
    if operand.name.startswith("offset"):
        return "offset"
    if operand.type[0] != "f":
        return operand.type
    if operand.name == "coordinate" and component == case.shape.axes:
        return "q" if case.proj else "layer"
    return "direction" if operand.name == "coordinate" and case.shape.dim == "Cube" else "real"


class Image(NamedTuple):
    """What a descriptor says."""
    other: tuple    # dwords that mean nothing here
    size: tuple     # width, height, depth or layers
    levels: int
    samples: int
    stride: int     # of a texel buffer, whose size is its width
    bytes_8888: bool
    null: bool


@functools.cache
def images(seed):
    """Three images. The last differs from the first in one dword, which depends on the seed."""
    rng = random.Random(seed)
    first, second = [Image(
        tuple(rng.getrandbits(32) for _ in range(8)),
        (rng.randint(1, 16384), rng.randint(1, 16384), rng.choice((1, 2, 341, 1365))),
        rng.randint(1, 15), 1 << (seed + n) % 4, (1, 2, 4, 8, 12, 16, 3, 6)[(seed + n) % 8],
        (seed + n) % 2 == 0, (seed + n) % 3 == 0) for n in range(2)]
    other = [dword ^ (index == seed % 8) for index, dword in enumerate(first.other)]
    return first, second, first._replace(other=tuple(other))


def with_field(dword, first, width, value):
    return dword & ~((1 << width) - 1 << first) | value << first


@functools.cache
def image_words(image, kind, generation):
    """kind: "buffer", "fmask", or the first letter of the texel's type."""
    words = list(image.other)
    if kind == "buffer":
        words[1] = with_field(words[1], 16, 14, image.stride)
        words[2] = image.size[0]
        if generation == 8:     # in bytes, which may end in part of a texel
            words[2] = words[2] * image.stride + image.levels % image.stride
        return tuple(words[:4])
    words[1] = with_field(words[1], 20, 6, 10 if image.bytes_8888 else 12)
    words[1] = with_field(words[1], 26, 4, {"u": 4, "i": 5}.get(kind, 7))
    if kind == "fmask" and image.null:
        words[1] = 0
    last_level = (15, 5) if generation >= 12 else (16, 4)
    words[3] = with_field(words[3], *last_level, image.samples.bit_length() - 1)
    return tuple(words)


@functools.cache
def sampler_words(seed, index, unnormalized):
    rng = random.Random(seed)
    words = [rng.getrandbits(32) ^ (index if dword == seed % 4 else 0) for dword in range(4)]
    return (with_field(words[0], 15, 1, unnormalized), *words[1:])


def everywhere(*components):
    return tuple((value,) * len(LANES) for value in components)


class Scene:
    """`operands` holds, by name, a tuple of components, each a tuple of lanes."""

    def __init__(self, case, seed):
        self.case, self.seed = case, seed
        self.declared = case.operands
        self.constants = getattr(case, "constants", {})
        self.operands = {
            name: tuple(values(name, i, operand.type, flavour_of(case, operand, i), seed)
                        for i in range(operand.count)) for name, operand in self.declared.items()}
        for (name, i), value in self.constants.items():
            old = self.operands[name]
            self.operands[name] = old[:i] + everywhere(value) + old[i + 1:]
        if case.op == "write":
            sources = getattr(case, "swizzle", range(4))[:getattr(case, "channels", 4)]
            self.operands["texel"] = tuple(self.operands["texel"][i]
                                           for i in sources[:case.components])
        self.add_implied_operands()
        self.add_descriptors()

    def add_implied_operands(self):
        case, operands = self.case, self.operands
        if case.lod in ("bias0", "lod0"):
            operands[case.lod[:-1]] = everywhere(0)
        if case.offset == "const":
            operands["offset"] = everywhere(*CONST_OFFSET[:case.shape.axes])
        if case.offset == "four":
            for i, offset in enumerate(FOUR_OFFSETS):
                operands.setdefault(f"offset{i}", everywhere(*offset))
        if case.atomic and "texel" not in operands:
            operands["texel"] = everywhere(int(case.atomic != "Load"))
        if case.shape.dim == "SubpassData":
            operands.setdefault("coordinate", everywhere(0, 0))
            operands["frag_coord"] = tuple(
                tuple(0.5 + (lane * 1021 + self.seed * 97) % (4096 + axis) for lane in LANES)
                for axis in range(2))
        self.view_index = 1 + self.seed if getattr(case, "multiview", False) else None

    def add_descriptors(self):
        case, seed = self.case, self.seed
        self.varying = getattr(case, "varying", ("image", "sampler") if case.nonuniform else ())
        self.images = tuple(images(seed)[lane % 3 * ("image" in self.varying)] for lane in LANES)
        self.image_kind = ("buffer" if case.shape.dim == "Buffer" else
                           "fmask" if case.op == "fragment_mask_fetch" else case.texel[0])
        choices = [lane // 2 % 2 * ("sampler" in self.varying) for lane in LANES]
        self.unnormalized = tuple(case.shape.name == "2D" and (seed // 2 + index) % 2 == 1
                                  for index in choices)
        self.samplers = tuple(map(sampler_words, [seed] * len(LANES), choices, self.unnormalized))

    def descriptors(self, name, generation):
        """The dwords of the image's or the sampler's descriptor, for each lane."""
        return self.samplers if name == "sampler" else all_image_words(
            self.images, self.image_kind, generation)


@functools.cache
def all_image_words(lanes, kind, generation):
    return tuple(image_words(image, kind, generation) for image in lanes)
