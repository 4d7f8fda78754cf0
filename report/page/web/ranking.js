// The first view: shaders ranked by cost, with search and sorting.

import {allShaders, targetNames} from "./data.js";
import {el, fill, fillByPage} from "./dom.js";
import {folderOf, pathLabel} from "./labels.js";
import {adjustRoute, currentRoute, linkTo} from "./route.js";
import {
  MEASURES, MEASURE_NAMES, ZERO, costBar, formatNumber, plural, rankingScale, sizeOf, totalCell,
} from "./total.js";

/** @typedef {{shader: import("./data.js").Shader, on: TargetSummary, words: string}} Ranked */

/**
 * @typedef {object} Column
 * @property {string} title
 * @property {string} help
 * @property {(row: Ranked) => Total} value
 */

/**
 * @param {Measure} measure
 * @param {string} title
 * @param {"shortest" | "longest"} [path]
 * @returns {Column}
 */
function costColumn(measure, title, path = "longest") {
  const help = `${MEASURE_NAMES[measure]} on the ${path} path`;
  return {title, help, value: ({on}) => on.paths?.[path][measure] ?? ZERO};
}

/** @type {Record<string, Column>} */
const COLUMNS = {
  instructions: costColumn("instructions", "Longest"),
  shortest: costColumn("instructions", "Shortest", "shortest"),
  address_dwords: costColumn("address_dwords", "Address"),
  data_dwords: costColumn("data_dwords", "Data"),
  waterfall_loops: costColumn("waterfall_loops", "Waterfalls"),
  remarks: {
    title: "Remarks",
    help: "Remarks and warnings",
    value: ({on}) => ({...ZERO, known: on.remarks.length}),
  },
};

/**
 * @param {Ranked} row
 * @returns {string[]} what is wrong with it
 */
function troubles({shader, on}) {
  if (shader.error) return ["error"];
  return [
    on.untranslated ? "not translated" : "",
    shader.limited ? "analysis limited" : "",
    on.remarks.some(({warning}) => warning) ? "warning" : "",
  ].filter(Boolean);
}

/** @param {number} target */
function rankedShaders(target) {
  return allShaders.filter(({isOld}) => !isOld).map((shader) => {
    const row = {shader, on: shader.targets[target], words: ""};
    const remarks = new Set(row.on.remarks.map(({name}) => name));
    row.words = [shader.id, ...remarks, ...troubles(row)].join("\n").toLowerCase();
    return row;
  });
}

/**
 * The rows that hold every word of the search.
 * @template {{words: string}} T
 * @param {T[]} rows
 * @param {string} [search]
 */
export function matching(rows, search = "") {
  const wanted = search.toLowerCase().split(/\s+/);
  return rows.filter(({words}) => wanted.every((word) => words.includes(word)));
}

/** @param {string} placeholder */
export function searchBox(placeholder) {
  const input = /** @type {HTMLInputElement} */ (
    el("input", [], {type: "search", placeholder, "aria-label": placeholder, spellcheck: "false"}));
  input.addEventListener("input", () => adjustRoute({search: input.value}));
  return input;
}

/** @param {import("./route.js").Route} route */
function sortingOf({sort = "", order}) {
  const key = sort === "name" || Object.hasOwn(COLUMNS, sort) ? sort : "instructions";
  return {key, isAscending: order ? order === "ascending" : key === "name"};
}

/**
 * @param {Ranked[]} rows
 * @param {{key: string, isAscending: boolean}} sorting
 */
