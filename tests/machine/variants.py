"""Operations that the matrix lacks: a case, with constants, other types, or other descriptors."""

import functools
import itertools
import random
from pathlib import Path
from typing import NamedTuple

import matrix
from matrix import SHAPES, Case, Operand
from matrix.assembler import ENUMERANTS, string
from matrix.module import Writer

from .scene import SEEDS, Scene


class Loop(NamedTuple):
    header: int
    is_first: int


class Variant(Case):
    """A case with some of these set. See variant()."""
    constants = {}      # from (operand, component) to its value
    types = {}          # from an operand, or "result", to its scalar type
    multiview = False
    run_time_offsets = False    # Offsets in place of ConstOffsets
    subpass_coordinate = False  # one that is not (0, 0)
    relaxed = False
    channels = 4                # of the format that a store's image declares
    swizzle = (0, 1, 2, 3)      # of a store's texel
    unpacked = False            # pairs of halves come from unpackHalf2x16
    per_iteration = ()          # operands that are other constants in each of two iterations
    packed = None               # an atomic's integer is really a vector: ("bf16", 2)

    def __str__(self):
        return f"{super().__str__()} {self.__dict__}"

    @property
    def operands(self):
        operands = dict(super().operands)
        extra = [f"offset{i}" for i in range(4)] * self.run_time_offsets
        for name in extra + ["coordinate"] * self.subpass_coordinate:
            operands[name] = Operand(name, "i32", 2)
        return {name: operand._replace(type=self.types.get(name, operand.type))
                for name, operand in operands.items()}

    @property
    def result(self):
        result = super().result
        return result and (self.types.get("result", result[0]), result[1])


def variant(case, **changes):
    """`varying` names the descriptors that differ between lanes, of "image" and "sampler"."""
    changed = Variant(*case)
    changed.__dict__.update(changes)
    return changed


UNPACK_HALF_2X16 = 62     # in GLSL.std.450
BFLOAT16 = 0                # an encoding of OpTypeFloat


