"""Chains of steps behind one sample, for which the generator knows what can reach the output."""

import re

LETTERS = "xyzw"

# A step makes the vec4 `B` from the vec4 `A`. Its row is (statements, declarations, the sources of
# B's components). In all three, P Q R S stand for the four components in a random order, and the
# sources list those of A that B.P, B.Q, B.R and B.S can depend on. A fifth entry lists those that
# a branch tests. F and G are names for the step's own use.
STEPS = [
    ("vec4 B; B.PQRS = A.QQSP;", "", "Q Q S P"),
    ("vec4 B; B.PQRS = vec4(A.SP, noise.x, A.R);", "", "S P - R"),
    ("vec4 B; B.PQRS = vec4(noise.xy, vec3(A.Q, A.RP).zx);", "", "- - P Q"),
    ("vec4 B = noise; B.PQ = A.RS;", "", "R S - -"),
    ("vec4 B = A; B.P = noise.y;", "", "- Q R S"),
    ("vec4 B = A; B.PQ = B.QP;", "", "Q P R S"),
    ("vec4 B = A; B.P += A.Q; B.R *= noise.x;", "", "PQ Q R S"),
    ("vec4 B = A.xxxx; B = noise; B.PQR = A.QRS;", "", "Q R S -"),
    # Arithmetic
    ("vec4 B = -(A * noise - 0.5) / (2.0 + noise);", "", "P Q R S"),
    ("vec4 B = noise * A.P;", "", "P P P P"),
    ("vec4 B = A * noise.x;", "", "P Q R S"),
    ("vec4 B = clamp(sin(A), -abs(noise) - 0.5, max(A, 0.9));", "", "P Q R S"),
    ("vec4 B = fma(A, noise, smoothstep(-2.0, 2.0, fract(A)));", "", "P Q R S"),
    ("vec4 B; B.PQRS = mix(A.PQRS, vec4(A.Q, noise.xyz), 0.5 * noise);", "", "PQ Q R S"),
    ("vec4 B = vec4(ivec4(A * 64.0) + choice) / 64.0;", "", "P Q R S"),
    ("vec4 B = vec4(f16vec4(A) * 0.5hf);", "", "P Q R S"),
    ("vec4 B = A; B.P = dot(A.QR, noise.xy);", "", "QR Q R S"),
    ("vec4 B = A; B.PQ = normalize(A.PQ); B.R = length(A.RS);", "", "PQ PQ RS S"),
    ("vec4 B = A; B.PQR = cross(A.PQR, noise.xyz);", "", "QR PR PQ S"),
    ("vec4 B = A; B.PQ = mat2(noise) * A.RS;", "", "RS RS R S"),
    ("vec4 B = A; B.PQ = texture(F, A.RR).xy;", "uniform sampler2D F;", "R R R S"),
    # Selects and phis
    ("vec4 B = mix(A, noise, lessThan(noise, vec4(0)));", "", "P Q R S"),
    ("vec4 B = mix(noise, -noise, lessThan(A, vec4(0)));", "", "P Q R S"),
    ("vec4 F = A; F.P = A.Q; vec4 B = choice.x < 2 ? A : F;", "", "PQ Q R S"),
    ("vec4 B = A; if (choice.y < 2) B.P = A.S;", "", "PS Q R S"),
    ("vec4 B = A; if (choice.z < 2) B.P = A.Q; else B.P = A.R;", "", "QR Q R S"),
    ("vec4 B = A; if (A.P > 0.0) result.w += 1.0;", "", "P Q R S P"),
    ("vec4 B = A; switch (choice.w) { case 0: B.P = A.Q; case 1: B.R = B.P; break;"
     " default: B.R = 0.0; }", "", "PQ Q PQ S"),
    ("vec4 B = A; bool F = false; if (F) B = A.PPPP;", "", "P Q R S"),
    # Loops
    ("vec4 B = A; for (int i = 0; i < choice.x; i++) B.PQ = B.QR;", "", "PQR QR R S"),
    ("vec4 B = noise; for (int i = 0; i <= choice.y; i++) B += A * noise[i];", "", "P Q R S"),
    ("vec4 B = A; int F = 0; do B.P = A.Q + F; while (F++ < choice.z);", "", "Q Q R S"),
    ("vec4 B = A; for (int i = 0; i < 3; i++) { if (i == choice.w) continue; B.P = B.S;"
     " if (i > choice.x) break; B.S = 0.0; }", "", "PS Q R S"),
    # Aggregates and dynamic indices
    ("Outer F = Outer(A, Inner(vec2[](A.PQ, A.RS), A.P)); vec4 B;"
     " B.PQRS = vec4(F.inner.pair[1], F.inner.single, F.whole.Q);", "", "R S P Q"),
    ("Outer F; F.whole = A; F.inner = Inner(vec2[](A.PQ, A.RS), 1.0); Outer G = F;"
     " G.inner.pair[0].y = A.S; vec4 B = G.whole; B.PQ = G.inner.pair[0];", "", "P S R S"),
    ("vec4 F[3] = vec4[](A.PPPP, A, A.QQQQ); F[1].R = F[2].S; vec4 B = F[1];", "", "P Q Q S"),
    ("mat2 F = mat2(A.PQ, A.RS); vec4 B; B.PQRS = vec4(F[1], F[0].y, 0);", "", "R S Q -"),
    ("vec4 F[2] = vec4[](A, noise); vec4 B = F[choice.x & 1];", "", "P Q R S"),
    ("vec4 F[2] = vec4[](noise, noise); F[choice.y & 1] = A; vec4 B = F[0];", "", "P Q R S"),
    ("vec4 B = A; vec2 F = A.QR; B.P = F[choice.z & 1];", "", "QR Q R S"),
    ("vec4 B = A; B[choice.w] = A.P;", "", "P PQ PR PS"),
    ("vec4 F[200]; F[choice.x] = A; F[7] = noise; vec4 B = F[choice.x];", "", "P Q R S"),
    ("vec4 F[70] = vec4[](" + "noise, " * 69 + "A); vec4 B = F[69];", "", "P Q R S"),
    ("vec4 F[2][2] = {{A, noise}, {noise, A}}; vec4 B = F[choice.x & 1][choice.y & 1];", "",
     "P Q R S"),
    ("int F = 1; vec2 G[2] = vec2[](A.PQ, A.RS); vec4 B = A; B.PQ = G[F];", "", "R S R S"),
    # Private variables
    ("F = A.xxxx; F = A; F.P = 0.0; vec4 B = F;", "vec4 F;", "- Q R S"),
    ("F = A; vec4 B = G();", "vec4 F; vec4 G() { return F; }", "P Q R S"),
    ("G(A); vec4 B; B.PQRS = F.SRQP;", "vec4 F; void G(vec4 v) { F = v; }", "S R Q P"),
    ("F.whole = A; F.inner.single = A.P; vec4 B = G();",
     "Outer F; vec4 G() { vec4 v = F.whole; v.Q = F.inner.single; return v; }", "P P R S"),
    ("G(A, true); vec4 B = G(noise, false);",
     "vec4 F; vec4 G(vec4 v, bool keep) { if (keep) F = v; return F; }", "P Q R S"),
    # Calls
    ("vec4 B = F(A);", "vec4 F(vec4 v) { v.PQ = v.RP; return v; }", "R P R S"),
    ("vec4 B = F(A.PPPP, A);", "vec4 F(const vec4 unread, const vec4 v) { return v; }", "P Q R S"),
    ("vec4 B = G(A);", "vec4 F(vec4 v) { return 2.0 * v; }"
     " vec4 G(vec4 v) { if (choice.x == 0) return noise; return F(v); }", "P Q R S"),
    ("vec4 B = A.PPPP; F(A, B);", "void F(vec4 v, out vec4 to) { to = v; }", "P Q R S"),
    ("vec4 B = A; F(A.P, B.Q);", "void F(float v, out float to) { to = v; }", "P P R S"),
    ("vec4 B = A; F(B);", "void F(inout vec4 v) { v.P += v.Q; }", "PQ Q R S"),
    ("vec4 B = A; F(B);", "void F(inout vec4 v) { v.P = v.Q; }", "Q Q R S"),
    ("Outer G; F(A, G); vec4 B = G.whole; B.P = G.inner.single;",
     "void F(vec4 v, out Outer to) { to = Outer(v, Inner(vec2[](v.PQ, v.PQ), v.S)); }", "S Q R S"),
    ("vec4 B = F(A).whole;",
     "Outer F(vec4 v) { return Outer(v, Inner(vec2[](v.PQ, v.RS), v.P)); }", "P Q R S"),
    ("vec4 B = F(A) + F(A * noise);", "vec4 F(vec4 v) { return v * v; }", "P Q R S"),
    ("result += F(noise); vec4 B = F(A);", "vec4 F(vec4 v) { return v * v; }", "P Q R S"),
    ("vec4 G = noise, B = A; F(G); F(B); result += G;",
     "void F(inout vec4 v) { v *= 0.5; }", "P Q R S"),
]
SOURCES = [
    ("vec4 B = texture(A, noise.xy);", ""),
    ("vec4 B; if (!sparseTexelsResidentARB(sparseTextureARB(A, noise.xy, B))) result.x++;", ""),
    ("vec4 B = F(A);", "vec4 F(sampler2D map) { return texture(map, noise.xy); }"),
    ("vec4 B; F(B);", "void F(out vec4 to) { to = textureLod(A, noise.xy, 1.0); }"),
]


