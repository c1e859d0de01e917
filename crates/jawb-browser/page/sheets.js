// What the page's style sheets may do. Asking Chromium about a pseudo-element is slow, and most elements have none.

/**
 * @typedef {object} Uses
 * @property {boolean} firstLines
 * @property {string[]} generating A selector for each rule that may draw words.
 * @property {string[]} placing A selector for each rule that may take an element out of the flow.
 */

/** Words, figures, and the signs that change what those mean. */
export const SPEAKS = /[\p{L}\p{N}\p{Sc}%−✓✔✗✘]/u;

/** What each sheet does, and how many rules it had when it was searched. @type {WeakMap<CSSStyleSheet, Uses & {count: number}>} */
const searchedSheets = new WeakMap();
/** @type {WeakMap<object, {firstLines: boolean, generating: string, placing: string}>} */
const usesByScene = new WeakMap();

/** @param {CSSRuleList} rules @param {Uses} uses */
function searchRules(rules, uses) {
  for (const rule of rules) {
    if (rule instanceof CSSStyleRule && rule.selectorText.includes('::')) {
      const { selectorText, style } = rule;
      uses.firstLines ||= selectorText.includes('::first-line');
      if (/^(?!none|normal|url)/.test(style.content) && SPEAKS.test(style.content))
        uses.generating.push(selectorText.replace(/::(before|after)|&|:scope/g, ':is(*)'));
    }
    if (rule instanceof CSSStyleRule && /absolute|fixed|var/.test(rule.style.position))
      uses.placing.push(rule.selectorText.replace(/&|:scope/g, ':is(*)'));
    if (rule instanceof CSSGroupingRule || rule instanceof CSSStyleRule) searchRules(rule.cssRules, uses);
    if (rule instanceof CSSImportRule && rule.styleSheet) searchRules(rule.styleSheet.cssRules, uses);
  }
  return uses;
}

/** @param {CSSStyleSheet} sheet @returns {Uses} */
function usesOfSheet(sheet) {
  try {
    const [count, known] = [sheet.cssRules.length, searchedSheets.get(sheet)];
    if (known?.count === count) return known;
    const uses = { ...searchRules(sheet.cssRules, { firstLines: false, generating: [], placing: [] }), count };
    searchedSheets.set(sheet, uses);
    return uses;
  } catch {
    // Another origin's sheet cannot be searched.
    return { firstLines: true, generating: ['*'], placing: ['*'] };
  }
}

/** @param {string[]} selectors One selector that matches at least what they do, or '' if there are none. */
function anyOf(selectors) {
  if (selectors.length > 200) return '*';
  return selectors.length ? `:is(${selectors})` : '';
}

/** @param {import('./scene.js').Scene} scene What all the sheets do together, with one selector for each use. */
export function sheetUses(scene) {
  const known = usesByScene.get(scene);
  if (known) return known;
  const all = [...document.styleSheets, ...document.adoptedStyleSheets].map(usesOfSheet);
  const uses = {
    firstLines: all.some(({ firstLines }) => firstLines),
    generating: anyOf(all.flatMap(({ generating }) => generating)),
    placing: anyOf(all.flatMap(({ placing }) => placing)),
  };
  usesByScene.set(scene, uses);
  return uses;
}
