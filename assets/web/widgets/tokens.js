/** The Tokens picture. With a table it is tokenised here, on every keystroke; otherwise by Python. */

import { counted, html, say, sum } from "../core/dom.js";
import { drawInline } from "../pictures/parts/chips.js";
import { drawStats } from "../pictures/parts/index.js";
import { largeFile } from "../core/host.js";
import { untilLoaded } from "../core/retry.js";
import { get, isTooLong, store, subscribe } from "../core/store.js";
import { createBlockReader } from "../encoder/blocks.js";
import { Encoder } from "../encoder/bpe.js";
import { drawClusters, namesFrom } from "../encoder/clusters.js";
import { showText } from "../encoder/labels.js";
import { createPanes, wantsIdsUnder } from "../encoder/panes.js";
import { createFrame } from "../pictures/frame.js";
import { showAnswer } from "./live_answer.js";

/** @typedef {import("../encoder/blocks.js").Block} Block */

const MOST_ON_A_SLIDE = 1000;
const QUOTED_CHARACTERS = 70;
const CLUSTERS_A_BLOCK = 1000;
const SPECIAL_NAMED = 3;

/** @type {Map<string, Promise<Encoder>>} */
const encoders = new Map();

/** Fetch a tokeniser's table, once, and make its encoder. @param {string} name */
export function encoderFor(name) {
  const load = async () => (await fetch(await largeFile(`tables/${name}.json`))).json();
  const encoder = encoders.get(name) ?? untilLoaded(load).then((table) => new Encoder(table));
  encoders.set(name, encoder);
  return encoder;
}

/** @param {import("../encoder/clusters.js").Cluster[]} clusters @returns {Block[]} */
function blocksOf(clusters) {
  const blocks = [];
  for (let start = 0, end; start < clusters.length; start = end) {
    end = start + CLUSTERS_A_BLOCK;
    while (
      end < Math.min(clusters.length, start + 2 * CLUSTERS_A_BLOCK) &&
      !clusters[end - 1][0].includes("\n")
    )
      end++;
    const some = clusters.slice(start, end);
    const ids = some.flatMap((cluster) => cluster[1]);
    blocks.push({ ids, characters: 0, bytes: 0, clusters: () => some });
  }
  return blocks;
}

/** @param {string} text */
function startOf(text) {
  const start = [...text.slice(0, 2 * QUOTED_CHARACTERS)].slice(0, QUOTED_CHARACTERS).join("");
  return start.split(" ").map(showText).join(" ") + (start.length < text.length ? "…" : "");
}

/** Say what the tokeniser did to the text, in the words of engine/tokenizers/text/clusters.py. @param {string} name @param {Block[]} blocks */
function changesIn(name, blocks) {
  const done = [
    blocks.some((block) => block.dropped) && "dropped characters (struck out)",
    blocks.some((block) => block.normalised) && "normalised text (see the Pipeline view)",
  ].filter(Boolean);
  return done.length ? `${name} ${done.join("; ")}.` : "";
}

/** Name any special tokens that were read as characters, as engine/questions/texts.py does. @param {Block[]} blocks */
function specialNote(blocks) {
  const names = [...new Set(blocks.flatMap((block) => block.unread ?? []))];
  const listed = names.slice(0, SPECIAL_NAMED).join(", ");
  if (!listed) return "";
  return `Read as plain characters, not as a special token: ${listed}${names.length > SPECIAL_NAMED ? " and others" : ""}. Switch on “Read special tokens” to change that.`;
}

/**
 * Draw the text over its ids, with a legend that explains only the signs that are there.
 * @param {Block[]} blocks @param {import("../encoder/clusters.js").Names} names
 * @param {number} total The text's tokens. @param {string} changes
 */
function drawFitted(blocks, names, total, changes) {
  const clusters = [];
  for (const block of blocks)
    if (clusters.length < MOST_ON_A_SLIDE)
      clusters.push(...block.clusters().slice(0, MOST_ON_A_SLIDE - clusters.length));
  const text = drawClusters(clusters, names, wantsIdsUnder());
  const [numbers, legend] = [html("div", { class: "tg-ids" }), html("p", { class: "tg-legend" })];
  const selected = Number.parseInt(get("token") ?? "");
  for (const token of text.querySelectorAll(`[data-id="${selected}"]`))
    (token.closest(".tg-running .tg-split") ?? token).classList.add("tg-marked");

  function describe() {
    const ids = [...text.querySelectorAll("[data-id]")].map((one) => one.getAttribute("data-id"));
    numbers.replaceChildren(...ids.map((id) => html("span", {}, id)));
    const sentences = [
      "Each box is a token, and the numbers are their ids.",
      text.textContent?.includes("·") && "A dot is a space.",
      text.querySelector(".tg-split") && "Stripes are tokens that share a character.",
      text.querySelector(".tg-marked") && `Token ${selected} is outlined.`,
      changes,
      ids.length < total &&
        `${text.querySelector(".tg-gap + *") ? "Only" : "The first"} ${counted(ids.length)} of ${counted(total)} are drawn.`,
    ];
    legend.textContent = sentences.filter(Boolean).join(" ");
  }

  text.addEventListener("shortened", describe);
  describe();
  return wantsIdsUnder() ? [text, legend] : [text, numbers, legend];
}

