/** The outline through points that were placed in any order. */

/** @typedef {[number, number]} Point */

/** Both ends, the top and the bottom. */
export const FEWEST_POINTS = 4;

/**
 * The first points as an outline: the left end, the top, the right end, the bottom.
 * @param {Point[]} points
 * @returns {Point[]}
 */
function firstOutline(points) {
  if (points.length < FEWEST_POINTS) return points;
  const [left, first, second, right] = points.toSorted((p, q) => p[0] - q[0]);
  return first[1] < second[1] ? [left, first, right, second] : [left, second, right, first];
}

/**
 * The outline with one more point, on the side that it lengthens least.
 * @param {Point[]} outline @param {Point} point
 * @returns {Point[]}
 */
export function withPoint(outline, point) {
  if (outline.length < FEWEST_POINTS) return firstOutline([...outline, point]);
  const detours = outline.map((from, index) => {
    const to = outline[(index + 1) % outline.length];
    return distance(from, point) + distance(point, to) - distance(from, to);
  });
  return outline.toSpliced(detours.indexOf(Math.min(...detours)) + 1, 0, point);
}

/** @param {Point} p @param {Point} q */
export function distance(p, q) {
  return Math.hypot(p[0] - q[0], p[1] - q[1]);
}
