/**
 * llama.cpp, from wllama's WebAssembly build, inside Python's own worker.
 *
 * wllama's own interface is asynchronous, and Python cannot wait for it in the middle of a page. So
 * this calls the compiled functions directly, in the message format of the pinned version: each
 * field is a number for its type, and then its value. See src/glue/messages.ts in that package.
 */

const NULL = 0;
const BOOLEAN = 1;
const INTEGER = 2;
const INTEGERS = 7;
const STRINGS = 9;
const FORMAT_VERSION = 1;
// "GLUE", the version and the message's name.
const HEADER_WORDS = 4;
const PATH = "weights.gguf";
// The smallest that llama.cpp takes. One thread gains nothing from more, and they cost memory.
const BATCH_TOKENS = 64;

/** @typedef {null | boolean | number | number[] | {strings: string[]}} Field */

/** Give the 32-bit words of a text whose length is a multiple of four. @param {string} text */
const wordsOf = (text) => [...new Int32Array(new TextEncoder().encode(text).buffer)];

/** @param {Field} field @returns {number[]} */
function encoded(field) {
  if (field === null) return [NULL];
  if (typeof field === "boolean") return [BOOLEAN, Number(field)];
  if (typeof field === "number") return [INTEGER, field];
  if (Array.isArray(field)) return [INTEGERS, field.length, ...field];
  const strings = field.strings.flatMap((text) => [text.length, ...wordsOf(text)]);
  return [STRINGS, field.strings.length, ...strings];
}

export class Llama {
  #module;
  #weightsAt;
  /** The ids whose keys and values llama.cpp holds. @type {number[]} */
  #ids = [];

  /** @param {any} module @param {number} weightsAt */
  constructor(module, weightsAt) {
    this.#module = module;
    this.#weightsAt = weightsAt;
  }

  /**
   * Start a model. A RangeError says that there is not enough memory.
   * @param {Record<string, Uint8Array<ArrayBuffer>>} runtime The files of the runtime's pack.
   * @param {AsyncIterable<Uint8Array>} weights The GGUF file, a piece at a time.
   * @param {{size: number, context: number}} model
   */
  static async start(runtime, weights, { size, context }) {
    const module = await instantiate(runtime);
    const weightsAt = module.mmapAlloc(size);
    if (!weightsAt) throw new RangeError("There is no room for the weights.");
    let end = weightsAt;
    for await (const piece of weights) {
      module.HEAPU8.set(piece, end);
      end += piece.length;
    }
    // A file whose bytes lie in the module's own memory is mapped, where another would be copied.
    module.FS.writeFile(PATH, "");
    Object.defineProperties(module.FS.lookupPath(PATH).node, {
      contents: { get: () => module.HEAPU8.subarray(weightsAt, weightsAt + size) },
      usedBytes: { value: size },
    });
    const llama = new Llama(module, weightsAt);
    llama.#load(context);
    return llama;
  }

  /**
   * Read up to `most` more of these ids, and give how many are left to read.
   * @param {string} idsJson @param {number} most
   */
  advance(idsJson, most) {
    /** @type {number[]} */
    const ids = JSON.parse(idsJson);
    // The last id is always read, since only that gives the scores.
    let shared = 0;
    while (shared < ids.length - 1 && ids[shared] === this.#ids[shared]) shared++;
    if (!shared) this.#call("kv_clear", "kvcc_req", []);
    else if (shared < this.#ids.length) this.#call("kv_remove", "kvcr_req", [shared, -1]);
    this.#ids = ids.slice(0, shared + most);
    const left = ids.length - this.#ids.length;
    const [, success] = this.#call("decode", "deco_req", [this.#ids.slice(shared), left > 0]);
    if (success) return left;
    this.#ids = [];
    throw new Error("llama.cpp could not read the tokens.");
  }

  /** Give the probability of each id, once `advance` has nothing left to read. */
  probabilities() {
    // The reply is a success, then the ids from the likeliest down, then their probabilities.
    const reply = this.#call("get_logits", "glog_req", [-1]);
    const count = reply[3];
    const ids = reply.subarray(4, 4 + count);
    const values = new Float32Array(reply.buffer, reply.byteOffset + (6 + count) * 4, count);
    const byId = new Float32Array(count);
    for (let place = 0; place < count; place++) byId[ids[place]] = values[place];
    return byId;
  }

  /** Give bytes of the GGUF file. @param {number} start @param {number} length */
  read(start, length) {
    return this.#module.HEAPU8.subarray(this.#weightsAt + start, this.#weightsAt + start + length);
  }

  /** @param {number} context */
  #load(context) {
    this.#module.ccall("wllama_start", "string");
    const settings = {
      model_paths: { strings: [PATH] },
      n_ctx_auto: false,
      use_mmap: true,
      use_mlock: false,
      n_gpu_layers: 0,
      seed: 0,
      n_ctx: context,
      n_threads: 1,
      embeddings: false,
      offload_kqv: null,
      n_batch: BATCH_TOKENS,
      n_seq_max: 1,
    };
    // Pooling, the scaling of positions and the types of the cache are as the file says.
    const defaults = Array(11).fill(null);
    // Flash attention would sum in 16 bits.
    const attention = { flash_attn: false, swa_full: true };
    const fields = [...Object.values(settings), ...defaults, ...Object.values(attention)];
    this.#call("load", "load_req", fields);
  }

  /**
   * Give the words of the reply's fields, which last until the next call.
   * @param {string} action @param {string} message @param {Field[]} fields
   */
  #call(action, message, fields) {
    const module = this.#module;
    const words = [...wordsOf("GLUE"), FORMAT_VERSION, ...wordsOf(message)];
    words.push(...fields.flatMap(encoded));
    const request = module._wllama_malloc(words.length * 4, 0) >>> 0;
    module.HEAP32.set(words, request / 4);
    const reply = module.ccall("wllama_action", "number", ["string", "number"], [action, request]);
    // The file was checked when the site was built, so what is left to fail is an allocation.
    if (!reply) throw new RangeError(`llama.cpp could not ${action}.`);
    // The reply's length, in bytes, is written over the start of the request.
    const [start, length] = [reply >>> 2, module.HEAPU32[request / 4] >>> 2];
    return /** @type {Int32Array} */ (module.HEAP32).subarray(start + HEADER_WORDS, start + length);
  }
}

/** @param {Record<string, Uint8Array<ArrayBuffer>>} runtime @returns {Promise<any>} */
async function instantiate(runtime) {
  const script = URL.createObjectURL(new Blob([runtime["wllama.js"]], { type: "text/javascript" }));
  const { default: run } = await import(script).finally(() => URL.revokeObjectURL(script));
  return new Promise((resolve, reject) => {
    const module = {
      noInitialRun: true,
      printErr: (/** @type {string} */ line) => line.startsWith("@@ERROR") && console.warn(line),
      /** @param {WebAssembly.Imports} imports @param {(instance: WebAssembly.Instance) => void} done */
      instantiateWasm(imports, done) {
        const instantiating = WebAssembly.instantiate(runtime["wllama.wasm"], imports);
        instantiating.then(({ instance }) => done(instance)).catch(reject);
      },
      onRuntimeInitialized: () => resolve(module),
    };
    run(module);
  });
}
