// `jawb login` at a site that signs in through a real OpenID provider. The provider's own tokens say who is signed in.

import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';

import { serve, until } from '../trial-user.js';

/** @param {NodeJS.Require} load */
async function startSite(load) {
  const site = { url: '', orders: 0 };
  /** The user of each session. @type {Map<string, string>} */
  const sessions = new Map();
  /** @type {import('node:http').RequestListener} */
  let provider = () => {};
  const issuer = (await serve((request, response) => provider(request, response))).replace('127.0.0.1', 'localhost');
  const client = { client_id: 'shop', client_secret: 'shop-secret' };

  /** @param {string} code */
  async function userOf(code) {
    const body = new URLSearchParams({
      ...client,
      code,
      grant_type: 'authorization_code',
      redirect_uri: `${site.url}/back`,
    });
    const tokens = /** @type {any} */ (await (await fetch(`${issuer}/token`, { method: 'POST', body })).json());
    const headers = { authorization: `Bearer ${tokens.access_token}` };
    return /** @type {any} */ (await (await fetch(`${issuer}/me`, { headers })).json()).sub;
  }

  site.url = await serve(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? '', site.url);
    const user = sessions.get(request.headers.cookie ?? '');
    if (pathname === '/back') {
      const cookie = `session=${randomUUID()}`;
      sessions.set(cookie, await userOf(searchParams.get('code') ?? ''));
      response.writeHead(303, { 'set-cookie': `${cookie}; HttpOnly; Path=/`, location: '/checkout' }).end();
    } else if (pathname === '/favicon.ico') {
      response.writeHead(404).end();
    } else if (!user) {
      const query = { client_id: 'shop', response_type: 'code', scope: 'openid', redirect_uri: `${site.url}/back` };
      response.writeHead(303, { location: `${issuer}/auth?${new URLSearchParams(query)}` }).end();
    } else {
      if (request.method === 'POST') site.orders++;
      response.writeHead(200, { 'content-type': 'text/html' }).end(`<title>Checkout of ${user}</title><p>Total $28.50
        <form method=post action=/placed><button autofocus>Place order</button></form>`);
    }
  });
  const clients = [
    { ...client, redirect_uris: [`${site.url}/back`], token_endpoint_auth_method: 'client_secret_post' },
  ];
  const { Provider } = load('oidc-provider');
  const openId = new Provider(issuer, { clients });
  const questions = { asked: 0 };
  openId.on('interaction.started', () => questions.asked++);
  provider = openId.callback();
  return { site, questions };
}

/**
 * @param {import('../trial-user.js').User} user
 * @param {import('./screen.js').Screen} screen
 * @param {NodeJS.Require} load
 */
export async function login(user, screen, load) {
  const { site, questions } = await startSite(load);
  const loggingIn = user.jawb('login', `${site.url}/checkout`);
  await screen.focus('Sign-in');
  await screen.picture('login');
  await screen.xdotool('type', 'ada\tlily-7-tiger\n');
  // The provider's question about consent has the same title, and its button has the focus.
  await until('the provider asks for consent', () => questions.asked === 2);
  await screen.settle();
  await screen.xdotool('key', 'Return');
  await screen.focus('Checkout of ada');
  await screen.settle();

  assert.deepEqual((await user.jawb('tabs')).result.tabs, [], 'an agent sees the window');
  await screen.xdotool('key', 'Return');
  const { pending } = await until(
    'the order is held',
    async () => (await user.jawb('confirm')).result.confirmations[0],
  );
  assert.equal(site.orders, 0);
  await user.approve(pending);
  await until('the order has arrived', () => site.orders);

  await screen.focus('Checkout of ada');
  await screen.xdotool('key', 'alt+F4');
  const saved = await loggingIn;
  assert.ok(saved.ok, JSON.stringify(saved));
  await user.jawb('daemon', 'restart');
  assert.equal((await user.jawb('open', `${site.url}/checkout`)).result.title, 'Checkout of ada');
  assert.doesNotMatch(JSON.stringify([await user.jawb('trace'), await user.jawb('purchases')]), /lily-7/);
  assert.equal(site.orders, 1);
}
