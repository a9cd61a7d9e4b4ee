/** Invisible, and first on every page: carries the view to Python. */

import { arrive } from "../state/store.js";

/** @returns {import("../main.js").Update} */
export function create() {
  return arrive;
}
