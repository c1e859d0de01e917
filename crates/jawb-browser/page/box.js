// What an element inherits from its ancestors on the way to the screen: opacity, filters, clips and scrollers.

import { cutOfContent, showsOnlySummary, summaryOf } from './details.js';
import { isMatch, shadowOf, tagOf } from './dom.js';
import {
  NOWHERE,
  clipBounds,
  clipPathBounds,
  grown,
  overlap,
  pixels,
  rectAt,
  referenceBox,
  spans,
  viewportRect,
} from './geometry.js';
import { inScreenOrder } from './order.js';
import { Unscaled, innerViewport, turnsOver } from './shape.js';
import { clipVeil, maskOpacity, maskVeil } from './veils.js';

/** @typedef {import('./geometry.js').Rect} Rect */

/**
 * Things that scroll together.
 * @typedef {object} Plane
 * @property {Rect} port Where it shows, in the plane around it.
 * @property {Rect} extent All that scrolling can bring into the port.
 * @property {Plane | null} outer
 * @property {boolean} pinned Whether it is fixed to the viewport.
 */

/** Where content can ever be seen. @typedef {{clip: Rect, plane: Plane}} Space */

/** Less opaque than this, nothing can be read. */
export const FAINTEST = 0.08;

/** Elements that have been seen to fade in when they are scrolled to. @type {WeakSet<Element>} */
export const revealed = new WeakSet();

/** @param {Animation} animation Whether it will have made its element opaque within a few seconds. */
export function risesSoon({ effect, playState, currentTime, playbackRate }) {
  if (!(effect instanceof KeyframeEffect) || playState !== 'running') return false;
  const left = (Number(effect.getComputedTiming().endTime) - Number(currentTime)) / playbackRate;
  return left >= 0 && left < 3000 && Number(effect.getKeyframes().findLast(({ opacity }) => opacity)?.opacity) > 0.5;
}

/** @param {string} overflow */
export const scrolls = (overflow) => overflow === 'auto' || overflow === 'scroll';

/**
 * The part of a scroller's content that scrolling can reach.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {Rect} port
 * @param {boolean} across Whether a person can scroll it sideways.
 * @param {boolean} down
 * @returns {Rect}
 */
function scrollExtent(element, style, port, across, down) {
  const { scrollLeft, scrollTop, scrollWidth, scrollHeight, clientWidth, clientHeight } = element;
  const flow = style.display.endsWith('flex') ? style.flexDirection : '';
  const fromRight = (style.direction === 'rtl') !== (flow === 'row-reverse') || style.writingMode.endsWith('rl');
  const spareX = across ? Math.max(0, scrollWidth - clientWidth) : 0;
  const spareY = down ? Math.max(0, scrollHeight - clientHeight) : 0;
  const left = port.left - (across ? scrollLeft : 0) - (fromRight ? spareX : 0);
  const top = port.top - (down ? scrollTop : 0) - (flow === 'column-reverse' ? spareY : 0);
  return rectAt(left, top, port.right - port.left + spareX, port.bottom - port.top + spareY);
}

/** @param {string} mask @param {Element} element Whether it names an SVG mask that lets nothing through. */
function masksAll(mask, element) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const named = root.getElementById(/^url\("#(.*)"\)$/.exec(mask)?.[1] ?? '');
  /** @param {Element} part */
  const isDark = (part) =>
    /^(none|rgb\(0, 0, 0\))$/.test(getComputedStyle(part).fill) && getComputedStyle(part).stroke === 'none';
  const shapes =
    named instanceof SVGMaskElement && getComputedStyle(named).maskType === 'luminance' ? [...named.children] : null;
  return shapes?.every((part) => part instanceof SVGGeometryElement && isDark(part)) ?? false;
}

/** The element whose `overflow` is the viewport's. */
function overflowSource() {
  const root = document.documentElement;
  return getComputedStyle(root).overflow === 'visible' && document.body ? document.body : root;
}

