import Select from 'react-select';
import AsyncSelect from 'react-select/async';
import CreatableSelect from 'react-select/creatable';
import { FRUITS, searchStations } from '../data.js';
import { controlled, show } from '../with-react.jsx';

const toState = (chosen) => (Array.isArray(chosen) ? chosen.map((option) => option.value) : chosen?.value);

const select = (Component, props, initial = null) =>
  controlled(initial, (value, set) => <Component inputId="choice" value={value} onChange={set} {...props} />, toState);

const widgets = {
  select: select(Select, { options: FRUITS }),
  multiselect: select(Select, { options: FRUITS, isMulti: true }),
  'select-async': select(AsyncSelect, { loadOptions: searchStations }),
  tags: select(CreatableSelect, { options: FRUITS, isMulti: true }),
  'select-rejecting': select(Select, { options: FRUITS, onChange: () => {} }, FRUITS[0]),
};

show(widgets, (widget) => (
  <>
    <label htmlFor="choice">Choice</label>
    {widget}
  </>
));
