/**
 * What widgets use to read and change the view. The browser owns it. Python gets a copy after each
 * pause and never writes back, which is why typing loses nothing, even across a restart.
 */

import { noteView } from "./clicks.js";
import { createHeldProps } from "./held_props.js";
import { History } from "./history.js";
import { host } from "./host.js";
import { fileOf, TRAINED_KEY, trainedInView } from "./stored_files.js";
import {
  isPacked,
  isPrivate,
  keepLongValuesIn,
  linkEnding,
  queryOf,
  readQuery,
  writeQuery,
} from "./link.js";
import { longValues } from "./long_values.js";
import { setStale, setUnanswered, untilReady, whileBusy } from "./status.js";
import { onStored, opened, readStored, writeStored } from "./stored.js";
import { Transport } from "./transport.js";
import { isAboutFiles, View } from "./view.js";

/** @typedef {import("./link.js").Params} Params */
/** @typedef {{page: string, carries: string[], positions: string[], limits: View["limits"]}} Arrival */

export const store = new View();
export const heldProps = createHeldProps();
export const appRoot = new URL("../../..", import.meta.url);
/** Where links lead. Community Cloud serves the app under /~/+/, in a frame of this page. */
export const publicRoot = appRoot.href.replace("/~/+/", "/");

const transport = new Transport(sendView, longestValue, setUnanswered);
const address = new History(async (entry) => {
  keepView();
  return (await writeQuery(store.forAddress(), store.limits, entry)).query;
}, writeAddress);
/** @type {Map<Element, () => void>} */
const listeners = new Map();

/** The last revision that Python finished without needing the text. */
let textless = -1;
/** Where the view comes from. Only an edited one is written back to the address. @type {"nowhere" | "link" | "edited" | "leaving"} */
let origin = "nowhere";
/** Links are read asynchronously; this keeps arrivals in order, and widgets wait on it. */
let arriving = opened.then(() => {
  const memory = readStored("tab", "view");
  if (memory) store.recall(memory, fileOf);
});

/** Wait until the view is that of the page on show. */
export const arrived = () => arriving;

/** Get a parameter's value. @param {string} name @returns {string | undefined} */
export const get = (name) => store.params[name]?.at(-1);

/** Get the view with its defaults spelled out, as a shared link holds it. */
export const wholeView = () => ({ ...store.defaults, ...store.params });

/** Call `listener` on every change, for as long as `owner` is on the page. @param {Element} owner @param {() => void} listener */
export function subscribe(owner, listener) {
  listeners.set(owner, listener);
}

/**
 * Change the view, and with it the address and the page.
 * @param {import("./view.js").Changes} changes A null removes the parameter.
 * @param {{typing?: boolean, push?: boolean, browserOnly?: boolean}} [how] `push` adds a history
 *   entry, `typing` waits for a pause, and `browserOnly` changes nothing that Python computes.
 */
export function set(changes, { typing = false, push = false, browserOnly = false } = {}) {
  if (push) address.flush();
  const before = store.params;
  // A picture's title that was written for one text would be untrue of the next.
  const isNewText = (typing || "text" in changes) && "figure_title" in before;
  store.change(isNewText ? { figure_title: null, ...changes } : changes);
  if (Object.keys(changes).some(isAboutFiles)) whileBusy(keepView);
  if (origin !== "leaving") origin = "edited";
  tellListeners();
  // Where the browser does all the tokenising, a rerun would only get in the next key's way.
  const onlyText = Object.keys(changes).every(
    (name) => name === "text" || before[name] === store.params[name],
  );
  const unneeded =
    typing && onlyText && textless === transport.revision && !isTooLong(get("text") ?? "");
  if (!browserOnly && !unneeded) rerun({ typing });
  address.record({ push });
}

/** Ask Python for the page again. @param {{typing?: boolean}} [how] */
export function rerun(how) {
  setStale(true);
  transport.sendNewRevision(how);
  noteView(transport.revision, store.params);
}

/**
 * Open a view of any page as a link to it would, but with no reload. Resolves once it is drawn.
 * @param {string} page @param {Params} params @param {{replace?: boolean}} [how]
 */
export async function go(page, params, { replace = false } = {}) {
  setStale(true);
  await address.flush();
  const { query } = await writeQuery(params, store.limits, `go${Date.now().toString(36)}`);
  const target = appRoot.pathname + page + linkEnding(query);
  history[replace ? "replaceState" : "pushState"]({}, "", target);
  dispatchEvent(new PopStateEvent("popstate"));
  await untilReady();
}

