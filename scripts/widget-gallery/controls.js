// Checks that `observe --full` lists every control that a person can operate once, with its role and name.

import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { controlsOf, launchChromium } from './accessibility.js';
import { compare } from './compare.js';
import { listen } from './server.js';

/**
 * @typedef {object} Page
 * @property {string} name
 * @property {(open: (url: string) => Promise<unknown>) => Promise<unknown>} load Opens it, and waits until it is ready.
 */

const BUDGET_BYTES = 8192;
const FAULT_KINDS = ['missing', 'doubled', 'wrong role', 'wrong name'];
/** Saved pages refer to real hosts. */
const NO_REQUESTS = "default-src 'none'; style-src 'unsafe-inline'; form-action 'none'";

/** Serves the HTML files of a folder. @param {string} folder */
export async function serveSavedPages(folder) {
  const names = readdirSync(folder).filter((name) => name.endsWith('.html'));
  const server = createServer((request, response) => {
    const name = names.find((candidate) => request.url === `/${encodeURIComponent(candidate)}`);
    const headers = { 'content-type': 'text/html; charset=utf-8', 'content-security-policy': NO_REQUESTS };
    if (name) response.writeHead(200, headers).end(readFileSync(join(folder, name)));
    else response.writeHead(404).end();
  });
  const origin = await listen(server);
  /** @type {Page[]} */
  const pages = names.map((name) => ({ name, load: (open) => open(`${origin}/${encodeURIComponent(name)}`) }));
  return { server, pages };
}

/** @param {import('./compare.js').Fault[]} faults */
const countsOf = (faults) =>
  FAULT_KINDS.map((kind) => `${faults.filter((fault) => fault.kind === kind).length} ${kind}`).join(', ');

/** @param {import('./compare.js').Fault} fault */
function printExample({ kind, control, line }) {
  const listed = line ? `; jawb has ${line.role} ${JSON.stringify(line.label)}` : '';
  console.log(`  ${kind}: ${control.role} ${JSON.stringify(control.name)}${listed}\n    ${control.html}`);
}

/** @param {Page} page @param {import('./jawb.js').Jawb} jawb @param {import('playwright-core').Page} tab */
async function measure(page, jawb, tab) {
  await page.load((url) => jawb.open(url));
  const bytes = Buffer.byteLength(await jawb.text('observe'));
  const { elements } = await jawb.result('observe', '--full');
  await page.load((url) => tab.goto(url));
  return { name: page.name, bytes, ...compare(await controlsOf(tab), elements) };
}

/**
 * Prints a line for each page with a fault and the totals, and says whether the targets are met.
 * @param {string} build @param {import('./jawb.js').Jawb} jawb @param {Page[]} pages @param {boolean} verbose
 */
export async function checkControls(build, jawb, pages, verbose) {
  const { browser, page: tab } = await launchChromium(build);
  const results = [];
  for (const page of pages) {
    try {
      const result = await measure(page, jawb, tab);
      results.push(result);
      if (result.faults.length) console.log(`${page.name.padEnd(44)} ${countsOf(result.faults)}`);
      if (verbose) result.faults.forEach(printExample);
      if (verbose && result.namelessPieces) console.log(`${page.name.padEnd(44)} ${result.namelessPieces} nameless`);
    } catch (error) {
      console.log(`${page.name.padEnd(44)} not judged: ${error}`);
    }
  }
  await browser.close();
  if (results.length === 0) return false;

  const faults = results.flatMap((result) => result.faults);
  const operable = results.reduce((sum, result) => sum + result.operable, 0);
  const namelessPieces = results.reduce((sum, result) => sum + result.namelessPieces, 0);
  const [largest] = results.toSorted((first, second) => second.bytes - first.bytes);
  console.log(`\n${operable - faults.length} of ${operable} controls are right, on ${results.length} pages.`);
  console.log(`The others: ${countsOf(faults)}.`);
  console.log(`jawb also lists ${namelessPieces} nameless clickables that are no control in the tree.`);
  console.log(`The largest default observation has ${largest.bytes} bytes (${largest.name}).`);
  return results.length === pages.length && faults.length === 0 && largest.bytes <= BUDGET_BYTES;
}
