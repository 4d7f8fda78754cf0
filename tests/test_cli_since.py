"""--since on real git repositories, and the two trees of --diff."""

import json
import os
import shutil
import signal
import subprocess
import time

import projects
import support
from projects import BLUR, BROKEN, blur, taps
from sketch import Call

GIT_ENVIRONMENT = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_SYSTEM": os.devnull}
GLSLC = "--compiler=glslc -g {input} -o {output}"
PROJECT = {"spv2mimg.inputs": "-I include\nshaders/*.frag\n", "shaders/a.frag": BLUR,
           "include/taps.h": taps(4)}


class Repository(projects.TestCase):
    def git(self, *arguments, cwd="."):
        return support.run("git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "-c",
                           "protocol.file.allow=always", *arguments, cwd=self.folder / cwd,
                           env=self.environment()).stdout

    def environment(self, **changes):
        kept = {name: value for name, value in super().environment().items()
                if not name.startswith("GIT_")}
        return {**kept, **GIT_ENVIRONMENT, "GIT_CEILING_DIRECTORIES": str(self.folder.parent),
                **changes}

    def commit(self, files, cwd="."):
        self.tree(files, cwd)
        self.git("add", "-A", cwd=cwd)
        self.git("commit", "-qm", "Edit", "--allow-empty", cwd=cwd)

    def start(self, files, cwd="."):
        """Commits the files on main, and goes on to a branch."""
        self.git("init", "-qb", "main", cwd)
        self.commit(files, cwd)
        self.git("checkout", "-qb", "work", cwd=cwd)

    def summary(self, *arguments, **options):
        done = self.spv2mimg("--since=main", "--emit=json", *arguments, status=None, **options)
        return {key: count for key, count in json.loads(done.stdout)["summary"].items()
                if count and key in ("changed", "added", "removed", "renamed", "worse")}


