// A source file, with its lines shaded by cost.

import {readLines} from "./data.js";
import {el} from "./dom.js";
import {newHighlighter} from "./highlight.js";
import {lineDestination} from "./labels.js";
import {isSizeQuery, lineKey} from "./profile.js";
import {go, linkTo} from "./route.js";
import {largestSize, sizeOf, totalCell} from "./total.js";

/** The browser lays out only the blocks that are in view. */
const LINES_PER_BLOCK = 100;

/**
 * @typedef {object} SourcePane
 * @property {HTMLElement} element
 * @property {string[]} lines
 * @property {HTMLElement[]} rows one for each line
 * @property {(line: number | null | undefined) => void} reveal scrolls to it
 * @property {(line: number | null | undefined) => void} select marks it, and brings it into view
 */

/**
 * @param {import("./profile.js").Line} line
 * @param {string} href
 */
function costCell({sites, reached, cost}, href) {
  const remarks = sites.flatMap((site) => site.remarks);
  const names = [...new Set(remarks.map(({name}) => name))];
  const used = [...sites, ...reached.keys()].filter((site) => site.use === "used");
  const whyFree = used.length === 0 ? "unused" : used.every(isSizeQuery) && "query";
  const isWrong = remarks.some(({warning}) => warning) || sites.some(({error}) => error);
  const marker = (isWrong || remarks.length > 0) &&
    el(`span.marker${isWrong ? ".bad" : ""}`, "!", {title: names.join(", ")});
  const count = whyFree ? el("span.zero", whyFree) : totalCell("span", cost);
  return el("a.cost.stop", [marker, count], {href});
}

/**
 * @param {import("./data.js").Shader} shader
 * @param {{file: string, id: string}} source
 * @param {import("./profile.js").Profile} profile
 * @param {number} scale the cost that gets the full shade
 * @returns {SourcePane}
 */
export function sourcePane(shader, source, profile, scale) {
  const lines = readLines(source);
  const highlight = newHighlighter();
  /** @param {number} line */
  const destination = (line) => lineDestination(shader, {function: null, file: source.file, line});

  const rows = lines.map((text, i) => {
    const line = profile.lines.get(lineKey({file: source.file, line: i + 1}));
    const gutter = el("span.gutter", line && costCell(line, linkTo(destination(i + 1))),
                      {"data-line": i + 1});
    const kind = !line ? "" : line.sites.length ? ".operates" : ".calls";
    // The square root keeps small costs visible beside a large one.
    const heat = line && Math.sqrt(sizeOf(line.cost) / scale).toFixed(2);
    return el(`div.line${kind}`, [gutter, el("code", highlight(text))], {"--heat": heat});
  });
  /** @type {HTMLElement[]} */
  const blocks = [];
  for (let first = 0; first < rows.length; first += LINES_PER_BLOCK) {
    const block = rows.slice(first, first + LINES_PER_BLOCK);
    blocks.push(el("div.block", block, {"--lines": block.length}));
  }
  const widths = lines.map((text) => text.replaceAll("\t", "    ").length);
  const columns = widths.reduce((most, width) => Math.max(most, width));
  const element = el("div.source", el("div.text", blocks, {"--columns": columns}),
                     {tabindex: 0, role: "region", "aria-label": source.file});

  element.addEventListener("click", ({target}) => {
    const index = rows.findIndex((row) => row.contains(/** @type {Node} */ (target)));
    if (index >= 0 && getSelection()?.isCollapsed) go(destination(index + 1));
  });

  const lineHeight = () => blocks[0].offsetHeight / blocks[0].childElementCount;

  /** @type {SourcePane["reveal"]} */
  function reveal(line) {
    if (line) element.scrollTop = (line - 1) * lineHeight() - element.clientHeight / 3;
  }

  /** @type {SourcePane["select"]} */
  function select(line) {
    element.querySelector("[aria-current]")?.removeAttribute("aria-current");
    if (!line) return;
    rows[line - 1]?.setAttribute("aria-current", "true");
    const top = (line - 1) * lineHeight() - element.scrollTop;
    if (top < 0 || top + lineHeight() > element.clientHeight) reveal(line);
  }

  return {element, lines, rows, reveal, select};
}

/** @param {import("./profile.js").Profile} profile */
export function highestLineCost(profile) {
  return largestSize([...profile.lines.values()].map(({cost}) => cost));
}

export function sourceLegend() {
  return el("p.legend", [
    el("span", [el("span.swatch.operates"), "image instructions"]),
    el("span", [el("span.swatch.calls"), "in called functions"]),
  ]);
}
