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
 * @property {boolean} [mocked]
 * @property {string} [rule]
 * @property {string} [access]
 * @property {string} [input]
 * @property {string} [frame]
 * @property {string} [destination]
 * @property {string} [asked_by]
 * @property {{key: string, from: string, to: string}[]} [changes]
 * @property {About & {wider: string[], rows: [string, string][]}} [extension]
 */

/**
 * @typedef {object} Hold
 * @property {string} pending
 * @property {string} digest
 * @property {string} class
 * @property {string | null} kind
 * @property {string} state
 * @property {string | null} tab
 * @property {string | null} site
 * @property {string | null} profile
 * @property {string | null} agent
 * @property {string | null} answered_by
 * @property {string | null} confirmed_via
 * @property {number} created_ms
 * @property {number} expires_in_ms
 * @property {Summary} summary
 */

/**
 * @typedef {object} Tab
 * @property {string} tab
 * @property {string} url
 * @property {string} title
 * @property {string | null} opener
 * @property {boolean} [crashed]
 * @property {string | null} agent
 * @property {string | null} handoff What its agent asks the person to do.
 * @property {string | null} taken The tab that the person has taken over: this one, or one that opened it.
 */

/** @typedef {{id: string, version: string, purpose: string, shape: string, trust: string}} About */
/** @typedef {'done' | 'not_sent' | 'failed' | 'uncertain'} Ending */
/** @typedef {{hold: Hold, ending: Ending, outcome: string}} EndedHold */
/** @typedef {{holds: Hold[], tabs: Tab[], last_step: string | null, ended: EndedHold[]}} Desk */

/** The daemon reports every second, so after this much silence it or the app is frozen. */
const SILENT_MS = 4000;
const RETRY_MS = 1000;
/** @type {Desk} */
const EMPTY_DESK = { holds: [], tabs: [], last_step: null, ended: [] };
const OFFLINE = { error: { message: 'the app is offline' } };

export const state = {
  /** @type {'connecting' | 'pairing' | 'online' | 'silent' | 'no daemon' | 'no app'} */
  link: 'connecting',
  code: '',
  isRevoked: false,
  me: '',
  /** @type {string[]} */
  devices: [],
  desk: EMPTY_DESK,
};

/** Gets a `change` event whenever `state` has changed. */
export const news = new EventTarget();
const announce = () => news.dispatchEvent(new Event('change'));

/** @param {string} text */
export const asSentence = (text) => text.replace(/^./, (first) => first.toUpperCase()).replace(/[^.!?…]$/, '$&.');

export class Refusal extends Error {
  /** @param {{code?: string, message: string, hint?: string, details?: {pending?: string, reason?: string}}} error */
  constructor({ code, message, hint, details }) {
    // The hints of other errors tell an agent which command to run next.
    const advice = hint && /^E_(USAGE|CONFIG|LIMIT)$/.test(code ?? '') ? ` ${hint}` : '';
    super(asSentence(message.replace(/^pc_\w+: /, '')) + advice);
    this.code = code;
    this.details = details ?? {};
  }
}

/** @type {WebSocket | undefined} */
let socket;
/** @type {Map<number, (reply: any) => void>} */
const waiting = new Map();
let lastId = 0;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let silence;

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

/** @param {Desk | null} desk It is null while no daemon runs. */
function takeDesk(desk) {
  state.link = desk ? 'online' : 'no daemon';
  state.desk = desk ?? EMPTY_DESK;
  state.isRevoked = false;
  clearTimeout(silence);
  silence = setTimeout(() => {
    state.link = 'silent';
    announce();
  }, SILENT_MS);
}

/** @param {any} message */
function receive(message) {
  if (message.reply) {
    waiting.get(message.id)?.(message.reply);
    waiting.delete(message.id);
    return;
  }
  if (message.token) localStorage.setItem('token', message.token);
  if (message.revoked || message.was_paired) state.isRevoked = true;
  if (message.code) Object.assign(state, { link: 'pairing', code: message.code });
  if (message.devices) Object.assign(state, { devices: message.devices, me: message.me });
  if ('desk' in message) takeDesk(message.desk);
  announce();
}

export function connect() {
  const [, ticket = '', hold] = /^#([\da-f]{64})\/(\w*)$/.exec(location.hash) ?? [];
  if (ticket) history.replaceState(null, '', `/#approvals/${hold}`);
  const name = /Firefox|Edg|Chrome|Safari/.exec(navigator.userAgent)?.[0] ?? 'Browser';
  const opened = new WebSocket(`ws://${location.host}/link`);
  socket = opened;
  // Unlike a cookie, this is not sent to the machine's other ports.
  opened.onopen = () => opened.send(JSON.stringify({ token: localStorage.getItem('token') ?? '', ticket, name }));
  opened.onmessage = ({ data }) => receive(JSON.parse(data));
  opened.onclose = () => {
    for (const resolve of waiting.values()) resolve(OFFLINE);
    waiting.clear();
    clearTimeout(silence);
    // A revoked device is told so and then cut off. It asks for a code at once.
    const wasJustRevoked =
      state.isRevoked && state.link !== 'pairing' && state.link !== 'no app' && state.link !== 'connecting';
    state.link = wasJustRevoked ? 'connecting' : 'no app';
    announce();
    setTimeout(connect, wasJustRevoked ? 0 : RETRY_MS);
  };
}
