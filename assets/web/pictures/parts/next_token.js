/** The parts that show what a model predicts. See engine/pictures/kinds/. */

import { html } from "../../core/dom.js";
import { explainOnPointing } from "./pointing.js";

// At its deepest the shade still leaves the text a contrast of 4.5:1, in both themes.
const DEEPEST_OPACITY = 0.62;
// Orange, as red, green and blue.
const SHADE = "230, 110, 0";

/** @param {Py.Surprisals} part */
export function drawSurprisals({ tokens, deepest }) {
  const drawn = tokens.map(({ label, bits, at_least, expected, detail }, index) => {
    const opacity = DEEPEST_OPACITY * Math.min((bits ?? 0) / deepest, 1);
    return html(
      "span",
      { class: "tg-noted", tabindex: 0, "data-lights": index, "data-detail": detail },
      html(
        "span",
        { class: "tg-chip", style: `background:rgba(${SHADE}, ${opacity})`, dir: "ltr" },
        label,
      ),
      html("small", {}, bits === null ? "–" : `${at_least ? "≥" : ""}${bits.toFixed(1)}`),
      html("small", { class: "tg-expected", dir: "ltr" }, expected),
    );
  });
  return explainOnPointing(
    html("div", {}, html("div", { class: "tg-surprisals", "data-list": "surprisals" }, ...drawn)),
  );
}

/** @param {Py.Continuation} part */
export function drawContinuation({ prompt, spaced, written }) {
  const lastWord = prompt.match(/\S{0,12}$/u)?.[0] ?? "";
  const space = spaced && html("span", { class: "tg-chip tg-marked" }, "·");
  const ending = html("span", { class: "tg-ending" }, lastWord, space);
  return html(
    "div",
    { class: "tg-continuation" },
    html("p", { dir: "auto" }, prompt.slice(0, prompt.length - lastWord.length), ending),
    html("p", { class: "tg-written", dir: "auto" }, written),
  );
}
