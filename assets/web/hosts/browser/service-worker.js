/**
 * Caches the site for use offline. It is served from the site's root, after a line that defines
 * BUILD. Packs are cached by packs.js, and only served and cleared away here.
 */

/** @type {any} */
const worker = self;
/** @type {{assets: string, pages: string[], files: string[], packs: string[]}} */
const build = worker.BUILD;

const ROOT = worker.registration.scope;
const ASSETS = `${ROOT}${build.assets}`;
const PACKS = `${ROOT}tokenglass/packs/`;
const CACHE_PREFIX = `tokenglass files ${ROOT}tokenglass/`;
const CACHE = `tokenglass files ${ASSETS}`;
// How long a slow network may keep a visitor from the copy that is here.
const PATIENCE = 2500;

const pageAddress = (/** @type {string} */ path) => `${ROOT}${path && `${path}/`}`;

async function cacheAll() {
  const cache = await caches.open(CACHE);
  await cache.addAll(build.files.map((name) => ASSETS + name));
  await cache.addAll(
    build.pages.map((path) => new Request(pageAddress(path), { cache: "no-cache" })),
  );
}

async function clearOlderBuilds() {
  for (const name of await caches.keys()) {
    if (name.startsWith(CACHE_PREFIX) && name !== CACHE) await caches.delete(name);
  }
  const packs = await caches.open(`tokenglass packs ${PACKS}`);
  for (const request of await packs.keys()) {
    if (!build.packs.includes(request.url.slice(PACKS.length))) await packs.delete(request);
  }
  await worker.clients.claim();
}

/** Serve a page, fresh if the server answers. The query, with its text, is never sent. @param {string} path */
async function page(path) {
  const copy = await caches.match(pageAddress(path), { cacheName: CACHE });
  const signal = copy && AbortSignal.timeout(PATIENCE);
  try {
    const fresh = await fetch(pageAddress(path), { cache: "no-cache", signal });
    // The browser refuses a redirected reply for a page, but takes its content.
    if (fresh.ok || !copy) return new Response(await fresh.blob(), fresh);
  } catch {
    // Offline.
  }
  return copy ? new Response(copy.body, copy) : Response.error();
}

/** Serve a file from the cache if it is there. Its address holds its checksum. @param {Request} request */
const asset = async (request) =>
  (await caches.match(request, { ignoreVary: true })) ?? fetch(request);

worker.addEventListener("install", (/** @type {any} */ event) =>
  event.waitUntil(cacheAll().then(() => worker.skipWaiting())),
);
worker.addEventListener("activate", (/** @type {any} */ event) =>
  event.waitUntil(clearOlderBuilds()),
);
worker.addEventListener("fetch", (/** @type {any} */ event) => {
  const { origin, pathname } = new URL(event.request.url);
  const path = (origin + pathname).slice(ROOT.length).replace(/\/?(index\.html)?$/, "");
  if (event.request.mode === "navigate" && build.pages.includes(path))
    event.respondWith(page(path));
  else if (event.request.url.startsWith(`${ROOT}tokenglass/`))
    event.respondWith(asset(event.request));
});
