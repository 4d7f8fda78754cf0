// What the page shows is in its URL's fragment, so links can be shared and Back works.

import {targetNames} from "./data.js";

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

/**
 * A link that stays in the open shader, and in its call tree if that is shown.
 * @param {Destination} destination
 */
export function linkWithin(destination) {
  const {view, shader} = currentRoute();
  return linkTo({view, shader, ...destination});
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
