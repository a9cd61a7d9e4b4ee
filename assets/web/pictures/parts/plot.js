/** Plotly figures, dressed in the colours and type size of wherever they stand. */

import { isOutdated, VOCABULARY } from "../../core/clicks.js";
import { html } from "../../core/dom.js";
import { whileBusy } from "../../core/status.js";
import { get, set, subscribe } from "../../core/store.js";
import { fillCrowds, thinCrowds } from "./plot_crowds.js";
import { drawLabels } from "./plot_labels.js";
import { loadPlotly } from "./plot_library.js";
import { pointOf, pointsInView, seriesOf, toggle, tracesAt, viewOf, zoomTo } from "./plot_view.js";

/**
 * @typedef {import("./plot_view.js").PlotView} PlotView
 * @typedef {{part: Py.Plot, step: number, name: string, painted?: PlotView}} Spec
 */

/** The size of a plot's type, in em. */
export const PLOT_TYPE = 0.875;
// Past this many points SVG is too slow to hover over. Exports always use SVG.
const MOST_SVG_POINTS = 12_000;
// A plot that is narrower than this takes its `narrow` layout.
const NARROW_EM = 50;
// Below this width a key takes many lines, so it goes under the plot, which then comes first.
const KEY_UNDER_EM = 24;
// The width that a bar needs for a level figure, with its share of the gaps and the axis.
const BAR_WITH_FIGURE_EM = 3.2;
// Past this, the marks of a key would touch their words.
const MOST_KEY_SCALE = 1.8;
const AXES = ["xaxis", "yaxis"];

/** @type {WeakMap<Element, Spec>} */
const specs = new WeakMap();

/** @param {Element} container */
const specsIn = (container) =>
  [...container.querySelectorAll(".tg-plot")].flatMap((box) => specs.get(box) ?? []);

/** @param {Element} box */
const isCrowded = (box) =>
  Boolean(specs.get(box)?.part.data.some(({ x }) => x?.length > MOST_SVG_POINTS));

/** Draw an empty box of the right size. `paintPlots` fills it once it is laid out. @param {Py.Plot} part @param {import("./context.js").Context} context */
export function drawPlot(part, { step }) {
  const box = html("div", {
    class: "tg-plot",
    style: `--height:${part.height}em`,
    role: "img",
    "aria-label": part.description,
  });
  specs.set(box, { part, step, name: "" });
  return box;
}

/**
 * Put painted plots in the place of a container's empty ones. Updating a plot is far quicker than
 * making one.
 * @param {Element[]} painted @param {Element} container
 */
export function reusePlots(painted, container) {
  for (const fresh of container.querySelectorAll(".tg-plot")) {
    const [old, spec] = [painted.shift(), specs.get(fresh)];
    if (!old || !spec) return;
    // The two may need different builds of Plotly.
    if (isCrowded(old) !== isCrowded(fresh)) {
      purge(old);
      continue;
    }
    specs.set(old, spec);
    for (const name of ["style", "aria-label"])
      old.setAttribute(name, fresh.getAttribute(name) ?? "");
    fresh.replaceWith(old);
  }
  for (const spare of painted) purge(spare);
}

/**
 * Name a container's plots. In links, a picture's plot has the picture's name. One in a panel adds the panel's number, and
 * a further one in the same place adds a plus.
 * @param {Element} container @param {string} key
 */
export function namePlots(container, key) {
  const taken = new Set();
  for (const box of container.querySelectorAll(".tg-plot")) {
    const [spec, panel] = [specs.get(box), box.closest("[data-panel]")?.getAttribute("data-panel")];
    let name = panel ? `${key}.${panel}` : key;
    while (taken.has(name)) name += "+";
    taken.add(name);
    if (spec) spec.name = name;
  }
}

/** @param {Element} container */
export const plotNames = (container) => specsIn(container).map(({ name }) => name);

/** Tell which points are shown, for each plot that leaves some out. @param {Element} container @param {number} step */
export const plotsInView = (container, step) =>
  specsIn(container).flatMap(({ part, name }) => pointsInView(part, name, step) ?? []);

/** Say what the plots leave out, for a download's footer. @param {Element} container */
export function plotAdjustments(container) {
  const phrases = specsIn(container).flatMap(({ part, name }) => {
    const { zoom, hidden } = viewOf(name);
    const series = hidden.filter((one) => part.data.some((trace) => seriesOf(trace) === one));
    const isZoomed = zoom && AXES.some((axis) => !part.layout[axis]?.fixedrange);
    return [isZoomed ? "Zoomed in" : "", series.length ? `Hidden: ${series.join(", ")}` : ""];
  });
  return [...new Set(phrases)].filter(Boolean);
}

