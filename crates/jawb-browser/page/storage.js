// Takes an origin's localStorage and IndexedDB out as JSON, and puts them back.

import { Unwritable, decodeValue, encodeValue, isPlain } from './clone.js';

const LOCAL_PART = 'localStorage';
const LARGEST_DATABASE = 16 << 20;
const RECORDS_AT_ONCE = 500;
const FOR_A_DATABASE_MS = 4000;
/** Two states of a database are compared in stretches of this many characters. */
const STRETCH = 16_384;
const RETRY_MS = 30_000;
/** When each database last proved too large or stuck, so that it does not slow every command. @type {Map<string, number>} */
const failedAt = new Map();

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** @param {string} text A sum that tells it from what it was before a change. */
function sumOf(text) {
  let [a, b] = [1, 2];
  for (let i = 0; i < text.length; i++) {
    a = Math.imul(a ^ text.charCodeAt(i), 0x9e3779b1);
    a ^= a >>> 15;
    b = Math.imul(b + a, 0x85ebca6b);
  }
  return [text.length, a, b].join();
}

/** @param {IDBObjectStore | IDBIndex} owner */
const pathOf = ({ keyPath }) =>
  Array.isArray(keyPath) ? { keyPathArray: keyPath } : { keyPath: keyPath ?? undefined };

/** @param {string} field @param {unknown} value */
const fieldFrom = async (field, value) =>
  isPlain(value) ? { [field]: value } : { [`${field}Encoded`]: await encodeValue(value) };

/** @param {IDBObjectStore} store */
function formOfStore(store) {
  const indexes = [...store.indexNames].map((name) => {
    const index = store.index(name);
    return { name, ...pathOf(index), multiEntry: index.multiEntry, unique: index.unique };
  });
  return { name: store.name, autoIncrement: store.autoIncrement, ...pathOf(store), indexes };
}

/** @param {IDBObjectStore} store Its form and its rows, which are all read within its transaction. */
async function readStore(store) {
  const form = formOfStore(store);
  /** @type {[IDBValidKey, unknown][]} */
  const rows = [];
  for (let /** @type {IDBKeyRange | null} */ rest = null; ;) {
    const [keys, values] = await Promise.all([
      resultOf(store.getAllKeys(rest, RECORDS_AT_ONCE)),
      resultOf(store.getAll(rest, RECORDS_AT_ONCE)),
    ]);
    keys.forEach((key, i) => rows.push([key, values[i]]));
    if (keys.length < RECORDS_AT_ONCE) return { form, rows, keyed: store.keyPath === null };
    rest = IDBKeyRange.lowerBound(keys.at(-1), true);
  }
}

/**
 * A store as JSON, or null if it is too large.
 * @param {Awaited<ReturnType<typeof readStore>>} store
 * @param {Set<string>} problems
 */
async function storeAsJson({ form, rows, keyed }, problems) {
  let length = 0;
  const records = [];
  for (const [key, value] of rows) {
    try {
      const json = JSON.stringify({
        ...(keyed && (await fieldFrom('key', key))),
        ...(await fieldFrom('value', value)),
      });
      records.push(json);
      length += json.length;
    } catch (error) {
      if (!(error instanceof Unwritable)) throw error;
      problems.add(`a record that holds a ${error.message} cannot be taken out of the browser`);
    }
    if (length > LARGEST_DATABASE) return null;
  }
  return `${JSON.stringify(form).slice(0, -1)},"records":[${records.join()}]}`;
}

/**
 * A database as it was given out.
 * @typedef {{json: string, sum: string, version: number, stores: Map<string, {json: string, sum: string, outline: string}>}} Dumped
 */

/** @type {Map<string, Dumped>} */
const lastDatabases = new Map();

/**
 * A database, or null if it is too large.
 * @param {string} name
 * @param {Dumped | undefined} saved It as it is saved, if that is known.
 * @param {(store: string) => boolean} hasChanged
 * @param {Set<string>} problems
 * @returns {Promise<Dumped | null>}
 */
