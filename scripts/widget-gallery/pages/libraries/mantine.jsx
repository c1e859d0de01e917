import { FileInput, MantineProvider, MultiSelect, NumberInput, PinInput, Select, Slider } from '@mantine/core';
import { Switch, TagsInput } from '@mantine/core';
import '@mantine/core/styles.css';
import { DateInput, DatePickerInput } from '@mantine/dates';
import '@mantine/dates/styles.css';
import { FRUITS } from '../data.js';
import { controlled, show } from '../with-react.jsx';

const input = (Component, initial, props, toState) =>
  controlled(initial, (value, set) => <Component label="Choice" value={value} onChange={set} {...props} />, toState);

const widgets = {
  select: input(Select, null, { data: FRUITS }),
  multiselect: input(MultiSelect, [], { data: FRUITS }),
  tags: input(TagsInput, []),
  number: input(NumberInput, 3),
  date: input(DateInput, null),
  'date-range': input(DatePickerInput, [null, null], { type: 'range' }),
  'date-calendar': input(DatePickerInput, null, { placeholder: 'Pick date' }),
  upload: input(FileInput, null, {}, (file) => (file ? [file.name] : [])),
  slider: controlled(30, (value, set) => <Slider thumbLabel="Choice" value={value} onChange={set} />),
  otp: controlled('', (value, set) => <PinInput length={6} ariaLabel="Choice" value={value} onChange={set} />),
  switch: controlled(false, (value, set) => (
    <Switch label="Choice" checked={value} onChange={(event) => set(event.currentTarget.checked)} />
  )),
};

show(widgets, (widget) => <MantineProvider>{widget}</MantineProvider>);
