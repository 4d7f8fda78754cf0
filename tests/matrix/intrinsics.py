"""A case as calls of LLVM's AMDGPU intrinsics: the part of a compiler that comes before llc.

This chooses the intrinsic and the width of each argument. Which register and half an argument
lands in, the opcode's spelling, the flags and the register counts are left to llc.
"""

from typing import NamedTuple

from .case import FOUR_OFFSETS


class Target(NamedTuple):
    generation: int
    d16: str = ""           # "unpacked" or "packed"
    has_tfe: bool = True


TARGETS = {"gfx600": Target(6), "gfx700": Target(7), "gfx803": Target(8, "unpacked"),
           "gfx810": Target(8, "packed"), "gfx900": Target(9, "packed"),
           "gfx90a": Target(9, "packed", has_tfe=False), "gfx1010": Target(10, "packed"),
           "gfx1030": Target(10, "packed"), "gfx1100": Target(11, "packed"),
           "gfx1150": Target(11, "packed"), "gfx1200": Target(12, "packed")}

ATOMICS = {"Exchange": "swap", "Store": "swap", "CompareExchange": "cmpswap", "IAdd": "add",
           "IIncrement": "add", "Load": "add", "ISub": "sub", "IDecrement": "sub", "SMin": "smin",
           "UMin": "umin", "SMax": "smax", "UMax": "umax", "And": "and", "Or": "or", "Xor": "xor",
           "FMinEXT": "fmin", "FMaxEXT": "fmax", "FAddEXT": "add.flt"}
GLC, SLC, DLC = 1, 2, 4
TH_NT_RT, SCOPE_DEV = 4, 2 << 3


class Call(NamedTuple):
    name: str               # "sample.c.b", "load.mip", "atomic.add"
    dim: str                # "2darray", or "buffer"
    address: tuple          # (role, LLVM type) in the order of the intrinsic's arguments
    dmask: int
    element: str = "float"  # LLVM type of a component of the data
    tfe: bool = False
    unorm: bool = False
    cache: int = 0
    returns: bool = True
    wide: bool = False      # a store's two dwords are one 64-bit channel


def dimension(case, target):
    """The intrinsic's dimension, and the roles of its coordinates."""
    shape = case.shape
    if shape.dim == "Buffer":
        return "buffer", ["index"]
    if shape.dim == "Cube":
        return "cube", ["s", "t", "face"]
    roles = ["s", "t", "r"][:shape.axes]
    if shape.dim == "1D" and target.generation == 9:
        roles.append("filler")
    name = f"{len(roles)}d"
    if shape.arrayed:
        name, roles = name + "array", roles + ["layer"]
    if shape.multisampled and case.op != "fragment_mask_fetch":
        name, roles = name + "msaa", roles + ["sample"]
    return name, roles


def level_mode(case):
    """The suffix that says how a sample or gather finds its level, and whether it is clamped."""
    mode = {"bias": "b", "lod": "l", "lod0": "lz", "grad": "d"}.get(case.lod, "")
    if case.op == "gather" and not case.lod:
        return "lz", False
    if case.stage != "Fragment" and mode in ("", "b"):
        return "l" if mode or case.min_lod else "lz", False
    return mode, case.min_lod


def address_widths(case, target):
    """Whether the coordinates, and whether the gradients, stay 16 bits wide."""
    if (target.generation < 9 or case.shape.dim in ("Buffer", "SubpassData")
            or (case.shape.dim == "Cube" and case.has_sampler)
            or (case.offset and not case.has_sampler)):     # the sum could wrap
        return False, False
    narrow = {name: operand.type[1:] == "16" for name, operand in case.operands.items()}
    together = [narrow[name] for name in ("coordinate", "bias", "lod", "min_lod", "sample")
                if name in narrow]
    a16 = bool(together) and all(together)
    g16 = narrow.get("ddx", a16)
    return (a16 and g16,) * 2 if target.generation == 9 else (a16, g16)


def data_element(case, target):
    cannot_assemble = case.op == "gather" and case.sparse and target.d16 == "packed"
    # GFX8 gathers an integer cube as floats, which are converted afterwards.
    corrected = (case.op == "gather" and case.texel[0] != "f" and case.shape.dim == "Cube"
                 and target.generation == 8)
    narrow = case.texel[1:] == "16" and target.d16 and not cannot_assemble and not corrected
    return "half" if narrow else "float"


def used_mask(case):
    if case.texel[1:] == "64":
        return 0x3
    mask = case.used & (1 << (case.result or (None, case.components))[1]) - 1 or 0x1
    return (1 << mask.bit_length()) - 1 if case.shape.dim == "Buffer" else mask


