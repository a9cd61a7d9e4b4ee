/** Every Streamlit component of the app enters here, and is drawn by widgets/<kind>.js. */

import { html } from "./dom.js";
import { whileBusy } from "./state/status.js";
import { followTheme } from "./state/theme.js";

/**
 * @typedef {(state: object) => void} Send
 * @typedef {(props: any, send: Send) => unknown} Update
 * @typedef {{id: string, json: string, update: Update}} Mounted
 */

/** @type {WeakMap<Element, Mounted>} */
const mounted = new WeakMap();

/** Unpacking takes time, in which a later rerun may overtake. @type {WeakMap<Element, unknown>} */
const latest = new WeakMap();

/** A line that names the widget, then its deflated JSON. @param {Uint8Array<ArrayBuffer>} packed */
async function unpack(packed) {
  const lineEnd = packed.indexOf(10);
  const stream = new Blob([packed.subarray(lineEnd + 1)])
    .stream()
    .pipeThrough(new DecompressionStream("deflate"));
  const [kind, key] = JSON.parse(new TextDecoder().decode(packed.subarray(0, lineEnd)));
  return [kind, key, await new Response(stream).text()];
}

const styled = new Promise((resolve) => {
  const href = new URL("style.css", import.meta.url).href;
  document.head.append(
    html("link", { rel: "stylesheet", href, onload: resolve, onerror: resolve }),
  );
});

/**
 * Streamlit calls this on every rerun. A widget is made once and then only updated, so that focus,
 * selection and undo history survive.
 * @param {{data: string[] | Uint8Array<ArrayBuffer>, parentElement: HTMLElement, setStateValue: (name: string, value: object) => void}} component
 */
export function mount({ data, parentElement, setStateValue }) {
  latest.set(parentElement, data);
  return whileBusy(async () => {
    const [kind, key, json] = Array.isArray(data) ? data : await unpack(data);
    const [{ create }] = await Promise.all([import(`./widgets/${kind}.js`), styled]);
    if (latest.get(parentElement) !== data) return;
    followTheme();
    let widget = mounted.get(parentElement);
    if (!widget || widget.id !== key) {
      const root = html("div", { class: `tg tg-widget-${kind}` });
      parentElement.querySelector(":scope > .tg")?.remove();
      parentElement.append(root);
      widget = { id: key, json: "", update: create(root) };
      mounted.set(parentElement, widget);
    }
    if (widget.json === json) return;
    widget.json = json;
    await widget.update(JSON.parse(json), (state) => setStateValue("view", state));
  });
}
