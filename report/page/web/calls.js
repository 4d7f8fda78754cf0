// A shader as its call tree and functions, which needs no source.

import {el, fillByPage, listSection, section} from "./dom.js";
import {costCells, functionLabel, operationRow, placeLink} from "./labels.js";
import {byCost, formatTotal, largestSize, sizeOf} from "./total.js";

/** A tree with more instances starts with only its expensive calls open. */
const SMALL_TREE = 60;
const EXPENSIVE_SHARE = 0.1;

/**
 * @param {import("./data.js").Shader} shader
 * @param {import("./profile.js").Profile} profile
 */
export function callsPane(shader, profile) {
  const scale = largestSize([profile.tree.cost]);
  const instances = profile.sites.reduce((sum, {counted}) => sum + counted.length, 0);

  /**
   * @param {import("./profile.js").CallNode} node
   * @param {number} depth
   * @returns {HTMLElement[]}
   */
  function branches(node, depth) {
    const list = el("ul.rows", [], {"--depth": depth});
    const items = byCost([...node.callees.values(), ...node.shares.values()]);
    const more = fillByPage(list, items, (item) => {
      if ("callees" in item) return callRow(item, depth);
      const row = operationRow(shader, item, scale, "calls");
      row.firstElementChild?.classList.add("stop");
      row.dataset.operation = String(item.site.index);
      return row;
    });
    return [list, more];
  }

  /**
   * @param {import("./profile.js").CallNode} node
   * @param {number} depth
   */
  function callRow(node, depth) {
    const from = node.call && placeLink(shader, node.call);
    const label = [el("span.name", functionLabel(node.name)),
                   from && el("span.muted", ["called at ", from])];
    const isOpen = instances <= SMALL_TREE || sizeOf(node.cost) >= scale * EXPENSIVE_SHARE;
    const details = el("details", el("summary.row.calls.stop", costCells(label, node.cost, scale)),
                       {open: isOpen});
    const addBranches = () => details.append(...branches(node, depth + 1));
    if (isOpen) addBranches();
    else details.addEventListener("toggle", addBranches, {once: true});
    return el("li", details);
  }

  /** @param {import("./profile.js").FunctionCost} sums */
  function functionRow({name, own, cost}) {
    const label = [el("span.name", functionLabel(name)),
                   el("span.muted", `${formatTotal(own)} of its own`)];
    return el("li", el("div.row.calls", costCells(label, cost, scale)));
  }

  const element = el("div.calls-pane", [
    shader.sources.length === 0 && el("p.note", [
      "This module has no source text. To see the cost of each line, compile it with ",
      el("code", "-g"), " and without ", el("code", "#line"), " directives."]),
    el("div.tree", section("Call tree", branches(profile.tree, 0))),
    listSection("Functions", byCost(profile.functions.values()), functionRow),
  ]);

  /** @param {number | undefined} operation */
  function select(operation) {
    for (const row of element.querySelectorAll("li[data-operation]")) {
      row.ariaCurrent = row.getAttribute("data-operation") === String(operation) ? "true" : null;
    }
  }

  return {element, select};
}
