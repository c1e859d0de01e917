import { AllCommunityModule, createGrid, ModuleRegistry } from 'ag-grid-community';
import { render, report } from '../application.js';
import { COLUMNS, stockRows } from '../data.js';

ModuleRegistry.registerModules([AllCommunityModule]);
const rows = stockRows();
createGrid(render('<div id="choice" style="height: 300px"></div>'), {
  rowData: rows,
  columnDefs: COLUMNS.map(({ field, heading }) => ({ field, headerName: heading, editable: field !== 'product' })),
  onFirstDataRendered: () => report(rows),
  onCellValueChanged: () => report(rows),
});
