// The calls that the daemon makes into a frame. This runs in an isolated world, which the page cannot reach.

import { aimAt, carried, frameMatrix, narrow, throughFrame, usable } from './aim.js';
import { blackOut, boxesThroughFrame, shownInViewport } from './blackout.js';
import { watch } from './changes.js';
import { listening } from './clickable.js';
import { describeOne, surfaceOf } from './describe.js';
import { Problem, closedRoots, closestTo, cuts, elementAt, focusedElement, isFrame, lineage, rectOf } from './dom.js';
import { defaultButton, formAround, formOf, isSubmitter, keyFacts, pressFacts, toolFacts } from './facts.js';
import { fieldCalls } from './field-calls.js';
import { hiddenFrame } from './frames.js';
import { listenerRoots, takeHosts } from './hosts.js';
import { inspect } from './inspect.js';
import { elementOf, keyOf, liveElement } from './keys.js';
import { mediumOf, save, saveBlobPages, savePicture } from './media.js';
import { expectAct, outcome } from './outcome.js';
import { pickOption, pickerOf } from './pickers.js';
import { queryEverywhere } from './queries.js';
import { CONTROLS, roleOf } from './roles.js';
import { flushLayout, noteDiscovery } from './stamp.js';
import { Scene } from './scene.js';
import { renderAll, scrollAround } from './scroll.js';
import { cover, insertSecret, placeholders, uncover } from './secrets.js';
import { signs } from './signs.js';
import { cookieSum, dumpStorage } from './storage.js';
import { deliverFiles, expectFolder, fileInputFor, receiveFile, uploading } from './upload.js';
import { viewCalls } from './view-calls.js';
import { watchWheel, wheelOutcome, wheelSpot } from './wheel.js';
import { awaitPictures, innerOverflow, rememberScrolling, restoreScrolling, visitEachScreen } from './whole-page.js';

/** The form of the tool that is about to be called. @type {Element | undefined} */
let toolForm;

const pageScale = () => visualViewport?.scale ?? 1;

