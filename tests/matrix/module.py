"""Writes a case as a module: operands come from inputs, and results go to a storage buffer."""

from pathlib import Path

import cache

from .assembler import ENUMERANTS, Assembler, string
from .case import CONST_OFFSET, FOUR_OFFSETS, VULKAN_MEMORY_OPERANDS
from .families import cases as every_case

SPIRV_1_6 = 0x10600     # the first with Nontemporal
ATOMIC_FORMATS = {"f32": "R32f", "i32": "R32i", "u32": "R32ui", "i64": "R64i", "u64": "R64ui"}
CONVERSIONS = {"f": "OpFConvert", "i": "OpSConvert", "u": "OpUConvert"}
DIM_CAPABILITIES = {"1D": "Image1D", "Rect": "ImageRect", "Buffer": "ImageBuffer",
                    "SubpassData": "InputAttachment", "Cube": "ImageCubeArray"}


def requirements(case):
    """Rows of (whether the case needs it, capability, extension)."""
    return [
        (True, "Shader", None),
        (case.shape.dim in DIM_CAPABILITIES, DIM_CAPABILITIES.get(case.shape.dim), None),
        (case.shape.multisampled, "StorageImageMultisample", None),
        (case.shape.multisampled, "ImageMSArray", None),
        (case.sparse, "SparseResidency", None),
        (case.min_lod, "MinLod", None),
        (case.offset in ("dynamic", "four"), "ImageGatherExtended", None),
        (case.op.startswith("query"), "ImageQuery", None),
        (case.op == "read", "StorageImageReadWithoutFormat", None),
        (case.op == "write", "StorageImageWriteWithoutFormat", None),
        (case.op == "gather" and case.lod, "ImageGatherBiasLodAMD",
         "SPV_AMD_texture_gather_bias_lod"),
        (case.op in ("read", "write") and case.lod, "ImageReadWriteLodAMD",
         "SPV_AMD_shader_image_load_store_lod"),
        (case.op.startswith("fragment"), "FragmentMaskAMD", "SPV_AMD_shader_fragment_mask"),
        (case.texel == "f16" and not case.converted, "Float16ImageAMD",
         "SPV_AMD_gpu_shader_half_float_fetch"),
        (case.texel[1:] == "16", "StorageBuffer16BitAccess", None),
        (case.texel[1:] == "64", "Int64ImageEXT", "SPV_EXT_shader_image_int64"),
        (case.texel[1:] == "64" and case.atomic, "Int64Atomics", None),
        (case.atomic == "FAddEXT", "AtomicFloat32AddEXT", "SPV_EXT_shader_atomic_float_add"),
        (case.atomic in ("FMinEXT", "FMaxEXT"), "AtomicFloat32MinMaxEXT",
         "SPV_EXT_shader_atomic_float_min_max"),
        (case.cache in VULKAN_MEMORY_OPERANDS, "VulkanMemoryModel", None),
        (case.nonuniform, "ShaderNonUniform", None)]


