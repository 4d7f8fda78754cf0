"""The cases of the matrix, by family. Each family is a product of choices, less the illegal."""

import functools
import itertools

from .case import SHAPES, Case

BOTH = (False, True)
INTEGER_ATOMICS = ("Exchange CompareExchange IAdd ISub SMin UMin SMax UMax And Or Xor IIncrement "
                   "IDecrement Load Store").split()
FLOAT_ATOMICS = "FAddEXT FMinEXT FMaxEXT Exchange Load Store".split()
TEXELS = "f32 i32 u32 f16 i16 u16 i64 u64".split()


def shapes(names):
    return [SHAPES[name] for name in names.split()]


MIPPED = shapes("1D 2D 3D Cube 1DArray 2DArray CubeArray")
SAMPLED = MIPPED + shapes("Rect")
MULTISAMPLED = shapes("2DMS 2DMSArray")
SUBPASS = shapes("Subpass SubpassMS")
STORAGE = SAMPLED + MULTISAMPLED + shapes("Buffer")
FETCHED = [shape for shape in STORAGE if shape.dim != "Cube"]


def product(op, **choices):
    for values in itertools.product(*choices.values()):
        yield Case(op, **dict(zip(choices, values)))


def vary(base, **choices):
    return [case._replace(**dict(zip(choices, values)))
            for case in base for values in itertools.product(*choices.values())]


def is_legal(case):
    shape = case.shape
    return not (
        (case.offset and shape.dim in ("Cube", "Buffer"))
        or (case.proj and (shape.arrayed or shape.dim == "Cube"))
        or (case.min_lod and (case.lod in ("lod", "lod0") or shape not in MIPPED))
        or (case.lod in ("bias", "bias0", "lod") and shape not in MIPPED)
        or (case.lod == "lod0" and shape not in SAMPLED)
        or (case.dref and (case.texel[0] != "f" or case.component))
        or (case.sparse and (case.op == "write" or shape in SUBPASS)))


def with_every_width(base):
    """Each case, with each mix of 16 and 32 bits in the address operands that it has."""
    fields = {"coordinate": "coord_bits", "bias": "lod_bits", "lod": "lod_bits",
              "ddx": "grad_bits", "min_lod": "min_lod_bits", "sample": "sample_bits"}
    for case in filter(is_legal, base):
        present = [fields[name] for name in case.operands if name in fields]
        for mix in vary([case], **dict.fromkeys(present, (32, 16))):
            yield mix._replace(lod_bits=mix.coord_bits) if mix.lod.endswith("0") else mix


def samples():
    lods = ("", "bias", "lod", "lod0", "grad")
    yield from with_every_width(product(
        "sample", shape=SAMPLED, texel=("f32", "f16"), dref=BOTH, proj=BOTH, sparse=BOTH, lod=lods,
        offset=("", "const"), min_lod=BOTH))
    # These choices leave the packing of the address alone, so two widths are enough.
    for bits in (32, 16):
        widths = dict.fromkeys(("coord_bits", "lod_bits", "grad_bits", "min_lod_bits"), (bits,))
        yield from product("sample", shape=SAMPLED, dref=BOTH, proj=BOTH, lod=lods + ("bias0",),
                           offset=("dynamic", "zero"), min_lod=BOTH, **widths)
    yield from product("sample", shape=SAMPLED, texel=("i32", "u32", "i16", "u16"), sparse=BOTH,
                       lod=lods)
    yield from product("sample", shape=SAMPLED, dref=BOTH, lod=lods, offset=("", "const"),
                       min_lod=BOTH, stage=("Vertex",))


def gathers():
    gathered = shapes("2D 2DArray Cube CubeArray Rect")
    offsets = ("", "const", "dynamic", "four")
    yield from with_every_width(product(
        "gather", shape=gathered, texel=("f32", "f16"), dref=BOTH, sparse=BOTH,
        lod=("", "implicit", "bias", "lod", "lod0"), offset=offsets))
    yield from product("gather", shape=gathered, texel=("f32", "i32", "u32", "i16", "u16"),
                       sparse=BOTH, offset=offsets, component=range(4))
    yield from product("gather", shape=gathered, dref=BOTH, lod=("", "bias", "bias0", "lod"),
                       offset=("", "const", "zero"))
    yield from product("gather", shape=gathered, dref=BOTH, lod=("", "implicit", "lod"),
                       stage=("Vertex",))


def loads_and_stores():
    lods = ("", "lod", "lod0")
    yield from with_every_width(product("fetch", shape=FETCHED, texel=("f32", "f16"), sparse=BOTH,
                                        lod=lods, offset=("", "const", "dynamic")))
    yield from product("fetch", shape=FETCHED, texel=TEXELS, sparse=BOTH)
    for op, accessed in ("read", STORAGE + SUBPASS), ("write", STORAGE):
        yield from with_every_width(product(op, shape=accessed, texel=("f32", "f16"), sparse=BOTH,
                                            lod=lods))
        yield from product(op, shape=accessed, texel=TEXELS, sparse=BOTH)
        yield from product(op, shape=shapes("2D Buffer"), texel=("f32", "f16", "u64"),
                           components=(1, 2, 3))
    for op in ("fragment_mask_fetch", "fragment_fetch"):
        yield from product(op, shape=MULTISAMPLED + shapes("SubpassMS"), texel=("f32", "u32"))


