"""Loops and call graphs: counted ones, whose counts are known, and treacherous ones."""

import collections
import ctypes
import operator
import re

COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
               "!=": operator.ne, "==": operator.eq}
MIRRORED = str.maketrans("<>", "><")
NEGATED = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "!=": "==", "==": "!="}
WRAP = {"int": ctypes.c_int32, "uint": ctypes.c_uint32, "float": ctypes.c_float}
MOST_TRIPS, MOST_SAMPLES = 9, 150

# (text, whether the first test sees the counter after a step, whether the body precedes the test)
FORMS = [
    ("for ({declare}; {test}; {step}) {{\n{body}\n}}", False, False),
    ("{declare}; while ({test}) {{\n{body}\n{step}; }}", False, False),
    ("{declare}; while ({test}) {{ {step};\n{body}\n}}", False, False),
    ("{declare}; for (;;) {{ if (!({test})) break;\n{body}\n{step}; }}", False, False),
    ("{declare}; while (true) {{ if ({test}) {{}} else break;\n{body}\n{step}; }}", False, False),
    ("{declare}; do {{\n{body}\n{step}; }} while ({test});", True, True),
    ("{declare}; for (;;) {{\n{body}\n{step}; if (!({test})) break; }}", True, True),
    ("{declare}; while (({step}), {test}) {{\n{body}\n}}", True, False),
]


def literal(kind, value):
    return f"{kind}({float(value)!r})" if kind == "float" else f"{value}{'u' * (kind == 'uint')}"


def constant(program, kind, value, setup):
    """The value, in one of the ways that a constant can reach a loop."""
    text, name, way = literal(kind, value), program.fresh("n"), program.rng.randrange(8)
    if way == 0:
        setup.append(f"{kind} {name} = {text};")
        return name
    if way == 1:
        return program.declare("n", f"{kind} @ = {text};")
    if way in (2, 3):
        name = program.declare("n", f"layout(constant_id = ID) const {kind} @ = {text};")
        return name if way == 2 or kind == "float" else f"({name} * {kind}(2) - {text})"
    return f"({text})"


def trips(kind, start, step, comparison, bound, stepped_first, body_first):
    """By running the loop. None if it is long, or if its counter wraps around."""
    def fit(value):
        return WRAP[kind](value).value
    counter, count = fit(start), int(body_first)
    for turn in range(MOST_TRIPS):
        if turn or stepped_first:
            counter += fit(step) if kind == "float" else step
            if kind != "float" and fit(counter) != counter:
                return None
            counter = fit(counter)
        if not COMPARISONS[comparison](counter, fit(bound)):
            return count
        count += 1
    return None


def counted_loop(program):
    """(a function from the body to the loop's text, the number of trips)"""
    rng, count = program.rng, None
    while count is None or (count < 2 and rng.random() < 0.8):
        kind, (form, *order) = rng.choice(("int", "int", "uint", "float")), rng.choice(FORMS)
        unit = rng.choice((1, 0.5, 0.1, 0.3, 1 / 3)) if kind == "float" else rng.choice(
            (1, 1, 1, 1 << 26))
        start, bound = (unit * rng.randint(0 if kind == "uint" else -9, 12) for _ in range(2))
        step, comparison = unit * rng.choice((1, 1, 2, 3, -1, -1, -2, -5)), rng.choice(
            list(COMPARISONS))
        count = trips(kind, start, step, comparison, bound, *order)

    i, setup, sign = program.fresh("i"), [], "+" if step > 0 else "-"
    start, bound, stride = (constant(program, kind, value, setup)
                            for value in (start, bound, abs(step)))
    steps = [f"{i} {sign}= {stride}", f"{i} = {i} {sign} {stride}"]
    steps += [f"{i} = {stride} + {i}"] * (step > 0) + [i + 2 * sign] * 3 * (abs(step) == 1)
    mirrored = comparison.translate(MIRRORED)
    parts = {"declare": f"{kind} {i} = {start}", "step": rng.choice(steps),
             "test": rng.choice([f"{i} {comparison} {bound}", f"{bound} {mirrored} {i}",
                                 f"!({i} {NEGATED[comparison]} {bound})"])}
    return lambda body: " ".join([*setup, form.format(body=body, **parts)]), count


