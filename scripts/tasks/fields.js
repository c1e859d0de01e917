// The tasks that are solved by giving fields their values.

/** @typedef {import('./agent.js').Agent} Agent */
/** @typedef {import('./agent.js').Item} Item */

const MONTHS = 'January February March April May June July August September October November December'.split(' ');

/** @param {Agent} a */
const enterQuoted = (a) => a.answer(...a.quoted);

/** @param {Agent} a */
async function chooseDate(a) {
  const [month, day] = a.asked(/(\d+)\/(\d+)/).map(Number);
  await a.open(a.one('textbox'));
  const shown = MONTHS.findIndex((name) => a.items.some(({ label }) => label.startsWith(name))) + 1;
  for (let steps = shown - month; steps > 0; steps--) await a.open(a.one('', 'Prev'));
  await a.click('link', String(day));
  await a.submit();
}

/** @param {Agent} a */
async function autocomplete(a) {
  const [start, end = ''] = a.quoted;
  await a.run('type', a.one('textbox'), start);
  const offered = () =>
    a.items.find(({ role, label }) => role !== 'textbox' && label.startsWith(start) && label.endsWith(end));
  await a.run('click', await a.until(offered));
  await a.submit();
}

/** @param {Agent} a Sets a slider by keys. Its value is the text after it. @param {Item} slider @param {number} wanted */
async function slide(a, slider, wanted) {
  await a.open(slider);
  const steps =
    wanted - Number(a.items.slice(a.items.findIndex(({ id }) => id === slider.id)).find(({ id }) => !id)?.label);
  for (let step = 0; step < Math.abs(steps); step++) await a.run('press', steps > 0 ? 'ArrowRight' : 'ArrowLeft');
}

/** @param {Agent} a */
async function searchMovies(a) {
  const [genre, director, year] = a.asked(/for (.*) movies directed by (.*) from year (\d+)/);
  const names = a.items.map(({ label }) =>
    /^(?:movie )?(genre|director|year|released)/i.exec(label)?.[1].toLowerCase(),
  );
  const values = names.flatMap((name) => (name ? ({ genre, director }[name] ?? year) : []));
  for (const [i, field] of a.all('textbox').entries()) await a.fill(field, values[i]);
  await a.run('click', a.all('button|clickable').slice(-1)[0]);
}

/** @param {Agent} a @param {string} name The value in the table's row of that name. */
const cell = (a, name) => a.one('text', new RegExp(`^${name} \\|`)).label.split(' | ')[1];