/** Fill the boxes that `drawPlot` made. @param {Element} container */
export async function paintPlots(container, exporting = false) {
  for (const box of container.querySelectorAll(".tg-plot")) await paint(box, exporting);
}

/** Free what Plotly holds for a plot. @param {Element} box */
const purge = (box) => Reflect.get(window, "Plotly")?.purge(box);

/** Free a container's plots, before it is removed. @param {Element} container */
export const purgePlots = (container) => container.querySelectorAll(".tg-plot").forEach(purge);

/** @param {any} box @param {boolean} exporting */
async function paint(box, exporting) {
  const needsWebGl = !exporting && isCrowded(box);
  const plotly = await loadPlotly(needsWebGl);
  const spec = specs.get(box);
  if (!spec || !box.clientWidth) return;
  const { part } = spec;
  const view = (spec.painted = viewOf(spec.name));
  const style = getComputedStyle(box);
  const size = Number.parseFloat(style.fontSize);
  const data = tracesAt(part, spec.step);
  for (const trace of data) {
    // On the page a hidden series stays in the key, where a click brings it back.
    if (view.hidden.includes(seriesOf(trace))) trace.visible = exporting ? false : "legendonly";
    // The WebGL canvas lies over all SVG traces, so it must hold every series to keep their order.
    if (trace.type === "scatter" && needsWebGl) trace.type = "scattergl";
    scaleMarks(trace, size / 16);
  }
  const isNarrow = box.clientWidth < NARROW_EM * size;
  // Plotly gives every entry of a key the widest one's width, unless each is a group of its own.
  if (isNarrow) for (const trace of data) trace.legendgroup ??= trace.name;
  turnCrowdedFigures(data, box.clientWidth / size);
  /** @type {Record<string, any>} */
  const layout = {
    ...structuredClone(part.layout),
    ...structuredClone(isNarrow ? part.narrow : {}),
    template: { layout: themedLayout(style, size, box.clientWidth < KEY_UNDER_EM * size) },
    width: box.clientWidth,
    height: box.clientHeight,
  };
  AXES.forEach((axis, index) => {
    if (!view.zoom || layout[axis]?.fixedrange) return;
    const range = view.zoom.slice(2 * index, 2 * index + 2);
    layout[axis] = { ...layout[axis], range, autorange: false };
  });
  const config = {
    displayModeBar: false,
    staticPlot: exporting,
    showTips: false,
    doubleClick: false,
  };
  await plotly.react(box, thinCrowds(data), layout, config);
  const wrapped = wrappedAxisTitle(box, size);
  if (wrapped) await plotly.relayout(box, { "yaxis.title.text": wrapped });
  if (!box._fullLayout) return; // it has left the page meanwhile
  scaleKey(box, size);
  fillCrowds(box);
  drawLabels(box, data, part.labels, view.pinned);
  // The hover box would hide what a click has shown, and after a tap it would never leave.
  if (part.pick) plotly.Fx.unhover(box);
  if (!exporting && !box.dataset.watched) watch(box);
}

/** Scale the marks with the type, since they are given in pixels for 16 px. @param {Py.Plot["data"][number]} trace @param {number} scale */
function scaleMarks(trace, scale) {
  for (const [mark, key] of [
    [trace.marker, "size"],
    [trace.marker?.line, "width"],
    [trace.line, "width"],
  ]) {
    if (typeof mark?.[key] === "number") mark[key] *= scale;
  }
}

/** Scale the key's marks with its type, since Plotly draws them at one size. @param {Element} box @param {number} size */
function scaleKey(box, size) {
  const scale = Math.min(Math.max(size / 16, 1), MOST_KEY_SCALE);
  for (const mark of box.querySelectorAll(".legendpoints .scatterpts"))
    mark.setAttribute(
      "transform",
      `${mark.getAttribute("transform")?.split(" scale")[0]} scale(${scale})`,
    );
}

/**
 * Give the y axis's title on two lines, if on one it would stick out of a low plot.
 * @param {any} box @param {number} size
 */
