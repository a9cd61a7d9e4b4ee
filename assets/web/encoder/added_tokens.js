/** Finds the tokens, such as "<|endoftext|>", that are taken from the text before it is split. */

/** @typedef {{id: number, text: string, special: boolean, normalised: boolean}} AddedToken */

export class AddedTokens {
  /** @param {AddedToken[]} tokens */
  constructor(tokens) {
    this.byText = new Map(tokens.map((token) => [token.text, token]));
    this.allSpecial = tokens.every((token) => token.special);
    const longestFirst = [...this.byText.keys()].sort((a, b) => b.length - a.length);
    const escaped = longestFirst.map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
    this.anywhere = new RegExp(escaped.join("|") || "(?!)", "g");
    this.atStart = new RegExp(`^(?:${this.anywhere.source})`);
  }

  /** Cut a text into the ids of the tokens that it holds, and the text between them. @param {string} text @param {boolean} special */
  split(text, special) {
    if (this.allSpecial && !special) return [text];
    return setApart(text, this.anywhere, (match) => this.#read(match, special)?.id);
  }

  /** List the special tokens that the text spells. @param {string} text */
  specialIn(text) {
    return (text.match(this.anywhere) ?? []).filter((one) => this.byText.get(one)?.special);
  }

  /** @param {string} text @param {boolean} special */
  starts(text, special) {
    return Boolean(this.#read(this.atStart.exec(text)?.[0] ?? "", special));
  }

  /** @param {string} match @param {boolean} special */
  #read(match, special) {
    const token = this.byText.get(match);
    return token && (special || !token.special) ? token : null;
  }
}

/**
 * Cut a text into what a pattern's matches stand for, and the text between them.
 * @template T @param {string} text @param {RegExp} pattern
 * @param {(match: string) => T | undefined} read Undefined leaves a match in the text.
 */
export function setApart(text, pattern, read) {
  const stretches = [];
  let end = 0;
  for (const { 0: match, index = 0 } of text.matchAll(pattern)) {
    const value = read(match);
    if (value === undefined) continue;
    stretches.push(text.slice(end, index), value);
    end = index + match.length;
  }
  return [...stretches, text.slice(end)];
}
