import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { cleanUp, example, mark, noise, results, save, visit } from "./harness.js";

after(cleanUp);

const CUSTOMERS = example("customers.csv");
const six = results("fit", CUSTOMERS, "-k", "6");

const fills = (page) =>
  page.locator(".mark:visible").evaluateAll((marks) => marks.map((m) => getComputedStyle(m).fill));

/** The clusters in the order of their shade, from the darkest. */
async function byShade(page) {
  const shades = (await fills(page)).map((fill, id) => [/^oklab\(([\d.]+)/.exec(fill)?.[1], id]);
  const shaded = shades.filter(([lightness]) => lightness).sort(([a], [b]) => a - b);
  return shaded.map(([, id]) => id);
}

test("a click opens a card, and a second shows the differences that the command gives", async (t) => {
  for (const distance of ["euclidean", "manhattan", "chebyshev", "cosine"]) {
    const { json, url } = results("fit", CUSTOMERS, "-k", "3", "--distance", distance);
    const page = await visit(t, url);
    await mark(page, 0).click();
    assert.equal(await page.textContent(".card h2"), json.clusters[0].name);
    await mark(page, 2).click();
    const pair = json.differences.find(({ clusters }) => clusters.join() === "0,2");
    const [name, share] = await page.locator(".shares tbody tr:first-child > *").allTextContents();
    assert.equal(name, pair.shares[0].column);
    assert.equal(share, `${Math.round(100 * pair.shares[0].share)}%`);
    const told = /true distance is ([\d.]+)/.exec(await page.textContent(".card"))[1];
    assert.equal(Number(told), Number(pair.distance.toPrecision(3)));
  }
});

test("pointing shades by true distance, and the menu by any column", async (t) => {
  const page = await visit(t, six.url);
  const own = await fills(page);
  await mark(page, 1).hover();
  const nearest = six.json.map.clusters[1].nearest.map(({ cluster }) => cluster);
  assert.deepEqual(await byShade(page), nearest);
  await page.hover("h1");
  assert.deepEqual(await fills(page), own);

  const [column] = six.json.features;
  await page.getByLabel("Colour by").selectOption(column);
  const falling = six.json.clusters.toSorted((a, b) => b.centroid[column] - a.centroid[column]);
  assert.equal((await byShade(page))[0], falling[0].id);
});

test("search, marks and cards work by keyboard alone", async (t) => {
  const page = await visit(t, six.url);
  await page.getByLabel("Show the whole map").focus();
  await page.keyboard.press("Tab");
  const focused = () => page.evaluate(() => Number(document.activeElement.dataset.cluster));
  assert.equal(await focused(), 0);
  const { clusters } = six.json;
  const hasRight = clusters.some(({ cell }) => cell[1] > clusters[0].cell[1]);
  await page.keyboard.press(hasRight ? "ArrowRight" : "ArrowLeft");
  const reached = clusters[await focused()];
  assert.equal(Math.sign(reached.cell[1] - clusters[0].cell[1]), hasRight ? 1 : -1);
  await page.keyboard.press("Enter");
  assert.equal(await page.textContent(".card h2"), reached.name);
  await page.keyboard.press("Escape");

  await page.keyboard.press("Tab");
  await page.keyboard.type("4");
  assert.equal(await page.locator(".roster li:visible").count(), 1);
  await page.keyboard.press("Enter");
  assert.equal(await page.textContent(".card h2"), clusters[4].name);
});

test("no name overlaps another, covers a mark or leaves the map", async (t) => {
  for (const k of [3, 12, 30]) {
    const page = await visit(t, results("fit", CUSTOMERS, "-k", `${k}`, "--effort", "fast").url);
    const boxes = (selector) =>
      page.locator(`.map.wide ${selector}`).evaluateAll((all) =>
        all.map((item) => ({
          ...item.getBoundingClientRect().toJSON(),
          cluster: item.parentElement.dataset.cluster,
        })),
      );
    const [[map], lines, circles] = await Promise.all(["", ".label text", "circle"].map(boxes));
    if (k <= 12) assert.equal(new Set(lines.map((line) => line.cluster)).size, k);
    const meet = (a, b) =>
      a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    for (const line of lines) {
      assert.ok(
        line.left >= map.left && line.right <= map.right,
        `${k}: ${line.cluster} is clipped`,
      );
      assert.ok(!lines.some((other) => other.cluster !== line.cluster && meet(line, other)));
      for (const { left, top, width } of circles) {
        const [x, y] = [left + width / 2, top + width / 2];
        const gaps = [
          Math.max(line.left - x, x - line.right, 0),
          Math.max(line.top - y, y - line.bottom, 0),
        ];
        assert.ok(Math.hypot(...gaps) >= width / 2, `${k}: ${line.cluster} covers a mark`);
      }
    }
  }
});

test("a full map zooms, drags without choosing, and names what is pointed at", async (t) => {
  const { json, url } = results("map", noise(200, 3));
  const page = await visit(t, url);
  await mark(page, 77).hover();
  assert.ok((await page.textContent(".tooltip")).includes(json.clusters[77].name));
  const before = await mark(page, 77).boundingBox();
  await page.getByLabel("Zoom in").click();
  const zoomed = await mark(page, 77).boundingBox();
  assert.ok(zoomed.width > 1.5 * before.width);
  await page.hover(".map");
  await page.mouse.down();
  await page.mouse.move(200, 500, { steps: 2 });
  await page.mouse.up();
  assert.ok((await mark(page, 77).boundingBox()).x < zoomed.x);
  assert.ok(await page.isHidden(".card"));
});

test("a dark phone gets a dark page that does not scroll sideways", async (t) => {
  const page = await visit(t, six.url, {
    viewport: { width: 360, height: 700 },
    colorScheme: "dark",
  });
  await mark(page, 3).click();
  assert.equal(await page.textContent(".card h2"), six.json.clusters[3].name);
  const [width, paper] = await page.evaluate(() => [
    document.documentElement.scrollWidth,
    getComputedStyle(document.documentElement).backgroundColor,
  ]);
  assert.equal(width, 360);
  assert.ok(paper.match(/\d+/g).every((channel) => channel < 40));
});

test("markup in names and cells stays text", async (t) => {
  const [column, cell] = ["</script><b id=planted>", "<img id=planted src=x>&amp;"];
  const rows = Array.from(
    { length: 40 },
    (_, at) => `${at + (at % 2) * 90.5},${at % 2 ? cell : "plain"}`,
  );
  const { url } = results(
    "fit",
    save("markup.csv", [`${column},kind`, ...rows].join("\n")),
    "-k",
    "2",
  );
  const page = await visit(t, url);
  await mark(page, 0).click();
  await mark(page, 1).click();
  assert.ok((await page.textContent(".card")).includes(column));
  assert.ok((await page.textContent(".heat")).includes(cell));
  assert.equal(await page.locator("#planted").count(), 0);
});

test("the report holds only the rows that it shows, and none on request", () => {
  const idsIn = ({ file }) => {
    const page = readFileSync(file("report.html"), "utf8");
    const ids = readFileSync(CUSTOMERS, "utf8")
      .trim()
      .split("\n")
      .slice(1)
      .map((row) => row.split(",")[0]);
    return ids.filter((id) => page.includes(id)).sort();
  };
  const shown = six.json.clusters.flatMap(({ typical, unusual }) => [...typical, ...unusual]);
  assert.deepEqual(idsIn(six), shown.map(({ id }) => id).sort());
  assert.deepEqual(idsIn(results("fit", CUSTOMERS, "-k", "2", "--no-examples")), []);
});

test("the steps page plays forwards and backwards", async (t) => {
  const { json, url } = results("steps", example("worked-example.csv"), "-k", "3");
  const page = await visit(t, url);
  const [next, back] = ["Next", "Back"].map((name) => page.getByRole("button", { name }));
  const colours = () =>
    page.locator(".point").evaluateAll((all) => all.map((dot) => dot.style.fill));
  while (await next.isEnabled()) await next.click();
  assert.match(await page.textContent(".narration"), /has converged/);
  const { labels } = json.rounds.at(-1);
  const groups = (values) => values.map((value) => values.indexOf(value));
  assert.deepEqual(groups(await colours()), groups(labels));
  while (await back.isEnabled()) await back.click();
  assert.deepEqual(new Set(await colours()), new Set([""]));
  await page.getByRole("button", { name: "Play" }).click();
  await page.getByText("Round 1: average").waitFor();
});

test("the comparison page has a map for each method", async (t) => {
  const { json, url } = results("compare", example("worked-example.csv"), "-k", "3", "--runs", "1");
  const page = await visit(t, url);
  const methods = Object.keys(json.datasets[0].methods);
  assert.deepEqual(await page.locator(".gallery b").allTextContents(), methods);
  assert.equal(await page.locator(".gallery .mark").count(), 3 * methods.length);
});
