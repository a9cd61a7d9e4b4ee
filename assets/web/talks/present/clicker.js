/**
 * Moves a talk forwards and back: through an animation's steps, then a screen's main button, then
 * the page's screens, and then a deck's slides.
 */

import { currentSlide, openSlide } from "../deck/show.js";
import { isUnanswered, untilReady } from "../../core/status.js";
import { get, set, store } from "../../core/store.js";
import {
  allOnPage,
  currentScreen,
  foldAfter,
  holdPlace,
  screensOnPage,
  widgetsAfter,
} from "./screens.js";

/** @typedef {import("./screens.js").Screen} Screen */
/** @typedef {1 | -1} Direction */

/** @type {Record<string, Direction>} */
const KEYS = { PageDown: 1, ArrowRight: 1, ArrowDown: 1, PageUp: -1, ArrowLeft: -1, ArrowUp: -1 };
const FIELDS = "textarea, input, select, [contenteditable]";

/** Presses wait for the one before, which may be loading a page. */
let moving = Promise.resolve();

/** Tell which way a key moves the talk, if at all. @param {KeyboardEvent} event @returns {Direction | undefined} */
export function directionOf({ key, target, shiftKey, ctrlKey, altKey, metaKey, isComposing }) {
  if (ctrlKey || altKey || metaKey || isComposing) return undefined;
  // A field keeps every key that can edit it. A clicker's own two still work there.
  const inField = target instanceof Element && target.closest(FIELDS);
  if (inField && !key.startsWith("Page")) return undefined;
  if (key === " ") return shiftKey ? -1 : 1;
  return KEYS[key];
}

/** Move the talk one place on or back, after any earlier press. @param {Direction} direction */
export function move(direction) {
  // Or every impatient press would move the talk on once the server is back.
  if (isUnanswered()) return;
  const next = () => moveNow(direction);
  moving = moving.then(next, next);
}

/** List the screens to go through. A slide that names a picture has only that, and any that its button made. */
export function screensToPresent() {
  const all = screensOnPage();
  const isOfOnePicture = currentSlide() && all.some(({ key }) => key === get("figure"));
  return all.filter(({ key }) => !isOfOnePicture || [get("figure"), get("screen")].includes(key));
}

/** Open a slide at its first screen, or at its last when going back. @param {number} index @param {Direction} [direction] */
export async function showSlide(index, direction = 1) {
  if (!(await openSlide(index))) return;
  holdPlace();
  const screens = screensToPresent();
  const screen = direction === 1 ? currentScreen(screens) : screens.at(-1);
  // A view that was kept partway through its animation opens there. A finished one plays again.
  const isPartway = screen?.picture && screen.picture.linkedStep() < screen.picture.steps() - 1;
  const keepsStep = direction === 1 && isPartway && !currentSlide()?.slide.steps.length;
  if (screen && !keepsStep) enter(screen, direction);
}

/** @param {Direction} direction */
async function moveNow(direction) {
  await untilReady();
  if (get("present") !== "1") return;
  const screens = screensToPresent();
  const screen = currentScreen(screens);
  if (screen && takeStep(screen, direction)) return;
  if (screen && direction === 1 && (await pressMainButton(screen))) return;
  const slide = currentSlide();
  const fold = direction === 1 && !slide && foldAfter(screens, screen);
  if (fold) {
    if (screen) set({ screen: screen.key }, { browserOnly: true });
    fold.click();
    return moveNow(direction);
  }
  const next = screen && screens[screens.indexOf(screen) + direction];
  if (next) return enter(next, direction);
  if (slide) return showSlide(slide.index + direction, direction);
  allOnPage(direction === 1 ? "[data-present-next]" : "[data-present-back]")[0]?.click();
}

/** @param {Screen} screen */
function stepsOf({ picture }) {
  const count = picture?.steps() ?? 0;
  const chosen = currentSlide()?.slide.steps.filter((step) => step < count) ?? [];
  return chosen.length ? chosen : Array.from({ length: count }, (_, step) => step);
}

/** @param {Screen} screen @param {Direction} direction */
function takeStep(screen, direction) {
  const [steps, now] = [stepsOf(screen), screen.picture?.step() ?? 0];
  if (steps.length < 2) return false;
  // With no step in the view, as after typing, the finished result shows. A press replays it.
  const replays = direction === 1 && get("step") === undefined && now >= steps[steps.length - 1];
  const ahead = steps.filter((step) => replays || (step - now) * direction > 0);
  const next = ahead.at(direction === 1 ? 0 : -1);
  if (next !== undefined) screen.picture?.player?.jump(next);
  return next !== undefined;
}

/**
 * Find the button that a press of the clicker stands for, such as Repair or a lesson's answer.
 * Loading a model always takes a real click.
 * @param {Screen} screen @returns {HTMLElement | undefined}
 */
export function mainButtonOf({ element, instead }) {
  const reveal = element.querySelector("[data-present-reveal]");
  if (reveal instanceof HTMLElement) return reveal;
  const slide = currentSlide();
  const nextQuery = new URLSearchParams(slide?.deck.slides[slide.index + 1]?.query);
  return (
    (instead ?? widgetsAfter(element, screensOnPage()))
      .filter((row) => row.matches(".tg-widget-controls"))
      // If the next slide is the picture that a button makes, the talk need not show it twice.
      .filter((row) => instead || row.dataset.key !== nextQuery.get("figure"))
      .map((row) => row.querySelector(".tg-primary:enabled:not([data-loads])"))
      .find((button) => button instanceof HTMLElement)
  );
}

/** Press it, and show the picture that it makes. Tell whether it changed anything. @param {Screen} screen */
async function pressMainButton(screen) {
  const view = JSON.stringify(store.params);
  const known = screensOnPage().map(({ key }) => key);
  mainButtonOf(screen)?.click();
  if (JSON.stringify(store.params) === view) return false;
  await untilReady();
  const made = screensOnPage().find(({ key }) => !known.includes(key));
  if (made && screen.picture) enter(made, 1);
  return true;
}

/** @param {Screen} screen @param {Direction} direction */
function enter(screen, direction) {
  holdPlace();
  set({ screen: screen.key }, { browserOnly: true });
  const step = stepsOf(screen).at(direction === 1 ? 0 : -1);
  if (step !== undefined) screen.picture?.player?.jump(step);
}
