// What an act would set off, for the policy to judge before any input is sent.

import { fieldOf, shownRole, valueOf } from './describe.js';
import { attribute, formElements, isMatch, lineage, shorten } from './dom.js';
import { generatedText } from './generated.js';
import { keyOf } from './keys.js';
import { nameOf, unseenNames, visibleText } from './names.js';
import { queryEverywhere } from './queries.js';
import { CONTROLS, FIELDS, checkedState, isEditor, roleOf } from './roles.js';

/** @typedef {import('./describe.js').Field} Field */
/** @typedef {import('./scene.js').Scene} Scene */
/** @typedef {{key: number, role: string, labels: string[], href: string | null}} Control */
/** @typedef {{action: string, method: string, fields: Field[], buttons: Control[], names: string[], hidden: string[][]}} Form */
/** @typedef {{activates: Control[], sends: Form | null, writes: Field | null}} Facts */

/**
 * @param {Scene} scene
 * @param {Element} element
 * @returns {Control}
 */
function controlOf(scene, element) {
  const role = shownRole(scene, element) || 'text';
  const box = scene.box(element);
  const generated = generatedText(scene, box);
  const labels = [nameOf(scene, element, role).label, generated, ...unseenNames(scene, element, role)];
  const link = element instanceof HTMLAnchorElement && role === 'link' ? element : null;
  const leaves = link && /^https?:/.test(link.href) && !/^#|^$/.test(attribute(link, 'href') ?? '');
  return {
    key: keyOf(element),
    // A link that goes nowhere is a button in all but name.
    role: link && !leaves ? 'button' : role,
    labels: [...new Set(labels.filter(Boolean).map((label) => shorten(label, 400)))],
    href: leaves ? link.href : null,
  };
}

/** @param {Element} element @returns {element is HTMLButtonElement | HTMLInputElement} */
export const isSubmitter = (element) =>
  (element instanceof HTMLButtonElement || element instanceof HTMLInputElement) &&
  /^(submit|image)$/.test(element.type) &&
  element.form !== null;

/** @param {Element} element */
export function formAround(element) {
  const own = 'form' in element && !(element instanceof HTMLFormElement) ? element.form : null;
  return own instanceof HTMLFormElement ? own : (lineage(element).find((up) => up instanceof HTMLFormElement) ?? null);
}

/** @param {HTMLFormElement} form The button that Enter presses. */
export function defaultButton(form) {
  const root = /** @type {Document | ShadowRoot} */ (form.getRootNode());
  return [...root.querySelectorAll('button, input')].filter(isSubmitter).find((button) => button.form === form) ?? null;
}

/**
 * @param {Scene} scene
 * @param {HTMLFormElement} form
 * @param {Element | null} submitter
 * @returns {Form}
 */
export function formOf(scene, form, submitter) {
  /** @param {string} name */
  const setting = (name) => (submitter && attribute(submitter, `form${name}`)) ?? attribute(form, name) ?? '';
  const enabled = [...formElements(form)].filter((element) => {
    return (
      isMatch(element, 'input, select, textarea') &&
      !isMatch(element, ':disabled, [type=hidden i]') &&
      roleOf(element) !== 'button'
    );
  });
  const fields = enabled.slice(0, 500).flatMap((element) => {
    const checked = checkedState(element);
    if (checked === 'unchecked') return [];
    return [
      { ...fieldOf(scene, element), value: checked || shorten(valueOf(scene, element, roleOf(element)) ?? '', 200) },
    ];
  });
  const action = URL.parse(setting('action') || document.URL, document.baseURI)?.href ?? '';
  const all = /** @type {HTMLInputElement[]} */ ([...formElements(form)])
    .filter(({ disabled }) => !disabled)
    .slice(0, 500);
  const fixed = all.filter((element) => element.name && (element.type === 'hidden' || element === submitter));
  return {
    action,
    method: setting('method').toLowerCase() || 'get',
    fields,
    buttons: all
      .filter(isSubmitter)
      .slice(0, 20)
      .map((button) => controlOf(scene, button)),
    names: all.map(({ name }) => name).filter(Boolean),
    // A long value is a token, which may change while a hold waits and says nothing.
    hidden: fixed.map(({ name, value }) => [name, value.length > 24 ? '' : value]),
  };
}

