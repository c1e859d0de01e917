import { Editor } from '@tiptap/core';
import StarterKit from '@tiptap/starter-kit';
import { report, root } from '../application.js';

const reportText = ({ editor }) => report(editor.getText({ blockSeparator: '\n' }));

new Editor({
  element: root,
  extensions: [StarterKit],
  content: '<p>An <strong>old</strong> note</p>',
  editorProps: { attributes: { 'aria-label': 'Choice' } },
  onCreate: reportText,
  onUpdate: reportText,
});
