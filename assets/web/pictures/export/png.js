/** Turns SVG into PNG. */

import { crc32 } from "../../core/crc32.js";
import { fill, html, svgFile } from "../../core/dom.js";

// This is the length of a PNG's signature and its header chunk.
const HEADER_BYTES = 33;
const INCHES_A_METRE = 39.3701;

/** @param {Blob} blob @returns {Promise<string>} */
export function toDataUrl(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = reject;
    reader.readAsDataURL(blob);
  });
}

/**
 * Paint a drawing as a PNG.
 * @param {SVGSVGElement} drawing @param {number} scale
 * @param {number} [dotsAnInch] With it, a word processor places the image at its true size.
 */
export async function rasterise(drawing, scale, dotsAnInch) {
  const area = drawing.viewBox.baseVal;
  const [width, height] = [Math.round(area.width * scale), Math.round(area.height * scale)];
  fill(drawing, { width, height });
  const image = new Image();
  image.src = await toDataUrl(svgFile(drawing));
  await image.decode();
  const canvas = html("canvas", { width, height });
  canvas.getContext("2d")?.drawImage(image, 0, 0, width, height);
  /** @type {Blob | null} */
  const png = await new Promise((resolve) => canvas.toBlob(resolve));
  if (!png) throw new Error("It is too large for this browser.");
  if (!dotsAnInch) return png;
  const chunks = [png.slice(0, HEADER_BYTES), densityChunk(dotsAnInch), png.slice(HEADER_BYTES)];
  return new Blob(chunks, { type: png.type });
}

/** Make the pHYs chunk of the PNG standard, which a canvas does not write. @param {number} dotsAnInch */
function densityChunk(dotsAnInch) {
  const bytes = new Uint8Array(21);
  const fields = new DataView(bytes.buffer);
  fields.setUint32(0, 9);
  bytes.set(new TextEncoder().encode("pHYs"), 4);
  for (const offset of [8, 12]) fields.setUint32(offset, Math.round(dotsAnInch * INCHES_A_METRE));
  fields.setUint8(16, 1); // the unit is the metre
  fields.setUint32(17, crc32(bytes.subarray(4, 17)));
  return bytes;
}
