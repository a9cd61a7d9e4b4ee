/**
 * The page's end of worker.js: one run at a time, and a new worker if the old one fails.
 * <html data-python="idle"> says that Python has finished the latest run.
 */

import { parsePage } from "../../core/draw.js";
import { Notice } from "./notice.js";

/** @typedef {{drawPage: (page: import("../../core/draw.js").Page) => unknown, showProgress: (fraction: number, label: string) => void}} Output */

/** @typedef {import("./models/starting.js").Failure} ModelFailure */

// A worker that the browser has killed says nothing, and nor does work that cannot be stopped.
const LONGEST_SILENCE = 12_000;
const WORKER = new URL("worker.js", import.meta.url);
// A model reads fewer before a bar could be read.
const PROGRESS_FROM_TOKENS = 30;
const STARTING = "Starting Python…";

const notice = new Notice();

export class Python {
  /** Whether this worker has finished a run. */
  hasRun = false;
  /** Its models, each with what to do if it runs out of memory. @type {Map<string, () => void>} */
  models = new Map();
  /** Each start of a model that awaits its outcome. @type {Set<(failure: ModelFailure) => void>} */
  #starts = new Set();
  /** @type {Worker | null} */
  #worker = null;
  /** @type {{ticket: string, output: Output, again: () => void} | null} */
  #run = null;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #watchdog;
  #hasFailed = false;
  #onFinished;

  /** @param {() => void} onFinished */
  constructor(onFinished) {
    this.#onFinished = onFinished;
  }

  /** @param {object} request @param {string[]} packs @param {Output} output */
  run(request, packs, output) {
    this.cancel();
    const ticket = URL.createObjectURL(new Blob(["current"], { type: "text/plain" }));
    this.#run = { ticket, output, again: () => this.run(request, packs, output) };
    if (this.hasRun) notice.clear();
    else if (!notice.isShown || this.#hasFailed) notice.loading(STARTING);
    this.#hasFailed = false;
    this.#started().postMessage({ type: "run", request, packs, ticket });
    this.#watch();
  }

  /** Stop Python at its next widget, or its next report of progress. */
  cancel() {
    if (this.#run) URL.revokeObjectURL(this.#run.ticket);
    this.#run = null;
    delete document.documentElement.dataset.python;
    clearTimeout(this.#watchdog);
  }

  /** @param {string} id @param {File} file */
  async upload(id, file) {
    const bytes = new Uint8Array(await file.arrayBuffer());
    this.#started().postMessage({ type: "file", id, bytes }, [bytes.buffer]);
  }

  /** @param {string} id */
  forget(id) {
    this.#worker?.postMessage({ type: "forget", id });
  }

  /**
   * Start a model in the worker, and give null, or else why it could not.
   * @param {string} name @param {import("./models/starting.js").Fetched} fetched
   * @param {() => void} onOutOfMemory For a failure later on.
   */
  async startModel(name, fetched, onOutOfMemory) {
    const { port1, port2 } = new MessageChannel();
    this.#started().postMessage({ type: "model", name, fetched }, [port2]);
    /** @type {ModelFailure | null} */
    const failure = await new Promise((resolve) => {
      this.#starts.add(resolve);
      port1.onmessage = ({ data }) => this.#starts.delete(resolve) && resolve(data);
    });
    if (!failure) this.models.set(name, onOutOfMemory);
    return failure;
  }

  #started() {
    if (!this.#worker) {
      this.#worker = new Worker(WORKER, { type: "module" });
      this.#worker.onmessage = ({ data }) => this.#receive(data);
      this.#worker.onerror = async ({ message }) => {
        if (message) return this.#died();
        this.#end();
        // The worker's own script did not arrive.
        const reply = await fetch(WORKER).catch(() => null);
        this.#fail(reply?.status === 404 ? "replaced" : "fetch");
      };
    }
    return this.#worker;
  }

  /** @param {any} news */
  #receive(news) {
    if (news.why === "died") return this.#died();
    if (!this.#run || news.ticket !== this.#run.ticket) return;
    this.#watch();
    if (news.type === "failed") return this.#fail(news.why);
    if (news.type === "fetching" && news.done < news.total) {
      return notice.fetching(this.hasRun ? "Loading" : "Loading Python", news.done, news.total);
    }
    if (news.type === "reading" && news.total >= PROGRESS_FROM_TOKENS) {
      return notice.loading(
        `${news.label}: ${news.done} of ${news.total} tokens`,
        news.done / news.total,
      );
    }
    if (news.type === "finished") {
      this.cancel();
      this.hasRun = true;
      document.documentElement.dataset.python = "idle";
      this.#onFinished();
    }
    if (this.hasRun || news.type === "progress") notice.clear();
    else notice.loading(STARTING);
    if (news.type === "page") this.#run?.output.drawPage(parsePage(news.message));
    if (news.type === "progress") this.#run?.output.showProgress(news.fraction, news.label);
  }

  #watch() {
    clearTimeout(this.#watchdog);
    const restart = () => {
      this.#end();
      this.#run?.again();
    };
    this.#watchdog = setTimeout(() => this.#fail("silent", restart), LONGEST_SILENCE);
  }

  /** @param {import("./notice.js").Failure} why */
  #fail(why, retry = this.#run?.again) {
    clearTimeout(this.#watchdog);
    this.#hasFailed = true;
    if (retry) notice.failed(why, retry);
  }

  /** Handle the worker's death. A model is taken to be the cause, and the page goes on without it. */
  #died() {
    const [handlers, wasStarting] = [[...this.models.values()], this.#starts.size > 0];
    this.#end();
    if (!handlers.length && !wasStarting) return this.#fail("died");
    this.cancel();
    handlers.forEach((onOutOfMemory) => onOutOfMemory());
  }

  #end() {
    this.#starts.forEach((resolve) => resolve({ why: "memory" }));
    this.#starts.clear();
    this.models.clear();
    this.#worker?.terminate();
    this.#worker = null;
    this.hasRun = false;
  }
}
