import { $ } from '../with-jquery.js';
import 'jquery-ui/dist/jquery-ui.js';
import 'jquery-ui/dist/themes/base/jquery-ui.css';
import { chosenWidget, isoDay, render, renderSelect, report } from '../application.js';
import { FRUITS, STATIONS } from '../data.js';

const input = () => $(render('<label for="choice">Choice</label> <input id="choice">'));

chosenWidget({
  select: () => $(renderSelect(FRUITS)).selectmenu({ change: (_, { item }) => report(item.value) }),
  autocomplete: () =>
    input().autocomplete({ source: STATIONS.map(({ label }) => label), select: (_, { item }) => report(item.value) }),
  date() {
    const field = input().datepicker({ maxDate: new Date(2027, 2, 10) });
    field.on('change', () => report(isoDay(field.datepicker('getDate'))));
  },
  slider: () =>
    $(render('<p><label>Choice</label></p><div id="choice"></div>')).slider({
      value: 30,
      change: (_, { value }) => report(value),
    }),
})();
report(null);
