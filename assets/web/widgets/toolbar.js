/** Share and Present, on every page. It also gives each picture its "Add to deck". */

import { addToDeckButton } from "../talks/deck/add.js";
import { button, html, problemLine, say } from "../core/dom.js";
import { defineClickedTerm } from "./glossary.js";
import { createStage, isPresenting, stopPresenting } from "../talks/present/stage.js";
import { get, set, store, subscribe } from "../core/store.js";
import { addPictureAction, pictures } from "../pictures/picture.js";
import { createShareDialog } from "./share.js";

/** @typedef {{share: () => unknown, present: () => unknown}} Actions */

/** @type {{owner: Element, actions: Actions} | undefined} */
let takenOver;

/** Give Share and Present other actions while `owner` is on the page. @param {Element} owner @param {Actions} actions */
export function takeOverToolbar(owner, actions) {
  takenOver = { owner, actions };
}

addEventListener("click", defineClickedTerm);
addPictureAction(addToDeckButton);

/** @param {HTMLElement} root @returns {Py.Update<"toolbar">} */
export function create(root) {
  const [share, stage] = [createShareDialog(), createStage()];
  /** @type {Actions} */
  const usual = {
    share: shareAsShown,
    present: () => set({ present: "1" }, { browserOnly: true }),
  };
  const actions = () => (takenOver?.owner.isConnected ? takenOver.actions : usual);
  const present = button("Present", () =>
    isPresenting() ? stopPresenting() : actions().present(),
  );
  const problem = problemLine();
  const updating = html("span", { class: "tg-quiet tg-updating" }, "Updating…");
  const shareButton = button("Share", () => actions().share());
  root.append(
    stage.heading,
    html("div", { class: "tg-toolbar" }, updating, stage.buttons, shareButton, present),
    stage.notes,
    problem,
    share.dialog,
  );

  /** Stop any animation first, so that the link holds the step that shows. */
  function shareAsShown() {
    for (const picture of pictures()) picture.player?.pause();
    return share.open();
  }

  function show() {
    document.documentElement.toggleAttribute("data-embed", get("embed") === "true");
    stage.update();
    present.textContent = isPresenting() ? "Stop presenting" : "Present";
    say(problem, store.problem);
  }

  subscribe(root, show);
  return ({ qr }) => {
    share.showCode(qr);
    show();
  };
}
