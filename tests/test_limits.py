"""Modules at and past the stated limits, and nesting of any depth."""

import large_modules
import spvasm
from spvasm import BOUND, PLAIN_SAMPLE, SAMPLE, module, patched, remarks

MAX_BOUND = 1 << 24
DEPTH = 20_000  # far more than a stack of 1 MiB could recurse through


def wide_struct(scalars):
    return f"%wide = OpTypeStruct {'%float ' * scalars}\n%to_wide = OpTypePointer Function %wide"


def many_phis(variables, branches):
    """Each of nested branches must merge every scalar of every variable. Only red is used."""
    lines = [f"%local{i} = OpVariable %to_wide Function" for i in range(variables)]
    lines += ["%texel = OpImageSampleImplicitLod %v4 %texture %uv",
              "%red = OpCompositeExtract %float %texel 0",
              "%near = OpSLessThan %bool %limit %int_4"]
    lines += [f"OpBranchConditional %near %in{i} %out{i}\n%in{i} = OpLabel"
              for i in range(branches)]
    lines += [f"OpStore %local{i} %zeros" for i in range(variables)]
    lines += [f"OpBranch %out{i}\n%out{i} = OpLabel" for i in reversed(range(branches))]
    lines += [f"%read{i} = OpLoad %wide %local{i}" for i in range(variables)]
    lines += ["%grey = OpCompositeConstruct %v4 %red %red %red %red", "OpStore %colour %grey"]
    return module("\n".join(lines), wide_struct(256) + "\n%zeros = OpConstantNull %wide")


def many_branches_back(count):
    """Each loop is around all later ones, so that each block's frontier holds most others."""
    lines = [SAMPLE, "%near = OpSLessThan %bool %limit %int_4"]
    lines += [f"OpBranch %head{i}\n%head{i} = OpLabel" for i in range(count)]
    lines += [f"OpBranchConditional %near %head{i} %after{i}\n%after{i} = OpLabel"
              for i in reversed(range(count))]
    return module("\n".join(lines))


class IdBound(spvasm.TestCase):
    def test_at_the_limit(self):
        binary = patched(module(), None, BOUND, MAX_BOUND)
        self.assertEqual(self.instruction(binary)["text"], PLAIN_SAMPLE)

    def test_past_the_limit(self):
        for bound in (MAX_BOUND + 1, 0xffffffff):
            error = self.read(patched(module(), None, BOUND, bound), status=2)["error"]
            self.assertIn(f"the id bound {bound} is over the limit of {MAX_BOUND}", error)


class Work(spvasm.TestCase):
    def test_within_the_limit_there_is_no_remark(self):
        operation, = self.operations(many_phis(2, 100))
        self.assertEqual((operation["instructions"][0]["dmask"], remarks(operation)), (1, []))

    def test_past_the_limit_a_coarse_analysis_says_so(self):
        operation, = self.operations(many_phis(100, 1000))
        self.assertEqual((operation["instructions"][0]["dmask"], remarks(operation)),
                         (1, ["analysis-limited"]))

    def test_what_even_that_cannot_do_is_refused(self):
        binary = large_modules.loop_nest(20_000, "%varying")
        self.assertIn("too intricate", self.read(binary, status=2)["error"])

    def test_loops_around_loops_are_within_its_reach(self):
        operation, = self.operations(many_branches_back(4000))
        self.assertEqual((operation["executions"], remarks(operation)), (1, ["analysis-limited"]))

    def test_a_value_of_too_many_scalars_is_all_used(self):
        for scalars, dmask in (1024, 0x1), (1025, 0x3):
            body = f"""%texel = OpImageSampleImplicitLod %v4 %texture %uv
                %red = OpCompositeExtract %float %texel 0
                %green = OpCompositeExtract %float %texel 1
                %all = OpCompositeConstruct %wide %red {'%green ' * (scalars - 1)}
                %first = OpCompositeExtract %float %all 0
                %grey = OpCompositeConstruct %v4 %first %first %first %first
                OpStore %colour %grey"""
            instruction = self.instruction(module(body, wide_struct(scalars)))
            self.assertEqual(instruction["dmask"], dmask, scalars)


class Nesting(spvasm.TestCase):
    def operation(self, binary):
        """The second file goes to a thread of its own, whose stack is small."""
        first, second = (entry["operations"] for entry in self.read_all([binary] * 2, status=0))
        self.assertEqual(first, second)
        self.assertEqual(first[0]["instructions"][0]["text"], PLAIN_SAMPLE)
        self.assertEqual(remarks(first[0]), [])
        return first[0]

    def test_branches(self):
        lines = ["%near = OpSLessThan %bool %limit %int_4"]
        lines += [f"OpBranchConditional %near %in{i} %out{i}\n%in{i} = OpLabel"
                  for i in range(DEPTH)]
        lines += [SAMPLE, *(f"OpBranch %out{i}\n%out{i} = OpLabel" for i in reversed(range(DEPTH)))]
        operation = self.operation(module("\n".join(lines)))
        self.assertEqual((operation["executions"], operation["under_branch"]), (1, True))

    def test_types(self):
        types = "%t0 = OpTypeStruct %v4\n" + "\n".join(
            f"%t{i + 1} = OpTypeStruct %t{i}" for i in range(DEPTH))
        body = ["%texel = OpImageSampleImplicitLod %v4 %texture %uv",
                "%s0 = OpCompositeConstruct %t0 %texel",
                *(f"%s{i + 1} = OpCompositeConstruct %t{i + 1} %s{i}" for i in range(DEPTH)),
                f"%inner = OpCompositeExtract %v4 %s{DEPTH} {'0 ' * (DEPTH + 1)}",
                "OpStore %colour %inner"]
        self.operation(module("\n".join(body), types))

    def test_calls(self):
        def function(i, body):
            return f"%f{i} = OpFunction %void None %procedure\n%start{i} = OpLabel\n{body}\n" \
                   "OpReturn\nOpFunctionEnd\n"
        functions = [function(i, f"%call{i} = OpFunctionCall %void %f{i + 1}")
                     for i in range(DEPTH)]
        functions.append(function(DEPTH, """%own = OpLoad %sampled %albedo
            %at = OpLoad %v4 %position_in
            %texel = OpImageSampleImplicitLod %v4 %own %at
            OpStore %colour %texel"""))
        binary = module("%call = OpFunctionCall %void %f0", functions="".join(functions))
        self.assertEqual(self.operation(binary)["executions"], 1)

    def test_formulas(self):
        lines = ["%x0 = OpCopyObject %v2 %uv",
                 *(f"%x{i + 1} = OpFAdd %v2 %x{i} %uv" for i in range(DEPTH)),
                 SAMPLE.replace("%uv", f"%x{DEPTH}"),
                 f"%again = OpImageSampleImplicitLod %v4 %texture %x{DEPTH}",
                 "%sum = OpFAdd %v4 %texel %again\nOpStore %colour %sum"]
        _, second = self.operations(module("\n".join(lines)))
        self.assertEqual(remarks(second), ["duplicate-sample"])
