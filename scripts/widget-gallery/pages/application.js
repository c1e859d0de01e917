// The application around each widget: it keeps the widget's value, and posts it to the trial's server.

let state;
let submitted = false;

/** @param {boolean} asked Whether the runner asked for this post. */
function post(asked) {
  const body = JSON.stringify({ state: state ?? null, submitted, asked });
  fetch(`/state${location.search}`, { method: 'POST', body });
}

/** Takes the widget's new value. The first call also says that the page is ready. @param {unknown} value */
export function report(value) {
  state = structuredClone(value);
  post(false);
}

window.postState = () => post(true);

document.addEventListener(
  'submit',
  (event) => {
    event.preventDefault();
    submitted = true;
  },
  true,
);

export const root = document.getElementById('widget');

/** The widget that this page's address names. @template T @param {Record<string, T>} widgets @returns {T} */
export const chosenWidget = (widgets) => widgets[location.pathname.split('/')[2]];

/** Puts markup in the page, and returns its element with the id `choice`. @param {string} html */
export function render(html) {
  root.innerHTML = html;
  return document.getElementById('choice');
}

/** A labelled native select. @param {{label: string, value: string}[]} options @param {boolean} multiple */
export function renderSelect(options, multiple = false) {
  const select = render('<label for="choice">Choice</label><select id="choice" style="width: 100%"></select>');
  select.multiple = multiple;
  if (!multiple) select.add(new Option('', ''));
  for (const option of options) select.add(new Option(option.label, option.value));
  return select;
}

/** @param {HTMLSelectElement} select */
export const valueOfSelect = (select) =>
  select.multiple ? [...select.selectedOptions].map((option) => option.value) : select.value;

/** Reports a select's value now, and on each change. @param {HTMLSelectElement} select */
export function reportSelect(select) {
  select.addEventListener('change', () => report(valueOfSelect(select)));
  report(valueOfSelect(select));
}

/** The local day of a date, as YYYY-MM-DD. @param {Date | null | undefined} date */
export const isoDay = (date) => (date instanceof Date ? date.toLocaleDateString('sv') : date);

/** @param {(Date | null)[] | null} dates */
export const isoDays = (dates) => dates?.map(isoDay);

/** @param {{name: string}[]} files */
export const fileNames = (files) => files.map((file) => file.name);
