// What a frame has that may show a checkout: its fields, forms, frames and headings. The daemon judges them.

import { activity, changeCount } from './changes.js';
import { fieldOf, notePassword } from './describe.js';
import {
  UNDRAWN,
  attribute,
  closestTo,
  containsNode,
  exceeds,
  isMatch,
  lineage,
  rectOf,
  shorten,
  squeeze,
  tagOf,
} from './dom.js';
import { formOf } from './facts.js';
import { hiddenFrame } from './frames.js';
import { keyOf } from './keys.js';
import { currentRoots, matchesIn } from './queries.js';
import { renew } from './renew.js';
import { rewrittenAfter } from './rewrites.js';
import { Scene } from './scene.js';
import { Stamp } from './stamp.js';
import { hiddenBox } from './visibility.js';

const SOUGHT_FIELDS = 'select, input:not([type=hidden i], [type=checkbox i], [type=radio i], [type=submit i])';
const MOST_OF_A_KIND = 120;
const MOST_SIGN_HEADINGS = 15;
/** A cue is shorter than this, even if each of its characters is a text of its own. */
const TEXTS_AROUND_A_CHANGE = 40;
const LARGEST_REWRITE = 1000;
/** A look at no more elements than this takes less time than checking whether a kept look still holds. */
const QUICK_LOOK = 60;

let lastCue = { sought: '', count: 0, contentCount: -1, found: false };
/** @type {{subjects: string, signs: object, scene: Scene, stamp: Stamp} | null} */
let lastSigns = null;

/** @param {Node} node */
const isDrawnText = ({ parentElement: parent }) => !parent || !UNDRAWN.has(tagOf(parent));

/** @param {Node} root Its pieces of text, seen or not. */
function textsIn(root) {
  const pieces = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) if (isDrawnText(node)) pieces.push(node.nodeValue);
  return pieces;
}

/** @param {Element} element Its pieces of text, with those just before and after it. */
function textsAround(element) {
  const walker = document.createTreeWalker(Node.prototype.getRootNode.call(element), NodeFilter.SHOW_TEXT);
  /** @param {() => Node | null} step */
  const take = (step) => {
    walker.currentNode = element;
    const pieces = [];
    for (let node, count = 0; count < TEXTS_AROUND_A_CHANGE && (node = step());) {
      if (!isDrawnText(node)) continue;
      pieces.push(node.nodeValue);
      if (/\S/.test(node.nodeValue ?? '') && !containsNode(element, node)) count++;
    }
    return pieces;
  };
  return [...take(() => walker.previousNode()).reverse(), ...take(() => walker.nextNode())];
}

/**
 * @param {(Document | ShadowRoot)[]} roots
 * @param {string} cue The source of a regular expression.
 */
function hasCue(roots, cue) {
  const { count, contentCount } = activity;
  const sought = `${roots.map((root) => (root instanceof ShadowRoot ? keyOf(root.host) : 0))} ${cue}`;
  if (lastCue.sought === sought && lastCue.contentCount === contentCount) return lastCue.found;
  // Where there was no cue, one can only have come with a change.
  const rewritten = lastCue.sought === sought && !lastCue.found ? rewrittenAfter(lastCue.count) : null;
  // Reading a large element for each of several changes would take longer than reading the page once.
  const readsParts = rewritten?.every((element) => !exceeds(element, LARGEST_REWRITE));
  const texts = rewritten && readsParts ? rewritten.map(textsAround) : roots.map(textsIn);
  const pattern = new RegExp(cue, 'i');
  // The edge of an element may lie between two words or inside one, so both readings are tried.
  const found = texts.some((pieces) => [' ', ''].some((separator) => pattern.test(squeeze(pieces.join(separator)))));
  lastCue = { sought, count, contentCount, found };
  return found;
}

/** @param {Element} element How many pixels it lies above or below the viewport. */
function distanceFromViewport(element) {
  const { top, bottom, width, height } = rectOf(element);
  if (!width && !height) return Number.MAX_SAFE_INTEGER;
  return Math.max(0, top - innerHeight, -bottom);
}

/**
 * At most `most` of `elements`, in their order. Those nearest the viewport are preferred. The last few are always
 * kept, because a checkout's form follows its rows.
 * @template {Element} T
 * @param {T[]} elements
 * @param {number} most
 */
function nearestOf(elements, most) {
  if (elements.length <= most) return elements;
  const kept = new Set(elements.slice(-Math.ceil(most / 4)));
  const measured = elements.map((element) => ({ element, distance: distanceFromViewport(element) }));
  for (const { element } of measured.sort((a, b) => a.distance - b.distance)) {
    if (kept.size === most) break;
    kept.add(element);
  }
  return elements.filter((element) => kept.has(element));
}

