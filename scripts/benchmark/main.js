// Gives each tool a turn in each of several rounds, and prints the medians and the spread as a Markdown table.

import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { measureAcceptance } from './acceptance.js';
import { ONLY_LOADING, measureFloors } from './floors.js';
import { cli, setUp } from './jawb.js';
import { measureLoads } from './loads.js';
import { measureMcp } from './mcp.js';
import { PAGES } from './pages.js';
import { median, takeTurn } from './round.js';
import { measureSaving } from './saving.js';
import { startServer } from './server.js';
import { tools } from './tools.js';

const [built, docs, rounds] = process.argv.slice(2);

/** The most that jawb's figure may be, as a ratio to the best peer's. @type {Record<string, number>} */
const TARGETS = {
  'Cold start to first observation of book (ms)': 0.45,
  'Memory on book, all processes (MB)': 0.75,
  'A command that does nothing (ms)': 1,
  'Observe book (ms)': 0.25,
  'Observe Vec (ms)': 0.05,
  'Observe all of Vec (ms)': 0.3,
  'Observe all of Vec, the first time (ms)': 1,
  'Find text in Vec (ms)': 0.1,
  'Click, and see what changed (ms)': 0.8,
  'The same on Vec (ms)': 0.05,
  'Click by text on Vec (ms)': 0.1,
};

/** The most that the figure of jawb's command line may be. @type {Record<string, number>} */
const CEILINGS = { 'Memory on book, daemon (MB)': 25, 'Observe Vec (KB)': 8.192 };

/** @param {number[]} ratios Their median, least and greatest. */
const withSpread = (ratios) =>
  `${median(ratios).toFixed(2)} (${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)})`;

/** A tool's figure in each round. They are undefined if it has none for that row. @typedef {{kind: string, figures: number[]}} Column */

/**
 * Prints one row, and returns whether its target is met. The best peer is compared with jawb's interface of the same kind.
 * @param {string} name
 * @param {Column[]} columns jawb's command line, its MCP server, and the peers.
 * @param {Record<string, number>[]} floors The floors of each round.
 */
function printRow(name, columns, floors) {
  const [viaCli, viaMcp, ...peers] = columns;
  const measured = peers.filter(({ figures }) => figures[0] !== undefined);
  const [best] = measured.sort((a, b) => median(a.figures) - median(b.figures));
  /** @param {number[]} figures One for each round. */
  const ratiosOf = (figures) => figures.map((figure, round) => figure / best.figures[round]);
  const ratios = ratiosOf((best.kind === 'CLI' ? viaCli : viaMcp).figures);
  const floor = name in floors[0] ? withSpread(ratiosOf(floors.map((round) => round[name]))) : '';
  const isMissed = median(ratios) > TARGETS[name] || median(viaCli.figures) > CEILINGS[name];
  const target = TARGETS[name] ?? (CEILINGS[name] ? `${Math.floor(CEILINGS[name])} ${name.slice(-3, -1)}` : '');
  const cells = columns
    .map(({ figures }) => median(figures))
    .map((figure) => figure?.toFixed(figure < 20 ? 1 : 0) ?? '');
  const verdict = `${target}${isMissed ? ', missed' : ''}`;
  console.log(`| ${name} | ${cells.join(' | ')} | ${withSpread(ratios)}, ${best.kind} | ${verdict} | ${floor} |`);
  return !isMissed;
}

const libraries = join(built, 'peers/node_modules');
const { origin, close } = await startServer(docs, libraries);
const scratch = mkdtempSync(join(tmpdir(), 'jawb-bench-'));
try {
  const all = tools(built, scratch);
  const turns = all.map(() => /** @type {Record<string, number>[]} */ ([]));
  const program = join(built, 'release/jawb');
  const idle = cli(program, setUp(program, join(scratch, 'idle')));
  /** @type {Record<string, number>[]} */
  const floors = [];
  for (let round = 0; round < Number(rounds); round++) {
    // Another tool goes first in each round.
    for (const place of all.keys()) {
      const index = (place + round) % all.length;
      turns[index].push(await takeTurn(all[index], origin));
    }
    floors.push(await measureFloors({ chromium: join(scratch, 'chromium'), origin }, () => idle('tabs')));
    await idle('daemon', 'stop');
  }
  console.log(`${cpus().length} cores, ${cpus()[0].model}\n`);
  console.log(`| | ${all.map(({ name }) => name).join(' | ')} | Ratio to the best peer | Target | Floor |`);
  console.log(`|---${'|--:'.repeat(all.length + 3)}|`);
  /** @param {string} name */
  const columnsOf = (name) => all.map(({ kind }, tool) => ({ kind, figures: turns[tool].map((round) => round[name]) }));
  const verdicts = Object.keys(turns[0][0]).map((name) => printRow(name, columnsOf(name), floors));
  console.log(`\n${ONLY_LOADING} takes ${Math.round(median(floors.map((round) => round[ONLY_LOADING])))} ms.`);

  const firstRelease = join(built, 'first-release/target/release/jawb');
  verdicts.push(
    await measureLoads({
      run: cli(program, setUp(program, join(scratch, 'loads'))),
      runFirstRelease: cli(firstRelease, setUp(firstRelease, join(scratch, 'first-release'))),
      origin,
      chromium: join(scratch, 'chromium'),
      scratch,
    }),
    await measureSaving(cli(program, setUp(program, join(scratch, 'saving'))), `${origin}/signed-in.html`),
    await measureMcp(program, setUp(program, join(scratch, 'mcp')), origin + PAGES[0].path),
    await measureAcceptance(
      program,
      libraries,
      join(scratch, 'chromium'),
      join(scratch, 'acceptance'),
      `${origin}/store.html`,
    ),
  );
  if (verdicts.includes(false)) process.exitCode = 1;
} finally {
  await close();
  rmSync(scratch, { recursive: true, force: true });
}
