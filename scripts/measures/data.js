// Reads the labelled pages in the folder that `scripts/figures` was given.

import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';

/** @typedef {{name: string, html: string}} SavedPage */
/** @typedef {SavedPage & {site: string, body: string}} Article `body` is the text that people have marked as the article. */

/** The attribute in which the forms' maintainers say what a field is for, with its value. */
export const FIELD_LABEL = /\sdata-manual-scoring="([^"]*)"/g;

const ARTICLES_SOURCE =
  'Copy ground-truth.json and the NAME.html.gz pages of scrapinghub/article-extraction-benchmark into it.';
const FORMS_SOURCE = 'Copy the .html files in test-forms of duckduckgo/duckduckgo-autofill into it.';

/** A fault in the folder. Its message names the next step. */
export class DataError extends Error {}

/**
 * @param {string} folder
 * @param {string} ending
 * @param {string} advice What to do if there are no such files.
 */
function filesIn(folder, ending, advice) {
  if (!existsSync(folder) || !statSync(folder).isDirectory())
    throw new DataError(`There is no folder ${folder}. Make it. ${advice}`);
  const names = readdirSync(folder).filter((name) => name.endsWith(ending));
  if (!names.length) throw new DataError(`${folder} has no ${ending} file. ${advice}`);
  return names.sort();
}

/**
 * @template T
 * @param {string} path
 * @param {(bytes: Buffer) => T} decode
 */
function readArticleFile(path, decode) {
  try {
    return decode(readFileSync(path));
  } catch (error) {
    const cause = /** @type {Error} */ (error).message;
    throw new DataError(`${path} cannot be read (${cause}). Check its folder. ${ARTICLES_SOURCE}`);
  }
}

/**
 * @param {string} data
 * @returns {Article[]}
 */
export function loadArticles(data) {
  const folder = join(data, 'articles');
  const files = filesIn(folder, '.html.gz', ARTICLES_SOURCE);
  const labelsPath = join(folder, 'ground-truth.json');
  const labels = readArticleFile(labelsPath, (bytes) => JSON.parse(bytes.toString()));
  return files.map((file) => {
    const name = file.replace(/\.html\.gz$/, '');
    const label = labels?.[name];
    if (typeof label?.articleBody !== 'string' || !URL.canParse(label.url))
      throw new DataError(`${labelsPath} has no articleBody and url for ${file}. Add them, or remove that page.`);
    const html = readArticleFile(join(folder, file), (bytes) => gunzipSync(bytes).toString());
    return { name, html, site: new URL(label.url).hostname.replace(/^www\./, ''), body: label.articleBody };
  });
}

/**
 * @param {string} data
 * @returns {SavedPage[]}
 */
export function loadForms(data) {
  const folder = join(data, 'forms');
  const forms = filesIn(folder, '.html', FORMS_SOURCE).map((name) => ({
    name,
    html: readFileSync(join(folder, name), 'utf8'),
  }));
  if (!forms.some(({ html }) => html.match(FIELD_LABEL)))
    throw new DataError(`No page in ${folder} has a field with data-manual-scoring. ${FORMS_SOURCE}`);
  return forms;
}
