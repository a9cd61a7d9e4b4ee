/** Gives the host a visitor's files. It may drop its copy, so the browser's store keeps one. */

import { host } from "./host.js";
import { untilReady, whileBusy } from "./status.js";
import { set } from "./store.js";
import { fileOf, idOf, keepUpload, newFileId } from "./stored_files.js";

/** Upload and store a file, and return the value that stands for it in the view. @param {File} chosen */
export async function addFile(chosen) {
  const id = newFileId();
  // A copy, since a browser refuses to read a file that has changed on the disk.
  const file = new File([await chosen.arrayBuffer()], chosen.name);
  await host.upload(id, file);
  await keepUpload(id, file);
  return `${id}/${file.name}`;
}

/** Delete an upload, here and on the host. @param {string} entry */
export function removeFile(entry) {
  keepUpload(entry, null);
  host.forget(idOf(entry));
}

/**
 * Give Python a file for one run of the page, and then delete it.
 * @param {string} parameter @param {File} file @param {import("./view.js").Changes} changes For that run.
 */
export async function passFile(parameter, file, changes) {
  let entry = "";
  await whileBusy(async () => {
    entry = await addFile(file);
    set({ [parameter]: entry, ...changes });
  });
  await untilReady();
  set({ [parameter]: null }, { browserOnly: true });
  removeFile(entry);
}

/** Upload again the files that the host has dropped. @param {string[]} ids */
export async function sendAgain(ids) {
  for (const id of ids) {
    const file = fileOf(id);
    if (!file) throw new Error("An uploaded file is gone. Please choose it again.");
    await host.upload(id, file);
  }
}
