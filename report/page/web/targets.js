// One instance of an operation on every target, side by side.

import {targetNames} from "./data.js";
import {el, section, separated} from "./dom.js";
import {addressPicture, dataPicture, encodingPicture} from "./pictures.js";
import {callsAbove} from "./profile.js";

/** @typedef {{target: string, instructions: Instruction[], absence: string}} TargetColumn */

/**
 * Targets group instances alike unless their instructions tell more of them apart. Then only the
 * call path pairs them.
 * @param {Instance} instance
 * @param {Site} site its operation on another target
 */
function counterparts(instance, {instances}) {
  if (instances.length === instance.site.instances.length) return [instances[instance.index]];
  /** @param {Instance} each */
  const pathOf = ({share}) =>
    String(callsAbove(share).map(({place}) => [place?.file, place?.line, place?.word]));
  return instances.filter((each) => pathOf(each) === pathOf(instance));
}

/** @param {Translation & Partial<Instance>} instance */
function whyNoInstruction({error, descriptor_read: read, merged_into: into = null}) {
  if (error) return `Not translated: ${error}`;
  const reason = into === null ? read : "another instance does its work";
  return reason ? `No instruction: ${reason}` : "No instruction";
}

/**
 * The instruction's text, with the words marked that one of the others lacks.
 * @param {Instruction} instruction
 * @param {(Instruction | undefined)[]} others
 */
function instructionText({text, purpose}, others) {
  const words = text.split(" ").map((word, i) => {
    const differs = others.some((other) => other && !other.text.split(" ").includes(word));
    return el(differs ? "mark" : "span", i ? word : el("b", word));
  });
  const assembly = el("code.assembly", separated(words, " "));
  return el("div", [purpose && el("div.muted", purpose), assembly]);
}

/**
 * @param {TargetColumn[]} columns
 * @param {number} chosen
 * @param {number} index of the instruction
 */
function instructionRows(columns, chosen, index) {
  const instructions = columns.map((column) => column.instructions[index]);
  const texts = el("tr", instructions.map((instruction, i) => (instruction ?
    el("td", instructionText(instruction, i === chosen ? instructions : [instructions[chosen]])) :
    el("td.muted", index === 0 && columns[i].absence))));
  if (!instructions.some(Boolean)) return [texts];

  const pictures = Object.entries({Address: addressPicture, Data: dataPicture});
  return [texts, ...pictures.flatMap(([title, draw]) => [
    el("tr", el("th", title, {colspan: columns.length})),
    el("tr", instructions.map((instruction) => el("td", instruction && draw(instruction)))),
  ])];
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
      const {mnemonic} = instruction;
      const key = `${mnemonic} ${picture.textContent}`;
      const figure = figures.get(key) ?? {picture, mnemonic, targets: new Set()};
      figures.set(key, figure);
      figure.targets.add(target);
    }
  }
  return [...figures.values()].map(({picture, mnemonic, targets}) => el("figure", [
    el("figcaption", [el("b", [...targets].join(", ")), " ", el("code", mnemonic)]), picture]));
}

/**
 * @param {OpenShader} open
 * @param {Instance} instance
 */
export function targetSections({profiles, target: chosen}, instance) {
  const columns = profiles.map(({sites}, i) => {
    const instances = counterparts(instance, sites[instance.site.index]);
    return {
      target: targetNames[i],
      instructions: instances.flatMap((each) => each.instructions),
      absence: whyNoInstruction(instances[0] ?? sites[instance.site.index]),
    };
  });
  const count = Math.max(1, ...columns.map(({instructions}) => instructions.length));
  const headers = columns.map(({target}, i) =>
    el("th", target, {scope: "col", "aria-current": i === chosen}));
  const table = el("table.targets", [
    el("thead", el("tr", headers)),
    ...Array.from({length: count}, (_, i) => el("tbody", instructionRows(columns, chosen, i))),
  ], {"--targets": columns.length});
  const figures = encodingFigures(columns);
  return [
    section("Targets", [el("div.scrolls", table)]),
    figures.length > 0 && section("Encoding", figures),
  ];
}
