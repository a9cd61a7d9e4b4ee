/** Reads and writes what a visitor has done to a plot: its zoom, its hidden series and its pinned labels. */

import { set } from "../../core/store.js";
import { replacing, valuesOf } from "../../core/picture_params.js";

/**
 * @typedef {Py.Plot["data"][number]} Trace
 * @typedef {object} PlotView
 * @property {number[] | null} zoom Left, right, bottom and top; on a log axis, their logarithms.
 * @property {string[]} hidden
 * @property {string[]} pinned
 */

// More labels than this would bury the plot.
const MOST_PINS = 30;
const ENTITIES = { "&lt;": "<", "&gt;": ">", "&amp;": "&", "&#123;": "{" };

/** Read a plot's zoom, hidden series and pins from the view. @param {string} name @returns {PlotView} */
export function viewOf(name) {
  const zoom = valuesOf("zoom", name).at(-1)?.split(",").map(Number.parseFloat) ?? [];
  const isArea =
    zoom.length === 4 && zoom.every(Number.isFinite) && zoom[0] !== zoom[1] && zoom[2] !== zoom[3];
  const pinned = valuesOf("pin", name).slice(-MOST_PINS);
  return { zoom: isArea ? zoom : null, hidden: valuesOf("hide", name), pinned };
}

/** @param {string} name */
export function isAdjusted(name) {
  const { zoom, hidden, pinned } = viewOf(name);
  return zoom !== null || hidden.length > 0 || pinned.length > 0;
}

/** @param {string} name */
export function resetView(name) {
  for (const parameter of ["zoom", "hide", "pin"])
    set(replacing(parameter, name, []), { browserOnly: true });
}

/** @param {string} name @param {number[] | null} area */
export function zoomTo(name, area) {
  const written = area?.map((edge) => Number(edge.toPrecision(7))).join(",");
  set(replacing("zoom", name, written ? [written] : []), { browserOnly: true });
}

/** Hide or show a series, or pin or unpin a point. @param {"hide" | "pin"} parameter @param {string} name @param {string} value */
export function toggle(parameter, name, value) {
  const before = valuesOf(parameter, name);
  const after = before.includes(value) ? before.filter((one) => one !== value) : [...before, value];
  set(replacing(parameter, name, after.slice(-MOST_PINS)), { browserOnly: true });
}

/** Give the first line of a Plotly label, as plain text. It undoes `literal` of plots.py. @param {string} label */
export function wordsOf(label) {
  const [line] = label.split("<br>");
  return line
    .replace(/<[^>]*>/g, "")
    .replace(/&(lt|gt|amp|#123);/g, (entity) => Reflect.get(ENTITIES, entity));
}

/** Name a series without its legend's count, so that a link outlasts a change of that. @param {Trace} trace */
export const seriesOf = (trace) =>
  wordsOf(String(trace.legendgroup ?? trace.name ?? "")).replace(/ \([\d,]+\)$/, "");

/** Give a point's name, which is the first item of its `customdata`. @param {Trace} trace @param {number} index @returns {string | undefined} */
export function pointOf(trace, index) {
  const data = trace.customdata?.[index];
  return data == null ? undefined : String(Array.isArray(data) ? data[0] : data);
}

/** Copy the plot's traces, as they stand at a step. @param {Py.Plot} plot @param {number} step @returns {Trace[]} */
export function tracesAt(plot, step) {
  return structuredClone(plot.data).map((trace, index) => {
    const moved = plot.y_frames?.[step]?.[index];
    return moved ? { ...trace, y: unpacked(moved) } : trace;
  });
}

/** Decode numbers of one byte each, as `unpacked` in plots.py does. @param {string} values */
export function unpacked(values) {
  const signed = Int8Array.from(atob(values), (byte) => byte.charCodeAt(0));
  return Array.from(signed, (value) => Math.round((1000 * value) / 127) / 1000);
}

/**
 * Tell for each named point whether the view shows it. Give null if the view leaves nothing out.
 * @param {Py.Plot} plot @param {string} name @param {number} step
 */
export function pointsInView(plot, name, step) {
  const { zoom, hidden } = viewOf(name);
  if (!zoom && !hidden.length) return null;
  /** @param {"xaxis" | "yaxis"} axis @param {number} value @param {number[] | undefined} ends */
  const isWithin = (axis, value, ends) => {
    const place = plot.layout[axis]?.type === "log" ? Math.log10(value) : value;
    if (!ends || plot.layout[axis]?.fixedrange) return true;
    return place >= Math.min(...ends) && place <= Math.max(...ends);
  };
  /** @type {Map<string, boolean>} */
  const shown = new Map();
  const [across, up] = [zoom?.slice(0, 2), zoom?.slice(2)];
  for (const trace of tracesAt(plot, step)) {
    const isDrawn = !hidden.includes(seriesOf(trace));
    for (let index = 0; index < (trace.customdata?.length ?? 0); index++) {
      const point = pointOf(trace, index) ?? "";
      const isInside =
        isWithin("xaxis", trace.x[index], across) && isWithin("yaxis", trace.y[index], up);
      shown.set(point, shown.get(point) || (isDrawn && isInside));
    }
  }
  return shown;
}
