"""Reads lines of AMDGPU assembly, whoever printed them, and asks llvm-mc about them."""

import functools
import re
from typing import NamedTuple

import support

OPERAND = r"(?:\[(?:[^\[\]]|\[[^\]]*\])*\]|[^\s,]+)"
LINE = re.compile(rf"\s*(\w+)\s+({OPERAND}(?:,\s*{OPERAND})*)([^;]*)")
VGPRS = re.compile(r"\bv(?:(\d+)|\[(\d+):(\d+)\])")


class Instruction(NamedTuple):
    mnemonic: str
    data: tuple         # the numbers of the VGPRs, in order
    address: tuple
    flags: frozenset    # "dmask:0xf", "a16"

    def field(self, name):
        return next((flag.partition(":")[2] for flag in self.flags
                     if flag.startswith(name + ":")), None)


def registers(operand):
    return tuple(number for one, first, last in VGPRS.findall(operand)
                 for number in range(int(one or first), int(one or last) + 1))


@functools.cache
def parse(line):
    """An image or buffer instruction."""
    mnemonic, operands, flags = LINE.match(line).groups()
    data, address = re.findall(OPERAND, operands)[:2]
    return Instruction(mnemonic, registers(data), registers(address), frozenset(flags.split()))


def llvm_mc(target, text, status=0):
    return support.run("llvm-mc-22", "-triple=amdgcn", f"-mcpu={target}", "-show-encoding",
                       input=text, status=status, errors="surrogateescape")


def missing_mnemonics(target, mnemonics):
    """Those that the target lacks. Given no operands, llvm-mc complains of that for the rest."""
    mnemonics = sorted(mnemonics)
    errors = re.findall(r"error: (.*)", llvm_mc(target, "\n".join(mnemonics), status=1).stderr)
    return {mnemonic for mnemonic, error in zip(mnemonics, errors, strict=True)
            if "too few operands" not in error}


def instruction_lines(listing):
    """The lines that are not comments, without their white space."""
    lines = ("".join(line.split()) for line in listing.split("\n"))
    return [line for line in lines if line and line[0] not in ";."]


def reassembled(target, listing):
    """The distinct instruction lines of a listing, and what llvm-mc makes of the listing."""
    distinct = "\n".join(dict.fromkeys(listing.split("\n")))
    return instruction_lines(distinct), instruction_lines(llvm_mc(target, distinct).stdout)
