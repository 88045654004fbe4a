// The app: whenever the file or an option changes, ask the server again and show its answer.

import { makeColumnPicker } from "./columns.js";
import { find, findAll, make } from "./dom.js";
import { number } from "./format.js";
import { mountReport } from "./report.js";
import { isHeld, release, request } from "./requests.js";

const KEEP_ALIVE_MILLISECONDS = 60_000;

const optionsForm = find(document, "#options", HTMLFormElement);
const readingForm = find(document, "#reading", HTMLFormElement);
const fileField = find(document, "#file", HTMLInputElement);
const likeField = find(optionsForm, "[name=like]", HTMLInputElement);
const unlikeButton = find(optionsForm, "#unlike", HTMLButtonElement);
const main = find(document, "main", HTMLElement);
const status = find(document, "#status", HTMLElement);
const problem = find(document, "#problem", HTMLElement);
const downloads = find(document, "#downloads", HTMLElement);
const tabs = findAll(document, "nav button", HTMLButtonElement);
const columns = makeColumnPicker(optionsForm, update);

/** @type {File | null} */
let file = null;
/** @type {Uploaded | null} */
let table = null;
/** @type {Fitted | null} */
let fitted = null;
/** @type {number[]} */
let selected = [];
let view = "fit";
let running = new AbortController();

/**
 * Runs one piece of work in place of any other, with its progress and its refusal on show.
 * @param {(job: Job) => Promise<void>} work
 */
async function run(work) {
  running.abort();
  const own = new AbortController();
  running = own;
  /** @param {Progress} progress */
  const onProgress = ({ stage, done, total }) => {
    const bar = find(status, "progress", HTMLProgressElement);
    if (total > 0) bar.value = done / total;
    else bar.removeAttribute("value");
    find(status, "span", HTMLElement).textContent = stage;
  };
  onProgress({ stage: table ? "starting" : "sending the file", done: 0, total: 0 });
  [status.hidden, problem.hidden, main.ariaBusy] = [false, true, "true"];
  try {
    await work({ signal: own.signal, onProgress });
  } catch (error) {
    if (running !== own) return;
    // A failed fetch is a TypeError. The server's own refusals are plain errors.
    const cause =
      error instanceof TypeError
        ? "No answer. Is “centromap serve” still running, and the file unchanged since you chose it?"
        : String(error instanceof Error ? error.message : error);
    problem.textContent = own.signal.aborted ? "Cancelled." : cause;
    problem.hidden = false;
  }
  if (running === own) [status.hidden, main.ariaBusy] = [true, "false"];
}

/**
 * A form's fields that are filled in.
 * @param {HTMLFormElement} form
 * @returns {Record<string, string | undefined>}
 */
function filledIn(form) {
  const fields = [...new FormData(form)];
  return Object.fromEntries(
    fields.flatMap(([name, value]) => (typeof value === "string" && value ? [[name, value]] : [])),
  );
}

/**
 * @param {File} chosen
 * @param {Job} job
 */
async function upload(chosen, job) {
  const limit = Number(fileField.dataset.limit);
  if (chosen.size > limit) {
    throw new Error(`${chosen.name} is over ${limit / 1e9} GB; “centromap fit” can read it.`);
  }
  const { missing, numbers, ...others } = filledIn(readingForm);
  const options = JSON.stringify({
    ...others,
    missing: missing?.split(","),
    numbers: numbers?.split(","),
  });
  const query = new URLSearchParams({ name: chosen.name, options });
  // An earlier model goes first, since it says how the file is to be read.
  const model = likeField.files?.[0];
  if (model) {
    query.set("like", model.name);
    query.set("like_bytes", String(model.size));
  }
  /** @type {Uploaded} */
  const uploaded = await request(`api/tables?${query}`, new Blob([model ?? "", chosen]), job);
  const facts = `${number(uploaded.rows)} rows, ${number(uploaded.columns.length)} columns`;
  find(document, "#file-facts", HTMLElement).textContent = facts;
  columns.list(uploaded.columns);
  return uploaded;
}

function currentOptions() {
  const { seed, generations, no_examples, method, ...others } = filledIn(optionsForm);
  return {
    ...others,
    ...columns.options(),
    method: method === "distances" ? undefined : method,
    seed: seed && Number(seed),
    generations: generations && Number(generations),
    no_examples: Boolean(no_examples),
  };
}

function update() {
  const chosen = file;
  if (!chosen) return;
  run(async (job) => {
    // Until an answer comes, what is on show does not match the options.
    main.inert = true;
    if (!table || !(await isHeld(table))) table = await upload(chosen, job);
    const [url, asked] = [`api/tables/${table.id}`, { options: currentOptions() }];
    if (view === "compare") return showComparison(url, asked, job);
    /** @type {Fitted} */
    const answer = await request(`${url}/fit`, asked, job);
    if (answer.clustering !== fitted?.clustering) selected = [];
    fitted = answer;
    showDecisions(answer);
    showReport(url, answer);
  });
}

