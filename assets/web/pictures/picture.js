/**
 * What every picture has: a title that states the finding, a footer, a state and its downloads.
 * Present, decks and the `figure` command reach the page's pictures through `pictures()`.
 */

import { button, html } from "../core/dom.js";
import { whileBusy } from "../core/status.js";
import { get, subscribe, wholeView } from "../core/store.js";
import { drawInline, plainWords } from "./parts/chips.js";
import { contextIn } from "./parts/context.js";
import { namePlots, paintPlots, plotNames, reusePlots } from "./parts/plot.js";
import { isAdjusted, resetView } from "./parts/plot_view.js";
import { readState, writeState } from "./state.js";

/**
 * A picture at one step.
 * @typedef {object} Still
 * @property {Py.Inline[]} title
 * @property {string} footer
 * @property {() => Py.DataTable} table
 * @property {(context: import("./parts/context.js").Context) => Element[]} draw Draws its parts. For
 *   a fitted context they must be new elements, since fitting changes them.
 */

/**
 * @typedef {import("./export/choices.js").Choices} Choices
 * @typedef {import("./state.js").State} State
 * @typedef {object} Downloads How a picture becomes a file.
 * @property {(picture: Picture, choices: Partial<Choices>) => Promise<Blob>} render
 * @property {(picture: Picture) => Promise<void>} open Opens the Download dialog.
 */

/** @type {WeakMap<Element, Picture>} */
const framed = new WeakMap();
/** @type {((picture: Picture) => Element)[]} */
const actions = [];

export class Picture {
  /** How many times it has been shown. Until the first, `stillAt` has no data and would fail. */
  version = 0;
  /** While it is on Present's stage, this is called in place of drawing it. @type {(() => void) | null} */
  refit = null;
  /** Whether it has a simpler form for a slide. */
  hasSlideForm = false;
  /** Its widget sets this if it can be animated. @type {ReturnType<typeof import("./player.js").createPlayer> | undefined} */
  player;
  #shownState = "";
  #reset = button("", () => this.#resetState(), { class: "tg-action", hidden: true });

