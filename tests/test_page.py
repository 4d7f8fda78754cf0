"""A user's jobs on the HTML report, in a browser. test_page_changes.py has the comparisons."""

import re
import shutil

import pytest
from selenium.webdriver.common.keys import Keys

from browser import CASES, RANKED_NAMES, make_page, section, write_tree
from support import ROOT, run

pytest_plugins = ["browser"]
pytestmark = pytest.mark.once

HEAD = """#version 450
#extension GL_GOOGLE_include_directive : require
layout(binding = 0) uniform sampler2D scene;
layout(binding = 1) uniform sampler2D glow;
layout(push_constant) uniform Params { int taps; } params;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
"""
TAP = "vec4 tap(sampler2D image, vec2 at) {\n    return texture(image, at);\n}\n"
# Its own text starts on line 8.
BLUR = HEAD + """#include "tap.h"
vec4 blur(vec2 at) {
    vec4 sum = vec4(0);
    for (int i = 0; i < 9; i++)
        sum += tap(scene, at + float(i));
    return sum;
}
void main() {
    colour = blur(uv);
    colour.r += tap(glow, uv).r;
}
"""
COPY = HEAD + "void main() {\n    colour = texture(scene, uv);\n    texture(glow, uv);\n}\n"
UNBOUNDED = HEAD + """void main() {
    colour = textureLod(glow, uv, 1.0);
    for (int i = 0; i < params.taps; i++)
        colour += textureLod(scene, uv * float(i), 1.0);
    colour.xy += textureSize(glow, 0);
}
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("page")
    write_tree(path, {"old/tap.h": TAP, "old/blur.frag": BLUR, "old/copy.frag": COPY,
                      "old/unbounded.frag": UNBOUNDED})
    shutil.copy(ROOT / "shaders/operations/halves.frag", path / "old")
    return path


@pytest.fixture(scope="module")
def report(folder):
    return make_page(folder, "report.html", "-t", "gfx803,gfx1030", "old")


def chosen_line(browser):
    text, = browser.texts(".line[aria-current] code")
    return text.strip()


def test_find_the_most_expensive_shader_its_line_and_its_caller(browser, report):
    browser.open(report)
    first = browser.rows("tbody tr")[0]
    assert (first[1], first[3]) == ("blur.frag", "10")
    browser.click(RANKED_NAMES)
    assert browser.line_costs() == {2: "10"}

    browser.click(section("Most expensive lines") + " a")
    assert chosen_line(browser) == "return texture(image, at);"
    assert browser.rows(".instance", ".number, .choice > :nth-child(3), .call-path") == [
        ["×9", "scene", "main blur.frag:16 › blur blur.frag:12 › tap"],
        ["×1", "glow", "main blur.frag:17 › tap"]]

    browser.click(".call-path a", "blur.frag:12")
    assert chosen_line(browser) == "sum += tap(scene, at + float(i));"
    assert browser.line_costs() == {12: "9", 16: "9", 17: "1"}
    assert browser.rows(section("Operations that it calls") + " li", ".name, .number") == [
        ["scene", "9"]]


def test_each_instance_has_its_own_registers(browser, report):
    browser.open(report + "#shader=old/blur.frag&file=old/tap.h&line=2")
    for resource, channels in ("glow", ["r"]), ("scene", ["r", "g", "b", "a"]):
        browser.click(".choice", resource)
        assert browser.rows('[aria-label="Data registers"]', ".part") == [channels] * 2


def test_a_merged_operation_costs_nothing_and_leads_to_the_one_that_works(browser, folder):
    write_tree(folder, {"twice.frag": HEAD + """void main() {
    colour = texture(scene, uv).rrrr;
    colour += texture(scene, uv).gggg;
}"""})
    browser.open(make_page(folder, "twice.html", "twice.frag") + "#shader=twice.frag&line=10")
    assert browser.line_costs() == {9: "1", 10: "0"}
    browser.click(".instance a", "the operation at twice.frag:9")
    assert browser.texts(".choice code") == ["image_sample dmask:0x3"]


def test_bars_and_shades_follow_the_cost(browser, report):
    browser.open(report)
    widths = browser.evaluate("[...document.querySelectorAll('.bar')].map(bar => [...bar.children]"
                              ".reduce((sum, part) => sum + part.offsetWidth, 0))")
    assert [round(10 * width / widths[0]) for width in widths] == [10, 3, 2, 1]

    browser.open(report + "#shader=old/blur.frag&line=1")
    shades = browser.evaluate("[12, 17, 18].map(line => getComputedStyle(document.querySelectorAll("
                              "'.line')[line - 1]).backgroundColor.match(/[\\d.]+/g)[3])")
    assert float(shades[0]) > float(shades[1]) > float(shades[2]) == 0


def test_compare_two_targets(browser, report):
    browser.open(report + "#shader=old/halves.frag")
    browser.click(".line", "textureGrad(")
    assert browser.texts(".targets thead th") == ["gfx803", "gfx1030"]
    assert browser.texts(".assembly b") == ["image_sample_d", "image_sample_d_g16"]
    assert "a16" in browser.texts("mark")
    wide, packed = browser.rows('[aria-label="Address registers"]', ".part")
    assert wide == "dsdx dtdx drdx dsdy dtdy drdy s t r".split()
    assert packed == "dtdx dsdx unused drdx dtdy dsdy unused drdy t s unused r".split()


def test_bit_fields_spell_the_encoding(browser, report):
    browser.open(report + "#shader=old/copy.frag&line=9")
    text = browser.texts(".assembly")[1]
    listing = run("llvm-mc-22", "-triple=amdgcn", "-mcpu=gfx1030", "-show-encoding", input=text)
    code = bytes(int(byte, 16) for byte in listing.stdout.split("[")[-1].strip("]\n").split(","))
    words = browser.rows("figure:last-child .fields", ".bits")
    assert ["".join(word) for word in words] == [
        f"{int.from_bytes(code[at:at + 4], 'little'):032b}" for at in (0, 4)]
    fields = dict(map(reversed, browser.rows("figure:last-child .field")))
    assert (fields["dmask0xf"], fields["dim"]) == ("1111", "001")


def test_remarks_unused_operations_and_unknown_counts(browser, report):
    browser.open(report + "#shader=old/halves.frag&target=gfx1030")
    browser.click(section("Remarks") + " a", "halves.frag:29")
    assert "a16-lost" in browser.texts(".remark .badge")

    browser.open(report + "#shader=old/copy.frag&line=10")
    assert browser.line_costs() == {9: "1", 10: "unused"}
    assert "Unused: nothing reads the result" in browser.texts(".facts dd")

    browser.open(report + "#shader=old/unbounded.frag&line=11")
    assert browser.texts(".totals dd")[0] == "1+1? longest, 1 shortest"
    assert browser.line_costs() == {9: "1", 11: "1?", 12: "query"}
    assert "params.taps" in browser.texts(".facts dd")
    assert re.search(r"3\? is 3 per iteration.*\^2", browser.texts(".legend")[0])


def test_search_and_sort(browser, report):
    def names():
        return [name.removesuffix(".frag") for name in browser.texts(RANKED_NAMES)]

    browser.open(report + "#target=gfx1030")
    assert names() == ["blur", "halves", "unbounded", "copy"]
    browser.click("th button", "Shader")
    assert names() == ["blur", "copy", "halves", "unbounded"]
    browser.click("th button", "Shader")
    assert names() == ["unbounded", "halves", "copy", "blur"]
    browser.press("/", "U")
    assert names() == ["unbounded", "blur"]
    browser.press(Keys.BACKSPACE, "a16-lost")
    assert names() == ["halves"]
    browser.press("x")
    assert names() == [] and browser.texts(".empty") == ["Nothing matches."]
    browser.click(".remarks a", "a16-lost")
    assert names() == ["halves"]
    browser.press("/", Keys.HOME, "old ")
    assert names() == []  # the folder that they share is not shown


def test_links_can_be_shared_and_back_works(browser, report):
    browser.open(report + "#search=bl")
    browser.click(RANKED_NAMES)
    browser.click(".strip a", "blur.frag")
    browser.click(".line", "colour = blur")
    link = browser.evaluate("location.href")
    browser.driver.back()
    assert browser.texts(".line[aria-current]") == []
    browser.driver.back()
    browser.driver.back()
    assert browser.texts(RANKED_NAMES) == ["blur.frag"]
    assert browser.evaluate("document.querySelector('input').value") == "bl"

    browser.open(link)
    assert chosen_line(browser) == "colour = blur(uv);"
    browser.open(report + "#shader=gone.frag")
    assert browser.texts("h1") == ["Not found"]
    browser.open(report + "#shader=old/copy.frag&line=999&operation=x&instance=7&target=x&sort=x")
    assert browser.texts("h2") == ["copy.frag:999"]


def test_the_keyboard_alone_will_do(browser, report):
    browser.open(report)
    browser.press("j", "j", Keys.ENTER)
    assert browser.texts("h1") == ["old/halves.frag"]
    browser.press("j", "j", "j", "k")
    assert browser.texts("h2") == ["halves.frag:25"]
    browser.press("t")
    assert browser.texts(".targets [aria-current]") == ["gfx1030"]
    browser.press(Keys.ENTER)
    assert browser.texts(".panel:focus h2") == ["halves.frag:25"]
    browser.press(Keys.ESCAPE)
    assert browser.texts("h2") == []
    assert list(browser.line_costs(".line:focus-within")) == [25]
    browser.press(Keys.ESCAPE)
    assert browser.texts("a:focus") == ["halves.frag"]
    browser.press(Keys.ENTER, "/", "c")
    assert browser.texts(RANKED_NAMES) == ["copy.frag"]


def test_without_source_a_shader_opens_as_its_calls(browser, folder):
    run("glslangValidator", "-V", "old/blur.frag", "-o", "blur.spv", cwd=folder)
    browser.open(make_page(folder, "binary.html", "blur.spv") + "#shader=blur.spv")
    assert browser.rows(".tree .row", ".name, .number") == [
        ["main", "10"], ["blur", "9"], ["tap", "9"], ["scene", "9"], ["tap", "1"], ["glow", "1"]]
    assert browser.rows(section("Functions") + " li", ".name, .muted, .number") == [
        ["main", "0 of its own", "10"], ["tap", "10 of its own", "10"],
        ["blur", "0 of its own", "9"]]
    browser.click(".tree a.row", "glow")
    assert "glow" in browser.texts(".instance[aria-current]")[0]


def test_two_images_on_one_line_keep_their_own_costs(browser, folder):
    page = make_page(CASES, folder / "images.html", "two-images-one-line.frag")
    browser.open(page + "#shader=two-images-one-line.frag&view=calls")
    assert browser.rows(".tree a.row", ".name, .number") == [["a", "5"], ["b", "5"]]
    browser.click(".tree li + li > a.row")
    assert browser.texts(".tree [aria-current] .name") == ["b"]
    assert browser.texts(".instance[aria-current] .choice > :nth-child(3)") == ["b"]


def test_without_names_and_lines_ids_and_words_tell_rows_apart(browser, folder):
    run("glslangValidator", "-V", CASES / "two-calls.frag", "-o", "named.spv", cwd=folder)
    run("spirv-opt", "--strip-debug", "named.spv", "-o", "stripped.spv", cwd=folder)
    named, stripped = (run("spirv-dis", "--raw-id", "--offsets", folder / name).stdout
                       for name in ("named.spv", "stripped.spv"))
    ids = {name: number for number, name in re.findall(r'OpName (%\d+) "(\w+)', named)}
    first, second, third = (f"word {int(offset, 16) // 4}"
                            for offset in re.findall(r"OpFunctionCall.*; (0x\w+)", stripped))
    browser.open(make_page(folder, "stripped.html", "stripped.spv") + "#shader=stripped.spv")
    assert browser.rows(".tree .row", ".name, .number") == [[ids[name], cost] for name, cost in [
        ("main", "18"), ("pcf", "8"), ("shadow", "8"), ("blur", "5"), ("albedo", "5"),
        ("blur", "5"), ("normals", "5")]]
    assert browser.rows(section("Most expensive calls") + " li", ".place, .number") == [
        [third, "8"], [first, "5"], [second, "5"]]
    browser.click(section("Most expensive calls") + " a", second)
    assert browser.texts("h2") == browser.texts("[aria-current] > details > summary a") == [second]
    assert browser.texts(".panel .name") == [ids["normals"]]


def test_the_panel_ranks_lines_and_a_choice_opens_the_tree(browser, folder):
    taps = " + ".join(f"texture(scene, uv * {i}.)" for i in range(2, 70))
    write_tree(folder, {"lines.frag": HEAD + f"""vec4 one() {{ return texture(glow, uv); }}
