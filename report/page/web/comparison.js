// The first view of a comparison: the totals before and after, and the shaders that differ.

import {allShaders, comparison, targetNames} from "./data.js";
import {el, listSection} from "./dom.js";
import {nameLabel, unescapeName} from "./labels.js";
import {headerCells, searchableList} from "./list.js";
import {linkTo} from "./route.js";
import {
  MEASURES, MEASURE_NAMES, ZERO, costBar, formatNumber, largestSize, legend, plural, rankingScale,
  sizeOf, totalCell,
} from "./total.js";

/** @typedef {{title: string, before: Total, after: Total}} TotalPair */

/** In the order of the list. */
const VERDICT_COLOURS =
  {worse: "bad", unclear: "advice", allowed: "advice", better: "good", neutral: null};
const VERDICTS = Object.keys(VERDICT_COLOURS);
const FAILURE_SIDES = {old: "the old side", new: "the new side", both: "both sides"};
const FAILURE_COLOURS = {"broken": "bad", "still-broken": "advice", "repaired": "good"};

/** @param {ChangedShader} changed */
export function changeName({name, old_name: oldName}) {
  return name ?? oldName ?? "";
}

/** @param {Outcome} outcome */
export function reasonOf({reason, allowed_by: option}) {
  return [reason, option && `allowed by ${option}`].filter(Boolean).join("; ");
}

/** @param {ChangedShader} changed */
export function changeBadges({name, old_name: oldName, status, verdict}) {
  const colour = VERDICT_COLOURS[verdict];
  return [
    status !== "changed" && el("span.badge", status),
    status === "changed" && name !== oldName && el("span.badge", "renamed"),
    colour && el(`span.badge.${colour}`, verdict),
  ];
}

/**
 * "Worse on gfx900", as a link there.
 * @param {ChangedShader} changed
 * @param {ChangedTarget} on
 */
export function verdictLink(changed, {verdict, target}) {
  const word = verdict === "neutral" ? changed.status : verdict;
  return el("a", `${word[0].toUpperCase()}${word.slice(1)} on ${target}`,
            {href: linkTo({change: changeName(changed), target})});
}

/** @param {string} name */
export function nameItem(name) {
  return el("li.remark.subject", el("a", nameLabel(name), {href: linkTo({change: name})}));
}

