/**
 * Turns laid-out HTML into plain SVG shapes and text, so that a picture needs no second renderer.
 * It traces backgrounds, borders, outlines, text, plots and SVG shapes; not pseudo-elements,
 * gradients, shadows or transforms.
 */

import { fill, html, svg } from "../../core/dom.js";
import { loadPlotly } from "../parts/plot_library.js";
import { fontFamily, fontWeight, legal, paint } from "./portable.js";
import { linesOf, runsOf } from "./text_runs.js";

/** @typedef {{x: number, y: number, width: number, height: number}} Area */

const ruler = /** @type {CanvasRenderingContext2D} */ (html("canvas").getContext("2d"));
const round = (/** @type {number} */ value) => Math.round(value * 100) / 100;
const XML = "http://www.w3.org/XML/1998/namespace";

/** Trace an element and all that it holds. @param {HTMLElement} root @param {string} title @param {number} leastType In pixels. */
export async function traceToSvg(root, title, leastType) {
  const origin = root.getBoundingClientRect();
  const [width, height] = [Math.ceil(origin.width), Math.ceil(origin.height)];
  // It is drawn in layers, so that no neighbour's background covers an outline or an overhanging letter.
  const [boxes, outlines, texts] = [svg("g"), svg("g"), svg("g", { "text-anchor": "middle" })];
  /** @param {DOMRect} box @returns {Area} */
  const placed = (box) => ({
    x: round(box.left - origin.left),
    y: round(box.top - origin.top),
    width: round(box.width),
    height: round(box.height),
  });

  /** @param {Element} element @param {number} inherited Its parents' opacity. */
  async function trace(element, inherited) {
    const style = getComputedStyle(element);
    if (style.display === "none" || style.visibility === "hidden") return;
    const [area, opacity] = [
      placed(element.getBoundingClientRect()),
      inherited * Number(style.opacity),
    ];
    if (element.matches(".tg-plot")) {
      boxes.append(await tracePlot(element, area, leastType));
      for (const labels of element.querySelectorAll(".tg-plot-labels"))
        await trace(labels, opacity);
      return;
    }
    if (element instanceof SVGSVGElement) return boxes.append(copySvg(element, area));
    const areas =
      element === root
        ? [{ x: 0, y: 0, width, height }]
        : [...element.getClientRects()].map(placed);
    for (const one of areas) {
      boxes.append(...traceBox(element, style, one, opacity));
      outlines.append(...traceOutline(style, one, opacity));
    }
    // Running text is traced across its tokens, which keeps its letters joined.
    if (element.matches(".tg-running"))
      writeText(runsOf(runningNodesIn(element)), style, opacity, { isFitted: true });
    const direction = style.direction === "rtl" ? "rtl" : "ltr";
    const isWritten = element.closest(".tg-running") && !element.closest(".tg-running .tg-noted");
    for (const child of element.childNodes) {
      if (child instanceof Element) await trace(child, opacity);
      else if (child instanceof Text && !isWritten)
        writeText(linesOf(child, direction), style, opacity);
    }
  }

  /**
   * Write runs of text. Fitted text keeps its width in a viewer that has other fonts, and so stays on its boxes.
   * @param {ReturnType<typeof linesOf>} runs @param {CSSStyleDeclaration} style @param {number} opacity
   */
  function writeText(runs, style, opacity, { isFitted = false } = {}) {
    ruler.font = `${style.fontStyle} ${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
    const ascent = ruler.measureText("x").fontBoundingBoxAscent;
    for (const { text, left, right, top, direction } of runs) {
      const attributes = {
        x: round((left + right) / 2 - origin.left),
        y: round(top + ascent - origin.top),
        ...(paint("fill", style.color, opacity) ?? { fill: "none" }),
        "font-family": fontFamily(style.fontFamily),
        "font-size": style.fontSize,
        "font-weight": fontWeight(style.fontWeight),
        "font-style": style.fontStyle === "normal" ? null : style.fontStyle,
        "text-decoration": style.textDecorationLine === "none" ? null : style.textDecorationLine,
        ...(direction === "rtl" && { direction, "unicode-bidi": "embed" }),
        ...(isFitted &&
          right > left && { textLength: round(right - left), lengthAdjust: "spacingAndGlyphs" }),
      };
      const written = svg("text", attributes, legal(text));
      if (text.includes("  ")) written.setAttributeNS(XML, "xml:space", "preserve");
      texts.append(written);
    }
  }

  await trace(root, 1);
  const attributes = {
    version: "1.1",
    width,
    height,
    viewBox: `0 0 ${width} ${height}`,
    role: "img",
    // With ligatures, “fl” would be copied out of a PDF as one character.
    style: "font-variant-ligatures:none",
  };
  const drawing = svg("svg", attributes, svg("title", {}, legal(title)), boxes, outlines, texts);
  return /** @type {SVGSVGElement} */ (drawing);
}

/** List the nodes of running text. A token with a note under it is a box, and is left out. @param {Element} element */
function runningNodesIn(element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode())
    if (!walker.currentNode.parentElement?.closest(".tg-noted"))
      nodes.push(/** @type {Text} */ (walker.currentNode));
  return nodes;
}

/** @param {CSSStyleDeclaration} style @param {string} edge @param {number} opacity */
function strokeOf(style, edge, opacity) {
  const [size, kind, colour] = ["width", "style", "color"].map((what) =>
    style.getPropertyValue(`${edge}-${what}`),
  );
  const thickness = Number.parseFloat(size);
  const ink = thickness && kind !== "none" && paint("stroke", colour, opacity);
  if (!ink) return null;
  const dashes = kind === "solid" ? null : thickness * 2;
  return { fill: "none", ...ink, "stroke-width": thickness, "stroke-dasharray": dashes };
}

/** @param {CSSStyleDeclaration} style @param {Area} area */
const radiusOf = (style, { height }) =>
  Math.min(Number.parseFloat(style.borderTopLeftRadius), height / 2) || null;

/** @param {Element} element @param {CSSStyleDeclaration} style @param {Area} area @param {number} opacity */
function traceBox(element, style, area, opacity) {
  const { x, y, width, height } = area;
  const [rx, background] = [radiusOf(style, area), paint("fill", style.backgroundColor, opacity)];
  const shapes = background ? [svg("rect", { ...area, rx, ...background })] : [];
  if (element.matches(".tg-running .tg-split")) {
    const stripes = [...element.querySelectorAll(".tg-stripe")].reverse();
    stripes.forEach((stripe, index) => {
      const part = { x: x + (width * index) / stripes.length, width: width / stripes.length };
      const tint = paint("fill", getComputedStyle(stripe).backgroundColor, opacity);
      if (tint) shapes.push(svg("rect", { ...area, ...part, ...tint }));
    });
  }
  const edges = ["top", "right", "bottom", "left"].map((side) =>
    strokeOf(style, `border-${side}`, opacity),
  );
  if (edges.every((edge) => edge && JSON.stringify(edge) === JSON.stringify(edges[0])))
    return [...shapes, svg("rect", { ...area, rx, ...edges[0] })];
  const corners = [
    [x, y],
    [x + width, y],
    [x + width, y + height],
    [x, y + height],
    [x, y],
  ];
  const sides = edges.flatMap((edge, side) =>
    edge ? svg("path", { d: `M${corners[side]}L${corners[side + 1]}`, ...edge }) : [],
  );
  return [...shapes, ...sides];
}

/** @param {CSSStyleDeclaration} style @param {Area} area @param {number} opacity */
function traceOutline(style, area, opacity) {
  const stroke = strokeOf(style, "outline", opacity);
  if (!stroke) return [];
  const reach = stroke["stroke-width"] / 2 + Number.parseFloat(style.outlineOffset);
  const around = {
    x: round(area.x - reach),
    y: round(area.y - reach),
    width: round(Math.max(area.width + 2 * reach, 0)),
    height: round(area.height + 2 * reach),
  };
  return [svg("rect", { ...around, rx: radiusOf(style, area), ...stroke })];
}

/** @param {Element} plot @param {Area} area @param {number} leastType */
async function tracePlot(plot, { x, y }, leastType) {
  const source = (await loadPlotly()).Snapshot.toSVG(plot);
  const drawing = new DOMParser().parseFromString(legal(source), "image/svg+xml").documentElement;
  const written = /** @type {NodeListOf<SVGElement>} */ (drawing.querySelectorAll("text, tspan"));
  for (const { style } of written) {
    if (style.fontFamily) style.fontFamily = fontFamily(style.fontFamily);
    if (style.fontWeight) style.fontWeight = fontWeight(style.fontWeight);
    // An exponent is drawn at 70%.
    if (style.fontSize.endsWith("%")) style.fontSize = `${leastType + 0.01}px`;
  }
  return svg("g", { transform: `translate(${x} ${y})` }, ...drawing.children);
}

/** Copy an inline SVG of shapes, with the look that they get from the page's CSS. @param {SVGSVGElement} original @param {Area} area */
function copySvg(original, area) {
  const copy = /** @type {SVGSVGElement} */ (original.cloneNode(true));
  const copies = copy.querySelectorAll("*");
  original.querySelectorAll("*").forEach((element, index) => {
    const style = getComputedStyle(element);
    const look = {
      ...(paint("fill", style.fill, Number(style.fillOpacity)) ?? { fill: "none" }),
      ...(paint("stroke", style.stroke, Number(style.strokeOpacity)) ?? { stroke: "none" }),
      "stroke-width": style.strokeWidth,
      "stroke-dasharray": style.strokeDasharray,
      opacity: style.opacity,
      display: style.display === "none" ? "none" : null,
    };
    copies[index].removeAttribute("style");
    fill(copies[index], look);
  });
  copy.removeAttribute("style");
  return fill(copy, { ...area, overflow: "visible" });
}
