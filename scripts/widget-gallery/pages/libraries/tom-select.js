import TomSelect from 'tom-select';
import 'tom-select/dist/css/tom-select.default.css';
import { chosenWidget, renderSelect, reportSelect } from '../application.js';
import { FRUITS, STATIONS } from '../data.js';

const { options, create } = chosenWidget({
  select: { options: STATIONS, create: false },
  tags: { options: FRUITS, create: true },
});
const select = renderSelect(options, create);
new TomSelect(select, { create });
reportSelect(select);
