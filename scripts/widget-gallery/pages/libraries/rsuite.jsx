import { Cascader, CheckPicker, DatePicker, DateRangePicker, Form, SelectPicker, TagInput } from 'rsuite';
import 'rsuite/dist/rsuite.css';
import { isoDay, isoDays } from '../application.js';
import { FRUITS, PLACES, STATIONS } from '../data.js';
import { controlled, show } from '../with-react.jsx';

const field = (initial, Widget, props, toState) =>
  controlled(
    initial,
    (value, set) => (
      <Form.Group controlId="choice">
        <Form.Label>Choice</Form.Label>
        <Widget id="choice" value={value} onChange={set} style={{ width: 300 }} {...props} />
      </Form.Group>
    ),
    toState,
  );

show({
  'select-virtual': field(null, SelectPicker, { data: STATIONS, virtualized: true }),
  multiselect: field([], CheckPicker, { data: FRUITS }),
  cascader: field(null, Cascader, { data: PLACES }),
  date: field(null, DatePicker, {}, isoDay),
  'date-range': field(null, DateRangePicker, {}, isoDays),
  tags: field([], TagInput),
});
