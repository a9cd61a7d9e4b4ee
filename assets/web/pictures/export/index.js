/** Makes a file of a picture: sheet.js lays it out, and trace.js turns that into SVG. */

import { svgFile } from "../../core/dom.js";
import { plainWords } from "../parts/chips.js";
import { paintPlots } from "../parts/plot.js";
import { get } from "../../core/store.js";
import { chosenPicture, pictures } from "../picture.js";
import { PIXELS_AN_INCH, readLook, sizeOf } from "./choices.js";
import { toCsv } from "./csv.js";
import { rasterise, toDataUrl } from "./png.js";
import { Sheet } from "./sheet.js";
import { traceToSvg } from "./trace.js";

export { toDataUrl };

/**
 * @typedef {import("./choices.js").Choices} Choices
 * @typedef {import("../picture.js").Picture} Picture
 */

// As in engine/limits.py.
export const MOST_GIF_FRAMES = 80;
// The longer side of a GIF, in pixels.
const GIF_SIDE = 1280;
// Journals ask for 600 dots an inch where there are lines and type.
const PRINT_SCALE = 2;

/** @param {Picture} picture @param {Partial<Choices>} given @returns {Choices} */
function completed(picture, given) {
  const stated = Object.entries(given).filter(([, value]) => value !== undefined);
  return {
    format: "svg",
    ...picture.state(),
    ...readLook(),
    ...Object.fromEntries(stated),
  };
}

/** Make a file of a picture. @param {Picture} picture @param {Partial<Choices>} given @returns {Promise<{file: Blob, warning: string}>} */
export async function exportPicture(picture, given) {
  const choices = completed(picture, given);
  if (choices.format === "csv") {
    const table = picture.stillAt(choices.step).table();
    return { file: new Blob([toCsv(table)], { type: "text/csv" }), warning: "" };
  }
  const { drawing, warning } = await withSheet(picture, choices, traced);
  const { width, height } = drawing.viewBox.baseVal;
  const isPrint = sizeOf(choices.size).print;
  if (choices.format === "png") {
    const file = isPrint
      ? await rasterise(drawing, PRINT_SCALE, PRINT_SCALE * PIXELS_AN_INCH)
      : await rasterise(drawing, 1);
    return { file, warning };
  }
  if (isPrint) {
    for (const [side, pixels] of Object.entries({ width, height }))
      drawing.setAttribute(side, `${Number((pixels / PIXELS_AN_INCH).toFixed(4))}in`);
  }
  return { file: svgFile(drawing), warning };
}

/**
 * Draw the steps of an animation as PNG data URLs, for Python to join into a GIF. A long one gives
 * evenly spaced steps, from its first to its last.
 * @param {Picture} picture @param {Partial<Choices>} given
 * @param {(done: number, total: number) => void} [report] It may throw, to stop the work.
 */
export async function animationFrames(picture, given, report = () => {}) {
  const total = Math.min(picture.steps(), MOST_GIF_FRAMES);
  const each = Array.from({ length: total }, (_, frame) => {
    const step = Math.round((frame * (picture.steps() - 1)) / (total - 1));
    // A GIF's pixels are wholly clear or not at all, which would leave its letters ragged.
    return completed(picture, { ...given, step, transparent: false });
  });
  // All steps get one size of type, so that nothing jumps from one step to the next.
  let type = Infinity;
  for (const choices of each) {
    const sheet = new Sheet(picture, choices);
    sheet.element.toggleAttribute("data-steady");
    type = Math.min(type, sheet.fit(type));
    sheet.remove();
    await new Promise((resolve) => setTimeout(resolve));
    report(0, total);
  }
  const frames = [];
  for (const choices of each) {
    const { drawing } = await withSheet(picture, choices, traced, { type, steady: true });
    const { width, height } = drawing.viewBox.baseVal;
    const scale = Math.min(GIF_SIDE / Math.max(width, height), 1);
    frames.push(await toDataUrl(await rasterise(drawing, scale)));
    report(frames.length, total);
  }
  return frames;
}

/**
 * Lay a picture out on a sheet, and give what `use` makes of that.
 * @template T
 * @param {Picture} picture @param {Partial<Choices>} given @param {(sheet: Sheet) => T} use
 */
export async function withSheet(picture, given, use, { type = Infinity, steady = false } = {}) {
  const sheet = new Sheet(picture, completed(picture, given));
  try {
    sheet.element.toggleAttribute("data-steady", steady);
    sheet.fit(type);
    await paintPlots(sheet.body, true);
    return await use(sheet);
  } finally {
    sheet.remove();
  }
}

/** Trace a sheet as SVG. @param {Sheet} sheet */
export async function traced({ element, choices, still, type, warning }) {
  const title = choices.title || plainWords(still.title);
  return { drawing: await traceToSvg(element, title, type.least), warning };
}

/**
 * Give the `figure` command the link's picture as data URLs: one, or one for each frame of a GIF.
 * @param {Partial<Omit<Choices, "format">> & {format: Choices["format"] | "gif"}} given
 */
export async function saveChosen({ format, ...given }) {
  const picture = /** @type {Picture} */ (chosenPicture());
  const [named, keys] = [get("figure"), pictures().map(({ key }) => key)];
  const panels = picture.panelNames().length;
  const problem = [
    named &&
      !keys.includes(named) &&
      `This page has no figure called ${named.slice(0, 60)}. It has ${keys.join(", ")}.`,
    format === "gif" &&
      picture.steps() < 2 &&
      "This figure is no animation, so it has no GIF. Save it as .png.",
    given.panels?.some((panel) => panel > panels) && `This figure has ${panels || "no"} panels.`,
  ].find(Boolean);
  if (problem) return { problem };
  if (format === "gif")
    return { problem: "", files: await animationFrames(picture, given), warning: "" };
  const step = picture.linkedStep();
  const { file, warning } = await exportPicture(picture, { ...given, format, step });
  return { problem: "", files: [await toDataUrl(file)], warning };
}

/** Name a download, so that downloads that differ get names that differ. @param {Picture} picture @param {string} format */
export function fileName(picture, format) {
  const { size, theme, transparent } = readLook();
  const words =
    picture
      .title()
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]{1,16}/gu) ?? [];
  const step = picture.steps() > 1 && format !== "gif" && `step-${picture.step()}`;
  const look =
    format === "csv"
      ? []
      : [
          size !== "slide" && String(size).replace(":", "x"),
          theme,
          transparent && format !== "gif" && "transparent",
        ];
  return `${["tokenglass", ...words.slice(0, 6), step, ...look].filter(Boolean).join("-")}.${format}`;
}
