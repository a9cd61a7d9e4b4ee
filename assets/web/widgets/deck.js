/** The Deck page: the visitor's own deck to edit, or another that pages/deck.py has read. */

import { DECK_KEY, EDITS_KEY, PREVIEWS_KEY, myDeck, willBeLost } from "../talks/deck/decks.js";
import { clearMyDeck, deleteMyDeck, replaceMyDeck, retitleDeck } from "../talks/deck/decks.js";
import { fileName, toMarkdown } from "../talks/deck/markdown.js";
import { createDeckSharing } from "../talks/deck/sharing.js";
import { prepareShow } from "../talks/deck/show.js";
import { drawSlides } from "../talks/deck/slide_list.js";
import { createUndoBar } from "../talks/deck/undo_bar.js";
import { deleteButton } from "../core/delete_button.js";
import { button, counted, html, problemLine, saveFile, say } from "../core/dom.js";
import { showSlide } from "../talks/present/clicker.js";
import { isPresenting } from "../talks/present/stage.js";
import { passFile } from "../core/files.js";
import { linkEnding } from "../core/link.js";
import { importedWhenOnline } from "../core/retry.js";
import { get, publicRoot, set } from "../core/store.js";
import { onStored, readStored } from "../core/stored.js";
import { takeOverToolbar } from "./toolbar.js";

/** @typedef {import("../talks/deck/decks.js").Deck} Deck */

const exporting = importedWhenOnline(() => import("../talks/deck/exporting.js"));

const UPLOAD = "_files-deck";
const EMPTY = "Your deck is empty. Press “Add to deck” under a picture on any page.";
const NOT_SAVED =
  "This browser's storage is full or switched off, so your latest changes are only in this tab. " +
  "Press Markdown to save the deck as a file before you leave.";

/** @param {string} name */
const openDeck = (name) => set({ open: name, deck: null }, { push: true });

