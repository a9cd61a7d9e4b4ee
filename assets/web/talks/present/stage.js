/** Present shows one screen at a time, fitted to the window, over the box. */

import { button, html } from "../../core/dom.js";
import { pageRoot } from "../../core/draw.js";
import { whileBusy } from "../../core/status.js";
import { get, set } from "../../core/store.js";
import { fit } from "../../pictures/fit.js";
import { largest } from "../../pictures/largest.js";
import { currentSlide, customTitle, endShow } from "../deck/show.js";
import { directionOf, move, screensToPresent } from "./clicker.js";
import { putOnStage, TEXT_FIELD } from "./on_stage.js";
import { closedFolds, currentScreen, headingOf, holdPlace } from "./screens.js";

/** @typedef {import("./screens.js").Screen} Screen */
/** @typedef {import("./screens.js").Picture} Picture */

// How far the type of a screen of words may grow, as a multiple of the least.
const GROWTH_OF_WORDS = 2.2;

/** Give the least type that the back row can read, which css/9-present.css sets as 1rem. */
const leastType = () => Number.parseFloat(getComputedStyle(document.documentElement).fontSize);

export const isPresenting = () => get("present") === "1";

export function stopPresenting() {
  if (document.fullscreenElement) document.exitFullscreen();
  holdPlace();
  if (!endShow()) set({ present: null, screen: null }, { browserOnly: true });
}

/** Fit a screen of words to the stage. Those that do not fit in the least type scroll. @param {HTMLElement} element */
function fitWords(element) {
  largest(Math.ceil(leastType()), GROWTH_OF_WORDS * leastType(), (type) => {
    element.style.setProperty("--tg-fitted", `${type}px`);
    return element.scrollHeight <= element.clientHeight + 1;
  });
}

