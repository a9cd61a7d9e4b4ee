/** Makes "Add to deck", which every picture has beside Download. */

import { button, counted, html, inPlace } from "../../core/dom.js";
import { writeQuery } from "../../core/link.js";
import { appRoot, go, store } from "../../core/store.js";
import { uploadsInUse } from "../../widgets/share.js";
import { appendSlide, myDeck, willBeLost } from "./decks.js";
import { keepPreview } from "./previews.js";
import { viewOnly } from "./show.js";

/** @typedef {import("../present/screens.js").Picture} Picture */

/** @param {Picture} picture */
export function addToDeckButton(picture) {
  const outcome = html("span", { class: "tg-quiet", "aria-live": "polite" });
  const add = () =>
    addSlide(picture).then(
      (warning) => outcome.replaceChildren(linkToDeck(), ` ${warning}`),
      (error) => outcome.replaceChildren(error.message),
    );
  const adder = button("Add to deck", add, { class: "tg-action" });
  return html("span", { class: "tg-add-to-deck" }, outcome, adder);
}

function linkToDeck() {
  const onclick = inPlace(() => go("deck", { open: ["mine"] }));
  const words = `Added: your deck has ${counted(myDeck().slides.length, "slide")}.`;
  return html("a", { href: new URL("deck#?open=mine", appRoot), onclick }, words);
}

/** @param {Picture} picture @returns {Promise<string>} What the slide will lack, if anything. */
async function addSlide(picture) {
  picture.player?.pause();
  const [page, title] = [store.page, picture.title()];
  const { query, leftOut } = await writeQuery(viewOnly(picture.view()), store.limits, null);
  if (leftOut.length)
    throw new Error(`Not added: a slide is a link, and the ${leftOut[0]} is too long for one.`);
  const slide = { page, query, title, notes: "", steps: [] };
  await appendSlide(slide);
  await keepPreview(slide, picture.steps());
  // A slide is none the worse for having no thumbnail, and a large plot's takes a while.
  picture.render({ format: "png", size: "slide" }).then(
    (png) => keepPreview(slide, picture.steps(), png),
    () => {},
  );
  if (willBeLost()) return "This browser is not keeping it: save it as a file.";
  const lacking = uploadsInUse();
  return lacking.length ? `The slide is a link, so it leaves out ${lacking.join(", and ")}.` : "";
}
