/** Draws bar charts. See engine/pictures/bars.py. */

import { html } from "../../core/dom.js";

// Only a bar this long can push its figure past the axis.
const NEAR_THE_END = 0.95;

/** Draw an entry of a key: a square of colour, and its words. @param {string} colour @param {...(Node | string)} words */
const keyEntry = (colour, ...words) =>
  html("span", {}, html("i", { style: `background:${colour}` }), ...words);

/** Draw one bar cut into shares, and a key that gives each in words. @param {Py.Shares} part */
export function drawShares({ items }) {
  const bar = items.map(
    ([, share, , colour]) =>
      share > 0.002 && html("span", { style: `flex:${share};background:${colour}` }),
  );
  const key = items.map(([label, , shown, colour]) =>
    keyEntry(colour, html("strong", {}, shown), ` ${label}`),
  );
  return html(
    "div",
    { class: "tg-shares" },
    html("div", { class: "tg-bar", "aria-hidden": "true" }, ...bar),
    html("div", { class: "tg-key" }, ...key),
  );
}

/** Draw a bar and its figure. @param {number} value @param {number} reach A full bar's value. @param {string} shown @param {string} colour */
export function drawBar(value, reach, shown, colour) {
  const style = `width:${(100 * value) / reach}%;background:${colour}`;
  const bar = html("i", { style, "data-value": value });
  return html("span", { class: "tg-bars-bar" }, bar, html("span", {}, shown));
}

/** Draw one bar for each token, on a labelled axis. @param {Py.Bars} part */
export function drawBars({ labels, series, ticks, reach, title, label_title, label_width }) {
  const along = (/** @type {number} */ value) => `${(100 * value) / reach}%`;
  const rules = ticks.map(([value]) => html("i", { style: `left:${along(value)}` }));
  const numbers = ticks.map(([value, text]) =>
    html("span", { style: `left:${along(value)}` }, text),
  );
  /** @param {Py.BarSeries} one @param {number} row */
  const barOf = ({ values, shown, colours }, row) =>
    drawBar(values[row], reach, shown[row], colours[row]);
  const rows = labels.map((label, row) =>
    html(
      "div",
      { class: "tg-bars-row", "data-name": label },
      html("bdi", { class: "tg-bars-label", dir: "ltr" }, label),
      html("div", { class: "tg-bars-track" }, ...series.map((one) => barOf(one, row))),
    ),
  );
  const key = series
    .filter(({ name }) => name)
    .map(({ name, colours }) => keyEntry(colours[0], html("bdi", {}, name)));
  const spoken = labels.map((label, row) =>
    [label, ...series.map(({ name, shown }) => `${shown[row]} ${name}`.trim())].join(" "),
  );
  const figures = series.flatMap(({ values, shown }) =>
    shown.filter((_, row) => values[row] > NEAR_THE_END * reach),
  );
  const figureWidth = Math.max(0, ...figures.map((figure) => figure.length));
  const attributes = {
    class: "tg-bars",
    style: `--label-width:${label_width};--figure-width:${figureWidth}`,
    role: "img",
    "aria-label": `${title}: ${spoken.join(", ")}`,
  };
  return html(
    "div",
    attributes,
    html("div", { class: "tg-bars-rules" }, ...rules),
    html("span", { class: "tg-quiet tg-bars-heading" }, label_title),
    html("div", { class: "tg-key" }, ...key),
    html("div", { class: "tg-bars-rows", "data-list": "bars", "data-fewest": 3 }, ...rows),
    html("div", { class: "tg-quiet tg-bars-ticks" }, ...numbers),
    html("span", { class: "tg-quiet tg-bars-title" }, title),
  );
}
