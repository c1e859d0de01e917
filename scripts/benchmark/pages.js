// The pages that are measured, on a loopback server.

import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { STORE } from './acceptance.js';
import { SIGNED_IN } from './saving.js';

/** Each page's name, a word that an observation of it has, a word from far down in it, and its path. */
export const PAGES = [
  { name: 'book', word: 'Ownership', far: 'takes_and_gives_back', path: '/book/ch04-01-what-is-ownership.html' },
  { name: 'Vec', word: 'Vec', far: 'split_inclusive_mut', path: '/std/vec/struct.Vec.html' },
  { name: 'Ant Design', word: 'Customer', far: 'Customer 187', path: '/ant.html' },
];
export const TICK_MS = 200;
export const SUBRESOURCES = 300;
export const FILE_BYTES = 95_000_000;

const COUNTER = `<div style="position:fixed;bottom:0;right:0;background:#fff;color:#000;z-index:9999"><p id=clicks>Count 0</p>
  <button onclick="clicks.innerText = 'Count ' + ++window.c">Once more</button></div><script>c = 0</script>`;
/** Added to a page, so that it has changed before each observation. */
const CLOCK = `<p id=clock style="position:fixed;top:0;right:0;width:9em;height:2em;contain:strict"></p>
  <script>setInterval(() => (clock.textContent = Date.now()), ${TICK_MS})</script>`;
/** This moves all of a page at each tick, so that no part of an earlier observation still holds. */
const SHIFTER = `<script>setInterval(() => (document.body.style.marginTop = Date.now() % 997 / 50 + 'px'), ${TICK_MS})</script>`;
/** A PNG. With SVG images, Chromium itself gets slower with each load of the page, which hides what jawb adds. */
const PIXEL = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==',
  'base64',
);
const MANY_PARTS = Array.from({ length: SUBRESOURCES / 3 }, (_, n) => {
  return `<script src=/part.js?${n}></script><link rel=stylesheet href=/part.css?${n}><img src=/part.png?${n}>`;
});
const DATABASE = `<!doctype html><p id=line></p><button onclick=count()>Nothing</button>
  <button onclick="fetch('/part.js').then(count)">Request</button>
  <button onclick="put('small', 1)">Small</button><button onclick="put('large', 1)">Large</button><script>
    let clicks = 0;
    const count = () => (line.innerText = 'Filled ' + clicks++);
    const opening = indexedDB.open('mail');
    opening.onupgradeneeded = () => ['small', 'large'].forEach((name) => opening.result.createObjectStore(name));
    function put(name, records) {
      const transaction = opening.result.transaction(name, 'readwrite');
      for (let n = 0; n < records; n++) transaction.objectStore(name).put({ clicks, text: 'x'.repeat(1000) }, n);
      transaction.oncomplete = count;
    }
    opening.onsuccess = () => put('large', 12000);
  </script>`;
/**
 * Pages of any length: how each begins, and one of its rows. A row has four elements.
 * @type {Record<string, [string, (n: number) => string]>}
 */
const GROWING = {
  '/rows.html': ['<table>', (n) => `<tr><td>Item ${n}<td><button>Open</button>`],
  '/fields.html': ['<form>', (n) => `<div><label for=f${n}>Item ${n}</label> <input id=f${n}> <input id=g${n}></div>`],
};
/** @param {string} path @param {number} rows */
function growingPage(path, rows) {
  const [start, row] = GROWING[path];
  return `<!doctype html>${start}${Array.from({ length: rows }, (_, n) => row(n)).join('')}`;
}
const ANT = `<!doctype html><div id=root></div>
  <script src=/lib/react/umd/react.production.min.js></script>
  <script src=/lib/react-dom/umd/react-dom.production.min.js></script>
  <script src=/lib/dayjs/dayjs.min.js></script><script src=/lib/antd/dist/antd.min.js></script>
  <script>
    const h = React.createElement;
    const options = ['Open', 'Sent'].map((value) => ({ value }));
    const columns = [
      { title: 'Name', dataIndex: 'name' },
      { title: 'State', render: () => h(antd.Select, { options, defaultValue: 'Open' }) },
      { title: 'Active', render: () => h(antd.Switch) },
      { title: 'More', render: () => h(antd.Button, null, 'Edit') },
    ];
    const dataSource = Array.from({ length: 200 }, (_, key) => ({ key, name: 'Customer ' + key }));
    const table = h(antd.Table, { columns, dataSource, pagination: false, rowSelection: {} });
    ReactDOM.flushSync(() => ReactDOM.createRoot(root).render(table));
  </script>`;
/** @type {Record<string, string | Buffer>} */
const WRITTEN = {
  '/subresources.html': `<!doctype html><body onload="line.innerText = 'All loaded'"><p id=line></p>${MANY_PARTS.join('')}`,
  '/part.js': '',
  '/part.css': '',
  '/part.png': PIXEL,
  '/article.html': `<!doctype html><h1>News</h1>${`<p>${'Opening hours are nine to five. '.repeat(20)}`.repeat(10)}`,
  '/large.csv': Buffer.alloc(FILE_BYTES, 'large'),
  '/database.html': DATABASE,
  '/counter.html': '<!doctype html>',
  '/ant.html': ANT,
  '/signed-in.html': SIGNED_IN,
  '/store.html': STORE,
};
/** @type {Record<string, string>} */
const ADDITIONS = { '?changing': CLOCK, '?shifting': SHIFTER, '?counting': COUNTER };
/** @type {Record<string, string>} */
const TYPES = {
  '.html': 'text/html',
  '.css': 'text/css',
  '.js': 'text/javascript',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.csv': 'text/csv',
};

/**
 * Starts the server, and returns its origin.
 * @param {string} docs The Rust toolchain's documentation.
 * @param {string} libraries The folder of npm packages.
 */
export async function servePages(docs, libraries) {
  const server = createServer((request, response) => {
    const { pathname: path, search } = new URL(request.url ?? '/', 'http://127.0.0.1');
    try {
      const file = path.startsWith('/lib/') ? join(libraries, path.slice('/lib/'.length)) : join(docs, path);
      const body = GROWING[path] ? growingPage(path, Number(search.slice(1))) : (WRITTEN[path] ?? readFileSync(file));
      response.writeHead(200, { 'content-type': TYPES[extname(path)] ?? 'application/octet-stream' });
      response.end(ADDITIONS[search] ? body + ADDITIONS[search] : body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  return `http://127.0.0.1:${port}`;
}
