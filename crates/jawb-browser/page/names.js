// What a control is called: its visible words, or only where it has none, a name that nobody sees.

import { attribute, closestTo, flatChildren, isMatch, lineage, shorten, squeeze, tagOf, traverse } from './dom.js';
import { generatedText, wordsAtEnd } from './generated.js';
import { countMatches, labelFor, nativeLabelsOf } from './queries.js';
import { CHECKABLE, FIELDS } from './roles.js';
import { SPEAKS } from './sheets.js';
import { hiddenBox, hiddenValue, sightText } from './visibility.js';

/** @typedef {import('./box.js').Box} Box */
/** @typedef {import('./scene.js').Scene} Scene */

const LONGEST_UNSEEN = 80;
const NEIGHBOURING_FIELDS = 'input:not([type=hidden], [aria-hidden=true]), textarea, [role=combobox]';

/** @param {string} text "×" and "→" are icons, not words. */
const hasWords = (text) => /[\p{L}\p{N}]/u.test(text) && !/^[xX]$/.test(text);

/**
 * Marks text whose look changes what it means: "10^3" is not 103, and a price that is struck out is not the price.
 * @param {string} text
 * @param {Box} box
 * @param {string} before What it follows.
 */
export function markLook(text, box, before) {
  if (box.struck) return text.replace(/\S(.*\S)?/s, '~~$&~~');
  if (!/^\d/.test(text) || !/\d$/.test(before)) return text;
  const { verticalAlign, fontSize } = box.style;
  const raised =
    /^(super|top|text-top)$/.test(verticalAlign) ||
    (box.position !== 'static' && fontSize !== box.parent?.style.fontSize);
  return raised || /^su[pb]$/.test(box.tag) ? `${box.tag === 'sub' ? '_' : '^'}${text}` : text;
}

/** @param {Box} box Whether its edges part words. */
export const isBlock = (box) =>
  box.tag === 'br' ||
  !(/^(inline|contents|ruby.*)$/.test(box.display) || (box.tag !== 'math' && box.display.endsWith('math')));

/** @type {Record<string, string>} */
const MATH_SIGNS = { mfrac: '/', msup: '^', msub: '_', msubsup: '_^' };

/** @param {Box} box The sign for where it stands in a formula, as under the line of a fraction; or ''. */
export function mathSign({ element, parent }) {
  const signs = element instanceof MathMLElement && parent && MATH_SIGNS[parent.tag];
  return (signs && signs[[...parent.element.children].indexOf(element) - 1]) || '';
}

/** @param {Box} box Whether a picture that is too small to be content says something all the same: a tick or a rating. */
export function isSign({ scene, element, rect, parent }) {
  if (Math.min(rect.width, rect.height) < 10 || rect.height >= 40) return false;
  if (parent) scene.noteReading(parent.element);
  const words = parent?.element.textContent.trim() ?? '';
  // An icon that comes before words adorns them. One that follows a few is what they ask for, as after "Status".
  const isLast = !element.nextElementSibling && !element.nextSibling?.textContent?.trim();
  const alone = words
    ? isLast && words.length < 40 && !/^h\d$/.test(parent?.tag ?? '')
    : parent?.display === 'table-cell';
  return alone || rect.width >= 3 * rect.height;
}

/**
 * The words that a person can read in `root`.
 * @param {Scene} scene
 * @param {Element} root
 * @param {Element} [except] The field that `root` labels.
 * @param {number} [most] Stop once there are this many characters.
 */
export function visibleText(scene, root, except, most = 2000) {
  scene.noteReading(root);
  let text = '';
  let lengthOfWords = 0;
  traverse(root, {
    enter(element) {
      if (element === except || lengthOfWords > most) return null;
      const box = scene.box(element);
      if (box.hidden) return null;
      if (isBlock(box)) text += ' ';
      text += wordsAtEnd(scene, box, '::before');
      return flatChildren(element);
    },
    text(node, parent) {
      if (lengthOfWords > most) return;
      if (!/\S/.test(node.data)) {
        text += ' ';
        return;
      }
      const sighting = sightText(scene, node, scene.box(parent));
      if (sighting.hidden) return;
      text += markLook(sighting.text, scene.box(parent), text.slice(-1));
      lengthOfWords += sighting.text.trim().length;
    },
    leave(element) {
      text += wordsAtEnd(scene, scene.box(element), '::after');
      if (isBlock(scene.box(element))) text += ' ';
    },
  });
  return squeeze(text);
}

/** @param {Element} label */
const isEmptyLabel = (label) =>
  !label.firstElementChild && !label.textContent.trim() && !attribute(label, 'aria-label');

