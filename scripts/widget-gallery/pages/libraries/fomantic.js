import { $ } from '../with-jquery.js';
import 'fomantic-ui-css/semantic.css';
import 'fomantic-ui-css/semantic.js';
import { chosenWidget, isoDay, render, report, valueOfSelect } from '../application.js';
import { FRUITS, STATIONS } from '../data.js';

const field = (html) => render(`<div class="ui form"><div class="field"><label>Choice</label>${html}</div></div>`);

function dropdown(list, attributes) {
  const options = list.map(({ label, value }) => `<option value="${value}">${label}</option>`).join('');
  const select = field(`<select id="choice" ${attributes}><option value="">Select</option>${options}</select>`);
  $(select).dropdown();
  $(select).on('change', () => report(valueOfSelect(select)));
  report(valueOfSelect(select));
}

chosenWidget({
  select: () => dropdown(FRUITS, 'class="ui dropdown"'),
  'select-search': () => dropdown(STATIONS, 'class="ui search dropdown"'),
  multiselect: () => dropdown(FRUITS, 'class="ui fluid dropdown" multiple'),
  date() {
    const calendar = field(`<div class="ui calendar" id="choice">
      <div class="ui input left icon"><i class="calendar icon"></i><input type="text" placeholder="Date"></div>
    </div>`);
    $(calendar).calendar({ type: 'date', onChange: (date) => report(isoDay(date)) });
    report(null);
  },
  switch() {
    const box = render(
      '<div class="ui toggle checkbox"><input id="choice" type="checkbox"><label>Choice</label></div>',
    );
    $(box.parentElement).checkbox({ onChange: () => report(box.checked) });
    report(false);
  },
})();
