/** The button that loads a model into the browser. Only the static site has such models. */

import { host } from "../core/host.js";

/** @param {HTMLElement} root @returns {Py.Update<"model_loader">} */
export const create =
  (root) =>
  ({ download, ...offer }) =>
    host.offerModel?.(root, { ...offer, ...download });
