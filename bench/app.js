// Times the app from a change of option until the new report is painted.
//
//   CENTROMAP_BIN=target/release/centromap node bench/app.js FILE...

import path from "node:path";
import { cleanUp, newPage, serve } from "../tests/browser/harness.js";

/** @type {[name: string, value: string][]} */
const CHANGES = [
  ["method", "kp"],
  ["method", "distances"],
  ["grid", "12x16"],
  ["scale", "zscore"],
  ["scale", ""],
  ["weights", "info-gain"],
  ["weights", ""],
  ["distance", "manhattan"],
  ["distance", ""],
  ["k", "8"],
  ["method", "neighbours"],
  ["seed", "1"],
];

/**
 * Runs in the page.
 * @param {[name: string, value: string]} change
 * @returns {Promise<number>} milliseconds
 */
function timeChange([name, value]) {
  const start = performance.now();
  const field = document.querySelector(`[name=${name}]`);
  field.value = value;
  field.dispatchEvent(new Event("change", { bubbles: true }));
  return new Promise((resolve) => {
    const painted = () => setTimeout(() => resolve(performance.now() - start));
    const finished = () => requestAnimationFrame(painted);
    new MutationObserver(finished).observe(document.querySelector("main"), { childList: true });
  });
}

try {
  const address = await serve();
  for (const file of process.argv.slice(2)) {
    const page = await newPage();
    await page.goto(address);
    await page.setInputFiles("#file", file);
    console.log(`${path.basename(file)}: ${await page.textContent("main h1")}`);
    for (const change of CHANGES) {
      const milliseconds = await page.evaluate(timeChange, change);
      console.log(`${milliseconds.toFixed(0).padStart(7)} ms  ${change[0]} ${change[1] || "auto"}`);
    }
    await page.close();
  }
} finally {
  await cleanUp();
}