async function dumpDatabase(name, saved, hasChanged, problems) {
  const opening = indexedDB.open(name);
  // One that has just been deleted must not be made again.
  opening.onupgradeneeded = () => opening.transaction?.abort();
  const database = await resultOf(opening);
  const { version } = database;
  const names = [...database.objectStoreNames];
  const transaction = names.length ? database.transaction(names) : null;
  // It closes once the transaction has ended, so the page's own upgrade is not kept waiting.
  database.close();
  /** @param {IDBObjectStore} store */
  const dumpStore = async (store) => {
    // A database that is deleted and made again has no write to show for it, but its stores are empty.
    const outline = JSON.stringify([formOfStore(store), await resultOf(store.count())]);
    const known = saved?.version === version && !hasChanged(store.name) ? saved.stores.get(store.name) : undefined;
    if (known?.outline === outline) return known;
    const json = await storeAsJson(await readStore(store), problems);
    return json ? { json, sum: sumOf(json), outline } : null;
  };
  const all = transaction ? names.map((store) => dumpStore(transaction.objectStore(store))) : [];
  const dumped = (await Promise.all(all)).filter((store) => store !== null);
  const json = `${JSON.stringify({ name, version }).slice(0, -1)},"stores":[${dumped.map((store) => store.json)}]}`;
  if (dumped.length < names.length || json.length > LARGEST_DATABASE) return null;
  const sum = sumOf([version, ...dumped.map((store) => store.sum)].join());
  return { json, sum, version, stores: new Map(dumped.map((store, place) => [names[place], store])) };
}

/**
 * `now`, without the stretches at its start and its end that it shares with `before`. Those are given in bytes of UTF-8.
 * @param {string} before
 * @param {string} now
 * @returns {[start: number, middle: string, end: number]}
 */
function withoutShared(before, now) {
  const room = Math.min(before.length, now.length);
  /** @param {(text: string, done: number) => string} stretchOf @param {number} most */
  const sharedLength = (stretchOf, most) => {
    let done = 0;
    while (done + STRETCH <= most && stretchOf(before, done) === stretchOf(now, done)) done += STRETCH;
    return done;
  };
  const shared = sharedLength((text, done) => text.slice(done, done + STRETCH), room);
  const sharedAtEnd = sharedLength((text, done) => text.slice(-done - STRETCH, text.length - done), room - shared);
  // Neither cut may fall between the halves of a character.
  const start = shared && shared - Number(/[\ud800-\udbff]/.test(now.charAt(shared - 1)));
  const end = now.length - sharedAtEnd + Number(/[\udc00-\udfff]/.test(now.charAt(now.length - sharedAtEnd)));
  const [head, tail] = [now.slice(0, start), now.slice(end)].map((text) => new TextEncoder().encode(text).length);
  return [head, now.slice(start, end), tail];
}

/** A sum of the cookies that this document's scripts can read. */
export const cookieSum = () => sumOf(document.cookie);

/** localStorage as it was last given out. @type {{sum: string, items: Map<string, {place: number, value: string | null, sum: string}>}} */
let lastLocal = { sum: 'none', items: new Map() };

/**
 * The sum and the items of localStorage, or null if it is as saved. An item is its JSON, or its place in what is saved.
 * @param {string} saved The sum of that.
 */
function dumpLocal(saved) {
  const [known, items] = [lastLocal.sum === saved ? lastLocal.items : new Map(), new Map()];
  // A key such as `length` or `key` is no own property.
  const keys = Array.from({ length: localStorage.length }, (_, i) => localStorage.key(i) ?? '').sort();
  const list = keys.map((name, place) => {
    const [value, old] = [localStorage.getItem(name), known.get(name)];
    const json = old?.value === value ? '' : JSON.stringify({ name, value });
    items.set(name, { place, value, sum: json ? sumOf(json) : old.sum });
    return json || old.place;
  });
  lastLocal = { sum: keys.length ? sumOf([...items.values()].map(({ sum }) => sum).join()) : 'none', items };
  return lastLocal.sum === saved ? null : [lastLocal.sum, list];
}

/**
 * The parts of this document's origin that have changed, or null if it is of another origin.
 * @param {string} wanted
 * @param {[database: string, store: string][]} names The stores that have been written to.
 * @param {boolean} looksAtAll Whether a database may have come or gone.
 * @param {Record<string, string>} sums Of the parts as they are saved.
 */
