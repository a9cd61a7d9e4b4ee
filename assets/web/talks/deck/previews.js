/** Caches a slide's thumbnail and its number of steps, once its view has been drawn here. */

import { html } from "../../core/dom.js";
import { readStored, writeStored } from "../../core/stored.js";
import { MOST_SLIDES, PREVIEWS_KEY } from "./decks.js";

/** @typedef {{thumbnail?: string, stepCount: number}} Preview */

const THUMBNAIL_WIDTH = 352;

/** @param {Py.Slide} slide */
const viewOf = ({ page, query }) => `${page}?${query}`;

/** @returns {Record<string, Preview>} */
const previews = () => readStored("lasting", PREVIEWS_KEY) ?? {};

/** @param {Py.Slide} slide @returns {Preview | undefined} */
export const previewOf = (slide) => previews()[viewOf(slide)];

/** Cache a slide's preview, and drop the oldest beyond a deck's worth. @param {Py.Slide} slide @param {number} stepCount @param {Blob} [image] */
export async function keepPreview(slide, stepCount, image) {
  const thumbnail = image && (await toJpeg(image, THUMBNAIL_WIDTH, 0.7));
  const others = Object.entries(previews()).filter(([view]) => view !== viewOf(slide));
  const latest = [...others, [viewOf(slide), { thumbnail, stepCount }]].slice(-MOST_SLIDES);
  writeStored("lasting", PREVIEWS_KEY, Object.fromEntries(latest), { minor: true });
}

/** Centre an image on a white slide of this width, and give a JPEG data URL. @param {Blob} blob @param {number} width @param {number} quality */
export async function toJpeg(blob, width, quality) {
  const image = html("img", { src: URL.createObjectURL(blob) });
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const height = (width * 9) / 16;
  const canvas = html("canvas", { width, height });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.fillStyle = "#fff";
  pen.fillRect(0, 0, width, height);
  pen.imageSmoothingQuality = "high";
  const scale = Math.min(width / image.width, height / image.height);
  const [across, down] = [image.width * scale, image.height * scale];
  pen.drawImage(image, (width - across) / 2, (height - down) / 2, across, down);
  return canvas.toDataURL("image/jpeg", quality);
}
