/** Our own explanations, which Python has turned from Markdown into HTML. With a title, folded. */

import { html } from "../core/dom.js";

/** @param {HTMLElement} root @returns {Py.Update<"prose">} */
export function create(root) {
  const words = html("div", { class: "tg-explanation tg-prose" });
  const title = html("summary", { class: "tg-fold" });
  return (props) => {
    words.innerHTML = props.html;
    title.textContent = props.title;
    if (root.hasChildNodes()) return;
    root.append(props.title ? html("details", { class: "tg-folded" }, title, words) : words);
  };
}
