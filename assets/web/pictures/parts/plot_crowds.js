/**
 * Plotly takes seconds to draw thousands of points as SVG. So it draws one point of a crowd, and
 * the rest are plain copies of that. It still knows of them all, for its axes, hovers and clicks.
 */

import { svg } from "../../core/dom.js";

/** @typedef {import("./plot_view.js").Trace} Trace */

// A series of this many points or more is a crowd.
const CROWD_FROM = 500;

/** @param {Trace} trace */
const isCrowd = ({ type, mode, x, marker = {}, xaxis, yaxis }) =>
  type === "scatter" &&
  mode === "markers" &&
  !xaxis &&
  !yaxis &&
  x?.length >= CROWD_FROM &&
  ![...Object.values(marker), ...Object.values(marker.line ?? {})].some(Array.isArray);

/** Have Plotly draw only one point of each crowd. @param {Trace[]} traces */
export const thinCrowds = (traces) =>
  traces.map((trace, index) =>
    isCrowd(trace)
      ? { ...trace, marker: { ...trace.marker, maxdisplayed: 1 }, uid: `crowd${index}` }
      : trace,
  );

/** Draw the points that `thinCrowds` held back. @param {any} box Painted from `thinCrowds`. */
export function fillCrowds(box) {
  const { xaxis, yaxis } = box._fullLayout;
  for (const old of box.querySelectorAll(".tg-crowd")) old.remove();
  box.data.forEach((/** @type {Trace} */ trace, /** @type {number} */ index) => {
    const model = box.querySelector(`.scatterlayer .tracecrowd${index} .point`);
    if (!model) return;
    const { style } = model;
    const crowd = svg("g", {
      class: "tg-crowd",
      fill: style.fill,
      "fill-opacity": Number(style.fillOpacity || 1) * Number(style.opacity || 1),
      stroke: style.stroke || null,
      "stroke-opacity": Number(style.strokeOpacity || 1) * Number(style.opacity || 1),
      "stroke-width": style.strokeWidth,
    });
    // A copy has its own class, since on a drag Plotly reads the data of each ".point".
    const blank = svg("path", { class: "tg-point", d: model.getAttribute("d") });
    for (let point = 0; point < trace.x.length; point++) {
      const [x, y] = [xaxis.d2p(trace.x[point]), yaxis.d2p(trace.y[point])];
      if (!(x >= 0 && x <= xaxis._length && y >= 0 && y <= yaxis._length)) continue;
      const copy = /** @type {Element} */ (crowd.appendChild(blank.cloneNode()));
      copy.setAttribute("transform", `translate(${x},${y})`);
    }
    crowd.querySelector(`[transform="${model.getAttribute("transform")}"]`)?.remove();
    // They go beside Plotly's own group, whose points it would restyle one by one.
    model.parentElement.after(crowd);
  });
}
