import { javascript } from '@codemirror/lang-javascript';
import { EditorState } from '@codemirror/state';
import { basicSetup, EditorView } from 'codemirror';
import { chosenWidget, report, root } from '../application.js';
import { OLD_CODE } from '../data.js';

new EditorView({
  parent: root,
  doc: OLD_CODE,
  extensions: [
    basicSetup,
    javascript(),
    chosenWidget({ editor: [], 'editor-read-only': EditorState.readOnly.of(true) }),
    EditorView.contentAttributes.of({ 'aria-label': 'Choice' }),
    EditorView.updateListener.of((update) => {
      if (update.docChanged) report(update.state.doc.toString());
    }),
  ],
});
report(OLD_CODE);
