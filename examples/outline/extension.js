import { log, writeFile } from 'jawb:extension/output@0.1.0';
import { send } from 'jawb:extension/page@0.1.0';

/**
 * Sends a page command, and returns its result.
 * @param {string} name
 * @param {object} fields
 */
function command(name, fields) {
  const envelope = JSON.parse(send(name, JSON.stringify(fields)));
  if (!envelope.ok) throw new Error(`${envelope.error.code}: ${envelope.error.message}`);
  return envelope.result;
}

/** @param {{url: string}} input */
function save({ url }) {
  const { tab } = command('open', { url });
  const lines = [];
  for (let page = 1, pages = 1; page <= pages; page++) {
    const reading = command('read', { tab, format: 'json', full: true, page });
    pages = reading.pages;
    for (const { type, level, text } of JSON.parse(reading.content)) {
      if (type === 'heading') lines.push(`${'  '.repeat(level - 1)}- ${text}\n`);
    }
  }
  log(`${url} has ${lines.length} headings`);
  return { headings: lines.length, file: writeFile('outline.md', new TextEncoder().encode(lines.join(''))) };
}

/**
 * @param {string} tool
 * @param {string} input
 */
export function run(tool, input) {
  try {
    if (tool !== 'save') throw new Error(`there is no tool ${tool}`);
    return JSON.stringify(save(JSON.parse(input)));
  } catch (error) {
    // jco makes an error result only of a thrown string.
    throw String(error);
  }
}
