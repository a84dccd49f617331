// Keeps the reader's place, and turns chapters by key or swipe.
import { say } from "./app.js";
import { keepDraft } from "./drafts.js";

const story = document.getElementById("story");
const bar = document.querySelector(".bar");
const gauge = bar.querySelector("progress");
const noteForm = document.getElementById("note-form");
const BLOCKS = "p, h1, h2, h3, h4, h5, h6, li, dt, dd, pre, tr, img";
const paragraphs = [...story.querySelectorAll(BLOCKS)].filter((block) => !block.querySelector(BLOCKS));
const READING_LINE = 64;
const csrf = noteForm.elements.csrf.value;
const { reader } = document.documentElement.dataset;

// The Back button may bring a cached page, which knows only where the reader first came in.
const cameBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
let place = (cameBack && history.state?.reader === reader && history.state?.place) || Number(story.dataset.paragraph);
let saved = Number(story.dataset.paragraph);
// Opening a chapter further on moves the place at once. Looking back moves it only when the reader says so.
let keeping = story.dataset.keeping === "true";
let pending = keeping && story.dataset.current !== "true";
// Until the reader moves, late fonts and images must not shift the page off their paragraph.
let pinned = true;
let timer;

function paragraphAtTop() {
  let [low, high] = [0, paragraphs.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (paragraphs[middle].getBoundingClientRect().bottom > READING_LINE + 4) high = middle;
    else low = middle + 1;
  }
  return low;
}

let pinnedAt = 0;
function returnToPlace() {
  const paragraph = paragraphs[Math.min(place, paragraphs.length - 1)];
  if (place > 0 && paragraph) scrollBy(0, paragraph.getBoundingClientRect().top - READING_LINE);
  pinnedAt = scrollY;
}

async function save() {
  clearTimeout(timer);
  history.replaceState({ place, reader }, "");
  if (!keeping || (!pending && place === saved)) return;
  const body = new URLSearchParams({ csrf, paragraph: place, ...(reader && { reader }) });
  [saved, pending] = [place, false];
  const response = await fetch(story.dataset.place, { method: "POST", body, keepalive: true }).catch(() => null);
  if (response?.status === 204) return void (story.dataset.saved = body.get("paragraph"));
  if (response?.status === 409) {
    keeping = false;
    return say("You have read further elsewhere, so your place stays there. Reload to go on from here.");
  }
  if (!save.warned) say("Your place couldn't be saved. Serialist will keep trying.");
  save.warned = pending = true;
  timer = setTimeout(save, 5000);
}

let lastY = 0;
addEventListener("scroll", () => {
  const room = story.offsetTop + story.offsetHeight - innerHeight;
  gauge.value = room > 0 ? scrollY / room : 1;
  if (pinned && Math.abs(scrollY - pinnedAt) < 2) return void (lastY = scrollY);
  pinned = false;
  if (Math.abs(scrollY - lastY) > 24) {
    bar.classList.toggle("away", scrollY > lastY && scrollY > 120 && scrollY < room);
    lastY = scrollY;
  }
  place = paragraphAtTop();
  clearTimeout(timer);
  timer = setTimeout(save, 1000);
}, { passive: true });

history.scrollRestoration = "manual";
new ResizeObserver(() => pinned && returnToPlace()).observe(story);
addEventListener("preferencechange", () => {
  pinned = true;
  returnToPlace();
});
addEventListener("pagehide", save);
document.addEventListener("visibilitychange", () => document.hidden && save());
document.getElementById("reread")?.addEventListener("sent", () => {
  keeping = pending = true;
  save();
});
if (!location.hash) returnToPlace();
else pinned = false;
save();

const turn = (relation) => document.querySelector(`.turn a[rel=${relation}]`)?.click();
const [leftward, rightward] = story.dir === "rtl" ? ["next", "prev"] : ["prev", "next"];
const open = (id) => document.getElementById(id).showModal();
const KEYS = {
  ArrowLeft: () => turn(leftward),
  ArrowRight: () => turn(rightward),
  c: () => bar.querySelector(".back").click(),
  n: () => open("note"),
  t: () => open("type"),
};
document.addEventListener("keydown", (event) => {
  const busy = document.querySelector("dialog[open]") || event.target.closest("#notes textarea, table");
  if (busy || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey || !KEYS[event.key]) return;
  event.preventDefault();
  KEYS[event.key]();
});

let touch = null;
document.addEventListener("touchstart", ({ touches, target, timeStamp }) => {
  const { clientX: x, clientY: y } = touches[0];
  // The screen's edges belong to the browser's own back and forward gestures.
  const ours = touches.length === 1 && x > 24 && x < innerWidth - 24 && !target.closest("table, dialog");
  touch = ours && visualViewport.scale < 1.05 ? { x, y, timeStamp } : null;
}, { passive: true });
document.addEventListener("touchend", ({ changedTouches, timeStamp }) => {
  if (!touch || timeStamp - touch.timeStamp > 800 || !getSelection().isCollapsed) return;
  const [across, down] = [changedTouches[0].clientX - touch.x, changedTouches[0].clientY - touch.y];
  if (Math.abs(across) > 70 && Math.abs(across) > 2.5 * Math.abs(down)) turn(across < 0 ? rightward : leftward);
});

noteForm.addEventListener("sent", () => {
  document.getElementById("note").close();
  say("Note saved.");
});
keepDraft(noteForm);
