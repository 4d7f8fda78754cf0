"""Valid SPIR-V that compilers seldom write. Each expectation follows from the specification."""

import sketch
import spvasm
import support
from spvasm import SAMPLE, module, remarks

TEXEL = "%texel = OpImageSampleImplicitLod %v4 %texture %uv\n"
NEAR = "%near = OpSLessThan %bool %limit %int_4\n"
OTHER_IMAGE = "%other = OpVariable %to_texture UniformConstant\n"
OTHER_NAME = 'OpName %other "other"\n'
HALVES = "%half = OpTypeFloat 16\n%h2 = OpTypeVector %half 2\n%h4 = OpTypeVector %half 4\n"
LARGE = "%large = OpTypeStruct" + " %float" * 1025 + "\n"
SHOW = "%grey = OpCompositeConstruct %v4 %x %x %x %x\nOpStore %colour %grey\n"


def names(operation):
    return sorted(resource["name"] for resource in operation["resources"])


def with_lod(lod):
    return f"%texel = OpImageSampleExplicitLod %v4 %texture %uv Lod {lod}\nOpStore %colour %texel"


class Tangles(spvasm.TestCase):
    def test_a_call_that_never_returns_leaves_the_other_way_into_a_cycle(self):
        for ways in ("%call %second", "%second %call"):
            (operation,) = self.operations(module(f"""{NEAR}OpBranchConditional %near {ways}
                %call = OpLabel
                %nothing = OpFunctionCall %void %give_up
                OpBranch %first
                %first = OpLabel {SAMPLE}
                OpBranchConditional %near %second %done
                %second = OpLabel
                OpBranch %first
                %done = OpLabel""", functions="""%give_up = OpFunction %void None %procedure
                %only = OpLabel
                OpKill
                OpFunctionEnd"""))
            self.assertEqual((operation["use"], operation["executions"]), ("used", None))


class Components(spvasm.TestCase):
    def dmask(self, body, *parts, **more):
        return self.instruction(module(TEXEL + body, *parts, **more))["dmask"]

    def test_modf_stores_its_whole_part_component_by_component(self):
        self.assertEqual(0x2, self.dmask(f"""%whole = OpVariable %to_v4 Function
            %fraction = OpExtInst %v4 %glsl Modf %texel %whole
            %loaded = OpLoad %v4 %whole
            %x = OpCompositeExtract %float %loaded 1\n{SHOW}""",
                                         "%to_v4 = OpTypePointer Function %v4"))

    def test_a_branch_between_structs_too_large_to_follow(self):
        self.assertEqual(0x4, self.dmask(f"""%b = OpCompositeExtract %float %texel 2
            %dark = OpFOrdLessThan %bool %b %u
            OpBranchConditional %dark %then %join
            %then = OpLabel
            OpBranch %join
            %join = OpLabel
            %either = OpPhi %large %null %entry %undefined %then
            %x = OpCompositeExtract %float %either 1024\n{SHOW}""", f"""{LARGE}
            %null = OpConstantNull %large
            %undefined = OpUndef %large"""))

    def test_subgroup_operations_go_component_by_component(self):
        for operation in ("OpGroupNonUniformBroadcastFirst %v4 %scope %texel",
                          "OpGroupNonUniformFAdd %v4 %scope Reduce %texel",
                          "OpGroupNonUniformShuffleXor %v4 %scope %texel %int_1"):
            body = f"%all = {operation}\n%x = OpCompositeExtract %float %all 2\n{SHOW}"
            self.assertEqual(self.dmask(body, "%scope = OpConstant %int 3"), 0x4)

    def test_a_partition_compares_whole_vectors(self):
        self.assertEqual(0xf, self.dmask(f"""%mask = OpGroupNonUniformPartitionNV %i4 %texel
            %low = OpCompositeExtract %int %mask 0
            %x = OpConvertSToF %float %low\n{SHOW}""", "%i4 = OpTypeVector %int 4"))

    def test_an_index_into_a_swizzle_picks_only_its_components(self):
        self.assertEqual(0xa, self.dmask(f"""%index = OpVectorExtractDynamic %int %y_w %limit
            %x = OpVectorExtractDynamic %float %texel %index\n{SHOW}""", """
            %three = OpConstant %int 3
            %y_w = OpConstantComposite %i2 %int_1 %three"""))

    def test_a_function_without_a_body_uses_everything(self):
        declared = """%external = OpFunction %float None %of_v4
            %argument = OpFunctionParameter %v4\nOpFunctionEnd"""
        self.assertEqual(0xf, self.dmask("%x = OpFunctionCall %float %external %texel",
                                         "%of_v4 = OpTypeFunction %float %v4", declared))

    def test_a_copy_from_memory_overwrites_a_variable(self):
        operation, = self.operations(module(TEXEL + "OpStore %colour %texel\n"
                                            "OpCopyMemory %colour %position_in"))
        self.assertTrue(operation["unused"])


