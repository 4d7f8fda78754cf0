"""SPIR-V's and GLSL.std.450's arithmetic. Integers are unsigned, and vectors are tuples.

A result may be out of its type's range: the interpreter wraps or rounds it.
"""

import math
import operator


def dot(a, b):
    return sum(map(operator.mul, a, b))


def length(a):
    return math.sqrt(dot(a, a))


def divide(a, b):
    return a / b if b else math.nan


def quotient(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1) if b else 0


def finite(function):
    return lambda x: function(x) if math.isfinite(x) else x


def truncate(x):
    return int(x) if math.isfinite(x) else 0


def clamp(x, low, high):
    return min(max(x, low), high)


def smoothstep(low, high, x):
    t = clamp(divide(x - low, high - low), 0.0, 1.0)
    return t * t * (3 - 2 * t)


def comparisons(prefix):
    return {f"Op{prefix}LessThan": operator.lt, f"Op{prefix}LessThanEqual": operator.le,
            f"Op{prefix}GreaterThan": operator.gt, f"Op{prefix}GreaterThanEqual": operator.ge}


# These see their integer operands as signed.
SIGNED = {
    **comparisons("S"), "OpSDiv": quotient, "OpSMod": lambda a, b: a % b if b else 0,
    "OpShiftRightArithmetic": operator.rshift, "OpConvertSToF": float, "OpSConvert": int,
    "SMin": min, "SMax": max, "SClamp": clamp, "SAbs": abs}

COMPONENTWISE = {
    **SIGNED, **comparisons("U"), **comparisons("FOrd"),
    "OpIEqual": operator.eq, "OpINotEqual": operator.ne, "OpFOrdEqual": operator.eq,
    "OpFUnordNotEqual": operator.ne, "OpFOrdNotEqual": lambda a, b: a < b or a > b,
    "OpLogicalAnd": operator.and_, "OpLogicalOr": operator.or_, "OpLogicalNot": operator.not_,
    "OpIAdd": operator.add, "OpISub": operator.sub, "OpIMul": operator.mul, "OpUDiv": quotient,
    "OpSNegate": operator.neg, "OpUMod": lambda a, b: a % b if b else 0,
    "OpBitwiseAnd": operator.and_, "OpBitwiseOr": operator.or_, "OpBitwiseXor": operator.xor,
    "OpShiftLeftLogical": operator.lshift, "OpShiftRightLogical": operator.rshift,
    "OpFAdd": operator.add, "OpFSub": operator.sub, "OpFMul": operator.mul, "OpFDiv": divide,
    "OpFNegate": operator.neg, "OpConvertUToF": float, "OpConvertFToS": truncate,
    "OpConvertFToU": truncate, "OpFConvert": float, "OpUConvert": int,
    "OpBitcast": operator.index,    # only between integers
    "OpImageSparseTexelsResident": operator.not_,
    "FAbs": abs, "Sin": finite(math.sin), "Cos": finite(math.cos), "Floor": finite(math.floor),
    "Ceil": finite(math.ceil), "Trunc": finite(math.trunc), "UClamp": clamp,
    "OpNot": operator.invert, "OpLogicalEqual": operator.eq, "OpLogicalNotEqual": operator.ne,
    "Fract": finite(lambda x: x % 1), "FMin": min, "FMax": max, "UMin": min, "UMax": max,
    "FClamp": clamp, "FMix": lambda a, b, t: a * (1 - t) + b * t, "Fma": lambda a, b, c: a * b + c,
    "OpFMod": lambda a, b: a % b if b and math.isfinite(a) else math.nan,
    "Step": lambda edge, x: float(x >= edge), "SmoothStep": smoothstep}

WHOLE = {
    "OpDot": dot, "Length": length, "OpAny": any, "OpAll": all,
    "Distance": lambda a, b: length(tuple(map(operator.sub, a, b))),
    "Normalize": lambda a: tuple(divide(x, length(a)) for x in a),
    "Cross": lambda a, b: tuple(a[i - 2] * b[i - 1] - a[i - 1] * b[i - 2] for i in range(3)),
    "Reflect": lambda i, n: tuple(x - 2 * dot(n, i) * y for x, y in zip(i, n)),
    "OpVectorTimesScalar": lambda a, b: tuple(x * b for x in a),
    "OpMatrixTimesVector": lambda matrix, a: tuple(dot(row, a) for row in zip(*matrix)),
    "OpVectorTimesMatrix": lambda a, matrix: tuple(dot(a, column) for column in matrix),
    "OpTranspose": lambda matrix: tuple(zip(*matrix))}
