"""A small SPIR-V assembler. Opcodes and enumerants come from the grammar in SPIRV-Headers."""

import array
import functools
import json
import os
import struct
from pathlib import Path

GRAMMAR_FOLDER = Path(os.environ.get("SPIRV_HEADERS", "/usr/include"), "spirv/unified1")
GRAMMAR = json.loads((GRAMMAR_FOLDER / "spirv.core.grammar.json").read_text())
OPCODES = {entry["opname"]: entry["opcode"] for entry in GRAMMAR["instructions"]}
ENUMERANTS = {f"{kind['kind']}.{entry['enumerant']}": int(str(entry["value"]), 0)
              for kind in GRAMMAR["operand_kinds"] for entry in kind.get("enumerants", ())}
SECTIONS = ("capabilities", "extensions", "header", "names", "decorations", "globals", "code")
PACKING = {"f16": "<e2x", "f32": "<f", "i16": "<i", "u16": "<I", "i32": "<i", "u32": "<I",
           "i64": "<q", "u64": "<Q"}
WIDTH_CAPABILITIES = {"f16": "Float16", "i16": "Int16", "u16": "Int16", "i64": "Int64",
                      "u64": "Int64"}


@functools.cache
def string(text):
    """The words of a literal string."""
    return tuple(array.array("I", text.encode() + bytes(4 - len(text.encode()) % 4)))


class Assembler:
    """Collects instructions by section. An operand is a word, or "Kind.Enumerant"."""

    def __init__(self):
        self.sections = {name: [] for name in SECTIONS}
        self.bound = 1
        self.declared = {}

    def new_id(self):
        self.bound += 1
        return self.bound - 1

    def add(self, section, opcode, *operands):
        self.sections[section] += [(len(operands) + 1) << 16 | OPCODES[opcode],
                                   *map(ENUMERANTS.get, operands, operands)]

    def value(self, opcode, result_type, *operands, section="code"):
        result = self.new_id()
        self.add(section, opcode, result_type, result, *operands)
        return result

    def decorate(self, target, decoration, *operands):
        self.add("decorations", "OpDecorate", target, "Decoration." + decoration, *operands)

    def require(self, capability, extension=None):
        for section, opcode, operands in (
                ("capabilities", "OpCapability", ("Capability." + capability,)),
                ("extensions", "OpExtension", extension and string(extension))):
            if operands and operands not in self.declared:
                self.declared[operands] = None
                self.add(section, opcode, *operands)

    def declare(self, opcode, *operands):
        """The id of a type or constant, which is written only the first time."""
        key = (opcode, operands)
        if key not in self.declared:
            self.declared[key] = self.new_id()
            at = 0 if opcode.startswith("OpType") else 1
            self.add("globals", opcode, *operands[:at], self.declared[key], *operands[at:])
        return self.declared[key]

    def type(self, scalar, count=1):
        if count > 1:
            return self.declare("OpTypeVector", self.type(scalar), count)
        if scalar in WIDTH_CAPABILITIES:
            self.require(WIDTH_CAPABILITIES[scalar])
        if scalar[0] == "f":
            return self.declare("OpTypeFloat", int(scalar[1:]))
        return self.declare("OpTypeInt", int(scalar[1:]), int(scalar[0] == "i"))

    def pointer(self, storage, pointee):
        return self.declare("OpTypePointer", "StorageClass." + storage, pointee)

    def constant(self, scalar, *values):
        if len(values) > 1:
            return self.declare("OpConstantComposite", self.type(scalar, len(values)),
                                *[self.constant(scalar, value) for value in values])
        return self.declare("OpConstant", self.type(scalar),
                            *array.array("I", struct.pack(PACKING[scalar], *values)))

    def binary(self, version):
        words = array.array("I", [int(GRAMMAR["magic_number"], 0), version, 0, self.bound, 0])
        for section in self.sections.values():
            words.extend(section)
        return words.tobytes()
