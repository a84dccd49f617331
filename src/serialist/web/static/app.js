// What every page shares: parts that keep themselves current, and forms that don't leave the page.
// Each form also works as plain HTML.
import { copy, hasLoginEnded, newId } from "./device.js";

export function say(message) {
  const toast = document.getElementById("toast");
  toast.textContent = message;
  clearTimeout(say.timer);
  say.timer = setTimeout(() => (toast.textContent = ""), 8000);
}

const OFFLINE = "Serialist isn't answering. Is it still running? What you typed is still here.";

const parse = (html) => new DOMParser().parseFromString(html, "text/html");
const drawn = new WeakMap();
const markupOf = (element) => element.outerHTML.replace(/ name="once" value="\w+"/g, "");

// Says on the page whether the server answers. While it doesn't, it is asked again.
function noteAnswer(isAnswering) {
  const notice = document.getElementById("unanswered");
  if (isAnswering && !notice.hidden) dispatchEvent(new Event("answering"));
  notice.hidden = isAnswering;
  clearTimeout(noteAnswer.timer);
  if (!isAnswering) noteAnswer.timer = setTimeout(() => load("/offline/contact").catch(() => {}), 3000);
}

async function load(url) {
  const response = await fetch(url, { headers: { "X-Refresh": "1" }, signal: AbortSignal.timeout(15_000) }).catch(() => null);
  noteAnswer(response !== null && response.status < 502);
  if (!response?.ok || (await hasLoginEnded(response))) throw new Error("The server has not given it.");
  return parse(await response.text());
}

// Draws these parts again from the page's own address. Resolves to whether it could.
export const redraw = (ids) => load(location.href).then((page) => swap(page, ids) ?? true, () => false);

// Replaces the elements with these ids by their namesakes in `page`, and keeps the keyboard's place and what is ticked.
function swap(page, ids) {
  for (const id of ids) {
    const [old, fresh] = [document.getElementById(id), page.getElementById(id)];
    if (!old || !fresh || drawn.get(old) === markupOf(fresh)) continue;
    const focused = old.contains(document.activeElement) ? document.activeElement : null;
    drawn.set(fresh, markupOf(fresh));
    const top = old.querySelector(".long")?.scrollTop;
    old.replaceWith(fresh);
    for (const box of old.querySelectorAll("[id][data-stays]:checked")) Object.assign(document.getElementById(box.id) ?? {}, { checked: true });
    localise(fresh);
    showPlace(fresh, top);
    if (!focused) continue;
    const heir = document.getElementById(focused.id);
    if (heir && !heir.disabled) heir.focus({ preventScroll: true });
    else Object.assign(fresh, { tabIndex: -1 }).focus({ preventScroll: true });
  }
}

// A long list of chapters scrolls by itself, and opens at the reader's place.
function showPlace(root, top) {
  const [list, row] = [root.querySelector(".long"), root.querySelector(".long [data-here]")];
  if (list) list.scrollTop = top ?? (row ? row.offsetTop - 2 * row.offsetHeight : 0);
}

function localise(root) {
  for (const time of root.querySelectorAll("time[datetime]")) {
    const moment = new Date(time.dateTime);
    time.title = moment.toLocaleString();
    const isToday = moment.toDateString() === new Date().toDateString();
    if ("clock" in time.dataset) time.textContent = isToday ? moment.toLocaleTimeString() : time.title;
  }
}

// Posts a form and redraws the parts that its data-swap names. Resolves to whether the server took it.
async function send(form, action, body) {
  try {
    const response = await fetch(action, { method: "POST", body });
    const page = parse(await response.text());
    const hasEnded = await hasLoginEnded(response);
    if (hasEnded || !response.ok) {
      say(hasEnded ? "You were logged out. Log in again in another tab, then retry." : page.getElementById("error")?.textContent ?? OFFLINE);
      return false;
    }
    const flash = page.getElementById("flash");
    if (flash) say(flash.textContent);
    swap(page, form.dataset.swap.split(" "));
    return true;
  } catch {
    say(OFFLINE);
    return false;
  }
}

let sending = Promise.resolve();
document.addEventListener("submit", async (event) => {
  const form = event.target;
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) return event.preventDefault();
  if (event.defaultPrevented || !form.dataset.swap || event.submitter?.hasAttribute("data-navigate")) return;
  event.preventDefault();
  // A second press is a slip, except in a form whose presses add up.
  if (form.ariaBusy && !("addsUp" in form.dataset)) return;
  const action = event.submitter?.getAttribute("formaction") ?? form.getAttribute("action");
  const body = new URLSearchParams(new FormData(form, event.submitter));
  if ("addsUp" in form.dataset) body.delete("once");
  form.ariaBusy = "true";
  const taken = await (sending = sending.then(() => send(form, action, body)));
  form.ariaBusy = null;
  if (!taken) return;
  if (form.elements.once) form.elements.once.value = newId();
  form.dispatchEvent(new Event("sent"));
  watch();
});

// An element with data-live is fetched again after data-wait milliseconds. When its data-stage changes,
// the parts that data-also names are redrawn from the page's own address.
function watch() {
  clearTimeout(watch.timer);
  const staged = document.querySelector("[data-stage]");
  if (staged && staged.dataset.stage !== (watch.stage ??= staged.dataset.stage)) {
    watch.stage = staged.dataset.stage;
    redraw(staged.dataset.also.split(" ")).then((isDone) => (isDone ? dispatchEvent(new Event("pagechanged")) : (watch.stage = "")));
  }
  const live = document.querySelector("[data-live]");
  if (live && !document.hidden) watch.timer = setTimeout(() => refresh(live), Number(live.dataset.wait));
}

async function refresh(live) {
  try {
    const page = await load(live.dataset.live);
    if (live.isConnected) swap(page, [live.id]);
  } catch {
    await new Promise((done) => setTimeout(done, 2000));
  }
  watch();
}

document.addEventListener("visibilitychange", watch);
// Coming back from a chapter, the counts and places on a kept page are out of date.
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted && performance.getEntriesByType("navigation")[0]?.type !== "back_forward") return;
  watch.stage = "out of date";
  watch();
});
document.addEventListener("click", (event) => {
  const { target } = event, form = target.closest("button")?.form;
  // The second tap of two may land on a page that the first has already redrawn.
  if (event.detail > 1 && form && !("addsUp" in form.dataset || "repeats" in form.dataset)) event.preventDefault();
  const boxes = [...(target.dataset.ticks ? document.querySelectorAll(target.dataset.ticks) : [])];
  const areAllTicked = boxes.every((box) => box.checked);
  for (const box of boxes) box.checked = !areAllTicked;
  const opener = target.closest("[data-opens]");
  if (opener) document.getElementById(opener.dataset.opens).showModal();
  // A click on the backdrop reaches the dialog itself, and never its content.
  if (target instanceof HTMLDialogElement && !target.matches(":has(:hover)")) target.close();
});
// A page that answers a form takes the form's own address, so that a reload sends nothing.
if (document.documentElement.dataset.address) history.replaceState(null, "", document.documentElement.dataset.address);
if (!document.getElementById("story")) sessionStorage.removeItem("serialist.trail");
localise(document);
showPlace(document);
watch();
if (copy === undefined) document.querySelector("form[data-on-opening]")?.requestSubmit();
else noteAnswer(false);
