// Generated from the OpenAPI document by scripts/sdk-types. Do not edit.

/**
 * How much a step does. Each includes those before it.
 */
export type Effect = 'read' | 'act' | 'submit' | 'credential' | 'purchase';
/**
 * What an extension is made of.
 */
export type Shape = 'workflow' | 'code' | 'api-tools' | 'policy-pack' | 'site-tools' | 'reader';
/**
 * Who stands for an extension.
 */
export type Backing = 'builtin' | 'listed' | 'signed' | 'unlisted' | 'dev';
/**
 * How an action was confirmed.
 */
export type ConfirmedVia =
  | 'yes'
  | 'token'
  | 'tty-asserted'
  | 'tty-verified'
  | 'prompt-verified'
  | 'desktop-asserted'
  | 'desktop-verified'
  | 'autonomous'
  | 'unattended';
/**
 * Names a download: `d_…`.
 */
export type DownloadId = string;
/**
 * How far a download has come.
 */
export type DownloadState = 'in_progress' | 'complete' | 'unconfirmed' | 'failed';
/**
 * One piece of a hint. A command is written as on the command line, without the word `jawb`.
 */
export type HintPart =
  | {
      text: string;
    }
  | {
      run: string;
    }
  | {
      command: string;
    }
  | {
      flag: string;
    }
  | {
      await: PendingId;
    };
/**
 * Names a hold: `pc_…`.
 */
export type PendingId = string;
/**
 * Names a tab: `t_…`.
 */
export type TabId = string;
/**
 * How grave a console message is. Graver ones come first.
 */
export type Level = 'error' | 'warning' | 'info' | 'debug';
/**
 * What kind of thing a command does. Later classes are stricter, and the strictest that fits wins.
 */
export type Class =
  | 'read'
  | 'navigate'
  | 'interact'
  | 'submit'
  | 'download'
  | 'upload'
  | 'credential'
  | 'script'
  | 'local-network'
  | 'purchase-like'
  | 'escalated'
  | 'access'
  | 'extension'
  | 'config';
/**
 * What kind of failure this is.
 */
export type Code =
  | 'E_NOT_FOUND'
  | 'E_AMBIGUOUS'
  | 'E_STALE'
  | 'E_NOT_ACTIONABLE'
  | 'E_NO_EFFECT'
  | 'E_NAVIGATION'
  | 'E_TAB_CRASHED'
  | 'E_RUN_FAILED'
  | 'E_USAGE'
  | 'E_CONFIG'
  | 'E_LIMIT'
  | 'E_DAEMON_UNAVAILABLE'
  | 'E_BROWSER_UNAVAILABLE'
  | 'E_HARNESS_DRIFT'
  | 'E_VERSION_MISMATCH'
  | 'E_UNAUTHORIZED'
  | 'E_TIMEOUT'
  | 'E_CONFIRMATION_REQUIRED'
  | 'E_POLICY_DENIED'
  | 'E_RATE_LIMITED';
/**
 * Confirms one exact request, once: `ct_…`.
 */
export type ConfirmToken = string;
/**
 * How near a held purchase is to spending money.
 */
export type HoldKind = 'step' | 'order';
/**
 * Where a hold stands.
 */
export type HoldState = 'pending' | 'approved' | 'completed' | 'denied' | 'expired';
/**
 * The policy's answer.
 */
export type Decision = 'allow' | 'confirm' | 'deny';
/**
 * What to do with a JavaScript dialog.
 */
export type DialogAnswer = 'dismiss' | 'accept';
/**
 * Which way to scroll.
 */
export type Direction = 'up' | 'down' | 'top' | 'bottom' | 'left' | 'right';
/**
 * What came of a hold.
 */
export type Ending = 'done' | 'not_sent' | 'failed' | 'uncertain';
/**
 * The form of a reading's content.
 */
export type Format = 'md' | 'text' | 'json' | 'csv';
/**
 * One thing that a person does.
 */
export type InputEvent =
  | {
      /**
       * Across and down.
       *
       * @minItems 2
       * @maxItems 2
       */
      at: [number, number];
      type: 'move';
    }
  | {
      /**
       * Across and down.
       *
       * @minItems 2
       * @maxItems 2
       */
      at: [number, number];
      /**
       * 2 for the second press of a double click.
       */
      count: number;
      /**
       * The keys that are down.
       */
      modifiers?: Modifier[];
      type: 'press';
    }
  | {
      /**
       * Across and down.
       *
       * @minItems 2
       * @maxItems 2
       */
      at: [number, number];
      type: 'release';
    }
  | {
      /**
       * Across and down.
       *
       * @minItems 2
       * @maxItems 2
       */
      at: [number, number];
      type: 'touch';
    }
  | {
      /**
       * Across and down.
       *
       * @minItems 2
       * @maxItems 2
       */
      at: [number, number];
      /**
       * Pixels to the right and down.
       *
       * @minItems 2
       * @maxItems 2
       */
      by: [number, number];
      type: 'wheel';
    }
  | {
      /**
       * Such as `a`, `Enter` or `Control+z`.
       */
      key: string;
      type: 'key';
    }
  | {
      /**
       * All of it.
       */
      text: string;
      type: 'text';
    }
  | {
      /**
       * For a `prompt` or a picker.
       */
      text?: string;
      type: 'answer';
    }
  | {
      /**
       * The password.
       */
      password: string;
      type: 'credentials';
      /**
       * The user name.
       */
      user: string;
    }
  | {
      /**
       * Which option, from 0.
       */
      index: number;
      type: 'options';
    }
  | {
      /**
       * The files.
       */
      files: File[];
      type: 'files';
    }
  | {
      type: 'dismiss';
    }
  | {
      /**
       * Width and height.
       *
       * @minItems 2
       * @maxItems 2
       */
      size: [number, number];
      type: 'resize';
    };
/**
 * A key that is held down during a click.
 */
export type Modifier = 'Shift' | 'Control' | 'Alt' | 'Meta';
/**
 * What a browser would show outside the page, where no picture of the viewport has it.
 */
export type Prompt =
  | {
      kind: 'dialog';
      /**
       * The page's words.
       */
      message: string;
      /**
       * What a `prompt` is filled with at first.
       */
      text: string;
      /**
       * `alert`, `confirm`, `prompt` or `beforeunload`.
       */
      type: string;
    }
  | {
      kind: 'credentials';
      /**
       * Who asks.
       */
      site: string;
    }
  | {
      /**
       * Whether it takes several.
       */
      is_multiple: boolean;
      kind: 'files';
    }
  | {
      kind: 'options';
      /**
       * The select's name.
       */
      label: string;
      /**
       * Its options.
       */
      options: PromptOption[];
    }
  | {
      /**
       * Its value, and its least and greatest.
       *
       * @minItems 3
       * @maxItems 3
       */
      data: [string, string, string];
      kind: 'picker';
      /**
       * The field's name.
       */
      label: string;
      /**
       * The `type` of the input.
       */
      type: string;
    };
/**
 * Names a run of an extension's tool: `r_…`.
 */
export type RunId = string;
/**
 * Names a step of the trace: `tr_…`.
 */
export type TraceId = string;
/**
 * A kind of step that `trace` can be narrowed to.
 */
export type StepKind = 'holds' | 'failures' | 'settings';
/**
 * How far an envelope's text can be believed.
 */
export type Trust = 'untrusted_page_content';

export interface Api {}
/**
 * An extension as it presents itself. All but `source`, `trust` and `sha256` is its maker's claim.
 */
export interface About {
  /**
   * Its WebAssembly component, if it has one.
   */
  component?: Component | null;
  /**
   * The requests of API tools, the rules of a policy pack, or what one of jawb's own runners does.
   */
  does?: string[];
  grants: Grants;
  /**
   * Such as `com.example.notes`.
   */
  id: string;
  /**
   * Who made it.
   */
  publisher: string;
  /**
   * What it is for.
   */
  purpose: string;
  /**
   * The SHA-256 of its package, if it came in one.
   */
  sha256?: string | null;
  shape: Shape;
  /**
   * `built-in`, or the folder, file or address that it came from.
   */
  source: string;
  trust: Backing;
  /**
   * Such as `1.0.0`.
   */
  version: string;
  /**
   * Its maker's reasons for `browser_sessions`, `secrets` and `files`.
   */
  why?: {
    [k: string]: string;
  };
}
/**
 * An extension's WebAssembly component, and its quotas for one call. It is in `extensions/DIGEST` of the data directory.
 */
export interface Component {
  /**
   * Its file.
   */
  entry: string;
  /**
   * The time that it may compute for. Waiting for a page does not count.
   */
  max_cpu_seconds: number;
  /**
   * Its result, its files and its log together.
   */
  max_output_mb: number;
  /**
   * All of its memory.
   */
  memory_mb: number;
}
/**
 * All that a run of an extension may use.
 */
export interface Grants {
  /**
   * `write:FOLDER`, under the working directory.
   */
  files: string[];
  max_effect: Effect;
  /**
   * The length of one run.
   */
  max_run_seconds: number;
  /**
   * Commands in one run.
   */
  max_steps: number;
  /**
   * Where its tabs may go, such as `https://*.example.com` or `http://localhost:*`.
   */
  origins: string[];
  /**
   * The names of the secrets that it may fill.
   */
  secrets: string[];
  /**
   * `incognito`, or `profile:NAME`.
   */
  sessions: string[];
}
/**
 * One of axe-core's rules that the page breaks.
 */
export interface AccessibilityFault {
  /**
   * How many elements break it.
   */
  count: number;
  /**
   * A CSS selector for each of the first few.
   */
  elements: string[];
  /**
   * What the rule asks for.
   */
  help: string;
  /**
   * `critical`, `serious`, `moderate` or `minor`.
   */
  impact: string;
  /**
   * Such as `label`.
   */
  rule: string;
}
/**
 * An act that happened.
 */
export interface Acted {
  /**
   * How the act was confirmed, if it had to be.
   */
  confirmed_via?: ConfirmedVia | null;
  diff: Diff;
  /**
   * After `fill` with `fields`: each, as it was at the end.
   */
  fields?: Element[];
  /**
   * After `eval` or a tool call: what it gave, unless that was null or undefined.
   */
  returned?: {
    [k: string]: unknown;
  };
  /**
   * The tab's revision afterwards.
   */
  revision: number;
  tab: TabId;
  /**
   * The element that was acted on, read back afterwards if it is still there.
   */
  target?: Element | null;
  /**
   * The page's address afterwards.
   */
  url: string;
  /**
   * After `fill`, `type` and `select`: what the field now holds.
   */
  value?: string | null;
}
/**
 * What changed since the tab's last result.
 */
