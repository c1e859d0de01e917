// The main thread of an extension's process. The code runs in a worker, so that this can keep its time, outlive its heap,
// and kill all that it started, whatever it does. It ends with its stdin, and so with the client.

import { readFileSync, readdirSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { Worker } from 'node:worker_threads';

/** @type {{mark: string, worker: string, entry: string, commands: string[], memoryMb: number, seconds: number}} */
let setup;
/** @type {Worker | undefined} */
let worker;
/** The deadline of each call and event that the worker has not finished. @type {Map<string, NodeJS.Timeout>} */
const deadlines = new Map();
let events = 0;

/** On Linux this process adopts the orphans of its children, so each of its descendants comes to be one of these. */
function children() {
  if (process.platform !== 'linux') return [];
  return readdirSync('/proc').filter((pid) => {
    try {
      const [state, parent] = readFileSync(`/proc/${Number(pid)}/stat`, 'utf8')
        .replace(/.*\) /s, '')
        .split(' ');
      return Number(parent) === process.pid && state !== 'Z';
    } catch {
      return false;
    }
  });
}

function end() {
  worker?.terminate();
  const began = Date.now();
  for (let left = children(); left.length && Date.now() - began < 1500; left = children()) {
    for (const pid of left) {
      try {
        process.kill(Number(pid), 'SIGKILL');
      } catch {
        // It has ended by itself.
      }
    }
  }
  // Its whole group. On Windows the client's job does that.
  process.kill(process.platform === 'win32' ? process.pid : 0, 'SIGKILL');
}

/** @param {string} json @param {() => void} [then] */
const say = (json, then) => process.stdout.write(`\n${setup.mark}${json}\n`, then);
/** @param {string} reason @param {string} message */
const die = (reason, message) => say(JSON.stringify({ is: 'died', reason, message: message.toWellFormed() }), end);

function start() {
  const started = new Worker(new URL(`data:text/javascript,${encodeURIComponent(setup.worker)}`), {
    workerData: { entry: setup.entry, commands: setup.commands },
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: setup.memoryMb },
  });
  started.on('message', ({ json, finished }) => {
    clearTimeout(deadlines.get(finished));
    deadlines.delete(finished);
    if (json) say(json);
  });
  started.on('error', (/** @type {NodeJS.ErrnoException} */ error) =>
    die(error?.code === 'ERR_WORKER_OUT_OF_MEMORY' ? 'memory' : 'error', String(error)),
  );
  started.on('exit', (code) => die('error', `it exited with ${code}`));
  return started;
}

process.stdout.on('error', end);
createInterface({ input: process.stdin })
  .on('close', end)
  .on('line', (line) => {
    const message = JSON.parse(line);
    if (!worker) {
      setup = message;
      worker = start();
      return;
    }
    if (!('reply' in message)) {
      message.task = 'call' in message ? `call ${message.call}` : `event ${events++}`;
      deadlines.set(message.task, setTimeout(die, setup.seconds * 1000, 'time', ''));
    }
    worker.postMessage(message);
  });
