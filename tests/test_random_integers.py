"""Loads at random integer formulas merge only if Python finds the formulas equal."""

import random

import pytest

import shaders
import support
from generators.batch import SEED

HEAD = """#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) uniform samplerBuffer t;
layout(binding = 1) readonly buffer In { uint64_t given; };
layout(location = 0) out vec4 o;
"""
LOADS = 400


def formula(rng, bits):
    """Both Python and GLSL. T converts to the integer type, and large constants make it wrap."""
    text = "p"
    for _ in range(rng.randint(1, 3)):
        constant = f"T({rng.choice([1, 2, 3, 4, -1, -2])})"
        text = rng.choice([f"({text} + {constant})", f"({constant} - {text})",
                           f"({text} * {constant})", f"({constant} * {text})",
                           f"({text} << {rng.choice([1, 2, bits - 2, bits - 1])})"])
    return text


def values(text, bits):
    """The formulas are linear, so two points decide."""
    return [eval(text, {"p": p, "T": int}) % 2**bits for p in (0, 1)]


@pytest.mark.parametrize("bits", [16, 32, 64])
def test_only_equal_formulas_merge(bits, tmp_path):
    rng = random.Random(f"{SEED} {bits}")
    formulas = list(dict.fromkeys(formula(rng, bits) for _ in range(LOADS)))
    source = tmp_path / "formulas.frag"
    source.write_text(
        f"{HEAD}#define T uint{bits}_t\nvoid main() {{\nT p = T(given);\no = vec4(0);\n"
        + "".join(f"o += texelFetch(t, int({text} / p));\n" for text in formulas) + "}\n")
    [module] = support.translate(shaders.module(source))

    merges = [(text, formulas[instance["merged_into"]])
              for text, operation in zip(formulas, module["operations"], strict=True)
              for instance in operation["instances"] if instance["merged_into"] is not None]
    assert len(merges) >= 50
    assert [(a, b) for a, b in merges if values(a, bits) != values(b, bits)] == []
