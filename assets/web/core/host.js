/**
 * The browser's half of pages/ui/host.py. A host puts `pageRoot` in its document, calls `connect`
 * once, and passes on what Python sends: pages to `drawPage` and progress to `showProgress`. It
 * also follows `popstate` to another page's path.
 * @typedef {object} Host
 * @property {(request: Py.Request) => void} send Runs the page. It is
 *   called again and again until the host passes the request's revision to `acknowledge`.
 * @property {(id: string, file: File) => Promise<void>} upload Rejects with a plain message.
 * @property {(id: string) => void} forget Drops an upload.
 * @property {(frames: string[]) => Promise<Blob>} [gif] Joins PNG data URLs into an animation.
 * @property {() => void} [addressChanged]
 * @property {(name: string) => Promise<string>} [largeFile] Brings one in a way of its own.
 * @property {(root: Element, offer: any) => Promise<unknown>} [offerModel] Draws a Load button.
 */

/** @type {Host} */
export let host;

/** @param {Host} newHost */
export function connect(newHost) {
  host = newHost;
}

/** Get the address of a large file, such as "plotly.js" or a tokeniser's table. @param {string} name */
export const largeFile = async (name) =>
  host?.largeFile?.(name) ?? new URL(`../${name}`, import.meta.url).href;
