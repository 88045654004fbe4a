import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import http from "node:http";
import path from "node:path";
import { after, test } from "node:test";
import {
  centromap,
  cleanUp,
  example,
  mark,
  noise,
  results,
  save,
  serve,
  visit,
} from "./harness.js";

after(cleanUp);

const CUSTOMERS = example("customers.csv");
const WORKED = example("worked-example.csv");
const address = await serve();

const settled = (page) => page.locator('main[aria-busy="false"]:not([inert]) h1').waitFor();

async function type(page, name, text) {
  await page.locator(`[name=${name}]`).fill(text);
  await page.keyboard.press("Tab");
}

async function download(page, name) {
  const link = page.getByRole("link", { name });
  const [saved] = await Promise.all([page.waitForEvent("download"), link.click()]);
  assert.equal(saved.suggestedFilename(), name);
  return readFileSync(await saved.path());
}

/** Sends one request to the app, with the headers as given, and gives the answer's status. */
async function status(route, method = "GET", headers = {}) {
  const request = http.request(address, { path: route, method, headers });
  request.flushHeaders();
  const [response] = await once(request, "response");
  request.on("error", () => {}).destroy();
  return response.statusCode;
}

test("an upload, another method and another grid give the command's own files", async (t) => {
  const page = await visit(t, address);
  await page.setInputFiles("#file", CUSTOMERS);
  await type(page, "k", "5");
  await page.selectOption("[name=method]", "wmi");
  await type(page, "grid", "8x12");
  await page.getByText("Method “wmi”, 8 × 12 grid").waitFor();
  await settled(page);

  const command = results("fit", CUSTOMERS, "-k", "5", "--method", "wmi", "--grid", "8x12");
  await mark(page, 1).click();
  await mark(page, 4).click();
  const names = [1, 4].map((id) => command.json.clusters[id].name);
  assert.deepEqual(await page.locator(".card h2").allTextContents(), names);
  for (const name of ["labels.csv", "model.json", "map.svg", "map.png", "report.html"]) {
    assert.ok((await download(page, name)).equals(readFileSync(command.file(name))), name);
  }
});

test("columns can be dropped, and a new name outlasts a change of map", async (t) => {
  const page = await visit(t, address);
  await page.getByRole("button", { name: "Example" }).click();
  await type(page, "k", "3");
  await settled(page);
  const dropped = await page.locator("#columns :checked").first().inputValue();
  await page.locator("#columns :checked").first().click();
  await page.getByText(`--ignore ${dropped}`).waitFor();

  const name = "<i>regulars</i>";
  await mark(page, 2).click();
  await page.getByRole("button", { name: "Rename" }).click();
  await page.keyboard.type(`${name}\n`);
  await page.locator(".roster", { hasText: name }).waitFor({ state: "attached" });
  await page.selectOption("[name=method]", "kp");
  await page.getByText("Method “kp”").waitFor();
  assert.equal(await page.textContent(".card h2"), name);
  assert.equal(JSON.parse(await download(page, "model.json")).clusters[2].name, name);
  assert.ok(!JSON.parse(await download(page, "result.json")).features.includes(dropped));
});

test("an earlier model says how the file is read, and keeps its names", async (t) => {
  const rows = (gap) => `x,y\n1.5,2\n2.5,1\n${gap},2\n8.5,9\n9.5,8\n9,7\n`;
  const first = results("fit", save("first.csv", rows(-999)), "-k", "2", "--missing", "-999");
  const edited = JSON.parse(readFileSync(first.file("model.json")));
  edited.clusters[0].name = "regulars";
  const [model, next] = [save("edited.json", JSON.stringify(edited)), save("next.csv", rows(-999))];
  const command = results("fit", next, "--like", model);

  const page = await visit(t, address);
  await page.setInputFiles("#file", next);
  await settled(page);
  await page.getByText("More options").click();
  await page.setInputFiles("[name=like]", model);
  await page.locator(".roster", { hasText: "regulars" }).waitFor({ state: "attached" });
  for (const name of ["model.json", "report.html"]) {
    assert.ok((await download(page, name)).equals(readFileSync(command.file(name))), name);
  }
  await page.getByRole("button", { name: "Drop the model" }).click();
  await settled(page);
  assert.ok(!(await download(page, "model.json")).includes("regulars"));
});

