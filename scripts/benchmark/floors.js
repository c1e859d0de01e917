// What Chromium takes by itself for some of the jobs. jawb cannot take less, and still keep its rules.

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

/** What jawb's visibility rules read besides `display`: of every element, of every block, and of every text's parent. */
const PROPERTIES = {
  element:
    'position opacity filter maskImage mixBlendMode clipPath backgroundColor backgroundImage boxShadow outlineStyle textDecorationThickness',
  block: 'transform translate scale contentVisibility overflow contain',
  text: 'visibility webkitTextSecurity webkitTextFillColor textDecorationLine whiteSpace',
};

/** Reads those properties and measures each text, but decides nothing. Its value is the number of texts. */
const READ_STYLES = `(() => {
  const reader = (names) => new Function('style', 'return ' + names.split(' ').map((name) => 'style.' + name));
  const readElement = reader('${PROPERTIES.element}');
  const readBlock = reader('${PROPERTIES.block}');
  const readText = reader('${PROPERTIES.text}');
  const range = new Range();
  let texts = 0;
  function visit(element) {
    const style = getComputedStyle(element);
    const { display } = style;
    if (display === 'none') return;
    readElement(style);
    if (display !== 'inline') readBlock(style);
    const isFolded = element.localName === 'details' && !element.open;
    let hasText = false;
    for (let child = element.firstChild; child; child = child.nextSibling) {
      if (isFolded && child.localName !== 'summary') continue;
      if (child instanceof Element) visit(child);
      if (!(child instanceof Text) || !child.data.trim()) continue;
      range.selectNodeContents(child);
      range.getClientRects();
      hasText = true;
      texts++;
    }
    if (hasText) readText(style);
  }
  visit(document.documentElement);
  return texts;
})()`;

/**
 * Chromium's turn in a round. Where the job is one command, the floor includes the start of a command line.
 * @param {{chromium: string, origin: string}} setting
 * @param {() => Promise<unknown>} doNothing Runs a command that does nothing, as the tools' commands are run.
 * @returns {Promise<Record<string, number>>} Each floor by the name of its row.
 */
export async function measureFloors({ chromium, origin }, doNothing) {
  const began = performance.now();
  const browser = await startPlainChromium(chromium);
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
    /** @type {Record<string, number>} */
    const floors = {
      'Cold start to first observation of book (ms)': coldStart,
      'Memory on book, all processes (MB)': memory,
      'Observe book (ms)': await medianTime(doNothing, 5, TICK_MS),
      'Click, and see what changed (ms)': await medianTime(click, 7, 0),
    };
    if ((await browser.evaluate('c')) !== 7) throw new Error('plain Chromium lost a click');
    await browser.load(origin + PAGES[1].path);
    const readStyles = async () => {
      await doNothing();
      await browser.findListenersAndClosedRoots();
      if (!((await browser.evaluate(READ_STYLES)) > 1000)) throw new Error('plain Chromium did not read the page');
    };
    floors['Observe all of Vec, the first time (ms)'] = await medianTime(readStyles, 1, 1000);
    return floors;
  } finally {
    await browser.close();
  }
}
