import IMask from 'imask';
import { render, report } from '../application.js';

const input = render('<label for="choice">Choice</label> <input id="choice">');
const mask = IMask(input, { mask: '(000) 000-0000', lazy: false });
mask.on('accept', () => report(mask.unmaskedValue));
report(mask.unmaskedValue);
