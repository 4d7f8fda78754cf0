"""Bounds from value ranges, on random loops: no input makes a loop run longer."""

import pytest

from generators import batch, bounds

RUNS = 8
STEPS = 6000
LOOPS = 120
ASSUMPTIONS = [word for name, value in bounds.ASSUMED.items()
               for word in ("--assume", f"params.{name}={value}")]


@pytest.mark.parametrize("generate, stage, options", [
    (bounds.bounded, "frag", ()), (bounds.bounded_by_workgroup, "comp", ()),
    (bounds.bounded_by_assumptions, "frag", ASSUMPTIONS)])
def test_no_bound_is_too_low_and_many_are_reached(generate, stage, options, tmp_path):
    problems, reached = [], 0
    for shader in batch.batches(generate, 1, LOOPS, tmp_path, stage, options):
        for index, program in enumerate(shader.programs):
            (image,) = program.known
            claims = [operation["executions"] for operation, _ in shader.by_image[image]]
            if None in claims:  # Only a claim can be wrong, and an endless loop is slow to run.
                continue
            most = 0
            for _ in range(RUNS):
                inputs = (batch.random_inputs(program.rng) | bounds.lane(program.rng)
                          | bounds.ASSUMED)
                _, samples = shader.run(index, inputs, steps=STEPS)
                most = max(most, len(samples))
                problems += [shader.blame(index, f"{claim} with {inputs}")
                             for claim in shader.broken_claims(samples)][:1]
            reached += 1 < most == sum(claims)
    assert len(problems) == 0, batch.summary(problems)
    assert reached > LOOPS / 10
