"""What can be checked without values: waits, hazards, dead code, and the header's counts."""

import functools
from typing import NamedTuple

from .text import EXEC, SCC, VCC, VGPR, Fault

WAITS = {"vmcnt(0)": "vm", "expcnt(0)": "exp", "s_waitcnt_vscnt": "store",
         "s_wait_storecnt": "store", "s_wait_loadcnt": "load", "s_wait_samplecnt": "sample"}
SGPRS = frozenset(range(VCC))
VGPRS = frozenset(range(VGPR, VGPR + 256))
KEEPS_SCC = ("s_mov", "s_cselect")


class Effect(NamedTuple):
    reads: frozenset
    writes: frozenset


def numbers(operands):
    return frozenset(number for operand in operands for number in operand.registers)


@functools.cache
def returns_data(instruction):
    if "atomic" in instruction.mnemonic:
        return "glc" in instruction.words or any("RETURN" in word for word in instruction.words)
    return "store" not in instruction.mnemonic


@functools.cache
def sends_data(instruction):
    return "atomic" in instruction.mnemonic or "store" in instruction.mnemonic


@functools.cache
def uses_sampler(instruction):
    return instruction.mnemonic.startswith(("image_sample", "image_gather", "image_get_lod"))


@functools.cache
def effect(instruction):
    mnemonic = instruction.mnemonic
    reads, writes = numbers(instruction.sources), numbers(instruction.results)
    if instruction.unit == "memory":
        data = numbers(instruction.sources[:1])
        if not sends_data(instruction) and "tfe" not in instruction.words:
            reads = numbers(instruction.sources[1:])
        writes = data if returns_data(instruction) else writes
    if instruction.unit == "salu" and not mnemonic.startswith(KEEPS_SCC):
        writes |= {SCC, EXEC} if "saveexec" in mnemonic else {SCC}
    return Effect(reads | {SCC} if mnemonic == "s_cselect_b32" else reads, writes)


def counters(instruction, generation):
    """Those that must reach zero before the instruction is over."""
    if generation == 6 and sends_data(instruction):
        return ("vm", "exp")
    if generation >= 10 and not returns_data(instruction):
        return ("store",)
    if generation >= 12:
        return ("sample" if uses_sampler(instruction) else "load",)
    return ("vm",)


def check_waits(trace, target):
    busy = {}   # from a counter to the registers that must be left alone until it is zero
    for instruction in trace:
        reads, writes = effect(instruction)
        for counter, (landing, held) in busy.items():
            if landing & (reads | writes) or held & writes or instruction.unit == "return":
                raise Fault(f"`{instruction.line}` does not wait for the {counter} counter")
        if instruction.unit == "memory":
            for counter in counters(instruction, target.generation):
                landing, held = busy.get(counter, (frozenset(), frozenset()))
                held |= (reads if counter == "exp" else reads & SGPRS) | {EXEC}
                busy[counter] = (landing | writes, held)
        elif instruction.unit == "wait" and not any(one.constant for one in instruction.sources):
            waited = [WAITS[word] for word in (instruction.mnemonic, *instruction.words)
                      if word in WAITS]
            if not all([busy.pop(counter, None) for counter in waited]):
                raise Fault(f"`{instruction.line}` waits for nothing")


def check_descriptor_hazard(trace):
    """GFX6-9: five wait states from a VALU's write of an SGPR to a memory instruction's read."""
    clock, ready = 0, {}
    for instruction in trace:
        reads, writes = effect(instruction)
        if instruction.unit == "memory" and any(ready[one] > clock for one in reads & ready.keys()):
            raise Fault(f"`{instruction.line}` reads its descriptor too soon")
        clock += 1 + (instruction.sources[0].constant if instruction.mnemonic == "s_nop" else 0)
        if instruction.unit == "valu":
            for number in writes & SGPRS:
                ready[number] = clock + 5


def check_long_address_hazard(trace):
    """GFX10: no write of exec right before over five scattered addresses."""
    for before, instruction in zip(trace, trace[1:]):
        if EXEC in effect(before).writes and instruction.unit == "memory" and (
                ", [" in instruction.line and len(instruction.sources[1].registers) > 5):
            raise Fault(f"`{instruction.line}` comes right after a write of exec")


