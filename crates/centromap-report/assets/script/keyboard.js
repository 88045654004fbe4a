// Arrow keys among the marks and in the list. Each is one stop for the Tab key, however large k is.

import { clusterOf } from "./dom.js";

/** @type {Record<string, [down: number, across: number] | undefined>} */
const DIRECTIONS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/**
 * Makes one of the items the group's stop for the Tab key.
 * @param {(HTMLElement | SVGElement)[]} items
 * @param {number} stop
 */
export function setTabStop(items, stop) {
  for (const [at, item] of items.entries()) item.tabIndex = at === stop ? 0 : -1;
}

/**
 * @param {HTMLElement | SVGElement} group
 * @param {(HTMLElement | SVGElement)[]} items one for each cluster
 * @param {(cluster: number) => [number, number] | null} placeOf its row and column, if it is shown
 */
export function enableArrows(group, items, placeOf) {
  setTabStop(items, 0);
  /** @param {KeyboardEvent} event */
  const move = (event) => {
    const [from, direction] = [clusterOf(event), DIRECTIONS[event.key]];
    const start = from === null ? null : placeOf(from);
    if (!start || !direction) return;
    event.preventDefault();
    const costs = items.map((_, cluster) => {
      const [row, column] = placeOf(cluster) ?? start;
      const [down, across] = [row - start[0], column - start[1]];
      const ahead = down * direction[0] + across * direction[1];
      const aside = Math.abs(down * direction[1] - across * direction[0]);
      return ahead > 0 ? ahead + 2 * aside : Number.POSITIVE_INFINITY;
    });
    const least = Math.min(...costs);
    if (!Number.isFinite(least)) return;
    setTabStop(items, costs.indexOf(least));
    items[costs.indexOf(least)].focus();
  };
  group.addEventListener("keydown", (event) => event instanceof KeyboardEvent && move(event));
}
