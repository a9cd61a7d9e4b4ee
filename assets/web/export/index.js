/** Lays a picture out as a slide, off screen, and saves that as SVG or PNG. */

import { html } from "../dom.js";
import { drawInline } from "../parts/chips.js";
import { paintPlots } from "../parts/plot.js";
import { toCsv } from "./csv.js";
import { traceToSvg } from "./trace.js";

const [WIDTH, HEIGHT] = [1920, 1080];
// Type sizes in pixels. What does not fit at the smallest makes the slide larger instead.
const [LARGEST, LARGEST_IN_A_PLOT, SMALLEST] = [60, 32, 18];

/** @param {import("../widgets/frame.js").Exportable} picture @param {string} format @param {string} theme */
export async function exportPicture(picture, format, theme) {
  if (format === "csv") return new Blob([toCsv(picture.table())], { type: "text/csv" });
  const drawing = await slideOf(picture, theme);
  const vector = new Blob([new XMLSerializer().serializeToString(drawing)], {
    type: "image/svg+xml",
  });
  return format === "svg" ? vector : rasterise(vector);
}

/** @param {Blob} blob @returns {Promise<string>} */
export function toDataUrl(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = reject;
    reader.readAsDataURL(blob);
  });
}

/** @param {import("../widgets/frame.js").Exportable} picture @param {string} theme */
async function slideOf(picture, theme) {
  const body = html("div", { class: "tg-body" }, ...picture.draw());
  const title = html("div", { class: "tg-slide-title" }, ...drawInline(picture.title));
  const footer = html(
    "div",
    { class: "tg-slide-footer" },
    html("span", {}, picture.footer),
    html("span", {}, "Tokenglass"),
  );
  const attributes = {
    class: "tg tg-slide",
    "data-theme": theme,
    "aria-hidden": "true",
    style: `width:${WIDTH}px;min-height:${HEIGHT}px`,
  };
  const slide = html("div", attributes, title, body, footer);
  document.body.append(slide);
  try {
    let size = body.querySelector(".tg-plot, .tg-bars") ? LARGEST_IN_A_PLOT : LARGEST;
    do body.style.fontSize = `${size}px`;
    while (
      (slide.offsetHeight > HEIGHT || body.scrollWidth > body.clientWidth) &&
      (size -= 2) >= SMALLEST
    );
    slide.style.width = `${WIDTH + Math.max(body.scrollWidth - body.clientWidth, 0)}px`;
    await paintPlots(body, true);
    return await traceToSvg(slide, title.textContent ?? "");
  } finally {
    for (const plot of body.querySelectorAll(".tg-plot"))
      Reflect.get(window, "Plotly")?.purge(plot);
    slide.remove();
  }
}

/** @param {Blob} vector @returns {Promise<Blob>} */
async function rasterise(vector) {
  const image = new Image();
  image.src = await toDataUrl(vector);
  await image.decode();
  const canvas = html("canvas", { width: image.width, height: image.height });
  canvas.getContext("2d")?.drawImage(image, 0, 0);
  return new Promise((resolve, reject) =>
    canvas.toBlob((png) => (png ? resolve(png) : reject(new Error("it is too large")))),
  );
}
