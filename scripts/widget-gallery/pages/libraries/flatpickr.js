import flatpickr from 'flatpickr';
import 'flatpickr/dist/flatpickr.css';
import { chosenWidget, isoDay, render, report } from '../application.js';

const options = chosenWidget({
  date: {},
  'date-limited': { defaultDate: '2027-03-01', maxDate: '2027-03-10' },
});
const picker = flatpickr(render('<label for="choice">Choice</label> <input id="choice">'), {
  ...options,
  onChange: ([date]) => report(isoDay(date)),
});
report(isoDay(picker.selectedDates[0]));
