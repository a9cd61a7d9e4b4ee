/** Labels on a plot's points. Each goes where it hides no other label and the fewest points. */

import { html, svg } from "../../core/dom.js";
import { pointOf, wordsOf } from "./plot_view.js";

/**
 * @typedef {{x: number, y: number}} Spot
 * @typedef {{left: number, top: number, right: number, bottom: number}} Area
 */

// Distances from the point, in em.
const REACHES = [0.8, 1.8, 3, 4.5, 6.5, 9];
const DIRECTIONS = Array.from({ length: 16 }, (_, index) => ((index - 2) * Math.PI) / 8);
const LONGEST_LABEL = 40;
// Past this many, one more covered point makes a place no worse.
const CROWD = 12;

/**
 * Replace a plot's labels with the given and the pinned ones.
 * @param {any} box A painted plot. Only Plotly's full layout says where in it a value lies.
 * @param {any[]} traces @param {Py.PlotLabel[]} labels @param {string[]} pinned
 */
export function drawLabels(box, traces, labels, pinned) {
  box.querySelector(".tg-plot-labels")?.remove();
  if (!labels.length && !pinned.length) return;
  const { xaxis, yaxis } = box._fullLayout;
  const [left, top] = [xaxis._offset, yaxis._offset];
  const frame = { left, top, right: left + xaxis._length, bottom: top + yaxis._length };
  /** @param {unknown} x @param {unknown} y @returns {Spot} */
  const spotOf = (x, y) => ({ x: left + xaxis.d2p(x), y: top + yaxis.d2p(y) });
  const { spots, named } = pointsOf(traces, spotOf);
  const wanted = wantedLabels(labels, pinned, named, spotOf).filter(({ spot }) =>
    holds(grown(frame, 1), spot),
  );

  const leaders = svg("svg", { width: box.clientWidth, height: box.clientHeight });
  const tags = wanted.map(({ text, note }) =>
    html(
      "bdi",
      { dir: "ltr", class: note ? "tg-noted" : null },
      shortened(text),
      note && html("span", {}, note),
    ),
  );
  box.append(html("div", { class: "tg-plot-labels" }, leaders, ...tags));
  const em = Number.parseFloat(getComputedStyle(leaders).fontSize);
  const sizes = tags.map((tag) => tag.getBoundingClientRect());
  const taken = [...annotationsOf(box), ...wanted.map(({ spot }) => grown(areaAt(spot), em / 3))];
  /** @type {[Spot, Spot][]} */
  const lines = [];
  wanted.forEach(({ spot }, index) => {
    const area = bestPlace(spot, sizes[index], em, { frame, taken, spots, lines });
    if (!area) return tags[index].remove();
    const end = nearest(area, spot);
    taken.push(grown(area, em / 8));
    lines.push([spot, end]);
    tags[index].style.cssText = `left:${area.left}px;top:${area.top}px`;
    leaders.append(svg("path", { d: `M${spot.x} ${spot.y}L${end.x} ${end.y}` }));
  });
}

/** @param {string} text */
function shortened(text) {
  const characters = [...text];
  if (characters.length <= LONGEST_LABEL) return text;
  return `${characters.slice(0, LONGEST_LABEL - 1).join("")}…`;
}

/** @param {any[]} traces @param {(x: unknown, y: unknown) => Spot} spotOf */
function pointsOf(traces, spotOf) {
  /** @type {Spot[]} */
  const spots = [];
  /** @type {Map<string, {spot: Spot, text: unknown}>} */
  const named = new Map();
  for (const trace of traces.filter(({ visible }) => (visible ?? true) === true)) {
    for (let index = 0; index < (trace.x?.length ?? 0); index++) {
      const [spot, point] = [spotOf(trace.x[index], trace.y?.[index]), pointOf(trace, index)];
      const texts = [trace.text, trace.hovertext].find(Array.isArray);
      spots.push(spot);
      if (point !== undefined && !named.has(point))
        named.set(point, { spot, text: texts?.[index] });
    }
  }
  return { spots, named };
}

/**
 * List the labels to place: any with a note, then the visitor's own, as the last may find no room.
 * @param {Py.PlotLabel[]} labels @param {string[]} pinned
 * @param {ReturnType<typeof pointsOf>["named"]} named @param {(x: unknown, y: unknown) => Spot} spotOf
 */
