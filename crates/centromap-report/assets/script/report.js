// Brings a report to life: pointing, choosing, colouring and searching.

import { clusterCard, pairCard } from "./card.js";
import { clusterOf, find, findAll, makeTooltip, pageData } from "./dom.js";
import { enableHeatMap } from "./heat.js";
import { enableArrows, setTabStop } from "./keyboard.js";
import { distancesFrom, makePainter, offerShadings } from "./shading.js";
import { makeZoomable } from "./zoom.js";

const HINT = "Point at a cluster to see how far the others truly are. Click one for its card.";

/**
 * @param {Element} root an element that holds a report's body
 * @param {ReportHost} host
 */
export function mountReport(root, host = {}) {
  /** @type {ReportData} */
  const data = pageData(root);
  const { clusters } = data;
  const explorer = find(root, ".explorer", HTMLElement);
  const roster = find(explorer, ".roster", HTMLElement);
  const card = find(explorer, ".card", HTMLElement);
  const menu = find(explorer, ".colouring select", HTMLSelectElement);
  const buttons = findAll(roster, "button", HTMLElement);
  const tooltip = makeTooltip(explorer);
  const paint = makePainter(explorer);
  const chosenShading = offerShadings(menu, data);
  const maps = findAll(explorer, ".map", SVGSVGElement).map((svg) => ({
    svg,
    marks: findAll(svg, ".mark", SVGGraphicsElement),
    ...makeZoomable(svg),
  }));
  const shownMap = () => maps.find(({ svg }) => svg.checkVisibility()) ?? maps[0];
  /** @type {number[]} */
  let selected = [];
  /** @type {number | null} */
  let pointed = null;

  /** @type {(cluster: number | null, onMap?: boolean) => void} */
  const point = (cluster, onMap = false) => {
    if (cluster === pointed) return;
    for (const items of [buttons, ...maps.map((map) => map.marks)]) {
      if (pointed !== null) items[pointed].classList.remove("pointed");
      if (cluster !== null) items[cluster].classList.add("pointed");
    }
    pointed = cluster;
    const shading = chosenShading();
    paint(shading ?? (cluster === null ? null : distancesFrom(data.space, cluster)));
    const { svg, marks } = shownMap();
    if (
      cluster === null ||
      !onMap ||
      svg.querySelector(`.label[data-cluster="${cluster}"] .note`)
    ) {
      return tooltip.hide();
    }
    const { name, note } = clusters[cluster];
    const value = shading?.values[cluster] ?? null;
    const detail = shading && value !== null ? `${menu.value} ${shading.text(value)}` : note;
    tooltip.show(marks[cluster].getBoundingClientRect(), `${cluster} · ${name}`, detail ?? "");
  };

  /** @param {number[]} wanted none, one cluster, or a pair */
  const select = (wanted) => {
    const [hadFocus, last] = [card.parentElement?.contains(document.activeElement), selected[0]];
    selected = wanted;
    for (const { marks } of maps) {
      for (const [id, mark] of marks.entries()) mark.ariaPressed = String(wanted.includes(id));
    }
    [roster.hidden, card.hidden] = [wanted.length > 0, wanted.length === 0];
    if (wanted.length === 1) card.replaceChildren(...clusterCard(data, wanted[0], host.onRename));
    if (wanted.length === 2) card.replaceChildren(...pairCard(data, wanted));
    if (wanted.length > 0) shownMap().reveal(shownMap().marks[wanted[wanted.length - 1]]);
    card.scrollTop = 0;
    // The list and the card replace each other, so the keyboard must be handed over.
    if (hadFocus) (wanted.length > 0 ? card : buttons[last])?.focus({ preventScroll: true });
    host.onSelect?.(wanted);
  };

  /** @param {number} cluster */
  const toggle = (cluster) => {
    if (selected.includes(cluster)) select(selected.filter((other) => other !== cluster));
    else select(selected.length === 1 ? [...selected, cluster] : [cluster]);
  };

  for (const { svg, marks, reveal } of maps) {
    for (const mark of marks) mark.role = "button";
    enableArrows(svg, marks, (cluster) => clusters[cluster].cell);
    svg.addEventListener("pointerover", (event) => point(clusterOf(event), true));
    svg.addEventListener("keydown", (event) => {
      const cluster = clusterOf(event);
      if (cluster === null) return;
      if (event.key === "Enter" || event.key === " ") {
        event.preventDefault();
        toggle(cluster);
      }
    });
    explorer.addEventListener("focusin", ({ target }) => {
      const cluster = marks.findIndex((mark) => mark === target && mark.matches(":focus-visible"));
      if (cluster < 0) return;
      reveal(marks[cluster]);
      point(cluster, true);
    });
    svg.addEventListener("pointerleave", () => point(null));
  }
  enableArrows(roster, buttons, (id) => (buttons[id].parentElement?.hidden ? null : [id, 0]));
  roster.addEventListener("pointerover", (event) => point(clusterOf(event)));
  roster.addEventListener("pointerleave", () => point(null));
  explorer.addEventListener("focusout", () => point(null));
  explorer.addEventListener("click", (event) => {
    const cluster = clusterOf(event);
    if (cluster !== null) toggle(cluster);
    else if (event.target instanceof Element && event.target.matches(".card .close")) select([]);
    point(null);
  });
  explorer.addEventListener("keydown", (event) => event.key === "Escape" && select([]));

  const values = findAll(roster, ".value", HTMLElement);
  const sizes = values.map((value) => value.textContent);
  menu.addEventListener("change", () => {
    const shading = chosenShading();
    paint(shading);
    roster.classList.toggle("valued", shading !== null);
    for (const [id, cell] of values.entries()) {
      const value = shading?.values[id] ?? null;
      cell.textContent = shading ? (value === null ? "–" : shading.text(value)) : sizes[id];
    }
  });
  for (const button of findAll(explorer, ".zoom button", HTMLButtonElement)) {
    button.onclick = () => shownMap().zoomBy({ in: 1.6, out: 1 / 1.6 }[button.value] ?? 0);
  }
  enableSearch(explorer, clusters, select);
  enableHeatMap(root, data, tooltip, (cluster) => {
    select([cluster]);
    tooltip.hide();
    card.scrollIntoView({ block: "nearest" });
  });
  find(explorer, ".toolbar", HTMLElement).hidden = false;
  select((host.selected ?? []).filter((cluster) => cluster < clusters.length));
}

