// What a control without any name probably shows, by the names of its classes and pictures.

import { attribute } from './dom.js';

/** The agent is only ever told one of these, so a page cannot write to it here. */
const ICONS = new Set(
  `add archive attach back bell bold bookmark calendar cart check close copy delete down download edit expand filter
   forward heart help home info italic left like link lock logout mail menu minus more next pause pencil play plus
   prev previous print redo refresh remove reply retweet right save search send settings share sort star stop trash underline
   undo up upload user zoom`.split(/\s+/),
);
/** In a class, these more often say where a thing stands than what it shows. */
const LAYOUT_CLASSES =
  /\b(pull|float|text|align|border|margin|padding|rounded)-(left|right)\b|\b(left|right)-\d|-link\b/g;

/** @param {Element} element The word for its icon, or ''. */
export function iconOf(element) {
  const parts = [element, ...element.querySelectorAll('*').values().take(3)].reverse();
  const clues = parts.flatMap((part) => {
    const { content, backgroundImage, maskImage } = getComputedStyle(part);
    const file = /([\w-]{1,60})\.(svg|png|gif|webp)\b/.exec(
      [attribute(part, 'src'), content, backgroundImage, maskImage].map((own) => own?.slice(0, 300)).join(),
    );
    const sprite = part instanceof SVGUseElement ? part.href.baseVal.split('#')[1] : '';
    return [attribute(part, 'data-icon'), sprite, attribute(part, 'class'), attribute(part, 'id'), file?.[1]];
  });
  const words = clues.map((clue) => clue?.slice(0, 200).replace(LAYOUT_CLASSES, '')).join(' ');
  return (
    words
      .split(/[^a-zA-Z]+|(?<=[a-z])(?=[A-Z])/)
      .find((word) => ICONS.has(word.toLowerCase()))
      ?.toLowerCase() ?? ''
  );
}
