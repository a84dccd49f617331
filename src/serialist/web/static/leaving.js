// A page belongs to whoever was logged in when it was drawn. Once they have left, it goes too.
import { forgetLibrary, reader } from "./device.js";
import { dropDrafts, handInDrafts } from "./drafts.js";
import { flush, outbox } from "./outbox.js";

const tabs = new BroadcastChannel("serialist.reader");
const PATIENCE = 8000;

function leaveIfAnothers() {
  if (document.cookie.split("; ").includes(`serialist_reader=${reader}`)) return;
  document.title = "Serialist";
  document.body.replaceChildren();
  location.replace("/");
}

async function logOut(form) {
  const sent = Promise.all([handInDrafts(form), flush()]).then(([drafts]) => drafts);
  const drafts = await Promise.race([sent, new Promise((done) => setTimeout(done, PATIENCE, 0))]);
  const notes = drafts + outbox.keys().filter((key) => key.startsWith("note/")).length;
  const what = notes ? `${notes} of your notes` : "your latest place or rating";
  if ((notes || outbox.keys().length) && !confirm(`Serialist isn't answering, so ${what} can't be sent, and would be lost. Log out anyway?`)) return;
  outbox.keys().forEach(outbox.drop);
  dropDrafts();
  await forgetLibrary();
  // With no server, this cookie ends the session at the next contact.
  document.cookie = "serialist_reader=nobody; path=/; max-age=31536000; samesite=lax";
  const body = new URLSearchParams(new FormData(form));
  await fetch("/logout", { method: "POST", body, redirect: "manual", signal: AbortSignal.timeout(PATIENCE) }).catch(() => {});
  await forgetLibrary();
  tabs.postMessage("The reader has left.");
  location.replace("/login");
}

tabs.postMessage("A page has opened.");
if (reader) {
  tabs.addEventListener("message", leaveIfAnothers);
  document.addEventListener("visibilitychange", leaveIfAnothers);
  addEventListener("pageshow", ({ persisted }) => persisted && leaveIfAnothers());
  // The browser would otherwise keep what is typed, and put it back for whoever comes to this address next.
  document.addEventListener("input", ({ target }) => target.setAttribute("autocomplete", "off"), true);
  document.querySelector("form[action='/logout']")?.addEventListener("submit", (event) => {
    event.preventDefault();
    logOut(event.target);
  });
}
