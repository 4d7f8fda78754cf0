"""Expansion is bounded. Past its budget only one function or loop is left as it is."""

import pytest

import large_modules
import shaders
import spvasm
import support

# The builder, its arguments, the first operation's count, and whether its analysis is limited.
MODULES = {
    "call tree": (large_modules.call_tree, [40], 2**40, True),
    "small call tree": (large_modules.call_tree, [5], 2**5, False),
    "call diamonds": (large_modules.call_diamonds, [40], 2**40, True),
    "computing tree": (large_modules.computing_tree, [40], 1, True),
    "deep calls": (large_modules.call_chain, [3000], 1, False),
    "long loops": (large_modules.loop_nest, [8, "%int_32"], 32**8, True),
    "many loops": (large_modules.loop_nest, [25, "%int_4"], 4**25, True),
    "small loops": (large_modules.loop_nest, [3, "%int_4"], 4**3, False),
    "deep loops": (large_modules.loop_nest, [300, "%int_1"], 1, True),
    "deep loops, no bound": (large_modules.loop_nest, [30, "%varying"], None, False),
    "breaks": (large_modules.loop_with_jumps, [1500, "break", "%int_32"], 32, True),
    "breaks, no bound": (large_modules.loop_with_jumps, [1500, "break", "%varying"], None, False),
    "continues": (large_modules.loop_with_jumps, [3000, "continue", "%int_32"], 32, True),
    "continues, no bound": (large_modules.loop_with_jumps, [3000, "continue", "%varying"], None,
                            False),
    "textures down calls": (large_modules.textures_down_calls, [900], 900, True),
}


def saved(folder, binary):
    path = folder / "large.spv"
    path.write_bytes(binary)
    return path


def operations(path, level):
    return support.translate(level, path)[0]["operations"]


def is_limited(operation):
    return "analysis-limited" in spvasm.remarks(operation)


def choices(owner):
    return [(one["mnemonic"], one["dmask"]) for one in owner["instructions"]]


@pytest.mark.parametrize("ordinary", ["before", "after"])
@pytest.mark.parametrize("name", MODULES)
def test_the_count_is_exact_and_an_ordinary_helper_is_still_expanded(name, ordinary, tmp_path):
    build, arguments, count, limited = MODULES[name]
    path = saved(tmp_path, build(*arguments, ordinary=ordinary))

    large, helper = operations(path, "-O1")
    assert (large["executions"], choices(large), is_limited(large)) == (
        count, [("image_sample", 0xf)], limited)
    assert choices(helper) == [("image_sample_l", 0x3)]

    large, helper = operations(path, "-O2")
    assert (large["executions"], choices(large), is_limited(large)) == (
        count, [("image_sample", 0xf)], limited)
    counts = [instance["executions"] for instance in large["instances"] if instance["instructions"]]
    assert (sum(counts) if count else counts) == (count or [None])
    assert [choices(instance) for instance in helper["instances"]] == [
        [("image_sample_lz", 0x1)], [("image_sample_l", 0x2)]]
    assert not is_limited(helper)


def test_small_loops_that_pass_the_budget_together_leave_room_for_a_helper(tmp_path):
    path = saved(tmp_path, large_modules.loops_in_a_row(1000, ordinary="after"))
    *samples, helper = operations(path, "-O2")
    assert {sample["executions"] for sample in samples} == {32}
    assert [is_limited(one) for one in (samples[0], samples[-1], helper)] == [False, True, False]
    assert len(helper["instances"]) == 2


def test_a_switch_of_thousands_of_cases_with_their_own_variables(tmp_path):
    cases = 2500
    source = tmp_path / "uber.frag"
    source.write_text("""#version 450
        uniform sampler2D map; layout(push_constant) uniform P { int n; }; in vec4 at; out vec4 o;
        void main() { vec4 texel = texture(map, at.xy); switch (n) {
        """ + "".join(f"case {i}: {{ vec4 v = at * {i}; o = v * texel.{'gb'[i == 77]}; break; }}"
                      for i in range(cases)) + "} }")
    [operation] = operations(shaders.module(source), "-O2")
    assert (choices(operation), is_limited(operation)) == ([("image_sample", 0x6)], False)