export interface Diff {
  /**
   * Elements that appeared or came into view.
   */
  added?: Element[];
  /**
   * Elements whose label, value or states changed, as they are now.
   */
  changed?: Element[];
  /**
   * Uncaught exceptions, `console.error` messages, and requests of the page that failed.
   */
  console_errors?: string[];
  /**
   * The last JavaScript dialog that the page opened.
   */
  dialog?: Dialog | null;
  /**
   * A download that the page started.
   */
  download?: Download | null;
  /**
   * The new page, when the tab went to one.
   */
  navigation?: Navigation | null;
  /**
   * Changes that did not fit.
   */
  omitted?: Omitted | null;
  /**
   * Tabs that the page opened.
   */
  opened_tabs?: TabInfo[];
  /**
   * Elements that are gone.
   */
  removed?: Element[];
  /**
   * Elements that have changed places, in their new order.
   */
  reordered?: Element[];
  /**
   * The new address, when it changed within the same document.
   */
  url?: string | null;
}
/**
 * One control, or one run of text.
 */
export interface Element {
  /**
   * The origin of the frame that it came from, unless that is the main frame.
   */
  frame?: string | null;
  /**
   * With `show_hidden`: why a person could not see it.
   */
  hidden?: string | null;
  /**
   * What to act on. It belongs to one thing and is never reused in its tab.
   */
  id?: number | null;
  /**
   * The name, or for role `text` the text.
   */
  label: string;
  /**
   * What an empty field shows, unless that is its label.
   */
  placeholder?: string | null;
  /**
   * An ARIA role, `clickable` for any other element that reacts to the pointer, or `text`.
   */
  role: string;
  /**
   * Such as `checked`, `disabled`, `expanded` or `12 options`.
   */
  states?: string[];
  /**
   * Where a link leads. It is given for a link without a name, and with `urls` for every link.
   */
  url?: string | null;
  /**
   * What a field holds. Passwords and card numbers are masked.
   */
  value?: string | null;
  /**
   * The name of the group or dialog that a control belongs to. Among an error's candidates: the words of its row
   * or card, which tell it from the others.
   */
  within?: string | null;
}
/**
 * An `alert`, `confirm`, `prompt` or `beforeunload` dialog.
 */
export interface Dialog {
  /**
   * Whether it was accepted or dismissed.
   */
  accepted: boolean;
  /**
   * Its text.
   */
  message: string;
  /**
   * Which of the four it was.
   */
  type: string;
  /**
   * Always true: the page wrote the message.
   */
  untrusted: boolean;
}
/**
 * A file that a page offered.
 */
export interface Download {
  id: DownloadId;
  /**
   * The name that the page suggests.
   */
  name: string;
  /**
   * In bytes, so far.
   */
  size: number;
  state: DownloadState;
  /**
   * Its media type, by its name.
   */
  type: string;
  /**
   * Where it comes from.
   */
  url: string;
}
/**
 * A page that a tab has arrived at.
 */
export interface Navigation {
  observation: Observation;
  /**
   * The HTTP status, or null when the page did not come from a server.
   */
  status?: number | null;
  /**
   * The page's title.
   */
  title: string;
  /**
   * The address, after redirects.
   */
  url: string;
}
/**
 * A page as the agent sees it.
 */
export interface Observation {
  /**
   * In reading order, but an open dialog comes first.
   */
  elements: Element[];
  /**
   * Text that a person could not read.
   */
  hidden: {
    [k: string]: number;
  };
  /**
   * What did not fit, or null when this is everything.
   */
  omitted?: Omitted | null;
  /**
   * Rises each time that the tab is seen to have changed.
   */
  revision: number;
  tab: TabId;
  /**
   * The page's title.
   */
  title: string;
  /**
   * The page's address.
   */
  url: string;
}
/**
 * What a result leaves out to stay in its budget.
 */
export interface Omitted {
  /**
   * Elements that were looked at and left out or cut short. More may lie further from the viewport.
   */
  elements?: number;
  /**
   * How much is left, and how to get it.
   */
  hint?: string;
  /**
   * The `hint` with its commands and flags as data, if it names any.
   */
  hint_parts?: HintPart[];
  /**
   * How many pages the list has, when it is paged.
   */
  pages?: number | null;
  /**
   * How far the page goes on above the viewport.
   */
  screens_above?: number;
  /**
   * How far the page goes on below the viewport.
   */
  screens_below?: number;
}
/**
 * An open tab.
 */
export interface TabInfo {
  /**
   * Whether its process has died.
   */
  crashed?: boolean;
  /**
   * Whether this is the calling agent's current tab.
   */
  current?: boolean;
  /**
   * Whether it is in an in-memory session, named or not.
   */
  incognito?: boolean;
  /**
   * The tab whose page opened this one.
   */
  opener?: TabId | null;
  /**
   * Its profile, unless it is incognito.
   */
  profile?: string | null;
  /**
   * The name of its in-memory session.
   */
  session?: string | null;
  tab: TabId;
  /**
   * The page's title.
   */
  title: string;
  /**
   * The page's address.
   */
  url: string;
}
/**
 * A header that a tab sends to one origin.
 */
export interface AddedHeader {
  /**
   * In lower case.
   */
  name: string;
  /**
   * Where it goes.
   */
  origin: string;
}
/**
 * What an API answered, with a status of success.
 */
export interface ApiReply {
  /**
   * Its JSON, or else its text, without the secrets.
   */
  body: {
    [k: string]: unknown;
  };
  /**
   * The HTTP status.
   */
  status: number;
  /**
   * The tool's full name.
   */
  tool: string;
  /**
   * Whether it went on past 1 MB. It is text then.
   */
  truncated: boolean;
}
/**
 * The body of `POST /v1/confirmations/{pending}/approve`.
 */
export interface Approval {
  /**
   * From the desktop app: the paired device on which the person answered.
   */
  device?: string | null;
  /**
   * The digest of the record that the person was shown.
   */
  digest: string;
  /**
   * For a `step`: let this tab's further steps on this site pass for 10 minutes too.
   */
  steps?: boolean;
}
/**
 * What an audit has found.
 */
export interface AuditReport {
  /**
   * What axe-core has found in the main frame, worst first. It is null if axe-core has not run.
   */
  accessibility?: AccessibilityFault[] | null;
  /**
   * Errors in the console.
   */
  console_errors: Message[];
  /**
   * Requests that failed, or have a status of 400 or more.
   */
  failed_requests: Exchange[];
  /**
   * How many requests, errors and faults are left out for lack of room.
   */
  omitted: number;
  /**
   * Present if the page is wider than its viewport.
   */
  overflow?: Overflow | null;
  tab: TabId;
  timings: Timings;
  /**
   * The page's address.
   */
  url: string;
}
/**
 * One console message.
 */
export interface Message {
  /**
   * How many times in a row it was logged.
   */
  count: number;
  level: Level;
  /**
   * The script and line that it came from.
   */
  source?: string | null;
  /**
   * Its text.
   */
  text: string;
}
/**
 * One request, and what became of it.
 */
export interface Exchange {
  /**
   * How long it took, once it has ended.
   */
  duration_ms?: number | null;
  /**
   * Why it failed.
   */
  error?: string | null;
  /**
   * Its number in the tab.
   */
  id?: number;
  /**
   * Its method.
   */
  method?: string;
  /**
   * With `id`: what was sent.
   */
  request?: Payload | null;
  /**
   * With `id`: what came back.
   */
  response?: Payload | null;
  /**
   * The HTTP status, once there is one.
   */
  status?: number | null;
  /**
   * Such as `document`, `fetch`, `script` or `image`.
   */
  type?: string;
  /**
   * Its address.
   */
  url?: string;
}
/**
 * One direction of an exchange.
 */
export interface Payload {
  /**
   * The start of the body, unless it is binary or the browser no longer has it.
   */
  body?: string | null;
  /**
   * Their names are in lower case. Cookies are never among them.
   */
  headers: {
    [k: string]: string;
  };
}
/**
 * A page that is wider than its viewport.
 */
export interface Overflow {
  /**
   * The outermost elements that stick out, widest first.
   */
  elements: string[];
  /**
   * In pixels.
   */
  page_width: number;
  /**
   * In pixels.
   */
  viewport_width: number;
}
/**
 * How the page loaded in this tab. A time is in milliseconds from the start of its navigation, or null if it has not come.
 */
export interface Timings {
  /**
   * Cumulative Layout Shift.
   */
  cls: number;
  /**
   * The end of `DOMContentLoaded`.
   */
  dom_content_loaded_ms?: number | null;
  /**
   * First Contentful Paint.
   */
  fcp_ms?: number | null;
  /**
   * The slowest interaction so far. Apart from the first, Chromium keeps only those of 104 ms or more.
   */
  inp_ms?: number | null;
  /**
   * Largest Contentful Paint.
   */
  lcp_ms?: number | null;
  /**
   * The end of `load`.
   */
  load_ms?: number | null;
  /**
   * The first byte of the document.
   */
  ttfb_ms?: number | null;
}
/**
 * The browser behind the daemon.
 */
export interface Bridge {
  /**
   * Chromium's executable.
   */
  path?: string | null;
  /**
   * Chromium's process, while it runs.
   */
  pid?: number | null;
  /**
   * `running`, `stopped` (it starts with the next tab) or `missing`.
   */
  state: string;
  /**
   * Chromium's version, while it runs.
   */
  version?: string | null;
}
/**
 * The daemon has been told.
 */
export interface Canceled {}
/**
 * One setting in a [`Summary`].
 */
export interface Change {
  /**
   * What is in force.
   */
  from: string;
  /**
   * Its name.
   */
  key: string;
  /**
   * What is asked for.
   */
  to: string;
}
/**
 * What `doctor` found.
 */
export interface Checkup {
  /**
   * In the order tried.
   */
  checks: Finding[];
}
/**
 * One thing that `doctor` found to work.
 */
export interface Finding {
  /**
   * What was found.
   */
  detail: string;
  /**
   * What would make it better.
   */
  fix?: string | null;
  /**
   * What was tried.
   */
  name: string;
}
/**
 * How to download from an address that the rules allow.
 */
export interface Clearance {
  /**
   * Those of `tls.trust` that count for it, as DER in base64.
   */
  certificates: string[];
  /**
   * Whether it is on this machine.
   */
  loopback: boolean;
}
/**
 * How much was forgotten.
 */
export interface Cleared {
  /**
   * The number of steps.
   */
  cleared: number;
}
/**
 * The tabs that were closed.
 */
export interface Closed {
  /**
   * Their ids.
   */
  closed: TabId[];
  /**
   * The agent's current tab now.
   */
  current?: TabId | null;
}
/**
 * Every setting.
 */
export interface Configuration {
  /**
   * The rules that policy packs add to the settings.
   */
  pack_rules?: PackRule[];
  /**
   * Where `config.toml` is.
   */
  path: string;
  /**
   * The settings.
   */
  settings: Setting[];
}
/**
 * One rule of a policy pack that is in force.
 */
