/** Draws one bar for each token, on a labelled axis. See engine/pictures/bars.py. */

import { html } from "../../core/dom.js";

// Only a bar this long can push its figure past the axis.
const NEAR_THE_END = 0.95;

/** @param {Py.Bars} part */
export function drawBars({ labels, series, ticks, reach, title, label_title, label_width }) {
  const along = (/** @type {number} */ value) => `${(100 * value) / reach}%`;
  const rules = ticks.map(([value]) => html("i", { style: `left:${along(value)}` }));
  const numbers = ticks.map(([value, text]) =>
    html("span", { style: `left:${along(value)}` }, text),
  );
  /** @param {Py.BarSeries} one @param {number} row */
  const drawBar = ({ values, shown, colours }, row) => {
    const style = `width:${along(values[row])};background:${colours[row]}`;
    return html(
      "div",
      { class: "tg-bars-bar" },
      html("i", { style, "data-value": values[row] }),
      html("span", {}, shown[row]),
    );
  };
  const rows = labels.map((label, row) =>
    html(
      "div",
      { class: "tg-bars-row", "data-name": label },
      html("bdi", { class: "tg-bars-label", dir: "ltr" }, label),
      html("div", { class: "tg-bars-track" }, ...series.map((one) => drawBar(one, row))),
    ),
  );
  const key = series
    .filter(({ name }) => name)
    .map(({ name, colours }) =>
      html("span", {}, html("i", { style: `background:${colours[0]}` }), html("bdi", {}, name)),
    );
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