def sample(image):
    return f"result += textureLod({image}, result.xy, 0.0);"


def counted_block(program, helpers, images, depth):
    """(statements, the most samples of each image). A run with choice = 0 reaches them."""
    rng, lines, total = program.rng, [], collections.Counter()
    for _ in range(rng.randint(1, 2)):
        image, dice = rng.choice(images), rng.random()
        if depth and dice < 0.6:
            (around, times), (body, inside) = counted_loop(program), counted_block(
                program, helpers, images, depth - 1)
            exits = ["", "", "", "if (choice.x > 0) break;\n"]
            text = around(rng.choice(exits) + body)
            counts = {name: count * times for name, count in inside.items()}
        elif helpers and dice < 0.85:
            helper, inside = rng.choice(helpers)
            text, counts = f"{helper}({image});", collections.Counter()
            for name, count in inside.items():
                counts[image if name == "given" else name] += count
        else:
            text, counts = sample(image), {image: 1}
        lines.append(f"if (choice.y == 0) {{ {text} }}" if rng.random() < 0.15 else text)
        total.update(counts)
    return "\n".join(lines), total


def counted(program):
    """Loop nests in a graph of calls. Knows how often each image is sampled."""
    while True:
        images, helpers = [program.image() for _ in range(2)], []
        for _ in range(program.rng.randint(0, 3)):
            body, counts = counted_block(program, helpers, images + ["given"] * 2, 1)
            helpers.append((program.declare("helper", f"void @(sampler2D given) {{\n{body}\n}}"),
                            counts))
        body, program.known = counted_block(program, helpers, images, program.rng.randint(1, 3))
        if program.known.total() <= MOST_SAMPLES:
            return program.finish(body)
        program.declarations.clear()


def long_loops(program):
    """Too long to run: the counts are Python's own ranges, and their product can saturate."""
    rng, image = program.rng, program.image()
    body, program.known[image] = sample(image), 1
    for _ in range(rng.randint(1, 3)):
        kind, low, high = rng.choice([("int", -2 ** 31, 2 ** 31 - 1), ("uint", 0, 2 ** 32 - 1),
                                      ("int", 0, 10 ** 5), ("float", -2 ** 23, 2 ** 23)])
        step, i = rng.choice((1, 1, 2, 7, 1000)), program.fresh("i")
        start, end = sorted(rng.randint(low + step, high - step) for _ in range(2))
        comparison, span = rng.choice([("<", range(start, end, step)),
                                       ("<=", range(start, end + 1, step)),
                                       (">", range(end, start, -step)),
                                       (">=", range(end, start - 1, -step))])
        bound, sign = (end, "+") if span.step > 0 else (start, "-")
        body = (f"for ({kind} {i} = {literal(kind, span.start)}; {i} {comparison} "
                f"{literal(kind, bound)}; {i} {sign}= {literal(kind, step)})\n{body}")
        program.known[image] *= len(span)
    program.finish(body)


