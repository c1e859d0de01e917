// Loads each saved article once, and describes it with the modules that jawb itself runs in a page.

import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

/** @typedef {import('../../crates/jawb-browser/page/article-text.js').Outline} Outline */

const PAGE_MODULES = fileURLToPath(new URL('../../crates/jawb-browser/page', import.meta.url));

/** Reads the page as `read URL` does. The module below stands in for article.js, and keeps the outline. */
const ENTRY = `
  import { readPage } from './content.js';
  globalThis.outlineOfPage = async () => {
    await readPage({ full: false, showHidden: false, scriptless: true, root: null, framing: null });
    return JSON.stringify(globalThis.outline);
  };`;

const OUTLINE_KEEPER = `
  import { outlineOf } from './article-outline.js';
  export function articleIn(blocks, main) {
    globalThis.outline = outlineOf(blocks, main);
    return null;
  }`;

async function bundle() {
  /** @type {import('esbuild').Plugin} */
  const keepOutline = {
    name: 'keep-outline',
    setup: (builder) => builder.onLoad({ filter: /[/\\]article\.js$/ }, () => ({ contents: OUTLINE_KEEPER })),
  };
  const stdin = { contents: ENTRY, resolveDir: PAGE_MODULES };
  const { outputFiles } = await build({ stdin, bundle: true, write: false, plugins: [keepOutline] });
  return outputFiles[0].text;
}

/**
 * @param {import('./harness.js').Harness} harness
 * @param {import('./data.js').SavedPage[]} pages
 * @returns {Promise<Outline[]>}
 */
export async function outlinesOf(harness, pages) {
  const code = await bundle();
  const outlines = [];
  for (const { html } of pages) {
    const page = await harness.openInChromium(await harness.serve(html));
    outlines.push(JSON.parse(await page.evaluate(`${code}; outlineOfPage()`)));
  }
  return outlines;
}
