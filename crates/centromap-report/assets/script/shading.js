// Colouring the map by a column, or by the distance from one cluster.

import { find, findAll, make } from "./dom.js";
import { measureFormat, measureName, number, percent } from "./format.js";
import { between } from "./space.js";

/**
 * Fills the "Colour by" menu.
 * @param {HTMLSelectElement} menu
 * @param {ReportData} data
 * @returns {() => Shading | null} what the menu is set to
 */
export function offerShadings(menu, { clusters, measures }) {
  /** @type {(Shading | null)[]} */
  const shadings = [null];
  menu.append(new Option("Cluster"));
  /** @type {(label: string, entries: [string, Shading][]) => void} */
  const offer = (label, entries) => {
    const group = make("optgroup", { label });
    for (const [name, shading] of entries) {
      if (shading.values.every((value) => value === null)) continue;
      group.append(new Option(name));
      shadings.push(shading);
    }
    if (group.children.length > 0) menu.append(group);
  };
  /** @type {(measure: Measure) => [string, Shading]} */
  const entry = (measure) => [
    measureName(measure),
    { values: measure.values, text: measureFormat(measure) },
  ];
  offer("Features", measures.filter((measure) => measure.feature).map(entry));
  offer("Other columns", measures.filter((measure) => !measure.feature).map(entry));
  offer("Scores", [
    ["Stability", { values: clusters.map((cluster) => cluster.stability), text: percent }],
    ["Silhouette", { values: clusters.map((cluster) => cluster.silhouette), text: number }],
    ["Share of map error", { values: clusters.map((cluster) => cluster.error), text: percent }],
  ]);
  return () => shadings[menu.selectedIndex];
}

/**
 * @param {Space} space
 * @param {number} origin
 * @returns {Shading}
 */
export function distancesFrom(space, origin) {
  const values = space.centroids.map((_, to) =>
    to === origin ? null : between(space, origin, to),
  );
  return { values, text: number, origin };
}

/**
 * Gives a function that shades the marks, their notes and the legend, or with null restores them.
 * @param {Element} explorer
 * @returns {(shading: Shading | null) => void}
 */
export function makePainter(explorer) {
  const ramp = find(explorer, ".ramp", HTMLElement);
  const marks = findAll(explorer, ".mark", SVGElement).map((mark) => ({
    cluster: Number(mark.dataset.cluster),
    style: mark.style,
    painted: "",
    numberStyle: findAll(mark, ".inside", SVGElement).at(0)?.style,
  }));
  const notes = findAll(explorer, ".label .note", SVGElement).map((note) => ({
    cluster: Number(note.parentElement?.dataset.cluster),
    note,
    size: note.textContent,
  }));

  // With coarser shades, fewer marks of a full map change from one cluster to the next.
  const step = marks.length > 500 ? 10 : 0.125;

  return (shading) => {
    const known = shading?.values.filter((value) => value !== null) ?? [];
    const [low, high] = [Math.min(...known), Math.max(...known)];
    const fromCluster = shading?.origin !== undefined;
    ramp.hidden = known.length === 0;
    if (shading && !ramp.hidden) {
      const ends = fromCluster
        ? ["far", `near cluster ${shading.origin}`]
        : [shading.text(low), shading.text(high)];
      for (const [at, end] of findAll(ramp, "span", HTMLElement).entries())
        end.textContent = ends[at];
    }
    for (const mark of marks) {
      const { cluster, style, numberStyle } = mark;
      let [fill, ink] = ["", ""];
      if (shading && cluster !== shading.origin) {
        const value = shading.values[cluster];
        const along = value === null ? 0 : high > low ? (value - low) / (high - low) : 0.5;
        const depth = step * Math.round((100 / step) * (fromCluster ? (1 - along) ** 1.5 : along));
        const shade = `color-mix(in oklab, var(--ramp-high) ${depth}%, var(--ramp-low))`;
        fill = value === null ? "var(--paper)" : shade;
        ink = depth > 52 ? "var(--paper)" : "var(--ink)";
      }
      if (fill === mark.painted) continue;
      [mark.painted, style.fill] = [fill, fill];
      if (numberStyle) numberStyle.fill = ink;
    }
    for (const { cluster, note, size } of notes) {
      const value = shading?.values[cluster] ?? null;
      const text = shading && value !== null ? shading.text(value) : null;
      note.textContent = text === null ? size : fromCluster ? `distance ${text}` : text;
    }
  };
}
