"""How often operations run: exact for counted loops, and never too low for any other."""

import collections
import re

import shaders
import support
from generators import batch, loops, treacherous

SATURATED = 2 ** 53 - 1
TAKE_EVERY_BRANCH = {"choice": [0] * 4}


def total(claims):
    counts = [claim["executions"] for claim in claims]
    return None if None in counts else sum(counts)


def inexact(shader, index):
    for image, known in shader.programs[index].known.items():
        ours = total(resource for _, resource in shader.by_image[image])
        if ours != min(known, SATURATED):
            yield shader.blame(index, f"{image} is sampled {known} times, not {ours}")


class ExecutionsTest(support.TestCase):
    def test_the_four_edits_before_and_after_spirv_opt(self):
        sources = shaders.sources("edits")
        self.assertEqual(len(sources), 8)
        for source in sources:
            expected = int(re.search(r"EXECUTIONS: (\d+)", source.read_text())[1])
            module = shaders.module(source)
            for translated in support.translate(module, shaders.optimised(module)):
                self.assertEqual(total(translated["operations"]), expected, translated["path"])

    def test_counted_loops_and_calls_are_exact(self):
        problems = []
        for shader in batch.batches(loops.counted, 4, 40, self.folder):
            for index, program in enumerate(shader.programs):
                _, samples = shader.run(index, TAKE_EVERY_BRANCH, steps=10 ** 6)
                self.assertEqual(collections.Counter(sample.image for sample in samples),
                                 program.known, shader.blame(index, "the generator miscounted"))
                problems += inexact(shader, index)
                problems += [shader.blame(index, claim) for claim in shader.broken_claims(samples)]
        self.assertFalse(len(problems), batch.summary(problems))

    def test_long_loops_are_exact_or_saturate(self):
        problems = [problem for generate in (loops.long_loops, loops.long_float_loop)
                    for shader in batch.batches(generate, 1, 80, self.folder)
                    for index in range(len(shader.programs)) for problem in inexact(shader, index)]
        self.assertFalse(len(problems), batch.summary(problems))

    def test_treacherous_loops_are_never_too_low(self):
        self.assert_never_too_low(treacherous.listed, 2, len(treacherous.LOOPS))

    def test_random_loops_are_never_too_low(self):
        self.assert_never_too_low(treacherous.improvised, 2, 120)

    def assert_never_too_low(self, *shape):
        problems, claims = [], 0
        for shader in batch.batches(*shape, self.folder):
            for index, program in enumerate(shader.programs):
                # Only a claim can be wrong, and an endless loop is slow to run.
                if all(operation["executions"] is None
                       for operation, _ in shader.by_image[f"{program.name}_map1"]):
                    continue
                claims += 1
                for inputs in ({"choice": [0] * 4}, {"choice": [3] * 4},
                               batch.random_inputs(program.rng)):
                    _, samples = shader.run(index, inputs)
                    problems += [shader.blame(index, f"{claim} with {inputs}")
                                 for claim in shader.broken_claims(samples)]
        self.assertFalse(len(problems), batch.summary(problems))
        self.assertGreater(claims, 100)
