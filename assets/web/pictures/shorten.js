/**
 * Makes a drawn picture show less, without dropping what it is about. Parts say what may go:
 *
 * - The children of a `data-list` may go, from its end or, with `data-keep="end"`, from its start.
 *   Lists with the same `data-list` are compared, so each keeps the same share of its items.
 *   A list in a panel is not compared with one outside the panels.
 * - Remarks go once lists are short, and legends once they are very short.
 * - Last go whole panels, and then the picture's last parts.
 *
 * An item stays if it is marked, or if the title names it. A “…” stands wherever something went.
 */

import { counted, html } from "../core/dom.js";
import { largest } from "./largest.js";
import { drawInline } from "./parts/chips.js";

/**
 * @typedef {object} List
 * @property {string} kind
 * @property {number} height In pixels, when it is whole.
 * @property {(share: number) => void} keep Shows this share of it.
 */

// Each stage removes some parts, and may then cut lists down to a height, in em.
const STAGES = [
  { removes: "", height: 8 },
  { removes: "p.tg-quiet", height: 3.5 },
  { removes: "p.tg-legend", height: 1.5 },
];
// The bar for all other tokens shows how much a server left out.
const MARKED = '.tg-marked, .tg-marked-row, .tg-pair, .tg-note, [data-name="all others"]';
const TOKEN = ".tg-chip, .tg-bars-label";
// A list keeps at least this many items, unless its `data-fewest` says otherwise.
const FEWEST_ITEMS = 2;
// If all of a list is marked, the marks say nothing about which items matter.
const MOST_ESSENTIAL_ITEMS = 6;
// A quotation or a chip that is longer than this is shortened as a list of its characters.
const LONG_TEXT = 40;

const graphemes = new Intl.Segmenter();

/**
 * Shorten what the box holds, by as little as makes it fit.
 * @param {HTMLElement} box @param {Py.Inline[]} title
 * @param {() => boolean} fits @returns {boolean} Whether it now fits.
 */
export function shorten(box, title, fits) {
  const essentials = essentialsOf(title);
  const lists = [
    ...[...box.querySelectorAll("[data-list]")].map((list) => listOf(list, essentials)),
    ...[...box.querySelectorAll(".tg-quote, .tg-chip")].flatMap(longTextOf),
  ];
  /** @type {Record<string, number>} */
  const tallest = {};
  for (const { kind, height } of lists) tallest[kind] = Math.max(tallest[kind] ?? 1, height);
  const em = Number.parseFloat(box.style.fontSize);
  /** Shorten the lists to this height, in half ems, and tell whether the picture fits. @param {number} halves */
  function fitsAt(halves) {
    for (const { kind, keep } of lists) keep(Math.min((halves * em) / 2 / tallest[kind], 1));
    return fits();
  }
  /** @param {number} height */
  function cutListsTo(height) {
    if (!fitsAt(2 * height)) return false;
    largest(2 * height, (2 * Math.max(0, ...Object.values(tallest))) / em + 1, fitsAt);
    return true;
  }

  for (const { removes, height } of STAGES) {
    if (removes) for (const part of box.querySelectorAll(removes)) part.replaceChildren();
    if (cutListsTo(height)) return true;
  }
  for (const holder of [...box.querySelectorAll(":scope > .tg-columns"), box]) {
    const count = holder.childElementCount;
    const { keep } = listOf(holder, essentials);
    largest(0, count, (kept) => (keep(kept / count), fits()));
    if (fits()) return cutListsTo(STAGES[STAGES.length - 1].height);
  }
  return false;
}

/**
 * Give a function that picks a list's essential items: the first few that are marked, the first
 * that holds each token of the title, and those whose `data-name` the title uses.
 * @param {Py.Inline[]} title
 */
function essentialsOf(title) {
  const drawn = html("p", {}, ...drawInline(title));
  const tokens = [...new Set(tokensIn(drawn))].slice(0, MOST_ESSENTIAL_ITEMS);
  const spaced = (/** @type {string} */ words) => ` ${words.replace(/[\s,.:;]+/g, " ").trim()} `;
  const sentence = spaced(drawn.textContent ?? "");
  /** @param {Element} item */
  function isNamed(item) {
    const name = item.getAttribute("data-name") ?? "";
    return /\p{L}{3}/u.test(name) && sentence.includes(spaced(name));
  }
  return (/** @type {Element[]} */ items) => [
    ...items
      .filter((item) => item.matches(MARKED) || item.querySelector(MARKED) || isNamed(item))
      .slice(0, MOST_ESSENTIAL_ITEMS),
    ...tokens.map((token) => items.find((item) => tokensIn(item).includes(token))),
  ];
}

/** @param {Element} item */
const tokensIn = (item) =>
  [item, ...item.querySelectorAll(TOKEN)]
    .filter((one) => one.matches(TOKEN))
    .map((one) => one.textContent);

/** @param {Element} list @param {ReturnType<typeof essentialsOf>} essentials @returns {List} */
function listOf(list, essentials) {
  const items = [...list.children];
  const keepsEnd = list.getAttribute("data-keep") === "end";
  const ranked = keepsEnd ? items.toReversed() : items;
  const essential = essentials(ranked);
  const fewest = Number(list.getAttribute("data-fewest") ?? FEWEST_ITEMS);
  let shown = items.length;
  /** @param {number} share */
  function keep(share) {
    const count = Math.min(Math.max(Math.round(share * items.length), fewest), items.length);
    if (count === shown) return;
    shown = count;
    const kept = new Set([...ranked.slice(0, count), ...essential]);
    const children = [];
    let missing = 0;
    for (const item of [...items, null]) {
      if (item && !kept.has(item)) {
        missing++;
        continue;
      }
      if (missing) children.push(gapIn(list, missing));
      if (item) children.push(item);
      missing = 0;
    }
    list.replaceChildren(...children);
    list.dispatchEvent(new Event("shortened"));
  }
  const kind = `${list.getAttribute("data-list")} ${keepsEnd} ${!list.closest("[data-panel]")}`;
  return { kind, height: list.getBoundingClientRect().height, keep };
}

/** @param {Element} list @param {number} missing */
function gapIn(list, missing) {
  const more = `… ${counted(missing)} more`;
  if (list.matches("tbody"))
    return html("tr", {}, html("td", { class: "tg-gap", colspan: 99 }, more));
  const isCounted = list.matches('[data-list="rows"], [data-list="bars"], .tg-columns');
  return html("span", { class: "tg-gap" }, isCounted ? more : "…");
}

/** @param {Element} element @returns {List[]} */
function longTextOf(element) {
  const whole = element.textContent ?? "";
  if (whole.length <= LONG_TEXT || element.childElementCount) return [];
  const characters = [...graphemes.segment(whole)].map(({ segment }) => segment);
  /** @param {number} share */
  function keep(share) {
    const count = Math.max(Math.floor(share * characters.length), LONG_TEXT / 2);
    element.textContent =
      count < characters.length ? `${characters.slice(0, count).join("")}…` : whole;
  }
  return [{ kind: "text", height: element.getBoundingClientRect().height, keep }];
}
