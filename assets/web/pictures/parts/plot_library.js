/** Plotly is large, so only a page with a plot fetches it. */

import { html } from "../../core/dom.js";
import { largeFile } from "../../core/host.js";
import { untilLoaded } from "../../core/retry.js";

/** The file for each way to draw. The static site keeps WebGL, which few plots need, in another. */
export const plotlyFiles = { svg: "plotly.js", webGl: "plotly.js" };

/** @type {Record<string, Promise<any>>} */
const loading = {};

export function loadPlotly(webGl = false) {
  const name = webGl ? plotlyFiles.webGl : plotlyFiles.svg;
  const load = async () => {
    const src = await largeFile(name);
    await new Promise((onload, onerror) =>
      document.head.append(html("script", { src, onload, onerror })),
    );
  };
  return (loading[name] ??= untilLoaded(load).then(() => Reflect.get(window, "Plotly")));
}