/**
 * What a click sets off: every control from `hit` outwards, and `target`.
 * @param {Scene} scene
 * @param {Element} hit
 * @param {Element} target
 * @returns {Facts}
 */
export function pressFacts(scene, hit, target) {
  const pressed = new Set([target]);
  for (const up of lineage(hit)) {
    const role = shownRole(scene, up);
    if (CONTROLS.has(role) || (role === 'clickable' && (pressed.size < 3 || !CONTROLS.has(roleOf(target)))))
      pressed.add(up);
    if (up instanceof HTMLLabelElement && up.control) pressed.add(up.control);
  }
  // A listener further up may act on whatever words were pressed.
  if (![...pressed].some((element) => CONTROLS.has(roleOf(element)))) pressed.add(hit);
  // What wraps other controls is named by all their words, and pressing one of them presses only that one.
  const wraps = (/** @type {Element} */ element) =>
    element !== target &&
    !CONTROLS.has(roleOf(element)) &&
    element.querySelector('a[href], button, input, select') !== null;
  const controls = [...pressed].filter((element) => !wraps(element));
  const submitter = controls.find(isSubmitter);
  const activates = controls.map((element) => controlOf(scene, element));
  const label = lineage(hit).find((up) => up instanceof HTMLLabelElement);
  if (label && submitter)
    activates.push({ key: keyOf(label), role: 'button', labels: [visibleText(scene, label)], href: null });
  return { activates, sends: submitter?.form ? formOf(scene, submitter.form, submitter) : null, writes: null };
}

/** @param {Element} element */
export const takesText = (element) =>
  (element instanceof HTMLInputElement && FIELDS.has(roleOf(element))) ||
  element instanceof HTMLTextAreaElement ||
  isEditor(element);

/**
 * What keys set off while `element` has the focus.
 * @param {Scene} scene
 * @param {Element} element
 * @param {{text: boolean, enter: boolean, space: boolean, accessKey: string | null}} keys
 * @returns {Facts}
 */
export function keyFacts(scene, element, keys) {
  const writes = keys.text && takesText(element) ? fieldOf(scene, element) : null;
  const wanted = keys.accessKey?.toLowerCase();
  const accessed =
    wanted && queryEverywhere('[accesskey]').findLast((each) => attribute(each, 'accesskey')?.toLowerCase() === wanted);
  if (accessed) return { ...pressFacts(scene, accessed, accessed), writes };
  const field = isMatch(element, 'input, select') && roleOf(element) !== 'button';
  const form = keys.enter && field ? formAround(element) : null;
  if (form) {
    const button = defaultButton(form);
    return { activates: button ? [controlOf(scene, button)] : [], sends: formOf(scene, form, button), writes };
  }
  const presses = (keys.enter || keys.space) && !takesText(element) && element !== document.body;
  if (!presses) return { activates: [], sends: null, writes };
  const active = document.getElementById(attribute(element, 'aria-activedescendant') ?? '') ?? element;
  return pressFacts(scene, active, element);
}

/**
 * What a tool that fills `form` with `input`, and sends it, sets off.
 * @param {Scene} scene
 * @param {HTMLFormElement} form
 * @param {Record<string, unknown>} input
 * @returns {Facts}
 */
export function toolFacts(scene, form, input) {
  const button = defaultButton(form);
  const sends = formOf(scene, form, button);
  const filled = sends.fields.filter(({ name }) => Object.hasOwn(input, name));
  for (const field of filled) field.value = shorten(String(input[field.name]), 200);
  return {
    activates: button ? [controlOf(scene, button)] : [],
    sends,
    writes: filled.find(({ kind }) => kind === 'password') ?? null,
  };
}
