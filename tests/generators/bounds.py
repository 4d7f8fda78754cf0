"""Loops whose start, step and bound are formulas of values that are known only at run time."""

import re

from .loops import LAYOUTS, sample

# T is an operand of the result's type, and I, U and F one of int, uint and float. K is a small
# constant of the result's type, P a positive one, and S a shift. No operand is out of its domain.
BOUNDED = {
    "int": ["clamp(I, -P, P)", "(I & P)", "(I >> 28)", "min(abs(I), P)", "(I % P)", "int(U % 9u)",
            "int(clamp(F, -4.5, 6.5))", "int(int8_t(I)) / 16", "max(min(I, P), -P)"],
    "uint": ["min(U, P)", "(U & P)", "(U >> 28)", "(U % P)", "clamp(U, 2u, 9u)",
             "uint(clamp(F, 0.0, 7.9))", "uint(clamp(I, -1, 5))", "uint(uint8_t(U)) / 32u"],
    "float": ["clamp(F, -P, P)", "min(abs(F), P)", "(fract(F) * P)", "(sin(F) * P)",
              "float(I & 7)", "ceil(clamp(F, 0.0, 3.5))"]}
SHARED = ["(T + T)", "(T - T)", "(T * K)", "(T * T)", "(T + K)", "(K - T)", "min(T, T)",
          "max(T, T)", "(T / P)", "(choice.x < 2 ? T : T)", "(-T)"]
INTEGER = ["(T << S)", "(T >> S)", "(T | T)", "(T ^ T)", "(T & T)", "(~T)", "(T % P)",
           "(T + LARGE)", "(T * LARGE)"]
FORMULAS = {"int": SHARED + INTEGER + ["abs(T)"], "uint": SHARED + INTEGER,
            "float": SHARED + ["abs(T)", "floor(T)"]}
UNBOUNDED = {"I": "any_int.{}", "U": "any_uint.{}", "F": "(noise.{} * 20.0)"}
LARGE = {"int": ("2147483640", "-2147483640", "1073741824"), "uint": ("4294967290u", "2147483648u")}
LANE_INDICES = ["gl_LocalInvocationIndex", "gl_LocalInvocationID.x", "gl_LocalInvocationID.y"]
WORKGROUP = (8, 4, 2)
ASSUMED = {"taps": 5, "steps": 9, "shift": -2}


class Nest:
    def __init__(self, program, names):
        self.program, self.rng = program, program.rng
        self.names = list(names)    # of integers in scope; the outer loops add their counters
        self.image = program.image()
        program.known[self.image] = None

    def expand(self, template, kind, depth):
        def operand(word):
            if word[0] == "T":
                return self.formula(kind, depth - 1)
            if word[0] in UNBOUNDED:
                return UNBOUNDED[word[0]].format(self.rng.choice("xy"))
            if word[0] == "LARGE":
                return f"({self.rng.choice(LARGE[kind])})"
            if word[0] == "S":
                return str(self.rng.choice((1, 1, 2, 29, 31)))
            return f"{kind}({self.rng.randint(-3 if word[0] == 'K' else 1, 7)})"
        return re.sub(r"\b([TIUFKPS]|LARGE)\b", operand, template)

    def formula(self, kind, depth):
        if depth > 0 and self.rng.random() < 0.6:
            return self.expand(self.rng.choice(FORMULAS[kind]), kind, depth)
        if self.names and kind != "float" and self.rng.random() < 0.4:
            return f"{kind}({self.rng.choice(self.names)})"
        return self.expand(self.rng.choice(BOUNDED[kind] + ["K"] * 2), kind, 0)

    def loop(self, depth):
        rng, i = self.rng, self.program.fresh("i")
        kind = rng.choice(("int", "int", "int", "uint", "uint", "float"))
        start, bound = self.formula(kind, 1), self.formula(kind, 2)
        step = rng.choice([f"{kind}({rng.choice((1, 1, 1, 2, 3, 8))})"] * 3
                          + [f"max({self.formula(kind, 0)}, {kind}(1))", self.formula(kind, 0)])
        sign, comparison = rng.choice([("+", "<"), ("+", "<="), ("-", ">"), ("-", ">=")] * 4
                                      + [("+", "!="), ("+", ">"), ("*", "<")])
        setup = ""
        if rng.random() < 0.25:     # The usual blur, whose start and bound are one value.
            radius = self.program.fresh("r")
            setup = f"{kind} {radius} = {bound}; "
            start, bound = (f"-{radius}", radius)[::1 if sign == "+" else -1]
        self.names += [i] * (kind != "float")
        body = self.loop(depth - 1) if depth > 1 else sample(self.image)
        return setup + rng.choice(LAYOUTS)[0].format(
            declare=f"{kind} {i} = {start}", test=f"{i} {comparison} {bound}",
            step=f"{i} {sign}= {step}", body=body)


def bounded(program):
    program.finish(Nest(program, []).loop(program.rng.choice((1, 1, 2))))


def bounded_by_workgroup(program):
    program.finish(Nest(program, LANE_INDICES).loop(program.rng.choice((1, 1, 2))))


def bounded_by_assumptions(program):
    names = [f"params.{name}" for name in ASSUMED]
    program.finish(Nest(program, names).loop(program.rng.choice((1, 1, 2))))


def lane(rng):
    """The built-in inputs of one invocation, most often at an edge of the workgroup."""
    x, y, z = (rng.choice((0, size - 1, rng.randrange(size))) for size in WORKGROUP)
    return {"gl_LocalInvocationID": (x, y, z),
            "gl_LocalInvocationIndex": (z * WORKGROUP[1] + y) * WORKGROUP[0] + x}
