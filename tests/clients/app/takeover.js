// Using a tab through its live view. The places are those of tests/pages/takeover.html.

import assert from 'node:assert/strict';
import { PHONE, answer, check, device, goTo, jawb, site } from './person.js';

/** The live view of a page that is `width` pixels wide. */
async function liveView(page, width) {
  const picture = page.getByRole('img', { name: 'The tab as it is now' });
  await picture.waitFor();
  const place = async (x, y) => {
    const box = await picture.boundingBox();
    const scale = box.width / (width ?? (await picture.evaluate((image) => image.naturalWidth)));
    return [box.x + x * scale, box.y + y * scale];
  };
  await picture.scrollIntoViewIfNeeded();
  return { picture, place, click: async (x, y) => page.mouse.click(...(await place(x, y))) };
}

/** Waits until the page has put `mark` into its address, which the app shows. */
const shows = (page, mark) => page.locator('.address', { hasText: mark }).waitFor();

export async function handoff() {
  const page = await device();
  const { tab } = (await jawb('', 'open', `${site}/login`)).result;
  const declined = jawb('', 'handoff', '--reason', 'Read me your mail');
  await answer(page, 'Decline');
  assert.equal((await declined).error.details.reason, 'denied');

  const waiting = jawb('', 'wait', 'text:Your account', '--timeout-ms', '100000');
  const handoff = jawb('', 'handoff', '--reason', 'Please sign in');
  await page.getByText('Please sign in').waitFor();
  await check(page, 'asked');
  await answer(page.locator('#approvals'), 'Take over');
  await page.getByRole('button', { name: 'Hand back' }).waitFor();
  const looks = [['observe'], ['screenshot'], ['network'], ['click', '1'], ['close']].map((words) => jawb('', ...words, '--tab', tab));
  for (const look of [waiting, ...looks]) assert.equal((await look).error.details.reason, 'paused');
  assert.doesNotMatch(JSON.stringify(await jawb('', 'tabs')), /login/);

  const { click } = await liveView(page, 1280);
  await click(300, 340);
  await page.getByRole('alert').getByText('That is held').waitFor();
  await page.getByRole('button', { name: 'Hand back' }).click();
  await page.getByRole('alert').getByText('waits in Approvals').waitFor();
  await goTo(page, 'Approvals');
  await answer(page, 'Deny');
  await page.goBack();
  await click(300, 140);
  await page.keyboard.type('Zq7-x');
  await page.getByLabel('Text to type into the tab').fill('é');
  await page.keyboard.press('Enter');
  await shows(page, '/account');
  await page.getByRole('button', { name: 'Hand back' }).click();
  assert.match(JSON.stringify((await handoff).result.observation), /Your account/);
  await jawb('', 'open', `${site}/later`, '--tab', tab);
}

async function takeOver(options) {
  const page = await device(options);
  await jawb('', 'open', `${site}/form`);
  await goTo(page, 'Activity');
  await page.getByRole('button', { name: 'Take over' }).click();
  await page.getByRole('button', { name: 'Hand back' }).waitFor();
  return page;
}

export async function form() {
  const page = await takeOver({ viewport: { width: 1100, height: 900 } });
  const { click, place } = await liveView(page, 1280);
  const prompt = page.getByRole('dialog');
  await click(100, 20);
  await page.keyboard.type('Ada');
  await jawb('other', 'open', `${site}/elsewhere`, '--incognito');
  await page.keyboard.type(' King');
  await click(100, 60);
  await page.getByLabel('Text to type into the tab').evaluate((field, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', text);
    field.dispatchEvent(new ClipboardEvent('paste', { clipboardData, cancelable: true }));
  }, ['a', 'b', 'c'].map((letter) => letter.repeat(204)).join('\n'));
  await click(100, 100);
  await check(page, 'options');
  await prompt.getByRole('button', { name: 'Wales' }).click();
  await click(100, 140);
  await prompt.locator('input').fill('2027-03-14');
  await prompt.getByRole('button', { name: 'OK' }).click();
  await click(40, 180);
  await prompt.locator('input').setInputFiles({ name: 'passport.txt', mimeType: 'text/plain', buffer: Buffer.from('the passport') });
  await shows(page, 'chosen');
  await click(100, 220);
  await prompt.getByText('Your nickname?').waitFor();
  await check(page, 'dialog');
  await prompt.getByRole('textbox').fill('Countess');
  await page.keyboard.press('Enter');
  await page.mouse.move(...(await place(100, 270)));
  await page.mouse.wheel(0, 2000);
  await shows(page, 'scrolled');
  for (const [from, to] of [[[15, 320], [299, 320]], [[50, 360], [250, 360]]]) {
    await page.mouse.move(...(await place(...from)));
    await page.mouse.down();
    await page.mouse.move(...(await place(...to)), { steps: 5 });
    await page.mouse.up();
  }
  await shows(page, 'dropped');
  await click(100, 400);
  await page.keyboard.type('oops');
  await page.keyboard.press('Control+z');
  await check(page, 'live');

  await click(100, 440);
  await shows(page, '/popup');
  await (await liveView(page)).click(100, 20);
  await shows(page, 'allowed');
  await (await liveView(page, 1280)).click(100, 480);
  await shows(page, '/sent');
  await page.getByRole('button', { name: 'Hand back' }).click();
  await page.getByRole('button', { name: 'Take over' }).waitFor();
}

export async function touch() {
  const page = await takeOver(PHONE);
  await shows(page, 'narrow');
  await page.waitForFunction(() => document.querySelector('.live img').naturalWidth === 360);
  const { place } = await liveView(page, 360);
  const devtools = await page.context().newCDPSession(page);
  const finger = async (type, ...at) => {
    const [x, y] = at.length ? await place(...at) : [];
    await devtools.send('Input.dispatchTouchEvent', { type, touchPoints: at.length ? [{ x, y }] : [] });
  };
  await finger('touchStart', 100, 280);
  for (let y = 260; y > 100; y -= 20) await finger('touchMove', 100, y);
  await finger('touchEnd');
  await shows(page, 'scrolled');
  await page.touchscreen.tap(...(await place(100, 20)));
  await page.getByLabel('Text to type into the tab').fill('Grace');
  await page.touchscreen.tap(...(await place(100, 100)));
  await check(page, 'options');
  await page.getByRole('dialog').getByRole('button', { name: 'Wales' }).tap();
  await check(page, 'live');
  await (await liveView(page, 360)).picture.evaluate((image) => image.scrollIntoView({ block: 'end' }));
  await page.touchscreen.tap(...(await place(100, 480)));
  await shows(page, '/sent');
}
