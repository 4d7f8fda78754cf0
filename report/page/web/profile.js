// A module's executed image instructions, summed by operation, source line, call and function.

import {ZERO, addTotal, byCost, sumOf} from "./total.js";

/** @typedef {Instance & {index: number, count: Total, cost: Total}} CountedInstance */
/** @typedef {Operation & {index: number, counted: CountedInstance[], cost: Total}} Site */

/**
 * @typedef {object} Share the instances of one operation that a line or a call leads to
 * @property {Site} site
 * @property {number} instance the most expensive of them
 * @property {Total} cost
 */

/**
 * @typedef {object} Line
 * @property {Place} place
 * @property {Site[]} sites the operations on it
 * @property {Map<Site, Share>} reached those in the functions that it calls
 * @property {Set<string | null>} callees those functions
 * @property {Total} cost of both
 */

/**
 * @typedef {object} CallNode
 * @property {string | null} name of the function
 * @property {Place | null} call null for a root
 * @property {Map<string, CallNode>} callees
 * @property {Map<Site, Share>} shares
 * @property {Total} cost
 */

/** @typedef {{name: string | null, own: Total, cost: Total}} FunctionCost */

/**
 * @typedef {object} Profile
 * @property {Site[]} sites
 * @property {Map<string, Line>} lines by lineKey
 * @property {Map<string | null, FunctionCost>} functions
 * @property {CallNode} tree its callees are the roots
 */

/** @param {{file?: string | null, line?: string | number | null}} place */
export function lineKey({file, line}) {
  return `${line}:${file}`;
}

/**
 * These read no texel, and no cost counts them.
 * @param {Operation} operation
 */
export function isSizeQuery({kind}) {
  return kind === "size-query";
}

/**
 * @template K, V
 * @param {Map<K, V>} map
 * @param {K} key
 * @param {() => V} create
 */
function ensure(map, key, create) {
  const value = map.get(key) ?? create();
  map.set(key, value);
  return value;
}

/**
 * Below -O2, and for what is unused, the operation stands for its instances.
 * @param {Operation} operation
 * @returns {Instance[]}
 */
export function instancesOf(operation) {
  return operation.instances?.length ?
    operation.instances : [{...operation, calls: [], merged_into: null}];
}

/**
 * @param {Operation} operation
 * @param {number} index
 * @param {TargetSummary} summary
 * @returns {Site}
 */
function countSite(operation, index, summary) {
  const counted = instancesOf(operation).map((instance, i) => {
    const count = instance.executions === null ?
      summary.unknown_counts[`${index}.${i}`] : {...ZERO, known: instance.executions};
    const isCounted = instance.use === "used" && !isSizeQuery(operation);
    const instructions = isCounted ? instance.instructions.length : 0;
    return {...instance, index: i, count, cost: addTotal(ZERO, count, instructions)};
  });
  const cost = sumOf(counted.map((instance) => instance.cost));
  // An instance may have a remark that does not hold for the others. One of each name will do.
  const all = [operation, ...counted].flatMap((each) => each.remarks);
  const remarks = all.filter(({name}, i) => i < operation.remarks.length ||
    all.findIndex((other) => other.name === name) === i);
  return {...operation, index, counted, cost, remarks};
}

/**
 * @param {Map<Site, Share>} shares
 * @param {Share} more
 */
function addShare(shares, more) {
  const share = ensure(shares, more.site, () => ({...more, cost: ZERO}));
  share.cost = addTotal(share.cost, more.cost);
}

/**
 * @param {Profile} profile
 * @param {Place} place
 */
function lineAt(profile, place) {
  return ensure(profile.lines, lineKey(place),
                () => ({place, sites: [], reached: new Map(), callees: new Set(), cost: ZERO}));
}

/**
 * @param {Profile} profile
 * @param {Share} share
 * @param {Place[]} places the calls, and then the operation
 */
function addToLines(profile, share, places) {
  // A set, because a path may pass one line twice.
  const lines = new Set(places.filter(({line}) => line).map((place) => lineAt(profile, place)));
  const own = profile.lines.get(lineKey(share.site));
  for (const line of lines) {
    line.cost = addTotal(line.cost, share.cost);
    if (line !== own) addShare(line.reached, share);
  }
  places.slice(1).forEach((callee, i) =>
    profile.lines.get(lineKey(places[i]))?.callees.add(callee.function));
}

/**
 * @param {Profile} profile
 * @param {Share} share
 * @param {Place[]} places
 */
function addToFunctions(profile, {site, cost}, places) {
  for (const name of new Set(places.map((place) => place.function))) {
    const sums = ensure(profile.functions, name, () => ({name, own: ZERO, cost: ZERO}));
    sums.cost = addTotal(sums.cost, cost);
    if (name === site.function) sums.own = addTotal(sums.own, cost);
  }
}

/**
 * @param {string | null} name
 * @param {Place | null} call
 * @returns {CallNode}
 */
function newCallNode(name, call) {
  return {name, call, callees: new Map(), shares: new Map(), cost: ZERO};
}

/**
 * @param {Profile} profile
 * @param {Share} share
 * @param {Place[]} places
 */
function addToTree(profile, share, places) {
  let node = profile.tree;
  node.cost = addTotal(node.cost, share.cost);
  places.forEach(({function: name}, depth) => {
    const call = depth ? places[depth - 1] : null;
    const key = JSON.stringify([name, call?.file, call?.line]);
    node = ensure(node.callees, key, () => newCallNode(name, call));
    node.cost = addTotal(node.cost, share.cost);
  });
  addShare(node.shares, share);
}

/**
 * @param {Module} module
 * @param {TargetSummary} summary
 * @returns {Profile}
 */
export function profileOf(module, summary) {
  const sites = module.operations.map((operation, index) => countSite(operation, index, summary));
  /** @type {Profile} */
  const profile = {sites, lines: new Map(), functions: new Map(), tree: newCallNode(null, null)};
  for (const site of sites) {
    if (site.line) lineAt(profile, site).sites.push(site);
    if (site.use !== "used") continue;
    for (const {index: instance, calls, cost} of byCost(site.counted)) {
      const share = {site, instance, cost};
      const places = [...calls, site];
      addToLines(profile, share, places);
      addToFunctions(profile, share, places);
      addToTree(profile, share, places);
    }
  }
  return profile;
}
