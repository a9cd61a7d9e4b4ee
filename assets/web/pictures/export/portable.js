/** Writes fonts, weights and colours as SVG 1.1 has them, since many editors know nothing later. */

import { html } from "../../core/dom.js";

const NOT_IN_SVG_1_1 = /^(system-ui|ui-[a-z-]+|-apple-system|BlinkMacSystemFont)$/;
const pen = /** @type {CanvasRenderingContext2D} */ (
  html("canvas", { width: 1, height: 1 }).getContext("2d", { willReadFrequently: true })
);

/** Replace the characters that XML cannot hold. @param {string} text */
export const legal = (text) =>
  text.toWellFormed().replace(/[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/g, "\ufffd");

/** Drop the generic families that SVG 1.1 lacks. @param {string} families */
export function fontFamily(families) {
  const names = families.split(",").map((name) => name.trim().replaceAll('"', "'"));
  return names.filter((name) => !NOT_IN_SVG_1_1.test(name)).join(", ");
}

/** @param {string} weight */
export const fontWeight = (weight) =>
  weight === "bold" || Number(weight) >= 600 ? "bold" : "normal";

/**
 * Give the attributes that paint with any CSS colour, or null if it is wholly clear.
 * @param {"fill" | "stroke"} property @param {string} colour @param {number} [opacity]
 */
export function paint(property, colour, opacity = 1) {
  if (colour === "none") return null;
  const [red, green, blue, alpha = 1] = channelsOf(colour);
  if (!(alpha * opacity)) return null;
  const hex = [red, green, blue].map((channel) => channel.toString(16).padStart(2, "0")).join("");
  const share = Number((alpha * opacity).toFixed(3));
  return { [property]: `#${hex}`, [`${property}-opacity`]: share < 1 ? share : null };
}

/** @param {string} colour */
function channelsOf(colour) {
  if (colour.startsWith("rgb")) return colour.match(/[\d.]+/g)?.map(Number) ?? [];
  // A mix is computed in another colour space, which painting it converts.
  pen.clearRect(0, 0, 1, 1);
  pen.fillStyle = colour;
  pen.fillRect(0, 0, 1, 1);
  const [red, green, blue, alpha] = pen.getImageData(0, 0, 1, 1).data;
  return [red, green, blue, alpha / 255];
}
