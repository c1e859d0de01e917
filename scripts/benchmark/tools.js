// The tools behind one interface. Each gets the same Chromium, which reaches nothing but loopback.

import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cli, environmentOf, inARow, setUp } from './jawb.js';
import { speakMcp } from './mcp-client.js';

/**
 * Each step resolves with what the agent would be shown.
 * @typedef {object} Tool
 * @property {string} name
 * @property {'CLI' | 'MCP'} kind A command line starts a process for each step, and an MCP server does not.
 * @property {string} mark In the environment of its daemon, which starts its other processes.
 * @property {number} [ownProcesses] How many lasting processes it has besides Chromium's, if more than one.
 * @property {(url: string) => Promise<string>} open Opens a page, and observes it.
 * @property {() => Promise<string>} observe
 * @property {() => Promise<string>} [observeAll] If `observe` gives less than all.
 * @property {(text: string) => Promise<string>} [find] If it can search the page.
 * @property {(observation: string, label: string) => Promise<string>} click Clicks, and sees what changed.
 * @property {(text: string, nth: number) => Promise<string>} [clickText] If it can click without an observation.
 * @property {() => Promise<string>} [nothing] Of a command line: a command that does nothing, `IN_A_ROW` times.
 * @property {() => Promise<unknown>} [forgetSites] Empties its profile, if it keeps one.
 * @property {() => Promise<unknown>} stop
 */

/** @type {(observation: string, label: string, pattern: RegExp) => string} */
const idIn = (observation, label, pattern) => {
  const id = pattern.exec(observation.split('\n').find((line) => line.includes(`button "${label}"`)) ?? '')?.[1];
  if (!id) throw new Error(`no button ${label} in: ${observation.slice(0, 500)}`);
  return id;
};

/**
 * @param {string} built
 * @param {string} scratch
 * @returns {Tool[]} jawb's command line, jawb's MCP server, and then the peers.
 */
export function tools(built, scratch) {
  const [program, data] = [join(built, 'release/jawb'), join(scratch, 'jawb')];
  const status = execFileSync(program, ['status', '--json'], { env: { ...process.env, ...setUp(program, data) } });
  const chromium = join(scratch, 'chromium');
  const flags = [
    '--disable-background-networking --disable-component-update --disable-sync --no-first-run --disable-quic',
    '--host-resolver-rules="MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"',
    process.getuid?.() === 0 ? '--no-sandbox' : '',
  ];
  const path = JSON.parse(String(status)).result.bridge.path;
  writeFileSync(chromium, `#!/bin/sh\nexec '${path}' ${flags.join(' ')} "$@"\n`, { mode: 0o755 });
  const peers = join(built, 'peers/node_modules');
  return [
    jawbCli(program, data),
    jawbMcp(program, scratch),
    agentBrowser(peers, chromium, scratch),
    ...[playwright, playwrightCli, devToolsMcp].map((make) => make(peers, chromium, scratch)),
  ];
}

/** @param {ReturnType<typeof cli>} run Runs `jawb`. */
async function forgetSites(run) {
  await run('close', '--all');
  await run('storage', 'clear', '--yes');
}

/** @type {(program: string, data: string) => Tool} */
function jawbCli(program, data) {
  const run = cli(program, environmentOf(data));
  let tab = '';
  return {
    name: 'jawb CLI',
    kind: 'CLI',
    mark: `JAWB_DATA_DIR=${data}`,
    async open(url) {
      const page = await run('open', url, ...(tab ? ['--tab', tab] : []));
      tab = page.split(' ')[0];
      return page;
    },
    observe: () => run('observe'),
    observeAll: () => run('observe', '--full'),
    find: (text) => run('observe', '--find', text),
    click: (observation, label) => run('click', idIn(observation, label, /^\[(\d+)\]/)),
    clickText: (text, nth) => run('click', '--text', text, '--nth', String(nth)),
    nothing: () => inARow(environmentOf(data), program, 'tabs'),
    forgetSites: () => forgetSites(run),
    stop() {
      tab = '';
      return run('daemon', 'stop');
    },
  };
}

/** @type {(program: string, scratch: string) => Tool} */
function jawbMcp(program, scratch) {
  const env = setUp(program, join(scratch, 'served'));
  const { call, stop } = mcpServer([program, 'mcp'], join(scratch, 'host'), env);
  /** @type {string | undefined} */
  let tab;
  return {
    name: 'jawb MCP',
    kind: 'MCP',
    mark: `JAWB_DATA_DIR=${env.JAWB_DATA_DIR}`,
    ownProcesses: 2,
    async open(url) {
      const page = await call('jawb_open', { url, tab });
      tab = /^t_\w+/m.exec(page)?.[0];
      if (!tab) throw new Error(`no tab in: ${page.slice(0, 500)}`);
      return page;
    },
    observe: () => call('jawb_observe'),
    observeAll: () => call('jawb_observe', { full: true }),
    find: (text) => call('jawb_observe', { find: text }),
    click: (observation, label) =>
      call('jawb_click', { target: { id: Number(idIn(observation, label, /^\[(\d+)\]/)) } }),
    clickText: (text, nth) => call('jawb_click', { target: { text, nth } }),
    forgetSites: () => forgetSites(cli(program, env)),
    async stop() {
      tab = undefined;
      await stop();
      await cli(program, env)('daemon', 'stop');
    },
  };
}

