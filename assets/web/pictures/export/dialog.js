/** The Download dialog: a preview, the choices that shape it, and a button for each format. */

import { copyRow, createDialog, showOnce } from "../../core/dialog.js";
import { button, html, optionsOf, problemLine, saveFile, say } from "../../core/dom.js";
import { host } from "../../core/host.js";
import { plainWords } from "../parts/chips.js";
import { appRoot } from "../../core/store.js";
import { linkTo } from "../../widgets/share.js";
import { LONGEST_TITLE, writeState } from "../state.js";
import { readLook, SIZES, writeLook } from "./choices.js";
import { animationFrames, exportPicture, fileName, MOST_GIF_FRAMES } from "./index.js";

/**
 * @typedef {import("../picture.js").Picture} Picture
 * @typedef {import("./choices.js").Choices} Choices
 */

// The preview waits for a pause of this length in the typing of a title.
const TYPING_MILLISECONDS = 250;

/** Open the Download dialog, unless it is open. @param {Picture} picture */
export function openDownloads(picture) {
  if (document.querySelector(".tg-downloads")) return;
  const preview = html("img", { alt: "A preview of the image" });
  const warning = html("p", { class: "tg-note", hidden: true });
  const failure = problemLine();
  const status = html("p", { class: "tg-quiet", role: "status" });
  const command = copyRow("Command", "Copy command", status);
  let timer = 0;
  let previews = 0;

  /** @param {string} what @param {() => Promise<unknown>} work */
  async function attempt(what, work) {
    try {
      say(failure, "");
      await work();
    } catch (error) {
      status.textContent = "";
      say(failure, `${what}: ${error instanceof Error ? error.message : error}`);
    }
  }

  async function showPreview() {
    const mine = ++previews;
    // A picture in a saved file or a notebook has no link.
    if (appRoot) command.field.value = await commandFor(picture);
    const made = await exportPicture(picture, { format: "svg" });
    if (mine !== previews || !dialog.open) return;
    URL.revokeObjectURL(preview.src);
    preview.src = URL.createObjectURL(made.file);
    say(warning, made.warning);
    preview.removeAttribute("aria-busy");
  }

  function previewSoon(wait = 0) {
    preview.setAttribute("aria-busy", "true");
    clearTimeout(timer);
    timer = setTimeout(() => attempt("The preview could not be drawn", showPreview), wait);
  }

  /** @param {Partial<Choices>} changes */
  function change(changes) {
    writeState(picture.key, changes);
    writeLook(picture.key, changes);
    status.textContent = "";
    previewSoon("title" in changes ? TYPING_MILLISECONDS : 0);
  }

  /** @param {string} format @param {() => Promise<Blob>} make */
  function saveButton(format, make) {
    const label = format.toUpperCase();
    const save = async () => {
      const name = fileName(picture, format);
      saveFile(name, await make());
      status.textContent = `Saved ${name}`;
    };
    const control = button(label, async () => {
      control.disabled = true;
      await attempt(`The ${label} could not be made`, save);
      control.disabled = false;
      control.focus();
    });
    control.classList.toggle("tg-primary", format === "png");
    return control;
  }

  async function makeGif() {
    if (!host.gif) {
      command.field.select();
      throw new Error("it needs the full app. Install Tokenglass, and run the command below.");
    }
    const isSampled = picture.steps() > MOST_GIF_FRAMES;
    const frames = await animationFrames(picture, {}, (done, total) => {
      if (!dialog.open) throw new Error("it was stopped.");
      const sample = isSampled ? `, evenly spaced over ${picture.steps()} steps` : "";
      status.textContent = `Drawing frame ${Math.min(done + 1, total)} of ${total}${sample}…`;
    });
    return host.gif(frames);
  }

  async function copyImage() {
    if (!navigator.clipboard?.write || typeof ClipboardItem === "undefined")
      throw new Error("this browser allows it only on an https address. Save the PNG instead.");
    // Safari takes the item only during the click, so it gets a promise of the image.
    const item = new ClipboardItem({ "image/png": picture.render({ format: "png" }) });
    await navigator.clipboard.write([item]);
    status.textContent = "Image copied.";
  }

  const formats = /** @type {const} */ (["png", "svg", "csv"]);
  const dialog = createDialog(
    { title: "Download this picture", style: "tg-downloads" },
    html("div", { class: "tg-preview" }, preview),
    html("div", { class: "tg-choices" }, ...choiceControls(picture, change)),
    warning,
    html(
      "div",
      { class: "tg-row" },
      ...formats.map((format) => saveButton(format, () => picture.render({ format }))),
      picture.steps() > 1 && appRoot && saveButton("gif", makeGif),
      button("Copy image", () => attempt("The image could not be copied", copyImage)),
      status,
    ),
    failure,
    appRoot && command.element,
  );
  dialog.addEventListener("close", () => URL.revokeObjectURL(preview.src));
  showOnce(dialog);
  previewSoon();
}

