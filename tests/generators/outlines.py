"""Shaders as trees whose cost is known, and which can be written as GLSL in many ways.

What a node does is in its fields. How it is written is in its `style`, which changes no cost.
"""

import collections
import dataclasses
from typing import NamedTuple

LETTERS = "xyzw"
MEASURES = ("instructions", "address_dwords", "data_dwords", "waterfall_loops")
# (the loop's head, its fewest iterations, its most). N is a uniform, and L the loop's limit.
RUN_TIME_LOOPS = [
    ("for (int {i} = 0; {i} < clamp({n}, 1, {L}); {i}++)", lambda L: 1, lambda L: L),
    ("for (int {i} = 0; {i} < min({n}, {L}); {i}++)", lambda L: 0, lambda L: L),
    ("for (int r = clamp({n}, 0, {L}), {i} = -r; {i} <= r; {i}++)", lambda L: 1,
     lambda L: 2 * L + 1),
    ("for (int {i} = 2 * min(max({n}, 0), {L}); {i} > 0; {i} -= 2)", lambda L: 0, lambda L: L)]
CONSTANT_LOOPS = [
    "for (int {i} = 0; {i} < {count}; {i}++) {{\n{body}\n}}",
    "for (int {i} = {count} - 1; {i} >= 0; {i}--) {{\n{body}\n}}",
    "{{ int {i} = 0; do {{\n{body}\n}} while (++{i} != {count}); }}",
    "for (float f = 0.0; f < {count}.0; f += 1.0) {{ int {i} = int(f);\n{body}\n}}"]
# (the definition, a call). The counters of the loops around the call are its other parameters.
HELPERS = [
    ("void {name}({parameters}inout vec4 sum) {{\n{body}\n}}", "{name}({arguments}sum);"),
    ("vec4 {name}({parameters}vec4 sum) {{\n{body}\nreturn sum;\n}}",
     "sum = {name}({arguments}sum);"),
    ("void {name}({parameters}int unused) {{\nvec4 sum = carried;\n{body}\ncarried = sum;\n}}",
     "carried = sum; {name}({arguments}0); sum = carried;")]
INDICES = {"uniform": "params.n.w & 3", "nonuniform": "nonuniformEXT(lane & 3)",
           "undecorated": "lane & 3"}
PREAMBLE = """#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform sampler2D map0;
layout(binding = 1) uniform sampler2D map1;
layout(binding = 2) uniform sampler2D map2;
layout(binding = 3) uniform sampler2D maps[4];
layout(push_constant) uniform Params { ivec4 n; int flags; float lod; } params;
layout(location = 0) in vec2 uv;
layout(location = 1) flat in int lane;
layout(location = 0) out vec4 result;
vec4 carried;
vec4 get(sampler2D map, vec2 at) { return texture(map, at); }
vec4 get(sampler2D map, vec2 at, float lod) { return textureLod(map, at, lod); }
"""


class Cost(NamedTuple):
    """The paths have a number for each of MEASURES. The tally counts every instruction."""
    shortest: tuple = (0,) * len(MEASURES)
    longest: tuple = (0,) * len(MEASURES)
    tally: collections.Counter = collections.Counter()


def total(costs):
    costs = [Cost(), *costs]
    return Cost(tuple(map(sum, zip(*[cost.shortest for cost in costs]))),
                tuple(map(sum, zip(*[cost.longest for cost in costs]))),
                sum((cost.tally for cost in costs), collections.Counter()))


@dataclasses.dataclass
class Style:
    helper: int = None      # the node is a function of its own, as this row of HELPERS
    variant: int = 0        # which of its ways the node is written in


class Counter(NamedTuple):
    text: str
    constant: bool


@dataclasses.dataclass
class Node:
    key: int    # no two nodes have the same, so no two sample the same place
    style: Style


@dataclasses.dataclass
class Tap(Node):
    """A sample. Its variants are: plain, through a getter, one for each channel, and both."""
    image: str      # a variable, or one of INDICES into the array
    channels: str   # or "counter", for the one that the innermost constant loop's counter names
    lod: str        # "implicit", "zero", "counter" or "uniform"
    VARIANTS = 4

    def cost(self, values):
        return total(map(self.cost_in_iteration, values))

    def cost_in_iteration(self, counter):
        channels = LETTERS[counter % 4] if self.channels == "counter" else self.channels
        has_lod = self.lod == "uniform" or (self.lod == "counter" and counter != 0)
        suffix = "" if self.lod == "implicit" else "_l" if has_lod else "_lz"
        dmask = sum(1 << LETTERS.index(letter) for letter in channels)
        path = (1, 2 + has_lod, len(channels), int(self.image == "nonuniform"))
        return Cost(path, path, collections.Counter([f"image_sample{suffix} dmask:{dmask:#x}"]))

    def glsl(self, writer, counters):
        row = "0"
        for counter in counters:
            row = f"({row} * 16 + {counter.text})"
        counter = next((one.text for one in reversed(counters) if one.constant), "0")
        lod = {"implicit": "", "zero": ", 0.0", "counter": f", float({counter})",
               "uniform": ", params.lod"}[self.lod]
        through_getter, split = self.style.variant & 1, self.style.variant & 2
        function, image = "textureLod" if lod else "texture", self.image
        if image in INDICES:    # A getter would lose the NonUniform decoration.
            image = f"maps[{INDICES[image]}]"
        elif through_getter:
            function = "get"
        texel = f"{function}({image}, uv + vec2({self.key}, {row}){lod})"
        if self.channels == "counter":
            return f"sum.x += {texel}[{counter} % 4];"
        return " ".join(f"sum.{part} += {texel}.{part};"
                        for part in (self.channels if split else [self.channels]))


