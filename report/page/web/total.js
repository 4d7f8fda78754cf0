// Counts in which loops of unknown count stay apart, as numbers, text and bars.

import {el} from "./dom.js";

/** @type {Total} */
export const ZERO = {known: 0, open: 0, nesting: 0};

/** @type {Record<Measure, string>} */
export const MEASURE_NAMES = {
  instructions: "Image instructions",
  address_dwords: "Address dwords",
  data_dwords: "Data dwords",
  waterfall_loops: "Waterfall loops",
  depth: "Dependent depth",
  texel_bytes: "Texel bytes",
  buffer_accesses: "Buffer accesses",
};
export const MEASURES = /** @type {Measure[]} */ (Object.keys(MEASURE_NAMES));

const NUMBER_FORMAT = new Intl.NumberFormat("en", {maximumFractionDigits: 6});
const TYPICAL_RANK = 10;
const MAX_TIMES_TYPICAL = 10;
const SMALLEST_ROUNDED = 1e6;

/**
 * What ranks a total: its value if each loop of unknown count ran once.
 * @param {Total} total
 */
export function sizeOf(total) {
  return total.known + total.open;
}

/**
 * The scale for bars of these totals, which is never zero.
 * @param {Total[]} totals
 */
export function largestSize(totals) {
  return totals.reduce((most, total) => Math.max(most, sizeOf(total)), 1);
}

/**
 * The same for a ranking, where a few huge totals must not flatten the other bars.
 * @param {Total[]} totals
 */
export function rankingScale(totals) {
  const sizes = totals.map(sizeOf).filter(Boolean).sort((a, b) => b - a);
  const typical = sizes[Math.min(TYPICAL_RANK, Math.floor(sizes.length / 10))];
  return sizes.find((size) => size <= typical * MAX_TIMES_TYPICAL) ?? 1;
}

/**
 * @template {{cost: Total}} T
 * @param {Iterable<T>} items
 * @returns {T[]} the most expensive first
 */
export function byCost(items) {
  return [...items].sort((a, b) => sizeOf(b.cost) - sizeOf(a.cost));
}

/** @param {number} number */
export function formatNumber(number) {
  // Counts stop there.
  return `${number >= Number.MAX_SAFE_INTEGER ? "\u2265" : ""}${NUMBER_FORMAT.format(number)}`;
}

/** @param {number} number */
function formatBriefly(number) {
  if (number < SMALLEST_ROUNDED) return formatNumber(number);
  return number.toExponential(1).replace("+", "");
}

/**
 * "12", "12+3?" or "3?^2", as in the program's other outputs.
 * @param {Total} total
 */
export function formatTotal({known, open, nesting}, format = formatNumber) {
  if (!open) return format(known);
  const unknown = `${format(open)}?${nesting > 1 ? `^${nesting}` : ""}`;
  return known ? `${format(known)}+${unknown}` : unknown;
}

/**
 * A total for a narrow column, with its exact value as the tooltip.
 * @param {string} selector
 * @param {Total} total
 */
export function totalCell(selector, total) {
  return el(selector, formatTotal(total, formatBriefly), {title: formatTotal(total)});
}

/** @param {Record<string, string>} swatches the meaning of each, by its classes */
export function legend(swatches) {
  const unknown = "3? is 3 per iteration of a loop of unknown count; 3?\u2060^2, of two nested";
  return el("p.legend", Object.entries({...swatches, unknown}).map(
    ([kind, meaning]) => el("span", [el(`span.swatch.${kind}`), meaning])));
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function plural(count, noun) {
  return `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * @param {Total} total
 * @param {number} scale the size that fills the bar
 * @param {Total} [least] the part that every path has; the rest is lighter
 */
export function costBar(total, scale, least = total) {
  const always = Math.min(least.known, total.known);
  const parts = {always, sometimes: total.known - always, unknown: total.open};
  const whole = Math.max(scale, sizeOf(total));
  const segments = Object.entries(parts).map(
    ([kind, size]) => size > 0 && el(`span.${kind}`, [], {"--share": size / whole}));
  return el(whole > scale ? "span.bar.off-scale" : "span.bar", segments, {"aria-hidden": true});
}