# BODY samples, N and M are small numbers, IF is a test of an input, and F and G are free names.
# A row is the statements, or (declarations, statements).
TREACHEROUS = [
    # The counter wraps around, or steps over its bound.
    "for (uint i = Nu; i >= 0u; i--) BODY",
    "for (uint i = Nu; i > 0u; i -= Mu) BODY",
    "for (uint i = Nu; i < 9u; i--) BODY",
    "for (int i = 0; i != N; i += M) BODY",
    "for (int i = 2147483647 - N; i <= 2147483647; i++) BODY",
    "for (int i = 2147483640; i < 2147483647; i += M) BODY",
    "for (int i = N; i > 0; i += 268435456 * M) BODY",
    "for (int i = 0; i != 1073741824; i += 805306368) BODY",
    "for (int i = -N; uint(i) > 3u; i++) BODY",
    "for (uint i = 4294967290u; int(i) < N; i++) BODY",
    "for (uint8_t i = uint8_t(250); i > uint8_t(N); i += uint8_t(M)) BODY",
    "for (int16_t i = 32760s; i < 32767s; i += int16_t(M)) BODY",
    "for (int8_t i = int8_t(120); int(i) < 125 + N; i++) BODY",
    "for (int i = 250; uint8_t(i) < uint8_t(255); i += M) BODY",
    "for (int i = 0; i < N; i += 0) BODY",
    "for (int i = 0; i < N; i -= M) BODY",
    # Floats round.
    "for (float t = 16777210.0; t < 16777216.0 + N; t += 1.0) BODY",
    "for (float t = 16777216.0; t < 16777240.0; t += M.5) BODY",
    "for (float t = 8388600.0; t < 8388616.0; t += 1.4) BODY",
    "for (float t = 1000000.0; t < 1000001.0; t += 0.0M) BODY",
    "for (float t = 0.0; t != 0.N; t += 0.1) BODY",
    "for (float t = 0.0; t < 6.2831853; t += 6.2831853 / (N.0 + M.0)) BODY",
    "for (float t = 1.0; t > 0.0; t -= 1.0 / (N.0 + M.0)) BODY",
    "for (float16_t t = 2040.0hf; t < 2046.0hf + N.0hf; t += 1.0hf) BODY",
    "for (float16_t t = 0.0hf; t < M.0hf; t += 0.3hf) BODY",
    "for (float t = 0.0; int(t) < N; t += 0.M) BODY",
    "for (int i = 16777210; float(i) <= 16777216.0; i++) BODY",
    # Steps and tests that are not plain.
    "for (int i = 1; i < 20 * N; i *= 2) BODY",
    "for (int i = 64 * N; i > 0; i >>= 1) BODY",
    "for (float t = N.0; t > 0.01; t *= 0.5) BODY",
    "for (int i = 0; i < N; i = M - i) BODY",
    "for (int i = 0; i < 9; i = (i + M) % 8) BODY",
    "for (int i = 0; N - i > -M; i++) BODY",
    "for (int i = 0; i / 2 < N; i++) BODY",
    "for (int i = 0; i - M < N; i++) BODY",
    "for (int i = 0, j = N; i < j; i += 2, j++) BODY",
    "for (int i = 0, j = 0; j < N; j = i++) BODY",
    "for (int i = 0; i < N || IF; i++) BODY",
    "for (int i = 0; i < N || i < M; i++) BODY",
    "for (int i = 0; i < N && IF; i++) BODY",
    "for (int i = 0; !(i >= N && IF); i++) BODY",
    "for (int i = 0; i < (IF ? N : M); i++) BODY",
    "for (int i = IF ? -N : 0; i < M; i++) BODY",
    "for (int i = 0; i < min(choice.x, N); i++) BODY",
    "for (int i = 0; i < max(choice.x, N - 4); i++) BODY",
    "for (int i = choice.x; i < N; i++) BODY",
    "for (int i = -choice.x; i < N; i++) BODY",
    "for (int i = 0; i < N; i += choice.y) BODY",
    "int i = N; while (i-- > 0) BODY",
    "int i = 0; do BODY while (i++ < N);",
    "int i = 0; bool more = true; while (more) { BODY more = i < N; i++; }",
    "for (ivec2 i = ivec2(0); i.x < N; i = i.yx + ivec2(1, 0)) BODY",
    "int i[2] = int[](0, 0); for (; i[0] < N; i[choice.x & 1]++) BODY",
    # The body meddles.
    "for (int i = 0; i < N; i++) { BODY if (IF) i--; }",
    "for (int i = 0; i < N; i += 2) { BODY i--; }",
    "for (int i = 0; i != 2 * N; i += 2) { BODY if (IF) i++; }",
    "bool once = true; for (int i = 0; i < N; i++) { BODY if (i == 1 && once) { i = -M;"
    " once = false; } }",
    "int n = N; for (int i = 0; i < n; i++) { BODY if (i < M) n++; }",
    "int by = 3; for (int i = 0; i < N; i += by) { BODY by = 1; }",
    "int i = 0; while (i < N) { BODY if (IF) i += 3; else i++; }",
    "int i = 0; while (i < N) { BODY if (IF) continue; i++; }",
    "int i = 0; while (i < N) { BODY for (int j = 0; j < choice.x; j++) i++; }",
    # Exits that are not always met.
    "for (int i = 0; ; i++) { BODY if (IF) continue; if (i >= N) break; }",
    "for (int i = 0; i < 12; i++) { BODY if (IF) { if (i == N) break; } }",
    "for (int i = 0; i < 12; i++) { BODY switch (i) { case N: break; default: result.w++; } }",
    "for (int i = 0; i < 12; i++) { BODY for (;;) { if (i >= N) break; result.w++; break; } }",
    "for (int i = 0; i < 12; i += M) { BODY if (i == N) break; }",
    "for (int i = 0; i < N; i++) { if (IF) continue; BODY if (i == M) return; }",
    "for (int i = 0; ; i++) { BODY if (i >= N) { BODY return; } }",
    "for (int i = 0; i < N; i++) { BODY if (IF) discard; }",
    # Samples in the test and in the step.
    "for (int i = 0; (result += textureLod(MAP, result.xy, 0.0)).x < 1e9 && i < N; i++) {}",
    "for (int i = 0; i < N; i++, result += textureLod(MAP, result.xy, 0.0)) if (IF) continue;",
    "for (int i = 0; ; i++) { BODY if (i >= N) break; BODY }",
    # Loops that share a counter.
    "for (int i = 0; i < N; i++) for (int j = 0; j <= i; j++) BODY",
    "for (int i = 0; i < N; i++) for (int j = i; j < M; j++) BODY",
    "for (int i = 0; i < M; i++) for (int j = -i; j <= i; j++) BODY",
    "int j = 0; for (int i = 0; i < M; i++) { for (; j < 2; j++) BODY j = -N; }",
    "int i; for (i = 0; i < N; i++) for (i = 0; i < M; i++) BODY",
    "int i = N; for (; i > -M; i--) {} for (; i < 3; i++) BODY",
    # Callees meddle.
    ("void F(inout int i) { if (IF) i--; }", "for (int i = 0; i < N; i++) { BODY F(i); }"),
    ("void F(int ref) { ref--; }", "for (int i = 0; i < N; i += 2) { BODY F(i); }"),
    ("void F(out int n) { n = N; }", "int n = 1; for (int i = 0; i < n; i++) { BODY F(n); }"),
    ("int G; void F() { G--; }", "for (G = 0; G < N; G += 2) { BODY F(); }"),
    ("int G = 1; void F() { G = N; }", "for (int i = 0; i < G; i++) { BODY F(); }"),
    ("int G = N; void F() { for (int i = 0; i < G; i++) BODY }", "F(); G = M; F();"),
    ("int G; void F() { for (G = 0; G < M; G++) BODY }", "for (G = 0; G < N; G++) F();"),
    ("void F(int n) { for (int i = 0; i < n; i++) BODY }", "F(N); F(M); F(choice.x);"),
    ("void F(int n) { for (int i = 0; i < n; i++) BODY }", "F(N); F(M);"),
    ("void F(int n) { for (int i = n; i < 9; i++) BODY }", "for (int j = N; j > 0; j--) F(j);"),
    ("int F(int n) { return n + 1; }", "for (int i = F(0); i < F(N); i = F(i)) BODY"),
    ("void F(int ref, int ref2) { for (ref = 0; ref < N; ref += 2) { BODY ref2--; } }",
     "int i = 0, j = 0; F(i, j); F(i, i);"),
]


def treacherous(program):
    """A loop that tempts an analysis to count too low, sometimes in or around a counted one."""
    rng, image = program.rng, program.image()
    row = TREACHEROUS[int(program.name[1:]) % len(TREACHEROUS)]
    declarations, statements = ("", row) if isinstance(row, str) else row
    body = sample(image) if rng.random() < 0.8 else counted_loop(program)[0](sample(image))
    words = {"N": rng.randint(1, 9), "M": rng.randint(1, 7), "BODY": f"{{ {body} }}", "MAP": image,
             "IF": rng.choice(("(choice.z < 2)", "(fract(result.x * 9.0) < 0.5)")),
             "F": program.fresh("f"), "G": program.fresh("g")}

    def expand(text):
        return re.sub(r"BODY|MAP|IF|[NMFG]", lambda word: str(words[word[0]]), text)
    program.declarations.append(expand(declarations))
    around = counted_loop(program)[0] if rng.random() < 0.2 else str
    program.finish(around(expand(statements)))
