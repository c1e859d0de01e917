// The thread in which an extension's code runs. It gives that code what jawb.d.ts declares.

import { Console } from 'node:console';
import { Writable } from 'node:stream';
import { pathToFileURL } from 'node:url';
import { parentPort, workerData } from 'node:worker_threads';

/** The path of the entry, and the commands that a run may send. @type {{entry: string, commands: string[]}} */
const setup = workerData;

/** @type {Map<string, (input: unknown, run: object) => unknown>} */
const tools = new Map();
/** @type {{event: string, hook: (step: object) => unknown}[]} */
const hooks = [];
/** @type {Map<number, (envelope: object) => void>} */
const waiting = new Map();
let commands = 0;

/** A string that was cut inside a character is no JSON to the client. @param {string} _ @param {unknown} value */
const whole = (_, value) => (typeof value === 'string' ? value.toWellFormed() : value);
/** @param {object} [message] @param {string} [finished] */
const say = (message, finished) => parentPort?.postMessage({ json: JSON.stringify(message, whole), finished });

// By the same way as a result, so that no line is lost when the process ends with that.
globalThis.console = new Console(
  new Writable({
    write(text, _, done) {
      say({ is: 'log', text: String(text).slice(0, 100_000) });
      done();
    },
  }),
);

/** The method for a command: `mediaSave` for `media-save`. @param {string} name */
const methodOf = (name) => name.replace(/-(.)/g, (_, letter) => letter.toUpperCase());

/** @param {number} call */
function jawbOf(call) {
  /** @type {(name: string, fields: object) => Promise<object>} */
  const send = (name, fields) =>
    new Promise((resolve) => {
      say({ is: 'command', call, id: commands, name, fields });
      waiting.set(commands++, resolve);
    });
  /** @param {{tab?: string}} where */
  const page = (where) => ({
    ...Object.fromEntries(
      setup.commands.map((name) => [methodOf(name), (fields = {}) => send(name, { ...fields, ...where })]),
    ),
    open: (/** @type {string} */ url, fields = {}) => send('open', { ...fields, ...where, url }),
  });
  return { ...page({}), tab: (/** @type {string} */ tab) => page({ tab }) };
}

/** @param {{call: number, tool: string, input: unknown, id: string, folders: string[], task: string}} message */
async function runTool({ call, tool, input, id, folders, task }) {
  try {
    const handler = tools.get(tool);
    if (!handler) throw new Error(`activate has not registered the tool ${tool}`);
    const value = (await handler(input, { id, folders, jawb: jawbOf(call) })) ?? null;
    if (JSON.stringify(value) === undefined) throw new Error('the tool returned what is not JSON');
    say({ is: 'returned', call, value }, task);
  } catch (error) {
    const { message, code, hint, details } = Object(error);
    const cause = /^E_/.test(code) ? { code, message, hint, details } : null;
    say({ is: 'threw', call, message: String(message ?? error), cause }, task);
  }
}

/** @param {{event: {command: string}, task: string}} message */
async function runHooks({ event, task }) {
  for (const { hook } of hooks.filter((own) => ['*', event.command].includes(own.event))) {
    try {
      await hook(structuredClone(event));
    } catch (error) {
      console.error('a hook failed:', error);
    }
  }
  say(undefined, task);
}

const entry = await import(pathToFileURL(setup.entry).href);
const activate = entry.activate ?? entry.default?.activate;
if (typeof activate !== 'function') throw new Error('its entry does not export activate');
await activate({
  registerTool: (/** @type {string} */ name, /** @type {() => unknown} */ tool) =>
    void tools.set(name.toLowerCase(), tool),
  registerHook: (/** @type {string} */ event, /** @type {() => unknown} */ hook) => void hooks.push({ event, hook }),
});
parentPort?.on('message', (message) => {
  if ('event' in message) runHooks(message);
  else if ('call' in message) runTool(message);
  waiting.get(message.reply)?.(message.envelope);
  waiting.delete(message.reply);
});
