// The details beside a shader's source: of the whole shader, or of the chosen line or operation.

import {el, listSection} from "./dom.js";
import {
  costCells, operationRow, placeDestination, placeLabel, placeNote, translationLabel,
} from "./labels.js";
import {UNUSED_REASONS, operationSections, remarkItem} from "./operation.js";
import {sharesBelow} from "./profile.js";
import {linkWithin} from "./route.js";
import {byCost, largestSize} from "./total.js";

const FIRST_ROWS = 6;

/** @param {OpenShader} open */
export function shaderPanel({shader, sites, places, calls}) {
  const scale = largestSize(calls.map(({cost}) => cost));
  const remarks = sites.flatMap((site) => site.remarks.map((remark) => ({site, remark})));
  remarks.sort((a, b) => Number(b.remark.warning) - Number(a.remark.warning) ||
    (b.remark.saves?.instructions ?? 0) - (a.remark.saves?.instructions ?? 0));

  /** @param {Site} site */
  const siteLink = ({place, index}) =>
    el("a", placeLabel(place), {href: linkWithin({operation: index})});
  /** @param {Site} site */
  const reasonItem = (site) => el("li.remark", [
    siteLink(site), el("p", site.error ?? (site.use !== "used" && UNUSED_REASONS[site.use]))]);
  /** @param {{place: Place, label: Child[], cost: Total}} row */
  const placeItem = ({place, label, cost}, selector = "a.row") =>
    el("li", el(selector, costCells([...label, placeNote(place)], cost, scale),
                {href: linkWithin(placeDestination(shader, place))}));

  const lines = places.flatMap((place) => {
    const used = place.sites.filter(({use}) => use === "used");
    return used.length ? {place, label: translationLabel(used), cost: place.own} : [];
  });
  const callers = places.filter((place) => place.calls.length).map((place) => {
    const callees = [...new Set(place.calls.map(({callee}) => callee.name))].join(", ");
    return {place, label: [el("span.name", callees)], cost: place.called};
  });
  return [
    listSection("Not translated", sites.filter(({error}) => error), reasonItem, FIRST_ROWS),
    listSection(`Most expensive ${places.some(({line}) => line) ? "lines" : "operations"}`,
                byCost(lines), (row) => placeItem(row), FIRST_ROWS),
    listSection("Most expensive calls", byCost(callers), (row) => placeItem(row, "a.row.calls"),
                FIRST_ROWS),
    listSection("Remarks", remarks, ({site, remark}) => remarkItem(remark, siteLink(site)),
                FIRST_ROWS),
    listSection("Unused operations", sites.filter(({use}) => use !== "used"), reasonItem,
                FIRST_ROWS),
  ];
}

/**
 * @param {OpenShader} open
 * @param {Choice} choice
 */
export function choicePanel(open, {position, place, calls, instance}) {
  const scale = largestSize(place ? [place.cost] : []);
  const heading = el("header", [
    el("h2", placeLabel(position)),
    place && el("span.muted", `in ${instance?.site.function ?? place.function}`),
    el("a.close", "Whole shader", {href: linkWithin({})}),
  ]);
  const neighbours = instance && place && place.sites.length > 1 &&
    listSection("Operations on this line", place.sites, (site) => {
      const row = operationRow(site, scale);
      row.ariaCurrent = site === instance.site ? "true" : null;
      return row;
    });
  return [
    heading,
    !place && el("p.muted", "This line has no image operation, and calls none."),
    neighbours,
    listSection("Operations that it calls", byCost(sharesBelow(calls)),
                (share) => operationRow(share, scale), instance ? FIRST_ROWS : undefined),
    ...(instance ? operationSections(open, instance) : []),
  ];
}
