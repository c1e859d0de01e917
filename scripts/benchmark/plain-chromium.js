// A Chromium without jawb. It has the flags that make jawb's fast, and no proxy, guard or script.

import { spawn } from 'node:child_process';
import { EventEmitter, on, once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';

const FLAGS = [
  '--headless',
  '--disable-gpu',
  '--remote-debugging-pipe',
  '--no-startup-window',
  '--disable-extensions',
  '--disable-component-extensions-with-background-pages',
  '--disable-field-trial-config',
  '--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess,BackForwardCache,RenderDocument,Translate,OptimizationHints,MediaRouter,PaintHolding',
];
const NEXT_FRAME = 'new Promise((resolve) => requestAnimationFrame(() => scheduler.postTask(resolve)))';

/** @param {string} chromium Its profile and its downloads go into a folder in memory, as jawb's do. */
export async function startPlainChromium(chromium) {
  const folder = mkdtempSync('/dev/shm/jawb-bench-');
  const child = spawn(chromium, [...FLAGS, `--user-data-dir=${folder}`], {
    stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'],
  });
  const commands = /** @type {import('node:stream').Writable} */ (child.stdio[3]);
  const messages = new EventEmitter().setMaxListeners(0);
  let unread = '';
  child.stdio[4]?.on('data', (data) => {
    const texts = (unread + data).split('\0');
    unread = texts.pop() ?? '';
    for (const message of texts.map((text) => JSON.parse(text)))
      messages.emit(message.method ?? `${message.id}`, message.params ?? message.result);
  });
  let lastId = 0;
  /** @param {string} method @param {object} params @param {string} [sessionId] */
  const call = async (method, params, sessionId) => {
    commands.write(`${JSON.stringify({ id: ++lastId, method, params, sessionId })}\0`);
    return (await once(messages, `${lastId}`))[0];
  };
  const { browserContextId } = await call('Target.createBrowserContext', {});
  const { targetId } = await call('Target.createTarget', { url: 'about:blank', browserContextId, newWindow: true });
  const { sessionId } = await call('Target.attachToTarget', { targetId, flatten: true });
  const viewport = { width: 1280, height: 800, deviceScaleFactor: 1, mobile: false };
  await Promise.all([
    call('Page.enable', {}, sessionId),
    call('Emulation.setDeviceMetricsOverride', viewport, sessionId),
  ]);
  /** @param {string} expression */
  const evaluate = async (expression) =>
    (await call('Runtime.evaluate', { expression, awaitPromise: true, returnByValue: true }, sessionId)).result.value;

  return {
    pid: String(child.pid),
    evaluate,
    /** @param {string} url */
    load: (url) => Promise.all([once(messages, 'Page.loadEventFired'), call('Page.navigate', { url }, sessionId)]),
    /** Clicks, and waits for the frame that shows the result. @param {{x: number, y: number}} place */
    async click(place) {
      const send = (/** @type {string} */ type) =>
        call('Input.dispatchMouseEvent', { type, ...place, button: 'left', clickCount: 1 }, sessionId);
      await Promise.all(['mouseMoved', 'mousePressed', 'mouseReleased'].map(send));
      await evaluate(NEXT_FRAME);
    },
    /** Asks what no script can see: which elements listen for a press, and whether there is a closed shadow root. */
    async findListenersAndClosedRoots() {
      const { objectId } = (await call('Runtime.evaluate', { expression: 'document' }, sessionId)).result;
      /** @type {{listeners: {type: string, backendNodeId: number}[]}} */
      const { listeners } = await call(
        'DOMDebugger.getEventListeners',
        { objectId, depth: -1, pierce: true },
        sessionId,
      );
      const presses = listeners.filter(({ type }) => /^(click|mousedown|pointerdown)$/.test(type));
      const nodes = [...new Set(presses.map(({ backendNodeId }) => backendNodeId))];
      await Promise.all(nodes.map((backendNodeId) => call('DOM.resolveNode', { backendNodeId }, sessionId)));
      await call('DOM.getOuterHTML', { objectId, includeShadowDOM: true }, sessionId);
    },
    /** From now on each request is paused, and let go at once. No guard can do less. */
    async pauseRequests() {
      messages.on('Fetch.requestPaused', ({ requestId }) => call('Fetch.continueRequest', { requestId }));
      await call('Fetch.enable', { patterns: [{ urlPattern: '*' }] });
    },
    /** From now on Chromium reports how each request goes. Without that, nobody can tell that a write has been answered. */
    async reportRequests() {
      await call('Network.enable', {}, sessionId);
    },
    /** Returns the path of the file. @param {string} url */
    async download(url) {
      const behavior = { behavior: 'allowAndName', downloadPath: folder, browserContextId, eventsEnabled: true };
      await call('Browser.setDownloadBehavior', behavior);
      const progress = on(messages, 'Browser.downloadProgress');
      await call('Page.navigate', { url }, sessionId);
      for await (const [{ state, guid }] of progress) if (state !== 'inProgress') return join(folder, guid);
      throw new Error('the download did not end');
    },
    async close() {
      // A request that is let go after Chromium has ended would be written to a closed pipe.
      messages.removeAllListeners('Fetch.requestPaused');
      void call('Browser.close', {});
      await once(child, 'exit');
      rmSync(folder, { recursive: true, maxRetries: 10 });
    },
  };
}
