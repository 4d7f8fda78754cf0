"""One image operation, described in SPIR-V's terms.

Scalar types are strings: a letter (f, i, u) and a width, as in "f16".
"""

import functools
from typing import NamedTuple

# A case takes as many components as its shape has axes.
CONST_OFFSET = (-7, 5, -2)
FOUR_OFFSETS = ((-3, 2), (31, -32), (0, 0), (-8, -1))


class Shape(NamedTuple):
    name: str
    dim: str        # SPIR-V's Dim
    axes: int       # coordinates before the layer
    arrayed: bool = False
    multisampled: bool = False


SHAPES = {shape.name: shape for shape in [
    Shape("1D", "1D", 1), Shape("2D", "2D", 2), Shape("3D", "3D", 3), Shape("Cube", "Cube", 3),
    Shape("Rect", "Rect", 2), Shape("1DArray", "1D", 1, True), Shape("2DArray", "2D", 2, True),
    Shape("CubeArray", "Cube", 3, True), Shape("2DMS", "2D", 2, False, True),
    Shape("2DMSArray", "2D", 2, True, True), Shape("Buffer", "Buffer", 1),
    Shape("Subpass", "SubpassData", 2), Shape("SubpassMS", "SubpassData", 2, False, True)]}


class Operand(NamedTuple):
    """A run-time value of the operation, loaded from an input variable of the same name."""
    name: str   # coordinate dref bias lod ddx ddy offset sample min_lod texel comparator
    type: str
    count: int


class Case(NamedTuple):
    # sample gather fetch read write atomic fragment_mask_fetch fragment_fetch
    # query_size query_levels query_samples query_lod
    op: str
    shape: Shape
    texel: str = "f32"      # the image's sampled type
    dref: bool = False
    proj: bool = False
    sparse: bool = False
    # "" for none, "bias", "lod", "grad", or the literal zeros "bias0" and "lod0". A gather can have
    # "implicit": no operand, in a module that declares ImageGatherBiasLodAMD.
    lod: str = ""
    # "" for none, "const" (CONST_OFFSET), "zero", "dynamic" or "four" (FOUR_OFFSETS)
    offset: str = ""
    min_lod: bool = False
    component: int = 0      # of a gather
    coord_bits: int = 32
    lod_bits: int = 32      # of the bias or lod
    grad_bits: int = 32
    min_lod_bits: int = 32
    sample_bits: int = 32
    # The 16-bit values reach a 32-bit operation through conversions, as Vulkan requires.
    converted: bool = False
    components: int = 4     # of the texel that is read or written
    used: int = 0xf         # a mask of the result's components that the module stores; 0 for none
    atomic: str = ""        # the opcode after "OpAtomic"
    cache: str = ""         # "coherent", "volatile" (decorations), "nontemporal" or an operand in
    #                         VULKAN_MEMORY_OPERANDS
    nonuniform: bool = False
    stage: str = "Fragment"     # or "Vertex"

    def __str__(self):
        changed = [name if value is True else f"{name}={value}"
                   for name, value in zip(self._fields[2:], self[2:])
                   if value != self._field_defaults[name]]
        return " ".join([self.op, self.shape.name] + changed)

    @property
    def opcode(self):
        sparse = "Sparse" * self.sparse
        if self.op == "sample":
            lod = "Explicit" if self.lod in ("lod", "lod0", "grad") else "Implicit"
            return f"OpImage{sparse}Sample{'Proj' * self.proj}{'Dref' * self.dref}{lod}Lod"
        if self.op == "atomic":
            return "OpAtomic" + self.atomic
        if self.op == "query_size":
            return "OpImageQuerySize" + "Lod" * bool(self.lod)
        words = self.op.title().replace("_", "")
        if self.op.startswith("fragment"):
            return f"Op{words}AMD"
        return f"OpImage{sparse}{'Dref' * self.dref}{words}"

    @property
    def has_sampler(self):
        return self.op in ("sample", "gather", "query_lod")

    @property
    def coordinate_count(self):
        """Components of the coordinate operand, with the layer and q."""
        if self.op in ("query_size", "query_levels", "query_samples"):
            return 0
        if self.op == "query_lod" or (self.shape.dim == "Cube" and not self.has_sampler):
            return self.shape.axes
        return self.shape.axes + self.shape.arrayed + self.proj

    @property
    def result(self):
        """The result's (type, count), without a sparse status; None if there is no result."""
        if self.op == "write" or self.atomic == "Store":
            return None
        if self.op == "query_size":
            return "i32", self.shape.axes - (self.shape.dim == "Cube") + self.shape.arrayed
        if self.op == "atomic" or (self.op == "sample" and self.dref):
            return self.texel, 1
        return {"query_levels": ("i32", 1), "query_samples": ("i32", 1),
                "query_lod": ("f16" if self.texel == "f16" else "f32", 2),
                "fragment_mask_fetch": ("u32", 1)}.get(self.op, (self.texel, self.components))

    @property
    @functools.cache
    def operands(self):
        """The run-time operands, by name. With `converted`, their types before the conversion.

        Integer coordinates are signed at 32 bits and unsigned at 16. A subpass coordinate is the
        constant (0, 0), so it is not here.
        """
        def number(bits):
            return f"f{bits}" if self.has_sampler else "i32" if bits == 32 else "u16"

        axes = self.shape.axes
        takes_sample = self.op in ("fetch", "read", "write", "atomic", "fragment_fetch")
        takes_value = self.op == "atomic" and self.atomic not in (
            "Load", "IIncrement", "IDecrement")
        rows = [
            ("coordinate", number(self.coord_bits),
             self.coordinate_count * (self.shape.dim != "SubpassData")),
            ("dref", "f32", self.dref),
            ("bias", number(self.lod_bits), self.lod == "bias"),
            ("lod", number(self.lod_bits), self.lod == "lod"),
            ("ddx", number(self.grad_bits), axes * (self.lod == "grad")),
            ("ddy", number(self.grad_bits), axes * (self.lod == "grad")),
            ("offset", "i32", axes * (self.offset == "dynamic")),
            ("sample", number(self.sample_bits), self.shape.multisampled and takes_sample),
            ("min_lod", number(self.min_lod_bits), self.min_lod),
            ("texel", self.texel, self.components if self.op == "write" else takes_value),
            ("comparator", self.texel, self.atomic == "CompareExchange")]
        return {name: Operand(name, kind, int(count)) for name, kind, count in rows if count}


VULKAN_MEMORY_OPERANDS = ("NonPrivateTexel", "VolatileTexel", "MakeTexelVisible",
                          "MakeTexelAvailable")
