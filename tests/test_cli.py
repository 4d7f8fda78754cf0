"""The command line: options, exit statuses, bad files and limits."""

import json
import os
import re
import struct
import subprocess

import sketch
import support
from sketch import Call


class Information(sketch.TestCase):
    def test_version_is_the_header_s(self):
        header = (support.ROOT / "translate/spv2mimg.h").read_text()
        version = re.search(r'SPV2MIMG_VERSION "(.*)"', header)[1]
        self.assertEqual(self.spv2mimg("--version").stdout, f"spv2mimg {version}\n")

    def test_every_listed_target_translates(self):
        targets = self.spv2mimg("--list-targets").stdout.split()
        self.assertLess({"gfx600", "gfx90a", "gfx1030", "gfx1201"}, set(targets))
        self.assertNotIn("gfx942", targets)
        done = self.spv2mimg("--emit=json", "-t", ",".join(targets), self.shader("a.spv", Call()))
        self.assertEqual([module["target"] for module in json.loads(done.stdout)["modules"]],
                         targets)

    def test_the_manual_has_every_option(self):
        support.run(support.ROOT / "scripts/generate-option-docs", support.SPV2MIMG, "--check")
        table = (support.ROOT / "cli/spv2mimg/option_table.c").read_text()
        page = support.ROOT / "docs/reference/commands.md"
        self.assertEqual(page.read_text().count("\n| `-"), table.count("    [OPTION_"))

    def test_each_format_that_the_help_names_exists(self):
        name = self.shader("a.spv", Call())
        for format in re.search(r"--emit (\S+)", self.spv2mimg("--help").stdout)[1].split("|"):
            sides = ["--diff", name] if format == "markdown" else []
            self.assertTrue(self.spv2mimg("--emit", format, name, *sides, text=False).stdout)

    def complete(self, *words):
        script = ('source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); '
                  '"_$(basename "$1")"; printf "%s\\n" "${COMPREPLY[@]}"')
        return support.run("bash", "-c", script, support.ROOT / "cli/completion.bash", *words,
                           cwd=self.folder).stdout.split()

    def test_completion(self):
        program = support.SPV2MIMG
        self.assertEqual(self.complete(program, "--sa"), ["--save-baseline"])
        self.assertEqual(self.complete(program, "--fail-on", "u"), ["unclear"])
        self.assertEqual(self.complete(program, "--emit", "j"), ["json"])
        self.assertEqual(self.complete(program, "--emit", "=", "j"), ["json"])
        self.assertEqual(self.complete(program, "-t", "gfx900,gfx120"),
                         ["gfx900,gfx1200", "gfx900,gfx1201"])
        self.assertEqual(self.complete(support.MIMG, "de"), ["decode"])


