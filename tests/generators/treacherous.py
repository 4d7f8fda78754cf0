"""Loops that tempt an analysis to count too low. Only running them tells their counts."""

import re

from .loops import LAYOUTS, counted_loop, sample

# BODY samples, N and M are small numbers, IF is a test of an input, and F and G are free names.
# A row is the statements, or (declarations, statements).
LOOPS = [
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
    "for (int i = 0; i != (IF ? N : M); i++) BODY",
    "for (uint i = 0u; i < (IF ? Nu : uint(-M)); i += 536870912u) BODY",
    "for (int i = 0, n = N; i < n; i++) { BODY if (IF) n = N + M; }",
    "for (int i = 0, n = N; i < n; i++) { BODY if (i < M) n++; }",
    "for (float t = -M.0; t < (IF ? -0.5 : min(float(choice.x), N.0)); t++) BODY",
    "for (ivec2 i = ivec2(0); any(lessThan(i, ivec2(N, M))); i++) BODY",
    "for (ivec2 i = ivec2(0); all(lessThan(i, ivec2(N, M))); i++) BODY",
    "float t = 0.0; while (t < N.0) { BODY if (IF) { t += 0.5; continue; } t += 1.0; }",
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
    # A copy of the counter goes stale.
    "int j; for (int i = 0; i < 20; i++) { if (i == 0 || i > 12) j = i; BODY if (j >= M) break; }",
    "int j; for (int i = 0; ; i++) { if (i % 8 == 0) j = i; BODY if (j >= M) break; }",
    ("int G; bool F() { return G >= M; }",
     "for (int i = 0; ; i++) { if (i % 8 == 0) G = i; BODY if (F()) break; }"),
    ("int G; int F(int i) { if (i % 8 == 0) G = i; return G; }",
     "for (int i = 0; F(i) < M; i++) BODY"),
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


def listed(program):
    """One of LOOPS, sometimes in or around a counted loop."""
    rng, image = program.rng, program.image()
    row = LOOPS[int(program.name[1:]) % len(LOOPS)]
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


def improvised(program):
    """Random tests and statements over a few integers, around a counter that mostly counts."""
    rng, image = program.rng, program.image()
    shared = program.declare("global", f"int @ = {rng.randint(0, 6)};")
    bump = program.declare("bump", f"int @(int by) {{ {shared} += by; return {shared}; }}")
    same = program.declare("same", "int @(int value) { return value; }")
    back = program.declare("back", "void @(int ref, bool now) { if (now) ref--; }")

    def number():
        return rng.choice(["i", "i", "j", "n", shared, f"{same}(i)", "i + j", "2 * i", "-j",
                           "min(n, 7)", "choice.x", *map(str, range(0, 9, 2))])

    def test(depth=1):
        if depth and rng.random() < 0.35:
            return rng.choice(["({} && {})", "({} || {})", "!({} && {})", "({} ? {} : true)"]
                              ).format(test(depth - 1), test(depth - 1))
        return rng.choice([f"i < {rng.randint(1, 9)}", f"i {rng.choice(['<', '<=', '!='])} n",
                           f"{number()} {rng.choice(['<', '>', '>=', '=='])} {number()}",
                           "choice.z < 2"])

    def statement(depth):
        variable = rng.choice(["i", "j", "j", "n", shared])
        simple = [sample(image), sample(image), f"{variable} = {number()};",
                  f"{variable} += {rng.randint(-1, 2)};", f"{bump}(1);",
                  f"{back}({rng.choice('ijn')}, {test(0)});",
                  f"if ({test()}) {rng.choice(['break', 'break', 'continue', 'return'])};"]
        if not depth or rng.random() < 0.7:
            return rng.choice(simple)
        return rng.choice([f"if ({test()}) {{ {block(depth - 1)} }} else {{ {block(depth - 1)} }}",
                           f"switch (i) {{ case 2: {block(0)} default: {block(0)} }}",
                           loop("j", f"j < {number()}", depth - 1)])

    def block(depth):
        return " ".join(statement(depth) for _ in range(rng.randint(1, 2)))

    def loop(counter, condition, depth):
        parts = [block(depth), sample(image), block(0)]
        rng.shuffle(parts)
        return rng.choice(LAYOUTS)[0].format(
            declare=f"{counter} = {rng.randint(-2, 1)}", test=condition, body=" ".join(parts),
            step=f"{counter} += {rng.choice((1, 1, 2))}")
    program.finish(f"int i, j = {rng.randint(0, 3)}, n = {rng.randint(1, 9)};\n"
                   + loop("i", test(), 1))
