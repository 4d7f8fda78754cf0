"""Many programs as one shader, since glslang's start costs more than a program does."""

import array
import collections
import functools
import itertools
import math
import os
import random
import re
import struct
import zlib

import shaders
import spvasm
import support

from .interpreter import Interpreter, decode, round_to_half, text

# For a longer search: SPV2MIMG_SEED=7 pytest-3 tests/test_dataflow.py
SEED = int(os.environ.get("SPV2MIMG_SEED", 0))
STEPS = 20000
PREAMBLE = """#version 450
#extension GL_ARB_sparse_texture2 : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
struct Inner { vec2 pair[2]; float single; };
struct Outer { vec4 whole; Inner inner; };
"""
# Each component of choice is from 0 to 3; those of any_int and any_uint can have any value.
INTERFACES = {
    "frag": """flat in int selector; flat in ivec4 choice; in vec4 noise; out vec4 result;
uniform Uniforms { ivec4 any_int; uvec4 any_uint; };
uniform Params { int taps; uint steps; int shift; } params;
""",
    "comp": """layout(local_size_x = 8, local_size_y = 4, local_size_z = 2) in;
uniform Uniforms { int selector; ivec4 choice; vec4 noise; ivec4 any_int; uvec4 any_uint; };
buffer Results { vec4 result; };
"""}
INT_EDGES = (-2 ** 31, -2 ** 31 + 1, -65536, -257, -1, 0, 255, 65535, 2 ** 30, 2 ** 31 - 1)


class Program:
    """Declarations that end with a function `void NAME()`. Its other names start with NAME_.

    The word ID becomes a specialization id of its own.
    """

    def __init__(self, name, rng):
        self.name, self.rng = name, rng
        self.declarations = []
        self.known = {}     # what the generator knows of each image, by name
        self.count = 0

    def fresh(self, stem):
        self.count += 1
        return f"{self.name}_{stem}{self.count}"

    def declare(self, stem, template):
        """Adds a global or a function, with a fresh name in the place of each @."""
        name = self.fresh(stem)
        self.declarations.append(template.replace("@", name))
        return name

    def image(self):
        return self.declare("map", "uniform sampler2D @;")

    def finish(self, body):
        self.declarations.append(f"void {self.name}() {{\n{body}\n}}")

    def __str__(self):
        return "\n".join(self.declarations)


class Batch:
    """A module of programs, with spv2mimg's operations by the word at which each starts."""

    def __init__(self, programs, path, options=()):
        self.programs, self.path = programs, path
        self.interpreter = Interpreter(path.read_bytes())
        (module,) = support.translate(*options, path)
        self.module = module
        self.operations = {operation["word"]: operation for operation in module["operations"]}
        self.by_image = collections.defaultdict(list)
        for operation in module["operations"]:
            for resource in operation["resources"]:
                self.by_image[resource["name"]].append((operation, resource))

    @functools.cached_property
    def partly_unread(self):
        """The operations with a call or iteration whose result is unread. Only -O2 shows those."""
        (module,) = support.translate("-O2", self.path)
        return {operation["word"] for operation in module["operations"]
                if may_run_unread(operation)}

    def trace(self, index, inputs, deliver=lambda access, texel: texel, steps=STEPS):
        """The outputs of one program, and its accesses. deliver() can alter each texel.

        A storage image keeps what was written to it, and that is the last of the outputs. One with
        "single" in its name has one channel.
        """
        accesses, memory = [], {}

        def access(one):
            accesses.append(one)
            address = one.image, one.coordinate
            if one.texel is None:
                return tuple(deliver(one, memory.get(address) or first_texel(one)))
            channels = 1 if "single" in one.image else 4
            stored = tuple(deliver(one, one.texel))[:channels]
            memory[address] = stored + (0.0, 0.0, 0.0, 1.0)[channels:]
        outputs = self.interpreter.run({**inputs, "selector": index}, access, steps)
        if outputs is None:
            return None, accesses
        # Adding zero removes the sign of -0, which a zero factor need not keep.
        texels = outputs + [memory[address] for address in sorted(memory)]
        return [value + 0.0 for texel in texels for value in texel], accesses

    def run(self, index, inputs, deliver=lambda operation, texel: texel, steps=STEPS):
        """As trace(), but deliver() sees only which operation it is."""
        return self.trace(index, inputs,
                          lambda access, texel: deliver(self.operations[access.id], texel), steps)

    def broken_claims(self, samples):
        """What spv2mimg says about counts, images and addresses that this run shows to be false."""
        yield from self.broken_counts(samples)
        for sample in set(samples):
            operation = self.operations[sample.id]
            (instruction,) = operation["instructions"]
            if not (address_fits(instruction, sample) or sample.id in self.partly_unread):
                yield f"{place(operation)} is {instruction['text']}, but it ran as {sample}"

    def broken_counts(self, samples):
        def too_low(claim, count):
            return claim["executions"] is not None and claim["executions"] < count

        for id, count in collections.Counter(sample.id for sample in samples).items():
            operation = self.operations[id]
            if too_low(operation, count) or operation["use"] in ("uncalled", "ruled-out"):
                yield f"{place(operation)} ran {count} times, not {operation['executions']}"
        reads = collections.Counter((sample.id, variable(sample)) for sample in samples)
        for (id, image), count in reads.items():
            operation = self.operations[id]
            if not is_untraced(operation) and all(
                    resource["name"] != image or too_low(resource, count)
                    for resource in operation["resources"]):
                yield f"{place(operation)} read {image} {count} times"

    def blame(self, index, problem):
        return f"{problem}, in {self.path.name}:\n{self.programs[index]}"


