"""-O2 on random shaders: each instance fetches all that is needed of it, and merges are true."""

import collections

import pytest

from generators import batch, chains, instances, repeats, tangles, unrolls

RUNS = 3


def broken_claims(shader):
    return [problem for index in range(len(shader.programs))
            for problem in instances.broken_claims(shader, index, RUNS)]


@pytest.mark.parametrize("generate, count, size", [
    (chains.chain, 1, 100), (tangles.tangle, 1, 25), (repeats.repeats, 4, 20),
    (unrolls.unrolls, 2, 20)])
def test_the_instances_serve_every_access(generate, count, size, tmp_path):
    problems = [problem for shader in batch.batches(generate, count, size, tmp_path)
                for problem in broken_claims(shader)]
    assert len(problems) == 0, batch.summary(problems)


def test_the_programs_give_merges_and_unlike_instances(tmp_path):
    operations = next(batch.batches(repeats.repeats, 1, 20, tmp_path)).operations.values()
    merged = collections.Counter(operation["opcode"] for operation in operations
                                 for instance in operation["instances"]
                                 if instance["merged_into"] is not None)
    unlike = [operation for operation in operations
              if len({str(instance["instructions"]) for instance in operation["instances"]}) > 1]
    assert merged.total() >= 20 and merged["OpImageRead"] and len(unlike) >= 10


def drop_a_component(shader, operation, instance):
    for instruction in instance["instructions"]:
        instruction["dmask"] &= instruction["dmask"] - 1


def merge_into_the_first(shader, operation, instance):
    """Of the same opcode and image, whatever its address and whatever is written between."""
    for index, other in enumerate(shader.module["operations"]):
        if other["opcode"] == operation["opcode"] and other["kind"] != "store" and (
                [one["id"] for one in other["resources"]]
                == [one["id"] for one in operation["resources"]]):
            if other is not operation:
                instance.update(merged_into=index, instructions=[])
            return


def run_once(shader, operation, instance):
    instance["executions"] = 1


@pytest.mark.parametrize("falsify", [drop_a_component, merge_into_the_first, run_once])
def test_false_claims_are_caught(falsify, tmp_path):
    shader = next(batch.batches(repeats.repeats, 1, 20, tmp_path))
    for operation in shader.operations.values():
        for instance in operation["instances"]:
            falsify(shader, operation, instance)
    assert len(broken_claims(shader)) >= 2
