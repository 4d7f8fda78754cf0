// The first view: shaders ranked by cost, with search and sorting.

import {newShaders, readRankings, targetNames} from "./data.js";
import {el, fill} from "./dom.js";
import {commonFolder, shaderLabel} from "./labels.js";
import {headerCells, searchableList} from "./list.js";
import {adjustRoute, currentRoute, linkTo} from "./route.js";
import {
  MEASURES, MEASURE_NAMES, ZERO, costBar, formatNumber, legend, plural, rankingScale, sizeOf,
  totalCell,
} from "./total.js";

/** @typedef {{title: string, help: string, value: (on: TargetSummary) => Total}} Column */

/**
 * @param {Measure} measure
 * @param {string} title
 * @param {"shortest" | "longest"} [path]
 * @returns {Column}
 */
function costColumn(measure, title, path = "longest") {
  const help = `${MEASURE_NAMES[measure]} on the ${path} path`;
  return {title, help, value: ({paths}) => paths?.[path][measure] ?? ZERO};
}

/** @type {Record<string, Column>} */
const COLUMNS = {
  weighted: {title: "Weighted", help: "The longest path times the weight",
             value: ({weighted}) => weighted ?? ZERO},
  instructions: costColumn("instructions", "Longest"),
  shortest: costColumn("instructions", "Shortest", "shortest"),
  address_dwords: costColumn("address_dwords", "Address"),
  data_dwords: costColumn("data_dwords", "Data"),
  waterfall_loops: costColumn("waterfall_loops", "Waterfalls"),
  depth: costColumn("depth", "Depth"),
  texel_bytes: costColumn("texel_bytes", "Bytes"),
  buffer_accesses: costColumn("buffer_accesses", "Buffers"),
  remarks: {title: "Remarks", help: "Remarks and warnings",
            value: ({remarks}) => ({...ZERO, known: remarks.length})},
};
const MAIN_COLUMN = newShaders.some(({weight}) => weight !== 1) ? "weighted" : "instructions";

/**
 * @param {Shader} shader
 * @param {number} target
 * @returns {string[]} what is wrong with it
 */
function troubles(shader, target) {
  const {untranslated, remarks} = shader.targets[target];
  return Object.entries({
    "error": shader.error,
    "not translated": untranslated && !shader.error,
    "analysis limited": shader.limited,
    "warning": remarks.some(({warning}) => warning),
    "over budget": shader.over_budget,
  }).flatMap(([label, applies]) => (applies ? label : []));
}

/**
 * @param {Shader} shader
 * @param {number} target
 */
export function shaderBadges(shader, target) {
  const {weight, budget, workgroup} = shader;
  const facts = [weight !== 1 && `weight ${formatNumber(weight)}`,
                 budget !== null && `budget ${formatNumber(budget)}`,
                 workgroup[0] > 0 && `workgroup ${workgroup.join("\u00d7")}`];
  return [...troubles(shader, target).map((trouble) => el("span.badge.bad", trouble)),
          ...facts.map((fact) => fact && el("span.badge", fact))];
}

/** @param {Route} route */
function sortingOf({sort = "", order}) {
  const key = sort === "name" || Object.hasOwn(COLUMNS, sort) ? sort : MAIN_COLUMN;
  return {key, isAscending: order ? order === "ascending" : key === "name"};
}

/**
 * @param {string} key
 * @param {string} selector
 * @param {{title: string, help: string}} column
 */
function sortingHeader(key, selector, {title, help}) {
  const button = el("button", title, {type: "button", title: help});
  button.addEventListener("click", () => {
    const now = sortingOf(currentRoute());
    const reversed = now.isAscending ? "descending" : "ascending";
    adjustRoute({sort: key, order: now.key === key ? reversed : null});
  });
  return el(selector, button, {scope: "col", "data-key": key});
}

/** @param {string} key of a column, which a narrow window may leave out, as do all-zero ones */
function isOptional(key) {
  return key !== MAIN_COLUMN && key !== "remarks";
}

/** @param {string} key */
function cellClasses(key) {
  return isOptional(key) ? ".number.optional" : key === MAIN_COLUMN ? ".number.name" : ".number";
}

/**
 * Each kind of remark in the report, as a link that searches for it.
 * @param {TargetSummary[]} summaries
 */
