"""The texture unit. It takes an instruction's address apart by the ISA manuals' rules, checks it
against what the specification wants, and answers with texels that show where they came from."""

import functools
import zlib
from typing import NamedTuple

from . import vulkan
from .arithmetic import JUNK, decode, encode
from .rules import returns_data, sends_data, takes_derivatives, uses_sampler
from .scene import ACTIVE, everywhere
from .text import Fault
from .vulkan import Wanted
from .wave import LANES

COORDINATES = {"1D": "s", "2D": "s t", "3D": "s t r", "CUBE": "s t face", "1D_ARRAY": "s layer",
               "2D_ARRAY": "s t layer", "2D_MSAA": "s t sample", "BUFFER": "s",
               "2D_MSAA_ARRAY": "s t layer sample"}
ULP = {"f16": 2.0**-10, "f32": 2.0**-23}
ZERO = Wanted(*everywhere(0))
SCALED = {4: 2, 5: 3}   # number formats: UINT to USCALED, SINT to SSCALED


class Slot(NamedTuple):
    register: int
    shift: int
    type: str


def groups_of(instruction, dim, generation):
    """The address, as lists of names that are packed together if their type is 16-bit."""
    suffixes = set(instruction.mnemonic.split("_"))
    bits = "16" if "a16" in instruction.words else "32"
    if "resinfo" in suffixes:
        return [(["lod"], "u" + bits)]
    kind = ("f" if uses_sampler(instruction) else "u") + bits
    names = COORDINATES[dim].split()
    groups = [([name], its_kind) for suffix, name, its_kind in (
        ("o", "offset", "u32"), ("b", "bias", kind), ("c", "dref", "f32")) if suffix in suffixes]
    if "d" in suffixes:
        gradient = kind if generation <= 9 else "f16" if "g16" in suffixes else "f32"
        groups += [([f"d{name}d{way}" for name in names if len(name) == 1], gradient)
                   for way in "xy"]
    level = instruction.mnemonic != "image_get_lod" and bool({"l", "mip"} & suffixes)
    return groups + [(names + ["lod"] * level + ["min_lod"] * ("cl" in suffixes), kind)]


@functools.cache
def address_slots(instruction, dim, generation):
    words, registers, slots = instruction.words, list(instruction.sources[1].registers), {}
    if dim != "BUFFER" and (f"dim:SQ_RSRC_IMG_{dim}" not in words if generation >= 10 else
                            ("da" in words) != dim.endswith(("ARRAY", "CUBE"))):
        raise Fault(f"`{instruction.line}` is not for a {dim} image")
    for names, kind in groups_of(instruction, dim, generation):
        for index, name in enumerate(names):
            upper = kind[1:] == "16" and index % 2
            if not upper:
                if not registers:
                    raise Fault(f"the address of `{instruction.line}` is too short")
                register = registers.pop(0)
            slots[name] = Slot(register, 16 * upper, kind)
    if registers:
        raise Fault(f"the address of `{instruction.line}` is too long")
    return slots


@functools.cache
def channels_of(instruction):
    if instruction.mnemonic.startswith("image_gather"):
        return (0, 1, 2, 3)
    if instruction.mnemonic.startswith("buffer"):
        return tuple(range(len(instruction.mnemonic.rpartition("_")[2])))
    dmask = next(int(word[6:], 0) for word in instruction.words if word.startswith("dmask:"))
    return tuple(channel for channel in range(4) if dmask >> channel & 1)


@functools.cache
def data_slots(instruction, letter, target):
    """A slot for each channel."""
    d16 = "d16" in instruction.words or "_d16_" in instruction.mnemonic
    packed = d16 and target.name != "gfx803"
    registers = instruction.sources[0].registers
    return {channel: Slot(registers[index >> packed], 16 * (index & packed),
                          letter + ("16" if d16 else "32"))
            for index, channel in enumerate(channels_of(instruction))}


@functools.cache
def unpacked(bits, shift, kind, lanes):
    if any(bits[lane] is None for lane in lanes):
        raise Fault("a VGPR is read, but was not written")
    return tuple(decode(bits[lane] >> shift, kind) if lane in lanes else 0 for lane in LANES)


@functools.cache
def mismatch(bits, shift, kind, lanes, wanted):
    """Words for the first lane that does not hold what is wanted, or None."""
    got = unpacked(bits, shift, kind, lanes)
    for lane in lanes:
        value = wanted.lanes[lane]
        if kind[0] == "f":
            scale = max(abs(value), wanted.floor[lane] if wanted.floor else 2.0**-14)
            same = abs(got[lane] - value) <= wanted.ulps * ULP.get(kind, 0) * scale
        else:
            same = encode(got[lane] - value, kind) == 0
        if not same:
            return f"{got[lane]} in lane {lane}, not {value}"
    return None


@functools.cache
def unpacked_offsets(words):
    if any(word & ~0x3f3f3f for word in words):
        raise Fault("the offset has bits outside its three fields")
    return tuple(tuple(decode(word >> shift, "i6") for shift in (0, 8, 16)) for word in words)


def noise(*key):
    return zlib.crc32(repr(key).encode())


