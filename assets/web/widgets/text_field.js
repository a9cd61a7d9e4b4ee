/** A text box that edits one parameter of the view. */

import { html, sharedEnds } from "../core/dom.js";
import { get, set, subscribe } from "../core/store.js";
import { removing } from "../core/view.js";

const MOST_ROWS = 8;
// Characters. A longer text is not measured, which would slow each keystroke.
const FILLS_ANY_BOX = 2000;

/** The attributes that keep a browser from changing what is typed. */
export const AS_TYPED = {
  spellcheck: "false",
  autocapitalize: "off",
  autocomplete: "off",
  autocorrect: "off",
  dir: "auto",
};

/** Turn each CR LF, and each lone CR, into LF, as a browser's text box does. @param {string} text */
const asInBox = (text) => (text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text);

/**
 * Apply an edit made in the box to the true text, keeping the CRs outside the edit.
 * @param {string} text @param {string} edited
 */
export function applyEdit(text, edited) {
  if (!text.includes("\r")) return edited;
  const shown = asInBox(text);
  const { head, tail } = sharedEnds(shown, edited);
  const truePlace = (/** @type {number} */ place) => {
    let offset = 0;
    for (; place > 0; place--) offset += text.startsWith("\r\n", offset) ? 2 : 1;
    return offset;
  };
  const result =
    text.slice(0, truePlace(head)) +
    edited.slice(head, edited.length - tail) +
    text.slice(truePlace(shown.length - tail));
  // A new LF after a lone CR would read as one line end; then the box's own text is the truth.
  return asInBox(result) === edited ? result : edited;
}

/** Make a box as tall as its text, within limits. @param {HTMLTextAreaElement} box @param {number} fewestRows */
function fitRows(box, fewestRows) {
  if (box.value.length > FILLS_ANY_BOX) return void (box.rows = MOST_ROWS);
  box.rows = fewestRows;
  const hidden = box.scrollHeight - box.clientHeight;
  const rows = fewestRows + Math.round(hidden / parseFloat(getComputedStyle(box).lineHeight));
  if (rows > fewestRows) box.rows = Math.min(rows, MOST_ROWS);
}

/**
 * Make a text box that edits one parameter of the view.
 * @param {Omit<Py.TextField, "type">} options
 *   It grows from `rows`, or with none is a single line. An edit removes the parameters in `clears`.
 */
export function textField(options) {
  const { name, label, rows, placeholder, clears = [] } = options;
  const attributes = { ...AS_TYPED, "aria-label": label, placeholder };
  const box = rows
    ? html("textarea", { ...attributes, rows })
    : html("input", { ...attributes, type: "text" });
  const wanted = () => get(name) ?? options.default;
  let text = wanted();
  box.value = text;
  const fit = () => box instanceof HTMLTextAreaElement && fitRows(box, rows ?? 1);
  // Not within the observer's own call, since fitting resizes the box.
  new ResizeObserver(() => requestAnimationFrame(fit)).observe(box);

  box.addEventListener("input", () => {
    text = rows ? applyEdit(text, box.value) : box.value;
    fit();
    set({ ...removing(clears), [name]: text }, { typing: true });
  });
  // Only a preset, a fix or Back writes to the box; never a result from Python.
  const follow = () => {
    if (wanted() === text) return;
    box.value = text = wanted();
    fit();
  };
  subscribe(box, follow);
  return { box, follow, fit };
}
