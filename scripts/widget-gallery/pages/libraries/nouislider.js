import noUiSlider from 'nouislider';
import 'nouislider/dist/nouislider.css';
import { render, report } from '../application.js';

const slider = noUiSlider.create(render('<p>Price</p><div id="choice"></div>'), {
  start: [20, 80],
  step: 1,
  connect: true,
  range: { min: 0, max: 100 },
  handleAttributes: [{ 'aria-label': 'Lowest price' }, { 'aria-label': 'Highest price' }],
});
slider.on('update', (values) => report(values.map(Number)));
