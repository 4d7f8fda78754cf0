"""Every figure of the ranking, the lines and the call tree of real shaders is that of the JSON.

It takes shaders/engine, and the Vulkan samples or the folders in $SPV2MIMG_MODULES, which is a list
like PATH. Every third module is also checked without its names and lines.
"""

import collections
import os
import re
from pathlib import Path

import pytest

import corpora
import support
from browser import make_page

pytest_plugins = ["browser"]
pytestmark = pytest.mark.once

FOLDERS = [support.ROOT / "shaders/engine",
           *os.environ.get("SPV2MIMG_MODULES", str(corpora.FOLDER / "samples")).split(os.pathsep)]

SCRIPT = """
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const routeOf = link => Object.fromEntries(new URLSearchParams(link.hash.slice(1)));
function visit(route) {
  history.replaceState(null, "", `#${new URLSearchParams(route)}`);
  dispatchEvent(new Event("hashchange"));
  for (let next; next = document.querySelector(
         ".tree details:not([open]), :is(.tree, .overview) .more:not([hidden])");) {
    if (next.matches(".more")) next.click();
    else Object.assign(next, {open: true}).dispatchEvent(new Event("toggle"));
  }
}
"""
RANKING = SCRIPT + """
visit({});
const keys = all("th.number[data-key]").map(header => header.dataset.key);
return all("tbody tr").map(row => [routeOf(row.querySelector("a")).shader,
  Object.fromEntries(all("td[title]", row).map((cell, i) => [keys[i], cell.title]))]);
"""
SHADERS = SCRIPT + """
const branches = list => [...list.children].map(item => {
  const row = item.querySelector(".row"), below = item.querySelector("ul");
  return {text: row.textContent, name: row.querySelector(".name").textContent,
          place: row.querySelector(".place")?.title, cost: row.querySelector(".number").title,
          operation: row.hash && +routeOf(row).operation, below: below && branches(below)};
});
return arguments[0].map(shader => {
  visit({shader, view: "calls"});
  const tree = all(".tree section > ul").flatMap(branches);
  const files = all(".strip a").slice(1).map(tab => routeOf(tab).file);
  return {tree, files, lines: files.flatMap(file => (visit({shader, file}), all(".cost").map(cost =>
    [`${file}:${cost.parentElement.dataset.line}`, cost.lastChild.title || "0"])))};
});
"""


def terms(text):
    """Of "1,200+3?^2": (1200, 3, 2)."""
    known, open_, nesting = re.fullmatch(r"(?:≥?([\d,]+)(?:\+|$))?(?:≥?([\d,]+)\?(?:\^(\d+))?)?",
                                         text).groups()
    return (*(int((part or "0").replace(",", "")) for part in (known, open_)),
            int(nesting or bool(open_)))


def total(costs):
    """JSON has None for an unknown count."""
    return None if None in costs else min(sum(costs), 2 ** 53 - 1)


def number(text):
    known, open_, _ = terms(text)
    return None if open_ else known


def sums(pairs):
    costs = collections.defaultdict(list)
    for key, cost in pairs:
        costs[key].append(cost)
    return {key: total(each) for key, each in costs.items()}


def place(frame):
    return f"{frame['file']}:{frame['line']}" if frame["line"] else ""


def instances(module):
    """The places on the way, the operation, the images and the cost of each."""
    for index, operation in enumerate(module["operations"]):
        for each in [] if operation["unused"] else operation["instances"]:
            counts = operation["kind"] != "size-query" and not each["unused"]
            size = len(each["instructions"]) * counts
            images = ", ".join(dict.fromkeys(image["name"] or f"%{image['id']}"
                                             for image in each["resources"]))
            yield (tuple(map(place, [*each["calls"], operation])), index, images or "an image",
                   size and each["executions"] and size * each["executions"])


def leaves(rows, path=()):
    """Also checks that rows can be told apart, and that each call is the sum of its rows."""
    assert len({row["text"] for row in rows}) == len(rows)
    for row in rows:
        places = path + (row["place"],) * (row["place"] is not None)
        if row["below"] is None:
            yield (places, row["operation"], row["name"]), number(row["cost"])
            continue
        known, open_, nesting = zip(*(terms(each["cost"]) for each in row["below"]))
        assert terms(row["cost"]) == (total(known), total(open_), max(nesting))
        yield from leaves(row["below"], places)


def check_row(module, row):
    remarks = sum(len({remark["name"] for each in [operation, *operation["instances"]]
                       for remark in each["remarks"]}) for operation in module["operations"])
    assert number(row.pop("remarks", "0")) == remarks
    paths = module["cost_terms"]
    for key, cost in {**paths["longest"], "shortest": paths["shortest"]["instructions"]}.items():
        assert terms(row.pop(key, "0")) == tuple(cost.values()), key
    assert row == {}


def check_shader(module, shown):
    expected = list(instances(module))
    assert sums(leaves(shown["tree"])) == sums((each[:3], each[3]) for each in expected)
    lines = sums((line, cost) for places, *_, cost in expected for line in set(places)
                 if line.rpartition(":")[0] in shown["files"])
    assert {line: number(cost) for line, cost in shown["lines"] if cost != "0"} == {
        line: cost for line, cost in lines.items() if cost != 0}


def test_every_figure_is_that_of_the_json(browser, tmp_path):
    binaries = [path for folder in FOLDERS for path in sorted(Path(folder).rglob("*.spv"))]
    for index, path in enumerate(binaries[::3]):
        support.run("spirv-opt", "--skip-validation", "--strip-debug", path, "-o",
                    tmp_path / f"{index}.spv", status=None)
    modules = [module for module in support.translate(*FOLDERS, tmp_path, status=None)
               if not module["error"]]
    assert len(modules) >= 100
    browser.open(make_page(tmp_path, "report.html", *FOLDERS, tmp_path, status=None))

    ranking = dict(browser.driver.execute_script(RANKING))
    sizes = [sum(terms(row["instructions"])[:2]) for row in ranking.values() if row]
    assert sizes == sorted(sizes, reverse=True)
    line_count = 0
    for first in range(0, len(modules), 50):
        batch = modules[first:first + 50]
        shown = browser.driver.execute_script(SHADERS, [module["path"] for module in batch])
        for module, shader in zip(batch, shown):
            print(module["path"])
            check_row(module, ranking[module["path"]])
            check_shader(module, shader)
            line_count += len(shader["lines"])
    assert line_count > 0
