// Building elements. A string always becomes text, never markup.

/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */

export const FIRST_PAGE = 100;
const NEXT_PAGE = 300;

/**
 * @param {string} selector the tag and its classes: "td.number.muted"
 * @param {Child | Child[]} [children]
 * @param {Attributes} [attributes] one named like "--heat" sets that style property
 * @returns {HTMLElement}
 */
export function el(selector, children = [], attributes = {}) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === false) continue;
    if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else element.setAttribute(name, String(value));
  }
  return fill(element, children);
}

/**
 * Replaces an element's children.
 * @template {Element} E
 * @param {E} element
 * @param {Child | Child[]} children
 */
export function fill(element, children) {
  if (element.firstChild) element.replaceChildren();
  for (const child of Array.isArray(children) ? children : [children]) {
    if (child) element.append(child);
  }
  return element;
}

/**
 * Fills a list a page at a time, so that a long one costs no more than a short one.
 * @template T
 * @param {HTMLElement} list
 * @param {T[]} items
 * @param {(item: T, index: number) => HTMLElement} render
 * @param {number} [firstPage]
 * @returns {HTMLElement} the button for more, which the caller places
 */
export function fillByPage(list, items, render, firstPage = FIRST_PAGE) {
  const more = el("button.more", [], {type: "button"});
  /** @param {number} count */
  const add = (count) => {
    const start = list.childElementCount;
    const rows = items.slice(start, start + count).map((item, i) => render(item, start + i));
    list.append(...rows);
    const left = items.length - list.childElementCount;
    more.textContent = `Show more (${left.toLocaleString("en")} left)`;
    more.dataset.shown = String(list.childElementCount);
    more.hidden = left === 0;
    return rows;
  };
  list.replaceChildren();
  add(firstPage);
  more.addEventListener("click", () => add(NEXT_PAGE)[0].querySelector("a")?.focus());
  return more;
}

/**
 * @param {string} title
 * @param {Child[]} children
 */
export function section(title, children) {
  return el("section", [el("h3", title), ...children], {"aria-label": title});
}

/**
 * A heading and a list, or nothing if there are no items.
 * @template T
 * @param {string} title
 * @param {T[]} items
 * @param {(item: T, index: number) => HTMLElement} render gives an li
 * @param {number} [firstPage]
 */
export function listSection(title, items, render, firstPage) {
  if (items.length === 0) return null;
  const list = el("ul.rows");
  const more = fillByPage(list, items, render, firstPage);
  return section(title, [list, more]);
}

/**
 * @param {Child[]} items those that are missing are left out
 * @param {string} separator
 * @returns {Child[]}
 */
export function separated(items, separator) {
  return items.filter(Boolean).flatMap((item, i) => (i ? [separator, item] : [item]));
}

/**
 * @param {Child | Child[]} label
 * @param {string} href
 * @param {boolean} isCurrent
 */
export function tab(label, href, isCurrent) {
  return el("a", label, {href, "aria-current": isCurrent && "page"});
}

/**
 * @param {string} title
 * @param {Child | Child[]} text
 * @returns {View}
 */
export function messageView(title, text) {
  return {title, element: el("div.overview", [el("h1", title), el("p.muted", text)])};
}
