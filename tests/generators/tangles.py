"""Random statements over a few shared variables, to provoke a claim that is not true."""

LETTERS = "xyzw"
TYPES = {1: "float", 2: "vec2", 3: "vec3", 4: "vec4"}
LOCALS = """vec4 a = {}, b = {}, list[3] = vec4[](a, vec4(0), b.wzyx);
Outer s = Outer(b, Inner(vec2[](a.zw, vec2(0)), 0.0)), t = s;
mat2x4 m = mat2x4(a, vec4(1));
vec4 many[100]; many[0] = b; many[1] = vec4(0); many[2] = vec4(0);
int k = {};"""
# For "ref", see batch.with_references().
PASSING = ("in", "const", "inout", "out", "ref", "ref")


class Function:
    def __init__(self, program, shared, helpers, parameters=()):
        self.program, self.rng, self.helpers = program, program.rng, helpers
        self.parameters = {f"{passing}_{index}": passing
                           for index, passing in enumerate(parameters)}
        self.is_helper = bool(parameters)
        self.shared = shared
        self.loops = 0

    def pick(self, *options):
        """One of the options; a function stands for its result."""
        chosen = self.rng.choice(options)
        return chosen() if callable(chosen) else chosen

    def index(self, size):
        return self.pick(str(self.rng.randrange(size)), f"choice.{self.swizzle(1)} % {size}",
                         f"k % {size}")

    def swizzle(self, count):
        return "".join(self.rng.sample(LETTERS, count))

    def variable(self):
        writable = [name for name, passing in self.parameters.items() if passing != "const"]
        return self.pick("a", "a", "b", "b", "s.whole", "t.whole", f"list[{self.index(3)}]",
                         f"m[{self.index(2)}]", f"many[{self.index(3)}]",
                         *self.shared, *writable * 3)

    def place(self, count):
        if count <= 2 and self.rng.random() < 0.25:
            inner = self.pick("s", "t") + ".inner"
            pair = f"{inner}.pair[{self.index(2)}]"
            return pair if count == 2 else self.pick(
                f"{inner}.single", f"{pair}.y", f"{self.variable()}[{self.index(4)}]")
        if count == 4 and self.rng.random() < 0.7:
            return self.variable()
        return f"{self.variable()}.{self.swizzle(count)}"

    def image(self):
        return self.program.image()

    def sample(self, depth=1):
        image = self.image()
        at = self.pick("noise.xy", "noise.zw", lambda: self.value(2, depth),
                       lambda: f"vec2(f16vec2({self.value(2, 0)}))")
        return self.pick(f"texture({image}, {at})",
                         lambda: f"textureLod({image}, {at}, {self.value(1, 0)})")

    def value(self, count, depth=2):
        kind, swizzle = TYPES[count], self.swizzle(count)
        if depth == 0 or self.rng.random() < 0.45:
            return self.pick(*[lambda: self.place(count)] * 5, f"noise.{swizzle}",
                             f"{kind}({self.pick('0', '0', '1.5', 'k')})",
                             *[f"{name}.{swizzle}" for name in self.parameters])

        def part(size=count):
            return self.value(size, depth - 1)
        return self.pick(
            lambda: f"{self.sample(depth - 1)}.{swizzle}",
            lambda: f"({part()} {self.pick('+', '-', '*')} {part()})",
            lambda: f"({part()} * {part(1)})",
            lambda: f"vec4(f16vec4({part(4)})).{swizzle}",
            lambda: f"{self.pick('sin', 'abs', 'fract', '-')}({part()})",
            lambda: f"{self.pick('min', 'max', 'step')}({part()}, {part()})",
            lambda: f"mix({part()}, {part()}, {part(self.pick(1, count))})",
            lambda: f"({self.condition(depth - 1)} ? {part()} : {part()})",
            lambda: f"mix({part(4)}, {part(4)}, lessThan({part(4)}, noise)).{swizzle}",
            lambda: f"vec4({part(1)}, {part(2)}, {part(1)}).{swizzle}",
            lambda: f"{kind}(({part(3)} + 1.0)[{self.index(3)}])",
            lambda: f"{kind}({self.pick('dot', 'distance')}({part(2)}, {part(2)}))",
            lambda: f"vec4({self.pick('cross', 'reflect')}({part(3)}, {part(3)}), 0).{swizzle}",
            lambda: self.pick(f"(m * {part(2)})", f"({part(4)} * m).xyyx",
                              f"transpose(m)[{self.index(4)}].xyxy") + f".{swizzle}",
            *[lambda: f"{self.call()}.{swizzle}"] * 3 * bool(self.helpers))

    def call(self):
        name, parameters = self.rng.choice(self.helpers)
        own = [name for name, passing in self.parameters.items() if passing == "ref"]
        arguments = [self.pick("a", "a", "b", *own) if passing == "ref"
                     else self.variable() if passing.endswith("out") else self.value(4, 0)
                     for passing in parameters]
        return f"{name}({', '.join(arguments)})"

    def condition(self, depth=1):
        return self.pick(f"choice.{self.swizzle(1)} < 2", f"choice.{self.swizzle(1)} != k",
                         "k == 1", lambda: f"{self.value(1, depth)} > 0.0")

    def assignment(self):
        count = self.pick(1, 1, 2, 2, 3, 4, 4)
        return f"{self.place(count)} {self.pick('=', '=', '=', '+=')} {self.value(count)};"

    def loop(self, depth):
        self.loops += 1
        i, bound = f"i{self.loops}", self.pick("2", "3", "choice.x", "min(k, 2)")
        body = self.block(depth - 1)
        self.loops -= 1
        return self.pick(f"for (int {i} = 0; {i} < {bound}; {i}++) {body}",
                         f"{{ int {i} = 0; do {body} while (++{i} < {bound}); }}")

    def jump(self):
        leave = f"return {self.value(4, 0)}" if self.is_helper else "return"
        where = self.pick(leave, leave, "discard", *["break", "continue"] * 2 * self.loops)
        return f"if ({self.condition()}) {where};"

    def statement(self, depth):
        if depth == 0 or self.rng.random() < 0.7:
            return self.pick(
                *[self.assignment] * 7, self.jump, lambda: f"{self.variable()} = {self.sample()};",
                self.pick("s = t;", "t = s;", "t.inner = s.inner;", "s.inner.pair = t.inner.pair;"),
                self.pick("k = 1;", "k = (k + 1) % 4;", "k = choice.y;"),
                *[lambda: self.call() + ";"] * 2 * bool(self.helpers))

        def block():
            return self.block(depth - 1)
        return self.pick(
            lambda: self.loop(depth), lambda: f"if ({self.condition()}) {block()}",
            lambda: f"if ({self.condition()}) {block()} else {block()}",
            lambda: f"switch ({self.pick('k', 'choice.z')}) {{ case 0: {block()}"
                    f" case 1: {block()} break; default: {block()} }}")

    def block(self, depth):
        return "{\n" + self.statements(self.rng.randint(1, 2), depth) + "\n}"

    def statements(self, count, depth):
        return "\n".join(self.statement(depth) for _ in range(count))

    def body(self, count):
        outs = "".join(f"{name} = noise;\n" for name, passing in self.parameters.items()
                       if passing == "out")
        starts = [self.pick("vec4(0)", "noise", *self.parameters,
                            *[lambda: f"texture({self.image()}, noise.xy)"] * 3)
                  for _ in "ab"]
        return f"{outs}{LOCALS.format(*starts, self.pick(0, 1, 2))}\n{self.statements(count, 2)}\n"


def tangle(program, make_function=Function):
    rng, helpers = program.rng, []
    shared = [program.declare("global", f"vec4 @ = vec4({rng.choice((0, 2))});")
              for _ in range(rng.randint(0, 2))] + ["result"] * (rng.random() < 0.2)
    for _ in range(rng.randint(0, 2)):
        parameters = rng.choices(PASSING, k=rng.randint(1, 3))
        helper = make_function(program, shared, list(helpers), parameters)
        signature = ", ".join(f"{passing.removesuffix('ref')} vec4 {name}"
                              for name, passing in helper.parameters.items())
        body = helper.body(rng.randint(1, 3)) + f"return {helper.value(4, 1)};"
        helpers.append((program.declare("helper", f"vec4 @({signature}) {{\n{body}\n}}"),
                        parameters))
    main = make_function(program, shared, helpers)
    kinds = rng.choice([("vec2",), ("f16vec2",), ("f16vec2", "vec2")])
    shown = "".join(f"result.xy += vec2({kind}({main.place(2)}));" for kind in kinds)
    program.finish(main.body(rng.randint(2, 6)) + shown)