@dataclasses.dataclass
class Repeat(Node):
    """A constant loop. Variant 0 is unrolled, and the others are CONSTANT_LOOPS."""
    body: list
    count: int
    skipped: int    # an iteration that does nothing; it may be past the last
    VARIANTS = 1 + len(CONSTANT_LOOPS)

    def cost(self, values):
        own = [i for i in range(self.count) if i != self.skipped]
        return total([cost_of(self.body, own)] * len(values))

    def glsl(self, writer, counters):
        if self.style.variant == 0:
            return "\n".join(writer.block(self.body, [*counters, Counter(str(i), True)])
                             for i in range(self.count) if i != self.skipped)
        i = f"i{len(counters)}"
        body = writer.block(self.body, [*counters, Counter(i, True)])
        if self.skipped < self.count:
            body = f"if ({i} != {self.skipped}) {{\n{body}\n}}"
        return CONSTANT_LOOPS[self.style.variant - 1].format(i=i, count=self.count, body=body)


@dataclasses.dataclass
class Loop(Node):
    """A loop whose count a uniform sets, within bounds."""
    body: list
    row: int    # of RUN_TIME_LOOPS
    limit: int
    VARIANTS = 1

    def cost(self, values):
        _, fewest, most = RUN_TIME_LOOPS[self.row]
        body = cost_of(self.body, values)
        return total([body] * most(self.limit))._replace(
            shortest=total([body] * fewest(self.limit)).shortest)

    def glsl(self, writer, counters):
        i = f"i{len(counters)}"
        head = RUN_TIME_LOOPS[self.row][0].format(i=i, n=f"params.n[{self.key % 3}]", L=self.limit)
        return f"{head} {{\n{writer.block(self.body, [*counters, Counter(i, False)])}\n}}"


@dataclasses.dataclass
class Branch(Node):
    """Its variants are: if and else, the same with the test negated, and an early return."""
    body: list
    otherwise: list
    divergent: bool
    VARIANTS = 3

    def cost(self, values):
        sides = cost_of(self.body, values), cost_of(self.otherwise, values)
        both = total(sides)
        longest = tuple(map(max, *[side.longest for side in sides]))
        return Cost(tuple(map(min, *[side.shortest for side in sides])),
                    both.longest if self.divergent else longest, both.tally)

    def glsl(self, writer, counters):
        if self.style.variant == 2:
            return writer.call(("early", self.key), HELPERS[0], counters, self.with_early_return)
        body, otherwise = (writer.block(side, counters) for side in (self.body, self.otherwise))
        if self.style.variant == 1:
            return f"if (!{self.condition()}) {{\n{otherwise}\n}} else {{\n{body}\n}}"
        return f"if {self.condition()} {{\n{body}\n}} else {{\n{otherwise}\n}}"

    def with_early_return(self, writer, counters):
        return (f"if {self.condition()} {{\n{writer.block(self.body, counters)}\nreturn;\n}}\n"
                + writer.block(self.otherwise, counters))

    def bit(self):
        return self.key % 31

    def condition(self):
        return f"(({'lane' if self.divergent else 'params.flags'} >> {self.bit()} & 1) != 0)"


def cost_of(block, values=(0,)):
    """For all values of the innermost constant loop's counter. A branch goes one way in all."""
    return total(node.cost(values) for node in block)


class Writer:
    def __init__(self):
        self.helpers = {}   # definitions by name, each after those that it calls

    def call(self, identity, helper, counters, write_body):
        """All the copies that unrolling makes of a node share one helper."""
        name = "{}{}".format(*identity)
        parameters = [Counter(f"i{depth}", one.constant) for depth, one in enumerate(counters)]
        self.helpers.setdefault(name, helper[0].format(
            name=name, parameters="".join(f"int {one.text}, " for one in parameters),
            body=write_body(self, parameters)))
        return helper[1].format(name=name, arguments="".join(f"{one.text}, " for one in counters))

    def block(self, nodes, counters):
        return "\n".join(
            node.glsl(self, counters) if node.style.helper is None
            else self.call(("part", node.key), HELPERS[node.style.helper], counters, node.glsl)
            for node in nodes)


def glsl(block):
    writer = Writer()
    main = f"void main() {{\nvec4 sum = vec4(0);\n{writer.block(block, [])}\nresult = sum;\n}}\n"
    return "\n".join([PREAMBLE, *writer.helpers.values(), main])
