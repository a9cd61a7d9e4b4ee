/** Draws merge trees as nested boxes: each token stands above the two that it was made from. */

import { html } from "../../core/dom.js";
import { drawChip } from "./chips.js";
import { scrollingBox } from "./scrolling.js";

/** @param {Py.TreeNode} tree @returns {HTMLElement} */
function drawTree(tree) {
  const parts = tree.children.length > 0 && [
    html("small", {}, `#${tree.rank}`),
    html("div", { class: "tg-branches" }, ...tree.children.map(drawTree)),
  ];
  return html("div", { class: "tg-tree" }, drawChip(tree), ...(parts || []));
}

/**
 * @param {Py.Trees} part The trees of one word stay together.
 * @param {import("./context.js").Context} context
 */
export function drawTrees({ words }, context) {
  const drawWord = (/** @type {Py.TreeNode[]} */ trees) =>
    html("div", { class: "tg-row tg-word-trees" }, ...trees.map(drawTree));
  const attributes = { class: "tg-row tg-trees tg-whole", "data-list": "trees", "data-fewest": 1 };
  return scrollingBox(attributes, words.map(drawWord), context);
}