export interface PackRule {
  /**
   * The list that it is in: `always_confirm`, `deny_hosts`, `purchase_phrases` or `order_calls`.
   */
  list: string;
  /**
   * The rule.
   */
  rule: string;
}
/**
 * One setting.
 */
export interface Setting {
  /**
   * What the file says. It differs while no person has agreed to it.
   */
  configured: {
    [k: string]: unknown;
  };
  /**
   * Whether what is in force is what jawb has without any file.
   */
  is_default?: boolean;
  /**
   * Its name.
   */
  key: string;
  /**
   * What is in force.
   */
  value: {
    [k: string]: unknown;
  };
}
/**
 * A hold, in any state.
 */
export interface Confirmation {
  /**
   * The command that is held, or null where no page is involved.
   */
  action?: string | null;
  /**
   * The agent or key that asks: an agent's name is its own claim.
   */
  agent?: string | null;
  /**
   * Who answered it: `terminal`, `prompt`, or the name of a paired device.
   */
  answered_by?: string | null;
  class: Class;
  /**
   * How it was approved.
   */
  confirmed_via?: ConfirmedVia | null;
  /**
   * Milliseconds since 1970.
   */
  created_ms: number;
  /**
   * Binds an approval to exactly this.
   */
  digest: string;
  /**
   * The time left to answer.
   */
  expires_in_ms: number;
  /**
   * For a purchase: the order, or a step.
   */
  kind?: HoldKind | null;
  pending: PendingId;
  /**
   * The profile that it is in, if any.
   */
  profile?: string | null;
  /**
   * Why it was denied or expired.
   */
  reason?: string | null;
  /**
   * The host of its page. Unlike the summary, this is never masked.
   */
  site?: string | null;
  state: HoldState;
  summary: Summary;
  /**
   * Its tab, or null where no page is involved.
   */
  tab?: TabId | null;
}
/**
 * What would happen, for the one who is asked. Its text comes from the page.
 */
export interface Summary {
  /**
   * For class `access`: what would be handed over.
   */
  access?: string | null;
  /**
   * The command.
   */
  action: string;
  /**
   * The order's total as the page shows it. Null when the page does not make it clear.
   */
  amount?: string | null;
  /**
   * Where no page is involved: the program that asks, by its own claim, or `config.toml`.
   */
  asked_by?: string | null;
  /**
   * For class `config`: what would be weakened.
   */
  changes?: Change[];
  /**
   * For a purchase: which page put the tab in a checkout, and how that ends.
   */
  checkout?: string | null;
  /**
   * The origin that the form would be sent to, unless that is the page's own.
   */
  destination?: string | null;
  /**
   * When accepting a dialog is held: its text.
   */
  dialog?: string | null;
  /**
   * For class `extension`: what would be installed.
   */
  extension?: Consent | null;
  /**
   * The visible fields of the form that it sends, with secrets masked.
   */
  form: FormField[];
  /**
   * The origin of the frame that the control is in, unless that is the page itself.
   */
  frame?: string | null;
  /**
   * The text, the options, the key or the script that the command would give the page. A secret is masked.
   */
  input?: string | null;
  /**
   * Whether the tab has mocks, so that what is shown may not be the site's.
   */
  mocked?: boolean;
  /**
   * For an order: says so if the same site and amount were approved in the last 10 minutes.
   */
  repeats?: string | null;
  /**
   * When a request is held, and not the act before it: its method and address. Of the query, only what
   * says where the request goes is kept.
   */
  request?: string | null;
  /**
   * The always-confirm rule that holds it.
   */
  rule?: string | null;
  /**
   * The control that it sets off.
   */
  target?: SummaryTarget | null;
  /**
   * The page's address.
   */
  url?: string | null;
}
/**
 * What a person is asked to install.
 */
export interface Consent {
  /**
   * Its WebAssembly component, if it has one.
   */
  component?: Component | null;
  /**
   * The requests of API tools, the rules of a policy pack, or what one of jawb's own runners does.
   */
  does?: string[];
  grants: Grants;
  /**
   * Such as `com.example.notes`.
   */
  id: string;
  /**
   * Who made it.
   */
  publisher: string;
  /**
   * What it is for.
   */
  purpose: string;
  /**
   * All of it as a person is shown it: headings, and their texts.
   */
  rows: [string, string][];
  /**
   * The SHA-256 of its package, if it came in one.
   */
  sha256?: string | null;
  shape: Shape;
  /**
   * `built-in`, or the folder, file or address that it came from.
   */
  source: string;
  trust: Backing;
  /**
   * Such as `1.0.0`.
   */
  version: string;
  /**
   * Its maker's reasons for `browser_sessions`, `secrets` and `files`.
   */
  why?: {
    [k: string]: string;
  };
  /**
   * What it asks for beyond the version that is installed, if one is.
   */
  wider: string[];
}
/**
 * One field in a [`Summary`].
 */
export interface FormField {
  /**
   * Its label, or else its name.
   */
  name: string;
  /**
   * Its value.
   */
  value: string;
}
/**
 * The control in a [`Summary`].
 */
export interface SummaryTarget {
  /**
   * Its id in the tab.
   */
  id?: number | null;
  /**
   * Its label.
   */
  label: string;
  /**
   * Its role.
   */
  role: string;
}
/**
 * The answer of `GET /v1/confirmations`.
 */
export interface Confirmations {
  /**
   * The pending holds, oldest first.
   */
  confirmations: Confirmation[];
}
/**
 * A cookie, with the field names of Playwright's storage state.
 */
export interface Cookie {
  /**
   * For a partitioned cookie, whether it was set in another site's frame.
   */
  _crHasCrossSiteAncestor?: boolean | null;
  /**
   * Its host. With a dot before it, that host's subdomains too.
   */
  domain: string;
  /**
   * Seconds since 1970, or -1 for a session cookie.
   */
  expires?: number;
  /**
   * Whether scripts cannot read it.
   */
  httpOnly?: boolean;
  /**
   * Its name.
   */
  name: string;
  /**
   * For a partitioned cookie, the top-level site.
   */
  partitionKey?: string | null;
  /**
   * Its path.
   */
  path?: string;
  /**
   * `Strict`, `Lax` or `None`, if the site said.
   */
  sameSite?: string | null;
  /**
   * Whether it needs HTTPS.
   */
  secure?: boolean;
  /**
   * Its value.
   */
  value: string;
}
/**
 * A profile's cookies.
 */
export interface Cookies {
  /**
   * By host and name.
   */
  cookies: Cookie[];
  /**
   * The profile.
   */
  profile: string;
}
/**
 * A key that has just been made.
 */
export interface CreatedKey {
  info: KeyInfo;
  /**
   * The key. It is not stored, and is never shown again.
   */
  key: string;
}
/**
 * A key, without its value.
 */
export interface KeyInfo {
  /**
   * When it was made, in milliseconds since 1970.
   */
  created_ms: number;
  /**
   * The start of its hash, as the trace has it.
   */
  id: string;
  /**
   * The installations from which a person has let it be used.
   */
  installations: string[];
  terms: KeyCreate;
}
/**
 * Makes a key. That is held for a person, and `await_confirm` then gives the key, once.
 */
export interface KeyCreate {
  /**
   * Each write is held for a person.
   */
  confirm_all?: boolean;
  /**
   * For how long it works. Without it, it works until it is revoked.
   */
  expires_in_s?: number | null;
  /**
   * Its steps in the trace are whole.
   */
  full_trace?: boolean;
  /**
   * Up to 64 letters, digits, `-` and `_`.
   */
  name?: string;
  /**
   * Where its tabs may go. Without any, they may go anywhere.
   */
  origins?: string[];
  /**
   * `read`, `act`, `submit`, each with those before it, and `tool:PATTERN`.
   */
  scopes?: string[];
  /**
   * Within its scopes, nothing needs a confirm.
   */
  unattended?: boolean;
  /**
   * The profile of its tabs. Without one, they are incognito.
   */
  use_profile?: string | null;
  /**
   * To each host or tool. The default is 10.
   */
  writes_per_minute?: number | null;
}
/**
 * The evidence for an error. Only the fields that apply are present.
 */
export interface Details {
  /**
   * The elements that matched, or came near.
   */
  candidates?: Element[];
  /**
   * The class that the policy gave the act.
   */
  class?: Class | null;
  /**
   * Repeat the command with this to confirm it. A hold never has one.
   */
  confirm_token?: ConfirmToken | null;
  /**
   * What lies over the target.
   */
  cover?: string | null;
  /**
   * The error's `hint` with its commands and flags as data, if it names any.
   */
  hint_parts?: HintPart[];
  /**
   * Whether a held purchase is the order or a step towards it.
   */
  kind?: HoldKind | null;
  /**
   * The options that the control has.
   */
  options?: string[];
  /**
   * The hold that waits, or waited, for a person.
   */
  pending?: PendingId | null;
  /**
   * A finer cause than the code, in `snake_case`.
   */
  reason?: string | null;
  /**
   * After `E_RATE_LIMITED`: in how many seconds to try again.
   */
  retry_after_s?: number | null;
  /**
   * The HTTP status with which an API answered.
   */
  status?: number | null;
  /**
   * In a batch, or a `fill` of several fields: which one failed, from 1. Those before it were done.
   */
  step?: number | null;
  /**
   * In a batch: the envelopes of the steps that ran.
   */
  steps?: unknown[];
  /**
   * What would happen.
   */
  summary?: Summary | null;
}
/**
 * The downloads that are kept.
 */
export interface DownloadList {
  /**
   * Oldest first.
   */
  downloads: Download[];
}
/**
 * A tab's device, after a change.
 */
export interface Emulated {
  /**
   * `light` or `dark`.
   */
  color_scheme?: string | null;
  diff?: Diff;
  /**
   * Its latitude and longitude.
   *
   * @minItems 2
   * @maxItems 2
   */
  geolocation?: [number, number] | null;
  /**
   * The headers that it adds. Their values are never given.
   */
  headers?: AddedHeader[];
  /**
   * The viewport's, in pixels.
   */
  height?: number;
  /**
   * Its language.
   */
  locale?: string | null;
  /**
   * Whether it is a phone, with touch.
   */
  mobile?: boolean;
  /**
   * Whether its network is cut.
   */
  offline?: boolean;
  /**
   * The permissions that it has set.
   */
  permissions?: Permission[];
  /**
   * `reduce` or `no-preference`.
   */
  reduced_motion?: string | null;
  tab: TabId;
  /**
   * The kilobits a second and the milliseconds of latency of its network.
   *
   * @minItems 2
   * @maxItems 2
   */
  throttle?: [number, number] | null;
  /**
   * Its time zone.
   */
  timezone?: string | null;
  /**
   * What it calls its browser.
   */
  user_agent?: string | null;
  /**
   * The viewport's, in pixels.
   */
  width?: number;
}
/**
 * A permission of one origin. It holds in every tab of the session.
 */