def atomics():
    yield from product("atomic", shape=STORAGE, texel=("u32", "u64"), atomic=INTEGER_ATOMICS)
    yield from product("atomic", shape=STORAGE, atomic=FLOAT_ATOMICS)
    yield from product("atomic", shape=shapes("2D Buffer"), texel=("i32", "i64"),
                       atomic=INTEGER_ATOMICS, used=(0xf, 0))
    yield from product("atomic", shape=shapes("2D Buffer"), atomic=FLOAT_ATOMICS, used=(0,))
    yield from with_every_width(product("atomic", shape=STORAGE, texel=("u32",),
                                        atomic=("IAdd", "CompareExchange")))


def queries():
    yield from product("query_size", shape=STORAGE)
    yield from with_every_width(product("query_size", shape=MIPPED, lod=("lod", "lod0")))
    yield from product("query_levels", shape=MIPPED)
    yield from product("query_samples", shape=MULTISAMPLED)
    yield from with_every_width(product("query_lod", shape=MIPPED, texel=("f32", "f16")))


def cache_bits():
    both = ("coherent", "volatile", "nontemporal", "NonPrivateTexel", "VolatileTexel")
    accessed = shapes("2D 3D Buffer")
    yield from product("read", shape=accessed, cache=both + ("MakeTexelVisible",))
    yield from product("write", shape=accessed, cache=both + ("MakeTexelAvailable",))
    yield from product("atomic", shape=accessed, texel=("u32",), atomic=("IAdd",), used=(0xf, 0),
                       cache=("coherent", "volatile"))
    for op in ("sample", "gather", "fetch"):
        yield Case(op, SHAPES["2D"], cache="nontemporal")


def typical_operations():
    """A few of each kind, for the families that vary what surrounds an operation."""
    for case in itertools.chain(
            product("sample", shape=shapes("1D 2D 3D 2DArray CubeArray"), dref=BOTH,
                    lod=("", "bias", "lod", "grad")),
            product("sample", shape=shapes("2D"), lod=("", "grad"), min_lod=(True,)),
            product("sample", shape=shapes("2D"), lod=("lod0",), offset=("const",)),
            product("gather", shape=shapes("2D Cube"), offset=("", "four")),
            product("fetch", shape=shapes("2D 2DMS Buffer"), lod=("", "lod")),
            product("read", shape=shapes("2D 3D Buffer")),
            product("write", shape=shapes("2D 3D Buffer")),
            product("query_lod", shape=shapes("2D"))):
        if is_legal(case):
            yield case


def partly_used():
    read = [Case("sample", SHAPES["2D"]), Case("fetch", SHAPES["2D"], lod="lod"),
            Case("read", SHAPES["3D"]), Case("read", SHAPES["Buffer"]),
            Case("gather", SHAPES["2D"], component=1)]
    yield from vary(read, texel=("f32", "f16"), sparse=BOTH, used=range(1, 15))
    yield from vary(read, sparse=(True,), used=(0,))
    yield from product("read", shape=shapes("2D"), texel=("u64",), used=(1, 9))
    yield from product("query_lod", shape=shapes("2D"), used=(1, 2))
    yield from product("query_size", shape=shapes("3D 1DArray CubeArray"), lod=("lod",),
                       used=(1, 2, 5, 6))


def converted():
    for case in with_every_width(vary(typical_operations(), texel=("f32", "f16"),
                                      converted=(True,))):
        if case.texel == "f16" or any(value.type[1:] == "16" for value in case.operands.values()):
            yield case


def nonuniform():
    atomic = product("atomic", shape=shapes("2D Buffer"), texel=("u32",),
                     atomic=("IAdd", "CompareExchange"))
    others = [Case("sample", SHAPES["2D"], sparse=True), Case("gather", SHAPES["2D"], texel="u32"),
              Case("query_size", SHAPES["CubeArray"], lod="lod")]
    yield from vary([*typical_operations(), *atomic, *others], nonuniform=(True,))


FAMILIES = {family.__name__: family for family in (
    samples, gathers, loads_and_stores, atomics, queries, cache_bits, partly_used, converted,
    nonuniform)}


def normalised(case):
    """The case with the widths of absent operands at their default, so that twins are equal."""
    return case._replace(
        lod_bits=case.lod_bits if case.lod in ("bias", "bias0", "lod", "lod0") else 32,
        grad_bits=case.grad_bits if case.lod == "grad" else 32,
        min_lod_bits=case.min_lod_bits if case.min_lod else 32)


@functools.cache
def cases(*families):
    """The cases of the named families, or of all, each once and in a fixed order."""
    every = itertools.chain.from_iterable(FAMILIES[name]() for name in families or FAMILIES)
    return tuple(dict.fromkeys(map(normalised, filter(is_legal, every))))
