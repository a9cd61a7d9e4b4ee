/** Byte-level BPE, from the table of engine/tokenizers/browser/encoder_table.py. */

import { AddedTokens, setApart } from "./added_tokens.js";
import { pop, push } from "./heap.js";
import { hexOf, labelOf } from "./labels.js";

/**
 * The fields are explained in engine/tokenizers/browser/encoder_table.py.
 * @typedef {import("./added_tokens.js").AddedToken} AddedToken
 * @typedef {{tokens: string[], merges: number[] | null, wholeWords: boolean, added: AddedToken[], splits: string[], classes: Record<string, string>}} Table
 */

const ID_SPACE = 2 ** 22;
const PLACE_SPACE = 2 ** 24;
const MOST_CACHED_WORDS = 50_000;
const LONGEST_CACHED_WORD = 100;
const utf8 = new TextEncoder();

/** The letter that GPT-2 writes for each byte: itself if it is printable, or else one from Ā on. */
let spareLetter = 0x100;
const BYTE_LETTERS = Array.from({ length: 256 }, (_, byte) => {
  const printable = (byte > 0x20 && byte < 0x7f) || (byte > 0xa0 && byte !== 0xad);
  return String.fromCharCode(printable ? byte : spareLetter++);
});
const BYTE_OF = new Map(BYTE_LETTERS.map((letter, byte) => [letter, byte]));

export class Encoder {
  /** @param {Table} table */
  constructor({ tokens, merges, wholeWords, added, splits, classes }) {
    this.tokens = tokens;
    this.merges = merges;
    this.wholeWords = wholeWords;
    /** @type {Map<string, number>} */
    this.ids = new Map();
    tokens.forEach((token, id) => this.ids.set(token, id));
    /** -1 for a byte that has no token, and is dropped. */
    this.byteIds = BYTE_LETTERS.map((letter) => this.ids.get(letter) ?? -1);
    /** @type {Map<number, number>} */
    this.ranks = new Map();
    for (let rank = 0; merges && rank * 3 < merges.length; rank++)
      this.ranks.set(merges[rank * 3] * ID_SPACE + merges[rank * 3 + 1], rank);

    // The classes are the library's own: a browser's \p{L} may follow another Unicode version.
    const withClasses = (/** @type {string} */ source) =>
      source.replace(/\\p\{(\w+)\}/g, (whole, name) => classes[name] ?? whole);
    this.splits = splits.map((source) => new RegExp(withClasses(source), "gu"));
    this.normalisable = classes.NFC ? new RegExp(`[${classes.NFC}]+`, "gu") : null;

    /** @type {Map<number, number[]>} */
    this.knownBytes = new Map();
    for (const { id, text } of added)
      if (!this.knownBytes.has(id)) this.knownBytes.set(id, [...utf8.encode(text)]);
    this.addedBefore = new AddedTokens(added.filter((token) => !token.normalised));
    this.addedAfter = new AddedTokens(
      added
        .filter((token) => token.normalised)
        .map((token) => ({ ...token, text: this.normalise(token.text) })),
    );
    /** @type {Map<string, number[]>} */
    this.words = new Map();
  }

  /** @param {string} text @param {boolean} special Whether "<|endoftext|>" is that token. */
  encode(text, special) {
    /** @type {number[]} */
    const ids = [];
    for (const preToken of this.preTokens(text, special)) for (const id of preToken) ids.push(id);
    return ids;
  }

