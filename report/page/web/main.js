// Shows the view that the URL names.

import {changeView} from "./change.js";
import {comparisonView} from "./comparison.js";
import {comparison, isComplete, shadersById, targetNames} from "./data.js";
import {el, fill, messageView, tab} from "./dom.js";
import {listenToKeys} from "./keys.js";
import {ledgerView} from "./ledger.js";
import {restorePosition, savePosition} from "./position.js";
import {rankingView} from "./ranking.js";
import {currentRoute, currentTarget, go, linkTo} from "./route.js";
import {shaderView} from "./shader.js";

const mainElement = /** @type {HTMLElement} */ (document.querySelector("main"));
const viewTabs = /** @type {HTMLElement} */ (document.getElementById("views"));
const targetChoice = /** @type {HTMLSelectElement} */ (document.getElementById("target"));

/**
 * The views that have a tab, each with the route that it was left at.
 * @type {{name: string, title: string, create: (target: number) => View, route?: Route}[]}
 */
const lists = [
  {name: "shaders", title: "Shaders", create: rankingView},
  {name: "resources", title: "Resources", create: (target) => ledgerView("resources", target)},
  {name: "advice", title: "Advice", create: (target) => ledgerView("advice", target)},
];
if (comparison) lists.unshift({name: "changes", title: "Changes", create: comparisonView});

let currentList = lists[0];
/** @type {{key: string, position: string, view: View} | undefined} */
let shown;

/** @param {typeof currentList} list */
function listDestination({name, route}) {
  return {view: name, ...route, target: currentRoute().target};
}

/**
 * @param {Route} route
 * @param {number} target
 */
function createView({shader: id, change}, target) {
  if (!isComplete) return messageView("Incomplete report", "This file is cut short.");
  const shader = shadersById.get(id ?? "");
  if (shader) return shaderView(shader, target);
  if (!id && !change) return currentList.create(target);
  return (change && changeView(change, target)) ||
    messageView("Not found", `This report has no shader ${id ?? change}.`);
}

function showRoute() {
  const route = currentRoute();
  const target = currentTarget();
  const wanted = route.change ? "changes" : route.shader ? "shaders" : route.view;
  // A shader belongs to the list that led to it, so that Escape goes back there.
  if (!route.shader || !shown) currentList = lists.find(({name}) => name === wanted) ?? lists[0];
  const isList = !route.shader && !route.change;
  if (isList) currentList.route = route;
  targetChoice.selectedIndex = target;
  fill(viewTabs, lists.map((list) =>
    tab(list.title, linkTo(listDestination(list)), list === currentList)));

  if (shown) savePosition(shown.position);
  const key = JSON.stringify([target, currentList.name, route.shader, route.change]);
  const view = shown?.key === key ? shown.view : createView(route, target);
  const isSwitch = view !== shown?.view;
  shown = {key, position: linkTo(isList ? listDestination(currentList) : route), view};
  document.title = `${view.title} \u2013 spv2mimg`;
  if (isSwitch) fill(mainElement, view.element);
  view.update?.(route);
  if (isSwitch) restorePosition(shown.position);
}

/** @param {number} index */
function chooseTarget(index) {
  go({...currentRoute(), target: targetNames[index % targetNames.length]});
}

function goUp() {
  const route = currentRoute();
  if (route.shader || route.change) go(shown?.view.parent?.(route) ?? listDestination(currentList));
}

function startSearch() {
  const focus = () => document.querySelector("input")?.focus();
  if (!document.querySelector("input")) {
    addEventListener("hashchange", focus, {once: true});
    go(listDestination(currentList));
  }
  focus();
}

history.scrollRestoration = "manual";
fill(targetChoice, targetNames.map((name) => el("option", name)));
targetChoice.addEventListener("change", () => chooseTarget(targetChoice.selectedIndex));
addEventListener("hashchange", showRoute);
listenToKeys({
  "/": startSearch,
  "t": () => chooseTarget(currentTarget() + 1),
  "Escape": goUp,
});
showRoute();
