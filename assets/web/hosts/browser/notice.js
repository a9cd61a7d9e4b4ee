/** The corner of the screen that says what is being loaded, or what has gone wrong. */

import { button, html } from "../../core/dom.js";

const FAILURES = {
  fetch: [
    "Part of Tokenglass could not be fetched. Check the connection. Your text is safe.",
    "Try again",
  ],
  died: ["Python has stopped, perhaps for lack of memory. Your text is safe.", "Try again"],
  silent: ["Python has not answered for a while. You can wait, or start it again.", "Start again"],
  memory: [
    "This device has too little memory for that model, so micro takes its place. Your text is safe.",
    "OK",
  ],
  unsupported: [
    "This browser cannot run that model, so micro takes its place. Your text is safe.",
    "OK",
  ],
  replaced: [
    "This site has been updated. Your text is safe, but uploads must be chosen again.",
    "Reload",
  ],
};

/** @typedef {keyof typeof FAILURES} Failure */

/** @type {Map<Notice, {why: Failure, retry: () => void}>} */
const failures = new Map();
/** @type {Map<Notice, {label: string, fraction?: number}>} */
const loads = new Map();

const bar = html("progress", { "aria-label": "Loading" });
const words = html("span");
const loading = html("p", { class: "tg-quiet tg-site-loading" }, words, bar);
export const noticeCorner = html("div", { class: "tg tg-corner tg-site-notice" });

export const megabytes = (/** @type {number} */ bytes) => (bytes / 1e6).toFixed(1);

/** Shows one task's state. A failure is shown before any progress, and its button retries every task. */
export class Notice {
  get isShown() {
    return failures.has(this) || loads.has(this);
  }

  clear() {
    if (failures.delete(this) || loads.delete(this)) draw();
  }

  /** @param {string} label @param {number} [fraction] */
  loading(label, fraction) {
    failures.delete(this);
    loads.set(this, { label, fraction });
    draw();
  }

  /** @param {string} what @param {number} done @param {number} total In bytes. */
  fetching(what, done, total) {
    this.loading(`${what}: ${megabytes(done)} of ${megabytes(total)} MB`, done / total);
  }

  /** @param {Failure} why @param {() => void} retry */
  failed(why, retry) {
    loads.delete(this);
    failures.set(this, { why, retry });
    draw();
  }
}

/** Drop the failures, once the visitor has left the page that they were about. */
export function dismissFailures() {
  failures.clear();
  draw();
}

/** @param {Failure} why */
function retryAll(why) {
  const waiting = [...failures].filter(([, failure]) => failure.why === why);
  for (const [notice, { retry }] of waiting) {
    notice.clear();
    retry();
  }
}

function draw() {
  const [[failure], [load]] = [failures.values(), loads.values()];
  if (failure) return drawFailure(failure.why);
  if (!load) return noticeCorner.replaceChildren();
  words.textContent = load.label;
  if (load.fraction === undefined) bar.removeAttribute("value");
  else bar.value = load.fraction;
  if (!loading.isConnected) noticeCorner.replaceChildren(loading);
}

/** @param {Failure} why */
function drawFailure(why) {
  const [message, action] = FAILURES[why];
  if (noticeCorner.textContent?.startsWith(message)) return; // the button keeps its focus
  const act = button(action, () => (why === "replaced" ? location.reload() : retryAll(why)));
  noticeCorner.replaceChildren(html("p", { class: "tg-problem", role: "alert" }, message, act));
}

addEventListener("online", () => retryAll("fetch"));
