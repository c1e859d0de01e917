import ace from 'ace-builds';
import 'ace-builds/src-noconflict/mode-javascript.js';
import { render, report } from '../application.js';
import { OLD_CODE } from '../data.js';

const editor = ace.edit(render('<div id="choice" style="height: 300px"></div>'), {
  value: OLD_CODE,
  mode: 'ace/mode/javascript',
  useWorker: false,
  enableKeyboardAccessibility: true,
  textInputAriaLabel: 'Choice',
});
editor.on('change', () => report(editor.getValue()));
report(editor.getValue());
