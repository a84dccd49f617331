// What every page shares: parts that keep themselves current, and forms that don't leave the page.
// Each form also works as plain HTML.

export function say(message) {
  const toast = document.getElementById("toast");
  toast.textContent = message;
  clearTimeout(say.timer);
  say.timer = setTimeout(() => (toast.textContent = ""), 8000);
}

export const OFFLINE = "Serialist isn't answering. Is it still running? What you typed is still here.";

const parse = (html) => new DOMParser().parseFromString(html, "text/html");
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
    if ("clock" in time.dataset) time.textContent = moment.toLocaleTimeString();
  }
}

// Posts a form and redraws the parts that its data-swap names. Resolves to whether the server took it.
export async function send(form, submitter) {
  const body = new URLSearchParams(new FormData(form, submitter));
  const turn = (send.turn = (send.turn ?? 0) + 1);
  try {
    const action = submitter?.getAttribute("formaction") ?? form.getAttribute("action");
    const response = await fetch(action, { method: "POST", body });
    const page = parse(await response.text());
    if (!response.ok || new URL(response.url).pathname === "/login") {
      say(page.getElementById("error")?.textContent ?? "You were logged out. Log in again in another tab, then retry.");
      return false;
    }
    if (turn === send.turn) swap(page, form.dataset.swap.split(" "));
    return true;
  } catch {
    say(OFFLINE);
    return false;
  }
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) return event.preventDefault();
  if (!form.dataset.swap || event.submitter?.hasAttribute("data-navigate")) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  const taken = await send(form, event.submitter);
  form.ariaBusy = null;
  if (taken) form.dispatchEvent(new Event("sent"));
  watch();
});

// An element with data-live is fetched again after data-wait milliseconds. When its data-stage changes,
// the parts that data-also names are redrawn from the page's own address.
function watch() {
  clearTimeout(watch.timer);
  const live = document.querySelector("[data-live]");
  if (live && !document.hidden) watch.timer = setTimeout(() => refresh(live), Number(live.dataset.wait));
}

async function refresh(live) {
  const load = async (url) => parse(await (await fetch(url, { headers: { "X-Refresh": "1" } })).text());
  try {
    const page = await load(live.dataset.live);
    const stage = page.getElementById(live.id)?.dataset.stage;
    if (live.isConnected) swap(page, [live.id]);
    if (stage !== live.dataset.stage) swap(await load(location.href), live.dataset.also.split(" "));
  } catch {
    live.dataset.wait = 3000;
  }
  watch();
}

document.addEventListener("visibilitychange", watch);
document.addEventListener("click", ({ target }) => {
  const opener = target.closest("[data-opens]");
  if (opener) document.getElementById(opener.dataset.opens).showModal();
  // A click on the backdrop reaches the dialog itself, and never its content.
  if (target instanceof HTMLDialogElement && !target.matches(":has(:hover)")) target.close();
});
localise(document);
watch();
