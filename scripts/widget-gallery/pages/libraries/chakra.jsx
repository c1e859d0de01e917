import { ChakraProvider, createListCollection, defaultSystem, Field, NumberInput, PinInput } from '@chakra-ui/react';
import { Portal, Select, Slider, Switch, TagsInput } from '@chakra-ui/react';
import { FRUITS } from '../data.js';
import { controlled, show } from '../with-react.jsx';

const fruits = createListCollection({ items: FRUITS });

const select = (label, value, set) => (
  <Select.Root collection={fruits} value={[value]} onValueChange={(details) => set(details.value[0])}>
    <Select.HiddenSelect />
    <Select.Label>{label}</Select.Label>
    <Select.Control>
      <Select.Trigger>
        <Select.ValueText placeholder="Select fruit" />
      </Select.Trigger>
      <Select.IndicatorGroup>
        <Select.Indicator />
      </Select.IndicatorGroup>
    </Select.Control>
    <Portal>
      <Select.Positioner>
        <Select.Content>
          {fruits.items.map((fruit) => (
            <Select.Item item={fruit} key={fruit.value}>
              {fruit.label}
              <Select.ItemIndicator />
            </Select.Item>
          ))}
        </Select.Content>
      </Select.Positioner>
    </Portal>
  </Select.Root>
);

const widgets = {
  'second-select': controlled(['lemon', 'apple'], ([first, second], set) => (
    <>
      {select('Starter', first, (value) => set([value, second]))}
      {select('Choice', second, (value) => set([first, value]))}
    </>
  )),
  slider: controlled(30, (value, set) => (
    <Slider.Root value={[value]} onValueChange={(details) => set(details.value[0])}>
      <Slider.Label>Choice</Slider.Label>
      <Slider.Control>
        <Slider.Track>
          <Slider.Range />
        </Slider.Track>
        <Slider.Thumbs />
      </Slider.Control>
    </Slider.Root>
  )),
  number: controlled(
    '3',
    (value, set) => (
      <Field.Root>
        <Field.Label>Choice</Field.Label>
        <NumberInput.Root min={1} max={100} value={value} onValueChange={(details) => set(details.value)}>
          <NumberInput.Control />
          <NumberInput.Input />
        </NumberInput.Root>
      </Field.Root>
    ),
    Number,
  ),
  otp: controlled(
    Array(6).fill(''),
    (value, set) => (
      <Field.Root>
        <Field.Label>Choice</Field.Label>
        <PinInput.Root otp value={value} onValueChange={(details) => set(details.value)}>
          <PinInput.HiddenInput />
          <PinInput.Control>
            {value.map((_, index) => (
              <PinInput.Input key={index} index={index} />
            ))}
          </PinInput.Control>
        </PinInput.Root>
      </Field.Root>
    ),
    (digits) => digits.join(''),
  ),
  tags: controlled([], (value, set) => (
    <TagsInput.Root value={value} onValueChange={(details) => set(details.value)}>
      <TagsInput.Label>Choice</TagsInput.Label>
      <TagsInput.Control>
        <TagsInput.Items />
        <TagsInput.Input placeholder="Add tag" />
      </TagsInput.Control>
    </TagsInput.Root>
  )),
  switch: controlled(false, (value, set) => (
    <Switch.Root checked={value} onCheckedChange={(details) => set(details.checked)}>
      <Switch.HiddenInput />
      <Switch.Control />
      <Switch.Label>Choice</Switch.Label>
    </Switch.Root>
  )),
};

show(widgets, (widget) => <ChakraProvider value={defaultSystem}>{widget}</ChakraProvider>);
