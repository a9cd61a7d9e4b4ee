/**
 * Finds where laid-out text ended up. Text that must stay on its tokens' boxes is cut into runs,
 * which each read one way along one line. Other text is cut into whole lines.
 */

import { RIGHT_TO_LEFT } from "../../encoder/clusters.js";

const graphemes = new Intl.Segmenter();
const WHITE_SPACE = /^[ \t\r\n]+$/;
const DIRECTION_MARK = /^[\u200e\u200f]$/;
// Renderers take each of these from another font, at a width and a height of their own.
const SCRIPTS = [/\p{Extended_Pictographic}|\p{Regional_Indicator}/u, /\p{sc=Latin}/u, /\p{L}/u];
// Neighbours' edges may differ by this many pixels.
const SLACK = 1.5;

/**
 * @typedef {object} Run
 * @property {string} text
 * @property {number} left
 * @property {number} right
 * @property {number} top
 * @property {number} script Its place in SCRIPTS, or -1 while it has no letters.
 * @property {"ltr" | "rtl"} [direction] Unknown while it holds one grapheme.
 */

/** Cut laid-out text into runs that each read one way along one line. @param {Text[]} nodes @returns {Run[]} */
export function runsOf(nodes) {
  /** @type {Run[]} */
  const runs = [];
  /** White space joins a run only once more text follows it there. @type {Run | undefined} */
  let extended;
  for (const { text, box } of piecesOf(nodes)) {
    if (DIRECTION_MARK.test(text)) continue;
    const script = SCRIPTS.findIndex((pattern) => pattern.test(text));
    const isAlike = script < 0 || extended?.script === -1 || extended?.script === script;
    const direction = extended && isAlike && sideOf(extended, box, text);
    const isSpace = WHITE_SPACE.test(text);
    if (extended && direction) {
      extended = {
        text: extended.text + (isSpace ? " " : text),
        left: Math.min(extended.left, box.left),
        right: Math.max(extended.right, box.right),
        top: extended.top,
        script: Math.max(extended.script, script),
        direction: box.width > SLACK ? direction : extended.direction,
      };
      if (!isSpace) runs[runs.length - 1] = extended;
    } else if (isSpace) extended = undefined;
    else runs.push((extended = { text, script, left: box.left, right: box.right, top: box.top }));
  }
  return runs;
}

/**
 * Give each line of a text node whole, in reading order. A renderer then sets its words one after
 * another, so they cannot overprint, however wide its own fonts are.
 * @param {Text} node @param {"ltr" | "rtl"} direction The paragraph's.
 * @returns {Omit<Run, "script">[]}
 */
export function linesOf(node, direction) {
  /** @type {Omit<Run, "script">[]} */
  const lines = [];
  let spaces = "";
  for (const { text, box } of piecesOf([node])) {
    if (WHITE_SPACE.test(text)) {
      spaces += " ";
      continue;
    }
    const line = lines.at(-1);
    if (line && Math.abs(box.top - line.top) <= box.height / 2) {
      line.text += spaces + text;
      line.left = Math.min(line.left, box.left);
      line.right = Math.max(line.right, box.right);
    } else lines.push({ text, left: box.left, right: box.right, top: box.top, direction });
    spaces = "";
  }
  return lines;
}

/** Give the direction in which a run reads if this box continues it. @param {Run} run @param {DOMRect} box @param {string} text */
function sideOf(run, box, text) {
  if (Math.abs(box.top - run.top) > box.height / 2) return undefined;
  if (run.direction !== "rtl" && Math.abs(box.left - run.right) < SLACK) {
    // A lone right-to-left letter may follow on the right, but belongs to no such run.
    if (!RIGHT_TO_LEFT.test(text) || /\p{N}/u.test(text) || box.width <= SLACK) return "ltr";
  }
  if (run.direction !== "ltr" && Math.abs(box.right - run.left) < SLACK) return "rtl";
  return undefined;
}

/** Yield each grapheme with its box, or a whole node where nothing can break it up. @param {Text[]} nodes */
function* piecesOf(nodes) {
  const range = document.createRange();
  for (const node of nodes) {
    range.selectNodeContents(node);
    const boxes = range.getClientRects();
    if (
      nodes.length === 1 &&
      boxes.length === 1 &&
      !/[\s\u200e\u200f]/.test(node.data) &&
      !RIGHT_TO_LEFT.test(node.data)
    ) {
      yield { text: node.data, box: boxes[0] };
      continue;
    }
    for (const { segment, index } of graphemes.segment(node.data)) {
      range.setStart(node, index);
      range.setEnd(node, index + segment.length);
      const all = [...range.getClientRects()];
      const box = all.findLast(({ width }) => width > 0) ?? all.at(-1);
      if (box && (box.width || !WHITE_SPACE.test(segment))) yield { text: segment, box };
    }
  }
}
