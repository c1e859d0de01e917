// One tool's turn: a session from a cold start to its end. Every observation comes after the page has changed.

import { setTimeout as sleep } from 'node:timers/promises';
import { IN_A_ROW } from './jawb.js';
import { megabytes, processesOf } from './memory.js';
import { PAGES, TICK_MS } from './pages.js';

/** @param {number[]} values */
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/**
 * @param {import('./tools.js').Tool} tool
 * @param {string} origin
 * @returns {Promise<Record<string, number>>} Each figure by its name.
 */
export async function takeTurn(tool, origin) {
  /** @type {Record<string, number>} */
  const figures = {};
  /**
   * Times `step`, checks that it showed `expected`, and returns what it last showed.
   * @type {(name: string, runs: number, expected: string, step: () => Promise<string>, before?: () => Promise<unknown>) => Promise<string>}
   */
  const time = async (name, runs, expected, step, before) => {
    const times = [];
    let shown = '';
    for (let run = 0; run < runs; run++) {
      await before?.();
      const began = performance.now();
      shown = await step();
      times.push(performance.now() - began);
      if (!shown.includes(expected)) throw new Error(`${tool.name}: ${name} did not show ${expected}`);
    }
    figures[`${name} (ms)`] = median(times);
    return shown;
  };
  const stop = async () => {
    await tool.stop();
    for (let waited = 0; processesOf(tool.mark).length && waited < 200; waited++) await sleep(50);
  };
  /** @param {string} name @param {string} path @param {number} runs */
  const timeClicks = async (name, path, runs) => {
    const page = await tool.open(`${origin}${path}?counting`);
    await time(name, runs, 'Count', () => tool.click(page, 'Once more'));
    if (!(await tool.observe()).includes(`Count ${runs}`)) throw new Error(`${tool.name} lost a click`);
  };
  const tick = () => sleep(TICK_MS);
  const [book, vec] = PAGES;
  const openBook = () => tool.open(origin + book.path);
  const timeClicksByText = async () => {
    const [inView, farDown] = ['Click by text on Vec', 'The same, on a link far down'];
    // A peer's agent needs a snapshot to find the words. The peer's click is not counted.
    for (const name of [inView, farDown]) figures[`${name} (ms)`] = figures['Observe Vec (ms)'];
    const { clickText } = tool;
    if (!clickText) return;
    const openVec = () => tool.open(`${origin}${vec.path}?counting`).then(tick);
    await time(inView, 3, 'Count 1', () => clickText('Once more', 1), openVec);
    // The first match is in the sidebar.
    await time(farDown, 3, `#method.${vec.far}`, () => clickText(vec.far, 2), openVec);
  };
  const restoring = "The same, with the site's storage to restore";
  try {
    await time('Cold start to first observation of book', 1, book.word, openBook, stop);
    // A peer keeps no profile, so all its starts are alike.
    figures[`${restoring} (ms)`] = figures['Cold start to first observation of book (ms)'];
    // Start-up's own background work is no part of the later figures.
    await sleep(3000);
    figures['Memory on book, all processes (MB)'] = megabytes(processesOf(tool.mark));
    const own = processesOf(tool.mark).slice(0, tool.ownProcesses ?? 1);
    figures['Memory on book, daemon (MB)'] = megabytes(own);
    if (tool.nothing) {
      await time('A command that does nothing', 3, origin, tool.nothing);
      figures['A command that does nothing (ms)'] /= IN_A_ROW;
    }
    for (const { name, word, far, path } of PAGES) {
      await time(`Open and observe ${name}`, 1, word, () => tool.open(`${origin}${path}?changing`));
      const shown = await time(`Observe ${name}`, 5, word, tool.observe, tick);
      figures[`Observe ${name} (KB)`] = Buffer.byteLength(shown) / 1000;
      // A peer has one kind of snapshot, which it always takes anew, and which its agent also searches.
      const others = [
        `Observe ${name} after a layout shift`,
        `Find text in ${name}`,
        `Observe all of ${name}`,
        `Observe all of ${name}, the first time`,
      ];
      for (const other of others) figures[`${other} (ms)`] = figures[`Observe ${name} (ms)`];
      const { observeAll, find } = tool;
      if (find) await time(`Find text in ${name}`, 3, far, () => find(far), tick);
      if (!observeAll) continue;
      // A search may have left a walk of the whole page.
      await tool.open(`${origin}${path}?changing`);
      await time(`Observe all of ${name}, the first time`, 1, far, observeAll, tick);
      await time(`Observe all of ${name}`, 3, far, observeAll, tick);
      await tool.open(`${origin}${path}?shifting`);
      await time(`Observe ${name} after a layout shift`, 3, word, tool.observe, tick);
    }
    await timeClicks('Click, and see what changed', '/counter.html', 7);
    await timeClicks('The same on Vec', vec.path, 2);
    await timeClicksByText();
    if (tool.forgetSites) {
      await time(restoring, 1, book.word, openBook, stop);
      await tool.forgetSites();
    }
  } finally {
    await stop();
  }
  return figures;
}
