/** A row of options. Each shows, and writes, one parameter of the view. */

import { unlessOutdated, VOCABULARY } from "../core/clicks.js";
import { crc32 } from "../core/crc32.js";
import { button, counted, html, putInOrder, svg } from "../core/dom.js";
import { get, set, store, subscribe } from "../core/store.js";
import { removing } from "../core/view.js";
import { keepInTab } from "./controls/stored_text.js";
import { make as optionsButton, unfoldOptions } from "./controls/options.js";
import { textField } from "./text_field.js";

/** @typedef {{element: HTMLElement, show: () => void}} Control */

const OTHER = "\0other";
// An address with a password or a query. Those of the Hub often have a harmless query.
const MAY_HOLD_KEY = /https?:\/\/([^/]*@|(?!(www\.)?(huggingface|hf)\.co\/)[^#]*\?)/i;
const KEY_ADVICE =
  "An address cannot hold a password or a query, since links show it. Put a key in TOKENGLASS_KEYS.";

/** Add a tokeniser or a model to those that the visitor has allowed. @param {string | string[]} name */
const allowing = (name) => (store.params._load ?? []).slice(-20).concat(name);

/** @typedef {Py.Toggle | Py.Tabs | Py.Slider | Py.TextField | Py.Messages | Py.EditButton | Py.Menu} Field */

/** Put a control's new value in the view. @param {Field} spec @param {string} value @param {{typing?: boolean}} [how] */
export function write(spec, value, how) {
  const changes = removing(spec.clears ?? []);
  if (spec.type !== "choice" || spec.place == null) changes[spec.name] = value;
  else {
    const values = [...(store.params[spec.name] ?? spec.defaults ?? [])];
    values.splice(spec.place, 1, ...(value ? [value] : []));
    changes[spec.name] = values.length ? values : [""];
  }
  // Choosing a tokeniser or a model is the click that allows it to be loaded.
  if (spec.type === "choice" && spec.loads != null) changes._load = allowing(spec.loads + value);
  set(changes, how);
}

/** Get a control's value from the view. @param {Field} spec @returns {string} */
export function read(spec) {
  if (spec.type !== "choice" || spec.place == null) return get(spec.name) ?? spec.default;
  return (store.params[spec.name] ?? spec.defaults)?.[spec.place] ?? "";
}

/** Put a control's label before it, and any hint under it. @param {Field} spec @param {...import("../core/dom.js").Child} children */
function labelled(spec, ...children) {
  const style = { class: `tg-control tg-control-${spec.type}` };
  const control = html("label", style, html("span", {}, spec.label), ...children);
  if (!spec.hint) return control;
  return html("div", { class: "tg-hinted" }, control, html("small", {}, spec.hint));
}

let summed = { text: "", crc: 0 };

/** Compute the checksum of a text's UTF-8. The last one is cached. @param {string} text */
function checksum(text) {
  if (text !== summed.text) summed = { text, crc: crc32(new TextEncoder().encode(text)) };
  return summed.crc;
}

/**
 * Apply edits to a text.
 * @param {string} text
 * @param {[number, number, string][]} steps Code points to keep, code points to drop, text to add.
 */
function edited(text, steps) {
  const characters = [...text];
  let [result, reached] = ["", 0];
  for (const [keep, drop, add] of steps) {
    result += characters.slice(reached, reached + keep).join("") + add;
    reached += keep + drop;
  }
  return result + characters.slice(reached).join("");
}

/** @param {Py.Option[]} options */
function grouped(options) {
  /** @type {(HTMLOptionElement | HTMLOptGroupElement)[]} */
  const children = [];
  options.forEach(([value, label, group], index) => {
    const option = html("option", { value }, label);
    if (!group) children.push(option);
    else if (group === options[index - 1]?.[2]) children[children.length - 1].append(option);
    else children.push(html("optgroup", { label: group }, option));
  });
  return children;
}

const lens = () =>
  svg(
    "svg",
    { viewBox: "0 0 16 16", "aria-hidden": "true" },
    svg("path", { d: "M10.2 10.2a4.8 4.8 0 1 0-.01.01L14.5 14.5" }),
  );

/** @type {{[Spec in Py.Control as Spec["type"]]?: (spec: Spec) => Control}} */
const MAKERS = {
  options: optionsButton,

  choice(spec) {
    const select = html("select", { "aria-label": spec.label });
    const menu = html("span", { class: "tg-menu" }, select);
    const showLabel = () => (menu.dataset.chosen = select.selectedOptions[0]?.label);
    const takes = spec.loads ? "Hub id, path, http://… or ollama:…" : "Hub id or path";
    const other = html("input", {
      type: "text",
      placeholder: `${takes}, then Enter`,
      "aria-label": takes,
      size: takes.length + 8,
    });
    const search = async () =>
      (await import("./controls/menu_search.js")).openSearch(spec, (value) => write(spec, value));
    select.addEventListener("change", () => {
      other.remove();
      if (select.value !== OTHER) {
        showLabel();
        return write(spec, select.value);
      }
      if (spec.more) {
        select.value = shown;
        return search();
      }
      showLabel();
      menu.after(other);
      other.focus();
      other.select();
    });
    other.addEventListener("change", () => {
      other.setCustomValidity(MAY_HOLD_KEY.test(other.value) ? KEY_ADVICE : "");
      if (other.value && other.reportValidity()) write(spec, other.value.trim());
    });
    let shown = OTHER;
    const show = () => {
      if (shown === read(spec)) return;
      shown = read(spec);
      setTimeout(() => other.remove()); // not while it is still handling its own event
      const options = [...spec.options];
      const isListed = (/** @type {string} */ wanted) => options.some(([one]) => one === wanted);
      const value = spec.falls_back && !isListed(shown) ? spec.default : shown;
      if (!isListed(value)) options.push([value, value.slice(0, 60)]);
      if (spec.other) options.push([OTHER, "Another…"]);
      select.replaceChildren(...grouped(options));
      select.value = value;
      showLabel();
    };
    const finder = { class: "tg-button tg-find", title: "Find a tokeniser" };
    const find = spec.more && button(lens(), search, finder);
    return { element: labelled(spec, menu, find), show };
  },

  tabs(spec) {
    const choose = (/** @type {string} */ value) =>
      write(spec, spec.folds && read(spec) === value ? "" : value);
    const tabs = spec.options.map(([value, label]) =>
      button(label, () => choose(value), { class: "tg-tab", value }),
    );
    const show = () => {
      for (const tab of tabs) tab.setAttribute("aria-pressed", String(tab.value === read(spec)));
    };
    const group = { class: "tg-row", role: "group", "aria-label": spec.label };
    return { element: html("div", group, ...tabs), show };
  },

  toggle(spec) {
    const box = html("input", {
      type: "checkbox",
      onchange: () => write(spec, box.checked ? "1" : "0"),
    });
    return { element: labelled(spec, box), show: () => (box.checked = read(spec) === "1") };
  },

  slider(spec) {
    const output = html("output", { "aria-hidden": "true" });
    const range = html("input", {
      type: "range",
      min: spec.range[0],
      max: spec.range[1],
      step: spec.step,
      oninput: () => write(spec, range.value, { typing: true }),
    });
    const show = () => {
      range.value = read(spec);
      output.textContent = counted(Number(range.value));
    };
    return { element: labelled(spec, range, output), show };
  },

  text(spec) {
    const { box, follow } = textField(spec);
    if (spec.stored) keepInTab(box, spec.name);
    if (spec.numeric) box.inputMode = "decimal";
    box.toggleAttribute("data-replaces-box", Boolean(spec.replaces_box));
    const element = labelled(spec, box);
    element.classList.toggle("tg-control-wide", Boolean(spec.rows));
    return { element, show: follow };
  },

  button(spec) {
    const press = () => {
      const changes = { ...spec.changes };
      if (changes._load) changes._load = allowing(changes._load);
      set(changes, { push: "text" in changes });
    };
    return {
      element: button(spec.label, unlessOutdated(press, VOCABULARY), {
        class: spec.preset ? "tg-preset" : `tg-button ${spec.primary ? "tg-primary" : ""}`,
        "data-loads": spec.grants,
      }),
      show() {},
    };
  },

  /** A button that edits one text, known by its length and checksum, and is off for any other. */
  edit(spec) {
    const fits = () => read(spec).length === spec.length && checksum(read(spec)) === spec.crc;
    const press = () => {
      if (fits()) set({ [spec.name]: edited(read(spec), spec.steps) }, { push: true });
    };
    const element = button(spec.label, press);
    element.classList.toggle("tg-primary", Boolean(spec.primary));
    return { element, show: () => element.toggleAttribute("disabled", !fits()) };
  },
};

/** Make a function that fills `row` with controls, and reuses those that stay. @param {HTMLElement} row @returns {(specs: Py.Control[]) => Promise<void>} */
export function createControls(row) {
  /** @type {Map<string, Control>} */
  let controls = new Map();
  const show = () => controls.forEach((control) => control.show());
  subscribe(row, show);
  /** @type {Py.Control[]} */
  let latest;
  return async (specs) => {
    latest = specs;
    // A control of any other type has a module of its own.
    for (const { type } of specs) MAKERS[type] ??= (await import(`./controls/${type}.js`)).make;
    if (latest !== specs) return;
    const before = controls;
    controls = new Map(
      specs.map((spec) => [
        JSON.stringify(spec),
        before.get(JSON.stringify(spec)) ??
          /** @type {(spec: Py.Control) => Control} */ (MAKERS[spec.type])(spec),
      ]),
    );
    for (const [key, { element }] of before) if (!controls.has(key)) element.remove();
    const elements = [...controls.values()].map(({ element }) => element);
    putInOrder(row, elements);
    subscribe(row, show);
    show();
  };
}

/** @param {HTMLElement} root @returns {Py.Update<"controls">} */
export function create(root) {
  root.classList.add("tg-row", "tg-controls");
  const update = createControls(root);
  /** @type {string[]} */
  let wereInUse = [];
  return async ({ controls, in_use = [] }) => {
    if (in_use.some((name) => !wereInUse.includes(name))) unfoldOptions();
    wereInUse = in_use;
    await update(controls);
  };
}
