import Quill from 'quill';
import 'quill/dist/quill.snow.css';
import { render, report } from '../application.js';

const quill = new Quill(render('<div id="choice"><p>An <strong>old</strong> note</p></div>'), { theme: 'snow' });
// Quill has no option for a label.
quill.root.setAttribute('aria-label', 'Choice');
// Quill ends every document with a line break.
const reportText = () => report(quill.getText().slice(0, -1));
quill.on('text-change', reportText);
reportText();
