// How places, resources and operations are named, and the rows that list them.

import {el, tab} from "./dom.js";
import {linkTo} from "./route.js";
import {costBar, totalCell} from "./total.js";

/** @typedef {import("./data.js").Shader} Shader */

/** @param {string} path */
export function fileName(path) {
  return path.slice(folderOf(path).length);
}

/** @param {string} path */
export function folderOf(path) {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

/**
 * A path whose folders give way first when it does not fit.
 * @param {string} path
 */
export function pathLabel(path) {
  const folder = el("span.folder", el("bdi", folderOf(path)));
  return el("span.path", [folder, el("span", fileName(path))], {title: path});
}

/**
 * @param {string} file
 * @param {import("./route.js").Destination} destination
 * @param {boolean} isCurrent
 */
export function fileTab(file, destination, isCurrent) {
  return tab(fileName(file), linkTo({...destination, file}), isCurrent, file);
}

/** @param {string | null} name */
export function functionLabel(name) {
  return name ?? "unnamed function";
}

/**
 * "blur.frag:31", or else the function.
 * @param {Place} place
 */
export function placeLabel(place) {
  return place.file ? `${fileName(place.file)}:${place.line}` : functionLabel(place.function);
}

/** @param {Resource[]} resources */
export function resourceNames(resources) {
  return resources.map(({name, id}) => name || `%${id}`).join(", ");
}

/**
 * "image_sample dmask:0x7 a16 d16"
 * @param {Instruction} instruction
 */
export function variantLabel({text, mnemonic}) {
  return [mnemonic, ...text.match(/\b(dmask:\w+|a16|d16|tfe)\b/g) ?? []].join(" ");
}

/**
 * @param {Shader} shader
 * @param {Place} place
 * @returns {import("./route.js").Destination}
 */
export function lineDestination(shader, {file, line}) {
  return {shader: shader.id, file: file === shader.path ? null : file, line};
}

/**
 * @param {Shader} shader
 * @param {Place} place
 */
export function placeLink(shader, place) {
  return place.file &&
    el("a", placeLabel(place), {href: linkTo(lineDestination(shader, place)), title: place.file});
}

/**
 * @param {import("./dom.js").Child[]} label
 * @param {Total} cost
 * @param {number} scale
 */
export function costCells(label, cost, scale) {
  return [el("span.label", label), costBar(cost, scale), totalCell("span.number", cost)];
}

/**
 * "blur.frag:31 in main"
 * @param {Place} place
 */
export function placeNote(place) {
  const inFunction = el("span.function", `in ${functionLabel(place.function)}`);
  return el("span.place.muted", [place.file && `${placeLabel(place)} `, inFunction]);
}

/**
 * A list's row for an operation, or for some of its instances.
 * @param {Shader} shader
 * @param {{site: import("./profile.js").Site, instance?: number, cost: Total}} share
 * @param {number} scale
 * @param {string} [view] the one that the link stays in
 */
export function operationRow(shader, {site, instance, cost}, scale, view) {
  const {resources, instructions} = instance === undefined ? site : site.counted[instance];
  const label = [
    el("span.name", resourceNames(resources) || site.opcode),
    el("code", instructions[0]?.mnemonic ?? "no instruction"),
    placeNote(site),
  ];
  const href = linkTo({view, shader: shader.id, operation: site.index, instance});
  return el("li", el("a.row", costCells(label, cost, scale), {href}));
}