class Options(sketch.TestCase):
    def test_wrong_options_are_named(self):
        self.shader("a.spv", Call())
        self.assertRefuses([], "no input")
        for arguments, message in [
            ("--frobnicate", "unknown option '--frobnicate'"),
            ("--emit", "--emit needs a value"),
            ("--emit xml", "not 'xml'"),
            ("-t gfx1031x", "unknown target 'gfx1031x'"),
            ("-t navy21", "did you mean 'navi21'?"),
            ("-t gfx900,", "unknown target ''"),
            ("-t gfx942", "gfx942 has no image instructions"),
            ("-t gfx900,gfx1030", "--out-dir"),
            ("-j 0", "-j takes a number"),
            ("-j 2x", "-j takes a number"),
            ("-O3", "-O takes 0|1"),
            ("--spec 7", "--spec takes ID=VALUE"),
            ("--spec 7=yes", "--spec takes ID=VALUE"),
            ("--spec 4294967296=1", "--spec takes ID=VALUE"),
            ("--assume n", "--assume takes NAME=VALUE"),
            ("--assume =1", "--assume takes NAME=VALUE"),
            ("--assume p.n=many", "--assume takes NAME=VALUE"),
            ("--top 0", "--top takes a number"),
            ("--tolerance -1", "--tolerance takes a percentage"),
            ("--tolerance nan", "--tolerance takes a percentage"),
            ("--tolerance 2,5", "--tolerance takes a percentage"),
            ("--tolerance 2.5%", "--tolerance needs"),
            ("--allow-new", "--allow-new needs"),
            ("--compiler-timeout 0", "--compiler-timeout takes seconds"),
            ("--lang wgsl", "--lang takes glsl|hlsl"),
            ("--stage pixel", "--stage takes"),
            ("--entry=", "--entry needs a name"),
            ("-o x --out-dir y", "cannot be used together"),
            ("--diff", "--diff takes two inputs"),
            ("--diff a.spv --emit csv", "with --diff, --emit takes json, markdown or html"),
            ("--diff a.spv --out-dir x", "--diff cannot be used with"),
            ("--fail-on worse", "--fail-on needs"),
            ("--fail-on better", "--fail-on takes any|unclear|worse"),
            ("--baseline b --emit csv", "standard output holds the comparison"),
        ]:
            with self.subTest(arguments):
                self.assertEqual(self.assertRefuses(["a.spv", *arguments.split()], message).stdout,
                                 "")

    def operation(self, *arguments):
        done = self.spv2mimg("--emit", "json", *arguments)
        self.assertEqual(done.stderr, "")
        return json.loads(done.stdout)["modules"][0]["operations"][0]

    def test_literal_mapping_keeps_the_full_dmask(self):
        name = self.shader("a.spv", Call(channels=1))
        self.assertEqual(self.operation(name)["instructions"][0]["dmask"], 1)
        self.assertEqual(self.operation(name, "-O0")["instructions"][0]["dmask"], 15)

    def test_the_last_value_of_a_specialization_constant_holds(self):
        name = self.shader("a.spv", Call(optional=True))
        self.assertEqual(self.operation(name)["use"], "specialized-out")
        self.assertEqual(self.operation(name, "--spec=7=false", "--spec=7=true")["use"], "used")

    def test_a_specialization_constant_that_no_input_has_gets_a_warning(self):
        done = self.spv2mimg(self.shader("a.spv", Call()), "--spec=8=1", "--spec=7=true")
        self.assertRegex(done.stderr, r"^spv2mimg: warning: --spec 8: [^\n]*\n$")

    def test_an_assumption_that_no_input_has_gets_one_warning(self):
        done = self.spv2mimg(self.shader("a.spv", Call()), "--assume=p.n=1", "--assume=p.n=2")
        self.assertRegex(done.stderr, r"^spv2mimg: warning: --assume p.n: [^\n]*\n$")

    def test_a_format_without_routines_says_so(self):
        name = self.shader("a.spv", Call())
        self.assertIn(b"warning: --routines", self.spv2mimg(name, "--emit=bin", "--routines",
                                                            text=False).stderr)
        for format in ("json", "asm"):
            self.assertEqual(self.spv2mimg(name, "--emit", format, "--routines").stderr, "")

    def test_targets_by_the_names_that_people_know(self):
        done = self.spv2mimg("--emit=json", "-t", "GFX1100,Navi21,vega10,rdna2,RDNA4",
                             self.shader("a.spv", Call()))
        self.assertEqual([module["target"][:6] for module in json.loads(done.stdout)["modules"]],
                         ["gfx110", "gfx103", "gfx900", "gfx120"])

    def test_entry_point(self):
        name = self.shader("a.spv", Call())
        self.assertEqual(self.operation(name, "--entry", "main")["use"], "used")
        self.assertRegex(self.spv2mimg(name, "--entry", "other", status=2).stderr,
                         "^a.spv: error: .*other")

    def test_an_input_may_start_with_a_dash(self):
        self.assertIn("image_sample", self.spv2mimg("--", self.shader("-a.spv", Call())).stdout)

    def test_standard_input_in_either_byte_order(self):
        module = sketch.module(Call())
        count = len(module) // 4
        swapped = struct.pack(f">{count}I", *struct.unpack(f"<{count}I", module))
        little, big = (self.spv2mimg("-", input=data, text=False) for data in (module, swapped))
        self.assertIn(b"\nimage_sample ", little.stdout)
        self.assertEqual(little.stdout, big.stdout)