/** @param {HTMLElement} root @returns {Py.Update<"tokens">} */
export function create(root) {
  /** @type {Py.TokenView} */
  let props;
  /** @type {unknown} */
  let newest;
  /** Null for a tokeniser that runs in Python. @type {((text: string) => Block[]) | null} */
  let readLive = null;
  /** @type {Block[]} */
  let blocks = [];
  let names = namesFrom({});
  let [tokens, characters, bytes, text] = [0, 0, 0, ""];

  const stats = html("div");
  const panes = createPanes();
  const frame = createFrame(root, () => ({
    title: [
      `${counted(characters, "character")} become${characters === 1 ? "s" : ""} ${counted(tokens, "token")}`,
    ],
    footer: `Tokeniser: ${props.tokenizer} · Text: “${startOf(text)}”`,
    table() {
      const ids = blocks.flatMap((block) => block.ids);
      /** @type {(string | number)[][]} */
      const rows = ids.map((id, index) => [index + 1, id, names(id).label, `0x${names(id).hex}`]);
      const rest = `… and ${counted(tokens - ids.length, "more token")}: the command line lists all`;
      if (ids.length < tokens) rows.push(["", "", rest, ""]);
      return { columns: ["position", "id", "token", "bytes"], rows };
    },
    draw: ({ fitted }) =>
      fitted
        ? drawFitted(blocks, names, tokens, changes.textContent ?? "")
        : [stats, panes.element, changes],
  }));
  frame.figure.dataset.main = "";
  frame.figure.classList.add("tg-tokens");
  const changes = html("p", { class: "tg-legend" });
  frame.body.append(stats, panes.element, changes);
  const note = html("p", { class: "tg-note", hidden: true, "data-aside": true });
  root.append(note);

  function paint() {
    // While another tokeniser is on its way, what is drawn is out of date.
    const current =
      readLive &&
      (get("tokenizer") ?? props.tokenizer) === props.tokenizer &&
      (get("special") === "1") === props.special;
    root.classList.toggle("tg-result", !current);
    if (readLive) {
      text = get("text") ?? props.default;
      blocks = isTooLong(text) ? [] : readLive(text);
      tokens = sum(blocks.map((block) => block.ids.length));
      characters = sum(blocks.map((block) => block.characters));
      bytes = sum(blocks.map((block) => block.bytes));
    }
    panes.show(blocks, names);
    say(changes, changesIn(props.tokenizer, blocks));
    say(note, props.python_notes ? "" : specialNote(blocks));
    frame.figure.hidden = isTooLong(text); // Python says why
    const ratio = tokens ? (characters / tokens).toFixed(2) : "–";
    stats.replaceChildren(
      drawStats([
        ["Tokens", tokens],
        ["Characters", characters],
        ["Bytes", bytes],
        ["Characters per token", ratio],
      ]),
    );
    frame.show();
    const sentence = characters
      ? [
          "Not as ",
          counted(characters, "character"),
          ", but as ",
          { strong: counted(tokens, "token") },
          ` from a vocabulary of ${counted(props.size)}.`,
        ]
      : [
          "The box is empty, so there are ",
          { strong: "0 tokens" },
          ". Type something, or try a preset.",
        ];
    showAnswer(isTooLong(text) ? [] : drawInline(sentence), Boolean(current));
  }

  subscribe(root, () => props && store.page === props.page && paint());
  return async (next) => {
    newest = next;
    const encoder = next.table ? await encoderFor(next.table) : null;
    if (newest !== next) return; // another tokeniser was chosen while this one's table loaded
    props = next;
    readLive = encoder && createBlockReader(encoder, props.special);
    if (encoder) names = encoder.names;
    else if (props.cut) {
      ({ count: tokens, characters, bytes, text } = props.cut);
      names = namesFrom(props.cut.drawn.tokens);
      blocks = blocksOf(props.cut.drawn.clusters);
    }
    paint();
  };
}
