/** The coloured view: the text itself, with its token boundaries drawn over it. */

import { html } from "../core/dom.js";
import { colourOf } from "../pictures/parts/chips.js";
import { showText } from "./labels.js";

/**
 * Text, its ids, and if the tokeniser did not keep the text as it was, "changed" or "inserted".
 * @typedef {[string, number[], string?]} Cluster
 * @typedef {(id: number) => {hex: string, label: string}} Names
 */

export const RIGHT_TO_LEFT =
  /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

/** Look a token's bytes and label up in a table from Python. @param {Record<string, string[]>} tokens @returns {Names} */
export const namesFrom = (tokens) => (id) => ({ hex: tokens[id][0], label: tokens[id][1] });

/** Tell whether text is right-to-left, and so must be one running line: boxes would undo its order. @param {Cluster[]} clusters */
export const mustRun = (clusters) => clusters.some(([text]) => RIGHT_TO_LEFT.test(text));

/** Choose the colour of each token of each cluster. @param {Cluster[]} clusters */
export function coloursOf(clusters) {
  let colour = -1;
  return clusters.map(([, ids]) => ids.map((id) => (colour = colourOf(id, colour))));
}

/**
 * Draw one cluster: a chip, stripes for tokens that share it, or what replaced or dropped it.
 * @param {Cluster} cluster @param {number[]} colours @param {Names} names
 * @param {string} [idAttribute] The main view alone uses data-token-id.
 */
export function drawCluster([text, ids, change], colours, names, idAttribute = "data-id") {
  const shown = showText(text);
  const token = (/** @type {number} */ index, /** @type {string} */ kind, content = "") =>
    html("span", { class: `${kind} tg-c${colours[index]}`, [idAttribute]: ids[index] }, content);
  let drawn;
  if (!ids.length) {
    drawn = html(
      "span",
      {
        class: /\S/.test(text) ? "tg-dropped tg-lost" : "tg-dropped",
        title: "Dropped by the tokeniser",
      },
      shown,
    );
  } else if (change) {
    const pieces = ids.map((id, index) => token(index, "tg-chip", names(id).label));
    if (change === "inserted") {
      const label = pieces[0].textContent ?? "";
      pieces[0].replaceChildren(
        html("ins", { title: "A space that the tokeniser inserted" }, label[0]),
        label.slice(1),
      );
    }
    const spelled = pieces.map((piece) => piece.textContent).join("");
    const source = spelled !== `·${shown}` && html("small", { dir: "auto" }, shown);
    drawn = html("span", { class: "tg-noted", dir: "ltr" }, html("span", {}, ...pieces), source);
  } else if (ids.length === 1) {
    const { hex, label } = names(ids[0]);
    // WordPiece's ## belongs to the label, though not to the bytes.
    drawn = token(0, "tg-chip", label.startsWith("##") && !hex.startsWith("2323") ? label : shown);
  } else {
    // Several tokens share these graphemes: the text is drawn once, over one stripe for each.
    const stripes = colours.map(
      (colour, index) =>
        `var(--tg-c${colour}) ${(100 * index) / ids.length}% ${(100 * (index + 1)) / ids.length}%`,
    );
    const attributes = {
      class: "tg-chip tg-split",
      style: `--parts:${ids.length};--stripes:${stripes}`,
    };
    drawn = html(
      "span",
      attributes,
      shown,
      html("span", { class: "tg-stripes" }, ...ids.map((_, index) => token(index, "tg-stripe"))),
    );
  }
  const breaks = text.split("\n").length - 1;
  return html(
    "span",
    { class: "tg-cluster" },
    text.startsWith(" ") && html("wbr"),
    drawn,
    breaks > 0 && "\n".repeat(Math.min(breaks, 2)),
  );
}

/**
 * Put a drawn cluster's ids under it. That makes it a box, which has no direction of its own, so
 * direction marks on either side keep right-to-left words in their order.
 * @param {HTMLElement} drawn @param {Cluster} cluster
 */
export function withIdsUnder(drawn, [text, ids]) {
  const token = drawn.querySelector(":scope > span");
  if (!token || !ids.length) return drawn;
  const mark = RIGHT_TO_LEFT.test(text) ? "\u200f" : /\p{L}/u.test(text) ? "\u200e" : "";
  const box = html("span", { class: "tg-noted tg-numbered", dir: "ltr" });
  token.replaceWith(mark, box, mark);
  box.append(token, html("small", {}, ids.join(" ")));
  return drawn;
}

/** Lay clusters out as running text, or as boxes. @param {HTMLElement} element @param {boolean} running */
export function setRunning(element, running, idsUnder = false) {
  element.classList.toggle("tg-running", running && !idsUnder);
  const direction = running ? "auto" : "ltr";
  if (element.dir !== direction) element.dir = direction; // setting it restyles every token
}

/** @param {Cluster[]} clusters @param {Names} names */
export function drawClusters(clusters, names, idsUnder = false) {
  const colours = coloursOf(clusters);
  const element = html("div", { class: "tg-coloured", "data-list": "text" });
  clusters.forEach((cluster, index) => {
    const drawn = drawCluster(cluster, colours[index], names);
    element.append(idsUnder ? withIdsUnder(drawn, cluster) : drawn);
  });
  setRunning(element, mustRun(clusters), idsUnder);
  return element;
}