class Since(Repository):
    def test_the_old_side_is_the_merge_base_with_its_own_headers(self):
        self.start(PROJECT)
        self.git("checkout", "-q", "main")
        self.commit({"include/taps.h": taps(16)})
        self.git("checkout", "-q", "work")
        self.assertQuiet("--since=main")
        self.write("include/taps.h", taps(16))
        for arguments in ([], [GLSLC], [GLSLC + " -I include", "shaders"],
                          ["-X-Iinclude", "shaders"], [f"-I{self.folder}/include", "shaders"]):
            self.assertRises(4, 16, "--since=main", *arguments)
        self.assertRises(4, 16, "--since=main", cwd=self.folder / "shaders")
        self.assertRises(4, 16, "--since=main", "-I../include", ".", cwd=self.folder / "shaders")
        self.spv2mimg("--since=main", "--emit=html", "-o", "page.html", status=1)
        self.assertNotIn(".spv2mimg-", (self.folder / "page.html").read_text())

    def test_each_side_has_its_own_list(self):
        self.start({"a.frag": blur(4), "b.frag": blur(4)})
        self.commit({"spv2mimg.inputs": "a.frag\nb.frag\n"})
        self.assertQuiet("--since=main")
        self.commit({"spv2mimg.inputs": "a.frag -S\n"})
        self.write("spv2mimg.inputs", "*.frag\n")
        self.assertIn("the old side's list is wrong", self.spv2mimg("--since=HEAD").stderr)
        self.commit({"spv2mimg.inputs": "-DTAPS=2\na.frag\nb.frag\n"})
        self.write("spv2mimg.inputs", "-DTAPS=3\na.frag\n")
        self.assertIn("removed b.frag", self.assertRises(2, 3, "--since=HEAD").stdout)

    def test_files_and_folders_that_come_go_and_move(self):
        self.start({"s/a.frag": blur(4), "s/gone/b.frag": BLUR.replace('"taps', '"../taps'),
                    "s/taps.h": taps(2), "s/c.frag": blur(3)})
        shutil.rmtree(self.folder / "s/gone")
        self.assertEqual(self.summary("s"), {"removed": 1})
        self.write("s/new/d.frag", blur(5) + "// unlike the others\n" * 50)
        (self.folder / "s/c.frag").rename(self.folder / "s/e.frag")
        expected = {"removed": 1, "added": 1, "renamed": 1, "worse": 1}
        self.write("list", "s/**/*.frag")
        self.assertEqual(self.summary("s"), expected)
        self.assertEqual(self.summary("--inputs=list"), expected)
        self.commit({})
        self.assertEqual(self.summary("s"), expected)

    def test_an_input_that_was_renamed_and_edited(self):
        self.start({"s/a.frag": blur(4), "s/b.frag": blur(2)})
        self.git("mv", "s", "t")
        self.write("t/a.frag", blur(6))
        self.assertRises(4, 6, "--since=main", "t")
        self.assertRises(4, 6, "--since=main", "t/a.frag")
        self.git("mv", "t/a.frag", "t/other.frag")
        self.assertRises(4, 6, "--since=main", "t")

    def test_a_new_header_does_not_hide_the_old_side_s(self):
        self.start(PROJECT)
        self.write("shaders/taps.h", taps(9))
        self.assertRises(4, 9, "--since=main")
        self.commit({})
        self.assertRises(4, 9, "--since=main")

    def test_links(self):
        self.tree({"low/taps.h": taps(2), "high/taps.h": taps(8)})
        (self.folder / "quality").symlink_to("low")
        (self.folder / "alias").symlink_to("quality")
        self.start({"a.frag": BLUR})
        self.write("low/taps.h", taps(3))
        self.assertRises(2, 3, "--since=main", "-Iquality", "a.frag")
        (self.folder / "quality").unlink()
        (self.folder / "quality").symlink_to("high")
        self.assertRises(2, 8, "--since=main", "-Iquality", "a.frag")
        self.assertRises(2, 8, "--since=main", "-Ialias", "a.frag")

    def test_a_link_whose_file_is_gone_is_no_old_breakage(self):
        self.shader("real/b.spv", Call())
        self.tree({"real/taps.h": taps(2), "s/a.frag": BLUR, "s/c.frag": blur(1)})
        for name in "taps.h", "b.spv", "never.spv":
            (self.folder / "s" / name).symlink_to(f"../real/{name}")
        self.start({})
        self.assertRegex(self.spv2mimg("--since=main", "s").stderr, "^never.spv: warning.*\n$")
        for name, shader in ("taps.h", "a.frag"), ("b.spv", "b.spv"):
            (self.folder / "real" / name).unlink()
            self.assertRefuses(["--since=main", "s"], f"{shader}: error: it fails on the new side")

    def test_a_module_that_comes_or_goes_beside_its_source(self):
        self.start({"s/a.frag": blur(4), "s/b.frag": blur(1)})
        module = self.compile_glsl(blur(5), "s/a.frag")
        self.commit({})
        self.assertRises(4, 5, "--since=main", "s")
        module.unlink()
        self.write("s/a.frag", blur(6))
        self.assertRises(5, 6, "--since=HEAD", "s")

    def test_in_a_hook(self):
        self.start({"taps.h": taps(4)}, "library")
        self.start({"s/a.frag": BLUR, "spv2mimg.inputs": "-I lib\ns\n"}, "game")
        self.git("submodule", "add", "-q", "../library", "lib", cwd="game")
        self.commit({}, "game")
        self.git("worktree", "add", "-q", "../linked", cwd="game")
        self.git("submodule", "update", "-q", "--init", cwd="linked")
        self.write("game/.git/hooks/pre-commit", f"""#!/bin/sh
            cd s && '{support.SPV2MIMG}' --since=HEAD >../../report 2>&1; true""").chmod(0o755)
        for tree in "game", "linked":
            self.commit({"s/a.frag": BLUR.replace("< TAPS", "< TAPS + 1")}, tree)
            self.assertRegex((self.folder / "report").read_text(), "(?s)^changed s/a.* 4 -> 5 ")

    def test_old_files_go_through_git_s_filters(self):
        pointer = "version https://git-lfs.github.com/spec/v1"
        self.git("init", "-qb", "main")
        self.git("config", "filter.store.clean", f"sed '1i {pointer}'")
        self.git("config", "filter.store.smudge", "sed 1d")
        self.commit({".gitattributes": "a.frag filter=store", "a.frag": blur(4), "b.frag": blur(1)})
        self.tree({"a.frag": blur(5), "b.frag": blur(2)})
        self.assertIn("1 -> 2", self.assertRises(4, 5, "--since=main", ".").stdout)

    def test_filters_from_text_to_text(self):
        self.git("init", "-qb", "main")
        self.git("config", "core.autocrlf", "true")
        self.git("config", "filter.hide.clean", "sed s/texture/hidden/")
        self.git("config", "filter.hide.smudge", "sed s/hidden/texture/")
        self.commit({".gitattributes": "*.frag filter=hide", "a.frag": blur(4), "b.frag": blur(1)})
        self.write("a.frag", blur(5).replace("\n", "\r\n"))
        self.assertRises(4, 5, "--since=main", ".")
        self.commit({"b.frag": blur(1) + "/*\n~spv2mimg~\n*/"})
        self.tree({"a.frag": blur(6), "b.frag": blur(2)})
        self.assertIn("1 -> 2", self.assertRises(5, 6, "--since=main", ".").stdout)

    def test_edits_that_git_was_told_to_overlook(self):
        self.start({**PROJECT, "shaders/sparse.frag": blur(1)})
        self.git("update-index", "--skip-worktree", "shaders/sparse.frag")
        (self.folder / "shaders/sparse.frag").unlink()
        for mark in "assume-unchanged", "skip-worktree":
            self.git("update-index", f"--{mark}", "include/taps.h")
            self.assertQuiet("--since=main")
            self.write("include/taps.h", taps(5))
            self.assertRises(4, 5, "--since=main")
            self.write("include/taps.h", taps(4))
            self.git("update-index", f"--no-{mark}", "include/taps.h")

        self.commit({"include/taps.h": taps(6)})
        self.git("update-index", "--assume-unchanged", "include/taps.h")
        self.write("include/taps.h", taps(7))
        self.assertRises(4, 7, "--since=main")

    def test_an_edit_that_keeps_the_size_and_the_time(self):
        def edit(count):
            os.utime(self.write("new.h", taps(count)), (1, 1))
            os.replace(self.folder / "new.h", self.folder / "include/taps.h")
        self.tree(PROJECT)
        edit(4)
        self.start({})
        self.git("config", "core.trustctime", "false")
        self.git("config", "core.checkStat", "minimal")
        edit(5)
        self.assertRises(4, 5, "--since=main")

    def test_unchanged_modules_still_count(self):
        self.shader("s/a.spv", Call())
        self.shader("s/b.spv", Call())
        self.shader("t/c.spv", Call())
        self.write("s/cut.spv", (self.folder / "s/a.spv").read_bytes()[:-6])
        self.start({})
        self.assertRegex(self.spv2mimg("--since=main", "s").stderr, "cut.spv: warning")
        self.assertIn("budget", self.spv2mimg("--since=main", "s", "--budget=0", status=1).stderr)
        self.assertIn("no change in 2 shaders",
                      self.spv2mimg("--since=main", "s", "--emit=markdown").stdout)
        self.shader("s/b.spv", Call(), Call("bias"))
        self.assertRises(1, 2, "--since=main", "s")

    def test_an_unchanged_module_that_only_one_side_reaches(self):
        self.shader("lists/s/a.spv", Call())
        self.shader("s/b.spv", Call(), Call("bias"))
        self.start({"lists/list": "s"})
        shutil.rmtree(self.folder / "lists/s")
        done = self.spv2mimg("--since=main", "--inputs=lists/list", "--fail-on=worse", status=1)
        self.assertIn("b.spv", done.stdout)

    def test_a_linked_work_tree(self):
        self.start(PROJECT, "first")
        self.git("worktree", "add", "-q", "../second", cwd="first")
        self.write("second/include/taps.h", taps(5))
        self.assertRises(4, 5, "--since=main", cwd=self.folder / "second")

    def test_submodules(self):
        self.start({"taps.h": taps(4), "b.frag": blur(1)}, "library")
        self.start({"a.frag": BLUR, "spv2mimg.inputs": "-I lib\na.frag\nlib\n"}, "game")
        self.git("submodule", "add", "-q", "../library", "lib", cwd="game")
        self.commit({}, "game")
        game = {"cwd": self.folder / "game"}
        self.assertQuiet("--since=HEAD", **game)
        self.write("game/lib/c.frag", blur(3))
        self.assertIn("added lib/c.frag", self.spv2mimg("--since=HEAD", status=1, **game).stdout)
        (self.folder / "game/lib/c.frag").unlink()
        self.git("update-index", "--assume-unchanged", "taps.h", cwd="game/lib")
        self.write("game/lib/taps.h", taps(6))
        self.assertRises(4, 6, "--since=HEAD", **game)
        self.git("update-index", "--no-assume-unchanged", "taps.h", cwd="game/lib")
        self.assertRises(4, 6, "--since=HEAD", **game)
        self.commit({"b.frag": blur(2)}, "game/lib")
        self.commit({}, "game")
        self.assertIn("1 -> 2", self.assertRises(4, 6, "--since=HEAD~", **game).stdout)

        shutil.rmtree(self.folder / "game/lib")
        self.start({"taps.h": taps(6)}, "game/lib")
        self.assertRefuses(["--since=HEAD~"], "git submodule update", **game)

    def test_a_submodule_that_moves(self):
        self.start({"include/taps.h": taps(4), "b.frag": blur(1)}, "library")
        self.start({"a.frag": BLUR}, "game")
        self.git("submodule", "add", "-q", "../library", "lib", cwd="game")
        self.commit({"spv2mimg.inputs": "-I lib/include\na.frag\nlib\n"}, "game")
        game = {"cwd": self.folder / "game"}
        self.git("mv", "lib", "sdk", cwd="game")
        self.write("game/spv2mimg.inputs", "-I sdk/include\na.frag\nsdk\n")
        self.assertIn("renamed", self.spv2mimg("--since=HEAD", "--fail-on=worse", **game).stdout)
        self.commit({"include/taps.h": taps(6), "b.frag": blur(2)}, "game/sdk")
        self.commit({}, "game")
        for arguments in [], ["-Isdk/include", "a.frag", "sdk"]:
            self.assertIn("1 -> 2",
                          self.assertRises(4, 6, "--since=HEAD~", *arguments, **game).stdout)

    def test_what_git_does_not_hold_serves_both_sides(self):
        self.start({".gitignore": "build\n", "a.frag": BLUR})
        self.tree({"build/gen/taps.h": taps(4), "build/b.frag": blur(2)})
        self.write("a.frag", BLUR.replace("< TAPS", "< TAPS + 1"))
        for compiler in ([], [GLSLC]):
            done = self.assertRises(4, 5, "--since=main", "-Ibuild/gen", "a.frag", "build/b.frag",
                                    *compiler)
            self.assertIn("not in git, so the same on both sides: build/b.frag, build/gen\n",
                          done.stderr)

    def test_a_missing_compiler_is_no_old_breakage(self):
        self.shader("s/module.spv", Call())
        self.start({"s/a.frag": blur(4)})
        self.assertRefuses(["--since=main", "s", "--compiler=./missing {input} {output}"],
                           "a.frag: error: not compared: ./missing was not found")

    def test_old_and_new_breakage(self):
        self.start({"s/good.frag": blur(4), "s/old.frag": BROKEN})
        self.assertRegex(self.spv2mimg("--since=main", "s").stderr, r"old.frag: warning")
        self.assertRefuses(["--since=main", "s/old.frag"], "could be compared")
        self.write("s/old.frag", BROKEN + "\n")
        self.assertRefuses(["--since=main", "s"], "old.frag: error")
        self.write("s/old.frag", blur(1))
        self.assertEqual(self.summary("s"), {"added": 1, "worse": 1})
        self.write("s/good.frag", BROKEN)
        self.assertRegex(self.spv2mimg("--since=main", "s", status=2).stderr,
                         r"good.frag: error: .*new side")

    def test_the_old_side_is_named_by_its_own_paths(self):
        self.start({"s/a.frag": blur(4), "s/b.frag": BROKEN, "s/c.frag": blur(2)})
        self.tree({"s/a.frag": projects.HEAD + "void main() {}", "s/b.frag": blur(1)})
        (self.folder / "tmp-\u00e9").mkdir()
        done = self.spv2mimg("--since=main", "s", "--emit=json", status=1,
                             env={"TMPDIR": str(self.folder / "tmp-\u00e9")})
        self.assertIn('{"file": "s/a.frag", "line": 8}', done.stdout)
        self.assertIn("ERROR: s/b.frag:5", done.stdout)
        self.assertNotIn(".spv2mimg-", done.stdout + done.stderr)

    def test_only_an_edited_shader_repeats_its_warnings(self):
        source = projects.HEAD.replace(" t;", " t[4];")
        source += "void main() { o = texture(t[int(uv.x)], uv); }"
        self.start({"a.frag": source})
        os.utime(self.folder / "a.frag", (1, 1))
        self.assertQuiet("--since=main", "a.frag")
        self.assertIn("budget",
                      self.spv2mimg("--since=main", "a.frag", "--budget=0", status=1).stderr)
        self.write("a.frag", source + "\n")
        self.assertIn("NonUniform", self.spv2mimg("--since=main", "a.frag").stderr)

    def test_a_source_beside_its_module(self):
        self.compile_glsl(blur(4), "s/a.frag")
        self.compile_glsl(blur(4), "s/ignored.frag")
        self.compile_glsl(blur(1), "s/long-stale.frag")
        self.start({".gitignore": "ignored.frag.spv", "s/long-stale.frag": blur(2)})
        self.assertQuiet("--since=main", "s")
        self.write("s/ignored.frag", blur(5))
        self.assertRises(4, 5, "--since=main", "s")
        self.write("s/a.frag", blur(40))
        self.assertRefuses(["--since=main", "s"], "the module is stale: s/a.frag")
        self.compile_glsl(blur(40), "s/a.frag")
        self.assertRises(4, 40, "--since=main", "s")

    def test_a_module_whose_source_imports_through_another_compiler(self):
        self.compile_glsl(blur(4), "s/a.frag", ["-V"])
        self.start({"s/a.frag": "import blur;", "blur.txt": blur(4)})
        env = self.fake_tool("importer", 'glslangValidator -V -S frag -o "$2" blur.txt')
        arguments = ["--since=main", "s", "--compiler=importer {input} {output}"]
        self.assertQuiet(*arguments, env=env)
        self.write("blur.txt", blur(5))
        self.assertIn("a.frag.spv may be stale", self.spv2mimg(*arguments, env=env).stderr)

    def test_a_module_built_with_a_macro(self):
        self.compile_glsl(blur(8), "s/a.frag", ["-V", "-DTAPS=2"])
        self.start({})
        self.write("s/a.frag", blur(8).replace("\n", " // edited\n\n"))
        self.assertIn("may be stale", self.spv2mimg("--since=main", "s").stderr)
        edited = blur(8).replace("< TAPS", "< TAPS + 1")
        self.write("s/a.frag", edited)
        self.assertRefuses(["--since=main", "s"], "the module is stale")
        self.compile_glsl(edited, "s/a.frag", ["-V", "-DTAPS=2"])
        self.assertRises(2, 3, "--since=main", "s")

    def test_a_rebuild_does_not_cover_a_later_edit(self):
        self.compile_glsl(blur(4), "s/a.frag", ["-V"])
        self.start({})
        self.compile_glsl(blur(3), "s/a.frag", ["-V"])
        self.write("s/a.frag", blur(40))
        self.assertRefuses(["--since=main", "s"], "the module is stale")

    def test_messages_say_what_to_do(self):
        self.shader("a.spv", Call())
        self.assertRefuses(["--since=main", "a.spv"], "needs a git working tree")
        self.start({})
        self.commit({})
        self.assertRefuses(["--since=main", "a.spv"], "install it", env={"PATH": str(self.folder)})
        self.assertRefuses(["--since=mian", "a.spv"], "unknown revision 'mian'; check its name")
        self.assertRefuses(["--since=--output=x", "a.spv"], "--since takes a revision")
        self.git("clone", "-q", ".", "whole")
        self.assertRefuses(["--since=main", "a.spv"], "try --since origin/main",
                           cwd=self.folder / "whole")
        self.git("clone", "-q", "--depth=1", "--no-single-branch", self.folder.as_uri(), "shallow")
        self.assertRefuses(["--since=origin/main", "a.spv"], "git fetch --unshallow",
                           cwd=self.folder / "shallow")

    def test_it_changes_nothing_and_leaves_nothing(self):
        def state():
            return {path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes())
                    for path in (self.folder / "game").rglob("*")}
        self.start({**PROJECT, "shaders/b.frag": blur(1)}, "game")
        self.write("game/include/taps.h", taps(5))
        os.utime(self.folder / "game/shaders/b.frag", (1, 1))
        (self.folder / "tmp").mkdir()
        options = {"cwd": self.folder / "game", "env": {"TMPDIR": str(self.folder / "tmp")}}
        before = state()
        self.assertRises(4, 5, "--since=main", **options)

        env = self.environment(**options["env"], **self.fake_tool("hang", "touch ../on; sleep 60"))
        command = [support.SPV2MIMG, "--since=main", "--compiler=hang {input} {output}"]
        with subprocess.Popen(command, cwd=options["cwd"], env=env) as process:
            while not (self.folder / "on").exists() and process.poll() is None:
                time.sleep(0.01)
            self.assertTrue(any(path.name == "taps.h" for path in self.folder.glob("tmp/**/*")))
            process.send_signal(signal.SIGTERM)
        self.assertEqual((list((self.folder / "tmp").iterdir()), state()), ([], before))


