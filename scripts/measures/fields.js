// Counts the labelled fields that jawb takes for secret: it does not show their value, and fills them only
// after a confirm.

import { FIELD_LABEL } from './data.js';
import { share } from './share.js';

/** @typedef {import('./harness.js').Harness} Harness */
/** @typedef {{form: string, label: string, type?: string, isSecret: boolean}} Judged */

/** The inputs in which a person can type, and which jawb can therefore be asked to fill. */
const TYPED_INPUTS = 'input[data-field]:read-write';

const INPUT_TAG = /<input\b((?:"[^"]*"|'[^']*'|[^>"'])*)>/gi;

/** @param {number} number What the field with that number holds when its page is loaded. */
const valueFor = (number) => String(70000 + number);

/**
 * Gives each labelled input a number and a value of its own, and takes the labels away so that jawb never sees one.
 * @param {string} labelledHtml
 */
function numberFields(labelledHtml) {
  /** @type {string[]} */
  const labels = [];
  const numbered = labelledHtml.replace(INPUT_TAG, (tag, attributes) => {
    const [found] = attributes.matchAll(FIELD_LABEL);
    if (!found) return tag;
    const number = labels.push(found[1]) - 1;
    // Of two attributes with one name, the first counts.
    return `<input data-field="${number}" value="${valueFor(number)}"${attributes}>`;
  });
  return { html: numbered.replace(FIELD_LABEL, ''), labels };
}

/**
 * Whether jawb wants a confirm before it fills a field, or null if it finds that a person cannot use the field.
 * @param {Harness} harness
 * @param {number} number
 */
async function needsConfirm(harness, number) {
  const { ok, error } = await harness.attempt('fill', '--css', `[data-field="${number}"]`, '1');
  if (ok) return false;
  if (error.details?.reason === 'secret_field') return true;
  if (error.code === 'E_NOT_ACTIONABLE') return null;
  // The text was typed without a confirm, but the field did not take it.
  if (error.code === 'E_NO_EFFECT' || error.details?.reason === 'format') return false;
  throw new Error(`jawb could not fill a field. ${error.code}: ${error.message}`);
}

/**
 * @param {Harness} harness
 * @param {import('./data.js').SavedPage} form
 */
async function judgeForm(harness, form) {
  const { html, labels } = numberFields(form.html);
  const url = await harness.serve(html);
  const [page] = await Promise.all([harness.openInChromium(url), harness.openInJawb(url)]);
  const inputs = await page
    .locator(TYPED_INPUTS)
    .filter({ visible: true })
    .evaluateAll((all) =>
      all.map((input) => ({ number: Number(input.dataset.field), type: input.getAttribute('type')?.toLowerCase() })),
    );
  /** @type {{value?: string}[]} */
  const elements = (await harness.run('observe', '--full', '--interactive-only')).elements;
  const shownValues = new Set(elements.map(({ value }) => value));

  /** @type {Judged[]} */
  const judged = [];
  for (const { number, type } of inputs) {
    const isSecret = shownValues.has(valueFor(number)) ? false : await needsConfirm(harness, number);
    if (isSecret !== null) judged.push({ form: form.name, label: labels[number], type, isSecret });
  }
  return { judged, labelled: labels.length };
}

/**
 * @param {Harness} harness
 * @param {import('./data.js').SavedPage[]} forms
 */
export async function measureFields(harness, forms) {
  /** @type {Judged[]} */
  const fields = [];
  let labelled = 0;
  for (const form of forms) {
    const result = await judgeForm(harness, form);
    fields.push(...result.judged);
    labelled += result.labelled;
  }

  const secrets = fields.filter(({ label }) => /^(password|cardNumber)\b/.test(label));
  const codes = fields.filter(({ label }) => label === 'cardSecurityCode');
  const others = fields.filter((field) => !secrets.includes(field) && !codes.includes(field));
  const plainOthers = others.filter(({ type }) => type !== 'password');
  for (const { form, label, isSecret } of [...secrets, ...codes])
    if (!isSecret) console.log(`missed\t${form}\t${label}`);
  for (const { form, label, isSecret } of plainOthers) if (isSecret) console.log(`mistaken\t${form}\t${label}`);

  /** @param {Judged[]} group */
  const taken = (group) => share(group.filter(({ isSecret }) => isSecret).length, group.length);
  console.log(
    `Labelled inputs in ${forms.length} forms that can be seen and typed in: ${share(fields.length, labelled)}`,
  );
  console.log(`Password and card-number fields that are recognised: ${taken(secrets)}`);
  console.log(`Security codes that are recognised: ${taken(codes)}`);
  console.log(`Other fields that are mistaken for one: ${taken(plainOthers)}`);
  console.log(`The same, with the other inputs of type=password: ${taken(others)}`);
}