function sortRows(rows, {key, isAscending}) {
  const {compare} = new Intl.Collator("en", {numeric: true});
  /** @type {(a: Ranked, b: Ranked) => number} */
  const order = key === "name" ? (a, b) => compare(a.shader.id, b.shader.id) :
    (a, b) => sizeOf(COLUMNS[key].value(a)) - sizeOf(COLUMNS[key].value(b));
  return rows.sort(isAscending ? order : (a, b) => order(b, a));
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

/**
 * The selector of a column's cells. A narrow window shows only the first column.
 * @param {"th" | "td"} tag
 * @param {Column} column
 */
function cellSelector(tag, column) {
  return `${tag}.number${column === COLUMNS.instructions ? "" : ".optional"}`;
}

/**
 * @param {Ranked} row
 * @param {Column} column
 */
function valueCell(row, column) {
  const total = column.value(row);
  const selector = `${cellSelector("td", column)}${sizeOf(total) ? "" : ".zero"}`;
  return row.on.paths ? totalCell(selector, total) : el(selector, "\u2013");
}

/**
 * The folder that holds all the shaders, with its last slash.
 * @param {Ranked[]} rows
 */
function commonFolder(rows) {
  const paths = rows.map(({shader}) => shader.path);
  let folder = folderOf(paths[0] ?? "");
  while (!paths.every((path) => path.startsWith(folder))) folder = folderOf(folder.slice(0, -1));
  return folder;
}

/**
 * @param {Ranked} row
 * @param {number} rank
 * @param {string} folder to leave out
 * @param {HTMLElement} bar
 */
function rankingRow(row, rank, folder, bar) {
  const {id} = row.shader;
  const link = el("a.stop", pathLabel(id.slice(folder.length)), {href: linkTo({shader: id})});
  const badges = troubles(row).map((trouble) => el("span.badge.bad", trouble));
  return el("tr", [
    el("td.number.muted.optional", formatNumber(rank)),
    el("td", el("div.subject", [link, ...badges])),
    el("td", bar),
    ...Object.values(COLUMNS).map((column) => valueCell(row, column)),
  ]);
}

function barLegend() {
  const kinds = {
    always: "shortest path",
    sometimes: "longest path",
    unknown: "each trip of a loop of unknown count (?)",
  };
  return el("p.legend", Object.entries(kinds).map(
    ([kind, meaning]) => el("span", [el(`span.swatch.${kind}`), meaning])));
}

/**
 * @param {number} target
 * @returns {import("./route.js").View}
 */
export function rankingView(target) {
  const rows = rankedShaders(target);
  const folder = commonFolder(rows);
  const search = searchBox("Search paths and remarks");
  const barTitle = el("th.bars", [], {scope: "col"});
  const headers = [
    el("th.number.rank.optional", "#", {scope: "col"}),
    sortingHeader("name", "th", {title: "Shader", help: "Path"}),
    barTitle,
    ...Object.entries(COLUMNS).map(([key, column]) =>
      sortingHeader(key, cellSelector("th", column), column)),
  ];
  const body = el("tbody");
  const below = el("div");
  const status = el("span.muted", [], {role: "status"});
  const operations = rows.reduce((sum, {shader}) => sum + shader.operations, 0);
  let shownFor = "";

  /** @param {import("./route.js").Route} route */
  function update(route) {
    const sorting = sortingOf(route);
    const wanted = JSON.stringify([sorting, route.search]);
    if (wanted === shownFor) return;
    shownFor = wanted;
    search.value = route.search ?? "";
    for (const header of headers) {
      const direction = sorting.isAscending ? "ascending" : "descending";
      header.ariaSort = header.dataset.key === sorting.key ? direction : null;
    }

    const shown = sortRows(matching(rows, route.search), sorting);
    const measure = MEASURES.find((each) => each === sorting.key) ?? "instructions";
    const {value} = COLUMNS[measure];
    const scale = rankingScale(shown.map(value));
    const more = fillByPage(body, shown, (row, i) =>
      rankingRow(row, i + 1, folder, costBar(value(row), scale, row.on.paths?.shortest[measure])));
    fill(barTitle, MEASURE_NAMES[measure]);
    fill(status, route.search && `${formatNumber(shown.length)} of ${formatNumber(rows.length)}`);
    fill(below, shown.length ? more : el("p.empty", "No shader matches."));
  }

  const element = el("div.overview", [
    el("h1", "Shaders by cost"),
    el("p.muted", `${plural(rows.length, "shader")}${folder && ` in ${folder}`} with ` +
       `${plural(operations, "image operation")}, on ${targetNames[target]}. ` +
       "Cost is what one invocation executes, not cycles."),
    el("div.toolbar", [search, status, barLegend()]),
    el("table.list.ranking", [el("thead", el("tr", headers)), body]),
    below,
  ]);
  return {title: "Shaders", element, update};
}
