// The one connection to `jawb desktop`. It pairs, reconnects, and carries each request.

/**
 * @typedef {object} Summary
 * @property {string} action
 * @property {{id: number | null, label: string, role: string} | null} target
 * @property {string | null} url
 * @property {{name: string, value: string}[]} form
 * @property {string | null} amount
 * @property {string} [request]
 * @property {string} [dialog]
 * @property {string} [checkout]
 * @property {string} [repeats]
 * @property {string} [rule]
 * @property {string} [access]
 * @property {{key: string, from: string, to: string}[]} [changes]
 * @property {About & {wider: string[], rows: [string, string][]}} [extension]
 */
/** @typedef {{id: string, version: string, purpose: string, shape: string, trust: string}} About */
/** @typedef {{pending: string, digest: string, class: string, kind: string | null, state: string, tab: string | null, site: string | null, profile: string | null, agent: string | null, expires_in_ms: number, summary: Summary}} Hold */
/** @typedef {{tab: string, url: string, title: string, agent: string | null, handoff: string | null, taken: string | null}} Tab */
/** @typedef {{holds: Hold[], tabs: Tab[], last_step: string | null}} Desk */
/** @typedef {{id: string, time_ms: number, command: string, url: string | null, target: Summary['target'], outcome: string, reason?: string, pending: string | null, agent: string | null, key?: string, answered_by?: string, confirmed_via: string | null}} Step */

export const state = {
  /** @type {'connecting' | 'pairing' | 'online' | 'no daemon' | 'no app'} */
  link: 'connecting',
  code: '',
  me: '',
  /** @type {string[]} */
  devices: [],
  /** @type {Desk} */
  desk: { holds: [], tabs: [], last_step: null },
};

export class Refusal extends Error {
  /** @param {{message: string, hint: string, details?: {pending?: string, reason?: string}}} error */
  constructor({ message, details }) {
    super(message.replace(/^pc_\w+: /, '').replace(/^./, (first) => first.toUpperCase()));
    this.details = details ?? {};
  }
}

/** @type {WebSocket | undefined} */
let socket;
/** @type {Map<number, (reply: any) => void>} */
const waiting = new Map();
let lastId = 0;
const OFFLINE = { error: { message: 'the app is offline' } };

/** @param {string} call @param {unknown} body @returns {Promise<any>} */
export async function ask(call, body = {}) {
  const reply = await new Promise((resolve) => {
    if (socket?.readyState !== WebSocket.OPEN || state.link === 'pairing') return resolve(OFFLINE);
    waiting.set(++lastId, resolve);
    socket.send(JSON.stringify({ id: lastId, call, body }));
  });
  if (reply.error) throw new Refusal(reply.error);
  return reply.result;
}

/** @param {() => void} changed */
export function connect(changed) {
  const ticket = /^#[\da-f]{64}$/.test(location.hash) ? location.hash.slice(1) : '';
  if (ticket) history.replaceState(null, '', '/');
  const browser = /Firefox|Edg|Chrome|Safari/.exec(navigator.userAgent)?.[0] ?? 'Browser';
  const own = (socket = new WebSocket(`ws://${location.host}/link`));
  // Unlike a cookie, this is not sent to the machine's other ports.
  own.onopen = () => own.send(JSON.stringify({ token: localStorage.getItem('token') ?? '', ticket, name: browser }));
  own.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    if (message.token) localStorage.setItem('token', message.token);
    if (message.code) Object.assign(state, { link: 'pairing', code: message.code });
    if (message.devices) Object.assign(state, { devices: message.devices, me: message.me });
    if ('desk' in message)
      Object.assign(state, message.desk ? { link: 'online', desk: message.desk } : { link: 'no daemon' });
    if (!message.reply) return changed();
    waiting.get(message.id)?.(message.reply);
    waiting.delete(message.id);
  };
  own.onclose = () => {
    for (const resolve of waiting.values()) resolve(OFFLINE);
    waiting.clear();
    state.link = 'no app';
    changed();
    setTimeout(connect, 1000, changed);
  };
}
