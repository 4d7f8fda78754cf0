// One operation: what it is, its remarks, its instances, and what each target makes of it.

import {el, listSection, separated} from "./dom.js";
import {callLink, placeLabel, resourceNames, variantLabel} from "./labels.js";
import {callsAbove} from "./profile.js";
import {linkWithin} from "./route.js";
import {targetSections} from "./targets.js";
import {MEASURE_NAMES, byCost, formatNumber, formatTotal, plural, sizeOf} from "./total.js";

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
  const merged = sizeOf(site.merged) ? ` (${formatTotal(site.merged)} merged)` : "";
  return [
    `\u00d7${formatTotal(site.runs)}${merged}`,
    site.loop_depth > 0 && `in ${plural(site.loop_depth, "loop")}`,
    site.under_branch && "under a branch",
    site.specialized && "rests on a specialization constant",
    site.kind === "size-query" && "not counted, since it reads no texel",
  ].filter(Boolean).join(", ");
}

/** @param {Site} site */
function operationFacts(site) {
  const facts = {
    Operation: separated([el("code", site.opcode), site.operands, site.shape,
                          `word ${site.word}`], " \u00b7 "),
    Image: resourceList(site.resources),
    Sampler: resourceList(site.samplers),
    Runs: [describeRuns(site)],
    "Count set by": separated(site.count_depends_on ?? [], ", "),
  };
  return el("dl.facts", Object.entries(facts).flatMap(
    ([name, value]) => (value.length ? [el("dt", name), el("dd", value)] : [])));
}

/**
 * @param {Remark} remark
 * @param {Child} [where]
 */
export function remarkItem({name, text, warning, fix, saves}, where) {
  const badge = el(`span.badge.${warning ? "bad" : "advice"}`, warning ? `warning: ${name}` : name);
  const savings = Object.entries(saves ?? {}).filter(([, saved]) => saved).map(([measure, saved]) =>
    `${MEASURE_NAMES[/** @type {Measure} */ (measure)].toLowerCase()}: ` +
    `${formatNumber(Math.abs(saved))} ${saved > 0 ? "fewer" : "more"}`);
  return el("li.remark", [
    el("div.where", [badge, " ", where]),
    el("p", text),
    fix && el("p", [el("b", "Fix: "), fix]),
    el("p.muted", savings.join(", ")),
  ]);
}

/**
 * "main a.frag:12 > blur a.frag:7 > tap". Only the chosen instance shows every call; the others
 * show where they differ from it.
 * @param {Instance} instance
 * @param {Instance} chosen
 */
function callPath(instance, chosen) {
  const calls = callsAbove(instance.share).slice(1);
  const shown = instance === chosen ? [] : callsAbove(chosen.share).map(({place}) => place);
  /** @param {Call | undefined} call */
  const isElided = (call) => call && shown.includes(call.place);
  const steps = calls.map((call, i) => (isElided(call) ? !isElided(calls[i - 1]) && "\u2026" :
    el("span.where", [el("span", call.parent?.callee.name), " ", callLink(call)])));
  return el("div.call-path", separated([...steps, instance.site.function], " \u203a "));
}

/**
 * @param {OpenShader} open
 * @param {Instance} instance
 * @param {Instance} chosen
 */
function instanceItem({sites}, instance, chosen) {
  const {site} = instance;
  const variants = [...new Set(instance.instructions.map(variantLabel))].join(", ");
  const remarks = instance.remarks.map(({name}) => el("span.badge.advice", name));
  const choice = el("a.choice", [
    el("span.number", `\u00d7${formatTotal(instance.count)}`),
    el("code", variants || "no instruction"),
    el("span", resourceNames(instance.resources)),
    instance.use !== "used" && el("span.badge", "unused", {title: UNUSED_REASONS[instance.use]}),
    instance.waterfall && el("span.badge.advice", "waterfall loop"),
    ...(site.instances.length > 1 ? remarks : []),
  ], {href: linkWithin({operation: site.index, instance: instance.index})});

  const into = instance.merged_into === null ? null : sites[instance.merged_into];
  const merging = into && el("div.call-path", [
    "Merged into ",
    into === site ? "another instance of this operation" :
      el("a", ["the operation at ", placeLabel(into.place)],
         {href: linkWithin({operation: into.index})}),
  ]);
  return el("li.instance", [choice, callPath(instance, chosen), merging],
            {"aria-current": instance === chosen});
}

/**
 * @param {OpenShader} open
 * @param {Instance} chosen
 */
export function operationSections(open, chosen) {
  const {site} = chosen;
  const instances = byCost(site.instances);
  return [
    operationFacts(site),
    listSection("Remarks", site.remarks, (remark) => remarkItem(remark)),
    site.use === "used" &&
      listSection("Instances", instances, (instance) => instanceItem(open, instance, chosen),
                  Math.max(FIRST_INSTANCES, instances.indexOf(chosen) + 1)),
    ...targetSections(open, chosen),
  ];
}
