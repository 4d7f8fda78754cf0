// A table with a search box, whose rows come a page at a time.

import {el, fill, fillByPage} from "./dom.js";
import {adjustRoute} from "./route.js";
import {formatNumber} from "./total.js";

/** @param {string[][]} headers the selector and the title of each */
export function headerCells(headers) {
  return headers.map(([selector, title]) => el(selector, title, {scope: "col"}));
}

/**
 * @template {{words: unknown[]}} T
 * @param {T[]} rows a search keeps those that hold each of its words
 * @param {{placeholder: string, headers: HTMLElement[], key: HTMLElement}} parts
 * @param {(found: T[], route: Route) => [T[], (row: T, index: number) => HTMLElement]} arrange
 *     gives the rows to show, and what renders each
 */
export function searchableList(rows, {placeholder, headers, key}, arrange) {
  const input = /** @type {HTMLInputElement} */ (
    el("input", [], {type: "search", placeholder, "aria-label": placeholder, spellcheck: "false"}));
  input.addEventListener("input", () => adjustRoute({search: input.value}));
  const texts = rows.map(({words}) => words.filter(Boolean).join("\n").toLowerCase());
  const [body, below, status] = [el("tbody"), el("div"), el("span.muted", [], {role: "status"})];

  /** @param {Route} route */
  function update(route) {
    input.value = route.search ?? "";
    const wanted = input.value.toLowerCase().split(/\s+/);
    const shown = rows.filter((_, i) => wanted.every((word) => texts[i].includes(word)));
    const more = fillByPage(body, ...arrange(shown, route));
    fill(status, route.search && `${formatNumber(shown.length)} of ${formatNumber(rows.length)}`);
    fill(below, shown.length ? more : el("p.empty", route.search ? "Nothing matches." : "None."));
  }

  const table = el("table.list", [el("thead", el("tr", headers)), body]);
  return {element: el("div", [el("div.toolbar", [input, status, key]), table, below]), update};
}