def test_each_texture_arrives_at_the_end_of_the_calls(tmp_path):
    [operation] = operations(saved(tmp_path, large_modules.textures_down_calls(60)), "-O2")
    assert len({resource["id"] for resource in operation["resources"]}) == 60


@pytest.mark.parametrize("level", ["-O1", "-O2"])
def test_resources_that_only_some_callers_show_are_not_listed(level, tmp_path):
    """The first calls are inlined. Their shares alone would be too low."""
    source = tmp_path / "partly.frag"
    source.write_text("""#version 450
        uniform texture2D first, second; uniform sampler near, far; out vec4 o;
        void blur(texture2D map, sampler how) {
            for (int i = 0; i < 30; i++) for (int j = 0; j < 30; j++)
                o += textureLod(sampler2D(map, how), o.xy, 0.0); }
        void main() { o = vec4(0);""" + "blur(first, near); blur(second, far);" * 30 + "}")
    [operation] = operations(shaders.module(source), level)
    assert (operation["executions"], is_limited(operation)) == (60 * 900, True)
    assert (operation["resources"], operation["samplers"]) == ([], [])
    if level == "-O2":
        assert {tuple(resource["name"] for resource in instance["resources"])
                for instance in operation["instances"]} == {("first",), ("second",), ()}
        assert "sampler near" in support.run(support.SPV2MIMG, source).stdout


def test_loads_do_not_merge_across_a_write_to_an_untraced_image(tmp_path):
    source = tmp_path / "untraced.frag"
    source.write_text("""#version 450
        #extension GL_EXT_shader_image_load_formatted : require
        uniform image2D first, last; flat in ivec2 at; out vec4 o;
        void fill(image2D image) {
            for (int i = 0; i < 30; i++) for (int j = 0; j < 30; j++)
                imageStore(image, ivec2(i, j), o); }
        void main() { o = imageLoad(last, at);
        """ + "fill(first);" * 60 + "fill(last);\no += imageLoad(last, at); }")
    before, after, store = operations(source, "-O2")
    assert store["resources"] == []
    assert [choices(load["instances"][0]) for load in (before, after)] == [
        [("image_load", 0xf)]] * 2


def after_many_blurs(folder, bound, lines=1):
    """A helper that is called too often to inline, and then a loop up to the global `taps`."""
    source = folder / "global.frag"
    source.write_text(f"""#version 450
        uniform sampler2D map; out vec4 o; int taps = 30;
        void blur() {{
            for (int i = 0; i < {bound}; i++) for (int j = 0; j < 30; j++)
                o += texture(map, o.xy);
        """ + "o *= 2.0;\n" * lines + "}\nvoid main() { o = vec4(0);" + "blur();" * 60
                      + "for (int i = 0; i < taps; i++) o += texture(map, o.zw); }")
    return [(one["executions"], is_limited(one)) for one in operations(source, "-O2")]


def test_a_line_with_the_number_of_a_global_does_not_name_it(tmp_path):
    assert [count for count, _ in after_many_blurs(tmp_path, 30, lines=200)] == [30, 60 * 900]


def test_a_count_that_is_lost_with_a_global_says_why(tmp_path):
    assert after_many_blurs(tmp_path, "taps") == [(None, True), (None, True)]


@pytest.mark.once
def test_a_nest_of_loops_past_the_budget_is_never_too_narrow(tmp_path):
    [operation] = operations(saved(tmp_path, large_modules.loop_nest(3000, "%varying")), "-O2")
    assert (operation["executions"], choices(operation), is_limited(operation)) == (
        None, [("image_sample", 0xf)], True)


@pytest.mark.parametrize("level", ["-O1", "-O2"])
def test_a_million_pairs_of_operation_and_texture_are_not_listed(level, tmp_path):
    path = saved(tmp_path, large_modules.wide_helper(1000, ordinary="after"))
    *samples, helper = operations(path, level)
    assert [(sample["executions"], choices(sample), is_limited(sample)) for sample in samples] == [
        (1000, [("image_sample", 0x3)], True)] * 999 + [(1000, [("image_sample", 0xf)], True)]
    assert [resource["name"] for resource in helper["resources"]] == ["albedo"]
    assert not is_limited(helper)
    for output in ("listing", "json", "csv"):
        assert len(support.run(support.SPV2MIMG, level, "--emit", output, path).stdout) < 4 << 20
