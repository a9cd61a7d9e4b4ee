/** Modal dialogs, and the rows in them that copy a link or a command. */

import { button, html } from "./dom.js";

/**
 * Make a dialog, under a header with its title and a Close button.
 * @param {{title: string, style?: string, status?: Element}} header
 * @param {...import("./dom.js").Child} children
 */
export function createDialog({ title, style = "", status }, ...children) {
  const closer = button("Close", () => dialog.close());
  const header = html("header", {}, html("h2", {}, title), status, closer);
  const attributes = { class: `tg tg-dialog ${style}`, "aria-label": title };
  const dialog = html("dialog", attributes, header, ...children);
  return dialog;
}

/** Show a dialog, and remove it once it is closed. @param {HTMLDialogElement} dialog */
export function showOnce(dialog) {
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}

/**
 * Make a read-only field with a button that copies it.
 * @param {string} name @param {string} action The button's label.
 * @param {Element} status It says how copying went.
 */
export function copyRow(name, action, status, shortName = name) {
  const field = html("input", { readonly: true, "aria-label": name });
  async function copy() {
    const isCopied = await copyFrom(field);
    status.textContent = isCopied ? `${shortName} copied.` : "Press Ctrl+C or ⌘C to copy.";
  }
  return { field, copy, element: html("div", { class: "tg-copy" }, field, button(action, copy)) };
}

/** @param {HTMLInputElement} field */
async function copyFrom(field) {
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
    return true;
  } catch {
    // The clipboard API needs HTTPS, which a laptop on a classroom's network lacks.
    return document.execCommand("copy");
  }
}
