"""Runs one invocation of a SPIR-V module. It knows only what the generated shaders need."""

import array
import collections
import ctypes
import functools
import json
import math
import re
import struct
from typing import Callable, NamedTuple

from matrix.assembler import ENUMERANTS, GRAMMAR, GRAMMAR_FOLDER

from . import arithmetic

INSTRUCTIONS = {entry["opcode"]: (entry["opname"],
                                  [operand["kind"] for operand in entry.get("operands", ())[:2]])
                for entry in GRAMMAR["instructions"]}
EXTENDED = {entry["opcode"]: entry["opname"] for entry in json.loads(
    (GRAMMAR_FOLDER / "extinst.glsl.std.450.grammar.json").read_text())["instructions"]}
HEADER_WORDS = 5
IMAGE_ACCESS = re.compile("OpImage(Sparse)?(Sample|Gather|Fetch|Read|Write)")
FLOAT_FORMATS = {16: "<e", 32: "<f"}


class Type(NamedTuple):
    zero: object = None
    fit: Callable = lambda value: value     # wraps or rounds a value into the type
    bits: int = 0                           # of a scalar, or of a vector's component
    is_vector: bool = False
    pointee: int = 0
    members: tuple = ()                     # of a struct


class Access(NamedTuple):
    """One execution of an image operation."""
    id: int             # the word at which the operation starts
    image: str          # the variable's name, with its index if it is an array
    coordinate: tuple
    lod: float          # None unless it is explicit
    variant: tuple      # all else that decides the texel: the opcode, component and offset
    calls: tuple        # the source line of each call that is under way; None without debug lines
    texel: tuple        # what a write stores; otherwise None


class Stop(Exception):
    """The invocation was discarded, or ran out of steps."""


def round_to_half(value):
    if abs(value) >= 65520:
        return math.copysign(math.inf, value)
    return struct.unpack("e", struct.pack("e", value))[0]


def make_type(name, operands, types, values):
    if name == "OpTypeInt":
        return Type(0, ((1 << operands[0]) - 1).__and__, operands[0])
    if name == "OpTypeFloat":
        return Type(0.0, round_to_half if operands[0] == 16 else lambda x: ctypes.c_float(x).value,
                    operands[0])
    if name in ("OpTypeVector", "OpTypeMatrix", "OpTypeArray"):
        part = types[operands[0]]
        count = values[operands[1]] if name == "OpTypeArray" else operands[1]
        return Type((part.zero,) * count, lambda value: tuple(map(part.fit, value)), part.bits,
                    name == "OpTypeVector")
    if name == "OpTypeStruct":
        members = tuple(types[member] for member in operands)
        return Type(tuple(member.zero for member in members), members=members)
    return Type(pointee=operands[1]) if name == "OpTypePointer" else Type(False)


def extract(value, path):
    return functools.reduce(tuple.__getitem__, path, value)


def insert(value, path, part):
    if not path:
        return part
    at = path[0]
    return (*value[:at], insert(value[at], path[1:], part), *value[at + 1:])


def text(words):
    return array.array("I", words).tobytes().strip(b"\0").decode()


def decode(binary):
    """Yields (where it ends, (opcode name, type id, result id, the other operands))."""
    words, at = array.array("I", binary).tolist(), HEADER_WORDS
    while at < len(words):
        name, kinds = INSTRUCTIONS[words[at] & 0xffff]
        operands = words[at + 1:at + (words[at] >> 16)]
        at += words[at] >> 16
        result_type = operands.pop(0) if "IdResultType" in kinds else 0
        yield at, (name, result_type, operands.pop(0) if "IdResult" in kinds else 0, operands)


