"""`--emit asm` and `--routines` as a user meets them, on the project's own shaders."""

import re

import machine
import matrix
import shaders
import support
from mimg.mnemonics import NEWER_TARGETS
from machine.text import parse_instruction, registers

DOC = support.ROOT / "docs/reference/routines.md"
CPP_PROGRAM = """
#include <spv2mimg_routine.h>
int count(const spv2mimg_operation *op) { return op->routine->statements[0]->argument_count > 0; }
"""


def without_registers(line):
    instruction = parse_instruction(line)
    return instruction.mnemonic, instruction.words, [len(one.registers)
                                                     for one in instruction.sources]


class Output(support.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.modules = [shaders.module(source) for source in shaders.sources()]

    def operations(self, target, *options):
        return [operation
                for module in support.translate("-t", target, *options, *self.modules, status=None)
                for operation in module["operations"]]

    def routines(self, target):
        """Those of the operations and their instances, each once."""
        return list({one["routine"]["label"]: one["routine"]
                     for operation in self.operations(target, "--routines")
                     for one in [*operation["instances"], operation] if one["routine"]}.values())

    def test_our_shaders_make_one_object_on_each_target(self):
        for target in machine.TARGETS:
            with self.subTest(target):
                count = machine.check_assembly(target, machine.assembly_of(target, *self.modules),
                                               self.folder / "all.o")
                self.assertEqual(count, len(self.routines(target)))

    def test_every_other_target_has_the_spellings_of_its_generation(self):
        matrix.write(matrix.cases("nonuniform") + matrix.cases("converted")[::8], self.folder)
        listed = support.run(support.SPV2MIMG, "--list-targets").stdout
        names = set(re.findall(r"\bgfx[\w-]+", listed)) - {*machine.TARGETS, *NEWER_TARGETS}
        self.assertGreater(len(names), 30)
        for target in sorted(names):
            with self.subTest(target):
                machine.assemble(target, machine.assembly_of(target, self.folder))

    def test_an_input_can_be_given_twice(self):
        case = matrix.Case("sample", matrix.SHAPES["2D"], nonuniform=True)
        path = self.write("loop.spv", matrix.build(case))
        assembly = machine.assembly_of("gfx1030", path, path)
        self.assertEqual(machine.check_assembly("gfx1030", assembly, self.folder / "twice.o"), 2)

    def test_the_json_says_what_the_assembly_says(self):
        for target in "gfx803", "gfx1200":
            assembly = machine.assembly_of(target, *self.modules)
            found = {one["label"]: one for one in self.routines(target)}
            labels = re.findall(r"\.globl (.*)", assembly)
            self.assertEqual(sorted(found), sorted(labels))
            for ours, text in zip(map(found.get, labels), machine.routine_texts(assembly),
                                  strict=True):
                routine = machine.parse_routine(text)
                self.assertEqual([line.replace(ours["label"], "routine") for line in ours["code"]],
                                 [instruction.line for instruction in routine.code])
                for key in "inputs", "outputs":
                    self.assertEqual([(one["name"], one["component"] or 0, one["type"],
                                       one["folded"], registers(one["registers"]))
                                      for one in ours[key]], list(getattr(routine, key)))
                self.assertEqual({number for one in ours["clobbers"] for number in registers(one)},
                                 routine.clobbers)
                self.assertEqual(routine.size, tuple(ours[key] for key in (
                    "instruction_count", "set_up_count", "vgprs", "sgprs")))
                self.assertEqual(
                    (ours["whole_quad_mode"], ours["exact_mode"]),
                    (routine.lanes.endswith(", in whole-quad mode"), "never" in routine.lanes))
                self.assertTrue(routine.lanes.startswith(f"wave{ours['wave_size']},"))

    def test_a_routine_has_the_instructions_of_the_listing(self):
        for target in "gfx700", "gfx900", "gfx1100":
            operations = self.operations(target, "--routines")
            self.assertEqual([one["routine"] is None for one in operations],
                             [one["error"] is not None for one in operations])
            instances = [one for operation in operations for one in operation["instances"]]
            for one in filter(lambda one: one["routine"], operations + instances):
                code = one["routine"]["code"]
                self.assertEqual([without_registers(line) for line in code
                                  if line.startswith(("image_", "buffer_"))],
                                 [without_registers(line["text"]) for line in one["instructions"]])
                self.assertEqual(any("s_cbranch" in line for line in code),
                                 one["waterfall"] and bool(one["instructions"]))

    def test_routines_are_built_only_when_asked_for(self):
        self.assertEqual([one for one in self.operations("gfx1030") if one.get("routine")], [])

    def test_the_header_is_cpp_too(self):
        support.run("clang++", "-x", "c++", "-std=c++11", "-Wall", "-Wextra", "-pedantic",
                    "-Werror", "-fsyntax-only", "-I", support.ROOT / "mimg",
                    "-I", support.ROOT / "translate", "-", input=CPP_PROGRAM)

    def test_the_manual_shows_real_output(self):
        source, shown = re.search(r"```glsl\n(.*?)```.*?```asm\n(.*?)```", DOC.read_text(),
                                  flags=re.DOTALL).groups()
        self.assertIn(shown, machine.assembly_of("gfx1030", self.compile_glsl(source)))
