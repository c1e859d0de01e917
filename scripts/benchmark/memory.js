// Finds a tool's processes and their memory, on Linux.

import { readFileSync, readdirSync } from 'node:fs';

/** @type {(pid: string, file: string) => string} */
const read = (pid, file) => {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'latin1');
  } catch {
    return '';
  }
};

/** @param {string} mark The processes with this in their environment, oldest first, and all that they started. */
export function processesOf(mark) {
  const all = readdirSync('/proc').filter((name) => /^\d+$/.test(name) && read(name, 'cmdline'));
  const stats = new Map(all.map((pid) => [pid, read(pid, 'stat').split(') ').pop()?.split(' ') ?? []]));
  const marked = all.filter((pid) => read(pid, 'environ').includes(mark));
  const found = new Set(marked.sort((a, b) => Number(stats.get(a)?.[19]) - Number(stats.get(b)?.[19])));
  for (const pid of found) for (const [other, stat] of stats) if (stat[1] === pid) found.add(other);
  return [...found];
}

/** @param {string[]} pids Their proportional set size in megabytes. */
export const megabytes = (pids) =>
  pids.reduce((sum, pid) => sum + Number(/^Pss:\s+(\d+)/m.exec(read(pid, 'smaps_rollup'))?.[1] ?? 0) / 1024, 0);
