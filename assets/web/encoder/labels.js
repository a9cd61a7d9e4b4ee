/** How bytes and white space are shown. engine/tokenizers/text/labels.py is Python's twin. */

/** @type {Record<string, string>} */
const SYMBOLS = { " ": "·", "\n": "↵", "\t": "⇥", "\r": "␍" };
const UNSEEN = /[\p{Cc}\p{Cf}\p{Z}]/gu;
// Inside an emoji or a word, joiners and tags do their work unseen.
const UNSEEN_IN_TEXT =
  /(?<![^\p{Cc}\p{Cf}\p{Z}][\u{e0020}-\u{e007f}]*)[\u200c\u200d\u{e0020}-\u{e007f}]|(?![\u200c\u200d\u{e0020}-\u{e007f}])[\p{Cc}\p{Cf}\p{Z}]/gu;
const strict = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** @param {string} character */
function symbolFor(character) {
  return (
    SYMBOLS[character] ??
    `‹U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}›`
  );
}

/** @param {number[]} bytes */
export const hexOf = (bytes) => bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");

/** Write hex in pairs: "e282" gives "E2 82". @param {string} hex */
export const spacedHex = (hex) => hex.toUpperCase().replace(/..(?!$)/g, "$& ");

/** Make the white space of running text visible. @param {string} text */
export const showText = (text) => text.replace(UNSEEN_IN_TEXT, symbolFor);

/** Write a token's bytes as text, with stray bytes in hex. @param {number[]} bytes */
export function labelOf(bytes) {
  let label = "";
  /** @type {number[]} */
  const stray = [];
  const flush = () => stray.length && (label += `‹${spacedHex(hexOf(stray.splice(0)))}›`);
  for (let offset = 0; offset < bytes.length; ) {
    const length =
      bytes[offset] < 0xc0 ? 1 : bytes[offset] < 0xe0 ? 2 : bytes[offset] < 0xf0 ? 3 : 4;
    try {
      const character = strict.decode(Uint8Array.from(bytes.slice(offset, offset + length)));
      flush();
      label += character.replace(UNSEEN, symbolFor);
      offset += length;
    } catch {
      stray.push(bytes[offset++]);
    }
  }
  flush();
  return /^\p{M}/u.test(label) ? `\u00a0${label}` : label;
}
