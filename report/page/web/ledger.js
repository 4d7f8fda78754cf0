// The rankings across shaders: the cost by resource, and the advice by what it saves.

import {newShaders, readRankings, targetNames} from "./data.js";
import {el} from "./dom.js";
import {commonFolder, shaderLabel} from "./labels.js";
import {headerCells, searchableList} from "./list.js";
import {linkTo} from "./route.js";
import {costBar, formatNumber, legend, rankingScale, sizeOf, totalCell} from "./total.js";

const LEDGERS = {
  resources: {title: "Cost by resource", subject: "Resource, and its most expensive use",
              amount: "Executed"},
  advice: {title: "Advice by saving", subject: "Remark, place and fix", amount: "Saves"},
};

/**
 * @param {keyof LEDGERS} kind
 * @param {number} target
 * @returns {View}
 */
export function ledgerView(kind, target) {
  const {title, subject, amount} = LEDGERS[kind];
  const ledger = readRankings(target)[kind];
  const folder = commonFolder(newShaders);
  const byOrdinal = new Map(newShaders.map((shader) => [shader.ordinal, shader]));
  const scale = rankingScale(ledger.map(({cost}) => cost.instructions));
  const rows = ledger.map((row) => {
    const shader = /** @type {Shader} */ (byOrdinal.get(row.use[0]));
    const place = row.place.slice(row.place.startsWith(folder) ? folder.length : 0);
    return {...row, shader, place, words: [row.name, place, shader.id.slice(folder.length)]};
  });
  const headers = headerCells([["th.wide", subject], ["th.bars", "Image instructions"],
                               ["th.number", amount], ["th.number.optional", "Address"],
                               ["th.number.optional", "Data"], ["th.number", "Shaders"]]);

  /** @param {(typeof rows)[0]} row */
  function render({name, place, fix, cost, shaders, shader, use: [, operation, instance]}) {
    const totals = [cost.instructions, cost.address_dwords, cost.data_dwords];
    const link = el("a.stop.subject", [
      el(fix ? "span.badge.advice" : "span.name", name),
      place && el("span.path", place),
      !place.startsWith(shader.path.slice(folder.length)) && shaderLabel(shader, folder),
    ], {href: linkTo({shader: shader.id, operation, instance})});
    return el("tr", [
      el("td", [link, el("p.muted", fix)]),
      el("td.bars", costBar(cost.instructions, scale)),
      ...totals.map((total, i) => {
        const selector = `td.number.${i ? "optional" : "name"}`;
        return totals.some(sizeOf) ? totalCell(selector, total) : el(selector, "\u2013");
      }),
      el("td.number", formatNumber(shaders)),
    ]);
  }

  const list = searchableList(rows, {placeholder: "Search names and paths", headers,
                                     key: legend({})}, (found) => [found, render]);
  const element = el("div.overview", [
    el("h1", title),
    el("p.muted", `On ${targetNames[target]}. ` +
       "Each shader counts times its weight, by its most expensive permutation."),
    list.element,
  ]);
  return {title, element, update: list.update};
}