/** @type {(peers: string, chromium: string, scratch: string) => Tool} */
function agentBrowser(peers, chromium, scratch) {
  const program = join(peers, `agent-browser/bin/agent-browser-${process.platform}-${process.arch}`);
  chmodSync(program, 0o755);
  const home = join(scratch, 'agent-browser');
  mkdirSync(home);
  const env = {
    AGENT_BROWSER_NO_VERSION_CHECK: '1',
    AGENT_BROWSER_EXECUTABLE_PATH: chromium,
    AGENT_BROWSER_SOCKET_DIR: home,
  };
  const run = cli(program, { ...env, HOME: home });
  const observe = () => run('snapshot');
  return {
    name: 'agent-browser',
    kind: 'CLI',
    mark: `HOME=${home}`,
    open: (url) => run('open', url).then(observe),
    observe,
    click: (observation, label) => run('click', `@${idIn(observation, label, /ref=(\w+)/)}`).then(observe),
    nothing: () => inARow({ ...env, HOME: home }, program, 'get', 'url'),
    stop: () => run('close'),
  };
}

/**
 * An MCP server that starts with its first call.
 * @param {string[]} command
 * @param {string} home
 * @param {object} [env]
 */
function mcpServer([program, ...args], home, env) {
  mkdirSync(home);
  /** @type {Awaited<ReturnType<typeof speakMcp>> | undefined} */
  let server;
  return {
    /** @type {(name: string, input?: object) => Promise<string>} */
    call: async (name, input = {}) =>
      (server ??= await speakMcp(program, args, { ...env, HOME: home }, home)).call(name, input),
    async stop() {
      await server?.close();
      server = undefined;
    },
  };
}

/** @type {(peers: string, chromium: string, scratch: string) => Tool} */
function playwright(peers, chromium, scratch) {
  const home = join(scratch, 'playwright-mcp');
  const args = [join(peers, '@playwright/mcp/cli.js'), '--headless', '--isolated', '--executable-path', chromium];
  const { call, stop } = mcpServer([process.execPath, ...args], home);
  const observe = () => call('browser_snapshot');
  return {
    name: 'Playwright MCP',
    kind: 'MCP',
    mark: `HOME=${home}`,
    open: (url) => call('browser_navigate', { url }).then(observe),
    observe,
    click: (observation, label) =>
      call('browser_click', { target: idIn(observation, label, /ref=(\w+)/) }).then(observe),
    stop,
  };
}

/** @type {(peers: string, chromium: string, scratch: string) => Tool} */
function playwrightCli(peers, chromium, scratch) {
  const home = join(scratch, 'playwright-cli');
  mkdirSync(home);
  const env = {
    HOME: home,
    NO_UPDATE_NOTIFIER: '1',
    PLAYWRIGHT_MCP_EXECUTABLE_PATH: chromium,
    PLAYWRIGHT_MCP_OUTPUT_DIR: home,
  };
  const node = cli(process.execPath, env);
  const run = (/** @type {string[]} */ ...args) => node(join(peers, '@playwright/cli/playwright-cli.js'), ...args);
  /** It writes a snapshot to a file after each act. @param {string} answer */
  const withSnapshot = (answer) => {
    const file = /\[Snapshot\]\((.+)\)/.exec(answer)?.[1];
    return file ? answer + readFileSync(file, 'utf8') : answer;
  };
  let isOpen = false;
  return {
    name: 'Playwright CLI',
    kind: 'CLI',
    mark: `HOME=${home}`,
    async open(url) {
      const answer = await run(isOpen ? 'goto' : 'open', url);
      isOpen = true;
      return withSnapshot(answer);
    },
    observe: () => run('snapshot').then(withSnapshot),
    find: (text) => run('find', text),
    click: (observation, label) => run('click', idIn(observation, label, /ref=(\w+)/)).then(withSnapshot),
    stop() {
      isOpen = false;
      return run('close');
    },
  };
}

/** @type {(peers: string, chromium: string, scratch: string) => Tool} */
function devToolsMcp(peers, chromium, scratch) {
  const home = join(scratch, 'devtools');
  const flags = '--headless --isolated --no-usage-statistics --no-performance-crux --no-page-id-routing'.split(' ');
  const args = [join(peers, '.bin/chrome-devtools-mcp'), ...flags, '--executablePath', chromium];
  const { call, stop } = mcpServer([process.execPath, ...args], home, { CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1' });
  const observe = () => call('take_snapshot');
  return {
    name: 'chrome-devtools-mcp',
    kind: 'MCP',
    mark: `HOME=${home}`,
    open: (url) => call('navigate_page', { type: 'url', url }).then(observe),
    observe,
    click: (observation, label) => call('click', { uid: idIn(observation, label, /uid=(\w+)/), includeSnapshot: true }),
    stop,
  };
}
