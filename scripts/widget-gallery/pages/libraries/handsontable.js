import Handsontable from 'handsontable';
import { render, report } from '../application.js';
import { COLUMNS, stockRows } from '../data.js';

const rows = stockRows();
new Handsontable(render('<div id="choice"></div>'), {
  data: rows,
  columns: COLUMNS.map(({ field }) => ({ data: field, type: field === 'stock' ? 'numeric' : 'text' })),
  colHeaders: COLUMNS.map((column) => column.heading),
  rowHeaders: true,
  height: 'auto',
  licenseKey: 'non-commercial-and-evaluation',
  // This also runs when the data is first loaded.
  afterChange: () => report(rows),
});
