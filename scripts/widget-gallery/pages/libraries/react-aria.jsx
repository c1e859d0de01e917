import * as Aria from 'react-aria-components';
import { FRUITS, STATIONS } from '../data.js';
import '../unstyled.css';
import { controlled, show } from '../with-react.jsx';

const label = <Aria.Label>Choice</Aria.Label>;
const option = (item) => <Aria.ListBoxItem id={item.value}>{item.label}</Aria.ListBoxItem>;

show({
  select: controlled(null, (value, set) => (
    <Aria.Select value={value} onChange={set}>
      {label}
      <Aria.Button className="trigger">
        <Aria.SelectValue />
        <span aria-hidden="true">▼</span>
      </Aria.Button>
      <Aria.Popover className="popup">
        <Aria.ListBox items={FRUITS}>{option}</Aria.ListBox>
      </Aria.Popover>
    </Aria.Select>
  )),
  autocomplete: controlled(null, (value, set) => (
    <Aria.ComboBox defaultItems={STATIONS} selectedKey={value} onSelectionChange={set}>
      {label}
      <div>
        <Aria.Input />
        <Aria.Button>▼</Aria.Button>
      </div>
      <Aria.Popover className="popup">
        <Aria.ListBox>{option}</Aria.ListBox>
      </Aria.Popover>
    </Aria.ComboBox>
  )),
  date: controlled(
    null,
    (value, set) => (
      <Aria.DatePicker value={value} onChange={set}>
        {label}
        <Aria.Group>
          <Aria.DateInput className="segments">{(segment) => <Aria.DateSegment segment={segment} />}</Aria.DateInput>
          <Aria.Button>▼</Aria.Button>
        </Aria.Group>
        <Aria.Popover className="popup">
          <Aria.Dialog>
            <Aria.Calendar>
              <Aria.Button slot="previous">◀</Aria.Button>
              <Aria.Heading />
              <Aria.Button slot="next">▶</Aria.Button>
              <Aria.CalendarGrid>{(date) => <Aria.CalendarCell date={date} />}</Aria.CalendarGrid>
            </Aria.Calendar>
          </Aria.Dialog>
        </Aria.Popover>
      </Aria.DatePicker>
    ),
    (date) => date?.toString(),
  ),
  slider: controlled(30, (value, set) => (
    <Aria.Slider value={value} onChange={set}>
      {label} <Aria.SliderOutput />
      <Aria.SliderTrack className="track">
        <Aria.SliderThumb className="thumb" />
      </Aria.SliderTrack>
    </Aria.Slider>
  )),
  number: controlled(3, (value, set) => (
    <Aria.NumberField value={value} onChange={set} minValue={0}>
      {label}
      <Aria.Group>
        <Aria.Button slot="decrement">-</Aria.Button>
        <Aria.Input />
        <Aria.Button slot="increment">+</Aria.Button>
      </Aria.Group>
    </Aria.NumberField>
  )),
  switch: controlled(false, (value, set) => (
    <Aria.Switch isSelected={value} onChange={set}>
      <div className="switch">
        <div className="thumb" />
      </div>
      Choice
    </Aria.Switch>
  )),
  checkbox: controlled(false, (value, set) => (
    <Aria.Checkbox isSelected={value} onChange={set}>
      <div className="box" />
      Choice
    </Aria.Checkbox>
  )),
});