class Interpreter:
    """A pointer is (a list that holds the variable's value, the indices into that value)."""

    def __init__(self, binary):
        self.types, self.values, self.type_of, self.names = {}, {}, {}, {}
        self.functions, self.blocks, self.globals, self.outputs = {}, {}, [], []
        self.members, self.call_lines = collections.defaultdict(list), {}
        parameters = block = line = None
        start = HEADER_WORDS
        for end, instruction in decode(binary):
            name, result_type, result, operands = instruction
            self.type_of[result] = self.types.get(result_type)
            if name == "OpFunction":
                self.functions[result] = parameters, labels = [], []
            elif name == "OpFunctionParameter":
                parameters.append(result)
            elif name == "OpLabel":
                block = self.blocks[result] = []
                labels.append(result)
            elif name in ("OpLine", "OpNoLine"):
                line = operands[1] if operands else None
            elif block is None:
                self.declare(*instruction)
            elif IMAGE_ACCESS.match(name):
                block.append((name, result_type, result, [*operands, start]))
            elif not name.endswith(("Merge", "FunctionEnd")):
                block.append(instruction)
                self.call_lines[result] = line
            start = end

    def declare(self, name, result_type, result, operands):
        kind = self.types.get(result_type)
        name = name.replace("Spec", "")
        if name == "OpEntryPoint":
            self.entry = operands[1]
        elif name == "OpName":
            self.names[operands[0]] = text(operands[1:])
        elif name == "OpMemberName":
            self.members[operands[0]].append(text(operands[2:]))
        elif name.startswith("OpType"):
            self.types[result] = make_type(name, operands, self.types, self.values)
        elif name == "OpVariable":
            self.globals.append((result, kind, operands))
            if operands[0] == ENUMERANTS["StorageClass.Output"]:
                self.outputs.append(result)
        elif name == "OpConstant" and isinstance(kind.zero, float):
            (self.values[result],) = struct.unpack_from(FLOAT_FORMATS[kind.bits],
                                                        array.array("I", operands))
        elif name == "OpConstant":
            self.values[result] = kind.fit(operands[0])
        elif name == "OpConstantOp":
            self.values[result] = self.evaluate(INSTRUCTIONS[operands[0]][0], kind, operands[1:])
        elif result_type:
            self.values[result] = self.evaluate(name, kind, operands)

    def run(self, inputs, access, steps):
        """Returns the outputs, or None if the invocation stopped early.

        `inputs` has the values of variables and block members by name. access(Access) gives each
        texel.
        """
        self.access, self.steps_left, self.calls = access, steps, ()
        for variable, kind, operands in self.globals:
            self.values[variable] = cell, _ = self.evaluate("OpVariable", kind, operands)
            name = self.names.get(variable)
            if operands[0] == ENUMERANTS["StorageClass.UniformConstant"]:
                cell[0] = tuple(f"{name}[{i}]" for i in range(len(cell[0]))) if cell[0] else name
            elif name in inputs:
                cell[0] = self.types[kind.pointee].fit(inputs[name])
            elif kind.pointee in self.members:
                members = zip(self.members[kind.pointee], self.types[kind.pointee].members)
                cell[0] = tuple(member.fit(inputs[name]) if name in inputs else member.zero
                                for name, member in members)
        try:
            self.call(self.entry, [])
        except Stop:
            return None
        return [self.values[variable][0][0] for variable in self.outputs]

    def call(self, function, arguments):
        values, (parameters, labels) = self.values, self.functions[function]
        values.update(zip(parameters, arguments))
        previous, label = None, labels[0]
        while True:
            *body, (end, _, _, targets) = self.blocks[label]
            self.steps_left -= len(body) + 1
            if self.steps_left < 0:
                raise Stop
            values.update([(result, values[operands[operands.index(previous) - 1]])
                           for name, _, result, operands in body if name == "OpPhi"])
            for name, result_type, result, operands in body:
                if name == "OpLoad":
                    cell, path = values[operands[0]]
                    values[result] = extract(cell[0], path)
                elif name == "OpStore":
                    cell, path = values[operands[0]]
                    cell[0] = insert(cell[0], path, values[operands[1]])
                elif name == "OpFunctionCall":
                    self.calls += (self.call_lines[result],)
                    values[result] = self.call(operands[0], [values[id] for id in operands[1:]])
                    self.calls = self.calls[:-1]
                elif "Image" in name and IMAGE_ACCESS.match(name):
                    values[result] = self.texel(name, operands)
                elif name != "OpPhi":
                    values[result] = self.evaluate(name, self.types[result_type], operands)
            if end.startswith("OpReturn"):
                return values[targets[0]] if targets else None
            previous, label = label, self.successor(end, targets)

    def successor(self, name, operands):
        if name == "OpBranch":
            return operands[0]
        if name == "OpBranchConditional":
            return operands[1] if self.values[operands[0]] else operands[2]
        if name == "OpSwitch":
            cases = dict(zip(operands[2::2], operands[3::2]))
            return cases.get(self.values[operands[0]], operands[1])
        assert name == "OpKill", name
        raise Stop

    def texel(self, name, operands):
        """The operands end with the instruction's place, since a write has no result id."""
        *ids, word = operands
        mask_at = 3 if name in ("OpImageGather", "OpImageWrite") else 2
        image, coordinate, *rest = [self.values[id] for id in ids[:mask_at] + ids[mask_at + 1:]]
        written = rest.pop(0) if name == "OpImageWrite" else None
        lod = rest.pop(0) if "Explicit" in name else None
        texel = self.access(
            Access(word, image, coordinate, lod, (name, *rest), self.calls, written))
        return (int(coordinate[0] > 0), texel) if "Sparse" in name else texel

    def evaluate(self, name, kind, operands):
        values = self.values
        if name == "OpExtInst":
            name, operands = EXTENDED[operands[1]], operands[2:]
        if name in arithmetic.COMPONENTWISE:
            return self.compute(name, kind, operands)
        if name == "OpVariable":
            return [values[operands[1]] if operands[1:] else self.types[kind.pointee].zero], ()
        if name == "OpCompositeExtract":
            return extract(values[operands[0]], operands[1:])
        if name == "OpCompositeInsert":
            return insert(values[operands[1]], operands[2:], values[operands[0]])
        if name == "OpVectorShuffle":   # An undefined component gets the last.
            both = values[operands[0]] + values[operands[1]]
            return tuple(both[min(index, len(both) - 1)] for index in operands[2:])
        return self.combine(name, kind, [values[operand] for operand in operands])

    def compute(self, name, kind, operands):
        function, arguments = arithmetic.COMPONENTWISE[name], [self.values[id] for id in operands]
        if name in arithmetic.SIGNED:
            sign, unsigned = 1 << self.type_of[operands[0]].bits - 1, function

            def function(*numbers):
                return unsigned(*[(number ^ sign) - sign for number in numbers])
        return kind.fit(map(function, *arguments) if kind.is_vector else function(*arguments))

    @staticmethod
    def combine(name, kind, arguments):
        if name == "OpAccessChain":
            return arguments[0][0], (*arguments[0][1], *arguments[1:])
        if name in ("OpCompositeConstruct", "OpConstantComposite"):
            if not kind.is_vector:
                return tuple(arguments)
            return sum((part if isinstance(part, tuple) else (part,) for part in arguments), ())
        if name == "OpSelect":
            if isinstance(arguments[0], tuple):
                return tuple(a if chosen else b for chosen, a, b in zip(*arguments))
            return arguments[1] if arguments[0] else arguments[2]
        if name == "OpVectorExtractDynamic":
            return arguments[0][arguments[1]]
        if name == "OpVectorInsertDynamic":
            return insert(arguments[0], arguments[2:], arguments[1])
        if name in ("OpUndef", "OpConstantNull", "OpConstantFalse", "OpConstantTrue"):
            return name == "OpConstantTrue" or kind.zero
        if name in ("OpCopyObject", "OpImage"):
            return arguments[0]
        return kind.fit(arithmetic.WHOLE[name](*arguments))