void main() {{
    colour = {taps};
    for (int i = 1; i < 6; i++) colour += texture(glow, uv + i);
    colour += one();
}}"""})
    browser.open(make_page(folder, "lines.html", "lines.frag") + "#shader=lines.frag&view=calls")
    assert browser.rows(section("Most expensive lines") + " li", ".place, .number") == [
        ["lines.frag:10", "68"], ["lines.frag:11", "5"], ["lines.frag:8", "1"]]
    rows = browser.texts(".tree a.row")
    assert len(rows) == len(set(rows)) == 69
    browser.click(section("Most expensive lines") + " a", "lines.frag:8")
    assert browser.texts("[open] > ul > [aria-current] .where > .place") == ["lines.frag:8"]


def test_below_o2_only_the_operations_own_lines_have_a_cost(browser, folder):
    browser.open(make_page(folder, "o1.html", "-O1", "old/blur.frag"))
    assert browser.rows("tbody tr")[0][3] == "10"
    browser.click(RANKED_NAMES)
    assert browser.line_costs() == {2: "10"}


def test_errors_and_refusals_are_shown(browser, folder):
    write_tree(folder, {"broken.frag": HEAD + "void main() { colour = nothing; }"})
    page = make_page(folder, "errors.html", "-t", "gfx1030,gfx90a", "old/unbounded.frag",
                     "broken.frag", status=2)
    browser.open(page + "#target=gfx90a")
    assert browser.texts("tbody .badge") == ["not translated", "error"]
    browser.click(RANKED_NAMES, "broken.frag")
    assert "undeclared identifier" in browser.texts(".error")[0]
    browser.open(page + "#shader=old/unbounded.frag&line=9")
    assert browser.texts(".targets td")[1].startswith("Not translated: gfx90a")


@pytest.fixture(scope="module")
def weighted(folder):
    fetches = " + ".join(f"texelFetchOffset(glow, ivec2(uv), 0, ivec2({x}, {y})).r"
                         for x in (0, 1) for y in (0, 1))
    write_tree(folder, {
        "fetch.frag": HEAD + f"void main() {{\n    colour = vec4({fetches});\n}}\n",
        "weights.txt": "old/blur.frag --weight 0.25 --budget 9\nfetch.frag --weight 2\n"
                       + "".join(f"old/copy.frag -DA={a}\n" for a in (1, 2, 3))})
    return make_page(folder, "weights.html", "--inputs", "weights.txt", status=1)


def test_weights_budgets_and_equal_permutations(browser, weighted):
    browser.open(weighted)
    fetch, blur, copy = browser.rows("tbody tr", ".subject > *, .name, .name + td")
    assert fetch == ["fetch.frag", "weight 2", "8", "4"]
    assert blur == ["old/blur.frag", "over budget", "weight 0.25", "budget 9", "2.5", "10"]
    assert re.fullmatch(r"old/copy.frag.* and 2 more", copy[0]) and copy[1:] == ["1", "1"]
    browser.press("/", "A=2")
    assert browser.texts(RANKED_NAMES) == ["old/copy.frag [-DA=2]"]


def test_resources_and_advice_lead_to_their_lines(browser, weighted):
    browser.open(weighted + "#view=resources")
    assert browser.rows("tbody tr", ".name, td:last-child") == [
        ["glow", "8.25", "2"], ["scene", "3.25", "2"]]
    browser.click(RANKED_NAMES, "scene")
    assert chosen_line(browser) == "return texture(image, at);"
    assert browser.texts(".instance[aria-current] .number") == ["×9"]
    browser.click("#views a", "Advice")
    (name, fix, saving), = browser.rows("tbody tr", ".badge, p, .name")
    assert (name, saving) == ("gather-possible", "6")
    browser.click(RANKED_NAMES)
    assert "texelFetch" in chosen_line(browser)
    assert f"Fix: {fix}" in browser.texts(".remark p")
    assert browser.texts(".remark .muted")[0].startswith("image instructions: 3 fewer")


def test_the_search_finds_even_the_cheapest_resource(browser, folder):
    images = [f"image{i}" for i in range(120)]
    write_tree(folder, {"images.frag": HEAD + f"""
