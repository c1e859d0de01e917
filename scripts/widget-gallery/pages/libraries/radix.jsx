import { Command } from 'cmdk';
import { Checkbox, Label, Popover, RadioGroup, Select, Slider, Switch } from 'radix-ui';
import { useState } from 'react';
import { FRUITS, STATIONS } from '../data.js';
import '../unstyled.css';
import { controlled, show } from '../with-react.jsx';

const label = <Label.Root htmlFor="choice">Choice</Label.Root>;

const select = (options) =>
  controlled('', (value, set) => (
    <>
      {label}
      <Select.Root value={value} onValueChange={set}>
        <Select.Trigger id="choice" className="trigger">
          <Select.Value placeholder="Pick one…" />
          <Select.Icon />
        </Select.Trigger>
        <Select.Portal>
          <Select.Content className="popup">
            <Select.ScrollUpButton>▲</Select.ScrollUpButton>
            <Select.Viewport>
              {options.map((option) => (
                <Select.Item key={option.value} value={option.value}>
                  <Select.ItemText>{option.label}</Select.ItemText>
                  <Select.ItemIndicator> ✓</Select.ItemIndicator>
                </Select.Item>
              ))}
            </Select.Viewport>
            <Select.ScrollDownButton>▼</Select.ScrollDownButton>
          </Select.Content>
        </Select.Portal>
      </Select.Root>
    </>
  ));

/** A popover with a cmdk list in it, which is how shadcn/ui builds a combobox. */
function useCommandCombobox(value, set) {
  const [open, setOpen] = useState(false);
  function pick(station) {
    set(station.value);
    setOpen(false);
  }
  return (
    <Popover.Root open={open} onOpenChange={setOpen}>
      {label}
      <Popover.Trigger id="choice" role="combobox" className="trigger">
        {STATIONS.find((station) => station.value === value)?.label ?? 'Pick one…'}
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content className="popup">
          <Command>
            <Command.Input placeholder="Search…" />
            <Command.List className="scroller">
              <Command.Empty>Nothing found.</Command.Empty>
              {STATIONS.map((station) => (
                <Command.Item key={station.value} onSelect={() => pick(station)}>
                  {station.label}
                </Command.Item>
              ))}
            </Command.List>
          </Command>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

show({
  select: select(FRUITS),
  'select-long': select(STATIONS),
  'cmdk-combobox': controlled('', useCommandCombobox),
  slider: controlled(30, (value, set) => (
    <Slider.Root className="track" value={[value]} onValueChange={([next]) => set(next)}>
      <Slider.Track>
        <Slider.Range />
      </Slider.Track>
      <Slider.Thumb className="thumb" aria-label="Choice" />
    </Slider.Root>
  )),
  switch: controlled(false, (value, set) => (
    <>
      {label}
      <Switch.Root id="choice" className="switch" checked={value} onCheckedChange={set}>
        <Switch.Thumb className="thumb" />
      </Switch.Root>
    </>
  )),
  checkbox: controlled(false, (value, set) => (
    <>
      <Checkbox.Root id="choice" className="box" checked={value} onCheckedChange={set}>
        <Checkbox.Indicator>✓</Checkbox.Indicator>
      </Checkbox.Root>
      {label}
    </>
  )),
  radio: controlled('apple', (value, set) => (
    <RadioGroup.Root aria-label="Choice" value={value} onValueChange={set}>
      {FRUITS.map((fruit) => (
        <div key={fruit.value}>
          <RadioGroup.Item id={fruit.value} className="box" value={fruit.value}>
            <RadioGroup.Indicator>●</RadioGroup.Indicator>
          </RadioGroup.Item>
          <label htmlFor={fruit.value}>{fruit.label}</label>
        </div>
      ))}
    </RadioGroup.Root>
  )),
});
