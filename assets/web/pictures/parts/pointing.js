/** Pointing at a token, by mouse, touch or keyboard, lights it up and explains it in a line below. */

import { html } from "../../core/dom.js";

/**
 * On pointing, highlight the elements that share a `data-lights`, and show their `data-detail`.
 * @param {HTMLElement} root
 */
export function explainOnPointing(root) {
  const detail = html("p", { class: "tg-pointed", role: "status" });
  /** @param {EventTarget | null} target */
  const point = (target) => {
    const token = target instanceof Element ? target.closest("[data-lights]") : null;
    const key = token?.getAttribute("data-lights");
    for (const other of root.querySelectorAll("[data-lights]"))
      other.classList.toggle("tg-lit", other.getAttribute("data-lights") === key);
    detail.textContent = token?.getAttribute("data-detail") ?? "";
  };
  root.addEventListener("pointerover", ({ target }) => point(target));
  root.addEventListener("focusin", ({ target }) => point(target));
  root.addEventListener("mouseleave", () => point(null));
  root.append(detail);
  return root;
}
