import $ from 'jquery';
import installSelect2 from 'select2';
import 'select2/dist/css/select2.css';
import { chosenWidget, renderSelect, report, valueOfSelect } from '../application.js';
import { FRUITS, STATIONS } from '../data.js';

installSelect2(window, $);
const select = renderSelect(...chosenWidget({ select: [STATIONS], multiselect: [FRUITS, true] }));
$(select)
  .select2({ placeholder: 'Pick…' })
  .on('change', () => report(valueOfSelect(select)));
report(valueOfSelect(select));