class VariantWriter(Writer):
    loop = None

    def load_input(self, name, scalar, count):
        if name in self.case.per_iteration:
            self.inputs[name] = self.constants_by_iteration(scalar, count)
        elif self.case.unpacked and (scalar, count) == ("f16", 2):
            super().load_input(name, "u32", 1)
            self.inputs[name] = self.value("OpExtInst", self.type("f32", 2), self.glsl,
                                           UNPACK_HALF_2X16, self.inputs[name])
        else:
            super().load_input(name, scalar, count)
        self.insert_constants(name, scalar, count)
        if name == "texel" and self.case.swizzle != Variant.swizzle:
            self.inputs[name] = self.value(
                "OpVectorShuffle", self.type(self.operation_type(scalar), count),
                self.inputs[name], self.inputs[name], *self.case.swizzle)

    @functools.cached_property
    def glsl(self):
        result = self.new_id()
        self.add("header", "OpExtInstImport", result, *string("GLSL.std.450"))
        return result

    def constants_by_iteration(self, scalar, count):
        if not self.loop:
            self.open_loop()
        wide, first = self.operation_type(scalar), {"f": -1.5, "i": -9, "u": 40000}[scalar[0]]
        parts = [self.value("OpSelect", self.type(wide), self.loop.is_first,
                            self.constant(wide, first + i), self.constant(wide, 7 + i))
                 for i in range(count)]
        return parts[0] if count == 1 else self.value("OpCompositeConstruct",
                                                      self.type(wide, count), *parts)

    def open_loop(self):
        before, header, is_first = [self.new_id() for _ in range(3)]
        self.loop, boolean = Loop(header, is_first), self.declare("OpTypeBool")
        for label in before, header:
            self.add("code", "OpBranch", label)
            self.add("code", "OpLabel", label)
        self.add("code", "OpPhi", boolean, is_first, self.declare("OpConstantTrue", boolean),
                 before, self.declare("OpConstantFalse", boolean), header)

    def add(self, section, opcode, *operands):
        if opcode == "OpReturn" and self.loop:
            merge = self.new_id()
            self.add("code", "OpLoopMerge", merge, self.loop.header, 0)
            self.add("code", "OpBranchConditional", self.loop.is_first, self.loop.header, merge)
            self.add("code", "OpLabel", merge)
        super().add(section, opcode, *operands)

    def descriptor_type(self):
        case, shape = self.case, self.case.shape
        if case.channels == 4 and not case.packed:
            return super().descriptor_type()
        texel, channels = ("f16", case.packed[1]) if case.packed else (case.texel, case.channels)
        name = "Rgba"[:channels] + texel[1:] + texel[0].replace("u", "ui")
        return self.declare("OpTypeImage", self.type(texel[0] + "32"), "Dim." + shape.dim, 0,
                            int(shape.arrayed), int(shape.multisampled), 2, "ImageFormat." + name)

    def operation(self):
        if not self.case.packed:
            return super().operation()
        (kind, count), whole = self.case.packed, self.type(self.case.texel)
        half = self.type("f16") if kind == "f16" else self.declare("OpTypeFloat", 16, BFLOAT16)
        halves, zero = self.declare("OpTypeVector", half, count), self.constant("u32", 0)
        pointer = self.varying(self.value(
            "OpImageTexelPointer", self.pointer("Image", halves), self.descriptor_pointer(),
            self.inputs["coordinate"], self.inputs.get("sample", zero)))
        old = self.value("OpAtomicFAddEXT", halves, pointer,
                         self.constant("u32", ENUMERANTS["Scope.Device"]), zero,
                         self.value("OpBitcast", halves, self.inputs["texel"]))
        return [(whole, self.value("OpBitcast", whole, old))] * bool(self.case.used)

    def insert_constants(self, name, scalar, count):
        constants, wide = self.case.constants, self.operation_type(scalar)
        if not any((name, i) in constants for i in range(count)):
            return
        parts = [self.constant(wide, constants[name, i]) if (name, i) in constants else
                 self.value("OpCompositeExtract", self.type(wide), self.inputs[name], i)
                 for i in range(count)]
        self.inputs[name] = parts[0] if count == 1 else self.value(
            "OpCompositeConstruct", self.type(wide, count), *parts)

    def image_operands(self):
        if not self.case.run_time_offsets:
            return super().image_operands()
        four = self.declare("OpTypeArray", self.type("i32", 2), self.constant("u32", 4))
        offsets = self.value("OpCompositeConstruct", four,
                             *[self.inputs[f"offset{i}"] for i in range(4)])
        if self.case.lod == "bias":
            return [ENUMERANTS["ImageOperands.Bias"] | ENUMERANTS["ImageOperands.Offsets"],
                    self.inputs["bias"], offsets]
        return [ENUMERANTS["ImageOperands.Offsets"], offsets]

    def load_descriptor(self, name, kind, binding):
        array = self.declare("OpTypeArray", kind, self.constant("u32", 8))
        variable = self.variable(name, "UniformConstant", array, DescriptorSet=0, Binding=binding)
        varies = name in self.case.varying
        element = self.value("OpAccessChain", self.pointer("UniformConstant", kind), variable,
                             self.inputs["index"] if varies else self.constant("u32", 1))
        loaded = self.value("OpLoad", kind, element)
        for value in (element, loaded) * varies:
            self.decorate(value, "NonUniform")
        return loaded

    def operands(self):
        operands = super().operands()
        if hasattr(self.case, "varying"):
            self.load_input("index", "u32", 1)
            image = next(made for key, made in self.declared.items() if key[0] == "OpTypeImage")
            operands[0] = self.value(
                "OpSampledImage", self.descriptor_type(), self.load_descriptor("image", image, 2),
                self.load_descriptor("sampler", self.declare("OpTypeSampler"), 3))
        return operands

    def value(self, opcode, *operands, **options):
        result = super().value(opcode, *operands, **options)
        if self.case.relaxed and opcode == self.case.opcode:
            self.decorate(result, "RelaxedPrecision")
        return result

    def module(self):
        if self.case.multiview:
            self.require("MultiView")
        return super().module()


