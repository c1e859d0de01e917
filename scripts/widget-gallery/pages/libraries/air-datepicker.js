import AirDatepicker from 'air-datepicker';
import 'air-datepicker/air-datepicker.css';
import english from 'air-datepicker/locale/en';
import { chosenWidget, isoDay, render, report } from '../application.js';

const attributes = chosenWidget({ date: '', 'date-read-only': 'readonly' });
new AirDatepicker(render(`<label for="choice">Choice</label> <input id="choice" ${attributes}>`), {
  locale: english.default ?? english,
  onSelect: ({ date }) => report(isoDay(date)),
});
report(null);
