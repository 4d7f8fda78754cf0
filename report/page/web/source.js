// A source file, with its lines shaded by cost.

import {readLines} from "./data.js";
import {el} from "./dom.js";
import {newHighlighter} from "./highlight.js";
import {placeDestination} from "./labels.js";
import {sharesBelow} from "./profile.js";
import {go, linkTo} from "./route.js";
import {largestSize, legend, sizeOf, totalCell} from "./total.js";

/** The browser lays out only the blocks that are in view. */
const LINES_PER_BLOCK = 100;

/**
 * @param {Place} place
 * @param {string} href
 */
function costCell({sites, calls, cost}, href) {
  const remarks = sites.flatMap((site) => site.remarks);
  const names = [...new Set(remarks.map(({name}) => name))];
  const reached = sizeOf(cost) ? [] : sharesBelow(calls).map(({instances}) => instances[0].site);
  const used = [...sites, ...reached].filter((site) => site.use === "used");
  const whyFree = !sizeOf(cost) &&
    (used.length === 0 ? "unused" : used.every(({kind}) => kind === "size-query") && "query");
  const isWrong = remarks.some(({warning}) => warning) || sites.some(({error}) => error);
  const marker = (isWrong || remarks.length > 0) &&
    el(`span.marker${isWrong ? ".bad" : ""}`, "!", {title: names.join(", ")});
  const count = whyFree ? el("span.zero", whyFree) : totalCell("span", cost);
  return el("a.cost.stop", [marker, count], {href});
}

/**
 * @param {OpenShader} open
 * @param {Source} source
 * @param {(OpenShader | undefined)[]} [peers] the shaders whose lines set the scale of the shades
 * @returns {SourcePane | undefined}
 */
export function sourcePane(open, source, peers = [open]) {
  const {file} = source;
  const lines = readLines(source);
  if (!lines) return undefined;
  const scale = largestSize(peers.flatMap((peer) => peer?.places ?? []).map(({cost}) => cost));
  const places = new Map(open.places.map((place) => [place.file === file && place.line, place]));
  const highlight = newHighlighter();
  /** @param {number} line */
  const destination = (line) => placeDestination(open.shader, {file, line});

  const rows = lines.map((text, i) => {
    const line = places.get(i + 1);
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
  /** @param {string[]} texts */
  const widest = (texts) => texts.reduce((most, {length}) => Math.max(most, length), 0);
  const widths = {
    "--columns": widest(lines.map((text) => text.replaceAll("\t", "    "))),
    "--digits": String(lines.length).length,
    "--cost-columns": widest(rows.map((row) => row.firstChild?.textContent ?? "")),
  };
  const element = el("div.source", el("div.text", blocks, widths),
                     {tabindex: 0, role: "region", "aria-label": file});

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

export function sourceLegend() {
  return legend({operates: "image instructions", calls: "in called functions"});
}
