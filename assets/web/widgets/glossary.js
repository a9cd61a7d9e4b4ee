/** Opens a term's definition in place, on any page. engine/lesson/prose.py writes the buttons. */

import { showOnce } from "../core/dialog.js";
import { button, html } from "../core/dom.js";

/** @param {MouseEvent} event */
export function defineClickedTerm({ target }) {
  const term = target instanceof Element && target.closest(".tg-term");
  if (!(term instanceof HTMLElement)) return;
  const { term: name, definition = "" } = term.dataset;
  const words = html("div", { class: "tg-prose" });
  // From the glossary's own file, with its tags escaped; never from a visitor.
  words.innerHTML = definition;
  const attributes = { class: "tg tg-dialog tg-definition", "aria-label": name, closedby: "any" };
  const close = button("Close", () => dialog.close());
  const dialog = html("dialog", attributes, html("strong", {}, name), words, close);
  showOnce(dialog);
}
