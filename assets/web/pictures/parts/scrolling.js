/** A box that scrolls when its content is too large, and then says so. */

import { html } from "../../core/dom.js";

/** @param {Element} box */
function showCue(box) {
  if (!(box instanceof HTMLElement)) return;
  const sideways = box.scrollWidth > box.clientWidth + 1 ? "↔" : "";
  const down = box.scrollHeight > box.clientHeight + 1 ? "↕" : "";
  if (sideways || down) box.dataset.cue = `Scroll for more ${sideways}${down}`;
  else delete box.dataset.cue;
}

// Not within the observer's own call, since the cue resizes the box.
const resized = new ResizeObserver((entries) =>
  requestAnimationFrame(() => {
    for (const { target } of entries) {
      if (target.isConnected) showCue(target);
      else resized.unobserve(target);
    }
  }),
);

/**
 * Make a scrolling box.
 * @param {Record<string, string | number>} attributes @param {Element[]} children
 * @param {import("./context.js").Context} context Where it is fitted, it cannot scroll.
 */
export function scrollingBox(attributes, children, { fitted }) {
  const box = html("div", { tabindex: 0, ...attributes }, ...children);
  box.classList.add("tg-scrolls");
  if (!fitted) resized.observe(box);
  return box;
}
