// Runs the measures of `scripts/figures`. Each prints the cases that went wrong, and then its figures.

import { measureArticles } from './articles.js';
import { loadArticles, loadForms } from './data.js';
import { measureFields } from './fields.js';
import { Harness } from './harness.js';
import { measureNames } from './names.js';

const [folder, measure] = process.argv.slice(2);
const harness = new Harness();

// Without this, an interrupted run would leave its daemon behind.
process.once('SIGINT', () => harness.close().finally(() => process.exit(130)));

try {
  if (!measure || measure === 'articles') await measureArticles(harness, loadArticles(folder));
  if (!measure || measure === 'names') await measureNames(harness, loadForms(folder));
  if (!measure || measure === 'fields') await measureFields(harness, loadForms(folder));
} finally {
  await harness.close();
}
