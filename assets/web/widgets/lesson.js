/** The lesson's prose, choices and navigation. pages/sections/lesson_text.py feeds it. */

import { isOutdated, unlessOutdated } from "../core/clicks.js";
import { button, html, inPlace, problemLine } from "../core/dom.js";
import { untilReady } from "../core/status.js";
import { removing } from "../core/view.js";
import { forgetAnswers, record, restoreAnswers, SHOWN } from "./first_answers.js";
import { colourOf } from "../pictures/parts/chips.js";
import { get, set } from "../core/store.js";
import { hrefOf } from "./page_link.js";

// What belongs to one stop, and so does not go on to the next.
const LEFT_BEHIND = removing([
  "guess",
  "quiz",
  "answers",
  "text",
  "token",
  "language",
  "step",
  "figure",
  "screen",
  "zoom",
  "hide",
  "pin",
  "links",
]);
// A question stands for as long as the view stays on its stop.
const STOP = ["topic"];
/** @type {Record<string, string>} */
const SIGNS = { right: "✓", wrong: "✗" };

/**
 * Draw markup from the lesson's own files, with their tags escaped; never from a visitor.
 * @param {"div" | "span"} tag @param {string} markup @param {boolean} [aside]
 */
function prose(tag, markup, aside = false) {
  const element = html(tag, { class: tag === "div" ? "tg-prose" : null, "data-aside": aside });
  element.innerHTML = markup;
  for (const code of element.querySelectorAll("code")) {
    code.className = `tg-chip tg-c${code.dataset.id ? colourOf(Number(code.dataset.id)) : -1}`;
  }
  return element;
}

/** The quiz's answers, which wait here while the view is on another stop. @type {import("../core/view.js").Changes} */
let quizAsLeft = {};

/** @param {string} stop */
function moveTo(stop) {
  if (get("topic") === "quiz")
    quizAsLeft = { quiz: get("quiz") ?? null, answers: get("answers") ?? null };
  set({ ...LEFT_BEHIND, topic: stop, ...(stop === "quiz" && quizAsLeft) }, { push: true });
}

/** Make a real link to a stop, so that it can be copied or opened in a new tab. @param {Py.Stop} stop @param {object} attributes */
function stopLink({ label, stop, number }, attributes) {
  const onclick = inPlace(() => moveTo(stop));
  const href = hrefOf("lesson", { topic: stop });
  // A step shows only its number, in the progress bar.
  const name = number && { "aria-label": `${number} ${label}`, title: label };
  return html("a", { href, onclick, ...name, ...attributes }, String(number ?? label));
}

/** @param {Py.Stop[]} stops @param {string} current */
function drawStops(stops, current) {
  const here = stops.findIndex(({ stop }) => stop === current);
  const links = stops.map((stop, index) =>
    stopLink(stop, {
      "data-done": index < here && stop.number !== undefined,
      "aria-current": index === here && "step",
      // Where a clicker goes from the first screen and from the last. It ends with the quiz.
      "data-present-back": index === here - 1,
      "data-present-next": index === here + 1 && stops[here].number !== undefined,
    }),
  );
  const steps = stops.filter(({ number }) => number).length;
  return html(
    "nav",
    { class: "tg-row tg-stops", "aria-label": "Steps" },
    html("div", { class: "tg-steps" }, ...links.slice(0, steps)),
    ...links.slice(steps),
  );
}

/** @param {Py.Onward} block */
function drawOnward({ next, explore, end }) {
  const links = [stopLink(next, { class: "tg-button tg-primary" })];
  if (explore) {
    const href = hrefOf(...explore);
    links.push(html("a", { class: "tg-button", href, target: "_blank" }, "Explore this"));
  }
  const startAgain = () => {
    forgetAnswers();
    quizAsLeft = {};
    set({ ...LEFT_BEHIND, topic: null }, { push: true });
  };
  const attributes = { class: "tg-row tg-onward", "aria-label": "Go on", "data-aside": true };
  return html(
    "nav",
    attributes,
    ...links,
    end && button("Start again", unlessOutdated(startAgain, STOP)),
  );
}

/** Bring a step's verdict into view. On a phone, its scroll margin brings the picture too. */
function scrollToVerdict() {
  const behavior = matchMedia("(prefers-reduced-motion: reduce)").matches ? "instant" : "smooth";
  document
    .querySelector(".tg-choice-list + .tg-note")
    ?.scrollIntoView({ block: "nearest", behavior });
}

/** @param {Py.Choices} question @param {string} stop */
function drawChoices(question, stop) {
  const answerWith = (/** @type {string} */ value) =>
    unlessOutdated(() => {
      record(stop, question, value);
      if (!question.quiz && !question.revealed) untilReady().then(scrollToVerdict);
    }, STOP);
  const buttons = question.choices.map(({ html: markup, chosen, mark }, index) => {
    const attributes = {
      class: "tg-choice",
      "aria-pressed": String(chosen),
      // Not `disabled`, which would drop the focus of someone on a keyboard.
      "aria-disabled": String(question.revealed),
      "data-mark": mark,
    };
    const sign = mark ? SIGNS[mark] : String.fromCharCode(65 + index);
    const label = [html("b", {}, sign), prose("span", markup)];
    return button(label, answerWith(String(index + 1)), attributes);
  });
  const reveal = { hidden: true, "data-present-reveal": true };
  return html(
    "div",
    { class: "tg-choice-list", role: "group", "aria-label": question.name },
    ...buttons,
    !question.revealed && button("Show the answer", answerWith(SHOWN), reveal),
  );
}

/** @type {{[One in Py.Block as One["type"]]: (block: One, stop: string) => HTMLElement}} */
const DRAW = {
  onward: drawOnward,
  choices: drawChoices,
  heading: ({ text, level }) => html(level === 2 ? "h2" : "h3", { tabindex: -1 }, text),
  prose: ({ html: markup, aside }) => prose("div", markup, aside),
  mistake: ({ text }) => problemLine(text),
  verdict: ({ html: markup }) =>
    html("p", { class: "tg-note", role: "status" }, prose("span", markup)),
};

/** @param {HTMLElement} root @returns {Py.Update<"lesson">} */
export function create(root) {
  /** @type {string | undefined} */
  let shownStop;
  const choiceButtons = () => [...root.querySelectorAll("button.tg-choice")];

  return (props) => {
    const { stop, stops, screens } = props;
    const moved = shownStop !== undefined && shownStop !== stop;
    shownStop = stop;
    const focused = choiceButtons().indexOf(/** @type {Element} */ (document.activeElement));
    const sections = screens.map((blocks) =>
      html(
        "section",
        { "data-screen": true },
        ...blocks.map((one) => DRAW[one.type](/** @type {never} */ (one), stop)),
      ),
    );
    root.replaceChildren(...(stops ? [drawStops(stops, stop)] : sections));
    const questions = screens.flat().filter((block) => block.type === "choices");
    if (!isOutdated(root, STOP)) {
      restoreAnswers(stop, questions);
      // Only the quiz's own link holds answers, whatever link this stop was opened from.
      if (stop !== "quiz" && get("answers") !== undefined)
        set({ quiz: null, answers: null }, { browserOnly: true });
    }
    // Redrawing drops the focus, which someone on a keyboard needs back where it was.
    const target = moved ? root.querySelector("h2") : choiceButtons()[focused];
    if (target instanceof HTMLElement) target.focus();
    if (moved) target?.scrollIntoView();
  };
}