def first_texel(access):
    """What an image holds until it is written: another texel for each address."""
    phase = (zlib.crc32(repr((access.image, access.variant[1:])).encode()) % 100
             + 3 * access.coordinate[0] + 5 * access.coordinate[1] + (access.lod or 0))
    return array.array("f", [math.sin(phase + 1.3 * i) if math.isfinite(phase) else 0.5
                             for i in range(4)])


def variable(access):
    return access.image.partition("[")[0]


def place(operation):
    return f"{operation['opcode']} on line {operation['line']}"


def is_untraced(operation):
    """Past the limits, it may list no resources."""
    return not operation["resources"] and "analysis-limited" in spvasm.remarks(operation)


def may_run_unread(operation):
    """Its instruction need not suit a call or iteration whose result is unread."""
    counts = [instance["executions"] for instance in operation.get("instances", ())]
    return bool(counts) and (None in counts or sum(counts) != operation["executions"])


def address_fits(instruction, access):
    """Whether a16 loses nothing of the address, and a constant lod is the true one."""
    address = [float(value) for value in (*access.coordinate, access.lod or 0)]
    if instruction["a16"] and repr(address) != repr(list(map(round_to_half, address))):
        return False
    if access.lod is None:
        return True
    claimed = "0" if "_lz" in instruction["mnemonic"] else instruction["address_values"][-1][0]
    return not claimed or abs(printed_float(claimed) - access.lod) < 1e-6


def printed_float(value):
    return struct.unpack(">f", bytes.fromhex(value[2:]))[0] if "x" in value else float(value)


def random_inputs(rng):
    def integers():
        return [rng.choice((rng.choice(INT_EDGES), rng.randint(-20, 20), rng.getrandbits(32)))
                for _ in range(4)]
    return {"choice": [rng.randrange(4) for _ in range(4)],
            "noise": [rng.uniform(-1, 1) for _ in range(4)],
            "any_int": integers(), "any_uint": integers()}


def joined(programs, stage):
    ids = itertools.count()
    body = re.sub(r"\bID\b", lambda _: str(next(ids)), "\n".join(map(str, programs)))
    cases = "".join(f"case {index}: {program.name}(); break;\n"
                    for index, program in enumerate(programs))
    main = f"void main() {{\nresult = vec4(0);\nswitch (selector) {{\n{cases}}}\n}}\n"
    return f"{PREAMBLE}{INTERFACES[stage]}{body}\n{main}"


def with_references(binary):
    """Makes each call pass the caller's own variable to a parameter named ref..., as Slang does.

    glslang always passes a copy, so two parameters could never be the same variable.
    """
    words, instructions = array.array("I", binary), list(decode(binary))
    names, parameters, loaded_from, copy_of = {}, {}, {}, {}
    for _, (name, _, result, operands) in instructions:
        if name == "OpName":
            names[operands[0]] = text(operands[1:])
        elif name == "OpFunction":
            parameters[result] = current = []
        elif name == "OpFunctionParameter":
            current.append(names[result])
        elif name == "OpLoad":
            loaded_from[result] = operands[0]
        elif name == "OpStore":
            copy_of[operands[0]] = loaded_from.get(operands[1])
    for end, (name, _, _, operands) in instructions:
        if name == "OpFunctionCall":
            for at, parameter in enumerate(parameters[operands[0]], end + 1 - len(operands)):
                if parameter.startswith("ref"):
                    words[at] = copy_of[words[at]]
    return words.tobytes()


def batches(generate, count, size, folder, stage="frag", options=()):
    """Yields each of `count` shaders as glslang compiles it, and then after spirv-opt -O."""
    for number in range(count):
        programs = [Program(f"p{index}", random.Random(f"{SEED} {number} {index}"))
                    for index in range(size)]
        for program in programs:
            generate(program)
        source = folder / f"{generate.__name__}{number}.{stage}"
        source.write_text(joined(programs, stage))
        module = source.with_suffix(".spv")
        compiled = shaders.made([*shaders.compiler(source), "-g"], source)
        module.write_bytes(with_references(compiled.read_bytes()))
        yield Batch(programs, module, options)
        yield Batch(programs, shaders.optimised(module), options)


def summary(problems):
    """A failure's message: the shortest programs explain the most."""
    return "\n\n".join([f"{len(problems)} problems", *sorted(problems, key=len)[:3]])
