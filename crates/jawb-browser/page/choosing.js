// Searches a widget's options, and judges whether the widget has taken one. The daemon sends the input in between.

import { bareSelectAround } from './bare-selects.js';
import { nextFrame } from './changes.js';
import { describeOne, shownRole, surfaceOf } from './describe.js';
import { Problem, attribute, closestTo, exceeds, focusedElement, holds, isMatch, lineage, squeeze } from './dom.js';
import { typedText } from './fields.js';
import { keyOf } from './keys.js';
import { choose, hasWholeWords, namedExactly, showsWords } from './matching.js';
import {
  STANDING_LIST,
  confirmationsIn,
  layerAround,
  noteLayersBeside,
  noteUnopened,
  optionsOf,
  popupsOf,
} from './popups.js';
import { checkedState, isDisabled, nativeValue } from './roles.js';
import { Scene } from './scene.js';
import { POPUP, isPrompt, piecesIn } from './shown.js';
import { ANY_FIELD, EDITABLE_LINE, frameAround, wrappersOf } from './widgets.js';

/** @typedef {import('./matching.js').Option} Option */

/** What a widget shows: the text in its input, and the words in its own box, in its wrappers and next to those. */
/** @typedef {{typed: string, own: string[], around: string[], beside: string[]}} Showing */

/** An option that has been pressed. */
/** @typedef {{label: string, isCommand: boolean, isMarked: boolean, opensMore: boolean, leftTyped: string | null}} Pick */

/** A chip that was refused may be shown for a moment, marked as wrong. */
const NO_CHOICE = 'label, [aria-invalid=true]';
/** How long a virtual list may take to draw the rows that have been scrolled to. */
const TO_DRAW_MS = 400;

/** The act that is under way. */
const choosing = {
  /** @type {Showing} */
  before: { typed: '', own: [], around: [], beside: [] },
  /** Every option that has been seen, by label, including those that a virtual list has since taken away. @type {Map<string, Option>} */
  seen: new Map(),
  /** The branches of a tree that jawb has opened. @type {WeakSet<Element>} */
  opened: new WeakSet(),
  /** The option that is about to be pressed, and the widget at that moment. */
  pressing: { option: /** @type {Option | null} */ (null), typed: '', labels: [''] },
  /** The button with which the list takes its choice, as it was seen before the last press. @type {Element | null} */
  confirmation: null,
  /** @type {Pick[]} */
  picks: [],
};

/** @param {string} text */
const folded = (text) => squeeze(text).toLowerCase();

/**
 * @param {Scene} scene
 * @param {Element} widget
 * @returns {Showing}
 */
function showingOf(scene, widget) {
  const isInput = isMatch(widget, `input, textarea, ${EDITABLE_LINE}`);
  const box = (isInput && (bareSelectAround(scene, widget) ?? frameAround(scene, widget))) || widget;
  const popups = popupsOf(scene, widget);
  /** @param {Element} root */
  const wordsIn = (root) => {
    const isSkipped = (/** @type {Element} */ part) =>
      (isInput && part === widget) ||
      (!holds(part, widget) &&
        (popups.includes(part) || isMatch(part, NO_CHOICE) || (isMatch(part, POPUP) && !isChipList(part))));
    /** @param {Element} part Some libraries give the chips inside the box the roles of a list. */
    const isChipList = (part) => holds(box, part) && scene.rect(part).bottom <= scene.rect(box).bottom + 1;
    const pieces = piecesIn(scene, root, isSkipped).filter((piece) => !isPrompt(scene, piece));
    return [...Map.groupBy(pieces, ({ element }) => element).values()].map((group) =>
      folded(group.map(({ whole }) => whole).join('')),
    );
  };
  const wrapper = wrappersOf(scene, widget).slice(0, 4).at(-1) ?? box;
  // Chips may also stand next to a field whose parent has other fields too.
  const neighbours = [wrapper.previousElementSibling, wrapper.nextElementSibling].filter(
    /** @returns {next is Element} */
    (next) =>
      isInput && next !== null && !exceeds(next, 100) && !next.querySelector(ANY_FIELD) && !popups.includes(next),
  );
  const beside = neighbours.flatMap(wordsIn);
  return {
    typed: folded(nativeValue(widget) ?? typedText(widget)),
    own: wordsIn(box),
    around: wordsIn(wrapper),
    beside,
  };
}

/** @param {Element} widget Begins an act on it. */
export function beginChoosing(widget) {
  const scene = new Scene();
  noteUnopened(scene, widget);
  Object.assign(choosing, { before: showingOf(scene, widget), seen: new Map(), opened: new WeakSet(), picks: [] });
  choosing.confirmation = null;
}

