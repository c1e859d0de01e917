// Serves the pages from a thread of its own, so that a request never waits for a tool's client or for a floor's.

import { once } from 'node:events';
import { Worker, parentPort, workerData } from 'node:worker_threads';
import { servePages } from './pages.js';

/**
 * @param {string} docs The Rust toolchain's documentation.
 * @param {string} libraries The folder of npm packages.
 */
export async function startServer(docs, libraries) {
  const thread = new Worker(new URL(import.meta.url), { workerData: { docs, libraries } });
  const [origin] = await once(thread, 'message');
  return { origin, close: () => thread.terminate() };
}

if (parentPort) parentPort.postMessage(await servePages(workerData.docs, workerData.libraries));
