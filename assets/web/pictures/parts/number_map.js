/** Draws the numbers 0 to 9,999, a hundred to a row, each coloured by how it is cut. */

import { fill, html, svg } from "../../core/dom.js";

const SIDE = 100;
// The width of a number's square, in the units of the SVG.
const WIDE = 4.6;
// Its height, which is less so that the map suits a wide screen.
const HIGH = 3;
const STEPS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -SIDE, ArrowDown: SIDE };
const HINT = "Point at a square, or use the arrow keys.";

/** Write a number with its cuts. Bit n of a kind is a boundary with n + 1 digits after it. @param {number} number @param {number} kind */
function cutOf(number, kind) {
  const digits = [...String(number)];
  return digits
    .map((digit, index) =>
      index && (kind >> (digits.length - index - 1)) & 1 ? `|${digit}` : digit,
    )
    .join("");
}

/** @param {number} number */
const cornerOf = (number) => ({
  x: (number % SIDE) * WIDE,
  y: Math.floor(number / SIDE) * HIGH,
});

/** Draw one path for each colour, since ten thousand elements would be slow. @param {string} kinds @param {string[]} colours */
function drawSquares(kinds, colours) {
  const paths = colours.map(() => "");
  for (let start = 0; start < kinds.length; start += SIDE) {
    for (const run of kinds.slice(start, start + SIDE).matchAll(/(.)\1*/g)) {
      const { x, y } = cornerOf(start + run.index);
      const width = (run[0].length * WIDE).toFixed(1);
      paths[Number(run[1])] += `M${x.toFixed(1)} ${y}h${width}v${HIGH}h-${width}z`;
    }
  }
  return paths.map(
    (d, kind) => d && svg("path", { d, fill: colours[kind], "shape-rendering": "crispEdges" }),
  );
}

/** Draw the axes' numbers as HTML, so that their size does not follow the map's width. */
function drawTicks() {
  const starts = [0, 20, 40, 60, 80];
  const rows = starts.map((row) => html("span", {}, (row * SIDE).toLocaleString("en-GB")));
  const columns = starts.map((column) => html("span", {}, `+${column}`));
  return [
    html("div", { class: "tg-map-rows" }, ...rows),
    html("div", { class: "tg-map-columns" }, ...columns),
  ];
}

/** @param {Py.NumberMap} part */
export function drawNumberMap({ kinds, colours, description }) {
  const [width, height] = [SIDE * WIDE, SIDE * HIGH];
  const cursor = svg("rect", {
    class: "tg-map-cursor",
    width: WIDE + 2,
    height: HIGH + 2,
    opacity: 0,
  });
  const readout = html("p", { class: "tg-legend tg-map-readout", "aria-live": "polite" }, HINT);
  let current = 0;

  /** @param {number} number */
  function point(number) {
    if (number < 0 || number >= kinds.length) return;
    const { x, y } = cornerOf((current = number));
    fill(cursor, { x: x - 1, y: y - 1, opacity: 1 });
    readout.textContent = `${number} is cut as ${cutOf(number, Number(kinds[number]))}`;
  }

  /** @param {PointerEvent} event */
  function onpointermove({ clientX, clientY }) {
    const box = map.getBoundingClientRect();
    const column = Math.floor(((clientX - box.left) * width) / box.width / WIDE);
    const row = Math.floor(((clientY - box.top) * height) / box.height / HIGH);
    if (column >= 0 && column < SIDE) point(row * SIDE + column);
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    if (!(event.key in STEPS)) return;
    event.preventDefault();
    point(current + Reflect.get(STEPS, event.key));
  }

  const listeners = { onpointermove, onpointerdown: onpointermove, onkeydown };
  const attributes = {
    viewBox: `0 0 ${width} ${height}`,
    tabindex: 0,
    role: "img",
    "aria-label": description,
  };
  const map = svg("svg", { ...attributes, ...listeners }, ...drawSquares(kinds, colours), cursor);
  return html("div", { class: "tg-map" }, map, ...drawTicks(), readout);
}
