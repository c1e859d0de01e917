// What a command answers: a result, an error or a hold, and any warnings.

/** @import * as api from './api.js' */

/**
 * @template T
 * @typedef {{result?: T, error?: api.Error, warnings: api.Warning[]}} Envelope
 */

/** A command has failed. Programs branch on `code` and `reason`. */
export class JawbError extends Error {
  /**
   * @param {api.Error} error
   * @param {api.Warning[]} [warnings]
   */
  constructor({ code, message, hint, details = {} }, warnings = []) {
    super(`${code}: ${message}`);
    this.name = 'JawbError';
    this.code = code;
    this.reason = details.reason;
    this.hint = hint;
    this.details = details;
    this.warnings = warnings;
  }
}

/**
 * A command that has not run, because it waits for a person. Awaiting it is the same as awaiting `wait()`.
 * @template T
 */
export class Hold {
  #ask;
  /** @type {Promise<Reply<T>> | undefined} */
  #outcome;

  /**
   * @param {string} pending
   * @param {api.Details} details
   * @param {(pending: string) => Promise<Reply<T>>} ask
   */
  constructor(pending, details, ask) {
    /** What the person gives to `jawb confirm`. */
    this.pending = pending;
    /** What would happen. */
    this.summary = details.summary;
    this.details = details;
    this.#ask = ask;
  }

  /**
   * Waits until the hold has ended, and gives the command's answer. It rejects if it was denied or has expired.
   * @returns {Promise<Reply<T>>}
   */
  wait() {
    this.#outcome ??= this.#ask(this.pending);
    return this.#outcome;
  }

  /**
   * @template R
   * @param {(reply: Reply<T>) => R | PromiseLike<R>} onReply
   * @param {(error: unknown) => R | PromiseLike<R>} [onError]
   * @returns {Promise<R>}
   */
  then(onReply, onError) {
    return this.wait().then(onReply, onError);
  }
}

/**
 * The answer to a command that has run, or else has a `hold`.
 * @template T
 */
export class Reply {
  /**
   * Throws if the envelope tells of any failure but a hold.
   * @param {Envelope<T>} envelope
   * @param {(pending: string) => Promise<Reply<T>>} askForOutcome
   */
  constructor(envelope, askForOutcome) {
    const { error, warnings } = envelope;
    const details = error?.code === 'E_CONFIRMATION_REQUIRED' ? error.details : undefined;
    if (error && !details?.pending) throw new JawbError(error, warnings);
    this.envelope = envelope;
    /** What the caller should know besides. */
    this.warnings = warnings;
    /** @type {Hold<T> | undefined} */
    this.hold = details?.pending ? new Hold(details.pending, details, askForOutcome) : undefined;
  }

  /**
   * The command's result. If the command is held, this throws E_CONFIRMATION_REQUIRED.
   * @returns {T}
   */
  get result() {
    if (this.envelope.error) throw new JawbError(this.envelope.error, this.warnings);
    return /** @type {T} */ (this.envelope.result);
  }
}
