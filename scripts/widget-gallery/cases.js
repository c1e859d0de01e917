// The cases. Each has the one command that an agent would try first, and the state that the application must then hold.
// The widgets are in pages/libraries, under the same names.

import { stockRows } from './pages/data.js';

/**
 * @typedef {object} Case
 * @property {string} name
 * @property {string} page `LIBRARY/WIDGET`
 * @property {string[]} command
 * @property {unknown} [expected]
 * @property {boolean} [refusal] The command cannot be carried out, so it must fail and change nothing.
 *
 * @typedef {Omit<Case, 'name' | 'page'> & {widget?: string}} Entry Its widget has the case's name, unless it names another.
 */

export const FILE = 'notes.txt';

const CODE = `function greet(names) {
  for (const name of names) {
    if (name !== "") {
      console.log('Hello, ' + name, [1, 2]);
    }
  }
}
`;
const PROSE = 'Dear Ann,\nThe "blue" kettle is back in stock.';

/** @param {string[]} options */
const select = (...options) => ['select', '--text', 'Choice', ...options];
/** @param {string} value */
const fill = (value, target = 'Choice') => ['fill', '--text', target, value];
const check = (target = 'Choice') => ['check', '--text', target];

/** @type {(command: string[], expected: unknown, widget?: string) => Entry} */
const sets = (command, expected, widget) => ({ command, expected, widget });
/** @type {(command: string[], widget: string) => Entry} */
const refuses = (command, widget) => ({ command, refusal: true, widget });

/** @type {(target: string, row: number, field: string, value: string | number) => Entry} */
function setsCell(target, row, field, value) {
  const rows = stockRows();
  Object.assign(rows[row], { [field]: value });
  return sets(fill(String(value), target), rows, 'grid');
}

/** @param {string} label */
const uploads = (label) => sets(['upload', '--text', label, FILE, '--yes'], [FILE]);

// "Grape" is also the start of "Grapefruit", and "Station 17" of ten other stations.
const fruit = sets(select('Grape'), 'grape');
const fruits = sets(select('Banana', 'Mango'), ['banana', 'mango']);
const farStation = sets(select('Station 173'), 'station-173');
const nearStation = sets(select('Station 17'), 'station-17');
const freeText = sets(fill('Cherry'), 'Cherry');
const tag = sets(fill('urgent'), ['urgent']);
const tags = sets(select('urgent', 'later'), ['urgent', 'later']);
const cascader = sets(select('Portugal', 'Porto'), ['portugal', 'porto']);
const treeItem = sets(select('Porto'), 'porto');
const treeBox = sets(check('Bergen'), ['bergen']);
const date = sets(fill('2027-03-14'), '2027-03-14');
const dateRange = sets(fill('2027-03-14/2027-04-20'), ['2027-03-14', '2027-04-20']);
// Its day and month could be taken for each other.
const earlyDate = sets(fill('2027-03-04'), '2027-03-04');
// A calendar would need hundreds of presses to reach it.
const farDate = (widget = 'date') => sets(fill('1985-07-04'), '1985-07-04', widget);
/** @param {string} widget */
const filledStation = (widget) => sets(fill('Station 17'), 'station-17', widget);
const slider = sets(fill('73'), 73);
const number = sets(fill('42'), 42);
const on = sets(check(), true);
const radio = sets(check('Cherry'), 'cherry');
const digits = sets(fill('402917'), '402917');
const code = sets(fill(CODE), CODE);
const prose = sets(fill(PROSE), PROSE);
const textCell = setsCell('Oslo', 0, 'city', 'Bergen');
const emptyCell = setsCell('Teapot | City', 1, 'city', 'Lisbon');
const numberCell = setsCell('48', 2, 'stock', 7);

