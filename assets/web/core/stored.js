/**
 * The one store of a visitor's work: an IndexedDB database for each site. docs/architecture.md
 * lists what it holds. Once `opened` has resolved, reading is synchronous, from a copy in memory.
 */

/** How long a value is kept: until it is deleted, or for as long as this tab. @typedef {"lasting" | "tab"} Scope */

const FORMAT_VERSION = 1;
// Sites on one host share their storage, so each has names of its own.
const SITE = `tokenglass ${new URL("../../..", import.meta.url).pathname}`;
const TAB_NOTE = `${SITE} tab`;
const RESCUED = `${SITE} unsaved `;
const MINUTE = 60_000;
// No browser says that a tab has closed. A tab that has left the site may come back, with Back.
const KEPT_AFTER_LEAVING = 60 * MINUTE;
// One that has fallen silent may have crashed, or may only be asleep.
const KEPT_AFTER_SILENCE = 7 * 24 * 60 * MINUTE;

/** @type {Record<Scope, Map<string, any>>} */
const values = { lasting: new Map(), tab: new Map() };
/** The keys whose latest value the browser has refused. @type {Record<Scope, Set<string>>} */
const unsaved = { lasting: new Set(), tab: new Set() };
/** @type {Set<(key: string, inOtherTab: boolean) => void>} */
const listeners = new Set();
const otherTabs = new BroadcastChannel(SITE);
/** Missing where storage is switched off. @type {IDBDatabase | undefined} */
let database;
let hasAskedToPersist = false;

// A duplicated tab starts with a copy of this note. It then takes a copy of the work too.
const before = JSON.parse(tryStorage(() => sessionStorage.getItem(TAB_NOTE)) ?? "{}");
/** @type {string} */
const tab = before.hasLeft ? before.tab : crypto.getRandomValues(new Uint32Array(4)).join("-");
noteTab({ hasLeft: false });

export const opened = load()
  .catch(() => {}) // every write will then fail, and say so
  .then(takeUpRescued);

/** Give the stored value, or null. Never change it in place. @param {Scope} scope @param {string} key @returns {any} */
export const readStored = (scope, key) => values[scope].get(key) ?? null;

/**
 * Store a value, or delete it with null. It can be read back at once, even if storage is full.
 * @param {Scope} scope @param {string} key @param {unknown} value
 * @param {{minor?: boolean}} [how] A `minor` value, such as a thumbnail, may be lost in silence.
 * @returns {Promise<void>} Resolves once `isUnsaved` tells how it went.
 */
export async function writeStored(scope, key, value, { minor = false } = {}) {
  remember(scope, key, value);
  if (scope === "lasting" && value !== null && !hasAskedToPersist) {
    hasAskedToPersist = true;
    navigator.storage?.persist(); // offered only on https and localhost
  }
  await opened;
  await save(scope, key, minor);
}

/** Tell whether the browser has refused the value, as its storage is full or switched off. @param {Scope} scope @param {string} key */
export const isUnsaved = (scope, key) => unsaved[scope].has(key);

/** Call `listener` when a lasting value is saved or refused, or another tab changes one. @param {(key: string, inOtherTab: boolean) => void} listener */
export function onStored(listener) {
  listeners.add(listener);
}

/** @param {Scope} scope @param {string} key @param {unknown} value */
function remember(scope, key, value) {
  if (value === null) values[scope].delete(key);
  else values[scope].set(key, value);
}

/** @param {Scope} scope @param {string} key */
async function save(scope, key, minor = false) {
  const value = readStored(scope, key);
  const place = scope === "tab" ? [tab, key] : key;
  const isSaved = await transact(scope, (table) =>
    value === null ? table.delete(place) : table.put(value, place),
  );
  if (isSaved || minor || value === null) unsaved[scope].delete(key);
  else unsaved[scope].add(key);
  if (scope === "tab") return;
  if (isSaved) otherTabs.postMessage({ key, value });
  // The session's storage has an allowance of its own, which carries the work over a reload.
  tryStorage(() =>
    isUnsaved(scope, key)
      ? sessionStorage.setItem(RESCUED + key, JSON.stringify(value))
      : sessionStorage.removeItem(RESCUED + key),
  );
  listeners.forEach((listener) => listener(key, false));
}

