/** A chat's JSON, opened for editing and written back with nothing else changed. */

const LIST_KEYS = ["messages", "conversations", "conversation"];
const BATCH_KEYS = ["body", "params", "request"];
const ASSISTANTS = ["assistant", "gpt", "model"];

// JSON.parse would turn 1.0 into 1 and move keys such as "2" to the front, and either changes the
// tokens of a tool. So both are tagged, with non-characters, on their way through.
const STRING_OR_NUMBER =
  /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?/g;
const TAGGED = /"\ufdd0([-+.\deE]+)"|"\ufdd1(\d+":)/g;

/** Parse JSON so that `serialise` can write it back unchanged; undefined if it is not JSON. @param {string} source @returns {any} */
export function parse(source) {
  const tagged = source.replace(STRING_OR_NUMBER, (found, string, colon) => {
    if (!string) return `"\ufdd0${found}"`;
    return colon && /^"\d+"$/.test(string) ? `"\ufdd1${found.slice(1)}` : found;
  });
  try {
    return JSON.parse(tagged);
  } catch {
    return undefined;
  }
}

/** Write JSON with its numbers and keys as they were read. @param {unknown} value From `parse`. @param {number} [indent] */
export const serialise = (value, indent) =>
  JSON.stringify(value, null, indent).replace(TAGGED, (_, number, key) => number ?? `"${key}`);

/**
 * Find a chat's messages. A bare list becomes a request, so that it can be given tools.
 * @param {string} source
 * @returns {{request: any, messages: any[]} | null} Null if it is no list of messages.
 */
export function openChat(source) {
  const value = parse(source);
  const request = Array.isArray(value) ? { messages: value } : value;
  const messages = LIST_KEYS.map((key) => request?.[key]).find(Array.isArray);
  const isMessage = (/** @type {any} */ one) => typeof one?.[keysOf(one).role] === "string";
  return messages?.every(isMessage) ? { request, messages } : null;
}

/** Name a message's keys, which are OpenAI's or ShareGPT's. @param {any} message */
export const keysOf = (message) =>
  message?.from && !message.role
    ? { role: "from", content: "value" }
    : { role: "role", content: "content" };

/** @param {any} message */
const isAssistants = (message) => ASSISTANTS.includes(message?.[keysOf(message).role]);

/** Tell whether the model goes on with the last message. @param {{request: any, messages: any[]}} chat */
export function endsInPrefill({ request, messages }) {
  const last = messages.at(-1);
  const parts = Array.isArray(last?.content) ? last.content : [];
  const calls =
    last?.tool_calls?.length || parts.some((/** @type {any} */ one) => one?.type === "tool_use");
  return Boolean(
    request.continue_final_message ??
      (isAssistants(last) && !calls && request.add_generation_prompt !== true),
  );
}

/**
 * Append text to a request's prefill, and begin one if it has none.
 * @param {string} source @param {string} addition
 */
export function withLongerPrefill(source, addition) {
  const whole = openChat(source)?.request ?? parse(source);
  const request = BATCH_KEYS.map((key) => whole?.[key]).find(isObject) ?? whole;
  const key = [
    ...LIST_KEYS.filter((one) => Array.isArray(request?.[one])),
    "input",
    "contents",
  ].find((one) => request?.[one]);
  if (!key) return source;
  const isGemini = key === "contents";
  /** @param {string} role @param {string} text */
  const turn = (role, text) => (isGemini ? { role, parts: [{ text }] } : { role, content: text });
  const given = request[key];
  const messages = (request[key] =
    typeof given === "string" ? [turn("user", given)] : [given].flat());
  if (!endsInPrefill({ request, messages })) {
    messages.push(turn(isGemini ? "model" : "assistant", ""));
    delete request.continue_final_message;
  }
  delete request.add_generation_prompt;
  const last = messages.at(-1);
  const content = isGemini ? "parts" : keysOf(last).content;
  const parts = last[content];
  // A template may write something between two parts, so the last one is lengthened.
  if (!Array.isArray(parts)) last[content] = (parts ?? "") + addition;
  else if (typeof parts.at(-1)?.text === "string") parts.at(-1).text += addition;
  else parts.push(isGemini ? { text: addition } : { type: "text", text: addition });
  return serialise(whole);
}

/** @param {unknown} value */
const isObject = (value) => typeof value === "object" && value !== null;