def cache_policy(case, target):
    generation, store = target.generation, case.op == "write"
    coherent, streaming = case.cache not in ("", "nontemporal"), case.cache == "nontemporal"
    if generation == 12:    # The matrix's atomics have device scope.
        return SCOPE_DEV * (coherent or case.op == "atomic") | TH_NT_RT * streaming
    if case.op == "atomic":
        return 0
    bits = SLC * streaming
    if store:   # GFX6 has a cache bug with stores of less than a dword.
        return bits | GLC * (generation == 6 or (coherent and generation < 11))
    return bits | coherent * (GLC | DLC * (generation == 10))


def sampling_call(case, target, has_offset):
    dim, coordinates = dimension(case, target)
    mode, clamped = level_mode(case)
    if (case.op == "gather" and case.dref and case.offset not in ("", "zero") and not mode
            and case.lod != "bias0" and target.generation >= 11):
        mode = "lz"     # image_gather4_c_o is gone, and four gathers must read one level
    number, slope = ("half" if narrow else "float" for narrow in address_widths(case, target))
    axes = [role for role in coordinates if role not in ("layer", "face")]
    gradients = [role if role == "filler" else f"d{role}d{direction}"
                 for direction in "xy" for role in axes]
    address = ([("offset", "i32")] * has_offset + [("bias", number)] * (mode == "b")
               + [("dref", "float")] * case.dref
               + [(role, slope) for role in gradients] * (mode == "d")
               + [(role, number) for role in coordinates]
               + [("lod", number)] * (mode == "l") + [("min_lod", number)] * clamped)
    words = ["gather4" if case.op == "gather" else "sample", "c" * case.dref, mode, "cl" * clamped,
             "o" * has_offset]
    return Call(".".join(filter(None, words)), dim, tuple(address),
                1 << case.component if case.op == "gather" else used_mask(case),
                data_element(case, target), case.sparse, case.shape.dim == "Rect",
                cache_policy(case, target))


def sampling_calls(case, target):
    found = []
    if (case.op == "gather" and case.texel[0] != "f" and target.generation <= 8
            and case.shape.dim != "Rect"):  # The correction by half a texel needs the size.
        found.append(Call("getresinfo", dimension(case, target)[0], (("lod", "i32"),), 0x3))
    if case.offset == "four":
        return found + [sampling_call(case, target, any(offset)) for offset in FOUR_OFFSETS]
    return found + [sampling_call(case, target, case.offset in ("const", "dynamic"))]


def access_call(case, target):
    dim, roles = dimension(case, target)
    number = "i16" if address_widths(case, target)[0] else "i32"
    has_mip = case.lod == "lod"
    address = tuple((role, number) for role in roles + ["lod"] * has_mip)
    if case.atomic:
        name = ATOMICS[case.atomic]
        element = "float" if name in ("fmin", "fmax", "add.flt") else "i" + case.texel[1:]
        if target.generation == 12 and dim != "buffer":
            name = {"fmin": "min.flt", "fmax": "max.flt"}.get(name, name)
        return Call("atomic." + name, dim, address, 0, element, cache=cache_policy(case, target),
                    returns=bool(case.result and case.used))
    return Call(("store" if case.op == "write" else "load") + ".mip" * has_mip, dim, address,
                used_mask(case), data_element(case, target), case.sparse,
                cache=cache_policy(case, target), returns=case.op != "write",
                wide=case.op == "write" and case.texel[1:] == "64")


def query_call(case, target):
    dim, roles = dimension(case, target)
    a16 = address_widths(case, target)[0]
    if case.op == "query_lod":
        address = [(role, "half" if a16 else "float") for role in roles if role != "layer"]
        return Call("getlod", dim.removesuffix("array"), tuple(address), used_mask(case))
    dmask = 0x8 if case.op == "query_levels" else used_mask(case)
    if case.shape.name == "1DArray" and "filler" in roles and dmask & 0x2:
        dmask ^= 0x6    # As a 2D array, it has its layers in z.
    return Call("getresinfo", dim, (("lod", "i16" if a16 else "i32"),), dmask)


def calls(case, target):
    """One call for each instruction that the case needs."""
    if case.op == "query_samples" or (case.op == "query_size" and case.shape.dim == "Buffer"):
        return []
    if case.op == "fragment_mask_fetch" and target.generation >= 11:    # There is no FMASK.
        return []
    if case.op.startswith("query"):
        return [query_call(case, target)]
    return sampling_calls(case, target) if case.has_sampler else [access_call(case, target)]
