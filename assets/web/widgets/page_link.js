/** A link to a view of another page, which opens with no reload. */

import { html, inPlace } from "../core/dom.js";
import { pageRoot } from "../core/draw.js";
import { linkEnding } from "../core/link.js";
import { appRoot, go } from "../core/store.js";

/** Write the address of a page's view. @param {string} page @param {Record<string, string>} params */
export const hrefOf = (page, params) =>
  appRoot.href + page + linkEnding(String(new URLSearchParams(params)));

/**
 * Make a link to a page.
 * @param {string | Element[]} label @param {string} page @param {Record<string, string>} params
 * @param {() => import("../core/link.js").Params} [carried] More parameters, as of the click.
 */
export function pageLink(label, page, params, carried) {
  const onclick = inPlace(() => {
    const own = Object.entries(params).map(([name, value]) => [name, [value]]);
    go(page, { ...carried?.(), ...Object.fromEntries(own) });
    pageRoot.scrollIntoView();
  });
  return html(
    "a",
    { class: "tg-page-link", href: hrefOf(page, params), onclick },
    ...[label].flat(),
  );
}

/** @param {HTMLElement} root @returns {Py.Update<"page_link">} */
export function create(root) {
  return ({ label, page, params }) => root.replaceChildren(pageLink(`${label} →`, page, params));
}
