import { Calendar } from 'primereact/calendar';
import { Chips } from 'primereact/chips';
import { Dropdown } from 'primereact/dropdown';
import { InputMask } from 'primereact/inputmask';
import { InputNumber } from 'primereact/inputnumber';
import { MultiSelect } from 'primereact/multiselect';
import 'primereact/resources/themes/lara-light-cyan/theme.css';
import { isoDay, isoDays } from '../application.js';
import { FRUITS } from '../data.js';
import { controlled, show } from '../with-react.jsx';

const input = (Component, props, toState) =>
  controlled(
    null,
    (value, set) => <Component inputId="choice" value={value} onChange={(event) => set(event.value)} {...props} />,
    toState,
  );

const widgets = {
  select: input(Dropdown, { options: FRUITS, placeholder: 'Select a fruit' }),
  multiselect: input(MultiSelect, { options: FRUITS, placeholder: 'Select fruits' }),
  date: input(Calendar, {}, isoDay),
  'date-range': input(Calendar, { selectionMode: 'range' }, isoDays),
  tags: input(Chips),
  number: controlled(3, (value, set) => (
    <InputNumber inputId="choice" value={value} onValueChange={(event) => set(event.value)} />
  )),
  mask: controlled('', (value, set) => (
    <InputMask id="choice" mask="(999) 999-9999" value={value} onChange={(event) => set(event.value)} />
  )),
};

show(widgets, (widget) => (
  <>
    <label htmlFor="choice">Choice</label> {widget}
  </>
));
