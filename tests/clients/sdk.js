// Uses the JavaScript client beyond its example: `sdk.js PAGE_URL OTHER_SERVER_URL`.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';

import { Client, loadFile, loadFolder } from '../../packages/npm/src/index.js';

const [page, stranger] = process.argv.slice(2);
const client = new Client();
const [first, second] = await Promise.all([client.open(page), client.open(page, { incognito: true })]);
assert.equal(first.opened.result.title, 'Café');
assert.equal((await first.click(1)).warnings[0].code, 'W_NO_CHANGE');
assert.equal((await first.fill('Name', 'Zoë')).result.tab, first.id);
assert.match(JSON.stringify((await first.observe()).result), /Zoë/);
assert.doesNotMatch(JSON.stringify((await second.observe()).result), /Zoë/);
await assert.rejects(first.click({ css: '(' }), { reason: 'bad_selector' });
await first.upload('Proof', [await loadFile('proof.txt')], { yes: true });

const local = await client.openFiles('index.html', await loadFolder('site'));
assert.match(JSON.stringify((await local.observe()).result), /Proof/);

const { details } = await first.eval('6 * 7').catch((error) => error);
assert.equal((await first.eval('6 * 7', { confirm_token: details.confirm_token })).result.returned, 42);

await assert.rejects(new Client({ daemon: stranger }).call('status'), { code: 'E_UNAUTHORIZED' });
await assert.rejects(new Client({ daemon: 'http://shop.example:80' }).call('status'), { code: 'E_USAGE' });

const { pid } = (await client.call('status')).result;
execFileSync('jawb', ['daemon', 'stop']);
assert.notEqual((await client.call('status')).result.pid, pid);
