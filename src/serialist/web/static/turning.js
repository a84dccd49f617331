// Turns chapters by key or swipe.
const story = document.getElementById("story");
const turn = (relation) => document.querySelector(`.turn a[rel=${relation}]`)?.click();
const [leftward, rightward] = story.dir === "rtl" ? ["next", "prev"] : ["prev", "next"];
const open = (id) => document.getElementById(id).showModal();
const KEYS = {
  ArrowLeft: () => turn(leftward),
  ArrowRight: () => turn(rightward),
  c: () => document.querySelector(".bar .back").click(),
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
