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

/** What jawb's visibility rules read besides `display` and `position`: of every element, of every block, and of every text's parent. */
const PROPERTIES = {
  element:
    'opacity filter maskImage mixBlendMode clipPath backgroundColor backgroundImage boxShadow outlineStyle textDecorationThickness',
  block: 'transform translate rotate scale contentVisibility overflow contain borderImageSource float',
  text: 'visibility webkitTextSecurity webkitTextFillColor textDecorationLine cursor fontSize',
};

/** A default observation and a diff look this far down the page, in pixels. */
const NEAR = 2000;

/**
 * A script that reads those properties and measures each block and each text, but decides nothing. Its value is the number of texts.
 * @param {number} deepest It leaves out what lies further down.
 */
const readStyles = (deepest) => `(() => {
  const reader = (names) => new Function('style', 'return ' + names.split(' ').map((name) => 'style.' + name));
  const readElement = reader('${PROPERTIES.element}');
  const readBlock = reader('${PROPERTIES.block}');
  const readText = reader('${PROPERTIES.text}');
  const range = new Range();
  let texts = 0;
  function visit(element) {
    if (${deepest} < Infinity && element.getBoundingClientRect().top > ${deepest}) return;
    const style = getComputedStyle(element);
    const { display } = style;
    if (display === 'none') return;
    readElement(style);
    if (display !== 'inline') {
      readBlock(style);
      if (${deepest} === Infinity) element.getBoundingClientRect();
    }
    if (style.position !== 'static') {
      for (const pseudo of ['::before', '::after']) getComputedStyle(element, pseudo).content;
    }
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

/** A script that reads what shows whether a change has stayed in its section: every rule, and each box near the viewport. */
const READ_RULES_AND_BOXES = `(() => {
  window.near ??= [...document.querySelectorAll('*')].filter((element) => {
    return element.checkVisibility() && element.getBoundingClientRect().top < ${NEAR};
  });
  for (const sheet of document.styleSheets) for (const rule of sheet.cssRules) rule.cssText;
  return near.map((element) => element.getBoundingClientRect()).length;
})()`;

/** A script that searches all of the page's text for the counter's button. Its value is where it has found that. */
const SEARCH_TEXT = `document.body.textContent.toLowerCase().lastIndexOf('once more')`;

/** @typedef {Awaited<ReturnType<typeof startPlainChromium>>} Browser */

/** @param {Browser} browser @param {string} script Its value counts what it has read. @param {number} least */
async function read(browser, script, least) {
  if (!((await browser.evaluate(script)) > least)) throw new Error('plain Chromium did not read the page');
}

/**
 * The median time of clicks on the page's counter.
 * @param {Browser} browser
 * @param {number} runs
 * @param {() => Promise<unknown>} prepare What comes before each click.
 * @param {() => Promise<unknown>} [look] What follows each click.
 */
async function timeClicks(browser, runs, prepare, look) {
  const { x, y } = await browser.evaluate('clicks.nextElementSibling.getBoundingClientRect().toJSON()');
  const click = async () => {
    await prepare();
    await browser.click({ x: x + 5, y: y + 5 });
    await look?.();
  };
  const time = await medianTime(click, runs, 0);
  if ((await browser.evaluate('c')) !== runs) throw new Error('plain Chromium lost a click');
  return time;
}

/**
 * How long a new Chromium takes to load a page while its requests are followed, and to read what is near the viewport.
 * @param {string} chromium
 * @param {string} url
 */
async function timeColdStart(chromium, url) {
  const began = performance.now();
  const browser = await startPlainChromium(chromium);
  try {
    await Promise.all([browser.pauseRequests(), browser.reportRequests()]);
    await browser.load(url);
    await read(browser, readStyles(NEAR), 100);
    return performance.now() - began;
  } finally {
    await browser.close();
  }
}

/** The time that Chromium takes only to start and to load book. It is the floor of no row, since it observes nothing. */
export const ONLY_LOADING = 'Only starting Chromium and loading book';

/**
 * Chromium's turn in a round. The floor of a click includes the start of a command line, as the best peer's click does.
 * @param {{chromium: string, origin: string}} setting
 * @param {() => Promise<unknown>} doNothing Runs a command that does nothing, as the tools' commands are run.
 * @returns {Promise<Record<string, number>>} Each floor by the name of its row.
 */
export async function measureFloors({ chromium, origin }, doNothing) {
  const [book, vec] = PAGES.map(({ path }) => origin + path);
  /** @type {Record<string, number>} */
  const floors = { 'Cold start to first observation of book (ms)': await timeColdStart(chromium, book) };
  const began = performance.now();
  const browser = await startPlainChromium(chromium);
  try {
    await browser.load(book);
    floors[ONLY_LOADING] = performance.now() - began;
    await sleep(3000);
    floors['Memory on book, all processes (MB)'] = megabytes(withDescendants([browser.pid]));

    await browser.load(`${book}?changing`);
    floors['Observe book (ms)'] = await medianTime(() => read(browser, READ_RULES_AND_BOXES, 100), 5, TICK_MS);

    await doNothing();
    await browser.load(`${origin}/counter.html?counting`);
    floors['Click, and see what changed (ms)'] = await timeClicks(browser, 7, doNothing);

    await browser.load(`${vec}?counting`);
    const readNear = () => read(browser, readStyles(NEAR), 100);
    await readNear();
    floors['The same on Vec (ms)'] = await timeClicks(browser, 2, doNothing, readNear);

    await browser.load(`${vec}?counting`);
    await readNear();
    await sleep(TICK_MS);
    const search = () => read(browser, SEARCH_TEXT, 1000);
    floors['Click by text on Vec (ms)'] = await timeClicks(browser, 1, search, readNear);

    await browser.load(vec);
    const readAll = async () => {
      await browser.findListenersAndClosedRoots();
      await read(browser, readStyles(Infinity), 1000);
    };
    floors['Observe all of Vec, the first time (ms)'] = await medianTime(readAll, 1, 1000);
    return floors;
  } finally {
    await browser.close();
  }
}
