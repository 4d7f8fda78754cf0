"""The one-operation matrix against LLVM: llc judges each instruction, and llvm-mc its bytes."""

import collections

import matrix
import support
from matrix import assembly, intrinsics, llc

# For each target: cases compared, cases in which a fault of llc excuses one count, and cases that
# must be refused because the target has no such instruction.
PINNED = {
}


def crashes_llc(call):
    return call.dim == "buffer" and call.tfe and call.element == "half"


def stand_in(call):
    return call._replace(tfe=False) if crashes_llc(call) else call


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


def judge(name):
    """The calls of each case, and llc's answer to each call that the target can do."""
    target = intrinsics.TARGETS[name]
    plans = [intrinsics.calls(case, target) for case in matrix.cases()]
    calls = dict.fromkeys(call for plan in plans for call in plan)
    missing = assembly.missing_mnemonics(name, set(map(llc.mnemonic, calls)))
    possible = [call for call in calls
                if llc.mnemonic(call) not in missing and (target.has_tfe or not call.tfe)]
    compiled = llc.compile_calls(name, list(dict.fromkeys(map(stand_in, possible))))
    return plans, {call: expected_summary(call, compiled[stand_in(call)], name)
                   for call in possible}


class MatrixTest(support.TestCase):
    def compare_with_llc(self, name):
        plans, answers = judge(name)
        modules = support.translate("-t", name, matrix.written(), status=None)
        counts, wrong = collections.Counter(), []
        for case, plan, module in zip(matrix.cases(), plans, modules, strict=True):
            (operation,) = module["operations"]
            ours = "refused" if operation["error"] else list(
                map(our_summary, operation["instructions"]))
            if all(call in answers for call in plan):
                expected = [answers[call] for call in plan]
                excused = any(crashes_llc(call) or miscounted(call, name) for call in plan)
                counts["excused" if excused else "compared"] += 1
            else:
                expected = "refused"
                counts["refused"] += 1
            if ours != expected or operation["opcode"] != case.opcode or operation["unused"]:
                wrong.append(f"{case}\n  ours {operation['error'] or ours}\n  llc  {expected}")
        if wrong:
            self.fail(f"{len(wrong)} cases differ, such as:\n"
                      + "\n".join(wrong[::len(wrong) // 8 + 1]))
        self.assertEqual((counts["compared"], counts["excused"], counts["refused"]),
                         PINNED.get(name))

    def test_instructions_agree_with_llc(self):
        for name in intrinsics.TARGETS:
            with self.subTest(name):
                self.compare_with_llc(name)

    def test_llvm_mc_gives_the_same_text_and_bytes(self):
        for name in intrinsics.TARGETS:
            with self.subTest(name):
                listing = support.run(support.SPV2MIMG, "-t", name, matrix.written(), status=None)
                ours, theirs = assembly.reassembled(name, listing.stdout)
                self.assertGreater(len(ours), 400)
                self.assertEqual(ours, theirs)


class ExcuseTest(support.TestCase):
    """Each excuse holds only as long as llc has the fault."""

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
