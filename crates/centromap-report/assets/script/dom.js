// Finding and making elements. Text only ever enters a page as text nodes.

/**
 * The first match, which the page's template must hold.
 * @template {Element} T
 * @param {ParentNode} root
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
export function find(root, selector, type) {
  const found = root.querySelector(selector);
  if (found instanceof type) return found;
  throw new Error(`The page lacks ${selector}`);
}

/**
 * @template {Element} T
 * @param {ParentNode} root
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T[]}
 */
export function findAll(root, selector, type) {
  return /** @type {T[]} */ ([...root.querySelectorAll(selector)].filter((e) => e instanceof type));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/**
 * The cluster whose mark, name or button an event came from.
 * @param {Event} event
 * @returns {number | null}
 */
export function clusterOf(event) {
  const owner = event.target instanceof Element ? event.target.closest("[data-cluster]") : null;
  return owner ? Number(owner.getAttribute("data-cluster")) : null;
}

/**
 * The JSON that a page carries.
 * @param {ParentNode} root
 */
export function pageData(root) {
  return JSON.parse(find(root, "script.data", HTMLScriptElement).text);
}

/**
 * A note that floats beside a place on the screen.
 * @param {Element} root
 */
export function makeTooltip(root) {
  const note = root.appendChild(make("div", { class: "tooltip", hidden: "" }));
  return {
    /**
     * @param {DOMRect} beside
     * @param {string} title
     * @param {string} detail
     */
    show(beside, title, detail) {
      note.replaceChildren(make("b", {}, title), make("div", { class: "small" }, detail));
      note.hidden = false;
      const { width, height } = note.getBoundingClientRect();
      const left = Math.min(beside.left + (beside.width - width) / 2, innerWidth - width - 20);
      const fitsAbove = beside.top > height + 12;
      const top = fitsAbove ? beside.top - height - 8 : beside.bottom + 8;
      const origin = root.getBoundingClientRect();
      note.style.left = `${Math.max(left, 4) - origin.left}px`;
      note.style.top = `${top - origin.top}px`;
    },
    hide() {
      note.hidden = true;
    },
  };
}

/** @typedef {ReturnType<typeof makeTooltip>} Tooltip */
