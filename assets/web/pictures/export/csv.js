/** Writes CSV that Excel opens as it was meant. */

import { plainWords } from "../parts/chips.js";

// Excel would read these as a formula, a number, a date, an error or a truth value.
const NOT_READ_AS_TEXT =
  /^\s*([=+\-@'#＝＋－＠]|[$£€(]?\.?\d[\d\s.,:/%)e+-]*([ap]m?)?$|(true|false)$|\d*[\s/-]*(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*([\s/-]*\d+$|(?<=\d.*)$))|^[\t\r\n]/i;

/** @param {Py.Inline | boolean} value */
function cell(value) {
  if (typeof value === "number") return String(value);
  const text = typeof value === "boolean" ? String(value) : plainWords(value);
  return `"${(NOT_READ_AS_TEXT.test(text.slice(0, 64)) ? `'${text}` : text).replaceAll('"', '""')}"`;
}

/** Write a table as CSV. The byte order mark tells Excel that the file is UTF-8. @param {Py.DataTable} table */
export function toCsv({ columns, rows }) {
  return `\ufeff${[columns, ...rows].map((row) => `${row.map(cell).join(",")}\r\n`).join("")}`;
}
