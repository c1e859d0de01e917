// Generated from the OpenAPI document by scripts/sdk-types. Do not edit.

/** @import * as api from './api.js' */
/** @import { Reply } from './reply.js' */

/** The least API level that has these commands. */
export const API_LEVEL = 45;

/** The commands of a tab. A target may be given as an id, or as a label or text. */
export class TabCommands {
  #send;

  /** @param {(command: string, fields: object) => Promise<Reply<any>>} send */
  constructor(send) {
    this.#send = send;
  }

  /**
   * Lists what a person sees of a page, with ids to act on. The default fits 8 KB of text.
   * @param {api.ObserveFields} [fields]
   * @returns {Promise<Reply<api.Observation>>}
   */
  observe(fields) {
    return this.#send('observe', { ...fields });
  }

  /**
   * Gives a page's content as a document, in pages of 40 KB.
   * @param {api.ReadFields} [fields]
   * @returns {Promise<Reply<api.Reading>>}
   */
  read(fields) {
    return this.#send('read', { ...fields });
  }

  /**
   * Takes a picture of the viewport, the whole page or one element.
   * @param {api.ScreenshotFields} [fields]
   * @returns {Promise<Reply<api.Image>>}
   */
  screenshot(fields) {
    return this.#send('screenshot', { ...fields });
  }

  /**
   * Prints the page.
   * @param {api.PdfFields} [fields]
   * @returns {Promise<Reply<api.Printed>>}
   */
  pdf(fields) {
    return this.#send('pdf', { ...fields });
  }

  /**
   * Waits until something holds, and reports what changed.
   * @param {string} condition
   * @param {api.WaitFields} [fields]
   * @returns {Promise<Reply<api.Waited>>}
   */
  wait(condition, fields) {
    return this.#send('wait', { ...fields, condition });
  }

  /**
   * Clicks an element.
   * @param {api.Target | number | string} target
   * @param {api.ClickFields} [fields]
   * @returns {Promise<Reply<api.Acted>>}
   */
  click(target, fields) {
    return this.#send('click', { ...fields, target });
  }

  /**
   * Double-clicks an element.
   * @param {api.Target | number | string} target
   * @param {api.DblclickFields} [fields]
   * @returns {Promise<Reply<api.Acted>>}
   */
  dblclick(target, fields) {
    return this.#send('dblclick', { ...fields, target });
  }

  /**
   * Clicks an element with the right button, for the page's own context menu.
   * @param {api.Target | number | string} target
   * @param {api.RightclickFields} [fields]
   * @returns {Promise<Reply<api.Acted>>}
   */
  rightclick(target, fields) {
    return this.#send('rightclick', { ...fields, target });
  }

  /**
   * Moves the pointer onto an element.
   * @param {api.Target | number | string} target
   * @param {api.HoverFields} [fields]
   * @returns {Promise<Reply<api.Acted>>}
   */
  hover(target, fields) {
    return this.#send('hover', { ...fields, target });
  }

  /**
   * Drags an element onto another, to a place, or by a distance.
   * @param {api.Target | number | string} target
   * @param {api.DragFields} [fields]
   * @returns {Promise<Reply<api.Acted>>}
   */
  drag(target, fields) {
    return this.#send('drag', { ...fields, target });
  }

  /**
   * Replaces a field's value, or with `fields` several.
   * @param {api.Target | number | string} [target]
   * @param {string} [value]
   * @param {api.FillFields} [fields]
   * @returns {Promise<Reply<api.Acted>>}
   */
  fill(target, value, fields) {
    return this.#send('fill', { ...fields, target, value });
  }

  /**
   * Types text key by key: after what the field holds, or at its caret if it has the focus.
   * @param {string} text
   * @param {api.TypeFields} [fields]
   * @returns {Promise<Reply<api.Acted>>}
   */
  type(text, fields) {
    return this.#send('type', { ...fields, text });
  }

  /**
   * Inserts text at the caret, without key events.
   * @param {string} text
   * @param {api.PasteFields} [fields]
   * @returns {Promise<Reply<api.Acted>>}
   */
  paste(text, fields) {
    return this.#send('paste', { ...fields, text });
  }

  /**
   * Presses a key or a chord.
   * @param {string} key
   * @param {api.PressFields} [fields]
   * @returns {Promise<Reply<api.Acted>>}
   */
  press(key, fields) {
    return this.#send('press', { ...fields, key });
  }

  /**
   * Picks options of a select, listbox or combobox.
   * @param {api.Target | number | string} target
   * @param {string[]} options
   * @param {api.SelectFields} [fields]
   * @returns {Promise<Reply<api.Acted>>}
   */
  select(target, options, fields) {
    return this.#send('select', { ...fields, target, options });
  }

  /**
   * Turns a checkbox, radio button or switch on.
   * @param {api.Target | number | string} target
   * @param {api.CheckFields} [fields]
   * @returns {Promise<Reply<api.Acted>>}
   */
  check(target, fields) {
    return this.#send('check', { ...fields, target });
  }

  /**
   * Turns a checkbox or switch off.
   * @param {api.Target | number | string} target
   * @param {api.UncheckFields} [fields]
   * @returns {Promise<Reply<api.Acted>>}
   */
  uncheck(target, fields) {
    return this.#send('uncheck', { ...fields, target });
  }

  /**
   * Sends a form.
   * @param {api.Target | number | string} target
   * @param {api.SubmitFields} [fields]
   * @returns {Promise<Reply<api.Acted>>}
   */
  submit(target, fields) {
    return this.#send('submit', { ...fields, target });
  }