def add_step(program, statements, declarations, source, order):
    """Returns the step's statements, and the name of its result."""
    names = {"A": source, **{letter: program.fresh(letter.lower()) for letter in "BFG"}}

    def expand(text):
        text = re.sub(r"\b[PQRS]+\b", lambda word: word[0].translate(order), text)
        return re.sub(r"\b[ABFG]\b", lambda word: names[word[0]], text)
    program.declarations += [expand(declarations)] * bool(declarations)
    return expand(statements), names["B"]


def chain(program):
    """One sample and a few steps. Knows the mask of the components that can reach the output."""
    rng, image = program.rng, program.image()
    text, value = add_step(program, *rng.choice(SOURCES), image, {})
    body, sources, tested = [text], {letter: {letter} for letter in LETTERS}, set()
    for statements, declarations, flow in rng.choices(STEPS, k=rng.randint(1, 5)):
        letters = "".join(rng.sample(LETTERS, 4))
        order = str.maketrans("PQRS", letters, "-")
        text, value = add_step(program, statements, declarations, value, order)
        body.append(text)
        reached = [set().union(*map(sources.get, word.translate(order))) for word in flow.split()]
        sources, tested = dict(zip(letters, reached)), tested.union(*reached[4:])
    shown = "".join(rng.sample(LETTERS, rng.choice((1, 1, 2))))
    program.finish("\n".join([*body, f"result.{shown} += {value}.{shown};"]))
    program.known[image] = sum(1 << LETTERS.index(letter)
                               for letter in tested.union(*map(sources.get, shown)))
