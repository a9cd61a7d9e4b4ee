/** The coloured text and its ids, side by side: drawn block by block, and linked on hover. */

import { counted, html, patchChildren, putInOrder } from "../core/dom.js";
import { get, set } from "../core/store.js";
import { coloursOf, drawCluster, mustRun, setRunning, withIdsUnder } from "./clusters.js";
import { spacedHex } from "./labels.js";

/** @typedef {import("./blocks.js").Block} Block */
/** @typedef {{block: Block, keys: string[], ids: string[], text: HTMLElement, numbers: HTMLElement, drawn: boolean}} Slot */

// The rest is drawn as it scrolls into view.
const DRAWN_AT_ONCE = 6000;

export const wantsIdsUnder = () => get("ids_under") === "1";

export function createPanes() {
  const attributes = { class: "tg-pane", tabindex: 0, role: "group" };
  const textPane = html("div", {
    ...attributes,
    "aria-label": "Tokens. Arrow keys move between them, and Enter opens a token's card.",
  });
  const idPane = html("div", { ...attributes, "aria-label": "Token ids" });
  const readout = html("p", { class: "tg-readout", role: "status" });
  const element = html("div", { class: "tg-panes" }, textPane, idPane, readout);
  /** @type {Slot[]} */
  let slots = [];
  /** @type {import("./clusters.js").Names} */
  let names = () => ({ hex: "", label: "" });
  /** @type {Element[]} */
  let lit = [];
  let current = -1;
  let idsUnder = false;

  const watchers = [textPane, idPane].map((root) => {
    const approach = (/** @type {IntersectionObserverEntry[]} */ entries) => {
      for (const { target, isIntersecting } of entries) {
        const slot =
          isIntersecting && slots.find((one) => one.text === target || one.numbers === target);
        if (slot && !slot.drawn) fill(slot);
      }
    };
    return new IntersectionObserver(approach, { root, rootMargin: "600px" });
  });

  /** @param {Slot} slot */
  function fill(slot) {
    const clusters = slot.block.clusters();
    const colours = coloursOf(clusters);
    const keys = clusters.map(
      (cluster, index) => `${colours[index]} ${cluster[1]} ${cluster[2]} ${cluster[0]}`,
    );
    patchChildren(slot.text, slot.keys, keys, (index) => {
      const drawn = drawCluster(clusters[index], colours[index], names, "data-token-id");
      return idsUnder ? withIdsUnder(drawn, clusters[index]) : drawn;
    });
    const ids = clusters.flatMap(([, some]) => some.map(String));
    patchChildren(slot.numbers, slot.ids, ids, (index) => html("span", {}, ids[index]));
    setRunning(slot.text, mustRun(clusters), idsUnder);
    const undrawn = slot.block.ids.length - ids.length;
    for (const part of [slot.text, slot.numbers]) {
      part.style.minHeight = "";
      if (undrawn)
        part.dataset.more = `… and ${counted(undrawn, "more token")}, counted but not drawn`;
      else delete part.dataset.more;
    }
    Object.assign(slot, { keys, ids, drawn: true });
  }

  /** @param {Block} block @returns {Slot} */
  function newSlot(block) {
    const style = `min-height:${Math.min(block.ids.length / 5, 1000)}em`;
    const [text, numbers] = [
      html("div", { class: "tg-coloured", style }),
      html("div", { class: "tg-ids", style }),
    ];
    watchers[0].observe(text);
    watchers[1].observe(numbers);
    return { block, keys: [], ids: [], text, numbers, drawn: false };
  }

  /** Find the slot that holds a token, and the token's place in it. @param {number} place @returns {[Slot | undefined, number]} */
  function locate(place) {
    for (const slot of slots) {
      if (place < slot.block.ids.length) return [slot, place];
      place -= slot.block.ids.length;
    }
    return [undefined, 0];
  }

  /** Light a token in both panes, and describe it. @param {number} place @param {Element[]} [scrolled] Panes to bring it into view in. */
  function light(place, scrolled = []) {
    for (const one of lit) one.classList.remove("tg-lit");
    const [slot, offset] = place < 0 ? [undefined, 0] : locate(place);
    current = slot ? place : -1;
    lit = [];
    readout.textContent = slots.length
      ? "Point at a token for its id and bytes. Click it for its card."
      : "";
    if (!slot) return;
    if (!slot.drawn) fill(slot);
    const chip = slot.text.querySelectorAll("[data-token-id]")[offset];
    lit = [chip, chip?.closest(".tg-running .tg-split"), slot.numbers.children[offset]].filter(
      (one) => one != null,
    );
    for (const one of lit) {
      one.classList.add("tg-lit");
      const pane = one.closest(".tg-pane");
      if (!pane || !scrolled.includes(pane)) continue;
      const [box, view] = [one.getBoundingClientRect(), pane.getBoundingClientRect()];
      if (box.top < view.top || box.bottom > view.bottom)
        pane.scrollTop += box.top - view.top - view.height / 2;
    }
    const id = slot.block.ids[offset];
    const { hex, label } = names(id);
    readout.replaceChildren(
      `Token ${counted(place + 1)}: `,
      html("bdi", { class: "tg-quote" }, label),
      ` · id ${id} · bytes ${spacedHex(hex)}`,
    );
  }

  /** @param {MouseEvent} event */
  function placeUnder({ target, clientX }) {
    if (!(target instanceof Element)) return -1;
    let before = 0;
    for (const slot of slots) {
      if (target.parentElement === slot.numbers)
        return before + [...slot.numbers.children].indexOf(target);
      if (slot.text.contains(target)) {
        const split = target.closest(".tg-running .tg-split");
        const box = split?.getBoundingClientRect();
        const stripes = split?.querySelectorAll("[data-token-id]");
        const token =
          box && stripes
            ? stripes[Math.floor(((box.right - clientX) / box.width) * stripes.length)]
            : target.closest("[data-token-id]");
        return token
          ? before + [...slot.text.querySelectorAll("[data-token-id]")].indexOf(token)
          : -1;
      }
      before += slot.block.ids.length;
    }
    return -1;
  }

  function openCard() {
    const [slot, offset] = locate(current);
    if (slot && current >= 0) set({ token: String(slot.block.ids[offset]) });
  }

  for (const [pane, other] of [
    [textPane, idPane],
    [idPane, textPane],
  ]) {
    const follow = (/** @type {MouseEvent} */ event) => {
      const place = placeUnder(event);
      if (place !== current) light(place, [other]);
    };
    pane.addEventListener("mousemove", follow);
    pane.addEventListener("mouseleave", () => light(-1));
    pane.addEventListener("click", (event) => (follow(event), openCard()));
    pane.addEventListener("keydown", (event) => {
      const next = { ArrowLeft: Math.max(current - 1, 0), ArrowRight: current + 1 }[event.key];
      if (next !== undefined && locate(next)[0]) light(next, [pane, other]);
      if (event.key === "Enter") openCard();
    });
  }

  const selection = html("style");
  element.append(selection);

  return {
    element,
    /** @param {Block[]} blocks @param {import("./clusters.js").Names} nextNames */
    show(blocks, nextNames) {
      const looksSame = nextNames === names && idsUnder === wantsIdsUnder();
      if (!looksSame) for (const slot of slots) slot.keys = slot.keys.map(() => "");
      [names, idsUnder] = [nextNames, wantsIdsUnder()];
      element.classList.toggle("tg-ids-under", idsUnder);
      // Blocks that are still there keep their slots; changed ones take over the slots left free.
      /** @type {Map<Block, Slot[]>} */
      const slotsOf = new Map(slots.map((slot) => [slot.block, []]));
      for (const slot of slots) slotsOf.get(slot.block)?.push(slot);
      const matched = blocks.map((block) => slotsOf.get(block)?.shift());
      const free = [...slotsOf.values()].flat();
      let tokens = 0;
      slots = blocks.map((block, index) => {
        const slot = matched[index] ?? free.shift() ?? newSlot(block);
        const changed = slot.block !== block || !looksSame;
        slot.block = block;
        if (slot.drawn ? changed : tokens < DRAWN_AT_ONCE) fill(slot);
        tokens += block.ids.length;
        return slot;
      });
      for (const { text, numbers } of free) {
        [text, numbers].forEach((part, pane) => (watchers[pane].unobserve(part), part.remove()));
      }
      const [texts, ids] = [slots.map(({ text }) => text), slots.map(({ numbers }) => numbers)];
      putInOrder(textPane, texts);
      putInOrder(idPane, ids);
      light(-1);
      const chosen = Number.parseInt(get("token") ?? "");
      const rule =
        chosen >= 0
          ? `[data-token-id="${chosen}"]{outline:.13em solid var(--tg-ink)!important}`
          : "";
      if (selection.textContent !== rule) selection.textContent = rule;
    },
  };
}
