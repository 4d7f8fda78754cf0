// The details beside a shader's source: of the whole shader, or of the chosen line or operation.

import {el, listSection} from "./dom.js";
import {
  costCells, functionLabel, lineDestination, operationRow, placeLabel, placeNote,
} from "./labels.js";
import {UNUSED_REASONS, operationSections, remarkItem} from "./operation.js";
import {linkTo} from "./route.js";
import {byCost, largestSize} from "./total.js";

/** @typedef {import("./shader.js").OpenShader} OpenShader */

const FIRST_ROWS = 6;

/**
 * @param {OpenShader} open
 * @param {import("./route.js").Route} route
 */
export function shaderPanel({shader, profile}, {view}) {
  const scale = largestSize([profile.tree.cost]);
  const used = profile.sites.filter(({use}) => use === "used");
  const calls = [...profile.lines.values()].filter(({reached}) => reached.size > 0);
  const remarks = profile.sites.flatMap((site) => site.remarks.map((remark) => ({site, remark})));
  remarks.sort((a, b) => Number(b.remark.warning) - Number(a.remark.warning));

  /** @param {import("./profile.js").Site} site */
  const siteLink = (site) =>
    el("a", placeLabel(site), {href: linkTo({view, shader: shader.id, operation: site.index})});
  /** @param {import("./profile.js").Site} site */
  const reasonItem = (site) => el("li.remark", [
    siteLink(site), el("p", site.error ?? (site.use !== "used" && UNUSED_REASONS[site.use]))]);
  /** @param {import("./profile.js").Line} line */
  const callItem = ({place, callees, cost}) => {
    const label = [el("span.name", [...callees].map(functionLabel).join(", ")), placeNote(place)];
    const href = linkTo({view, ...lineDestination(shader, place)});
    return el("li", el("a.row.calls", costCells(label, cost, scale), {href}));
  };

  return [
    listSection("Not translated", profile.sites.filter(({error}) => error), reasonItem, FIRST_ROWS),
    listSection("Most expensive operations", byCost(used),
                (site) => operationRow(shader, {site, cost: site.cost}, scale, view), FIRST_ROWS),
    listSection("Most expensive calls", byCost(calls), callItem, FIRST_ROWS),
    listSection("Remarks", remarks, ({site, remark}) => remarkItem(remark, siteLink(site)),
                FIRST_ROWS),
    listSection("Unused operations", profile.sites.filter(({use}) => use !== "used"), reasonItem,
                FIRST_ROWS),
  ];
}

/**
 * @param {OpenShader} open
 * @param {import("./shader.js").Selection} selection
 * @param {import("./route.js").Route} route
 */
export function selectionPanel(open, {place, line, site}, route) {
  const {shader} = open;
  const {view} = route;
  const scale = largestSize(line ? [line.cost] : []);
  const heading = el("header", [
    el("h2", placeLabel(place), {title: place.file ?? undefined}),
    place.file && place.function && el("span.muted", `in ${place.function}`),
    el("a.close", "Whole shader", {href: linkTo({view, shader: shader.id})}),
  ]);
  const neighbours = line && line.sites.length > 1 &&
    listSection("Operations on this line", line.sites, (each) => {
      const row = operationRow(shader, {site: each, cost: each.cost}, scale, view);
      row.ariaCurrent = each === site ? "true" : null;
      return row;
    });
  const shares = byCost(line?.reached.values() ?? []);
  const reached = listSection("Operations that this line calls", shares,
                              (share) => operationRow(shader, share, scale, view),
                              site ? FIRST_ROWS : undefined);
  return [
    heading,
    !line && !site && el("p.muted", "This line has no image operation, and calls none."),
    neighbours,
    reached,
    ...(site ? operationSections(open, site, route) : []),
  ];
}
