// Names an element for a developer. Only its tag, id and classes are used, since other attributes can hold a field's value.

/** @param {Element} element Such as `button#save.primary`. */
export function selectorOf(element) {
  const isShort = (/** @type {string} */ name) => name.length > 0 && name.length <= 40;
  const id = [element.getAttribute('id') ?? ''].filter(isShort).map((name) => `#${CSS.escape(name)}`);
  const classes = [...element.classList].filter(isShort).slice(0, 2);
  return [CSS.escape(element.localName), ...id, ...classes.map((name) => `.${CSS.escape(name)}`)].join('');
}

/** @param {Element} element A selector that matches it alone in its tree, as far as five levels can tell. */
export function uniqueSelectorOf(element) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const steps = [];
  for (let /** @type {Element | null} */ up = element; up && steps.length < 5; up = up.parentElement) {
    const selector = selectorOf(up);
    const siblings = [...(up.parentElement?.children ?? [])];
    const hasTwin = siblings.some((sibling) => sibling !== up && sibling.matches(selector));
    steps.unshift(hasTwin ? `${selector}:nth-child(${siblings.indexOf(up) + 1})` : selector);
    if (root.querySelectorAll(steps.join(' > ')).length === 1) break;
  }
  return steps.join(' > ');
}