/**
 * The page's own plane, and the plane of what is fixed to the viewport.
 * @param {boolean} locked Whether a modal is why the page does not scroll, so that it will again.
 * @param {Rect | null} shown The part of the viewport that the frame around this one shows.
 * @returns {{page: Space, pinned: Space}}
 */
export function rootSpaces(locked, shown) {
  const port = viewportRect();
  const { overflowX, overflowY } = getComputedStyle(overflowSource());
  /** @param {string} overflow */
  const moves = (overflow) => overflow === 'visible' || scrolls(overflow);
  const root = document.scrollingElement ?? document.documentElement;
  const style = getComputedStyle(document.body ?? root);
  const extent = scrollExtent(root, style, port, moves(overflowX), moves(overflowY) || locked);
  const { left, top, right, bottom } = shown ? overlap(shown, port) : port;
  const clip = {
    left: extent.left + left,
    top: extent.top + top,
    right: extent.right - port.right + right,
    bottom: extent.bottom - port.bottom + bottom,
  };
  return {
    page: { clip, plane: { port, extent, outer: null, pinned: false } },
    pinned: { clip: { left, top, right, bottom }, plane: { port, extent: port, outer: null, pinned: true } },
  };
}

/** @type {never[]} */
const NO_VEILS = [];

/** One element, as it is drawn now. */
export class Box {
  /** @type {Element} */
  element;
  /** @type {boolean | undefined} */
  #showsText;
  /** @type {string | undefined} */
  #display;
  /** @type {boolean | undefined} */
  #struck;
  /** @type {string | undefined} */
  #whiteSpace;
  /** @type {boolean | undefined} */
  #looksLikeCode;
  /** Its layers, once `paint.js` has worked them out. @type {import('./paint.js').Ordered[] | undefined} */
  layers;
  /** Its `z-index`, once `paint.js` has read that. @type {number | undefined} */
  zIndex;
  /** What `sightText` has found of its own text. @type {Map<Text, import('./visibility.js').Sighting> | undefined} */
  sightings;
  /** Whether `order.js` has ordered its children by their content. */
  ordersByContent = false;
  depth = 0;
  /** Why nothing in it can be seen, or ''. */
  hidden = '';
  opacity = 1;
  /** The colour filters that it is drawn through. */
  filter = '';
  blur = 0;
  /** The masks and clips that let more of it through in some places than in others. @type {{veil: import('./veils.js').Veil, plane: Plane}[]} */
  veils = NO_VEILS;
  /** How it is blended with what is under it. */
  mixing = 'normal';
  /** Whether a transform has turned its back to the viewer. */
  flipped = false;
  position = 'static';
  /** Whether it has a transform of its own. */
  moved = false;
  /** Whether it is in a layer with a negative `z-index`. */
  sunk = false;

  /** Whether it is a stacking context. */
  stacks = false;
  topLayer = false;
  /** The box whose rule, of a set thickness, is drawn with its text. @type {Box | null} */
  ruled = null;
  /** Whether it is in a shadow tree, or slotted into one. */
  inShadow = false;
  /** Whether it is drawn without its content. */
  folds = false;
  /** Whether it is a `details` that folds away all but its summary. */
  showsOnlySummary = false;
  /** Its own space. @type {Space} */
  space;
  /** The space of its descendants in the flow. @type {Space} */
  flow;
  /** For a `details` that cuts its content, the space of what is not cut. @type {Space | null} */
  uncutFlow = null;
  /** @type {Space} */
  absolute;
  /** @type {Space} */
  fixed;
  /** @type {Box | null} */
  parent;

