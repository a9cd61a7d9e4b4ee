/** The home page's way in: four effects, each with a line to edit. */

import { html } from "../core/dom.js";
import { drawChips } from "../pictures/parts/chips.js";
import { get, set } from "../core/store.js";
import { pageLink } from "./page_link.js";
import { encoderFor } from "./tokens.js";

const MOST_TOKENS = 40;

/** @param {Py.Effect} effect @param {import("../encoder/bpe.js").Encoder} encoder */
function drawEffect({ page, title, example, field, lead }, encoder) {
  const name = `try_${page.replace("-", "_")}`;
  const attributes = { type: "text", dir: "auto", spellcheck: "false" };
  const input = html("input", { ...attributes, "aria-label": `Try: ${title}` });
  input.value = get(name) ?? example;
  const [cut, onward] = [html("div"), html("p")];

  function show() {
    const ids = encoder.encode(input.value, false);
    const chips = ids.slice(0, MOST_TOKENS).map((id) => ({ id, label: encoder.names(id).label }));
    const more = ids.length > MOST_TOKENS ? [{ id: null, label: "…" }] : [];
    cut.replaceChildren(drawChips({ type: "chips", chips: [...chips, ...more], main: false }));
    const params = field ? { [field]: input.value } : {};
    onward.replaceChildren(pageLink("See what it does to a model →", page, params));
  }

  input.addEventListener("input", () => {
    set({ [name]: input.value }, { typing: true, browserOnly: true });
    show();
  });
  show();
  return html("section", {}, html("h3", {}, title), html("p", {}, lead), input, cut, onward);
}

/** @param {HTMLElement} root @returns {Py.Update<"start_here">} */
export function create(root) {
  return async ({ tokenizer, effects }) => {
    const encoder = await encoderFor(tokenizer);
    root.replaceChildren(
      html("h2", {}, "Four things that tokens do to a model"),
      html("div", {}, ...effects.map((effect) => drawEffect(effect, encoder))),
    );
  };
}
