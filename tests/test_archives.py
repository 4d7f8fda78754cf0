"""Fossilize archives."""

import json
import random
import re
import struct

import fossilize
import support
from fossilize import COMPUTE, RAY_TRACING, archive, module, pipeline, stage
from support import SPV2MIMG, run, translate

SOURCE = """#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(constant_id = 0) const int TAPS = 1;
layout(constant_id = 1) const float LOD = 0;
layout(constant_id = 2) const bool SHADOW = false;
layout(constant_id = 7) const double WIDE = 0;
layout(constant_id = 8) const int16_t SHORT = int16_t(0);
layout(binding = 0) uniform sampler2D s;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() {
    for (int i = 0; i < TAPS; i++) colour += textureLod(s, uv * i, LOD);
    if (SHADOW) colour += textureGather(s, uv);
    if (WIDE > 0.25 && SHORT < int16_t(0)) colour += texelFetch(s, ivec2(uv), 0);
}
"""


def taps(count):
    return {0: struct.pack("<i", count)}


def name(key, kind="frag", rest=" -e main"):
    return f"{kind} {key:016x}{rest}"


class Archives(support.TestCase):
    def setUp(self):
        super().setUp()
        self.spv = self.compile_glsl(SOURCE)
        self.code = self.spv.read_bytes()

    def game(self, *entries, file="game.foz"):
        return self.write(file, archive(*entries))

    def rows(self, *entries, status=0):
        return [(one["permutation"], one["error"] or one["pipelines"])
                for one in translate(self.game(*entries), status=status)]

    def test_specialization_is_that_of_the_option(self):
        results = []
        for values, options in [
                ({}, ""), (taps(5), "0=5"), (taps(-1), "0=-1"),
                ({1: struct.pack("<f", 0.1)}, "1=0.1"),
                ({2: struct.pack("<I", 256), **taps(3)}, "0=3 2=true"),
                ({7: struct.pack("<d", 0.3), 8: struct.pack("<h", -2)}, "7=0.3 8=-2")]:
            flags = [word for option in options.split() for word in ("--spec", option)]
            game = self.game(module(1, self.code), pipeline(2, stage(1, values=values)))
            [ours] = translate(game)
            [plain] = translate(*flags, self.spv)
            self.assertEqual(ours["permutation"], " ".join([name(1), *flags]))
            for key in "operations", "cost":
                self.assertEqual(ours[key], plain[key])
            results.append(json.dumps(ours["operations"]))
        self.assertEqual(len(set(results)), len(results))

    def test_any_float_is_a_value(self):
        for text in "inf", "-inf", "nan", "1.4013e-45", "16777216":
            values = {1: struct.pack("<f", float(text))}
            self.assertEqual(self.rows(module(1, self.code), pipeline(2, stage(1, values=values))),
                             [(f"{name(1)} --spec 1={text}", 1)])

    def test_the_option_sets_only_what_a_pipeline_leaves(self):
        game = self.game(module(1, self.code), pipeline(2, stage(1, values=taps(5))))
        self.assertEqual(translate("--spec=0=9", "--spec=2=true", game)[0]["operations"],
                         translate("--spec=0=5", "--spec=2=true", self.spv)[0]["operations"])

    def test_each_distinct_use_is_one_shader_in_any_order(self):
        four = stage(1, values=taps(4))
        entries = [module(1, self.code), module(1, self.code), fossilize.old_module(2, self.code),
                   module(3, self.code, deflate=False, checksum=0), fossilize.entry(1, 1, b"{}"),
                   pipeline(10, four), pipeline(10, four), pipeline(11, four, stage(2)),
                   pipeline(12, stage(1, values={99: bytes(4), **taps(4)})),
                   pipeline(13, stage(1), tag=COMPUTE), pipeline(15),
                   pipeline(14, stage(1), stage(1), tag=RAY_TRACING)]
        for seed in range(3):
            random.Random(seed).shuffle(entries)
            self.assertEqual(self.rows(*entries), [(name(1), 2), (f"{name(1)} --spec 0=4", 3),
                                                   (name(2), 1), (name(3, rest=""), 0)])
        self.assertRegex(run(SPV2MIMG, "--emit=stats", self.game(*entries)).stdout, "pipelines")

    def test_entry_points_are_told_apart_by_name_and_stage(self):
        vertex = self.compile_glsl("#version 450\nlayout(binding = 0) uniform sampler2D s;\n"
                                   "void main() { gl_Position = texelFetch(s, ivec2(0), 0); }",
                                   "a.vert")
        other = self.compile_glsl(SOURCE, "b.frag", ("-V", "-e", "other", "--sep", "main"))
        code = run("spirv-link", vertex, self.spv, other, "-o", "-", text=False).stdout
        game = self.game(module(1, code), pipeline(2, stage(1, "vert"), stage(1)),
                         pipeline(3, stage(1, name="other", values=taps(3))))
        self.assertEqual([one["cost"]["longest"]["instructions"] for one in translate(game)],
                         [1, 3, 1])
        self.assertEqual([one["permutation"] for one in translate("-e", "other", game)],
                         [name(1, rest=" -e other --spec 0=3")])

    def test_a_cut_last_entry_is_a_note(self):
        last = pipeline(3, stage(1, values=taps(2)))
        for size in 1, 55, 56, len(last) - 1:
            game = self.game(module(1, self.code), pipeline(2, stage(1)), last[:size])
            done = run(SPV2MIMG, "--emit=json", game)
            self.assertEqual(len(json.loads(done.stdout)["modules"]), 1)
            self.assertRegex(done.stderr, r"^\S+: note: the last entry, .* is cut short.*\n$")

    def test_a_bad_entry_costs_itself_alone(self):
        used, good = pipeline(6, stage(5)), module(5, self.code)
        past_data = stage(1, values=taps(1))
        past_data["specializationInfo"]["mapEntries"][0]["offset"] = 1
        for bad, cause in [
                (module(5, self.code, checksum=1) + used, "checksum is wrong"),
                (pipeline(6, stage(1), checksum=1), "checksum is wrong"),
                (used, "not in this archive"),
                (pipeline(6, stage(0)), "only by a driver's identifier"),
                (module(5, self.code, size=(64 << 20) + 1), "past the limit of 64 MiB"),
                (module(5, self.code, size=100), "does not unpack to its size"),
                (module(5, self.code[:-4]), "function"),
                (fossilize.entry(4, 5, fossilize.module_payload(5, self.code)[:-1]),
                 "not hold the code"),
                (fossilize.entry(6, 6, b'{"stages":[{'), "JSON cannot be read"),
                (fossilize.entry(6, 6, b"{}"), "holds no pipeline"),
                (pipeline(6, stage(1), past_data), "not in its data"),
                (good[:40] + b"\xff\xff\xff\x7f" + good[44:], f"{len(good)} bytes are no entry"),
                (b"x" + good[1:], f"{len(good)} bytes are no entry")]:
            with self.subTest(cause):
                rows = self.rows(module(1, self.code), bad, pipeline(2, stage(1)), status=2)
                rows.remove((name(1), 1))
                self.assertEqual([cause in error for _, error in rows], [True], rows)

    def test_a_sound_copy_makes_up_for_a_bad_module(self):
        self.assertEqual(self.rows(module(1, self.code, checksum=1), module(1, self.code),
                                   pipeline(2, stage(1))), [(name(1), 1)])

    def test_versions_and_an_empty_archive(self):
        body = module(1, self.code)
        run(SPV2MIMG, self.write("old", fossilize.HEADER[:-1] + b"\5" + body))
        for content, cause in [(fossilize.HEADER[:-1] + b"\7" + body, "version 7"),
                               (fossilize.HEADER[:-1], "cut short"),
                               (fossilize.HEADER, "no shader")]:
            self.assertIn(cause, run(SPV2MIMG, self.write("x.foz", content), status=2).stderr)

    def test_every_output_and_comparison_in_folders(self):
        entries = [module(1, self.code), *(pipeline(i, stage(1, values=taps(i))) for i in (1, 2))]
        self.game(*entries, file="old/game.foz")
        self.game(module(1, self.code), *entries[1:], pipeline(3, stage(1)), file="new/game.foz")
        for output in "listing", "table", "json", "csv", "asm", "stats", "html":
            done = run(SPV2MIMG, "--emit", output, "old", cwd=self.folder)
            self.assertIn("--spec 0=2", done.stdout, output)
        run(SPV2MIMG, "--out-dir=out", "old", cwd=self.folder)
        self.assertEqual(len(list((self.folder / "out").iterdir())), 2)
        run(SPV2MIMG, "--save-baseline=base", "old", cwd=self.folder)
        run(SPV2MIMG, "--baseline=base", "old", cwd=self.folder)
        for options in ["--baseline=base", "new"], ["--diff", "old", "new"]:
            report = run(SPV2MIMG, *options, cwd=self.folder, status=1).stdout
            self.assertEqual(re.findall(r"(?m)^(\w+) game.foz\[(.*)\]", report),
                             [("added", name(1))])

    def test_threads_change_nothing_in_a_large_one(self):
        filler = fossilize.entry(1, 1, bytes(1 << 20), deflate=False)
        game = self.game(*(module(i, self.code) + pipeline(i, stage(i, values=taps(i % 7))) +
                           filler * (i % 50 == 0) for i in range(1, 301)))
        one, many = (run(SPV2MIMG, "--emit=json", jobs, game).stdout for jobs in ("-j1", "-j4"))
        self.assertEqual(one, many)
        self.assertEqual(len(json.loads(one)["modules"]), 300)
