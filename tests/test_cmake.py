"""The three ways in which docs/reference/installing.md takes spv2mimg into a CMake project."""

import os
import re
import shutil

import pytest

import installed
import support
from installed import blocks
from support import ROOT, run

pytestmark = pytest.mark.once

MANUAL = (ROOT / "docs/reference/installing.md").read_text()
SUBDIRECTORY, FETCH, FIND, USE = blocks("cmake", MANUAL)
HEAD = "cmake_minimum_required(VERSION 3.16)\nproject(user C)\n"
MIMG_USER = """add_executable(encoder encoder.c)
target_link_libraries(encoder PRIVATE spv2mimg::mimg)
"""


class CMake(support.TestCase):
    def setUp(self):
        super().setUp()
        self.source, self.build = self.folder / "a project", self.folder / "a build"
        self.write("a project/example.c", blocks("c")[0])
        self.write("a project/encoder.c",
                   '#include <mimg.h>\nint main(void) { return !mimg_find_target("gfx900"); }\n')
        shutil.copy(ROOT / "shaders/shadow.frag", self.source)

    def configure(self, commands, *settings, status=0):
        self.write("a project/CMakeLists.txt", HEAD + commands)
        return run("cmake", "-Werror=dev", "-S", self.source, "-B", self.build, *settings,
                   status=status)

    def make(self, *targets):
        return run("cmake", "--build", self.build, f"-j{os.cpu_count()}", "--target", *targets,
                   timeout=600).stdout

    def assert_libraries_work(self):
        self.make("example", "encoder")
        module = self.compile_glsl((self.source / "shadow.frag").read_text())
        printed = run(self.build / "example", input=module.read_bytes(), text=False).stdout
        self.assertEqual(printed.decode(), blocks("text")[0])
        run(self.build / "encoder")

    def assert_program_works(self):
        self.assertIn(installed.ENCODING, self.make("listing"))

    def needed_libraries(self):
        dynamic = run("readelf", "--dynamic", self.build / "example").stdout
        return re.findall(r"\[(lib\w*mimg.*)\]", dynamic)

    def test_add_subdirectory_with_a_compiler_that_is_not_gnu_c(self):
        """So the libraries run the standard C that MSVC would compile."""
        (self.source / "external").mkdir()
        (self.source / "external/spv2mimg").symlink_to(ROOT)
        self.configure(SUBDIRECTORY + USE + MIMG_USER, "-DSPV2MIMG_PROGRAMS=OFF",
                       "-DCMAKE_C_COMPILER=clang", "-DCMAKE_C_FLAGS=-fgnuc-version=0")
        self.assert_libraries_work()
        self.assertEqual(self.needed_libraries(), [])

    def test_fetch_content(self):
        url = installed.publish(self.folder / "origin")
        self.configure(FETCH + USE + MIMG_USER, f"-DSPV2MIMG_URL={url}")
        self.assert_libraries_work()
        self.assert_program_works()

        built = self.build / "_deps/spv2mimg-build"
        self.make("all")
        self.assertIn(installed.ENCODING, run(built / "mimg", "encode", input=run(
            built / "spv2mimg", self.source / "shadow.frag").stdout).stdout)
        installed.assert_only_public_symbols(built, "a")
        self.assertTrue((built / "spv2mimg-glslang").exists())
        installed.assert_reads_an_archive(built / "spv2mimg", self.folder / "shader.frag.spv")

        self.configure(FETCH + USE + MIMG_USER, "-DBUILD_SHARED_LIBS=ON")
        self.assert_libraries_work()
        self.assertIn("libspv2mimg.so.1", self.needed_libraries())
        installed.assert_only_public_symbols(built, "so")

    def test_find_package_in_an_installation_that_was_moved(self):
        support.make_this_build("install", f"DESTDIR={self.folder}", "PREFIX=/R&D tools")
        prefix = f"-DCMAKE_PREFIX_PATH={self.folder}/R&D tools"
        for static in (False, True):
            self.configure(FIND + FIND + USE + MIMG_USER, prefix,
                           f"-DSPV2MIMG_USE_STATIC_LIBS={static}")
            self.assert_libraries_work()
            self.assertEqual("libspv2mimg.so.1" in self.needed_libraries(), not static)
        self.assert_program_works()

        self.configure(f"find_package(spv2mimg {installed.VERSION} EXACT REQUIRED)", prefix)
        for version in ("0.9", "1.999", "2"):
            refused = self.configure(f"find_package(spv2mimg {version} REQUIRED)", prefix, status=1)
            self.assertIn(f"version: {installed.VERSION}", refused.stderr)

    def test_missing_spirv_headers_are_named(self):
        refused = run("cmake", "-S", ROOT, "-B", self.build,
                      f"-DSPV2MIMG_SPIRV_HEADERS={self.folder}", status=1)
        self.assertIn("Install SPIRV-Headers", refused.stderr)
