/**
 * The view: the page's parameters, text included. The browser owns it. Python gets a copy after
 * each pause and never writes back, which is why typing loses nothing, even across a restart.
 */

import { isPacked, isPrivate, readQuery, writeQuery } from "./link.js";
import { setStale } from "./status.js";

/** @typedef {import("./link.js").Params} Params */
/** @typedef {Record<string, string | string[] | null>} Changes */

const TYPING_PAUSE = 80;
const ADDRESS_PAUSE = 200;
const [FIRST_RESEND_AFTER, LONGEST_RESEND_AFTER] = [2000, 8000];
// These follow the visitor to every page.
const ALWAYS_CARRIED = ["present", "embed", "embed_options", "_load"];

export const store = {
  page: "",
  /** @type {Params} */
  params: {},
  /** What Python used where the view is silent. Links spell these out, so they outlive a change of default. @type {Params} */
  defaults: {},
  /** Why the link could not be read whole. */
  problem: "",
  limits: { text: 0, link: 0, qr: 0 },
};

/** @type {string[]} */
let carriedNames = [];
/** @type {Params} */
const carried = {};
/** @type {Map<string, Params>} */
const lastOnPage = new Map();
/** @type {Map<Element, () => void>} */
const listeners = new Map();
/** @type {import("../main.js").Send | null} */
let send = null;
let [revision, received, sendTimer, addressTimer, addressTicket] = [0, 0, 0, 0, 0];
/** The last revision that Python finished without needing the text. */
let textless = -1;
let entry = newEntry();
let [pushNext, edited, travelled] = [false, false, false];
/** Links are read asynchronously; this keeps arrivals in order, and widgets wait on it. */
let arriving = Promise.resolve();
/** @type {Promise<any>} */
let writing = Promise.resolve();
/** @type {() => void} */
let markOpened;
const opened = new Promise((resolve) => (markOpened = () => resolve(null)));

export const arrived = () => opened.then(() => arriving);
export const appRoot = new URL("../../..", import.meta.url);

/** @param {string} name @returns {string | undefined} */
export const get = (name) => store.params[name]?.at(-1);

/** Call `listener` on every change, for as long as `owner` is on the page. @param {Element} owner @param {() => void} listener */
export function subscribe(owner, listener) {
  listeners.set(owner, listener);
}

/**
 * @param {Changes} changes A null removes the parameter.
 * @param {{typing?: boolean, push?: boolean, browserOnly?: boolean}} [how] `push` adds a history
 *   entry, `typing` waits for a pause, and `browserOnly` changes nothing that Python computes.
 */
export function set(changes, { typing = false, push = false, browserOnly = false } = {}) {
  if (push) flushAddress();
  const before = store.params;
  store.params = { ...before };
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) delete store.params[name];
    else store.params[name] = [value].flat();
  }
  store.problem = "";
  edited = true;
  pushNext ||= push;
  changed();
  // Where the browser does all the tokenising, a rerun would only get in the next key's way.
  const onlyText = Object.keys(changes).every(
    (name) => name === "text" || before[name] === store.params[name],
  );
  const unneeded = typing && onlyText && textless === revision && !isTooLong(get("text") ?? "");
  if (!browserOnly && !unneeded)
    sendAfter(typing ? TYPING_PAUSE + Math.min(longestValue() / 500, 600) : 0);
  writeAddressAfter(push ? 0 : ADDRESS_PAUSE);
}

/**
 * Python is showing this page.
 * @param {{page: string, carries: string[], limits: typeof store.limits}} props
 * @param {import("../main.js").Send} sender
 */
export function arrive({ page, carries, limits }, sender) {
  const first = send === null;
  send = sender;
  store.limits = limits;
  if (first || page !== store.page) setStale(true);
  arriving = arriving.then(async () => {
    if (!first && page === store.page) return;
    Object.assign(store, { page, defaults: {}, problem: "" });
    carriedNames = [...ALWAYS_CARRIED, ...carries];
    if (first || travelled) await readAddress();
    else carryOver();
    travelled = false;
    changed();
    // On a first visit Python has read a plain link for itself.
    if (!first || isPacked(location.search)) sendAfter(0);
  });
  markOpened();
  return arriving;
}

/** Python has started on this revision of the view. @param {number} theirs */
export function acknowledge(theirs) {
  received = theirs;
}

/** Python has finished this revision. @param {{page: string, revision: number, defaults: Params, needs_text: boolean}} result */
export function finish(result) {
  if (result.page !== store.page) return;
  store.defaults = result.defaults;
  textless = result.needs_text ? -1 : result.revision;
  setStale(result.revision !== revision);
  if (edited) writeAddressAfter(ADDRESS_PAUSE);
}

