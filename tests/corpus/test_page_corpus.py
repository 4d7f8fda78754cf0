"""The HTML report of real shaders opens each of them, with the costs that the JSON gives.

It takes the Vulkan samples, or the folders in $SPV2MIMG_MODULES, which is a list like PATH. With
-s, pytest shows how long the page took.
"""

import os
import statistics

import pytest

import corpora
import support
from browser import Browser

pytestmark = pytest.mark.once

FOLDERS = os.environ.get("SPV2MIMG_MODULES", str(corpora.FOLDER / "samples")).split(os.pathsep)

# Gives the milliseconds until the route is on the screen, and the costs of the call tree's roots.
VISIT = """
const start = performance.now();
const changed = new Promise(done => addEventListener("hashchange", done, {once: true}));
location.hash = new URLSearchParams(arguments[0]);
return changed.then(() => {
  document.body.getBoundingClientRect();
  const roots = document.querySelectorAll(".tree section > ul > li > details > summary .number");
  return [performance.now() - start, [...roots].map(root => root.title)];
});
"""


def executed_instructions(module):
    """None if a count is unknown."""
    instances = [instance for operation in module["operations"]
                 if operation["kind"] != "size-query" for instance in operation["instances"]
                 if instance["instructions"] and not instance["unused"]]
    if any(instance["executions"] is None for instance in instances):
        return None
    return sum(instance["executions"] * len(instance["instructions"]) for instance in instances)


def test_every_shader_opens_with_its_cost(tmp_path):
    page = tmp_path / "report.html"
    support.run(support.SPV2MIMG, "--emit", "html", "-o", page, *FOLDERS, status=None)
    modules = support.translate(*FOLDERS, status=None)
    assert len(modules) >= 100

    with Browser() as browser:
        def visit(**route):
            return browser.driver.execute_script(VISIT, route)

        browser.open(page.as_uri())
        opening = browser.evaluate("performance.now()")
        sorting = [visit(sort=key)[0] for key in ("name", "data_dwords", "remarks")]
        showing = []
        for module in modules:
            time, roots = visit(shader=module["path"], view="calls", operation=0)
            showing.append(time)
            expected = executed_instructions(module)
            if expected is not None:
                assert sum(int(cost.replace(",", "")) for cost in roots) == expected, module["path"]
        assert browser.console() == []

    print(f"\n{len(modules)} shaders, {page.stat().st_size / 1e6:.1f} MB:",
          f"opens in {opening:.0f} ms; sorts in {max(sorting):.0f} ms;",
          f"shows a shader in {statistics.median(showing):.0f} ms, at most {max(showing):.0f} ms")
