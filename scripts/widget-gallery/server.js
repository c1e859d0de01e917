// Serves the gallery on loopback, and keeps the state that each page posts.

import { EventEmitter, once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, extname, join } from 'node:path';
import { json } from 'node:stream/consumers';

/**
 * What a page posts.
 * @typedef {object} Post
 * @property {unknown} state The value that the application holds.
 * @property {boolean} submitted Whether the form around the widget has been submitted.
 * @property {boolean} asked Whether this answers the runner's question.
 */

/** @type {Record<string, string>} */
const TYPES = { '.css': 'text/css', '.js': 'text/javascript; charset=utf-8' };
const SAME_ORIGIN_ONLY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:";

/** @param {string} library @param {boolean} hasStyles */
const pageFor = (library, hasStyles) => `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>Settings</title>
<link rel="icon" href="data:,">
${hasStyles ? `<link rel="stylesheet" href="/bundles/${library}.css">` : ''}
<body style="margin: 32px; font-family: sans-serif">
<h1>Settings</h1>
<form>
  <div id="widget" style="width: 600px; margin: 24px 0"></div>
  <button>Save</button>
</form>
<script src="/bundles/${library}.js"></script>`;

/** Listens on a free port of loopback, and returns the origin. @param {import('node:http').Server} server */
export async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}`;
}

/**
 * A page is at `/LIBRARY/WIDGET?VISIT`. Each of its posts is emitted on `posts`, under the name `?VISIT`.
 * @param {string} build
 */
export async function serveGallery(build) {
  const posts = new EventEmitter();
  const server = createServer(async (request, response) => {
    const { pathname, search } = new URL(request.url ?? '/', 'http://127.0.0.1');
    const first = pathname.split('/')[1];
    try {
      if (first === 'state') {
        posts.emit(search, await json(request));
        response.writeHead(204).end();
      } else if (first === 'bundles') {
        const file = readFileSync(join(build, 'bundles', basename(pathname)));
        response.writeHead(200, { 'content-type': TYPES[extname(pathname)] ?? 'application/octet-stream' }).end(file);
      } else {
        response.writeHead(200, { 'content-type': 'text/html', 'content-security-policy': SAME_ORIGIN_ONLY });
        response.end(pageFor(first, existsSync(join(build, 'bundles', `${first}.css`))));
      }
    } catch {
      response.writeHead(404).end();
    }
  });
  return { server, posts, origin: await listen(server) };
}
