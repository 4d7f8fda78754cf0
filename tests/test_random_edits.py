"""Random shaders of known cost: refactorings change nothing, and every regression is worse."""

import functools
import random
from pathlib import Path

import pytest

import glslc
import support
from generators import batch, edits, outlines
from generators.interpreter import Interpreter
from radv import instructions

SHADERS = 100
REGRESSIONS_OF_A_KIND = 12
WAVES, LANES = 3, 3


def editor(number):
    return edits.Editor(random.Random(f"{batch.SEED} {number}"))


@functools.cache
def refactorings():
    """Pairs of outlines."""
    editors = map(editor, range(SHADERS))
    return [(outline := one.outline(), one.refactored(outline)) for one in editors]


def regressions(name):
    pairs = []
    for number in range(20 * REGRESSIONS_OF_A_KIND):
        one = editor(f"{name} {number}")
        outline = one.outline()
        worse = one.regressed(outline, name)
        pairs += [(outline, one.refactored(worse))] if worse else []
        if len(pairs) == REGRESSIONS_OF_A_KIND:
            return pairs
    raise AssertionError(f"too few shaders can have {name}")


def compiled(pairs):
    """Pairs of (outline, module)."""
    flat = [outline for pair in pairs for outline in pair]
    built = list(zip(flat, glslc.fragment_modules(list(map(outlines.glsl, flat)))))
    return list(zip(built[::2], built[1::2]))


@functools.cache
def translated():
    """(outline, its module's JSON) for both sides of each refactoring."""
    built = [side for pair in compiled(refactorings()) for side in pair]
    modules = support.translate(*[path for _, path in built])
    return [(outline, module) for (outline, _), module in zip(built, modules, strict=True)]


def paths(module):
    return [tuple(module["cost"][path][measure] for measure in outlines.MEASURES)
            for path in ("shortest", "longest")]


def source(outline):
    return outlines.glsl(outline).removeprefix(outlines.PREAMBLE)


def wrong_verdicts(pairs, status, *options):
    for (old, old_path), (new, new_path) in compiled(pairs):
        done = support.run(support.SPV2MIMG, "--diff", old_path, new_path, *options, status=None)
        if done.returncode != status:
            yield "\n".join([f"status {done.returncode}", done.stdout, done.stderr, source(old),
                             source(new)])


def test_helpers_and_short_loops_change_no_tally():
    problems = []
    for outline, module in translated():
        difference = instructions.difference(
            instructions.our_tally(module), outlines.cost_of(outline).tally, "known")
        problems += ["\n".join([*difference, source(outline)])] * bool(difference)
    assert len(problems) == 0, batch.summary(problems)


def test_both_paths_are_exact():
    problems = [f"{paths(module)}, not {known}\n{source(outline)}"
                for outline, module in translated()
                if paths(module) != (known := list(outlines.cost_of(outline)[:2]))]
    assert len(problems) == 0, batch.summary(problems)


def measured(addresses):
    """Instructions and address dwords. No lod at run time is zero here."""
    return len(addresses), sum(2 + bool(lod) for _, lod in addresses)


def run_wave(interpreter, rng):
    """The addresses that each lane samples. Equal ones are one instruction, here and in a wave."""
    uniforms = {"n": [rng.choice((-9, 0, 1, 2, 9, 9)) for _ in range(4)], "lod": 0.5,
                "flags": rng.getrandbits(31), "uv": (0.25, 0.5)}
    first = rng.getrandbits(31)
    for lane in (first, ~first, *[rng.getrandbits(31) for _ in range(LANES - 2)]):
        addresses = set()

        def access(one):
            addresses.add((one.coordinate, one.lod))
            return (0.5,) * 4
        assert interpreter.run({**uniforms, "lane": lane}, access, 10 ** 6)
        yield addresses


def test_no_lane_is_below_the_shortest_path_and_no_wave_above_the_longest():
    problems, rng, reached = [], random.Random(batch.SEED), [0, 0]
    for outline, module in translated()[1::2]:
        interpreter = Interpreter(Path(module["path"]).read_bytes())
        waves = [list(run_wave(interpreter, rng)) for _ in range(WAVES)]
        least = tuple(map(min, *[measured(lane) for wave in waves for lane in wave]))
        most = tuple(map(max, *[measured(set().union(*wave)) for wave in waves]))
        shortest, longest = (path[:2] for path in paths(module))
        if any(a > b for a, b in zip(shortest + most, least + longest)):
            problems.append(f"it ran {least} to {most}, not {shortest} to {longest}\n"
                            + source(outline))
        reached = [reached[0] + (least == shortest), reached[1] + (most == longest)]
    assert len(problems) == 0, batch.summary(problems)
    assert min(reached) > SHADERS / 3, "too few runs reach the paths for this to show much"


def test_a_refactoring_is_no_change():
    problems = list(wrong_verdicts(refactorings(), 0))
    assert len(problems) == 0, batch.summary(problems)


@pytest.mark.parametrize("name", edits.REGRESSIONS)
def test_a_regression_is_worse_also_among_refactorings(name):
    problems = list(wrong_verdicts(regressions(name), 1, "--fail-on", "worse"))
    assert len(problems) == 0, batch.summary(problems)
