// The page's tree as it is drawn: through shadow roots and slots, and safe from forms whose fields shadow properties.

/** @type {(prototype: object, name: string) => (node: Node) => any} */
const getter = (prototype, name) => {
  const get = Object.getOwnPropertyDescriptor(prototype, name)?.get;
  return (node) => get?.call(node);
};

/** @type {(element: Element) => string} */
export const tagOf = getter(Element.prototype, 'localName');
/** @type {(element: Element) => HTMLCollection} */
export const childElements = getter(Element.prototype, 'children');
/** @type {(element: Element) => number} */
export const childCount = getter(Element.prototype, 'childElementCount');
/** @type {(node: Node) => Node | null} */
export const nextSibling = getter(Node.prototype, 'nextSibling');
/** @type {(node: Node) => Node | null} */
export const previousSibling = getter(Node.prototype, 'previousSibling');
/** @type {(node: Node) => Node | null} */
export const firstChild = getter(Node.prototype, 'firstChild');
/** @type {(element: Element) => string} */
export const textContentOf = getter(Node.prototype, 'textContent');
/** @type {(node: Node) => Node | null} */
const parentNode = getter(Node.prototype, 'parentNode');
/** @type {(element: Element) => ShadowRoot | null} */
const openRoot = getter(Element.prototype, 'shadowRoot');
/** @type {(element: Element) => HTMLSlotElement | null} */
const elementSlot = getter(Element.prototype, 'assignedSlot');
/** @type {(form: HTMLFormElement) => HTMLFormControlsCollection} */
export const formElements = getter(HTMLFormElement.prototype, 'elements');

/**
 * The role and the ARIA attributes that a component has given itself through `ElementInternals`. See `components.js`.
 * @type {WeakMap<Element, Record<string, string>>}
 */
export const builtInAttributes = new WeakMap();

/** @type {(element: Element, name: string) => string | null} */
export const attribute = (element, name) =>
  Element.prototype.getAttribute.call(element, name) ?? builtInAttributes.get(element)?.[name] ?? null;
/** @type {(element: Element) => boolean} */
export const hasAttributes = (element) => Element.prototype.hasAttributes.call(element);
/** @type {(element: Element, selector: string) => boolean} */
export const isMatch = (element, selector) => Element.prototype.matches.call(element, selector);
/** @type {(element: Element, selector: string) => any} */
export const closestTo = (element, selector) => Element.prototype.closest.call(element, selector);
/** @type {(outer: Element, inner: Node) => boolean} Unlike `holds`, it stays within one tree. */
export const containsNode = (outer, inner) => Node.prototype.contains.call(outer, inner);
/** @type {(element: Element) => DOMRect} */
export const rectOf = (element) => Element.prototype.getBoundingClientRect.call(element);
/** @type {(element: Element, count: number) => boolean} Whether it holds more elements, without counting them all. */
export const exceeds = (element, count) =>
  Element.prototype.getElementsByTagName.call(element, '*').item(count) !== null;

/** @type {(text: string) => string} */
export const squeeze = (text) => text.replace(/\s+/g, ' ').trim();
/** Once a secret is about, no word is cut in two: the daemon could not tell that half of one is a secret. */
export const cuts = { wholeWords: false };

/** @param {string} text @param {number} most */
export function shorten(text, most) {
  if (text.length <= most) return text;
  const head = text.slice(0, most - 1);
  return `${(cuts.wholeWords ? head.replace(/[!-~]+$/, '') : head).trimEnd()}…`;
}

/** Why a call cannot do what it was asked. The daemon words it. */
export class Problem extends Error {
  /**
   * @param {string} reason
   * @param {string} [detail] Page text.
   * @param {string[]} [options]
   */
  constructor(reason, detail = '', options = []) {
    super(reason);
    this.detail = detail;
    this.options = options;
  }
}

/** Closed shadow roots, which the daemon finds and hands in. @type {WeakMap<Element, ShadowRoot>} */
export const closedRoots = new WeakMap();

/** @param {Element} element */
export const shadowOf = (element) => openRoot(element) ?? closedRoots.get(element) ?? null;