class Diff(projects.TestCase):
    def setUp(self):
        super().setUp()
        self.tree(PROJECT, "old")
        self.tree({**PROJECT, "include/taps.h": taps(16)}, "new")

    def test_each_side_gets_its_own_headers(self):
        (self.folder / "link").symlink_to(self.folder)
        for folder in ("new/include", "old/include", self.folder / "link/new/include"):
            self.assertRises(4, 16, "-I", folder, "--diff", "old/shaders", "new/shaders/")
        self.assertRises(4, 16, "-Inew/include", GLSLC, "--diff", "old/shaders/a.frag",
                         "new/shaders/a.frag")
        self.assertRises(4, 16, "-I../include", "--diff", "../../old/shaders", ".",
                         cwd=self.folder / "new/shaders")
        (self.folder / "old").rename(self.folder / "new/before")
        self.assertRises(4, 16, "-Iinclude", "--diff", "before/shaders", "shaders",
                         cwd=self.folder / "new")

    def test_other_folders_serve_both(self):
        self.write("sdk/taps.h", taps(1))
        self.assertQuiet("-Isdk", "--diff", "old/shaders", "new/shaders")
        self.write("new/generated/taps.h", taps(2))
        self.assertIn("new/generated serves both sides",
                      self.spv2mimg("-Inew/generated", "--diff", "old", "new").stderr)
        self.assertRises(2, 4, "-Inew/generated", "-Inew/include", "--diff", "new", "old")

    def test_no_output_replaces_what_either_side_reads(self):
        for side in "old", "new":
            for name in "spv2mimg.inputs", "include/taps.h":
                self.assertRefuses(["--inputs=new/spv2mimg.inputs", "--diff", "old", "new",
                                    f"-o{side}/{name}"], "would replace an input")

    def test_each_side_gets_its_own_list(self):
        self.write("relative", PROJECT["spv2mimg.inputs"])
        self.write("whole", "new/shaders/a.frag -I new/include")
        for path in ("new/spv2mimg.inputs", "old/spv2mimg.inputs", "relative", "whole"):
            self.assertRises(4, 16, "--inputs", path, "--diff", "old", "new")
        self.write("old/spv2mimg.inputs", "-DTAPS=7 -I include\nshaders/a.frag")
        arguments = ["--inputs=new/spv2mimg.inputs", "--diff", "old/shaders", "new/shaders"]
        self.assertRises(7, 16, *arguments)
        (self.folder / "old/spv2mimg.inputs").unlink()
        self.assertRises(4, 16, *arguments)