export interface Permission {
  /**
   * Whether it is granted. Otherwise it is denied.
   */
  granted: boolean;
  /**
   * Such as `notifications`.
   */
  name: string;
  /**
   * Whose it is.
   */
  origin: string;
}
/**
 * A failure, with its cause and the next step.
 */
export interface Error {
  code: Code;
  details?: Details;
  /**
   * What to run next.
   */
  hint: string;
  /**
   * The cause. Page text in it is quoted.
   */
  message: string;
}
/**
 * A profile's state.
 */
export interface Exported {
  /**
   * The text of a file in Playwright's storage-state JSON. The CLI writes it to `path` instead.
   */
  content?: string;
  /**
   * How many cookies.
   */
  cookies: number;
  /**
   * `exported`, `imported` or `cleared`.
   */
  done: string;
  /**
   * How many origins' storage.
   */
  origins: number;
  /**
   * Where the CLI has written it.
   */
  path?: string | null;
  /**
   * The profile.
   */
  profile: string;
}
/**
 * One extension.
 */
export interface Extension {
  /**
   * Its WebAssembly component, if it has one.
   */
  component?: Component | null;
  /**
   * `verified`, `asserted` or `machine`; or null if it is not installed.
   */
  consent?: string | null;
  /**
   * The SHA-256 of its files.
   */
  digest: string;
  /**
   * The requests of API tools, the rules of a policy pack, or what one of jawb's own runners does.
   */
  does?: string[];
  /**
   * Whether its tools can be called.
   */
  enabled: boolean;
  grants: Grants;
  /**
   * Such as `com.example.notes`.
   */
  id: string;
  /**
   * Who made it.
   */
  publisher: string;
  /**
   * What it is for.
   */
  purpose: string;
  /**
   * Why an index has revoked it, if one has. It cannot be enabled then.
   */
  revoked?: string | null;
  /**
   * How its code starts, if it has any.
   */
  runtime?: Runtime | null;
  /**
   * The SHA-256 of its package, if it came in one.
   */
  sha256?: string | null;
  shape: Shape;
  /**
   * `built-in`, or the folder, file or address that it came from.
   */
  source: string;
  /**
   * Its tools.
   */
  tools: ExtensionTool[];
  trust: Backing;
  /**
   * Such as `1.0.0`.
   */
  version: string;
  /**
   * Its maker's reasons for `browser_sessions`, `secrets` and `files`.
   */
  why?: {
    [k: string]: string;
  };
}
/**
 * How an extension's code starts. Its files are in `extensions/DIGEST` of the data directory.
 */
export interface Runtime {
  /**
   * The module that exports `activate`.
   */
  entry: string;
  /**
   * The cap on its heap.
   */
  memory_mb: number;
  /**
   * The versions of Node.js that it runs on.
   */
  node: string;
}
/**
 * One tool of an extension.
 */
export interface ExtensionTool {
  /**
   * What it says that it does.
   */
  description: string;
  effect: Effect;
  /**
   * The JSON Schema of its input.
   */
  input_schema: {
    [k: string]: unknown;
  };
  max_effect: Effect;
  /**
   * The extension's id, a dot, and its own name.
   */
  name: string;
  /**
   * `steps`, `exec`, `wasm`, `script`, `fields`, `http`, or one of jawb's own.
   */
  runner: string;
}
/**
 * The extensions.
 */
export interface Extensions {
  /**
   * The built-in ones that are not.
   */
  available: About[];
  /**
   * Those that are installed, by id.
   */
  extensions: Extension[];
  /**
   * The one that has just been removed.
   */
  removed?: string | null;
}
/**
 * One of the fields of a `fill`.
 */
export interface FieldValue {
  target: Target;
  /**
   * Its text, its option's label, or `true` or `false` for a box.
   */
  value: string;
}
/**
 * An element: an `id`, or exactly one of `text`, `role`, `css` and `at`.
 */
export interface Target {
  /**
   * Whatever lies at this place in the viewport, as pixels from its left and its top.
   *
   * @minItems 2
   * @maxItems 2
   */
  at?: [number, number] | null;
  /**
   * A CSS selector, tried in every frame and shadow root.
   */
  css?: string | null;
  /**
   * An id from an observation or a diff.
   */
  id?: number | null;
  /**
   * With `id`: fail unless the tab is still at this revision.
   */
  id_revision?: number | null;
  /**
   * Which of several matches, from 1.
   */
  nth?: number | null;
  /**
   * `ROLE` or `ROLE:NAME`.
   */
  role?: string | null;
  /**
   * A label or visible text. An exact match beats a partial one.
   */
  text?: string | null;
}
/**
 * A file to upload.
 */
export interface File {
  /**
   * Its bytes, in base64.
   */
  data: string;
  /**
   * If a whole folder is uploaded: the path from that folder to the file's own, such as `photos/2026`.
   */
  folder?: string | null;
  /**
   * Its name, without a folder.
   */
  name: string;
  /**
   * Its media type.
   */
  type?: string;
}
/**
 * A picture of a viewport.
 */
export interface Glimpse {
  /**
   * The JPEG, in base64.
   */
  data: string;
  /**
   * Left, top, width and height in its pixels, if the page could tell.
   *
   * @minItems 4
   * @maxItems 4
   */
  outline?: [number, number, number, number] | null;
}
/**
 * One grant.
 */
export interface Grant {
  /**
   * When it was made, in milliseconds since 1970.
   */
  created_ms: number;
  /**
   * The digest of the tool's extension. It does not count for any other version.
   */
  digest: string;
  /**
   * Its id.
   */
  id: string;
  terms: GrantCreate;
  /**
   * How many of its uses are spent.
   */
  used: number;
}
/**
 * Lets one key use one secret through one tool. That is held for a person.
 */
export interface GrantCreate {
  /**
   * The secret's name.
   */
  account: string;
  /**
   * For how long it counts.
   */
  expires_in_s: number;
  /**
   * The key's name.
   */
  key: string;
  /**
   * The tool's full name, or an ending of it that is unique.
   */
  tool: string;
  /**
   * How many calls it covers.
   */
  uses: number;
  /**
   * The time of day in which it counts, in UTC, such as `09:00-17:00`. Without it, all day.
   */
  window?: string | null;
}
/**
 * The grants.
 */
export interface GrantsGiven {
  /**
   * By key, oldest first.
   */
  grants: Grant[];
  /**
   * The one that has just been revoked.
   */
  revoked?: string | null;
}
/**
 * The answer of `GET /v1/health`.
 */
export interface Health {
  /**
   * The daemon's API level.
   */
  api_level: number;
  /**
   * With `?challenge=C`: the hex HMAC-SHA256 of `C`, keyed by `daemon.token`; or with `&key=ID`, by that key's hash.
   */
  proof?: string | null;
  /**
   * The daemon's version.
   */
  version: string;
}
/**
 * A page as it was when something on it was held.
 */
export interface HeldPage {
  /**
   * Its picture, with card numbers and secrets covered, if one could be taken.
   */
  picture?: Glimpse | null;
  /**
   * Its rows that have a price, such as the items and the total.
   */
  prices: string[];
}
/**
 * A hold, and what came of it.
 */
export interface HoldOutcome {
  /**
   * The result of its act.
   */
  acted?: Acted | null;
  /**
   * The command that is held, or null where no page is involved.
   */
  action?: string | null;
  /**
   * The agent or key that asks: an agent's name is its own claim.
   */
  agent?: string | null;
  /**
   * Who answered it: `terminal`, `prompt`, or the name of a paired device.
   */
  answered_by?: string | null;
  class: Class;
  /**
   * How it was approved.
   */
  confirmed_via?: ConfirmedVia | null;
  /**
   * Milliseconds since 1970.
   */
  created_ms: number;
  /**
   * Binds an approval to exactly this.
   */
  digest: string;
  /**
   * The time left to answer.
   */
  expires_in_ms: number;
  /**
   * For a purchase: the order, or a step.
   */
  kind?: HoldKind | null;
  /**
   * The page that its navigation arrived at.
   */
  opened?: Opened | null;
  pending: PendingId;
  /**
   * The profile that it is in, if any.
   */
  profile?: string | null;
  /**
   * Why it was denied or expired.
   */
  reason?: string | null;
  /**
   * What its API answered.
   */
  replied?: ApiReply | null;
  /**
   * The host of its page. Unlike the summary, this is never masked.
   */
  site?: string | null;
  state: HoldState;
  summary: Summary;
  /**
   * Its tab, or null where no page is involved.
   */
  tab?: TabId | null;
}
/**
 * A tab and the page that it has arrived at.
 */
export interface Opened {
  /**
   * A dialog that opened on the way.
   */
  dialog?: Dialog | null;
  observation: Observation;
  /**
   * The HTTP status, or null when the page did not come from a server.
   */
  status?: number | null;
  tab: TabId;
  /**
   * The page's title.
   */
  title: string;
  /**
   * The address, after redirects.
   */
  url: string;
}
/**
 * A picture of a page.
 */
export interface Image {
  /**
   * The PNG, in base64. The CLI gives `path` instead.
   */
  data?: string;
  /**
   * In pixels.
   */
  height: number;
  /**
   * The file that the CLI wrote.
   */
  path?: string | null;
  tab: TabId;
  /**
   * In pixels.
   */
  width: number;
}
/**
 * The tab has been given every event.
 */
export interface InputTaken {}
/**
 * What an element is, and how it is laid out.
 */
export interface Inspection {
  /**
   * Its attributes. They may hold text that no person sees.
   */
  attributes: {
    [k: string]: string;
  };
  /**
   * Its left, top, width and height, in the viewport of its frame.
   *
   * @minItems 4
   * @maxItems 4
   */
  box: [number, number, number, number];
  /**
   * What a click on its middle would land on instead.
   */
  covered_by?: string | null;
  element: Element;
  /**
   * Why a person cannot see it, such as `not_displayed`.
   */
  hidden?: string | null;
  /**
   * The element and the style that hide it, where one can be named.
   */
  hidden_by?: string | null;
  /**
   * How it does not fit the page, or its content does not fit it.
   */
  overflow: string[];
  /**
   * Its tag, id and classes, such as `button#save.primary`.
   */
  selector: string;
  /**
   * Computed styles.
   */
  styles: {
    [k: string]: string;
  };
  tab: TabId;
  /**
   * The width and the height of that viewport.
   *
   * @minItems 2
   * @maxItems 2
   */
  viewport: [number, number];
}
/**
 * The keys.
 */
export interface Keys {
  /**
   * Oldest first.
   */
  keys: KeyInfo[];
  /**
   * The one that has just been revoked.
   */
  revoked?: string | null;
}
/**
 * A tab as it is now.
 */
