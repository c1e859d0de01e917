import Tagify from '@yaireo/tagify';
import '@yaireo/tagify/dist/tagify.css';
import { chosenWidget, render, report } from '../application.js';
import { FRUIT_NAMES } from '../data.js';

const settings = chosenWidget({
  tags: {},
  multiselect: { whitelist: FRUIT_NAMES, enforceWhitelist: true, dropdown: { enabled: 0 } },
});
const input = render('<label for="choice">Choice</label> <input id="choice">');
const tagify = new Tagify(input, settings);
input.addEventListener('change', () => report(tagify.getCleanValue().map((tag) => tag.value.toLowerCase())));
report([]);
