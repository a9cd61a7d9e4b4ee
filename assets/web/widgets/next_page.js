/** The link to the next page, which ends every page. */

import { html } from "../core/dom.js";
import { store } from "../core/store.js";
import { pageLink } from "./page_link.js";

/** @param {HTMLElement} root @returns {Py.Update<"next_page">} */
export function create(root) {
  return ({ page, name, question, carries }) => {
    const label = [html("small", {}, `Next page: ${name} →`), html("span", {}, question)];
    root.replaceChildren(pageLink(label, page, {}, () => store.carriedParams(carries)));
  };
}
