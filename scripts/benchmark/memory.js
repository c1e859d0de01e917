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

const allProcesses = () => readdirSync('/proc').filter((name) => /^\d+$/.test(name) && read(name, 'cmdline'));

/** @param {string} pid The fields of its `stat` that follow its name. */
const statOf = (pid) => read(pid, 'stat').split(') ').pop()?.split(' ') ?? [];

/** @param {string[]} pids These processes, and then all that they started. */
export function withDescendants(pids) {
  const parents = allProcesses().map((pid) => [pid, statOf(pid)[1]]);
  const found = new Set(pids);
  for (const pid of found) for (const [child, parent] of parents) if (parent === pid) found.add(child);
  return [...found];
}

/** @param {string} mark The processes with this in their environment, oldest first, and all that they started. */
export function processesOf(mark) {
  const marked = allProcesses().filter((pid) => read(pid, 'environ').includes(mark));
  return withDescendants(marked.sort((a, b) => Number(statOf(a)[19]) - Number(statOf(b)[19])));
}

/** @param {string[]} pids Their proportional set size in megabytes. */
export const megabytes = (pids) =>
  pids.reduce((sum, pid) => sum + Number(/^Pss:\s+(\d+)/m.exec(read(pid, 'smaps_rollup'))?.[1] ?? 0) / 1024, 0);
