import { Checkbox } from '@base-ui/react/checkbox';
import { Combobox } from '@base-ui/react/combobox';
import { Field } from '@base-ui/react/field';
import { Select } from '@base-ui/react/select';
import { Slider } from '@base-ui/react/slider';
import { FRUITS, STATIONS } from '../data.js';
import '../unstyled.css';
import { controlled, show } from '../with-react.jsx';

show({
  select: controlled('apple', (value, set) => (
    <Select.Root items={FRUITS} value={value} onValueChange={set}>
      <Select.Label>Choice</Select.Label>
      <Select.Trigger className="trigger">
        <Select.Value />
      </Select.Trigger>
      <Select.Portal>
        <Select.Positioner>
          <Select.Popup className="popup">
            <Select.List>
              {FRUITS.map((fruit) => (
                <Select.Item key={fruit.value} value={fruit.value}>
                  <Select.ItemText>{fruit.label}</Select.ItemText>
                </Select.Item>
              ))}
            </Select.List>
          </Select.Popup>
        </Select.Positioner>
      </Select.Portal>
    </Select.Root>
  )),
  autocomplete: controlled(
    STATIONS[4],
    (value, set) => (
      <Combobox.Root items={STATIONS} value={value} onValueChange={set}>
        <label htmlFor="choice">Choice</label>
        <Combobox.Input id="choice" className="trigger" />
        <Combobox.Trigger aria-label="Open popup">▾</Combobox.Trigger>
        <Combobox.Portal>
          <Combobox.Positioner>
            <Combobox.Popup className="popup scroller">
              <Combobox.Empty>No stations found.</Combobox.Empty>
              <Combobox.List>
                {(station) => (
                  <Combobox.Item key={station.value} value={station}>
                    {station.label}
                  </Combobox.Item>
                )}
              </Combobox.List>
            </Combobox.Popup>
          </Combobox.Positioner>
        </Combobox.Portal>
      </Combobox.Root>
    ),
    (station) => station?.value,
  ),
  slider: controlled(30, (value, set) => (
    <Field.Root>
      <Slider.Root value={value} onValueChange={set}>
        <Field.Label>Choice</Field.Label>
        <Slider.Control>
          <Slider.Track className="track">
            <Slider.Thumb className="thumb" />
          </Slider.Track>
        </Slider.Control>
      </Slider.Root>
    </Field.Root>
  )),
  checkbox: controlled(false, (value, set) => (
    <label>
      <Checkbox.Root className="box" checked={value} onCheckedChange={set}>
        <Checkbox.Indicator>✓</Checkbox.Indicator>
      </Checkbox.Root>
      Choice
    </label>
  )),
});
