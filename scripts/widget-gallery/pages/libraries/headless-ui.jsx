import * as Ui from '@headlessui/react';
import { useState } from 'react';
import { FRUITS, matching, STATIONS } from '../data.js';
import '../unstyled.css';
import { controlled, show } from '../with-react.jsx';

function useListbox(value, set) {
  return (
    <Ui.Listbox value={value} onChange={set}>
      <Ui.ListboxButton className="trigger">{value.label}</Ui.ListboxButton>
      <Ui.ListboxOptions anchor="bottom" className="popup">
        {FRUITS.map((fruit) => (
          <Ui.ListboxOption key={fruit.value} value={fruit}>
            {fruit.label}
          </Ui.ListboxOption>
        ))}
      </Ui.ListboxOptions>
    </Ui.Listbox>
  );
}

function useCombobox(value, set) {
  const [query, setQuery] = useState('');
  return (
    <Ui.Combobox value={value} onChange={set} onClose={() => setQuery('')}>
      <Ui.ComboboxInput displayValue={(station) => station?.label} onChange={(event) => setQuery(event.target.value)} />
      <Ui.ComboboxOptions anchor="bottom" className="popup">
        {matching(STATIONS, query).map((station) => (
          <Ui.ComboboxOption key={station.value} value={station}>
            {station.label}
          </Ui.ComboboxOption>
        ))}
      </Ui.ComboboxOptions>
    </Ui.Combobox>
  );
}

const widgets = {
  select: controlled(FRUITS[0], useListbox, (fruit) => fruit.value),
  autocomplete: controlled(STATIONS[0], useCombobox, (station) => station?.value),
  switch: controlled(false, (value, set) => (
    <Ui.Switch className="switch" checked={value} onChange={set}>
      <span className="thumb" />
    </Ui.Switch>
  )),
};

show(widgets, (widget) => (
  <Ui.Field>
    <Ui.Label>Choice</Ui.Label>
    {widget}
  </Ui.Field>
));
