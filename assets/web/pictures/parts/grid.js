/** Characters in fixed columns, with tokens drawn over them. See engine/pictures/grid.py. */

import { html, sum } from "../../core/dom.js";
import { colourOf } from "./chips.js";
import { scrollingBox } from "./scrolling.js";

// The rough width of a column and of a label's character, in em.
const COLUMN_WIDTH = 1.85;
const LABEL_CHARACTER_WIDTH = 0.5;
// A fitted grid's type is a little larger than the picture's, and its small print is raised.
const FITTED_SCALE = 1.15;
// The width of a digit in that small print, and the margins of its box, in the picture's em.
const DIGIT_WIDTH = 0.61;
const BOX_MARGINS = 0.5;

/** Place an item in the grid. The first track holds the rows' labels. @param {number} line @param {number} first */
const place = (line, first, last = first) =>
  `grid-area: ${line} / ${first + 2} / auto / ${last + 3}`;

/** @param {Py.GridRow} row @param {number} line */
function drawRow({ label, cells, boxes }, line) {
  let colour = -1;
  /** @param {Py.GridBox} box */
  const drawBox = ({ first, last, ids, opaque }) => {
    const id = ids.at(-1);
    colour = id === undefined ? -1 : colourOf(id, colour);
    const attributes = {
      class: `tg-grid-box tg-c${colour}`,
      style: place(line, first, last),
      title: ids.length ? `id ${ids.join(", ")}` : null,
      "data-ids": ids.join(" "),
    };
    return html("span", attributes, opaque && ids.join(" "));
  };
  /** @param {Py.GridCell} cell */
  const drawCell = ({ column, text, mark }) =>
    html(
      "span",
      { class: `tg-grid-cell${mark ? " tg-grid-marked" : ""}`, style: place(line, column) },
      text,
    );
  const name = html("span", { class: "tg-grid-label", style: place(line, -1) }, label);
  const attributes = { class: "tg-grid-row", "data-name": label };
  return html("div", attributes, name, ...boxes.map(drawBox), ...cells.map(drawCell));
}

/** Give the stretch of a row from column `start` to before `end`. @param {Py.GridRow} row @param {number} start @param {number} end */
function stretchOf({ label, cells, boxes }, start, end) {
  return {
    label,
    cells: cells
      .filter(({ column }) => column >= start && column < end)
      .map((cell) => ({ ...cell, column: cell.column - start })),
    boxes: boxes
      .filter(({ first, last }) => last >= start && first < end)
      .map((box) => ({
        ...box,
        first: Math.max(box.first, start) - start,
        last: Math.min(box.last, end - 1) - start,
      })),
  };
}

/** @param {Py.GridRow[]} rows */
const measure = (rows) => ({
  columns: Math.max(1, ...rows.flatMap((row) => row.cells.map((cell) => cell.column + 1))),
  labelWidth: (Math.max(...rows.map((row) => row.label.length)) + 1) * LABEL_CHARACTER_WIDTH,
});

/** Estimate a fitted grid's columns, in em. A letter of several tokens is as wide as their ids. @param {Py.GridRow[]} rows */
function fittedWidths(rows) {
  const widths = Array.from({ length: measure(rows).columns }, () => COLUMN_WIDTH * FITTED_SCALE);
  for (const { first, last, ids, opaque } of rows.flatMap((row) => row.boxes))
    if (opaque && first === last && ids.length > 1)
      widths[first] = Math.max(widths[first], ids.join(" ").length * DIGIT_WIDTH + BOX_MARGINS);
  return widths;
}

/** Give the room that a fitted grid needs if it is not to wrap, in em. @param {Py.Grid} grid */
export const roomForGrid = ({ rows }) =>
  Math.ceil(sum(fittedWidths(rows)) + measure(rows).labelWidth * FITTED_SCALE);

/** Share the columns evenly among the fewest lines that fit. @param {number[]} widths @param {number} room */
function columnsAbreast(widths, room) {
  for (let lines = 1; lines < widths.length; lines++) {
    const count = Math.ceil(widths.length / lines);
    const starts = Array.from({ length: lines }, (_, line) => line * count);
    if (starts.every((start) => sum(widths.slice(start, start + count)) <= room)) return count;
  }
  return 1;
}

/**
 * Draw a grid. On the page a wide one scrolls, and where it is fitted it wraps.
 * @param {Py.Grid} part @param {import("./context.js").Context} context
 */
export function drawGrid({ rows, headings, description, large }, context) {
  const { room, fitted } = context;
  const { columns, labelWidth } = measure(rows);
  const abreast = fitted
    ? columnsAbreast(fittedWidths(rows), room() - labelWidth * FITTED_SCALE)
    : columns;
  const attributes = {
    class: `tg-grid${large ? " tg-grid-large" : ""}`,
    // On the page a large grid grows to fill its room, for which it needs its width in em and its rows.
    style: `--width: ${abreast * COLUMN_WIDTH + labelWidth}; --rows: ${rows.length}`,
    dir: "ltr",
    "data-list": "rows",
    "data-fewest": 3,
  };
  const grids = [];
  for (let start = 0; start < columns; start += abreast) {
    const names = headings
      .slice(start, start + abreast)
      .map((text, column) =>
        html("span", { class: "tg-grid-heading", style: place(1, column) }, text),
      );
    const head = names.length ? [html("div", { class: "tg-grid-row" }, ...names)] : [];
    const body = rows.map((row, index) =>
      drawRow(stretchOf(row, start, start + abreast), head.length + index + 1),
    );
    grids.push(html("div", attributes, ...head, ...body));
  }
  const holder = { class: "tg-grid-holder", role: "img", "aria-label": description };
  return scrollingBox({ ...holder, "data-list": "lines", "data-fewest": 1 }, grids, context);
}
