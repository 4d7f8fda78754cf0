"""The statistics: weights, resources, advice and warnings."""

import re

import comparisons
from comparisons import GLSL
from sketch import UNKNOWN, Call


class Stats(comparisons.TestCase):
    def tables(self, *arguments):
        """The rows of each, by the first words of its title, in their order."""
        blocks = self.spv2mimg("--emit=stats", *arguments).stdout.split("\n\n")[1:]
        return {re.search("most expensive \\w+|cost by resource|advice|warnings|^[^ ]+",
                          block)[0]: [" ".join(row.split()) for row in block.splitlines()[1:]]
                for block in blocks}

    def test_weights_scale_every_ranking_but_not_the_totals(self):
        self.shader("wide.spv", Call(loops=(40,)), Call(binding=1, name="mask"))
        self.shader("pixel.spv", Call(loops=(35,), binding=3))
        self.write("list", "wide.spv --weight 0.25\npixel.spv\n")
        tables = self.tables("--inputs=list")
        self.assertEqual(list(tables), ["most expensive shaders", "cost by resource",
                                        "most expensive operations", "variant"])
        self.assertRegex("\n".join(tables["most expensive shaders"]),
                         r"^35 70 140 0 35 .* pixel.spv\n10.25 20.5 41 .* wide.spv \(weight 0.25\)")
        self.assertEqual(tables["cost by resource"],
                         ["45 90 180 0 2 albedo", "0.25 0.5 1 0 1 mask"])
        self.assertEqual([row.split()[0] for row in tables["most expensive operations"]],
                         ["35", "10", "0.25"])
        self.assertEqual(tables["variant"][-1], "total 3 76 152 304 0")

    def test_a_file_counts_once_for_a_resource(self):
        self.write("a.frag", GLSL + """vec4 tap(sampler2D s, vec2 at) { return texture(s, at); }
            void main() { for (int i = 0; i < N; i++) o += tap(a, uv + i); o += tap(b, uv); }""")
        self.write("list", "a.frag -DN=4\na.frag -DN=9\na.frag -DN=2\n")
        for level in "-O1", "-O2":
            self.assertEqual(self.tables("--inputs=list", level)["cost by resource"],
                             ["9 18 36 0 1 a", "1 2 4 0 1 b"])

    def test_the_order_of_the_inputs_and_threads_makes_no_difference(self):
        names = [self.shader(f"{number}.spv", Call(loops=(number % 3 + 2,), name=f"n{number % 2}"),
                             Call(binding=1, loops=(UNKNOWN,), non_uniform=True))
                 for number in range(300)]
        first, second = self.tables(*names, "-j1"), self.tables(*names, "-j3")
        self.assertEqual(first, second)
        self.assertEqual(first["cost by resource"][2], "300? 600? 1200? 300? 300 albedo")

    def test_warnings_follow_the_advice_and_both_have_a_place_and_a_fix(self):
        self.write("a.frag", GLSL + """void main() {
            o = textureGrad(a, uv, dFdx(uv), dFdy(uv));
            for (int i = 0; i < 4; i++) o += texture(a, -uv);
            if (o.a > 0.5) o *= texture(b, uv * 8.0); }""")
        tables = self.tables("a.frag")
        self.assertEqual(list(tables)[2:4], ["advice", "warnings"])
        self.assertRegex("\n".join(tables["advice"]),
                         r"^.* needless-gradients a.frag:12\nfix: .*texture.*$")
        self.assertRegex("\n".join(tables["warnings"]),
                         r"^1 divergent-derivatives a.frag:14\nfix: .*textureLod.*$")

    def test_advice_names_the_permutation_that_it_is_for(self):
        self.write("a.frag", GLSL + """void main() {
            o = GRAD == 1 ? textureGrad(a, uv, dFdx(uv), dFdy(uv)) : texture(a, uv); }""")
        self.write("list", "a.frag -DGRAD={0,1} -DOTHER={0,1}")
        self.assertRegex(self.tables("--inputs=list")["advice"][0],
                         r"a.frag:12 in a.frag\[-DGRAD=1\] and 1 more$")

    def test_advice_names_its_module_in_a_container(self):
        module = self.compile_glsl(
            GLSL + "void main() { o = textureGrad(a, uv, dFdx(uv), dFdy(uv)); }").read_bytes()
        self.write("a.pak", b"head" + module + b"more" + module)
        self.assertEqual(re.findall(r"a.pak\[.*?\]", " ".join(self.tables("a.pak")["advice"])),
                         ["a.pak[frag main #2]", "a.pak[frag main]"])

    def test_a_long_list_of_causes_is_cut(self):
        self.write("a.frag", GLSL + """layout(binding = 5) uniform U { int c, d, e, f, g; } u;
            void main() {
                for (int i = 0; i < u.c + u.d + u.e + u.f + u.g; i++) o += texture(a, uv * i); }""")
        self.assertRegex(self.tables("a.frag")["most expensive operations"][0],
                         r"set by u\.. and u\.. and u\.. and 2 more$")
