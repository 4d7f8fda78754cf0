"""The one-operation matrix against LLVM: llc gives each instruction, and llvm-mc its bytes."""

import collections
import json
import os
import re

import pytest

import matrix
import shaders
import support
from matrix import assembly, intrinsics, llc

# For each target: cases compared, cases in which llc has a known bug in one count, and cases that
# must be refused because the target has no such instruction.
PINNED = {
    "gfx600": (11289, 18, 13), "gfx700": (11307, 0, 13), "gfx803": (11259, 22, 39),
    "gfx810": (2143, 113, 8), "gfx900": (10799, 482, 39), "gfx90a": (347, 0, 1917),
    "gfx1010": (11285, 22, 13), "gfx1030": (11285, 22, 13), "gfx1100": (10879, 22, 419),
    "gfx1150": (2178, 3, 83), "gfx1200": (10912, 22, 386),
}
# These differ little from another target, so they take every fifth case.
STRIDES = {"gfx810": 5, "gfx90a": 5, "gfx1150": 5}


def crashes_llc(call):
    return call.dim == "buffer" and call.tfe and call.element == "half"


def stand_in(call):
    return call._replace(tfe=False) if crashes_llc(call) else call


def padded(call, name):
    """llc loads four dwords for three, since gfx600 lacks the unformatted buffer_load_dwordx3."""
    return (name == "gfx600" and call.dim == "buffer" and call.name == "load"
            and call.dmask.bit_count() + call.tfe == 3)


def miscounted(call, name):
    """llc names a register for each half here, which its own assembler rejects."""
    if call.element != "half" or call.dim == "buffer":
        return False
    return ((call.name.startswith("gather4") and name in ("gfx810", "gfx900"))
            or (call.name.startswith("store") and name == "gfx810" and call.dmask > 1))


def summary(instruction, address):
    return {"mnemonic": instruction.mnemonic, "flags": sorted(instruction.flags),
            "data": len(instruction.data), "address": len(instruction.address), "roles": address}


def expected_summary(call, compiled, name):
    expected = summary(compiled.instruction, compiled.address)
    if crashes_llc(call):
        expected.update(flags=sorted(expected["flags"] + ["tfe"]), data=expected["data"] + 1)
    if miscounted(call, name):
        expected["data"] = (expected["data"] + 1) // 2
    if call.name.startswith(("store", "atomic")):
        expected["stored"] = compiled.data[:expected["data"]]
    return expected


def our_summary(instruction):
    found = summary(assembly.parse(instruction["text"]), instruction["address"])
    if "store" in found["mnemonic"] or "atomic" in found["mnemonic"]:
        found["stored"] = instruction["data"]
    return found


def ask_llc(name, cases):
    """The calls of each case, and llc's answer to each call that the target can do."""
    target = intrinsics.TARGETS[name]
    plans = [intrinsics.calls(case, target) for case in cases]
    calls = dict.fromkeys(call for plan in plans for call in plan)
    missing = assembly.missing_mnemonics(name, set(map(llc.mnemonic, calls)))
    possible = [call for call in calls
                if llc.mnemonic(call) not in missing and (target.has_tfe or not call.tfe)]
    compiled = llc.compile_calls(name, list(dict.fromkeys(map(stand_in, possible))))
    if threes := [call for call in possible if padded(call, name)]:
        compiled.update(llc.compile_calls("gfx700", threes))
    return plans, {call: expected_summary(call, compiled[stand_in(call)], name)
                   for call in possible}


