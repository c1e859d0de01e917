// What saving adds to a click: the same click in a saved profile and in an incognito tab, by turns.

import { setTimeout as sleep } from 'node:timers/promises';

const RUNS = 201;
const MOST = 1.1;
/** A signed-in site: 50 cookies and 50 KB of localStorage, and a click that changes one of each. */
export const SIGNED_IN = `<!doctype html><p id=n>Count 0</p>
  <button onclick="n.innerText = 'Count ' + ++c; document.cookie = 'c=' + c; localStorage.c = c">More</button>
  <script>for (c = 50; c > 0; c--) [document.cookie, localStorage['k' + c]] = ['k' + c + '=' + 'x'.repeat(60), 'x'.repeat(1000)]</script>`;

/**
 * Prints the medians, and says whether the target is met.
 * @param {(...args: string[]) => Promise<string>} run
 * @param {string} url
 */
export async function measureSaving(run, url) {
  try {
    const tabs = [(await run('open', url)).split(' ')[0], (await run('open', url, '--incognito')).split(' ')[0]];
    await sleep(3000);
    const times = tabs.map(() => /** @type {number[]} */ ([]));
    for (let count = 1; count <= RUNS; count++) {
      for (const [which, tab] of tabs.entries()) {
        // A click ends with a frame, so each begins at another moment between two.
        await sleep(Math.random() * 17);
        const began = performance.now();
        if (!(await run('click', '1', '--tab', tab)).includes(`Count ${count}"`)) throw new Error('a click was lost');
        times[which].push(performance.now() - began);
      }
    }
    await run('daemon', 'restart');
    const [saved, unsaved] = times.map((own) => own.sort((a, b) => a - b)[RUNS >> 1]);
    if (!(await run('cookies', 'list')).includes('"c" =')) throw new Error('nothing was saved');
    const verdict = `${(saved / unsaved).toFixed(2)} times, with a target of ${MOST}${saved > MOST * unsaved ? ': missed' : ''}`;
    console.log(`\nA click takes ${saved.toFixed(1)} ms saved and ${unsaved.toFixed(1)} ms incognito: ${verdict}.`);
    return saved <= MOST * unsaved;
  } finally {
    await run('daemon', 'stop');
  }
}