/** Enter the page that Python is showing, and read its view from the link or the last page. @param {Arrival} arrival */
export function arrive({ page, carries, positions, limits }) {
  store.limits = limits;
  if (origin === "nowhere" || page !== store.page) setStale(true);
  return (arriving = arriving.then(async () => {
    const first = origin === "nowhere";
    if (!first && page === store.page) return;
    store.enter(page, carries);
    if (first || origin === "leaving") await readAddress();
    else carryOver(positions);
    tellListeners();
    // On a first visit Python has read a plain link for itself, but knows of no files.
    if (!first || !isPlainLink() || Object.keys(store.params).some(isAboutFiles)) rerun();
    else noteView(transport.revision, store.params);
  }));
}

/** Note that Python has started on this revision of the view. @param {number} revision */
export function acknowledge(revision) {
  transport.acknowledge(revision);
}

/** Note that Python has finished a revision of the view. @param {Py.Finished} result */
export function finish(result) {
  if (result.page !== store.page || origin === "leaving") return;
  store.defaults = result.defaults;
  store.provisional = result.provisional;
  textless = result.needs_text ? -1 : result.revision;
  setStale(result.revision !== transport.revision);
  if (origin === "edited") address.record();
}

/** Tell whether a text has more characters than the limit. @param {string} text */
export function isTooLong(text) {
  if (text.length <= store.limits.text) return false;
  const surrogatePairs = text.match(/[\u{10000}-\u{10ffff}]/gu)?.length ?? 0;
  return text.length - surrogatePairs > store.limits.text;
}

const keepView = () => writeStored("tab", "view", store.memory());

function longestValue() {
  const values = Object.values(store.params).flat();
  return Math.max(0, ...values.map((value) => value.length));
}

/** Give the path of the page at an address. @param {{pathname: string}} address */
export function pageAt({ pathname }) {
  return pathname.slice(appRoot.pathname.length).replace(/(\/|\/?index\.html|\.html)$/, "");
}

const addressIsThisPage = () => pageAt(location) === store.page;

function tellListeners() {
  for (const [owner, listener] of listeners) {
    if (owner.isConnected) listener();
    else listeners.delete(owner);
  }
}

/** @param {string[]} positions */
function carryOver(positions) {
  store.carryOver(positions);
  address.leaveEntry();
  origin = Object.keys(store.params).every(isPrivate) ? "link" : "edited";
  if (origin === "edited") address.record({ now: true });
}

async function readAddress() {
  const { params, problem } = await readQuery(addressQuery(), store.limits);
  // For an unknown path a host shows the first page, and may already have changed the address.
  const asked = new URL(performance.getEntriesByType("navigation")[0]?.name ?? location.href);
  const isLost = origin === "nowhere" && store.page === "" && pageAt(asked) !== "";
  const lost = "There is no page at that address, so here is the first.";
  store.openLink(params, isLost ? lost : problem);
  store.change(trainedInView(), store.problem);
  address.leaveEntry();
  origin = "link";
  host.addressChanged?.();
}

/** @param {number} revision */
function sendView(revision) {
  const entries = Object.entries(store.params);
  const tooLong = entries.filter(([, values]) => values.some(isTooLong)).map(([name]) => name);
  const params = Object.fromEntries(entries.filter(([name]) => !tooLong.includes(name)));
  host.send({ page: store.page, revision, params, tooLong, held: heldProps.promise() });
}

/** @param {string} search @param {boolean} push */
function writeAddress(search, push) {
  if (!addressIsThisPage()) return;
  const query = search.slice(1);
  if (query !== addressQuery())
    history[push ? "pushState" : "replaceState"]({}, "", location.pathname + linkEnding(query));
  host.addressChanged?.();
}

/** Get the query that the address holds, after its ? or its #?. */
export const addressQuery = () => queryOf(location);

/** Tell whether a server could read the view from the address for itself. */
export const isPlainLink = () => !location.hash.startsWith("#?") && !isPacked(location.search);

keepLongValuesIn(longValues);

onStored((key, inOtherTab) => {
  if (key === TRAINED_KEY && inOtherTab && origin !== "nowhere") set(trainedInView());
});

// A click may leave the page, and the history entry left behind must hold the last keystroke.
addEventListener("pointerdown", () => address.flush(), true);
addEventListener("focusout", () => address.flush(), true);

addEventListener("popstate", () => {
  address.leaveEntry();
  setStale(true);
  if (!addressIsThisPage()) {
    origin = "leaving"; // the host is about to show the page of the address
    return;
  }
  arriving = arriving.then(async () => {
    await readAddress();
    tellListeners();
    rerun();
  });
});
