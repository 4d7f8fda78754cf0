"""Loops whose trips, exits and addresses rest on integers that the loops themselves change.

They put the walk's guesses to the test: that a loop unrolls, and that a rolled one leaves a
variable alone. Every integer stays between 0 and 7.
"""

CONTROLS = ("", "", "", "[[unroll]]", "[[dont_unroll]]")
LOCALS = "int a = {}, b = {}, c = 0, table[4] = int[](0, 1, 2, {}); vec4 held = vec4(0);"


class Function:
    def __init__(self, program, shared, helpers, parameters=()):
        self.program, self.rng, self.helpers = program, program.rng, helpers
        self.maps, self.constant, static = shared
        self.variables = ["a", "a", "b", "c", static, *parameters]
        self.is_helper = bool(parameters)
        self.counters = []

    def pick(self, *options):
        chosen = self.rng.choice(options)
        return chosen() if callable(chosen) else chosen

    def start(self):
        return self.pick("0", "1", "2", "3", "choice.x", self.constant, "(params.taps & 7)")

    def atom(self):
        return self.pick(self.start, *self.variables, *[f"({i} & 7)" for i in self.counters] * 3)

    def place(self):
        return self.pick(*self.variables, lambda: f"table[{self.atom()} & 3]")

    def integer(self):
        return self.pick(
            self.atom, self.atom, self.place, lambda: f"min({self.atom()}, {self.atom()})",
            lambda: f"(({self.place()} {self.pick(*'++-*^')} {self.atom()}) & 7)",
            lambda: f"({self.condition()} ? {self.atom()} : {self.atom()})")

    def condition(self):
        return self.pick(
            *[lambda: f"{self.atom()} {self.pick('==', '!=', '<', '>')} {self.atom()}"] * 5,
            f"choice.{self.pick(*'yzw')} < 2", f"held.{self.pick(*'xyzw')} > 0.0",
            lambda: f"({self.condition()} {self.pick('&&', '||')} {self.condition()})")

    def sample(self):
        texel = (f"textureLod({self.pick(*self.maps)}, noise.xy + float({self.integer()}), "
                 f"float({self.pick('0', self.atom)}))")
        return self.pick(f"held = {texel};", f"result.x += {texel}[{self.atom()} & 3];",
                         f"result.y += {texel}.{self.pick(*'xyzw')} * float({self.atom()});")

    def jump(self):
        leave = f"return {self.atom()}" if self.is_helper else "return"
        where = self.pick(leave, *["break", "break", "continue"] * bool(self.counters))
        return f"if ({self.condition()}) {{ {self.pick('', self.simple)} {where}; }}"

    def simple(self):
        return self.pick(
            self.sample, self.sample, lambda: f"{self.place()} = {self.integer()};",
            lambda: f"{self.place()} = {self.integer()};", "c = b; b = a;", "held = held.yzwx;",
            f"result.z += held[{self.atom()} & 3];",
            *[lambda: f"{self.place()} = {self.pick(*self.helpers)}({self.integer()}, "
                      f"{self.place()}, {self.place()});"] * 2 * bool(self.helpers))

    def loop(self, depth):
        i, start = f"i{len(self.counters)}", self.pick("0", "0", "0", self.atom)
        bound = self.pick("2", "3", "4", self.start, self.atom, self.pick("3", "3", "34"))
        after = self.pick("", lambda: f"{self.place()} = {i} & 7;")
        self.counters.append(i)
        body = self.statements(depth - 1)
        self.counters.pop()
        return f"{{ int {i} = {start}; {self.pick(*CONTROLS)} " + self.pick(
            *[f"for (; {i} < {bound}; {i}++) {{\n{body}\n}}"] * 3,
            f"for (; {i} < {bound} && {self.condition()}; {i}++) {{\n{body}\n}}",
            f"do {{\n{body}\n}} while (++{i} < {bound});",
            f"while (true) {{ if ({i}++ >= {bound}) break;\n{body}\n}}") + f" {after} }}"

    def statement(self, depth):
        def block():
            return f"{{\n{self.statements(depth - 1)}\n}}"
        return self.pick(*[self.simple] * 5, self.jump, self.jump, *[
            *[lambda: self.loop(depth)] * 3,
            lambda: f"if ({self.condition()}) {block()} else {block()}",
            lambda: f"switch ({self.atom()}) {{ case 0: {block()} case 1: {block()} break;"
                    f" default: {block()} }}"] * (depth > 0))

    def statements(self, depth):
        return "\n".join(self.statement(depth) for _ in range(self.rng.randint(1, 3)))

    def body(self, depth):
        return "\n".join([LOCALS.format(self.start(), self.start(), self.start()),
                          self.loop(depth), self.statements(depth - 1), self.sample()])


def unrolls(program):
    constant = f"layout(constant_id = ID) const int @ = {program.rng.randrange(5)};"
    shared = ([program.image(), program.image()], program.declare("constant", constant),
              program.declare("global", "int @ = 1;"))
    helpers = []
    for _ in range(program.rng.randint(0, 2)):
        helper = Function(program, shared, list(helpers), ("given", "both", "made"))
        helpers.append(program.declare(
            "helper", "int @(int given, inout int both, out int made) {\nmade = 0;\n"
                      f"{helper.body(1)}\nreturn {helper.integer()};\n}}"))
    program.finish(Function(program, shared, helpers).body(2))
