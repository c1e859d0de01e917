// What the widgets offer and start with. The cases import it too.

/** @param {string} label */
const toOption = (label) => ({ label, value: label.toLowerCase().replace(' ', '-') });

export const FRUITS = ['Apple', 'Banana', 'Cherry', 'Grape', 'Grapefruit', 'Lemon', 'Mango'].map(toOption);
export const FRUIT_NAMES = FRUITS.map((fruit) => fruit.label);
export const STATIONS = Array.from({ length: 200 }, (_, index) => toOption(`Station ${index + 1}`));

export const PLACES = [
  { ...toOption('Norway'), children: ['Oslo', 'Bergen'].map(toOption) },
  { ...toOption('Portugal'), children: ['Lisbon', 'Porto'].map(toOption) },
];

export const COLUMNS = [
  { field: 'product', heading: 'Product' },
  { field: 'city', heading: 'City' },
  { field: 'stock', heading: 'Stock' },
];

/** A new copy each time, because grids edit their rows in place. */
export const stockRows = () => [
  { product: 'Kettle', city: 'Oslo', stock: 12 },
  { product: 'Teapot', city: '', stock: 35 },
  { product: 'Toaster', city: 'Porto', stock: 48 },
];

export const OLD_CODE = 'function old() {\n  return 1;\n}\n';

/** The options whose label contains the text. @param {typeof FRUITS} options @param {string} text */
export const matching = (options, text) =>
  options.filter((option) => option.label.toLowerCase().includes(text.toLowerCase()));

/** Answers a search a little later, as a server would. @param {string} text @returns {Promise<typeof FRUITS>} */
export const searchStations = (text) => new Promise((resolve) => setTimeout(resolve, 300, matching(STATIONS, text)));
