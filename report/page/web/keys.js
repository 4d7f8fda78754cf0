// Keyboard shortcuts. Everything that they reach is also a link or a control in the tab order.

const CHOSEN = "[aria-current] > * > *, [aria-current] > *";

/**
 * Moves the focus among the view's main links, from the focused or else the chosen one.
 * @param {number} step
 */
function moveFocus(step) {
  const stops = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("main .stop")])
    .filter((stop) => !stop.parentElement?.parentElement?.closest("details:not([open])"));
  const focused = stops.findIndex((stop) => stop === document.activeElement);
  const from = focused >= 0 ? focused : stops.findIndex((stop) => stop.matches(CHOSEN));
  const stop = stops[from < 0 ? 0 : from + step];
  stop?.focus();
  // Beside a panel, moving to a line also shows it, without a step for Back to undo.
  if (stop instanceof HTMLAnchorElement && stop.closest(".split")) location.replace(stop.href);
}

/** @param {Record<string, () => void>} actions by key */
export function listenToKeys(actions) {
  /** @type {Record<string, (() => void) | undefined>} */
  const shortcuts = {...actions, j: () => moveFocus(1), k: () => moveFocus(-1)};
  /** @type {typeof shortcuts} */
  const inSearchBox = {ArrowDown: () => moveFocus(1), Enter: () => moveFocus(1)};
  /** @type {typeof shortcuts} */
  const onStop = {...shortcuts, ArrowDown: shortcuts.j, ArrowUp: shortcuts.k};

  document.addEventListener("keydown", (event) => {
    const focused = document.activeElement;
    const keys = focused?.matches("input") ? inSearchBox :
      focused?.matches(".stop") ? onStop : shortcuts;
    const action = keys[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    event.preventDefault();
    action();
  });
}
