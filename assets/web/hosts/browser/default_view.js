/** A page's message from when the site was built (see pages/ui/drawing.py), to show at once. */

import { parsePage } from "../../core/draw.js";
import { TRAINED_FILE } from "../../core/stored_files.js";
import { isAboutFiles } from "../../core/view.js";
import { fetchUnlessStalled, unpack } from "./packs.js";

/**
 * A preset's own message, with the values that each parameter may have. Null stands for none.
 * @typedef {import("./packs.js").Pack & {accepted: Record<string, (string[] | null)[]>}} Preset
 */

// Python draws the same whatever these are.
const FOR_THE_BROWSER = ["present", "embed", "embed_options"];

export class DefaultView {
  #page;
  /** @type {Py.Finished} */
  #finished;
  /** @type {Preset[]} */
  #presets;
  /** The parameters of the uploads that this view would show. @type {string[]} */
  #uploads;

  /** What it was run with, beyond the defaults. @type {import("../../core/link.js").Params} */
  #chosen;

  /** @param {string} message @param {string} tokenizer Empty for the page's default. */
  constructor(message, tokenizer) {
    this.#chosen = tokenizer ? { tokenizer: [tokenizer] } : {};
    const { props, children } = (this.#page = parsePage(message));
    this.#presets = JSON.parse(props.get("presets") ?? "[]");
    this.#uploads = JSON.parse(props.get("uploads") ?? "[]");
    this.#finished = JSON.parse(props.get(children.pop()?.digest ?? "") ?? "");
  }

  get usesModel() {
    return "model" in this.#finished.defaults;
  }

  /** Tell whether Python would draw just this. @param {Py.Request} request */
  answers({ params, tooLong }) {
    const { defaults, needs_text } = this.#finished;
    const isDefault = (/** @type {string} */ name) =>
      FOR_THE_BROWSER.includes(name) ||
      // It adds only an entry to a menu, which can wait for Python.
      name === TRAINED_FILE ||
      // An upload follows the visitor to every page, but most pages never look at it.
      (isAboutFiles(name) && !this.#uploads.includes(name)) ||
      (name === "text" && !needs_text) ||
      JSON.stringify(params[name]) === JSON.stringify(this.#chosen[name] ?? defaults[name]);
    return !tooLong.length && Object.keys(params).every(isDefault);
  }

  /** Fetch the view of the preset that a request is for, if there is one. @param {Py.Request} request */
  async presetFor({ params, tooLong }) {
    const fits = (/** @type {Preset} */ { accepted }) =>
      Object.entries(accepted).every(([name, values]) =>
        values.some((value) => JSON.stringify(value) === JSON.stringify(params[name] ?? null)),
      );
    const preset = tooLong.length ? undefined : this.#presets.find(fits);
    if (!preset) return;
    try {
      const [[, data]] = await unpack(await fetchUnlessStalled(preset));
      return new DefaultView(new TextDecoder().decode(data), "");
    } catch (error) {
      console.warn(error); // Python draws it, and says so if the network has gone
    }
  }

  /** Give the part that holds for any view of the page. */
  titleAndBox() {
    const children = this.#page.children.flatMap((child) => {
      if (child.key === "answer" && child.children) return { ...child, children: [] };
      return child.key === "title" || ["toolbar", "editor"].includes(child.kind) ? child : [];
    });
    return { ...this.#page, revision: 0, children };
  }

  /** Give the whole page. @param {number} revision Of the view that it answers. */
  whole(revision) {
    const digest = `finished.${revision}`;
    const children = [...this.#page.children, { kind: "finished", key: "finished", digest }];
    const finished = JSON.stringify({ ...this.#finished, revision });
    const props = new Map(this.#page.props).set(digest, finished);
    return { ...this.#page, revision, children, props };
  }
}
