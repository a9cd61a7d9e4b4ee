/** A place to choose or drop files. See pages/ui/uploads.py. */

import { button, counted, html, problemLine, say } from "../core/dom.js";
import { addFile, removeFile } from "../core/files.js";
import { fileOf, isUploadUnsaved } from "../core/stored_files.js";
import { whileBusy } from "../core/status.js";
import { set, store, subscribe } from "../core/store.js";

const NOT_SAVED =
  "This browser's storage is full or switched off, so a reload will lose this upload.";

const megabytes = (/** @type {number} */ bytes) => `${bytes / 2 ** 20} MB`;

/** @param {HTMLElement} root @returns {Py.Update<"upload">} */
export function create(root) {
  /** @type {Py.UploadBox} */
  let box;
  const entries = () => (box && store.params[box.name]) ?? [];
  // It covers the whole box, so the browser itself takes files that are dropped there.
  const input = html("input", { type: "file", onchange: () => whileBusy(addChosen) });
  const [label, hint] = [html("span"), html("span", { class: "tg-quiet" })];
  const list = html("ul", { class: "tg-list tg-row tg-files", "data-single-clicks": true });
  const problem = problemLine();
  const choose = html("span", { class: "tg-button", "aria-hidden": "true" }, "Choose or drop");
  root.append(html("label", { class: "tg-drop" }, choose, label, hint, input), list, problem);

  /** @param {File} file */
  function check(file) {
    if (file.size > box.most_bytes)
      throw new Error(`${file.name} is larger than the limit of ${megabytes(box.most_bytes)}.`);
    if (box.most_files === 1) return;
    if (entries().length >= box.most_files)
      throw new Error(`Upload at most ${counted(box.most_files, "file")} at a time.`);
    const total = entries().reduce((sum, entry) => sum + (fileOf(entry)?.size ?? 0), file.size);
    if (total > box.most_in_all)
      throw new Error(`${file.name} takes the upload past ${megabytes(box.most_in_all)} in all.`);
  }

  /** @param {File} file */
  function neededPart(file) {
    if (!box.start_only || !file.name.toLowerCase().endsWith(box.start_only)) return file;
    return new File([file.slice(0, box.most_bytes)], file.name);
  }

  async function addChosen() {
    const chosen = [...(input.files ?? [])].map(neededPart);
    const problems = new Set();
    for (const file of chosen) {
      hint.textContent = `Sending ${file.name}…`;
      try {
        check(file);
        const entry = await addFile(file);
        const replaced = box.most_files === 1 ? entries() : [];
        set({ [box.name]: [...entries().filter((one) => !replaced.includes(one)), entry] });
        replaced.forEach(removeFile);
        if (isUploadUnsaved(entry)) problems.add(NOT_SAVED);
      } catch (error) {
        problems.add(/** @type {Error} */ (error).message);
      }
    }
    input.value = ""; // or choosing the same file again would be no change
    say(problem, [...problems].join(" "));
    showHint();
  }

  /** @param {string} entry */
  function listed(entry) {
    const name = fileOf(entry)?.name ?? "";
    const remove = () => {
      const rest = entries().filter((other) => other !== entry);
      set({ [box.name]: rest.length ? rest : null });
      removeFile(entry);
      problem.hidden = true;
    };
    return html(
      "li",
      {},
      html("bdi", {}, name),
      button("×", remove, { "aria-label": `Remove ${name}` }),
    );
  }

  const showFiles = () => list.replaceChildren(...entries().map(listed));
  const showHint = () => {
    hint.textContent = `Up to ${megabytes(box.most_bytes)}${input.multiple ? " each" : ""}`;
  };
  subscribe(root, showFiles);
  return (props) => {
    box = props;
    input.multiple = box.most_files > 1;
    label.textContent = box.label;
    showHint();
    showFiles();
  };
}
