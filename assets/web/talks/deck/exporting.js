/** Exports a deck: draws its slides behind a dialog, and then has Python make one file of them. */

import { createDialog, showOnce } from "../../core/dialog.js";
import { button, html } from "../../core/dom.js";
import { passFile } from "../../core/files.js";
import { go, publicRoot, set, store } from "../../core/store.js";
import { drawDeck } from "./drawing.js";
import { fileName, linkOf } from "./markdown.js";
import { viewOnly } from "./show.js";

const UPLOAD = "_files-slides";

/** @param {import("./decks.js").Deck} deck @param {"pdf" | "pptx"} format */
export async function exportDeck(deck, format) {
  const home = viewOnly(store.params);
  const progress = html("progress", { max: deck.slides.length, value: 0 });
  const status = html("p", { role: "status" });
  const question = html("p");
  const header = { title: "Export the deck", style: "tg-exporting" };
  const dialog = createDialog(header, progress, status, question);
  const [closer] = dialog.querySelectorAll("button");
  closer.textContent = "Cancel";
  const closed = new Promise((resolve) => dialog.addEventListener("close", () => resolve(null)));
  showOnce(dialog);

  /** @param {number} index */
  function starting(index) {
    if (!dialog.open) throw new Error("Cancelled.");
    progress.value = index;
    status.textContent = `Drawing slide ${index + 1} of ${deck.slides.length}…`;
  }

  /** @param {string} message @param {string} label */
  async function mayLoad(message, label) {
    await new Promise((resolve) => question.append(`${message} `, button(label, resolve)));
    question.replaceChildren();
  }

  try {
    const drawing = drawDeck(deck, {
      format: format === "pdf" ? "jpeg" : "png",
      linkOf: (slide) => linkOf(slide, publicRoot),
      starting,
      mayLoad,
    });
    const drawn = await Promise.race([drawing, closed]).finally(() =>
      go("deck", home, { replace: true }),
    );
    status.textContent = "Assembling the slides…";
    if (dialog.open) await assemble(JSON.stringify(drawn), fileName(deck, format));
    dialog.close();
  } catch (error) {
    status.textContent = /** @type {Error} */ (error).message;
    status.className = "tg-problem";
    progress.remove();
    closer.textContent = "Close";
  }
}

/** Send the drawn slides to pages/deck.py, which answers with a download. @param {string} json @param {string} name */
async function assemble(json, name) {
  await passFile(UPLOAD, new File([json], name), { _download: `${name}/${Date.now()}` });
  set({ _download: null }, { browserOnly: true });
}
