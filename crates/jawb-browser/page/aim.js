// Finds the place at which a pointer reaches an element.

import { activity, nextFrame } from './changes.js';
import { shownRole, surfaceOf } from './describe.js';
import {
  Problem,
  elementAt,
  exceeds,
  flatChildren,
  holds,
  isFrame,
  isMatch,
  lineage,
  rectOf,
  shorten,
  squeeze,
  tagOf,
} from './dom.js';
import { centre, clamp, encloses, overlap, spans, viewportRect } from './geometry.js';
import { labelsOf, visibleText } from './names.js';
import { rangesOfWords, scrollToRange } from './phrase.js';
import { CONTROLS, isDisabled, roleOf } from './roles.js';
import { Scene } from './scene.js';
import { CHOOSER_INPUT, shellOf } from './widgets.js';

/** @typedef {{x: number, y: number, hit: Element}} Spot */

/** Places to try in a box, as fractions of it. */
const PLACES = [
  [0.5, 0.5],
  [0.2, 0.5],
  [0.8, 0.5],
  [0.5, 0.2],
  [0.5, 0.8],
  [0.05, 0.1],
  [0.95, 0.1],
  [0.05, 0.9],
  [0.95, 0.9],
];

/**
 * Whether a press on `hit` is a press on `element`.
 * @param {Element} element
 * @param {Element | null} hit
 * @returns {hit is Element}
 */
export function reaches(element, hit) {
  if (!hit || (isFrame(hit) && hit !== element)) return false;
  // A card's link is often stretched over the card's words.
  const card =
    hit instanceof HTMLAnchorElement && hit.href && hit.offsetParent !== document.body ? hit.offsetParent : null;
  if (card && holds(card, element) && !CONTROLS.has(roleOf(element)) && !isFrame(element)) return true;
  if (holds(element, hit)) return true;
  const shell = shellOf(new Scene(), element);
  if (shell && holds(shell, hit)) return true;
  return labelsOf(element).some((label) => label instanceof HTMLLabelElement && holds(label, hit));
}

/** @type {(element: Element, part: Element) => boolean} Whether `part` has all of its words, as the link in a tab has. */
const isAllOf = (element, part) =>
  /\S/.test(part.textContent) && !exceeds(element, 8) && squeeze(part.textContent) === squeeze(element.textContent);

/** What the pointer is dragging. A place under it counts as free. */
export const carried = { element: /** @type {Element | null} */ (null) };

/** @param {number} x @param {number} y @param {Element} target */
function elementUnder(x, y, target) {
  const hit = elementAt(x, y);
  return carried.element && holds(carried.element, hit) ? target : hit;
}

/**
 * The place in a select's shell where its input begins. The middle may be a chip's cross, and the end may clear it.
 * @param {Element} input
 * @param {Element} shell
 */
function spotAtInput(input, shell) {
  const [own, outer] = [rectOf(input), rectOf(shell)];
  const x = clamp(own.left + 2, outer.left + 8, Math.max(outer.left + 8, outer.right - 40));
  const [, y] = centre(
    own.height >= 8 && encloses(outer, { ...outer.toJSON(), top: own.top, bottom: own.bottom }, 0) ? own : outer,
  );
  const hit = elementAt(x, y);
  return reaches(input, hit) ? { x, y, hit } : null;
}

/** @param {Element} surface Its own boxes, and those of the start of its content. */
function rectsToTry(surface) {
  const content = new Range();
  content.selectNodeContents(surface);
  return [...surface.getClientRects(), ...[...content.getClientRects()].slice(0, 3)];
}

/**
 * The first place on `surface` that reaches `element`, by preference not through a control inside it.
 * @param {Element} element
 * @param {Element} surface
 * @param {Range[] | null} words If given, the place is on these.
 * @returns {{spot?: Spot, cover?: Element}}
 */
