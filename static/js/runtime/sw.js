// Keeps one whole build for use offline. The builder puts `const BUILD = {...}` before this.
// Pages name their files by content, so a page of one build can never load a file of another.
// It answers only for pages, their typeface and pictures: they take the rest from the store themselves, and check them.
/* global BUILD */
import { download, fileStore } from "./download.js";

const SCOPE = self.registration.scope;
const ROOT = new URL(BUILD.root, SCOPE).href; // each language has a worker, and all share one store of files
const PAGE_STORES = `mazegap-pages ${SCOPE} `;
const SLOW_SECONDS = 4; // after this a stored page is better than a lecture hall's network

async function storeBuild() {
  const store = await fileStore(ROOT);
  // Whoever has an earlier build's workbench gets this one's too, or it would stop working offline.
  const withoutHash = (url) => url.replace(/\.\w+(\.\w+)$/, "$1");
  const used = new Set((await store.keys()).map(({ url }) => withoutHash(url)));
  for (const file of BUILD.files) {
    if (!file.on_demand || used.has(withoutHash(ROOT + file.url)))
      await download({ ...file, url: ROOT + file.url }, store);
  }
  const pages = await caches.open(PAGE_STORES + BUILD.id);
  for (const page of BUILD.pages) {
    const response = await fetch(SCOPE + page, { cache: "no-cache" });
    const body = await response.text();
    // Halfway through a deployment, the host may still have another build's page. Pages have no
    // hash, because some hosts rewrite their links.
    if (!response.ok || !body.includes(BUILD.id)) throw new Error(`${page} is not of this build`);
    await pages.put(
      SCOPE + page,
      new Response(body, { headers: { "Content-Type": response.headers.get("Content-Type") } }),
    );
  }
}

async function dropOtherBuilds() {
  for (const name of await caches.keys()) {
    if (name.startsWith(PAGE_STORES) && name !== PAGE_STORES + BUILD.id) await caches.delete(name);
  }
  const store = await fileStore(ROOT);
  const current = new Set(BUILD.files.map(({ url }) => ROOT + url));
  const isForeign = ({ url }) => BUILD.foreign.some((start) => url.startsWith(ROOT + start));
  for (const request of await store.keys())
    if (!current.has(request.url) && !isForeign(request)) await store.delete(request);
}

// The network comes first, so that a new build is picked up at once.
async function pageFor(request) {
  // Some hosts redirect labs.html to labs, and that is then the address a reader comes back to.
  const path = new URL(request.url).pathname
    .replace(/\/$/, "/index")
    .replace(/\/[^./]+$/, "$&.html");
  const stored = await caches.match(new URL(path, SCOPE).href, {
    cacheName: PAGE_STORES + BUILD.id,
  });
  if (!stored) return fetch(request);
  const slow = new Promise((resolve) => setTimeout(resolve, SLOW_SECONDS * 1000));
  const fresh = await Promise.race([fetch(request, { cache: "no-cache" }).catch(() => null), slow]);
  return fresh && fresh.status < 500 ? fresh : stored;
}

// A browser tells every kind of picture by its bytes, but for SVG.
async function fileFor(request) {
  const stored = await caches.match(request);
  const headers = request.url.endsWith(".svg") ? { "Content-Type": "image/svg+xml" } : {};
  return stored ? new Response(stored.body, { headers }) : fetch(request);
}

self.addEventListener("install", (event) =>
  event.waitUntil(storeBuild().then(() => self.skipWaiting())),
);
self.addEventListener("activate", (event) =>
  event.waitUntil(dropOtherBuilds().then(() => self.clients.claim())),
);
self.addEventListener("fetch", (event) => {
  const { mode, destination, url } = event.request;
  if (mode === "navigate") event.respondWith(pageFor(event.request));
  else if (["font", "image"].includes(destination) && url.startsWith(ROOT))
    event.respondWith(fileFor(event.request));
});
