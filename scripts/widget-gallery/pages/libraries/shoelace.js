import '@shoelace-style/shoelace/dist/components/option/option.js';
import '@shoelace-style/shoelace/dist/components/range/range.js';
import '@shoelace-style/shoelace/dist/components/select/select.js';
import '@shoelace-style/shoelace/dist/components/switch/switch.js';
import '@shoelace-style/shoelace/dist/themes/light.css';
import { chosenWidget, render, report } from '../application.js';
import { FRUITS } from '../data.js';

const options = FRUITS.map((fruit) => `<sl-option value="${fruit.value}">${fruit.label}</sl-option>`).join('');

const [html, property] = chosenWidget({
  select: [`<sl-select id="choice" label="Choice">${options}</sl-select>`, 'value'],
  multiselect: [`<sl-select id="choice" label="Choice" multiple>${options}</sl-select>`, 'value'],
  slider: ['<sl-range id="choice" label="Choice" value="30"></sl-range>', 'value'],
  switch: ['<sl-switch id="choice">Choice</sl-switch>', 'checked'],
});

const widget = render(html);
widget.addEventListener('sl-change', () => report(widget[property]));
widget.updateComplete.then(() => report(widget[property]));