/** @param {Scene} scene @param {Element} widget Its options, which are remembered too. */
function lookAtOptions(scene, widget) {
  const options = optionsOf(scene, widget);
  for (const option of options) choosing.seen.set(option.label, option);
  return options;
}

/**
 * How well the options that are showing fit `wanted`.
 * @param {Element} widget
 * @param {string} wanted
 * @returns {'closed' | 'none' | 'partly' | 'exactly'}
 */
export function fitOfOptions(widget, wanted) {
  const options = lookAtOptions(new Scene(), widget);
  // A press in the middle of a group of controls would work one of them.
  const isGroup = isMatch(widget, '[role=group], fieldset') && widget.querySelectorAll('button, a[href]').length > 2;
  if (!options.length && isGroup) throw new Problem('no_options');
  if (!options.length) return 'closed';
  if (namedExactly(options, wanted).length) return 'exactly';
  return options.some(({ label }) => hasWholeWords(label, wanted)) ? 'partly' : 'none';
}

/** @param {string} wanted The label that it names, among all the options that have been seen. */
export function labelNamed(wanted) {
  if (!choosing.seen.size) throw new Problem('no_options');
  return choose([...choosing.seen.values()], wanted).label;
}

/** @param {Element} widget @param {string} text The label of an option that offers to add `text`, such as `Create "x"`. */
export function labelThatAdds(widget, text) {
  const quoted = ['""', "''", '“”', '„“', '«»'].map(([open, close]) => folded(open + text + close));
  const asked = ['add', 'add new', 'create', 'create new', 'new'].map((verb) => folded(`${verb} ${text}`));
  const offers = optionsOf(new Scene(), widget).filter(
    ({ label }) =>
      quoted.some((form) => folded(label).includes(form)) || asked.includes(folded(label.replace(/:|…$|\.{3}$/g, ''))),
  );
  return offers.length === 1 ? offers[0].label : null;
}

/** @param {Element} option */
function isMarked(option) {
  if (attribute(option, 'aria-pressed') === 'true') return true;
  const row = closestTo(option, '[aria-selected], [aria-checked]') ?? option;
  const box = isMatch(option, 'input') ? option : option.querySelector('[type=checkbox], [role=checkbox]');
  return isMatch(row, '[aria-selected=true], [aria-checked=true]') || (box !== null && checkedState(box) === 'checked');
}

/**
 * The button in the popup of `option` that confirms a choice, or null. A row that happens to be called "Done" is none.
 * @param {Scene} scene
 * @param {Element} widget
 * @param {Element} option
 */
function confirmationBeside(scene, widget, option) {
  if (isMatch(option, '[role=menuitem]')) return null;
  /** @param {Element} button */
  const isRow = (button) =>
    holds(option, button) ||
    (button.localName === option.localName && attribute(button, 'class') === attribute(option, 'class'));
  const buttons = confirmationsIn(scene, layerAround(scene, option, widget));
  return buttons.length === 1 && !isRow(buttons[0]) ? buttons[0] : null;
}

/**
 * The option to press for `label`, and whether the widget has it already, so that a press might take it away.
 * @param {Element} widget
 * @param {string} label
 */
export function optionToPress(widget, label) {
  const scene = new Scene();
  const options = lookAtOptions(scene, widget);
  const option = choose(options, label);
  const { typed, own } = showingOf(scene, widget);
  choosing.pressing = { option, typed, labels: options.map((each) => each.label) };
  choosing.confirmation = confirmationBeside(scene, widget, option.element);
  // A select may put its search field in place of its choice while it is open.
  const shown = choosing.picks.length ? own : [...own, ...choosing.before.own];
  const isShown =
    isMatch(widget, STANDING_LIST) || shown.some((words) => words.split(', ').includes(folded(option.label)));
  // A list that moves the focus among its options may keep scrolling back to the one that has it.
  const hasRovingFocus = options.some(({ element }) => element === focusedElement());
  if (hasRovingFocus && !isShown && option.element instanceof HTMLElement)
    option.element.focus({ preventScroll: true });
  // In a tree of checkboxes, it is the box that chooses.
  const box = [...option.element.querySelectorAll('[type=checkbox], [role=checkbox]')].find(
    (each) => closestTo(each, '[role=treeitem]') === option.element && !surfaceOf(scene, each).hidden,
  );
  return { option: describeOne(box ?? option.element), isChosen: isMarked(option.element) && isShown };
}

