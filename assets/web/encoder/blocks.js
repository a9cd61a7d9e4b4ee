/** Cuts long text into blocks that tokenise on their own, so that a keystroke re-reads just one. */

/**
 * @typedef {import("./clusters.js").Cluster} Cluster
 * @typedef {{ids: number[], characters: number, bytes: number, normalised?: boolean, dropped?: boolean, unread?: string[], clusters: () => Cluster[]}} Block
 */

// A cut at a line's start does not show; one between words breaks the line, so it is rarer.
const SHORTEST_BLOCK = 250;
const WHOLE_UP_TO = 3000;
const BLOCK_LENGTH = 1200;
// One unbroken word cannot be cut into blocks, so only its start is drawn.
const MOST_DRAWN_IN_A_BLOCK = 5000;
// Every pattern that the encoder knows cuts at these. o200k's keeps a slash with the line before.
const LINE_START = /\n(?=[^\p{White_Space}/])/gu;
const WORD_END = new RegExp(`\\P{White_Space}(?= )|${LINE_START.source}`, "gu");
const LONE_SURROGATE = /\p{Cs}/gu;
const utf8 = new TextEncoder();
const graphemes = new Intl.Segmenter();

/** Find where a block ends: at a line's start if it can, or else at a word's end. @param {string} text @param {number} start */
function blockEnd(text, start) {
  LINE_START.lastIndex = SHORTEST_BLOCK;
  if (LINE_START.test(text.slice(start, start + WHOLE_UP_TO))) return start + LINE_START.lastIndex;
  if (text.length - start <= WHOLE_UP_TO) return text.length;
  WORD_END.lastIndex = start + BLOCK_LENGTH;
  return WORD_END.test(text) ? WORD_END.lastIndex : text.length;
}

/** Make a function that tokenises a text, and reuses the last text's blocks. @param {import("./bpe.js").Encoder} encoder @param {boolean} special @returns {(text: string) => Block[]} */
export function createBlockReader(encoder, special) {
  /** @type {Map<string, Block>} */
  let known = new Map();
  return (whole) => {
    const text = whole.replace(LONE_SURROGATE, "\ufffd");
    const before = known;
    known = new Map();
    const blocks = [];
    for (let start = 0, end; start < text.length; start = end) {
      end = blockEnd(text, start);
      const part = text.slice(start, end);
      // White space splits differently by what follows it, so a block is read with that character.
      const rest = text.slice(end);
      const followed = rest && part.endsWith("\n") && !encoder.startsWithAdded(rest, special);
      const next = followed ? String.fromCodePoint(rest.codePointAt(0) ?? 0) : "";
      const key = `${next.length}${next}${part}`;
      const block = known.get(key) ?? before.get(key) ?? readBlock(encoder, part, next, special);
      known.set(key, block);
      blocks.push(block);
    }
    return blocks;
  };
}

/** @param {import("./bpe.js").Encoder} encoder @param {string} text @param {string} next @param {boolean} special @returns {Block} */
function readBlock(encoder, text, next, special) {
  const ids = encoder.encode(text + next, special);
  ids.length -= encoder.encode(next, special).length;
  const bytes = utf8.encode(text);
  const normal = encoder.normalise(text);
  const normalised = normal !== text;
  const spelled = ids.reduce((sum, id) => sum + encoder.bytesOf(id).length, 0);
  const dropped = spelled < (normalised ? utf8.encode(normal) : bytes).length;
  return {
    ids,
    normalised,
    dropped,
    unread: special ? [] : encoder.specialIn(text),
    bytes: bytes.length,
    characters: bytes.reduce((sum, byte) => sum + Number((byte & 0xc0) !== 0x80), 0),
    clusters: () => (normalised || dropped ? changedClusters : clustersOf)(encoder, text, ids),
  };
}

/** Line tokens up with text that was normalised, or that has bytes with no token. @param {import("./bpe.js").Encoder} encoder @param {string} text @param {number[]} ids */
function changedClusters(encoder, text, ids) {
  /** @type {Cluster[]} */
  const clusters = [];
  let [source, first, last, unspelled] = ["", 0, 0, 0];
  for (const { segment } of graphemes.segment(text)) {
    source += segment;
    unspelled += encoder.encodedBytes(segment);
    while (unspelled > 0 && last < ids.length) unspelled -= encoder.bytesOf(ids[last++]).length;
    if (unspelled < 0) continue;
    const some = ids.slice(first, last);
    const exact = some.flatMap((id) => encoder.bytesOf(id)).join() === utf8.encode(source).join();
    clusters.push(exact || !some.length ? [source, some] : [source, some, "changed"]);
    [source, first] = ["", last];
    if (clusters.length === MOST_DRAWN_IN_A_BLOCK) break;
  }
  return clusters;
}

/** Line tokens up with the text that they spell, as engine/tokenizers/text/clusters.py does. @param {import("./bpe.js").Encoder} encoder @param {string} text @param {number[]} ids */
function clustersOf(encoder, text, ids) {
  const segments = /^[\0-\x7f]*$/.test(text) ? null : graphemes.segment(text);
  /** @type {Cluster[]} */
  const clusters = [];
  let [start, end, first] = [0, 0, 0];
  for (let place = 0; place < ids.length && clusters.length < MOST_DRAWN_IN_A_BLOCK; place++) {
    for (const byte of encoder.bytesOf(ids[place]))
      end += byte >= 0xf0 ? 2 : Number((byte & 0xc0) !== 0x80);
    const last = place + 1 === ids.length;
    if (!last && (encoder.bytesOf(ids[place + 1])[0] & 0xc0) === 0x80) continue;
    const plain = text.charCodeAt(end - 1) < 0x80 && text.charCodeAt(end) < 0x80;
    if (!last && !plain && segments?.containing(end)?.index !== end) continue;
    clusters.push([text.slice(start, end), ids.slice(first, place + 1)]);
    [start, first] = [end, place + 1];
  }
  return clusters;
}
