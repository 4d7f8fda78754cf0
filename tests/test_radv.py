"""Our shaders and the one-operation matrix against RADV. radv/kinds.py lists what may differ."""

import functools
import gc
import re

import pytest

import matrix
import radv
import shaders
import support
from radv import folds, instructions, kinds, predict

pytestmark = pytest.mark.once

# How many cases RADV cannot compile, so that a driver which fails does not pass for agreement.
REJECTED_CASES = {"gfx600": 289, "gfx700": 289, "gfx803": 79, "gfx900": 79, "gfx1010": 53,
                  "gfx1030": 53, "gfx1100": 143, "gfx1150": 143, "gfx1200": 121}
LEAST_SHARE_OF_SHADERS_COMPILED = 0.7
# RADV takes the first entry point.
OPTIONS = {"analysis/entry-points.spvasm": ("--entry", "pixel")}


@pytest.fixture(autouse=True)
def no_garbage_collection():
    """Looking for cycles in the JSON doubles the time."""
    gc.disable()
    yield
    gc.enable()


def is_vulkan(case):
    """Vulkan has no 16-bit image operands or texels, and no sparse projection."""
    types = [case.texel, f"f{case.lod_bits}", *[value.type for value in case.operands.values()]]
    return not (case.sparse and case.proj) and (
        case.converted or all(scalar[1:] != "16" for scalar in types))


@functools.cache
def case_paths():
    folder = matrix.written()
    return {str(case): folder / f"{index:05}.spv"
            for index, case in enumerate(matrix.cases()) if is_vulkan(case)}


@functools.cache
def shader_paths():
    return {shaders.name(source): shaders.module(source) for source in shaders.sources()}


@functools.cache
def compare(target, paths_by_name):
    """(unexplained differences, the kinds that explained the rest, how many RADV rejected)"""
    paths = paths_by_name()
    codes = radv.assemble(target, paths.values())
    translated = support.translate("-t", target, *paths.values(), status=None)
    problems, met = [], set()
    for (name, path), module in zip(paths.items(), translated, strict=True):
        if name in OPTIONS:
            (module,) = support.translate("-t", target, *OPTIONS[name], path)
        if str(path) in codes:
            ours, effective = predict.signatures(module, kinds.ALL, name)
            theirs = set(instructions.theirs(target, codes[str(path)]))
            met |= effective
            if ours != theirs:
                problems.append(f"{name}\n  only ours   {sorted(ours - theirs)}\n"
                                f"  only RADV's {sorted(theirs - ours)}")
    return problems, met, len(paths) - len(codes)


def some(problems):
    return "\n".join(["", *problems[::len(problems) // 12 + 1]])


@pytest.mark.parametrize("target", radv.FAMILIES)
def test_the_matrix_differs_only_in_known_ways(target):
    problems, _, rejected = compare(target, case_paths)
    assert len(problems) == 0, some(problems)
    assert rejected == REJECTED_CASES[target]


@pytest.mark.parametrize("target", radv.FAMILIES)
def test_our_shaders_differ_only_in_known_ways(target):
    problems, _, rejected = compare(target, shader_paths)
    assert len(problems) == 0, some(problems)
    assert 1 - rejected / len(shader_paths()) >= LEAST_SHARE_OF_SHADERS_COMPILED


def test_every_known_difference_occurs():
    met = set().union(*[compare(target, paths)[1] for target in radv.FAMILIES
                        for paths in (case_paths, shader_paths)])
    assert met == {kind.name for kind in kinds.ALL}


def test_counts_equal_those_of_the_unrolled_code():
    paths = [shaders.module(source)
             for source in shaders.sources("edits") + shaders.sources("engine")]
    codes = radv.assemble("gfx1100", paths)
    for module in support.translate("-t", "gfx1100", *paths):
        theirs = instructions.their_tally("gfx1100", codes[module["path"]])
        assert instructions.our_tally(module).total() == theirs.total(), module["path"]


def test_the_manual_explains_each_kind():
    manual = (support.ROOT / "docs/internals/drivers.md").read_text()
    in_folds = {folds.known_difference(main) for rule in folds.RULES for main in folds.mains(rule)}
    assert set(re.findall(r"^\| `([a-z\d-]+)` \|", manual, re.MULTILINE)) == (
        {kind.name for kind in kinds.ALL} | in_folds - {""})
