// jawb's codes, in words.

/** @typedef {import('./link.js').Ending} Ending */
/** @typedef {import('./link.js').Hold} Hold */

/** @param {Record<string, string>} words */
const table = (words) => new Map(Object.entries(words));

const COMMANDS = table({
  open: 'Open a page',
  back: 'Go back',
  forward: 'Go forward',
  reload: 'Load the page again',
  tabs: 'List the tabs',
  close: 'Close a tab',
  wait: 'Wait for the page',
  observe: 'Look at the page',
  read: 'Read the page',
  screenshot: 'Take a screenshot',
  pdf: 'Print the page',
  viewport: 'Change the page’s size',
  emulate: 'Change the device',
  console: 'Read the page’s messages',
  network: 'Read the page’s requests',
  media: 'List the page’s pictures',
  'media-save': 'Save a picture',
  tools: 'List the tools',
  'tool-call': 'Use a page’s tool',
  'tools/call': 'Use an extension’s tool',
  dblclick: 'Double-click',
  rightclick: 'Right-click',
  eval: 'Run a script',
  hover: 'Point at',
  submit: 'Send the form of',
  check: 'Tick',
  uncheck: 'Untick',
  fill: 'Fill in',
  select: 'Choose in',
  press: 'Press a key',
  edit: 'Edit a field',
  input: 'Your own press',
  request: 'A request that the page made by itself',
  login: 'Sign in through a window',
  handoff: 'Ask you to take over',
  config: 'Weaken a setting',
  'config-set': 'Change a setting',
  'config-unset': 'Reset a setting',
  'config-get': 'Look up a setting',
  'config-list': 'List the settings',
  'config-reload': 'Read the settings again',
  'cookies-list': 'See your cookies',
  'cookies-clear': 'Remove cookies',
  'storage-export': 'Export your logins',
  'storage-import': 'Import logins',
  'storage-clear': 'Remove what sites have stored',
  'secret-set': 'Store a secret',
  'secret-rm': 'Remove a secret',
  'key-create': 'Make a scoped key',
  'first use': 'Use a key from a new place',
  'grant-create': 'Let a key use a secret',
  'trust-add': 'Trust a signer of extensions',
  'extension-load': 'Load an extension from a folder',
  'index-update': 'Update an index of extensions',
  'run-start': 'Start an extension’s tool',
  'run-end': 'End an extension’s tool',
  'egress-check': 'Check an address',
  status: 'Ask how jawb is',
  doctor: 'Check the installation',
  shutdown: 'Stop the daemon',
  purchases: 'List the purchases',
});

/** @param {string} command */
export function commandInWords(command) {
  // The others are a verb, or a noun and a verb such as `key-revoke`.
  const [noun, verb] = /^[a-z]+-[a-z]+$/.test(command) ? command.split('-') : ['', command];
  const object = verb === 'list' ? `the ${noun.replace(/s?$/, 's')}` : noun && `the ${noun}`;
  return COMMANDS.get(command) ?? `${verb[0].toUpperCase()}${verb.slice(1)} ${object}`.trim();
}

const REASONS = table({
  denied: 'Denied',
  expired: 'Expired',
  superseded: 'Replaced by a newer request',
  page_changed: 'Not sent: the page had changed',
  purchase_denied: 'Refused: purchases are switched off',
  paused: 'Refused: you had the tab',
  host_denied: 'Refused: that site is blocked',
  outside_key_scope: 'Refused: its key does not allow that',
  secret_origin_mismatch: 'Refused: the secret is for another site',
});
const CODES = table({
  ok: 'Done',
  E_POLICY_DENIED: 'Refused by the policy',
  E_NOT_FOUND: 'Failed: it was not found',
  E_AMBIGUOUS: 'Failed: several things matched',
  E_STALE: 'Failed: it was no longer on the page',
  E_NOT_ACTIONABLE: 'Failed: it could not be used',
  E_NO_EFFECT: 'Failed: it had no effect',
  E_NAVIGATION: 'Failed: the page did not load',
  E_TIMEOUT: 'Failed: it took too long',
  E_USAGE: 'Failed: the command was wrong',
  E_CONFIG: 'Failed: a setting was wrong',
  E_LIMIT: 'Failed: it was over a limit',
  E_RATE_LIMITED: 'Refused: its key had done too much',
  E_TAB_CRASHED: 'Failed: the tab crashed',
  E_BROWSER_UNAVAILABLE: 'Failed: the browser did not start',
});

