// The first view of a comparison: the totals before and after, and the shaders that differ.

import {targetNames} from "./data.js";
import {el, fill, fillByPage, listSection} from "./dom.js";
import {pathLabel} from "./labels.js";
import {matching, searchBox} from "./ranking.js";
import {linkTo} from "./route.js";
import {
  MEASURES, MEASURE_NAMES, ZERO, costBar, formatNumber, largestSize, plural, rankingScale, sizeOf,
  totalCell,
} from "./total.js";

/** @typedef {{before: Total, after: Total}} TotalPair */
/** @typedef {TotalPair & {changed: ChangedShader, words: string}} ChangedRow */

/** In the order of the list. */
const VERDICT_COLOURS = {worse: "bad", allowed: "advice", better: "good", neutral: null};

/** @param {ChangedShader} changed */
export function changeName({name, old_name: oldName, status}) {
  return (status === "removed" ? oldName : name) ?? "";
}

/** @param {{verdict: Verdict, reason: string | null}} outcome */
export function verdictBadge({verdict, reason}) {
  const colour = VERDICT_COLOURS[verdict];
  return colour && el(`span.badge.${colour}`, verdict, {title: reason ?? undefined});
}

/** @param {number} number */
function signed(number) {
  return `${number > 0 ? "+" : "\u2212"}${formatNumber(Math.abs(number))}`;
}

/**
 * "+96" or "+2 -1?". Terms in different numbers of unknown loops cannot be subtracted.
 * @param {TotalPair} totals
 */
function difference({before, after}) {
  if (before.open && after.open && before.nesting !== after.nesting) return "unknown";
  const known = after.known - before.known;
  const open = after.open - before.open;
  return [known && signed(known), open && `${signed(open)}?`].filter(Boolean).join(" ");
}

/** @param {TotalPair} totals */
function percentage({before, after}) {
  if (before.open || after.open || !before.known) return null;
  const percent = Math.round(1000 * (after.known - before.known) / before.known) / 10;
  return percent ? `${signed(percent)}%` : null;
}

/**
 * @param {TotalPair} totals
 * @param {number} scale
 */
function pairCells({before, after}, scale) {
  const trends = new Set([after.known - before.known, after.open - before.open,
                          after.nesting - before.nesting].map(Math.sign));
  const colour = trends.has(1) === trends.has(-1) ? "" : trends.has(1) ? ".bad" : ".good";
  return [
    el("td.optional", el("div.pair", [costBar(before, scale), costBar(after, scale)])),
    totalCell("td.number.muted", before),
    totalCell("td.number.name", after),
    el(`td.number${colour}`, difference({before, after}) || el("span.zero", "0")),
    el(`td.number.optional${colour}`, percentage({before, after})),
  ];
}

/**
 * @param {string} subject
 * @param {string} bars
 * @param {HTMLElement} body
 */
function pairTable(subject, bars, body) {
  const headers = [["th", subject], ["th.bars.optional", bars], ["th.number", "Before"],
                   ["th.number", "After"], ["th.number", "Difference"],
                   ["th.number.optional", "Percent"]];
  const row = el("tr", headers.map(([selector, title]) => el(selector, title, {scope: "col"})));
  return el("table.list.pairs", [el("thead", row), body]);
}

/** @param {Side} side */
function mainCost({cost_terms: terms}) {
  return terms.longest ?? terms.total;
}

/** @param {Sides} sides */
export function totalsTable({before, after}) {
  /** @type {[string, TotalPair][]} */
  const totals = MEASURES.map((measure) =>
    [MEASURE_NAMES[measure], {before: mainCost(before)[measure], after: mainCost(after)[measure]}]);
  const [oldShortest, newShortest] = [before, after].map((side) => side.cost_terms.shortest);
  if (oldShortest && newShortest) {
    totals.push(["Instructions on the shortest path",
                 {before: oldShortest.instructions, after: newShortest.instructions}]);
  }
  const rows = totals.map(([name, pair]) => el("tr", [
    el("th", name, {scope: "row"}),
    ...pairCells(pair, largestSize([pair.before, pair.after])),
  ]));
  return pairTable(newShortest ? "Longest path" : "All operations", "", el("tbody", rows));
}