class Constants(spvasm.TestCase):
    def mnemonic(self, binary, *options):
        return self.instruction(binary, *options)["mnemonic"]

    def test_a_part_of_a_specialized_composite(self):
        binary = module(with_lod("%lod"), """%level = OpSpecConstant %float 2
            %pair = OpSpecConstantComposite %v2 %float_0 %level
            %lod = OpSpecConstantOp %float CompositeExtract %pair 1""",
                        annotations="OpDecorate %level SpecId 3")
        self.assertEqual(self.mnemonic(binary), "image_sample_l")
        self.assertEqual(self.mnemonic(binary, "--spec", "3=0"), "image_sample_lz")

    def test_doubles_keep_their_precision(self):
        for other, mnemonic in (("1", "image_sample_lz"), ("1.000000000001", "image_sample_l")):
            body = "%gap = OpFSub %double %one %other\n%lod = OpFConvert %float %gap\n"
            self.assertEqual(mnemonic, self.mnemonic(module(body + with_lod("%lod"), f"""
                %double = OpTypeFloat 64
                %one = OpConstant %double 1\n%other = OpConstant %double {other}""")))

    def test_a_division_by_zero_has_no_value(self):
        body = "%ratio = OpSDiv %int %int_0 %int_0\n%lod = OpConvertSToF %float %ratio\n"
        self.assertEqual(self.mnemonic(module(body + with_lod("%lod"))), "image_sample_l")

    def test_an_offset_that_wraps_is_warned_of(self):
        for value, expected in ((31, []), (32, ["offset-wraps"]), (-33, ["offset-wraps"])):
            binary = module(SAMPLE.replace("%uv", "%uv ConstOffset %far"),
                            f"%n = OpConstant %int {value}\n"
                            "%far = OpConstantComposite %i2 %n %int_0")
            self.assertEqual(remarks(self.operations(binary)[0]), expected)


class Widths(spvasm.TestCase):
    def test_a_required_rounding_is_not_left_to_d16(self):
        body = TEXEL + "%narrow = OpFConvert %h4 %texel\nOpStore %halves %narrow"
        declarations = HALVES + """%to_h4 = OpTypePointer Output %h4
            %halves = OpVariable %to_h4 Output"""
        for annotation, d16 in (("", True), ("OpDecorate %narrow FPRoundingMode RTP", False),
                                ("OpExecutionMode %main RoundingModeRTE 16", False)):
            binary = module(body, declarations, annotations=annotation)
            self.assertEqual(self.instruction(binary)["d16"], d16, annotation)

    def test_one_wide_coordinate_loses_a16(self):
        body = """%small = OpConvertSToF %half %limit\n%widened = OpFConvert %float %small
            %mixed = OpCompositeConstruct %v2 %widened %u""" + SAMPLE.replace("%uv", "%mixed")
        operation, = self.operations(module(body, HALVES))
        self.assertEqual((operation["instructions"][0]["a16"], remarks(operation)),
                         (False, ["a16-lost"]))


