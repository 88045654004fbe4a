// The list of columns, with a tick for each feature.

import { find, findAll, make } from "./dom.js";

/**
 * @param {HTMLFormElement} form
 * @param {() => void} onReset
 */
export function makeColumnPicker(form, onReset) {
  const list = find(form, "#columns", HTMLElement);
  const classMenu = find(form, "[name=class]", HTMLSelectElement);
  const reset = find(form, "#automatic", HTMLButtonElement);
  const boxes = () => findAll(list, "input", HTMLInputElement);
  /** @type {{use: string[], ignore: string[]}} */
  let choice = { use: [], ignore: [] };

  /** @param {typeof choice} wanted */
  const choose = (wanted) => {
    choice = wanted;
    reset.hidden = choice.use.length + choice.ignore.length === 0;
  };

  // Dropping a column leaves the others to be decided as before. Adding one fixes the whole list.
  list.addEventListener("change", ({ target }) => {
    if (!(target instanceof HTMLInputElement)) return;
    const ticked = boxes().flatMap((box) => (box.checked ? [box.value] : []));
    const others = choice.ignore.filter((name) => name !== target.value);
    if (ticked.length === 0) choose({ use: [], ignore: boxes().map((box) => box.value) });
    else if (choice.use.length > 0) choose({ use: ticked, ignore: [] });
    else if (!target.checked) choose({ use: [], ignore: [...others, target.value] });
    else if (ticked.length > 1 && others.length < choice.ignore.length)
      choose({ use: [], ignore: others });
    else choose({ use: ticked, ignore: [] });
  });
  reset.onclick = () => {
    choose({ use: [], ignore: [] });
    onReset();
  };

  return {
    /** The options `use` and `ignore`. The class is in neither. */
    options() {
      /** @param {string} name */
      const isNotClass = (name) => name !== classMenu.value;
      return { use: choice.use.filter(isNotClass), ignore: choice.ignore.filter(isNotClass) };
    },
    /**
     * Lists a table's columns. The choices stand if they are the same columns as before.
     * @param {string[]} names
     */
    list(names) {
      if (JSON.stringify(names) === JSON.stringify(boxes().map((box) => box.value))) return;
      choose({ use: [], ignore: [] });
      classMenu.replaceChildren(new Option("auto", ""));
      list.replaceChildren();
      for (const name of names) {
        const box = make("input", { type: "checkbox", value: name });
        const label = make(
          "label",
          {},
          box,
          make("span", {}, name),
          make("span", { class: "small" }),
        );
        list.append(make("li", {}, label));
        classMenu.append(new Option(name, name));
      }
    },
    /** @param {Decision[]} decisions */
    show(decisions) {
      const byName = new Map(decisions.map((decision) => [decision.name, decision]));
      for (const box of boxes()) {
        const [decision, label] = [byName.get(box.value), box.parentElement];
        if (!decision || !label) continue;
        box.checked = decision.role === "feature";
        label.title = `${decision.name}: ${decision.reason}`;
        find(label, ".small", HTMLElement).textContent = box.checked ? "" : decision.role;
      }
    },
  };
}