export const wholeView = () => ({ ...store.defaults, ...store.params });

/** @param {string} text */
export function countCharacters(text) {
  return text.length - (text.match(/[\u{10000}-\u{10ffff}]/gu)?.length ?? 0);
}

export const isTooLong = (/** @type {string} */ text) =>
  text.length > store.limits.text && countCharacters(text) > store.limits.text;

function newEntry() {
  return Date.now().toString(36) + Math.random().toString(36).slice(2, 6);
}

function longestValue() {
  return Math.max(
    0,
    ...Object.values(store.params)
      .flat()
      .map((value) => value.length),
  );
}

function addressIsThisPage() {
  return location.pathname.slice(appRoot.pathname.length).replace(/\/$/, "") === store.page;
}

function changed() {
  lastOnPage.set(store.page, store.params);
  for (const name of carriedNames) {
    if (store.params[name]) carried[name] = store.params[name];
    else delete carried[name];
  }
  for (const [owner, listener] of listeners) {
    if (owner.isConnected) listener();
    else listeners.delete(owner);
  }
}

function carryOver() {
  // These depend on the text or the tokeniser, which may have changed since the last visit.
  const outdated = ["step", "token", "size"];
  const kept = Object.entries(lastOnPage.get(store.page) ?? {}).filter(
    ([name]) => !carriedNames.includes(name) && !isPrivate(name) && !outdated.includes(name),
  );
  const brought = Object.entries(carried).filter(([name]) => carriedNames.includes(name));
  store.params = Object.fromEntries([...kept, ...brought]);
  entry = newEntry();
  edited = Object.keys(store.params).length > 0;
  if (edited) writeAddressAfter(0);
}

async function readAddress() {
  const { params, problem } = await readQuery(location.search, store.limits);
  if (carried._load) params._load = carried._load;
  Object.assign(store, { params, problem });
  entry = newEntry();
  edited = false;
}

/** @param {number} delay */
function sendAfter(delay) {
  revision++;
  setStale(true);
  clearTimeout(sendTimer);
  sendTimer = setTimeout(sendUntilReceived, delay);
}

function sendUntilReceived(patience = FIRST_RESEND_AFTER) {
  if (received === revision) return;
  const entries = Object.entries(store.params);
  const tooLong = entries.filter(([, values]) => values.some(isTooLong)).map(([name]) => name);
  const params = Object.fromEntries(entries.filter(([name]) => !tooLong.includes(name)));
  send?.({ page: store.page, revision, params, tooLong });
  // Streamlit drops what is sent while it is disconnected. A server that is only busy must not be
  // made busier, so each wait is longer.
  const next = Math.min(2 * patience, LONGEST_RESEND_AFTER);
  sendTimer = setTimeout(() => sendUntilReceived(next), patience + longestValue() / 200);
}

/** @param {number} delay */
function writeAddressAfter(delay) {
  clearTimeout(addressTimer);
  addressTimer = setTimeout(writeAddress, delay);
}

function flushAddress() {
  if (addressTimer) writeAddress();
}

async function writeAddress() {
  clearTimeout(addressTimer);
  addressTimer = 0;
  const [push, ticket, page] = [pushNext, addressTicket, store.page];
  pushNext = false;
  if (push) entry = newEntry();
  // A long text takes time to compress, and must not land after what was typed next.
  const [written, earlier] = [writeQuery(wholeView(), store.limits, entry), writing];
  const { query } = await (writing = earlier.then(
    () => written,
    () => written,
  ));
  if (ticket !== addressTicket || page !== store.page || !addressIsThisPage()) return;
  const search = query && `?${query}`;
  if (search === location.search) return;
  history[push ? "pushState" : "replaceState"]({}, "", location.pathname + search);
  // Community Cloud shows the app in a frame, and copies this to the real address bar.
  const message = { stCommVersion: 1, type: "SET_QUERY_PARAM", queryParams: search };
  if (window.parent !== window && appRoot.pathname.includes("/~/+/"))
    window.parent.postMessage(message, "/");
}

// A click may leave the page, and the history entry left behind must hold the last keystroke.
addEventListener("pointerdown", flushAddress, true);
addEventListener("focusout", flushAddress, true);

addEventListener("popstate", () => {
  clearTimeout(addressTimer);
  addressTimer = 0;
  addressTicket++;
  setStale(true);
  travelled = !addressIsThisPage();
  if (travelled) return;
  arriving = arriving.then(async () => {
    await readAddress();
    changed();
    sendAfter(0);
  });
});
