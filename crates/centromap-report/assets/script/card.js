// The card of one cluster, and of what separates two.

import { make } from "./dom.js";
import { measureFormat, measureName, number, percent } from "./format.js";
import { between, difference } from "./space.js";

/** A trait's bar is full at this many standard deviations. */
const FULL_EFFECT = 2.5;
const MOST_SHARES = 8;

/**
 * @param {ReportData} data
 * @param {number} id
 */
function chip({ clusters }, id) {
  const style = `background:${clusters[id].colour};color:${clusters[id].ink}`;
  return make("span", { class: "chip", style }, String(id));
}

/** @param {(string | Node)[]} content */
function smallPrint(...content) {
  return make("p", { class: "small" }, ...content);
}

/**
 * @param {string} kind
 * @param {(string | Node)[]} head
 * @param {(string | Node)[][]} rows each starts with its name
 */
function cardTable(kind, head, rows) {
  const body = rows.map(([name, ...cells]) =>
    make("tr", {}, make("th", { scope: "row" }, name), ...cells.map((c) => make("td", {}, c))),
  );
  const top = make("thead", {}, make("tr", {}, ...head.map((title) => make("th", {}, title))));
  const table = make("table", { class: kind }, top, make("tbody", {}, ...body));
  return make("div", { class: "scroller" }, table);
}

/**
 * @param {ReportData} data
 * @param {number[]} ids
 * @param {ReportHost["onRename"]} onRename
 */
function cardHeader(data, ids, onRename) {
  const titles = ids.flatMap((id) => {
    const { name, note } = data.clusters[id];
    const [title, size] = [make("h2", {}, name), smallPrint(note ?? "")];
    if (onRename) {
      const rename = make("button", { type: "button", class: "rename" }, "Rename");
      rename.onclick = () => {
        const field = make("input", { value: name, "aria-label": `Name of cluster ${id}` });
        field.onchange = () => onRename(id, field.value);
        field.onblur = () => title.replaceChildren(name);
        field.onkeydown = (event) => {
          if (event.key === "Escape") field.value = name;
        };
        title.replaceChildren(field);
        field.focus();
        field.select();
      };
      size.append(" · ", rename);
    }
    return [chip(data, id), make("div", {}, title, size)];
  });
  const close = make("button", { type: "button", class: "close", "aria-label": "Close" }, "×");
  return make("header", {}, ...titles, close);
}

/**
 * @param {ReportData} data
 * @param {number} id
 * @param {ReportHost["onRename"]} onRename
 */
export function clusterCard(data, id, onRename) {
  const { traits, rule, nearest, typical, unusual, stability, silhouette } = data.clusters[id];
  /** @type {Node[]} */
  const parts = [cardHeader(data, [id], onRename)];
  /** @type {(title: string, ...content: Node[]) => void} */
  const add = (title, ...content) => parts.push(make("h3", {}, title), ...content);

  if (traits.length > 0) {
    const rows = traits.map(([label, value, overall, effect]) => {
      const style = `--length:${Math.min(1, Math.abs(effect) / FULL_EFFECT)}`;
      const title = `${number(effect)} standard deviations`;
      const bar = make("i", { class: effect < 0 ? "effect lower" : "effect", style, title });
      return [label, bar, value, overall];
    });
    add("What sets it apart", cardTable("traits", ["", "", "here", "all rows"], rows));
  }
  if (rule) {
    const [text, precision, coverage] = rule;
    const fit = `${precision} of such rows are in this cluster, and they make up ${coverage} of it.`;
    const unbroken = text.replaceAll(/ ([<≤>=≠]) /g, "\u00a0$1\u00a0");
    add("Rule of thumb", make("p", {}, unbroken), smallPrint(fit));
  }
  if (nearest.length > 0) {
    const buttons = nearest.map((other) =>
      make(
        "button",
        { type: "button", class: "neighbour", "data-cluster": String(other) },
        chip(data, other),
        make("span", {}, data.clusters[other].name),
        make("span", { class: "small" }, number(between(data.space, id, other))),
      ),
    );
    add("Nearest clusters", ...buttons, smallPrint("Choose any other to see what separates them."));
  }
  const scores = [
    ...(stability === null ? [] : [`${percent(stability)} of it comes back under resampling.`]),
    ...(silhouette === null ? [] : [`Its silhouette is ${silhouette.toFixed(2)}.`]),
  ];
  if (scores.length > 0) add("How firm it is", make("p", {}, scores.join(" ")));
  for (const [title, rows] of Object.entries({
    "Typical rows": typical,
    "Unusual rows": unusual,
  })) {
    if (rows.length === 0) continue;
    // One column for each example, since the card is narrow and the columns' names are long.
    const lines = data.exampleColumns.map((name, at) => [name, ...rows.map((row) => row[at + 1])]);
    add(title, cardTable("examples", ["", ...rows.map((row) => row[0])], lines));
  }
  return parts;
}

/**
 * The line of a column in which two clusters differ most: for categories, one of several.
 * @param {ReportData} data
 * @param {string} column
 * @param {number[]} pair
 */
function widestMeasure({ measures }, column, [a, b]) {
  /** @param {Measure} measure */
  const gap = ({ values }) => Math.abs((values[a] ?? 0) - (values[b] ?? 0));
  const own = measures.filter((measure) => measure.column === column);
  return own.sort((x, y) => gap(y) - gap(x)).at(0);
}

/**
 * @param {ReportData} data
 * @param {number[]} pair
 */
export function pairCard(data, pair) {
  const [a, b] = pair;
  const all = difference(data.space, a, b);
  const leading = all.slice(0, MOST_SHARES).filter(({ share }) => share > 0);
  const rows = leading.map(({ column, share }) => {
    const measure = widestMeasure(data, column, pair);
    const values = pair.map((id) => {
      const value = measure?.values[id] ?? null;
      return measure && value !== null ? measureFormat(measure)(value) : "–";
    });
    const bar = make("i", { class: "share", style: `--length:${share / all[0].share}` });
    const name = make("div", {}, measure ? measureName(measure) : column, bar);
    return [name, make("b", {}, percent(share)), ...values];
  });
  const rest = all.slice(MOST_SHARES).reduce((sum, { share }) => sum + share, 0);
  const distances = data.clusters.map((_, other) => between(data.space, a, other));
  const nearer = distances.filter((distance, other) => other !== a && distance < distances[b]);
  const rank =
    nearer.length === 0
      ? `No cluster is nearer to ${a}.`
      : `Cluster ${a} has ${nearer.length} nearer ${nearer.length === 1 ? "neighbour" : "neighbours"}.`;
  return [
    cardHeader(data, pair, undefined),
    make("h3", {}, "What separates them"),
    cardTable("shares", ["", "share", chip(data, a), chip(data, b)], rows),
    smallPrint(rest > 0 ? `The other features make up ${percent(rest)}.` : ""),
    make("h3", {}, "How far apart"),
    make("p", {}, `Their true distance is ${number(distances[b])}, after scaling. ${rank}`),
  ];
}
