/** Last on every page, and seen only if an upload is lost: says which view the page now shows. */

import { problemLine } from "../core/dom.js";
import { sendAgain } from "../core/files.js";
import { finish, rerun } from "../core/store.js";
import { setCaveats } from "./share.js";

/** @param {HTMLElement} root @returns {Py.Update<"finished">} */
export function create(root) {
  return async (props) => {
    setCaveats(props);
    finish(props);
    root.replaceChildren();
    if (!props.missing_files.length) return;
    await sendAgain(props.missing_files).then(
      () => rerun(),
      (error) => root.append(problemLine(error.message)),
    );
  };
}