/**
 * Narrows the list, and fades the map, to the clusters that hold every part of the query.
 * @param {Element} explorer
 * @param {Cluster[]} clusters
 * @param {(clusters: number[]) => void} select
 */
function enableSearch(explorer, clusters, select) {
  const field = find(explorer, ".roster input", HTMLInputElement);
  const hint = find(explorer, ".hint", HTMLElement);
  const buttons = findAll(explorer, ".roster button", HTMLElement);
  const drawn = findAll(explorer, ".mark, .label", SVGElement);
  const texts = clusters.map(({ name, rule }) => `${name}\n${rule?.[0] ?? ""}`.toLowerCase());
  const matches = () => {
    const query = field.value.trim().toLowerCase();
    if (/^\d+$/.test(query) && Number(query) < clusters.length) {
      return clusters.map((_, id) => id === Number(query));
    }
    return texts.map((text) => query.split(",").every((part) => text.includes(part.trim())));
  };
  field.addEventListener("input", () => {
    const found = matches();
    for (const [id, button] of buttons.entries()) {
      button.parentElement?.toggleAttribute("hidden", !found[id]);
    }
    for (const item of drawn)
      item.classList.toggle("unmatched", !found[Number(item.dataset.cluster)]);
    for (const part of findAll(explorer, ".roster ol", HTMLElement)) {
      part.hidden = !part.querySelector("li:not([hidden])");
    }
    setTabStop(buttons, found.indexOf(true));
    const count = `Found ${found.filter(Boolean).length} of ${clusters.length}.`;
    hint.textContent = field.value ? count : HINT;
  });
  field.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && matches().includes(true)) select([matches().indexOf(true)]);
  });
  hint.textContent = HINT;
  field.hidden = false;
}
