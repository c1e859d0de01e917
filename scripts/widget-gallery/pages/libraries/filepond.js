import { create } from 'filepond';
import 'filepond/dist/filepond.css';
import { render, report } from '../application.js';

create(render('<input id="choice" type="file">'), {
  oninit: () => report([]),
  onupdatefiles: (files) => report(files.map((file) => file.filename)),
});