def write(variants, folder):
    for index, one in enumerate(variants):
        Path(folder, f"{index:05}.spv").write_bytes(VariantWriter(one).module())


def with_constants(count):
    """Cases of the matrix in which a few, or most, components are constants from a scene."""
    rng = random.Random(1)
    kinds = {}
    for case in matrix.cases():
        kinds.setdefault((case.op, case.shape.dim == "Cube", case.lod == "grad", case.proj,
                          case.stage, case.converted), []).append(case)
    for cases in itertools.islice(itertools.cycle(kinds.values()), count):
        case, share = rng.choice(cases), rng.choice((0.3, 0.6, 1))
        operands, lane = Scene(case, rng.choice(SEEDS)).operands, rng.randrange(8)
        chosen = {(name, i): operands[name][i][lane] for name, operand in case.operands.items()
                  for i in range(operand.count) if rng.random() < share}
        if case.shape.dim == "Cube" and case.has_sampler and 0 < sum(
                ("coordinate", i) in chosen for i in range(3)) < 3:
            # With a zero, the lanes' own components could make a direction of no length.
            chosen = {key: value or 0.25 for key, value in chosen.items()}
        if case.operands:
            yield variant(case, constants=chosen)


def with_other_types():
    for name in "1D 2D 3D 1DArray 2DArray".split():
        shape = SHAPES[name]
        for kind in "i32", "i16", "u16":    # OpenCL samples at integer coordinates.
            case = Case("sample", shape, lod="lod0")
            yield variant(case, types={"coordinate": kind})
            yield variant(case, types={"coordinate": kind}, constants={("coordinate", 0): 77})
        for kinds in itertools.product(("i32", "i16", "u16"), ("i32", "i16")):
            types = dict(zip(("coordinate", "offset"), kinds))
            yield variant(Case("fetch", shape, offset="dynamic"), types=types)
            yield variant(Case("fetch", shape, offset="dynamic"), types=types,
                          constants={("offset", 0): -32, ("coordinate", 0): 9})
        yield variant(Case("sample", shape, offset="dynamic"), types={"offset": "i16"})
    for case, kind, used in itertools.product(
            (Case("query_size", SHAPES["CubeArray"], lod="lod"), Case("query_levels", SHAPES["2D"]),
             Case("query_size", SHAPES["1DArray"]), Case("query_size", SHAPES["Buffer"]),
             Case("query_samples", SHAPES["2DMS"])), ("u16", "u32", "u64"), (0xf, 0x5)):
        yield variant(case._replace(used=used), types={"result": kind})


def with_other_surroundings():
    for op, shape in (("read", "Subpass"), ("read", "SubpassMS"), ("fragment_fetch", "SubpassMS"),
                      ("fragment_mask_fetch", "SubpassMS")):
        yield variant(Case(op, SHAPES[shape]), multiview=True)
        yield variant(Case(op, SHAPES[shape]), subpass_coordinate=True)
    for texel, sparse, nonuniform in itertools.product(("f32", "f16", "i32"), *[(False, True)] * 2):
        yield variant(Case("gather", SHAPES["2DArray"], texel, sparse=sparse, offset="four",
                           nonuniform=nonuniform), run_time_offsets=True)
    for bits, bias in itertools.product((16, 32), ("", "bias")):
        yield variant(Case("sample", SHAPES["2D"], lod=bias, min_lod=True, stage="Vertex",
                           coord_bits=bits, lod_bits=bits, min_lod_bits=bits))
    for varying in ("image",), ("sampler",), ("image", "sampler"):
        for op, shape, texel in (("sample", "2D", "f32"), ("gather", "2D", "u32"),
                                 ("gather", "CubeArray", "i32"), ("query_lod", "Cube", "f32")):
            yield variant(Case(op, SHAPES[shape], texel), varying=varying)


