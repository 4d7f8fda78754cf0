// One shader: its totals, its source or call tree, and the details of what is chosen.

import {callsPane} from "./calls.js";
import {el, fill, tab} from "./dom.js";
import {shaderLabel, shortNames} from "./labels.js";
import {choicePanel, shaderPanel} from "./panel.js";
import {openShader} from "./profile.js";
import {shaderBadges} from "./ranking.js";
import {linkTo} from "./route.js";
import {sourceLegend, sourcePane} from "./source.js";
import {MEASURES, MEASURE_NAMES, byCost, formatTotal, sizeOf, totalCell} from "./total.js";

/**
 * @param {OpenShader} open
 * @param {Route} route
 * @returns {Choice | null}
 */
function choiceOf({shader, sites, calls, places}, route) {
  const call = calls[Number(route.call)];
  if (call?.place) return {position: call.place, place: call.place, calls: [call]};
  const position = {file: route.file ?? shader.path, line: Number(route.line)};
  const named = sites[Number(route.operation)];
  const place = named?.place ?? places.find(({file, line, word}) =>
    word === Number(route.word) || (file === position.file && line === position.line));
  if (!place) return position.line > 0 ? {position, calls: []} : null;
  const site = named ?? byCost(place.sites)[0];
  const instance = site && (site.instances[Number(route.instance)] ?? byCost(site.instances)[0]);
  return {position: place, place, calls: place.calls, instance};
}

/** @param {TargetSummary} summary */
function pathTotals({paths}) {
  return paths && el("dl.totals", MEASURES.map((measure) => {
    const [least, most] = [paths.shortest[measure], paths.longest[measure]];
    return most && sizeOf(most) > 0 && el("div", [
      el("dt", MEASURE_NAMES[measure]),
      el("dd", [totalCell("b", most), formatTotal(least) !== formatTotal(most) &&
        el("span.muted", [" longest, ", totalCell("span", least), " shortest"])]),
    ]);
  }));
}

/**
 * The tabs and the pane under them. Each pane is built when it is first shown.
 * @param {OpenShader} open
 */
function codeArea(open) {
  const {shader, sources} = open;
  const tabs = el("nav.tabs", [], {"aria-label": "Files"});
  const holder = el("div.pane");
  const names = shortNames(sources.map(({file}) => file));
  const ranked = byCost(open.places.map((place) => ({...place, cost: place.own})))
    .filter(({file = ""}) => names.has(file));
  /** @type {Map<Source, SourcePane | undefined>} */
  const panes = new Map();
  const calls = callsPane(open);

  /**
   * @param {Route} route
   * @param {Choice | null} choice
   */
  function update(route, choice) {
    const file = choice ? choice.position.file : route.file ?? (ranked[0] ?? sources[0])?.file;
    const source = sources.find((each) => each.file === file && route.view !== "calls");
    const pane = source && (panes.get(source) ?? sourcePane(open, source));
    if (source) panes.set(source, pane);
    fill(tabs, [
      tab("Calls", linkTo({view: "calls", shader: shader.id}), !pane),
      ...sources.filter((each) => each.needed || each === source).map((each) =>
        tab(names.get(each.file), linkTo({shader: shader.id, file: each.file}), each === source)),
    ]);
    const {element} = pane ?? calls;
    if (!element.isConnected) {
      fill(holder, element);
      pane?.reveal((choice?.position ?? ranked.find((place) => place.file === file))?.line);
    }
    const share = choice?.instance?.share;
    if (pane) pane.select(choice?.position.line);
    else calls.select(share && (route.operation || !choice.calls.length) ? [share] :
      choice?.calls ?? []);
  }

  return {element: el("div.code", [el("div.strip", tabs), holder, sourceLegend()]), update};
}

/**
 * @param {Shader} shader
 * @param {number} target
 * @returns {View}
 */
export function shaderView(shader, target) {
  const open = openShader(shader, target);
  const element = el("div.workbench", [
    el("header", [
      el("h1.subject", [shaderLabel(shader), shader.isOld && el("span.badge", "before"),
                        ...shaderBadges(shader, target)]),
      pathTotals(shader.targets[target]),
    ]),
    shader.error && el("pre.error", shader.error),
  ]);
  const code = codeArea(open);
  const panel = el("aside.panel", [], {"aria-label": "Details", tabindex: -1});
  const nothing = !shader.operations && !shader.error &&
    el("p.empty", "This shader has no image operations.");
  fill(element, [...element.children, shader.operations || open.sources.length ?
    el("div.split", [code.element, panel]) : nothing]);
  // The details may be hundreds of Tabs away from their line.
  code.element.addEventListener("keydown", ({key, target: focused}) => {
    if (key === "Enter" && focused instanceof Element && focused.matches("a.stop")) {
      setTimeout(() => panel.focus());
    }
  });
  /** @type {Choice | null} */
  let choice = null;

  /** @param {Route} route */
  function update(route) {
    if (!panel.isConnected) return;
    const hadFocus = panel.contains(document.activeElement);
    /** @type {HTMLElement | null} */
    const stop = code.element.querySelector("[aria-current] .stop");
    const previous = choice?.instance?.site;
    choice = choiceOf(open, route);
    code.update(route, choice);
    fill(panel, nothing || (choice ? choicePanel(open, choice) : shaderPanel(open)));
    if (!previous || previous !== choice?.instance?.site) panel.scrollTop = 0;
    if (hadFocus) (!choice && stop?.isConnected ? stop : panel).focus({preventScroll: true});
  }

  /** @type {View["parent"]} */
  const parent = ({view}) => choice && {view, shader: shader.id, file: choice.position.file};
  return {title: shader.id, element, update, parent};
}
