// A Chromium that only loads pages. Nothing watches or pauses its requests.

import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';

/** @param {string} chromium @param {string} folder Its profile. */
export async function startPlainChromium(chromium, folder) {
  const flags = ['--headless', '--disable-gpu', '--remote-debugging-pipe', `--user-data-dir=${folder}`, 'about:blank'];
  const child = spawn(chromium, flags, { stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'] });
  const commands = /** @type {import('node:stream').Writable} */ (child.stdio[3]);
  const messages = new EventEmitter();
  let unread = '';
  child.stdio[4]?.on('data', (data) => {
    const texts = (unread + data).split('\0');
    unread = texts.pop() ?? '';
    for (const message of texts.map((text) => JSON.parse(text)))
      messages.emit(message.method ?? `${message.id}`, message.result);
  });
  let lastId = 0;
  /** @param {string} method @param {object} params @param {string} [sessionId] */
  const call = async (method, params, sessionId) => {
    commands.write(`${JSON.stringify({ id: ++lastId, method, params, sessionId })}\0`);
    return (await once(messages, `${lastId}`))[0];
  };
  const { targetId } = await call('Target.createTarget', { url: 'about:blank' });
  const { sessionId } = await call('Target.attachToTarget', { targetId, flatten: true });
  await call('Page.enable', {}, sessionId);
  return {
    /** @param {string} url */
    load: (url) => Promise.all([once(messages, 'Page.loadEventFired'), call('Page.navigate', { url }, sessionId)]),
    close: () => void call('Browser.close', {}),
  };
}
