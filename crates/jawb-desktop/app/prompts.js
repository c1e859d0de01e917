// What a browser shows outside the page: a dialog, the list of a select, a picker, a file chooser, a demand for a password.

import { button, fill, h } from './dom.js';

/**
 * @typedef {{kind: 'dialog', type: string, message: string, text: string}
 *   | {kind: 'credentials', site: string}
 *   | {kind: 'files', is_multiple: boolean}
 *   | {kind: 'options', label: string, options: {label: string, is_selected: boolean, is_disabled: boolean}[]}
 *   | {kind: 'picker', label: string, type: string, data: string[]}} Prompt
 */
/** @typedef {(event: import('./live.js').InputEvent) => void} Answer */
/** @typedef {{title: string, parts: import('./dom.js').Child[], accept?: () => void}} Content */

const MOST_FILE_BYTES = 100 << 20;

const dialog = h('dialog', 'prompt');
dialog.setAttribute('aria-labelledby', 'prompt-title');
document.body.append(dialog);
/** The prompt that is showing or has just been answered, as JSON. */
let current = 'null';

/** @param {File} file */
function encoded(file) {
  const reader = new FileReader();
  reader.readAsDataURL(file);
  return new Promise((resolve, reject) => {
    const media = file.type || 'application/octet-stream';
    reader.onload = () => resolve({ name: file.name, type: media, data: String(reader.result).split(',')[1] ?? '' });
    reader.onerror = () => reject(reader.error);
  });
}

/** @param {boolean} multiple @param {Answer} answer @returns {Content} */
function chooser(multiple, answer) {
  const input = h('input', { type: 'file', multiple, ariaLabel: multiple ? 'Files' : 'File' });
  const problem = h('p', { className: 'bad', role: 'alert' });
  input.onchange = async () => {
    const files = [...(input.files ?? [])];
    if (files.reduce((bytes, { size }) => bytes + size, 0) > MOST_FILE_BYTES) {
      problem.textContent = 'That is more than 100 MB. Choose less.';
    } else if (files.length) {
      answer({ type: 'files', files: await Promise.all(files.map(encoded)) });
    }
  };
  return { title: multiple ? 'Choose files' : 'Choose a file', parts: [input, problem] };
}

/** @param {Extract<Prompt, {kind: 'options'}>} prompt @param {Answer} answer @returns {Content} */
function optionList({ label, options }, answer) {
  const buttons = options.map((option, index) =>
    h(
      'button',
      {
        type: 'button',
        disabled: option.is_disabled,
        autofocus: option.is_selected,
        ariaPressed: String(option.is_selected),
        onclick: () => answer({ type: 'options', index }),
      },
      h('bdi', '', option.label || '(empty)'),
    ),
  );
  return { title: label || 'Choose', parts: [h('div', 'options', ...buttons)] };
}

/** @param {Prompt} prompt @param {string} host @param {Answer} answer @returns {Content} */
function contentOf(prompt, host, answer) {
  if (prompt.kind === 'files') return chooser(prompt.is_multiple, answer);
  if (prompt.kind === 'options') return optionList(prompt, answer);
  if (prompt.kind === 'picker') {
    const [value, min, max] = prompt.data;
    const title = prompt.label || 'Choose';
    const input = h('input', { type: prompt.type, value, min, max, step: 'any', ariaLabel: title });
    return { title, parts: [input], accept: () => answer({ type: 'answer', text: input.value }) };
  }
  if (prompt.kind === 'credentials') {
    const user = h('input', { autocomplete: 'off', autocapitalize: 'off' });
    const password = h('input', { type: 'password', autocomplete: 'off' });
    return {
      title: `Sign in to ${prompt.site}`,
      parts: [h('label', '', 'User name', user), h('label', '', 'Password', password)],
      accept: () => answer({ type: 'credentials', user: user.value, password: password.value }),
    };
  }
  const input = prompt.type === 'prompt' && h('input', { value: prompt.text, ariaLabel: 'Your answer' });
  const message = prompt.type === 'beforeunload' ? 'Leave this page? Your changes may not be saved.' : prompt.message;
  return {
    // The words are the page's, and must not pass for jawb's own.
    title: `The page at ${host} says`,
    parts: [h('p', 'message', h('bdi', '', message)), input],
    accept: () => answer({ type: 'answer', text: input ? input.value : '' }),
  };
}

/** @param {(Prompt & {version: number}) | null} prompt @param {string} host @param {Answer} send */
export function showPrompt(prompt, host, send) {
  const key = JSON.stringify(prompt);
  if (key === current) return;
  current = key;
  dialog.close();
  if (!prompt) return;
  /** @type {Answer} */
  const answer = (event) => {
    dialog.close();
    send(event);
  };
  const cancel = () => answer({ type: 'dismiss' });
  const { title, parts, accept } = contentOf(prompt, host, answer);
  const buttons = h('div', 'row', accept && button('OK', accept, 'main'), button('Cancel', cancel));
  fill(dialog, h('h2', { id: 'prompt-title' }, h('bdi', '', title)), ...parts, buttons);
  dialog.oncancel = cancel;
  dialog.onkeydown = (event) => {
    if (event.key !== 'Enter' || !(event.target instanceof HTMLInputElement) || !accept) return;
    event.preventDefault();
    accept();
  };
  dialog.showModal();
}