test("the app's example is the one in examples/", async () => {
  const served = await fetch(`${address}assets/customers.csv`);
  assert.equal(await served.text(), readFileSync(CUSTOMERS, "utf8"));
});

test("dropped uploads leave no table and hold no turn", async () => {
  for (let dropped = 0; dropped < 12; dropped++) {
    const headers = { "Content-Length": 1000, Expect: "100-continue" };
    const request = http.request(`${address}api/tables?name=a.csv`, { method: "POST", headers });
    // The server asks for the body only once the upload has its turn.
    await once(request, "continue");
    const answered = once(request, "response");
    request.socket.end("x\n1\n2\n");
    const [answer] = await answered;
    assert.equal(answer.statusCode, 400);
    request.on("error", () => {}).destroy();
  }
});

test("methods can be compared, and one of them taken", async (t) => {
  const page = await visit(t, address);
  await page.setInputFiles("#file", WORKED);
  await type(page, "k", "3");
  await page.getByRole("button", { name: "Compare methods" }).click();
  await page.locator('[data-method="ks"] button').click();
  await page.getByText("Method “ks”").waitFor();
});

test("a bad file gets the command's message, and the next file works", async (t) => {
  const bad = save("short.csv", "a,b,c\n1,2,3\n4,5,6\n7,8,9\n1,2\n");
  const page = await visit(t, address);
  await page.setInputFiles("#file", bad);
  const shown = await page.getByRole("alert").textContent();
  assert.throws(
    () => centromap("fit", bad),
    ({ stderr }) => stderr.replace(path.dirname(bad) + path.sep, "") === `error: ${shown}\n`,
  );
  const dataTransfer = await page.evaluateHandle(
    (text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "dropped.csv"));
      return transfer;
    },
    readFileSync(WORKED, "utf8"),
  );
  await page.dispatchEvent("body", "drop", { dataTransfer });
  await settled(page);
  assert.equal(await page.textContent(".eyebrow"), "dropped.csv");
});

test("a long job shows its progress and can be cancelled", async (t) => {
  const page = await visit(t, address);
  await page.setInputFiles("#file", noise(60, 2));
  await type(page, "k", "12");
  await page.getByText("More options").click();
  await type(page, "generations", "1000000");
  await page.selectOption("[name=method]", "kq");
  await page.locator("progress[value]").waitFor();
  await page.getByRole("button", { name: "Cancel" }).click();
  assert.equal(await page.getByRole("alert").textContent(), "Cancelled.");
  assert.ok(await page.isHidden("#downloads"));
  await page.selectOption("[name=method]", "distances");
  await settled(page);
});

test("the server answers only its own page, by its own name", async () => {
  const { origin, port, hostname } = new URL(address);
  assert.equal(hostname, "127.0.0.1");
  assert.equal(await status("/", "GET", { Origin: origin }), 200);
  assert.equal(await status("/", "GET", { Host: `localhost:${port}` }), 200);
  assert.equal(await status("/", "GET", { Host: `localhost.example:${port}` }), 403);
  for (const other of ["http://site.example", "http://127.0.0.1:1", "null"]) {
    assert.equal(await status("/api/tables?name=a.csv", "POST", { Origin: other }), 403);
  }
});

test("the server opens no path, limits uploads and frees tables", async () => {
  const post = async (name, body) => {
    const url = `${address}api/tables?${new URLSearchParams({ name })}`;
    const lines = await (await fetch(url, { method: "POST", body })).text();
    return JSON.parse(lines.trim().split("\n").at(-1));
  };
  assert.ok((await post(WORKED, "")).error);
  assert.equal(await status(`/assets/${encodeURIComponent(WORKED)}`), 404);
  assert.equal(await status("/api/tables?name=a", "POST", { "Content-Length": 2e9 + 1 }), 413);

  const urls = [];
  while (urls.length < 5) {
    urls.push(`${address}api/tables/${(await post("a.csv", "x\n1\n2\n")).result.id}`);
  }
  await fetch(urls[4], { method: "DELETE" });
  const held = await Promise.all(urls.map(async (url) => (await fetch(url)).json()));
  assert.deepEqual(held, [false, true, true, true, false]);
});
