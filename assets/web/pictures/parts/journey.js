/** The next token's probabilities, and the stages that led to them. See engine/pictures/kinds/journey.py. */

import { unlessOutdated } from "../../core/clicks.js";
import { addCandidate } from "../../widgets/chats/extend.js";
import { button, counted, html } from "../../core/dom.js";
import { drawBar } from "./bars.js";
import { colourOf, drawChip } from "./chips.js";
import { explainOnPointing } from "./pointing.js";

/** @typedef {Py.JourneyToken | Py.JourneyCandidate} Scored */

const STAGES = ["Characters", "Code points", "UTF-8 bytes", "Tokens", "Ids", "Embeddings"];
// These widths are in em. Fitting raises the code points' small type, which widens them.
const WIDTHS = {
  names: 7.5,
  character: 2,
  fittedCharacter: 2.7,
  specialCharacters: 4,
  gap: 0.2,
  wrapsUnder: 32,
};
// The colours of an embedding's negative and positive values, as red, green and blue.
const NEGATIVE = "0, 114, 178";
const POSITIVE = "230, 130, 0";

/** @param {Scored} token */
const pointable = ({ id, outcome }) => ({ "data-lights": id, "data-detail": outcome });

/**
 * Give the last tokens that fit on one line. On a narrow page, all of them wrap instead.
 * @param {Py.JourneyToken[]} tokens @param {import("./context.js").Context} context
 */
function lastThatFit(tokens, { room, fitted }) {
  if (room() < WIDTHS.wrapsUnder && !fitted) return tokens;
  const aCharacter = fitted ? WIDTHS.fittedCharacter : WIDTHS.character;
  let [left, first] = [room() - WIDTHS.names, tokens.length];
  for (; first > 0; first--) {
    const { length } = tokens[first - 1].characters;
    left -= WIDTHS.gap + aCharacter * (length ? Math.max(length, 1.5) : WIDTHS.specialCharacters);
    if (left < 0) break;
  }
  return tokens.slice(Math.min(first, tokens.length - 1));
}

/** @param {Py.Journey} part @param {import("./context.js").Context} context */
export function drawJourney(part, context) {
  const tokens = lastThatFit(part.tokens, context);
  const names = tokens[0].row.length ? STAGES : STAGES.slice(0, -1);
  let colour = -1;
  const stages = html(
    "div",
    { class: "tg-journey-stages" },
    html(
      "div",
      { class: "tg-quiet tg-journey-names" },
      ...names.map((name) => html("span", {}, name)),
    ),
    tokens.length < part.tokens.length && html("span", { class: "tg-journey-earlier" }, "…"),
    ...tokens.map((token) => drawToken(token, (colour = colourOf(token.id, colour)))),
  );
  /** @param {string} heading @param {...Element} content */
  const column = (heading, ...content) =>
    html(
      "div",
      { style: "grid-row: span 2" },
      html("p", { class: "tg-heading" }, heading),
      html("div", {}, ...content),
    );
  const ends = html(
    "div",
    { class: "tg-columns" },
    column(part.probabilities_heading, drawCandidates(part)),
    part.score_ranges.length > 0 && column("One score for each token", ...drawScores(part)),
  );
  const heading = html("p", { class: "tg-heading" }, "What the model read");
  const step = html("p", { class: "tg-legend" }, part.model_step);
  return explainOnPointing(html("div", { class: "tg-journey" }, ends, heading, stages, step));
}

/** @param {Py.JourneyToken} token @param {number} colour */
function drawToken(token, colour) {
  const characters = token.characters.map(({ label, code_point, bytes }) =>
    html(
      "div",
      {},
      html("bdi", {}, label),
      html("small", {}, code_point),
      html("small", {}, bytes.join(" ")),
    ),
  );
  const cells = token.row.map((value) =>
    html("i", { style: `background:rgba(${value < 0 ? NEGATIVE : POSITIVE}, ${Math.abs(value)})` }),
  );
  return html(
    "div",
    { class: "tg-journey-token", tabindex: 0, ...pointable(token) },
    html(
      "div",
      { class: "tg-journey-characters" },
      ...(characters.length ? characters : [html("small", {}, "special: no text")]),
    ),
    drawChip(token, colour),
    html("span", { class: "tg-journey-id" }, String(token.id)),
    cells.length > 0 && html("div", { class: "tg-journey-row" }, ...cells),
  );
}

/** @param {Py.Journey} part */
function drawScores({ score_ranges, vocabulary_size, tokens, candidates, scores_note }) {
  const [lowest, highest] = [Math.min(...score_ranges.flat()), Math.max(...score_ranges.flat())];
  const share = (/** @type {number} */ length) => `${(100 * length) / (highest - lowest || 1)}%`;
  const bars = score_ranges.map(([low, high], index) => {
    const across = `left:${(100 * index) / score_ranges.length}%;width:${80 / score_ranges.length}%`;
    return html("i", {
      style: `${across};bottom:${share(low - lowest)};height:${share(high - low)}`,
    });
  });
  /** @param {Scored} token @param {string} kind */
  const dot = (token, kind) => {
    const along = token.id / vocabulary_size;
    const style = `left:${100 * along}%;bottom:${share(token.score - lowest)}`;
    const label = html("bdi", { class: along > 0.6 ? "tg-before" : null, dir: "ltr" }, token.label);
    return html("b", { class: kind, style, ...pointable(token) }, label);
  };
  const ticks = [Math.ceil(lowest), 0, Math.floor(highest)].map((value) =>
    html(
      "small",
      { style: `bottom:${share(value - lowest)}` },
      String(value || 0).replace("-", "−"),
    ),
  );
  return [
    html(
      "div",
      { class: "tg-journey-scores", role: "img", "aria-label": scores_note },
      ...ticks,
      ...bars,
      ...tokens.map((token) => dot(token, "tg-only-when-lit")),
      ...candidates.map((token, rank) => dot(token, rank === 0 ? "tg-named" : "")),
    ),
    html(
      "p",
      { class: "tg-legend tg-journey-axis" },
      html("span", {}, "id 0"),
      html("span", {}, `id ${counted(vocabulary_size - 1)}`),
    ),
    html("p", { class: "tg-legend" }, scores_note),
  ];
}

/** @param {Py.Journey} part */
function drawCandidates({ candidates, rest, adds_to }) {
  const reach = Math.max(candidates[0]?.probability ?? 0, rest?.[1] ?? 0) || 1;
  const rows = candidates.map((candidate) => {
    const add = unlessOutdated(() => adds_to && addCandidate(adds_to, candidate));
    const chip = html("span", {}, drawChip(candidate));
    const bar = drawBar(candidate.probability, reach, candidate.shown, "var(--tg-accent)");
    return button([chip, bar], add, {
      class: null,
      "aria-label": `Add ${candidate.label}, ${candidate.shown}`,
      "aria-disabled": String(!adds_to),
      ...pointable(candidate),
    });
  });
  /** @param {[string, number, string]} others */
  const drawRest = ([label, probability, shown]) => {
    const bar = drawBar(probability, reach, shown, "var(--tg-edge)");
    return html("div", { class: "tg-journey-rest" }, html("span", {}, label), bar);
  };
  const longest = Math.max(rest?.[0].length ?? 0, ...candidates.map(({ label }) => label.length));
  return html(
    "div",
    {
      class: "tg-journey-candidates",
      style: `--label-width:${longest}`,
      "data-list": "bars",
      "data-fewest": 3,
    },
    ...rows,
    rest && drawRest(rest),
  );
}
