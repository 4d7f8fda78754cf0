"""A reviewer's jobs on the HTML report of a comparison, in a browser."""

import random
import shutil

import pytest

from browser import CASES, RANKED_NAMES, make_page, section, write_tree
from support import SPV2MIMG, run

pytest_plugins = ["browser"]
pytestmark = pytest.mark.once

OPEN = """#version 450
layout(binding = 0) uniform sampler2D scene;
layout(push_constant) uniform Params { int taps; } params;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() {
"""


def shader(*statements):
    """They start on line 7."""
    return OPEN + "".join(f"{statement}\n" for statement in statements) + "}\n"


def taps(count):
    return shader(*(f"colour += texture(scene, uv * {i + 2}.);" for i in range(count)))


def loop(count):
    return shader(f"for (int i = 0; i < {count}; i++) colour += textureLod(scene, uv + i, 0);")


def diff_page(folder, pairs, *options, status):
    """`pairs` has the old and the new text of each shader, or None."""
    write_tree(folder, {f"{side}/{name}": text for name, texts in pairs.items()
                        for side, text in zip(("old", "new"), texts) if text})
    return make_page(folder, "diff.html", *options, "--diff", "old", "new", status=status)


def row_of(browser, name):
    rows = browser.rows("tbody tr:has(a)", "a.stop, .badge, .reason, .measure, .number")
    return next(row[1:] for row in rows if row[0] == name)


def marked(browser):
    return [[line.strip() for line in browser.texts(f".sides .{side} .edited code")]
            for side in ("before", "after")]


@pytest.fixture(scope="module")
def edits(tmp_path_factory):
    page = tmp_path_factory.mktemp("edits") / "edits.html"
    return make_page(CASES / "edits", page, "--diff", "old", "new", status=1)


def test_each_edit_is_shown_on_both_sides(browser, edits):
    browser.emulate(width=400)
    browser.open(edits)
    assert browser.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert browser.texts("h1 .badge") == ["The check fails"]
    assert row_of(browser, "a.frag") == [
        "worse", "more image instructions", "4", "16", "+12", "+300%"]
    assert row_of(browser, "sub2/mv.frag")[:2] == ["renamed", "worse"]
    assert row_of(browser, "early.frag")[2:6] == [
        "Image instructions on the shortest path:", "0", "2", "+2"]
    for name, file, lines in [
        ("a.frag", "config.h", [["#define TAPS 4"], ["#define TAPS 16"]]),
        ("m.frag", "macro.h", [["#define TAP(p) texture(tex, p)"],
                               ["#define TAP(p) (texture(tex, p) + texture(tex, p + 0.5))"]]),
        ("early.frag", "early.frag", [["if (uv.x > 0.5) return;"], []]),
        ("dup.frag", "dup.frag", [[], ["o += texture(tex, p);"]]),
        ("newinc.frag", "newinc.frag", [["", "o += texture(tex, uv);"],
                                        ['#include "inc/loop.h"', "o += blur(uv);"]]),
        ("same.frag", "y/common.h", [["return texture(tex, p*2.0);"],
                                     ["return texture(tex, p*2.0) + texture(tex, p*3.0);"]]),
    ]:
        browser.evaluate("location.hash = arguments[0]", f"change={name}")
        assert browser.texts(".strip [aria-current]") == [f"{file}edited"]
        assert marked(browser) == lines
    browser.click(".strip a", "x/common.h")
    assert browser.texts(".sides .path") == ["old/x/common.h", "new/x/common.h"]


def test_a_change_leads_to_its_lines_and_back(browser, edits):
    browser.emulate(height=400)
    browser.open(edits + "#change=early.frag")
    browser.click(section("Early-outs") + " a", "early.frag:9")
    assert browser.texts(".line[aria-current] code") == ["  if (uv.x > 0.5) return;"]
    browser.open(edits + "#change=a.frag")
    assert browser.texts(".entry b") == ["×4", "×16"]
    top = browser.evaluate("(document.querySelector('.change').scrollIntoView(), scrollY)")
    browser.click(".change a", "a.frag:10")
    assert browser.line_costs() == {10: "16"}
    browser.driver.back()
    assert browser.evaluate("scrollY") == top > 0

    browser.open(edits + "#change=keep.frag")
    assert browser.texts("h1") == ["No change"]
    browser.click("main a")
    assert browser.texts("h1") == ["new/keep.frag"]


