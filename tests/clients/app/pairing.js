// Who gets into the app.

import assert from 'node:assert/strict';
import { request } from 'node:http';
import { app, check, jawb, order, site, stranger } from './person.js';

export async function strangers() {
  const pending = await order('');
  const { digest } = (await jawb('', 'confirm')).result.confirmations[0];
  const page = await stranger();
  await check(page, 'pairing');
  assert.doesNotMatch(await page.content(), /28\.50|pc_/);
  const attempt = (url) =>
    page.evaluate(
      ([url, body]) =>
        new Promise((resolve) => {
          const [socket, heard] = [new WebSocket(url), []];
          socket.onopen = () => [{ token: '', ticket: '' }, { id: 1, call: 'approve', body }].forEach((own) => socket.send(JSON.stringify(own)));
          socket.onmessage = ({ data }) => heard.push(...Object.keys(JSON.parse(data)));
          socket.onclose = () => resolve(heard);
        }),
      [url, { pending, digest }],
    );
  const link = `${app.replace('http', 'ws')}/link`;
  assert.deepEqual(await attempt(link), ['code', 'was_paired']);
  await page.goto(`${site}/checkout`);
  assert.deepEqual(await attempt(link), []);
  await page.evaluate((src) => new Promise((onload) => document.body.append(Object.assign(document.createElement('iframe'), { src, onload }))), app);
  assert.notEqual(page.frames()[1].url(), `${app}/`);
  assert.equal(await new Promise((resolve) => request(app, { headers: { host: 'shop.example' } }, (reply) => resolve(reply.resume().statusCode)).end()), 403);
  assert.equal((await jawb('spy', 'open', app)).error.details.reason, 'control_port');
  assert.equal((await jawb('', 'confirm')).result.confirmations.length, 1);
}

export async function sample() {
  const page = await stranger();
  await page.evaluate((token) => localStorage.setItem('token', token), process.env.SAMPLE_TOKEN);
  await page.reload();
  await page.getByText('Nothing is waiting for you').waitFor();
}
