// The service worker. It asks the server first, and falls back on what offline.js has stored.
// The server puts ASSETS, the addresses of this release's own files, above this line.
const SHELL = `serialist.shell.${ASSETS[0]}`;
const PATIENCE = 6000;
const stored = (path) => caches.match(path, { ignoreVary: true });

addEventListener("install", (event) => {
  skipWaiting();
  event.waitUntil(caches.open(SHELL).then((cache) => cache.addAll([...ASSETS, new Request("/offline", { credentials: "omit" })])));
});
addEventListener("activate", (event) => event.waitUntil((async () => {
  await clients.claim();
  for (const name of await caches.keys()) if (name.startsWith("serialist.shell.") && name !== SHELL) await caches.delete(name);
})()));

// A proxy answers 502 to 504 for a server that is down. A poor connection may never answer.
async function askFirst(request, path, lastResort) {
  const asking = fetch(request).catch(() => null);
  const early = await Promise.race([asking, new Promise((done) => setTimeout(done, PATIENCE))]);
  if (early && ![502, 503, 504].includes(early.status)) return early;
  const kept = await stored(path), late = kept ? null : await asking;
  return kept ?? (late && late.status !== 502 && late.status !== 504 ? late : await stored(lastResort)) ?? Response.error();
}

// A page that was stored before an upgrade names the earlier release's files.
async function asset(request, path) {
  const current = ASSETS.find((each) => each.endsWith(path.replace(/^\/static\/\w+/, "")));
  return (await stored(path)) ?? (await fetch(request).then((answer) => answer.ok && answer, () => null) || await stored(current ?? path)) ?? Response.error();
}

addEventListener("fetch", (event) => {
  const { request } = event, path = new URL(request.url).pathname;
  if (request.method !== "GET") return;
  if (path.startsWith("/static/")) event.respondWith(asset(request, path));
  else if (request.mode === "navigate" && !/\/book\.\w+$/.test(path)) event.respondWith(askFirst(request, path, "/offline"));
  else if (request.destination === "image") event.respondWith(askFirst(request, path, path));
});
