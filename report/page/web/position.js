// Where the reader was in each view: the rows shown, the scroll positions and the focus.

/** @type {Map<string, {rows: number[], scrolls: object[], focus: string | undefined}>} */
const positions = new Map();

/**
 * The same on every target.
 * @param {string} hash
 */
function positionKey(hash) {
  const parts = new URLSearchParams(hash.slice(1));
  parts.delete("target");
  parts.sort();
  return String(parts);
}

/** @param {Element} element */
function focusKey(element) {
  return element instanceof HTMLAnchorElement ? element.className + positionKey(element.hash) :
    element.id;
}

/** @param {string} selector */
function findAll(selector) {
  return /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
}

const START = {rows: [0], scrolls: [{top: 0}], focus: ""};
const SCROLLERS = "html, .source, .calls-pane, .panel";

/** @param {string} hash */
export function savePosition(hash) {
  positions.set(positionKey(hash), {
    rows: findAll(".more").map(({dataset}) => Number(dataset.shown)),
    scrolls: findAll(SCROLLERS).map((each) => ({left: each.scrollLeft, top: each.scrollTop})),
    focus: findAll("main :focus").map(focusKey)[0],
  });
}

/** @param {string} hash */
export function restorePosition(hash) {
  const {rows, scrolls, focus} = positions.get(positionKey(hash)) ?? START;
  findAll(".more").forEach((more, i) => {
    while (!more.hidden && Number(more.dataset.shown) < rows[i]) more.click();
  });
  const focused = focus && findAll("main a, main summary").find((each) => focusKey(each) === focus);
  if (focused) focused.focus({preventScroll: true});
  findAll(SCROLLERS).forEach((each, i) => each.scrollTo(scrolls[i]));
}
