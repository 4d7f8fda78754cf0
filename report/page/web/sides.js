// A shader's sources before and after, side by side, with the edits marked.

import {readLines} from "./data.js";
import {findEdits} from "./diff.js";
import {el, fill, section, tab} from "./dom.js";
import {pathLabel, sharedEnd, shortNames} from "./labels.js";
import {linkTo} from "./route.js";
import {sourceLegend, sourcePane} from "./source.js";

/** @typedef {{before?: Source, after?: Source}} FilePair */

const SIDES = /** @type {const} */ (["before", "after"]);

/**
 * The two shaders' own files belong together, and then the files whose paths end most alike.
 * @param {OpenSides} sides
 */
function pairFiles({before, after}) {
  const [olds, news] = [before, after].map((open) => open?.sources ?? []);
  const candidates = news.flatMap((source) => olds.map((old) => {
    const areInputs = old.file === before?.shader.path && source.file === after?.shader.path;
    return {old, source, likeness: areInputs ? Number.MAX_VALUE : sharedEnd(old.file, source.file)};
  })).filter(({likeness}) => likeness).sort((a, b) => b.likeness - a.likeness);
  /** @type {FilePair[]} */
  const pairs = news.map((source) => ({after: source}));
  const unpaired = new Set(olds);
  for (const {old, source} of candidates) {
    const pair = pairs[news.indexOf(source)];
    if (!pair.before && unpaired.delete(old)) pair.before = old;
  }
  return [...pairs, ...[...unpaired].map((old) => /** @type {FilePair} */ ({before: old}))];
}

/**
 * @param {string} name of the change
 * @param {OpenSides} sides
 * @param {(Position & {isOld: boolean})[]} places those that the comparison points at
 */
export function sidesArea(name, sides, places) {
  const files = pairFiles(sides).map((pair) => ({
    ...pair,
    file: (pair.after ?? pair.before)?.file ?? "",
    isEdited: !!(sides.before?.sources.length && sides.after?.sources.length) &&
      pair.before?.id !== pair.after?.id,
    place: places.find(({file, isOld}) => pair[isOld ? "before" : "after"]?.file === file),
  })).filter((pair) => [pair.before, pair.after].some((source) =>
    source && (source.needed || (pair.isEdited && readLines(source)))));
  const names = shortNames(files.map(({file}) => file));
  /** @param {(typeof files)[0]} pair */
  const interest = ({isEdited, place, before, after}) =>
    Number(isEdited) * 4 + Number(!!(before && after)) * 2 + Number(!!place);
  const tabs = el("nav.tabs", [], {"aria-label": "Files"});
  const holder = el("div.sides");

  /** @param {Route} route */
  function update(route) {
    const chosen = files.find(({file}) => file === route.file) ??
      files.reduce((a, b) => (interest(b) > interest(a) ? b : a));
    fill(tabs, files.map(({file, isEdited}) => tab(
      [names.get(file), isEdited && el("span.badge", "edited")], linkTo({change: name, file}),
      file === chosen.file)));
    const panes = SIDES.map((side) => {
      const [open, source] = [sides[side], chosen[side]];
      return open && source && sourcePane(open, source, [sides.before, sides.after]);
    });
    fill(holder, panes.map((pane, i) => pane && el(`div.${SIDES[i]}`, [
      el("h4", [i ? "After" : "Before", pathLabel(chosen[SIDES[i]]?.file ?? "")]), pane.element])));

    const edits = panes[0] && panes[1] ? findEdits(panes[0].lines, panes[1].lines) : [];
    const {line = 0, isOld = false} = chosen.place ?? {};
    const placeSide = isOld ? "before" : "after";
    /** @param {(typeof edits)[0]} edit */
    const gap = (edit) => Math.abs(edit[placeSide][0] - line);
    const nearest = [...edits].sort((a, b) => gap(a) - gap(b))[0];
    SIDES.forEach((side, i) => {
      for (const edit of edits) {
        for (const row of panes[i]?.rows.slice(...edit[side]) ?? []) row.classList.add("edited");
      }
      if (!nearest && side === placeSide) panes[i]?.select(line);
      panes[i]?.reveal(nearest ? nearest[side][0] + 1 : line);
    });
  }

  const frame = el("div.frame", [el("div.strip", tabs), holder, sourceLegend()]);
  return files.length ? {element: section("Source", [frame]), update} : null;
}
