"""What each ALU instruction computes for one lane, from bits to bits."""

import math
import struct

FORMATS = {"f16": ("<e", "<H"), "f32": ("<f", "<I"), "f64": ("<d", "<Q")}
# Generations differ in the upper half of a 16-bit result, so a routine may rely on nothing there.
JUNK = 0xdead0000


def encode(number, kind):
    """The bits of a number in a type such as "f16" or "i32". Floats round to even."""
    if kind[0] != "f":
        return number & (1 << int(kind[1:])) - 1
    as_float, as_bits = FORMATS[kind]
    try:
        return struct.unpack(as_bits, struct.pack(as_float, number))[0]
    except OverflowError:
        return encode(math.copysign(math.inf, number), kind)


def decode(bits, kind):
    width = int(kind[1:])
    bits &= (1 << width) - 1
    if kind[0] == "f":
        as_float, as_bits = FORMATS[kind]
        return struct.unpack(as_float, struct.pack(as_bits, bits))[0]
    return bits - (bits >> width - 1 << width) if kind[0] == "i" else bits


def rounded(number, kind):
    return decode(encode(number, kind), kind)


def typed(function, source, result=None):
    result = result or source
    junk = JUNK if result == "f16" else 0
    return lambda *bits: junk | encode(function(*[decode(one, source) for one in bits]), result)


def reciprocal(x):
    return 1 / x if x else math.copysign(math.inf, x)


def round_to_even(x):
    return math.copysign(round(x), x) if math.isfinite(x) else x


def maximum(a, b):
    return b if math.isnan(a) or b > a else a


def median(*three):
    numbers = sorted(x for x in three if not math.isnan(x))
    return numbers[len(numbers) == 3] if numbers else math.nan


def truncate(x):
    return 0 if math.isnan(x) else int(min(max(x, -2.0**31), 2.0**31 - 1))


def cube(x, y, z):
    """id, sc, tc, ma"""
    if abs(z) >= abs(x) and abs(z) >= abs(y):
        return (5, -x, -y, 2 * z) if z < 0 else (4, x, -y, 2 * z)
    if abs(y) >= abs(x):
        return (3, x, -z, 2 * y) if y < 0 else (2, x, z, 2 * y)
    return (1, z, -y, 2 * x) if x < 0 else (0, -z, -y, 2 * x)


def field(value, first, width):
    return value >> (first & 31) & (1 << (width & 31)) - 1


def signed_field(value, first, width):
    return encode(decode(decode(value, "i32") >> (first & 31), f"i{width & 31}"), "i32")


def permute(high, low, selector):
    pool = (high << 32 | low).to_bytes(8, "little")
    return int.from_bytes(bytes(pool[index] for index in selector.to_bytes(4, "little")), "little")


def spelt(table):
    return {name: function for names, function in table.items() for name in names.split()}


VECTOR = spelt({
    "v_mov_b32": lambda a: a,
    "v_add_f32": typed(lambda a, b: a + b, "f32"),
    "v_mul_f32": typed(lambda a, b: a * b, "f32"),
    "v_mul_f16": typed(lambda a, b: a * b, "f16"),
    "v_mad_f32 v_madak_f32 v_madmk_f32": typed(lambda a, b, c: rounded(a * b, "f32") + c, "f32"),
    "v_fma_f32 v_fmaak_f32 v_fmamk_f32": typed(lambda a, b, c: a * b + c, "f32"),
    "v_max_f32 v_max_num_f32": typed(maximum, "f32"),
    "v_max_f16 v_max_num_f16": typed(maximum, "f16"),
    "v_med3_f32 v_med3_num_f32": typed(median, "f32"),
    "v_rcp_f32": typed(reciprocal, "f32"),
    "v_rcp_f16": typed(reciprocal, "f16"),
    "v_rndne_f32": typed(round_to_even, "f32"),
    "v_rndne_f16": typed(round_to_even, "f16"),
    "v_cvt_f32_f16": typed(float, "f16", "f32"),
    "v_cvt_f16_f32": typed(float, "f32", "f16"),
    "v_cvt_f32_i32": typed(float, "i32", "f32"),
    "v_cvt_i32_f32": typed(truncate, "f32", "i32"),
    "v_cubeid_f32": typed(lambda *xyz: cube(*xyz)[0], "f32"),
    "v_cubesc_f32": typed(lambda *xyz: cube(*xyz)[1], "f32"),
    "v_cubetc_f32": typed(lambda *xyz: cube(*xyz)[2], "f32"),
    "v_cubema_f32": typed(lambda *xyz: cube(*xyz)[3], "f32"),
    "v_add_i32 v_add_u32 v_add_nc_u32": typed(lambda a, b: a + b, "u32"),
    "v_mul_hi_u32": lambda a, b: a * b >> 32,
    "v_and_b32": lambda a, b: a & b,
    "v_or_b32": lambda a, b: a | b,
    "v_lshlrev_b32": typed(lambda count, a: a << (count & 31), "u32"),
    "v_lshrrev_b32": lambda count, a: a >> (count & 31),
    "v_ffbl_b32": typed(lambda a: (a & -a).bit_length() - 1, "u32"),
    "v_bfe_u32": field,
    "v_bfe_i32": signed_field,
    "v_bfi_b32": lambda bits, a, b: bits & a | ~bits & b,
    "v_perm_b32": permute,
    "v_cndmask_b32": lambda if_clear, if_set, bit: if_set if bit else if_clear,
    "v_cmp_lt_f32": typed(lambda a, b: a < b, "f32", "u1"),
    "v_cmp_eq_u32 v_cmp_eq_u64": lambda a, b: int(a == b),
})

# Each of these also sets scc, to whether its result is other than zero.
SCALAR = spelt({
    "s_and_b32 s_and_b64": lambda a, b: a & b,
    "s_xor_b32 s_xor_b64": lambda a, b: a ^ b,
    "s_bfe_u32": lambda a, where: field(a, where, where >> 16),
    "s_cmp_eq_u32": lambda a, b: int(a == b),
})
