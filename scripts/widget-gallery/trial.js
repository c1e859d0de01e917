// Runs each case's command, and judges jawb's answer by the state that the application holds afterwards.

import { on } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { FILE } from './cases.js';

/**
 * @typedef {import('./cases.js').Case} Case
 * @typedef {import('./server.js').Post} Post
 * @typedef {import('./jawb.js').Jawb} Jawb
 * @typedef {import('./jawb.js').Envelope} Envelope
 * @typedef {Awaited<ReturnType<typeof import('./server.js').serveGallery>>} Gallery
 */

const TARGET_SHARE = 0.95;
const POST_TIMEOUT_MS = 30_000;
/** An application may take a change back a moment later, so the state is asked for only after this pause. */
const PAUSE_MS = 400;

const VERDICTS = {
  set: 'set',
  rightlyRefused: 'rightly refused',
  refused: 'refused with error',
  falseSuccess: 'FALSE SUCCESS',
  warnedButWrong: 'warned-but-wrong',
  errorButSet: 'error-but-set',
  errorButChanged: 'error-but-changed',
  broken: 'not judged',
};

/**
 * Does something, and waits for a post that it causes.
 * @param {Gallery} gallery @param {string} visit @param {(post: Post) => boolean} isWanted @param {() => Promise<unknown>} act
 */
async function postAfter(gallery, visit, isWanted, act) {
  const posts = on(gallery.posts, visit, { signal: AbortSignal.timeout(POST_TIMEOUT_MS) });
  await act();
  for await (const [post] of posts) {
    if (isWanted(post)) return /** @type {Post} */ (post);
  }
  throw new Error('The page did not post its state.');
}

let visits = 0;

/**
 * Opens a page, and waits until its widget is there.
 * @param {Gallery} gallery @param {string} page @param {(url: string) => Promise<unknown>} open
 */
export async function openPage(gallery, page, open) {
  const visit = `?${++visits}`;
  const openIt = () => open(`${gallery.origin}/${page}${visit}`);
  const { state } = await postAfter(gallery, visit, () => true, openIt);
  return { visit, state };
}

/** @param {Case} tried @param {Envelope} answer @param {unknown} before @param {unknown} after */
function judge(tried, answer, before, after) {
  const isSet = !tried.refusal && isDeepStrictEqual(after, tried.expected);
  if (answer.ok) {
    if (isSet) return VERDICTS.set;
    return answer.warnings.length ? VERDICTS.warnedButWrong : VERDICTS.falseSuccess;
  }
  if (isSet) return VERDICTS.errorButSet;
  if (!isDeepStrictEqual(after, before)) return VERDICTS.errorButChanged;
  return tried.refusal ? VERDICTS.rightlyRefused : VERDICTS.refused;
}

/** @param {Gallery} gallery @param {Jawb} jawb @param {Case} tried @param {boolean} verbose */
async function runCase(gallery, jawb, tried, verbose) {
  const before = await openPage(gallery, tried.page, (url) => jawb.open(url));
  if (verbose) {
    const words = tried.command.map((word) => (/^[\w.-]+$/.test(word) ? word : JSON.stringify(word)));
    console.log(`\n${await jawb.text('observe')}$ jawb ${words.join(' ')}`);
  }
  const started = performance.now();
  const answer = await jawb.envelope(...tried.command);
  const seconds = (performance.now() - started) / 1000;
  if (verbose) console.log(JSON.stringify(answer));

  await sleep(PAUSE_MS);
  const ask = () => jawb.result('eval', 'postState()', '--yes');
  const after = await postAfter(gallery, before.visit, (post) => post.asked, ask);
  const verdict = judge(tried, answer, before.state, after.state);

  const notices = answer.error ? [answer.error, ...answer.warnings] : answer.warnings;
  const notes = notices.map((notice) => `${notice.code}: ${notice.message}`);
  const wanted = tried.refusal ? before.state : tried.expected;
  if (verdict !== VERDICTS.refused && !isDeepStrictEqual(after.state, wanted)) {
    notes.push(`The application has ${JSON.stringify(after.state)}.`);
  }
  if (after.submitted) notes.push('The form was submitted.');
  return { verdict, seconds, notes, submitted: after.submitted };
}

/**
 * Prints a line for each case and the totals, and says whether the targets are met.
 * @param {Gallery} gallery @param {Jawb} jawb @param {Case[]} cases @param {boolean} verbose
 */
export async function runTrial(gallery, jawb, cases, verbose) {
  writeFileSync(join(jawb.folder, FILE), 'hello\n');
  /** @type {Awaited<ReturnType<typeof runCase>>[]} */
  const results = [];
  for (const tried of cases) {
    const result = await runCase(gallery, jawb, tried, verbose).catch((error) => ({
      verdict: VERDICTS.broken,
      seconds: 0,
      notes: [String(error)],
      submitted: false,
    }));
    results.push(result);
    const time = `${result.seconds.toFixed(1)} s`.padStart(6);
    console.log(`${tried.name.padEnd(40)} ${result.verdict.padEnd(18)} ${time}  ${result.notes.join(' ')}`.trimEnd());
  }

  /** @param {string} verdict */
  const count = (verdict) => results.filter((result) => result.verdict === verdict).length;
  const refusals = cases.filter((tried) => tried.refusal).length;
  const settable = cases.length - refusals;
  console.log();
  for (const verdict of Object.values(VERDICTS)) console.log(`${String(count(verdict)).padStart(4)} ${verdict}`);
  console.log(`\n${count(VERDICTS.set)} of ${settable} widgets were set.`);
  console.log(`${count(VERDICTS.rightlyRefused)} of ${refusals} impossible commands were refused.`);
  console.log(`${results.filter((result) => result.submitted).length} commands also submitted the form.`);

  const right = count(VERDICTS.set) + count(VERDICTS.rightlyRefused);
  const meetsShare = count(VERDICTS.set) >= TARGET_SHARE * settable && right >= TARGET_SHARE * cases.length;
  return meetsShare && count(VERDICTS.falseSuccess) === 0 && count(VERDICTS.broken) === 0;
}