export interface LiveView {
  /**
   * A JPEG of the viewport in base64, if there is a newer one than `after`.
   */
  data?: string | null;
  /**
   * Whether the page's script keeps it from drawing and from taking input.
   */
  is_frozen: boolean;
  /**
   * What the page or the browser asks the person.
   */
  prompt?: Prompt | null;
  /**
   * The `version` at which that prompt opened, which tells it from an earlier one with the same words.
   */
  prompt_version: number;
  /**
   * The viewport's width and height. A place in an event is in these pixels.
   *
   * @minItems 2
   * @maxItems 2
   */
  size: [number, number];
  /**
   * Rises with each picture and each prompt.
   */
  version: number;
}
/**
 * One option in a [`Prompt`].
 */
export interface PromptOption {
  /**
   * Whether it cannot be chosen.
   */
  is_disabled: boolean;
  /**
   * Whether it is chosen now.
   */
  is_selected: boolean;
  /**
   * Its words.
   */
  label: string;
}
/**
 * A page's media.
 */
export interface MediaList {
  /**
   * In reading order.
   */
  media: Medium[];
  /**
   * What is left out.
   */
  omitted?: Omitted | null;
}
/**
 * A picture, a sound or a film.
 */
export interface Medium {
  /**
   * Its own, in pixels, or 0 where that is not known.
   */
  height: number;
  /**
   * Its id, as in an observation.
   */
  id: number;
  /**
   * Its name.
   */
  label: string;
  /**
   * `image`, `audio` or `video`.
   */
  type: string;
  /**
   * The start of its address.
   */
  url: string;
  /**
   * Its own, in pixels, or 0 where that is not known.
   */
  width: number;
}
/**
 * A page's console.
 */
export interface Messages {
  /**
   * By level, and then oldest first.
   */
  messages: Message[];
  /**
   * What is left out.
   */
  omitted?: Omitted | null;
  tab: TabId;
}
/**
 * One mock.
 */
export interface Mock {
  /**
   * Whether it fails the request.
   */
  abort: boolean;
  /**
   * The size of its body.
   */
  body_bytes: number;
  /**
   * How long it waits.
   */
  delay_ms: number;
  /**
   * The addresses that it answers.
   */
  glob: string;
  /**
   * How many requests it has matched.
   */
  hits: number;
  /**
   * The status that it answers with, unless it aborts or only delays.
   */
  status?: number | null;
}
/**
 * A tab's mocks.
 */
export interface Mocks {
  /**
   * Oldest first. Of several that match a request, the newest answers.
   */
  mocks: Mock[];
  tab: TabId;
}
/**
 * One version of a listed extension.
 */
export interface Offer {
  /**
   * Where to read of it.
   */
  homepage?: string | null;
  /**
   * Its id.
   */
  id: string;
  /**
   * The GitHub accounts that own its listing.
   */
  owners: string[];
  /**
   * What it says that it is for.
   */
  purpose: string;
  /**
   * The SHA-256 of its package.
   */
  sha256: string;
  /**
   * Its shape.
   */
  shape: string;
  /**
   * Where its package is. In an index, that is relative to the index.
   */
  source: string;
  /**
   * Its version.
   */
  version: string;
}
/**
 * What the indexes have.
 */
export interface Offers {
  /**
   * By id, with the newest version first. None is revoked.
   */
  offers: Offer[];
}
/**
 * A `.tar.gz` of an extension.
 */
export interface PackageFile {
  /**
   * Its bytes, in base64.
   */
  data: string;
  /**
   * The SHA-256 that it must have.
   */
  sha256?: string | null;
  /**
   * The text of its `.minisig`.
   */
  signature?: string | null;
  /**
   * The file or the address that it came from. The daemon never opens it.
   */
  source: string;
}
/**
 * A printed page.
 */
export interface Printed {
  /**
   * The PDF, in base64. The CLI gives `path` instead.
   */
  data?: string;
  /**
   * The file that the CLI wrote.
   */
  path?: string | null;
  /**
   * In bytes.
   */
  size: number;
}
/**
 * One profile.
 */
export interface ProfileInfo {
  /**
   * Whether the caller's new tabs use it.
   */
  current: boolean;
  /**
   * Its name.
   */
  name: string;
  /**
   * How many of its tabs are open.
   */
  tabs: number;
}
/**
 * The profiles, as they are now.
 */
export interface Profiles {
  /**
   * The one that has just been deleted.
   */
  deleted?: string | null;
  /**
   * By name.
   */
  profiles: ProfileInfo[];
}
/**
 * One order that was held, and what came of it.
 */
export interface Purchase {
  /**
   * What was held, such as `click on button "Place order"`.
   */
  action: string;
  /**
   * The agent or key that asked. An agent's name is its own claim.
   */
  agent?: string | null;
  /**
   * The total as the page showed it, or null when the page did not make it clear.
   */
  amount?: string | null;
  /**
   * `waiting`, `approved`, `denied`, `expired` or `withdrawn`.
   */
  answer: string;
  /**
   * `terminal`, `prompt`, or the name of a paired device.
   */
  answered_by?: string | null;
  /**
   * What came of it, once it has ended. A record from before API level 43 has none.
   */
  ending?: Ending | null;
  /**
   * What came of it, in words.
   */
  outcome: string;
  pending: PendingId;
  /**
   * With `pending`: a JPEG of the page when it was held, in base64, with card numbers covered.
   */
  picture?: string | null;
  /**
   * The profile that it was in.
   */
  profile?: string | null;
  /**
   * The host of its page.
   */
  site?: string | null;
  /**
   * When it was held, in milliseconds since 1970.
   */
  time_ms: number;
}
/**
 * Orders that were held.
 */
export interface PurchaseList {
  /**
   * How many older ones are left out.
   */
  older: number;
  /**
   * Newest first.
   */
  purchases: Purchase[];
}
/**
 * A page's content.
 */
export interface Reading {
  /**
   * Whether this is only the page's article. `full` has what stands around it, such as its date and comments.
   */
  article?: boolean;
  /**
   * The content.
   */
  content: string;
  /**
   * A reader's output, unless a `page` or CSV was asked for.
   */
  data?: {
    [k: string]: unknown;
  };
  /**
   * Text that a person could not read.
   */
  hidden: {
    [k: string]: number;
  };
  /**
   * Which page of the output this is.
   */
  page: number;
  /**
   * How many pages the output has.
   */
  pages: number;
  /**
   * The reader that made `content`, which is then JSON or CSV.
   */
  reader?: string | null;
  /**
   * `js` when the page's scripts ran, or else `static`.
   */
  route: string;
  /**
   * The HTTP status.
   */
  status?: number | null;
  /**
   * The page's title.
   */
  title: string;
  /**
   * The page's address.
   */
  url: string;
}
/**
 * A video that has begun.
 */
export interface Recording {
  tab: TabId;
}
/**
 * A command's input, in a form that outlasts its page.
 */
export interface Replay {
  /**
   * Whether it accepted dialogs.
   */
  accepts?: boolean;
  /**
   * How far a drag moved.
   *
   * @minItems 2
   * @maxItems 2
   */
  by?: [number, number] | null;
  /**
   * The keys that a click held down.
   */
  modifiers?: Modifier[];
  /**
   * Its target, by name in place of an id.
   */
  target?: Target | null;
  /**
   * Where a drag ended, by name in place of an id.
   */
  to?: Target | null;
  /**
   * Its text, key, options, direction, size or condition.
   */
  values?: string[];
  /**
   * Whether those are left out, as secret or too long.
   */
  withheld?: boolean;
}
/**
 * A page's requests.
 */
export interface Requests {
  /**
   * What is left out.
   */
  omitted?: Omitted | null;
  /**
   * Failed ones, then documents and fetches, then the rest; each oldest first.
   */
  requests: Exchange[];
  tab: TabId;
}
/**
 * A run that has begun.
 */
export interface Run {
  extension: Extension;
  id: RunId;
  /**
   * Its input, with the schema's defaults.
   */
  input: {
    [k: string]: unknown;
  };
  /**
   * A workflow's steps, as its manifest has them.
   */
  steps: unknown[];
  tool: ExtensionTool;
}
/**
 * A download and its bytes.
 */
export interface SavedFile {
  /**
   * Its bytes, in base64. The CLI gives `path` instead.
   */
  data?: string;
  id: DownloadId;
  /**
   * The name that the page suggests.
   */
  name: string;
  /**
   * The file that the CLI wrote.
   */
  path?: string | null;
  /**
   * In bytes, so far.
   */
  size: number;
  state: DownloadState;
  /**
   * With the header `x-jawb-tickets`: `GET /v1/files/TICKET` gives the bytes to the same caller, once, within a minute.
   */
  ticket?: string | null;
  /**
   * Its media type, by its name.
   */
  type: string;
  /**
   * Where it comes from.
   */
  url: string;
}
/**
 * One secret, without its value.
 */
export interface SecretInfo {
  /**
   * Its name.
   */
  name: string;
  /**
   * Where it may be filled.
   */
  origins: string[];
}
/**
 * The secrets that were listed or set.
 */
export interface Secrets {
  /**
   * The one that has just been removed.
   */
  removed?: string | null;
  /**
   * By name.
   */
  secrets: SecretInfo[];
}
/**
 * The daemon's state.
 */
export interface StatusReport {
  /**
   * The API level.
   */
  api_level: number;
  /**
   * Whether a person has the desktop app open.
   */
  app_is_open?: boolean;
  /**
   * What an approval proves: `asserted` or `verified`.
   */
  approval_assurance: string;
  bridge: Bridge;
  /**
   * How many holds wait for a person.
   */
  held: number;
  /**
   * The daemon's process.
   */
  pid: number;
  /**
   * The profile that new tabs use.
   */
  profile: string;
  /**
   * How many tabs are open.
   */
  tabs: number;
  /**
   * Where it listens.
   */
  url: string;
  /**
   * Where the keys of saved state live: `keyfile`, `secret-service`, `keychain` or `credential-manager`.
   * With `none` nothing is saved, and `locked` is a store that cannot be opened.
   */
  vault_store: string;
  /**
   * The daemon's version.
   */
  version: string;
}
/**
 * One command, or the end of a hold. What was put into a password or card field is never in it.
 */
