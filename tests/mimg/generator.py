"""Writes seeded lines of assembly, from the ISA's rules. Whether one is valid is llvm-mc's call."""

import itertools
import random

from mimg.mnemonics import all_mnemonics, generation_of, mnemonics_of

# Coordinates, gradients in each direction, and `da`.
SHAPES = {"1D": (1, 1, False), "2D": (2, 2, False), "3D": (3, 3, False), "CUBE": (3, 2, True),
          "1D_ARRAY": (2, 1, True), "2D_ARRAY": (3, 2, True), "2D_MSAA": (3, 2, False),
          "2D_MSAA_ARRAY": (4, 2, True)}
# In the order that LLVM insists on.
FLAGS = ["unorm", "glc", "slc", "dlc", "scc", "th", "scope", "nv", "r128", "a16", "tfe", "lwe",
         "da", "d16"]
MIMG_ENCODING, LITERAL = 0x3c, 0xff
SIZE_FLAGS = ["a16", "d16", "tfe"]
SCOPES = ["SCOPE_CU", "SCOPE_SE", "SCOPE_DEV", "SCOPE_SYS"]
HINTS = {"LOAD": ["RT", "NT", "HT", "LU", "NT_RT", "RT_NT", "NT_HT", "BYPASS"],
         "STORE": ["RT", "NT", "HT", "WB", "NT_RT", "RT_NT", "NT_HT", "NT_WB", "BYPASS"],
         "ATOMIC": ["RT", "RETURN", "RT_RETURN", "NT", "NT_RETURN", "CASCADE_RT", "CASCADE_NT"]}
RAYS = {"bvh": [1, 1, 3, 3, 3], "bvh64": [2, 1, 3, 3, 3], "dual": [2, 2, 3, 3, 2],
        "bvh8": [2, 2, 3, 3, 1]}


def halved(count, packed):
    return (count + 1) // 2 if packed else count


def span(file, first, count):
    return f"{file}{first}" if count == 1 else f"{file}[{first}:{first + count - 1}]"


class Opcode:
    """What a mnemonic says."""

    def __init__(self, name, generation):
        words = set(name.split("_"))
        self.name, self.words = name, words
        self.buffer, self.atomic = "buffer" in words, "atomic" in words
        self.ray = next((RAYS[word] for word in ("dual", *RAYS) if word in words), None)
        self.sampler = bool(words & {"sample", "gather4", "gather4h", "lod"})
        self.gathers = bool(words & {"gather4", "gather4h"}) or "msaa" in words and generation >= 11
        self.compares = "cmpswap" in name
        self.converts = not (self.atomic or words & {"get", "pck"})
        self.vsample = self.sampler or "msaa" in words
        self.access = "ATOMIC" if self.atomic else "STORE" if "store" in words else "LOAD"


