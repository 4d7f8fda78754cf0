"""Modules that ask for much memory, under a cap on the address space."""

import array
import resource

import pytest

import spvasm
from spvasm import BOUND, PLAIN_SAMPLE, find, module, patched, words_of
from test_limits import MAX_BOUND, many_phis, wide_struct

pytestmark = pytest.mark.once

MIB = 1 << 20


def repeated(binary, opcode, count):
    """With that many more of the first such instruction, each with a result id of its own."""
    words = words_of(binary)
    at = find(words, opcode)
    length, first_id = words[at] >> 16, words[BOUND]
    copies = words[at:at + length] * count
    copies[2::length] = array.array("I", range(first_id, first_id + count))
    words[BOUND] += count
    return (words[:at] + copies + words[at:]).tobytes()


class Cap(spvasm.TestCase):
    def run_capped(self, mebibytes, *arguments, status=0):
        def cap():
            resource.setrlimit(resource.RLIMIT_AS, (mebibytes * MIB,) * 2)
        return self.spv2mimg(*arguments, preexec_fn=cap, status=status)

    def capped(self, binary, mebibytes, status=0):
        return self.run_capped(mebibytes, "-j1", self.write("x.spv", binary), status=status)

    def test_many_threads(self):
        done = self.run_capped(1024, "-j128", *[self.write("x.spv", many_phis(2, 50))] * 2000)
        self.assertEqual(done.stdout.count("image_sample"), 2000)

    def test_a_huge_id_bound_costs_nothing(self):
        binary = patched(module(), None, BOUND, MAX_BOUND)
        self.assertIn(PLAIN_SAMPLE, self.capped(binary, 16).stdout)

    def test_the_largest_module(self):
        binary = module(spvasm.SAMPLE + "%sum = OpFAdd %v2 %uv %uv")
        binary = repeated(binary, "OpFAdd", (64 * MIB - len(binary)) // 20)
        self.assertIn(PLAIN_SAMPLE, self.capped(binary, 1024).stdout)

    def test_the_largest_graph(self):
        """Each of these is a new value, since it depends on which lanes run."""
        binary = module(spvasm.SAMPLE + "%first = OpSubgroupFirstInvocationKHR %v4 %texel")
        binary = repeated(binary, "OpSubgroupFirstInvocationKHR", (64 * MIB - len(binary)) // 16)
        self.assertIn("too intricate", self.capped(binary, 1024, status=2).stderr)

    def test_the_largest_module_of_the_widest_values(self):
        binary = module(spvasm.SAMPLE + "%all = OpBitcast %wide %uv", wide_struct(256))
        binary = repeated(binary, "OpBitcast", (64 * MIB - len(binary)) // 16)
        self.assertIn(PLAIN_SAMPLE, self.capped(binary, 1024).stdout)

    def test_a_small_module_that_implies_a_vast_graph(self):
        self.assertIn("too intricate to follow", self.capped(many_phis(2000, 2000), 128).stdout)

    def test_too_little_memory_is_an_error(self):
        binary = repeated(module(spvasm.SAMPLE + "%sum = OpFAdd %v4 %texel %texel"), "OpFAdd", MIB)
        self.assertIn("out of memory", self.capped(binary, 48, status=2).stderr)
