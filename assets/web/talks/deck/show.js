/** Holds the deck that is being presented. The tab keeps it, so a reload stays on the slide. */

import { isPrivate, readQuery } from "../../core/link.js";
import { get, go, store } from "../../core/store.js";
import { readStored, writeStored } from "../../core/stored.js";
import { MOST_SLIDES } from "./decks.js";

/** @typedef {import("../../core/link.js").Params} Params */
/** @typedef {{deck: import("./decks.js").Deck, home: Params}} Show */

const KEY = "show";
const TITLES_KEY = "repeated titles";
// How a link is shown is no part of its view.
const NOT_OF_THE_VIEW = ["present", "screen", "slide", "embed", "embed_options"];

/** @returns {Show | null} */
const stored = () => readStored("tab", KEY);

/** Leave out the parameters that record a click or say how a view is shown. @param {Params} params */
export const viewOnly = (params) =>
  Object.fromEntries(
    Object.entries(params).filter(([name]) => !NOT_OF_THE_VIEW.includes(name) && !isPrivate(name)),
  );

/**
 * Open a slide's view. It is read as any link is, so it cannot grant itself a download.
 * @param {Py.Slide} slide @param {Params} more @param {{replace: boolean}} how
 * @returns {Promise<string>} What is wrong with its link, if anything.
 */
export async function openView(slide, more, how) {
  const { params, problem } = await readQuery(slide.query, store.limits);
  await go(slide.page, { ...viewOnly(params), ...more }, how);
  return problem;
}

/** Make this the deck that `showSlide` presents. @param {import("./decks.js").Deck} deck */
export function prepareShow(deck) {
  writeStored("tab", KEY, { deck, home: viewOnly(store.params) });
}

/** Give the slide that is being presented. A view is a slide only if it has the slide's number, which no other way to a page gives it. */
export function currentSlide() {
  const [show, number] = [stored(), Number(get("slide"))];
  const slide = show?.deck.slides[number - 1];
  if (!show || slide?.page !== store.page || get("present") !== "1") return null;
  return { deck: show.deck, index: number - 1, slide };
}

/** Open a slide of the show. @param {number} index @returns {Promise<boolean>} Whether the deck has such a slide. */
export async function openSlide(index) {
  const slide = stored()?.deck.slides[index];
  if (!slide) return false;
  const more = { present: ["1"], slide: [String(index + 1)] };
  // One history entry for the whole talk, so that Back returns to the deck.
  await openView(slide, more, { replace: store.page !== "deck" || get("present") === "1" });
  return true;
}

/** End the show, and go back to the Deck page. @returns {boolean} Whether a deck was being presented. */
export function endShow() {
  const show = currentSlide() && stored();
  writeStored("tab", KEY, null);
  if (show) go("deck", show.home, { replace: true });
  return Boolean(show);
}

/**
 * Give a slide's title if the speaker wrote it. One that only repeats the picture's gives way to
 * the picture's own, which follows steps and typing. The tab remembers which titles those are,
 * since after typing and a reload they no longer match.
 * @param {Py.Slide} slide @param {import("../present/screens.js").Picture} [picture]
 */
export function customTitle({ page, query, title }, picture) {
  const key = JSON.stringify([page, query, title]);
  /** @type {string[]} */
  const repeated = readStored("tab", TITLES_KEY) ?? [];
  if (repeated.includes(key)) return "";
  const steps = Array.from({ length: Math.max(picture?.steps() ?? 0, 1) }, (_, step) => step);
  if (!steps.some((step) => picture?.title(step).trim() === title.trim())) return title;
  writeStored("tab", TITLES_KEY, [...repeated, key].slice(-MOST_SLIDES));
  return "";
}