function findSpot(element, surface, words) {
  const atInput = surface !== element && isMatch(element, CHOOSER_INPUT) && spotAtInput(element, surface);
  if (atInput) return { spot: atInput };
  const rects = words ? words.flatMap((range) => [...range.getClientRects()]) : rectsToTry(surface);
  let [inner, cover] = /** @type {[Spot?, Element?]} */ ([]);
  for (const rect of rects
    .map((each) => overlap(each, viewportRect()))
    .filter((each) => spans(each, 1))
    .slice(0, 6)) {
    for (const [across, down] of PLACES) {
      const [x, y] = [rect.left + (rect.right - rect.left) * across, rect.top + (rect.bottom - rect.top) * down];
      const hit = elementUnder(x, y, element);
      if (!reaches(element, hit)) cover ??= hit ?? undefined;
      else if (
        (lineage(hit).find((up) => up === element || up === surface || CONTROLS.has(roleOf(up))) ?? element) === element
      )
        return { spot: { x, y, hit } };
      else if (
        hit === surface ||
        isAllOf(element, hit) ||
        !lineage(hit).some((up) => holds(surface, up) && CONTROLS.has(roleOf(up)))
      )
        return { spot: { x, y, hit } };
      else inner ??= { x, y, hit };
    }
  }
  return { spot: inner, cover };
}

/**
 * Words for what lies over a target.
 * @param {Element} cover
 */
function nameCover(cover) {
  const scene = new Scene();
  const layer = lineage(cover).find((up) => /fixed|absolute|sticky/.test(scene.box(up).position)) ?? cover;
  return shorten(visibleText(scene, layer, undefined, 100), 100) || `<${tagOf(layer)}>`;
}

/**
 * Fails unless a person could see and use `element`, and returns what they would press.
 * @param {Element} element
 * @param {boolean} enabled Whether it must be enabled.
 * @param {Scene} [scene]
 */
export function usable(element, enabled, scene = new Scene()) {
  const { surface, hidden } = surfaceOf(scene, element);
  if (hidden && hidden !== 'covered') throw new Problem('hidden', hidden);
  if (enabled && isDisabled(element)) throw new Problem('disabled');
  return surface;
}

/** @param {Element} element Whether it may be on the move: it is animated, or scripts are busy with the page. */
const mayMove = (element) =>
  performance.now() - activity.lastMs < 50 ||
  document.getAnimations().some(({ effect, playState }) => {
    return (
      playState === 'running' && effect instanceof KeyframeEffect && effect.target && holds(effect.target, element)
    );
  });

/**
 * Scrolls to `element` and returns a place where the pointer reaches it.
 * @param {Element} element
 * @param {boolean} enabled
 * @param {ScrollLogicalPosition | null} force Scroll to it even if this frame already shows it.
 * @param {string | null} text The words that it was found by. If it has others too, the place is on these.
 */
