// The entry point of scripts/gallery, which describes the arguments.

import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { bundle } from './bundle.js';
import { CASES } from './cases.js';
import { checkControls, serveSavedPages } from './controls.js';
import { Jawb } from './jawb.js';
import { serveGallery } from './server.js';
import { openPage, runTrial } from './trial.js';

/** @param {string} message @returns {never} */
function refuse(message) {
  console.error(`${message}\nUsage: scripts/gallery [--verbose] [--serve | --controls [FOLDER]] [FILTER…]`);
  process.exit(2);
}

function readArguments() {
  const flag = /** @type {const} */ ({ type: 'boolean', default: false });
  try {
    const { values, positionals } = parseArgs({
      allowPositionals: true,
      options: { build: { type: 'string', default: 'target/gallery' }, verbose: flag, serve: flag, controls: flag },
    });
    const hasFolder = values.controls && positionals.length > 0 && existsSync(positionals[0]);
    return { ...values, folder: hasFolder ? positionals.shift() : undefined, filters: positionals };
  } catch (error) {
    return refuse(String(error));
  }
}

const { verbose, serve, controls, folder, filters, ...options } = readArguments();
const build = resolve(options.build);

/** @template {{name: string}} T @param {T[]} all */
function filtered(all) {
  const chosen = all.filter(({ name }) =>
    filters.every((filter) => filter.split(',').some((part) => name.includes(part))),
  );
  if (chosen.length === 0) refuse(`No case or page matches ${JSON.stringify(filters)}.`);
  return chosen;
}

/** Runs a check with a daemon of its own, and exits with its verdict. @param {(jawb: Jawb) => Promise<boolean>} check */
async function finishWith(check) {
  const jawb = new Jawb();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => jawb.stop().then(() => process.exit(1)));
  const passed = await check(jawb).finally(() => jawb.stop());
  process.exitCode = passed ? 0 : 1;
}

if (folder) {
  const saved = await serveSavedPages(folder);
  const pages = filtered(saved.pages);
  await finishWith((jawb) => checkControls(build, jawb, pages, verbose));
  saved.server.close();
} else {
  const cases = filtered(CASES);
  const names = [...new Set(cases.map((tried) => tried.page))];
  await bundle(build);
  const gallery = await serveGallery(build);
  if (serve) {
    for (const name of names) console.log(`${gallery.origin}/${name}`);
  } else {
    /** @type {import('./controls.js').Page[]} */
    const pages = names.map((name) => ({ name, load: (open) => openPage(gallery, name, open) }));
    await finishWith((jawb) =>
      controls ? checkControls(build, jawb, pages, verbose) : runTrial(gallery, jawb, cases, verbose),
    );
    gallery.server.close();
  }
}
