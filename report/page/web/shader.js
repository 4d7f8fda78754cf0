// One shader: its totals, its source or call tree, and the details of what is chosen.

import {callsPane} from "./calls.js";
import {findSource, readModules} from "./data.js";
import {el, fill, tab} from "./dom.js";
import {fileName, fileTab, pathLabel} from "./labels.js";
import {selectionPanel, shaderPanel} from "./panel.js";
import {lineKey, profileOf} from "./profile.js";
import {linkTo} from "./route.js";
import {highestLineCost, sourceLegend, sourcePane} from "./source.js";
import {MEASURES, MEASURE_NAMES, byCost, formatTotal, totalCell} from "./total.js";

/**
 * @typedef {object} OpenShader
 * @property {import("./data.js").Shader} shader
 * @property {Module[]} modules
 * @property {number} target
 * @property {import("./profile.js").Profile} profile on that target
 */

/**
 * @typedef {object} Selection
 * @property {Place} place
 * @property {import("./profile.js").Line} [line]
 * @property {import("./profile.js").Site} [site]
 */

/**
 * @param {import("./data.js").Shader} shader
 * @param {number} target
 * @returns {OpenShader}
 */
export function openShader(shader, target) {
  const modules = readModules(shader);
  return {shader, modules, target, profile: profileOf(modules[target], shader.targets[target])};
}

/**
 * @param {OpenShader} open
 * @param {import("./route.js").Route} route
 * @returns {Selection | null}
 */
function selectionOf({shader, profile}, route) {
  const site = profile.sites[Number(route.operation)];
  if (site) return {place: site, line: profile.lines.get(lineKey(site)), site};
  if (!(Number(route.line) > 0)) return null;
  const place = {function: null, file: route.file ?? shader.path, line: Number(route.line)};
  const line = profile.lines.get(lineKey(place));
  return {place: line?.place ?? place, line, site: byCost(line?.sites ?? [])[0]};
}

/** @param {TargetSummary} summary */
function pathTotals({paths}) {
  return paths && el("dl.totals", MEASURES.map((measure) => {
    const least = formatTotal(paths.shortest[measure]);
    const varies = least !== formatTotal(paths.longest[measure]);
    return el("div", [
      el("dt", MEASURE_NAMES[measure]),
      el("dd", [
        totalCell("b", paths.longest[measure]),
        varies && el("span.muted", ` longest, ${least} shortest`),
      ]),
    ]);
  }));
}

/**
 * The tabs and the pane under them. Each pane is built when it is first shown.
 * @param {OpenShader} open
 */
function codeArea({shader, profile}) {
  const tabs = el("nav.tabs", [], {"aria-label": "Files"});
  const legend = sourceLegend();
  const holder = el("div.pane");
  const scale = highestLineCost(profile);
  const ranked = byCost(profile.sites).filter(({file}) => findSource(shader, file));
  /** @type {Map<string, import("./source.js").SourcePane>} */
  const panes = new Map();
  /** @type {ReturnType<callsPane> | undefined} */
  let calls;

  /** @param {HTMLElement} pane */
  const display = (pane) => pane.isConnected || fill(holder, pane);

  /**
   * @param {{file: string, id: string}} source
   * @param {Selection | null} selection
   */
  function showSource(source, selection) {
    const pane = panes.get(source.file) ?? sourcePane(shader, source, profile, scale);
    const isArriving = !pane.element.isConnected;
    panes.set(source.file, pane);
    display(pane.element);
    pane.select(selection?.place.line);
    const start = selection?.place ?? ranked.find(({file}) => file === source.file);
    if (isArriving) pane.reveal(start?.line);
  }

  /**
   * @param {import("./route.js").Route} route
   * @param {Selection | null} selection
   */
  function update(route, selection) {
    const file = selection ? selection.place.file : route.file ?? ranked[0]?.file;
    const source = route.view === "calls" ? undefined : findSource(shader, file);
    fill(tabs, [
      tab("Calls", linkTo({view: "calls", shader: shader.id}), !source),
      ...shader.sources.map((each) => fileTab(each.file, {shader: shader.id}, each === source)),
    ]);
    legend.hidden = !source;
    if (source) {
      showSource(source, selection);
    } else {
      calls = calls ?? callsPane(shader, profile);
      display(calls.element);
      calls.select(selection?.site?.index);
    }
  }

  return {element: el("div.code", [el("div.strip", tabs), holder, legend]), update};
}

/**
 * @param {import("./data.js").Shader} shader
 * @param {number} target
 * @returns {import("./route.js").View}
 */
export function shaderView(shader, target) {
  const title = fileName(shader.id);
  const element = el("div.workbench", [
    el("header", [
      el("h1", [
        pathLabel(shader.id),
        shader.isOld && el("span.badge", "before"),
        shader.limited && el("span.badge.advice", "analysis limited"),
      ]),
      pathTotals(shader.targets[target]),
    ]),
    shader.error && el("pre.error", shader.error),
  ]);
  if (shader.operations === 0) {
    if (!shader.error) element.append(el("p.empty", "This shader has no image operations."));
    return {title, element, parent: () => ({view: "shaders"})};
  }

  const open = openShader(shader, target);
  const code = codeArea(open);
  const panel = el("aside.panel", [], {"aria-label": "Details", tabindex: -1});
  element.append(el("div.split", [code.element, panel]));
  /** @type {Selection | null} */
  let selection = null;

  /** @param {import("./route.js").Route} route */
  function update(route) {
    const hadFocus = panel.contains(document.activeElement);
    const previous = selection;
    selection = selectionOf(open, route);
    code.update(route, selection);
    fill(panel, selection ? selectionPanel(open, selection, route) : shaderPanel(open, route));
    if (!selection?.site || selection.site !== previous?.site) panel.scrollTop = 0;
    if (hadFocus) panel.focus({preventScroll: true});
  }

  /** @param {import("./route.js").Route} route */
  const parent = ({view}) => (selection ? {view, shader: shader.id} : {view: "shaders"});
  return {title, element, update, parent};
}
