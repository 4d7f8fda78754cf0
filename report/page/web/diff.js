// The lines that two texts share, by Myers' algorithm.

/** Past this many edits, the rest counts as edited, since the time grows with their square. */
const MOST_EDITS = 3000;

/** @typedef {{x: number, y: number, shared: number, previous?: EditPath}} EditPath */

/**
 * @param {string[]} before
 * @param {string[]} after
 * @returns {{before: number[], after: number[]}[]} for each edit, the range of indices in each text
 */
export function findEdits(before, after) {
  /** @type {(x: number, y: number, previous?: EditPath) => EditPath} */
  const follow = (x, y, previous) => {
    let shared = 0;
    while (x + shared < before.length && before[x + shared].trim() === after[y + shared]?.trim()) {
      shared++;
    }
    return {x: x + shared, y: y + shared, shared, previous};
  };
  /** @param {EditPath} path */
  const progress = ({x, y}) => Math.min(x, before.length) + Math.min(y, after.length);

  // The path that gets furthest on each diagonal, with one more edit in each round.
  let paths = [follow(0, 0)];
  let best = paths[0];
  while (progress(best) < before.length + after.length && paths.length < MOST_EDITS) {
    paths = [...paths, null].map((above, i, last) => {
      const left = /** @type {EditPath} */ (last[i - 1]);
      return above && !(left?.x >= above.x) ? follow(above.x, above.y + 1, above) :
        follow(left.x + 1, left.y, left);
    });
    best = paths.reduce((a, b) => (progress(b) > progress(a) ? b : a));
  }

  const edits = [];
  let [endX, endY] = [before.length, after.length];
  for (let path = /** @type {EditPath | undefined} */ (best); path; path = path.previous) {
    if (!path.shared && path.previous) continue;
    const {x, y, shared} = path;
    if (x < endX || y < endY) edits.push({before: [x, endX], after: [y, endY]});
    [endX, endY] = [x - shared, y - shared];
  }
  return edits.reverse();
}