/** @param {HTMLElement} root @returns {Py.Update<"deck">} */
export function create(root) {
  document.documentElement.toggleAttribute("data-speaker", true);
  /** @type {Py.DeckEditor} */
  let props;
  const sharing = createDeckSharing();
  const content = html("div", { class: "tg-stack tg-deck" });
  const notSaved = problemLine();
  const undoBar = createUndoBar(draw);
  // Above the slides, so that Undo stays under the pointer as they come and go.
  const pinned = html("div", { class: "tg-stack tg-deck-pinned" }, undoBar.element, notSaved);
  const tabRow = html("div");
  root.append(tabRow, pinned, content, sharing.dialog);
  root.dataset.singleClicks = "";
  const shown = () => props.opened ?? myDeck();
  const problem = problemLine();
  const chooser = html("input", { type: "file", hidden: true, onchange: () => attempt(openFile) });

  /** @param {() => unknown} action */
  async function attempt(action) {
    problem.hidden = true;
    try {
      await action();
    } catch (error) {
      say(problem, /** @type {Error} */ (error).message);
    }
  }

  /** @param {(deck: Deck) => unknown} action */
  const withSlides = (action) => () =>
    attempt(() => {
      if (!shown().slides.length) throw new Error(EMPTY);
      return action(shown());
    });

  /** Send the chosen file to Python, which reads it and gives it back as `opened`. */
  async function openFile() {
    const [file] = chooser.files ?? [];
    chooser.value = ""; // or choosing the same file again would be no change
    await passFile(UPLOAD, file, { open: "mine", deck: null });
  }

  /** @param {number} index */
  function presentFrom(index) {
    prepareShow(shown());
    return showSlide(index);
  }

  function tabs() {
    const current = props.opened?.source ?? "mine";
    const linked = current === "link" ? { link: "This link's deck" } : {};
    const names = Object.entries({ ...linked, mine: "My deck", ...props.shipped });
    return html(
      "div",
      { class: "tg-row", role: "group", "aria-label": "Decks" },
      ...names.map(([name, label]) =>
        button(label, () => name === current || openDeck(name), {
          class: "tg-tab",
          "aria-pressed": String(name === current),
        }),
      ),
      button("Open a file…", () => chooser.click()),
      chooser,
    );
  }

  /** @param {Deck} deck */
  function bar({ title, slides }) {
    const field = html("input", {
      type: "text",
      class: "tg-deck-title",
      dir: "auto",
      value: title,
      placeholder: "The talk's title",
      "aria-label": "Title of the deck",
      oninput: () => retitleDeck(field.value),
    });
    const heading = html("h2", { class: "tg-deck-title", dir: "auto" }, title || "A deck");
    const edit = withSlides((deck) => {
      replaceMyDeck(deck);
      openDeck("mine");
    });
    const clear = () => {
      clearMyDeck();
      draw("undo");
    };
    return html(
      "div",
      { class: "tg-row" },
      props.opened ? heading : field,
      button(`Present ${counted(slides.length, "slide")}`, () => presentFrom(0), {
        class: "tg-button tg-primary",
      }),
      button("Markdown", withSlides(saveMarkdown), { title: "Save the deck as a file of links" }),
      button("PDF", exportAs("pdf")),
      button("PowerPoint", exportAs("pptx")),
      props.opened ? button("Edit as my deck", edit) : button("Clear", clear),
    );
  }

  /** @param {"pdf" | "pptx"} format */
  const exportAs = (format) =>
    withSlides(async (deck) => {
      if (format === "pptx" && props.noPowerPoint) throw new Error(props.noPowerPoint);
      await (await exporting()).exportDeck(deck, format);
    });

  function keeping() {
    if (props.opened || !readStored("lasting", DECK_KEY)) return null;
    const remove = () => {
      deleteMyDeck();
      draw();
    };
    return html(
      "p",
      { class: "tg-row tg-deck-notice tg-quiet" },
      "This browser keeps your deck and its earlier versions until you delete them.",
      deleteButton("Delete my deck", "This cannot be undone.", remove),
    );
  }

  function showPinned() {
    say(notSaved, willBeLost() ? NOT_SAVED : "");
    undoBar.show(!props.opened);
  }

  /** @param {string} [focus] */
  function draw(focus) {
    const deck = shown();
    const list = { editable: !props.opened, pageNames: props.pageNames, presentFrom, redraw: draw };
    const parts = [
      deck.slides.length > 0 && bar(deck),
      problem,
      deck.slides.length
        ? html("ol", { class: "tg-list tg-slides" }, ...drawSlides(deck.slides, list))
        : html("p", { class: "tg-empty-deck" }, EMPTY),
      keeping(),
    ];
    const label = content.querySelector(":focus")?.getAttribute("aria-label");
    tabRow.replaceChildren(tabs());
    content.replaceChildren(...parts.filter((part) => part instanceof Node));
    showPinned();
    const target = root.querySelector(
      focus ? `[data-focus="${focus}"]` : `[aria-label="${label}"]`,
    );
    if (target instanceof HTMLElement) target.focus({ preventScroll: !focus });
    if (target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement)
      target.selectionStart = target.value.length;
  }

  onStored((key, inOtherTab) => {
    if (!root.isConnected || !props || ![DECK_KEY, EDITS_KEY, PREVIEWS_KEY].includes(key)) return;
    if (inOtherTab) draw();
    else showPinned();
  });

  return async (next) => {
    props = next;
    if (props.opened?.source === "file") {
      replaceMyDeck(props.opened);
      props.opened = null;
    }
    draw();
    sharing.showCode(props.qr);
    const source = props.opened?.source ?? "";
    const shippedAs = source in props.shipped ? source : undefined;
    takeOverToolbar(root, {
      present: withSlides(() => presentFrom(0)),
      share: withSlides((deck) => sharing.open({ deck, shippedAs })),
    });
    // Not awaited: the slide waits for this drawing to end.
    if (isPresenting() && shown().slides.length) presentFrom(Number(get("slide") ?? 1) - 1);
  };
}

// For the `deck` command.
Object.assign(window, {
  /** @param {Deck} deck @param {{format: "png" | "svg", load: boolean}} options */
  async tokenglassDrawDeck(deck, { format, load }) {
    const { drawDeck } = await import("../talks/deck/drawing.js");
    const mayLoad = (/** @type {string} */ message) => {
      if (!load) throw new Error(`${message} Add --load to allow that.`);
    };
    const linkOf = (/** @type {Py.Slide} */ { link = "", query }) =>
      link.split(/[?#]/)[0] + linkEnding(query);
    return drawDeck(deck, { format, linkOf, mayLoad }).catch(({ message }) => ({
      problem: message,
    }));
  },
});

/** @param {Deck} deck */
function saveMarkdown(deck) {
  const markdown = toMarkdown(deck, publicRoot);
  saveFile(fileName(deck, "md"), new Blob([markdown], { type: "text/markdown" }));
}
