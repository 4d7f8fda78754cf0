"""Every way in which Mesa 25's RADV may differ from us. drivers.md gives the causes in full.

A kind rewrites each of an operation's signatures into RADV's: none, one, or a line each for
several. They apply in this order.
"""

import re
from typing import Callable, NamedTuple


class Kind(NamedTuple):
    name: str
    cause: str
    applies: Callable
    rewrite: Callable


def replace(pattern, replacement):
    return lambda signature, place: re.sub(pattern, replacement, signature, count=1)


def remove_all(signature, place):
    return ""


def arrayed(signature, place):
    if place.generation < 10:
        return signature and signature + " da"
    return re.sub(r"dim:(1D|2D|2D_MSAA)\b", r"dim:\1_ARRAY", signature)


def mask_load(place):
    signature = ("image_load dmask:0x1" + " unorm" * (place.generation < 12)
                 + " dim:2D" * (place.generation >= 10))
    return arrayed(signature, place) if place.has("shape", "array|subpass") else signature


def with_mask_load(signature, place):
    """The sample index comes out of the mask at 32 bits, so only the mask's load can be a16."""
    narrow = "a16" in signature or place.has("remarks", "coordinates are 16-bit")
    return f"{mask_load(place)}{' a16' * narrow}\n{signature.replace('a16', '')}"


def as_plain_access(signature, place):
    if place.has("opcode", "Store"):
        access, flags = "store", " glc" * (place.generation < 11)
    elif re.search("glc|RETURN", signature):
        access, flags = "load", " dlc" * (place.generation == 10)
    else:
        return ""
    channels = "xy" if re.search(r"(_x2|64) ", signature) else "x"
    signature = re.sub(r"image_atomic_\w+", f"image_{access}", signature)
    signature = re.sub(r"buffer_atomic_\w+", f"buffer_{access}_format_{channels}", signature)
    return signature.replace("th:TH_ATOMIC_RETURN", "") + flags


def gather_has(place, suffixes):
    return place.has("instructions", rf"'image_gather4(_c)?{suffixes}(_o)?'")


def is_implicit_vertex_gather(place):
    return bool(re.search("lod=implicit.*stage=Vertex", place.shader))


# What becomes of the accesses at gl_FragCoord. The last shader also reads beside it.
AT_THE_PIXEL = {("analysis/conversions.frag", "store"): "{0} a16",
                ("engine/terrain.frag.hlsl", "load"): "{0} a16",
                ("remarks/gather-possible.frag", "load"): "{0} a16\n{0}"}

# Choices that the project made on purpose, where production compilers differ or need a driver.
POLICIES = [
    Kind("size-query", "drivers read sizes and levels from the descriptor",
         lambda place: place.has("kind", "size-query"), remove_all),
    Kind("subpass-layer", "Mesa gives every subpass input a layer",
         lambda place: place.has("shape", "subpass"), arrayed),
    Kind("fmask", "before GFX11, Mesa loads FMASK first to find a multisample texel",
         lambda place: place.generation < 11 and place.has("shape", "multisample")
         and (place.has("opcode", "Image(Sparse)?Fetch")
              or (place.has("opcode", "Read") and place.has("shape", "subpass"))), with_mask_load),
    Kind("pixel-coordinates", "Mesa knows that a pixel's position fits in 16 bits",
         lambda place: place.generation >= 9
         and (place.shader, place.operation["kind"]) in AT_THE_PIXEL,
         lambda signature, place: AT_THE_PIXEL[place.shader, place.operation["kind"]].format(
             signature)),
    Kind("storage-cube", "Mesa describes a storage cube as a 2D array",
         lambda place: place.has("kind", "load|store|atomic"), replace("dim:CUBE", "dim:2D_ARRAY")),
    Kind("storage-3d", "up to GFX8, Mesa describes a 3D storage image as a 2D array",
         lambda place: place.generation <= 8 and place.has("shape", "3D")
         and place.has("opcode", "Read|Write|Atomic"), arrayed),
    Kind("atomic-scope", "Mesa leaves a GFX12 atomic at the narrowest scope",
         lambda place: place.has("kind", "atomic") and not place.has("opcode", "Load|Store"),
         replace(" scope:SCOPE_DEV", "")),
    Kind("64-bit-alpha", "Mesa loads the alpha of a 64-bit texel, which we take to be 1",
         lambda place: place.has("kind", "load") and place.has("instructions", "r_high")
         and not re.search("components=[123]|used=1$", place.shader),
         lambda signature, place: signature.replace("0x3", "0xf").replace("_xy", "_xyzw")),
]

