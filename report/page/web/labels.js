// How shaders, places and operations are named, and the rows that list them.

import {el, separated} from "./dom.js";
import {linkWithin} from "./route.js";
import {costBar, totalCell} from "./total.js";

/** @param {string} path */
function folderOf(path) {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

/**
 * The folder that holds all the shaders, with its last slash.
 * @param {Shader[]} shaders
 */
export function commonFolder(shaders) {
  const paths = shaders.map(({path}) => path);
  let folder = folderOf(paths[0] ?? "");
  while (!paths.every((path) => path.startsWith(folder))) folder = folderOf(folder.slice(0, -1));
  return folder;
}

/**
 * How many parts two paths share at their end.
 * @param {string} a
 * @param {string} b
 */
export function sharedEnd(a, b) {
  const [parts, others] = [a, b].map((path) => path.split("/").reverse());
  return [...parts, null].findIndex((part, i) => part !== others[i]);
}

/**
 * The shortest end of each path that tells it from the others: "x/common.h".
 * @param {string[]} paths
 */
export function shortNames(paths) {
  const files = [...new Set(paths)];
  return new Map(files.map((file) => {
    const shared = Math.max(...files.map((other) => (other === file ? 0 : sharedEnd(file, other))));
    return [file, file.split("/").slice(-shared - 1).join("/")];
  }));
}

/**
 * A path of which only the folders give way when it does not fit.
 * @param {string} path
 * @param {string | null} [permutation] with its brackets
 */
export function pathLabel(path, permutation) {
  const folder = folderOf(path);
  const parts = [el("span.folder", el("bdi", folder)), el("span", path.slice(folder.length))];
  return el("span.shader", [el("span.path", parts, {title: path}),
                            permutation && el("span.permutation", permutation)]);
}

/**
 * @param {Shader} shader
 * @param {string | null} [group] the label of the equal permutations that it stands for
 */
export function shaderLabel({id, path}, folder = "", group = null) {
  return pathLabel(path.slice(folder.length), (group ?? id).slice(path.length));
}

/** @param {string} name in a comparison, which escapes "/" and the like in its permutation */
export function unescapeName(name) {
  return name.replace(/%([0-7][0-9A-F])(?=[^/]*\])/g, (_, hex) => String.fromCharCode(+`0x${hex}`));
}

/** @param {string} name likewise */
export function nameLabel(name) {
  const [path] = name.split(/\[(?=[^/]*\]|-)/);
  return pathLabel(path, unescapeName(name.slice(path.length)));
}

/**
 * "blur.frag:31" or "word 80". Only the file's name gives way.
 * @param {Position} position
 */
export function placeLabel({file, fileName, line, word}) {
  if (!file) return el("span.place", `word ${word}`);
  const name = el("span", fileName ?? file.slice(folderOf(file).length));
  return el("span.place", [name, `:${line}`], {title: `${file}:${line}`});
}

/**
 * @param {Shader} shader
 * @param {Position} position
 * @returns {Destination}
 */
export function placeDestination(shader, {file, line, word}) {
  return {shader: shader.id, file: file === shader.path ? null : file, line, word};
}

/**
 * Where a call is made, as a link to that call alone.
 * @param {Call} call
 */
export function callLink({place, index}) {
  return place && el("a", placeLabel(place), {href: linkWithin({call: index})});
}

/** @param {Resource[]} resources */
export function resourceNames(resources) {
  return [...new Set(resources.map(({name, id}) => name || `%${id}`))].join(", ");
}

/**
 * "image_sample dmask:0x7 a16 d16"
 * @param {Instruction} instruction
 */
export function variantLabel({text, mnemonic}) {
  return [mnemonic, ...text.match(/\b(dmask:\w+|a16|d16|tfe)\b/g) ?? []].join(" ");
}

/**
 * @param {Child[]} label
 * @param {Total} cost
 * @param {number} scale
 */
export function costCells(label, cost, scale) {
  return [el("span.label", label), costBar(cost, scale), totalCell("span.number", cost)];
}

/**
 * "blur.frag:31 in main", and whatever else tells a row from its neighbours.
 * @param {Place} place
 * @param {Child[]} [more]
 */
export function placeNote(place, more = [`in ${place.function}`]) {
  const parts = more.map((part) => part && el("span", part));
  return el("span.where.muted", separated([placeLabel(place), ...parts], " "));
}

/** @param {Translation[]} translations */
export function translationLabel(translations) {
  const mnemonics = translations.map(({instructions}) => instructions.at(-1)?.mnemonic);
  return [
    el("span.name", resourceNames(translations.flatMap(({resources}) => resources)) || "an image"),
    el("code", [...new Set(mnemonics.filter(Boolean))].join(", ") || "no instruction"),
  ];
}

/**
 * A list's row for an operation, or for some of its instances.
 * @param {Site | Share} item
 * @param {number} scale
 */
export function operationRow(item, scale) {
  const {site, index, share} = item.instances[0];
  const from = item === share && share.parent.place;
  const note = placeNote(site.place, [
    site.place.sites.length > 1 && `word ${site.word}`,
    `in ${site.function}`,
    from && el("span.caller", ["from\u00a0", placeLabel(from)]),
  ]);
  const label = [...translationLabel(item === site ? [site] : item.instances), note];
  const href = linkWithin({operation: site.index, instance: item === site ? null : index});
  return el("li", el("a.row", costCells(label, item.cost, scale), {href}));
}
