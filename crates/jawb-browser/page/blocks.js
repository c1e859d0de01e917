// Turns what a person can read into the blocks of a document, each as plain text and as Markdown.

import { childrenNear, isOutside } from './band.js';
import { UNDRAWN, attribute, closestTo, flatChildren, isFrame, isMatch, shorten, squeeze, traverse } from './dom.js';
import { CANVAS_FALLBACK, fallbackRows } from './fallback.js';
import { frameName, framingOf, hiddenFrame } from './frames.js';
import { generatedText, wordsAtEnd } from './generated.js';
import { withoutCredentials } from './identity.js';
import { keyOf } from './keys.js';
import { MarkdownTable, isDataTable } from './markdown-table.js';
import { escapeMarkdown, fenceFor, fenced, joinCodeLines } from './markdown.js';
import { isBlock, isSign, markLook, mathSign, nameOf } from './names.js';
import { headingLevel, nativeValue, roleOf } from './roles.js';
import { tidySpaces, withDrawnSpaces } from './spaces.js';
import { SplitRows } from './split-rows.js';
import { ARIA_TABLES, TABLE_ROWS, isAriaTable, isCellOf, isTableRow } from './tables.js';
import { VirtualLists } from './virtual.js';
import { hiddenBox, hiddenValue, sightText } from './visibility.js';

/** @typedef {import('./box.js').Box} Box */
/** @typedef {import('./scene.js').Scene} Scene */

/** @typedef {{text: string, url: string}} Link */

/**
 * @typedef {object} Block
 * @property {string} type `heading`, `paragraph`, `item`, `row`, `code` or `frame`.
 * @property {string} text
 * @property {string} markdown
 * @property {number} [level] Of a heading.
 * @property {number} [key] Of a frame.
 * @property {string} [name] Of a frame.
 * @property {import('./describe.js').Item['framing']} [framing]
 * @property {Link[]} [links]
 * @property {string[]} [cells] Of a row.
 * @property {number} [table] Tells a row's table from the others.
 * @property {boolean} [header] Whether a row and all above it are headers.
 * @property {string} [drawn] Of a note on a virtual list: which part is drawn.
 * @property {boolean} [joined] Whether it goes on the line after the last block, as items and rows do.
 */

/**
 * A block, where it came from, and how many of its characters are links. `code` is its text with all its spaces, if it is
 * set as code.
 * @typedef {Block & {box: Box, linked: number, code?: string}} Placed
 */

/** @type {Map<string, string>} */
const MARKS = new Map(Object.entries({ strong: '**', b: '**', em: '*', i: '*', del: '~~', s: '~~', strike: '~~' }));

/** @param {Box} box A browser keeps the spaces in a button's or a field's text too. */
const isSetAsCode = (box) => box.looksLikeCode && !/^(input|select|button|img)$/.test(box.tag);

export class Blocks {
  /** @type {Placed[]} */
  blocks = [];
  /** @type {Record<string, number>} */
  hidden = {};
  #text = '';
  #markdown = '';
  #linked = 0;
  /** The same text with its spaces as they are drawn, or null once some of it is not set as code. @type {string | null} */
  #code = '';
  /** Where the last text ended. @type {import('./geometry.js').Rect | undefined} */
  #line;
  /** @type {Box | null} */
  #box = null;
  /** What to do on leaving each open element. @type {((() => void) | undefined)[]} */
  #closers = [];
  /** How many open elements keep their content in one block: a heading, a cell, a link or code. */
  #held = 0;
  #literal = 0;
  /** The links that are open, each with its words so far. @type {Link[]} */
  #openLinks = [];
  /** The links that have ended in the block that is being written. @type {Link[]} */
  #links = [];
  #follows = false;
  #quotes = 0;
  /** @type {{next: number | null, step: number, marker: string, indent: number, begun: boolean}[]} */
  #lists = [];
  /** @type {MarkdownTable | null} */
  #table = null;
  /** @type {MarkdownTable | null} */
  #lastTable = null;
  #virtualLists = new VirtualLists();
  /** How much is drawn of each virtual list, which is said on leaving it. @type {Map<Box, string>} */
  #notes = new Map();

  /** @param {Scene} scene @param {boolean} showHidden */
  constructor(scene, showHidden) {
    this.scene = scene;
    this.splitRows = new SplitRows(scene);
    this.showHidden = showHidden;
  }