class Resources(spvasm.TestCase):
    def sample_of(self, body, functions="", annotations=""):
        declarations = OTHER_IMAGE + "%giver = OpTypeFunction %sampled %bool %sampled\n" \
                                     "%yes = OpConstantTrue %bool"
        binary = module(NEAR + "%second = OpLoad %sampled %other\n" + body
                        + SAMPLE.replace("%texture", "%chosen"),
                        declarations, functions, annotations=OTHER_NAME + annotations)
        return self.operations(binary)[0]

    def test_a_constant_choice(self):
        operation = self.sample_of("%chosen = OpSelect %sampled %yes %second %texture")
        self.assertEqual(names(operation), ["other"])

    def test_an_image_that_a_function_returns(self):
        operation = self.sample_of("%chosen = OpFunctionCall %sampled %pick %near %second", """
            %pick = OpFunction %sampled None %giver
            %which = OpFunctionParameter %bool\n%given = OpFunctionParameter %sampled
            %start = OpLabel\n%own = OpLoad %sampled %albedo
            %either = OpSelect %sampled %which %own %given
            OpReturnValue %either\nOpFunctionEnd""")
        self.assertEqual(names(operation), ["albedo", "other"])

    def test_a_non_uniform_phi(self):
        for annotation, waterfall in (("", False), ("OpDecorate %chosen NonUniform", True)):
            operation = self.sample_of("""OpBranchConditional %near %then %merge
                %then = OpLabel\nOpBranch %merge
                %merge = OpLabel\n%chosen = OpPhi %sampled %texture %entry %second %then""",
                                       annotations=annotation)
            self.assertEqual((names(operation), operation["waterfall"]),
                             (["albedo", "other"], waterfall))

    def test_an_image_that_a_switch_picks(self):
        operation = self.sample_of("""OpSwitch %limit %merge 1 %one 2 %two
            %one = OpLabel\nOpBranch %merge\n%two = OpLabel\nOpBranch %merge
            %merge = OpLabel
            %chosen = OpPhi %sampled %texture %entry %second %one %texture %two""")
        self.assertEqual(names(operation), ["albedo", "other"])


class PastLoops(spvasm.TestCase):
    """SPIR-V lets what a loop's header computes be used after the loop, with no phi."""

    def loop(self, first, after, leave="%after", stop="%limit"):
        return module(f"""%kept = OpVariable %to_v4 Function\n{TEXEL}OpStore %kept %texel
            OpBranch %head
            %head = OpLabel
            %i = OpPhi %int %int_0 %entry %next %again\n{first}
            %more = OpSLessThan %bool %i %int_1
            OpLoopMerge %after %again None
            OpBranchConditional %more %body %after
            %body = OpLabel
            %hit = OpIEqual %bool %i {stop}
            OpBranchConditional %hit {leave} %again
            %again = OpLabel
            %next = OpIAdd %int %i %int_1
            OpBranch %head
            %after = OpLabel
            OpBranch %end
            %end = OpLabel\n{after}\n{SHOW}""", """%to_v4 = OpTypePointer Function %v4
            %to_float = OpTypePointer Function %float""")

    def test_a_value_is_that_of_the_iteration_that_left(self):
        for leave in ("%after", "%end"):
            binary = self.loop("%x = OpVectorExtractDynamic %float %texel %i", "", leave)
            self.assertEqual(self.instruction(binary)["dmask"] & 0x3, 0x3, leave)
        binary = self.loop("%x = OpVectorExtractDynamic %float %texel %i", "", stop="%int_4")
        self.assertEqual(self.instruction(binary)["dmask"], 0x2)

    def test_so_is_a_pointer(self):
        parts = "%part = OpAccessChain %to_float %kept %i", "%x = OpLoad %float %part"
        self.assertEqual(self.instruction(self.loop(*parts))["dmask"] & 0x3, 0x3)
        self.assertEqual(self.instruction(self.loop(*parts, stop="%int_4"))["dmask"], 0x2)


