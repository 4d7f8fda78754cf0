// Shows the view that the URL names.

import {changeView} from "./change.js";
import {changeName, comparisonView} from "./comparison.js";
import {comparison, isComplete, shadersById, targetNames} from "./data.js";
import {el, fill, tab} from "./dom.js";
import {listenToKeys} from "./keys.js";
import {rankingView} from "./ranking.js";
import {currentRoute, currentTarget, go, linkTo} from "./route.js";
import {shaderView} from "./shader.js";

/** @typedef {import("./route.js").View} View */
/** @typedef {{key: string, view: View, scrollY: number, focused: Element | null}} KeptView */

const mainElement = /** @type {HTMLElement} */ (document.querySelector("main"));
const viewTabs = /** @type {HTMLElement} */ (document.getElementById("views"));
const targetChoice = /** @type {HTMLSelectElement} */ (document.getElementById("target"));

/**
 * The last view of each kind, so that Back finds a list as it was left.
 * @type {Map<string, KeptView>}
 */
const keptViews = new Map();
/** @type {KeptView | undefined} */
let shownView;

/**
 * @param {string} title
 * @param {string} text
 * @returns {View}
 */
function messageView(title, text) {
  return {title, element: el("div.overview", [el("h1", title), el("p.muted", text)])};
}

/**
 * @param {import("./route.js").Route} route
 * @param {number} target
 * @returns {[kind: string, create: () => View]}
 */
function chooseView(route, target) {
  if (!isComplete) {
    return ["message", () => messageView("Incomplete report", "This file is cut short.")];
  }
  const shader = shadersById.get(route.shader ?? "");
  if (shader) return ["shader", () => shaderView(shader, target)];
  const changed = comparison?.shaders.find((each) => changeName(each) === route.change);
  if (changed) return ["change", () => changeView(changed, target)];
  const missing = route.shader ?? route.change;
  if (missing) {
    return ["message", () => messageView("Not found", `This report has no shader ${missing}.`)];
  }
  const changes = route.view !== "shaders" && comparison;
  if (changes) return ["changes", () => comparisonView(changes, target)];
  return ["shaders", () => rankingView(target)];
}

/** @param {KeptView} next */
function switchTo(next) {
  if (shownView) Object.assign(shownView, {scrollY, focused: document.activeElement});
  shownView = next;
  document.title = `${next.view.title} \u2013 spv2mimg`;
  fill(mainElement, next.view.element);
}

function showRoute() {
  const route = currentRoute();
  const target = currentTarget();
  const [kind, create] = chooseView(route, target);
  const key = JSON.stringify([target, route.shader, route.change]);
  const kept = keptViews.get(kind);
  const next = kept?.key === key ? kept : {key, view: create(), scrollY: 0, focused: null};
  keptViews.set(kind, next);

  targetChoice.selectedIndex = target;
  fill(viewTabs, [
    comparison && tab("Changes", linkTo({view: "changes"}), kind.startsWith("change")),
    tab("Shaders", linkTo({view: "shaders"}), kind.startsWith("shader")),
  ]);
  const isSwitch = next !== shownView;
  if (isSwitch) switchTo(next);
  next.view.update?.(route);
  if (!isSwitch) return;
  scrollTo(0, next.scrollY);
  if (next.focused instanceof HTMLElement) next.focused.focus({preventScroll: true});
}

/** @param {number} index */
function chooseTarget(index) {
  go({...currentRoute(), target: targetNames[index % targetNames.length]});
}

function goUp() {
  const parent = shownView?.view.parent?.(currentRoute());
  if (parent) go(parent);
}

history.scrollRestoration = "manual";
fill(targetChoice, targetNames.map((name) => el("option", name)));
targetChoice.addEventListener("change", () => chooseTarget(targetChoice.selectedIndex));
addEventListener("hashchange", showRoute);
listenToKeys({
  nextTarget: () => chooseTarget(currentTarget() + 1),
  goUp,
});
showRoute();
