"""Failing each allocation of libspv2mimg in turn. test_cli_memory.py does so for the program.

A plain build allocates large blocks. Under AddressSanitizer every piece is an allocation of its
own, so that every place which asks the arena for memory fails once.
"""

import shaders
import sketch
import support


class FailingAllocations(support.TestCase):
    def fail_each(self, *modules, level="-O2"):
        counts = support.run(support.BUILD / "library/allocations", level, *modules).stdout.split()
        self.assertEqual(len(counts), len(modules))
        self.assertGreaterEqual(min(map(int, counts)), 2)

    def test_shaders(self):
        """Small ones go first, since each failure costs two translations."""
        modules = map(shaders.module, shaders.sources())
        self.fail_each(*sorted(modules, key=lambda path: path.stat().st_size))

    def test_the_library_s_default_level(self):
        self.fail_each(shaders.module(shaders.FOLDER / "analysis/callers.frag"), level="-O1")

    def test_source_lines(self):
        self.fail_each(*(self.compile_glsl((shaders.FOLDER / "shadow.frag").read_text(),
                                           f"shadow{flag}.frag", ("-V", flag))
                         for flag in ("-g", "-gVS")))

    def test_damaged_modules(self):
        ill_typed = self.assemble(sketch.text(sketch.Call("ill-typed")))
        self.fail_each(ill_typed, self.write("cut.spv", ill_typed.read_bytes()[:-4]))

    def test_a_module_whose_arrays_grow_in_place(self):
        text = sketch.text(sketch.Call())
        copies = "".join(f"%copy{i} = OpCopyObject %v2 %uv\n" for i in range(20_000))
        self.fail_each(self.assemble(text.replace("OpReturn\n", copies + "OpReturn\n", 1)))
