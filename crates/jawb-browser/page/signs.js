// What a frame has that may show a checkout: its fields, its forms and its frames. The daemon judges them.

import { activity, watchedRoots } from './changes.js';
import { fieldOf } from './describe.js';
import { attribute, queryEverywhere } from './dom.js';
import { formOf } from './facts.js';
import { hiddenFrame } from './frames.js';
import { keyOf } from './keys.js';
import { Scene, pageSize } from './scene.js';

const SOUGHT = 'form, iframe, select, input:not([type=hidden i], [type=checkbox i], [type=radio i], [type=submit i])';
const MOST_OF_A_KIND = 120;
const LAST_DIGITS = /([•*·●]{2}|xxxx|visa|mastercard|amex|end(ing|s|et) \w+|terminant par)\s*-?\d{4}(?!\d)/i;

let lastSigns = { when: '', signs: {} };

export function signs() {
  const all =
    pageSize() < 3000 ? queryEverywhere(SOUGHT) : watchedRoots().flatMap((root) => [...root.querySelectorAll(SOUGHT)]);
  const forms = all.filter((element) => element instanceof HTMLFormElement);
  const drawn = all.filter((element) => !(element instanceof HTMLFormElement) && element.checkVisibility());
  const when = [activity.count, all.length, drawn.length].join();
  if (lastSigns.when === when) return lastSigns.signs;
  const names_card =
    pageSize() < 10_000 &&
    watchedRoots().some((root) => LAST_DIGITS.test((root instanceof Document ? root.body : root)?.textContent ?? ''));
  if (!all.length) return { names_card };
  const scene = new Scene();
  /** @type {<T>(list: T[]) => T[]} Both ends of a long list, since a checkout's form follows its rows. */
  const ends = (list) => list.filter((_, i) => i < MOST_OF_A_KIND / 2 || i >= list.length - MOST_OF_A_KIND / 2);
  const frames = drawn.filter((element) => element.localName === 'iframe' && !hiddenFrame(scene, scene.box(element)));
  const fields = ends(drawn.filter((element) => element.localName !== 'iframe')).map((element) =>
    fieldOf(scene, element),
  );
  lastSigns = {
    when,
    signs: {
      fields: fields.filter(({ visible }) => visible),
      forms: ends(forms).map((form) => formOf(scene, form, null)),
      frames: ends(frames).map((frame) => URL.parse(attribute(frame, 'src') ?? '', document.baseURI)?.href ?? ''),
      keys: ends(frames).map(keyOf),
      names_card,
    },
  };
  return lastSigns.signs;
}
