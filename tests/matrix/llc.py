"""Compiles intrinsic calls with llc, and finds where each argument went.

Every argument is a constant that no other in its function has. Following llc's moves gives the
bits in each address register, and so the argument in each half of it.
"""

import re
import struct
from typing import NamedTuple

import cache

from . import assembly

CALLS_PER_FUNCTION = 48     # llc's time goes into functions, not calls
SIGNATURE = "<8 x i32> inreg %image, <4 x i32> inreg %sampler, <4 x i32> inreg %buffer"
# These keep each argument to one plain move: registers enough, no halves of registers, and no
# reduction of an atomic's constant across the wave.
ATTRIBUTES = '"amdgpu-flat-work-group-size"="1,64" "amdgpu-agpr-alloc"="0"'
OPTIONS = ("-O1", "-mattr=-real-true16", "-amdgpu-atomic-optimizer-strategy=None")
MOVE = re.compile(r"[vs]_(?:dual_)?movk?_[bi](32|64)(?:_e32|_e64)? (\S+), (\S+)$")
PAIR_MOVE = re.compile(r"v_pk_mov_b(32) (\S+), (\S+), \3 op_sel:\[0,1\]$")


class Compiled(NamedTuple):
    instruction: assembly.Instruction
    address: list   # as in spv2mimg's JSON: [["bias", None], ["s", "t"]]
    data: list      # likewise, for stores and atomics: [["r"], ["g"]], [["value"], ["comparator"]]


def mnemonic(call):
    """Enough of the call's mnemonic for llvm-mc to say whether a target has it."""
    if call.dim != "buffer":
        return "image_" + call.name.replace("get", "get_").replace(".", "_")
    if call.name.startswith("atomic"):
        return "buffer_" + call.name.replace("flt", "f32").replace(".", "_")
    return f"buffer_{call.name}_format_x"


