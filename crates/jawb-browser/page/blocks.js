// Turns what a person can read into the blocks of a document, each as plain text and as Markdown.

import { UNDRAWN, attribute, closestTo, flatChildren, isFrame, isMatch, shorten, squeeze, traverse } from './dom.js';
import { framingOf, hiddenFrame } from './frames.js';
import { generatedText, wordsAtEnd } from './generated.js';
import { keyOf } from './keys.js';
import { isBlock, isSign, markLook, mathSign, nameOf } from './names.js';
import { headingLevel, nativeValue, roleOf } from './roles.js';
import { hiddenBox, hiddenValue, sightText } from './visibility.js';

/** @typedef {import('./box.js').Box} Box */
/** @typedef {import('./scene.js').Scene} Scene */

/**
 * @typedef {object} Block
 * @property {string} type `heading`, `paragraph`, `item`, `row`, `code` or `frame`.
 * @property {string} text
 * @property {string} markdown
 * @property {number} [level] Of a heading.
 * @property {number} [key] Of a frame.
 * @property {import('./describe.js').Item['framing']} [framing]
 * @property {boolean} [joined] Whether it goes on the line after the last block, as items and rows do.
 */

/** A block, where it came from, and how many of its characters are links. @typedef {Block & {box: Box, linked: number}} Placed */

/** A cell's text and Markdown. @typedef {[string, string]} Cell */
/** `tall` has, by column, a cell from above and how many more rows it spans. @typedef {{rows: number, cells: Cell[], tall: [Cell, number][]}} Table */

/** @param {Table} table Repeats the cells from above that come next in its row. */
function carryDown({ cells, tall }) {
  while (tall[cells.length]?.[1] > 0) {
    tall[cells.length][1]--;
    cells.push(tall[cells.length][0]);
  }
}

/** @type {Map<string, string>} */
const MARKS = new Map(Object.entries({ strong: '**', b: '**', em: '*', i: '*', del: '~~', s: '~~', strike: '~~' }));