/** @param {Scope | "expiries"} name @param {(table: IDBObjectStore) => unknown} change @returns {Promise<boolean>} Whether it was written. */
function transact(name, change) {
  return new Promise((resolve, reject) => {
    if (!database) return reject();
    const transaction = database.transaction(name, "readwrite");
    transaction.oncomplete = resolve;
    transaction.onabort = reject;
    change(transaction.objectStore(name));
    transaction.commit(); // now, in case the page is about to go
  }).then(
    () => true,
    () => false,
  );
}

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @param {Scope | "expiries"} name @param {IDBKeyRange} [range] @returns {Promise<[any, any][]>} */
async function entriesOf(name, range) {
  if (!database) return [];
  const table = database.transaction(name).objectStore(name);
  const [keys, found] = await Promise.all([
    resultOf(table.getAllKeys(range)),
    resultOf(table.getAll(range)),
  ]);
  return keys.map((key, index) => [key, found[index]]);
}

/** Give the range of one tab's keys. An array sorts after any string. @param {string} id */
function keysOfTab(id) {
  return IDBKeyRange.bound([id], [id, []]);
}

async function load() {
  const request = indexedDB.open(SITE, FORMAT_VERSION);
  request.onupgradeneeded = () => {
    for (const name of ["lasting", "tab", "expiries"]) request.result.createObjectStore(name);
  };
  database = await resultOf(request);
  database.onversionchange = () => database?.close();
  const [lasting, own, expiries] = await Promise.all([
    entriesOf("lasting"),
    entriesOf("tab", keysOfTab(before.tab ?? tab)),
    entriesOf("expiries"),
  ]);
  values.lasting = new Map([...lasting, ...values.lasting]);
  values.tab = new Map([
    ...own.map(([[, key], value]) => /** @type {const} */ ([key, value])),
    ...values.tab,
  ]);
  for (const [id, expiry] of expiries) {
    if (id === tab || expiry > Date.now()) continue;
    transact("tab", (table) => table.delete(keysOfTab(id)));
    transact("expiries", (table) => table.delete(id));
  }
  stayAlive();
}

function takeUpRescued() {
  for (const [name, json] of tryStorage(() => Object.entries(sessionStorage)) ?? []) {
    if (!name.startsWith(RESCUED)) continue;
    const key = name.slice(RESCUED.length);
    remember("lasting", key, JSON.parse(json));
    unsaved.lasting.add(key);
  }
  saveUnsaved();
}

function saveUnsaved() {
  for (const key of unsaved.lasting) save("lasting", key);
}

/** Put off this tab's expiry. If it has none, the tab is new or its work was cleared away. */
function stayAlive() {
  transact("expiries", (table) => {
    table.count(tab).onsuccess = function () {
      if (!this.result) for (const key of values.tab.keys()) save("tab", key);
    };
    table.put(Date.now() + KEPT_AFTER_SILENCE, tab);
  });
}

/** @param {{hasLeft: boolean}} state */
function noteTab(state) {
  tryStorage(() => sessionStorage.setItem(TAB_NOTE, JSON.stringify({ tab, ...state })));
}

/** Use sessionStorage or localStorage, or give null if it is full or denied to a frame on another site. @template T @param {() => T} use */
export function tryStorage(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

otherTabs.onmessage = (/** @type {MessageEvent} */ { data }) => {
  const { key, value } = data;
  if (isUnsaved("lasting", key)) return; // this tab has the only copy of what was typed here
  remember("lasting", key, value);
  listeners.forEach((listener) => listener(key, true));
};

setInterval(() => {
  stayAlive();
  saveUnsaved();
}, MINUTE);

addEventListener("pagehide", () => {
  noteTab({ hasLeft: true });
  transact("expiries", (table) => table.put(Date.now() + KEPT_AFTER_LEAVING, tab));
});

addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  noteTab({ hasLeft: false });
  stayAlive();
});

addEventListener("beforeunload", (event) => {
  if (unsaved.lasting.size) event.preventDefault();
});
