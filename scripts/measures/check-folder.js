// Says what is wrong with the data's folder, before anything is built or installed.

import { existsSync } from 'node:fs';
import { DataError, loadArticles, loadForms } from './data.js';

const [folder, measure] = process.argv.slice(2);

try {
  if (!existsSync(folder))
    throw new DataError(`There is no folder ${folder}. Give the folder that has the subfolders articles and forms.`);
  if (!measure || measure === 'articles') loadArticles(folder);
  if (measure !== 'articles') loadForms(folder);
} catch (error) {
  if (!(error instanceof DataError)) throw error;
  console.error(error.message);
  process.exitCode = 2;
}