class Generator:
    def __init__(self, target, seed=1):
        self.target, self.generation = target, generation_of(target)
        self.random = random.Random(f"{target} {seed}")
        self.cdna2 = target == "gfx90a"
        self.packs_d16 = self.generation >= 9 or target == "gfx810"
        self.sgprs = {6: 104, 7: 104, 8: 102, 9: 102}.get(self.generation, 106)
        self.ttmps = 12 if self.generation < 9 else 16
        self.opcodes = [Opcode(name, self.generation) for name in mnemonics_of(target)]

    def below(self, limit):
        return int(self.random.random() * limit)

    def pick(self, choices):
        return choices[self.below(len(choices))]

    def flags_of(self, opcode):
        generation, image = self.generation, not opcode.buffer
        if opcode.ray:
            return ["a16"] if opcode.ray[-1] == 3 else []
        sample_fields = image and (generation < 12 or opcode.vsample)
        has = {"unorm": sample_fields, "lwe": sample_fields, "glc": generation < 12,
               "slc": generation < 12, "dlc": generation in (10, 11), "scc": self.cdna2,
               "th": generation == 12, "scope": generation == 12,
               "r128": image and generation != 9, "a16": image and generation >= 9,
               "tfe": not self.cdna2 and (image or opcode.access == "LOAD"),
               "d16": image and generation >= 8 and opcode.converts}
        return [flag for flag in FLAGS if has.get(flag)]

    def vgprs(self, count, file="v"):
        first = min(max(self.below(280) - 12, 0), 256 - count)  # often at either end
        return span(file, first & ~1 if self.cdna2 and count > 1 else first, count)

    def descriptor(self, count):
        file, size = ("ttmp", self.ttmps) if self.below(8) == 0 else ("s", self.sgprs)
        return span(file, 4 * self.below((size - count) // 4 + 1), count)

    def data(self, opcode, channels, flags):
        packed = self.packs_d16 and ("d16" in flags or "d16" in opcode.words)
        count = halved(channels, packed) + ("tfe" in flags)
        return self.vgprs(count, "a" if self.cdna2 and self.below(4) == 0 else "v")

    def address_size(self, opcode, shape, a16):
        words = opcode.words
        if "resinfo" in words:
            return 1
        coordinates, gradients, _ = SHAPES[shape]
        g16 = "g16" in words if self.generation >= 10 else a16
        return (len(words & {"o", "b", "c"}) + 2 * halved(gradients, g16) * len(words & {"d", "cd"})
                + halved(coordinates + len(words & {"l", "cl", "mip"}), a16))

    def scattered(self, sizes):
        return "[" + ", ".join([self.vgprs(size) for size in sizes]) + "]"

    def address(self, opcode, size):
        if size == 1 or self.generation < 10 or self.generation < 12 and self.below(2):
            return self.vgprs(8 if 5 <= size < 8 and self.below(8) == 0 else size)
        slots = {10: 13, 11: 5, 12: 4 if opcode.vsample else 5}[self.generation]
        singles = min(size, slots) - 1
        return self.scattered([1] * singles + [size - singles])

    def modifiers(self, opcode, flags):
        words = [flag for flag in FLAGS if flag in flags]
        if "th" in flags:
            words[words.index("th")] = f"th:TH_{opcode.access}_{self.pick(HINTS[opcode.access])}"
        if "scope" in flags:
            words[words.index("scope")] = f"scope:{self.pick(SCOPES)}"
        return words

    def image(self, opcode, shape, flags):
        off = "sample" in opcode.words and self.generation >= 10 and self.below(16) == 0
        if opcode.atomic or off:
            dmask = self.pick((0x3, 0xf) if opcode.compares else (0x1, 0x3))
        else:
            dmask = 1 << self.below(4) if opcode.gathers else self.below(16)
        channels = 4 if opcode.gathers else dmask.bit_count() or 1
        operands = ["off" if off else self.data(opcode, channels, flags),
                    self.address(opcode, self.address_size(opcode, shape, "a16" in flags)),
                    self.descriptor(8)]
        if opcode.sampler:
            operands.append(self.descriptor(4))
        if self.generation >= 10:
            return operands, [f"dmask:{dmask:#x}", f"dim:SQ_RSRC_IMG_{shape}",
                              *self.modifiers(opcode, flags)]
        flags = {*flags, "da"} if SHAPES[shape][2] else flags
        return operands, [f"dmask:{dmask:#x}", *self.modifiers(opcode, flags)]

    def ray(self, opcode, flags):
        sizes = opcode.ray[:-1] if "a16" in flags else opcode.ray
        if self.generation < 12 and self.below(2):
            address = self.vgprs(sum(sizes))
        else:
            address = self.scattered([1] * sum(sizes) if self.generation == 10 else sizes)
        data = self.vgprs(4 if opcode.ray[-1] == 3 else 10)
        return [data, address, self.descriptor(4)], self.modifiers(opcode, flags)

    def buffer(self, opcode, flags):
        last_word = opcode.name.rpartition("_")[2]
        wide = last_word == "x2" or last_word.endswith("64")
        channels = (1 + wide) * (1 + opcode.compares) if opcode.atomic else len(last_word)
        soffset = self.pick(["null" if self.generation == 12 else "0", "m0", "vcc_lo",
                             f"s{self.below(self.sgprs)}", f"ttmp{self.below(self.ttmps)}",
                             "exec_hi" if self.generation == 12 else str(self.below(81) - 16)])
        offset = self.below(2) * self.below(1 << (23 if self.generation == 12 else 12))
        return ([self.data(opcode, channels, flags), self.vgprs(1), self.descriptor(4), soffset],
                ["idxen", f"offset:{offset}", *self.modifiers(opcode, flags)])

    def parts(self, opcode, shape, flags):
        """The operands and the modifiers."""
        if opcode.buffer:
            return self.buffer(opcode, flags)
        return self.ray(opcode, flags) if opcode.ray else self.image(opcode, shape, flags)

    def any_parts(self, opcode):
        flags = {flag for flag in self.flags_of(opcode) if self.below(3) == 0}
        return self.parts(opcode, self.pick(list(SHAPES)), flags)

    def flag_sets(self, opcode):
        """Each flag alone, and each choice of those that change a size with any of the others."""
        flags = self.flags_of(opcode)
        sizing = [flag for flag in flags if flag in SIZE_FLAGS]
        others = [flag for flag in flags if flag not in SIZE_FLAGS]
        yield from ({flag} for flag in flags)
        for chosen in itertools.product((False, True), repeat=len(sizing)):
            yield {*itertools.compress(sizing, chosen), *[flag for flag in others if self.below(2)]}

    def every_variant(self):
        """Every opcode x shape x flag."""
        return [line(opcode.name, *self.parts(opcode, shape, flags)) for opcode in self.opcodes
                for shape in SHAPES for flags in self.flag_sets(opcode)]

    def any_line(self, opcode):
        return line(opcode.name, *self.any_parts(opcode))

    def some_lines(self, rounds):
        return [self.any_line(opcode) for opcode in self.opcodes * rounds]

    def any_registers(self):
        file = self.pick(["v", "v", "v", "s", "s", "ttmp", "a"])
        limit = {"s": 110, "ttmp": 18}.get(file, 260)
        first = self.pick([self.below(limit), limit - self.below(16), 4 * self.below(limit // 4)])
        return span(file, first, self.pick([1, 2, 3, 4, 4, 5, 6, 7, 8, 8, 9, 10, 11, 12, 13, 16]))

    def neighbour(self, opcode):
        """A valid line with one thing changed, which mostly makes it invalid."""
        name, (operands, modifiers) = opcode.name, self.any_parts(opcode)
        change = self.below(10)
        if change == 0:
            name = self.pick(all_mnemonics())
        elif change == 1:
            operands[self.below(len(operands))] = self.any_registers()
        elif change == 2:
            operands[0] = self.pick(["off", *[self.vgprs(size) for size in range(1, 7)]])
        elif change == 3:
            operands[1] = self.vgprs(1 + self.below(13))
        elif change == 4:
            sizes = [self.pick([1] * 8 + [2, 3]) for _ in range(self.below(self.pick([5, 13])))]
            operands[1] = self.scattered([*sizes, self.pick([1, 1, 1, 2, 3, 4, 8])])
        elif change == 5:
            del operands[self.below(len(operands))]
        elif change == 6 and modifiers:
            del modifiers[self.below(len(modifiers))]
        elif change == 7:
            modifiers[:1] = [f"dmask:{self.below(16)}"]
        elif change == 8:
            modifiers[1:2] = [f"dim:{self.pick(list(SHAPES))}"]
        else:
            modifiers = self.with_any_flag(modifiers)
        return line(name, operands, modifiers)

    def with_any_flag(self, modifiers):
        flag = self.pick(FLAGS)
        access = self.pick(list(HINTS))
        word = {"th": f"th:TH_{access}_{self.pick(HINTS[access])}",
                "scope": f"scope:{self.below(5)}"}.get(flag, self.pick(["", "", "no"]) + flag)
        later = FLAGS[FLAGS.index(flag) + 1:]
        place = sum(modifier.partition(":")[0] not in later for modifier in modifiers)
        return [*modifiers[:place], word, *modifiers[place:]]

    def neighbours(self, count):
        return [self.neighbour(self.pick(self.opcodes)) for _ in range(count)]

    def flipped(self, code):
        """One to three bits, but not those of the format: some other formats crash llvm-mc."""
        number = int.from_bytes(code, "little")
        bits = [*range(26), *range(32, 8 * len(code))]
        for _ in range(1 + self.below(3)):
            number ^= 1 << self.pick(bits)
        size = len(code)
        if code[3] >> 2 == MIMG_ENCODING:  # the nsa field tells the length
            size = 8 + 4 * {10: number >> 1 & 3, 11: number & 1}.get(self.generation, 0)
        elif size == 8 and number >> 56 == LITERAL:  # as an soffset, it crashes llvm-mc too
            return self.flipped(code)
        return number.to_bytes(20, "little")[:size]


def line(name, operands, modifiers):
    return " ".join([name, ", ".join(operands), *modifiers])