  /**
   * @param {Element} element
   * @param {Box | null} parent
   * @param {import('./scene.js').Scene} scene
   */
  constructor(element, parent, scene) {
    const { roots } = scene;
    this.scene = scene;
    const style = getComputedStyle(element);
    this.element = element;
    this.tag = tagOf(element);
    this.style = style;
    this.parent = parent;

    this.stacks = !parent;
    const isSummary = this.tag === 'summary' && parent?.tag === 'details' && summaryOf(parent.element) === element;
    this.space = this.flow = (isSummary && parent.uncutFlow) || parent?.flow || roots.page;
    this.absolute = parent ? parent.absolute : roots.page;
    this.fixed = parent ? parent.fixed : roots.pinned;
    if (parent) {
      this.depth = parent.depth + 1;
      this.hidden = parent.hidden;
      this.opacity = parent.opacity;
      this.filter = parent.filter;
      this.blur = parent.blur;
      this.mixing = parent.mixing;
      this.veils = parent.veils;
      this.flipped = parent.flipped;
      this.sunk = parent.sunk;
      this.inShadow = parent.inShadow || shadowOf(parent.element) !== null;
    } else {
      this.opacity = roots.opacity;
    }
    if (parent?.folds && !(parent.showsOnlySummary && isSummary)) this.hidden ||= 'not_displayed';
    if (!this.hidden && (!this.display || this.display === 'none')) this.hidden = 'not_displayed';
    if (this.hidden || this.display === 'contents') return;

    this.position = style.position;
    if (this.position === 'fixed' || this.position === 'absolute') {
      this.topLayer = Element.prototype.matches.call(element, ':modal, :popover-open');
      if (this.topLayer) [this.absolute, this.fixed, this.opacity] = [roots.page, roots.pinned, roots.opacity];
      this.space = this.flow = this.position === 'fixed' ? this.fixed : this.absolute;
    }
    // A rule goes on into what is in the flow, but for a box of its own in a line.
    const follows = parent?.ruled && !/absolute|fixed/.test(this.position) && !this.display.startsWith('inline-');
    this.ruled = style.textDecorationThickness !== 'auto' ? this : follows ? parent.ruled : null;
    const contains = this.#takeEffects();
    this.#takeClips();
    const inline = this.display === 'inline' && this.tag !== 'svg';
    if (!inline) {
      this.folds = style.contentVisibility === 'hidden';
      this.#takeOverflow();
    }
    if (contains || this.position !== 'static') this.absolute = this.flow;
    if (contains) this.fixed = this.flow;
    if (!this.folds && element instanceof HTMLDetailsElement) this.#takeDetailsContent(element);
  }