/**
 * The elements that name `element` from outside it.
 * @param {Element} element
 * @returns {Element[]}
 */
export function labelsOf(element) {
  const ids = attribute(element, 'aria-labelledby')?.trim();
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const named = ids ? ids.split(/\s+/).flatMap((id) => root.getElementById(id) ?? []) : [];
  const labelable = /^(input|select|textarea|button|progress|meter)$/.test(tagOf(element));
  const labels = labelable ? nativeLabelsOf(element) : [];
  // A field that is labelled by an empty element takes its name from its `label` after all.
  if (named.length && !(labels.length && named.every(isEmptyLabel))) return named;
  if (!labelable) return labelsOfComponent(element);
  if (labels.length || !(root instanceof ShadowRoot)) return labels;
  // A label cannot reach into a shadow root, so it names the component whose only field this is.
  return isMatch(element, 'input, select, textarea') && root.querySelectorAll('input, select, textarea').length === 1
    ? labelsOfComponent(root.host)
    : [];
}

/** @param {Element} element The labels of a custom element that takes part in forms. Only its own script can list them. */
function labelsOfComponent(element) {
  if (!tagOf(element).includes('-')) return [];
  return [...new Set([closestTo(element, 'label'), labelFor(element)])]
    .filter((label) => label instanceof HTMLLabelElement)
    .filter((label) => label.control === element);
}

/**
 * What a screen reader would make of the content of `root`.
 * @param {Scene} scene
 * @param {Element} root
 */
function spokenContent(scene, root) {
  scene.noteReading(root);
  let text = '';
  const undisplayed = scene.box(root).hidden === 'not_displayed';
  traverse(root, {
    enter(element) {
      if (text.length > 4 * LONGEST_UNSEEN) return null;
      const box = scene.box(element);
      if (
        element !== root &&
        ((box.display === 'none' && !undisplayed) || attribute(element, 'aria-hidden') === 'true')
      )
        return null;
      const own = element === root ? '' : attribute(element, 'aria-label') || attribute(element, 'alt');
      const isButton = element !== root && isMatch(element, 'input:is([type=button], [type=submit])');
      const name =
        own ||
        (isButton ? attribute(element, 'value') : box.tag === 'svg' && element.querySelector('title')?.textContent);
      const children = flatChildren(element);
      text += ` ${name || (children.length ? '' : (attribute(element, 'title') ?? ''))}`;
      return name ? null : children;
    },
    text(node) {
      text += node.data;
    },
  });
  return squeeze(text);
}

/**
 * The names of `element` that a person may not see, in the order of the accessible-name rules.
 * @param {Scene} scene
 * @param {Element} element
 * @param {string} role
 */
export function unseenNames(scene, element, role) {
  const fromContent = !FIELDS.has(role) && !role.endsWith('dialog');
  const outside = labelsOf(element)
    .map((label) => attribute(label, 'aria-label') ?? spokenContent(scene, label))
    .join(' ');
  const own = attribute(element, 'aria-label');
  const names = [
    ...(attribute(element, 'aria-labelledby') ? [outside, own] : [own, outside]),
    attribute(element, 'alt'),
    element instanceof HTMLInputElement && role === 'button' && element.type !== 'file' ? element.value : '',
    fromContent ? spokenContent(scene, element) : '',
    attribute(element, 'title'),
    attribute(element, 'placeholder') ?? attribute(element, 'aria-placeholder'),
  ];
  return names.map((name) => squeeze(name ?? '')).filter(Boolean);
}

/** @param {Scene} scene @param {Element} element The visible words of its labels. */
function labelledName(scene, element) {
  // A select may be "labelled" by the part of it that shows its value.
  const isChooser = attribute(element, 'role') === 'combobox';
  const labels = labelsOf(element).filter((label) => !isChooser || !element.contains(label));
  const words = squeeze(labels.map((label) => visibleText(scene, label, element)).join(' '));
  // A label around a whole select has its choices too, and its `aria-label` tells which of those words are the name.
  const declared =
    isChooser && labels.some((label) => label.contains(element)) ? squeeze(attribute(element, 'aria-label') ?? '') : '';
  if (declared && words.includes(declared)) return declared;
  // The parts of one field share its label, and each adds a word of its own, such as "month".
  const own = words && labels.includes(element) ? squeeze(attribute(element, 'aria-label') ?? '') : '';
  return own && !words.includes(own) ? `${shorten(own, 40)} ${words}` : words;
}

/**
 * The label of a hidden field that only carries the value of the widget after it.
 * @param {Scene} scene
 * @param {Element | null} twin
 */
