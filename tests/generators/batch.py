"""Many programs as one shader, since glslang's start costs more than a program does."""

import array
import collections
import itertools
import math
import os
import random
import re
import struct

import shaders
import support

from .interpreter import Interpreter, decode, round_to_half, text

# For a longer search: SPV2MIMG_SEED=7 make test ONLY=dataflow
SEED = int(os.environ.get("SPV2MIMG_SEED", 0))
STEPS = 20000
PREAMBLE = """#version 450
#extension GL_ARB_sparse_texture2 : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
flat in int selector;
flat in ivec4 choice;   // each from 0 to 3
in vec4 noise;
out vec4 result;
struct Inner { vec2 pair[2]; float single; };
struct Outer { vec4 whole; Inner inner; };
"""
Sample = collections.namedtuple("Sample", "id image coordinate lod")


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
    """A module of programs, with spv2mimg's operations by id."""

    def __init__(self, programs, path):
        self.programs, self.path = programs, path
        self.interpreter = Interpreter(path.read_bytes())
        (module,) = support.translate(path)
        self.operations = {operation["id"]: operation for operation in module["operations"]}
        self.by_image = collections.defaultdict(list)
        for operation in module["operations"]:
            for resource in operation["resources"]:
                self.by_image[resource["name"]].append((operation, resource))

    def run(self, index, inputs, deliver=lambda operation, texel: texel, steps=STEPS):
        """The outputs of one program, and its samples. deliver() can alter each texel."""
        samples = []

        def sample(operation, image, coordinate, lod):
            samples.append(Sample(operation, image, coordinate, lod))
            phase = int(re.search(r"\d+$", image)[0]) + 3 * coordinate[0] + 5 * coordinate[1]
            phase += lod or 0
            wave = [math.sin(phase + 1.3 * i) if math.isfinite(phase) else 0.5 for i in range(4)]
            return tuple(deliver(self.operations[operation], array.array("f", wave)))
        return self.interpreter.run({**inputs, "selector": index}, sample, steps), samples

    def broken_claims(self, samples):
        """What spv2mimg says about counts, images and addresses that this run shows to be false."""
        def too_low(claim, count):
            return claim["executions"] is not None and claim["executions"] < count

        for id, count in collections.Counter(sample.id for sample in samples).items():
            operation = self.operations[id]
            if too_low(operation, count) or operation["use"] not in ("used", "unread"):
                yield f"%{id} ran {count} times, not {operation['executions']}"
        for (id, image), count in collections.Counter(sample[:2] for sample in samples).items():
            if all(resource["name"] != image or too_low(resource, count)
                   for resource in self.operations[id]["resources"]):
                yield f"%{id} read {image} {count} times"
        for id, _, coordinate, lod in set(samples):
            (instruction,) = self.operations[id]["instructions"]
            address = [*coordinate, lod or 0.0]
            if instruction["a16"] and repr(address) != repr(list(map(round_to_half, address))):
                yield f"%{id} is a16, but its address was {address}"
            claimed = "0" if "_lz" in instruction["mnemonic"] else (
                instruction["address_values"][-1][0] if lod is not None else None)
            if claimed and not abs(printed_float(claimed) - lod) < 1e-6:
                yield f"%{id} had lod {lod}, not {claimed}"

    def blame(self, index, problem):
        return f"{problem}, in {self.path.name}:\n{self.programs[index]}"


def printed_float(value):
    return struct.unpack(">f", bytes.fromhex(value[2:]))[0] if "x" in value else float(value)


def random_inputs(rng):
    return {"choice": [rng.randrange(4) for _ in range(4)],
            "noise": [rng.uniform(-1, 1) for _ in range(4)]}


def joined(programs):
    ids = itertools.count()
    body = re.sub(r"\bID\b", lambda _: str(next(ids)), "\n".join(map(str, programs)))
    cases = "".join(f"case {index}: {program.name}(); break;\n"
                    for index, program in enumerate(programs))
    main = f"void main() {{\nresult = vec4(0);\nswitch (selector) {{\n{cases}}}\n}}\n"
    return f"{PREAMBLE}{body}\n{main}"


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


def batches(generate, count, size, folder):
    """Yields each of `count` shaders as glslang compiles it, and then after spirv-opt -O."""
    for number in range(count):
        programs = [Program(f"p{index}", random.Random(f"{SEED} {number} {index}"))
                    for index in range(size)]
        for program in programs:
            generate(program)
        source = folder / f"{generate.__name__}{number}.frag"
        source.write_text(joined(programs))
        module = source.with_suffix(".spv")
        module.write_bytes(with_references(shaders.module(source).read_bytes()))
        yield Batch(programs, module)
        yield Batch(programs, shaders.optimised(module))


def summary(problems):
    """A failure's message: the shortest programs explain the most."""
    return "\n\n".join([f"{len(problems)} problems", *sorted(problems, key=len)[:3]])
