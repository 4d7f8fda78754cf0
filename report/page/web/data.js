// The JSON that page.c writes. Summaries are parsed at the start, and the rest when it is shown.

/**
 * @typedef {Summary & {id: string, isOld: boolean, modulesElement: Element | null}} Shader
 * `id` names it in links, and `isOld` marks the old side of --diff.
 */

/** Nothing is read from a file that was cut short, since it could only mislead. */
export const isComplete = document.getElementById("end") !== null;

/** @param {Element | null} element */
function parse(element) {
  return element && isComplete ? JSON.parse(element.textContent ?? "") : null;
}

function readShaders() {
  /** @type {Map<string, Shader>} */
  const byId = new Map();
  /** @type {Map<string, number>} */
  const timesSeen = new Map();
  let isOld = document.getElementById("new-side") !== null;
  for (const element of document.querySelectorAll("script.summary, #new-side")) {
    if (element.id === "new-side") {
      isOld = false;
      continue;
    }
    /** @type {Summary | null} */
    const summary = parse(element);
    if (!summary) break;
    const name = summary.permutation ? `${summary.path} [${summary.permutation}]` : summary.path;
    const times = (timesSeen.get(name) ?? 0) + 1;
    timesSeen.set(name, times);
    const id = times === 1 ? name : `${name} (${times})`;
    byId.set(id, {...summary, id, isOld, modulesElement: element.previousElementSibling});
  }
  return byId;
}

export const shadersById = readShaders();
export const allShaders = [...shadersById.values()];
export const targetNames = allShaders[0]?.targets.map((each) => each.name) ?? [];
/** @type {Comparison | null} */
export const comparison = parse(document.getElementById("comparison"));

/**
 * Calls each function without a name by its id: "%42".
 * @param {Module} module
 * @param {TargetSummary} summary
 */
function nameFunctions({operations}, summary) {
  for (const [key, ids] of Object.entries(summary.function_ids)) {
    const [index, instance] = key.split(".").map(Number);
    const operation = operations[index];
    const calls = operation.instances?.[instance]?.calls ?? [];
    [...calls, operation].forEach((place, i) => {
      if (place.function === null && ids[i]) place.function = `%${ids[i]}`;
    });
  }
}

/**
 * @param {Shader} shader
 * @returns {Module[]} one for each target
 */
export function readModules(shader) {
  /** @type {Module[]} */
  const modules = parse(shader.modulesElement);
  modules.forEach((module, target) => nameFunctions(module, shader.targets[target]));
  return modules;
}

/**
 * @param {Shader} shader
 * @param {string | null | undefined} file
 */
export function findSource(shader, file) {
  return shader.sources.find((source) => source.file === file);
}

/**
 * @param {{id: string}} source
 * @returns {string[]}
 */
export function readLines(source) {
  /** @type {string} */
  const text = parse(document.getElementById(source.id));
  return text.replace(/^\uFEFF|\r?\n$/g, "").split(/\r?\n/);
}

/**
 * @param {string} target
 * @param {Instruction} instruction
 * @returns {BitField[]}
 */
export function readBitFields(target, instruction) {
  return parse(document.getElementById(`${target}-${instruction.encoding}`));
}