  /** It is read only when needed: for what is folded away, that has Chromium lay the page out again. */
  get display() {
    return (this.#display ??= this.style.display);
  }

  /** Whether its own text is drawn as letters. A field's dots stand for a value that the daemon masks. */
  get showsText() {
    const dotted = () =>
      this.style.getPropertyValue('-webkit-text-security') !== 'none' && !isMatch(this.element, ':read-write');
    return (this.#showsText ??= this.style.visibility === 'visible' && !dotted());
  }

  /** @returns {boolean} Whether a line is drawn through its text. */
  get struck() {
    if (this.#struck !== undefined) return this.#struck;
    const inherits =
      this.parent && this.depth < 200 && !/absolute|fixed/.test(this.position) && !this.display.startsWith('inline-');
    return (this.#struck =
      this.style.textDecorationLine.includes('line-through') || Boolean(inherits && this.parent?.struck));
  }

  /** @param {Node[]} children In the order in which a person reads them. The scene must have surveyed their paints. */
  inOrder(children) {
    return inScreenOrder(this, children);
  }

  get whiteSpace() {
    return (this.#whiteSpace ??= this.style.whiteSpace);
  }

  /** Whether its text is set as code is, so that its spaces line things up. */
  get looksLikeCode() {
    return (this.#looksLikeCode ??=
      this.whiteSpace === 'pre' || /mono|courier|consol|menlo/i.test(this.style.fontFamily));
  }

  /** @param {Element} outer Whether it is that element's box, or was worked out as lying in that. */
  isInside(outer) {
    let /** @type {Box | null} */ up = this;
    while (up && up.element !== outer) up = up.parent;
    return up !== null;
  }

  /** Its border box. */
  get rect() {
    return this.scene.rect(this.element);
  }

  /**
   * How much its masks and clips let through at a place in `plane`. What scrolls under one can be brought clear of it.
   * @param {Plane} plane
   * @param {number} x
   * @param {number} y
   */
  shownAt(plane, x, y) {
    let shown = 1;
    for (const own of this.veils) if (own.plane === plane) shown *= own.veil(x, y);
    return shown;
  }

  /**
   * @param {import('./veils.js').Veil | null} unscaledVeil It counts only where no transform has turned it.
   * @param {Unscaled} unscaled
   */
  #takeVeil(unscaledVeil, unscaled) {
    const { offsetWidth, offsetHeight } = /** @type {HTMLElement} */ (this.element);
    const hasKnownSize = Math.abs(offsetWidth - unscaled.width) + Math.abs(offsetHeight - unscaled.height) < 2;
    if (!unscaledVeil || unscaled.isTurned || !hasKnownSize) return;
    /** @type {import('./veils.js').Veil} */
    const veil = (x, y) => unscaledVeil(...unscaled.fromScreen(x, y));
    this.veils = [...this.veils.slice(-8), { veil, plane: this.space.plane }];
  }

  /** Applies opacity, filters and transforms, and says whether fixed descendants are laid out in it. */
  #takeEffects() {
    const { filter, maskImage, mixBlendMode } = this.style;
    if (mixBlendMode !== 'normal') [this.mixing, this.stacks] = [mixBlendMode, true];
    const block = this.display !== 'inline' || this.element instanceof SVGElement;
    const transform = block ? this.style.transform : 'none';
    let opacity = Number(this.style.opacity);
    if (opacity < 0.5 && this.#fadesIn()) opacity = 1;
    const inFlow = this.position !== 'absolute' && this.position !== 'fixed';
    // Libraries that reveal by `visibility` set it on the element itself.
    const veiled = /** @type {HTMLElement} */ (this.element).style?.visibility === 'hidden';
    if (inFlow && (opacity < FAINTEST || veiled)) this.scene.faded.push(this.element);
    this.opacity *= opacity;
    if (filter !== 'none') {
      let own = '';
      for (const [call, name, amount] of filter.matchAll(/([a-z-]+)\(([\d.e-]+)[a-z]*\)/g)) {
        if (name === 'opacity') this.opacity *= Number(amount);
        else if (name === 'blur') this.blur += Number(amount);
        else own += `${call} `;
      }
      this.filter = own + this.filter;
    }
    if (maskImage !== 'none' && !maskImage.includes('url(')) {
      const unscaled = new Unscaled(this);
      const { maskClip } = this.style;
      const isInner = /^(content|padding)-box$/.test(maskClip);
      this.opacity *= maskOpacity(this.style);
      if (isInner && !spans(referenceBox(maskClip, this.style, unscaled.rect), 2)) this.opacity = 0;
      this.#takeVeil(maskVeil(this.style, unscaled.rect), unscaled);
    }
    if (maskImage.startsWith('url(') && masksAll(maskImage, this.element)) this.opacity = 0;
    if (this.opacity < FAINTEST) this.hidden = 'transparent';
    if (block && turnsOver(transform, this.style.rotate)) this.flipped = !this.flipped;
    if (this.flipped && this.style.backfaceVisibility === 'hidden') this.hidden ||= 'not_displayed';
    this.moved = block && (transform !== 'none' || this.style.translate !== 'none' || this.style.scale !== 'none');
    const contains = this.moved || filter !== 'none';
    const pinned = this.position === 'fixed' || this.position === 'sticky';
    const ordered = this.position !== 'static' || /flex|grid/.test(this.parent?.display ?? '');
    const zIndex = ordered ? this.style.zIndex : 'auto';
    this.sunk ||= zIndex.startsWith('-');
    this.stacks ||= contains || pinned || opacity < 1 || zIndex !== 'auto';
    return contains && this.depth > 0;
  }

  /** Whether it is faint only because it has not been scrolled to, or is fading in just now. */
  #fadesIn() {
    const { top, bottom } = this.rect;
    const away = top > innerHeight * 0.6 || bottom < innerHeight * 0.2;
    if (away && revealed.has(this.element)) return true;
    return this.element.getAnimations().some((animation) => {
      const { effect, timeline, playState } = animation;
      if (timeline instanceof DocumentTimeline) return risesSoon(animation);
      const scrolled = effect instanceof KeyframeEffect && playState !== 'paused' && timeline?.currentTime !== null;
      return scrolled && effect.getKeyframes().some(({ opacity }) => Number(opacity) > 0.5);
    });
  }

  /** Applies `clip` and `clip-path`, which no descendant escapes. */
  #takeClips() {
    const { clipPath } = this.style;
    const clip = this.position === 'absolute' || this.position === 'fixed' ? this.style.clip : 'auto';
    if (clipPath === 'none' && clip === 'auto') return;
    const unscaled = new Unscaled(this);
    const reference = referenceBox(clipPath, this.style, unscaled.rect);
    this.#takeVeil(clipVeil(clipPath, reference), unscaled);
    const paths = [clipPath === 'none' ? null : clipPathBounds(clipPath, this.element, reference)];
    for (const bounds of [...paths, clip === 'auto' ? null : clipBounds(clip, unscaled.rect)]) {
      if (!bounds) continue;
      // Sides that have passed each other leave nothing between them.
      const shown = spans(bounds, 0) ? unscaled.toScreen(bounds) : NOWHERE;
      /** @type {(space: Space) => Space} */
      const cut = ({ clip, plane }) => ({ clip: overlap(clip, shown), plane });
      [this.space, this.flow] = [cut(this.space), cut(this.flow)];
      [this.absolute, this.fixed] = [cut(this.absolute), cut(this.fixed)];
      this.stacks = true;
    }
  }

  /** @param {HTMLDetailsElement} details Folds or cuts what it has below its summary. */
  #takeDetailsContent(details) {
    this.showsOnlySummary = showsOnlySummary(details, FAINTEST);
    this.folds = this.showsOnlySummary;
    const bottom = this.folds ? Infinity : cutOfContent(this);
    const { clip, plane } = this.flow;
    if (bottom < clip.bottom) {
      this.uncutFlow = this.flow;
      this.flow = { clip: { left: clip.left, top: clip.top, right: clip.right, bottom }, plane };
    }
  }