/** @param {Element} widget @param {string} label Whether it showed that choice before the act. */
export const hadChoice = (widget, label) =>
  !isMatch(widget, STANDING_LIST) && choosing.before.own.includes(folded(label));

/**
 * Notes what the press on the option has done to the list.
 * @param {Element} widget
 * @param {string} label What the widget should now show.
 */
export function notePressed(widget, label) {
  const { option, typed, labels } = choosing.pressing;
  const scene = new Scene();
  const options = optionsOf(scene, widget);
  const now = options.find((each) => each.label === option?.label);
  choosing.picks.push({
    label,
    isCommand:
      !now &&
      option !== null &&
      attribute(option.element, 'role') === 'menuitem' &&
      !isMatch(widget, 'input, [role=combobox]'),
    isMarked: now !== undefined && isMarked(now.element),
    opensMore: now !== undefined && !typed && options.some((each) => !labels.includes(each.label)),
    // With the list still open, what was typed to find the option is no sign that it was taken.
    leftTyped: now ? typed : null,
  });
}

/**
 * The button with which the list takes the options that were pressed, or null. It was there before the press, and the
 * option is still beside it. So it cannot be the answer to a question that the option has opened.
 */
export function listConfirmation() {
  const { confirmation, pressing } = choosing;
  const scene = new Scene();
  const areShown = [confirmation, pressing.option?.element].every(
    (part) => part?.isConnected && !surfaceOf(scene, part).hidden,
  );
  return confirmation && areShown && !isDisabled(confirmation) ? confirmation : null;
}

/** @param {string} label Notes text that was typed and entered, with no option for it. */
export function noteEntered(label) {
  choosing.picks.push({ label, isCommand: false, isMarked: false, opensMore: false, leftTyped: null });
}

/**
 * @param {Element} widget
 * @param {Pick} pick
 * @param {Showing} now
 * @returns {'taken' | 'refused' | 'unknown'}
 */
function judgePick(widget, pick, now) {
  if (isMatch(widget, STANDING_LIST)) {
    const option = optionsOf(new Scene(), widget).find(({ label }) => label === pick.label);
    const saysState =
      option && (closestTo(option.element, '[aria-selected], [aria-checked]') || checkedState(option.element));
    return option && isMarked(option.element) ? 'taken' : saysState ? 'refused' : 'unknown';
  }
  // A menu's item is a command, and leaves no mark.
  if (pick.isCommand) return 'taken';
  const { before } = choosing;
  const wanted = folded(pick.label);
  const labels = [...choosing.seen.keys()].map(folded);
  const longer = labels.filter((other) => other !== wanted && other.includes(wanted));
  /** @param {string} text */
  const has = (text) =>
    showsWords(
      longer.reduce((rest, other) => rest.replaceAll(other, ''), text),
      wanted,
    );
  const shown = now.typed === pick.leftTyped && !pick.isMarked ? now.own : [now.typed, ...now.own];
  if (has(shown.join(' ')) || now.around.filter(has).length > before.around.filter(has).length) return 'taken';
  const fresh = shown.filter(
    (text) => /[\p{L}\p{N}]/u.test(text) && text !== before.typed && !before.own.includes(text),
  );
  const isAnothers = fresh.length > 0 && fresh.every((text) => labels.includes(text));
  // It may show a short form, such as a country without its dialling code, or only count its choices.
  if (fresh.some((text) => wanted.includes(text) && !labels.includes(text))) return 'taken';
  if (fresh.length && !isAnothers) return pick.isMarked ? 'taken' : 'unknown';
  // The count of its choices may stand beside it.
  const hasNewCount = now.around.some((text) => /^\d+$/.test(text) && !before.around.includes(text));
  if (pick.isMarked && hasNewCount) return 'taken';
  const hasNoWords = !isMatch(widget, 'input, textarea') && !/\S/.test(widget.textContent);
  return hasNoWords ? 'unknown' : 'refused';
}

/**
 * The first pick that the widget does not show, with what became of it; or null if it shows them all.
 * @param {Element} widget
 */
export function firstUnshownPick(widget) {
  const now = showingOf(new Scene(), widget);
  // An option that opened a further list was only a step on the way to the next.
  const picks = choosing.picks.filter((pick, i) => !pick.opensMore || i === choosing.picks.length - 1);
  const judged = picks.map((pick) => ({ label: pick.label, verdict: judgePick(widget, pick, now) }));
  return judged.find(({ verdict }) => verdict === 'refused') ?? judged.find(({ verdict }) => verdict === 'unknown');
}

