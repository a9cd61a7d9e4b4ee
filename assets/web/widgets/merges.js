/** The merge animation: pre-tokens, then bytes, then each merge in turn, then the real ids. */

import { counted, html } from "../core/dom.js";
import { colourOf, drawChip } from "../pictures/parts/chips.js";
import { whileBusy } from "../core/status.js";
import { createFrame } from "../pictures/frame.js";
import { createPlayer } from "../pictures/player.js";

const GLIDE_MILLISECONDS = 220;
// Frames 0 and 1 are the pre-tokens and their starting symbols.
const FIRST_MERGE = 2;
// A text of up to this many symbols is drawn large.
const SHORT_TEXT = 40;

/** @param {HTMLElement} root @returns {Py.Update<"merges">} */
export function create(root) {
  root.classList.add("tg-result");
  /** @type {Py.MergeAnimation} */
  let props;
  let [shown, glide] = [0, 0];

  /** @param {number} step @param {boolean} main Whether it is the page's own view of the text. */
  function draw(step, main) {
    const last = step === props.titles.length - 1;
    /** @type {(number | null)[]} */
    const row = props.words.flatMap((word) => word.symbols);
    for (const { merged, places } of props.steps.slice(0, Math.max(step - FIRST_MERGE, 0))) {
      for (const place of places) {
        row[row.findIndex((id, other) => other > place && id !== null)] = null;
        row[place] = merged;
      }
    }
    const due = new Set(props.steps[step - FIRST_MERGE]?.places);
    let [start, colour, count] = [0, -1, 0];
    const chip = (/** @type {number} */ id) => {
      count++;
      const drawn = drawChip(
        { id, label: props.labels[id], note: last ? String(id) : "" },
        (colour = colourOf(id, colour)),
      );
      if (main) drawn.dataset.tokenId = String(id);
      return drawn;
    };
    const words = props.words.map((word) => {
      const places = word.symbols
        .map((_, offset) => start + offset)
        .filter((place) => row[place] !== null);
      start += word.symbols.length;
      const box = html("span", { class: "tg-pre-token" });
      if (step === 0) box.append(drawChip({ id: null, label: word.label }));
      else if (word.looked_up && last) box.append(...word.ids.map(chip));
      else {
        const nextChip = () => chip(row[places.shift() ?? 0] ?? 0);
        while (places.length) {
          if (!due.has(places[0])) box.append(nextChip());
          else box.append(html("span", { class: "tg-pair" }, nextChip(), nextChip()));
        }
        if (word.looked_up && step === FIRST_MERGE + props.steps.length)
          box.classList.add("tg-pair");
      }
      return box;
    });
    const tally = step === 0 ? counted(words.length, props.noun) : counted(count, "token");
    return [
      html(
        "div",
        {
          class: "tg-row tg-stage",
          "data-short": row.length <= SHORT_TEXT,
          "data-list": "words",
          "data-fewest": 1,
        },
        ...words,
      ),
      html(
        "p",
        { class: "tg-legend" },
        `${tally}. A line runs under each ${props.noun}; no merge crosses from one to the next.`,
      ),
    ];
  }

  const frame = createFrame(root, (step) => ({
    title: props.titles[step],
    footer: props.footer,
    table: () => props.table,
    draw: ({ fitted }) => draw(step, !fitted),
  }));
  frame.figure.dataset.main = "";

  /** @param {number} step */
  function show(step) {
    clearTimeout(glide);
    shown = step;
    frame.show();
  }

  frame.player = createPlayer(frame.figure, (step) => {
    const stage = frame.body.querySelector(".tg-stage:not(.tg-gliding):has(.tg-pair)");
    if (!stage || step !== shown + 1 || matchMedia("(prefers-reduced-motion: reduce)").matches)
      return show(step);
    stage.classList.add("tg-gliding");
    glide = setTimeout(() => show(step), GLIDE_MILLISECONDS);
    // The page is not ready until the glide has ended and the step is drawn.
    whileBusy(() => new Promise((resolve) => setTimeout(resolve, GLIDE_MILLISECONDS)));
  });

  return (next) => {
    props = next;
    frame.player?.load(props.titles.length, true);
    show(frame.step());
  };
}