class Function:
    """The text of one function, and the meaning of each constant in it."""

    def __init__(self):
        self.lines = []
        self.meaning = {}   # bits -> (call, role)

    def constant(self, call, role, kind):
        if kind == "i64":
            low, high = (int(self.constant(call, role + half, "i32").split()[1])
                         for half in ("", "_high"))
            return f"i64 {high << 32 | low}"
        bits = (0x5001 if kind in ("half", "i16") else 0x41230001) + len(self.meaning)
        self.meaning[bits] = call, role
        if kind == "float":
            as_double = struct.pack(">d", *struct.unpack(">f", bits.to_bytes(4, "big")))
            return f"float 0x{as_double.hex()}"
        return f"half 0xH{bits:04X}" if kind == "half" else f"{kind} {bits}"

    def data_arguments(self, call, data_type):
        if call.name.startswith("atomic"):
            roles = ["value"] + ["comparator"] * call.name.endswith("cmpswap")
            return [self.constant(call, role, call.element) for role in roles]
        if call.returns:
            return []
        parts = [self.constant(call, role, call.element)
                 for role in (("r", "r_high") if call.wide else "rgba"[:call.dmask.bit_count()])]
        return [f"{data_type} <{', '.join(parts)}>"] if len(parts) > 1 else parts

    def callee(self, call, data_type):
        """The intrinsic's name and arguments."""
        arguments = self.data_arguments(call, data_type)
        address = [self.constant(call, role, kind) for role, kind in call.address]
        atomic = call.name.startswith("atomic")
        if call.dim == "buffer":
            name = call.name.replace("add.flt", "fadd") if atomic else call.name + ".format"
            return f"struct.buffer.{name}", [*arguments, "<4 x i32> %buffer", *address, "i32 0",
                                             "i32 0", f"i32 {call.cache}"]
        arguments += [f"i32 {call.dmask}"] * (not atomic) + address + ["<8 x i32> %image"]
        if call.name.startswith(("sample", "gather4", "getlod")):
            arguments += ["<4 x i32> %sampler", f"i1 {int(call.unorm)}"]
        return f"image.{call.name}.{call.dim}", [*arguments, f"i32 {int(call.tfe)}",
                                                 f"i32 {call.cache}"]

    def add(self, call):
        count = 4 if call.name.startswith("gather4") else call.dmask.bit_count()
        data_type = f"<{count} x {call.element}>" if count > 1 else call.element
        name, arguments = self.callee(call, data_type)
        callee = f"@llvm.amdgcn.{name}({', '.join(arguments)})"
        result = f"%r{len(self.lines)}"
        if call.name.startswith("store"):
            self.lines.append(f"call void {callee}")
            return
        result_type = f"{{{data_type}, i32}}" if call.tfe else data_type
        self.lines.append(f"{result} = call {result_type} {callee}")
        if call.tfe:
            self.keep("i32", f"extractvalue {result_type} {result}, 1")
            self.lines.append(f"{result}.texel = extractvalue {result_type} {result}, 0")
            result += ".texel"
        if count > 1:   # One at a time: llc hangs on a volatile store of three halves.
            for index in range(count):
                self.keep(call.element, f"extractelement {data_type} {result}, i32 {index}")
        elif call.returns:
            self.keep(data_type, f"freeze {data_type} {result}")

    def keep(self, kind, expression):
        name = f"%k{len(self.lines)}"
        self.lines += [f"{name} = {expression}",
                       f"store volatile {kind} {name}, ptr addrspace(1) null"]

    def roles(self, bits):
        if bits in self.meaning and bits >> 16:
            return [self.meaning[bits][1]]
        return [self.meaning.get(half, (None, None))[1] for half in (bits & 0xffff, bits >> 16)]

    def trace(self, text):
        """Yields (call, Compiled) for the function's assembly."""
        held = {}
        for line in re.split(r"\n| :: ", text):
            line = line.strip()
            if line.startswith("image_") or " idxen" in line:
                instruction = assembly.parse(line)
                address = [held[f"v{number}"] for number in instruction.address]
                call, _ = self.meaning.get(address[0]) or self.meaning[address[0] & 0xffff]
                data = instruction.data if call.name.startswith(("store", "atomic")) else ()
                yield call, Compiled(instruction, [self.roles(bits) for bits in address],
                                     [self.roles(held.get(f"v{number}", 0)) for number in data])
            elif line.startswith(("v_", "s_mov")):
                execute(line, held)


def execute(line, held):
    """Follows a move. Any other instruction leaves its destination unknown."""
    def names(operand):
        first, _, last = operand.strip("vs[],").partition(":")
        if not first.isdigit():
            return []
        return [f"{operand[0]}{number}" for number in range(int(first), int(last or first) + 1)]

    destination = names(line.split()[1].split(".")[0])
    values = [None] * len(destination)
    if move := MOVE.match(line) or PAIR_MOVE.match(line):
        source = move[3]
        if source[0] in "vs":
            values = [held.get(name) for name in names(source)]
        elif re.fullmatch(r"0x\w+|\d+", source):
            values = [int(source, 0) & 0xffffffff, int(source, 0) >> 32]
    for name, value in zip(destination, values):
        held.pop(name, None)
        if value is not None:
            held[name] = value


def compile_calls(target, calls):
    """A dictionary from each of the distinct calls to what llc makes of it."""
    functions, source = [], []
    for start in range(0, len(calls), CALLS_PER_FUNCTION):
        function = Function()
        for call in calls[start:start + CALLS_PER_FUNCTION]:
            function.add(call)
        functions.append(function)
        source += [f"define amdgpu_cs void @f{start}({SIGNATURE}) {ATTRIBUTES} {{",
                   *function.lines, "ret void", "}"]
    output = cache.output(["llc-22", "-mtriple=amdgcn--amdpal", f"-mcpu={target}", *OPTIONS],
                          "\n".join(source))
    texts = re.split(r"^f\d+:.*", output, flags=re.MULTILINE)[1:]
    return {call: compiled for function, text in zip(functions, texts, strict=True)
            for call, compiled in function.trace(text)}
