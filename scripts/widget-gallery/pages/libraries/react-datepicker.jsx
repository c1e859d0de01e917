import DatePicker from 'react-datepicker';
import 'react-datepicker/dist/react-datepicker.css';
import { isoDay } from '../application.js';
import { controlled, show } from '../with-react.jsx';

const view = (value, set) => (
  <>
    <label htmlFor="choice">Choice</label> <DatePicker id="choice" selected={value} onChange={set} />
  </>
);

show({ date: controlled(new Date(2027, 0, 20), view, isoDay) });
