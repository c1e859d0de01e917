import { Autocomplete, Button, Checkbox, FormControl, FormControlLabel, FormLabel, InputLabel } from '@mui/material';
import { MenuItem, Radio, RadioGroup, Select, Slider, Switch, TextField, Typography } from '@mui/material';
import { DataGrid } from '@mui/x-data-grid';
import { AdapterDayjs } from '@mui/x-date-pickers/AdapterDayjs';
import { DatePicker } from '@mui/x-date-pickers/DatePicker';
import { LocalizationProvider } from '@mui/x-date-pickers/LocalizationProvider';
import { RichTreeView } from '@mui/x-tree-view/RichTreeView';
import { fileNames } from '../application.js';
import { COLUMNS, FRUITS, PLACES, STATIONS, stockRows } from '../data.js';
import { controlled, show } from '../with-react.jsx';

const select = (initial) =>
  controlled(initial, (value, set) => (
    <FormControl fullWidth>
      <InputLabel id="label">Choice</InputLabel>
      <Select
        labelId="label"
        label="Choice"
        multiple={Array.isArray(initial)}
        value={value}
        onChange={(event) => set(event.target.value)}
      >
        {FRUITS.map((fruit) => (
          <MenuItem key={fruit.value} value={fruit.value}>
            {fruit.label}
          </MenuItem>
        ))}
      </Select>
    </FormControl>
  ));

const autocomplete = (initial, props, toState) =>
  controlled(
    initial,
    (value, set) => (
      <Autocomplete
        {...props}
        value={value}
        onChange={(_, next) => set(next)}
        renderInput={(params) => <TextField {...params} label="Choice" />}
      />
    ),
    toState,
  );

const toggle = (Control) =>
  controlled(false, (value, set) => (
    <FormControlLabel label="Choice" control={<Control checked={value} onChange={(_, checked) => set(checked)} />} />
  ));

const columns = COLUMNS.map(({ field, heading }) => ({ field, headerName: heading, editable: true }));
const visuallyHidden = { clipPath: 'inset(50%)', height: 1, width: 1, overflow: 'hidden', position: 'absolute' };

show({
  select: select(''),
  multiselect: select([]),
  autocomplete: autocomplete(null, { options: STATIONS }, (option) => option?.value),
  tags: autocomplete([], { options: [], multiple: true, freeSolo: true }),
  switch: toggle(Switch),
  checkbox: toggle(Checkbox),
  // The application shows the change at once, and takes it back when its server refuses it.
  'switch-reverting': controlled(false, (value, set) => {
    function change(_, checked) {
      set(checked);
      setTimeout(set, 300, false);
    }
    return <FormControlLabel label="Choice" control={<Switch checked={value} onChange={change} />} />;
  }),
  radio: controlled('apple', (value, set) => (
    <FormControl>
      <FormLabel id="label">Choice</FormLabel>
      <RadioGroup aria-labelledby="label" value={value} onChange={(_, next) => set(next)}>
        {FRUITS.map((fruit) => (
          <FormControlLabel key={fruit.value} {...fruit} control={<Radio />} />
        ))}
      </RadioGroup>
    </FormControl>
  )),
  slider: controlled(30, (value, set) => (
    <>
      <Typography id="label">Choice</Typography>
      <Slider aria-labelledby="label" value={value} onChange={(_, next) => set(next)} />
    </>
  )),
  date: controlled(
    null,
    (value, set) => (
      <LocalizationProvider dateAdapter={AdapterDayjs}>
        <DatePicker label="Choice" value={value} onChange={set} />
      </LocalizationProvider>
    ),
    (date) => date?.format('YYYY-MM-DD'),
  ),
  tree: controlled(null, (value, set) => (
    <RichTreeView
      aria-label="Choice"
      items={PLACES}
      getItemId={(item) => item.value}
      selectedItems={value}
      onSelectedItemsChange={(_, id) => set(id)}
    />
  )),
  grid: controlled(stockRows(), (rows, set) => {
    function update(changed) {
      set(rows.map((row) => (row.product === changed.product ? changed : row)));
      return changed;
    }
    return <DataGrid rows={rows} columns={columns} getRowId={(row) => row.product} processRowUpdate={update} />;
  }),
  upload: controlled(
    [],
    (_, set) => (
      <Button component="label" role={undefined} variant="contained" tabIndex={-1}>
        Upload files
        <input type="file" style={visuallyHidden} onChange={(event) => set([...event.target.files])} />
      </Button>
    ),
    fileNames,
  ),
});
