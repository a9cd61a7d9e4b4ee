/** The Load button of a model, and all that follows it: progress, Cancel, and what went wrong. */

import { button, html, problemLine } from "../../../core/dom.js";
import { untilReady } from "../../../core/status.js";
import { rerun, set, wholeView } from "../../../core/store.js";
import { tryStorage } from "../../../core/stored.js";
import { removing } from "../../../core/view.js";
import { Notice } from "../notice.js";
import { Gone } from "../packs.js";
import { site } from "../site.js";
import { Download } from "./download.js";

/**
 * From `offer_load`, in pages/ui/model_picker.py.
 * @typedef {object} Offer
 * @property {string} name
 * @property {string} fallback The model that takes its place if this device cannot run it.
 * @property {string[]} clears The parameters that mean nothing to another model.
 * @property {import("../packs.js").Pack[]} pieces
 * @property {string[]} paths
 * @property {number} size
 * @property {number} context
 *
 * @typedef {import("../python.js").Python} Python
 */

const RUNTIME_PACK = "llama";
// What the browser, the page, Python and llama.cpp need beside the weights.
const OTHER_MEMORY_BYTES = 1e9;
// Set while a model starts. A browser that kills the tab then gives no warning, and the same
// start would kill it again after the reload.
const STARTING = `tokenglass starting a model ${import.meta.url}`;

/** @type {Map<string, Loader>} */
const loaders = new Map();

const wholeMegabytes = (/** @type {number} */ bytes) => Math.ceil(bytes / 1e6).toLocaleString("en");
const endStarting = () => tryStorage(() => sessionStorage.removeItem(STARTING));

addEventListener("pagehide", endStarting);

/** Draw a model's loader, whose download goes on when its button leaves the page. @param {Element} root @param {Offer} offer @param {Python} python */
export function showLoader(root, offer, python) {
  const loader = loaders.get(offer.name) ?? new Loader(offer, python);
  loaders.set(offer.name, loader);
  root.replaceChildren(loader.element);
  return loader.appear();
}

class Loader {
  element = html("div", { class: "tg-row tg-model-loader" });
  #offer;
  #python;
  #download;
  #notice = new Notice();
  #isBusy = false;
  /** After a failure, only a click starts the model again. */
  #hasFailed = false;

  /** @param {Offer} offer @param {Python} python */
  constructor(offer, python) {
    this.#offer = offer;
    this.#python = python;
    const others = new Set(offer.paths.map((path) => site.packOf[path]).filter(Boolean));
    const packs = [...others].map((name) => site.packs[name]);
    this.#download = new Download([site.packs[RUNTIME_PACK], ...offer.pieces, ...packs]);
  }