/**
 * Shows, in each field that was left open, what it came to.
 * @param {Fitted} answer
 */
function showDecisions({ k, grid, settings, columns: decisions }) {
  columns.show(decisions);
  for (const [name, value] of Object.entries({ ...settings, k, grid })) {
    const field = optionsForm.elements.namedItem(name);
    if (field instanceof HTMLInputElement)
      field.placeholder = field.value ? "auto" : `auto: ${value}`;
    if (field instanceof HTMLSelectElement)
      field[0].textContent = field.value ? "auto" : `auto: ${value}`;
  }
}

/**
 * Compares the methods on the clusters of the report, and not by the paper's defaults.
 * @param {string} url
 * @param {{options: object}} asked
 * @param {Job} job
 */
async function showComparison(url, asked, job) {
  /** @type {Fitted} */
  const answer = await request(`${url}/fit`, asked, job);
  showDecisions(answer);
  const { k, settings, columns: decisions } = answer;
  const use = decisions.filter(({ role }) => role === "feature").map(({ name }) => name);
  const options = {
    ...asked.options,
    effort: settings.effort,
    scale: settings.scale,
    distance: settings.distance,
    k,
    use,
    ignore: [],
    method: undefined,
  };
  show(url, await request(`${url}/compare`, { options }, job));
  for (const figure of findAll(main, "[data-method]", HTMLElement)) {
    const button = make("button", { type: "button", class: "adopt" }, "Use this map");
    button.onclick = () => {
      find(optionsForm, "[name=method]", HTMLSelectElement).value = figure.dataset.method ?? "";
      switchTo("fit");
    };
    figure.append(button);
  }
}

/**
 * @param {string} url the table's
 * @param {Finished} result
 */
function show(url, { id, html, files }) {
  // The server has escaped all of the user's text in it.
  main.innerHTML = html;
  main.inert = false;
  const links = files.map((name) =>
    make("a", { href: `${url}/results/${id}/files/${name}`, download: name }, name),
  );
  downloads.replaceChildren(make("span", { class: "small" }, "Download"), ...links);
}

/**
 * @param {string} url the table's
 * @param {Finished} result
 */
function showReport(url, result) {
  show(url, result);
  mountReport(main, {
    selected,
    onSelect: (clusters) => {
      selected = clusters;
    },
    onRename: (cluster, name) =>
      run(async (job) => {
        /** @type {{html: string}} */
        const renamed = await request(`${url}/results/${result.id}/names`, { cluster, name }, job);
        showReport(url, { ...result, ...renamed });
        find(main, ".card", HTMLElement).focus({ preventScroll: true });
      }),
  });
}

/** @param {string} wanted */
function switchTo(wanted) {
  view = wanted;
  for (const tab of tabs) tab.ariaPressed = String(tab.value === view);
  update();
}

function readAgain() {
  unlikeButton.hidden = !likeField.value;
  release(table);
  [table, fitted] = [null, null];
  main.replaceChildren();
  downloads.replaceChildren();
  update();
}

/** @param {File | undefined} chosen */
function openFile(chosen) {
  if (!chosen) return;
  if (chosen.name !== file?.name) readingForm.reset();
  file = chosen;
  document.body.classList.remove("empty");
  find(document, "#file-name", HTMLElement).textContent = chosen.name;
  find(document, "#file-facts", HTMLElement).textContent = "";
  readAgain();
}

find(document, "#choose", HTMLElement).onclick = () => fileField.click();
fileField.onchange = () => {
  openFile(fileField.files?.[0]);
  // So that the same file can be chosen again after it was mended.
  fileField.value = "";
};
find(document, "#example", HTMLElement).onclick = () =>
  run(async ({ signal }) => {
    const example = await fetch("assets/customers.csv", { signal });
    openFile(new File([await example.blob()], "customers.csv"));
  });
document.ondragover = (event) => {
  event.preventDefault();
  document.body.classList.add("dragging");
};
document.ondragleave = () => document.body.classList.remove("dragging");
document.ondrop = (event) => {
  event.preventDefault();
  document.body.classList.remove("dragging");
  openFile(event.dataTransfer?.files[0]);
};

optionsForm.onchange = ({ target }) => (target === likeField ? readAgain() : update());
unlikeButton.onclick = () => {
  likeField.value = "";
  readAgain();
};
readingForm.onchange = readAgain;
for (const button of findAll(optionsForm, ".stepper button", HTMLButtonElement)) {
  button.onclick = () => {
    const field = find(optionsForm, "#k", HTMLInputElement);
    field.value = String(
      Math.max(1, (Number(field.value) || fitted?.k || 2) + Number(button.value)),
    );
    update();
  };
}
for (const tab of tabs) tab.onclick = () => switchTo(tab.value);
find(status, "button", HTMLElement).onclick = () => running.abort();
setInterval(() => table && isHeld(table).catch(() => false), KEEP_ALIVE_MILLISECONDS);
addEventListener("pagehide", () => release(table));
