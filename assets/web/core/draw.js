/** Draws the tree of widgets that pages/ui/drawing.py sends. */

import { isOutdated, noteDrawn } from "./clicks.js";
import { html } from "./dom.js";
import { untilLoaded } from "./retry.js";
import { whileBusy } from "./status.js";
import { arrive, arrived, heldProps, subscribe } from "./store.js";

/**
 * @typedef {{kind: string, key: string, digest?: string, children?: Outline[]}} Outline
 * @typedef {{revision: number, done: boolean, children: Outline[], props: Map<string, string>}} Content
 * @typedef {import("./store.js").Arrival & Content} Page
 * @typedef {object} Drawn
 * @property {HTMLElement} element
 * @property {Map<string, Drawn>} children
 * @property {string} [digest]
 * @property {Promise<Py.Update<string>>} [update]
 */

export const pageRoot = html("div", { class: "tg-page" });

/** @type {Drawn} */
const root = { element: pageRoot, children: new Map() };
/** @type {string | null} */
let shownPage = null;
// These stay when the page changes, and with them an open dialog or a presentation.
const LASTING = ["toolbar toolbar", "heading title"];
// The class of what is up to date, and so is not dimmed while Python works on the rest of the page.
const FRESH = "tg-fresh";

subscribe(document.documentElement, () =>
  pageRoot.querySelectorAll(`.${FRESH}`).forEach((one) => one.classList.remove(FRESH)),
);

const styled = new Promise((resolve) => {
  const href = new URL("../style.css", import.meta.url).href;
  document.head.append(
    html("link", { rel: "stylesheet", href, onload: resolve, onerror: resolve }),
  );
});

/** Read a message from Python: an outline, and then each widget's digest and JSON on a line. @param {string} message @returns {Page} */
export function parsePage(message) {
  const [outline, ...lines] = message.split("\n");
  const props = new Map();
  for (const line of lines) {
    const space = line.indexOf(" ");
    props.set(line.slice(0, space), line.slice(space + 1));
  }
  return { ...JSON.parse(outline), props };
}

/** Draw a page, and resolve once every widget has drawn. @param {Page} page @param {{titleOnly?: boolean}} [how] */
export function drawPage(page, { titleOnly = false } = {}) {
  if (titleOnly) {
    page.children = page.children.filter(({ kind, key }) => LASTING.includes(`${kind} ${key}`));
    page.done = false;
  }
  for (const [digest, json] of page.props) heldProps.add(digest, json);
  const digests = digestsIn(page.children);
  // It answers an older request, and leans on widgets that have since gone. A newer one follows.
  if (!digests.every(heldProps.has)) return Promise.resolve();
  if (page.page !== shownPage) {
    for (const name of root.children.keys()) if (!LASTING.includes(name)) remove(root, name);
    shownPage = page.page;
  }
  const work = [arrive(page)];
  reconcile(root, page.children, page.done, page.revision, work);
  if (page.done) heldProps.keepOnly(digests);
  return whileBusy(() => Promise.all(work));
}

/** @param {Outline[]} outlines @returns {string[]} */
const digestsIn = (outlines) =>
  outlines.flatMap(({ digest, children }) => digest ?? digestsIn(children ?? []));

/** @param {Drawn} parent @param {string} name */
function remove(parent, name) {
  parent.children.get(name)?.element.remove();
  parent.children.delete(name);
}

/**
 * Make a container match its outline. Widgets are updated in place, so they keep focus and undo.
 * @param {Drawn} parent @param {Outline[]} outlines
 * @param {boolean} complete Until Python has finished, what it has not reached yet stays.
 * @param {number} revision Of the view that is drawn.
 * @param {Promise<unknown>[]} work
 */
function reconcile(parent, outlines, complete, revision, work) {
  /** @type {Map<string, Outline>} */
  const wanted = new Map();
  for (const outline of outlines) {
    let name = `${outline.kind} ${outline.key}`;
    while (wanted.has(name)) name += " again";
    wanted.set(name, outline);
  }
  for (const name of parent.children.keys()) {
    if (complete && !wanted.has(name)) remove(parent, name);
  }
  /** @type {Element | null} */
  let previous = null;
  for (const [name, outline] of wanted) {
    const child = parent.children.get(name) ?? create(outline);
    parent.children.set(name, child);
    place(parent.element, child.element, previous);
    previous = child.element;
    noteDrawn(child.element, revision);
    child.element.classList.toggle(FRESH, !complete && !isOutdated(child.element));
    if (outline.digest) work.push(update(child, outline.kind, outline.digest));
    else
      reconcile(child, outline.children ?? [], complete || outline.kind === "job", revision, work);
  }
}

/** @param {Outline} outline @returns {Drawn} */
function create({ kind, key, children }) {
  const style = children ? `tg-layout-${kind}` : `tg tg-widget-${kind}`;
  return { element: html("div", { class: style, "data-key": key }), children: new Map() };
}

/**
 * Put an element after `previous`, if possible without moving it, which would take its focus.
 * @param {Element} parent @param {Element} element @param {Element | null} previous
 */
function place(parent, element, previous) {
  const isInOrder =
    element.parentElement === parent &&
    (!previous || previous.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING);
  if (isInOrder) return;
  if (previous && element.contains(document.activeElement)) {
    const between = [...parent.children];
    element.before(...between.slice(between.indexOf(element) + 1, between.indexOf(previous) + 1));
  } else if (previous) previous.after(element);
  else parent.prepend(element);
}

/** @param {Drawn} widget @param {string} kind @param {string} digest */
async function update(widget, kind, digest) {
  if (widget.digest === digest) return;
  widget.digest = digest;
  const json = heldProps.get(digest);
  widget.update ??= Promise.all([untilLoaded(() => import(`../widgets/${kind}.js`)), styled]).then(
    ([module]) => module.create(widget.element),
  );
  const draw = await widget.update;
  await arrived(); // so that the widget reads the view of its own page
  // Loading takes time, in which a later run may overtake.
  if (widget.digest === digest) await draw(JSON.parse(json));
}
