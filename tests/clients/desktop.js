// A person at the desktop app: node desktop.js PART JAWB APP SITE CHROMIUM. Each code that it prints is typed at the terminal.
// With JAWB_TEST_PICTURES, it saves what it sees in that folder, in light and in dark.

import * as approvals from './app/approvals.js';
import * as pairing from './app/pairing.js';
import { browser } from './app/person.js';
import * as settings from './app/settings.js';
import * as takeover from './app/takeover.js';

const parts = { ...approvals, ...pairing, ...settings, ...takeover };

try {
  await parts[process.argv[2]]();
} catch (error) {
  for (const page of browser.contexts().flatMap((context) => context.pages())) {
    console.error(`The app showed:\n${await page.locator('body').innerText()}`);
  }
  throw error;
} finally {
  await browser.close();
}