function wantedLabels(labels, pinned, named, spotOf) {
  const given = new Map(labels.map((label) => [String(label.point), label]));
  /** @type {Py.PlotLabel[]} */
  const pins = pinned.map((point) => {
    const text = wordsOf(String(named.get(point)?.text ?? point));
    return given.get(point) ?? { point, text, x: null, y: null };
  });
  const others = labels.filter(({ point }) => !pinned.includes(String(point)));
  const all = [...pins, ...others].sort((one, other) => Number(!one.note) - Number(!other.note));
  return all.flatMap(({ point, text, note, x, y }) => {
    const spot = point === null ? spotOf(x, y) : named.get(String(point))?.spot;
    return spot ? [{ spot, text, note }] : [];
  });
}

/** @param {Element} box @returns {Area[]} */
function annotationsOf(box) {
  const origin = box.getBoundingClientRect();
  return [...box.querySelectorAll(".annotation-text, .legend, .textpoint, .bartext")].map((one) => {
    const { left, top, right, bottom } = one.getBoundingClientRect();
    const [x, y] = [origin.left, origin.top];
    return { left: left - x, top: top - y, right: right - x, bottom: bottom - y };
  });
}

/**
 * @param {Spot} spot @param {{width: number, height: number}} size @param {number} em
 * @param {{frame: Area, taken: Area[], spots: Spot[], lines: [Spot, Spot][]}} around
 */
function bestPlace(spot, { width, height }, em, { frame, taken, spots, lines }) {
  /** @type {Area | undefined} */
  let best;
  let lowestCost = Infinity;
  for (const reach of REACHES) {
    for (const angle of DIRECTIONS) {
      if (reach >= lowestCost) return best;
      const [across, down] = [Math.cos(angle), Math.sin(angle)];
      const left = spot.x + across * reach * em - (width * (1 - clamp(2 * across, -1, 1))) / 2;
      const top = spot.y + down * reach * em - (height * (1 - clamp(2 * down, -1, 1))) / 2;
      const area = { left, top, right: left + width, bottom: top + height };
      const corners = [
        { x: left, y: top },
        { x: area.right, y: area.bottom },
      ];
      if (!corners.every((corner) => holds(frame, corner))) continue;
      if (taken.some((other) => overlap(area, other))) continue;
      const covered = Math.min(spots.filter((one) => holds(area, one)).length, CROWD);
      const leader = /** @type {[Spot, Spot]} */ ([spot, nearest(area, spot)]);
      const crossings =
        lines.filter((line) => crosses(line, area)).length +
        taken.filter((other) => !holds(other, spot) && crosses(leader, other)).length;
      const cost = reach + covered * 0.6 + crossings * 4;
      if (cost < lowestCost) [best, lowestCost] = [area, cost];
    }
  }
  return best;
}

/** @param {number} value @param {number} lowest @param {number} highest */
const clamp = (value, lowest, highest) => Math.max(lowest, Math.min(value, highest));

/** @param {Area} area @param {Spot} spot @returns {Spot} */
const nearest = (area, { x, y }) => ({
  x: clamp(x, area.left, area.right),
  y: clamp(y, area.top, area.bottom),
});

/** @param {Spot} spot @returns {Area} */
const areaAt = ({ x, y }) => ({ left: x, top: y, right: x, bottom: y });

/** @param {Area} area @param {number} by @returns {Area} */
const grown = ({ left, top, right, bottom }, by) => ({
  left: left - by,
  top: top - by,
  right: right + by,
  bottom: bottom + by,
});

/** @param {Area} area @param {Spot} spot */
const holds = (area, { x, y }) =>
  x >= area.left && x <= area.right && y >= area.top && y <= area.bottom;

/** @param {Area} one @param {Area} other */
const overlap = (one, other) =>
  one.left < other.right &&
  other.left < one.right &&
  one.top < other.bottom &&
  other.top < one.bottom;

/** Tell whether a line crosses a box, by trying a few places along it. @param {[Spot, Spot]} line @param {Area} area */
const crosses = ([from, to], area) =>
  [0.15, 0.3, 0.45, 0.6, 0.75, 0.9].some((share) =>
    holds(area, { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share }),
  );
