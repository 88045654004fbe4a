// Runs the real command and a real Chromium. Every page is watched for errors and outside requests.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";

import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const root = path.resolve(import.meta.dirname, "../..");
const binary = path.resolve(root, process.env.CENTROMAP_BIN ?? "target/debug/centromap");
const scratch = mkdtempSync(path.join(tmpdir(), "centromap-"));
const servers = [];
let browser;

export async function cleanUp() {
  for (const server of servers) server.kill();
  await browser?.close();
  rmSync(scratch, { recursive: true });
}

export const example = (name) => path.join(root, "examples", name);

export function save(name, text) {
  writeFileSync(path.join(scratch, name), text);
  return path.join(scratch, name);
}

/** A CSV file of seeded uniform numbers. */
export function noise(rows, columns) {
  let state = 1;
  const next = () => {
    state = (state * 48271) % 2147483647;
    return (state / 2147483647).toFixed(5);
  };
  const line = (cell) => Array.from({ length: columns }, cell).join(",");
  const lines = Array.from({ length: rows }, () => line(next));
  return save(`noise-${rows}.csv`, [line((_, at) => `size_${at}`), ...lines].join("\n"));
}

export function centromap(...args) {
  return execFileSync(binary, args, { encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 });
}

/** Runs a command with --json and --out. */
export function results(...args) {
  const folder = mkdtempSync(path.join(scratch, "out-"));
  const json = JSON.parse(centromap(...args, "--json", "--out", folder));
  const file = (name) => path.join(folder, name);
  return { json, file, url: pathToFileURL(file("report.html")).href };
}

/** Starts the app on a free port, and gives its address. */
export async function serve() {
  const server = spawn(binary, ["serve", "--port", "0"], { stdio: ["ignore", "pipe", "ignore"] });
  servers.push(server);
  const [address] = await once(createInterface(server.stdout), "line");
  return address;
}

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const folders = process.env.PATH.split(path.delimiter);
  const places = names.flatMap((name) => folders.map((folder) => path.join(folder, name)));
  const found = process.env.CHROMIUM ?? places.find(existsSync);
  assert.ok(found, "these tests need Chromium on PATH, or its path in CHROMIUM");
  return found;
}

export async function newPage(settings = {}) {
  browser ??= await chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu"] });
  const page = await browser.newPage({ viewport: { width: 1400, height: 1000 }, ...settings });
  page.setDefaultTimeout(120_000);
  return page;
}

/** Opens `url`. The test fails if the page logs an error or asks for anything not under `url`. */
export async function visit(test, url, settings = {}) {
  const page = await newPage(settings);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
  test.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

export const mark = (page, cluster) => page.locator(`.mark[data-cluster="${cluster}"]:visible`);
