"""The Vulkan samples against RADV on gfx1030. Prints the figures that docs/drivers.md gives."""

import os
import re

import corpora
import radv
import support
from radv import differences, kinds

AT_LEAST_COMPILED = 100


def essentials(forms):
    """Opcode, dim, dmask, a16, d16 and tfe. A store's dmask is a matter of policy."""
    forms = [re.sub(r" (unorm|glc|slc|dlc)\b", "", form) for form in forms]
    return {re.sub(r" dmask:\w+", "", form) if "_store" in form else form for form in forms}


class SamplesTest(support.TestCase):
    @classmethod
    def setUpClass(cls):
        codes = radv.assemble("gfx1030", corpora.samples())
        cls.compiled = [(os.path.relpath(module["path"], corpora.FOLDER), module,
                         codes[module["path"]])
                        for module in support.translate(*codes)]

    def assert_share(self, what, problems, total, share):
        print(f"{what}: {total - len(problems)} of {total} modules agree", *problems, sep="\n")
        self.assertGreaterEqual(total, AT_LEAST_COMPILED)
        self.assertGreaterEqual(1 - len(problems) / total, share)

    def test_instructions(self):
        problems = []
        for name, module, code in self.compiled:
            ours = essentials(differences.predicted_forms(module, kinds.POLICIES)[0])
            theirs = essentials(differences.their_forms(code))
            problems += [differences.describe(name, ours, theirs)] * (ours != theirs)
        self.assert_share("instructions", problems, len(self.compiled), 0.97)

    def test_executions(self):
        counts = [(name, differences.our_count(module), differences.their_count(code))
                  for name, module, code in self.compiled if not differences.has_loop(code)]
        problems = [f"{name}: ours {ours}, RADV's {theirs}"
                    for name, ours, theirs in counts if ours != theirs]
        self.assert_share("executions", problems, len(counts), 0.90)
