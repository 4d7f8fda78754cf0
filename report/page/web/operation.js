// One operation: what it is, its remarks, its instances, and what each target makes of it.

import {el, listSection, separated} from "./dom.js";
import {functionLabel, placeLabel, placeLink, resourceNames, variantLabel} from "./labels.js";
import {linkTo} from "./route.js";
import {targetSections} from "./targets.js";
import {ZERO, addTotal, formatTotal, plural} from "./total.js";

/** @typedef {import("./profile.js").Site} Site */
/** @typedef {import("./shader.js").OpenShader} OpenShader */

const FIRST_INSTANCES = 8;

export const UNUSED_REASONS = {
  "unread": "nothing reads the result",
  "uncalled": "no entry point calls the function",
  "ruled-out": "it can never run",
  "specialized-out": "a specialization constant rules it out",
};

/** @param {Resource[]} resources */
function resourceList(resources) {
  return separated(resources.map((resource) => el("span", [
    resourceNames([resource]),
    resource.binding !== null &&
      el("span.muted", ` set ${resource.set ?? "-"}, binding ${resource.binding}`),
  ])), " or ");
}

/** @param {Site} site */
function describeRuns(site) {
  if (site.use !== "used") return `Unused: ${UNUSED_REASONS[site.use]}`;
  const count = site.counted.reduce((sum, instance) => addTotal(sum, instance.count), ZERO);
  return [
    `\u00d7${formatTotal(count)}`,
    site.loop_depth > 0 && `in ${plural(site.loop_depth, "loop")}`,
    site.under_branch && "under a branch",
    site.specialized && "rests on a specialization constant",
  ].filter(Boolean).join(", ");
}

/** @param {Site} site */
function operationFacts(site) {
  const facts = {
    Operation: separated([el("code", site.opcode), site.operands, site.shape], " \u00b7 "),
    Image: resourceList(site.resources),
    Sampler: resourceList(site.samplers),
    Runs: [describeRuns(site)],
    "Count set by": separated(site.count_depends_on ?? [], ", "),
  };
  return el("dl.facts", Object.entries(facts).flatMap(
    ([name, value]) => (value.length ? [el("dt", name), el("dd", value)] : [])));
}

/**
 * @param {Operation["remarks"][0]} remark
 * @param {import("./dom.js").Child} [where]
 */
export function remarkItem({name, text, warning}, where) {
  const badge = el(`span.badge.${warning ? "bad" : "advice"}`, warning ? `warning: ${name}` : name);
  return el("li.remark", [el("div", [badge, " ", where]), el("p", text)]);
}

/**
 * "main a.frag:12 > blur a.frag:7 > tap"
 * @param {OpenShader} open
 * @param {Site} site
 * @param {Instance} instance
 */
function callPath({shader}, site, {calls}) {
  const steps = calls.map((call) =>
    el("span", separated([functionLabel(call.function), placeLink(shader, call)], " ")));
  return el("div.call-path", separated([...steps, functionLabel(site.function)], " \u203a "));
}

/**
 * @param {OpenShader} open
 * @param {Site} site
 * @param {number} index
 * @param {import("./route.js").Route} route
 */
function instanceItem(open, site, index, route) {
  const instance = site.counted[index];
  const shader = open.shader.id;
  const variants = [...new Set(instance.instructions.map(variantLabel))].join(", ");
  const choice = el("a.choice", [
    el("span.number", `\u00d7${formatTotal(instance.count)}`),
    el("code", variants || "no instruction"),
    el("span", resourceNames(instance.resources)),
    instance.waterfall && el("span.badge.advice", "waterfall loop"),
  ], {href: linkTo({view: route.view, shader, operation: site.index, instance: index})});

  const into = instance.merged_into === null ? null : open.profile.sites[instance.merged_into];
  const merging = into && el("div.call-path", [
    "Merged into ",
    el("a", into === site ? "another of its instances" : `the operation in ${placeLabel(into)}`,
       {href: linkTo({view: route.view, shader, operation: into.index})}),
  ]);
  return el("li.instance", [choice, callPath(open, site, instance), merging]);
}

/**
 * @param {OpenShader} open
 * @param {Site} site
 * @param {import("./route.js").Route} route
 */
export function operationSections(open, site, route) {
  const chosen = site.counted[Number(route.instance)] ? Number(route.instance) : 0;
  const instances = listSection("Instances", site.counted, (_, index) => {
    const item = instanceItem(open, site, index, route);
    item.ariaCurrent = index === chosen ? "true" : null;
    return item;
  }, Math.max(FIRST_INSTANCES, chosen + 1));
  return [
    operationFacts(site),
    listSection("Remarks", site.remarks, (remark) => remarkItem(remark)),
    site.use === "used" && instances,
    ...targetSections(open.modules, open.target, site, chosen),
  ];
}