/**
 * Whether the text of `field` has gone into chips: each of its parts is newly shown, by itself, around the field.
 * @param {Element} field
 * @param {string} text
 */
export function hasBecomeChips(field, text) {
  const now = showingOf(new Scene(), field);
  const parts = text
    .split(/[,;\n\t]/)
    .map(folded)
    .filter(Boolean);
  /** @type {(words: string[], part: string) => number} */
  const count = (words, part) => words.filter((each) => each.replace(/\s*[×✕✖]$/, '') === part).length;
  /** @type {(part: string, place: 'around' | 'beside') => boolean} */
  const isNewAt = (part, place) => count(now[place], part) > count(choosing.before[place], part);
  // While the field still has the text, the same words next to it may be a suggestion or a preview.
  const isChip = (/** @type {string} */ part) =>
    isNewAt(part, 'around') || (part !== now.typed && isNewAt(part, 'beside'));
  return parts.some(isChip) && parts.every((part) => isChip(part) || part === now.typed);
}

/** @param {Element} field Notes what is around it, so that a new chip or a popup can be told afterwards. */
export function noteSurroundings(field) {
  const scene = new Scene();
  noteLayersBeside(scene, field);
  choosing.before = showingOf(scene, field);
}

/**
 * Scrolls the list of `widget` to its start, or on by most of its height. Says whether it moved.
 * @param {Element} widget
 * @param {boolean} toStart
 */
export async function scrollOptions(widget, toStart) {
  const scene = new Scene();
  const last = optionsOf(scene, widget).at(-1)?.element ?? null;
  const outside = new Set(lineage(widget).drop(1));
  const scroller = lineage(last).find(
    (up) => !outside.has(up) && up.scrollHeight > up.clientHeight + 8 && scene.box(up).style.overflowY !== 'visible',
  );
  if (!last || !scroller) return false;
  const before = scroller.scrollTop;
  // The rows down to the last one have been seen, even where they lie under the list's lower edge.
  const seenBelow = scene.rect(last).top - scene.rect(scroller).top;
  scroller.scrollTo({
    top: toStart ? 0 : before + Math.max(seenBelow, scroller.clientHeight / 2),
    behavior: 'instant',
  });
  const hasMoved = scroller.scrollTop !== before;
  // A list may draw new rows only once the scrolling has stopped, and until then shows blank space.
  const showsBlank = () => {
    const now = new Scene();
    const rows = optionsOf(now, widget).map(({ element }) => now.rect(element));
    const [highest, lowest] = [rows.at(0), rows.at(-1)];
    if (!highest || !lowest) return true;
    const { top, bottom } = now.rect(scroller);
    // A heading or a search field may stand above the first row.
    return bottom - lowest.bottom > lowest.height || highest.top - top > 3 * highest.height;
  };
  const giveUp = performance.now() + TO_DRAW_MS;
  while (hasMoved && showsBlank() && performance.now() < giveUp) await nextFrame();
  return hasMoved;
}

/**
 * The arrow of a tree's next closed branch, or null when all have been tried.
 * @param {Element} widget
 */
export function nextBranch(widget) {
  const scene = new Scene();
  for (const { element } of optionsOf(scene, widget)) {
    const branch = closestTo(element, '[role=treeitem], [role=row]');
    if (!branch || attribute(branch, 'aria-expanded') !== 'false' || choosing.opened.has(branch)) continue;
    choosing.opened.add(branch);
    const arrow = [...branch.querySelectorAll('*')].find((part) => {
      const { width, height } = scene.rect(part);
      const isIcon = isMatch(part, 'svg, i, img, button') || shownRole(scene, part) === 'clickable';
      const isBox = closestTo(part, 'label, [role=checkbox]') !== null || part.querySelector('input') !== null;
      return (
        isIcon &&
        !isBox &&
        Math.max(width, height) < 48 &&
        !/[\p{L}\p{N}]/u.test(part.textContent) &&
        !surfaceOf(scene, part).hidden
      );
    });
    if (arrow) return keyOf(arrow);
  }
  return null;
}

/** @param {Element} widget Whether it has a popup open, with or without options. */
export function isOpen(widget) {
  const scene = new Scene();
  if (isMatch(widget, STANDING_LIST)) return false;
  const options = optionsOf(scene, widget);
  // A list that stands in the flow of the page, and that the widget does not say it has opened, is no popup.
  const floats = options.some(({ element }) => layerAround(scene, element, widget));
  const isExpanded = attribute(widget, 'aria-expanded') === 'true';
  return floats || (isExpanded && (options.length > 0 || popupsOf(scene, widget).length > 0));
}