/** @param {string} text So that a page's words stay words. */
const escapeMarkdown = (text) =>
  text.replace(/[\\`*]|(?<!\w)_|_(?!\w)|<(?=[a-z/!?])|\](?=[([:])|&(?=#?\w+;)/gi, '\\$&');

/** @param {string} code @param {number} least Backticks enough to hold `code`. */
const fenceFor = (code, least) =>
  '`'.repeat((code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));

/** @param {Element} table Whether it holds data, and does not only lay a page out. */
const isData = (table) =>
  table instanceof HTMLTableElement &&
  !/presentation|none/.test(attribute(table, 'role') ?? '') &&
  !table.querySelector('table, h1, h2, pre') &&
  [...table.rows].some((row) => row.cells.length > 1) &&
  (table.querySelector('th') !== null || table.querySelectorAll('p, br').length <= 2 * table.rows.length);

export class Blocks {
  /** @type {Placed[]} */
  blocks = [];
  /** @type {Record<string, number>} */
  hidden = {};
  #text = '';
  #markdown = '';
  #linked = 0;
  /** Where the last text ended. @type {import('./geometry.js').Rect | undefined} */
  #line;
  /** @type {Box | null} */
  #box = null;
  /** What to do on leaving each open element. @type {((() => void) | undefined)[]} */
  #closers = [];
  /** How many open elements keep their content in one block: a heading, a cell, a link or code. */
  #held = 0;
  #literal = 0;
  #links = 0;
  #follows = false;
  #quotes = 0;
  /** @type {{next: number | null, step: number, marker: string, indent: number, begun: boolean}[]} */
  #lists = [];
  /** @type {Table | null} */
  #table = null;

  /** @param {Scene} scene @param {boolean} showHidden */
  constructor(scene, showHidden) {
    this.scene = scene;
    this.showHidden = showHidden;
  }

  /** @param {Element} root */
  over(root) {
    this.scene.paints({ top: -Infinity, bottom: Infinity });
    traverse(root, {
      enter: (element) => this.#enter(this.scene.box(element)),
      text: (node, parent) => this.#words(node, this.scene.box(parent)),
      leave: (element) => {
        this.#write(wordsAtEnd(this.scene, this.scene.box(element), '::after'), this.scene.box(element));
        this.#closers.pop()?.();
        if (element.localName !== 'br') this.#edge(this.scene.box(element));
      },
    });
    this.#end('paragraph');
    return this;
  }

  /** @param {string} reason */
  #count(reason) {
    this.hidden[reason] = (this.hidden[reason] ?? 0) + 1;
  }

  /** @param {string} text @param {Box} box */
  #write(text, box) {
    if (!text) return;
    if (!this.#literal) text = text.replace(/\s+/g, ' ').replace(/^ /, /(^|\s)$/.test(this.#text.slice(-1)) ? '' : ' ');
    if (/\S/.test(text)) this.#box ??= box;
    this.#text += text;
    this.#markdown += this.#literal ? text : escapeMarkdown(text);
    if (this.#links) this.#linked += text.length;
  }

  /** @param {Text} node @param {Box} box */
  #words(node, box) {
    if (!/\S/.test(node.data)) return this.#write(node.data, box);
    const { hidden, text, lines, partly } = sightText(this.scene, node, box);
    if (hidden || partly) this.#count(hidden || partly || '');
    if (!hidden) {
      // A margin parts words as a space does.
      const apart =
        !this.#literal &&
        lines[0] &&
        this.#line &&
        Math.abs(lines[0].top - this.#line.top) < 8 &&
        lines[0].left - this.#line.right > 7;
      const marked =
        this.#literal || closestTo(box.element, 'del, s, strike')
          ? text
          : markLook(text, box, apart ? '' : this.#text.slice(-1));
      this.#write(apart && !/^[,.;:)]/.test(text) ? ` ${marked}` : marked, box);
      this.#line = lines[lines.length - 1];
    }
    if ((hidden || partly) && this.showHidden)
      this.#write(` [hidden: ${hidden || partly}] ${node.data} [/hidden] `, box);
  }

  /** @param {Box} box */
  #edge(box) {
    if (!isBlock(box) || (this.#table && (box.tag === 'td' || box.tag === 'th'))) return;
    const beside =
      box.display.startsWith('inline') ||
      (box.parent?.display.endsWith('flex') && box.rect.height < 60 && box.parent.style.flexDirection === 'row');
    if (box.display.startsWith('inline') && /^(code|kbd|samp)$/.test(box.tag)) return;
    if (this.#literal) this.#write(beside || /(^|\n)$/.test(this.#text.slice(-1)) ? '' : '\n', box);
    else if (this.#held || beside) this.#write(' ', box);
    else {
      this.#end('paragraph');
      this.#follows = false;
    }
  }

  /** Ends a line, so that the next block follows it without a gap. */
  #break() {
    this.#end('paragraph');
    this.#follows = true;
  }

  /** Takes the text that has been written. @returns {[string, string]} */
  #take() {
    const taken = /** @type {[string, string]} */ ([squeeze(this.#text), squeeze(this.#markdown)]);
    this.#text = this.#markdown = '';
    return taken;
  }

  /**
   * Ends a block.
   * @param {string} type
   * @param {Partial<Block>} [more]
   */
  #end(type, more) {
    const [text, inline] = this.#take();
    const [box, linked] = [this.#box, this.#linked];
    [this.#box, this.#linked] = [null, 0];
    if (!box || !(more?.text ?? text)) return;
    const plain = inline.replace(/^(?=[#>+=|~-])/, '\\').replace(/^(\d+)(?=[.)] )/, '$1\\');
    const block = { type, text, markdown: more?.level ? `${'#'.repeat(more.level)} ${inline}` : plain, ...more };
    const list = this.#lists[this.#lists.length - 1];
    if (list) {
      const marker = list.marker || ' '.repeat(list.indent);
      block.markdown = marker + block.markdown.replaceAll('\n', `\n${' '.repeat(list.indent)}`);
      block.joined ||= this.#lists.some(({ begun }) => begun) && (type === 'paragraph' || list.marker !== '');
      if (list.marker && type === 'paragraph') block.type = 'item';
      [list.marker, list.begun] = ['', true];
    }
    if (this.#quotes) block.markdown = block.markdown.replace(/^/gm, '> '.repeat(Math.min(this.#quotes, 8)));
    this.blocks.push({ ...block, joined: block.joined || this.#follows, box, linked });
    this.#follows = false;
  }

  /** @param {Box} box */
  #enter(box) {
    const { element, tag } = box;
    if (UNDRAWN.has(tag)) return null;
    if (box.hidden && !this.showHidden) {
      if (/\S/.test(element.textContent ?? '')) this.#count(box.hidden);
      return null;
    }
    if (tag === 'br' && this.#literal) this.#write('\n', box);
    else if (tag === 'br' && !this.#held && this.#text.trim()) this.#break();
    else this.#edge(box);
    if (element instanceof MathMLElement) this.#write(mathSign(box), box);
    if (isFrame(element)) this.#frame(box);
    else if (/^(img|input|select)$/.test(tag) || (attribute(element, 'role') === 'img' && !element.textContent.trim()))
      this.#widget(box);
    else if (!element.firstChild && tag !== 'br' && box.rect.width > 3 && !hiddenBox(this.scene, box))
      this.#write(generatedText(this.scene, box), box);
    this.#closers.push(this.#literal ? undefined : (this.#structure(box) ?? this.#inline(box)));
    this.#write(wordsAtEnd(this.scene, box, '::before'), box);
    return box.inOrder(flatChildren(element));
  }

  /** @param {Box} box */
  #frame(box) {
    const hidden = hiddenFrame(this.scene, box);
    if (hidden) return this.#count(hidden);
    if (!this.#held) this.#end('paragraph');
    this.blocks.push({
      type: 'frame',
      text: '',
      markdown: '',
      key: keyOf(box.element),
      framing: framingOf(this.scene, box),
      box,
      linked: 0,
    });
  }

  /** @param {Box} box Something whose words are not in text nodes. What is typed into a field is left to `observe`. */
  #widget(box) {
    const role = roleOf(box.element);
    // A list of tasks.
    if (role === 'checkbox' && this.#lists.length && !this.#text.trim() && !hiddenBox(this.scene, box))
      return this.#write(isMatch(box.element, ':checked') ? '[x] ' : '[ ] ', box);
    if (
      !(role === 'button' || box.tag === 'select' || (role === 'img' && (this.#links || isSign(box)))) ||
      hiddenBox(this.scene, box)
    )
      return;
    if (box.tag === 'select' && hiddenValue(this.scene, box)) return;
    if (role === 'img' && this.scene.box(closestTo(box.element, 'a') ?? box.element).element.textContent?.trim())
      return;
    this.#write(
      ` ${box.tag === 'select' ? nativeValue(box.element) : nameOf(this.scene, box.element, role).label} `,
      box,
    );
  }

  /**
   * Opens a heading, a code block, a list, a quotation or a table.
   * @param {Box} box
   * @returns {(() => void) | undefined}
   */
  #structure(box) {
    const { element, tag } = box;
    const table = this.#table;
    /** @param {() => void} close */
    const hold = (close) => {
      this.#held++;
      return () => {
        this.#held--;
        close();
      };
    };
    if (this.#held) return undefined;
    if (table && (tag === 'td' || tag === 'th')) {
      const { colSpan, rowSpan } = /** @type {HTMLTableCellElement} */ (element);
      return hold(() => {
        carryDown(table);
        for (const cell of [this.#take(), ...Array(Math.min(colSpan, 20) - 1).fill(['', ''])]) {
          table.tall[table.cells.length] = [cell, rowSpan - 1];
          table.cells.push(cell);
        }
      });
    }
    if (table && tag === 'tr') return () => this.#row(table);
    if (roleOf(element) === 'heading') return hold(() => this.#end('heading', { level: headingLevel(element) }));
    if (tag === 'pre') {
      this.#literal++;
      return () => {
        this.#literal--;
        const text = this.#text.replace(/^\n+/, '').trimEnd();
        const classes = `${attribute(element, 'class')} ${element.querySelector('code')?.className}`;
        const fence = fenceFor(text, 3);
        this.#end('code', {
          text,
          markdown: `${fence}${/\blang(?:uage)?-([a-z+#]{1,12})\b/.exec(classes)?.[1] ?? ''}\n${text}\n${fence}`,
        });
      };
    }
    if (tag === 'ul' || tag === 'ol') {
      const ordered = element instanceof HTMLOListElement ? element : null;
      this.#lists.push({
        next: !ordered
          ? null
          : ordered.reversed && !ordered.hasAttribute('start')
            ? ordered.children.length
            : ordered.start,
        step: ordered?.reversed ? -1 : 1,
        marker: '',
        indent: 0,
        begun: false,
      });
      return () => {
        this.#end('paragraph');
        this.#lists.pop();
      };
    }
    const list = this.#lists[this.#lists.length - 1];
    if (tag === 'li' && list) {
      const outer = Math.min(this.#lists[this.#lists.length - 2]?.indent ?? 0, 24);
      if (list.next !== null && element instanceof HTMLLIElement && element.hasAttribute('value'))
        list.next = element.value;
      list.marker = ' '.repeat(outer) + (list.next === null ? '- ' : `${list.next}. `);
      if (list.next !== null) list.next += list.step;
      list.indent = list.marker.length;
    }
    if (tag === 'blockquote') {
      this.#quotes++;
      return () => {
        this.#end('paragraph');
        this.#quotes--;
      };
    }
    if (tag === 'table' && isData(element)) {
      this.#table = { rows: 0, cells: [], tall: [] };
      return () => (this.#table = null);
    }
    return undefined;
  }

  /** @param {Table} table */
  #row(table) {
    carryDown(table);
    const cells = table.cells.splice(0);
    if (!cells.some(([text]) => text)) return;
    const line = `| ${cells.map(([, markdown]) => markdown.replaceAll('|', '\\|')).join(' | ')} |`;
    const markdown = table.rows ? line : `${line}\n|${' --- |'.repeat(cells.length)}`;
    this.#end('row', { text: cells.map(([text]) => text).join(' | '), markdown, joined: table.rows++ > 0 });
  }

  /**
   * Opens a link, code or emphasis.
   * @param {Box} box
   * @returns {(() => void) | undefined}
   */
  #inline(box) {
    const { element, tag } = box;
    const [from, count] = [this.#markdown.length, this.blocks.length];
    /** @param {(inner: string) => string} wrap Marks what was written since, or if a block ended, its first block. */
    const mark = (wrap) => {
      const first = this.blocks[count];
      if (first) {
        if (tag === 'a' && first.type !== 'frame')
          first.markdown = first.markdown.replace(/^([\s>#-]*(?:\d+\. )?)(.+)$/, (_, lead, rest) => lead + wrap(rest));
        return;
      }
      const written = this.#markdown.slice(from);
      const inner = written.trim();
      if (inner) this.#markdown = this.#markdown.slice(0, from) + written.replace(inner, () => wrap(inner));
    };
    if (element instanceof HTMLAnchorElement && element.href) {
      const elsewhere =
        /^(https?|mailto|tel):/.test(element.href) && element.href.split('#')[0] !== document.URL.split('#')[0];
      const url = shorten(element.href, 500).replace(/[() <>]/g, (c) => `%${c.charCodeAt(0).toString(16)}`);
      this.#links++;
      return () => {
        this.#links--;
        if (elsewhere) mark((inner) => `[${inner}](${url})`);
      };
    }
    if (/^(code|kbd|samp|tt)$/.test(tag) && !isBlock(box) && !element.firstElementChild) {
      const start = this.#text.length;
      return () => {
        const code = this.#text.slice(start).trim();
        const fence = fenceFor(code, 1);
        mark(() => (fence.length > 1 ? `${fence} ${code} ${fence}` : fence + code + fence));
      };
    }
    const sign = MARKS.get(tag);
    return sign ? () => mark((inner) => sign + inner + sign) : undefined;
  }
}
