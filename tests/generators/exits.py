"""Shaders that leave their branches, loops and helpers early, in every way that GLSL has."""

import itertools

PREAMBLE = """#version 450
layout(binding = 0) uniform sampler2D map;
layout(push_constant) uniform Params { int flags; int n; } params;
layout(location = 0) flat in int lane;
layout(location = 0) out vec4 result;
int state = 0;
bool flag = false;
"""


class Writer:
    """No two samples of a lane have the same address, so a wave runs one for each address."""

    def __init__(self, rng):
        self.rng, self.keys, self.helpers = rng, itertools.count(1), []

    def tap(self, row):
        return f"result += textureLod(map, vec2({next(self.keys)}, {row}), 0.0);"

    def bits(self):
        source = self.rng.choice(("params.flags", "params.flags", "lane", "state"))
        return f"({source} >> {self.rng.randrange(1 if source == 'state' else 30)})"

    def condition(self):
        """Many test the same few values, so that one rules out another."""
        pick = self.rng.choice
        subject = pick(("params.n", "params.n", "uint(params.n - 1)", "float(params.n)", "lane"))
        comparison = f"{subject} {pick(('==', '!=', '<', '>='))} {pick(('1', '2', 'state'))}"
        if self.rng.random() < 0.15:
            return f"({self.condition()} {pick(('&&', '||'))} {self.condition()})"
        return pick([f"({self.bits()} & 1) != 0"] * 4 + [comparison] * 2 + ["flag", "!flag"])

    def block(self, depth, row, loops):
        """`loops` has, for each loop around it, whether that stays rolled."""
        kinds = [self.sample] * 3 + [self.assignment, self.exit, self.exit]
        kinds += [self.branch, self.branch, self.switch, self.loop, self.call] * (depth > 0)
        return " ".join(self.rng.choice(kinds)(depth - 1, row, loops)
                        for _ in range(self.rng.randint(1, 3)))

    def sample(self, depth, row, loops):
        return self.tap(row)

    def assignment(self, depth, row, loops):
        return self.rng.choice((f"state = params.flags >> {self.rng.randrange(30)};",
                                f"flag = {self.condition()};"))

    def exit(self, depth, row, loops):
        """What is on the way out of a rolled loop counts once, though a wave may run it often."""
        how = self.rng.choice(["return"] * 3 + ["discard"] + ["break", "continue"] * 2 * len(loops))
        last = self.tap(row) if how != "discard" and not any(loops) else ""
        return f"if ({self.condition()}) {{ {last} {how}; }}"

    def branch(self, depth, row, loops):
        return (f"if ({self.condition()}) {{ {self.block(depth, row, loops)} }} "
                f"else {{ {self.block(depth, row, loops)} }}")

    def switch(self, depth, row, loops):
        cases = [f"{label}: {self.block(depth, row, loops)} {self.rng.choice(('break;', ''))}"
                 for label in ("case 0", "case 1", "default")]
        return f"switch ({self.rng.choice((self.bits(), 'params.n'))} & 3) {{ {' '.join(cases)} }}"

    def loop(self, depth, row, loops):
        i, rolled = f"i{next(self.keys)}", self.rng.random() < 0.5
        bound = f"clamp({self.rng.choice(('params.n', 'lane'))}, 1, 3)" if rolled else "3"
        body = self.block(depth, f"({row} * 4 + {i})", [*loops, rolled])
        return f"for (int {i} = 0; {i} < {bound}; {i}++) {{ state += {i}; {body} }}"

    def call(self, depth, row, loops):
        body, name = self.block(depth, "row", []), f"helper{next(self.keys)}"
        self.helpers.append(f"void {name}(int row) {{ {body} }}")
        return f"{name}({row});"


def glsl(rng):
    writer = Writer(rng)
    body = " ".join(writer.block(3, "0", []) for _ in range(2))
    return "\n".join([PREAMBLE, *writer.helpers, f"void main() {{ result = vec4(0); {body} }}\n"])