  /** Clips its content to its box, or to what scrolling it can reach. */
  #takeOverflow() {
    const { overflow } = this.style;
    if (overflow === 'visible' && !/paint|strict|content/.test(this.style.contain)) return;
    // The viewport takes the root's overflow, and rows and table sections do not clip.
    if (this.depth === 0 || (this.depth === 1 && this.element === overflowSource())) return;
    if (/^table-(row|header|footer)/.test(this.display)) return;
    const [x, y = x] = overflow === 'visible' ? ['clip'] : overflow.split(' ');
    const { clip, plane } = this.flow;
    const own = (this.element instanceof SVGSVGElement && innerViewport(this.element)) || this.rect;
    const margin = overflow === 'clip' ? pixels(this.style.overflowClipMargin, 0) : 0;
    const { left, top, right, bottom } = grown(own, margin);
    const port = overlap(clip, {
      ...(x === 'visible' ? { left: clip.left, right: clip.right } : { left, right }),
      ...(y === 'visible' ? { top: clip.top, bottom: clip.bottom } : { top, bottom }),
    });
    const { scrollWidth, scrollHeight, clientWidth, clientHeight } = this.element;
    this.scene.scrollers.add(this.element);
    const [across, down] = [scrolls(x) && scrollWidth > clientWidth, scrolls(y) && scrollHeight > clientHeight];
    if (!across && !down) {
      this.flow = { clip: port, plane };
    } else if (spans(port, 8)) {
      const extent = scrollExtent(this.element, this.style, this.rect, across, down);
      this.flow = { clip: extent, plane: { port, extent, outer: plane, pinned: false } };
    } else {
      this.flow = { clip: NOWHERE, plane };
    }
  }
}