  /** @param {Element} root @param {import('./band.js').Band | null} band Only what is in it is read. */
  over(root, band) {
    this.splitRows.startAt(root);
    this.scene.paints(band ?? { top: -Infinity, bottom: Infinity });
    // The rows of a table are still a table when they are read by themselves.
    const table = closestTo(root, `table, ${ARIA_TABLES}`);
    if (table && table !== root && isDataTable(table)) this.#table = new MarkdownTable();
    traverse(root, {
      enter: (element) => {
        if (band && isOutside(element, band, this.scene.rect(element))) return null;
        const children = this.#enter(this.scene.box(element));
        const near = children && band && childrenNear(element, band, new Set());
        return near?.skipped ? near.children : children;
      },
      text: (node, parent) => this.#words(node, this.scene.box(parent)),
      leave: (element) => this.#leave(this.scene.box(element)),
    });
    this.#end('paragraph');
    this.blocks = joinCodeLines(this.blocks);
    return this;
  }

  /** @param {Box} box */
  #leave(box) {
    this.#write(wordsAtEnd(this.scene, box, '::after'), box);
    this.#closers.pop()?.();
    if (box.tag !== 'br') this.#edge(box);
    const drawn = this.#notes.get(box);
    if (drawn) this.#note(box, `[drawn: ${drawn}]`, { drawn });
  }

  /** @param {string} reason */
  #count(reason) {
    this.hidden[reason] = (this.hidden[reason] ?? 0) + 1;
  }

  /** @param {string} text @param {Box} box */
  #write(text, box) {
    if (!text) return;
    if (this.#code !== null && /\S/.test(text) && !isSetAsCode(box)) this.#code = null;
    if (this.#code !== null) this.#code += withDrawnSpaces(box, text);
    if (!this.#literal) text = text.replace(/\s+/g, ' ').replace(/^ /, /(^|\s)$/.test(this.#text.slice(-1)) ? '' : ' ');
    if (/\S/.test(text)) this.#box ??= box;
    this.#text += text;
    this.#markdown += this.#literal ? text : escapeMarkdown(text);
    if (this.#openLinks.length) this.#linked += text.length;
    for (const link of this.#openLinks) link.text += text;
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
        /\S/.test(this.#text.slice(-1)) &&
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
    if (!isBlock(box)) return;
    // A row ends its own block, and the edges of its cells part nothing.
    if (this.#table?.row && !this.#held) return;
    const beside =
      box.display.startsWith('inline') ||
      (box.parent?.display.endsWith('flex') && box.rect.height < 60 && box.parent.style.flexDirection === 'row');
    if (box.display.startsWith('inline') && /^(code|kbd|samp)$/.test(box.tag)) return;
    if (this.#literal) this.#write(beside || /(^|\n)$/.test(this.#text.slice(-1)) ? '' : '\n', box);
    else if (this.#held || beside) this.#write(this.#text ? ' ' : '', box);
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
    this.#text = this.#markdown = this.#code = '';
    for (const link of this.#openLinks) link.text += ' ';
    return taken;
  }

  /**
   * Ends a block.
   * @param {string} type
   * @param {Partial<Block>} [more]
   */
  #end(type, more) {
    const isCodeLine = type === 'paragraph' && !this.#lists.length && !this.#quotes && !this.#linked;
    const code = isCodeLine && this.#code ? tidySpaces(this.#code) : undefined;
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
    this.blocks.push({
      ...block,
      joined: block.joined || this.#follows,
      box,
      linked,
      code,
      links: this.#links.splice(0),
    });
    this.#follows = false;
  }

  /** @param {Box} box */
  #enter(box) {
    const { element, tag } = box;
    if (UNDRAWN.has(tag) || this.splitRows.isVisited(element)) return null;
    if (box.hidden && !this.showHidden) {
      if (/\S/.test(element.textContent ?? '')) this.#count(box.hidden);
      return null;
    }
    if (tag === 'br' && this.#literal) this.#write('\n', box);
    else if (tag === 'br' && !this.#held && this.#text.trim()) this.#break();
    else this.#edge(box);
    if (element instanceof MathMLElement) this.#write(mathSign(box), box);
    if (!this.#held && !this.#literal) this.#drawnPart(box);
    if (isFrame(element)) this.#frame(box);
    else if (tag === 'canvas' && element.textContent.trim()) this.#fallback(box);
    else if (/^(img|input|select)$/.test(tag) || (attribute(element, 'role') === 'img' && !element.textContent.trim()))
      this.#widget(box);
    else if (!element.firstChild && tag !== 'br' && box.rect.width > 3 && !hiddenBox(this.scene, box))
      this.#write(generatedText(this.scene, box), box);
    this.#closers.push(this.#literal ? undefined : (this.#structure(box) ?? this.#inline(box)));
    this.#write(wordsAtEnd(this.scene, box, '::before'), box);
    return this.splitRows.childrenOf(box, flatChildren(element));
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
      name: frameName(box.element),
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
      !(role === 'button' || box.tag === 'select' || (role === 'img' && (this.#openLinks.length || isSign(box)))) ||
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
    if (table?.row && this.#isCell(box)) return hold(() => table.addCell(element, this.#takeCell()));
    // A row that holds a table of its own, as an expanded one may, is read as the blocks in it.
    if (table && isTableRow(box) && !element.querySelector(TABLE_ROWS)) {
      this.#end('paragraph');
      table.row = element;
      return () => this.#row(table, element);
    }
    if (roleOf(element) === 'heading') return hold(() => this.#end('heading', { level: headingLevel(element) }));
    if (tag === 'pre') {
      this.#literal++;
      return () => {
        this.#literal--;
        const text = this.#text.replace(/^\n+/, '').trimEnd();
        const classes = `${attribute(element, 'class')} ${element.querySelector('code')?.className}`;
        const language = /\blang(?:uage)?-([a-z+#]{1,12})\b/.exec(classes)?.[1] ?? '';
        this.#end('code', { text, markdown: fenced(text, language) });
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
    const isPartOfGrid = table && tag === 'table' && attribute(element, 'role') === 'presentation';
    if ((tag === 'table' || isAriaTable(element)) && !isPartOfGrid && isDataTable(element)) {
      this.#table = this.#tableHeadedFor(box) ?? new MarkdownTable();
      return () => {
        this.#lastTable = this.#table;
        this.#table = table;
      };
    }
    return undefined;
  }

  /** @param {Box} box A table whose header stays in view is often two tables. Returns the first, if `box` is the second. */
  #tableHeadedFor(box) {
    const last = this.blocks.at(-1);
    const follows = last?.type === 'row' && this.#lastTable?.rows && this.#lastTable.hasOnlyHeaders;
    return follows && !box.element.querySelector('thead th, [role=columnheader]') ? this.#lastTable : null;
  }

  /** @param {Box} box */
  #isCell(box) {
    const row = this.#table?.row;
    return Boolean(row && this.splitRows.partsOf(row).some((part) => isCellOf(box, part)));
  }

  /** Takes the text of a cell, with its indentation if it is a line of code. @returns {[string, string]} */
  #takeCell() {
    const code = tidySpaces(this.#code ?? '');
    const taken = this.#take();
    return /^( {2}|\t).*$/.test(code) ? [code, escapeMarkdown(code)] : taken;
  }

  /** @param {MarkdownTable} table @param {Element} row */
  #row(table, row) {
    // Text that lies in a row outside its cells makes one more.
    if (this.#text.trim()) table.addCell(row, this.#take());
    table.row = null;
    const block = table.endRow(row);
    if (block) this.#end('row', block);
  }

  /** @param {Box} box Notes how much of a virtual grid or list is drawn, to be said after its last row. */
  #drawnPart(box) {
    const part = this.#virtualLists.drawnPart(box);
    if (part) this.#notes.set(box, part.states.join(', '));
  }

  /** @param {Box} box @param {string} note @param {Partial<Block>} [more] Adds a paragraph in jawb's own words. */
  #note(box, note, more) {
    this.#end('paragraph');
    this.blocks.push({ type: 'paragraph', text: note, markdown: note, box, linked: 0, ...more });
  }

  /** @param {Box} canvas */
  #fallback(canvas) {
    this.#count(CANVAS_FALLBACK);
    if (!this.showHidden || this.#held) return;
    this.#note(canvas, `[hidden: ${CANVAS_FALLBACK}]`);
    const table = new MarkdownTable();
    for (const cells of fallbackRows(canvas.element)) {
      for (const text of cells) table.addCell(canvas.element, [text, escapeMarkdown(text)]);
      const block = table.endRow(canvas.element);
      if (block) this.blocks.push({ type: 'row', ...block, box: canvas, linked: 0 });
    }
    this.#note(canvas, '[/hidden]');
  }

  /** @param {Link} link @param {Box} box @param {Placed | undefined} first The first block that has ended inside it. */
  #keepLink(link, box, first) {
    link.text = squeeze(link.text);
    if (!link.text) {
      // A link whose words cannot be read is left out. One that is only a picture is kept.
      if (box.element.textContent.trim() || hiddenBox(this.scene, box)) return;
      link.text = nameOf(this.scene, box.element, 'link').label;
    }
    (first?.links ?? this.#links).push(link);
  }

  /** The links after the last block, which have no words of their own. */
  get leftoverLinks() {
    return this.#links;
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
      const url = shorten(withoutCredentials(element.href), 500).replace(
        /[() <>]/g,
        (c) => `%${c.charCodeAt(0).toString(16)}`,
      );
      const link = { text: '', url };
      this.#openLinks.push(link);
      return () => {
        this.#openLinks.pop();
        if (/^(https?|mailto|tel):/.test(url)) this.#keepLink(link, box, this.blocks[count]);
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