  /** Encode a text, and group its ids by pre-token. @param {string} text @param {boolean} special */
  preTokens(text, special) {
    /** @type {number[][]} */
    const preTokens = [];
    for (const raw of this.addedBefore.split(text, special)) {
      const stretches =
        typeof raw === "number" ? [raw] : this.addedAfter.split(this.normalise(raw), special);
      for (const stretch of stretches) {
        if (typeof stretch === "number") preTokens.push([stretch]);
        else for (const word of this.split(stretch)) preTokens.push(this.#idsOfWord(word));
      }
    }
    return preTokens;
  }

  /** @param {string} text */
  normalise(text) {
    if (!this.normalisable || /^[\0-\x7f]*$/.test(text)) return text;
    return text.replace(this.normalisable, (run) => run.normalize("NFC"));
  }

  /** Split a text into pre-tokens. Patterns before the last only set their matches apart. @param {string} text */
  split(text) {
    let stretches = [text];
    for (const pattern of this.splits.slice(0, -1))
      stretches = stretches.flatMap((stretch) => setApart(stretch, pattern, String));
    const last = this.splits[this.splits.length - 1];
    return stretches.flatMap((stretch) => stretch.match(last) ?? []);
  }

  /** Tell whether an added token is read at the start of the text. @param {string} text @param {boolean} special */
  startsWithAdded(text, special) {
    return [this.addedBefore, this.addedAfter].some((added) => added.starts(text, special));
  }

  /** List the special tokens that the text spells. @param {string} text */
  specialIn(text) {
    return [this.addedBefore, this.addedAfter].flatMap((added) => added.specialIn(text));
  }

  /** Count the text's bytes that reach a token. @param {string} text */
  encodedBytes(text) {
    return utf8.encode(this.normalise(text)).filter((byte) => this.byteIds[byte] >= 0).length;
  }

  /** @param {number} id @returns {number[]} */
  bytesOf(id) {
    let bytes = this.knownBytes.get(id);
    if (!bytes) {
      bytes = Array.from(this.tokens[id], (letter) => BYTE_OF.get(letter) ?? 0);
      this.knownBytes.set(id, bytes);
    }
    return bytes;
  }

  /** @type {import("./clusters.js").Names} */
  names = (id) => ({ hex: hexOf(this.bytesOf(id)), label: labelOf(this.bytesOf(id)) });

  // These three are for Python on the static site: see engine/tokenizers/browser/in_browser.py.

  /** @param {string} texts @param {boolean} special */
  encodeJson(texts, special) {
    const each = /** @type {string[]} */ (JSON.parse(texts));
    return JSON.stringify(each.map((text) => this.encode(text, special)));
  }

  /** @param {string} text @param {boolean} special */
  preTokensJson(text, special) {
    return JSON.stringify(this.preTokens(text, special));
  }

  /** @param {string} text */
  splitJson(text) {
    return JSON.stringify(this.split(text));
  }

  /** @param {string} word */
  #idsOfWord(word) {
    let ids = this.words.get(word);
    if (!ids) {
      const bytes = Array.from(utf8.encode(word));
      const whole = this.wholeWords
        ? this.ids.get(bytes.map((byte) => BYTE_LETTERS[byte]).join(""))
        : undefined;
      const symbols = bytes.map((byte) => this.byteIds[byte]).filter((id) => id >= 0);
      ids = whole === undefined ? this.#merge(symbols) : [whole];
      if (this.words.size > MOST_CACHED_WORDS) this.words.clear();
      if (word.length < LONGEST_CACHED_WORD) this.words.set(word, ids);
    }
    return ids;
  }

  /** Give a pair's rank. With no list of merges, that is the id of the token that it spells. @param {number} left @param {number} right */
  #rankOf(left, right) {
    return this.merges
      ? this.ranks.get(left * ID_SPACE + right)
      : this.ids.get(this.tokens[left] + this.tokens[right]);
  }

  /** Merge the lowest rank first, then the leftmost. A heap spares a huge word quadratic time. @param {number[]} row */
  #merge(row) {
    const after = row.map((_, place) => place + 1);
    const before = row.map((_, place) => place - 1);
    const rankAt = (/** @type {number} */ place) =>
      place >= 0 && row[place] >= 0 && after[place] < row.length
        ? this.#rankOf(row[place], row[after[place]])
        : undefined;
    /** @type {number[]} */
    const heap = [];
    const offer = (/** @type {number} */ place) => {
      const rank = rankAt(place);
      if (rank !== undefined) push(heap, rank * PLACE_SPACE + place);
    };
    row.forEach((_, place) => offer(place));
    while (heap.length) {
      const best = pop(heap);
      const [rank, place] = [Math.floor(best / PLACE_SPACE), best % PLACE_SPACE];
      if (rankAt(place) !== rank) continue;
      row[place] = this.merges ? this.merges[rank * 3 + 2] : rank;
      row[after[place]] = -1;
      after[place] = after[after[place]];
      if (after[place] < row.length) before[after[place]] = place;
      offer(before[place]);
      offer(place);
    }
    return row.filter((id) => id >= 0);
  }
}
