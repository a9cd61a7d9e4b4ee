/** Draws a token, as it looks everywhere, and sentences that hold tokens. */

import { unlessOutdated, VOCABULARY } from "../../core/clicks.js";
import { button, html } from "../../core/dom.js";
import { set } from "../../core/store.js";

const COLOURS = 6;
const SHORT_RUN = 5;

/** Choose a token's colour, which is the same everywhere unless its neighbour has it. @param {number} id */
export function colourOf(id, neighbour = -1) {
  const colour = (Math.imul(id, 0x9e3779b1) >>> 16) % COLOURS;
  return colour === neighbour ? (colour + 1) % COLOURS : colour;
}

/** @param {Py.Chip} chip @param {number} [colour] */
export function drawChip(
  { id, label, note, pick, mark },
  colour = id === null ? -1 : colourOf(id),
) {
  const attributes = {
    class: `tg-chip tg-c${colour}${mark ? " tg-marked" : ""}`,
    "data-id": id,
    title: id === null ? null : `id ${id}`,
    dir: "ltr",
  };
  const select = () => set({ token: String(id) });
  const chip = pick
    ? button(label, unlessOutdated(select, VOCABULARY), attributes)
    : html("span", attributes, label);
  return note ? html("span", { class: "tg-noted" }, chip, html("small", {}, note)) : chip;
}

/** @param {Py.Chips} part */
export function drawChips({ chips, main, keep }) {
  const row = html("div", {
    class: main ? "tg-chips tg-large" : "tg-chips",
    "data-list": "chips",
    "data-keep": keep,
  });
  let colour = -1;
  for (const chip of chips) {
    const drawn = drawChip(chip, (colour = chip.id === null ? -1 : colourOf(chip.id, colour)));
    if (main && chip.id !== null) drawn.dataset.tokenId = String(chip.id);
    row.append(drawn);
  }
  return row;
}

/** Tell whether this is a few chips, and nothing else. @param {readonly Py.Inline[]} parts */
const isShortRun = (parts) =>
  parts.length <= SHORT_RUN && parts.every((part) => part instanceof Object && "label" in part);

/** Draw the strings, chips, emphasis and quotations of a sentence. @param {Py.Inline[]} parts @returns {(Node | string)[]} */
export function drawInline(parts) {
  return parts.flatMap((part) => {
    if (part === null) return [];
    if (typeof part === "number") return part.toLocaleString("en-GB", { maximumFractionDigits: 3 });
    if (typeof part === "string") return part;
    if (Array.isArray(part))
      return isShortRun(part)
        ? html("span", { class: "tg-run" }, ...drawInline(part))
        : drawInline(part);
    if ("strong" in part) return html("strong", {}, part.strong);
    if ("quote" in part) return html("bdi", { class: "tg-quote" }, part.quote);
    return drawChip(part);
  });
}

/** Give a sentence's words, without its chips' colours or its emphasis. @param {Py.Inline} content @returns {string} */
export function plainWords(content) {
  if (content === null) return "";
  if (typeof content === "number") return drawInline([content]).join("");
  if (typeof content === "string") return content;
  if (Array.isArray(content)) return content.map(plainWords).join("");
  if ("strong" in content) return content.strong;
  return "quote" in content ? content.quote : content.label;
}