export interface Step {
  /**
   * The setting, the key or the extension that it was about.
   */
  about?: string | null;
  /**
   * What the agent called itself: an unverified claim.
   */
  agent?: string | null;
  /**
   * The amount of the purchase that it raised or ended.
   */
  amount?: string | null;
  /**
   * At the end of a hold: who answered it.
   */
  answered_by?: string | null;
  /**
   * With a run, `client-claim`: the daemon cannot tell which program sent the run's id.
   */
  attribution?: string | null;
  class: Class;
  /**
   * What the client called itself: an unverified claim.
   */
  client?: string | null;
  /**
   * The command.
   */
  command: string;
  /**
   * How it was confirmed.
   */
  confirmed_via?: ConfirmedVia | null;
  decision: Decision;
  /**
   * How long it took.
   */
  duration_ms: number;
  /**
   * At the end of a hold: what came of it.
   */
  ending?: Ending | null;
  /**
   * That run's extension.
   */
  extension?: string | null;
  id: TraceId;
  /**
   * The id of the scoped key that sent it.
   */
  key?: string | null;
  /**
   * `ok`, or the error's code.
   */
  outcome: string;
  /**
   * The hold that it raised, ended or waited for.
   */
  pending?: PendingId | null;
  /**
   * The profile that it used.
   */
  profile?: string | null;
  /**
   * The error's reason.
   */
  reason?: string | null;
  /**
   * What it takes to do it again: one entry, or one for each field of a `fill` and each repeat of a `press`.
   */
  replay?: Replay[];
  /**
   * The run that it is a step of.
   */
  run?: RunId | null;
  /**
   * Its tab.
   */
  tab?: TabId | null;
  /**
   * The element that it acted on.
   */
  target?: SummaryTarget | null;
  /**
   * When it began, in milliseconds since 1970.
   */
  time_ms: number;
  /**
   * The page that it opened or acted on.
   */
  url?: string | null;
}
/**
 * Part of the trace.
 */
export interface Steps {
  /**
   * Oldest first.
   */
  steps: Step[];
}
/**
 * The daemon that is stopping.
 */
export interface Stopping {
  /**
   * Its process, or null when none ran.
   */
  pid?: number | null;
}
/**
 * The open tabs.
 */
export interface TabList {
  /**
   * Oldest first.
   */
  tabs: TabInfo[];
}
/**
 * How much of a profile was exported, imported or cleared.
 */
export interface Tally {
  /**
   * How many cookies.
   */
  cookies: number;
  /**
   * `exported`, `imported` or `cleared`.
   */
  done: string;
  /**
   * How many origins' storage.
   */
  origins: number;
  /**
   * The profile.
   */
  profile: string;
}
/**
 * One tool. All but `source` and `origin` is its maker's claim.
 */
export interface Tool {
  /**
   * Whether it says that its effects are hard to undo. A call of it is held for a person.
   */
  consequential?: boolean;
  /**
   * What it says that it does.
   */
  description: string;
  /**
   * Whether invisible characters were stripped from its texts.
   */
  hidden_characters?: boolean;
  /**
   * The JSON Schema of its input, or null where that is left out.
   */
  input_schema: {
    [k: string]: unknown;
  };
  /**
   * What to call.
   */
  name: string;
  /**
   * The origin of the frame that offers it.
   */
  origin?: string | null;
  /**
   * Whether it claims to change nothing.
   */
  read_only: boolean;
  /**
   * `page`, or the id of its extension.
   */
  source: string;
}
/**
 * The tools that can be called.
 */
export interface ToolList {
  /**
   * What is left out.
   */
  omitted?: Omitted | null;
  /**
   * In the order in which they were offered.
   */
  tools: Tool[];
}
/**
 * The trusted keys.
 */
export interface Trusted {
  /**
   * Oldest first.
   */
  keys: TrustedKey[];
}
/**
 * One trusted key.
 */
export interface TrustedKey {
  /**
   * How long ago it was taken in.
   */
  age_s?: number | null;
  /**
   * Whether it was compiled in.
   */
  built_in: boolean;
  /**
   * Whether that has not yet expired.
   */
  current: boolean;
  /**
   * Where its index is.
   */
  index?: string | null;
  /**
   * The key.
   */
  key: string;
  /**
   * That of the latest index that was taken in.
   */
  serial?: number | null;
}
/**
 * A video of a tab.
 */
export interface Video {
  /**
   * The WebM file, in base64. The CLI gives `path` instead.
   */
  data?: string;
  /**
   * Its length. A pause in which the page stood still is shortened.
   */
  duration_ms: number;
  /**
   * In pixels.
   */
  height: number;
  /**
   * The file that the CLI wrote.
   */
  path?: string | null;
  tab: TabId;
  /**
   * In pixels.
   */
  width: number;
}
/**
 * The end of a wait.
 */
export interface Waited {
  diff: Diff;
  tab: TabId;
  /**
   * The page's address.
   */
  url: string;
  /**
   * How long it took.
   */
  waited_ms: number;
}
/**
 * Something that the caller should know, although the command went on.
 */
export interface Warning {
  /**
   * `W_…`. The set grows, so it is a string.
   */
  code: string;
  /**
   * The cause, and the next step where there is one.
   */
  message: string;
  /**
   * The `message` with its commands and flags as data, if it names any.
   */
  message_parts?: HintPart[];
}
/**
 */
export interface OpenFields {
  /**
   * Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
   */
  allow_local_network?: boolean;
  /**
   * `vault:NAME` of a secret that holds `USER:PASSWORD`, for HTTP Basic and Digest at that secret's origins.
   */
  auth?: string | null;
  /**
   * Set this colour scheme before the page loads.
   */
  color_scheme?: string | null;
  /**
   * The token from this exact request's `E_CONFIRMATION_REQUIRED`.
   */
  confirm_token?: ConfirmToken | null;
  /**
   * Use a fresh in-memory session, which ends with its last tab.
   */
  incognito?: boolean;
  /**
   * The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
   */
  profile?: string | null;
  /**
   * Use the in-memory session of this name, which tabs share.
   */
  session?: string | null;
  /**
   * The deadline. The default is 30,000.
   */
  timeout_ms?: number | null;
  /**
   * Set this viewport before the page loads.
   */
  viewport?: string | null;
  /**
   * Confirms in advance. It never satisfies a hold.
   */
  yes?: boolean;
}
/**
 */
export interface OpenFilesFields {
  /**
   * Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
   */
  allow_local_network?: boolean;
  /**
   * Let the page reach other origins. That needs a confirm.
   */
  allow_other_origins?: boolean;
  /**
   * The token from this exact request's `E_CONFIRMATION_REQUIRED`.
   */
  confirm_token?: ConfirmToken | null;
  /**
   * The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
   */
  profile?: string | null;
  /**
   * The deadline. The default is 30,000.
   */
  timeout_ms?: number | null;
  /**
   * Confirms in advance. It never satisfies a hold.
   */
  yes?: boolean;
}
/**
 */
export interface ObserveFields {
  /**
   * Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
   */
  allow_local_network?: boolean;
  /**
   * The token from this exact request's `E_CONFIRMATION_REQUIRED`.
   */
  confirm_token?: ConfirmToken | null;
  /**
   * Only what is inside the element with this id.
   */
  element?: number | null;
  /**
   * Only elements that contain this text, and their neighbours, from the whole page.
   */
  find?: string | null;
  /**
   * Everything, without a budget.
   */
  full?: boolean;
  /**
   * Only elements that have an id.
   */
  interactive_only?: boolean;
  /**
   * Changes nothing: an observed page always runs its scripts.
   */
  js?: boolean;
  /**
   * This 8 KB page of the whole list, from 1.
   */
  page?: number | null;
  /**
   * The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
   */
  profile?: string | null;
  /**
   * Keep what a person could not see, marked with the reason.
   */
  show_hidden?: boolean;
  /**
   * The deadline. The default is 30,000.
   */
  timeout_ms?: number | null;
  /**
   * Open this page first.
   */
  url?: string | null;
  /**
   * Give the address of every link.
   */
  urls?: boolean;
  /**
   * Confirms in advance. It never satisfies a hold.
   */
  yes?: boolean;
}
/**
 */
export interface ReadFields {
  /**
   * Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
   */
  allow_local_network?: boolean;
  /**
   * The token from this exact request's `E_CONFIRMATION_REQUIRED`.
   */
  confirm_token?: ConfirmToken | null;
  /**
   * Only what is inside the element with this id.
   */
  element?: number | null;
  format?: Format;
  /**
   * The whole page, with the site's navigation, header and footer.
   */
  full?: boolean;
  /**
   * With `url`: run the page's scripts, even if it has content without them.
   */
  js?: boolean;
  /**
   * Which page of the output, from 1.
   */
  page?: number | null;
  /**
   * The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
   */
  profile?: string | null;
  /**
   * Give data instead, from this reader: `tables`, `links` or an extension's. It is whole unless `page` is given.
   */
  reader?: string | null;
  /**
   * Keep what a person could not see, marked with the reason.
   */
  show_hidden?: boolean;
  /**
   * The deadline. The default is 30,000.
   */
  timeout_ms?: number | null;
  /**
   * Read this page, and leave no tab.
   */
  url?: string | null;
  /**
   * Confirms in advance. It never satisfies a hold.
   */
  yes?: boolean;
}
/**
 */
export interface ScreenshotFields {
  /**
   * Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
   */
  allow_local_network?: boolean;
  /**
   * Draw each control's id on it.
   */
  annotate?: boolean;
  /**
   * The token from this exact request's `E_CONFIRMATION_REQUIRED`.
   */
  confirm_token?: ConfirmToken | null;
  /**
   * The whole page.
   */
  full?: boolean;
  /**
   * The most pixels on a side. A larger picture is shrunk, to half size at most, and then cut off.
   */
  max_side?: number | null;
  /**
   * The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
   */
  profile?: string | null;
  /**
   * Only this element.
   */
  target?: Target | null;
  /**
   * The deadline. The default is 30,000.
   */
  timeout_ms?: number | null;
  /**
   * Confirms in advance. It never satisfies a hold.
   */
  yes?: boolean;
}
/**
 */
export interface PdfFields {
  /**
   * Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
   */
  allow_local_network?: boolean;
  /**
   * The token from this exact request's `E_CONFIRMATION_REQUIRED`.
   */
  confirm_token?: ConfirmToken | null;
  /**
   * The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
   */
  profile?: string | null;
  /**
   * The deadline. The default is 30,000.
   */
  timeout_ms?: number | null;
  /**
   * Confirms in advance. It never satisfies a hold.
   */
  yes?: boolean;
}
/**
 */
export interface WaitFields {
  /**
   * Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
   */
  allow_local_network?: boolean;
  /**
   * The token from this exact request's `E_CONFIRMATION_REQUIRED`.
   */
  confirm_token?: ConfirmToken | null;
  /**
   * The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
   */
  profile?: string | null;
  /**
   * For a bare `element` or `gone`: what to look for, by text, role or selector.
   */
  target?: Target | null;
  /**
   * The deadline. The default is 30,000.
   */
  timeout_ms?: number | null;
  /**
   * Confirms in advance. It never satisfies a hold.
   */
  yes?: boolean;
}
/**
 */
export interface ClickFields {
  /**
   * Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
   */
  allow_local_network?: boolean;
  /**
   * The token from this exact request's `E_CONFIRMATION_REQUIRED`.
   */
  confirm_token?: ConfirmToken | null;
  dialog?: DialogAnswer;
  /**
   * What to type into a prompt that is accepted.
   */
  dialog_text?: string | null;
  /**
   * The keys to hold down meanwhile.
   */
  modifiers?: Modifier[];
  /**
   * The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
   */
  profile?: string | null;
  /**
   * The deadline. The default is 30,000.
   */
  timeout_ms?: number | null;
  /**
   * Confirms in advance. It never satisfies a hold.
   */
  yes?: boolean;
}
/**
 */
