// One operation: what it is, its remarks, its instances, and what each target makes of it.

import {el, listSection, separated} from "./dom.js";
import {functionLabel, placeLabel, placeLink, resourceNames, variantLabel} from "./labels.js";
import {isSizeQuery, lineKey} from "./profile.js";
import {linkTo} from "./route.js";
import {targetSections} from "./targets.js";
import {byCost, formatTotal, plural, sumOf} from "./total.js";

/** @typedef {import("./profile.js").Site} Site */
/** @typedef {import("./profile.js").CountedInstance} CountedInstance */
/** @typedef {import("./shader.js").OpenShader} OpenShader */

const FIRST_INSTANCES = 5;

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
  /** @param {CountedInstance[]} instances */
  const runs = (instances) => formatTotal(sumOf(instances.map(({count}) => count)));
  const merged = site.counted.filter((instance) => instance.merged_into !== null);
  return [
    `\u00d7${runs(site.counted)}${merged.length ? ` (${runs(merged)} merged)` : ""}`,
    site.loop_depth > 0 && `in ${plural(site.loop_depth, "loop")}`,
    site.under_branch && "under a branch",
    site.specialized && "rests on a specialization constant",
    isSizeQuery(site) && "not counted, since it reads no texel",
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
 * "main a.frag:12 > blur a.frag:7 > tap". Only the chosen instance shows every call; the others
 * show where they differ from it.
 * @param {OpenShader} open
 * @param {Site} site
 * @param {CountedInstance} instance
 * @param {CountedInstance} chosen
 */
function callPath({shader}, site, instance, chosen) {
  /** @param {Place | undefined} call */
  const isElided = (call) => instance !== chosen && call?.line &&
    chosen.calls.some((other) => lineKey(other) === lineKey(call));
  const steps = instance.calls.map((call, i) => {
    if (isElided(call)) return !isElided(instance.calls[i - 1]) && "\u2026";
    return el("span", separated([functionLabel(call.function), placeLink(shader, call)], " "));
  });
  return el("div.call-path", separated([...steps, functionLabel(site.function)], " \u203a "));
}

/**
 * @param {OpenShader} open
 * @param {Site} site
 * @param {CountedInstance} instance
 * @param {CountedInstance} chosen
 * @param {string} [view] the one that the links stay in
 */
function instanceItem(open, site, instance, chosen, view) {
  const shader = open.shader.id;
  const variants = [...new Set(instance.instructions.map(variantLabel))].join(", ");
  const remarks = instance.remarks.map(({name}) => el("span.badge.advice", name));
  const choice = el("a.choice", [
    el("span.number", `\u00d7${formatTotal(instance.count)}`),
    el("code", variants || "no instruction"),
    el("span", resourceNames(instance.resources)),
    instance.use !== "used" && el("span.badge", "unused", {title: UNUSED_REASONS[instance.use]}),
    instance.waterfall && el("span.badge.advice", "waterfall loop"),
    ...(site.counted.length > 1 ? remarks : []),
  ], {href: linkTo({view, shader, operation: site.index, instance: instance.index})});

  const into = instance.merged_into === null ? null : open.profile.sites[instance.merged_into];
  const merging = into && el("div.call-path", [
    "Merged into ",
    into === site ? "another instance of this operation" :
      el("a", `the operation in ${placeLabel(into)}`,
         {href: linkTo({view, shader, operation: into.index})}),
  ]);
  return el("li.instance", [choice, callPath(open, site, instance, chosen), merging],
            {"aria-current": instance === chosen});
}

/**
 * @param {OpenShader} open
 * @param {Site} site
 * @param {import("./route.js").Route} route
 */
export function operationSections(open, site, route) {
  const instances = byCost(site.counted);
  const chosen = site.counted[Number(route.instance)] ?? instances[0];
  return [
    operationFacts(site),
    listSection("Remarks", site.remarks, (remark) => remarkItem(remark)),
    site.use === "used" &&
      listSection("Instances", instances,
                  (instance) => instanceItem(open, site, instance, chosen, route.view),
                  Math.max(FIRST_INSTANCES, instances.indexOf(chosen) + 1)),
    ...targetSections(open.modules, open.target, site, chosen.index),
  ];
}
