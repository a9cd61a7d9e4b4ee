/** The main text box, with its presets and the page's picker beneath it. */

import { button, html, say } from "../core/dom.js";
import { get, set, subscribe } from "../core/store.js";
import { createControls } from "./controls.js";
import { textField } from "./text_field.js";

/** @param {string} text */
function notesOn(text) {
  return [
    text.includes("\r") &&
      "This text has carriage returns (␍), which the box cannot show. They are kept and counted.",
    /\p{Surrogate}/u.test(text) &&
      "Half of a character (a lone surrogate) is read as the replacement character U+FFFD.",
  ]
    .filter(Boolean)
    .join(" ");
}

/** A preset adds a history entry, so that Back brings back the text that it replaced. @param {[string, import("../core/view.js").Changes]} preset */
const presetButton = ([label, changes]) =>
  button(label, () => set({ step: null, ...changes }, { push: true }), { class: "tg-preset" });

/** @param {HTMLElement} root @returns {Py.Update<"editor">} */
export function create(root) {
  const options = {
    name: "text",
    label: "Text",
    default: "",
    rows: 1,
    placeholder: "Type or paste some text",
    clears: ["step"],
  };
  const presets = html("div", {
    class: "tg-row tg-presets",
    role: "group",
    "aria-label": "Presets",
  });
  const controls = html("div", { class: "tg-row tg-controls" });
  const note = html("p", { class: "tg-note", hidden: true });
  const updateControls = createControls(controls);
  /** @type {ReturnType<typeof textField> | undefined} */
  let field;
  let shownPresets = "";

  const showNotes = () => say(note, notesOn(get("text") ?? options.default));

  subscribe(root, showNotes);
  return async (props) => {
    Object.assign(options, { default: props.default, rows: props.rows });
    root.dataset.ignoredBy = props.ignored_by.join(" ");
    if (!field) {
      field = textField(options);
      root.append(
        field.box,
        html("div", { class: "tg-row tg-under-box" }, presets, controls),
        note,
      );
      field.fit();
    }
    field.follow();
    if (shownPresets !== JSON.stringify(props.presets)) {
      shownPresets = JSON.stringify(props.presets);
      presets.replaceChildren(...props.presets.map(presetButton));
    }
    showNotes();
    await updateControls(props.controls);
  };
}