def test_the_marked_lines_are_a_shortest_edit(browser, tmp_path):
    draw = random.Random(1)
    texts = [[f"// {draw.randrange(4)}" for _ in range(60)] for _ in range(2)]
    old, new = ("\n".join(lines) + "\n" + taps(count) for lines, count in zip(texts, (1, 2)))
    browser.open(diff_page(tmp_path, {"a.frag": (old, new)}, status=1) + "#change=a.frag")
    before, after = (browser.texts(f".{side} .line:not(.edited) code")
                     for side in ("before", "after"))
    assert before == after
    reference = run("diff", "--minimal", "old/a.frag", "new/a.frag", cwd=tmp_path, status=1).stdout
    assert len(before) == len(old.splitlines()) - reference.count("\n< ")


def test_a_permutation_opens_at_its_own_line(browser, tmp_path):
    folder = shutil.copytree(CASES / "permutation", tmp_path / "tree")
    options = "-I", "q/low", "--inputs", "list.txt"
    run(SPV2MIMG, "--save-baseline", "baseline.txt", *options, cwd=folder)
    header = folder / "q/high/taps.h"
    header.write_text(header.read_text().replace("  return", "  c += texture(tex, -p);\n  return"))
    browser.open(make_page(folder, "page.html", "--baseline", "baseline.txt", *options, status=1))
    label, = browser.texts(RANKED_NAMES)
    assert "q/high" in label and label.endswith(" and 1 more")
    browser.click(RANKED_NAMES)
    assert browser.texts(".line[aria-current] code") == ["  c += texture(tex, -p);"]
    browser.click(section("Equal permutations") + " a")
    name, = browser.texts("h1 .permutation")
    browser.click(".change a", "taps.h:6")
    assert browser.texts("h1 .permutation") == [f" {name}"]
    assert browser.line_costs() == {4: "8", 5: "1", 6: "1"}


def test_a_baseline_s_early_out_is_quoted(browser, tmp_path):
    way_out, sample = "if (params.taps == 0) return;", "colour = texture(scene, uv);"
    write_tree(tmp_path, {"a.frag": shader(way_out, sample)})
    run(SPV2MIMG, "--save-baseline", "baseline.txt", "a.frag", cwd=tmp_path)
    write_tree(tmp_path, {"a.frag": shader(sample)})
    page = make_page(tmp_path, "page.html", "--baseline", "baseline.txt", "a.frag", status=1)
    browser.open(page + "#change=a.frag")
    assert browser.texts(section("Early-outs") + " li") == [f"Removed at main: {way_out}"]


def test_a_break_is_an_error_and_a_repair_is_not(browser, tmp_path):
    broken = shader("colour = nothing;")
    pairs = {"a.frag": (taps(1), broken), "b.frag": (taps(1), taps(1))}
    browser.open(diff_page(tmp_path, pairs, status=2))
    assert browser.texts("h1 .badge") == ["Error: a shader is broken"]
    (name, kind, side, message), = browser.rows(section("Failures") + " li", ".subject > *, pre")
    assert (name, kind, side) == ("a.frag", "broken", "fails on the new side")
    assert "'nothing' : undeclared identifier" in message
    assert "No shader changed" not in browser.texts("main")[0]

    browser.open(make_page(tmp_path, "repair.html", "--fail-on", "worse", "--allow-new",
                           "--diff", "new", "old"))
    assert browser.texts("h1 .badge") == ["The check passes"]
    assert browser.texts(".remark .subject > span") == ["repaired", "fails on the old side"]


