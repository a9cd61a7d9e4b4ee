/** Building DOM. Strings only ever become text nodes, so users' text is never parsed as markup. */

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * Make an element.
 * @example html("p", { class: "tg-note" }, "Hello")
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, any>} [attributes] An `onclick`-like key adds a listener.
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * Make an SVG element, as `html` does.
 * @param {string} tag
 * @param {Record<string, any>} [attributes]
 * @param {...Child} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * Give an element attributes, listeners and children, as `html` does.
 * @template {Element} E
 * @param {E} element
 * @param {Record<string, any>} attributes
 * @param {Child[]} [children]
 */
export function fill(element, attributes, children = []) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  for (const child of children) if (child) element.append(child);
  return element;
}

/** @param {Child | Child[]} label @param {(event: Event) => unknown} onclick @param {Record<string, any>} [more] */
export function button(label, onclick, more = {}) {
  return html(
    "button",
    { type: "button", class: "tg-button", onclick, ...more },
    ...[label].flat(),
  );
}

/** Make the click listener of a link that opens in place, unless it is meant for another tab. @param {() => unknown} open */
export const inPlace = (open) => (/** @type {MouseEvent} */ event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  open();
};

/** Make the options of a menu from pairs of a value and a label. @param {string[][]} pairs @param {string} [chosen] */
export const optionsOf = (pairs, chosen) =>
  pairs.map(([value, label]) => html("option", { value, selected: value === chosen }, label));

/** Make a line that says what has gone wrong. With no words it is hidden. */
export const problemLine = (words = "") =>
  html("p", { class: "tg-problem", role: "alert", hidden: !words }, words);

/** Write words in a line, or hide it if there are none. @param {HTMLElement} line @param {string} words */
export function say(line, words) {
  line.textContent = words;
  line.hidden = !words;
}

/** Put a parent's children in this order. Those in place stay, since moving one takes its focus. @param {Element} parent @param {Element[]} children */
export function putInOrder(parent, children) {
  children.forEach((child, place) => {
    if (parent.children[place] !== child)
      parent.insertBefore(child, parent.children[place] ?? null);
  });
}

export const sum = (/** @type {number[]} */ numbers) => numbers.reduce((a, b) => a + b, 0);

/** Write a count with its noun, such as "1,200 tokens". @param {number} count @param {string} [noun] */
export function counted(count, noun) {
  const number = count.toLocaleString("en-GB");
  return noun ? `${number} ${noun}${count === 1 ? "" : "s"}` : number;
}

/**
 * Count the items that two sequences share at their start and, of the rest, at their end.
 * @param {ArrayLike<unknown>} before @param {ArrayLike<unknown>} after
 */
export function sharedEnds(before, after) {
  const most = Math.min(before.length, after.length);
  let head = 0;
  while (head < most && before[head] === after[head]) head++;
  let tail = 0;
  while (
    tail < most - head &&
    before[before.length - 1 - tail] === after[after.length - 1 - tail]
  ) {
    tail++;
  }
  return { head, tail };
}

/**
 * Make a parent's children match `after`, touching only the stretch whose keys changed.
 * @param {Element} parent @param {string[]} before @param {string[]} after
 * @param {(index: number) => Element} make
 */
export function patchChildren(parent, before, after, make) {
  const { head, tail } = sharedEnds(before, after);
  const next = parent.children[before.length - tail] ?? null;
  for (const child of [...parent.children].slice(head, before.length - tail)) child.remove();
  const added = document.createDocumentFragment();
  for (let index = head; index < after.length - tail; index++) added.append(make(index));
  parent.insertBefore(added, next);
}

/** Write a drawing as an SVG file. @param {Element} drawing */
export const svgFile = (drawing) =>
  new Blob([new XMLSerializer().serializeToString(drawing)], { type: "image/svg+xml" });

/** Offer a file as a download. @param {string} name @param {Blob} content */
export function saveFile(name, content) {
  const href = URL.createObjectURL(content);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
