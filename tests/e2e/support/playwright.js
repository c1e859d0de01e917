// Has Playwright open a page, from a storage state if one is there, and then write its own. It prints what the page found.
import { existsSync } from 'node:fs';
import { chromium } from 'playwright-core';

const [executablePath, path, url] = process.argv.slice(2);
const args = ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1', '--disable-background-networking'];
const browser = await chromium.launch({ executablePath, args });
const context = await browser.newContext(existsSync(path) ? { storageState: path } : {});
const page = await context.newPage();
await page.goto(url);
console.log(await page.locator('#found:not(:empty)').innerText());
await context.storageState({ path, indexedDB: true });
await browser.close();