/** Elements that are no content, and whose words are not counted as hidden. */
export const UNDRAWN = new Set('script style template noscript head meta link title defs desc datalist rp'.split(' '));

/** Elements whose children are never drawn as page text. */
const OPAQUE = new Set(
  `script style template noscript head title desc metadata defs symbol mask clipPath pattern marker iframe frame object embed canvas video audio textarea
   select datalist input progress meter`.split(/\s+/),
);

/**
 * @param {Element} element
 * @returns {Node[]}
 */
export function flatChildren(element) {
  if (OPAQUE.has(tagOf(element))) return [];
  if (element instanceof HTMLSlotElement) {
    const assigned = element.assignedNodes();
    if (assigned.length) return assigned;
  }
  const children = [];
  for (let child = firstChild(shadowOf(element) ?? element); child; child = nextSibling(child)) children.push(child);
  return children;
}

/**
 * @param {Node} node
 * @returns {Element | null}
 */
export function flatParent(node) {
  const parent = parentNode(node);
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const closed = closedRoots.get(parent);
  if (closed) return [...closed.querySelectorAll('slot')].find((slot) => slot.assignedNodes().includes(node)) ?? parent;
  if (!openRoot(parent)) return parent;
  return (node instanceof Element ? elementSlot(node) : /** @type {Text} */ (node).assignedSlot) ?? parent;
}

/**
 * `element` and its ancestors, nearest first.
 * @param {Element | null} element
 * @returns {Generator<Element>}
 */
export function* lineage(element) {
  for (; element; element = flatParent(element)) yield element;
}

/** @type {(outer: Element, inner: Element | null) => boolean} */
export const holds = (outer, inner) => lineage(inner).some((element) => element === outer);

/**
 * @typedef {object} Visitor
 * @property {(element: Element) => Node[] | null} enter Returns the children to visit, or null to skip `leave` too.
 * @property {(node: Text, parent: Element) => void} [text]
 * @property {(element: Element) => void} [leave]
 */

/** One walk gives up after this long, so that no page can hang a command. */
const WALK_MS = 10_000;
/** A page with more elements cannot be walked in that time unless nearly all are hidden, so its walk gives up sooner. */
const HUGE_PAGE = 400_000;
const HUGE_WALK_MS = 2000;

const everyElement = document.getElementsByTagName('*');
export const pageSize = () => everyElement.length;

/**
 * Visits `root` and what is under it in reading order. It does not recurse, since a page can nest without limit.
 * @param {Element} root
 * @param {Visitor} visitor
 */
export function traverse(root, visitor) {
  const first = visitor.enter(root);
  const stack = first ? [{ element: root, children: first, next: 0 }] : [];
  let began = 0;
  for (let steps = 1; stack.length; steps++) {
    if (steps % 1024 === 0) {
      began ||= performance.now();
      const patience = pageSize() > HUGE_PAGE ? HUGE_WALK_MS : WALK_MS;
      if (performance.now() - began > patience) throw new Problem('too_large');
    }
    const top = stack[stack.length - 1];
    const node = top.children[top.next++];
    if (!node) {
      stack.pop();
      visitor.leave?.(top.element);
    } else if (node instanceof Text) {
      visitor.text?.(node, top.element);
    } else if (node instanceof Element) {
      const children = visitor.enter(node);
      if (children) stack.push({ element: node, children, next: 0 });
    }
  }
}

/**
 * What a pointer at this place in the viewport would land on.
 * @param {number} x
 * @param {number} y
 */
export function elementAt(x, y) {
  let hit = document.elementFromPoint(x, y);
  for (let inner; hit && (inner = shadowOf(hit)?.elementFromPoint(x, y)) && inner !== hit && holds(hit, inner);) {
    hit = inner;
  }
  return hit;
}

/** What has the keyboard's focus in this frame. */
export function focusedElement() {
  let focused = document.activeElement;
  for (let inner; focused && (inner = shadowOf(focused)?.activeElement);) focused = inner;
  return focused;
}

/** @type {(element: Element) => boolean} */
export const isFrame = (element) => ['iframe', 'frame', 'object', 'embed'].includes(tagOf(element));