/** Make the heading, the buttons that go beside Share, and `update` for each change of the view. */
export function createStage() {
  const page = document.documentElement;
  const heading = html("p", { class: "tg-stage-heading", role: "heading", "aria-level": 1 });
  const place = html("span", { class: "tg-quiet tg-stage-place", "aria-live": "polite" });
  const options = button("Options", () => showOptions(!page.hasAttribute("data-options")));
  const notes = html("p", { class: "tg-stage-notes", dir: "auto", hidden: true });
  const notesButton = button("Notes", () => {
    notesButton.setAttribute("aria-pressed", String(!wantsNotes()));
    arrangeSoon();
  });
  const toggleFullScreen = () =>
    document.fullscreenElement ? document.exitFullscreen() : page.requestFullscreen();
  const buttons = html(
    "span",
    { class: "tg-stage-buttons" },
    button("‹", () => move(-1), { "aria-label": "Back" }),
    place,
    button("›", () => move(1), { "aria-label": "Forward" }),
    options,
    notesButton,
    document.fullscreenEnabled && button("Full screen", toggleFullScreen),
  );
  const wantsNotes = () => notesButton.getAttribute("aria-pressed") === "true";
  let isArranging = false;
  /** The picture on stage, and what it was last fitted for. @type {Picture | undefined} */
  let onStage;
  let fitted = { view: "", version: 0, type: Infinity };

  /** @param {boolean} shown */
  function showOptions(shown) {
    page.toggleAttribute("data-options", shown);
    options.setAttribute("aria-pressed", String(shown));
    arrangeSoon();
  }

  /** @param {Screen[]} screens @param {Screen | undefined} screen */
  function label(screens, screen) {
    const slide = currentSlide();
    const title = slide && customTitle(slide.slide, screen?.picture);
    heading.textContent = title || headingOf(screen);
    heading.toggleAttribute("data-own", Boolean(title));
    notes.textContent = slide?.slide.notes ?? "";
    notesButton.hidden = !notes.textContent;
    notes.hidden = !notes.textContent || !wantsNotes();
    const [number, count] = slide
      ? [slide.index + 1, slide.deck.slides.length]
      : [screen ? screens.indexOf(screen) + 1 : 0, screens.length + closedFolds().length];
    place.textContent = count ? `${number} of ${count}` : "";
  }

  /** Take over the drawing of a picture, and hand the last one back to the page. @param {Picture} [picture] */
  async function takeOver(picture) {
    const before = onStage;
    if (picture === before) return;
    onStage = picture;
    fitted = { view: "", version: 0, type: Infinity };
    if (picture) picture.refit = arrangeSoon;
    if (!before) return;
    before.refit = null;
    if (before.figure.isConnected) await before.show();
  }

  /** @param {Picture} picture */
  async function fitPicture(picture) {
    const { body, figure, version } = picture;
    const state = picture.state();
    const [width, height] = [figure.clientWidth, figure.clientHeight];
    const view = JSON.stringify([get("text"), get("slide"), state.panels, width, height]);
    if (view === fitted.view && version === fitted.version) return;
    // From one step of an animation to the next the type may shrink, but does not jump about.
    const most = picture.steps() > 1 && view === fitted.view ? fitted.type : Infinity;
    await picture.redraw(() => {
      const { type } = fit(body, picture.stillAt(state.step), state, leastType(), most);
      fitted = { view, version, type };
    });
  }

  async function arrange() {
    isArranging = false;
    if (!isPresenting()) return;
    const screens = screensToPresent();
    const screen = currentScreen(screens);
    putOnStage(screen, page.hasAttribute("data-options"));
    label(screens, screen);
    if (screen && !screen.picture && !screen.instead) fitWords(screen.element);
    await Promise.all([takeOver(screen?.picture), screen?.picture && fitPicture(screen.picture)]);
  }

  function arrangeSoon() {
    if (isArranging || !isPresenting()) return;
    isArranging = true;
    whileBusy(() => new Promise(requestAnimationFrame).then(arrange));
  }

  // A picture says for itself when it changes, and the toolbar's words are written here.
  const matters = (/** @type {MutationRecord} */ { target }) =>
    !(target instanceof Element && target.closest(".tg-body, .tg-widget-toolbar, dialog"));
  const watcher = new MutationObserver((records) => records.some(matters) && arrangeSoon());
  addEventListener("resize", arrangeSoon);
  addEventListener("keydown", onKey, true);
  addEventListener("input", onInput, true);
  addEventListener("click", onClick, true);

  function update() {
    if (page.hasAttribute("data-present") !== isPresenting()) {
      page.toggleAttribute("data-present", isPresenting());
      showOptions(false);
      watcher.disconnect();
      if (!isPresenting()) return whileBusy(takeOver);
      watcher.observe(pageRoot, { childList: true, subtree: true });
      watcher.observe(page, { attributeFilter: ["data-stale"] });
      // Or the first arrow would move the caret, and not the talk.
      if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    }
    arrangeSoon();
  }

  return { heading, buttons, notes, update };
}

/** Typing keeps the screen in its place, but another option may lead to another picture. @param {Event} event */
function onInput({ target }) {
  if (!isPresenting() || !(target instanceof Element)) return;
  holdPlace(target.matches(TEXT_FIELD) ? currentScreen(screensToPresent()) : undefined);
}

/** @param {Event} event */
function onClick({ target }) {
  if (target instanceof Element && target.closest(".tg-preset, .tg-tab")) holdPlace();
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (!isPresenting() || document.querySelector("dialog[open]")) return;
  const field = event.target instanceof HTMLElement && event.target.matches(TEXT_FIELD);
  const direction = directionOf(event);
  if (event.key === "Escape" && !field) return stopPresenting();
  if (event.key !== "Escape" && !direction) return;
  // Leaving the box hands the arrows back to the talk. Space must not press a button as well.
  if (event.target instanceof HTMLElement) event.target.blur();
  event.preventDefault();
  event.stopPropagation();
  if (direction) move(direction);
}