@functools.cache
def statuses(offsets):
    """Other than zero where the texel is not resident."""
    return tuple((noise(lane, offsets[lane]) % 5 == 0) << noise(offsets[lane]) % 8
                 for lane in LANES)


@functools.cache
def texels(letter, channel, offsets):
    """What the image holds, for each lane. Every type with that first letter can hold it."""
    numbers = [noise(lane, channel, offsets[lane]) % 127 + 1 for lane in LANES]
    return tuple({"f": number / 4 - 9, "i": -number, "u": number + 128}[letter]
                 for number in numbers)


@functools.cache
def packed_into(bits, shift, kind, numbers, absent):
    """A register, with a channel added in the lanes that are not absent."""
    def lane(old, number, missing):
        new = encode(number, kind)
        return None if missing else old & 0xffff | new << 16 if shift else new | JUNK * (
            kind[1:] == "16")
    return tuple(map(lane, bits, numbers, absent))


@functools.cache
def shifted(wanted, axis, images, whole_texels, unshifted):
    return Wanted(tuple(value if none else value - 0.5 / (1 if whole else image.size[axis])
                        for value, image, whole, none
                        in zip(wanted.lanes, images, whole_texels, unshifted)),
                  4, everywhere(1)[0])


class TextureUnit:
    """Call it with a wave and an instruction. `visits` collects the lanes of each access."""

    def __init__(self, scene, target):
        case, wanted = scene.case, vulkan.address(scene)
        self.scene, self.target, self.wanted = scene, target, dict(wanted)
        self.visits = []
        dim = {"Rect": "2D", "SubpassData": "2D"}.get(case.shape.dim, case.shape.dim.upper())
        if dim == "1D" and target.generation == 9:      # one row of a 2D image
            dim = "2D"
            self.wanted["t"] = Wanted(*everywhere(0.5 if case.has_sampler else 0))
            self.wanted.update(dict.fromkeys(("dtdx", "dtdy") * ("dsdx" in wanted), ZERO))
        layered = (case.shape.arrayed and case.op != "query_lod") or scene.view_index is not None
        self.dim = (dim + "_MSAA" * (case.shape.multisampled and scene.image_kind != "fmask")
                    + "_ARRAY" * (layered and dim != "CUBE"))
        # GFX6-8 gather integers half a texel too far along, unless they are read as scaled floats.
        self.scaled, self.shifts, self.unshifted = everywhere(False)[0], None, wanted
        if case.op == "gather" and case.texel[0] != "f" and target.generation <= 8:
            self.scaled = tuple(dim == "CUBE" and image.bytes_8888 for image in scene.images)
            whole = everywhere(True)[0] if case.shape.dim == "Rect" else scene.unnormalized
            self.shifts = (scene.images, whole, self.scaled)
            for axis, name in enumerate("st"):
                self.wanted[name] = shifted(wanted[name], axis, *self.shifts)

    def check_descriptors(self, wave, instruction):
        names = ["image"] + ["sampler"] * uses_sampler(instruction)
        for name, operand in zip(names, instruction.sources[2:]):
            got = tuple([wave.scalar((number,)) for number in operand.registers])
            descriptors = self.scene.descriptors(name, self.target.generation)
            for lane in wave.lanes:
                words = descriptors[lane]
                if self.scaled[lane] and name == "image" and len(names) > 1:
                    number_format = words[1] >> 26 & 15
                    words = (words[0], words[1] - (number_format - SCALED[number_format] << 26),
                             *words[2:])
                if got != words:
                    raise Fault(f"lane {lane} gets the wrong {name} descriptor")

    def expect(self, wave, name, slot, wanted):
        if problem := mismatch(wave.vector(slot.register), slot.shift, slot.type, wave.lanes,
                               wanted):
            raise Fault(f"{name} is {problem}")

    def check_address(self, wave, instruction, slots, wanted):
        for name, slot in slots.items():
            if name != "offset":
                if name not in wanted and name != "lod":
                    raise Fault(f"`{instruction.line}` takes a {name}, which nothing gave")
                self.expect(wave, name, slot, wanted.get(name, ZERO))
        for name in wanted.keys() - slots.keys():
            if name not in ("lod", "bias") or any(wanted[name].lanes):
                if "resinfo" not in instruction.mnemonic:
                    raise Fault(f"`{instruction.line}` does not take the {name}")

    def check_neighbours(self, wave, slots):
        """Derivatives are differences within a quad, whichever of its lanes are on. So all lanes
        need their coordinates, and any shift must be the same in all: that of the lanes that ask.
        """
        for name in slots.keys() & {"s", "t", "r", "face"}:
            slot, wanted = slots[name], self.wanted[name]
            if self.shifts and name != "face":
                wanted = shifted(self.unshifted[name], "st".index(name),
                                 *everywhere(*[lanes[wave.lanes[0]] for lanes in self.shifts]))
            bits = wave.vector(slot.register)
            problem = "not written" if any(bits[lane] is None for lane in ACTIVE) else mismatch(
                bits, slot.shift, slot.type, ACTIVE, wanted)
            if problem:
                raise Fault(f"for derivatives, a neighbour's {name} is {problem}")

    def sampler_offsets(self, wave, slots):
        if "offset" not in slots:
            return vulkan.by_lane(())
        return unpacked_offsets(unpacked(wave.vector(slots["offset"].register), 0, "u32",
                                         wave.lanes))

    def check_omitted_channels(self, sent):
        """The hardware writes them as 0, or from GFX12 on as the first one that is sent."""
        texel = [[encode(value, self.scene.case.texel[0] + "32") for value in component]
                 for component in self.scene.operands["texel"]]
        if not sent or sent[-1] >= len(texel):
            raise Fault("the store has the wrong channels")
        fill = texel[sent[0]] if self.target.generation >= 12 else [0] * len(LANES)
        if any(bits != fill for channel, bits in enumerate(texel) if channel not in sent):
            raise Fault("the store has the wrong channels")

    def check_data(self, wave, instruction):
        """What a store or an atomic sends."""
        case, operands = self.scene.case, self.scene.operands
        if not case.atomic and case.texel[1:] != "64":
            slots = data_slots(instruction, case.texel[0], self.target)
            self.check_omitted_channels(list(slots))
            for channel, slot in slots.items():
                self.expect(wave, "the texel", slot, Wanted(operands["texel"][channel]))
            return
        dwords = [tuple(encode(value, case.texel) >> shift for value in operands[name][0])
                  for name in ("texel", "comparator") if name in operands
                  for shift in range(0, int(case.texel[1:]), 32)]
        if len(dwords) != len(instruction.sources[0].registers):
            raise Fault("the data has the wrong size")
        for register, dword in zip(instruction.sources[0].registers, dwords):
            self.expect(wave, "the data", Slot(register, 0, "u32"), Wanted(dword))

    def answer_resinfo(self, wave, instruction):
        shape, lods = self.scene.case.shape, self.wanted.get("lod", ZERO).lanes
        if self.scene.case.op == "gather":
            lods = ZERO.lanes

        def answer(image, lod):
            width, height, depth = [max(1, extent >> (lod & 15)) for extent in image.size]
            layers = image.size[2] * (6 if shape.dim == "Cube" else 1)
            return (width, layers if self.dim == "1D_ARRAY" else height,
                    depth if self.dim == "3D" else layers, image.levels)
        answers = tuple(zip(*map(answer, self.scene.images, lods)))
        for channel, slot in data_slots(instruction, "u", self.target).items():
            wave.set_vector(slot.register, answers[channel])

    def answer_texels(self, wave, instruction, offsets):
        case, registers = self.scene.case, instruction.sources[0].registers
        letter = texel_letter(case)
        if case.atomic:
            slots = {index: Slot(registers[index], 0, letter + "32")
                     for index in range(int(case.texel[1:]) // 32)}
        else:
            slots = data_slots(instruction, "f" if self.scaled[wave.lanes[0]] else letter,
                               self.target)
        absent = statuses(offsets) if "tfe" in instruction.words else ZERO.lanes
        written = {}
        for channel, slot in slots.items():
            written[slot.register] = packed_into(
                written.get(slot.register, ZERO.lanes), slot.shift, slot.type,
                texels(letter, channel, offsets), absent)
        if "tfe" in instruction.words:
            written[max(written) + 1] = tuple([status or None for status in absent])
        if "gather" in instruction.mnemonic and "d16" in instruction.words and (
                self.target.name in ("gfx810", "gfx900")):      # It takes its unpacked size.
            written.update(dict.fromkeys(range(max(written) + 1, max(written) + 3),
                                         everywhere(JUNK)[0]))
        for register, values in written.items():
            wave.set_vector(register, values)

    def __call__(self, wave, instruction):
        slots = address_slots(instruction, self.dim, self.target.generation)
        is_query = "resinfo" in instruction.mnemonic
        is_helper = is_query and self.scene.case.op == "gather"
        self.check_descriptors(wave, instruction)
        self.check_address(wave, instruction, slots, {} if is_helper else self.wanted)
        if takes_derivatives(instruction) and wave.lanes != ACTIVE:
            self.check_neighbours(wave, slots)
        offsets = self.sampler_offsets(wave, slots)
        if "gather" in instruction.mnemonic and (
                f"dmask:{1 << self.scene.case.component:#x}" not in instruction.words):
            raise Fault("the gather reads the wrong component")
        if not is_helper:
            self.visits.append((wave.lanes, offsets))
        if sends_data(instruction):
            self.check_data(wave, instruction)
        for register in instruction.sources[0].registers * ("tfe" in instruction.words):
            self.expect(wave, "the destination", Slot(register, 0, "u32"), ZERO)
        if is_query:
            self.answer_resinfo(wave, instruction)
        elif returns_data(instruction):
            self.answer_texels(wave, instruction, offsets)


def texel_letter(case):
    """The kind of number in each 32-bit or 16-bit channel that the texture unit returns."""
    if case.op == "query_lod":
        return "f"
    return "u" if case.op == "fragment_mask_fetch" or case.texel[1:] == "64" else case.texel[0]