def check_transcendental_hazard(trace):
    """gfx110x: six VALU instructions, or a wait, from v_rcp to a VALU's read of its result."""
    clock, ready = 0, {}
    for instruction in trace:
        if instruction.unit == "memory" or "depctr_va_vdst(0)" in instruction.words:
            ready = {}
        if instruction.unit == "valu":
            reads, writes = effect(instruction)
            if ready and any(ready.get(number, 0) > clock for number in reads):
                raise Fault(f"`{instruction.line}` reads a reciprocal too soon")
            clock += 1
            if instruction.mnemonic.startswith("v_rcp"):
                ready.update(dict.fromkeys(writes, clock + 6))


def check_scalar_write_hazard(trace):
    """GFX12: an ALU waits to read what the SALU wrote, and the VALU for its own scalar results."""
    needs = {}
    for instruction in trace:
        reads, writes = effect(instruction)
        if instruction.unit == "memory":
            needs = {}
        elif instruction.unit == "wait":
            needs = {one: wait for one, wait in needs.items() if wait not in instruction.words}
        for wait in filter(None, map(needs.get, reads)):
            if instruction.unit == "valu" or "sa_sdst" in wait:
                raise Fault(f"`{instruction.line}` needs {wait}")
        for number in writes:
            if number <= VCC:
                needs[number] = "depctr_" + ("sa_sdst" if instruction.unit == "salu" else
                                             "va_vcc" if number == VCC else "va_sdst") + "(0)"


def check_no_dead_code(routine):
    live = set(routine.output_registers | routine.input_registers & SGPRS)
    for instruction in reversed(routine.code):
        reads, writes = effect(instruction)
        if instruction.unit in ("valu", "salu") and EXEC not in writes and (
                not writes & live or (instruction.mnemonic == "v_mov_b32" and reads == writes)):
            raise Fault(f"`{instruction.line}` is dead")
        live -= writes
        live |= reads


def check_overlap(routine):
    in_loop = any(instruction.unit == "label" for instruction in routine.code)
    for instruction in routine.code:
        if instruction.unit == "memory" and (in_loop or "tfe" in instruction.words) and (
                effect(instruction).writes & numbers(instruction.sources[1:2])):
            raise Fault(f"the result of `{instruction.line}` overlaps its address")


@functools.cache
def takes_derivatives(instruction):
    return uses_sampler(instruction) and not {"l", "lz", "d"} & set(instruction.mnemonic.split("_"))


def check_header(routine, target):
    code = [instruction for instruction in routine.code if instruction.unit != "label"]
    accesses = [instruction for instruction in code if instruction.unit == "memory"]
    declared = routine.input_registers | routine.output_registers | routine.clobbers
    instructions, _, vgprs, sgprs = routine.size
    if (instructions, vgprs, sgprs) != (len(code), len(declared & VGPRS), len(declared & SGPRS)):
        raise Fault("the header's counts are wrong")
    mode = ("in whole-quad mode" if any(map(takes_derivatives, accesses)) else
            "never in whole-quad mode" if any(map(sends_data, accesses)) else
            "whole-quad mode not needed")
    if routine.lanes != f"wave{target.wave_size}, {mode}":
        raise Fault(f"the header should say wave{target.wave_size}, {mode}")


def unrolled(code):
    """The instructions as they run when the loop, if any, goes round twice."""
    units = [instruction.unit for instruction in code]
    if "branch" not in units:
        return code
    start, end = units.index("label"), units.index("branch") + 1
    return code[:start] + code[start + 1:end] + code[start + 1:]


def check_timing(routine, target):
    """All that the waits of a routine have a part in."""
    check_header(routine, target)
    trace = unrolled(routine.code)
    check_waits(trace, target)
    if target.generation <= 9:
        check_descriptor_hazard(trace)
    elif target.generation == 10:
        check_long_address_hazard(trace)
    elif target.generation == 12:
        check_scalar_write_hazard(trace)
    elif not target.name.startswith("gfx115"):
        check_transcendental_hazard(trace)


def check_registers(routine):
    check_no_dead_code(routine)
    check_overlap(routine)


def check_rules(routine, target):
    check_registers(routine)
    check_timing(routine, target)