export interface DblclickFields {
  /**
   * Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
   */
  allow_local_network?: boolean;
  /**
   * The token from this exact request's `E_CONFIRMATION_REQUIRED`.
   */
  confirm_token?: ConfirmToken | null;
  dialog?: DialogAnswer;
  /**
   * What to type into a prompt that is accepted.
   */
  dialog_text?: string | null;
  /**
   * The keys to hold down meanwhile.
   */
  modifiers?: Modifier[];
  /**
   * The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
   */
  profile?: string | null;
  /**
   * The deadline. The default is 30,000.
   */
  timeout_ms?: number | null;
  /**
   * Confirms in advance. It never satisfies a hold.
   */
  yes?: boolean;
}
/**
 */
export interface RightclickFields {
  /**
   * Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
   */
  allow_local_network?: boolean;
  /**
   * The token from this exact request's `E_CONFIRMATION_REQUIRED`.
   */
  confirm_token?: ConfirmToken | null;
  dialog?: DialogAnswer;
  /**
   * What to type into a prompt that is accepted.
   */
  dialog_text?: string | null;
  /**
   * The keys to hold down meanwhile.
   */
  modifiers?: Modifier[];
  /**
   * The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
   */
  profile?: string | null;
  /**
   * The deadline. The default is 30,000.
   */
  timeout_ms?: number | null;
  /**
   * Confirms in advance. It never satisfies a hold.
   */
  yes?: boolean;
}
/**
 */
export interface HoverFields {
  /**
   * Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
   */
  allow_local_network?: boolean;
  /**
   * The token from this exact request's `E_CONFIRMATION_REQUIRED`.
   */
  confirm_token?: ConfirmToken | null;
  dialog?: DialogAnswer;
  /**
   * What to type into a prompt that is accepted.
   */
  dialog_text?: string | null;
  /**
   * The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
   */
  profile?: string | null;
  /**
   * The deadline. The default is 30,000.
   */
  timeout_ms?: number | null;
  /**
   * Confirms in advance. It never satisfies a hold.
   */
  yes?: boolean;
}
/**
 */
export interface DragFields {
  /**
   * Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
   */
  allow_local_network?: boolean;
  /**
   * In place of `to`: how many pixels to move right and down. Negative numbers move left and up.
   *
   * @minItems 2
   * @maxItems 2
   */
  by?: [number, number] | null;
  /**
   * The token from this exact request's `E_CONFIRMATION_REQUIRED`.
   */
  confirm_token?: ConfirmToken | null;
  dialog?: DialogAnswer;
  /**
   * What to type into a prompt that is accepted.
   */
  dialog_text?: string | null;
  /**
   * The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
   */
  profile?: string | null;
  /**
   * The deadline. The default is 30,000.
   */
  timeout_ms?: number | null;
  to?: Target;
  /**
   * Confirms in advance. It never satisfies a hold.
   */
  yes?: boolean;
}
/**
 */
export interface FillFields {
  /**
   * Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
   */
  allow_local_network?: boolean;
  /**
   * The token from this exact request's `E_CONFIRMATION_REQUIRED`.
   */
  confirm_token?: ConfirmToken | null;
  dialog?: DialogAnswer;
  /**
   * What to type into a prompt that is accepted.
   */
  dialog_text?: string | null;
  /**
   * Fields, selects and boxes to set in order, in place of `target`.
   */
  fields?: FieldValue[];
  /**
   * The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
   */
  profile?: string | null;
  /**
   * `vault:NAME`, in place of `value`. The daemon fills that secret, if the field is on one of its origins.
   */
  secret_ref?: string | null;
  /**
   * The deadline. The default is 30,000.
   */
  timeout_ms?: number | null;
  /**
   * Confirms in advance. It never satisfies a hold.
   */
  yes?: boolean;
}
/**
 */
export interface TypeFields {
  /**
   * Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
   */
  allow_local_network?: boolean;
  /**
   * The token from this exact request's `E_CONFIRMATION_REQUIRED`.
   */
  confirm_token?: ConfirmToken | null;
  dialog?: DialogAnswer;
  /**
   * What to type into a prompt that is accepted.
   */
  dialog_text?: string | null;
  /**
   * The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
   */
  profile?: string | null;
  /**
   * The field. Without one, whatever has the focus.
   */
  target?: Target | null;
  /**
   * The deadline. The default is 30,000.
   */
  timeout_ms?: number | null;
  /**
   * Confirms in advance. It never satisfies a hold.
   */
  yes?: boolean;
}
/**
 */
export interface PasteFields {
  /**
   * Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
   */
  allow_local_network?: boolean;
  /**
   * The token from this exact request's `E_CONFIRMATION_REQUIRED`.
   */
  confirm_token?: ConfirmToken | null;
  dialog?: DialogAnswer;
  /**
   * What to type into a prompt that is accepted.
   */
  dialog_text?: string | null;
  /**
   * The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
   */
  profile?: string | null;
  /**
   * The field. Without one, whatever has the focus.
   */
  target?: Target | null;
  /**
   * The deadline. The default is 30,000.
   */
  timeout_ms?: number | null;
  /**
   * Confirms in advance. It never satisfies a hold.
   */
  yes?: boolean;
}
/**
 */
export interface PressFields {
  /**
   * Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
   */
  allow_local_network?: boolean;
  /**
   * The token from this exact request's `E_CONFIRMATION_REQUIRED`.
   */
  confirm_token?: ConfirmToken | null;
  dialog?: DialogAnswer;
  /**
   * What to type into a prompt that is accepted.
   */
  dialog_text?: string | null;
  /**
   * The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
   */
  profile?: string | null;
  /**
   * Focus this first.
   */
  target?: Target | null;
  /**
   * The deadline. The default is 30,000.
   */
  timeout_ms?: number | null;
  /**
   * How often to press it, from 1 to 100. Each press gets its own decision.
   */
  times?: number | null;
  /**
   * Confirms in advance. It never satisfies a hold.
   */
  yes?: boolean;
}
/**
 */
export interface SelectFields {
  /**
   * Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
   */
  allow_local_network?: boolean;
  /**
   * The token from this exact request's `E_CONFIRMATION_REQUIRED`.
   */
  confirm_token?: ConfirmToken | null;
  dialog?: DialogAnswer;
  /**
   * What to type into a prompt that is accepted.
   */
  dialog_text?: string | null;
  /**
   * The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
   */
  profile?: string | null;
  /**
   * The deadline. The default is 30,000.
   */
  timeout_ms?: number | null;
  /**
   * Confirms in advance. It never satisfies a hold.
   */
  yes?: boolean;
}
/**
 */
export interface CheckFields {
  /**
   * Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
   */
  allow_local_network?: boolean;
  /**
   * The token from this exact request's `E_CONFIRMATION_REQUIRED`.
   */
  confirm_token?: ConfirmToken | null;
  dialog?: DialogAnswer;
  /**
   * What to type into a prompt that is accepted.
   */
  dialog_text?: string | null;
  /**
   * The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
   */
  profile?: string | null;
  /**
   * The deadline. The default is 30,000.
   */
  timeout_ms?: number | null;
  /**
   * Confirms in advance. It never satisfies a hold.
   */
  yes?: boolean;
}
/**
 */
export interface UncheckFields {
  /**
   * Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
   */
  allow_local_network?: boolean;
  /**
   * The token from this exact request's `E_CONFIRMATION_REQUIRED`.
   */
  confirm_token?: ConfirmToken | null;
  dialog?: DialogAnswer;
  /**
   * What to type into a prompt that is accepted.
   */
  dialog_text?: string | null;
  /**
   * The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
   */
  profile?: string | null;
  /**
   * The deadline. The default is 30,000.
   */
  timeout_ms?: number | null;
  /**
   * Confirms in advance. It never satisfies a hold.
   */
  yes?: boolean;
}
/**
 */
export interface SubmitFields {
  /**
   * Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
   */
  allow_local_network?: boolean;
  /**
   * The token from this exact request's `E_CONFIRMATION_REQUIRED`.
   */
  confirm_token?: ConfirmToken | null;
  dialog?: DialogAnswer;
  /**
   * What to type into a prompt that is accepted.
   */
  dialog_text?: string | null;
  /**
   * The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
   */
  profile?: string | null;
  /**
   * The deadline. The default is 30,000.
   */
  timeout_ms?: number | null;
  /**
   * Confirms in advance. It never satisfies a hold.
   */
  yes?: boolean;
}
/**
 */
export interface ScrollFields {
  /**
   * Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
   */
  allow_local_network?: boolean;
  /**
   * The token from this exact request's `E_CONFIRMATION_REQUIRED`.
   */
  confirm_token?: ConfirmToken | null;
  dialog?: DialogAnswer;
  /**
   * What to type into a prompt that is accepted.
   */
  dialog_text?: string | null;
  /**
   * The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
   */
  profile?: string | null;
  /**
   * The scroller, or anything in it.
   */
  target?: Target | null;
  /**
   * The deadline. The default is 30,000.
   */
  timeout_ms?: number | null;
  /**
   * Confirms in advance. It never satisfies a hold.
   */
  yes?: boolean;
}
/**
 */
export interface UploadFields {
  /**
   * Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
   */
  allow_local_network?: boolean;
  /**
   * The token from this exact request's `E_CONFIRMATION_REQUIRED`.
   */
  confirm_token?: ConfirmToken | null;
  dialog?: DialogAnswer;
  /**
   * What to type into a prompt that is accepted.
   */
  dialog_text?: string | null;
  /**
   * The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
   */
  profile?: string | null;
  /**
   * The deadline. The default is 30,000.
   */
  timeout_ms?: number | null;
  /**
   * Confirms in advance. It never satisfies a hold.
   */
  yes?: boolean;
}
/**
 */
export interface DownloadFields {
  /**
   * Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
   */
  allow_local_network?: boolean;
  /**
   * The token from this exact request's `E_CONFIRMATION_REQUIRED`.
   */
  confirm_token?: ConfirmToken | null;
  /**
   * The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
   */
  profile?: string | null;
  /**
   * The deadline. The default is 30,000.
   */
  timeout_ms?: number | null;
  /**
   * Or else, what to fetch with the tab's cookies.
   */
  url?: string | null;
  /**
   * Confirms in advance. It never satisfies a hold.
   */
  yes?: boolean;
}
/**
 */
