// One shader of a comparison: what changed, and its source before and after.

import {changeName, totalsTable, verdictBadge} from "./comparison.js";
import {allShaders, findSource, targetNames} from "./data.js";
import {el, fill, listSection, section, separated} from "./dom.js";
import {fileName, fileTab, pathLabel, placeLabel, placeLink} from "./labels.js";
import {linkTo} from "./route.js";
import {openShader} from "./shader.js";
import {highestLineCost, sourceLegend, sourcePane} from "./source.js";
import {formatTotal} from "./total.js";

/** @typedef {import("./shader.js").OpenShader | undefined} OpenSide */
/** @typedef {import("./source.js").SourcePane} SourcePane */

/**
 * @param {"before" | "after"} side
 * @param {TallyEntry | null} entry
 */
function entryRow(side, entry) {
  return entry && el(`div.entry.${side}`, [
    el("span.sign", side === "before" ? "\u2212" : "+", {title: side}),
    el("b.number", `\u00d7${formatTotal(entry.executions_terms)}`),
    el("span", separated([
      entry.class !== "counted" && entry.class,
      entry.instruction,
      entry.address_dwords > 0 && `address=${entry.address_dwords} data=${entry.data_dwords}`,
      entry.waterfall && "waterfall",
      entry.nonuniform_missing && "nonuniform-missing",
    ], " ")),
  ]);
}

/**
 * @param {Change} change
 * @param {import("./data.js").Shader | undefined} shader the one that its places are in
 */
function changeItem({label, slot, places, before, after}, shader) {
  const links = places.filter(({line}) => line).map((each) => {
    const place = {function: null, ...each};
    return shader ? placeLink(shader, place) : placeLabel(place);
  });
  const bindings = slot === "-.-" ? [] :
    slot.split("|").map((each) => `set ${each.replace(".", ", binding ")}`);
  const title = [el("span.name", label || "unnamed image"),
                 el("span.muted", bindings.join(" or ")), el("span", separated(links, ", "))];
  const entries = [entryRow("before", before), entryRow("after", after)];
  return el("li.change", [el("header", title), ...entries]);
}

/**
 * The old side's version of one of the new side's files.
 * @param {import("./data.js").Shader} before
 * @param {import("./data.js").Shader} after
 * @param {string} file
 */
function oldSource(before, after, file) {
  if (file === after.path) return findSource(before, before.path);
  const namesakes = before.sources.filter((each) => fileName(each.file) === fileName(file));
  return namesakes.length === 1 ? namesakes[0] : undefined;
}

/**
 * Marks the lines that the other pane lacks altogether.
 * @param {SourcePane} pane
 * @param {SourcePane} other
 * @returns {number} the first such line, or 0
 */
function markEdits(pane, other) {
  const kept = new Set(other.lines.map((line) => line.trim()));
  const edited = pane.lines.map((line) => !kept.has(line.trim()));
  pane.rows.forEach((row, i) => row.classList.toggle("edited", edited[i]));
  return edited.indexOf(true) + 1;
}

/**
 * The old pane's line that is most like the new pane's: the nearest with the same text.
 * @param {SourcePane} before
 * @param {SourcePane} after
 * @param {number} line
 */
function oldLine(before, after, line) {
  const alike = before.lines.flatMap((text, i) => (text === after.lines[line - 1] ? [i + 1] : []));
  return alike.sort((a, b) => Math.abs(a - line) - Math.abs(b - line))[0] ?? line;
}

/**
 * @param {string} name of the change
 * @param {OpenSide} before
 * @param {import("./shader.js").OpenShader} after
 * @param {Change["places"]} places
 */
function sourcesArea(name, before, after, places) {
  const {sources} = after.shader;
  const tabs = el("nav.tabs", [], {"aria-label": "Files"});
  const holder = el("div.sides");
  const scale = Math.max(...[after, before ?? after].map(({profile}) => highestLineCost(profile)));

  /** @param {import("./route.js").Route} route */
  function update(route) {
    const source = [route.file, ...places.map(({file}) => file)]
      .map((file) => findSource(after.shader, file)).find(Boolean) ?? sources[0];
    const old = before && oldSource(before.shader, after.shader, source.file);
    const newPane = sourcePane(after.shader, source, after.profile, scale);
    const oldPane = old && sourcePane(before.shader, old, before.profile, scale);
    fill(tabs, sources.map((each) => fileTab(each.file, {change: name}, each === source)));
    fill(holder, [
      oldPane && el("div.before", [el("h4", ["Before", pathLabel(old.file)]), oldPane.element]),
      el("div.after", [el("h4", ["After", pathLabel(source.file)]), newPane.element]),
    ]);

    const firstEdits = oldPane ? [markEdits(newPane, oldPane), markEdits(oldPane, newPane)] : [];
    const line = places.find(({file}) => file === source.file)?.line ?? firstEdits.find(Boolean);
    newPane.reveal(line);
    if (line) oldPane?.reveal(oldLine(oldPane, newPane, line));
  }

  const frame = el("div.frame", [el("div.strip", [tabs, sourceLegend()]), holder]);
  return {element: section("Source", [frame]), update};
}

/**
 * @param {string | null} name
 * @param {string | null} path
 * @param {boolean} isOld
 * @param {number} target
 * @returns {OpenSide} nothing for a side that lacks the shader, or that is a baseline
 */
function openSide(name, path, isOld, target) {
  const ofFile = allShaders.filter((each) => each.path === path && each.isOld === isOld);
  const shader = ofFile.find(({permutation}) => name?.endsWith(`[${permutation}]`)) ??
    ofFile.find(({permutation}) => !permutation);
  return shader && openShader(shader, target);
}

/**
 * @param {ChangedShader} changed
 * @param {number} target
 * @returns {import("./route.js").View}
 */
export function changeView(changed, target) {
  const name = changeName(changed);
  const on = changed.targets.find((each) => each.target === targetNames[target]);
  const changes = on?.changes ?? [];
  const before = openSide(changed.old_name, changed.old_path, true, target);
  const after = openSide(changed.name, changed.path, false, target);
  const places = changes.flatMap((change) => (change.after ? change.places : []));
  const sources = after?.shader.sources.length ? sourcesArea(name, before, after, places) : null;

  const isRenamed = changed.old_name && changed.name && changed.old_name !== changed.name;
  const facts = [
    isRenamed && `Renamed from ${changed.old_name}`,
    `${on ? "On" : "The same on"} ${targetNames[target]}${on?.reason ? `: ${on.reason}` : ""}`,
    before && el("a", "Open the old shader", {href: linkTo({shader: before.shader.id})}),
    after && el("a.stop", "Open the new shader", {href: linkTo({shader: after.shader.id})}),
  ];
  const element = el("div.overview.comparison", [
    el("h1.subject", [pathLabel(name), el("span.badge", changed.status), on && verdictBadge(on)]),
    el("p.muted", separated(facts, " \u00b7 ")),
    on && totalsTable(on),
    listSection("Changes", changes,
                (change) => changeItem(change, (change.after ? after : before)?.shader)),
    sources?.element,
  ]);
  const parent = () => ({view: "changes"});
  return {title: fileName(name), element, update: sources?.update, parent};
}
