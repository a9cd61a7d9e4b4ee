/** The parameters of the page, and which of them follow the visitor to other pages. */

import { isPrivate } from "./link.js";

/** @typedef {import("./link.js").Params} Params */
/** @typedef {Record<string, string | string[] | null>} Changes */
/** What is not in the address, and a reload would lose. @typedef {{carried: Params, pages: [string, Params][]}} Memory */

const ALWAYS_CARRIED = ["present", "embed", "embed_options"];

/** Tell whether a parameter lists uploads, or answers a question about one. @param {string} name */
export const isAboutFiles = (name) => name.startsWith("_files-") || name.startsWith("_answer-");

/** Tell whether a parameter lasts for the whole visit, though no link holds it. */
const lastsTheVisit = (/** @type {string} */ name) => name === "_load" || isAboutFiles(name);

// The Deck page passes these files to Python for one job, which a reload must not repeat.
const PASSING = ["_files-deck", "_files-slides"];

const outlastsReload = (/** @type {string} */ name) =>
  !isPrivate(name) || (isAboutFiles(name) && !PASSING.includes(name));

/** @param {Params} params @param {(name: string) => boolean} wanted @returns {Params} */
const only = (params, wanted) =>
  Object.fromEntries(Object.entries(params).filter(([name]) => wanted(name)));

/** Make the change that removes these parameters. @param {string[]} names @returns {Changes} */
export const removing = (names) => Object.fromEntries(names.map((name) => [name, null]));

export class View {
  page = "";
  /** Replaced, never changed in place. @type {Params} */
  params = {};
  /** What Python used where the view is silent. Links spell these out, so they outlive a change of default. @type {Params} */
  defaults = {};
  /** The defaults that follow the text, and so stay out of the address. @type {string[]} */
  provisional = [];
  /** Why the link could not be read whole. */
  problem = "";
  limits = { text: 0, link: 0, qr: 0 };

  /** @type {string[]} */
  #carriedNames = [];
  /** @type {Params} */
  #carried = {};
  /** @type {Map<string, Params>} */
  #lastOnPage = new Map();

  /** @param {Changes} changes A null removes the parameter. @param {string} [problem] */
  change(changes, problem = "") {
    const params = { ...this.params };
    for (const [name, value] of Object.entries(changes)) {
      if (value === null) delete params[name];
      else params[name] = [value].flat();
    }
    this.#become(params, problem);
  }

  /** Move to a page. Follow with `carryOver` or `openLink`. @param {string} page @param {string[]} carries */
  enter(page, carries) {
    this.page = page;
    this.defaults = {};
    this.provisional = [];
    this.#carriedNames = [...ALWAYS_CARRIED, ...carries];
  }

  /** Restore this page's last view, with the shared parameters. @param {string[]} positions Parameters that depend on what may have changed elsewhere. */
  carryOver(positions) {
    const own = only(
      this.#lastOnPage.get(this.page) ?? {},
      (name) => !this.#carries(name) && !isPrivate(name) && !positions.includes(name),
    );
    this.#become({ ...own, ...only(this.#carried, (name) => this.#carries(name)) }, "");
  }

  /** @param {Params} params @param {string} problem */
  openLink(params, problem) {
    this.#become({ ...params, ...only(this.#carried, lastsTheVisit) }, problem);
  }

  /** Spell the view out for the address, so that a reload makes no choice for the visitor. */
  forAddress() {
    return { ...only(this.defaults, (name) => !this.provisional.includes(name)), ...this.params };
  }

  /** Gather what would follow the visitor to a page that carries these names. @param {string[]} names */
  carriedParams(names) {
    return only(this.#carried, (name) => ALWAYS_CARRIED.includes(name) || names.includes(name));
  }

  /** Gather what a reload would lose. @returns {Memory} */
  memory() {
    return {
      carried: only(this.#carried, outlastsReload),
      pages: [...this.#lastOnPage].map(([page, params]) => [
        page,
        only(params, (name) => !isPrivate(name)),
      ]),
    };
  }

  /** Take up where the tab left off, before entering a page. @param {Memory} memory @param {(entry: string) => unknown} hasFile */
  recall({ carried, pages }, hasFile) {
    this.#lastOnPage = new Map(pages);
    this.#carried = {};
    for (const [name, values] of Object.entries(carried)) {
      const kept = name.startsWith("_files-") ? values.filter(hasFile) : values;
      if (kept.length) this.#carried[name] = kept;
    }
  }

  /** @param {string} name */
  #carries(name) {
    return this.#carriedNames.includes(name) || lastsTheVisit(name);
  }

  /** @param {Params} params @param {string} problem */
  #become(params, problem) {
    this.params = params;
    this.problem = problem;
    this.#lastOnPage.set(this.page, params);
    this.#carried = {
      ...only(this.#carried, (name) => !this.#carries(name)),
      ...only(params, (name) => this.#carries(name)),
    };
  }
}
