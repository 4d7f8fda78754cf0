"""A user's jobs on the HTML report, in headless Chromium."""

import re
import shutil

import pytest
from selenium.webdriver.common.keys import Keys

from browser import Browser
from support import ROOT, SPV2MIMG, run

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

RANKED_NAMES = "tbody a.stop"


def write_tree(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def make_page(folder, name, *arguments, status=0):
    run(SPV2MIMG, "--emit", "html", "-o", name, *arguments, cwd=folder, status=status)
    return (folder / name).as_uri()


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


@pytest.fixture(scope="module")
def edited(folder):
    """A tree in which blur.frag has 25 taps, and from which two shaders are gone."""
    write_tree(folder, {"new/tap.h": TAP, "new/blur.frag": BLUR.replace("i < 9", "i < 25"),
                        "new/copy.frag": COPY})
    return "new"


@pytest.fixture(scope="module")
def chromium():
    with Browser() as started:
        yield started


@pytest.fixture
def browser(chromium):
    """No test may cause an error, or a request for anything but the page itself."""
    chromium.emulate()
    yield chromium
    requests, console = chromium.requests(), chromium.console()
    assert requests
    assert [url for url in requests if not (url.startswith("file:") and url.endswith(".html"))
            and not url.startswith(("data:", "about:"))] == []
    assert console == []


def line_costs(browser):
    return dict(browser.evaluate("[...document.querySelectorAll('.cost')].map(cost => "
                                 "[+cost.parentElement.dataset.line, cost.lastChild.textContent])"))


def chosen_line(browser):
    text, = browser.texts(".line[aria-current] code")
    return text.strip()


def section(name):
    return f'section[aria-label="{name}"]'


def test_find_the_most_expensive_shader_its_line_and_its_caller(browser, report):
    browser.open(report)
    first = browser.rows("tbody tr")[0]
    assert (first[1], first[3]) == ("blur.frag", "10")
    browser.click(RANKED_NAMES)
    assert line_costs(browser) == {2: "10"}

    browser.click(section("Most expensive operations") + " a")
    assert chosen_line(browser) == "return texture(image, at);"
    assert browser.rows(".instance", ".number, .choice > :nth-child(3), .call-path") == [
        ["×9", "scene", "main blur.frag:16 › blur blur.frag:12 › tap"],
        ["×1", "glow", "main blur.frag:17 › tap"]]

    browser.click(".call-path a", "blur.frag:12")
    assert chosen_line(browser) == "sum += tap(scene, at + float(i));"
    assert line_costs(browser) == {12: "9", 16: "9", 17: "1"}
    assert browser.rows(section("Operations that this line calls") + " li", ".name, .number") == [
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
    assert line_costs(browser) == {9: "1", 10: "0"}
    browser.click(".instance a", "the operation in twice.frag:9")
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
    assert line_costs(browser) == {9: "1", 10: "unused"}
    assert "Unused: nothing reads the result" in browser.texts(".facts dd")

    browser.open(report + "#shader=old/unbounded.frag&line=11")
    assert browser.texts(".totals dd")[0] == "1+1? longest, 1 shortest"
    assert line_costs(browser) == {9: "1", 11: "1?", 12: "query"}
    assert "params.taps" in browser.texts(".facts dd")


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
    assert names() == [] and browser.texts(".empty") == ["No shader matches."]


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
    browser.press(Keys.ESCAPE)
    assert browser.texts("h2") == []
    browser.press(Keys.ESCAPE)
    assert browser.texts("h1") == ["Shaders by cost"]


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


def test_functions_without_names_are_told_apart_by_their_ids(browser, folder):
    run("glslangValidator", "-V", "old/blur.frag", "-o", "named.spv", cwd=folder)
    listing = run("spirv-dis", "--raw-id", folder / "named.spv").stdout
    ids = {name: number for number, name in re.findall(r'OpName (%\d+) "(\w+)', listing)}
    run("spirv-opt", "--strip-debug", "named.spv", "-o", "stripped.spv", cwd=folder)
    browser.open(make_page(folder, "stripped.html", "stripped.spv") + "#shader=stripped.spv")
    assert browser.texts(".tree .name") == [
        ids[name] for name in ("main", "blur", "tap", "scene", "tap", "glow")]


def test_below_o2_only_the_operations_own_lines_have_a_cost(browser, folder):
    browser.open(make_page(folder, "o1.html", "-O1", "old/blur.frag"))
    assert browser.rows("tbody tr")[0][3] == "10"
    browser.click(RANKED_NAMES)
    assert line_costs(browser) == {2: "10"}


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


def read_regression(browser):
    assert browser.texts("h1 .badge") == ["The check fails"]
    assert browser.rows("tbody tr:has(a)", ".path, .badge, .number")[0] == [
        "blur.frag", "worse", "10", "26", "+16", "+160%"]
    assert browser.texts("tbody .badge").count("removed") == 2
    browser.click(RANKED_NAMES, "blur.frag")
    assert browser.texts(".entry b") == ["×9", "×25"]
    assert "blur.frag:12" in browser.texts(".change a")


def test_read_a_regression_between_two_trees(browser, folder, edited):
    browser.open(make_page(folder, "diff.html", "--diff", "old", edited, status=1))
    read_regression(browser)
    assert [line.strip() for line in browser.texts(".edited code")] == [
        "for (int i = 0; i < 9; i++)", "for (int i = 0; i < 25; i++)"]
    browser.click(".change a", "blur.frag:12")
    assert line_costs(browser)[12] == "25"
    browser.click("#views a", "Shaders")
    assert browser.texts(RANKED_NAMES) == ["blur.frag", "copy.frag"]


def test_read_a_regression_against_a_baseline(browser, folder, edited):
    run(SPV2MIMG, "--save-baseline", "baseline.txt", "old", cwd=folder)
    browser.open(make_page(folder, "baseline.html", "--baseline", "baseline.txt", edited, status=1))
    read_regression(browser)
    assert line_costs(browser) == {12: "25", 16: "25", 17: "1"}


def test_each_permutation_of_a_file_has_its_own_change(browser, folder):
    shader = BLUR.replace("i < 9", "i < TAPS")
    write_tree(folder, {"tap.h": TAP, "taps.frag": shader,
                        "inputs.txt": "taps.frag -DTAPS=2\ntaps.frag -DTAPS=4\n"})
    run(SPV2MIMG, "--save-baseline", "taps.txt", "--inputs", "inputs.txt", cwd=folder)
    write_tree(folder, {"taps.frag": shader.replace("TAPS", "2 * TAPS")})
    page = make_page(folder, "taps.html", "--baseline", "taps.txt", "--inputs", "inputs.txt",
                     status=1)
    for taps in 2, 4:
        browser.open(page)
        browser.click(RANKED_NAMES, f"TAPS={taps}")
        assert line_costs(browser)[12] == str(2 * taps)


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
    assert line_costs(browser) == {9: "1", 10: "unused"}


def compiled(folder, source):
    write_tree(folder, {"scratch.frag": source})
    run("glslangValidator", "-V", "scratch.frag", "-o", "scratch.spv", cwd=folder)
    return (folder / "scratch.spv").read_bytes()


def test_a_long_ranking_comes_in_pages_and_back_finds_its_place(browser, folder):
    module = compiled(folder, COPY)
    (folder / "many").mkdir()
    for number in range(150):
        (folder / f"many/{number:03}.spv").write_bytes(module)
    browser.open(make_page(folder, "many.html", "many"))
    assert len(browser.texts(RANKED_NAMES)) == 100
    browser.click(".more", "50 left")
    browser.click(RANKED_NAMES, "149")
    browser.driver.back()
    assert browser.texts("a:focus") == ["149.spv"]
    assert browser.evaluate("document.activeElement.getBoundingClientRect().top < innerHeight")


def test_a_file_that_is_cut_short_says_so(browser, folder, report):
    whole = (folder / "report.html").read_text()
    (folder / "cut.html").write_text(whole[:whole.rindex('"unknown_counts"')])
    browser.open((folder / "cut.html").as_uri())
    assert browser.texts("h1") == ["Incomplete report"]


@pytest.mark.parametrize("fragment", ["", "#shader=old/halves.frag&line=25",
                                      "#shader=old/blur.frag&view=calls"])
def test_a_narrow_window_and_both_themes(browser, report, fragment):
    def brightness(name):
        return sum(map(int, browser.evaluate(
            "getComputedStyle(document.body)[arguments[0]].match(/\\d+/g)", name)))

    browser.emulate(width=360, theme="dark")
    browser.open(report + fragment)
    assert browser.evaluate("document.documentElement.scrollWidth") <= 360
    assert brightness("backgroundColor") < 100 < 600 < brightness("color")
    browser.emulate(theme="light")
    assert brightness("color") < 150 < 700 < brightness("backgroundColor")
