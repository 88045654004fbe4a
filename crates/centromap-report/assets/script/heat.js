// Reading single cells of the heat map.

import { findAll } from "./dom.js";
import { measureFormat, measureName } from "./format.js";

/**
 * @param {Element} root
 * @param {ReportData} data
 * @param {import("./dom.js").Tooltip} tooltip
 * @param {(cluster: number) => void} open
 */
export function enableHeatMap(root, { clusters, measures }, tooltip, open) {
  const table = findAll(root, ".heat table", HTMLTableElement).at(0);
  if (!table) return;
  const order = (table.dataset.order ?? "").split(" ").map(Number);

  /** @param {MouseEvent} event */
  const cellAt = (event) => {
    const cell = event.target instanceof Element ? event.target.closest("td") : null;
    const measure = measures[Number(cell?.parentElement?.dataset.measure)];
    if (!cell || !measure || cell.cellIndex < 2) return null;
    const box = cell.getBoundingClientRect();
    const along = Math.floor(((event.clientX - box.left) / box.width) * order.length);
    const cluster = order[table.classList.contains("strips") ? along : cell.cellIndex - 2];
    const place = new DOMRect(event.clientX, box.top, 0, box.height);
    return cluster === undefined ? null : { measure, cluster, place };
  };

  table.addEventListener("pointermove", (event) => {
    const cell = cellAt(event);
    if (!cell) return tooltip.hide();
    const { measure, cluster, place } = cell;
    const [value, text] = [measure.values[cluster], measureFormat(measure)];
    const reading = `${value === null ? "no value" : text(value)} (all rows: ${text(measure.overall)})`;
    tooltip.show(
      place,
      `${cluster} · ${clusters[cluster].name}`,
      `${measureName(measure)} ${reading}`,
    );
  });
  table.addEventListener("pointerleave", tooltip.hide);
  table.addEventListener("click", (event) => {
    const cell = cellAt(event);
    if (cell) open(cell.cluster);
  });
}
