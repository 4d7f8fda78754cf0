"""Tangles that give -O2 work: repeated accesses, counters in addresses, zero factors and writes."""

from . import tangles

WEIGHTS = "const vec4 @[3] = vec4[](vec4(0, 1, 0, 0.5), vec4(0), vec4(2, 0, 0, 0));"
GETTERS = [
    "vec4 @(sampler2D map, vec2 at, float lod) { return textureLod(map, at, lod); }",
    "vec4 @(sampler2D map, vec2 at, float lod) { return texture(map, at * (lod + 1.0)); }",
    """vec4 @(sampler2D map, vec2 at, float lod) {
vec4 sum = vec4(0);
for (int i = 0; i < int(min(lod, 3.0)); i++) sum[i] = texture(map, at + float(i))[3 - i];
return sum;
}"""]


class Resources:
    """What all the functions of one program share, so that their accesses can coincide."""

    def __init__(self, program):
        self.maps = [program.image(), program.image()]
        self.array = program.declare("maps", "uniform sampler2D @[3];")
        self.storage = [program.declare("full", "layout(rgba32f) uniform image2D @;"),
                        program.declare("single", "layout(r32f) uniform image2D @;")]
        self.weights = program.declare("weights", WEIGHTS)
        self.getter = program.declare("get", program.rng.choice(GETTERS))


class Function(tangles.Function):
    def __init__(self, resources, *arguments):
        super().__init__(*arguments)
        self.resources = resources
        self.written = []   # (a sample's text, how many loops it was in)

    def small_integer(self):
        return self.pick("0", "1", "k", *[f"i{depth + 1}" for depth in range(self.loops)] * 4)

    def index(self, size):
        return self.pick(super().index(size), f"{self.small_integer()} % {size}")

    def image(self):
        return self.pick(*self.resources.maps[:1] * 3, self.resources.maps[1])

    def coordinate(self, depth):
        n = self.small_integer()
        return self.pick(
            *["noise.xy"] * 4, "noise.yx", f"noise.xy + float({n})", f"noise.xy * ({n} + 1.0)",
            f"float({n}) - noise.xy", f"noise.xy - float({n})", f"vec2({n}, 0.5)",
            f"vec2({n}) * 0.1", "a.xy", lambda: self.value(2, depth),
            lambda: f"vec2(f16vec2({self.value(2, 0)}))")

    def texel_address(self):
        return self.pick("choice.xy", "choice.xy", "ivec2(0)", f"ivec2({self.small_integer()}, 0)")

    def sample(self, depth=1):
        """Often the text of an earlier one, whose variables may have changed since."""
        earlier = [text for text, loops in self.written if loops <= self.loops]
        if earlier and self.rng.random() < 0.5:
            return self.rng.choice(earlier[-3:])
        self.written.append((self.new_sample(depth), self.loops))
        return self.written[-1][0]

    def new_sample(self, depth):
        image = self.pick(*[self.image] * 4, f"{self.resources.array}[{self.index(3)}]")
        at, lod = self.coordinate(depth), f"float({self.small_integer()})"
        return self.pick(
            *[f"texture({image}, {at})", f"textureLod({image}, {at}, {lod})",
              f"{self.resources.getter}({image}, {at}, {lod})",
              f"imageLoad({self.pick(*self.resources.storage)}, {self.texel_address()})"] * 3,
            f"textureOffset({image}, {at}, ivec2({self.pick(1, 2)}, 0))",
            f"textureGather({image}, {at}, {self.pick(0, 1)})",
            f"texelFetch({image}, {self.texel_address()}, 0)")

    def value(self, count, depth=2):
        if depth == 0 or self.rng.random() < 0.6:
            return super().value(count, depth)
        weight = f"{self.resources.weights}[{self.index(3)}]"
        whole = self.pick(
            lambda: self.sample(depth - 1), lambda: self.sample(depth - 1),
            lambda: f"({self.value(4, depth - 1)} * {weight})",
            lambda: f"vec4(dot({self.sample(depth - 1)}, {weight}))",
            lambda: f"mix({self.sample(0)}, {self.value(4, 0)}, float({self.small_integer()}))")
        return f"{whole}.{self.swizzle(count)}"

    def condition(self, depth=1):
        return self.pick(super().condition(depth), f"{self.small_integer()} != 1")

    def store(self):
        texel = self.pick(lambda: self.value(4), lambda: f"vec4({self.value(2)}, 0, 0)",
                          lambda: f"vec4(f16vec4({self.value(4)}))",
                          lambda: f"vec4({self.small_integer()}, {self.value(1)}, 0, 1)")
        return f"imageStore({self.pick(*self.resources.storage)}, {self.texel_address()}, {texel});"

    def statement(self, depth):
        other = super().statement
        part = self.swizzle(self.pick(1, 2))
        return self.pick(*[lambda: other(depth)] * 5, self.store,
                         *[lambda: f"result.{part} += {self.sample()}.{part};"] * 3,
                         lambda: f"result.x += {self.value(1)};",
                         *[lambda: self.loop(depth)] * 2 * bool(depth))

    def block(self, depth):
        return "{\n" + self.statements(self.rng.randint(1, 3), depth) + "\n}"


def repeats(program):
    resources = Resources(program)
    tangles.tangle(program, lambda *arguments: Function(resources, *arguments))