/** @param {Element[]} headings The title, and the text of some of these. An `h1` goes before the others. */
function headingTexts(headings) {
  const main = nearestOf(
    headings.filter((heading) => isMatch(heading, 'h1')),
    5,
  );
  const others = nearestOf(
    headings.filter((heading) => !isMatch(heading, 'h1')),
    MOST_SIGN_HEADINGS - main.length,
  );
  const texts = [...main, ...others].map((heading) =>
    heading instanceof HTMLElement ? heading.innerText : heading.textContent,
  );
  return [document.title, ...texts].map((text) => shorten(squeeze(String(text)), 120)).filter(Boolean);
}

/** @param {Element} frame Whether it has the empty document that every frame has until its own arrives. */
function isEmptyFrame(frame) {
  const inner = frame instanceof HTMLIFrameElement ? frame.contentDocument : null;
  if (inner?.URL !== 'about:blank' || inner.body?.hasChildNodes() || inner.body?.shadowRoot) return false;
  return inner.documentElement?.outerHTML === '<html><head></head><body></body></html>';
}

/**
 * @param {string | null} cue The source of a regular expression to look for in the frame's text.
 * @param {string | null} drawn Chromium's counts of the page's styles and layouts, from just before this call.
 */
export function signs(cue, drawn) {
  changeCount();
  const roots = currentRoots();
  const has_cue = cue !== null && hasCue(roots, cue);
  /** @param {string} selector */
  const find = (selector) => matchesIn(roots, selector);
  /** @param {string} selector */
  const findDrawn = (selector) => find(selector).filter((element) => Element.prototype.checkVisibility.call(element));

  const headings = headingTexts(findDrawn('h1, h2, [role=heading]'));
  const fields = nearestOf(findDrawn(SOUGHT_FIELDS), MOST_OF_A_KIND);
  const forms = nearestOf(
    find('form').filter((form) => form instanceof HTMLFormElement),
    MOST_OF_A_KIND,
  );
  const frames = nearestOf(findDrawn('iframe'), MOST_OF_A_KIND);

  const subjects = [...fields, ...forms, ...frames].map(keyOf).join();
  if (!subjects) return { headings, has_cue, is_quick: true };
  // This is never kept, since a frame can be filled without any change to this document.
  const empty_frames = frames.filter(isEmptyFrame).map(keyOf);
  if (lastSigns?.subjects === subjects && drawn && areStillTrue(lastSigns, drawn))
    return { ...lastSigns.signs, headings, has_cue, empty_frames, is_quick: false };
  lastSigns = null;
  const scene = new Scene();
  const described = describeSigns(scene, fields, forms, frames);
  const is_quick = scene.size <= QUICK_LOOK;
  if (drawn && !is_quick) lastSigns = { subjects, signs: described, scene, stamp: new Stamp(scene, drawn) };
  return { ...described, headings, has_cue, empty_frames, is_quick };
}

/**
 * Whether nothing has changed but words, which are in no form, name no field and have moved nothing.
 * @param {{scene: Scene, stamp: Stamp}} kept
 * @param {string} drawn
 */
function areStillTrue({ scene, stamp }, drawn) {
  const changes = stamp.advance(drawn, true);
  if (!changes?.every(({ element, isText }) => isText && !closestTo(element, 'form'))) return false;
  // Other words move the rest of their line.
  /** @param {Element} element */
  const blockAround = (element) =>
    lineage(element).find((up) => !/^(inline|contents)/.test(scene.box(up).display)) ?? element;
  return (
    !changes.length ||
    renew(
      scene,
      changes.map(({ element, isText }) => ({ element: blockAround(element), isText })),
    )
  );
}

/**
 * @param {Scene} scene
 * @param {Element[]} fields
 * @param {HTMLFormElement[]} forms
 * @param {Element[]} frames
 */
function describeSigns(scene, fields, forms, frames) {
  const visibleFrames = frames.filter((frame) => !hiddenFrame(scene, scene.box(frame)));
  for (const field of fields) notePassword(scene.box(field));
  // Finding a field's label costs the most, and a component library hides an input in each of its selects.
  const visibleFields = fields.filter((field) => !hiddenBox(scene, scene.box(field)));
  return {
    fields: visibleFields.map((field) => fieldOf(scene, field)),
    forms: forms.map((form) => formOf(scene, form, null)),
    frames: visibleFrames.map((frame) => URL.parse(attribute(frame, 'src') ?? '', document.baseURI)?.href ?? ''),
    keys: visibleFrames.map(keyOf),
  };
}
