/** The home page's first line, which says what Tokenglass is and offers the lesson. */

import { html } from "../core/dom.js";
import { pageLink } from "./page_link.js";

/** @param {HTMLElement} root @returns {Py.Update<"welcome">} */
export function create(root) {
  const what = " shows how chatbots read text, and why that trips them up. ";
  const lesson = pageLink("Take the lesson →", "lesson", {});
  root.append(html("p", {}, html("strong", {}, "Tokenglass"), what, lesson));
  return () => {};
}