layout(binding = 2) uniform sampler2D {", ".join(images)};
void main() {{ colour = {" + ".join(f"texture({image}, uv)" for image in images)}; }}"""})
    browser.open(make_page(folder, "all.html", "images.frag") + "#view=resources&search=image")
    assert browser.texts("[role=status]") == ["120 of 120"]


def test_names_and_source_stay_text(browser, folder):
    text = "</script><!--<script><img src=x onerror=alert(1)> \"q\" 'r' &amp; é日本😀"
    name = "a</script>#&=%20+ \"'é<b>.spvasm"
    listing = run("spirv-dis", "-", input=compiled(folder, COPY), text=False).stdout.decode()
    quoted = '"' + text.replace('"', '\\"') + '"'
    source = listing.replace('"scene"', quoted).replace('"main"\n', quoted + "\n") + f"; {text}\n"
    write_tree(folder, {name: source})

    browser.open(make_page(folder, "text.html", name, "scratch.spv"))
    assert browser.texts(RANKED_NAMES) == [name, "scratch.spv"]
    browser.click(RANKED_NAMES)
    browser.click(".line.operates")
    browser.open(browser.evaluate("location.href"))
    assert browser.texts("h1") == [name]
    assert browser.texts(".line code") == source.splitlines()
    assert browser.texts(".choice > :nth-child(3)") == [text]
    assert browser.texts("img, main script, h1 b") == []


def test_a_file_from_windows_keeps_its_lines(browser, folder):
    write_tree(folder, {"windows.frag": "\ufeff" + COPY.rstrip().replace("\n", "\r\n")})
    browser.open(make_page(folder, "windows.html", "windows.frag") + "#shader=windows.frag")
    assert [line.lstrip(" ") for line in browser.texts(".line code")] == [
        line.lstrip() for line in COPY.splitlines()]
    assert browser.line_costs() == {9: "1", 10: "unused"}


def compiled(folder, source):
    write_tree(folder, {"scratch.frag": source})
    run("glslangValidator", "-V", "scratch.frag", "-o", "scratch.spv", cwd=folder)
    return (folder / "scratch.spv").read_bytes()


def test_a_long_ranking_comes_in_pages_and_stays_as_it_was_left(browser, folder):
    module = compiled(folder, COPY)
    (folder / "many").mkdir()
    for number in range(150):
        (folder / f"many/{number:03}.spv").write_bytes(module)
    browser.open(make_page(folder, "many.html", "-t", "gfx900,gfx1030", "many") +
                 "#search=spv&sort=name&order=descending")
    assert len(browser.texts(RANKED_NAMES)) == 100
    browser.click(".more", "50 left")
    browser.click(RANKED_NAMES, "003")
    for leave in (browser.driver.back, lambda: browser.press("t"),
                  lambda: browser.press(Keys.ENTER, "t", Keys.ESCAPE),
                  lambda: (browser.press(Keys.ENTER), browser.click("#views a", "Shaders"))):
        leave()
        assert browser.texts("tr:nth-child(147) a:focus") == ["003.spv"]
        assert browser.evaluate("document.querySelector('input').value") == "spv"
        assert browser.evaluate("document.activeElement.getBoundingClientRect().top < innerHeight")


def test_a_file_that_is_cut_short_says_so(browser, folder, report):
    whole = (folder / "report.html").read_text()
    (folder / "cut.html").write_text(whole[:whole.rindex('"untranslated"')])
    browser.open((folder / "cut.html").as_uri())
    assert browser.texts("h1") == ["Incomplete report"]


def test_on_a_phone_long_names_and_large_counts_stay_readable(browser, folder):
    name = "a_very_long_name_" * 5 + ".frag"
    write_tree(folder, {"phone.txt": f"{name} -DQUALITY=1/2\n", name: HEAD + """
