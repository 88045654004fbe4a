// Zooming and dragging a map.

import { findAll } from "./dom.js";

/** The height on screen, in pixels, from which a cluster's number can be read. */
const LEGIBLE_PIXELS = 6.5;
const DEEPEST = 40;
/** A press that moves further than this many pixels is a drag, and not a click. */
const SLIP = 4;

/** @param {SVGSVGElement} map */
export function makeZoomable(map) {
  const view = map.viewBox.baseVal;
  const { width, height } = view;
  const tinyNumbers = findAll(map, ".tiny", SVGElement).map((text) => {
    const [x, y, size] = ["x", "y", "font-size"].map((name) => Number(text.getAttribute(name)));
    return { text, x, y, size };
  });
  const pixelsPerUnit = () => map.getScreenCTM()?.a ?? 1;

  /** @type {(x: number, y: number, zoom: number) => void} */
  const show = (x, y, zoom) => {
    const [w, h] = [width / zoom, height / zoom];
    const pixelsWide = pixelsPerUnit() * view.width;
    const within = [Math.max(0, Math.min(x, width - w)), Math.max(0, Math.min(y, height - h))];
    map.setAttribute("viewBox", [...within, w, h].join(" "));
    map.classList.toggle("zoomed", zoom > 1.001);
    // Thousands of numbers are slow to lay out, so only those in view are shown.
    const least = (LEGIBLE_PIXELS / pixelsWide) * w;
    for (const { text, x, y, size } of tinyNumbers) {
      const inView =
        Math.abs(x - view.x - w / 2) < 0.55 * w && Math.abs(y - view.y - h / 2) < 0.55 * h;
      text.classList.toggle("shown", inView && size >= least);
    }
  };

  /**
   * @param {number} factor
   * @param {{x: number, y: number}} fixed the point that stays where it is
   */
  const zoomBy = (factor, fixed = { x: view.x + view.width / 2, y: view.y + view.height / 2 }) => {
    const zoom = Math.max(1, Math.min((factor * width) / view.width, DEEPEST));
    const shrink = width / zoom / view.width;
    show(fixed.x - (fixed.x - view.x) * shrink, fixed.y - (fixed.y - view.y) * shrink, zoom);
  };

  // A pinch on a trackpad arrives as the wheel with Ctrl. The plain wheel scrolls the page.
  map.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const toMap = map.getScreenCTM()?.inverse();
    const factor = Math.exp(-Math.max(-40, Math.min(event.deltaY, 40)) / 100);
    zoomBy(factor, new DOMPoint(event.clientX, event.clientY).matrixTransform(toMap));
  });

  /** @type {{event: PointerEvent, x: number, y: number} | null} */
  let press = null;
  map.addEventListener("pointerdown", (event) => {
    press = map.classList.contains("zoomed") ? { event, x: view.x, y: view.y } : null;
  });
  map.addEventListener("pointermove", (event) => {
    if (!press || event.buttons !== 1) return;
    const [dx, dy] = [event.clientX - press.event.clientX, event.clientY - press.event.clientY];
    // Once the map has captured the pointer, the click that ends the drag reaches no mark.
    if (Math.hypot(dx, dy) > SLIP) map.setPointerCapture(event.pointerId);
    if (!map.hasPointerCapture(event.pointerId)) return;
    show(press.x - dx / pixelsPerUnit(), press.y - dy / pixelsPerUnit(), width / view.width);
  });

  return {
    zoomBy,
    /**
     * Brings a mark to the middle, if it is out of view.
     * @param {SVGGraphicsElement} mark
     */
    reveal(mark) {
      const box = mark.getBBox();
      const [x, y] = [box.x + box.width / 2 - view.x, box.y + box.height / 2 - view.y];
      if (x > 0 && x < view.width && y > 0 && y < view.height) return;
      show(view.x + x - view.width / 2, view.y + y - view.height / 2, width / view.width);
    },
  };
}
