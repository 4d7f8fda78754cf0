"""-O2 on random shaders: each instance fetches all that is needed of it, and merges are true."""

import pytest

from generators import batch, chains, instances, repeats, tangles

RUNS = 3


def all_instances(shader):
    return [instance for operation in shader.operations.values()
            for instance in operation["instances"]]


def broken_claims(shader):
    return [problem for index in range(len(shader.programs))
            for problem in instances.broken_claims(shader, index, RUNS)]


@pytest.mark.parametrize("generate, count, size", [
    (chains.chain, 1, 100), (tangles.tangle, 1, 25), (repeats.repeats, 4, 20)])
def test_the_instances_serve_every_access(generate, count, size, tmp_path):
    problems = [problem for shader in batch.batches(generate, count, size, tmp_path)
                for problem in broken_claims(shader)]
    assert len(problems) == 0, batch.summary(problems)
