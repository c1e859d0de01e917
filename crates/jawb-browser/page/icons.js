// What a control without any name probably shows, by the names of its classes and pictures.

import { attribute } from './dom.js';

/** The agent is only ever told one of these, so a page cannot write to it here. */
const ICONS = new Set(
  `add archive attach back bell bold bookmark calendar camera cart chat check close collapse copy cut delete down download
   drag edit expand filter flag folder forward fullscreen heart help hide history home info italic left like link location
   lock login logout mail menu microphone minus more mute next paste pause pencil phone pin play plus prev previous print
   redo refresh remove reply retweet right save search send settings share show sort star stop trash underline undo unlock
   up upload user volume warning zoom`.split(/\s+/),
);
/** As a class by itself, each of these more often says how a thing behaves or lies. */
const ONLY_AS_ICON_NAMES = new Set(
  'collapse cut drag flag hide history left location pin right show warning'.split(' '),
);

/** @param {Record<string, string>} names */
const bySynonym = (names) =>
  new Map(Object.entries(names).flatMap(([icon, others]) => others.split(' ').map((other) => [other, icon])));

/** What icon sets call the same pictures. */
const SYNONYMS = bySynonym({
  attach: 'paperclip attachment',
  bell: 'notification notifications',
  cart: 'basket trolley shopping-bag',
  close: 'xmark dismiss',
  copy: 'duplicate',
  help: 'question',
  hide: 'eye-slash eye-off eye-closed eye-invisible visibility-off',
  like: 'thumbs-up thumb-up',
  login: 'sign-in log-in right-to-bracket',
  logout: 'sign-out log-out right-from-bracket',
  mail: 'envelope',
  menu: 'hamburger burger',
  more: 'kebab meatballs ellipsis three-dots dots-vertical dots-horizontal dots-three',
  print: 'printer',
  refresh: 'reload arrows-rotate arrow-clockwise',
  save: 'floppy',
  search: 'magnifying magnifier magnify loupe',
  send: 'paper-plane',
  settings: 'cog cogs gear gears setting preferences',
  trash: 'trashcan',
});
/** These have other meanings too, so they count only straight after the prefix of an icon set. */
const PREFIXED_SYNONYMS = bySynonym({
  cart: 'bag',
  chat: 'comment comments message',
  close: 'x times cross cancel clear',
  copy: 'clone clipboard',
  drag: 'grip',
  edit: 'pen',
  filter: 'funnel',
  heart: 'favorite',
  home: 'house',
  menu: 'bars',
  microphone: 'mic',
  more: 'dots overflow',
  refresh: 'sync',
  settings: 'sliders wrench',
  show: 'eye visibility',
  trash: 'bin',
  user: 'person account',
});
const ICON_PREFIXES =
  /^(fa|bi|mdi|ti|pi|ph|ri|bx|la|icons?|lucide|feather|octicon|glyphicon|codicon|anticon|dashicons)$/;
/** In a class, these more often say where a thing stands than what it shows. */
const LAYOUT_CLASSES =
  /\b(pull|float|text|align|border|margin|padding|rounded)-(left|right)\b|\b(left|right)-\d|-link\b/g;

/** @param {string} name One class, or the name of a file or a sprite. */
function iconNamed(name) {
  const words = name.split(/[^a-zA-Z]+|(?<=[a-z])(?=[A-Z])/).map((word) => word.toLowerCase());
  for (const [place, word] of words.entries()) {
    const [second, third] = [words[place + 1], words[place + 2]];
    const synonym =
      SYNONYMS.get(`${word}-${second}-${third}`) ?? SYNONYMS.get(`${word}-${second}`) ?? SYNONYMS.get(word);
    if (synonym) return synonym;
    const isArrow = /^(left|right)$/.test(word) && words.some((other) => /^(arrow|chevron|caret|angle)$/.test(other));
    const isIconName = ICON_PREFIXES.test(words[place - 1] ?? '') || second === 'icon' || isArrow;
    if (ICONS.has(word) && (isIconName || !ONLY_AS_ICON_NAMES.has(word))) return word;
    // The "x" of "fa-x-twitter" is no cross.
    const isCross = word !== 'x' || /^(undefined|lg|circle|mark|icon|)$/.test(String(second));
    if (isIconName && isCross && PREFIXED_SYNONYMS.has(word)) return PREFIXED_SYNONYMS.get(word);
  }
  return undefined;
}

/** @param {Element} element The word for its icon, or ''. */
export function iconOf(element) {
  const parts = [element, ...element.querySelectorAll('*').values().take(3)].reverse();
  const clues = parts.flatMap((part) => {
    const { content, backgroundImage, maskImage } = getComputedStyle(part);
    const file = /([\w-]{1,60})\.(svg|png|gif|webp)\b/.exec(
      [attribute(part, 'src'), content, backgroundImage, maskImage].map((own) => own?.slice(0, 300)).join(),
    );
    const sprite = part instanceof SVGUseElement ? part.href.baseVal.split('#')[1] : '';
    const named = part.localName.endsWith('-icon') ? attribute(part, 'name') : null;
    const declared = [attribute(part, 'data-icon'), attribute(part, 'icon'), named, sprite].filter(Boolean);
    const others = ['class', 'id', 'data-testid'].map((name) => attribute(part, name));
    return [...declared.map((name) => `icon-${name}`), ...others, file?.[1]];
  });
  const names = clues.flatMap((clue) => clue?.slice(0, 200).replace(LAYOUT_CLASSES, '').split(/\s+/) ?? []);
  return names.values().map(iconNamed).find(Boolean) ?? '';
}
