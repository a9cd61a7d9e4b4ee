/** The messages editor: a box for each message, one for tools, and one for the whole JSON. */

import { endsInPrefill, keysOf, openChat, parse, serialise } from "../chats/request.js";
import { button, counted, html, optionsOf } from "../../core/dom.js";
import { set } from "../../core/store.js";
import { read } from "../controls.js";
import { applyEdit, AS_TYPED } from "../text_field.js";

const ROLES = ["system", "user", "assistant", "tool"];
// A longer chat shows its last messages, and the others on request.
const FIRST_SHOWN = 30;
const MOST_ROWS = 8;
// A box's rows are estimated, since a chat may have too many boxes to measure.
const ROW_CHARACTERS = Math.min(80, Math.floor(innerWidth / 13));

/** @param {string} label @param {string} text @param {(text: string) => void} onEdit */
function textBox(label, text, onEdit, placeholder = "") {
  const box = html("textarea", { ...AS_TYPED, "aria-label": label, placeholder });
  const fit = () => {
    const lines = text.split("\n", MOST_ROWS);
    const rows = lines.reduce(
      (sum, line) => sum + Math.ceil((line.length + 1) / ROW_CHARACTERS),
      0,
    );
    box.rows = Math.min(rows, MOST_ROWS);
  };
  box.value = text;
  fit();
  box.addEventListener("input", () => {
    text = applyEdit(text, box.value);
    fit();
    onEdit(text);
  });
  return box;
}

/** @param {string} words */
const remark = (words) => html("small", {}, words);

/** Draw a box for each text of a message, and name its other parts. @param {any} message @param {string} label @param {() => void} save */
function contentBoxes(message, label, save) {
  /** @param {any} owner @param {string | number} key */
  const boxFor = (owner, key) =>
    textBox(label, serialisedUnlessText(owner[key] ?? ""), (text) => {
      owner[key] = text;
      save();
    });
  const { content } = keysOf(message);
  const parts = message[content];
  const boxes = Array.isArray(parts)
    ? parts.map((part, index) => {
        if (typeof part === "string") return boxFor(parts, index);
        return typeof part?.text === "string"
          ? boxFor(part, "text")
          : remark(`With a part of type ${part?.type}: see the JSON.`);
      })
    : [boxFor(message, content)];
  const calls = message.tool_calls?.length;
  return calls ? [...boxes, remark(`With ${counted(calls, "tool call")}: see the JSON.`)] : boxes;
}

/** @param {unknown} value @param {number} [indent] */
const serialisedUnlessText = (value, indent) =>
  typeof value === "string" ? value : serialise(value, indent);