class Flow(spvasm.TestCase):
    def test_a_block_that_nothing_leads_to(self):
        operation, = self.operations(module(f"OpReturn\n%island = OpLabel {SAMPLE}"))
        self.assertEqual((operation["use"], operation["executions"]), ("ruled-out", 0))

    def test_a_function_whose_address_is_taken_may_run_any_number_of_times(self):
        helper = f"""%helper = OpFunction %void None %procedure\n%start = OpLabel
            %own = OpLoad %sampled %albedo\n%at = OpLoad %v4 %position_in
            {SAMPLE.replace("%texture %uv", "%own %at")} OpReturn\nOpFunctionEnd"""
        operation, = self.operations(module(
            "%call = OpFunctionPointerCallINTEL %void %address",
            """%to_code = OpTypePointer CodeSectionINTEL %procedure
            %address = OpConstantFunctionPointerINTEL %to_code %helper""", helper))
        self.assertEqual((operation["use"], operation["executions"]), ("used", None))

    def test_a_merge_block_inside_its_own_loop_changes_no_count(self):
        loop = sketch.LOOP.replace("@", "").format(bound="%int_4", body=SAMPLE)
        for merge in ("%after", "%again", "%body", "%head", "%before"):
            binary = module(loop.replace("OpLoopMerge %after", f"OpLoopMerge {merge}"))
            self.assertEqual(self.operations(binary)[0]["executions"], 4, merge)

    def test_a_loop_with_two_entries_has_no_count(self):
        operation, = self.operations(module(f"""{NEAR} OpBranchConditional %near %a %b
            %a = OpLabel {SAMPLE} OpBranch %b
            %b = OpLabel\nOpBranchConditional %near %a %done\n%done = OpLabel"""))
        self.assertIsNone(operation["executions"])

    def test_a_helper_of_two_stages(self):
        helper = f"""%helper = OpFunction %void None %procedure\n%start = OpLabel
            %own = OpLoad %sampled %albedo\n%at = OpLoad %v4 %position_in
            {SAMPLE.replace("%texture %uv", "%own %at")} OpReturn\nOpFunctionEnd
            %vertex = OpFunction %void None %procedure\n%first = OpLabel
            %again = OpFunctionCall %void %helper\nOpReturn\nOpFunctionEnd"""
        binary = module("%call = OpFunctionCall %void %helper", functions=helper,
                        annotations='OpEntryPoint Vertex %vertex "vertex"')
        operation, = self.operations(binary, "-O1")
        self.assertEqual((operation["instructions"][0]["mnemonic"], remarks(operation)),
                         ("image_sample", ["callers-differ"]))
        operation, = self.operations(binary)
        self.assertEqual(sorted(instance["instructions"][0]["mnemonic"]
                                for instance in operation["instances"]),
                         ["image_sample", "image_sample_lz"])
        self.assertEqual(self.instruction(binary, "--entry", "vertex")["mnemonic"],
                         "image_sample_lz")

    def test_compute_has_derivatives_only_if_it_asks(self):
        def compute(body, mode):
            binary = module(body, annotations=mode)
            return spvasm.patched(binary, "OpEntryPoint", 1, 5)  # GLCompute

        quads = "OpExecutionMode %main DerivativeGroupQuadsNV"
        self.assertEqual(self.instruction(compute(SAMPLE, quads))["mnemonic"], "image_sample")
        self.assertEqual(self.instruction(compute(SAMPLE, ""))["mnemonic"], "image_sample_lz")
        query = "%lods = OpImageQueryLod %v2 %texture %uv"
        refused, = self.operations(compute(query, ""), status=2)
        self.assertIn("needs derivatives", refused["error"])

    def test_only_a_per_pixel_branch_in_a_loop_is_remarked_on(self):
        for built_in, expected in (("SampleId", ["divergent-sample"]), ("ViewIndex", [])):
            body = f"""{NEAR} OpBranchConditional %near %then %merge
                %then = OpLabel {SAMPLE} OpBranch %merge\n%merge = OpLabel"""
            loop = sketch.LOOP.replace("@", "").format(bound="%int_4", body=body)
            binary = module(loop, annotations=f"OpDecorate %limit_in BuiltIn {built_in}")
            self.assertEqual(remarks(self.operations(binary)[0]), expected)

    def test_a_library_runs_what_it_exports(self):
        for linkage, use in (('OpDecorate %main LinkageAttributes "f" Export', "used"),
                             ("", "uncalled")):
            binary = module(annotations=linkage, imports="OpCapability Linkage")
            words = spvasm.words_of(binary)
            at = spvasm.find(words, "OpEntryPoint")
            del words[at:at + (words[at] >> 16)]
            self.assertEqual(self.operations(words.tobytes())[0]["use"], use)


