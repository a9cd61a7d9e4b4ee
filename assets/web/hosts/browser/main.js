/** The static site's host: shows the page of the address, and passes its views to Python. */

import { drawPage, pageRoot } from "../../core/draw.js";
import { connect } from "../../core/host.js";
import { TRAINED_FILE } from "../../core/stored_files.js";
import { untilLoaded } from "../../core/retry.js";
import { setStale } from "../../core/status.js";
import { acknowledge, arrived, isPlainLink, rerun } from "../../core/store.js";
import { plotlyFiles } from "../../pictures/parts/plot_library.js";
import { showProgress } from "../../widgets/progress.js";
import { DefaultView } from "./default_view.js";
import { createMenu } from "./menu.js";
import { dismissFailures, noticeCorner } from "./notice.js";
import { keepForOffline } from "./offline.js";
import { packedFile } from "./packed_files.js";
import { Python } from "./python.js";
import { site, siteRoot } from "./site.js";

/** @typedef {import("./site.js").Page} Page */

document.documentElement.dataset.host = "browser";
plotlyFiles.webGl = "plotly-webgl.js";

const python = new Python(keepForOffline);
const menu = createMenu((page) => show(page, { push: true }));

/** The page that the visitor has asked for last, and the one on the screen. @type {Page | undefined} */
let wanted;
/** @type {Page | undefined} */
let shown;
/** @type {Py.Request | undefined} */
let latest;
/** Those of the wanted page, by file. @type {Map<string, Promise<DefaultView>>} */
const defaultViews = new Map();

function pageOfAddress() {
  const path = location.pathname.slice(siteRoot.pathname.length);
  return site.pages.find((page) => page.path === path) ?? site.pages[0];
}

/** @param {Page} page @param {string} [tokenizer] */
function defaultViewOf(page, tokenizer = "") {
  const chosen = Object.hasOwn(page.views, tokenizer) ? tokenizer : "";
  const file = page.views[chosen];
  const read = async () => new DefaultView(await (await packedFile(file)).text(), chosen);
  const view = defaultViews.get(file) ?? read();
  defaultViews.set(file, view);
  return view;
}

/** Draw the title and the box. The store then reads the view, and calls `send`. @param {Page} page */
async function show(page, { push = false } = {}) {
  if (push && page === wanted) return;
  if (push) history.pushState({}, "", siteRoot.pathname + page.path);
  wanted = page;
  menu.showCurrent(page);
  dismissFailures();
  defaultViews.clear();
  if (page === shown) return rerun();
  setStale(true);
  python.cancel();
  const view = await defaultViewOf(page);
  if (page !== wanted || page === shown) return;
  const isFirst = !shown;
  shown = page;
  document.title = `${page.name} · Tokenglass`;
  scrollTo(0, 0);
  drawPage(view.titleAndBox());
  await arrived();
  // The store expects a server to have read a plain link already.
  if (isFirst && isPlainLink()) rerun();
}

/** @param {Py.Request} request */
async function send(request) {
  acknowledge(request.revision);
  latest = request;
  const page = shown;
  const isCurrent = () => request === latest && page === wanted;
  if (request.page !== page?.path || !isCurrent()) return;
  python.cancel();
  const first = await defaultViewOf(page, request.params.tokenizer?.at(-1));
  const view = first.answers(request) ? first : !python.hasRun && (await first.presetFor(request));
  if (!isCurrent()) return;
  // A stored view knows of no loaded model, whose page must also fill in as it is worked out.
  if (!view || (view.usesModel && python.models.size > 0)) {
    return python.run(request, page.packs, { drawPage, showProgress });
  }
  const mayDiffer = python.hasRun || python.models.size > 0 || TRAINED_FILE in request.params;
  await drawPage(view.whole(request.revision));
  if (!isCurrent()) return;
  // Python runs it too, to be ready for the first key. Its page can differ only by what earlier
  // runs have left in the session, by a loaded model, or by a trained tokeniser in a menu.
  python.run({ ...request, held: [] }, page.packs, {
    drawPage: (drawn) => mayDiffer && drawn.done && drawPage(drawn),
    showProgress() {},
  });
}

document.body.prepend(menu.element);
document.body.append(noticeCorner);
document.querySelector("main")?.replaceChildren(pageRoot);
connect({
  send,
  upload: (id, file) => python.upload(id, file),
  forget: (id) => python.forget(id),
  largeFile: async (name) => URL.createObjectURL(await packedFile(name)),
  async offerModel(root, offer) {
    const { showLoader } = await untilLoaded(() => import("./models/loader.js"));
    return showLoader(root, offer, python);
  },
});
addEventListener("popstate", () => pageOfAddress() !== wanted && show(pageOfAddress()));
show(pageOfAddress());
