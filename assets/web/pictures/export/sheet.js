/** Lays a picture out off screen at a download's size, under its title and over its footer. */

import { html } from "../../core/dom.js";
import { fit } from "../fit.js";
import { drawInline } from "../parts/chips.js";
import { namePlots, plotAdjustments, purgePlots } from "../parts/plot.js";
import { PIXELS_AN_INCH, sizeOf } from "./choices.js";

const POINT = PIXELS_AN_INCH / 72;
// The sizes of type, in pixels.
const ON_A_SLIDE = { least: 24, most: Infinity, title: 48, footer: 24 };
const IN_PRINT = { least: 7.02 * POINT, most: 9 * POINT, title: 9 * POINT, footer: 6 * POINT };
// A slide that is narrower than this has a smaller title and footer, or they would fill it.
const SLIDE_WIDTH = 1920;
const WARNINGS = {
  whole: "",
  shortened: "It is shortened to fit this size. The CSV has all of it.",
  shrunk:
    "It is too full for this size, so its type is small. Choose fewer panels or another size.",
};

export class Sheet {
  /** What the person who saves it should know about how it was fitted. */
  warning = "";

  /** @param {import("../picture.js").Picture} picture @param {import("./choices.js").Choices} choices */
  constructor(picture, choices) {
    const size = sizeOf(choices.size);
    this.key = picture.key;
    this.choices = choices;
    this.still = picture.stillAt(choices.step);
    this.type = size.print ? IN_PRINT : ON_A_SLIDE;
    const share = size.print ? 1 : Math.min(0.5 + size.width / SLIDE_WIDTH / 2, 1);
    const title = drawInline(picture.titleIn(choices));
    const source = [this.still.footer, ...plotAdjustments(picture.body)].join(" · ");
    this.body = html("div", { class: "tg-body" });
    const attributes = {
      class: `tg tg-sheet ${size.print ? "tg-in-print" : "tg-on-a-slide"}`,
      "data-theme": choices.theme,
      "data-transparent": choices.transparent,
      "aria-hidden": "true",
      style:
        `width:${size.width}px;--sheet-height:${size.height}px;` +
        `--title:${this.type.title * share}px;--footer:${this.type.footer * share}px`,
    };
    const credits = [html("span", {}, source), html("span", {}, "Tokenglass")];
    this.element = html(
      "div",
      attributes,
      title.length > 0 && html("div", { class: "tg-sheet-title" }, ...title),
      this.body,
      choices.footer && html("div", { class: "tg-quiet tg-sheet-footer" }, ...credits),
    );
    document.body.append(this.element);
  }

  /** Draw the picture, and give the size of its type in pixels. @param {number} [most] */
  fit(most = Infinity) {
    const limit = Math.min(most, this.type.most);
    const { type, outcome } = fit(this.body, this.still, this.choices, this.type.least, limit);
    namePlots(this.body, this.key);
    this.warning = WARNINGS[outcome];
    return type;
  }

  remove() {
    purgePlots(this.body);
    this.element.remove();
  }
}
