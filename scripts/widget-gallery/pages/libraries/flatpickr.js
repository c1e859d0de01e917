import flatpickr from 'flatpickr';
import 'flatpickr/dist/flatpickr.css';
import { chosenWidget, isoDay, isoDays, render, report } from '../application.js';

const options = chosenWidget({
  date: {},
  'date-range': { mode: 'range' },
  'date-limited': { defaultDate: '2027-03-01', maxDate: '2027-03-10' },
});
const picker = flatpickr(render('<label for="choice">Choice</label> <input id="choice">'), {
  ...options,
  onChange: (dates) => report(options.mode ? isoDays(dates) : isoDay(dates[0])),
});
report(isoDay(picker.selectedDates[0]));
