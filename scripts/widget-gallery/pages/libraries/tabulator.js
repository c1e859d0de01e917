import { TabulatorFull } from 'tabulator-tables';
import 'tabulator-tables/dist/css/tabulator.css';
import { render, report } from '../application.js';
import { COLUMNS, stockRows } from '../data.js';

const EDITORS = { city: 'input', stock: 'number' };

const table = new TabulatorFull(render('<div id="choice"></div>'), {
  data: stockRows(),
  layout: 'fitColumns',
  columns: COLUMNS.map(({ field, heading }) => ({ field, title: heading, editor: EDITORS[field] })),
});
for (const event of ['tableBuilt', 'cellEdited']) table.on(event, () => report(table.getData()));
