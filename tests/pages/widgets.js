// One small app of each widget, made with the libraries that real sites use. Each sends its state to /state.

import * as Mui from '@mui/material';
import * as Radix from '@radix-ui/react-select';
import { Editor } from '@tiptap/core';
import StarterKit from '@tiptap/starter-kit';
import Quill from 'quill';
import { Fragment, createElement as h, useState } from 'react';
import { createRoot } from 'react-dom/client';
import { IMaskInput } from 'react-imask';
import { List } from 'react-window';

const FRUIT = ['Apple', 'Banana', 'Cherry'];
const state = {};
const keep = (name) => (value) => (state[name] = value);

function useKept(name, first) {
  const [value, set] = useState(first);
  state[name] = value;
  return [value, set];
}

function Form() {
  const [name, setName] = useKept('name', 'Old');
  const [fruit, setFruit] = useKept('fruit', '');
  const [, setCity] = useKept('city', null);
  const [gift, setGift] = useKept('gift', false);
  const [level, setLevel] = useKept('level', 10);
  const [open, setOpen] = useState(false);
  const item = (each) => h(Radix.Item, { key: each, value: each }, h(Radix.ItemText, null, each));
  return h(
    Mui.Stack,
    { spacing: 2, sx: { width: 300 } },
    h(Mui.TextField, { label: 'Name', value: name, onChange: ({ target }) => setName(target.value) }),
    h(
      Mui.TextField,
      { select: true, label: 'Fruit', value: fruit, onChange: ({ target }) => setFruit(target.value) },
      FRUIT.map((each) => h(Mui.MenuItem, { key: each, value: each }, each)),
    ),
    h(Mui.Autocomplete, {
      options: ['Lima', 'Lisbon', 'London'],
      onChange: (_, city) => setCity(city),
      renderInput: (props) => h(Mui.TextField, { ...props, label: 'City' }),
    }),
    h(Mui.FormControlLabel, {
      label: 'Gift',
      control: h(Mui.Switch, { checked: gift, onChange: (_, on) => setGift(on) }),
    }),
    h(Mui.FormControlLabel, { label: 'Terms', control: h(Mui.Checkbox, { onChange: (_, on) => keep('terms')(on) }) }),
    h(Mui.Slider, { 'aria-label': 'Level', value: level, onChange: (_, value) => setLevel(value) }),
    h('label', null, 'Phone', h(IMaskInput, { mask: '(000) 000-0000', unmask: true, onAccept: keep('phone') })),
    h(
      Radix.Root,
      { onValueChange: keep('snack') },
      h(Radix.Trigger, { 'aria-label': 'Snack' }, h(Radix.Value, { placeholder: 'Choose' })),
      h(
        Radix.Portal,
        null,
        h(Radix.Content, { style: { background: '#eee', zIndex: 9 } }, h(Radix.Viewport, null, FRUIT.map(item))),
      ),
    ),
    h(Mui.Card, { onClick: () => setOpen(true) }, 'Delivery notes'),
    h(
      Mui.Dialog,
      { open },
      h(Mui.DialogTitle, null, 'Leave it at the door?'),
      h(Mui.Button, { onClick: () => setOpen(!keep('door')(true)) }, 'Agree'),
    ),
  );
}

const Row = ({ index, style }) =>
  h('div', { style }, `Parcel ${index} `, h('button', { onClick: () => keep('row')(index) }, `Track ${index}`));

const apps = {
  form: (place) => createRoot(place).render(h(Fragment, null, h(Mui.CssBaseline), h(Form))),
  list: (place) =>
    createRoot(place).render(
      h(List, { rowComponent: Row, rowCount: 5000, rowHeight: 30, rowProps: {}, style: { height: 300 } }),
    ),
  quill(place) {
    const quill = new Quill(place, { placeholder: 'Write here' });
    quill.setText('Old text');
    quill.on('text-change', () => keep('text')(quill.getText().trim()));
  },
  prosemirror: (element) =>
    new Editor({
      element,
      extensions: [StarterKit],
      content: '<p>Old text</p>',
      onUpdate: ({ editor }) => keep('text')(editor.getText({ blockSeparator: '\n' })),
    }),
};

const save = Object.assign(document.createElement('button'), { textContent: 'Save' });
save.onclick = () => fetch('/state', { method: 'POST', body: JSON.stringify(state) });
const place = document.createElement('div');
document.body.append(place, save);
apps[location.search.slice(1)](place);
