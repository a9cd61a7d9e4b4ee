/** Lists a deck's slides. In the visitor's own deck each can be edited, moved and removed. */

import { button, html, inPlace } from "../../core/dom.js";
import { appRoot } from "../../core/store.js";
import { editSlide, MOST_EXPORTED, moveSlide, removeSlide } from "./decks.js";
import { linkOf, readSteps, writeSteps } from "./markdown.js";
import { previewOf } from "./previews.js";
import { openView } from "./show.js";

/**
 * @typedef {object} List
 * @property {boolean} editable
 * @property {Record<string, string>} pageNames
 * @property {(index: number) => unknown} presentFrom
 * @property {(focus: string) => void} redraw Then focuses the button with this `data-focus`.
 */

const DRAGGED = "application/x-tokenglass-slide";

/** @param {Py.Slide[]} slides @param {List} list */
export const drawSlides = (slides, list) =>
  slides.map((slide, index) => {
    const words = list.editable ? fields(slide, index) : writtenOut(slide);
    const present = button("Present", () => list.presentFrom(index), {
      "aria-label": `Present from slide ${index + 1}`,
    });
    const edits = list.editable ? editButtons(index, slides.length, list) : [];
    return html(
      "li",
      list.editable ? dropTarget(index, list) : {},
      html("b", { class: "tg-quiet tg-slide-number" }, String(index + 1)),
      thumbnail(slide, index, list),
      html("div", { class: "tg-stack tg-slide-words" }, ...words),
      html("div", { class: "tg-row" }, present, ...edits),
    );
  });

/** Draw a slide's thumbnail, which opens its live view. @param {Py.Slide} slide @param {number} index @param {List} list */
function thumbnail(slide, index, { pageNames }) {
  const src = previewOf(slide)?.thumbnail;
  const text = new URLSearchParams(slide.query).get("text");
  const attributes = {
    class: "tg-thumbnail",
    href: linkOf(slide, appRoot.href),
    title: "Open the live view",
    "aria-label": `Open the live view of slide ${index + 1}`,
    onclick: inPlace(() => openView(slide, {}, { replace: false })),
    ondragstart: (/** @type {DragEvent} */ event) =>
      event.dataTransfer?.setData(DRAGGED, String(index)),
  };
  if (src) return html("a", attributes, html("img", { src, alt: "", draggable: "false" }));
  const name = html("b", {}, pageNames[slide.page]);
  return html("a", attributes, name, text && html("bdi", {}, text.slice(0, 60)));
}

/** @param {Py.Slide} slide */
const writtenOut = ({ title, notes, steps }) => [
  html("strong", { dir: "auto" }, title || "Under the picture's own title"),
  notes && html("p", { class: "tg-slide-notes", dir: "auto" }, notes),
  steps.length > 0 && html("p", { class: "tg-quiet" }, `Steps ${writeSteps(steps)}`),
];

/** @param {Py.Slide} slide @param {number} index */
function fields(slide, index) {
  const title = html("input", {
    type: "text",
    dir: "auto",
    value: slide.title,
    placeholder: "The picture's own title",
    "aria-label": `Title of slide ${index + 1}`,
    oninput: () => editSlide(index, { title: title.value }),
  });
  const notes = html("textarea", {
    rows: 2,
    dir: "auto",
    placeholder: "Notes for the speaker",
    "aria-label": `Notes on slide ${index + 1}`,
    oninput: () => editSlide(index, { notes: notes.value }),
  });
  notes.value = slide.notes;
  const stepCount = previewOf(slide)?.stepCount ?? (slide.steps.length ? Infinity : 0);
  return [title, notes, stepCount > 1 && stepsField(slide, index, stepCount)];
}

/** @param {Py.Slide} slide @param {number} index @param {number} stepCount */
function stepsField(slide, index, stepCount) {
  const range = stepCount < Infinity ? `From 0 to ${stepCount - 1}. ` : "";
  const advice = `${range}Each one that you choose is a slide in an export.`;
  const hint = html("small", { "aria-live": "polite" }, advice);
  const field = html("input", {
    type: "text",
    value: writeSteps(slide.steps),
    placeholder: "0, 3-5",
    "aria-label": `Steps of slide ${index + 1}`,
    oninput: () => {
      let problem = "";
      try {
        editSlide(index, { steps: readSteps(field.value, stepCount, MOST_EXPORTED) });
      } catch (error) {
        problem = `Not saved. ${/** @type {Error} */ (error).message}`;
      }
      hint.textContent = problem || advice;
      field.setAttribute("aria-invalid", String(Boolean(problem)));
    },
  });
  return html("label", { class: "tg-row tg-slide-steps" }, "Steps", field, hint);
}

/** @param {number} index @param {number} count @param {List} list */
function editButtons(index, count, { redraw }) {
  /** @param {string} sign @param {string} way @param {number} to */
  const mover = (sign, way, to) => {
    // Not `disabled`, which would drop the focus of someone on a keyboard.
    const atEnd = to < 0 || to === count;
    const move = () => {
      if (atEnd) return;
      moveSlide(index, to);
      redraw(`${way} ${to}`);
    };
    return button(sign, move, {
      "aria-label": `Move slide ${index + 1} ${way}`,
      "aria-disabled": String(atEnd),
      "data-focus": `${way} ${index}`,
    });
  };
  const remove = () => {
    removeSlide(index);
    redraw("undo");
  };
  return [
    mover("↑", "up", index - 1),
    mover("↓", "down", index + 1),
    button("Remove", remove, { "aria-label": `Remove slide ${index + 1}` }),
  ];
}

/** @param {number} index @param {List} list */
function dropTarget(index, { redraw }) {
  const holdsSlide = (/** @type {DragEvent} */ event) =>
    event.dataTransfer?.types.includes(DRAGGED);
  return {
    ondragover: (/** @type {DragEvent} */ event) => holdsSlide(event) && event.preventDefault(),
    ondrop: (/** @type {DragEvent} */ event) => {
      if (!holdsSlide(event)) return;
      event.preventDefault();
      moveSlide(Number(event.dataTransfer?.getData(DRAGGED)), index);
      redraw(`up ${index}`);
    },
  };
}
