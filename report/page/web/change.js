// One shader of a comparison: what changed, and its source before and after.

import {
  changeBadges, changeName, failureItem, nameItem, reasonOf, totalsTable, verdictLink,
} from "./comparison.js";
import {allShaders, comparison, newShaders, targetNames} from "./data.js";
import {el, listSection, messageView, separated} from "./dom.js";
import {nameLabel, placeDestination, placeLabel, unescapeName} from "./labels.js";
import {openShader} from "./profile.js";
import {linkTo} from "./route.js";
import {sidesArea} from "./sides.js";
import {formatTotal} from "./total.js";

const FIRST_EQUALS = 5;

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
 * @param {Position} position
 * @param {OpenShader | undefined} open the side that it is in, unless that is a baseline
 */
function placeLink(position, open) {
  const href = open && linkTo(placeDestination(open.shader, position));
  const {fileName} = open?.places.find(({file}) => file === position.file) ?? position;
  return el(open ? "a" : "span", placeLabel({...position, fileName}), {href});
}

/**
 * @param {Change} change
 * @param {OpenShader | undefined} open
 */
function changeItem({label, slot, places, more_places: hasMore, before, after}, open) {
  const links = [...places.map((place) => placeLink(place, open)), hasMore && "and more"];
  const bindings = slot === "-.-" ? [] :
    slot.split("|").map((each) => `set ${each.replace(".", ", binding ")}`);
  const title = [el("span.name", label || "unnamed image"),
                 el("span.muted", bindings.join(" or ")), el("span.where", separated(links, ", "))];
  const entries = [entryRow("before", before), entryRow("after", after)];
  return el("li.change", [el("header", title), ...entries]);
}

/**
 * @param {ChangedShader} changed
 * @param {number} target
 * @returns {OpenSides}
 */
function openSides({name, old_name: oldName, old_path: path, old_permutation: options}, target) {
  // Two files that are compared share the new one's name, so only the path finds the old one.
  const old = allShaders.find((each) =>
    oldName && each.isOld && each.path === path && each.permutation === options);
  const now = newShaders.find((each) => name && each.name === name);
  return {before: old && openShader(old, target), after: now && openShader(now, target)};
}

/**
 * @param {string} wanted
 * @returns {View | undefined}
 */
function unchangedView(wanted) {
  const shader = newShaders.find(({name}) => name && unescapeName(name) === wanted);
  const failure = comparison?.errors.find(({name}) => unescapeName(name) === wanted);
  if (failure) return {title: wanted, element: el("ul.overview", failureItem(failure))};
  return shader && messageView("No change", [`The cost of ${wanted} is the same on both sides. `,
    el("a.stop", "Open the shader", {href: linkTo({shader: shader.id})})]);
}

/**
 * @param {string} wanted a shader's name in the comparison
 * @param {number} target
 * @returns {View | undefined}
 */
export function changeView(wanted, target) {
  const title = unescapeName(wanted);
  const shaders = comparison?.shaders ?? [];
  const changed = shaders.find((each) => unescapeName(changeName(each)) === title);
  if (!changed) return unchangedView(title);
  const name = changeName(changed);
  const oldName = changed.old_name ?? name;
  const on = changed.targets.find((each) => each.target === targetNames[target]);
  const changes = on?.changes ?? [];
  const earlyOuts = [...on?.early_outs_removed.map((place) => ({...place, isOld: true})) ?? [],
                     ...on?.early_outs_added.map((place) => ({...place, isOld: false})) ?? []];
  const {before, after} = openSides(changed, target);
  const sources = sidesArea(wanted, {before, after}, [
    ...changes.flatMap((each) => each.places.map((place) => ({...place, isOld: !each.after}))),
    ...earlyOuts]);

  const equals = shaders.filter((each) => each.same_as === name);
  const facts = [
    oldName !== name && `Renamed from ${unescapeName(oldName)}`,
    !on && `The same on ${targetNames[target]}`,
    before && el("a", "Open the old shader", {href: linkTo({shader: before.shader.id})}),
    after && el("a.stop", "Open the new shader", {href: linkTo({shader: after.shader.id})}),
  ];
  const element = el("div.overview.comparison", [
    el("h1.subject", [nameLabel(name), ...changeBadges(changed)]),
    el("ul.verdicts", changed.targets.map((each) =>
      el("li", separated([verdictLink(changed, each), reasonOf(each)], ": ")))),
    el("p.muted", separated(facts, " \u00b7 ")),
    on && totalsTable(on, changed),
    listSection("Early-outs", earlyOuts, (each) => el("li.remark.where", [
      each.isOld ? "Removed at " : "Added at ",
      each.source ?? placeLink(each, each.isOld ? before : after)])),
    listSection("Changes", changes, (change) => changeItem(change, change.after ? after : before)),
    sources?.element,
    listSection("Equal permutations", equals.map(changeName), nameItem, FIRST_EQUALS),
  ]);
  return {title, element, update: sources?.update};
}
