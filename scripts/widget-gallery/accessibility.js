// Lists the controls in Chromium's accessibility tree. pages/operable.js defines which of them a person can operate.

import { execFileSync } from 'node:child_process';
import { loadPackage } from './bundle.js';

/**
 * @typedef {object} Control
 * @property {string} role
 * @property {string} name
 * @property {boolean} operable
 * @property {string[]} visibleTexts Its own text, and that of its labels.
 * @property {string} placeholder
 * @property {string} html
 */

// The address is not a literal, so that the type checker does not follow it into code for the browser.
const { describeControl } = await import(new URL('pages/operable.js', import.meta.url).href);

const ARIA_ROLES = `button link checkbox radio switch textbox searchbox combobox listbox option slider spinbutton tab
  menuitem menuitemcheckbox menuitemradio treeitem`.split(/\s+/);

/** The ARIA role of each role that counts as a control. Chromium has roles of its own for some native ones. */
const ROLES = new Map([
  ...ARIA_ROLES.map((role) => /** @type {[string, string]} */ ([role, role])),
  ['DisclosureTriangle', 'button'],
  ['Date', 'textbox'],
  ['DateTime', 'textbox'],
  ['InputTime', 'textbox'],
  ['ColorWell', 'textbox'],
]);

/** Starts the Chromium that jawb uses, with jawb's viewport and with no way out of loopback. @param {string} build */
export async function launchChromium(build) {
  /** @type {typeof import('playwright-core')} */
  const { chromium } = loadPackage(build, 'playwright-core');
  const find =
    'for name in chromium chromium-browser google-chrome-stable google-chrome; do command -v $name && break; done';
  const browser = await chromium.launch({
    executablePath: process.env.JAWB_CHROME ?? execFileSync('sh', ['-c', find], { encoding: 'utf8' }).trim(),
    args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1', '--no-proxy-server', '--disable-gpu'],
  });
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  await page.route(
    (url) => url.hostname !== '127.0.0.1',
    (route) => route.abort(),
  );
  return { browser, page };
}

/** The controls of the main frame, in the tree's order. @param {import('playwright-core').Page} page */
export async function controlsOf(page) {
  // A person can operate a control that is hidden only from screen readers, so the tree should have it too.
  await page
    .locator('[aria-hidden=true]')
    .evaluateAll((all) => all.forEach((each) => each.removeAttribute('aria-hidden')));
  const session = await page.context().newCDPSession(page);
  const { nodes } = await session.send('Accessibility.getFullAXTree');
  const nodesById = new Map(nodes.map((node) => [node.nodeId, node]));
  /** @type {Control[]} */
  const controls = [];

  /** @param {number} backendNodeId */
  async function describe(backendNodeId) {
    const { object } = await session.send('DOM.resolveNode', { backendNodeId });
    const call = { objectId: object.objectId, functionDeclaration: String(describeControl), returnByValue: true };
    const { result, exceptionDetails } = await session.send('Runtime.callFunctionOn', call);
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description);
    return result.value;
  }

  /** @param {(typeof nodes)[number]} node */
  async function visit(node) {
    /** @param {string} name */
    const property = (name) => node.properties?.find((candidate) => candidate.name === name)?.value.value;
    // The browser draws the controls of a player, as it does the parts of a native input.
    if (node.role?.value === 'Video' || node.role?.value === 'Audio') return;
    const isEditor = node.role?.value === 'generic' && property('editable') && property('focusable');
    const role = isEditor ? 'textbox' : ROLES.get(node.role?.value);
    if (role && !node.ignored && node.backendDOMNodeId) {
      const { isNative, operable, ...description } = await describe(node.backendDOMNodeId);
      controls.push({
        ...description,
        role,
        name: node.name?.value ?? '',
        operable: operable && !property('disabled'),
      });
      if (isNative) return;
    }
    for (const id of node.childIds ?? []) {
      const child = nodesById.get(id);
      if (child) await visit(child);
    }
  }

  await visit(nodes[0]);
  await session.detach();
  return controls;
}
