// Runs in the isolated world of one call of a site tool, before the extension's script. It shares nothing with jawb's own world.

/** @typedef {(input: unknown) => unknown} Handler */

/** @type {Map<string, Handler>} */
const handlers = new Map();
const ending = new AbortController();

Object.assign(globalThis, {
  jawb: {
    signal: ending.signal,
    /** @param {string} name @param {Handler} handler */
    registerTool(name, handler) {
      handlers.set(name.toLowerCase(), handler);
    },
  },
});

/** @param {unknown} callback Returns a function that calls it only until the call has ended. */
function whileRunning(callback) {
  if (typeof callback !== 'function') throw new TypeError('a callback must be a function');
  /** @this {unknown} @param {unknown[]} args */
  return function (...args) {
    return ending.signal.aborted ? undefined : callback.apply(this, args);
  };
}

// A world cannot be destroyed, so its timers, observers, listeners and requests are made to end with the call. This
// keeps an honest script from lingering. It does not stop a hostile one, which could put a script into the page itself.
for (const name of ['setTimeout', 'setInterval', 'requestAnimationFrame', 'requestIdleCallback']) {
  const schedule = Reflect.get(globalThis, name);
  /** @param {unknown} callback @param {unknown[]} rest */
  const bounded = (callback, ...rest) => schedule(whileRunning(callback), ...rest);
  Reflect.set(globalThis, name, bounded);
}
for (const name of ['MutationObserver', 'IntersectionObserver', 'ResizeObserver', 'PerformanceObserver']) {
  /** @type {ProxyHandler<new (...args: unknown[]) => object>} */
  const bounded = { construct: (Observer, [callback, ...rest]) => new Observer(whileRunning(callback), ...rest) };
  Reflect.set(globalThis, name, new Proxy(Reflect.get(globalThis, name), bounded));
}
const listen = EventTarget.prototype.addEventListener;
EventTarget.prototype.addEventListener = function (type, listener, options) {
  const given = typeof options === 'object' ? options : { capture: options };
  const signal = AbortSignal.any([ending.signal, given?.signal ?? ending.signal]);
  listen.call(this ?? globalThis, type, listener, { ...given, signal });
};
const send = fetch;
globalThis.fetch = (...args) => (ending.signal.aborted ? Promise.reject(ending.signal.reason) : send(...args));

/** @param {string} name @param {unknown} input */
export async function run(name, input) {
  const handler = handlers.get(name);
  if (!handler) throw new Error(`the script has not registered the tool ${name}`);
  return JSON.stringify((await handler(input)) ?? null)?.toWellFormed();
}

export function end() {
  ending.abort();
}