class Writer(Assembler):
    def __init__(self, case):
        super().__init__()
        self.case = case
        self.interface = []
        self.inputs = {}

    def operation_type(self, scalar):
        """The type in which the operation sees a value."""
        return scalar[0] + "32" if self.case.converted and scalar[1:] == "16" else scalar

    def variable(self, name, storage, pointee, **decorations):
        variable = self.value("OpVariable", self.pointer(storage, pointee),
                              "StorageClass." + storage, section="globals")
        self.add("names", "OpName", variable, *string(name))
        for decoration, operand in decorations.items():
            self.decorate(variable, decoration, operand)
        self.interface.append(variable)
        return variable

    def load_input(self, name, scalar, count):
        variable = self.variable(name, "Input", self.type(scalar, count),
                                 Location=2 * len(self.inputs))
        if self.case.stage == "Fragment" and scalar[0] != "f":
            self.decorate(variable, "Flat")
        if scalar[1:] == "16":
            self.require("StorageInputOutput16")
        value = self.value("OpLoad", self.type(scalar, count), variable)
        if self.operation_type(scalar) != scalar:
            value = self.value(CONVERSIONS[scalar[0]],
                               self.type(self.operation_type(scalar), count), value)
        self.inputs[name] = value

    def descriptor_type(self):
        case, shape = self.case, self.case.shape
        storage = (case.op in ("read", "write", "atomic") or shape.dim == "SubpassData"
                   or (case.op == "query_size" and not case.lod and not shape.multisampled))
        image = self.declare(
            "OpTypeImage", self.type(self.operation_type(case.texel)), "Dim." + shape.dim,
            int(case.dref), int(shape.arrayed), int(shape.multisampled), 1 + storage,
            "ImageFormat." + (ATOMIC_FORMATS[case.texel] if case.atomic else "Unknown"))
        return self.declare("OpTypeSampledImage", image) if case.has_sampler else image

    def descriptor_pointer(self):
        case, descriptor = self.case, self.descriptor_type()
        pointee = descriptor
        if case.nonuniform:
            pointee = self.declare("OpTypeArray", descriptor, self.constant("u32", 8))
        variable = self.variable("image", "UniformConstant", pointee, DescriptorSet=0, Binding=0)
        if case.shape.dim == "SubpassData":
            self.decorate(variable, "InputAttachmentIndex", 0)
        if case.cache in ("coherent", "volatile"):
            self.decorate(variable, case.cache.title())
        if not case.nonuniform:
            return variable
        self.load_input("descriptor_index", "u32", 1)
        return self.varying(self.value("OpAccessChain", self.pointer("UniformConstant", descriptor),
                                       variable, self.varying(self.inputs["descriptor_index"])))

    def varying(self, value):
        if self.case.nonuniform:
            self.decorate(value, "NonUniform")
        return value

    def image_operands(self):
        case, inputs = self.case, self.inputs
        found = {word: [inputs[name]] for name, word in (
            ("bias", "Bias"), ("lod", "Lod"), ("offset", "Offset"), ("sample", "Sample"),
            ("min_lod", "MinLod")) if name in inputs}
        if case.lod == "grad":
            found["Grad"] = [inputs["ddx"], inputs["ddy"]]
        if case.lod in ("bias0", "lod0"):
            found[case.lod[:-1].title()] = [self.zero_lod()]
        if case.offset in ("const", "zero"):
            offset = CONST_OFFSET if case.offset == "const" else (0, 0, 0)
            found["ConstOffset"] = [self.constant("i32", *offset[:case.shape.axes])]
        if case.offset == "four":
            four = self.declare("OpTypeArray", self.type("i32", 2), self.constant("u32", 4))
            found["ConstOffsets"] = [self.declare(
                "OpConstantComposite", four, *[self.constant("i32", *xy) for xy in FOUR_OFFSETS])]
        if case.cache == "nontemporal":
            found["Nontemporal"] = []
        if case.cache in VULKAN_MEMORY_OPERANDS:
            found["NonPrivateTexel"] = []
            found[case.cache] = [self.constant("u32", ENUMERANTS["Scope.QueueFamily"])
                                 ] if case.cache.startswith("Make") else []
        bits = sorted((ENUMERANTS["ImageOperands." + word], ids) for word, ids in found.items())
        return bits and [sum(bit for bit, _ in bits), *[one for _, ids in bits for one in ids]]

    def zero_lod(self):
        scalar = f"{'f' if self.case.has_sampler else 'i'}{self.case.lod_bits}"
        return self.constant(self.operation_type(scalar), 0)

    def atomic_operands(self, descriptor):
        case, inputs = self.case, self.inputs
        texel = self.varying(self.value(
            "OpImageTexelPointer", self.pointer("Image", self.type(case.texel)), descriptor,
            inputs["coordinate"], inputs.get("sample") or self.constant("u32", 0)))
        relaxed = [self.constant("u32", 0)] * (1 + ("comparator" in inputs))
        return [texel, self.constant("u32", ENUMERANTS["Scope.Device"]), *relaxed,
                *[inputs[name] for name in ("texel", "comparator") if name in inputs]]

    def operands(self):
        case, inputs = self.case, self.inputs
        descriptor = self.descriptor_pointer()
        if case.atomic:
            return self.atomic_operands(descriptor)
        operands = [self.varying(self.value("OpLoad", self.descriptor_type(), descriptor))]
        if case.op == "query_size" and case.lod:
            return operands + [inputs.get("lod") or self.zero_lod()]
        if case.coordinate_count:
            operands.append(inputs.get("coordinate") or self.constant("i32", 0, 0))
        if case.op == "fragment_fetch":
            return operands + [inputs["sample"]]
        if case.op == "gather" and not case.dref:
            operands.append(self.constant("i32", case.component))
        operands += [inputs[name] for name in ("dref", "texel") if name in inputs]
        return operands + self.image_operands()

    def operation(self):
        """Writes the operation, and returns the (type, id) of each value to store."""
        case, operands = self.case, self.operands()
        if not case.result:
            self.add("code", case.opcode, *operands)
            return []
        scalar, count = case.result
        wide = self.operation_type(scalar)
        stored, texel_type = [], self.type(wide, count)
        if case.sparse:
            pair = self.value(case.opcode, self.declare("OpTypeStruct", self.type("u32"),
                                                        texel_type), *operands)
            status = self.value("OpCompositeExtract", self.type("u32"), pair, 0)
            resident = self.value("OpImageSparseTexelsResident", self.declare("OpTypeBool"), status)
            stored.append((self.type("u32"), self.value(
                "OpSelect", self.type("u32"), resident, self.constant("u32", 7),
                self.constant("u32", 3))))
            texel = self.value("OpCompositeExtract", texel_type, pair, 1)
        else:
            texel = self.value(case.opcode, texel_type, *operands)
        if wide != scalar:
            texel = self.value(CONVERSIONS[scalar[0]], self.type(scalar, count), texel)
        used = [index for index in range(count) if case.used >> index & 1]
        if len(used) == count:
            return stored + [(self.type(scalar, count), texel)]
        part = self.type(scalar)
        return stored + [(part, self.value("OpCompositeExtract", part, texel, index))
                         for index in used]

    def store(self, values):
        block = self.new_id()
        self.add("globals", "OpTypeStruct", block, *[kind for kind, _ in values])
        self.decorate(block, "Block")
        results = self.variable("results", "StorageBuffer", block, DescriptorSet=0, Binding=1)
        for member, (kind, value) in enumerate(values):
            self.add("decorations", "OpMemberDecorate", block, member, "Decoration.Offset",
                     32 * member)
            self.add("code", "OpStore", self.value(
                "OpAccessChain", self.pointer("StorageBuffer", kind), results,
                self.constant("u32", member)), value)

    def module(self):
        case = self.case
        for needed, capability, extension in requirements(case):
            if needed:
                self.require(capability, extension)
        void = self.declare("OpTypeVoid")
        main = self.value("OpFunction", void, 0, self.declare("OpTypeFunction", void))
        self.add("code", "OpLabel", self.new_id())
        for operand in case.operands.values():
            self.load_input(*operand)
        if values := self.operation():
            self.store(values)
        self.add("code", "OpReturn")
        self.add("code", "OpFunctionEnd")
        model = "Vulkan" if case.cache in VULKAN_MEMORY_OPERANDS else "GLSL450"
        self.add("header", "OpMemoryModel", "AddressingModel.Logical", "MemoryModel." + model)
        self.add("header", "OpEntryPoint", "ExecutionModel." + case.stage, main, *string("main"),
                 *self.interface)
        if case.stage == "Fragment":
            self.add("header", "OpExecutionMode", main, "ExecutionMode.OriginUpperLeft")
        return self.binary(SPIRV_1_6)


def build(case):
    """The bytes of the case's module. The image is `image`, at set 0 and binding 0."""
    return Writer(case).module()


def write(cases, folder):
    """Writes a file for each case, named so that the folder sorts in the order of the cases."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    paths = [Path(folder, f"{index:05}.spv") for index in range(len(cases))]
    for case, path in zip(cases, paths):
        path.write_bytes(build(case))
    return paths


def written():
    """A folder with every case, in order. The first test to ask writes it for all."""
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    return cache.kept("matrix", sources, lambda folder: write(every_case(), folder))