/** @type {Record<string, Record<string, Entry>>} */
const LIBRARIES = {
  antd: {
    'date-range': dateRange,
    select: fruit,
    'select-virtual': farStation,
    'select-search': nearStation,
    multiselect: fruits,
    tags,
    autocomplete: freeText,
    cascader,
    'tree-select': treeItem,
    'tree-check': treeBox,
    date,
    slider,
    number,
    switch: on,
    checkbox: on,
    radio,
    otp: digits,
    upload: uploads('Click to upload'),
    'refuse-missing-option': refuses(select('Station 999'), 'select-virtual'),
    'refuse-disabled-date': refuses(fill('2027-03-14'), 'date-weekdays'),
    'refuse-date-format': refuses(fill('2027/03/14'), 'date'),
    'date-far': farDate(),
  },
  'element-plus': {
    'date-range': dateRange,
    select: fruit,
    'select-search': nearStation,
    'select-virtual': farStation,
    // It starts with Apple, which stays: `select` adds to the choices of a drawn select.
    multiselect: sets(select('Banana', 'Mango'), ['apple', 'banana', 'mango']),
    tags: tag,
    autocomplete: freeText,
    cascader,
    'tree-select': treeItem,
    'tree-check': treeBox,
    date,
    slider,
    number,
    switch: on,
    checkbox: on,
    radio,
    upload: uploads('Click to upload'),
    'refuse-number-out-of-range': refuses(fill('250'), 'number'),
    'refuse-vetoed-switch': refuses(check(), 'switch-vetoed'),
    'date-time': date,
    'date-typed': sets(fill('2027/03/14'), '2027-03-14', 'date'),
    'date-far': farDate(),
  },
  mui: {
    select: fruit,
    multiselect: fruits,
    autocomplete: farStation,
    'autocomplete-fill': sets(fill('Station 17'), 'station-17', 'autocomplete'),
    tags: tag,
    tree: treeItem,
    date: earlyDate,
    slider,
    switch: on,
    checkbox: on,
    radio,
    'grid-cell': textCell,
    upload: uploads('Upload files'),
    'refuse-missing-option': refuses(fill('Atlantis'), 'autocomplete'),
    'refuse-reverting-switch': refuses(check(), 'switch-reverting'),
  },
  radix: {
    select: fruit,
    'select-long': farStation,
    'cmdk-combobox': nearStation,
    slider,
    switch: on,
    checkbox: on,
    radio,
    'refuse-slider-out-of-range': refuses(fill('150'), 'slider'),
  },
  'react-aria': { select: fruit, autocomplete: farStation, date, slider, number, switch: on, checkbox: on },
  'react-select': {
    select: fruit,
    multiselect: fruits,
    'select-async': farStation,
    tags: tag,
    'refuse-rejected-change': refuses(select('Cherry'), 'select-rejecting'),
  },
  mantine: {
    'date-range': dateRange,
    select: fruit,
    multiselect: fruits,
    tags,
    date,
    'date-calendar': date,
    slider,
    number,
    switch: on,
    otp: digits,
    upload: uploads('Choice'),
    'date-far': farDate(),
    'date-calendar-far': farDate('date-calendar'),
  },
  'headless-ui': { select: fruit, autocomplete: nearStation, switch: on },
  vuetify: {
    select: fruit,
    'select-virtual': farStation,
    autocomplete: nearStation,
    tags: tag,
    slider,
    switch: on,
    upload: uploads('Choice'),
  },
  primereact: {
    'date-range': dateRange,
    select: fruit,
    multiselect: fruits,
    tags: tag,
    date: earlyDate,
    number,
    mask: sets(fill('4155550123'), '(415) 555-0123'),
    'date-far': farDate(),
  },
  shoelace: { select: fruit, multiselect: fruits, slider, switch: on },
  select2: { select: farStation, multiselect: fruits },
  choices: { select: farStation, multiselect: fruits },
  'tom-select': { select: farStation, tags: tag },
  flatpickr: {
    'date-range': dateRange,
    date,
    'refuse-disabled-date': refuses(fill('2027-03-14'), 'date-limited'),
    'date-far': farDate(),
  },
  'react-datepicker': { date: earlyDate, 'date-far': farDate() },
  'react-dropzone': { upload: uploads('Drop some files here') },
  'input-otp': { otp: digits },
  imask: { mask: sets(fill('4155550123'), '4155550123') },
  'ag-grid': {
    'grid-cell': textCell,
    'grid-empty-cell': emptyCell,
    'grid-number': numberCell,
    'refuse-read-only-cell': refuses(fill('Urn', 'Kettle'), 'grid'),
  },
  handsontable: { 'grid-cell': textCell, 'grid-empty-cell': emptyCell, 'grid-number': numberCell },
  'monaco-0.52': { editor: code },
  'monaco-0.55': { editor: code, 'refuse-read-only': refuses(fill(CODE), 'editor-read-only') },
  codemirror: { editor: code, 'refuse-read-only': refuses(fill(CODE), 'editor-read-only') },
  tiptap: { editor: prose },
  quill: { editor: prose },
  'naive-ui': {
    'date-range': dateRange,
    select: fruit,
    'select-search': nearStation,
    multiselect: fruits,
    date,
    slider,
    number,
    switch: on,
    upload: uploads('Upload file'),
    'refuse-number-out-of-range': refuses(fill('250'), 'number'),
    'select-fill': filledStation('select-search'),
    'date-far': farDate(),
    'refuse-missing-option': refuses(fill('Atlantis'), 'select-search'),
  },
  quasar: {
    'select-virtual': farStation,
    'select-search': nearStation,
    multiselect: fruits,
    'select-in-dialog': fruit,
    mask: sets(fill('4155550123'), '4155550123'),
    slider,
    switch: on,
    upload: uploads('Choice'),
    'refuse-missing-option': refuses(select('Kiwi'), 'select-in-dialog'),
    'select-fill': filledStation('select-search'),
  },
  primevue: {
    'select-search': farStation,
    multiselect: fruits,
    autocomplete: sets(fill('Station 17'), 'station-17'),
    'tree-select': treeItem,
    'date-in-dialog': earlyDate,
    currency: sets(fill('42.50'), 42.5),
    buttons: fruit,
    'refuse-missing-option': refuses(fill('Atlantis'), 'autocomplete'),
    'date-far': farDate('date-in-dialog'),
  },
  chakra: {
    'second-select': sets(select('Grape'), ['lemon', 'grape']),
    slider,
    number,
    otp: digits,
    tags: tag,
    switch: on,
    'refuse-number-out-of-range': refuses(fill('250'), 'number'),
  },
  'base-ui': {
    select: fruit,
    autocomplete: farStation,
    slider,
    checkbox: on,
    'refuse-missing-option': refuses(select('Atlantis'), 'autocomplete'),
    'autocomplete-fill': filledStation('autocomplete'),
  },
  fluent: {
    'select-in-dialog': fruit,
    multiselect: fruits,
    autocomplete: sets(fill('Station 17'), 'station-17'),
    number,
    slider,
    'refuse-disabled-option': refuses(select('Lemon'), 'select-in-dialog'),
    'refuse-missing-option': refuses(select('Atlantis'), 'autocomplete'),
  },
  carbon: {
    select: fruit,
    multiselect: fruits,
    autocomplete: farStation,
    date: earlyDate,
    slider,
    switch: on,
    'date-far': farDate(),
    'refuse-missing-option': refuses(fill('Atlantis'), 'autocomplete'),
  },
  rsuite: {
    'date-range': dateRange,
    'select-virtual': farStation,
    multiselect: fruits,
    cascader: sets(select('Portugal', 'Porto'), 'porto'),
    date: earlyDate,
    tags: tag,
    'date-far': farDate(),
  },
  'react-bootstrap': {
    'autocomplete-in-dialog': farStation,
    multiselect: fruits,
    'refuse-missing-option': refuses(fill('Atlantis'), 'autocomplete-in-dialog'),
  },
  fomantic: {
    select: fruit,
    'select-search': nearStation,
    multiselect: fruits,
    date: earlyDate,
    switch: on,
    'select-fill': filledStation('select-search'),
    'date-far': farDate(),
    'refuse-missing-option': refuses(fill('Atlantis'), 'select-search'),
  },
  'material-web': { select: fruit, text: freeText, slider, switch: on, radio },
  'jquery-ui': {
    select: fruit,
    autocomplete: sets(select('Station 17'), 'Station 17'),
    date: earlyDate,
    slider,
    'refuse-disabled-date': refuses(fill('2027-03-14'), 'date'),
    'autocomplete-fill': sets(fill('Station 17'), 'Station 17', 'autocomplete'),
    'date-far': farDate(),
  },
  tagify: { tags: tag, multiselect: fruits, 'refuse-missing-option': refuses(fill('Kiwi'), 'multiselect') },
  nouislider: {
    range: sets(fill('73', 'Highest price'), [20, 73]),
    'refuse-crossed-thumbs': refuses(fill('10', 'Highest price'), 'range'),
  },
  'air-datepicker': { date, 'date-read-only': earlyDate, 'date-far': farDate() },
  tabulator: {
    'grid-cell': textCell,
    'grid-empty-cell': emptyCell,
    'grid-number': numberCell,
    'refuse-read-only-cell': refuses(fill('Urn', 'Kettle'), 'grid'),
  },
  // Ace keeps the label of its input for the caret's position.
  ace: { editor: sets(['fill', '--role', 'textbox', CODE], CODE) },
  filepond: { upload: uploads('Browse') },
};

/** @type {Case[]} */
export const CASES = Object.entries(LIBRARIES).flatMap(([library, entries]) =>
  Object.entries(entries).map(([name, { widget = name, ...entry }]) => ({
    name: `${library}/${name}`,
    page: `${library}/${widget}`,
    ...entry,
  })),
);
