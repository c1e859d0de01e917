// What jawb gives a code extension. `GET /v1/openapi.json` has every field of each command and of its result.

/** The argument of `activate`, which the entry exports. */
export interface Context {
  /** `name` is as in the manifest. The input fits the tool's schema, and what it returns must fit `output_schema`. */
  registerTool(name: string, tool: (input: any, run: Run) => unknown): void;
  /** `event` is a command's name, or `*`. The hook gets each such step on a granted origin, once that has happened. */
  registerHook(event: string, hook: (step: Step) => unknown): void;
}

/** One call of a tool. When that has returned, its commands fail with `no_run`. */
export interface Run {
  id: string;
  /** The whole paths of the manifest's `files`. They may not exist yet. */
  folders: string[];
  /** The commands, on the tab that was last opened or on the one given to `tab`. */
  jawb: Page & { tab(tab: string): Page };
}

/** No command rejects. To fail with a command's code, throw its `error`. */
export type Envelope<T> = { warnings: { code: string; message: string }[]; trace_id?: string } & (
  { ok: true; result: T } | { ok: false; error: Failure }
);

export interface Failure {
  code: string;
  message: string;
  hint: string;
  details: { reason?: string; pending?: string; [more: string]: unknown };
}

export interface Target {
  id?: number;
  text?: string;
  /** `ROLE` or `ROLE:NAME`. */
  role?: string;
  css?: string;
  at?: [x: number, y: number];
  nth?: number;
}

/** `await_confirm` sends nothing, and waits for the outcome of the hold that the same command raised. */
export type Options = { timeout_ms?: number; await_confirm?: string };
export type Result = Record<string, any>;
export type Element = Result & { id?: number; role: string; label: string };
export type Observation = Result & { url: string; title: string; elements: Element[] };
export type Opened = { tab: string; url: string; title: string; status?: number; observation: Observation };
export type Reading = Result & { url: string; title: string; content: string; page: number; pages: number };

type Command<Fields, T = Result> = (fields: Fields & Options) => Promise<Envelope<T>>;
type Plain<Fields = unknown, T = Result> = (fields?: Fields & Options) => Promise<Envelope<T>>;
type Act<Fields = { target: Target }> = Command<Fields & { dialog?: 'accept' | 'dismiss'; dialog_text?: string }>;
type Click = Act<{ target: Target; modifiers?: ('Shift' | 'Control' | 'Alt' | 'Meta')[] }>;
type Look = { full?: boolean; element?: number; page?: number; show_hidden?: boolean };
type Log = { filter?: string; last?: number; all?: boolean; clear?: boolean };

export interface Page {
  /** A new tab is in the first of `browser_sessions`, unless this or the caller's `--profile` says otherwise. */
  open(url: string, fields?: { incognito?: boolean; profile?: string } & Options): Promise<Envelope<Opened>>;
  back: Plain<unknown, Opened>;
  forward: Plain<unknown, Opened>;
  reload: Plain<unknown, Opened>;
  close: Plain<{ all?: boolean }>;
  wait: Command<{ condition: string; target?: Target }>;
  observe: Plain<Look & { interactive_only?: boolean; find?: string }, Observation>;
  read: Plain<Look & { format?: 'md' | 'text' | 'json' | 'csv'; reader?: 'tables' | 'links' }, Reading>;
  screenshot: Plain<{ target?: Target; full?: boolean; annotate?: boolean }>;
  pdf: Plain;
  viewport: Command<{ size: string }>;
  emulate: Command<Result>;
  console: Plain<Log & { level?: 'error' | 'warning' | 'info' | 'debug' }>;
  network: Plain<Log & { id?: number; failed?: boolean; type?: string }>;
  inspect: Command<{ target: Target; styles?: string[] }>;
  audit: Plain;
  mockAdd: Command<{
    glob: string;
    status?: number;
    body?: string;
    content_type?: string;
    delay_ms?: number;
    abort?: boolean;
  }>;
  mockList: Plain;
  mockClear: Plain;
  recordStart: Plain;
  recordStop: Plain;
  media: Plain<{ page?: number }>;
  mediaSave: Command<{ id: number }>;
  tools: Plain<{ name?: string }>;
  toolCall: Act<{ name: string; input: Result }>;
  click: Click;
  dblclick: Click;
  rightclick: Click;
  hover: Act;
  submit: Act;
  check: Act;
  uncheck: Act;
  drag: Act<{ target: Target } & ({ to: Target } | { by: [dx: number, dy: number] })>;
  fill: Act<
    | ({ target: Target } & ({ value: string } | { secret_ref: string }))
    | { fields: { target: Target; value: string }[] }
  >;
  type: Act<{ target?: Target; text: string }>;
  paste: Act<{ target?: Target; text: string }>;
  press: Act<{ key: string; target?: Target; times?: number }>;
  select: Act<{ target: Target; options: string[] }>;
  scroll: Act<{ direction: 'up' | 'down' | 'left' | 'right' | 'top' | 'bottom'; target?: Target }>;
  eval: Act<{ script: string }>;
  /** `data` is base64. To upload a folder, give each file its `folder`, such as `photos/2026`. */
  upload: Act<{ target: Target; files: { name: string; folder?: string; type: string; data: string }[] }>;
  download: Command<{ target?: Target; url?: string }>;
}

/** A step of the trace. */
export interface Step {
  id: string;
  time_ms: number;
  command: string;
  url: string;
  tab?: string | null;
  target?: { role: string; label: string } | null;
  class: string;
  decision: string;
  /** `ok`, or an error's code. */
  outcome: string;
  reason?: string | null;
  duration_ms: number;
}