  /** Start a model that an earlier click has fetched, and offer any other. */
  async appear() {
    const missing = await this.#download.missingBytes();
    if (this.#isBusy) return this.#notice.clear();
    if (this.#python.models.has(this.#offer.name)) return;
    if (tryStorage(() => sessionStorage.getItem(STARTING)) === this.#offer.name) {
      return void this.#giveUp("memory");
    }
    if (missing || this.#hasFailed) return this.#showButton();
    // Not awaited: the page is drawn, and can be typed in, while the model starts.
    this.#load();
  }

  /** @param {string} [problem] */
  async #showButton(problem) {
    const { name } = this.#offer;
    const missing = await this.#download.missingBytes();
    const size = missing ? `${wholeMegabytes(missing)} MB` : "already downloaded";
    // The tokeniser may be here already, which is no part of a download that was begun.
    const isBegun = missing > 0 && missing <= this.#download.bytes - this.#offer.pieces[0].bytes;
    const label = `Load ${name} (${size}${isBegun ? " more" : ""})`;
    const load = button(label, () => this.#load(), { class: "tg-button tg-primary" });
    const offline = "caches" in self ? ", even offline" : "";
    const gain = html("span", { class: "tg-quiet" }, `Runs your text in this browser${offline}.`);
    if (problem) this.#show(problemLine(problem), load);
    else this.#show(load, gain);
  }

  /** Replace what is shown, and keep the focus on whichever button there is. @param {...HTMLElement} children */
  #show(...children) {
    const hadFocus = this.element.contains(document.activeElement);
    this.element.replaceChildren(...children);
    if (hadFocus) this.element.querySelector("button")?.focus();
  }

  async #load() {
    if (this.#isBusy) return;
    // Only Chromium says, in gigabytes, and only once is its word taken against the visitor's.
    const memory = /** @type {any} */ (navigator).deviceMemory * 2 ** 30;
    if (!this.#hasFailed && memory < this.#offer.size + OTHER_MEMORY_BYTES) {
      return this.#giveUp("memory");
    }
    this.#isBusy = true;
    const packs = await this.#fetch();
    if (packs && this.element.isConnected) await this.#start(packs);
    this.#isBusy = false;
  }

  async #fetch() {
    const { name } = this.#offer;
    const [cancelling, total] = [new AbortController(), this.#download.bytes];
    const bar = html("progress", { "aria-label": `Downloading ${name}` });
    const words = html("span", { class: "tg-quiet" });
    const report = (/** @type {number} */ done) => {
      bar.value = done / total;
      words.textContent = `${Math.floor(done / 1e6)} of ${wholeMegabytes(total)} MB`;
      if (!this.element.isConnected) this.#notice.fetching(`Loading ${name}`, done, total);
    };
    const missing = await this.#download.missingBytes();
    if (missing) {
      const advice = `Downloading ${name}. You can go on typing, or use another page.`;
      const cancel = button("Cancel", () => cancelling.abort());
      this.#show(html("p", {}, advice), cancel, bar, words);
      report(total - missing);
    }
    try {
      return await this.#download.fetchAll(report, cancelling.signal);
    } catch (error) {
      if (cancelling.signal.aborted) return void (await this.#showButton());
      console.warn(error);
      this.#notice.clear();
      await this.#showButton("The download broke off. It will go on from where it stopped.");
      if (error instanceof Gone) new Notice().failed("replaced", () => {});
      else if (!this.element.isConnected) new Notice().failed("fetch", () => this.#load());
      else if (!navigator.onLine) addEventListener("online", () => this.#load(), { once: true });
    } finally {
      this.#notice.clear();
    }
  }

  /** @param {Blob[]} packs */
  async #start([runtime, ...rest]) {
    const { name, pieces, size, context } = this.#offer;
    const bar = html("progress", { "aria-label": `Starting ${name}` });
    this.#show(html("p", { role: "status" }, `Starting ${name}…`), bar);
    tryStorage(() => sessionStorage.setItem(STARTING, name));
    const fetched = { runtime, pieces: rest.slice(0, pieces.length), size, context };
    const failure = await this.#python.startModel(name, fetched, () => this.#giveUp("memory"));
    if (failure?.why === "damaged") {
      endStarting();
      await this.#download.discard(failure.pack);
      return this.#showButton("A part of the download was damaged, and must be fetched again.");
    }
    this.#download.release();
    if (failure) return this.#giveUp(failure.why);
    this.#hasFailed = false;
    rerun();
    // Its first run is when the memory is really used.
    untilReady().then(endStarting);
  }

  /** Say why, and go on with the same text and the built-in model. @param {"memory" | "unsupported"} why */
  #giveUp(why) {
    const { name, fallback, clears } = this.#offer;
    endStarting();
    this.#hasFailed = true;
    const naming = Object.entries(wholeView()).filter(
      ([parameter, values]) => /(^|_)model$/.test(parameter) && values.at(-1) === name,
    );
    new Notice().failed(why, () => {});
    if (!naming.length) return rerun();
    const replaced = Object.fromEntries(naming.map(([parameter]) => [parameter, fallback]));
    set({ ...removing(clears), ...replaced });
  }
}
