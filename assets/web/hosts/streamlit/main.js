/** The browser's half of pages/hosts/streamlit/host.py. Each of its components enters here. */

import { drawPage, pageRoot, parsePage } from "../../core/draw.js";
import { connect } from "../../core/host.js";
import { acknowledge, appRoot, arrived, isPlainLink, rerun } from "../../core/store.js";
import { setTheme } from "../../core/theme.js";
import { showProgress } from "../../widgets/progress.js";
import { insistOnPageChanges } from "./page_changes.js";
import { copyAddressOut, followOuterAddress } from "./outer_address.js";

document.documentElement.dataset.host = "streamlit";
followOuterAddress();
insistOnPageChanges();

/** Unpacking takes time, in which the next message must not overtake. */
let receiving = Promise.resolve();
let hasSentView = false;

/**
 * @param {object} component
 * @param {[string, any] | Uint8Array<ArrayBuffer>} component.data
 * @param {HTMLElement} component.parentElement
 * @param {(name: string, value: object) => void} component.setStateValue
 */
export function receive({ data, parentElement, setStateValue }) {
  followTheme();
  if (Array.isArray(data) && data[0] === "root") {
    if (pageRoot.parentElement !== parentElement) parentElement.append(pageRoot);
    const send = (/** @type {object} */ view) => {
      hasSentView = true;
      setStateValue("view", view);
    };
    connect({ send, upload, forget, gif, addressChanged: copyAddressOut });
    acknowledge(data[1]);
    return;
  }
  const read = async () => {
    const [kind, message] = Array.isArray(data) ? data : ["page", await inflate(data)];
    if (kind === "page") draw(parsePage(message));
    else showProgress(.../** @type {[number, string]} */ (JSON.parse(message)));
  };
  receiving = receiving.then(read, read);
}

/**
 * Draw a page, or only its title if Python has not yet been sent the view that follows the #.
 * @param {import("../../core/draw.js").Page} page
 */
function draw(page) {
  const isOtherView = page.revision === 0 && !isPlainLink();
  drawPage(page, { titleOnly: isOtherView });
  if (isOtherView) arrived().then(() => hasSentView || rerun());
}

/** @param {Uint8Array<ArrayBuffer>} packed */
function inflate(packed) {
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).text();
}

function followTheme() {
  const app = document.querySelector(".stApp") ?? document.body;
  setTheme(getComputedStyle(app).colorScheme === "dark" ? "dark" : "light");
}

const addressOf = (/** @type {string} */ id) => new URL(`tokenglass-uploads/${id}`, appRoot);

/** @param {URL} address @param {Blob | string} body @param {string} name What the body is. */
async function put(address, body, name) {
  const reply = await fetch(address, { method: "PUT", body }).catch(() => {
    throw new Error(`${name} did not reach the server. Check the connection, and try again.`);
  });
  if (reply.ok) return reply;
  const isOurs = reply.headers.get("content-type")?.startsWith("text/plain");
  throw new Error(
    isOurs ? await reply.text() : `The server refused ${name} (status ${reply.status}).`,
  );
}

/** @param {string} id @param {File} file */
async function upload(id, file) {
  await put(addressOf(id), file, file.name);
}

/** @param {string[]} frames */
async function gif(frames) {
  return (await put(new URL("tokenglass-gif", appRoot), frames.join("\n"), "the animation")).blob();
}

/** @param {string} id */
function forget(id) {
  fetch(addressOf(id), { method: "DELETE" }).catch(() => {}); // it expires in any case
}

// On a phone the menu covers the page, and Streamlit leaves it open.
function closeMenuOnPhone() {
  const open = '[data-testid="stSidebar"][data-collapsed="false"]';
  const button = document.querySelector(`${open} [data-testid="stSidebarCollapseButton"] button`);
  if (button instanceof HTMLElement && matchMedia("(max-width: 768px)").matches) button.click();
}

addEventListener("click", ({ target }) => {
  if (target instanceof Element && target.closest('[data-testid="stSidebarNavLink"]'))
    closeMenuOnPhone();
});

// Streamlit changes its theme by changing this element's class.
const app = document.querySelector(".stApp");
if (app) new MutationObserver(followTheme).observe(app, { attributeFilter: ["class"] });