function remarkLinks(summaries) {
  /** @type {Map<string, {count: number, warning: boolean}>} */
  const kinds = new Map();
  for (const {name, warning} of summaries.flatMap(({remarks}) => remarks)) {
    kinds.set(name, {count: (kinds.get(name)?.count ?? 0) + 1, warning});
  }
  const links = [...kinds].sort(([, a], [, b]) => b.count - a.count).map(([name, kind]) =>
    el(`a.badge.${kind.warning ? "bad" : "advice"}`, `${name} \u00d7${formatNumber(kind.count)}`,
       {href: linkTo({view: "shaders", search: name})}));
  return links.length > 0 && el("p.subject.remarks", [el("span.muted", "Remarks"), ...links]);
}

/**
 * @param {number} target
 * @returns {View}
 */
export function rankingView(target) {
  const folder = commonFolder(newShaders);
  const {groups} = readRankings(target);
  const rows = newShaders.map((shader) => {
    const on = shader.targets[target];
    const remarks = new Set(on.remarks.map(({name}) => name));
    const words = [shader.id.slice(folder.length), ...remarks, ...troubles(shader, target)];
    return {shader, on, words, first: groups[shader.ordinal]?.first};
  });
  const columns = Object.entries(COLUMNS).filter(([key, {value}]) => !isOptional(key) ||
    (key !== "weighted" && rows.some(({on}) => sizeOf(value(on)))));
  const [rank, barTitle] = headerCells([["th.number.optional", "#"], ["th.bars", ""]]);
  const headers = [
    rank, sortingHeader("name", "th.wide", {title: "Shader", help: "Path"}), barTitle,
    ...columns.map(([key, column]) => sortingHeader(key, `th${cellClasses(key)}`, column)),
  ];
  const parts = {placeholder: "Search paths and remarks", headers,
                 key: legend({always: "shortest path", sometimes: "longest path"})};

  const list = searchableList(rows, parts, (shown, route) => {
    const {key, isAscending} = sortingOf(route);
    for (const header of headers) {
      header.ariaSort = header.dataset.key !== key ? null : `${isAscending ? "a" : "de"}scending`;
    }
    // Equal permutations are one row, unless the search or a budget tells them apart.
    const isShown = new Set(shown);
    const split = new Set(rows.filter((row) => !isShown.has(row) || row.shader.over_budget)
      .map(({first}) => first));
    /** @param {(typeof rows)[0]} row */
    const groupOf = ({shader, first}) => (split.has(first) ? undefined : groups[shader.ordinal]);
    const {compare} = new Intl.Collator("en", {numeric: true});
    const sorted = COLUMNS[key]?.value;
    const ranked = shown.filter((row) => groupOf(row)?.label !== null);
    ranked.sort((a, b) => (isAscending ? 1 : -1) *
      (sorted ? sizeOf(sorted(a.on)) - sizeOf(sorted(b.on)) : compare(a.shader.id, b.shader.id)));
    const measure = MEASURES.find((each) => each === key) ?? "instructions";
    const isWeighted = key !== measure && MAIN_COLUMN === "weighted";
    const {value} = COLUMNS[isWeighted ? "weighted" : measure];
    const scale = rankingScale(ranked.map(({on}) => value(on)));
    fill(barTitle, MEASURE_NAMES[measure]);

    return [ranked, ({shader, on}, i) => el("tr", [
      el("td.number.muted.optional", formatNumber(i + 1)),
      el("td", el("div.subject", [
        el("a.stop", shaderLabel(shader, folder, groupOf(ranked[i])?.label),
           {href: linkTo({shader: shader.id})}),
        ...shaderBadges(shader, target)])),
      el("td.bars", costBar(value(on), scale,
                            isWeighted ? undefined : on.paths?.shortest[measure])),
      ...columns.map(([name, column]) => {
        const selector = `td${cellClasses(name)}${sizeOf(column.value(on)) ? "" : ".zero"}`;
        return on.paths ? totalCell(selector, column.value(on)) : el(selector, "\u2013");
      }),
    ])];
  });

  const operations = newShaders.reduce((sum, shader) => sum + shader.operations, 0);
  const element = el("div.overview", [
    el("h1", "Shaders by cost"),
    el("p.muted", `${plural(newShaders.length, "shader")}${folder && ` in ${folder}`} with ` +
       `${plural(operations, "image operation")}, on ${targetNames[target]}. ` +
       "Cost is what one invocation executes, not cycles."),
    remarkLinks(rows.map(({on}) => on)),
    list.element,
  ]);
  return {title: "Shaders", element, update: list.update};
}
