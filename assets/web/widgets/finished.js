/** Invisible, and last on every page: says which view the page now shows. */

import { arrived, finish } from "../state/store.js";
import { setUploads } from "./share.js";

/** @returns {import("../main.js").Update} */
export function create() {
  return async (props) => {
    await arrived();
    setUploads(props.uploads);
    finish(props);
  };
}
