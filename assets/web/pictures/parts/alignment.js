/** Draws one row for each tokeniser and one column for each grapheme, wrapped like a musical score. */

import { html, sum } from "../../core/dom.js";
import { showText } from "../../encoder/labels.js";
import { scrollingBox } from "./scrolling.js";

// The width of the column of names, in em.
const NAMES_WIDTH = 5.2;
// The width of a letter in a chip of its own, in em.
const LETTER_WIDTH = 1.2;
// On the page, a text whose lines need no wrapping is enlarged to fill its card.
const LARGEST_SCALE = 1.6;

// The width of a count such as ×3, in letters.
const COUNT_WIDTH = 1.2;

/** Estimate a segment's width in letters. @param {Py.Segment} segment */
function widthOf({ width, rows }) {
  const counts = rows.map((row) => row.filter(({ tokens }) => tokens.length > 1).length);
  return width + COUNT_WIDTH * Math.max(...counts);
}

/** @param {readonly Py.Segment[]} segments @param {number} letters */
function wrap(segments, letters) {
  /** @type {Py.Segment[][]} */
  const lines = [];
  let used = Infinity;
  for (const segment of segments) {
    if (used + widthOf(segment) > letters) {
      lines.push([]);
      used = 0;
    }
    lines[lines.length - 1].push(segment);
    used += widthOf(segment);
  }
  return lines;
}

/** Order a line's segments from left to right on the screen. @param {Py.Segment[]} line @param {boolean} rightToLeft */
function inVisualOrder(line, rightToLeft) {
  /** @type {Py.Segment[][]} */
  const runs = [];
  for (const segment of line) {
    const run = runs.at(-1);
    if (run?.[0].right_to_left !== segment.right_to_left) runs.push([segment]);
    else if (segment.right_to_left) run.unshift(segment);
    else run.push(segment);
  }
  return (rightToLeft ? runs.reverse() : runs).flat();
}

/** @param {Py.AlignedCell} cell @param {number} row @param {boolean} isBaseline @param {boolean} rightToLeft */
function drawCell({ text, columns, tokens, ...cell }, row, isBaseline, rightToLeft) {
  const classes = [
    tokens.length ? "tg-chip" : "tg-dropped",
    cell.differs && tokens.length && !isBaseline && `tg-c${row}`,
    cell.ends_disputed && "tg-disputed",
    cell.lost && "tg-lost",
  ];
  const attributes = {
    class: classes.filter(Boolean).join(" "),
    style: `grid-row:${row + 1};grid-column:span ${columns}`,
    dir: rightToLeft ? "rtl" : "ltr",
    title: tokens.map(([id, label]) => (isBaseline ? label : `${label} (id ${id})`)).join(", "),
    "data-token-id": tokens.length === 1 && !isBaseline ? tokens[0][0] : null,
  };
  if (tokens.length < 2) return html("span", attributes, showText(text));
  const strip = tokens.map(([id, , bytes]) =>
    html("i", { style: `flex:${bytes}`, "data-token-id": id }),
  );
  return html(
    "span",
    attributes,
    showText(text),
    html("sup", { dir: "ltr" }, `×${tokens.length}`),
    html("span", { class: "tg-byte-strip" }, ...strip),
  );
}

/** @param {Py.Alignment} part @param {import("./context.js").Context} context */
export function drawAlignment({ names, tokenizers, paragraphs }, context) {
  const letters = Math.max((context.room() - NAMES_WIDTH) / LETTER_WIDTH, 8);
  const widths = paragraphs.map(({ segments }) => sum(segments.map(widthOf)));
  const filling = context.room() / (NAMES_WIDTH + Math.max(0, ...widths) * LETTER_WIDTH);
  const scale = context.fitted ? 1 : Math.min(Math.max(filling, 1), LARGEST_SCALE);

  /** @param {Py.Segment[]} line */
  function drawLine(line) {
    const cells = names.flatMap((name, row) => [
      html("small", { style: `grid-row:${row + 1}`, title: name }, name.slice(-14)),
      ...line.flatMap(({ rows, right_to_left }) => {
        const drawn = rows[row].map((cell) =>
          drawCell(cell, row, row >= tokenizers, right_to_left),
        );
        return right_to_left ? drawn.reverse() : drawn;
      }),
    ]);
    const columns = line.flatMap(({ rows }) => rows[0]).reduce((sum, one) => sum + one.columns, 0);
    return html("div", { class: "tg-score", style: `--columns:${columns}` }, ...cells);
  }

  const lines = paragraphs.flatMap(({ segments, right_to_left }) =>
    wrap(segments, letters).map((line) => drawLine(inVisualOrder(line, right_to_left))),
  );
  const attributes = { class: "tg-alignment", "data-list": "lines", "data-fewest": 1 };
  return scrollingBox({ ...attributes, style: `font-size:${scale}em` }, lines, context);
}
