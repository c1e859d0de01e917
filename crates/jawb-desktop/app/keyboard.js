// The field that takes the person's keys for a tab. It keeps nothing: each key and each paste is passed on at once.

import { h } from './dom.js';

const NAMED_KEYS = /^(Enter|Backspace|Delete|Tab|Escape|Home|End|Arrow\w+|Page\w+)$/;
/** The chords that edit text. Pasting has an event of its own, and the rest are for the person's own browser. */
const EDITING_CHORDS = /^[azy]$/i;

/** @param {KeyboardEvent} event The key as `press` names it, or '' if it is not for the tab. */
function keyOf(event) {
  const { key, ctrlKey, metaKey, altKey, shiftKey } = event;
  const hasControl = (ctrlKey || metaKey) && !event.getModifierState('AltGraph');
  const isNamed = NAMED_KEYS.test(key);
  if (!isNamed && !hasControl) return [...key].length === 1 ? key : '';
  if (!isNamed && !EDITING_CHORDS.test(key)) return '';
  return [hasControl && 'Control', altKey && 'Alt', shiftKey && 'Shift', key].filter(Boolean).join('+');
}

/**
 * @param {(event: import('./live.js').InputEvent) => void} send
 * @param {() => void} leave Moves the focus on. Tab goes to the page, so a second Escape does this.
 */
export function keyboardField(send, leave) {
  // A phone shows its keyboard only for a field, and learns no words from one for passwords.
  const field = h('input', {
    type: 'password',
    ariaLabel: 'Text to type into the tab. Press Escape twice to leave',
    placeholder: 'Type into the tab',
    autocomplete: 'off',
  });
  let lastKey = '';

  field.onkeydown = (event) => {
    const key = event.isComposing ? '' : keyOf(event);
    const leaves = key === 'Escape' && lastKey === 'Escape';
    lastKey = leaves ? '' : key;
    if (leaves) return leave();
    if (!key) return;
    event.preventDefault();
    send({ type: 'key', key });
  };
  field.onpaste = (event) => {
    event.preventDefault();
    const text = event.clipboardData?.getData('text/plain');
    if (text) send({ type: 'text', text });
  };
  // A phone's keyboard, an accent's dead key and a password manager give text without naming a key.
  const passOn = () => {
    const text = field.value;
    field.value = '';
    if (text) send([...text].length === 1 ? { type: 'key', key: text } : { type: 'text', text });
  };
  field.addEventListener('input', (event) => /** @type {InputEvent} */ (event).isComposing || passOn());
  field.addEventListener('compositionend', passOn);
  return field;
}