# Where we follow LLVM or LLPC, or Mesa has a fault.
OTHERS = [
    Kind("rect-lod", "Mesa gives a Rect image no level zero in a stage without derivatives",
         lambda place: place.has("shape", "rect")
         and (place.has("opcode", "Implicit") or is_implicit_vertex_gather(place)),
         replace("_lz", "")),
    Kind("vertex-gather", "Mesa takes a gather of implicit lod in a vertex shader for a sample",
         lambda place: is_implicit_vertex_gather(place) and not place.has("shape", "rect"),
         replace("gather4(.*)0x1", r"sample\g<1>0xf")),
    Kind("size-unorm", "LLVM sets unorm wherever there is no sampler, and Mesa not in a size query",
         lambda place: place.has("kind", "gather"), replace("(resinfo .*) unorm", r"\1")),
    Kind("zero-gather-bias", "Mesa folds a zero bias only in a sample",
         lambda place: gather_has(place, "") and place.has("operands", "Bias"),
         replace(r"gather4(_c)?", r"\g<0>_b")),
    Kind("sparse-compare", "Mesa counts the status as a channel of a sparse comparison",
         lambda place: place.has("opcode", "SparseSampleDref"), replace("0x1", "0x3")),
    Kind("lod-query-layer", "Mesa names the array shape in get_lod, which has no layer",
         lambda place: place.has("kind", "lod-query") and place.has("shape", "array"), arrayed),
    Kind("a16-layer", "Mesa rounds a layer in f32 first, which hides the conversion",
         lambda place: place.has("kind", "sample|gather") and place.has("shape", "array"),
         replace(" a16", "")),
    Kind("a16-lod-query", "Mesa folds no conversion into get_lod",
         lambda place: place.has("kind", "lod-query"), replace(" a16", "")),
    Kind("dead-loop", "Mesa removes a loop whose results nothing reads, with its condition",
         lambda place: place.has("resources", "'marched'"), remove_all),
    Kind("equal-constants", "on GFX12, Mesa keeps the constants of a store that equal the first",
         lambda place: place.generation == 12 and place.has("kind", "store")
         and place.shader == "remarks/nonuniform-missing.comp", replace("0x1 d16", "0xf d16")),
    Kind("unpacked-d16", "Mesa folds conversions only from GFX9 on",
         lambda place: place.generation == 8, replace("[ _]d16", "")),
    Kind("atomic-subtract", "Mesa adds the negated value",
         lambda place: place.has("kind", "atomic"), replace("atomic_sub", "atomic_add")),
    Kind("atomic-load-store", "Mesa uses a coherent load or store, and LLPC an atomic",
         lambda place: place.has("opcode", "Atomic(Load|Store)"), as_plain_access),
    Kind("nontemporal-sample", "Mesa heeds the operand only for a storage image",
         lambda place: place.has("operands", "Nontemporal")
         and not place.has("opcode", "Read|Write"), replace(r" (slc|th:\w+)", "")),
    Kind("non-private", "LLPC counts NonPrivateTexel as coherent, and Mesa does not",
         lambda place: place.has("operands", "NonPrivate") and not place.has("operands", "Volatile")
         and not (place.generation == 6 and place.has("kind", "store")),
         replace("( dlc)? glc| scope:SCOPE_DEV", "")),
    Kind("gfx11-fmask", "Mesa loads a mask from GFX11 on, which has none",
         lambda place: place.generation >= 11 and place.has("opcode", "FragmentMask"),
         lambda signature, place: mask_load(place)),
]

ALL = POLICIES + OTHERS
