/** Holds the visitor's own deck. The browser stores it, so it outlasts a reload and all tabs share it. */

import { isUnsaved, opened, readStored, tryStorage, writeStored } from "../../core/stored.js";
import { NO_EDITS, travel, withEdit } from "./edits.js";

/** @typedef {{title: string, slides: Py.Slide[]}} Deck */

export const FORMAT_VERSION = 1;
// The most slides in a deck, as in engine/limits.py.
export const MOST_SLIDES = 100;
// The most slides in an export, where each chosen step of an animation is one.
export const MOST_EXPORTED = 200;
export const DECK_KEY = "deck";
// All tabs share the edits, as they do the deck, so that Undo never jumps over another tab's work.
export const EDITS_KEY = "deck edits";
export const PREVIEWS_KEY = "deck previews";
// The first release kept these in localStorage, for every site on the host.
const RELEASED_KEYS = {
  [DECK_KEY]: "tokenglass-deck-1",
  [PREVIEWS_KEY]: "tokenglass-deck-previews-1",
};
// Typing in one field is one edit, until a pause.
const TYPING_PAUSE = 1500;
/** @type {Deck} */
const EMPTY = { title: "", slides: [] };

/** @type {{deck: Deck, what: string, time: number} | null} */
let lastTyped = null;

/** @returns {Deck} */
export const myDeck = () => readStored("lasting", DECK_KEY) ?? EMPTY;

/** @returns {import("./edits.js").Edits<Deck>} */
export const edits = () => readStored("lasting", EDITS_KEY) ?? NO_EDITS;

/** Tell whether the browser has refused the deck, as its storage is full or switched off. */
export const willBeLost = () => isUnsaved("lasting", DECK_KEY);

/**
 * Change the deck, as one edit that can be undone.
 * @param {string} what The edit's name, such as "removing slide 2".
 * @param {Partial<Deck>} changes @param {{typing?: boolean}} [how]
 */
function edit(what, changes, { typing = false } = {}) {
  const [before, time] = [myDeck(), Date.now()];
  const deck = { ...before, ...changes };
  if (deck.slides.length > MOST_SLIDES)
    throw new Error(`A deck has at most ${MOST_SLIDES} slides.`);
  const goesOn =
    lastTyped?.deck === before && lastTyped.what === what && time - lastTyped.time < TYPING_PAUSE;
  lastTyped = typing ? { deck, what, time } : null;
  return keep(deck, goesOn ? null : withEdit(edits(), before, what));
}

/** @param {Deck} deck @param {import("./edits.js").Edits<Deck> | null} changedEdits */
function keep(deck, changedEdits) {
  const saving = writeStored("lasting", DECK_KEY, deck); // first, in case there is room for one
  if (changedEdits) writeStored("lasting", EDITS_KEY, changedEdits, { minor: true });
  return saving;
}

/** @param {"undo" | "redo"} way */
export function undoOrRedo(way) {
  const reached = travel(edits(), myDeck(), way);
  lastTyped = null;
  if (reached) keep(reached.deck, reached.edits);
}

/** @param {Py.Slide} slide */
export function appendSlide(slide) {
  const slides = [...myDeck().slides, slide];
  return edit(`adding slide ${slides.length}`, { slides });
}

/** @param {string} title */
export function retitleDeck(title) {
  edit("the deck's title", { title }, { typing: true });
}

/** @param {number} index @param {Partial<Py.Slide>} field The one that is being typed in. */
export function editSlide(index, field) {
  const slides = myDeck().slides.with(index, { ...myDeck().slides[index], ...field });
  edit(`the ${Object.keys(field)} of slide ${index + 1}`, { slides }, { typing: true });
}

/** @param {number} from @param {number} to */
export function moveSlide(from, to) {
  const { slides } = myDeck();
  if (from === to) return;
  edit(`moving slide ${from + 1}`, {
    slides: slides.toSpliced(from, 1).toSpliced(to, 0, slides[from]),
  });
}

/** @param {number} index */
export function removeSlide(index) {
  edit(`removing slide ${index + 1}`, { slides: myDeck().slides.toSpliced(index, 1) });
}

export function clearMyDeck() {
  edit("clearing the deck", EMPTY);
}

/** @param {Deck} replacement */
export function replaceMyDeck({ title, slides }) {
  edit("opening another deck", { title, slides });
}

/** Delete the deck, its thumbnails and all that Undo could bring back. */
export function deleteMyDeck() {
  for (const key of Object.values(RELEASED_KEYS)) tryStorage(() => localStorage.removeItem(key));
  for (const key of [DECK_KEY, EDITS_KEY, PREVIEWS_KEY]) writeStored("lasting", key, null);
}

/** Copy in a deck of the first release. The original stays, for other sites on this host. */
function migrate() {
  if (readStored("lasting", DECK_KEY)) return;
  tryStorage(() => {
    for (const [key, releasedKey] of Object.entries(RELEASED_KEYS)) {
      const json = localStorage.getItem(releasedKey);
      // It counts as minor, since the original is still there if this fails.
      if (json) writeStored("lasting", key, JSON.parse(json), { minor: true });
    }
  });
}

opened.then(migrate);