function labelOfTwin(scene, twin) {
  if (!twin?.id || !isMatch(twin, 'select, input, textarea') || !hiddenBox(scene, scene.box(twin))) return null;
  return isMatch(twin, '[type=checkbox], [type=radio], [type=file]') ? null : labelFor(twin);
}

/**
 * The words of a `label` that a person takes for that of `element`, though it names nothing or names a hidden twin.
 * @param {Scene} scene
 * @param {Element} element
 * @param {string} role
 */
function neighbouringName(scene, element, role) {
  const isBox = CHECKABLE.has(role);
  if (!(isBox || FIELDS.has(role)) || attribute(element, 'aria-label')) return '';
  // The label before a select is the select's, and not that of a list inside it.
  if (role === 'listbox' && closestTo(element, '[role=combobox]')) return '';
  /** @param {Element | null} label */
  const isSpare = (label) =>
    label instanceof HTMLLabelElement &&
    (!label.control || (role === 'combobox' && hiddenBox(scene, scene.box(label.control))));
  // Browsers ignore a label that is for anything but a native field, though its meaning is plain.
  const own = labelFor(element);
  if (own && isSpare(own)) return visibleText(scene, own, element, 200);
  for (const up of lineage(element).take(isBox ? 2 : 7)) {
    if (up !== element && countMatches(up, NEIGHBOURING_FIELDS) > 2) break;
    // A chooser with a title of its own leaves the label to the text field beside it.
    if (role === 'listbox' && attribute(element, 'title') && up.querySelector('input:not([type=hidden])')) break;
    const neighbour = isBox ? up.nextElementSibling : up.previousElementSibling;
    const label = (!isBox && labelOfTwin(scene, neighbour)) || (isSpare(neighbour) && neighbour);
    if (label) return visibleText(scene, label, element, 200);
    if (
      neighbour &&
      /\S/.test(neighbour.textContent) &&
      !(isBox || scene.rect(neighbour).top >= scene.rect(element).top - 24)
    )
      break;
  }
  return '';
}

/**
 * The words that a person sees on a control, or for a field beside it.
 * @param {Scene} scene
 * @param {Element} element
 * @param {string} role
 */
function seenName(scene, element, role) {
  const box = scene.box(element);
  const beside = () => labelledName(scene, element) || neighbouringName(scene, element, role);
  /** @param {string} text */
  const drawn = (text) => (text && !hiddenBox(scene, box) && !hiddenValue(scene, box) ? squeeze(text) : '');
  if (element instanceof HTMLOptionElement) return squeeze(element.label);
  // A placeholder is as often an example as a name, so an `aria-label` goes before it.
  const isNamed = hasWords(attribute(element, 'aria-label') ?? '');
  if (FIELDS.has(role)) return beside() || (isNamed ? '' : drawn(attribute(element, 'placeholder') ?? ''));
  if (element instanceof HTMLInputElement) {
    if (CHECKABLE.has(element.type) || element.type === 'file' || element.type === 'image') return beside();
    const standard = element.type === 'submit' ? 'Submit' : element.type === 'reset' ? 'Reset' : '';
    return drawn(attribute(element, 'value') ?? '') || beside() || drawn(element.hasAttribute('value') ? '' : standard);
  }
  if (role.endsWith('dialog') || role === 'progressbar' || role === 'meter') return beside();
  // The items under a menu's or a tree's item are listed by themselves.
  const nested = /^(menu|tree)item$/.test(role) ? element.querySelector('[role=menu], [role=group], ul') : null;
  const own = visibleText(scene, element, nested ?? undefined);
  if (hasWords(own)) return own;
  const generated = box.hidden ? '' : SPEAKS.test(own) ? own : drawn(generatedText(scene, box, own));
  return beside() || generated || own;
}

/**
 * The label that the agent is shown, and whether a person sees it.
 * @param {Scene} scene
 * @param {Element} element
 * @param {string} role
 * @param {Element | null} [shell] The box that is drawn for it. The words in that of a checkbox name it too.
 * @returns {{label: string, seen: boolean}}
 */
export function nameOf(scene, element, role, shell = null) {
  const isUnnamedBox = CHECKABLE.has(role) && !attribute(element, 'aria-label');
  const seen = seenName(scene, element, role) || (shell && isUnnamedBox ? visibleText(scene, shell, element, 200) : '');
  const item = !seen && isUnnamedBox && closestTo(element, '[role=treeitem]');
  if (item && item !== element) return nameOf(scene, item, 'treeitem');
  const unseen = hasWords(seen) ? undefined : unseenNames(scene, element, role).find(hasWords);
  return unseen ? { label: shorten(unseen, LONGEST_UNSEEN), seen: false } : { label: seen, seen: true };
}
