/** Draws the parts that engine/pictures/parts.py describes. Sizes are in em, so a picture scales. */

import { html } from "../../core/dom.js";
import { drawClusters, namesFrom } from "../../encoder/clusters.js";
import { drawAlignment } from "./alignment.js";
import { drawBars, drawShares } from "./bars.js";
import { drawChips, drawInline, plainWords } from "./chips.js";
import { drawGrid, roomForGrid } from "./grid.js";
import { drawJourney } from "./journey.js";
import { drawContinuation, drawSurprisals } from "./next_token.js";
import { drawNumberMap } from "./number_map.js";
import { drawPlot } from "./plot.js";
import { scrollingBox } from "./scrolling.js";
import { drawTrees } from "./tree.js";

// A cell of up to this many characters is never broken inside a word, and nor is a figure.
const SHORT_CELL = 14;
// A cell of this many characters or more gets a wider column.
const LONG_CELL = 40;
// A table of up to this many rows shows them all, however tall they are.
const WHOLE_TABLE_ROWS = 16;

/** @typedef {import("./context.js").Context} Context */

// The least width of a panel and the gap between two, in em, as .tg-columns has them.
const LEAST_PANEL = 17;
const PANEL_GAP = 2;

/** @type {{[Kind in Py.Part["type"]]: (part: Extract<Py.Part, {type: Kind}>, context: Context) => Element}} */
const DRAW = {
  text: ({ style, content }) =>
    html(
      "p",
      { class: `tg-${style}`, role: style === "problem" ? "alert" : null },
      ...drawInline(content),
    ),
  chips: drawChips,
  alignment: drawAlignment,
  clusters: ({ clusters, tokens }) => drawClusters(clusters, namesFrom(tokens)),
  columns: drawColumns,
  stats: ({ items }) => drawStats(items),
  shares: drawShares,
  bars: drawBars,
  table: drawTable,
  trees: drawTrees,
  plot: drawPlot,
  grid: drawGrid,
  number_map: drawNumberMap,
  journey: drawJourney,
  surprisals: drawSurprisals,
  continuation: drawContinuation,
};

/** @param {Py.Part[]} parts @param {Context} context @returns {Element[]} */
export function drawParts(parts, context) {
  return parts.map((part) => DRAW[part.type](/** @type {never} */ (part), context));
}

/** @param {Py.Columns} part @param {Context} context @returns {Element} */
function drawColumns({ columns, paired }, context) {
  const { room, panels = [], fitted } = context;
  // A fitted grid cannot scroll, so its panel is made wide enough for it.
  const grids = fitted ? columns.flat().filter((part) => part.type === "grid") : [];
  const least = paired ? 0 : (context.panelWidth ?? LEAST_PANEL);
  const panelWidth = Math.max(least, ...grids.map(roomForGrid));
  const all = columns.map((parts, index) => ({ parts, number: index + 1 }));
  const chosen = all.filter(({ number }) => panels.includes(number));
  const drawn = chosen.length ? chosen : all;
  function roomInPanel() {
    const abreast = Math.floor((room() + PANEL_GAP) / (panelWidth + PANEL_GAP));
    return (room() + PANEL_GAP) / Math.max(Math.min(abreast, drawn.length), 1) - PANEL_GAP;
  }
  const drawPanel = (/** @type {(typeof all)[number]} */ { parts, number }) =>
    html(
      "div",
      { style: `grid-row: span ${parts.length}`, "data-panel": number, "data-name": nameOf(parts) },
      ...drawParts(parts, { ...context, panels: [], room: roomInPanel }),
    );
  return html(
    "div",
    {
      class: paired ? "tg-columns tg-paired" : "tg-columns",
      style: fitted && `--panel:${panelWidth}em`,
    },
    ...drawn.map(drawPanel),
  );
}

/** Name a panel by its heading, or by the bold words that it starts with. @param {Py.Part[]} parts */
function nameOf(parts) {
  const texts = parts.filter((part) => part.type === "text");
  const heading = texts.find(({ style }) => style === "heading");
  const [first] = texts[0]?.content ?? [];
  return plainWords(
    heading?.content ?? (first instanceof Object && "strong" in first ? first : ""),
  );
}

/** @param {Py.Stats["items"]} items */
export function drawStats(items) {
  const stat = (/** @type {(typeof items)[number]} */ [label, value]) =>
    html("div", {}, html("dt", {}, label), html("dd", {}, ...drawInline([value])));
  return html("dl", { class: "tg-stats" }, ...items.map(stat));
}

/**
 * Draw a table's cell so that a browser cannot squeeze it to the middle of a word.
 * @param {Py.Table["rows"][number][number]} cell
 * @param {string | null | undefined} align
 */
function drawCell(cell, align) {
  const drawn = html("td", { class: align }, ...drawInline([cell]));
  const text = drawn.textContent ?? "";
  const isFigure = /\d/.test(text) && text.split(" ").every(({ length }) => length <= SHORT_CELL);
  drawn.classList.toggle("tg-short-cell", text.length <= SHORT_CELL || isFigure);
  drawn.classList.toggle("tg-long-cell", text.length >= LONG_CELL);
  return drawn;
}

/** @param {Py.Table} part @param {Context} context */
function drawTable({ columns, rows, marked }, context) {
  const align = columns.map((_, column) =>
    rows.some((row) => typeof row[column] === "number") ? "tg-number" : null,
  );
  const head = html(
    "tr",
    {},
    ...columns.map((name, column) => html("th", { class: align[column], scope: "col" }, name)),
  );
  const body = rows.map((row, place) =>
    html(
      "tr",
      { class: marked.includes(place) ? "tg-marked-row" : null, "data-name": plainWords(row[0]) },
      ...row.map((cell, column) => drawCell(cell, align[column])),
    ),
  );
  const table = html(
    "table",
    { class: "tg-table" },
    html("thead", {}, head),
    html("tbody", { "data-list": "rows" }, ...body),
  );
  return scrollingBox(
    { class: rows.length > WHOLE_TABLE_ROWS ? "" : "tg-whole" },
    [table],
    context,
  );
}
