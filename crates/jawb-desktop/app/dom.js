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

/** @param {string[]} heads @param {Child[][]} rows @param {string} none */
export const table = (heads, rows, none) =>
  rows.length
    ? h(
        'table',
        '',
        h('tr', '', ...heads.map((head) => h('th', '', head))),
        ...rows.map((row) => h('tr', '', ...row.map((cell) => h('td', '', cell)))),
      )
    : h('p', 'soft', none);

/** Draws again only when `data` differs, so that the focus stays. @param {HTMLElement} element @param {unknown} data @param {() => Child[]} draw */
export function redraw(element, data, draw) {
  const key = JSON.stringify(data);
  if (drawn.get(element) !== key) fill(element, ...draw());
  drawn.set(element, key);
}
/** @type {WeakMap<HTMLElement, string>} */
const drawn = new WeakMap();