/**
 * The worse first, and then by how much they differ.
 * @param {Comparison} result
 * @param {string} target
 * @returns {ChangedRow[]}
 */
function changedRows(result, target) {
  const rows = result.shaders.map((changed) => {
    const on = changed.targets.find((each) => each.target === target);
    const {old_name: oldName, status, verdict, reason} = changed;
    return {
      changed,
      before: on ? mainCost(on.before).instructions : ZERO,
      after: on ? mainCost(on.after).instructions : ZERO,
      words: [changeName(changed), oldName, status, verdict, reason].join("\n").toLowerCase(),
    };
  });
  /** @param {ChangedRow} row */
  const rank = ({changed}) => Object.keys(VERDICT_COLOURS).indexOf(changed.verdict);
  /** @param {ChangedRow} row */
  const distance = ({before, after}) => Math.abs(sizeOf(after) - sizeOf(before));
  return rows.sort((a, b) => rank(a) - rank(b) || distance(b) - distance(a));
}

/**
 * @param {ChangedRow} row
 * @param {number} scale
 * @param {string} target
 */
function changedRow(row, scale, target) {
  const {changed} = row;
  const name = changeName(changed);
  const subject = el("div.subject", [
    el("a.stop", pathLabel(name), {href: linkTo({change: name})}),
    changed.status !== "changed" && el("span.badge", changed.status),
    verdictBadge(changed),
    el("span.reason.muted.optional", changed.reason),
  ]);
  const differs = changed.targets.some((each) => each.target === target);
  return el("tr", [
    el("td", subject),
    ...(differs ? pairCells(row, scale) :
      [el("td.optional"), el("td.number.muted", `the same on ${target}`, {colspan: 3}),
       el("td.optional")]),
  ]);
}

/** @param {Comparison["summary"]} counts */
function summarySentence(counts) {
  /** @param {(keyof typeof counts)[]} kinds */
  const list = (kinds) => kinds.filter((kind) => counts[kind])
    .map((kind) => `${formatNumber(counts[kind])} ${kind}`).join(", ");
  const parts = [list(["changed", "added", "removed", "renamed"]), list(["worse", "better"])];
  return parts[0] ? `Shaders: ${parts.filter(Boolean).join("; ")}.` : "No shader changed.";
}

/**
 * @param {Comparison} result
 * @param {number} targetIndex
 * @returns {import("./route.js").View}
 */
export function comparisonView(result, targetIndex) {
  const target = targetNames[targetIndex];
  const rows = changedRows(result, target);
  const totals = result.totals.find((each) => each.target === target);
  const scale = rankingScale(rows.flatMap(({before, after}) => [before, after]));
  const search = searchBox("Search paths and verdicts");
  const body = el("tbody");
  const below = el("div");
  /** @type {string | null} */
  let shownFor = null;

  /** @param {import("./route.js").Route} route */
  function update({search: wanted = ""}) {
    if (wanted === shownFor) return;
    search.value = shownFor = wanted;
    const shown = matching(rows, wanted);
    const more = fillByPage(body, shown, (row) => changedRow(row, scale, target));
    fill(below, shown.length ? more : el("p.empty", "No shader matches."));
  }

  /** @param {string} name */
  const nameItem = (name) => el("li.remark", pathLabel(name));
  const legend = el("p.legend.optional", ["before", "after"].map(
    (side) => el("span", [el(`span.swatch.always.${side}`), side])));
  const outcome = result.fails ? el("span.badge.bad", "The check fails") :
    result.failed.length === 0 && el("span.badge.good", "The check passes");
  const element = el("div.overview.comparison", [
    el("h1.subject", ["Before and after", outcome]),
    el("p.muted", `${summarySentence(result.summary)} The totals are for ${target}, over the ` +
       `${plural(result.summary.shaders, "shader")} that both sides have.`),
    listSection("Not compared, because of an error", result.failed, nameItem),
    listSection("Compared, but their analysis was limited", result.limited, nameItem),
    totals && totalsTable(totals),
    rows.length > 0 && el("div", [
      el("div.toolbar", [search, legend]),
      pairTable("Shader", MEASURE_NAMES.instructions, body),
      below,
    ]),
  ]);
  return {title: "Changes", element, update};
}
