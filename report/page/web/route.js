// What the page shows is in its URL's fragment, so links can be shared and Back works.

import {targetNames} from "./data.js";

/**
 * @typedef {"view" | "search" | "sort" | "order" | "change" | "shader" | "file" | "line" |
 *           "operation" | "instance" | "target"} RouteKey
 * @typedef {Partial<Record<RouteKey, string>>} Route
 * @typedef {Partial<Record<RouteKey, string | number | null>>} Destination
 */

/**
 * @typedef {object} View
 * @property {string} title
 * @property {HTMLElement} element
 * @property {(route: Route) => void} [update] follows the route while the view stays
 * @property {(route: Route) => Destination} [parent] where Escape leads
 */

/** @returns {Route} */
export function currentRoute() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/** The index of the chosen target. */
export function currentTarget() {
  return Math.max(0, targetNames.indexOf(currentRoute().target ?? ""));
}

/**
 * A link that keeps the chosen target.
 * @param {Destination} destination
 */
export function linkTo(destination) {
  const parts = new URLSearchParams();
  for (const [key, value] of Object.entries({target: currentRoute().target, ...destination})) {
    if (value || value === 0) parts.set(key, String(value));
  }
  return `#${parts.toString().replaceAll("%2F", "/")}`;
}

/** @param {Destination} destination */
export function go(destination) {
  location.assign(linkTo(destination));
}

/**
 * Changes part of the route, without a step for Back to undo.
 * @param {Destination} changes
 */
export function adjustRoute(changes) {
  location.replace(linkTo({...currentRoute(), ...changes}));
}
