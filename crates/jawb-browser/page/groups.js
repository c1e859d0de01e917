// The name of the group or the dialog that a control belongs to.

import { attribute, shorten } from './dom.js';
import { nameOf, visibleText } from './names.js';

/** @typedef {import('./box.js').Box} Box */

/** The name is repeated on the line of each control, so it is kept short. */
const LONGEST_GROUP_NAME = 60;

/** @param {Box} box */
export const isControlGroup = ({ element, tag }) =>
  tag === 'fieldset' ||
  tag === 'dialog' ||
  /^(group|radiogroup|(alert)?dialog)$/.test(attribute(element, 'role') ?? '');

/** @param {Box} box The name that a person sees, or else one that nobody sees. */
function groupName({ scene, element, tag }) {
  // Like a dialog, a group is never named by all of its content.
  const named = nameOf(scene, element, 'dialog');
  if (named.seen && named.label) return named.label;
  const isDialog = tag === 'dialog' || attribute(element, 'role')?.endsWith('dialog');
  const title = element.querySelector(isDialog ? 'h1, h2, h3, h4, h5, h6, [role=heading]' : ':scope > legend');
  if (isDialog) return named.label || (title ? visibleText(scene, title, undefined, 200) : '');
  if (!title || scene.box(title).hidden === 'not_displayed') return named.label;
  const legend = nameOf(scene, title, 'heading');
  return legend.seen ? legend.label || named.label : named.label || legend.label;
}

/** A group that a walk is in. It is named only once a control asks. */
export class ControlGroup {
  /** @type {string | undefined} */
  #name;

  /**
   * @param {Box} box
   * @param {ControlGroup | null} outer
   */
  constructor(box, outer) {
    this.box = box;
    this.outer = outer;
  }

  /**
   * The name of the innermost group that says more than a control's own label, or ''.
   * @param {string} label
   */
  nameFor(label) {
    for (let /** @type {ControlGroup | null} */ group = this; group; group = group.outer) {
      group.#name ??= group.#findName();
      if (group.#name && !label.includes(group.#name)) return shorten(group.#name, LONGEST_GROUP_NAME);
    }
    return '';
  }

  /** The name serves the whole group, and not only the section that asks first. */
  #findName() {
    const { scene } = this.box;
    const { reader } = scene;
    scene.reader = this.box;
    const name = groupName(this.box);
    scene.reader = reader;
    return name;
  }
}
