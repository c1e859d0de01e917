// Writes a page's words as Markdown.

/** @param {string} text So that a page's words stay words. */
export const escapeMarkdown = (text) =>
  text.replace(/[\\`*]|(?<!\w)_|_(?!\w)|<(?=[a-z/!?])|\](?=[([:])|&(?=#?\w+;)/gi, '\\$&');

/** @param {string} code @param {number} least Backticks enough to hold `code`. */
export const fenceFor = (code, least) =>
  '`'.repeat((code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));

/** @param {string} code @param {string} language */
export function fenced(code, language) {
  const fence = fenceFor(code, 3);
  return `${fence}${language}\n${code}\n${fence}`;
}

/**
 * Makes one block of code of each stretch of paragraphs that are lines of code, if any of those is indented.
 * @param {import('./blocks.js').Placed[]} blocks
 */
export function joinCodeLines(blocks) {
  const joined = [];
  for (let start = 0; start < blocks.length;) {
    let end = start + 1;
    while (blocks[start].code && blocks[end]?.code) end++;
    const code = blocks
      .slice(start, end)
      .map((block) => block.code ?? '')
      .join('\n');
    if (code.includes('\n') && /^( {2}|\t)/m.test(code))
      joined.push({ ...blocks[start], type: 'code', text: code, markdown: fenced(code, '') });
    else for (let i = start; i < end; i++) joined.push(blocks[i]);
    start = end;
  }
  return joined;
}
