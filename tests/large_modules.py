"""Small descriptions of shaders that are huge once their calls and loops are expanded."""

import sketch
import spvasm

DECLARATIONS = """
%to_int = OpTypePointer Function %int
%to_v4 = OpTypePointer Function %v4
%of_v2 = OpTypeFunction %v4 %v2
%of_int = OpTypeFunction %int %int
%of_texture = OpTypeFunction %v4 %to_texture %v2
%float_2 = OpConstant %float 2
%int_32 = OpConstant %int 32
"""

# Two calls that expansion tells apart: one reads red at level 0, the other green at some level.
ORDINARY_CALLS = """
%red_call = OpFunctionCall %float %ordinary %float_0 %int_0
%green_call = OpFunctionCall %float %ordinary %u %int_1
%both = OpCompositeConstruct %v4 %red_call %green_call %u %u
"""
ORDINARY_HELPER = """
%ordinary = OpFunction %float None %of_level
%level = OpFunctionParameter %float
%channel = OpFunctionParameter %int
%ordinary_start = OpLabel
%ordinary_texture = OpLoad %sampled %albedo
%ordinary_at = OpLoad %v4 %position_in
%ordinary_texel = OpImageSampleExplicitLod %v4 %ordinary_texture %ordinary_at Lod %level
%ordinary_part = OpVectorExtractDynamic %float %ordinary_texel %channel
OpReturnValue %ordinary_part
OpFunctionEnd
"""


def module(body, functions="", declarations="", ordinary=""):
    """The body makes %result. `ordinary` puts ORDINARY_CALLS "before" or "after" it.

    The ordinary helper's operation is the module's last.
    """
    calls = {ordinary: ORDINARY_CALLS}
    store = "%total = OpFAdd %v4 %result %both" if ordinary else "%total = OpCopyObject %v4 %result"
    return spvasm.module(
        f"{calls.get('before', '')}{body}\n{calls.get('after', '')}{store}\nOpStore %colour %total",
        f"{DECLARATIONS}%of_level = OpTypeFunction %float %float %int\n{declarations}",
        functions + ORDINARY_HELPER * bool(ordinary))


def function(name, body):
    """From the vec2 %at to the vec4 %value. An @ in the body stands for the function's name."""
    return f"""%@ = OpFunction %v4 None %of_v2\n%at@ = OpFunctionParameter %v2\n%start@ = OpLabel
        {body}\nOpReturnValue %value@\nOpFunctionEnd\n""".replace("@", name)


def two_calls(first, second):
    return f"""%other@ = OpVectorTimesScalar %v2 %at@ %float_2
        %moved@ = OpFAdd %v2 %other@ %at@
        %left@ = OpFunctionCall %v4 %{first} %other@
        %right@ = OpFunctionCall %v4 %{second} %moved@
        %value@ = OpFAdd %v4 %left@ %right@"""


LEAF = "%own@ = OpLoad %sampled %albedo\n%value@ = OpImageSampleImplicitLod %v4 %own@ %at@"
CALL_ROOT = "%result = OpFunctionCall %v4 %f0 %uv"


def call_tree(depth, **more):
    """Each function calls the next twice."""
    functions = [function(f"f{i}", two_calls(f"f{i + 1}", f"f{i + 1}")) for i in range(depth)]
    return module(CALL_ROOT, "".join(functions) + function(f"f{depth}", LEAF), **more)


def call_diamonds(depth, **more):
    """Each function calls two others, which both call the next."""
    functions = []
    for i in range(depth):
        functions.append(function(f"f{i}", two_calls(f"a{i}", f"b{i}")))
        functions += [function(side + str(i), f"%value@ = OpFunctionCall %v4 %f{i + 1} %at@")
                      for side in "ab"]
    return module(CALL_ROOT, "".join(functions) + function(f"f{depth}", LEAF), **more)


def computing_tree(depth, **more):
    """A tree without image operations makes the coordinate of main's one sample."""
    functions = [function(f"f{i}", two_calls(f"f{i + 1}", f"f{i + 1}")) for i in range(depth)]
    functions.append(function(f"f{depth}", "%value@ = OpCompositeConstruct %v4 %at@ %at@"))
    return module("""%computed = OpFunctionCall %v4 %f0 %uv
        %result = OpImageSampleImplicitLod %v4 %texture %computed""", "".join(functions), **more)


def call_chain(depth, **more):
    functions = [function(f"f{i}", f"%value@ = OpFunctionCall %v4 %f{i + 1} %at@")
                 for i in range(depth)]
    return module(CALL_ROOT, "".join(functions) + function(f"f{depth}", LEAF), **more)


