// The tasks that are small applications, of several screens.

/** @typedef {import('./agent.js').Agent} Agent */
/** @typedef {import('./agent.js').Item} Item */

/** @param {Agent} a The first control with an icon, from `item` on. @param {RegExp} icon @param {Item} [item] */
function iconAfter(a, icon, item = a.items[0]) {
  const found = a.items.slice(a.items.indexOf(item)).find(({ states }) => icon.test(String(states)));
  if (!found) throw new Error(`there is no icon ${icon}`);
  return found;
}

/** @param {Agent} a */
async function email(a) {
  const [sender, wish] = a.asked(/by (\S+) and (.*)/);
  const row = a.one('clickable', new RegExp(`^${sender} `));
  const icon = /(trash|star) icon/.exec(wish);
  if (icon) return a.run('click', iconAfter(a, new RegExp(icon[0]), row));
  await a.open(row);
  await a.open(a.one('clickable', wish.startsWith('reply') ? 'Reply' : 'Forward'));
  await a.fill(a.one('textbox'), a.quoted[0] ?? a.asked(/email to (\S+)\./)[0]);
  await a.run('click', iconAfter(a, /send/));
}

/** @param {Agent} a Presses an action of the posts by a user. @param {number} most */
async function react(a, most) {
  const posts = a.all('text', new RegExp(`${a.asked(/(@\w+)/)}\\b`)).slice(0, most);
  const [action] = a.quoted;
  const isDirect = /^(Reply|Retweet|Like)$/.test(action) || a.task.includes('Submit');
  for (const post of posts) await a.run('click', iconAfter(a, isDirect ? new RegExp(`^${action}`, 'i') : /more/, post));
  if (!isDirect) await a.look().then(() => a.click('', new RegExp(`^${action}`)));
  if (a.task.includes('Submit')) await a.submit();
}

/** @type {import('./agent.js').Solvers} */
export const apps = {
  'email-inbox': email,
  'email-inbox-delete': email,
  'email-inbox-forward': email,
  'email-inbox-important': email,
  'email-inbox-noscroll': email,
  'email-inbox-reply': email,
  'email-inbox-star-reply': email,
  async 'phone-book'(a) {
    const [name, detail] = a.asked(/Find (\S+) .* their (\w+)/);
    while (!a.all('heading', name).length) await a.open(a.one('link', '>'));
    await a.run('click', a.items[a.items.indexOf(a.one('text', new RegExp(`^${detail}`, 'i'))) + 1]);
  },
  async 'search-engine'(a) {
    const place = Number(a.asked(/the (\d+)/)) - 1;
    await a.answer(a.quoted[0]);
    await a.look();
    if (place >= 3) await a.open(a.one('link', String(Math.floor(place / 3) + 1)));
    await a.run('click', a.all('link')[place % 3]);
  },
  'social-media': (a) => react(a, 1),
  'social-media-all': (a) => react(a, Infinity),
  'social-media-some': (a) => react(a, Number(a.asked(/on (\d+)/))),
  async terminal(a) {
    /** @param {string} command */
    const enter = async (command) => {
      for (const key of [...command, 'Enter']) await a.run('press', key === ' ' ? 'Space' : key);
    };
    await a.click('clickable');
    await enter('ls');
    const shown = (await a.look()).map(({ label }) => label).join(' ');
    const files = shown.split('user$ ls ')[1].split(' user$')[0].split(' ');
    const [ending] = /\.\S+$/.exec(a.task) ?? [];
    await enter(`rm ${files.find((file) => (ending ? file.endsWith(ending) : !file.includes('.')))}`);
  },
};
