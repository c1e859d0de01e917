// The tasks that are solved by finding something and pressing it.

/** @typedef {import('./agent.js').Agent} Agent */

/** @param {Agent} a */
const pressQuoted = (a) => a.click('button', a.quoted[0]);
/** @param {Agent} a */
const pressNamed = (a) => a.click('button', a.asked(/button (\w+)/)[0]);

/** @param {Agent} a */
async function tick(a) {
  const names = a.asked(/Select (.*) and click/)[0].split(', ');
  for (const box of a.all('checkbox|radio')) if (names.includes(box.label)) await a.run('check', box);
  await a.submit();
}

/** @param {Agent} a */
async function expand(a) {
  await a.click('tab');
  await a.submit();
}

/** @param {Agent} a Opens each tab or section until the link shows. */
async function findLink(a) {
  for (const tab of a.all('tab')) if (!a.all('clickable', a.quoted[0]).length) await a.open(tab);
  await a.click('clickable', a.quoted[0]);
}

/** @param {Agent} a Moves an item of a sortable list. @param {string} label @param {number} place From 0. */
async function move(a, label, place) {
  const [item, there] = [a.one('clickable', label), a.all('clickable')[place]];
  if (item !== there) await a.run('drag', item, there);
}

/** @type {import('./agent.js').Solvers} */
export const clicks = {
  async 'ascending-numbers'(a) {
    // The first press covers the other numbers, with squares that are listed in the same order.
    const rest = a.all('clickable', /[2-5]/).map(({ label }) => label);
    await a.open(a.one('clickable', '1'));
    const squares = a.all('clickable');
    for (const number of '2345') await a.run('click', squares[rest.indexOf(number)]);
  },
  'click-button': pressQuoted,
  async 'click-button-sequence'(a) {
    for (const label of ['ONE', 'TWO']) await a.click('button', label);
  },
  'click-checkboxes': tick,
  'click-checkboxes-large': tick,
  'click-checkboxes-transfer': tick,
  'click-collapsible': expand,
  'click-collapsible-nodelay': expand,
  'click-collapsible-2': findLink,
  'click-collapsible-2-nodelay': findLink,
  'click-dialog': (a) => a.click('button', 'Close'),
  'click-dialog-2': (a) => a.click('button', a.quoted[0] === 'x' ? 'Close' : a.quoted[0]),
  'click-link': findLink,
  async 'click-menu'(a) {
    const path = a.asked(/Select (.*)/)[0].split('>');
    for (const label of path.slice(0, -1)) {
      await a.run('hover', a.one('menuitem', label));
      await a.until(() => a.all('menuitem', path[path.indexOf(label) + 1])[0]);
    }
    await a.click('menuitem', path[path.length - 1]);
  },
  'click-option': tick,
  async 'click-scroll-list'(a) {
    await a.run('select', a.one('listbox'), ...a.asked(/Select (.*) from/)[0].split(', '));
    await a.submit();
  },
  'click-tab': (a) => a.click('tab', a.asked(/on (.*)\./)[0]),
  'click-tab-2': findLink,
  'click-tab-2-easy': findLink,
  'click-tab-2-hard': findLink,
  'click-tab-2-medium': (a) => a.run('click', a.all('clickable', a.quoted[0])[0] ?? a.all('tab')[1]),
  'click-test': (a) => a.click('button'),
  'click-test-2': pressNamed,
  'click-test-transfer': pressNamed,
  async 'drag-box'(a) {
    await a.run('drag', a.one('clickable', 's'), a.one('clickable', 'L'));
    await a.submit();
  },
  'drag-items'(a) {
    const [name, way] = a.asked(/Drag (\S+) (.*)\./);
    const from = a.all('clickable').findIndex(({ label }) => label === name);
    const places = { top: 0, bottom: 4, up: from - 1, down: from + 1 };
    return move(
      a,
      name,
      Object.entries(places).find(([word]) => way.includes(word))?.[1] ?? Number(/\d/.exec(way)) - 1,
    );
  },
  async 'drag-sort-numbers'(a) {
    const sorted = a.all('clickable').sort((x, y) => Number(x.label) - Number(y.label));
    for (const [place, item] of sorted.entries()) {
      const there = a.all('clickable')[place];
      if (there.id !== item.id) await a.run('drag', item, there).then(() => a.look());
    }
    await a.submit();
  },
  async 'find-greatest'(a) {
    const cards = [];
    for (const card of a.all('clickable')) {
      await a.open(card);
      cards.push(...a.items.filter(({ id }) => id === card.id));
    }
    const [greatest] = cards.toSorted((x, y) => Number(y.label) - Number(x.label));
    if (greatest !== cards.at(-1)) await a.run('click', greatest);
    await a.submit();
  },
  'focus-text': (a) => a.click('textbox'),
  'focus-text-2': (a) => a.run('click', a.all('textbox')[Number(a.asked(/(\d)/)) - 1]),
  async 'generate-number'(a) {
    const [kind, limit] = a.asked(/(odd|even|greater|less)\D*(\d*)/);
    /** @param {number} n */
    const fits = (n) => ({ odd: n % 2 === 1, even: n % 2 === 0, greater: n > +limit, less: n < +limit })[kind];
    while (!fits(Number(a.all('text')[0]?.label))) await a.open(a.one('button', 'Generate'));
    await a.submit();
  },
  'grid-coordinate'(a) {
    const [x, y] = a.asked(/\((.*),(.*)\)/).map(Number);
    return a.run('click', a.all('clickable')[(x + 2) * 5 + (2 - y)]);
  },
  async 'navigate-tree'(a) {
    const opened = new Set();
    while (!a.all('', a.quoted[0]).length) {
      const next = a.all('clickable').find((item) => !item.label && !opened.has(item.id));
      if (!next) break;
      opened.add(next.id);
      await a.open(next);
    }
    await a.click('', a.quoted[0]);
  },
  async 'odd-or-even'(a) {
    for (const number of a.all('text'))
      await a.run('click', a.items[a.items.indexOf(number) + (Number(number.label) % 2 ? -1 : 1)]);
    await a.submit();
  },
  'unicode-test': pressQuoted,
};
