// The JSON that page.c writes. Summaries are parsed at the start, and the rest when it is shown.

import {ZERO} from "./total.js";

/** A profile writes a known total as its number. */
const TOTAL_KEYS = new Set(["cost", "own", "called", "count", "runs", "merged"]);

/** Nothing is read from a file that was cut short, since it could only mislead. */
export const isComplete = document.getElementById("end") !== null;

/**
 * @param {Element | null} element
 * @param {(key: string, value: unknown) => unknown} [revive]
 */
function parse(element, revive) {
  return element && isComplete ? JSON.parse(element.textContent ?? "", revive) : null;
}

function readShaders() {
  const elements = isComplete ? [...document.querySelectorAll("script.summary, #new-side")] : [];
  const newSide = elements.findIndex(({id}) => id === "new-side");
  /** @type {Map<string, Shader>} */
  const byId = new Map();
  /** @type {Map<string, number>} */
  const timesSeen = new Map();
  /** @type {(element: Element, isOld: boolean) => void} */
  const add = (element, isOld) => {
    const summary = parse(element);
    const name = summary.permutation ? `${summary.path} [${summary.permutation}]` : summary.path;
    const times = (timesSeen.get(name) ?? 0) + 1;
    timesSeen.set(name, times);
    const id = times === 1 ? name : `${name} (${times})`;
    byId.set(id, {...summary, id, isOld, details: element.previousElementSibling});
  };
  // Where both sides have the same paths, the new one gets the plain ids.
  for (const element of elements.slice(newSide + 1)) add(element, false);
  for (const element of elements.slice(0, Math.max(newSide, 0))) add(element, true);
  return byId;
}

export const shadersById = readShaders();
export const allShaders = [...shadersById.values()];
export const newShaders = allShaders.filter(({isOld}) => !isOld);
export const targetNames = allShaders[0]?.targets.map((each) => each.name) ?? [];
/** @type {Comparison | null} */
export const comparison = parse(document.getElementById("comparison"));

/**
 * @param {Shader} shader
 * @returns {{sources: Source[], targets: {operations: Operation[], profile: any}[]}}
 */
export function readDetails(shader) {
  return parse(shader.details, (key, value) =>
    (typeof value === "number" && TOTAL_KEYS.has(key) ? {...ZERO, known: value} : value));
}

/**
 * @param {number} target
 * @returns {Rankings}
 */
export function readRankings(target) {
  return parse(document.getElementById("rankings"))[target];
}

/**
 * @param {Source} source
 * @returns {string[] | undefined} nothing for a header that the page leaves out
 */
export function readLines(source) {
  return parse(document.getElementById(source.id))?.replace(/^\uFEFF|\r?\n$/g, "").split(/\r?\n/);
}

/**
 * @param {string} target
 * @param {Instruction} instruction
 * @returns {BitField[]}
 */
export function readBitFields(target, instruction) {
  return parse(document.getElementById(`${target}-${instruction.encoding}`));
}
