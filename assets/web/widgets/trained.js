/** On Train BPE: stores the tokeniser that was just learned, and lists those that are stored. */

import { deleteButton } from "../core/delete_button.js";
import { button, html, problemLine } from "../core/dom.js";
import { host } from "../core/host.js";
import { keepTrained, newFileId, trainedInView, trainedTokenizers } from "../core/stored_files.js";
import { TRAINED_KEY } from "../core/stored_files.js";
import { whileBusy } from "../core/status.js";
import { get, set, subscribe } from "../core/store.js";
import { isUnsaved, onStored } from "../core/stored.js";

/** @typedef {import("../core/stored_files.js").Trained} Trained */

const NOT_SAVED =
  "This browser's storage is full or switched off, so your tokeniser will go with this tab. " +
  "Download it before you leave.";
const IN_USE =
  "The other pages now use it, as “trained”. Compare and Languages keep their own choice: pick " +
  "it from their menus.";
const EARLIER_IN_USE = "The other pages still use the tokeniser that you chose earlier.";
const NONE_STORED =
  "This browser has no tokeniser called “trained”. Train one, and choose to use it.";

/** @param {HTMLElement} root @returns {Py.Update<"trained">} */
export function create(root) {
  /** @type {Py.Learned | null} */
  let learned = null;
  let drawnFrom = "";
  const isWanted = () => get("tokenizer") === "trained";
  const othersThan = (/** @type {{fingerprint: string}} */ { fingerprint }) =>
    trainedTokenizers().filter((other) => other.fingerprint !== fingerprint);

  /** @param {Trained[]} tokenizers @param {import("../core/view.js").Changes} changes */
  function change(tokenizers, changes) {
    whileBusy(() => keepTrained(tokenizers));
    set({ ...trainedInView(), ...changes });
    root.querySelector("button")?.focus();
  }

  /** @param {Py.Learned} chosen */
  const use = (chosen) =>
    change([{ id: newFileId(), ...chosen }, ...othersThan(chosen)], { tokenizer: "trained" });

  /** @param {Trained} stored @param {number} index */
  function listed(stored, index) {
    const isInUse = index === 0 && isWanted();
    const remove = () => {
      host.forget(stored.id);
      change(othersThan(stored), isInUse ? { tokenizer: null } : {});
    };
    return html(
      "li",
      { class: "tg-row" },
      html("bdi", {}, stored.label),
      isInUse
        ? button("Stop using “trained”", () => set({ tokenizer: null }))
        : button("Use", () => use(stored), { "aria-label": `Use ${stored.label}` }),
      deleteButton("Delete", "Delete this tokeniser?", remove, {
        "aria-label": `Delete ${stored.label}`,
      }),
    );
  }

  function draw() {
    const stored = trainedTokenizers();
    const isRefused = isUnsaved("lasting", TRAINED_KEY);
    // Drawing again for any other reason would take away the focus.
    const state = [learned?.fingerprint, learned?.label, isWanted(), isRefused];
    const from = JSON.stringify([state, stored.map(({ id }) => id)]);
    if (from === drawnFrom) return;
    drawnFrom = from;
    const shown = learned;
    const isInUse = isWanted() && stored.length > 0 && stored[0].fingerprint === shown?.fingerprint;
    const note = !stored.length ? NONE_STORED : isInUse ? IN_USE : EARLIER_IN_USE;
    const list = { class: "tg-list tg-stack", "aria-label": "Your tokenisers" };
    const parts = [
      shown &&
        !isInUse &&
        button("Use it on the other pages", () => use(shown), { class: "tg-button tg-primary" }),
      isWanted() && html("p", { class: isInUse ? "" : "tg-note", role: "status" }, note),
      isRefused && problemLine(NOT_SAVED),
      stored.length > 0 && html("p", { class: "tg-quiet" }, "Kept in this browser until deleted:"),
      stored.length > 0 && html("ul", list, ...stored.map(listed)),
    ];
    root.replaceChildren(...parts.filter((part) => part instanceof Node));
  }

  root.dataset.singleClicks = "";
  subscribe(root, draw);
  onStored((key) => key === TRAINED_KEY && root.isConnected && draw());
  return (props) => {
    learned = props.learned;
    draw();
  };
}
