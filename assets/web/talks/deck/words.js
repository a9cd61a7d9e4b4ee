/** Draws a slide for a view that has words and no picture, such as a question of the lesson. */

import { svg, svgFile } from "../../core/dom.js";
import { headingOf } from "../present/screens.js";

// The slide's size and margin, in pixels.
const WIDTH = 1920;
const HEIGHT = 1080;
const MARGIN = 70;
// The sizes of its type, in pixels.
const TITLE_SIZE = 54;
const TEXT_SIZE = 40;
// The height of a line, in em.
const LINE_HEIGHT = 1.4;
// SVG does not wrap text. A letter is rarely wider than this share of its size.
const LETTER_WIDTH = 0.58;

/** @param {string} text @param {number} size */
function wrapped(text, size) {
  const most = Math.floor((WIDTH - 2 * MARGIN) / (size * LETTER_WIDTH));
  const lines = text.match(new RegExp(`\\S.{0,${most - 1}}(?!\\S)|\\S{${most}}`, "gu")) ?? [];
  return lines.map((words) => ({ words, size }));
}

/** @param {import("../present/screens.js").Screen} screen @param {string} custom A title, or none. */
export function slideOfWords(screen, custom) {
  const blocks = [...screen.element.querySelectorAll("p, .tg-choice")];
  const description = blocks
    .filter((block) => !block.closest("[data-aside]"))
    .map((block) => /** @type {HTMLElement} */ (block).innerText.replace(/\s+/g, " "))
    .join("\n");
  const heading = [...screen.element.querySelectorAll("h2, h3")].at(-1);
  const title = custom || heading?.textContent || headingOf(screen);
  let y = MARGIN;
  const lines = [...wrapped(title, TITLE_SIZE), ...wrapped(description, TEXT_SIZE)].map(
    ({ words, size }) => {
      y += size * LINE_HEIGHT;
      const weight = size === TITLE_SIZE ? "bold" : "normal";
      return svg("text", { x: MARGIN, y, "font-size": size, "font-weight": weight }, words);
    },
  );
  const viewBox = `0 0 ${WIDTH} ${Math.max(y + MARGIN, HEIGHT)}`;
  const attributes = { width: WIDTH, height: HEIGHT, viewBox, "font-family": "Arial, sans-serif" };
  return { title, description, image: svgFile(svg("svg", attributes, ...lines)) };
}
