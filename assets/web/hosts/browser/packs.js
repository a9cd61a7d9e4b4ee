/** Fetches the packs of engine/site/packs.py, and caches them for later visits. */

/**
 * @typedef {{file: string, bytes: number}} Pack
 * @typedef {[path: string, data: Uint8Array<ArrayBuffer>][]} Files
 */

const FOLDER = new URL("../../../packs/", import.meta.url);
const LONGEST_STALL = 20_000;

/** The browser's cache would make a second request for these wait behind the first. @type {Set<string>} */
const stalled = new Set();

/** The server has no such file, which means that a new build has replaced this one. */
export class Gone extends Error {}

/** Open the cache of packs, or give null on plain http and in some private windows. */
async function openCache() {
  try {
    return await caches.open(`tokenglass packs ${FOLDER}`);
  } catch {
    return null;
  }
}

/** @param {Pack} pack */
export const isCached = async (pack) =>
  Boolean(await (await openCache())?.match(new URL(pack.file, FOLDER)));

/** Drop a damaged pack from every cache. @param {Pack} pack */
export async function forget(pack) {
  stalled.add(pack.file);
  await (await openCache())?.delete(new URL(pack.file, FOLDER));
}

/**
 * Fetch a pack, and fail if it stalls. The worker cannot use this: its timers wait for Python.
 * @param {Pack} pack @param {(bytes: number) => void} [onProgress] @param {AbortSignal} [signal]
 */
export async function fetchUnlessStalled(pack, onProgress, signal) {
  const download = new AbortController();
  signal?.addEventListener("abort", () => download.abort());
  const giveUp = () => {
    stalled.add(pack.file);
    download.abort();
  };
  let timer = setTimeout(giveUp, LONGEST_STALL);
  const restartTimer = (/** @type {number} */ bytes) => {
    clearTimeout(timer);
    timer = setTimeout(giveUp, LONGEST_STALL);
    onProgress?.(bytes);
  };
  return fetchPack(pack, restartTimer, download.signal).finally(() => clearTimeout(timer));
}

/**
 * Get a pack from the cache, or else fetch and cache it.
 * @param {Pack} pack @param {(bytes: number) => void} [onProgress] @param {AbortSignal} [signal]
 * @returns {Promise<Blob>}
 */
export async function fetchPack(pack, onProgress, signal) {
  const [address, cache] = [new URL(pack.file, FOLDER), await openCache()];
  const cached = await cache?.match(address);
  if (cached) return cached.blob();
  const response = await fetch(address, {
    signal,
    cache: stalled.has(pack.file) ? "no-store" : "default",
  });
  if (response.status === 404) throw new Gone(pack.file);
  if (!response.ok || !response.body) throw new Error(`${response.status} for ${pack.file}`);
  const reader = response.body.getReader();
  const chunks = [];
  let received = 0;
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    chunks.push(part.value);
    received += part.value.length;
    onProgress?.(received);
  }
  // A hotel's or a campus's sign-in page, say, must not be cached in the pack's place.
  if (received !== pack.bytes) throw new Error(`${pack.file} has the wrong size`);
  const blob = new Blob(chunks);
  await cache?.put(address, new Response(blob)).catch(console.warn);
  return blob;
}

/** Decompress a pack into its files. @param {Blob} pack @returns {Promise<Files>} */
export async function unpack(pack) {
  const stream = pack.stream().pipeThrough(new DecompressionStream("gzip"));
  const whole = new Uint8Array(await new Response(stream).arrayBuffer());
  let end = whole.indexOf(10) + 1;
  /** @type {[string, number][]} */
  const listing = JSON.parse(new TextDecoder().decode(whole.subarray(0, end)));
  return listing.map(([path, size]) => {
    const data = whole.subarray(end, end + size);
    end += size;
    return [path, path.endsWith(".safetensors") ? fromBytePlanes(data) : data];
  });
}

/** Undo `_byte_planes` of packs.py. @param {Uint8Array} planes */
function fromBytePlanes(planes) {
  const data = new Uint8Array(planes.length);
  let next = 0;
  for (let plane = 0; plane < 4; plane++) {
    for (let index = plane; index < data.length; index += 4) data[index] = planes[next++];
  }
  return data;
}
