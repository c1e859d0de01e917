// Finds a widget that may scroll itself on wheel events, and watches what the wheel does to it.

import { atRest, nextFrame } from './changes.js';
import { attribute, elementAt, holds, isFrame, lineage, rectOf, tagOf } from './dom.js';
import { centre, overlap, spans, viewportRect } from './geometry.js';
import {
  clientArea,
  hiddenExtent,
  isInnerScroller,
  isSideways,
  nativeScroller,
  pageScroller,
  scrollOrigin,
} from './scroll.js';

/** Anything smaller that clips its content is a cell or a label. */
const SMALLEST_WIDGET = 48;
/** A widget may begin to move this long after the wheel, and may glide for as long again. */
const WHEEL_MS = 300;
const LEAP_PIXELS = 1e6;

/** The visible part of the widget that is being scrolled. @type {import('./geometry.js').Rect} */
let wheelArea;
/** What `watchWheel` saw. */
let beforeWheel = { shown: '', offsets: () => '', firstOffsets: '' };
/** @type {Event | undefined} */
let lastWheelEvent;

/** @param {Element} element */
const drawsItself = (element) => tagOf(element) === 'canvas' || isFrame(element);

/** @param {Element} element */
function mayScrollItself(element) {
  if (element === document.body || element === document.documentElement) return false;
  const clips = /hidden|clip/.test(getComputedStyle(element).overflow);
  return (clips || drawsItself(element)) && spans(rectOf(element), SMALLEST_WIDGET);
}

/** @param {Element} element The part of it that the viewport and the boxes around it leave to be seen. */
function unclippedPart(element) {
  const clipping = lineage(element).filter(
    (up) => up !== document.body && up !== document.documentElement && getComputedStyle(up).overflow !== 'visible',
  );
  return [element, ...clipping].map(rectOf).reduce(overlap, viewportRect());
}

/**
 * The widget around `element` that may scroll itself, unless a native scroller is nearer.
 * @param {Element | null} element
 * @param {boolean} sideways
 */
function wheelWidgetAround(element, sideways) {
  const nearest = lineage(element).find((up) => isInnerScroller(up, sideways) || mayScrollItself(up));
  return nearest && !isInnerScroller(nearest, sideways) ? nearest : undefined;
}

/**
 * The element to turn the wheel over, or nothing if a native scroller should move.
 * @param {Element | null} target
 * @param {boolean} sideways
 */
function wheelWidget(target, sideways) {
  const native = nativeScroller(target, sideways);
  const room = hiddenExtent(native, sideways);
  if (target) return wheelWidgetAround(scrollOrigin(target), sideways) ?? (room > 1 ? undefined : target);
  const middle = elementAt(innerWidth / 2, innerHeight / 2);
  // A page that overflows only by its margins is not what the caller wants to scroll.
  const isMeant = native === pageScroller() ? room > SMALLEST_WIDGET : holds(native, middle);
  if (isMeant) return undefined;
  return wheelWidgetAround(middle, sideways) ?? (room > 1 ? undefined : document.documentElement);
}

/**
 * Where to turn the wheel in order to scroll `target`, or null if a native scroller should move.
 * @param {Element | null} target
 * @param {string} direction
 */
export async function wheelSpot(target, direction) {
  const widget = wheelWidget(target, isSideways(direction));
  if (!widget) return null;
  const isPage = widget === document.documentElement;
  if (!isPage && !spans(unclippedPart(widget), SMALLEST_WIDGET)) {
    (target ?? widget).scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
    await nextFrame();
  }
  wheelArea = isPage ? viewportRect() : unclippedPart(widget);
  const [x, y] = centre(wheelArea);
  const hit = elementAt(x, y);
  // A widget may lay a sibling over its canvas to take the pointer.
  if (!hit || !spans(wheelArea, 1) || !holds(widget.parentElement ?? widget, hit)) return null;
  const width = wheelArea.right - wheelArea.left;
  const height = wheelArea.bottom - wheelArea.top;
  const parts = [widget, hit, ...widget.querySelectorAll('canvas')];
  const opaque = parts.some((part) => drawsItself(part) && clientArea(part) > (width * height) / 2);
  return { x, y, width, height, opaque };
}

/** What lies at several places in the widget. The edges are left out, because a scrollbar may fade in there. */
function shownInWheelArea() {
  const { left, top, right, bottom } = wheelArea;
  const shares = [0.15, 0.3, 0.5, 0.7, 0.85];
  const hits = shares.flatMap((across) =>
    shares.map((down) => elementAt(left + (right - left) * across, top + (bottom - top) * down)),
  );
  // A widget may draw the same rows again as new elements, so each is known by its content.
  /** @param {Element} hit */
  const contentOf = (hit) => [hit.textContent.slice(0, 100), attribute(hit, 'src'), hit.scrollTop, hit.scrollLeft];
  return JSON.stringify(hits.map((hit) => hit && [rectOf(hit), contentOf(hit)]));
}

/** @param {Event} event */
const noteWheel = (event) => void (lastWheelEvent = event);

/**
 * Some widgets move a few lines for a real notch however long it is, and would take minutes to reach their end. Only an
 * event that a script makes can stand for many notches.
 * @param {number} deltaY
 */
function sendLeap(deltaY) {
  const [clientX, clientY] = centre(wheelArea);
  const leap = { clientX, clientY, deltaY, wheelDeltaY: -deltaY, bubbles: true, cancelable: true, composed: true };
  elementAt(clientX, clientY)?.dispatchEvent(new WheelEvent('wheel', leap));
}

/** @param {string} direction Notes what the widget shows, just before the daemon turns the wheel that way. */
export function watchWheel(direction) {
  const inner = lineage(elementAt(...centre(wheelArea))).filter(
    (up) => isInnerScroller(up, true) || isInnerScroller(up, false),
  );
  const scrollers = [pageScroller(), ...inner];
  const offsets = () => scrollers.map(({ scrollLeft, scrollTop }) => [scrollLeft, scrollTop]).join();
  beforeWheel = { shown: shownInWheelArea(), offsets, firstOffsets: offsets() };
  if (direction === 'top' || direction === 'bottom') sendLeap(direction === 'top' ? -LEAP_PIXELS : LEAP_PIXELS);
  lastWheelEvent = undefined;
  addEventListener('wheel', noteWheel, { capture: true, passive: true, once: true });
}

/** What the wheel has done since `watchWheel`, once the widget is still. */
export async function wheelOutcome() {
  const hasScrolledNatively = () => beforeWheel.offsets() !== beforeWheel.firstOffsets;
  const giveUp = performance.now() + WHEEL_MS;
  do await nextFrame();
  while (performance.now() < giveUp && !hasScrolledNatively() && shownInWheelArea() === beforeWheel.shown);
  for (let shown = ''; performance.now() < giveUp + WHEEL_MS && shown !== shownInWheelArea();) {
    shown = shownInWheelArea();
    await atRest(2);
  }
  const isTaken = lastWheelEvent?.defaultPrevented;
  if (hasScrolledNatively()) return isTaken ? 'moved' : 'native';
  if (shownInWheelArea() !== beforeWheel.shown) return 'moved';
  return isTaken ? 'taken' : 'ignored';
}