class BadFiles(sketch.TestCase):
    def test_each_gets_its_cause_and_the_rest_come_out(self):
        module = sketch.module(Call())
        causes = {
            "empty.spv": (b"", "empty"),
            "picture.spv": (b"\x89PNG\r\n\x1a\n\0\0\0\r" * 4, "not SPIR-V"),
            "text.spv": (sketch.text(Call()), "a text file"),
            "notes.txt": ("some notes\n", "a text file"),
            "wide.frag": ("#version 450\n".encode("utf-16"), "UTF-16"),
            "nul.frag": ("#version 450\0\n", "control bytes"),
            "cut.spv": (module[:-8], "cut short"),
            "odd.spv": (module[:-1], "cut short"),
            "stageless.glsl": ("#version 450\n", "--stage"),
        }
        for name, (content, _) in causes.items():
            self.write(name, content)
        causes["missing.spv"] = (None, "No such file")
        done = self.spv2mimg("--emit", "json", *causes, self.shader("good.spv", Call()), status=2)
        *bad, good = json.loads(done.stdout)["modules"]
        *messages, closing = done.stderr.splitlines()
        for (name, (_, cause)), entry, message in zip(causes.items(), bad, messages, strict=True):
            self.assertIn(cause, entry["error"])
            self.assertEqual(message, f"{name}: error: {entry['error']}")
        self.assertEqual((good["error"], len(good["operations"])), (None, 1))
        self.assertEqual(closing, "spv2mimg: 1 converted, 0 without image operations, 10 failed")

    def test_a_bad_operation_spares_its_neighbours(self):
        name = self.shader("a.spv", Call("ill-typed", line=3), Call("bias"))
        done = self.spv2mimg(name, status=2)
        self.assertRegex(done.stderr, r"^x.frag:3: error: .* at word \d+ of a.spv, in main\)\n$")
        self.assertIn("\nimage_sample_b ", done.stdout)

    def test_damage_is_trouble_in_every_format_and_is_told_once(self):
        name = self.shader("a.spv", Call("ill-typed"), debug=False)
        for arguments in (["--emit=table"], ["--emit=stats"], ["--emit=csv"]):
            done = self.spv2mimg("-tgfx900,gfx1030", name, *arguments, status=2)
            self.assertEqual(done.stderr.count("a.spv: error:"), 1)

    def test_what_a_target_lacks_is_trouble_except_in_tables_and_baselines(self):
        arguments = ["-t", "gfx90a", self.shader("a.spv", Call("gather"), Call())]
        done = self.spv2mimg(*arguments, status=2)
        self.assertRegex(done.stderr, "^x.frag:10: error: .*gfx90a")
        self.assertIn("\nimage_sample ", done.stdout)
        for output in (["--emit", "table"], ["--save-baseline", "-"]):
            done = self.spv2mimg(*arguments, *output)
            self.assertIn(" refused", done.stdout)
            self.assertEqual(done.stderr, "")

    def test_a_warning_goes_to_standard_error_once(self):
        text = sketch.text(Call(non_uniform=True))
        self.write("a.spv", sketch.assemble(text.replace("%texture_0 NonU", "%limit NonU")))
        done = self.spv2mimg("--emit", "table", "-t", "gfx900,gfx1030", "a.spv")
        self.assertRegex(done.stderr, r"^x.frag:10: warning: [^\n]*\n$")

    def test_messages_keep_their_place_in_one_stream(self):
        names = [self.shader("a.spv", Call()), "missing.spv", self.shader("b.spv", Call())]
        done = subprocess.run([support.SPV2MIMG, *names], cwd=self.folder, text=True, timeout=60,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.assertRegex(done.stdout, r"(?s)a.spv on .*\nmissing.spv: error: .*b.spv on ")


class Limits(sketch.TestCase):
    def test_file_size(self):
        path = self.write("a.spv", sketch.module(Call()))
        os.truncate(path, (64 << 20) + 1)
        self.assertRefuses([path], "larger than the limit of 64 MiB")
        self.assertRefuses(["/dev/zero"], "larger than the limit of 64 MiB")
        os.truncate(path, 64 << 20)
        self.assertIn("image_sample", self.spv2mimg(path).stdout)

    def test_folder_nesting(self):
        self.shader("in/" + "d/" * 256 + "a.spv", Call())
        self.assertIn("image_sample", self.spv2mimg("in").stdout)
        done = self.assertRefuses(["."], "nested deeper than the limit of 256")
        self.assertNotIn("image_sample", done.stdout)
