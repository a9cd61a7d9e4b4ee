/** A dialog that searches a long menu, and takes a Hub id or a path where the menu allows one. */

import { createDialog, showOnce } from "../../core/dialog.js";
import { html } from "../../core/dom.js";
import { AS_TYPED } from "../text_field.js";

const letters = (/** @type {string} */ text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/**
 * Find the options that hold every word of the query, with an exact name first.
 * @param {Py.Option[]} options @param {string} query
 */
function matching(options, query) {
  const words = query.split(/\s+/).map(letters);
  const isNamed = (/** @type {Py.Option} */ [value]) => Number(letters(value) === letters(query));
  return options
    .filter((option) => words.every((word) => letters(option.join("")).includes(word)))
    .sort((a, b) => isNamed(b) - isNamed(a));
}

/**
 * Open the search, and call `choose` with the value that the visitor picks.
 * @param {Py.Menu} spec
 * @param {(value: string) => void} choose
 */
export function openSearch(spec, choose) {
  const listed = spec.options.filter(([, , group]) => group);
  const field = html("input", {
    ...AS_TYPED,
    type: "text",
    role: "combobox",
    autofocus: true,
    placeholder: `A name, a model or a maker${spec.other ? "; or a Hub id, address or path" : ""}`,
    "aria-label": "Search the tokenisers",
    "aria-expanded": "true",
    "aria-controls": "tg-found",
    oninput: search,
    onkeydown: onKey,
  });
  const list = html("div", { id: "tg-found", role: "listbox", "aria-label": "Found" });
  const hint = html("p", { class: "tg-quiet", role: "status" });
  const header = { title: "Find a tokeniser", style: "tg-menu-search" };
  const dialog = createDialog(header, field, list, hint);
  /** @type {HTMLElement[]} */
  let rows = [];
  let active = 0;

  /** @returns {Py.Option[]} */
  function found() {
    const query = field.value.trim();
    if (!query) return listed;
    const isPlace = /[/\\#]|^[.~]/.test(query);
    const known = isPlace && spec.other ? [] : matching([...listed, ...(spec.more ?? [])], query);
    if (!spec.other || known.some(([value]) => value === query)) return known;
    return [...known, [query, `Load ${query}`, "As typed"]];
  }

  function search() {
    const options = found();
    /** @type {Map<string, HTMLElement>} */
    const groups = new Map();
    options.forEach(([value, label, name = ""], index) => {
      const heading = html("div", { class: "tg-quiet", "aria-hidden": "true" }, name);
      const group = groups.get(name) ?? html("div", { role: "group", "aria-label": name }, heading);
      const onclick = () => {
        dialog.close();
        choose(value);
      };
      group.append(html("div", { id: `tg-found-${index}`, role: "option", onclick }, label));
      groups.set(name, group);
    });
    list.replaceChildren(...groups.values());
    rows = /** @type {HTMLElement[]} */ ([...list.querySelectorAll("[role=option]")]);
    const anyGated = options.some(([, label]) => label.endsWith("(gated)"));
    hint.textContent = anyGated
      ? "Gated: accept its maker's terms on the Hugging Face Hub, and set HF_TOKEN."
      : "";
    if (!options.length) hint.textContent = "None of the tokenisers here matches that.";
    activate(0);
  }

  /** @param {number} index */
  function activate(index) {
    active = Math.max(0, Math.min(index, rows.length - 1));
    rows.forEach((row, place) => row.setAttribute("aria-selected", String(place === active)));
    field.setAttribute("aria-activedescendant", rows[active]?.id ?? "");
    if (active) rows[active].scrollIntoView({ block: "nearest" });
    else list.scrollTop = 0;
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    if (event.isComposing) return;
    if (event.key === "Enter") rows[active]?.click();
    else if (event.key === "ArrowDown") activate(active + 1);
    else if (event.key === "ArrowUp") activate(active - 1);
    else return;
    event.preventDefault();
  }

  showOnce(dialog);
  search();
}
