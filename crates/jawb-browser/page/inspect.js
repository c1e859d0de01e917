// An element's box, styles and attributes, and why it is hidden or covered.

import { reaches } from './aim.js';
import { surfaceOf } from './describe.js';
import { elementAt, holds, lineage, rectOf } from './dom.js';
import { centre, overlap, spans } from './geometry.js';
import { Scene } from './scene.js';
import { selectorOf, uniqueSelectorOf } from './selectors.js';
import { sightText } from './visibility.js';

const ALWAYS_SHOWN = ['display', 'color', 'font-size'];
/** The styles that are shown unless they have one of these ordinary values. */
const SHOWN_IF_SET = {
  position: ['static'],
  inset: ['auto', '0px'],
  'z-index': ['auto'],
  'min-width': ['0px', 'auto'],
  'max-width': ['none'],
  'min-height': ['0px', 'auto'],
  'max-height': ['none'],
  margin: ['0px'],
  padding: ['0px'],
  'border-width': ['0px'],
  'box-sizing': ['content-box'],
  overflow: ['visible'],
  'white-space': ['normal'],
  flex: ['0 1 auto'],
  'flex-flow': ['row', 'row nowrap'],
  'grid-template-columns': ['none'],
  gap: ['normal'],
  float: ['none'],
  transform: ['none'],
  'background-color': ['rgba(0, 0, 0, 0)'],
  'font-weight': ['400'],
  opacity: ['1'],
  visibility: ['visible'],
  'clip-path': ['none'],
  'pointer-events': ['auto'],
};

/** @param {Element} element @param {string[]} wanted */
function stylesOf(element, wanted) {
  const style = getComputedStyle(element);
  const isSet = (/** @type {[string, string[]]} */ [name, ordinary]) =>
    !ordinary.includes(style.getPropertyValue(name));
  const usual = [
    ...ALWAYS_SHOWN,
    ...Object.entries(SHOWN_IF_SET)
      .filter(isSet)
      .map(([name]) => name),
  ];
  const styles = Object.fromEntries(
    (wanted.length ? wanted : usual).map((name) => [name, style.getPropertyValue(name)]),
  );
  // The box has the size that came out. A fixed size that was asked for is what explains it.
  for (const name of wanted.length ? [] : ['width', 'height']) {
    const asked = String(element.computedStyleMap().get(name));
    if (asked !== 'auto') styles[name] = asked;
  }
  return styles;
}

/** @param {Scene} scene @param {Element} element Why its box or else its own words cannot be seen. */
function reasonHidden(scene, element) {
  const texts = [...element.childNodes].filter((node) => node instanceof Text).filter(({ data }) => /\S/.test(data));
  const ofTexts = texts.map((text) => sightText(scene, text, scene.box(element)).hidden);
  return surfaceOf(scene, element).hidden || (ofTexts.every(Boolean) && ofTexts[0]) || null;
}

/** @param {Element} element The outermost element around it that hides it, with the style that does so. */
function causeOfHiding(element) {
  const around = [...lineage(element)].reverse();
  /** @type {[string, (value: string, up: Element) => boolean][]} */
  const causes = [
    ['display', (value) => value === 'none'],
    ['content-visibility', (value) => value === 'hidden'],
    ['visibility', (value) => value !== 'visible' && getComputedStyle(element).visibility !== 'visible'],
    ['opacity', (value) => Number(value) < 0.08],
    ['overflow', (value, up) => /hidden|clip/.test(value) && !spans(overlap(rectOf(up), rectOf(element)), 2)],
    ['clip-path', (value) => value !== 'none'],
    ['clip', (value) => value !== 'auto'],
  ];
  for (const [name, hides] of causes) {
    const up = around.find((up) => hides(getComputedStyle(up).getPropertyValue(name), up));
    if (up) return `${selectorOf(up)} { ${name}: ${getComputedStyle(up).getPropertyValue(name)} }`;
  }
  const closed = around.find((up) => up !== element && up instanceof HTMLDetailsElement && !up.open);
  return closed ? `${selectorOf(closed)}, which is closed` : null;
}

/** @param {Element} element @param {Element} surface What a click on its middle lands on instead. */
function coverOf(element, surface) {
  const hit = spans(rectOf(surface), 1) ? elementAt(...centre(rectOf(surface))) : null;
  if (!hit || reaches(element, hit) || holds(hit, element)) return null;
  const layer = lineage(hit).find((up) => getComputedStyle(up).position !== 'static' && !holds(up, element)) ?? hit;
  const { position, zIndex } = getComputedStyle(layer);
  return `${uniqueSelectorOf(layer)} { position: ${position}; z-index: ${zIndex} }`;
}

/** @param {Element} element */
function overflowOf(element) {
  const beyond = Math.round(rectOf(element).right + scrollX - document.documentElement.clientWidth);
  const notes = beyond > 0 ? [`it ends ${beyond} px past the right edge of the viewport`] : [];
  const wider = element.scrollWidth - element.clientWidth;
  const taller = element.scrollHeight - element.clientHeight;
  if (element.clientWidth && wider > 1) notes.push(`its content is ${wider} px wider than it`);
  if (element.clientHeight && taller > 4) notes.push(`its content is ${taller} px taller than it`);
  return notes;
}

/** @param {Element} element @param {string[]} wanted The styles to give, or none for those that usually matter. */
export function inspect(element, wanted) {
  const scene = new Scene();
  scene.paints({ top: -Infinity, bottom: Infinity });
  const hidden = reasonHidden(scene, element);
  const { left, top, width, height } = rectOf(element);
  // Frameworks copy what is typed into `value`, a password too. The element's own line has its value, masked.
  const isField = element instanceof HTMLInputElement || element.localName.includes('-');
  const attributes = [...element.attributes].filter(({ name }) => name !== 'value' || !isField);
  return {
    selector: uniqueSelectorOf(element),
    box: [left, top, width, height].map((pixels) => Math.round(pixels * 10) / 10),
    viewport: [document.documentElement.clientWidth, Math.min(document.documentElement.clientHeight, innerHeight)],
    styles: stylesOf(element, wanted),
    attributes: Object.fromEntries(attributes.slice(0, 25).map(({ name, value }) => [name, value.slice(0, 20_000)])),
    hidden,
    hidden_by: hidden && causeOfHiding(element),
    covered_by: hidden && hidden !== 'covered' ? null : coverOf(element, surfaceOf(scene, element).surface),
    overflow: overflowOf(element),
  };
}
