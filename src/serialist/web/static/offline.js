// Stores the pages that worker.js serves when the server can't be reached. The server says which, at /offline/plan.
import { say } from "./app.js";
import { PAGES, admitted, copy, drawer, forgetLibrary, hasLoginEnded, owner } from "./device.js";
import { knownPlace } from "./known_places.js";

const notes = drawer("offline");
const INDEX = "/offline/index";
const AT_ONCE = 4, FULL_PLAN_EVERY = 600_000;
const isAble = isSecureContext && "serviceWorker" in navigator;
const [, work, chapter] = location.pathname.match(/^\/works\/(\w+)(?:\/chapters\/(\w+))?$/) ?? [];
const kept = () => notes.get("kept") ?? [];

async function fetched(url) {
  const response = await fetch(url, { headers: { "X-Refresh": "copy" } });
  if ((await hasLoginEnded(response)) || response.status >= 500) throw new Error("The server has not given it.");
  return response;
}

// Returns the addresses of its pictures.
async function store(cache, path) {
  const response = await fetched(path);
  if (!response.ok) return [];
  const page = new DOMParser().parseFromString(await response.clone().text(), "text/html");
  await cache.put(path, response);
  const pictures = [...page.images].map((image) => image.getAttribute("src")).filter((src) => src?.startsWith("/works/"));
  for (const src of pictures) {
    const key = src.split("?")[0], picture = (key === src && (await cache.match(key, { ignoreVary: true }))) || (await fetched(src));
    if (picture.ok) await cache.put(key, picture);
  }
  return pictures.map((src) => src.split("?")[0]);
}

// A full plan names all that should be stored. Any other is for this page's work.
async function follow(isFull) {
  const asked = new URLSearchParams({ full: isFull, ...(work && { work }), ...(chapter && { chapter }) });
  for (const each of kept()) asked.append("kept", each);
  const plan = await (await fetched(`/offline/plan?${asked}`)).json();
  const cache = await caches.open(PAGES + owner);
  const index = (await (await cache.match(INDEX))?.json()) ?? {};
  const saveIndex = () => cache.put(INDEX, Response.json(index));
  const listed = isFull ? {} : notes.get("works") ?? {};
  for (const each of plan.works) {
    knownPlace(each.id, each.place, plan.now);
    listed[each.id] = { title: each.title, first: each.first };
  }
  notes.set("works", listed);
  const due = Object.entries(plan.pages).filter(([path, version]) => !version || index[path]?.version !== version);
  const own = Object.entries(plan.pages).filter(([path]) => path.startsWith(`/works/${work}/chapters/`));
  const lacking = () => own.filter(([path, version]) => !index[path] || (version && index[path].version !== version)).length;
  // After a tap on "Keep offline", a newer plan is on its way, and this one may neither report nor delete.
  const isCurrent = () => String(kept()) === String(asked.getAll("kept"));
  const report = () => isCurrent() && drawKeeping(own.length - lacking(), own.length);
  let count = 0;
  await Promise.all(Array.from({ length: AT_ONCE }, async () => {
    for (let next; (next = due.shift()); ) {
      index[next[0]] = { version: next[1], pictures: await store(cache, next[0]) };
      if (++count % 10 === 0) await saveIndex().then(report);
    }
  })).finally(saveIndex);
  report();
  if (!isFull || !isCurrent()) return;
  for (const path of Object.keys(index)) if (!(path in plan.pages)) delete index[path];
  const wanted = new Set([INDEX, ...Object.entries(index).flatMap(([path, { pictures }]) => [path, ...pictures])]);
  for (const request of await cache.keys()) if (!wanted.has(new URL(request.url).pathname)) await cache.delete(request);
  await saveIndex();
  if (isCurrent()) notes.set("kept", kept().filter((each) => each in listed));
}

async function refresh(isAsked = false) {
  const stamp = document.querySelector("[data-stamp]")?.dataset.stamp, last = notes.get("planned");
  const isFull = isAsked || !last || Date.now() - last.at > FULL_PLAN_EVERY || (stamp && stamp !== last.stamp);
  try {
    // The open work comes first, and doesn't wait for another tab's long job.
    if (work) await follow(false);
    if (isFull) await navigator.locks.request("serialist.offline", () => follow(true));
    if (isFull) notes.set("planned", { at: Date.now(), stamp: stamp ?? last?.stamp });
    await navigator.serviceWorker.ready;
    document.documentElement.dataset.stored = "";
  } catch (error) {
    if (error.name === "QuotaExceededError") say("This device has no room for more chapters offline.");
    drawKeeping(null);
  }
}

function drawKeeping(done, total) {
  const button = document.getElementById("keep-offline"), line = document.getElementById("kept-offline");
  if (!button) return;
  const isKept = kept().includes(work);
  Object.assign(button, { hidden: !isAble, textContent: isKept ? "Stop keeping offline" : "Keep offline" });
  const progress = done === null ? "Not all of it is on this device yet." : total ? `${done} of ${total} chapters are on this device.` : "";
  if (done !== undefined || !isKept) line.textContent = isKept ? progress : "";
}

// On a stored page: lists what can be read, and leads each work's links to the place as it is now.
function drawStored() {
  const list = document.getElementById("on-device");
  for (const [id, { title, first }] of Object.entries(notes.get("works") ?? {})) {
    const place = knownPlace(id), href = `/works/${id}/chapters/${place?.resume ?? first}`;
    for (const link of document.querySelectorAll(`a[data-continues="${id}"]`)) link.href = href;
    for (const line of place ? document.querySelectorAll(`[data-place-of="${id}"]`) : []) line.textContent = place.title;
    if (!list) continue;
    const row = document.getElementById("on-device-row").content.cloneNode(true);
    Object.assign(row.querySelector("a"), { href, textContent: title });
    row.querySelector("p").textContent = place?.title ?? "";
    list.append(row);
    list.parentElement.hidden = false;
  }
}

document.addEventListener("click", ({ target }) => {
  if (target.id !== "keep-offline") return;
  notes.set("kept", kept().includes(work) ? kept().filter((each) => each !== work) : [...kept(), work]);
  navigator.storage.persist?.();
  drawKeeping();
  refresh(true);
});
document.documentElement.classList.toggle("lacks-https", !isSecureContext);
drawKeeping();
if (document.querySelector("form[action='/login']")) forgetLibrary();
else if (copy !== undefined) drawStored();
else if (admitted !== undefined) await forgetLibrary(owner);
if (isAble && admitted !== undefined) {
  navigator.serviceWorker.register("/worker.js").catch(() => {});
  for (const type of ["pagechanged", "answering"]) addEventListener(type, () => refresh());
  if (copy === undefined) refresh();
}
