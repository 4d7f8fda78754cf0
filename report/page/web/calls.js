// A shader as its call tree and functions, which needs no source.

import {FIRST_PAGE, el, fill, fillByPage, listSection, section} from "./dom.js";
import {callLink, costCells, operationRow} from "./labels.js";
import {callsAbove} from "./profile.js";
import {byCost, formatTotal, largestSize, sizeOf} from "./total.js";

/** A tree with more calls and operations starts with only its expensive calls open. */
const SMALL_TREE = 60;
const EXPENSIVE_SHARE = 0.1;

/**
 * For each shader, the calls that the reader has opened or closed.
 * @type {Map<Shader, boolean[]>}
 */
const toggledCalls = new Map();

/** @param {OpenShader} open */
export function callsPane({shader, sources, calls, sites}) {
  const scale = largestSize(calls.map(({cost}) => cost));
  const isSmall = calls.length + sites.length <= SMALL_TREE;
  const toggled = toggledCalls.get(shader) ?? [];
  toggledCalls.set(shader, toggled);
  /** @type {Map<Call | Share, HTMLElement>} */
  const rows = new Map();
  /** @type {(Call | Share)[]} what is chosen, and the calls above it */
  let wanted = [];

  /**
   * @param {(Call | Share)[]} below
   * @param {number} depth
   * @returns {HTMLElement[]}
   */
  function branches(below, depth) {
    const list = el("ul.rows", [], {"--depth": depth});
    const items = byCost(below);
    const count = Math.max(FIRST_PAGE, ...wanted.map((item) => items.indexOf(item) + 1));
    return [list, fillByPage(list, items, (item) => {
      const row = "below" in item ? callRow(item, depth) : operationRow(item, scale);
      row.querySelector(".row")?.classList.add("stop");
      rows.set(item, row);
      return row;
    }, count)];
  }

  /**
   * @param {Call} call
   * @param {number} depth
   */
  function callRow(call, depth) {
    const from = callLink(call);
    const label = [el("span.name", call.callee.name),
                   from && el("span.where.muted", [el("span", "called at"), " ", from])];
    const isOpen = toggled[call.index] ?? (isSmall || sizeOf(call.cost) >= scale * EXPENSIVE_SHARE);
    const summary = el("summary.row.calls", costCells(label, call.cost, scale),
                       {id: `call-${call.index}`});
    const details = el("details", summary, {open: isOpen});
    const follow = () => {
      toggled[call.index] = details.hasAttribute("open");
      if (toggled[call.index] && !summary.nextSibling) {
        details.append(...branches(call.below, depth + 1));
      }
    };
    details.addEventListener("toggle", follow);
    follow();
    return el("li", details);
  }

  /** @param {FunctionCost} sums */
  function functionRow({name, own, cost}) {
    const label = [el("span.name", name), el("span.muted", `${formatTotal(own)} of its own`)];
    return el("li", el("div.row.calls", costCells(label, cost, scale)));
  }

  const tree = el("div.tree");
  const element = el("div.calls-pane", [
    sources.length === 0 && el("p.note", [
      "This module has no source text. To see the cost of each line, compile it with ",
      el("code", "-g"), " and without ", el("code", "#line"), " directives."]),
    tree,
    listSection("Functions", byCost([...new Set(calls.map(({callee}) => callee))]), functionRow),
  ]);

  /** @param {(Call | Share)[]} chosen */
  function select(chosen) {
    const above = chosen.flatMap(callsAbove);
    if (!tree.firstChild || chosen.some((item) => !rows.has(item)) ||
        above.some(({index}) => !toggled[index])) {
      for (const {index} of above) toggled[index] = true;
      wanted = [...above, ...chosen];
      rows.clear();
      fill(tree, section("Call tree", branches(calls.filter(({parent}) => !parent), 0)));
    }
    for (const [item, row] of rows) row.ariaCurrent = chosen.includes(item) ? "true" : null;
    // scrollIntoView would also move a narrow window away from the panel.
    const top = (rows.get(chosen[0])?.getBoundingClientRect().top ?? NaN) -
      element.getBoundingClientRect().top;
    if (top < 0 || top > element.clientHeight * 0.9) element.scrollTop += top;
  }

  return {element, select};
}
