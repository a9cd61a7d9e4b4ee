/** The heading of a further experiment. Python draws the experiment only while it is open. */

import { button, html } from "../core/dom.js";
import { untilReady } from "../core/status.js";
import { get, set, subscribe } from "../core/store.js";

/** @param {HTMLElement} root @returns {Py.Update<"fold">} */
export function create(root) {
  let fold = { name: "", title: "", default: "0", scrolls: false };
  // Only a link scrolls to it: someone who presses the heading is there already.
  let wasSeen = false;
  const isOpen = () => (get(fold.name) ?? fold.default) === "1";
  const opener = button("", () => set({ [fold.name]: isOpen() ? "0" : "1" }), {
    class: "tg-fold",
    "data-experiment": true,
  });
  const show = () => opener.setAttribute("aria-expanded", String(isOpen()));
  opener.addEventListener("click", () => (wasSeen = true));
  root.append(html("h2", {}, opener));
  subscribe(root, show);
  return (props) => {
    fold = props;
    opener.textContent = fold.title;
    show();
    if (fold.scrolls && isOpen() && !wasSeen) {
      wasSeen = true;
      untilReady().then(() => opener.scrollIntoView());
    }
  };
}