/** @param {Py.Messages} spec @returns {import("../controls.js").Control} */
export function make(spec) {
  const list = html("div", { class: "tg-stack" });
  const ending = remark("");
  const addButton = button("Add a message", addMessage);
  const toolsButton = button("Tools", () => open(panel === "tools" ? "" : "tools"));
  const jsonButton = button("Paste or edit JSON", () => open(panel === "json" ? "" : "json"));
  const presets = spec.presets.map(([label, changes]) =>
    button(label, () => set(changes, { push: true }), { class: "tg-preset" }),
  );
  const element = html(
    "div",
    { class: "tg-messages", role: "group", "aria-label": spec.label },
    list,
    ending,
    html(
      "div",
      { class: "tg-row tg-under-box" },
      html("div", { class: "tg-row" }, addButton, toolsButton, jsonButton),
      html("div", { class: "tg-row" }, ...presets),
    ),
  );
  /** What the boxes hold. Only a change from elsewhere redraws them. @type {string | undefined} */
  let source;
  /** @type {ReturnType<typeof openChat>} */
  let chat = null;
  let panel = "";
  let showsAll = false;

  /** @param {string} json @param {{typing?: boolean, push?: boolean}} how */
  function write(json, how) {
    source = json;
    set({ [spec.name]: json }, how);
    describe();
  }

  const saveTyping = () => write(serialise(chat?.request), { typing: true });

  /** Save with a history entry, so that Back undoes it. */
  function saveAndRedraw() {
    write(serialise(chat?.request), { push: true });
    draw();
  }

  function addMessage() {
    if (!chat) return;
    const last = chat.messages.at(-1);
    const answers = ["user", "human", "tool"].includes(last?.[keysOf(last).role]);
    chat.messages.push({ role: answers ? "assistant" : "user", content: "" });
    delete chat.request.add_generation_prompt;
    panel = "";
    saveAndRedraw();
    list.lastElementChild?.querySelector("textarea")?.focus();
  }

  /** @param {string} name */
  function open(name) {
    panel = name;
    draw();
    const box = panel ? list.lastElementChild?.querySelector("textarea") : null;
    box?.focus();
    if (panel === "json") box?.select(); // so that a paste replaces it
  }

  /** @param {any} message @param {number} index @param {any[]} messages */
  function messageRow(message, index, messages) {
    const { role } = keysOf(message);
    const name = `message ${index + 1}`;
    const roles = [...new Set([...ROLES, message[role]])].map((one) => [one, one]);
    const options = optionsOf(roles, message[role]);
    const menu = html("select", { "aria-label": `Role of ${name}` }, ...options);
    menu.addEventListener("change", () => {
      message[role] = menu.value;
      saveTyping();
    });
    const remove = () => {
      messages.splice(index, 1);
      saveAndRedraw();
      addButton.focus();
    };
    return html(
      "div",
      { class: "tg-message" },
      menu,
      html(
        "div",
        { class: "tg-stack" },
        ...contentBoxes(message, `Message ${index + 1}`, saveTyping),
      ),
      button("×", remove, { "aria-label": `Remove ${name}`, disabled: messages.length === 1 }),
    );
  }

  /** @param {any} request */
  function toolsRow(request) {
    const edit = (/** @type {string} */ text) => {
      // Half-typed JSON is kept as a string, so that Python can say where it is wrong.
      request.tools = text.trim() ? (parse(text) ?? text) : undefined;
      saveTyping();
    };
    const text = request.tools ? serialisedUnlessText(request.tools, 2) : "";
    const example = '[{"type": "function", "function": {"name": "…", "description": "…"}}]';
    const box = textBox("Tools", text, edit, example);
    return html("div", { class: "tg-message" }, remark("tools"), html("div", {}, box));
  }

  function jsonRow() {
    const edit = (/** @type {string} */ text) => {
      chat = openChat(text);
      write(text, { typing: true });
    };
    const text = chat ? serialise(chat.request, 2) : (source ?? "");
    const hint = "Paste a list of messages, or a request to OpenAI, Anthropic or Gemini";
    return html("div", {}, textBox("The chat as JSON", text, edit, hint));
  }

  function draw() {
    if (!chat || panel === "json") list.replaceChildren(jsonRow());
    else {
      const { request, messages } = chat;
      const hidden = showsAll ? 0 : Math.max(messages.length - FIRST_SHOWN, 0);
      const showAll = () => {
        showsAll = true;
        draw();
      };
      list.replaceChildren(
        ...(hidden ? [button(`Show ${counted(hidden, "earlier message")}`, showAll)] : []),
        ...messages.slice(hidden).map((one, index) => messageRow(one, hidden + index, messages)),
        ...(panel === "tools" ? [toolsRow(request)] : []),
      );
    }
    describe();
  }

  /** Say what the boxes cannot show, such as a trailing space. */
  function describe() {
    const last = chat?.messages.at(-1);
    const text = last?.[keysOf(last).content];
    const spaced = typeof text === "string" && text.endsWith(" ") ? " It ends in a space." : "";
    ending.textContent = `The last message is a prefill: the model goes on with it.${spaced}`;
    ending.hidden = !chat || !endsInPrefill(chat);
    const tools = chat?.request.tools;
    toolsButton.textContent =
      Array.isArray(tools) && tools.length ? `Tools (${tools.length})` : "Tools";
    toolsButton.setAttribute("aria-pressed", String(panel === "tools"));
    jsonButton.setAttribute("aria-pressed", String(panel === "json" || !chat));
    addButton.disabled = toolsButton.disabled = !chat;
  }

  function show() {
    if (source === read(spec)) return;
    source = read(spec);
    chat = openChat(source);
    draw();
  }

  return { element, show };
}
