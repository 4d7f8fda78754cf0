"""Each row of the tables in docs/reference/counts.md."""

import re

import pytest

import shaders
import support
from test_counts import F, N, R, compiled, counts, taps

MANUAL = (support.ROOT / "docs/reference/counts.md").read_text()


def rows(heading):
    section = MANUAL.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    return [line[2:-2].split(" | ") for line in section.splitlines() if line.startswith("| ")][1:]


def test_loops(tmp_path):
    loops = {code.strip("`"): count.partition(":")[0] for code, count in rows("Loops")}
    module = compiled(tmp_path, [f"{N} {R} {F} int i, j; float x; {loop} TAP;" for loop in loops],
                      "comp")
    assert len(loops) > 10
    for arguments in ([module, "-O0"], [module, "-O1"], [module], [shaders.optimised(module)]):
        found = [str(count or "Unknown") for count in counts(*arguments)]
        assert dict(zip(loops, found, strict=True)) == loops


def test_causes(tmp_path):
    causes = [re.findall("`(.*?)`", " ".join(row)) for row in rows("Causes of unknown counts")]
    module = compiled(tmp_path, [f"TIMES(int({bound}));" for bound, *_ in causes])
    stripped = shaders.made(["spirv-opt", "--strip-debug"], module)
    looped = [[tap for tap in taps(form) if tap["operands"]] for form in (module, stripped)]
    assert causes
    for (_, *names), *forms in zip(causes, *looped, strict=True):
        assert [form["count_depends_on"] for form in forms[:len(names)]] == [[x] for x in names]


def count_of(tmp_path, body):
    return counts(compiled(tmp_path, [body]))[-1]


def causes_of(tmp_path, members, body):
    interface = f"out vec4 result; {members}"
    return taps(compiled(tmp_path, [body], interface=interface))[0]["count_depends_on"]


def has_distance(tmp_path, bits):
    return count_of(tmp_path, f"TIMES(params.n & {2 ** bits - 1});") == 2 ** bits - 1


def has_trips(tmp_path, trips):
    return count_of(tmp_path, f"for (int i = 0; i * i < {trips ** 2}; i++) TAP;") == trips


def chain(length):
    return f"[[unroll]] for (int i = 0; i < {length}; i++) r = max(r, i & 3);"


def has_interval(tmp_path, length):
    return count_of(tmp_path, f"{R} {chain(length)} TIMES(r);") == 4


def has_intervals(tmp_path, loops):
    costly = "r = max(r, min(r, 3));" * 7
    body = f"{R} {costly} [[unroll]] for (int j = 0; j < {loops}; j++) TIMES(r);"
    return count_of(tmp_path, body) == 4 * loops


def has_causes(tmp_path, count):
    names = [f"v{number:02}" for number in range(count)]
    found = causes_of(tmp_path, f"uniform Many {{ int {', '.join(names)}; }};",
                      f"TIMES({' + '.join(reversed(names))});")
    assert found == names[:len(found)]
    return found == names


def is_traced(tmp_path, length):
    found = causes_of(tmp_path, "", f"int r = params.n; {chain(length)} TIMES(r);")
    assert found in (["params.n"], ["more than can be traced"])
    return found == ["params.n"]


def has_name(tmp_path, shape):
    length, levels = shape
    name = "v" * length + "[1]" * (levels - 1)
    (found,) = causes_of(tmp_path, f"uniform Deep {{ int {name.replace('1', '2')}; }};",
                         f"TIMES({name});")
    assert found == name or " " in found
    return found == name


# A row's limit, what holds within it, and sizes on its two sides.
LIMITS = [("2^20", has_distance, 20, 21), ("1,024", has_trips, 1024, 1025),
          ("2,048, or about 25 operations deep", has_interval, 20, 30),
          ("2^19, plus 16 a node", has_intervals, 10, 1000),
          ("16", has_causes, 16, 17), ("4,096 a loop", is_traced, 4000, 4200),
          ("255 bytes, 12 levels", has_name, (255, 1), (256, 1)),
          ("255 bytes, 12 levels", has_name, (1, 12), (1, 13))]


@pytest.mark.parametrize("limit, holds, within, beyond", LIMITS)
def test_a_limit(limit, holds, within, beyond, tmp_path):
    assert holds(tmp_path, within) and not holds(tmp_path, beyond)


def test_every_limit_is_tested():
    assert {limit for _, limit, _ in rows("Limits")} == {limit for limit, *_ in LIMITS}
