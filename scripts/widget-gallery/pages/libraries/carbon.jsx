import { ComboBox, DatePicker, DatePickerInput, Dropdown, MultiSelect, Slider, Toggle } from '@carbon/react';
import '@carbon/styles/css/styles.css';
import { isoDay } from '../application.js';
import { FRUITS, STATIONS } from '../data.js';
import { controlled, show } from '../with-react.jsx';

const list = { id: 'choice', titleText: 'Choice', itemToString: (item) => item?.label ?? '' };

show({
  select: controlled('apple', (_, set) => (
    <Dropdown
      {...list}
      label="Choose"
      items={FRUITS}
      initialSelectedItem={FRUITS[0]}
      onChange={({ selectedItem }) => set(selectedItem.value)}
    />
  )),
  multiselect: controlled([], (_, set) => (
    <MultiSelect
      {...list}
      label="Choose"
      items={FRUITS}
      onChange={({ selectedItems }) => set(selectedItems.map((item) => item.value))}
    />
  )),
  autocomplete: controlled(null, (_, set) => (
    <ComboBox {...list} items={STATIONS} onChange={({ selectedItem }) => set(selectedItem?.value)} />
  )),
  date: controlled(null, (_, set) => (
    <DatePicker datePickerType="single" onChange={([date]) => set(isoDay(date))}>
      <DatePickerInput id="choice" labelText="Choice" placeholder="mm/dd/yyyy" />
    </DatePicker>
  )),
  slider: controlled(30, (value, set) => (
    <Slider labelText="Choice" min={0} max={100} value={value} onChange={(data) => set(data.value)} />
  )),
  switch: controlled(false, (value, set) => <Toggle id="choice" labelText="Choice" toggled={value} onToggle={set} />),
});
