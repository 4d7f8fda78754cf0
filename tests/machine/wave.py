"""Runs a routine on eight lanes, which are spread over the wave so that masks use all their bits.

A VGPR is a tuple with a value for each lane. None stands for what was never written.
"""

import functools

from .arithmetic import SCALAR, VECTOR
from .text import EXEC, SCC, VGPR, Fault

LANES = range(8)
UNWRITTEN = (None,) * len(LANES)
MAX_ROUNDS = len(LANES)


@functools.cache
def mask_of(lanes, wave_size):
    return sum(1 << lane * wave_size // len(LANES) for lane in lanes)


@functools.cache
def lanes_of(mask, wave_size):
    return tuple(lane for lane in LANES if mask & mask_of((lane,), wave_size))


@functools.cache
def merged(lanes, new, old):
    """A lane of `new` that is None stays as it was."""
    return tuple(new[lane] if lane in lanes and new[lane] is not None else old[lane]
                 for lane in LANES)


@functools.cache
def computed(mnemonic, lanes, sources):
    if mnemonic not in VECTOR:
        raise Fault(f"{mnemonic} is unknown")
    if any(source[lane] is None for source in sources for lane in lanes):
        raise Fault(f"{mnemonic} reads a VGPR that was not written")
    return tuple(VECTOR[mnemonic](*[source[lane] for source in sources]) if lane in lanes else None
                 for lane in LANES)


@functools.cache
def modified(values, keep, flip):
    return tuple(value if value is None else value & keep ^ flip for value in values)


@functools.cache
def concatenated(low, high):
    return tuple(None if None in pair else pair[0] | pair[1] << 32 for pair in zip(low, high))


class Wave:
    def __init__(self, size, lanes, registers):
        self.size = size
        self.registers = dict(registers)
        self.exec = tuple(range(EXEC, EXEC + size // 32))
        self.set_scalar(self.exec, mask_of(lanes, size))

    def scalar(self, numbers):
        try:
            low = self.registers[numbers[0]]
            return low | self.registers[numbers[1]] << 32 if len(numbers) > 1 else low
        except KeyError as error:
            raise Fault(f"scalar register {error} is read, but was not written") from None

    def set_scalar(self, numbers, value):
        for index, number in enumerate(numbers):
            self.registers[number] = value >> 32 * index & 0xffffffff
        if numbers and numbers[0] == EXEC:
            self.lanes = lanes_of(self.scalar(self.exec), self.size)

    def vector(self, number):
        return self.registers.get(number, UNWRITTEN)

    def set_vector(self, number, values):
        self.registers[number] = merged(self.lanes, values, self.vector(number))

    def read(self, operand):
        numbers = operand.registers
        if not numbers:
            return (operand.constant,) * len(LANES)
        if numbers[0] < VGPR:
            values = (self.scalar(numbers),) * len(LANES)
        elif len(numbers) == 1:
            values = self.vector(numbers[0])
        else:
            values = concatenated(*map(self.vector, numbers))
        if operand.flip or operand.keep != 0xffffffff:
            return modified(values, operand.keep, operand.flip)
        return values

    def run_valu(self, instruction):
        mnemonic, result = instruction.mnemonic, instruction.results[0].registers
        sources = [self.read(operand) for operand in instruction.sources]
        if mnemonic == "v_readfirstlane_b32":
            self.set_scalar(result, computed("v_mov_b32", self.lanes, (*sources,))[self.lanes[0]])
            return
        if mnemonic == "v_cndmask_b32":
            chosen = lanes_of(sources[2][0], self.size)
            sources[2] = tuple([lane in chosen for lane in LANES])
        values = computed(mnemonic, self.lanes, tuple(sources))
        if mnemonic.startswith("v_cmp"):
            self.set_scalar(result, mask_of(tuple(filter(values.__getitem__, LANES)), self.size))
        else:
            self.set_vector(result[0], values)
        for carry in instruction.results[1:]:
            self.set_scalar(carry.registers, (1 << self.size) - 1)      # Nothing may read it.

    def run_salu(self, instruction):
        mnemonic = instruction.mnemonic
        sources = [self.read(operand)[0] for operand in instruction.sources]
        if mnemonic in ("s_mov_b32", "s_mov_b64"):
            value = sources[0]
        elif mnemonic == "s_cselect_b32":
            value = sources[not self.scalar((SCC,))]
        elif mnemonic == f"s_and_saveexec_b{self.size}":
            value = self.scalar(self.exec)
            self.set_scalar(self.exec, value & sources[0])
            self.registers[SCC] = int(bool(self.lanes))
        elif mnemonic in SCALAR:
            value = SCALAR[mnemonic](*sources)
            self.registers[SCC] = int(bool(value))
        else:
            raise Fault(f"{mnemonic} is unknown")
        for result in instruction.results:
            self.set_scalar(result.registers, value)

    def run(self, code, texture_unit):
        """Runs to the return, and gives the address that it jumps to."""
        at = rounds = 0
        while True:
            instruction = code[at]
            at += 1
            if instruction.unit == "valu":
                self.run_valu(instruction)
            elif instruction.unit == "salu":
                self.run_salu(instruction)
            elif instruction.unit == "memory":
                texture_unit(self, instruction)
            elif instruction.unit == "return":
                return self.scalar(instruction.sources[0].registers)
            elif instruction.unit == "branch" and self.lanes:
                rounds += 1
                if instruction.mnemonic != "s_cbranch_execnz" or rounds > MAX_ROUNDS:
                    raise Fault("the loop does not end")
                at = [one.line[:-1] in instruction.words for one in code].index(True)
