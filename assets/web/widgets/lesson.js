/** The lesson's prose, choices, glossary and navigation. pages/sections/lesson_text.py feeds it. */

import { button, html } from "../dom.js";
import { colourOf } from "../parts/chips.js";
import { appRoot, arrived, set } from "../state/store.js";

/**
 * @typedef {{name: string, html: string}} Term
 * @typedef {{label: string, name?: string, step?: string, page?: string, current?: boolean}} Stop
 * @typedef {{html: string, changes: Record<string, string>, chosen: boolean, mark: string}} Choice
 */

// What belongs to one step, and so does not go on to the next.
const LEFT_BEHIND = { guess: null, text: null, token: null, language: null };

/** @param {Term} term @param {HTMLElement} root */
function define(term, root) {
  const close = button("Close", () => dialog.close());
  const words = html("div", { class: "tg-prose" });
  words.innerHTML = term.html;
  const attributes = {
    class: "tg-definition",
    "aria-label": term.name,
    closedby: "any",
    onclose: () => dialog.remove(),
  };
  const dialog = html("dialog", attributes, html("strong", {}, term.name), words, close);
  root.append(dialog);
  dialog.showModal();
}

/** @param {HTMLElement} root @returns {import("../main.js").Update} */
export function create(root) {
  /** @type {Record<string, Term>} */
  let glossary = {};
  /** @type {string | undefined} */
  let shownStep;

  /**
   * The markup comes from the lesson's own files, with their tags escaped; never from a visitor.
   * @param {"div" | "span"} tag @param {string} markup
   */
  function prose(tag, markup) {
    const element = html(tag, { class: tag === "div" ? "tg-prose" : null });
    element.innerHTML = markup;
    for (const code of element.querySelectorAll("code")) {
      code.className = `tg-chip tg-c${code.dataset.id ? colourOf(Number(code.dataset.id)) : -1}`;
    }
    for (const link of element.querySelectorAll("a")) {
      const term = glossary[decodeURIComponent(link.getAttribute("href") ?? "").replace(/^#/, "")];
      const attributes = { class: "tg-term", "aria-haspopup": "dialog" };
      if (term)
        link.replaceWith(button(link.textContent ?? "", () => define(term, root), attributes));
      else Object.assign(link, { target: "_blank", rel: "noreferrer" });
    }
    return element;
  }

  /** A real link, so that it can be copied or opened in a new tab. @param {Stop} stop */
  function drawStop({ label, name, step, page, current }) {
    const attributes = {
      class: `tg-button${current ? " tg-primary" : ""}`,
      "aria-label": name,
      title: name,
    };
    if (step === undefined)
      return html(
        "a",
        { ...attributes, href: new URL(page ?? "", appRoot), target: "_blank" },
        label,
      );
    const onclick = (/** @type {MouseEvent} */ event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      set({ ...LEFT_BEHIND, topic: step }, { push: true });
    };
    const href = new URL(`lesson?${new URLSearchParams({ topic: step })}`, appRoot);
    return html(
      "a",
      { ...attributes, href, onclick, "aria-current": step === shownStep && "step" },
      label,
    );
  }

  /** @param {Choice} choice @param {number} place */
  function drawChoice({ html: markup, changes, chosen, mark }, place) {
    const sign = { right: "✓", wrong: "✗" }[mark] ?? String.fromCharCode(65 + place);
    const attributes = {
      type: "button",
      class: "tg-choice",
      "aria-pressed": String(chosen),
      "data-mark": mark,
      onclick: () => set(changes),
    };
    return html("button", attributes, html("b", {}, sign), prose("span", markup));
  }

  /** @type {Record<string, (block: any) => HTMLElement>} */
  const DRAW = {
    stops: ({ stops }) =>
      html("nav", { class: "tg-stops", "aria-label": "Steps" }, ...stops.map(drawStop)),
    onward: ({ stops }) =>
      html("nav", { class: "tg-onward", "aria-label": "Go on" }, ...stops.map(drawStop)),
    heading: ({ text, level }) => html(level === 2 ? "h2" : "h3", { tabindex: -1 }, text),
    prose: ({ html: markup }) => prose("div", markup),
    choices: ({ choices, name }) =>
      html(
        "div",
        { class: "tg-choices", role: "group", "aria-label": name },
        ...choices.map(drawChoice),
      ),
    verdict: ({ html: markup }) =>
      html("p", { class: "tg-note", role: "status" }, prose("span", markup)),
  };

  return async (props) => {
    await arrived();
    const moved = shownStep !== undefined && shownStep !== props.step;
    [glossary, shownStep] = [props.glossary, props.step];
    const choices = () => [...root.querySelectorAll("button.tg-choice")];
    const focused = choices().indexOf(/** @type {Element} */ (document.activeElement));
    root.replaceChildren(
      html(
        "section",
        {},
        ...props.blocks.map((/** @type {any} */ block) => DRAW[block.type](block)),
      ),
    );
    // Redrawing drops the focus, which someone on a keyboard needs back where it was.
    /** @type {HTMLElement | null | undefined} */ (
      moved ? root.querySelector("h2") : choices()[focused]
    )?.focus();
    if (moved) root.querySelector("h2")?.scrollIntoView();
  };
}