def accumulating(body):
    """main calls a function whose body adds samples to %sum, with the counter %counter at hand."""
    return f"""%f0 = OpFunction %v4 None %of_v2\n%at = OpFunctionParameter %v2\n%start = OpLabel
        %sum = OpVariable %to_v4 Function\n%counter = OpVariable %to_int Function
        %seed = OpLoad %v4 %position_in\nOpStore %sum %seed\nOpStore %counter %int_0
        %varying = OpLoad %int %limit_in\n%own = OpLoad %sampled %albedo
        {body.replace("@", "")}
        %value = OpLoad %v4 %sum\nOpReturnValue %value\nOpFunctionEnd\n"""


DEPENDENT_SAMPLE = """%old@ = OpLoad %v4 %sum
    %texel@ = OpImageSampleImplicitLod %v4 %own %old@
    %new@ = OpFAdd %v4 %old@ %texel@\nOpStore %sum %new@"""


def loop_nest(depth, bound, **more):
    opening, closing = sketch.LOOP.format(bound=bound, body="|").split("|")
    lines = [*(opening.replace("@", f"_{i}") for i in range(depth)), DEPENDENT_SAMPLE,
             *(closing.replace("@", f"_{i}") for i in reversed(range(depth)))]
    return module(CALL_ROOT, accumulating("".join(lines)), **more)


def loops_in_a_row(count, **more):
    loop = sketch.LOOP.format(bound="%int_32", body=DEPENDENT_SAMPLE)
    return module(CALL_ROOT, accumulating("".join(loop.replace("@", f"_{i}")
                                                  for i in range(count))), **more)


def loop_with_jumps(count, target, bound, **more):
    """for (i = 0; i < bound; i++) { sum += sample; if (sum.x > k) break or continue; ... }"""
    jumps = "".join(f"""%read{k} = OpLoad %v4 %sum\n%grown{k} = OpFAdd %v4 %read{k} %seed
        OpStore %sum %grown{k}\n%x{k} = OpCompositeExtract %float %grown{k} 0
        %if{k} = OpFOrdGreaterThan %bool %x{k} %float_2
        OpSelectionMerge %else{k} None\nOpBranchConditional %if{k} %then{k} %else{k}
        %then{k} = OpLabel\nOpBranch %{target}\n%else{k} = OpLabel\n""" for k in range(count))
    return module(CALL_ROOT, accumulating(f"""OpBranch %head
        %head = OpLabel\nOpLoopMerge %break %continue None\nOpBranch %test
        %test = OpLabel\n%i = OpLoad %int %counter\n%more = OpSLessThan %bool %i {bound}
        OpBranchConditional %more %body %break
        %body = OpLabel\n{DEPENDENT_SAMPLE}\n{jumps}OpBranch %continue
        %continue = OpLabel\n%last = OpLoad %int %counter\n%next = OpIAdd %int %last %int_1
        OpStore %counter %next\nOpBranch %head\n%break = OpLabel"""), **more)


def texture_function(name, body):
    """Like function(), with the texture %map before %at."""
    return function(name, body).replace(
        "%of_v2\n", f"%of_texture\n%map{name} = OpFunctionParameter %to_texture\n")


def with_textures(count, functions, **more):
    """main passes each of `count` textures to %f0."""
    body = "%sum0 = OpCopyObject %v4 %position\n" + "".join(
        f"%call{i} = OpFunctionCall %v4 %f0 %texture{i} %uv\n"
        f"%sum{i + 1} = OpFAdd %v4 %sum{i} %call{i}\n" for i in range(count))
    variables = "".join(f"%texture{i} = OpVariable %to_texture UniformConstant\n"
                        for i in range(count))
    return module(f"{body}%result = OpCopyObject %v4 %sum{count}", functions, variables, **more)


def textures_down_calls(count, **more):
    functions = [texture_function(f"f{i}", f"%value@ = OpFunctionCall %v4 %f{i + 1} %map@ %at@")
                 for i in range(count)]
    functions.append(texture_function(f"f{count}", LEAF.replace("%albedo", "%map@")))
    return with_textures(count, "".join(functions), **more)


def wide_helper(count, **more):
    """A helper of `count` dependent samples, called with as many textures."""
    samples = "".join(f"%step{i + 1} = OpImageSampleImplicitLod %v4 %own %step{i}\n"
                      for i in range(count))
    helper = texture_function("f0", f"""%own = OpLoad %sampled %map@
        %step0 = OpCopyObject %v2 %at@\n{samples}%value@ = OpCopyObject %v4 %step{count}""")
    return with_textures(count, helper, **more)