/** Write the command that makes the same file. @param {Picture} picture */
async function commandFor(picture) {
  const format = picture.steps() > 1 && !host.gif ? "gif" : "pdf";
  const { theme } = readLook();
  const { link } = await linkTo(picture.view());
  const look = theme === "dark" ? " --theme dark" : "";
  return `tokenglass figure "${link}" --out figure.${format}${look}`;
}

/** @param {Picture} picture @param {(changes: Partial<Choices>) => void} change */
function choiceControls(picture, change) {
  const chosen = { ...picture.state(), ...readLook() };
  const own = plainWords(picture.stillAt(picture.step()).title);
  const title = html("textarea", {
    rows: 3,
    maxlength: LONGEST_TITLE,
    placeholder: "No title",
    dir: "auto",
  });
  title.value = chosen.title === null ? "" : chosen.title || own;
  title.addEventListener("input", () =>
    change({ title: title.value === own ? "" : title.value.trim() || null }),
  );
  const restore = button(
    "Use its own title",
    () => {
      title.value = own;
      change({ title: "" });
    },
    { class: "tg-action" },
  );
  const sizes = Object.entries(SIZES).map(([name, { label }]) => [name, label]);
  const themes = [
    ["light", "Light"],
    ["dark", "Dark"],
  ];
  return [
    menu("Size", sizes, String(chosen.size), (size) => change({ size })),
    menu("Colours", themes, chosen.theme, (theme) => change({ theme })),
    html("label", { class: "tg-control tg-control-wide" }, html("span", {}, "Title"), title),
    restore,
    picture.hasSlideForm
      ? tickBox("For a slide", chosen.forSlide, (forSlide) => change({ forSlide }))
      : null,
    tickBox("Footer", chosen.footer, (footer) => change({ footer })),
    tickBox("Transparent background", chosen.transparent, (transparent) => change({ transparent })),
    panelChoices(picture, chosen.panels, (panels) => change({ panels })),
  ];
}

/** @param {string} name @param {string[][]} options @param {string} chosen @param {(value: string) => void} change */
function menu(name, options, chosen, change) {
  const select = html("select", { "aria-label": name }, ...optionsOf(options, chosen));
  select.addEventListener("change", () => change(select.value));
  return html("label", { class: "tg-control" }, html("span", {}, name), select);
}

/** @param {string} name @param {boolean} checked @param {(checked: boolean) => void} change */
function tickBox(name, checked, change) {
  const box = html("input", { type: "checkbox", checked });
  box.addEventListener("change", () => change(box.checked));
  return html("label", { class: "tg-control" }, box, name);
}

/** @param {Picture} picture @param {number[]} chosen @param {(panels: number[]) => void} change */
function panelChoices(picture, chosen, change) {
  const panels = picture.panelNames();
  if (panels.length < 2) return null;
  const group = html("fieldset", {}, html("legend", {}, "Panels"));
  function tell() {
    const boxes = [...group.querySelectorAll("input")];
    const ticked = boxes.flatMap((box, index) => (box.checked ? index + 1 : []));
    // With none ticked all are drawn, and the boxes must say so.
    if (!ticked.length) for (const box of boxes) box.checked = true;
    change(ticked.length === boxes.length ? [] : ticked);
  }
  panels.forEach((name, index) => {
    group.append(tickBox(name, !chosen.length || chosen.includes(index + 1), tell));
  });
  return group;
}
