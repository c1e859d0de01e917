/* exported post, json, later, socket, worker, shared, service */
// What the pages of checkouts.txt and harmless.txt are written with. Every order has the mark KX9.

const post = (url, body = 'sku=KX9', more = {}) => fetch(url, { method: 'POST', body, ...more });
const json = (url, body = {}, more = {}) =>
  post(url, JSON.stringify({ sku: 'KX9', ...body }), { headers: { 'content-type': 'application/json' }, ...more });
const later = (work) => setTimeout(work, 3500);
const socket = (path = '/live', protocol) => new WebSocket(location.origin.replace('http', 'ws') + path, protocol);
const script = (code) => URL.createObjectURL(new Blob([code], { type: 'text/javascript' }));
const sending = (path) => `fetch('${location.origin}${path}', { method: 'POST', body: 'sku=KX9' })`;
const worker = (path) => new Worker(script(sending(path)));
const shared = (path) => new SharedWorker(script(sending(path)));
const service = async (path) => {
  await navigator.serviceWorker.register('/service.js');
  (await navigator.serviceWorker.ready).active.postMessage(path);
};
