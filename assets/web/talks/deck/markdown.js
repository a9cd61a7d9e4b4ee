/** Writes a deck as the Markdown that engine/deck/reading.py reads. docs/talks.md describes it. */

import { linkEnding } from "../../core/link.js";
import { FORMAT_VERSION } from "./decks.js";

const STEP_RANGE = /^\s*(\d{1,6})\s*(?:[–-]\s*(\d{1,6})\s*)?$/;

const literal = (/** @type {string} */ words) =>
  words.replace(/\s*[\r\n]\s*/g, " ").replace(/[\\`*_[\]<>&#]/g, "\\$&");

/** Write a slide's link. @param {Py.Slide} slide @param {string} root With its final slash. */
export const linkOf = ({ page, query }, root) =>
  root + page + linkEnding(query.replace(/\s/g, encodeURIComponent));

/** @param {import("./decks.js").Deck} deck @param {string} root @param {{notes?: boolean}} [parts] */
export function toMarkdown({ title, slides }, root, { notes = true } = {}) {
  const written = slides.map((slide) =>
    [
      `## ${literal(slide.title)}`.trim(),
      linkOf(slide, root),
      slide.steps.length && `Steps: ${writeSteps(slide.steps)}`,
      notes && slide.notes && `> ${slide.notes.replace(/\r\n?|\n/g, "\n> ")}`,
    ].filter(Boolean),
  );
  const head = [`<!-- format_version: ${FORMAT_VERSION} -->`, `# ${literal(title)}`.trim()];
  return `${[head, ...written].flat().join("\n\n")}\n`;
}

/** Write steps as ranges: [0, 3, 4, 5] gives "0, 3-5". @param {number[]} steps */
export function writeSteps(steps) {
  const starts = steps.filter((step) => !steps.includes(step - 1));
  const ends = steps.filter((step) => !steps.includes(step + 1));
  return starts
    .map((start, run) => (start === ends[run] ? start : `${start}-${ends[run]}`))
    .join(", ");
}

/** Read ranges of steps, or throw a plain message. @param {string} written @param {number} stepCount @param {number} most */
export function readSteps(written, stepCount, most) {
  /** @type {Set<number>} */
  const steps = new Set();
  for (const part of written.split(",").filter((part) => part.trim())) {
    const [, first, last = first] = STEP_RANGE.exec(part) ?? [];
    if (!(Number(first) <= Number(last))) throw new Error("Write steps as in 0, 3-5, 9.");
    if (Number(last) >= stepCount) throw new Error(`Its last step is ${stepCount - 1}.`);
    for (let step = Number(first); step <= Number(last); step++) steps.add(step);
    if (steps.size > most) throw new Error(`Choose at most ${most} steps.`);
  }
  return [...steps].sort((a, b) => a - b);
}

/** Name a deck's file after its title. @param {import("./decks.js").Deck} deck @param {string} ending */
export function fileName({ title }, ending) {
  const words = title.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["talk"];
  return `${[...words.join("-")].slice(0, 60).join("")}.${ending}`;
}
