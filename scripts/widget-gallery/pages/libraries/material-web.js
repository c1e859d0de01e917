import '@material/web/all.js';
import { chosenWidget, render, report } from '../application.js';
import { FRUITS } from '../data.js';

const options = FRUITS.map(
  ({ label, value }) => `<md-select-option value="${value}"><div slot="headline">${label}</div></md-select-option>`,
).join('');

const [html, property] = chosenWidget({
  select: [`<md-outlined-select id="choice" label="Choice">${options}</md-outlined-select>`, 'value'],
  text: ['<md-outlined-text-field id="choice" label="Choice" value="Apple"></md-outlined-text-field>', 'value'],
  slider: ['<label>Choice <md-slider id="choice" aria-label="Choice" value="30"></md-slider></label>', 'value'],
  switch: ['<label>Choice <md-switch id="choice"></md-switch></label>', 'selected'],
  radio: [
    FRUITS.map(
      ({ label, value }) => `<md-radio id="${value}" name="fruit" value="${value}"></md-radio>
      <label for="${value}">${label}</label>`,
    ).join(''),
    'value',
  ],
});

const widget = render(html);
document.addEventListener('change', (event) => report(event.target[property]));
report(widget?.[property]);
