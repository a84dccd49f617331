// Tells place.js what the reader does, and acts on its answers.
import { drawn } from "./device.js";
import { knownPlace, movePlace } from "./known_places.js";
import { post } from "./outbox.js";
import { markWords, passagesOf } from "./passages.js";
import { after, holdsPlace, isBegun, isBehind, opened, pointOf, restingPoint } from "./place.js";
import "./remarks.js";
import "./turning.js";

const story = document.getElementById("story");
const bar = document.querySelector(".bar");
const banner = document.getElementById("reread");
const passages = passagesOf(story);
const { work, late, ...facts } = JSON.parse(story.dataset.chapter);
const query = new URLSearchParams(location.search);
const page = { ...facts, isPeek: query.has("peek") };
const REST = 1000, STAY = 3000;

const trail = () => JSON.parse(sessionStorage.getItem("serialist.trail")) ?? [];
const keepTrail = (turns) => sessionStorage.setItem("serialist.trail", JSON.stringify(turns));
let state, seen, timer, scrollBegan, hasTurned;
// Until the reader moves, late fonts and images must not shift the page off their paragraph.
let pinned, pinnedAt;

function draw() {
  const place = knownPlace(work), isLooking = state.mode === "looking";
  story.dataset.mode = state.mode;
  for (const link of document.querySelectorAll(".turn a[rel]")) {
    link.search = isLooking && !link.pathname.endsWith(`/${place?.chapter}`) ? "?peek=1" : "";
  }
  if (!banner) return;
  banner.hidden = !isLooking;
  if (!place) return;
  const link = Object.assign(document.createElement("a"), { href: `/works/${work}/chapters/${place.resume}`, dir: "auto" });
  link.textContent = place.title || "another chapter";
  banner.querySelector("span").replaceChildren("Your place is in ", link, ".");
}

function report(isAskedFor = false) {
  const place = knownPlace(work), here = { ...facts, resume: facts.chapter, ...state.point };
  const isThere = place?.chapter === facts.chapter && JSON.stringify(pointOf(place)) === JSON.stringify(state.point);
  if (!holdsPlace(state) || isThere) return;
  if (!isAskedFor && place && place.id !== seen && isBehind(here, place)) return happen({ kind: "outrun" });
  if (isBegun(restingPoint(state)) && !state.isMove) keepTrail([]);
  seen = movePlace(work, here, isAskedFor);
}

function happen(...events) {
  state = events.reduce(after, state);
  report(events[0].kind === "chose");
  draw();
}

function rested() {
  clearTimeout(timer);
  const distance = (scrollY - (scrollBegan?.y ?? scrollY)) / innerHeight;
  const isLeap = distance > 1 && distance > (scrollBegan.until - scrollBegan.at) / 1000;
  scrollBegan = null;
  if (late && passages.isAtFoot()) post(`late/${facts.chapter}`, { url: `${location.pathname}/caught-up`, fields: [] });
  return { kind: "rested", point: passages.point(), isAtFoot: passages.isAtFoot(), isLeap };
}

function pin(show) {
  pinned = () => {
    show();
    pinnedAt = scrollY;
  };
  pinned();
}

// A chapter that fits on the screen is never scrolled, so time must tell.
function stay(since) {
  const isRead = passages.isAtFoot() && performance.now() - since > Math.min(12 * story.textContent.length, 4 * STAY);
  if (isRead && !isBegun(state.point)) return happen(rested());
  if (state.mode === "arrived") happen({ kind: "rested", point: state.point });
  if (passages.isAtFoot() && !isBegun(state.point)) timer = setTimeout(stay, STAY, since);
}

function begin() {
  const place = knownPlace(work, JSON.parse(story.dataset.place), Number(drawn));
  [state, seen, hasTurned] = [opened(page, place, trail()), place?.id, false];
  const left = trail().findIndex(({ from }) => from === facts.chapter);
  if (left >= 0 && state.isMove) keepTrail(trail().slice(0, left));
  report();
  draw();
  const hit = query.has("find") && markWords(story.parentElement, query.get("find"), query.get("after") ?? "");
  const { point } = state;
  if (!location.hash) pin(() => (hit ? hit.scrollIntoView({ block: "center" }) : passages.show(point)));
  timer = setTimeout(stay, STAY, performance.now());
}

let lastY = 0;
addEventListener("scroll", ({ timeStamp }) => {
  const room = story.offsetTop + story.offsetHeight - innerHeight;
  bar.querySelector("progress").value = room > 0 ? scrollY / room : 1;
  if (pinned && Math.abs(scrollY - pinnedAt) < 2) return void (lastY = scrollY);
  scrollBegan = { y: pinned ? pinnedAt : lastY, at: timeStamp, ...scrollBegan, until: timeStamp };
  pinned = null;
  if (Math.abs(scrollY - lastY) > 24) {
    bar.classList.toggle("away", scrollY > lastY && scrollY > 120 && scrollY < room);
    lastY = scrollY;
  }
  clearTimeout(timer);
  timer = setTimeout(() => happen(rested()), REST);
}, { passive: true });

const leave = () => scrollBegan && !hasTurned && happen(rested());
addEventListener("pagehide", leave);
document.addEventListener("visibilitychange", () => document.hidden && leave());
document.querySelector(".turn a[rel=next]")?.addEventListener("click", ({ currentTarget: link }) => {
  if (state.mode === "looking") return;
  // The way down to this link is no reading.
  const point = restingPoint(scrollBegan ? after(state, rested()) : state);
  hasTurned = true;
  keepTrail([...trail().filter(({ from }) => from !== facts.chapter), { from: facts.chapter, to: link.pathname.split("/").pop(), point }]);
});
const remarked = () => happen(...(scrollBegan ? [rested()] : []), { kind: "remarked" });
addEventListener("remarked", remarked);
document.addEventListener("click", ({ target, ctrlKey, metaKey }) => {
  if (!target.closest(".turn a[rel=prev], .colophon a")) return;
  remarked();
  hasTurned = !(ctrlKey || metaKey);
});
addEventListener("outrun", ({ detail }) => detail.id === seen && happen({ kind: "outrun" }));
addEventListener("placed", ({ detail }) => detail.id === seen && (story.dataset.saved = detail.paragraph));
banner?.addEventListener("submit", (event) => {
  event.preventDefault();
  page.isPeek = false;
  history.replaceState(null, "", location.pathname);
  const point = { ...passages.point(), finished: false };
  happen({ kind: "chose", point });
  pin(() => passages.show(point));
  story.focus({ preventScroll: true });
});

history.scrollRestoration = "manual";
new ResizeObserver(() => pinned?.()).observe(story);
addEventListener("preferencechanging", () => {
  const point = passages.point();
  if (!pinned) pin(() => passages.show(point));
});
addEventListener("pageshow", ({ persisted }) => persisted && begin());
begin();