class FromGlsl(spvasm.TestCase):
    HEAD = """#version 450
        #extension GL_EXT_shader_explicit_arithmetic_types : require
        #extension GL_EXT_nonuniform_qualifier : require
        #extension GL_KHR_shader_subgroup_ballot : require
        #extension GL_KHR_shader_subgroup_quad : require
        layout(constant_id = 0) const bool B = false;
        layout(constant_id = 1) const float F = 0.5;
        layout(binding = 0) uniform sampler2D t;
        layout(binding = 1) uniform sampler2D many[8];
        layout(push_constant) uniform P { int n; float f; f16vec2 h; };
        layout(location = 0) in vec2 uv;
        layout(location = 1) flat in uint k;
        layout(location = 0) out vec4 o;"""

    def translate(self, body, helpers="", level="-O2"):
        binary = self.compile_glsl(f"{self.HEAD}\n{helpers}\nvoid main() {{\n{body}\n}}",
                                   flags=("-V", "--target-env", "vulkan1.2"))
        return support.translate(level, binary)[0]["operations"]

    def test_functions_of_constants(self):
        """The locals keep glslang from folding. Each must come to exactly its value."""
        folded = {"sqrt(x)": 2, "log2(x)": 2, "exp2(x)": 16, "fract(x - 5.25)": 0.75,
                  "round(x + 0.6)": 5, "floor(-x - 0.5)": -5, "step(x, 4.0)": 1, "step(x, 3.0)": 0,
                  "fma(x, x, 1.0)": 17, "mix(x, 9.0, 0.0)": 4, "radians(x * 45.0)": 3.14159274,
                  "bitfieldExtract(i, 1, 3)": -2, "bitfieldExtract(uint(i), 1, 3)": 6,
                  "sign(-x)": -1, "sign(i)": 1,
                  "float(any(equal(ivec2(i, 0), ivec2(13))))": 1,
                  "float(all(equal(ivec2(i, 0), ivec2(13))))": 0, "sqrt(x + 1.0)": 2.23606801}
        left = {"round(x + 0.5)": 4, "bitfieldExtract(i, 30, 3)": 0}
        formulas = {**folded, **left}
        samples = "".join(f"o += textureLod(t, uv, float({formula}) - ({value}));\n"
                          for formula, value in formulas.items())
        operations = self.translate(f"float x = 4.0; int i = 13; o = vec4(0);\n{samples}")
        self.assertEqual([operation["instructions"][0]["mnemonic"] for operation in operations],
                         ["image_sample_lz"] * len(folded) + ["image_sample_l"] * len(left))

    def test_loops_with_a_ceiling(self):
        helper = "void taps(int count) { for (int i = 0; i < count; i++) o += texture(t, uv * i); }"
        loops = {"for (int i = 0; i < (n > 0 ? 4 : 16); i++)": 16,
                 "for (int i = 0; i < (n < 0 ? -1 : min(n, 5)); i++)": 5,
                 "for (uint i = 0; i < (n > 0 ? 3u : 0x80000000u); i += 0x40000000u)": 2,
                 "for (float i = 0; i < min(f, 8.0); i++)": 8,
                 "for (float i = 0; i <= clamp(f, 1.0, 8.0); i += 0.5)": 17,
                 "float j = 0; while (j < 8.0) if (uv.x > j) { j++; continue; } else j++,": 8,
                 "for (int i = 0; i < (n < 0 ? 4 : n); i++)": None,
                 "for (int i = 0; i != (n > 0 ? 4 : 16); i++)": 16,
                 "for (int i = 20; i > (n > 0 ? 4 : 16); i--)": 16,
                 "for (float i = 0; i < max(f, 8.0); i++)": None}
        body = "".join(f"{loop} o += texture(t, o.xy);\n" for loop in loops)
        operations = self.translate(body + "taps(3); taps(5);", helper)
        self.assertEqual([operation["executions"] for operation in operations],
                         [*loops.values(), 3 + 5])

    def test_a_bound_that_an_earlier_loop_computes(self):
        loops = {"for (int i = 0; i < n; i++) m = clamp(m + int(k), 1, 8);": 8,
                 "for (int i = 0; i < n; i++) m = uv.x > i ? 2 : 9;": 9,
                 "for (int i = 0; i < 40; i++) m = min(m * 2, 20);": 20,
                 "for (int i = 0; i < min(n, 3); i++) m *= 2;": 32,
                 "for (int i = 0; i < n; i++) m *= 2;": None}
        operations = self.translate("int m;" + "".join(
            f"m = 4; {loop} for (int j = 0; j < m; j++) o += texture(t, o.xy);\n"
            for loop in loops))
        self.assertEqual([operation["executions"] for operation in operations], [*loops.values()])

    def test_a_counter_whose_first_step_is_its_smallest_is_unrolled(self):
        loops = {"for (int i = 0; pow(float(i), 2.0) < 50.0; i++)": 8,
                 "for (int i = 0; i < 256; i = 2 * i + 1)": 9,
                 "for (int i = 0, j = 0; i < 140; i += int[](4, 4, 4, 32, 32, 64)[j++])": 6,
                 "for (int i = 0; i < 40; i += i > 3 ? 9 : 1)": 8}
        for loop, count in loops.items():
            operation, = self.translate(f"{loop} o += textureLod(t, o.xy, i);")
            self.assertEqual([(one["instructions"][0]["mnemonic"], one["executions"])
                              for one in operation["instances"]],
                             [("image_sample_lz", 1), ("image_sample_l", count - 1)], loop)

    def test_a_deep_nest_of_loops_that_specialization_constants_end(self):
        nest = "".join(f"for (int {i} = 0; {i} < int(F * 6); {i}++) " for i in "abcdeg")
        operation, = self.translate(nest + "o += textureLod(t, o.xy, 0);")
        self.assertEqual((operation["executions"], remarks(operation)), (3**6, []))

    def test_a_specialization_constant_that_ends_a_loop_under_a_branch(self):
        late, each = self.translate("""for (int i = 0; i < 6; i++) {
            if (i >= 2) { if (!B) break; }
            if (i == 4) o += texture(t, uv);
            o += textureLod(t, o.xy, i); }""")
        self.assertEqual((late["use"], each["executions"], each["variant_executions"]),
                         ("specialized-out", 2, 6))

    def test_a_long_delay_line_changes_only_what_it_writes(self):
        shift = "".join(f"d[{i + 1}] = d[{i}];" for i in reversed(range(30)))
        operation, = self.translate(f"""float lod = 0, d[31]; int c = 1;
            for (int i = 0; i < 31; i++) d[i] = 0;
            for (int i = 0; i < n; i++) {{ {shift} d[0] = textureLod(t, uv * i, lod)[c]; }}
            o = vec4(d[30]);""")
        instruction, = operation["instructions"]
        self.assertEqual((instruction["mnemonic"], instruction["dmask"]), ("image_sample_lz", 0x2))

    def test_equal_derivatives_on_different_ways_are_judged_apart(self):
        for body, expected in [
                ("if (n > 0) o = textureLod(t, uv, D); else if (uv.y < 0.5) o.x = D;", []),
                ("if (uv.y < 0.5) o.x = D; o += textureLod(t, uv, D);", []),
                ("if (uv.y < 0.5) o = textureLod(t, uv, D); o.x += D;", ["divergent-derivatives"]),
                ("""if (n > 0) { vec2 x = dFdx(uv), y = dFdy(uv); if (uv.x > 0.5) discard;
                    o = textureGrad(t, uv, x, y); } else o = vec4(dFdx(uv), dFdy(uv));""", [])]:
            operation, = self.translate(body, "#define D dFdx(uv.x * 2)")
            self.assertEqual(remarks(operation), expected, body)

    def test_only_the_globals_of_a_call_that_is_not_inlined_are_lost(self):
        calls = "".join(f"void f{i + 1}() {{ f{i}(); f{i}(); }}\n" for i in range(30))
        kept, lost, _ = self.translate(
            """f30(); for (int i = 0; i < kept; i++) o += texture(t, o.xy);
            for (int i = 0; i < lost; i++) o += texture(t, o.xy);""",
            f"int kept = 3, lost = 3; void f0() {{ lost++; o += texture(t, o.xy); }}\n{calls}")
        self.assertEqual((kept["executions"], lost["executions"]), (3, None))

    def test_samples_that_only_look_alike(self):
        for body in ["vec4 u = unpackUnorm4x8(k); vec2 a = u.xy, b = u.zw;",
                     "vec2 a = unpackHalf2x16(k), b = a.yx;",
                     "vec2 a = vec2(0); a[n] = 0.01; vec2 b = a.yx;"]:
            _, second = self.translate(body + "o = texture(t, a) + texture(t, b);")
            self.assertEqual(remarks(second), [], body)

    def test_a_width_that_rests_on_a_specialization_constant(self):
        halved = "vec4 c = texture(t, uv); o = vec4(f16vec4(c) * 2.hf);"
        for body, flag, specialized in [
                (halved, "d16", False), (halved + "if (B) o += c;", "d16", True),
                ("o = texture(t, vec2(h));", "a16", False),
                ("vec2 p = vec2(h); if (B) p = uv; o = texture(t, p);", "a16", True),
                ("o = texture(t, vec2(h.x, F));", "a16", True)]:
            operation, = self.translate(body)
            self.assertEqual((operation["instructions"][0][flag], operation["specialized"]),
                             (True, specialized), body)

    def test_a_loop_that_a_specialization_constant_empties_counts_among_variants(self):
        operation, = self.translate("for (int i = 0; i < min(n, int(B)); i++) o += texture(t, uv);")
        self.assertEqual((operation["executions"], operation["variant_executions"]), (0, 1))

    def test_only_some_subgroup_operations_make_an_index_uniform(self):
        for function, waterfall in (("subgroupBroadcastFirst", False),
                                    ("subgroupQuadSwapHorizontal", True)):
            operation, = self.translate(f"o = texture(many[{function}(nonuniformEXT(k))], uv);")
            self.assertEqual(operation["waterfall"], waterfall)

    def test_statistics_leave_out_what_a_specialization_constant_rules_out(self):
        binary = self.compile_glsl(self.HEAD + """
            void tap(int i) { o += texture(t, uv * i); }
            void main() {
                for (int i = 0; i < n; i++) tap(i);
                if (B) for (int i = 0; i < 100; i++) tap(i);
            }""")
        self.assertNotIn("100+1?", self.spv2mimg("--emit=stats", binary).stdout)
        self.assertIn("100+1?", self.spv2mimg("--emit=stats", "--spec=0=true", binary).stdout)
