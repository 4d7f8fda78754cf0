"""Lods that are constant only to an analysis which folds arithmetic as the shader would."""

EDGES = {"int": ("0", "1", "-1", "3", "-7", "31", "2147483647", "-2147483647"),
         "uint": ("0u", "1u", "5u", "31u", "2147483648u", "4294967295u"),
         "float": ("0.0", "1.0", "-1.0", "0.1", "-2.5", "3.5", "16777216.0")}
SHARED = ["(T + T)", "(T - T)", "(T * T)", "min(T, T)", "max(T, T)", "(B ? T : T)", "(-T)"]
INTEGER = ["(T & T)", "(T | T)", "(T ^ T)", "(~T)", "(T << (U & 31u))", "(T >> (U & 31u))"]
# I, U, F and B are operands by type, and T one of the result's. No operand is out of its domain.
FORMULAS = {
    "int": SHARED + INTEGER + ["(I / ((I & 6) - 9))", "(I % ((I & 7) + 1))", "abs(I)", "int(U)",
                               "clamp(I, -3, 5)", "int(int8_t(I))", "int(clamp(F, -9.5, 9.5))"],
    "uint": SHARED + INTEGER + ["(U / (U | 1u))", "(U % (U | 1u))", "clamp(U, 2u, 9u)", "uint(I)",
                                "uint(uint16_t(U))", "uint(clamp(F, 0.0, 3e9))"],
    "float": SHARED + ["(F / 3.0)", "abs(F)", "floor(F)", "ceil(F)", "trunc(F)", "float(I)",
                       "float(U)", "float(B)", "float(float16_t(clamp(F, -999.0, 999.0)))"],
    "bool": [f"({kind} {comparison} {kind})" for kind in "IUF"
             for comparison in ("<", "<=", ">", ">=", "==", "!=")]
    + ["(!B)", "(B && B)", "(B || B)", "(B == B)", "(B != B)"]}
KINDS = {"I": "int", "U": "uint", "F": "float", "B": "bool"}


def lods(program):
    rng, lines = program.rng, []

    def value(kind, depth):
        if depth <= 0 and kind in EDGES:    # In a variable, or glslang would fold it.
            name = program.fresh("v")
            lines.append(f"{kind} {name} = {rng.choice(EDGES[kind])};")
            return name
        return "".join(value(KINDS.get(letter, kind), depth - 1) if letter in "IUFBT" else letter
                       for letter in rng.choice(FORMULAS[kind]))
    for kind in EDGES:
        lod = value(kind, rng.randint(1, 2))
        # A float would lose the low bits of a large integer.
        lod = lod if kind == "float" else f"float(uint({lod}) % 1021u)"
        lines.append(f"result += textureLod({program.image()}, noise.xy, {lod});")
    program.finish("\n".join(lines))
