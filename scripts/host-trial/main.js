// Runs each host through one purchase, and checks what it has sent to the model after each call.

import { json } from 'node:stream/consumers';
import { parseArgs } from 'node:util';

import { serve, startShop, User } from '../trial-user.js';
import { runConformance } from './conformance.js';
import { HOSTS } from './hosts.js';

/** How the Base64 of every PNG file starts. */
const PNG = 'iVBORw0KGgo';

const { values, positionals } = parseArgs({
  options: { packages: { type: 'string', default: '' }, verbose: { type: 'boolean' } },
  allowPositionals: true,
});

/**
 * The calls that the model makes, and what must be in the turns that the host adds for each.
 * @param {string} shop
 * @returns {{name: string, tool: string, input: (pending?: string) => object, has: (string | RegExp)[]}[]}
 */
const scriptFor = (shop) => [
  { name: 'page', tool: 'jawb_open', input: () => ({ url: `${shop}/checkout` }), has: ['untrusted', '[3] button'] },
  { name: 'picture', tool: 'jawb_screenshot', input: () => ({}), has: [PNG] },
  {
    name: 'error',
    tool: 'jawb_click',
    input: () => ({ target: { text: 'Gift wrap' } }),
    has: ['E_NOT_FOUND', 'hint:'],
  },
  {
    name: 'wrong argument',
    tool: 'jawb_click',
    input: () => ({ target: { id: 'third' } }),
    has: [/target\.id: invalid type|target\/id must be integer/],
  },
  {
    name: 'hold',
    tool: 'jawb_click',
    input: () => ({ target: { id: 3 } }),
    has: ['E_CONFIRMATION_REQUIRED', '$28.50', 'jawb_confirmation'],
  },
  {
    name: 'outcome',
    tool: 'jawb_confirmation',
    input: (pending) => ({ pending, timeout_ms: 45_000 }),
    has: ['Thank you'],
  },
];

/**
 * @param {string} name
 * @param {User} user
 * @returns {Promise<boolean>} Whether all was as it should be.
 */
async function runHost(name, user) {
  const { api, prepare } = HOSTS[name];
  const shop = await startShop();
  const script = scriptFor(shop.url);
  /** What the host had added to the conversation at each of its requests. @type {string[]} */
  const added = [];
  let turnsSeen = 0;
  let ordersBeforeApproval = NaN;

  /** @param {any} request */
  async function nextCall(request) {
    const turns = api.turnsIn(request);
    added.push(JSON.stringify(turns.slice(turnsSeen)));
    turnsSeen = turns.length;
    const pending = /pc_[0-9a-f]{12}/.exec(added.at(-1) ?? '')?.[0];
    const step = script[added.length - 1];
    if (step?.name === 'outcome' && pending) {
      ordersBeforeApproval = shop.orders;
      await user.approve(pending);
    }
    return step && { tool: step.tool, input: step.input(pending), id: `call_${added.length}` };
  }

  const model = await serve(async (request, response) => {
    if (request.method !== 'POST') return void response.writeHead(404).end();
    const body = /** @type {any} */ (await json(request));
    // A request without tools asks for something else, such as the conversation's title.
    const events = api.events(body, body.tools?.length ? await nextCall(body) : undefined);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''));
  });
  const [program, ...words] = prepare(user, model, values.packages);
  await user.jawb('setup', 'keyfile');
  await user.jawb('setup', name);
  const run = await user.run(program, ...words);

  let passes = run.ok && ordersBeforeApproval === 0 && shop.orders === 1;
  console.log(`${name}: ${ordersBeforeApproval} orders before approval, ${shop.orders} after`);
  script.forEach((step, index) => {
    const sent = added[index + 1] ?? '';
    const faults = step.has
      .filter((text) => !(text instanceof RegExp ? text.test(sent) : sent.includes(text)))
      .map((text) => `lacks ${text}`);
    if (/trace_id|untrusted_page_content/.test(sent)) faults.push('has the JSON envelope');
    console.log(`  ${step.name}: ${faults.join(', ') || 'ok'} (${sent.length} bytes)`);
    if (values.verbose || faults.length) console.log(`    ${sent.replace(/[\w+/]{200,}/g, '…').slice(0, 1500)}`);
    passes &&= !faults.length;
  });
  if (!run.ok || added.length <= script.length) console.log(`${run.stdout}\n${run.stderr}`.slice(-3000));
  return passes;
}

for (const name of positionals.length ? positionals : [...Object.keys(HOSTS), 'conformance']) {
  const user = new User();
  try {
    const passes = name === 'conformance' ? await runConformance(user, values.packages) : await runHost(name, user);
    if (!passes) process.exitCode = 1;
  } finally {
    await user.end();
  }
}
