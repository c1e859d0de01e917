// Runs each part of the trial as a new user: `node main.js FOLDER [PART…]`, where FOLDER has the installed packages.

import { createRequire } from 'node:module';
import { join } from 'node:path';

import { User } from '../trial-user.js';
import { firefox } from './firefox.js';
import { login } from './login.js';
import { notification } from './notification.js';
import { Screen } from './screen.js';

const [folder, ...names] = process.argv.slice(2);
const load = createRequire(join(folder, 'package.json'));

/** @type {Record<string, (user: User, screen: Screen, load: NodeJS.Require) => Promise<void>>} */
const PARTS = { login, notification, firefox };

for (const name of names.length ? names : Object.keys(PARTS)) {
  const user = new User();
  const screen = new Screen(user, join(folder, 'pictures'));
  try {
    await screen.start();
    await user.jawb('setup', 'keyfile');
    await PARTS[name](user, screen, load);
    console.log(`${name}: ok`);
  } catch (error) {
    console.log(`${name}: failed`, error);
    await screen.picture(`${name}-failed`);
    process.exitCode = 1;
  } finally {
    await user.jawb('daemon', 'stop');
    screen.stop();
    await user.end();
  }
}
process.exit();