  /** @param {HTMLElement} root @param {(step: number) => Still} stillAt @param {Downloads} downloads */
  constructor(root, stillAt, downloads) {
    /** Its name in links. */
    this.key = root.dataset.key ?? "main";
    this.stillAt = stillAt;
    this.downloads = downloads;
    this.caption = html("figcaption");
    this.body = html("div", { class: "tg-body" });
    this.footer = html("p", { class: "tg-footer" });
    const openDownloads = () => {
      this.player?.pause();
      return downloads.open(this);
    };
    this.download = button("Download", openDownloads, {
      class: "tg-action tg-download",
      "aria-haspopup": "dialog",
    });
    const foot = html("div", { class: "tg-row tg-foot" }, this.footer, this.#reset, this.download);
    this.figure = html("figure", { class: "tg-picture" }, this.caption, this.body, foot);
    root.append(this.figure);
    framed.set(this.figure, this);
    subscribe(this.#reset, () => this.#followView());
    this.download.before(...actions.map((make) => make(this)));
  }

  /** Draw it on the page in its present state. Its widget calls this when its data or step changes. */
  async show() {
    const state = this.state();
    const still = this.stillAt(state.step);
    this.version++;
    this.#shownState = JSON.stringify([state.title, state.panels, state.forSlide]);
    this.caption.replaceChildren(...drawInline(this.titleIn(state)));
    this.footer.textContent = still.footer;
    if (this.refit) return this.refit();
    this.body.classList.remove("tg-fitted");
    this.body.removeAttribute("style");
    const parts = still.draw({ ...contextIn(this.body, state.step), panels: state.panels });
    // A part that is already there keeps its scroll position only if it is left in place.
    if (!parts.length || parts.some((part, index) => part !== this.body.children[index]))
      await this.redraw(() => this.body.replaceChildren(...parts));
    this.#offerReset();
  }

  /** Let `draw` fill the body afresh, and then paint its plots. @param {() => unknown} draw */
  redraw(draw) {
    const painted = [...this.body.querySelectorAll(".tg-plot")];
    draw();
    reusePlots(painted, this.body);
    namePlots(this.body, this.key);
    return paintPlots(this.body);
  }

  /** @returns {State} */
  state() {
    return readState(this.key, this.step());
  }

  /** Count the steps of its animation. A still picture has none. */
  steps() {
    return this.player?.steps() ?? 0;
  }

  step() {
    return this.player?.step() ?? 0;
  }

  /** Give the step that its link stands for. A link with no step stands for the finished result. */
  linkedStep() {
    return get("step") ? this.step() : Math.max(this.steps() - 1, 0);
  }

  /** Give the title that it has in a state. @param {State} state */
  titleIn({ title, step }) {
    if (title === null) return [];
    return title ? [title] : this.stillAt(step).title;
  }

  /** Give its title in plain words, even if it is drawn with none. */
  title(step = this.step()) {
    return this.state().title || plainWords(this.stillAt(step).title);
  }

  /** Name all its panels, including those that its state leaves out. */
  panelNames() {
    const panels = this.#drawnWhole().querySelector(":scope > .tg-columns")?.children ?? [];
    return [...panels].map(
      (panel, index) => panel.getAttribute("data-name") || `Panel ${index + 1}`,
    );
  }

  /** Describe it for someone who cannot see it. */
  description(step = this.step()) {
    const { title, footer } = this.stillAt(step);
    const images = [...this.#drawnWhole(step).querySelectorAll('[role="img"]')];
    const spoken = images.map((one) => one.getAttribute("aria-label"));
    const sentences = new Set([plainWords(title), ...spoken, footer]);
    return [...sentences].map((words) => words?.replace(/\.?$/, ".")).join(" ");
  }

  /** Give the parameters of a link to this picture as it stands. @returns {import("../core/link.js").Params} */
  view() {
    const { figure, ...params } = wholeView();
    if (this.steps() > 1) params.step = [String(this.step())];
    return this === mainPicture() && pictures().length === 1
      ? params
      : { ...params, figure: [this.key] };
  }

  /** Make a file of it. @param {Partial<Choices>} [choices] They override the link's. */
  render(choices = {}) {
    return this.downloads.render(this, choices);
  }

  #drawnWhole(step = this.step()) {
    return html("div", {}, ...this.stillAt(step).draw({ step, room: () => 1e4, fitted: true }));
  }

  #followView() {
    if (!this.version) return;
    const { title, panels, forSlide } = this.state();
    if (JSON.stringify([title, panels, forSlide]) !== this.#shownState)
      whileBusy(() => this.show());
    this.#offerReset();
  }

  #offerReset() {
    const { title, panels, forSlide } = this.state();
    const isEdited = title !== "" || forSlide || panels.length > 0;
    this.#reset.textContent = isEdited ? "Reset picture" : "Reset plot";
    this.#reset.hidden = !isEdited && !plotNames(this.body).some(isAdjusted);
  }

  #resetState() {
    plotNames(this.body).forEach(resetView);
    writeState(this.key, { title: "", panels: [], forSlide: false });
  }
}

/** @param {string} selector */
const picturesAt = (selector) =>
  [...document.querySelectorAll(selector)].flatMap((figure) => framed.get(figure) ?? []);

/** List the page's pictures from the top down. */
export const pictures = () => picturesAt(".tg-picture:not([hidden])").filter((one) => one.version);

const mainPicture = () =>
  pictures().find(({ figure }) => figure.hasAttribute("data-main")) ?? pictures().at(0);

/** Give the picture that the link names, or else the page's main one. */
export const chosenPicture = () =>
  pictures().find(({ key }) => key === get("figure")) ?? mainPicture();

/** Put a control beside Download on every picture, now and later. @param {(picture: Picture) => Element} make */
export function addPictureAction(make) {
  actions.push(make);
  for (const picture of picturesAt(".tg-picture")) picture.download.before(make(picture));
}