vec4 accumulate_the_neighbourhood(int n) {
    vec4 sum = vec4(0);
    for (int i = 0; i < n; i++) sum += textureLod(scene, uv + sum.xy, 0);
    return sum;
}
void main() {
    colour = accumulate_the_neighbourhood(6436) + accumulate_the_neighbourhood(params.taps);
}
"""})
    page = make_page(folder, "phone.html", "--inputs", "phone.txt")
    browser.emulate(width=400)
    browser.open(page)
    assert browser.is_whole("td.name, td:last-child, .permutation")
    browser.click(RANKED_NAMES)
    assert browser.line_costs()[11] == "6,436+1?"
    assert browser.is_whole(".cost, .permutation, .totals b, .number, .place, .row .name")
    browser.click(".strip a", "Calls")
    assert browser.is_whole(".tree .number, .tree summary .place, .tree .where > .place")
    assert browser.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_both_themes(browser, report):
    def brightness(name):
        return sum(map(int, browser.evaluate(
            "getComputedStyle(document.body)[arguments[0]].match(/\\d+/g)", name)))

    browser.emulate(width=360, theme="dark")
    browser.open(report + "#shader=old/halves.frag&line=25")
    assert browser.evaluate("document.documentElement.scrollWidth") <= 360
    assert brightness("backgroundColor") < 100 < 600 < brightness("color")
    browser.emulate(theme="light")
    assert brightness("color") < 150 < 700 < brightness("backgroundColor")