/** Each takes JSON and returns JSON. */
const calls = {
  ...viewCalls,
  ...fieldCalls,
  signs,
  receiveFile,
  /** @param {number} key */
  deliverFiles: (key) => deliverFiles(() => elementOf(key)),
  /** @param {number} key @param {boolean} isFolder */
  fileInput(key, isFolder) {
    const input = fileInputFor(elementOf(key), isFolder);
    return input && keyOf(input);
  },
  /** @param {number} key */
  expectFolder: (key) => expectFolder(() => elementOf(key)),
  folderArrived: () => uploading.folderArrived,
  save,
  saveBlobPages,
  /** @param {number} key @param {Parameters<typeof savePicture>[1]} cached */
  savePicture: (key, cached) => savePicture(elementOf(key), cached),
  innerOverflow,
  rememberScrolling,
  restoreScrolling,
  visitEachScreen,
  awaitPictures,
  flushLayout,
  forgetHosts: () => void takeHosts(),
  cookieSum,
  renderAll,
  pageScale,
  dumpStorage,
  /** @param {number} key @param {boolean} isEnter */
  pickerOf: (key, isEnter) => pickerOf(elementOf(key), isEnter),
  /** @param {number} key @param {number} index */
  pickOption: (key, index) => pickOption(elementOf(key), index),
  /** @param {number} key The text of a field of one line. It is only masked, and never shown. */
  lineIn(key) {
    const field = elementOf(key);
    return field instanceof HTMLInputElement ? field.value : null;
  },
  /** @param {number} pixels */
  scrollUp: (pixels) => scrollBy({ top: -pixels, behavior: 'instant' }),
  placeholders,
  cover,
  uncover,
  shownInViewport,
  boxesThroughFrame,
  blackOut,
  /** @param {number} key @param {string} secret */
  insertSecret: (key, secret) => insertSecret(elementOf(key), secret),
  /** @param {number} key */
  medium: (key) => mediumOf(elementOf(key)),
  /** @param {Record<string, unknown>} input */
  toolFacts: (input) => toolFacts(new Scene(), /** @type {HTMLFormElement} */ (toolForm), input),
  title: () => document.title,
  /** @param {string} timeZone */
  isZone(timeZone) {
    try {
      return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
    } catch {
      return false;
    }
  },
  /** @param {number} key */
  describe: (key) => describeOne(elementOf(key)),
  /** @param {number} key @param {string[]} styles */
  inspect: (key, styles) => inspect(elementOf(key), styles),
  /** @param {string} selector The matches that a person can see, and the frames in which there may be more. */
  query(selector) {
    const scene = new Scene();
    const matches = queryEverywhere(selector);
    const seen = matches
      .values()
      .filter((element) => element instanceof HTMLAudioElement || !surfaceOf(scene, element).hidden)
      .take(1000)
      .toArray();
    const frames = queryEverywhere('iframe, frame').filter((frame) => !hiddenFrame(scene, scene.box(frame)));
    return {
      seen: seen.map(keyOf),
      unseen: matches
        .filter((match) => !seen.includes(match))
        .slice(0, 2)
        .map(keyOf),
      frames: frames.map(keyOf),
    };
  },
  /** @param {number} key @param {string} text */
  narrow: (key, text) => keyOf(narrow(elementOf(key), text)),
  /** @param {number} key @param {boolean} enabled @param {ScrollLogicalPosition | null} force @param {string | null} text */
  async aim(key, enabled, force, text) {
    const element = elementOf(key);
    const { x, y, hit, scrolled } = await aimAt(element, enabled, force, text);
    const downloads = closestTo(hit, 'a[href][download]') !== null;
    const scene = new Scene();
    return { x, y, scrolled, downloads, target: describeOne(element, scene), facts: pressFacts(scene, hit, element) };
  },
  /** @param {number | null} key */
  carry: (key) => void (carried.element = key ? liveElement(key) : null),
  /** @param {number} x @param {number} y */
  at(x, y) {
    const hit = elementAt(x, y);
    if (!hit) throw new Problem('outside');
    const scene = new Scene();
    const target = lineage(hit).find((up) => CONTROLS.has(roleOf(up))) ?? hit;
    const inside = isFrame(hit) ? frameMatrix(hit).inverse().transformPoint({ x, y }) : null;
    return { inside, target: describeOne(inside ? hit : target), facts: pressFacts(scene, hit, target) };
  },
  /** @param {number} key */
  checkSeen: (key) => void usable(elementOf(key), false),
  /** @param {number} key @param {number} x @param {number} y */
  throughFrame: (key, x, y) => throughFrame(elementOf(key), x, y),
  /** @param {number} key The form's button if a person can press it, and otherwise the form. */
  sender(key) {
    const element = elementOf(key);
    const form = formAround(element);
    if (!form) throw new Problem('no_form');
    const scene = new Scene();
    const button = isSubmitter(element) ? element : defaultButton(form);
    if (button && (button === element || !surfaceOf(scene, button).hidden)) return { key: keyOf(button), facts: null };
    usable(element, true);
    const facts = button
      ? pressFacts(scene, button, button)
      : { activates: [], sends: formOf(scene, form, null), writes: null };
    return { key: keyOf(form), facts };
  },
  /** @param {number} key */
  requestSubmit(key) {
    const form = /** @type {HTMLFormElement} */ (elementOf(key));
    HTMLFormElement.prototype.requestSubmit.call(form, defaultButton(form));
  },
  /** @param {number | null} key @param {Parameters<typeof keyFacts>[2]} keys Without a key, for what has the focus. */
  keyFacts(key, keys) {
    const element = key ? elementOf(key) : (focusedElement() ?? document.documentElement);
    const target = element === document.body || isFrame(element) ? null : describeOne(element);
    return { key: keyOf(element), isFrame: isFrame(element), target, facts: keyFacts(new Scene(), element, keys) };
  },
  /** @param {number | null} key @param {string} direction */
  scroll: (key, direction) => scrollAround(key ? elementOf(key) : null, direction),
  /** @param {number | null} key @param {string} direction */
  wheelSpot: (key, direction) => wheelSpot(key ? elementOf(key) : null, direction),
  watchWheel,
  wheelOutcome,
  /** @param {number} key @param {boolean} pointer */
  expect: (key, pointer) => expectAct(elementOf(key), pointer),
  outcome() {
    outcome.expected = null;
    const { press, hovered, silent, submitted, invalid } = outcome;
    return { press, hovered, silent, invalid: submitted ? [] : invalid };
  },
  /** @param {number[]} keys @param {boolean} bring Where each is drawn, as left, top, width and height. */
  rects(keys, bring) {
    const scene = new Scene();
    const rects = keys.map(liveElement).map((element) => {
      if (!element) return null;
      if (bring) element.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
      const { left, top, width, height } = rectOf(surfaceOf(scene, element).surface);
      const inset = isFrame(element) ? [element.clientLeft, element.clientTop] : [0, 0];
      return [left + inset[0], top + inset[1], width, height];
    });
    const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
    return {
      rects,
      scroll: [scrollX, scrollY],
      viewport: [innerWidth, innerHeight],
      page: [scrollWidth, scrollHeight],
      scale: pageScale(),
    };
  },
};

export const api = {
  /** @param {keyof typeof calls} name @param {unknown[]} args @param {boolean} hasSecrets */
  async call(name, args, hasSecrets) {
    // This script arrives while the page is parsed. Watching from then on would make a record of every node.
    watch(document);
    cuts.wholeWords = hasSecrets;
    try {
      const value = await /** @type {(...args: unknown[]) => unknown} */ (calls[name])(...args);
      return JSON.stringify({ value: value ?? null });
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      return JSON.stringify({ problem: { reason: error.message, detail: error.detail, options: error.options } });
    }
  },
  // These pass nodes, which JSON cannot carry.
  element: liveElement,
  document: () => document,
  takeHosts,
  /** @type {typeof listenerRoots} It may come before any `call`. */
  listenerRoots(near, about) {
    watch(document);
    return listenerRoots(near, about);
  },
  /** @param {Element} [input] */
  adoptChooser: (input) => void (uploading.chooser = input),
  folderInput: () => uploading.folderInput,
  /** @param {Element} [form] */
  adoptToolForm: (form) => void (toolForm = form),
  /** @param {ShadowRoot[]} roots */
  adoptRoots(...roots) {
    noteDiscovery();
    for (const root of roots) closedRoots.set(root.host, root);
  },
  /** @param {Node[]} nodes */
  adoptListeners(...nodes) {
    noteDiscovery();
    for (const node of nodes) if (node instanceof Element) listening.add(node);
  },
};
