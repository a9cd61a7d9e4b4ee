/** In a file, this replaces core/store.js. No Python answers, and no address keeps the view. */

import { View } from "../../core/view.js";

export const store = new View();
export const appRoot = null;
export const publicRoot = null;

/** @type {Map<Element, () => void>} */
const listeners = new Map();

export const wholeView = () => store.params;

/** @param {string} name */
export const get = (name) => store.params[name]?.at(-1);

/** @param {Element} owner @param {() => void} listener */
export function subscribe(owner, listener) {
  listeners.set(owner, listener);
}

/** @param {import("../../core/view.js").Changes} changes */
export function set(changes) {
  store.change(changes);
  for (const listener of listeners.values()) listener();
}
