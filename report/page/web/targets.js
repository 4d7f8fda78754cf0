// One instance of an operation on every target, side by side.

import {el, separated} from "./dom.js";
import {addressPicture, dataPicture, encodingPicture} from "./pictures.js";
import {instancesOf} from "./profile.js";

/** @typedef {{target: string, instructions: Instruction[], absence: string}} TargetColumn */

/**
 * Targets group instances alike unless their instructions tell more of them apart. Then only the
 * call path pairs them.
 * @param {import("./profile.js").Site} site
 * @param {number} index
 * @param {Operation} operation the same on another target
 */
function counterparts(site, index, operation) {
  const instances = instancesOf(operation);
  if (instances.length === site.counted.length) return [instances[index]];
  const path = JSON.stringify(site.counted[index].calls);
  return instances.filter(({calls}) => JSON.stringify(calls) === path);
}

/**
 * @param {Module} module
 * @param {import("./profile.js").Site} site
 * @param {number} instance
 * @returns {TargetColumn}
 */
function targetColumn({target, operations}, site, instance) {
  const operation = operations[site.index];
  const instances = counterparts(site, instance, operation);
  const isMerged = instances.some((each) => each.merged_into !== null);
  const reason = isMerged ? "another operation does its work" : operation.descriptor_read;
  return {
    target,
    instructions: instances.flatMap((each) => each.instructions),
    absence: operation.error ? `Not translated: ${operation.error}` :
      `No instruction${reason ? `: ${reason}` : ""}`,
  };
}

/**
 * The instruction's text, marked where the other's differs.
 * @param {Instruction} instruction
 * @param {Instruction | undefined} other
 */
function instructionText({text, purpose}, other) {
  const otherWords = other?.text.split(" ");
  const words = text.split(" ").map((word, i) =>
    el(otherWords && !otherWords.includes(word) ? "mark" : "span", i ? word : el("b", word)));
  return el("div", [purpose && el("div.muted", purpose), el("code.assembly", separated(words, " "))]);
}

/**
 * @param {TargetColumn[]} columns
 * @param {number} chosen
 * @param {number} index of the instruction
 */
function instructionRows(columns, chosen, index) {
  /** @type {Record<string, (instruction: Instruction) => HTMLElement>} */
  const aspects = {
    Instruction: (instruction) => instructionText(instruction, columns[chosen].instructions[index]),
    Address: addressPicture,
    Data: dataPicture,
  };
  const hasAny = columns.some(({instructions}) => instructions[index]);
  return Object.entries(aspects).slice(0, hasAny ? undefined : 1).map(([title, render], row) => {
    const cells = columns.map(({instructions, absence}) => {
      if (instructions[index]) return el("td", render(instructions[index]));
      return el("td.muted", index === 0 && row === 0 && absence);
    });
    return el("tr", [el("th", title, {scope: "row"}), ...cells]);
  });
}

/**
 * Targets with the same encodings are drawn once.
 * @param {TargetColumn[]} columns
 */
function encodingFigures(columns) {
  /** @type {Map<string, {picture: HTMLElement, mnemonic: string, targets: Set<string>}>} */
  const figures = new Map();
  for (const {target, instructions} of columns) {
    for (const instruction of instructions) {
      const picture = encodingPicture(target, instruction);
      const key = `${instruction.mnemonic} ${picture.textContent}`;
      const figure = figures.get(key) ?? {picture, mnemonic: instruction.mnemonic, targets: new Set()};
      figures.set(key, figure);
      figure.targets.add(target);
    }
  }
  return [...figures.values()].map(({picture, mnemonic, targets}) => el("figure", [
    el("figcaption", [el("b", [...targets].join(", ")), " ", el("code", mnemonic)]), picture]));
}

/**
 * @param {Module[]} modules
 * @param {number} chosen the target that the others are compared with
 * @param {import("./profile.js").Site} site
 * @param {number} instance
 */
export function targetSections(modules, chosen, site, instance) {
  const columns = modules.map((module) => targetColumn(module, site, instance));
  const count = Math.max(1, ...columns.map(({instructions}) => instructions.length));
  const headers = columns.map(({target}, i) =>
    el("th", target, {scope: "col", "aria-current": i === chosen}));
  const table = el("table.targets", [
    el("thead", el("tr", [el("td"), ...headers])),
    ...Array.from({length: count}, (_, i) => el("tbody", instructionRows(columns, chosen, i))),
  ], {"--targets": columns.length});
  const figures = encodingFigures(columns);
  return [
    el("section", [el("h3", "Targets"), el("div.scrolls", table)], {"aria-label": "Targets"}),
    figures.length > 0 && el("section", [el("h3", "Encoding"), ...figures], {"aria-label": "Encoding"}),
  ];
}