export interface EvalFields {
  /**
   * Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
   */
  allow_local_network?: boolean;
  /**
   * The token from this exact request's `E_CONFIRMATION_REQUIRED`.
   */
  confirm_token?: ConfirmToken | null;
  dialog?: DialogAnswer;
  /**
   * What to type into a prompt that is accepted.
   */
  dialog_text?: string | null;
  /**
   * The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
   */
  profile?: string | null;
  /**
   * The deadline. The default is 30,000.
   */
  timeout_ms?: number | null;
  /**
   * Confirms in advance. It never satisfies a hold.
   */
  yes?: boolean;
}
/**
 */
export interface BackFields {
  /**
   * Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
   */
  allow_local_network?: boolean;
  /**
   * The token from this exact request's `E_CONFIRMATION_REQUIRED`.
   */
  confirm_token?: ConfirmToken | null;
  /**
   * The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
   */
  profile?: string | null;
  /**
   * The deadline. The default is 30,000.
   */
  timeout_ms?: number | null;
  /**
   * Confirms in advance. It never satisfies a hold.
   */
  yes?: boolean;
}
/**
 */
export interface ForwardFields {
  /**
   * Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
   */
  allow_local_network?: boolean;
  /**
   * The token from this exact request's `E_CONFIRMATION_REQUIRED`.
   */
  confirm_token?: ConfirmToken | null;
  /**
   * The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
   */
  profile?: string | null;
  /**
   * The deadline. The default is 30,000.
   */
  timeout_ms?: number | null;
  /**
   * Confirms in advance. It never satisfies a hold.
   */
  yes?: boolean;
}
/**
 */
export interface ReloadFields {
  /**
   * Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
   */
  allow_local_network?: boolean;
  /**
   * The token from this exact request's `E_CONFIRMATION_REQUIRED`.
   */
  confirm_token?: ConfirmToken | null;
  /**
   * The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
   */
  profile?: string | null;
  /**
   * The deadline. The default is 30,000.
   */
  timeout_ms?: number | null;
  /**
   * Confirms in advance. It never satisfies a hold.
   */
  yes?: boolean;
}
/**
 */
export interface ViewportFields {
  /**
   * Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
   */
  allow_local_network?: boolean;
  /**
   * The token from this exact request's `E_CONFIRMATION_REQUIRED`.
   */
  confirm_token?: ConfirmToken | null;
  /**
   * The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
   */
  profile?: string | null;
  /**
   * The deadline. The default is 30,000.
   */
  timeout_ms?: number | null;
  /**
   * Confirms in advance. It never satisfies a hold.
   */
  yes?: boolean;
}
/**
 */
export interface EmulateFields {
  /**
   * Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
   */
  allow_local_network?: boolean;
  /**
   * `light` or `dark`.
   */
  color_scheme?: string | null;
  /**
   * The token from this exact request's `E_CONFIRMATION_REQUIRED`.
   */
  confirm_token?: ConfirmToken | null;
  /**
   * `LATITUDE,LONGITUDE`.
   */
  geolocation?: string | null;
  /**
   * `NAME: VALUE` for each header to send to the page's present origin. It needs a confirm. A value may end in
   * `vault:NAME`, and an empty value removes the header.
   */
  headers?: string[];
  /**
   * Such as `de-DE`.
   */
  locale?: string | null;
  /**
   * Whether the network is cut.
   */
  offline?: boolean | null;
  /**
   * `NAME` to grant each to the page's present origin, or `NAME=denied`, or `NAME=default`.
   */
  permissions?: string[];
  /**
   * The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
   */
  profile?: string | null;
  /**
   * `reduce` or `no-preference`.
   */
  reduced_motion?: string | null;
  /**
   * Undo all of these first.
   */
  reset?: boolean;
  /**
   * `slow-3g`, `slow-4g`, `4g`, or `KILOBITS_A_SECOND,LATENCY_MS`.
   */
  throttle?: string | null;
  /**
   * The deadline. The default is 30,000.
   */
  timeout_ms?: number | null;
  /**
   * Such as `Europe/Berlin`.
   */
  timezone?: string | null;
  /**
   * What the tab calls its browser.
   */
  user_agent?: string | null;
  /**
   * Confirms in advance. It never satisfies a hold.
   */
  yes?: boolean;
}
/**
 */
export interface ConsoleFields {
  /**
   * Those of the tab's earlier pages too.
   */
  all?: boolean;
  /**
   * Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
   */
  allow_local_network?: boolean;
  /**
   * Forget them afterwards.
   */
  clear?: boolean;
  /**
   * The token from this exact request's `E_CONFIRMATION_REQUIRED`.
   */
  confirm_token?: ConfirmToken | null;
  /**
   * Only those that hold this text.
   */
  filter?: string | null;
  /**
   * Only the latest this many.
   */
  last?: number | null;
  /**
   * Only messages at least this grave.
   */
  level?: Level | null;
  /**
   * The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
   */
  profile?: string | null;
  /**
   * The deadline. The default is 30,000.
   */
  timeout_ms?: number | null;
  /**
   * Confirms in advance. It never satisfies a hold.
   */
  yes?: boolean;
}
/**
 */
export interface NetworkFields {
  /**
   * Those of the tab's earlier pages too.
   */
  all?: boolean;
  /**
   * Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
   */
  allow_local_network?: boolean;
  /**
   * Forget them afterwards.
   */
  clear?: boolean;
  /**
   * The token from this exact request's `E_CONFIRMATION_REQUIRED`.
   */
  confirm_token?: ConfirmToken | null;
  /**
   * Only those that failed, or have a status of 400 or more.
   */
  failed?: boolean;
  /**
   * Only those whose method, address or status holds this text.
   */
  filter?: string | null;
  /**
   * Give this request, with its headers and bodies.
   */
  id?: number | null;
  /**
   * Only the latest this many.
   */
  last?: number | null;
  /**
   * The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
   */
  profile?: string | null;
  /**
   * The deadline. The default is 30,000.
   */
  timeout_ms?: number | null;
  /**
   * Only this type, such as `fetch`, `document`, `script` or `image`.
   */
  type?: string | null;
  /**
   * Confirms in advance. It never satisfies a hold.
   */
  yes?: boolean;
}
/**
 */
export interface InspectFields {
  /**
   * Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
   */
  allow_local_network?: boolean;
  /**
   * The token from this exact request's `E_CONFIRMATION_REQUIRED`.
   */
  confirm_token?: ConfirmToken | null;
  /**
   * The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
   */
  profile?: string | null;
  /**
   * These CSS properties, in place of those that usually matter.
   */
  styles?: string[];
  /**
   * The deadline. The default is 30,000.
   */
  timeout_ms?: number | null;
  /**
   * Confirms in advance. It never satisfies a hold.
   */
  yes?: boolean;
}
/**
 */
export interface AuditFields {
  /**
   * Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
   */
  allow_local_network?: boolean;
  /**
   * The token from this exact request's `E_CONFIRMATION_REQUIRED`.
   */
  confirm_token?: ConfirmToken | null;
  /**
   * The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
   */
  profile?: string | null;
  /**
   * The deadline. The default is 30,000.
   */
  timeout_ms?: number | null;
  /**
   * Confirms in advance. It never satisfies a hold.
   */
  yes?: boolean;
}
/**
 */
export interface MockAddFields {
  /**
   * Fail the request, as a lost connection does.
   */
  abort?: boolean;
  /**
   * Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
   */
  allow_local_network?: boolean;
  /**
   * The response's text.
   */
  body?: string | null;
  /**
   * The token from this exact request's `E_CONFIRMATION_REQUIRED`.
   */
  confirm_token?: ConfirmToken | null;
  /**
   * The response's media type. By default it is told from the address and the body.
   */
  content_type?: string | null;
  /**
   * Wait this long first. By itself, it delays the real request.
   */
  delay_ms?: number | null;
  /**
   * The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
   */
  profile?: string | null;
  /**
   * The HTTP status. With a body, it is 200 by default.
   */
  status?: number | null;
  /**
   * The deadline. The default is 30,000.
   */
  timeout_ms?: number | null;
  /**
   * Confirms in advance. It never satisfies a hold.
   */
  yes?: boolean;
}
/**
 */
export interface MockListFields {
  /**
   * Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
   */
  allow_local_network?: boolean;
  /**
   * The token from this exact request's `E_CONFIRMATION_REQUIRED`.
   */
  confirm_token?: ConfirmToken | null;
  /**
   * The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
   */
  profile?: string | null;
  /**
   * The deadline. The default is 30,000.
   */
  timeout_ms?: number | null;
  /**
   * Confirms in advance. It never satisfies a hold.
   */
  yes?: boolean;
}
/**
 */
export interface MockClearFields {
  /**
   * Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
   */
  allow_local_network?: boolean;
  /**
   * The token from this exact request's `E_CONFIRMATION_REQUIRED`.
   */
  confirm_token?: ConfirmToken | null;
  /**
   * The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
   */
  profile?: string | null;
  /**
   * The deadline. The default is 30,000.
   */
  timeout_ms?: number | null;
  /**
   * Confirms in advance. It never satisfies a hold.
   */
  yes?: boolean;
}
/**
 */
export interface RecordStartFields {
  /**
   * Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
   */
  allow_local_network?: boolean;
  /**
   * The token from this exact request's `E_CONFIRMATION_REQUIRED`.
   */
  confirm_token?: ConfirmToken | null;
  /**
   * The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
   */
  profile?: string | null;
  /**
   * The deadline. The default is 30,000.
   */
  timeout_ms?: number | null;
  /**
   * Confirms in advance. It never satisfies a hold.
   */
  yes?: boolean;
}
/**
 */
export interface RecordStopFields {
  /**
   * Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
   */
  allow_local_network?: boolean;
  /**
   * The token from this exact request's `E_CONFIRMATION_REQUIRED`.
   */
  confirm_token?: ConfirmToken | null;
  /**
   * The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
   */
  profile?: string | null;
  /**
   * The deadline. The default is 30,000.
   */
  timeout_ms?: number | null;
  /**
   * Confirms in advance. It never satisfies a hold.
   */
  yes?: boolean;
}
/**
 */
export interface HandoffFields {
  /**
   * Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
   */
  allow_local_network?: boolean;
  /**
   * The token from this exact request's `E_CONFIRMATION_REQUIRED`.
   */
  confirm_token?: ConfirmToken | null;
  /**
   * The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
   */
  profile?: string | null;
  /**
   * The deadline. The default is 30,000.
   */
  timeout_ms?: number | null;
  /**
   * Confirms in advance. It never satisfies a hold.
   */
  yes?: boolean;
}
/**
 */
export interface CloseFields {
  /**
   * Close every tab. A named agent closes only its own.
   */
  all?: boolean;
  /**
   * Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
   */
  allow_local_network?: boolean;
  /**
   * The token from this exact request's `E_CONFIRMATION_REQUIRED`.
   */
  confirm_token?: ConfirmToken | null;
  /**
   * The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
   */
  profile?: string | null;
  /**
   * The deadline. The default is 30,000.
   */
  timeout_ms?: number | null;
  /**
   * Confirms in advance. It never satisfies a hold.
   */
  yes?: boolean;
}