function wrappedAxisTitle(box, size) {
  const length = box.querySelector(".ytitle")?.getBoundingClientRect().height;
  if (!length || length <= box._fullLayout.yaxis._length + size) return undefined;
  const { text } = box._fullLayout.yaxis.title;
  const cut = text.indexOf(" ", 0.4 * text.length);
  return cut > 0 && !text.includes("<br>") && `${text.slice(0, cut)}<br>${text.slice(cut + 1)}`;
}

/** Stand the figures over thin bars on end, where they would overprint each other. @param {Py.Plot["data"]} data @param {number} room In em. */
function turnCrowdedFigures(data, room) {
  const figured = data.filter((one) => one.textposition === "outside" && one.orientation !== "h");
  const bars = figured.reduce((count, { y }) => count + y.length, 0);
  if (room >= bars * BAR_WITH_FIGURE_EM) return;
  for (const trace of figured) Object.assign(trace, { textangle: -90, cliponaxis: false });
}

/** Write what a visitor does to a plot into the view, from which it is painted. @param {any} box */
function watch(box) {
  box.dataset.watched = "true";
  const name = () => specs.get(box)?.name ?? "";
  box.on("plotly_click", (/** @type {any} */ { points: [{ data, pointNumber }] }) => {
    const [point, pick] = [pointOf(data, pointNumber), specs.get(box)?.part.pick];
    if (point === undefined || isOutdated(box, VOCABULARY)) return;
    // A point is labelled if it is pinned or picked, and a second click undoes both.
    const isPicked = Boolean(pick) && get(pick ?? "") === point;
    const isPinned = viewOf(name()).pinned.includes(point);
    const hasText = [data.text, data.hovertext].some(Array.isArray);
    if (isPinned || (hasText && !isPicked)) toggle("pin", name(), point);
    if (pick && (isPicked || !isPinned)) set({ [pick]: isPicked ? null : point });
  });
  box.on("plotly_legendclick", (/** @type {any} */ { curveNumber }) => {
    const series = seriesOf(box.data[curveNumber]);
    if (series) toggle("hide", name(), series);
    return false;
  });
  box.on("plotly_legenddoubleclick", () => false);
  box.on("plotly_relayout", (/** @type {object} */ changes) => {
    if (Object.keys(changes).some((key) => key.includes(".range")))
      zoomTo(
        name(),
        AXES.flatMap((axis) => box.layout[axis].range),
      );
  });
  box.on("plotly_doubleclick", () => zoomTo(name(), null));
  subscribe(box, () => {
    if (JSON.stringify(specs.get(box)?.painted) !== JSON.stringify(viewOf(name()))) repaint(box);
  });
  resized.observe(box);
}

/** @param {CSSStyleDeclaration} style @param {number} size @param {boolean} keyUnder */
function themedLayout(style, size, keyUnder) {
  const [ink, line, paper] = ["--tg-ink", "--tg-line", "--tg-paper"].map((name) =>
    style.getPropertyValue(name).trim(),
  );
  const font = { family: style.fontFamily, size: size * PLOT_TYPE, color: ink };
  const axis = {
    automargin: true,
    ticklabelstandoff: Math.round(size / 4), // Plotly ignores a fraction
    gridcolor: line,
    linecolor: line,
    zerolinecolor: line,
    title: { standoff: size / 2, font },
  };
  return {
    font,
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    margin: { l: 4, r: size, t: 4, b: 4 },
    xaxis: axis,
    yaxis: axis,
    legend: {
      orientation: "h",
      x: 0,
      ...(keyUnder ? { y: 0, yref: "container" } : { y: 1 }),
      yanchor: "bottom",
      itemsizing: "constant",
      tracegroupgap: 0,
      font,
    },
    hoverlabel: { bgcolor: paper, bordercolor: line, font },
    uniformtext: { minsize: font.size, mode: "show" },
    hovermode: "closest",
    annotationdefaults: { arrowcolor: ink },
    shapedefaults: { line: { color: ink } },
  };
}

const repaint = (/** @type {Element} */ box) => whileBusy(() => paint(box, false));

const resized = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    const drawn = Reflect.get(target, "layout");
    if (!target.isConnected) {
      resized.unobserve(target);
      purge(target);
    } else if (drawn?.width !== target.clientWidth || drawn?.height !== target.clientHeight)
      repaint(target);
  }
});

document.addEventListener("tokenglass:restyled", () =>
  document.querySelectorAll(".tg-plot[data-watched]").forEach(repaint),
);
