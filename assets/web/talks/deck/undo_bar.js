/** Offers Undo and Redo on the Deck page, as buttons and as the usual keys. */

import { button, html } from "../../core/dom.js";
import { isPresenting } from "../present/stage.js";
import { edits, myDeck, undoOrRedo } from "./decks.js";

/** @typedef {"undo" | "redo"} Way */

/** @param {KeyboardEvent} event @returns {Way | undefined} */
function wayOf({ key, code, ctrlKey, metaKey, shiftKey, altKey, isComposing }) {
  if (!(ctrlKey || metaKey) || altKey || isComposing) return undefined;
  // On a keyboard with no Latin letters, the key's place stands for its letter.
  const letter = (/^[ -~]$/.test(key) ? key : code.replace("Key", "")).toLowerCase();
  if (letter === "z") return shiftKey ? "redo" : "undo";
  return letter === "y" && ctrlKey ? "redo" : undefined;
}

/** @param {() => void} redraw */
export function createUndoBar(redraw) {
  /** @param {Way} way */
  function take(way) {
    undoOrRedo(way);
    redraw();
  }

  /** @param {Way} way @param {string} label @param {string} keys */
  const make = (way, label, keys) =>
    button(label, () => take(way), { title: keys, "data-focus": way, "data-repeats": true });
  const undo = make("undo", "Undo", "Ctrl+Z or ⌘Z");
  const redo = make("redo", "Redo", "Ctrl+Shift+Z or ⇧⌘Z");
  const status = html("span", { class: "tg-quiet", role: "status" });
  const element = html("div", { class: "tg-row tg-deck-undo", hidden: true }, undo, redo, status);

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    if (!element.isConnected) return removeEventListener("keydown", onKey);
    const way = wayOf(event);
    if (!way || element.hidden || isPresenting() || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    take(way);
  }
  addEventListener("keydown", onKey);

  /** @param {boolean} isMine Whether the deck on the page is the visitor's own. */
  function show(isMine) {
    const [last, next] = [edits().undo.at(-1), edits().redo.at(-1)];
    element.hidden = !isMine || !(last || next || myDeck().slides.length);
    // Not `disabled`, which would drop the focus of someone on a keyboard.
    undo.setAttribute("aria-disabled", String(!last));
    redo.setAttribute("aria-disabled", String(!next));
    const words = next ? `Undone: ${next.what}.` : last ? `Last change: ${last.what}.` : "";
    if (status.textContent !== words) status.textContent = words;
  }

  return { element, show };
}
