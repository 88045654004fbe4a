// Plays k-means forwards and backwards.

import { find, findAll, pageData } from "./dom.js";

const MILLISECONDS_A_FRAME = 1400;

/** @param {Element} root an element that holds the body of the steps page */
export function mountSteps(root) {
  /** @type {Lesson} */
  const { places, colours, frames } = pageData(root);
  const slider = find(root, ".player input", HTMLInputElement);
  const [back, play, next] = findAll(root, ".player button", HTMLButtonElement);
  const [points, centroids, spokes, trails] = [".point", ".centroid", ".spoke", ".trail"].map(
    (kind) => findAll(root, kind, SVGElement),
  );
  const last = frames.length - 1;
  let timer = 0;

  /** @param {number} wanted */
  const show = (wanted) => {
    const at = Math.max(0, Math.min(wanted, last));
    const frame = frames[at];
    slider.valueAsNumber = at;
    slider.ariaValueText = frame.title;
    [back.disabled, next.disabled] = [at === 0, at === last];
    find(root, ".narration b", HTMLElement).textContent = frame.title;
    find(root, ".narration span", HTMLElement).textContent = frame.text;
    const moved = new Set(frame.moved);
    for (const [row, point] of points.entries()) {
      point.style.fill = colours[frame.labels[row]] ?? "";
      point.classList.toggle("moved", moved.has(row));
    }
    for (const [cluster, [x, y]] of frame.centroids.entries()) {
      centroids[cluster].style.transform = `translate(${x}px, ${y}px)`;
      const members = places.filter((_, row) => frame.labels[row] === cluster);
      spokes[cluster].setAttribute("d", members.map((place) => `M${x},${y}L${place}`).join(""));
      const visited = frames.slice(0, at + 1).map((earlier) => earlier.centroids[cluster]);
      trails[cluster].setAttribute("d", `M${visited.join("L")}`);
    }
    for (const table of findAll(root, "[data-round]", HTMLElement)) {
      table.hidden = Number(table.dataset.round) !== frame.round;
    }
  };

  const pause = () => {
    clearInterval(timer);
    timer = 0;
    play.textContent = "Play";
  };
  /** @param {number} frame */
  const goTo = (frame) => {
    pause();
    show(frame);
  };
  play.onclick = () => {
    if (timer) return pause();
    play.textContent = "Pause";
    timer = setInterval(() => {
      show(slider.valueAsNumber + 1);
      if (slider.valueAsNumber === last) pause();
    }, MILLISECONDS_A_FRAME);
    show(slider.valueAsNumber === last ? 0 : slider.valueAsNumber + 1);
  };
  back.onclick = () => goTo(slider.valueAsNumber - 1);
  next.onclick = () => goTo(slider.valueAsNumber + 1);
  slider.oninput = () => goTo(slider.valueAsNumber);
  document.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step && event.target !== slider) goTo(slider.valueAsNumber + step);
  });
  slider.max = String(last);
  show(0);
}
