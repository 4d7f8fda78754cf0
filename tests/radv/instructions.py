"""RADV's image instructions and ours in one notation, without registers.

A signature is the mnemonic and the flags as llvm-mc spells them: `image_sample dmask:0xf dim:2D`.
"""

import collections
import functools
import re

from matrix import assembly, intrinsics

# GFX11 also exports vertex attributes with buffer stores, but not formatted ones.
MNEMONIC = r"image_\w+|buffer_(?:atomic|\w+_format)\w*(?= .* idxen)"
IMAGE_LINE = re.compile(rf"^\s*(?:(v\d+b?): \S+ = )?({MNEMONIC})( [^;\n]*)", re.MULTILINE)

# Mesa's LLVM cannot disassemble GFX6, GFX7, GFX11.5 or GFX12, so ACO prints its own notation.
ACO_NOTATION = "falling back to print_program"
ACO_DIMS = {"1d": "1D", "2d": "2D", "3d": "3D", "cube": "CUBE", "1darray": "1D_ARRAY",
            "2darray": "2D_ARRAY", "2dmsaa": "2D_MSAA", "2darraymsaa": "2D_MSAA_ARRAY"}
ACO_FLAGS = {"unrm": "unorm", "device": "scope:SCOPE_DEV", "atomic_return": "th:TH_ATOMIC_RETURN",
             "near_non_temporal_far_regular_temporal": "th:TH_{access}_NT_RT"}
ACO_NOTES = re.compile(r"disable_wqm|storage:|semantics:")
HAS_SAMPLER = re.compile("image_(sample|gather|get_lod)")     # GFX12 has unorm only for these
# ACO keeps the GFX6 name of an atomic on every generation.
BUFFER_ATOMICS_FROM_GFX11 = {
    "swap": "swap_b", "cmpswap": "cmpswap_b", "add": "add_u", "sub": "sub_u", "smin": "min_i",
    "umin": "min_u", "smax": "max_i", "umax": "max_u", "and": "and_b", "or": "or_b",
    "xor": "xor_b", "fmin": "min_f", "fmax": "max_f"}
IMAGE_ATOMICS_FROM_GFX12 = {
    "add": "add_uint", "sub": "sub_uint", "smin": "min_int", "umin": "min_uint", "smax": "max_int",
    "umax": "max_uint", "fmin": "min_flt", "fmax": "max_flt"}


@functools.cache
def canonical(signature):
    mnemonic, *flags = signature.replace("SQ_RSRC_IMG_", "").split()
    return " ".join([mnemonic, *sorted(set(flags), key=lambda flag: (":" not in flag, flag))])


@functools.cache
def from_assembly(line):
    instruction = assembly.parse(line)
    return canonical(" ".join([instruction.mnemonic, *instruction.flags]))


def llvm_mnemonic(mnemonic, generation):
    unit, _, operation = mnemonic.partition("_atomic_")
    if unit == "image" and generation >= 12:
        return "image_atomic_" + IMAGE_ATOMICS_FROM_GFX12.get(operation, operation)
    if unit == "buffer" and generation >= 11:
        name = BUFFER_ATOMICS_FROM_GFX11.get(operation.removesuffix("_x2"))
        if name:
            mnemonic = f"buffer_atomic_{name}{64 if operation.endswith('_x2') else 32}"
        return re.sub("(min|max)_f", r"\1_num_f", mnemonic) if generation >= 12 else mnemonic
    if generation >= 11:
        return re.sub("_format_d16", "_d16_format", mnemonic)
    return mnemonic


def aco_dmask(words, result):
    """ACO leaves out a dmask that just fills the result, or all four channels if there is none."""
    for word in words:
        if word.startswith("dmask:"):
            return sum(1 << "xyzw".index(channel) for channel in word.removeprefix("dmask:"))
    if not result:
        return 0xf
    size = int(result[1:-1]) if result.endswith("b") else 4 * int(result[1:])
    return (1 << size // (2 if "d16" in words else 4)) - 1


def from_aco(result, mnemonic, rest, generation):
    words = re.sub(r".*(%\S+|undef|, 0) ", "", rest).split()
    flags = [f"dmask:{aco_dmask(words, result):#x}"] * mnemonic.startswith("image")
    for word in words:
        if word in ACO_DIMS:
            flags += [f"dim:{ACO_DIMS[word]}"] * (generation >= 10)
        elif not (word.startswith("dmask:") or ACO_NOTES.match(word)
                  or (word == "da" and generation >= 10)
                  or (word == "unrm" and generation >= 12 and not HAS_SAMPLER.match(mnemonic))):
            flags.append(ACO_FLAGS.get(word, word).format(access="LOAD" if result else "STORE"))
    return canonical(" ".join([llvm_mnemonic(mnemonic, generation), *flags]))


def theirs(target, code):
    """The signature of each image instruction in what RADV printed."""
    lines = IMAGE_LINE.findall(code)
    if ACO_NOTATION in code:
        return [from_aco(*line, intrinsics.TARGETS[target].generation) for line in lines]
    return [from_assembly(mnemonic + rest) for _, mnemonic, rest in lines]


def ours(operation):
    return [from_assembly(instruction["text"]) for instruction in operation["instructions"]]


def has_loop(code):
    return "; has a loop" in code


def used(module):
    return [operation for operation in module["operations"] if not operation["unused"]]


def issued(module):
    """Each instance that is not merged, with its operation's other keys. Below -O2, operations."""
    return [operation | instance for operation in used(module)
            for instance in operation.get("instances") or [{}]
            if instance.get("merged_into") is None]


@functools.cache
def essentials(signature):
    """The mnemonic, dmask, a16 and d16."""
    mnemonic, *flags = signature.split()
    return " ".join([mnemonic, *filter(re.compile("dmask:|[ad]16").match, flags)])


def their_tally(target, code):
    return collections.Counter(map(essentials, theirs(target, code)))


def our_tally(module):
    """How often each instruction runs. An unknown count is infinite.

    Size queries are left out, as they are from every cost: drivers read the descriptor instead.
    """
    tally = collections.Counter()
    for instance in issued(module):
        count = instance["executions"]
        if instance["kind"] != "size-query":
            for signature in ours(instance):
                tally[essentials(signature)] += float("inf") if count is None else count
    return +tally


def difference(our_counts, their_counts, whose="RADV's"):
    """A line for each instruction whose counts differ."""
    return [f"{signature}: ours {our_counts[signature]}, {whose} {their_counts[signature]}"
            for signature in sorted(our_counts | their_counts)
            if our_counts[signature] != their_counts[signature]]
