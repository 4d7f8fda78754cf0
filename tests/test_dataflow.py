"""Random data flow behind samples: dmask is never too narrow, and no wider than it must be."""

import support
from generators import batch, chains, constants, tangles
from generators.interpreter import round_to_half

RUNS = 4


def fetched(operation):
    return 0 if operation["unused"] else operation["instructions"][0]["dmask"]


def unsound(shader, index, fetched=fetched):
    """Runs a program twice for each input: with whole texels, and with what we would fetch."""
    def deliver(operation, texel):
        if operation["instructions"][0]["d16"]:
            texel = map(round_to_half, texel)
        return [value if fetched(operation) >> i & 1 else 0.37 - value
                for i, value in enumerate(texel)]

    for _ in range(RUNS):
        inputs = batch.random_inputs(shader.programs[index].rng)
        outputs, samples = shader.run(index, inputs)
        disturbed, _ = shader.run(index, inputs, deliver)
        problems = list(shader.broken_claims(samples))
        if repr(outputs) != repr(disturbed):    # repr, because NaN is not equal to itself
            masks = {image: hex(fetched(shader.operations[id])) for id, image, *_ in samples}
            problems.append(f"d16, or a component outside {masks}, changed the output")
        if problems:
            return [shader.blame(index, f"{problems[0]} with {inputs}")]
    return []


def too_wide(shader, index):
    for image, known in shader.programs[index].known.items():
        for operation, _ in shader.by_image[image]:
            # A sparse sample of which only the status is read must still fetch something.
            allowed = known or operation["instructions"][0]["tfe"]
            if fetched(operation) & ~allowed:
                yield shader.blame(index, f"dmask {fetched(operation):#x} exceeds {known:#x}")


class AtO1(support.TestCase):
    level = "-O1"

    def batches(self, generate, count, size):
        return batch.batches(generate, count, size, self.folder, options=(self.level,))

    def test_chains_get_the_components_that_they_need_and_no_more(self):
        problems = []
        for shader in self.batches(chains.chain, 4, 100):
            for index in range(len(shader.programs)):
                problems += [*unsound(shader, index), *too_wide(shader, index)]
        self.assertFalse(len(problems), batch.summary(problems))

    def test_nothing_outside_dmask_changes_the_output_of_a_tangle(self):
        problems, narrowed = [], 0
        for shader in self.batches(tangles.tangle, 5, 25):
            narrowed += sum(0 < fetched(one) < 0xf for one in shader.operations.values())
            for index in range(len(shader.programs)):
                problems += unsound(shader, index)
        self.assertFalse(len(problems), batch.summary(problems))
        self.assertGreater(narrowed, 100)

    def test_constant_lods_are_found_and_have_their_true_value(self):
        problems = []
        for shader in self.batches(constants.lods, 1, 150):
            for index in range(len(shader.programs)):
                _, samples = shader.run(index, {})
                problems += [shader.blame(index, claim) for claim in shader.broken_claims(samples)]
                for sample in samples:
                    (instruction,) = shader.operations[sample.id]["instructions"]
                    if instruction["address_values"][2:] == [[None]]:
                        problems.append(shader.blame(index, f"{sample.image}'s lod is not found"))
        self.assertFalse(len(problems), batch.summary(problems))

    def test_a_dmask_that_lacks_a_component_is_caught(self):
        def without_lowest(operation):
            return fetched(operation) & fetched(operation) - 1

        shader = next(self.batches(chains.chain, 1, 100))
        needy = [index for index, program in enumerate(shader.programs)
                 if any(program.known.values())]
        caught = [index for index in needy if unsound(shader, index, without_lowest)]
        self.assertGreater(len(caught), 0.8 * len(needy))


class AtO2(AtO1):
    """Checks the instruction that suits all of an operation's instances."""
    level = "-O2"
