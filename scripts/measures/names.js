// Compares the role and name of each control in `observe --full` with Chromium's accessibility tree.

import { FIELD_LABEL } from './data.js';
import { share } from './share.js';

/** @typedef {import('./harness.js').Harness} Harness */
/** @typedef {{role: string, label: string}} Listed A control as jawb lists it. */
/** @typedef {{role: string, name: string, nodeId: number}} TreeControl A control in the accessibility tree. */

/** The ARIA roles that take input. A select's options are not listed as controls, so options are left out. */
const CONTROL_ROLES = new Set(
  `button link checkbox radio switch textbox searchbox combobox listbox slider spinbutton tab menuitem
   menuitemcheckbox menuitemradio treeitem`.split(/\s+/),
);

/** Chromium's own roles that ARIA has no name for, and what jawb calls each. @type {Record<string, string>} */
const CHROMIUM_ROLES = { DisclosureTriangle: 'button', Date: 'textbox', DateTime: 'textbox', InputTime: 'textbox' };

/** jawb cuts a name that nobody sees at this length. */
const LONGEST_UNSEEN_NAME = 80;

/** Runs in the page. It gives the words that are drawn on an element, in its labels and as its placeholder. */
const DRAWN_WORDS = `function () {
  const labels = this.ariaLabelledByElements?.length ? this.ariaLabelledByElements : [...(this.labels ?? [])];
  const value = this.matches('input:is([type=submit], [type=button], [type=reset])') ? this.value : '';
  return [this.innerText, labels.map((label) => label.innerText).join(' '), this.placeholder, value];
}`;

/** @param {string} name Without case and spaces. */
const simplify = (name) => name.toLowerCase().replace(/\s/g, '');

/**
 * @param {import('playwright-core').CDPSession} devtools
 * @returns {Promise<TreeControl[]>}
 */
async function controlsInTree(devtools) {
  const { nodes } = await devtools.send('Accessibility.getFullAXTree');
  return nodes
    .filter((node) => !node.ignored)
    .map((node) => ({
      role: CHROMIUM_ROLES[node.role?.value] ?? node.role?.value,
      name: node.name?.value ?? '',
      nodeId: node.backendDOMNodeId ?? 0,
    }))
    .filter(({ role, nodeId }) => CONTROL_ROLES.has(role) && nodeId);
}

/**
 * The words that are drawn on or beside a control. jawb prefers those to a name that nobody sees.
 * @param {import('playwright-core').CDPSession} devtools
 * @param {TreeControl} control
 * @returns {Promise<string[]>}
 */
async function drawnWords(devtools, { nodeId }) {
  const { object } = await devtools.send('DOM.resolveNode', { backendNodeId: nodeId });
  const { result } = await devtools.send('Runtime.callFunctionOn', {
    objectId: object.objectId,
    functionDeclaration: DRAWN_WORDS,
    returnByValue: true,
  });
  return result.value.filter(Boolean);
}

/** @param {string} label @param {string} name Whether `label` is the start of a name that is too long. */
const isCutFrom = (label, name) =>
  name.length > LONGEST_UNSEEN_NAME && label.endsWith('…') && simplify(name).startsWith(simplify(label.slice(0, -1)));

/**
 * Pairs each listed control with a control of the tree that has its role and `fits` it. None is used twice.
 * @template {TreeControl} T
 * @param {Listed[]} listed
 * @param {T[]} tree
 * @param {(label: string, control: T) => boolean} fits
 * @returns {{listed: Listed[], tree: T[]}} Those that found no partner.
 */
function withoutPairs(listed, tree, fits) {
  const unpaired = { listed: /** @type {Listed[]} */ ([]), tree: [...tree] };
  for (const item of listed) {
    const index = unpaired.tree.findIndex((control) => control.role === item.role && fits(item.label, control));
    if (index < 0) unpaired.listed.push(item);
    else unpaired.tree.splice(index, 1);
  }
  return unpaired;
}

/**
 * @param {Harness} harness
 * @param {import('./data.js').SavedPage} form
 */
async function compareForm(harness, form) {
  const url = await harness.serve(form.html.replace(FIELD_LABEL, ''));
  const [page] = await Promise.all([harness.openInChromium(url), harness.openInJawb(url)]);
  /** @type {Listed[]} */
  const elements = (await harness.run('observe', '--full')).elements;
  const listed = elements.filter(({ role }) => CONTROL_ROLES.has(role));

  // A person sees what is hidden only from screen readers, so jawb lists it.
  await page.locator('[aria-hidden]').evaluateAll((all) => all.forEach((each) => each.removeAttribute('aria-hidden')));
  const devtools = await page.context().newCDPSession(page);
  const tree = await controlsInTree(devtools);
  const different = withoutPairs(listed, tree, (label, { name }) => simplify(label) === simplify(name));
  const rest = await Promise.all(
    different.tree.map(async (control) => ({ ...control, drawn: await drawnWords(devtools, control) })),
  );
  await devtools.detach();
  const unexplained = withoutPairs(
    different.listed,
    rest,
    (label, { name, drawn }) => drawn.map(simplify).includes(simplify(label)) || isCutFrom(label, name),
  );
  return { listed, different: different.listed, unexplained: unexplained.listed };
}

/**
 * @param {Harness} harness
 * @param {import('./data.js').SavedPage[]} forms
 */
export async function measureNames(harness, forms) {
  const counts = { listed: 0, different: 0, unexplained: 0 };
  for (const form of forms) {
    const { listed, different, unexplained } = await compareForm(harness, form);
    for (const { role, label } of unexplained) console.log(`differs\t${form.name}\t${role}\t${JSON.stringify(label)}`);
    counts.listed += listed.length;
    counts.different += different.length;
    counts.unexplained += unexplained.length;
  }
  const agreeing = share(counts.listed - counts.unexplained, counts.listed);
  console.log(`Controls in ${forms.length} forms whose role and name agree with the accessibility tree: ${agreeing}`);
  console.log(`Of these, named by their visible words or cut short: ${counts.different - counts.unexplained}`);
}
