"""Loops and call graphs whose counts the generator knows."""

import collections
import ctypes
import math
import operator

COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
               "!=": operator.ne, "==": operator.eq}
MIRRORED = str.maketrans("<>", "><")
NEGATED = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "!=": "==", "==": "!="}
WRAP = {"int": ctypes.c_int32, "uint": ctypes.c_uint32, "float": ctypes.c_float}
MOST_TRIPS, MOST_SAMPLES = 9, 150

# (text, whether the first test sees the counter after a step, whether the body precedes the test)
LAYOUTS = [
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
    for iteration in range(MOST_TRIPS):
        if iteration or stepped_first:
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
        kind, (layout, *order) = rng.choice(("int", "int", "uint", "float")), rng.choice(LAYOUTS)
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
    return lambda body: " ".join([*setup, layout.format(body=body, **parts)]), count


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


def long_float_loop(program):
    """Thousands of steps that each round, across zero and across powers of two."""
    rng, image, fit = program.rng, program.image(), ctypes.c_float
    step = fit(rng.choice((0.1, 0.75, 1.5, 2.5, 1e-3, rng.uniform(0.5, 9)))).value
    sign, comparison = rng.choice([(1, "<"), (1, "<="), (-1, ">"), (-1, ">=")])
    edge = rng.choice((0, 1, -1)) * 2 ** math.floor(math.log2(step) + rng.choice((8, 21, 22, 23)))
    start, bound = (fit(edge + side * sign * step * rng.randint(1, 3000)).value for side in (-1, 1))
    counter, program.known[image] = start, 0
    while COMPARISONS[comparison](counter, bound):
        counter = fit(counter + sign * step).value
        program.known[image] += 1
    program.finish(f"for (float t = {start!r}; t {comparison} {bound!r}; t += {sign * step!r})\n"
                   + sample(image))
