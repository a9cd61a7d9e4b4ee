/** Plotly figures, dressed in the colours and type size of wherever they stand. */

import { html } from "../dom.js";
import { untilLoaded } from "../state/retry.js";
import { whileBusy } from "../state/status.js";
import { set } from "../state/store.js";

// Past this many points SVG is too slow to hover over. Exports always use SVG.
const MOST_SVG_POINTS = 12_000;
const NARROW_EM = 34;

/** @type {WeakMap<Element, {part: any, step: number}>} */
const specs = new WeakMap();
/** @type {Promise<any> | undefined} */
let loading;

/** Plotly is 1.4 MB, so only a page with a plot fetches it. */
export function loadPlotly() {
  const src = new URL("../plotly.js", import.meta.url).href;
  const load = () =>
    new Promise((onload, onerror) =>
      document.head.append(html("script", { src, onload, onerror })),
    );
  return (loading ??= untilLoaded(load).then(() => Reflect.get(window, "Plotly")));
}

/** An empty box of the right size; paintPlots fills it once it is laid out. @param {any} part @param {number} step */
export function drawPlot(part, step) {
  const box = html("div", {
    class: "tg-plot",
    style: `--height:${part.height}em`,
    role: "img",
    "aria-label": part.description,
  });
  specs.set(box, { part, step });
  return box;
}

/** Swap painted plots into new parts, since updating one is far quicker than making one. @param {Element} before @param {Element[]} after */
export function reusePlots(before, after) {
  const painted = [...before.querySelectorAll(".tg-plot")];
  after.forEach((part, place) => {
    for (const fresh of part.matches(".tg-plot") ? [part] : part.querySelectorAll(".tg-plot")) {
      const [old, spec] = [painted.shift(), specs.get(fresh)];
      if (!old || !spec) return;
      specs.set(old, spec);
      for (const name of ["style", "aria-label"])
        old.setAttribute(name, fresh.getAttribute(name) ?? "");
      if (fresh === part) after[place] = old;
      else fresh.replaceWith(old);
    }
  });
  for (const spare of painted) Reflect.get(window, "Plotly")?.purge(spare);
}

/** @param {Element} container */
export async function paintPlots(container, exporting = false) {
  for (const box of container.querySelectorAll(".tg-plot")) await paint(box, exporting);
}

/** @param {any} box @param {boolean} exporting */
async function paint(box, exporting) {
  const plotly = await loadPlotly();
  const spec = specs.get(box);
  if (!spec || !box.clientWidth) return;
  const { part, step } = spec;
  const style = getComputedStyle(box);
  const size = Number.parseFloat(style.fontSize);
  const data = structuredClone(part.data).map(
    (/** @type {any} */ trace, /** @type {number} */ place) => {
      const frame = part.y_frames?.[step]?.[place];
      if (frame)
        trace.y = Array.from(atob(frame), (byte) => ((byte.charCodeAt(0) << 24) >> 24) / 127);
      if (trace.type === "scatter" && trace.x?.length > MOST_SVG_POINTS && !exporting)
        trace.type = "scattergl";
      // Marks are given in pixels for 16 px type, and grow with it on a slide or in a hall.
      for (const [mark, key] of [
        [trace.marker, "size"],
        [trace.marker?.line, "width"],
        [trace.line, "width"],
      ]) {
        if (typeof mark?.[key] === "number") mark[key] *= size / 16;
      }
      return trace;
    },
  );
  const layout = {
    ...structuredClone(part.layout),
    ...structuredClone(box.clientWidth < NARROW_EM * size ? part.narrow : {}),
    template: { layout: themedLayout(style, size) },
    width: box.clientWidth,
    height: box.clientHeight,
  };
  await plotly.react(box, data, layout, {
    displayModeBar: false,
    staticPlot: exporting,
    showTips: false,
  });
  if (exporting || box.dataset.watched) return;
  box.dataset.watched = "true";
  box.on("plotly_click", (/** @type {any} */ { points: [point] }) => {
    const name = specs.get(box)?.part.pick;
    if (name && point.customdata != null) set({ [name]: String([point.customdata].flat()[0]) });
  });
  resized.observe(box);
}

/** @param {CSSStyleDeclaration} style @param {number} size */
function themedLayout(style, size) {
  const [ink, line, paper] = ["--tg-ink", "--tg-line", "--tg-paper"].map((name) =>
    style.getPropertyValue(name).trim(),
  );
  const font = { family: style.fontFamily, size: size * 0.875, color: ink };
  const axis = {
    automargin: true,
    ticklabelstandoff: size / 4,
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
    legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom", itemsizing: "constant" },
    hoverlabel: { bgcolor: paper, bordercolor: line, font },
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
      Reflect.get(window, "Plotly").purge(target);
    } else if (drawn?.width !== target.clientWidth || drawn?.height !== target.clientHeight)
      repaint(target);
  }
});

document.addEventListener("tokenglass:restyled", () =>
  document.querySelectorAll(".tg-plot[data-watched]").forEach(repaint),
);