def narrowed_stores():
    """Stores that lose components: zeros, repeats of the first, and those outside the format."""
    for name, texel in itertools.product(("2D", "Buffer"), ("f32", "f16", "i32", "i16", "u16")):
        case = Case("write", SHAPES[name], texel, converted=texel[1:] == "16")
        for zeros in range(1, 16):
            yield variant(case, constants={("texel", i): 0 for i in range(4) if zeros >> i & 1})
        for swizzle in (0, 0, 0, 0), (0, 1, 0, 3), (0, 0, 2, 0), (0, 1, 1, 1):
            yield variant(case, swizzle=swizzle)
        for channels in 1, 2:
            yield variant(case, channels=channels)
            yield variant(case, channels=channels, constants={("texel", 0): 0})
    for texel, numbers in (("i16", (-1, -32768, 32767, -32769, 32768)), ("u16", (65535, 65536)),
                           ("f16", (-0.0, -65504, 2.0**-14, 2.0**-24, 65536))):
        for number, i in itertools.product(numbers, range(4)):
            yield variant(Case("write", SHAPES["2D"], texel, converted=True),
                          constants={("texel", i): number})


def with_folded_operands():
    """16-bit operands that only -O2 sees, in cases that have a16 or d16 wherever that exists."""
    def narrow(op, name, *more, **options):
        return Case(op, SHAPES[name], *more, coord_bits=16, lod_bits=16, grad_bits=16,
                    sample_bits=16, converted=True, **options)

    for case in (narrow("fetch", "3D", lod="lod"), narrow("fetch", "2DMS"), narrow("read", "1D"),
                 narrow("write", "2DArray", "i16"), narrow("write", "Cube", "u16")):
        signed = {"coordinate": "i16"}
        yield variant(case, types=signed)
        yield variant(case, types=signed, constants={("coordinate", 0): -1})
        yield variant(case, types=signed, per_iteration=tuple(case.operands))
    for case in (narrow("sample", "2D", lod="grad"), narrow("sample", "1DArray", lod="lod"),
                 narrow("gather", "2D"), narrow("write", "2D", "f16", components=2)):
        yield variant(case, unpacked=True)
        yield variant(case, per_iteration=tuple(case.operands))
        yield variant(case, per_iteration=("coordinate",))


def packed_atomics(shapes, count):
    for name, kind, used, nonuniform in itertools.product(
            shapes, ("f16", "bf16"), (0, 1), (False, True)):
        yield variant(Case("atomic", SHAPES[name], f"u{16 * count}", atomic="FAddEXT", used=used,
                           nonuniform=nonuniform), packed=(kind, count))


def in_loops(count):
    """Cases of every family, with descriptors that differ between lanes."""
    rng = random.Random(2)
    for family in matrix.FAMILIES:
        cases = [case for case in matrix.cases(family) if case.shape.dim != "SubpassData"]
        for case in rng.sample(cases, min(count, len(cases))):
            yield variant(case._replace(nonuniform=True))
    yield variant(Case("fragment_mask_fetch", SHAPES["2DMS"], nonuniform=True))
    yield variant(Case("query_samples", SHAPES["2DMS"], nonuniform=True))
    yield variant(Case("query_size", SHAPES["Buffer"], nonuniform=True))


def with_derivatives_in_loops():
    """Gathers with an implicit lod, whose loops hold more than one image instruction."""
    for name, texel, offset, sparse in itertools.product(
            ("2D", "2DArray", "Cube", "CubeArray"), ("f32", "f16", "i32"),
            ("", "const", "dynamic", "four"), (False, True)):
        if offset and "Cube" in name:
            continue
        case = Case("gather", SHAPES[name], texel, lod="bias", offset=offset, sparse=sparse,
                    nonuniform=True)
        yield variant(case)
        yield variant(case._replace(used=0x5), constants={("coordinate", 1): 0.25})
        yield variant(case._replace(nonuniform=False), varying=("sampler",))
        if offset == "four":
            yield variant(case, run_time_offsets=True)
            yield variant(case, run_time_offsets=True, constants={
                (f"offset{3 * sparse}", i): 0 for i in range(2)})   # one gather without an offset
            yield variant(case._replace(coord_bits=16, lod_bits=16))
            yield variant(case._replace(dref=texel == "f32"), constants={("bias", 0): 2})