  /**
   * Scrolls the page, or the scroller around an element.
   * @param {api.Direction} direction
   * @param {api.ScrollFields} [fields]
   * @returns {Promise<Reply<api.Acted>>}
   */
  scroll(direction, fields) {
    return this.#send('scroll', { ...fields, direction });
  }

  /**
   * Hands files to a file input, a button that opens a chooser, or a drop zone.
   * @param {api.Target | number | string} target
   * @param {api.File[]} files
   * @param {api.UploadFields} [fields]
   * @returns {Promise<Reply<api.Acted>>}
   */
  upload(target, files, fields) {
    return this.#send('upload', { ...fields, target, files });
  }

  /**
   * Downloads what an element offers, or what is at a URL, and gives its bytes.
   * @param {api.Target | number | string} [target]
   * @param {api.DownloadFields} [fields]
   * @returns {Promise<Reply<api.SavedFile>>}
   */
  download(target, fields) {
    return this.#send('download', { ...fields, target });
  }

  /**
   * Runs a script in the page. What it returns has not passed the rules on hidden text, nor been masked.
   * @param {string} script
   * @param {api.EvalFields} [fields]
   * @returns {Promise<Reply<api.Acted>>}
   */
  eval(script, fields) {
    return this.#send('eval', { ...fields, script });
  }

  /**
   * Goes back one page.
   * @param {api.BackFields} [fields]
   * @returns {Promise<Reply<api.Opened>>}
   */
  back(fields) {
    return this.#send('back', { ...fields });
  }

  /**
   * Goes forward one page.
   * @param {api.ForwardFields} [fields]
   * @returns {Promise<Reply<api.Opened>>}
   */
  forward(fields) {
    return this.#send('forward', { ...fields });
  }

  /**
   * Loads the page again.
   * @param {api.ReloadFields} [fields]
   * @returns {Promise<Reply<api.Opened>>}
   */
  reload(fields) {
    return this.#send('reload', { ...fields });
  }

  /**
   * Sets the tab's viewport.
   * @param {string} size
   * @param {api.ViewportFields} [fields]
   * @returns {Promise<Reply<api.Emulated>>}
   */
  viewport(size, fields) {
    return this.#send('viewport', { ...fields, size });
  }

  /**
   * Changes what the tab tells its pages of the user. What is left out stays as it is, and `default` undoes one.
   * @param {api.EmulateFields} [fields]
   * @returns {Promise<Reply<api.Emulated>>}
   */
  emulate(fields) {
    return this.#send('emulate', { ...fields });
  }

  /**
   * Lists the page's console messages, errors first, within 8 KB.
   * @param {api.ConsoleFields} [fields]
   * @returns {Promise<Reply<api.Messages>>}
   */
  console(fields) {
    return this.#send('console', { ...fields });
  }

  /**
   * Lists the page's requests within 8 KB, failed ones first and then documents and fetches; or gives one whole.
   * @param {api.NetworkFields} [fields]
   * @returns {Promise<Reply<api.Requests>>}
   */
  network(fields) {
    return this.#send('network', { ...fields });
  }

  /**
   * Gives an element's box, styles and attributes, and says why it is hidden or covered. The target may be hidden.
   * @param {api.Target | number | string} target
   * @param {api.InspectFields} [fields]
   * @returns {Promise<Reply<api.Inspection>>}
   */
  inspect(target, fields) {
    return this.#send('inspect', { ...fields, target });
  }

  /**
   * Reports the page's timings, failed requests, console errors, overflow and accessibility faults, within 8 KB.
   * @param {api.AuditFields} [fields]
   * @returns {Promise<Reply<api.AuditReport>>}
   */
  audit(fields) {
    return this.#send('audit', { ...fields });
  }

  /**
   * Answers the tab's requests that match a glob. It needs the same confirm as a script.
   * @param {string} glob
   * @param {api.MockAddFields} [fields]
   * @returns {Promise<Reply<api.Mocks>>}
   */
  mockAdd(glob, fields) {
    return this.#send('mock-add', { ...fields, glob });
  }

  /**
   * Lists the tab's mocks.
   * @param {api.MockListFields} [fields]
   * @returns {Promise<Reply<api.Mocks>>}
   */
  mockList(fields) {
    return this.#send('mock-list', { ...fields });
  }

  /**
   * Removes all of the tab's mocks.
   * @param {api.MockClearFields} [fields]
   * @returns {Promise<Reply<api.Mocks>>}
   */
  mockClear(fields) {
    return this.#send('mock-clear', { ...fields });
  }

  /**
   * Starts a video of the tab.
   * @param {api.RecordStartFields} [fields]
   * @returns {Promise<Reply<api.Recording>>}
   */
  recordStart(fields) {
    return this.#send('record-start', { ...fields });
  }

  /**
   * Ends the tab's video, and gives it.
   * @param {api.RecordStopFields} [fields]
   * @returns {Promise<Reply<api.Video>>}
   */
  recordStop(fields) {
    return this.#send('record-stop', { ...fields });
  }

  /**
   * Asks a person to take the tab over in the desktop app, waits until they hand it back, and observes it.
   * @param {string} reason
   * @param {api.HandoffFields} [fields]
   * @returns {Promise<Reply<api.Opened>>}
   */
  handoff(reason, fields) {
    return this.#send('handoff', { ...fields, reason });
  }

  /**
   * Closes a tab.
   * @param {api.CloseFields} [fields]
   * @returns {Promise<Reply<api.Closed>>}
   */
  close(fields) {
    return this.#send('close', { ...fields });
  }
}
