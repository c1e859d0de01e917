// Sends a command from Settings. If it is held, the person answers it in Approvals like any other, and comes back.

import { toast } from './dom.js';
import { Refusal, asSentence, ask, news, state } from './link.js';

/** @param {string} pending @returns {Promise<import('./link.js').EndedHold | undefined>} Nothing if the link is lost. */
function endOf(pending) {
  const listening = new AbortController();
  return new Promise((resolve) => {
    const check = () => {
      const ended = state.desk.ended.find(({ hold }) => hold.pending === pending);
      if (!ended && (state.link === 'online' || state.link === 'silent')) return;
      listening.abort();
      resolve(ended);
    };
    news.addEventListener('change', check, { signal: listening.signal });
  });
}

/**
 * Gives the command's result, or nothing if it was held and not approved.
 * The result is fetched only after the approval, so a key is never made for a page that has gone.
 * @param {string} call
 * @param {object} body
 */
export async function change(call, body) {
  try {
    return await ask(call, body);
  } catch (error) {
    const pending = error instanceof Refusal && error.details.pending;
    if (!pending) throw error;
    location.hash = `approvals/${pending}`;
    const ended = await endOf(pending);
    if (ended && location.hash.startsWith('#approvals')) location.hash = 'settings';
    if (ended?.ending === 'done') return await ask(call, { ...body, await_confirm: pending });
    toast(asSentence(ended?.outcome ?? 'the connection was lost'));
  } finally {
    news.dispatchEvent(new Event('change'));
  }
}