/** @type {import('./agent.js').Solvers} */
export const fields = {
  'choose-date': chooseDate,
  'choose-date-easy': chooseDate,
  'choose-date-medium': chooseDate,
  'choose-date-nodelay': chooseDate,
  async 'choose-list'(a) {
    await a.run('select', a.one('combobox'), ...a.asked(/Select (.*) from/));
    await a.submit();
  },
  'copy-paste': (a) =>
    a
      .fill(a.all('textbox').find(({ value }) => !value) ?? a.one('textbox'), a.items.find(({ value }) => value)?.value)
      .then(a.submit),
  async 'copy-paste-2'(a) {
    const boxes = a.all('textbox');
    await a.run('press', 'Control+a', boxes[Number(a.asked(/(\d)/)) - 1]);
    await a.run('press', 'Control+c');
    await a.run('press', 'Control+v', boxes[3]);
    await a.submit();
  },
  'enter-date': (a) => a.answer(a.task.replace(/.*(\d\d)\/(\d\d)\/(\d+).*/, '$3-$1-$2')),
  'enter-password': (a) => a.answer(a.quoted[0], a.quoted[0]),
  'enter-text': enterQuoted,
  'enter-text-2': (a) => a.answer(a.task.includes('all lower') ? a.quoted[0].toLowerCase() : a.quoted[0].toUpperCase()),
  'enter-text-dynamic': enterQuoted,
  'enter-time'(a) {
    const [hour, minute, half] = a.asked(/(\d+):(\d+) (..)/);
    return a.answer(`${String((Number(hour) % 12) + (half === 'PM' ? 12 : 0)).padStart(2, '0')}:${minute}`);
  },
  'find-word': (a) =>
    a.answer(
      a
        .one('text')
        .label.split(' ')
        .at(Number(/\d+/.exec(a.task) ?? 0) - 1)
        ?.replace(/\W/g, ''),
    ),
  async 'form-sequence'(a) {
    const [value, box] = a.asked(/Select (\S+) .* (\d)/).map(Number);
    await slide(a, a.one('clickable'), value);
    await a.run('check', a.all('checkbox')[box - 1]);
    await a.submit();
  },
  async 'form-sequence-2'(a) {
    const [radio, value, box] = a.asked(/(\d).. radio .*"(.*)" into the (\d)/).map(Number);
    await a.run('check', a.all('radio')[radio - 1]);
    await a.fill(a.all('textbox')[box - 1], value);
    await a.submit();
  },
  async 'form-sequence-3'(a) {
    await a.open(a.one('clickable'));
    await a.run('click', '--text', ...a.asked(/Choose (.*) from/));
    await a.run('click', '--role', `button:${a.quoted[0]}`);
  },
  async 'guess-number'(a) {
    for (let [low, high] = [0, 9]; ;) {
      const guess = (low + high) >> 1;
      await a.answer(guess);
      const [, way] = new RegExp(`(higher|lower) than ${guess}`).exec((await a.look())[0].label) ?? [];
      if (!way) return;
      [low, high] = way === 'higher' ? [guess + 1, high] : [low, guess - 1];
    }
  },
  'login-user': enterQuoted,
  async 'login-user-popup'(a) {
    for (const [i, value] of a.quoted.entries()) {
      const field = a.all('textbox')[i];
      await a.open(field);
      if (a.all('button', 'Cancel').length) await a.open(a.one('button', 'Cancel'));
      await a.fill(field, value);
    }
    await a.click('button', 'OK');
  },
  'multi-layouts': searchMovies,
  'multi-orderings': searchMovies,
  'read-table': (a) => a.answer(cell(a, a.asked(/value of (.*) into/)[0])),
  'read-table-2': (a) => a.answer(...a.all('text', /:$/).map(({ label }) => cell(a, label.slice(0, -1)))),
  async 'scroll-text'(a) {
    const [area, field] = a.all('textbox');
    const words = area.value?.trim().split(/\s+/) ?? [];
    await a.fill(field, words.at(a.task.includes('last') ? -1 : 0)?.replace(/\W/g, ''));
    await a.submit();
  },
  async 'scroll-text-2'(a) {
    await a.run('scroll', a.one('textbox'), ...a.asked(/(top|bottom)/));
    await a.submit();
  },
  async 'sign-agreement'(a) {
    const [name, button = 'Cancel'] = a.quoted;
    if (name) {
      await a.run('scroll', a.one('textbox'), 'bottom');
      await a.fill(a.one('textbox', 'Name'), name);
    }
    await a.click('button', button);
  },
  'simple-algebra'(a) {
    const [left, sign, right, , result] = a.one('text').label.split(' ');
    const known = Number(left === 'x' ? right : left);
    return a.answer(sign === '+' ? +result - known : left === 'x' ? +result + known : known - +result);
  },
  'simple-arithmetic'(a) {
    const [left, sign, right] = a.one('text').label.split(' ');
    return a.answer({ '+': +left + +right, '-': +left - +right, x: +left * +right }[sign]);
  },
  'text-transform': (a) => a.answer(a.one('text').label.replaceAll(' ', '')),
  'use-autocomplete': autocomplete,
  'use-autocomplete-nodelay': autocomplete,
  async 'use-slider'(a) {
    await slide(a, a.one('clickable'), Number(a.asked(/Select (\S+)/)));
    await a.submit();
  },
  async 'use-slider-2'(a) {
    const values = a.asked(/\[(.*)\]/)[0].split(',');
    for (const [i, slider] of a.all('clickable').entries()) await slide(a, slider, Number(values[i]));
    await a.submit();
  },
  async 'use-spinner'(a) {
    const wanted = Number(a.asked(/Select (\S+)/));
    for (let step = 0; step < Math.abs(wanted); step++) await a.run('click', a.all('button')[wanted > 0 ? 0 : 1]);
    await a.submit();
  },
};
