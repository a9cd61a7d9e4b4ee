/** A button that asks first, so that a stray tap costs no work. */

import { button, html } from "./dom.js";

/**
 * Make a button that asks before it deletes something for good.
 * @param {string} label @param {string} question @param {() => unknown} remove
 * @param {Record<string, any>} [attributes]
 */
export function deleteButton(label, question, remove, attributes) {
  const keep = button("Keep it", () => {
    asking.replaceWith(first);
    first.focus();
  });
  const asking = html(
    "span",
    { class: "tg-row tg-confirm", role: "group", "aria-label": question },
    question,
    button("Delete for good", remove),
    keep,
  );
  const ask = () => {
    first.replaceWith(asking);
    keep.focus();
  };
  const first = button(label, ask, attributes);
  return first;
}
