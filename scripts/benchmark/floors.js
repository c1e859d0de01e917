// What Chromium takes by itself for some of the jobs. No tool that drives it can take less.

import { setTimeout as sleep } from 'node:timers/promises';
import { megabytes, withDescendants } from './memory.js';
import { PAGES, TICK_MS } from './pages.js';
import { startPlainChromium } from './plain-chromium.js';
import { median } from './round.js';

/** @param {() => Promise<unknown>} step @param {number} runs @param {number} pause The time between two runs. */
async function medianTime(step, runs, pause) {
  const times = [];
  for (let run = 0; run < runs; run++) {
    await sleep(pause);
    const began = performance.now();
    await step();
    times.push(performance.now() - began);
  }
  return median(times);
}

/**
 * Chromium's turn in a round. Where the job is one command, the floor includes the start of a command line.
 * @param {{chromium: string, scratch: string, origin: string}} setting
 * @param {() => Promise<unknown>} doNothing Runs a command that does nothing, as the tools' commands are run.
 * @returns {Promise<Record<string, number>>} Each floor by the name of its row.
 */
export async function measureFloors({ chromium, scratch, origin }, doNothing) {
  const began = performance.now();
  const browser = await startPlainChromium(chromium, scratch);
  try {
    await browser.load(origin + PAGES[0].path);
    const coldStart = performance.now() - began;
    await sleep(3000);
    const memory = megabytes(withDescendants([browser.pid]));
    await browser.load(`${origin}/counter.html?counting`);
    const { x, y } = await browser.evaluate('document.querySelector("button").getBoundingClientRect().toJSON()');
    const click = async () => {
      await doNothing();
      await browser.click({ x: x + 5, y: y + 5 });
    };
    await doNothing();
    const floors = {
      'Cold start to first observation of book (ms)': coldStart,
      'Memory on book, all processes (MB)': memory,
      'Observe book (ms)': await medianTime(doNothing, 5, TICK_MS),
      'Click, and see what changed (ms)': await medianTime(click, 7, 0),
    };
    if ((await browser.evaluate('c')) !== 7) throw new Error('plain Chromium lost a click');
    return floors;
  } finally {
    await browser.close();
  }
}