/** @param {Failure} failure */
export function failureItem({name, label, side, kind, message}) {
  const colour = FAILURE_COLOURS[kind];
  const shader = allShaders.find((each) => each.name === name && each.isOld === (side === "old"));
  return el("li.remark", [
    el("div.subject", [
      el("a.stop", nameLabel(label), {href: shader && linkTo({shader: shader.id})}),
      el(`span.badge.${colour}`, kind), el("span.muted", `fails on ${FAILURE_SIDES[side]}`)]),
    el(`pre.error.${colour}`, message),
  ]);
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
 * @param {TotalPair} pair
 * @param {number} scale 0 for no bars
 */
function pairCells(pair, scale) {
  const {before, after} = pair;
  const trends = new Set([after.known - before.known, after.open - before.open,
                          after.nesting - before.nesting].map(Math.sign));
  const colour = trends.has(1) === trends.has(-1) ? "" : trends.has(1) ? ".bad" : ".good";
  return [
    el("td.optional", scale > 0 && el("div.pair", [costBar(before, scale), costBar(after, scale)])),
    totalCell("td.number.muted", before),
    totalCell("td.number.name", after),
    el(`td.number${colour}`, difference(pair) || el("span.zero", "0")),
    el(`td.number.optional${colour}`, percentage(pair)),
  ];
}

/**
 * @param {string} subject
 * @param {string} bars
 */
function pairHeaders(subject, bars) {
  return headerCells([["th.wide", subject], ["th.bars.optional", bars], ["th.number", "Before"],
                      ["th.number", "After"], ["th.number", "Change"],
                      ["th.number.optional", "Percent"]]);
}

/**
 * The longest path's instructions first. The shortest path and the sum of all operations add
 * what changed only there.
 * @param {Sides} sides
 * @param {ChangedShader} [changed]
 */
function totalPairs({before: {cost_terms: old}, after: {cost_terms: now}}, changed) {
  /** @type {(path: keyof old, measure: Measure, ending: string) => TotalPair} */
  const pairOf = (path, measure, ending) => {
    const [before, after] = [old[path]?.[measure], now[path]?.[measure]];
    const title = MEASURE_NAMES[measure] + ending;
    return before && after ? {title, before, after} : {title, before: ZERO, after: ZERO};
  };
  const pairs = MEASURES.map((measure) => pairOf(now.longest ? "longest" : "total", measure, ""));
  const others = MEASURES.flatMap((measure, i) => {
    const both = [pairOf("shortest", measure, " on the shortest path"),
                  pairOf("total", measure, " in all")];
    return !difference(pairs[i]) ? both : measure === "instructions" ? both[0] : [];
  });
  const weights = [changed?.old_weight, changed?.weight].flatMap((known) => known ?? []);
  const [before, after] = [weights[0], weights.at(-1)].map((known = 1) => ({...ZERO, known}));
  return [...pairs.filter((pair, i) => i === 0 || sizeOf(pair.before) || sizeOf(pair.after)),
          ...others.filter(difference),
          ...(weights.some((weight) => weight !== 1) ? [{title: "Weight", before, after}] : [])];
}

/**
 * @param {Sides} sides
 * @param {ChangedShader} [changed]
 */
export function totalsTable(sides, changed) {
  const rows = totalPairs(sides, changed).map((pair) => el("tr", [el("th", pair.title),
    ...pairCells(pair, largestSize([pair.before, pair.after]))]));
  const headers = pairHeaders(sides.after.cost_terms.longest ? "Longest path" : "Measure", "");
  return el("table.list.measures", [el("thead", el("tr", headers)), el("tbody", rows)]);
}

/**
 * One row for equal permutations: the worse first, and then by how much they differ.
 * @param {ChangedShader[]} shaders
 * @param {string} target
 */
function changedRows(shaders, target) {
  const names = new Map(shaders.map((each) => [changeName(each), /** @type {string[]} */ ([])]));
  for (const each of shaders) {
    names.get(each.same_as ?? changeName(each))?.push(unescapeName(changeName(each)));
  }
  return shaders.filter((each) => !each.same_as).map((changed) => {
    const on = changed.targets.find((each) => each.target === target);
    const pairs = on ? totalPairs(on, changed) : [];
    const differing = pairs.filter(difference);
    const sign = changed.verdict === "better" ? -1 : 1;
    const pair = differing.find(({before, after}) => sign * (sizeOf(after) - sizeOf(before)) > 0) ??
      differing[0] ?? pairs[0];
    const isMain = pair && pair === pairs[0];
    const distance = isMain ? Math.abs(sizeOf(pair.after) - sizeOf(pair.before)) : 0;
    const badges = changeBadges(changed);
    return {
      changed, pair, isMain, badges,
      rank: VERDICTS.indexOf(changed.verdict),
      distance: distance * (changed.weight ?? 1),
      words: [...names.get(changeName(changed)) ?? [], changed.old_name, changed.status,
              reasonOf(changed), ...badges.map((badge) => badge && badge.textContent)],
    };
  }).sort((a, b) => a.rank - b.rank || b.distance - a.distance);
}

/**
 * @param {ReturnType<changedRows>[0]} row
 * @param {number} scale
 * @param {string} target
 */
function changedRow({changed, pair, isMain, badges}, scale, target) {
  const worst = changed.targets.filter(({verdict}) => verdict === changed.verdict);
  const subject = el("div.subject", [
    el("a.stop", nameLabel(changed.label), {href: linkTo({change: changeName(changed)})}),
    ...badges,
    worst[0] && worst.every((on) => on.target !== target) && verdictLink(changed, worst[0]),
    el("span.reason.muted", reasonOf(changed)),
    pair && !isMain && el("span.measure", `${pair.title}:`),
  ]);
  return el("tr", [el("td", subject), ...(pair ? pairCells(pair, isMain ? scale : 0) :
    [el("td.optional"), el("td.muted", `the same on ${target}`, {colspan: 4})])]);
}

/** @param {Comparison} result */
function summarySentence({summary, errors}) {
  /** @param {string[]} kinds */
  const list = (kinds) => kinds.filter((kind) => summary[kind])
    .map((kind) => `${formatNumber(summary[kind])} ${kind}`).join(", ");
  const text = [list(["changed", "added", "removed", "renamed"]), list(VERDICTS),
                errors.length && `${errors.length} failing on a side`].filter(Boolean).join("; ");
  return text ? `Shaders: ${text}.` : "No shader changed.";
}

/** @param {Comparison} result */
function outcomeBadge({fails, errors, nothing_compared: isEmpty, over_budget: overBudget}) {
  const trouble = (errors.some(({kind}) => kind === "broken") && "Error: a shader is broken") ||
    (isEmpty && "Error: nothing was compared") ||
    ((fails || overBudget.length) && "The check fails");
  return trouble ? el("span.badge.bad", trouble) : el("span.badge.good", "The check passes");
}

/**
 * @param {number} targetIndex
 * @returns {View}
 */
export function comparisonView(targetIndex) {
  const result = /** @type {Comparison} */ (comparison);
  const target = targetNames[targetIndex];
  const rows = changedRows(result.shaders, target);
  const totals = result.totals.find((each) => each.target === target);
  const scale = rankingScale(rows.flatMap(({pair, isMain}) => (isMain ? pair.after : [])));
  const list = searchableList(rows, {
    placeholder: "Search paths and verdicts",
    headers: pairHeaders("Shader", MEASURE_NAMES.instructions),
    key: legend({"always.before": "before", "always": "after"}),
  }, (found) => [found, (row) => changedRow(row, scale, target)]);

  const element = el("div.overview.comparison", [
    el("h1.subject", ["Before and after", outcomeBadge(result)]),
    el("p.muted", `${summarySentence(result)} The totals are for ${target}, over the ` +
       `${plural(result.summary.shaders, "shader")} that both sides have, each times its weight.`),
    result.other_release && rows.length > 0 && el("p.note", `Release ${result.other_release} ` +
      "wrote the baseline, so the upgrade may be the cause. Save it again from the old shaders."),
    ...result.notes.map((note) => el("p.note", note)),
    listSection("Failures", result.errors.filter((each) => !each.same_as), failureItem),
    listSection("Over budget", result.over_budget, nameItem),
    listSection("Compared, but their analysis was limited", result.limited, nameItem),
    totals && totalsTable(totals),
    list.element,
  ]);
  return {title: "Changes", element, update: list.update};
}
