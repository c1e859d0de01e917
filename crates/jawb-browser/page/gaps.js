// Remembers where a walk skips some of an element's children, so that it does not join the text on both sides.

import { flatParent, nextSibling, previousSibling } from './dom.js';

export class Gaps {
  /** Each child whose previous sibling is skipped. @type {Set<Node>} */
  #childrenAfter = new Set();
  /** Each element whose last child is skipped. @type {Set<Node | null>} */
  #parentsOfLast = new Set();

  /** @param {Node[]} children Those of an element's children that the walk visits, in their order. */
  note(children) {
    for (const [place, child] of children.entries()) {
      if (previousSibling(child) !== (children[place - 1] ?? null)) this.#childrenAfter.add(child);
    }
    const last = children.at(-1);
    if (last && nextSibling(last)) this.#parentsOfLast.add(flatParent(last));
  }

  /** @param {Node} node */
  hasOneBefore(node) {
    return this.#childrenAfter.has(node);
  }

  /** @param {Element} element */
  hasOneAtEndOf(element) {
    return this.#parentsOfLast.has(element);
  }
}
