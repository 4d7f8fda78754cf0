"""Reads the output of `--emit asm`."""

import dataclasses
import functools
import os
import re
from typing import NamedTuple

import support

from .arithmetic import encode

# Registers are numbered as in an instruction's source field.
VCC, EXEC, SCC, VGPR = 106, 126, 253, 256
NAMED = {"vcc": (VCC, VCC + 1), "vcc_lo": (VCC,), "exec": (EXEC, EXEC + 1), "exec_lo": (EXEC,),
         "scc": (SCC,)}
ROUTINE = re.compile(r"^;   inputs .*\n(?:.+\n)+?    s_setpc.*\n", re.MULTILINE)
LABEL = re.compile(r"routine(?:_\d+)+")
OPERAND = re.compile(r"\[v(?:[^][]|\[\d+:\d+\])*\]|[^ ,]+")
REGISTERS = re.compile(r"\b([sv])(?:(\d+)|\[(\d+):(\d+)\])")
PARAMETER = re.compile(r"(\S+) (\w+)(?:\.([xyzw]+))?( folded)?(?: (\w+))?")
SIZE = re.compile(r"(\d+) instructions? \((\d+) of set-up\), (\d+) VGPRs?, (\d+) SGPRs?")


class Fault(AssertionError):
    """The routine is wrong."""


class Target(NamedTuple):
    name: str
    generation: int

    @property
    def wave_size(self):
        return 64 if self.generation < 10 else 32


TARGETS = {name: Target(name, int(name[3:-2])) for name in (
    "gfx600 gfx700 gfx803 gfx810 gfx900 gfx90a gfx1010 gfx1030 gfx1100 gfx1150 gfx1200").split()}


class Operand(NamedTuple):
    registers: tuple = ()
    constant: int = None
    keep: int = 0xffffffff      # |x| clears the sign bit,
    flip: int = 0               # and -x flips it


@dataclasses.dataclass(frozen=True, eq=False)     # There is one for each distinct line.
class Instruction:
    line: str
    mnemonic: str
    unit: str           # valu salu memory wait branch return label
    results: tuple      # of Operand; a memory instruction's data is among its sources
    sources: tuple
    words: frozenset    # what is neither register nor number: "d16", "vmcnt(0)"


class Parameter(NamedTuple):
    name: str
    component: int
    type: str
    folded: bool
    registers: tuple


class Routine(NamedTuple):
    inputs: tuple
    outputs: tuple
    input_registers: frozenset
    output_registers: frozenset
    clobbers: frozenset
    size: tuple         # instructions, those of set-up, VGPRs, SGPRs
    lanes: str
    code: tuple


@functools.cache
def registers(text):
    return NAMED.get(text) or tuple(
        number + VGPR * (file == "v") for file, one, first, last in REGISTERS.findall(text)
        for number in range(int(one or first), int(one or last) + 1))


@functools.cache
def parse_operand(text):
    if found := registers(text):
        return Operand(found, None, 0x7fffffff if "|" in text else 0xffffffff,
                       0x80000000 * text.startswith("-"))
    if re.fullmatch(r"-?\d+\.\d+", text):
        return Operand(constant=encode(float(text), "f32"))
    if re.fullmatch(r"-?\d+|0x\w+", text):
        return Operand(constant=int(text, 0) & 0xffffffff)
    return None


def unit_of(mnemonic):
    for start, unit in (("v_", "valu"), ("s_wait", "wait"), ("s_nop", "wait"), (".L", "label"),
                        ("s_cbranch", "branch"), ("s_setpc", "return"), ("s_", "salu")):
        if mnemonic.startswith(start):
            return unit
    return "memory"


@functools.cache
def parse_instruction(line):
    mnemonic, _, rest = line.strip().partition(" ")
    parsed = [(text, parse_operand(text)) for text in OPERAND.findall(rest)]
    operands = tuple(operand for _, operand in parsed if operand)
    unit = unit_of(mnemonic)
    results = int(unit in ("valu", "salu") and not mnemonic.startswith("s_cmp"))
    results += mnemonic in ("v_add_i32", "v_add_u32") and len(operands) == 4    # the carry
    return Instruction(line.strip(), mnemonic, unit, operands[:results], operands[results:],
                       frozenset(text for text, operand in parsed if not operand))


@functools.cache
def parse_parameters(text):
    found = []
    for item in text.split(", ") if text != "none" else ():
        where, name, components, folded, kind = PARAMETER.fullmatch(item).groups()
        numbers, components = registers(where), components or "x"
        each = len(numbers) // len(components)
        found += [Parameter(name, "xyzw".index(letter), kind, bool(folded),
                            numbers[i * each:(i + 1) * each])
                  for i, letter in enumerate(components)]
    return tuple(found)


@functools.cache
def all_registers(text):
    return frozenset(number for item in text.split(", ") for number in registers(item))


@functools.lru_cache(maxsize=len(TARGETS))
def parse_routine(text):
    """One of routine_texts()."""
    lines = text.splitlines()
    inputs, outputs, clobbers, size, lanes = [line[14:] for line in lines[:5]]
    if lines[5:7] != [".globl routine", "routine:"]:
        raise Fault("the routine has no global label")
    return Routine(parse_parameters(inputs), parse_parameters(outputs),
                   all_registers(inputs), all_registers(outputs), all_registers(clobbers),
                   tuple(map(int, SIZE.fullmatch(size).groups())), lanes,
                   tuple(map(parse_instruction, lines[7:])))


def routine_texts(assembly):
    """Each routine from its header to its return, with `routine` as its label."""
    return ROUTINE.findall(LABEL.sub("routine", assembly))


def assemble(target, assembly, output=os.devnull):
    """Makes an object. llvm-mc must have nothing to say."""
    done = support.run("llvm-mc-22", "-triple=amdgcn", f"-mcpu={target}", "-filetype=obj",
                       "-o", output, input=assembly, errors="surrogateescape")
    if done.stderr:
        raise Fault(done.stderr[:2000])
