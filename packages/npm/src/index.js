// The JavaScript and TypeScript client of jawb.

/** @import * as api from './api.js' */
/** @import { DaemonOptions } from './daemon.js' */

import { TabCommands } from './commands.js';
import { Daemon } from './daemon.js';
import { Reply } from './reply.js';

export { loadFile, loadFolder } from './files.js';
export { Hold, JawbError, Reply } from './reply.js';

/** A client of the daemon, which it starts if none is running. */
export class Client {
  #daemon;

  /** @param {DaemonOptions} [options] */
  constructor(options = {}) {
    this.#daemon = new Daemon(options);
  }

  /**
   * Runs any command, by the name of its route. A failure other than a hold rejects with a `JawbError`.
   * @template [T=unknown]
   * @param {string} command
   * @param {object} [fields]
   * @returns {Promise<Reply<T>>}
   */
  async call(command, fields = {}) {
    const envelope = await this.#daemon.send(command, fields);
    return new Reply(envelope, (pending) =>
      this.call(command, { ...fields, await_confirm: pending, timeout_ms: null }),
    );
  }

  /**
   * Opens `url` in a new tab. If that is held, as a key's first use is, this waits for the person.
   * @param {string} url
   * @param {api.OpenFields} [fields]
   * @returns {Promise<Tab>}
   */
  async open(url, fields) {
    return this.#opened(await this.call('open', { ...fields, url }));
  }

  /**
   * Opens the file `page` of `files`, which `loadFolder` gives, in an incognito tab.
   * @param {string} page
   * @param {Record<string, string>} files
   * @param {api.OpenFilesFields} [fields]
   * @returns {Promise<Tab>}
   */
  async openFiles(page, files, fields) {
    return this.#opened(await this.call('open-files', { ...fields, page, files }));
  }

  /** @param {Reply<api.Opened>} reply */
  async #opened(reply) {
    while (reply.hold) reply = await reply.hold;
    return new Tab(this, reply);
  }
}

/** One tab. Its commands go to it, whichever tab is the agent's current one. */
export class Tab extends TabCommands {
  #client;

  /**
   * @param {Client} client
   * @param {Reply<api.Opened>} opened
   */
  constructor(client, opened) {
    super((command, fields) => this.call(command, fields));
    this.#client = client;
    /** The answer that it was opened with. */
    this.opened = opened;
    this.id = opened.result.tab;
  }

  /**
   * Runs any command in this tab.
   * @template [T=unknown]
   * @param {string} command
   * @param {object} [fields]
   * @returns {Promise<Reply<T>>}
   */
  call(command, fields) {
    return this.#client.call(command, { ...fields, tab: this.id });
  }
}