export async function aimAt(element, enabled, force, text) {
  let scrolled = false;
  /** @param {Element} target @param {ScrollLogicalPosition} block */
  const bring = (target, block) => {
    const before = rectOf(target);
    target.scrollIntoView({ block, inline: block === 'center' ? 'nearest' : block, behavior: 'instant' });
    scrolled ||= rectOf(target).top !== before.top || rectOf(target).left !== before.left;
  };
  let scene = new Scene();
  // Something that fades in when it is scrolled to is usable once it has.
  if (surfaceOf(scene, element).hidden === 'transparent') {
    bring(element, 'nearest');
    scene = new Scene();
  }
  const surface = usable(element, enabled, scene);
  const words =
    text !== null && surface === element && !CONTROLS.has(roleOf(element)) ? rangesOfWords(element, text) : null;
  if (force) bring(surface, force);
  let { spot, cover } = findSpot(element, surface, words);
  if (!spot && words) {
    scrollToRange(words[0], element);
    scrolled = true;
    ({ spot, cover } = findSpot(element, surface, words));
  }
  // A sticky header or footer may lie over one edge of the viewport, and not the other.
  for (const block of /** @type {const} */ (['center', 'end', 'start'])) {
    if (spot) break;
    bring(surface, block);
    ({ spot, cover } = findSpot(element, surface, words));
  }
  // Or there may be one of each, with a gap between them.
  for (let tenth = 1; tenth < 10 && !spot && cover && !new Scene().overlay; tenth++) {
    const scroller =
      lineage(surface)
        .drop(1)
        .find((up) => up.scrollTop > 0) ?? document.scrollingElement;
    scroller?.scrollBy({
      top: centre(words?.[0].getBoundingClientRect() ?? rectOf(surface))[1] - (innerHeight * tenth) / 10,
      behavior: 'instant',
    });
    spot = findSpot(element, surface, words).spot;
    scrolled = true;
  }
  if (!spot)
    throw cover && !holds(cover, element) ? new Problem('covered', nameCover(cover)) : new Problem('unreachable');
  if (scrolled || mayMove(surface)) {
    const before = centre(rectOf(surface));
    await nextFrame();
    const now = centre(rectOf(surface));
    if (Math.hypot(now[0] - before[0], now[1] - before[1]) > 0.5) throw new Problem('moving');
    const hit = elementUnder(spot.x, spot.y, element);
    if (!reaches(element, hit)) throw hit ? new Problem('covered', nameCover(hit)) : new Problem('moving');
    spot.hit = hit;
  }
  return { ...spot, scrolled };
}

/** @param {Element} owner What takes a place inside the frame that it holds to the same place in this one. */
export function frameMatrix(owner) {
  const { offsetWidth, offsetHeight, clientLeft, clientTop } = /** @type {HTMLElement} */ (owner);
  const { paddingLeft, paddingTop } = getComputedStyle(owner);
  let matrix = new DOMMatrix();
  for (const up of lineage(owner)) {
    const { transform, scale, rotate, zoom } = getComputedStyle(up);
    const [across = 1, down = across] = scale === 'none' ? [] : scale.split(' ').map(Number);
    const own = new DOMMatrix()
      .rotate(parseFloat(rotate) || 0)
      .scale(across, down)
      .scale(Number(zoom) || 1);
    matrix = own.multiply(new DOMMatrix(transform === 'none' ? undefined : transform)).multiply(matrix);
  }
  // A transform keeps a box's middle in the middle of its bounds, so only its linear part is needed.
  return new DOMMatrix([matrix.a, matrix.b, matrix.c, matrix.d, ...centre(rectOf(owner))]).translate(
    clientLeft + parseFloat(paddingLeft) - offsetWidth / 2,
    clientTop + parseFloat(paddingTop) - offsetHeight / 2,
  );
}

/**
 * Where a place inside the frame that `owner` holds lies in this one. It fails if something is in the way.
 * @param {Element} owner
 * @param {number} x
 * @param {number} y
 */
export function throughFrame(owner, x, y) {
  usable(owner, false);
  const place = frameMatrix(owner).transformPoint({ x, y });
  const hit = elementAt(place.x, place.y);
  if (hit !== owner)
    throw hit && !holds(hit, owner) ? new Problem('covered', nameCover(hit)) : new Problem('unreachable');
  return place;
}

/**
 * The innermost element in `owner` that holds all of `text`, or the control around that.
 * @param {Element} owner
 * @param {string} text
 */
export function narrow(owner, text) {
  const scene = new Scene();
  const wanted = squeeze(text).toLowerCase();
  /** @param {Node} node @returns {node is Element} */
  const has = (node) =>
    node instanceof Element && visibleText(scene, node, undefined, 1e5).toLowerCase().includes(wanted);
  for (let inner; (inner = flatChildren(owner).find(has));) owner = inner;
  return (
    lineage(owner)
      .take(6)
      .find((up) => CONTROLS.has(shownRole(scene, up))) ?? owner
  );
}