export async function dumpStorage(wanted, names, looksAtAll, sums) {
  if (origin !== wanted) return null;
  /** @type {[part: string, sum: string, text: ReturnType<typeof withoutShared> | null][]} */
  const changed = [];
  /** @type {Set<string>} */
  const problems = new Set();
  /** @param {string} part @param {Dumped | null} now @param {Dumped} [saved] */
  const note = (part, now, saved) => {
    const sum = now?.sum ?? 'none';
    if (sum !== (sums[part] ?? 'none')) changed.push([part, sum, now && withoutShared(saved?.json ?? '', now.json)]);
    if (now) lastDatabases.set(part, now);
    else lastDatabases.delete(part);
  };
  /** @param {string} database @param {string} [store] */
  const isNamed = (database, store) =>
    names.some((name) => name[0] === database.toWellFormed() && name[1] === (store?.toWellFormed() ?? name[1]));
  const local = dumpLocal(sums[LOCAL_PART] ?? 'none');
  if (looksAtAll || names.length) {
    const existing = (await indexedDB.databases()).map(({ name = '' }) => name);
    for (const part of Object.keys(sums))
      if (part !== LOCAL_PART && !existing.includes(JSON.parse(part))) note(part, null);
    /** @param {string} name */
    const dump = async (name) => {
      /** @type {Promise<never>} */
      const late = new Promise((_, reject) =>
        setTimeout(reject, FOR_A_DATABASE_MS, new Error('the page keeps it busy')),
      );
      try {
        if (Date.now() - (failedAt.get(name) ?? 0) < RETRY_MS) throw new Error('it was too large or busy just now');
        const part = JSON.stringify(name);
        const saved = lastDatabases.get(part)?.sum === sums[part] ? lastDatabases.get(part) : undefined;
        /** @param {string} store */
        const hasChanged = (store) => isNamed(name, store);
        const now = await Promise.race([dumpDatabase(name, saved, hasChanged, problems), late]).catch((error) => {
          failedAt.set(name, Date.now());
          throw error;
        });
        // An older state of it could undo a sign-out, so that goes.
        note(part, now, saved);
        if (now) return;
        failedAt.set(name, Date.now());
        problems.add('a database is larger than 16 MB');
      } catch (error) {
        // The daemon will not name the stores that have changed again, so the next reading must take them all.
        lastDatabases.delete(JSON.stringify(name));
        problems.add(
          `a database could not be read, as ${error instanceof DOMException ? error.name : /** @type {Error} */ (error).message}`,
        );
      }
    };
    await Promise.all(existing.filter((name) => looksAtAll || isNamed(name)).map(dump));
  }
  return { local, changed, problems: [...problems] };
}

/** @param {any} record @param {string} field */
const fieldIn = (record, field) => (field in record ? record[field] : decodeValue(record[`${field}Encoded`]));

/** @param {{name: string, version: number, stores: any[]}} saved */
async function restoreDatabase({ name, version, stores }) {
  // A transaction ends at the first wait, so all is decoded before it begins.
  /** @type {(record: object) => Promise<[unknown, IDBValidKey]>} */
  const rowOf = async (record) => [await fieldIn(record, 'value'), await fieldIn(record, 'key')];
  const rows = await Promise.all(stores.map(({ records }) => Promise.all(records.map(rowOf))));
  const opening = indexedDB.open(name, version);
  opening.onupgradeneeded = () =>
    stores.forEach(({ name, autoIncrement, keyPath, keyPathArray, indexes = [] }, i) => {
      const store = opening.result.createObjectStore(name, { autoIncrement, keyPath: keyPathArray ?? keyPath });
      for (const index of indexes) store.createIndex(index.name, index.keyPathArray ?? index.keyPath, index);
      for (const [value, key] of rows[i]) store.add(value, key);
    });
  (await resultOf(opening)).close();
}

/**
 * Fills an origin that is empty.
 * @param {string} wanted
 * @param {Record<string, string>} parts
 */
export async function restoreStorage(wanted, parts) {
  if (origin !== wanted) throw new Error('the browser took it for another origin');
  for (const [part, json] of Object.entries(parts)) {
    if (part !== LOCAL_PART)
      await restoreDatabase(JSON.parse(json)).catch(({ name }) => {
        throw new Error(`the database ${part} has a record or a store that does not fit (${name})`);
      });
    else for (const { name, value } of JSON.parse(json)) localStorage.setItem(name, value);
  }
}
