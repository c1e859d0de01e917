// The official TypeScript client, on one revision: node mcp.js JAWB REVISION SITE. It ends by placing an order.

import assert from 'node:assert/strict';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import Ajv from 'ajv';

const [command, revision, site] = process.argv.slice(2);
const choice =
  revision === '2026-07-28' ? { versionNegotiation: { mode: { pin: revision } } } : { supportedProtocolVersions: [revision] };
const client = new Client({ name: 'test', version: '1' }, choice);
await client.connect(new StdioClientTransport({ command, args: ['mcp', '--tools', 'all'], env: process.env }));
assert.equal(client.getNegotiatedProtocolVersion(), revision);
assert.match(client.getInstructions(), /jawb_open/);

const call = (name, args, options) => client.callTool({ name: `jawb_${name}`, arguments: args }, options);
const envelopeOf = (result) => (revision === '2025-03-26' ? JSON.parse(result.content[1].text) : result.structuredContent);

for (const { inputSchema, annotations } of (await client.listTools()).tools) {
  new Ajv({ strict: true }).compile(inputSchema);
  assert.ok(inputSchema.properties && ('readOnlyHint' in annotations || 'destructiveHint' in annotations));
  assert.doesNotMatch(JSON.stringify(inputSchema), /\$schema|\$ref|oneOf|anyOf/);
}
await assert.rejects(call('nothing', {}), { code: -32602 });
await assert.rejects(call('open', { url: 7 }), { code: -32602 });

assert.equal(envelopeOf(await call('open', { url: `${site}/tall` })).trust, 'untrusted_page_content');
const png = Buffer.from((await call('screenshot', { full: true })).content.at(-1).data, 'base64');
assert.deepEqual([png.readUInt32BE(16), png.readUInt32BE(20)], [640, 2000]);

// While one call waits and reports progress, another answers. 
const abort = new AbortController();
let onprogress;
const progressed = new Promise((resolve) => (onprogress = resolve));
const waiting = call('wait', { condition: 'text:never', timeout_ms: 600_000 }, { signal: abort.signal, onprogress });
assert.match((await progressed).message, /waited/);
assert.equal(envelopeOf(await call('status', {})).result.tabs, 1);
abort.abort();
await assert.rejects(waiting);
assert.equal((await call('close', {})).isError, false);

await call('open', { url: `${site}/checkout` });
await call('fill', { target: { text: 'Deliver to' }, value: 'Rome' });
const held = await call('click', { target: { role: 'button:Place order' } });
const { pending } = envelopeOf(held).error.details;
assert.ok(held.isError);
assert.match(held.content[0].text, new RegExp(`\\$28\\.50[^]*jawb confirm ${pending}[^]*jawb_confirmation`));
const outcome = await call('confirmation', { pending, timeout_ms: 50_000 });
console.log(outcome.content[0].text);
await client.close();
