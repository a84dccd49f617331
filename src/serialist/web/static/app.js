// What every page shares: parts that keep themselves current, and forms that don't leave the page.
// Each form also works as plain HTML.

export function say(message) {
  // An open dialog covers the page, and has its own place for bad news.
  const inDialog = document.querySelector("dialog[open] [data-says]");
  if (inDialog) return void Object.assign(inDialog, { textContent: message, hidden: false });
  const toast = document.getElementById("toast");
  toast.textContent = message;
  clearTimeout(say.timer);
  say.timer = setTimeout(() => (toast.textContent = ""), 8000);
}

const OFFLINE = "Serialist isn't answering. Is it still running? What you typed is still here.";

const parse = (html) => new DOMParser().parseFromString(html, "text/html");
const load = async (url) => parse(await (await fetch(url, { headers: { "X-Refresh": "1" } })).text());
const drawn = new WeakMap();

// Replaces the elements with these ids by their namesakes in `page`, and keeps the keyboard's place.
function swap(page, ids) {
  for (const id of ids) {
    const [old, fresh] = [document.getElementById(id), page.getElementById(id)];
    if (!old || !fresh || drawn.get(old) === fresh.outerHTML) continue;
    const focused = old.contains(document.activeElement) ? document.activeElement : null;
    drawn.set(fresh, fresh.outerHTML);
    old.replaceWith(fresh);
    localise(fresh);
    if (!focused) continue;
    const heir = document.getElementById(focused.id);
    if (heir && !heir.disabled) heir.focus({ preventScroll: true });
    else Object.assign(fresh, { tabIndex: -1 }).focus({ preventScroll: true });
  }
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
    if (!response.ok || new URL(response.url).pathname === "/login") {
      say(page.getElementById("error")?.textContent ?? "You were logged out. Log in again in another tab, then retry.");
      return false;
    }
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
  if (!form.dataset.swap || event.submitter?.hasAttribute("data-navigate")) return;
  event.preventDefault();
  // A second press is a slip, except in a form whose presses add up.
  if (form.ariaBusy && !("addsUp" in form.dataset)) return;
  const action = event.submitter?.getAttribute("formaction") ?? form.getAttribute("action");
  const body = new URLSearchParams(new FormData(form, event.submitter));
  form.ariaBusy = "true";
  const taken = await (sending = sending.then(() => send(form, action, body)));
  form.ariaBusy = null;
  if (!taken) return;
  form.querySelector("[data-says]")?.setAttribute("hidden", "");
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
    load(location.href).then((page) => swap(page, staged.dataset.also.split(" ")), () => (watch.stage = ""));
  }
  const live = document.querySelector("[data-live]");
  if (live && !document.hidden) watch.timer = setTimeout(() => refresh(live), Number(live.dataset.wait));
}

async function refresh(live) {
  try {
    const page = await load(live.dataset.live);
    if (live.isConnected) swap(page, [live.id]);
    // An answer without the part, such as the log-in page, is not worth asking for so often.
    if (!page.getElementById(live.id)) live.dataset.wait = 10000;
  } catch {
    live.dataset.wait = 3000;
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
document.addEventListener("click", ({ target }) => {
  const opener = target.closest("[data-opens]");
  if (opener) document.getElementById(opener.dataset.opens).showModal();
  // A click on the backdrop reaches the dialog itself, and never its content.
  if (target instanceof HTMLDialogElement && !target.matches(":has(:hover)")) target.close();
});
localise(document);
watch();
document.querySelector("form[data-on-opening]")?.requestSubmit();