/** @param {string} code @param {string} [reason] */
export const outcomeInWords = (code, reason) => REASONS.get(reason ?? '') ?? CODES.get(code) ?? 'Failed';

/** The words and the colour of each way in which something that was approved can end. @type {Record<Ending, string[]>} */
const ENDINGS = {
  done: ['Approved', 'good'],
  not_sent: ['Approved, but not sent', 'bad'],
  failed: ['Approved, but it failed', 'bad'],
  uncertain: ['Approved, with no clear result', 'warn'],
};

/**
 * A heading for how a hold ended, and the class that colours it.
 * @param {string} answer `approved`, `denied`, `expired`, `withdrawn` or `waiting`.
 * @param {Ending | undefined} ending
 * @param {boolean} isOrder
 */
export function endingInWords(answer, ending, isOrder) {
  if (answer === 'waiting') return ['Waiting for you', 'warn'];
  if (answer !== 'approved') return [`${answer[0].toUpperCase()}${answer.slice(1)}`, 'soft'];
  if (ending === 'uncertain' && isOrder) return ['Approved, and it may have been placed', 'warn'];
  return ending ? ENDINGS[ending] : ['Approved', 'soft'];
}

/** @param {string | null | undefined} answerer */
export function answererInWords(answerer) {
  if (!answerer) return '';
  return { terminal: 'at a terminal', prompt: 'in the system’s dialog' }[answerer] ?? `on ${answerer}`;
}

/** @param {Hold} hold What kind of thing it is, its title, and the label of the button that approves it. */
export function holdInWords({ kind, site, summary, class: className }) {
  const place = site ?? 'An unknown site';
  /** @type {(heading: string, title: string, verb: string) => {heading: string, title: string, verb: string}} */
  const words = (heading, title, verb) => ({ heading, title, verb });
  if (kind === 'order')
    return words('Order: this may spend money', place, summary.amount ? `Approve ${summary.amount}` : 'Approve order');
  if (kind === 'step') return words('Checkout step: not the order', place, 'Approve step');
  if (summary.extension) {
    const { shape, id, version } = summary.extension;
    const heading = shape === 'code' ? 'Install code: it has your full access' : 'Install an extension';
    return words(heading, `${id} ${version}`, 'Install');
  }
  if (className === 'extension') return words('Trust a key', 'A signer of extensions', 'Trust');
  if (className === 'config') return words('Weaken a guard', weakeningInWords(summary.changes?.[0]?.key), 'Weaken');
  if (className === 'access') return words('Give access', commandInWords(summary.action), 'Give access');
  return words('You always confirm this', site ?? commandInWords(summary.action), 'Approve');
}

const WEAKENINGS = table({
  'purchase.gate': 'Let purchases through unasked',
  'purchase.detection': 'Look less closely for purchases',
  'approval.assurance': 'Stop verifying who approves',
  'approval.autonomous': 'Let agents use passwords, uploads and scripts unasked',
  'approval.always_confirm': 'Stop asking you about something',
  'egress.local_network': 'Let public pages reach your local network',
  'egress.allow': 'Let agents reach more sites',
  'egress.deny': 'Unblock a site',
});

function weakeningInWords(key = '') {
  const [, profile, setting] = /^(?:profiles\.([^.]+)\.)?(.*)$/.exec(key) ?? [];
  return (WEAKENINGS.get(setting) ?? 'A change of settings') + (profile ? ` in profile ${profile}` : '');
}

/** @param {number} timeMs */
export const timeInWords = (timeMs) =>
  new Date(timeMs).toLocaleString([], { dateStyle: 'medium', timeStyle: 'medium', hourCycle: 'h23' });
