// The page that both versions of Monaco share.

import { chosenWidget, render, report } from './application.js';
import { OLD_CODE } from './data.js';

/** @param {typeof import('monaco-editor')} monaco @param {string} worker The address of its worker's bundle. */
export function show(monaco, worker) {
  window.MonacoEnvironment = { getWorker: () => new Worker(worker) };
  const editor = monaco.editor.create(render('<div id="choice" style="height: 300px; border: 1px solid #888"></div>'), {
    value: OLD_CODE,
    language: 'javascript',
    ariaLabel: 'Choice',
    ...chosenWidget({ editor: {}, 'editor-read-only': { readOnly: true } }),
  });
  editor.onDidChangeModelContent(() => report(editor.getValue()));
  report(editor.getValue());
}