def test_what_was_not_checked_is_named(browser, tmp_path):
    pairs = {"a.frag": (taps(1), taps(1)), "<i>.hlsl": ("float4 main() : SV_Target {}",) * 2}
    browser.open(diff_page(tmp_path, pairs, status=0))
    note, = browser.texts(".note")
    assert note.startswith("new/<i>.hlsl looks like a shader, but was left out")


def test_a_verdict_on_another_target_leads_there(browser, tmp_path):
    browser.open(make_page(CASES / "targets", tmp_path / "page.html", "-t", "gfx700,gfx900",
                           "--diff", "old", "new", status=1) + "#change=k.frag")
    assert browser.texts("h1 .badge") == ["worse"]
    browser.click(".verdicts a", "Worse on gfx900")
    assert browser.evaluate("document.querySelector('select').value") == "gfx900"
    assert ["d16" in entry for entry in browser.texts(".entry.before")] == [True]


def test_every_verdict_has_its_reason_and_every_change_its_sources(browser, tmp_path):
    pairs = {"first.frag": (taps(0), taps(1)), "last.frag": (taps(1), taps(0)),
             "many.frag": (taps(1), taps(8)), "unknown.frag": (loop("params.taps"), loop(1000)),
             "little.frag": (loop(100), loop(101)), "gone.frag": (loop(7), None)}
    page = diff_page(tmp_path, pairs, "--fail-on", "worse", "--tolerance", "5", status=1)
    browser.open(page)
    assert "2 worse, 1 unclear, 1 allowed, 1 better" in browser.texts("h1 + p")[0]
    assert row_of(browser, "little.frag")[:2] == [
        "allowed", "more image instructions; allowed by --tolerance"]
    verdict, reason, *figures = row_of(browser, "unknown.frag")
    assert (verdict, figures) == ("unclear", ["1?", "1,000", "+1,000 −1?", ""])
    assert "--assume params.taps" in reason

    line = "colour += texture(scene, uv * 2.);"
    for name, lines in ("first.frag", [[], [line]]), ("last.frag", [[line], []]):
        browser.evaluate("location.hash = arguments[0]", f"change={name}")
        assert len(browser.texts(".sides .source")) == 2 and marked(browser) == lines
    browser.evaluate("location.hash = 'change=gone.frag'")
    assert browser.line_costs(".sides .before") == {7: "7"}
    browser.evaluate("location.hash = 'change=many.frag'")
    assert browser.texts(".change .where")[0].endswith("and more")


def test_a_new_measure_is_the_amount_of_a_change(browser, tmp_path):
    chain = shader("colour = texture(scene, texture(scene, uv).xy);")
    apart = shader("colour = texture(scene, uv).xyxy * texture(scene, -uv);")
    browser.open(diff_page(tmp_path, {"a.frag": (apart, chain)}, status=1))
    assert row_of(browser, "a.frag")[2:6] == ["Dependent depth:", "1", "2", "+1"]


def test_two_files_with_other_names_are_one_shader(browser, tmp_path):
    write_tree(tmp_path, {"x.frag": loop(2), "y.frag": loop(3)})
    browser.open(make_page(tmp_path, "page.html", "--diff", "x.frag", "y.frag", status=1))
    browser.click(RANKED_NAMES)
    assert [browser.line_costs(side) for side in (".before", ".after")] == [{7: "2"}, {7: "3"}]


def test_since_a_revision_the_sides_share_their_paths(browser, tmp_path):
    folder = shutil.copytree(CASES / "edits/old", tmp_path / "tree")
    for command in ("init", "add .", "-c user.name=a -c user.email=a@example.org commit -m old"):
        run("git", *command.split(), cwd=folder)
    shutil.copy(CASES / "edits/new/inc/config.h", folder / "inc")
    page = make_page(folder, tmp_path / "page.html", "--since", "HEAD", "a.frag", status=1)
    browser.open(page + "#change=a.frag")
    assert marked(browser) == [["#define TAPS 4"], ["#define TAPS 16"]]
    browser.click("main a", "Open the old shader")
    assert browser.line_costs() == {10: "4"}
    browser.evaluate("location.hash = 'shader=a.frag'")
    assert browser.line_costs() == {10: "16"}
