// Builds the page from nodes. No text ever becomes markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Partial<HTMLElementTagNameMap[T]> | string} properties Or its classes.
 * @param {Child[]} children
 */
export function h(tag, properties, ...children) {
  const element = Object.assign(
    document.createElement(tag),
    typeof properties === 'string' ? { className: properties } : properties,
  );
  fill(element, ...children);
  return /** @type {HTMLElementTagNameMap[T]} */ (element);
}

/** @param {Element} element @param {Child[]} children */
export const fill = (element, ...children) =>
  element.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {ReturnType<typeof setTimeout> | undefined} */
let toastEnds;

/** @param {string} text */
export function toast(text) {
  byId('toast').textContent = text;
  clearTimeout(toastEnds);
  toastEnds = setTimeout(() => (byId('toast').textContent = ''), 8000);
}

/** A button that is busy while `act` runs, and says what went wrong. @param {string} label @param {() => unknown} act */
export function button(label, act, classes = '') {
  const element = h('button', { className: classes, type: 'button' }, label);
  element.onclick = async () => {
    if (element.ariaDisabled) return;
    element.ariaDisabled = 'true';
    toast('');
    await Promise.try(act).catch((error) => toast(/** @type {Error} */ (error).message));
    element.ariaDisabled = null;
  };
  return element;
}

/** @param {[string, string | null | undefined | false][]} rows Those without a value are left out. */
export const facts = (rows) =>
  h(
    'dl',
    '',
    ...rows.flatMap(([name, value]) =>
      value ? [h('dt', '', h('bdi', '', name)), h('dd', '', h('bdi', '', value))] : [],
    ),
  );

/** @param {string} title @param {Child[]} children */
export const card = (title, ...children) => h('section', 'card', h('h2', '', title), ...children);

/** A row of a list. @param {string} text @param {string} note @param {Child[]} controls */
export const item = (text, note, ...controls) =>
  h('div', 'row item', h('div', 'wide', h('bdi', '', text), note && h('p', 'soft', note)), ...controls);

/** @param {string} label @param {string[][]} options Each is a value and its words. @param {string} value */
export const choice = (label, options, value) =>
  h(
    'select',
    { ariaLabel: label },
    ...options.map(([option, words]) => h('option', { value: option, selected: option === value }, words)),
  );

/** What each element was last drawn from. @type {WeakMap<HTMLElement, string>} */
const drawnFrom = new WeakMap();

/**
 * Draws `element` again if `data` has changed, and says whether it did. The focus stays in `element`.
 * @param {HTMLElement} element
 * @param {unknown} data
 * @param {() => Child[]} draw
 */
export function redraw(element, data, draw) {
  const key = JSON.stringify(data) ?? '';
  if (drawnFrom.get(element) === key) return false;
  drawnFrom.set(element, key);
  const focused = element.contains(document.activeElement) ? document.activeElement : null;
  fill(element, ...draw());
  if (!focused || focused.isConnected) return true;
  /** @param {Element} control */
  const nameOf = (control) => control.ariaLabel ?? control.textContent;
  const twins = [...element.querySelectorAll(focused.localName)].filter((other) => nameOf(other) === nameOf(focused));
  // Among several buttons of one name, a second press of Enter could land on another row's.
  const successor = twins.length === 1 ? twins[0] : Object.assign(element, { tabIndex: -1 });
  /** @type {HTMLElement} */ (successor).focus({ preventScroll: true });
  return true;
}
