// A virtual screen with a window manager, a session bus and a notification server, and a person's keys and pointer.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

import { until } from '../trial-user.js';

export class Screen {
  /** @type {import('node:child_process').ChildProcess[]} */
  #programs = [];

  /**
   * @param {import('../trial-user.js').User} user
   * @param {string} pictures The folder for pictures of it.
   */
  constructor(user, pictures) {
    this.user = user;
    this.pictures = pictures;
  }

  /**
   * Starts a program that runs until the screen stops.
   * @param {string} program
   * @param {string[]} words
   */
  launch(program, ...words) {
    const child = spawn(program, words, { env: this.user.env, stdio: ['pipe', 'pipe', 'ignore'] });
    this.#programs.push(child);
    return child;
  }

  async start() {
    const { user } = this;
    const firstLine = async (/** @type {{stdout: NodeJS.ReadableStream}} */ child) =>
      (await once(createInterface(child.stdout), 'line'))[0];
    user.env.DISPLAY = `:${await firstLine(this.launch('Xvfb', '-displayfd', '1', '-screen', '0', '1280x900x24'))}`;
    // This bus starts no service by itself, so it has no key store.
    const rules =
      '<policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy>';
    user.write('bus.conf', `<busconfig><listen>unix:dir=${user.home}</listen>${rules}</busconfig>`);
    const bus = this.launch('dbus-daemon', '--config-file', join(user.home, 'bus.conf'), '--print-address');
    user.env.DBUS_SESSION_BUS_ADDRESS = await firstLine(bus);
    user.write('.config/dunst/dunstrc', '[global]\nmouse_left_click = do_action\n');
    this.launch('openbox');
    this.launch('dunst');
    await until('notifications can be shown', async () => (await user.run('dunstctl', 'count')).ok);
  }

  /** @param {string[]} words */
  async xdotool(...words) {
    return (await this.user.run('xdotool', ...words)).stdout.trim();
  }

  /**
   * The id of a window whose title matches, or '' if none is showing.
   * @param {string} title
   */
  async findWindow(title) {
    return (await this.xdotool('search', '--onlyvisible', '--name', title)).split('\n')[0];
  }

  /**
   * Waits for a window, and gives it the keyboard.
   * @param {string} title
   */
  async focus(title) {
    const id = await until(`a window is called ${title}`, () => this.findWindow(title));
    await this.xdotool('windowactivate', '--sync', id);
    return id;
  }

  /** Waits until three pictures of the screen in a row are the same. */
  async settle() {
    /** @type {string[]} */
    const seen = [];
    await until('the screen is still', async () => {
      seen.push((await this.user.run('sh', '-c', 'import -window root ppm:- | cksum')).stdout);
      return seen.length >= 3 && new Set(seen.slice(-3)).size === 1;
    });
  }

  /** @param {string} name */
  async picture(name) {
    mkdirSync(this.pictures, { recursive: true });
    await this.user.run('import', '-window', 'root', join(this.pictures, `${name}.png`));
  }

  stop() {
    for (const program of this.#programs.reverse()) program.kill();
  }
}
