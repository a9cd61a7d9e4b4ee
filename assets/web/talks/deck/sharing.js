/** Shares a whole deck as one link, and as that link's QR code. */

import { counted, html } from "../../core/dom.js";
import { store } from "../../core/store.js";
import { createLinkDialog, linkTo } from "../../widgets/share.js";
import { toMarkdown } from "./markdown.js";

// The most that a QR code holds, as in pages/deck.py.
const LONGEST_CODE = 2953;

export function createDeckSharing() {
  const { dialog, show, showCode } = createLinkDialog("Share this deck", "_deck_qr");
  const withNotes = html("input", { type: "checkbox", checked: true, onchange: update });
  const choice = html("label", {}, withNotes, " With the speaker's notes");
  dialog.append(choice);
  /** @type {{deck: import("./decks.js").Deck, shippedAs?: string}} */
  let shared;

  async function update() {
    const { deck, shippedAs } = shared;
    const markdown = toMarkdown(deck, "/", { notes: withNotes.checked });
    const made = await linkTo(shippedAs ? { open: [shippedAs] } : { deck: [markdown] });
    const link = made.leftOut.length ? "" : made.link;
    choice.hidden = Boolean(shippedAs) || !deck.slides.some((slide) => slide.notes);
    const remedy = !choice.hidden && withNotes.checked ? "Leave out the notes, or send" : "Send";
    const length = counted(link.length, "character");
    const notes = [];
    if (!link) notes.push(`This deck is too long for a link. ${remedy} its Markdown file.`);
    else if (link.length > LONGEST_CODE)
      notes.push(`A link of ${length} is too long for a QR code. ${remedy} the link itself.`);
    else if (link.length > store.limits.qr) notes.push("Scan this code from close by.");
    await show(link, notes);
  }

  /** Open the dialog. A deck that comes with the app needs only its name. @param {typeof shared} what */
  function open(what) {
    shared = what;
    return update();
  }

  return { dialog, open, showCode };
}
