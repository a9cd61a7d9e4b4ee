/** Opens each of a deck's views in turn, and draws its slides for an export. */

import { toDataUrl } from "../../pictures/export/index.js";
import { screensToPresent } from "../present/clicker.js";
import { allOnPage, currentScreen } from "../present/screens.js";
import { untilReady } from "../../core/status.js";
import { MOST_EXPORTED } from "./decks.js";
import { keepPreview, toJpeg } from "./previews.js";
import { customTitle, openView } from "./show.js";
import { slideOfWords } from "./words.js";

/**
 * A drawn slide, as engine/deck/drawn.py reads it.
 * @typedef {{title: string, notes: string, description: string, link: string, image: string}} Drawn
 */
/**
 * @typedef {object} Job
 * @property {"png" | "jpeg" | "svg"} format A PNG goes under PowerPoint's own title.
 * @property {(slide: Py.Slide) => string} linkOf Where a slide links back to.
 * @property {(message: string, label: string) => unknown} mayLoad It throws to refuse.
 * @property {(index: number) => void} [starting] It may throw, to stop.
 */

// This is the room under the title in engine/deck/powerpoint.py.
const UNDER_THE_TITLE = { width: 1800, height: 868 };
// The width of a PDF's images, in pixels.
const PDF_WIDTH = 1920;

/** Draw each slide, once for each of its chosen steps. @param {import("./decks.js").Deck} deck @param {Job} job */
export async function drawDeck({ title, slides }, job) {
  const count = slides.reduce((sum, { steps }) => sum + Math.max(steps.length, 1), 0);
  if (count > MOST_EXPORTED)
    throw new Error(`An export has at most ${MOST_EXPORTED} slides. Choose fewer steps.`);
  /** @type {Drawn[]} */
  const drawn = [];
  for (const [index, slide] of slides.entries()) {
    job.starting?.(index);
    try {
      await openAllowed(slide, job);
      drawn.push(...(await drawSlide(slide, job)));
    } catch (error) {
      throw new Error(`Slide ${index + 1}: ${/** @type {Error} */ (error).message}`);
    }
  }
  return { title, slides: drawn };
}

/** Open a slide. It loads nothing without a click, as with any link. @param {Py.Slide} slide @param {Job} job */
async function openAllowed(slide, { mayLoad }) {
  const damage = await openView(slide, {}, { replace: true });
  if (damage) throw new Error(damage);
  const pressed = new Set();
  for (;;) {
    const [asking] = allOnPage("[data-loads]");
    const widget = asking?.closest(".tg-widget-controls");
    const message = widget?.previousElementSibling?.textContent ?? "";
    if (!asking || pressed.has(message)) break;
    await mayLoad(message, asking.textContent ?? "");
    pressed.add(message);
    asking.click();
    await untilReady();
  }
  const [problem] = allOnPage(".tg-problem:not([hidden])");
  if (problem) throw new Error(problem.textContent ?? "");
}

/** @param {Py.Slide} slide @param {Job} job @returns {Promise<Drawn[]>} */
async function drawSlide(slide, { format, linkOf }) {
  const screens = screensToPresent();
  const named = currentScreen(screens);
  if (!named) throw new Error("it shows no picture. It may need a text or an upload.");
  const wanted = new URLSearchParams(slide.query).get("figure");
  if (wanted && !screens.some(({ key }) => key === wanted))
    throw new Error("its picture is not on the page. It may need an upload, or a click.");
  // A step of the lesson starts with its question, but a slide is better spent on its picture.
  const picture = named.picture ?? screens.find((one) => one.picture)?.picture;
  const custom = customTitle(slide, picture);
  const encode = (/** @type {Blob} */ image) =>
    format === "jpeg" ? toJpeg(image, PDF_WIDTH, 0.93) : toDataUrl(image);
  if (!picture) {
    const { title, description, image } = slideOfWords(named, custom);
    const drawn = { title, description, notes: slide.notes, link: linkOf(slide) };
    return [{ ...drawn, image: format === "png" ? "" : await encode(image) }];
  }
  const beyond = slide.steps.find((step) => step >= Math.max(picture.steps(), 1));
  if (beyond !== undefined) throw new Error(`its picture has no step ${beyond}.`);
  /** @type {Drawn[]} */
  const drawn = [];
  for (const step of slide.steps.length ? slide.steps : [picture.linkedStep()]) {
    const own = picture.title(step);
    /** @type {Partial<import("../../pictures/export/choices.js").Choices>} */
    const layout =
      format === "png"
        ? { size: UNDER_THE_TITLE, title: custom ? own : null }
        : { size: "slide", title: custom ? `${custom}. ${own}` : undefined };
    const image = await picture.render({
      ...layout,
      format: format === "svg" ? "svg" : "png",
      step,
      theme: "light",
      transparent: false,
    });
    if (!drawn.length) await keepPreview(slide, picture.steps(), image);
    drawn.push({
      title: custom || own,
      notes: slide.notes,
      description: picture.description(step),
      link: linkOf(slide.steps.length ? atStep(slide, step) : slide),
      image: await encode(image),
    });
  }
  return drawn;
}

/** @param {Py.Slide} slide @param {number} step */
function atStep(slide, step) {
  const params = new URLSearchParams(slide.query);
  params.set("step", String(step));
  return { ...slide, query: params.toString() };
}