class MatrixTest(support.TestCase):
    def compare_with_llc(self, name, cases, operations):
        plans, answers = ask_llc(name, cases)
        counts, wrong = collections.Counter(), []
        for case, plan, operation in zip(cases, plans, operations, strict=True):
            ours = "refused" if operation["refused"] else list(
                map(our_summary, operation["instructions"]))
            if all(call in answers for call in plan):
                expected = [answers[call] for call in plan]
                known_bug = any(crashes_llc(call) or miscounted(call, name) or padded(call, name)
                                for call in plan)
                counts["known bug" if known_bug else "compared"] += 1
            else:
                expected = "refused"
                counts["refused"] += 1
            if ours != expected or operation["opcode"] != case.opcode or operation["unused"]:
                wrong.append(f"{case}\n  ours {operation['error'] or ours}\n  llc  {expected}")
        self.assertFalse(len(wrong), "\n".join(["", *wrong[::len(wrong) // 8 + 1]]))
        self.assertEqual((counts["compared"], counts["known bug"], counts["refused"]),
                         PINNED[name])

    def compare_with_llvm_mc(self, name, operations):
        encodings = {instruction["text"]: instruction["encoding"]
                     for operation in operations for instruction in operation["instructions"]}
        listing = "".join(f"{text} ; encoding: [0x{',0x'.join(re.findall('..', encoding))}]\n"
                          for text, encoding in encodings.items())
        self.assertEqual(*assembly.reassembled(name, listing))

    # The tests of routines take the same modules and targets through the sanitizers.
    @pytest.mark.once
    def test_instructions_agree_with_llc_and_bytes_with_llvm_mc(self):
        for name in intrinsics.TARGETS:
            with self.subTest(name):
                stride = STRIDES.get(name, 1)
                paths = sorted(os.listdir(matrix.written()))[::stride]
                done = support.run(support.SPV2MIMG, "--emit", "json", "-t", name, *paths,
                                   cwd=matrix.written(), status=None)
                operations = [operation for module in json.loads(done.stdout)["modules"]
                              for operation in module["operations"]]
                self.compare_with_llc(name, matrix.cases()[::stride], operations)
                self.compare_with_llvm_mc(name, operations)

    def test_the_listing_of_our_shaders_is_input_for_llvm_mc(self):
        paths = list(map(shaders.module, shaders.sources()))
        for name in intrinsics.TARGETS:
            with self.subTest(name):
                listing = support.run(support.SPV2MIMG, "-t", name, *paths, status=None).stdout
                ours, theirs = assembly.reassembled(name, listing)
                self.assertGreater(len(ours), 20)
                self.assertEqual(ours, theirs)


class KnownBugsOfLlc(support.TestCase):
    """Each is allowed for only as long as llc has it."""

    def test_llvm_mc_rejects_the_sizes_that_llc_gives(self):
        at = (("s", "float"), ("t", "float"))
        for name, call, rest in [
                ("gfx810", intrinsics.Call("gather4.lz", "2d", at, 0x1, "half"), ", s[8:11]"),
                ("gfx900", intrinsics.Call("gather4.lz", "2d", at, 0x1, "half"), ", s[8:11]"),
                ("gfx810", intrinsics.Call("store", "2d", (("s", "i32"), ("t", "i32")), 0xf,
                                           "half", returns=False), "")]:
            instruction = llc.compile_calls(name, [call])[call].instruction
            self.assertEqual(len(instruction.data), 4)
            tail = f", v[4:5], s[0:7]{rest} dmask:{call.dmask} d16"
            assembly.llvm_mc(name, f"{instruction.mnemonic} v[0:3]{tail}", status=1)
            assembly.llvm_mc(name, f"{instruction.mnemonic} v[0:1]{tail}")

    def test_llc_crashes_on_a_sparse_buffer_load_of_halves(self):
        call = intrinsics.Call("load", "buffer", (("index", "i32"),), 0xf, "half", tfe=True)
        with self.assertRaisesRegex(AssertionError, "exited with -"):
            llc.compile_calls("gfx1030", [call])

    def test_llc_pads_a_buffer_load_only_on_gfx600(self):
        call = intrinsics.Call("load", "buffer", (("index", "i32"),), 0x7)
        self.assertEqual([llc.compile_calls(name, [call])[call].instruction.mnemonic
                          for name in ("gfx600", "gfx700")],
                         ["buffer_load_format_xyzw", "buffer_load_format_xyz"])
        assembly.llvm_mc("gfx600", "buffer_load_format_xyz v[0:2], v0, s[0:3], 0 idxen")
