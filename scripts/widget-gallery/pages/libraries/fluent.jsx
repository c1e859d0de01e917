import { Combobox, Dialog, DialogBody, DialogContent, DialogSurface, DialogTitle } from '@fluentui/react-components';
import { Dropdown, Field, FluentProvider, Option, Slider, SpinButton, webLightTheme } from '@fluentui/react-components';
import { FRUITS, STATIONS } from '../data.js';
import { controlled, show } from '../with-react.jsx';

const field = (widget) => <Field label="Choice">{widget}</Field>;
const options = (list) =>
  list.map(({ label, value }) => (
    <Option key={value} value={value} disabled={value === 'lemon'}>
      {label}
    </Option>
  ));

const widgets = {
  'select-in-dialog': controlled(null, (_, set) => (
    <Dialog defaultOpen>
      <DialogSurface>
        <DialogBody>
          <DialogTitle>Edit order</DialogTitle>
          <DialogContent>
            {field(
              <Dropdown placeholder="Select a fruit" onOptionSelect={(_, data) => set(data.optionValue)}>
                {options(FRUITS)}
              </Dropdown>,
            )}
          </DialogContent>
        </DialogBody>
      </DialogSurface>
    </Dialog>
  )),
  multiselect: controlled([], (_, set) =>
    field(
      <Dropdown multiselect placeholder="Select fruit" onOptionSelect={(_, data) => set(data.selectedOptions)}>
        {options(FRUITS)}
      </Dropdown>,
    ),
  ),
  autocomplete: controlled(null, (_, set) =>
    field(<Combobox onOptionSelect={(_, data) => set(data.optionValue)}>{options(STATIONS)}</Combobox>),
  ),
  number: controlled(3, (value, set) =>
    field(<SpinButton value={value} onChange={(_, data) => set(data.value ?? parseFloat(data.displayValue))} />),
  ),
  slider: controlled(30, (value, set) => field(<Slider value={value} onChange={(_, data) => set(data.value)} />)),
};

show(widgets, (widget) => <FluentProvider theme={webLightTheme}>{widget}</FluentProvider>);
