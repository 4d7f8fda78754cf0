"""`make install` and `make uninstall`, and the library as its manual describes it."""

import re

import pytest

import installed
from installed import VERSION, blocks
from support import BUILD, ROOT, make_this_build, run

pytestmark = pytest.mark.once

STRICT = "-pedantic -Wall -Wextra -Wconversion -Wshadow -Werror"
FLAGS = "$(pkg-config --cflags --libs spv2mimg)"


class Staged(installed.TestCase):
    def test_it_installs_these_files_and_uninstalls_only_them(self):
        stage = self.folder / "a stage"
        self.write("a stage/opt/my tools/bin/other", "")
        settings = f"DESTDIR={stage}", "PREFIX=/opt/my tools"
        make_this_build("install", *settings)
        make_this_build("install", *settings)

        patterns = ["bin/{}", "include/{}.h", "lib/lib{}.a", "lib/lib{}.so", "lib/lib{}.so.1",
                    "lib/lib{}.so." + VERSION, "lib/pkgconfig/{}.pc", "share/man/man1/{}.1",
                    "share/bash-completion/completions/{}"]
        expected = {pattern.format(name) for pattern in patterns for name in installed.HEADERS}
        expected |= {f"share/doc/spv2mimg/{page}" for page in installed.files(ROOT / "docs")
                     if not page.startswith("man/")}
        expected |= {f"lib/cmake/spv2mimg/spv2mimg-config{end}.cmake" for end in ("", "-version")}
        expected |= {"include/spv2mimg_routine.h", "bin/spv2mimg-glslang-tests", "bin/other"}
        expected |= {f"bin/{companion.name}" for companion in BUILD.glob("spv2mimg-glslang")}
        self.assertEqual(installed.files(stage), {f"opt/my tools/{name}" for name in expected})
        flags = run("pkg-config", f"--with-path={stage}/opt/my tools/lib/pkgconfig", "--cflags",
                    "--libs", "spv2mimg").stdout
        self.assertEqual(flags.strip(),
                         r"-I/opt/my\ tools/include -L/opt/my\ tools/lib -lspv2mimg -lmimg")

        make_this_build("uninstall", *settings)
        self.assertEqual(installed.files(stage), {"opt/my tools/bin/other"})

    def test_a_tilde_that_the_shell_left_alone(self):
        make_this_build("install", "PREFIX=~/local", f"HOME={self.folder}")
        self.assertTrue((self.folder / "local/bin/spv2mimg").exists())


class Installed(installed.TestCase):
    def setUp(self):
        super().setUp()
        self.prefix = self.folder / "prefix"
        make_this_build("install", f"PREFIX={self.prefix}")
        self.use(self.prefix)

    def test_the_main_job_and_the_example(self):
        self.assert_main_job()
        self.assertIn("[libspv2mimg.so.1]", self.shell("readelf --dynamic example"))

    def test_the_example_as_strict_c_and_cpp_and_static(self):
        self.shell("glslangValidator -V shadow.frag -o shadow.spv")
        for compiler in ("gcc -std=c11 -static", "g++ -std=c++11 -x c++", "clang++ -x c++"):
            with self.subTest(compiler):
                self.shell(f"{compiler} {STRICT} -include spv2mimg_routine.h example.c {FLAGS}")
                self.assertEqual(self.shell("./a.out <shadow.spv"), blocks("text")[0])

    def test_the_manual_s_options_are_accepted(self):
        self.write("work/options.c", f"#include <spv2mimg.h>\n{blocks('c')[1]}"
                                     "int main(void) { return !spv2mimg_create(&options); }\n")
        self.assertEqual(self.shell(f"cc {STRICT} options.c {FLAGS} && ./a.out; echo $?"), "0\n")

    def test_only_public_symbols(self):
        installed.assert_only_public_symbols(self.libdir, "so", "a")

    def test_sonames_and_dependencies(self):
        for path, names in {"bin/spv2mimg": ["libz.so.1", "libcjson.so.1"], "bin/mimg": [],
                            "lib/libmimg.so": ["libmimg.so.1"],
                            "lib/libspv2mimg.so": ["libmimg.so.1", "libspv2mimg.so.1"]}.items():
            dynamic = run("readelf", "--dynamic", self.prefix / path).stdout
            self.assertEqual([name for name in re.findall(r"\[(.*)\]", dynamic)
                              if not name.startswith(("libc.", "libpthread.", "ld-"))], names)

    def test_versions_man_pages_and_completion(self):
        for name in installed.HEADERS:
            self.assertEqual(self.shell(f"{name} --version; pkg-config --modversion {name}"),
                             f"{name} {VERSION}\n{VERSION}\n")
            page = run("man", "--warnings", "-l", self.prefix / f"share/man/man1/{name}.1")
            self.assertEqual(page.stderr, "")
            self.assertIn("--target", page.stdout)
            script = self.prefix / "share/bash-completion/completions" / name
            self.assertIn(f"-F _{name} ", self.shell(f". {script}; complete -p {name}"))

    def test_the_manual_names_every_call_status_and_option(self):
        header = (self.prefix / "include/spv2mimg.h").read_text()
        enums = "".join(re.findall(r"(?s)enum spv2mimg_(?:status|option) \{(.*?)\};", header))
        names = re.findall(r"\b(spv2mimg_\w+)\(", header) + re.findall(r"SPV2MIMG_\w+", enums)
        self.assertGreater(len(names), 15)
        self.assertEqual([name for name in names if name not in installed.MANUAL], [])
