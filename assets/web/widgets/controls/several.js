/** Several of a list: those that are chosen, each a button that removes it, and a menu of the rest. */

import { button, html, optionsOf } from "../../core/dom.js";
import { set, store } from "../../core/store.js";

/**
 * @param {Py.Several} spec
 * @returns {import("../controls.js").Control}
 */
export function make(spec) {
  const labels = new Map(spec.options);
  const list = html("span", { class: "tg-chosen" });
  const menu = html("select", { "aria-label": `Add to: ${spec.label}` });

  /** List the chosen values, by the same rule as `Options.several` in Python. */
  function chosen() {
    const values = (store.params[spec.name] ?? spec.defaults).filter(Boolean);
    return values.every((value) => labels.has(value)) ? [...new Set(values)] : spec.defaults;
  }

  /** @param {string[]} values */
  const write = (values) => set({ [spec.name]: values.length ? values : [""] });

  /** @param {string} value */
  function removable(value) {
    const remove = () => {
      menu.hidden = false;
      menu.focus(); // the button is about to go
      write(chosen().filter((other) => other !== value));
    };
    const label = labels.get(value) ?? "";
    return button(`${label.slice(0, 40)} ×`, remove, {
      class: "tg-preset",
      "aria-label": `Remove ${label}`,
    });
  }

  let shown = "";
  function show() {
    const values = chosen();
    if (shown === JSON.stringify(values)) return;
    shown = JSON.stringify(values);
    const rest = spec.options.filter(([value]) => !values.includes(value));
    list.replaceChildren(...values.map(removable));
    menu.replaceChildren(...optionsOf([["", "Add…"], ...rest]));
    menu.hidden = !rest.length;
  }

  menu.addEventListener("change", () => write([...chosen(), menu.value]));
  const group = { class: "tg-control tg-control-several", role: "group", "aria-label": spec.label };
  return { element: html("div", group, html("span", {}, spec.label), list, menu), show };
}
