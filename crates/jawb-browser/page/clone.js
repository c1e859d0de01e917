// Writes what IndexedDB can hold as JSON, and reads it back. The form is that of Playwright's storage state, with
// `blob`, `view` and `cryptoKey` added.

/** @type {Record<string, unknown>} */
const SPECIALS = { undefined: undefined, null: null, NaN: NaN, Infinity: Infinity, '-Infinity': -Infinity, '-0': -0 };
/** @type {Record<string, any>} */
const TYPED_ARRAYS = {
  i8: Int8Array,
  ui8: Uint8Array,
  ui8c: Uint8ClampedArray,
  i16: Int16Array,
  ui16: Uint16Array,
  i32: Int32Array,
  ui32: Uint32Array,
  f32: Float32Array,
  f64: Float64Array,
  bi64: BigInt64Array,
  bui64: BigUint64Array,
};

/** A value that cannot be written, such as a key that refuses to be exported. */
export class Unwritable extends Error {}

/** @param {ArrayBufferView} view */
const base64Of = ({ buffer, byteOffset, byteLength }) => new Uint8Array(buffer, byteOffset, byteLength).toBase64();

/**
 * Whether JSON holds `value` as it is.
 * @param {any} value
 * @returns {boolean}
 */
export function isPlain(value, seen = new Set()) {
  if (typeof value === 'number') return Number.isFinite(value) && !Object.is(value, -0);
  if (typeof value !== 'object') return typeof value === 'string' || typeof value === 'boolean';
  if (value === null) return true;
  if (seen.size === seen.add(value).size) return false;
  const parts = Array.isArray(value)
    ? [...value]
    : Object.getPrototypeOf(value) === Object.prototype && Object.values(value);
  return parts && parts.every((part) => isPlain(part, seen));
}

/**
 * @param {any} value
 * @param {Map<object, number>} seen The containers so far, numbered from 1.
 * @returns {Promise<unknown>}
 */
export async function encodeValue(value, seen = new Map()) {
  if (typeof value === 'bigint') return { bi: String(value) };
  if (value === null || typeof value !== 'object') {
    const special = Object.keys(SPECIALS).find((name) => Object.is(SPECIALS[name], value));
    return special ? { v: special } : value;
  }
  if (value instanceof Date) return { d: value.toJSON() ?? 'invalid' };
  if (value instanceof RegExp) return { r: { p: value.source, f: value.flags } };
  if (value instanceof Error) return { e: { n: value.name, m: value.message, s: value.stack } };
  if (value instanceof ArrayBuffer) return { ab: { b: new Uint8Array(value).toBase64() } };
  if (value instanceof DataView) return { view: base64Of(value) };
  const kind = Object.keys(TYPED_ARRAYS).find((name) => value instanceof TYPED_ARRAYS[name]);
  if (kind) return { ta: { b: base64Of(value), k: kind } };
  if (value instanceof Blob) {
    const { type, name, lastModified } = /** @type {File} */ (value);
    return { blob: { b: base64Of(await value.bytes()), type, name, lastModified } };
  }
  if (globalThis.CryptoKey && value instanceof CryptoKey && value.extractable) {
    const [jwk, algorithm] = [await crypto.subtle.exportKey('jwk', value), await encodeValue(value.algorithm)];
    return { cryptoKey: { jwk, algorithm, usages: value.usages } };
  }
  if (seen.has(value)) return { ref: seen.get(value) };
  seen.set(value, seen.size + 1);
  const [tag, parts] = partsOf(value);
  /** @type {unknown[]} */
  const written = [tag];
  for (const part of parts) written.push(typeof part === 'string' ? part : await encodeValue(part, seen));
  return written;
}

/** @param {object} container @returns {[string, Iterable<unknown>]} */
function partsOf(container) {
  if (Array.isArray(container)) return ['a', container];
  if (container instanceof Set) return ['s', container];
  if (container instanceof Map) return ['m', [...container].flat()];
  if (Object.getPrototypeOf(container) === Object.prototype) return ['o', Object.entries(container).flat()];
  throw new Unwritable(container.constructor.name);
}

/**
 * @param {any} written
 * @param {unknown[]} seen The containers so far, from index 1.
 * @returns {Promise<any>}
 */
export async function decodeValue(written, seen = [null]) {
  if (written === null || typeof written !== 'object') return written;
  if (Array.isArray(written)) return fillContainer(written[0], written.slice(1), seen, seen.length);
  // Older versions of Playwright wrote containers as objects, with their numbers.
  if ('a' in written) return fillContainer('a', written.a, seen, written.id);
  if ('o' in written)
    return fillContainer(
      'o',
      written.o.flatMap((/** @type {any} */ { k, v }) => [k, v]),
      seen,
      written.id,
    );
  if ('ref' in written) return seen[written.ref];
  if ('v' in written) return SPECIALS[written.v];
  if ('bi' in written) return BigInt(written.bi);
  if ('d' in written) return new Date(written.d);
  if ('r' in written) return new RegExp(written.r.p, written.r.f);
  if ('e' in written) return Object.assign(new Error(written.e.m), { name: written.e.n, stack: written.e.s });
  if ('ab' in written) return Uint8Array.fromBase64(written.ab.b).buffer;
  if ('view' in written) return new DataView(Uint8Array.fromBase64(written.view).buffer);
  if ('ta' in written) return new TYPED_ARRAYS[written.ta.k](Uint8Array.fromBase64(written.ta.b).buffer);
  if ('blob' in written) {
    const { b, name, ...options } = written.blob;
    const bytes = [Uint8Array.fromBase64(b)];
    return name === undefined ? new Blob(bytes, options) : new File(bytes, name, options);
  }
  if (!('cryptoKey' in written)) throw new Error('a value is in a form that jawb does not know');
  const { jwk, algorithm, usages } = written.cryptoKey;
  return crypto.subtle.importKey('jwk', jwk, await decodeValue(algorithm), true, usages);
}

/** @param {string} tag @param {unknown[]} written @param {unknown[]} seen @param {number} number */
async function fillContainer(tag, written, seen, number) {
  /** @type {any} */
  const container = tag === 'a' ? [] : tag === 's' ? new Set() : tag === 'm' ? new Map() : {};
  seen[number] = container;
  for (let i = 0; i < written.length; i++) {
    const part = await decodeValue(written[i], seen);
    if (tag === 'a') container.push(part);
    else if (tag === 's') container.add(part);
    else {
      const value = await decodeValue(written[++i], seen);
      if (tag === 'm') container.set(part, value);
      else Object.defineProperty(container, part, { value, enumerable: true, writable: true, configurable: true });
    }
  }
  return container;
}
