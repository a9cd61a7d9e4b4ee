/** A picture made of parts, with a player if it has frames. */

import { drawParts } from "../parts/index.js";
import { paintPlots, reusePlots } from "../parts/plot.js";
import { whileBusy } from "../state/status.js";
import { arrived } from "../state/store.js";
import { createFrame } from "./frame.js";
import { createPlayer } from "./player.js";

/** @param {HTMLElement} root @returns {import("../main.js").Update} */
export function create(root) {
  root.classList.add("tg-result");
  /** @type {any} */
  let props;
  let step = 0;
  const draw = () => drawParts([...(props.frames[step]?.parts ?? []), ...props.parts], step);
  const frame = createFrame(root, () => ({
    title: props.frames[step]?.title ?? props.title,
    footer: props.footer,
    table: () => props.table,
    draw,
  }));
  const player = createPlayer(frame.figure, (next) => whileBusy(() => show(next)));

  /** @param {number} next */
  async function show(next) {
    step = next;
    frame.refresh();
    const parts = draw();
    reusePlots(frame.body, parts);
    frame.body.replaceChildren(...parts);
    await paintPlots(frame.body);
  }

  return async (next) => {
    await arrived();
    props = next;
    frame.figure.toggleAttribute("data-main", props.main);
    await show(player.load(props.frames.length));
  };
}
