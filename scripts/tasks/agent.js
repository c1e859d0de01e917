// All that a solver has: jawb's observations and its acts. It has no `eval`, no CSS and no places in pixels.

/** @typedef {{id?: number, role: string, label: string, value?: string, states?: string[]}} Item */
/** @typedef {Record<string, (agent: Agent) => Promise<unknown>>} Solvers */

export class Agent {
  /** What the task asks for. */
  task = '';
  /** What was last observed, after the task. @type {Item[]} */
  items = [];
  transcript = '';
  #steps = 0;
  #jawb;

  /** @param {(...args: string[]) => Promise<string>} jawb */
  constructor(jawb) {
    this.#jawb = jawb;
  }

  /** Runs a command, and gives its result. An item stands for its id, or text for itself. @param {(string | Item)[]} words */
  async run(...words) {
    const args = words.flatMap((word) =>
      typeof word === 'string' ? word : word.id ? String(word.id) : ['--text', word.label],
    );
    if (++this.#steps > 300) throw new Error('it takes too many steps');
    this.transcript += `  $ ${args.join(' ')}\n`;
    const printed = await this.#jawb('--json', '--yes', ...args).catch((failure) => failure.stdout);
    const { ok, result, error } = JSON.parse(printed);
    if (!ok) throw new Error(`${error.code}: ${error.message}`);
    return result;
  }

  async start() {
    await this.run('click', '--text', 'START');
    await this.look();
  }

  /** Observes the page, but for the task and the benchmark's own scoreboard. */
  async look() {
    /** @type {Item[]} */
    const all = (await this.run('observe', '--full')).elements;
    // An open dialog is listed first.
    const task = all[0].role === 'dialog' ? all.findIndex(({ label }) => /dialog box/.test(label)) : 0;
    this.task ||= all[task].label;
    const end = all.findLastIndex(({ role }) => role === 'canvas');
    this.items = all.filter(({ label }, i) => label !== this.task && (i < end || (all[i].id && i > end)));
    for (const { id = '', role, label, value, states = [] } of this.items)
      this.transcript += `    ${id} ${role} ${JSON.stringify(label.slice(0, 200))}${value ? ` = ${value.slice(0, 80)}` : ''} ${states}\n`;
    return this.items;
  }

  /** Observes until there is an answer. @template T @param {() => T | undefined} ask */
  async until(ask) {
    for (let tries = 0; tries < 50; tries++) {
      const answer = await this.look().then(ask);
      if (answer) return answer;
    }
    throw new Error('it never showed');
  }

  /** The groups of `pattern` in the task. @param {RegExp} pattern */
  asked(pattern) {
    const found = pattern.exec(this.task);
    if (!found) throw new Error(`the task does not match ${pattern}`);
    return found.slice(1);
  }

  /** What the task has in quotes. */
  get quoted() {
    return [...this.task.matchAll(/"([^"]*)"/g)].map(([, text]) => text);
  }

  /** @param {string} role Or several, parted by `|`; '' is any control. @param {string | RegExp} [label] */
  all(role, label) {
    return this.items.filter(
      (item) =>
        (role ? role.split('|').includes(item.role) : item.id) &&
        (label instanceof RegExp ? label.test(item.label) : label === undefined || item.label === label),
    );
  }

  /** @param {string} role @param {string | RegExp} [label] */
  one(role, label) {
    const [item] = this.all(role, label);
    if (!item) throw new Error(`there is no ${role} ${label ?? ''}`);
    return item;
  }

  /** @param {string} role @param {string | RegExp} [label] */
  click = (role, label) => this.run('click', this.one(role, label));
  /** Clicks, and observes again. @param {Item} item */
  open = (item) => this.run('click', item).then(() => this.look());
  /** @param {Item} field @param {unknown} value */
  fill = (field, value) => this.run('fill', field, '--', String(value));
  submit = () => this.run('click', '--role', 'button:Submit');

  /** Fills the textboxes in order, and presses the last button. @param {unknown[]} values */
  async answer(...values) {
    for (const [i, value] of values.entries()) await this.fill(this.all('textbox|spinbutton')[i], value);
    await this.run('click', this.all('button').slice(-1)[0]);
  }
}
