/** The Share dialog: the link, its QR code, what it leaves out, and an embed snippet. */

import { copyRow, createDialog } from "../core/dialog.js";
import { counted, html, say, svg } from "../core/dom.js";
import { linkEnding, writeQuery } from "../core/link.js";
import { publicRoot, set, store, wholeView } from "../core/store.js";

/** As pages/ui/view.py gathers them. @type {Pick<Py.Finished, "uploads" | "trust">} */
let caveats = { uploads: [], trust: [] };

const listed = new Intl.ListFormat("en-GB");
const isLocal = /^(localhost$|127\.|\[::1\])/.test(location.hostname);
const HOSTING_STEPS = [
  "Fork Tokenglass on GitHub.",
  "Under Settings → Pages, set Source to GitHub Actions.",
  "Under Actions, enable workflows and run “Pages”.",
];

/** Record what no link can hold, and what its reader will be asked to allow. @param {typeof caveats} latest */
export function setCaveats({ uploads, trust }) {
  caveats = { uploads: [...new Set(uploads)], trust: [...new Set(trust)] };
}

/** Say how the view that a link opens will differ from this one. @param {string[]} tooLong */
function warningsFor(tooLong) {
  const missing = [
    ...tooLong.map((name) => `the ${name} (too long for a link)`),
    ...caveats.uploads,
  ];
  return [
    missing.length && `This link leaves out ${listed.format(missing)}.`,
    caveats.trust.length &&
      `Whoever opens it will be asked whether to trust it and load ${listed.format(caveats.trust)}.`,
  ].filter((warning) => typeof warning === "string");
}

function hostingSteps() {
  return html(
    "details",
    { class: "tg-hosting" },
    html("summary", {}, "How to give a class a link"),
    html("p", {}, "Publish Tokenglass as a website, free and in about five minutes:"),
    html("ol", {}, ...HOSTING_STEPS.map((step) => html("li", {}, step))),
    html(
      "p",
      {},
      "Or run ",
      html("code", {}, "tokenglass site --out DIR"),
      " and copy that folder to any web space. This link then works there, with the site’s address at its start. docs/hosting.md has the details.",
    ),
  );
}

export const uploadsInUse = () => caveats.uploads;

/** Write a link to a view of this page, and name the values that did not fit. @param {import("../core/link.js").Params} params */
export async function linkTo(params) {
  const { query, leftOut } = await writeQuery(params, store.limits, null);
  return { link: publicRoot + store.page + linkEnding(query), leftOut };
}

/**
 * Make a dialog that shows a link with its QR code, and copies it.
 * @param {string} title @param {string} parameter It asks Python for the code.
 * @param {import("../core/dom.js").Child} [advice] It stands above the link.
 */
export function createLinkDialog(title, parameter, advice) {
  const status = html("p", { role: "status", class: "tg-quiet" });
  const code = html("div", { class: "tg-quiet tg-qr" });
  const note = html("p", { class: "tg-note" });
  const link = copyRow("Link", "Copy link", status);
  const dialog = createDialog({ title, status }, code, note, advice, link.element);
  dialog.addEventListener("close", () => set({ [parameter]: null }, { browserOnly: true }));
  /** @type {Py.QrCode | null} */
  let latestCode = null;

  /** @param {string} address @param {string[]} warnings @param {string} [whyNoCode] */
  async function show(address, warnings, whyNoCode = "") {
    link.field.value = address;
    const local = isLocal ? ["This address opens only on this computer."] : [];
    say(note, [...warnings, ...local].join(" "));
    status.textContent = "";
    code.replaceChildren(whyNoCode);
    if (!whyNoCode && latestCode?.link !== address) set({ [parameter]: address });
    showCode(latestCode);
    if (!dialog.open) dialog.showModal();
    if (address) await link.copy();
  }

  /** @param {Py.QrCode | null} qr */
  function showCode(qr) {
    latestCode = qr;
    if (qr?.link === link.field.value) code.replaceChildren(drawQrCode(qr.rows));
  }

  return { dialog, status, show, showCode };
}

export function createShareDialog() {
  const advice = isLocal && document.documentElement.dataset.host !== "browser" && hostingSteps();
  const { dialog, status, show, showCode } = createLinkDialog("Share this view", "_qr", advice);
  const snippet = copyRow("Embed snippet", "Copy embed", status, "Snippet");
  dialog.append(snippet.element);

  async function open() {
    const { embed, embed_options, present, ...view } = wholeView();
    const { link, leftOut } = await linkTo(present ? { ...view, present } : view);
    const { link: src } = await linkTo({ ...view, embed: ["true"] });
    const frame = { src, title: document.title, width: "100%", height: 720, style: "border:0" };
    snippet.field.value = html("iframe", frame).outerHTML;
    const tooLong = `A link of ${counted(link.length, "character")} is too long for a QR code that scans from a distance.`;
    await show(link, warningsFor(leftOut), link.length > store.limits.qr ? tooLong : "");
  }

  return { dialog, open, showCode };
}

/** @param {string[]} rows */
function drawQrCode(rows) {
  const size = rows.length;
  const squares = rows.flatMap((row, y) =>
    [...row].map((dark, x) => (dark === "1" ? `M${x} ${y}h1v1h-1z` : "")),
  );
  const attributes = {
    viewBox: `0 0 ${size} ${size}`,
    role: "img",
    "aria-label": "QR code of the link",
    "shape-rendering": "crispEdges",
  };
  return svg(
    "svg",
    attributes,
    svg("rect", { width: size, height: size, fill: "#fff" }),
    svg("path", { d: squares.join(""), fill: "#000" }),
  );
}
