// Links the sums that profile.c writes, in which they refer to each other by index.

import {readDetails} from "./data.js";
import {shortNames} from "./labels.js";
import {ZERO, byCost} from "./total.js";

/**
 * A remark that only some instances have is listed once, with what it saves in all of them.
 * @param {Operation} operation
 */
function remarksOf({remarks, instances = []}) {
  const all = [...remarks];
  for (const remark of instances.flatMap((instance) => instance.remarks)) {
    const first = all.find(({name}) => name === remark.name);
    if (!first) all.push(remark);
    else if (first.saves && !remarks.includes(first)) {
      for (const key in first.saves) first.saves[key] += remark.saves?.[key] ?? 0;
    }
  }
  return all;
}

/**
 * @param {Operation[]} operations
 * @param {Record<"functions" | "places" | "calls" | "shares" | "sites", any[]>} sums
 * @returns {Profile}
 */
function linkProfile(operations, sums) {
  const names = sums.functions.map(({name}) => name);
  const functions = sums.functions.map(({name, id, ...costs}) => {
    const isOverload = id && names.indexOf(name) !== names.lastIndexOf(name);
    return {...costs, name: !name ? `%${id}` : isOverload ? `${name} %${id}` : name};
  });
  const fileNames = shortNames(sums.places.flatMap(({file}) => file ?? []));
  const places = sums.places.map((place) => ({
    ...place, function: functions[place.function].name, fileName: fileNames.get(place.file),
    sites: [], calls: []}));
  const calls = sums.calls.map((call, index) => ({
    ...call, index, callee: functions[call.callee], place: places[call.place], below: []}));
  const shares = sums.shares.map((share) => ({...share, instances: []}));
  for (const item of [...calls, ...shares]) {
    item.parent = calls[item.parent];
    item.parent?.below.push(item);
    item.place?.calls.push(item);
  }

  const sites = operations.map((operation, index) => {
    const own = sums.sites[index];
    const site = {...operation, ...own, index, place: places[own.place],
                  function: functions[own.function].name, remarks: remarksOf(operation)};
    // Below -O2, and for what is unused, the operation stands for its instances.
    site.instances = (operation.instances?.length ? operation.instances : [operation]).map(
      (instance, i) => ({merged_into: null, ...instance, cost: ZERO, ...own.instances[i],
                         index: i, site, share: shares[own.instances[i]?.share]}));
    /** @type {Instance[]} */
    const instances = byCost(site.instances);
    for (const instance of instances) instance.share?.instances.push(instance);
    site.place.sites.push(site);
    return site;
  });
  return {places, calls, sites};
}

/**
 * @param {Shader} shader
 * @param {number} target
 * @returns {OpenShader}
 */
export function openShader(shader, target) {
  const {sources, targets} = readDetails(shader);
  let sums = targets[0].profile;
  const profiles = targets.map(({operations, profile}) =>
    linkProfile(operations, sums = profile ?? sums));
  return {shader, sources, target, profiles, ...profiles[target]};
}

/**
 * Outermost first.
 * @param {Call | Share | undefined} item
 * @returns {Call[]}
 */
export function callsAbove(item) {
  return item?.parent ? [...callsAbove(item.parent), item.parent] : [];
}

/**
 * @param {(Call | Share)[]} items
 * @returns {Share[]}
 */
export function sharesBelow(items) {
  return [...new Set(items.flatMap((item) => ("below" in item ? sharesBelow(item.below) : item)))];
}
