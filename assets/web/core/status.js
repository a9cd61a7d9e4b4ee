/**
 * Whether the page shows the current view. <html data-stale> dims results that are out of date;
 * <html data-ready> means that all is drawn, which is what exports and tests wait for.
 */

import { html } from "./dom.js";

const unanswered = html(
  "div",
  { class: "tg tg-corner tg-unanswered", role: "status" },
  html(
    "p",
    { class: "tg-note" },
    "The server is not answering. Keep typing: nothing is lost, and the page catches up when it is back.",
  ),
);
let drawing = 0;
let stale = true;
/** @type {(() => void)[]} */
const waiting = [];

function publish() {
  document.documentElement.toggleAttribute("data-stale", stale);
  document.documentElement.toggleAttribute("data-ready", !stale && drawing === 0);
  if (!stale && drawing === 0) waiting.splice(0).forEach((resolve) => resolve());
}

/** Wait until the page shows the current view in full. @returns {Promise<void>} */
export function untilReady() {
  return new Promise((resolve) => {
    waiting.push(resolve);
    publish();
  });
}

/** @param {boolean} value */
export function setStale(value) {
  stale = value;
  publish();
}

/** Show or hide the note that the server is not answering. @param {boolean} silent */
export function setUnanswered(silent) {
  // An open dialog would cover it anywhere else.
  if (silent) (document.querySelector("dialog[open]") ?? document.body).append(unanswered);
  else unanswered.remove();
}

export const isUnanswered = () => unanswered.isConnected;

/** Do some work, during which the page does not count as ready. @param {() => Promise<unknown>} work */
export async function whileBusy(work) {
  drawing++;
  publish();
  try {
    await work();
  } finally {
    drawing--;
    setTimeout(publish); // one piece of work may start the next
  }
}
