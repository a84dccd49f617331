// A page belongs to whoever was logged in when it was drawn. Once they have left, it goes too.
import { handInDrafts } from "./drafts.js";

const { reader } = document.documentElement.dataset;
const tabs = new BroadcastChannel("serialist.reader");

function leaveIfAnothers() {
  if (document.cookie.split("; ").includes(`serialist_reader=${reader}`)) return;
  document.title = "Serialist";
  document.body.replaceChildren();
  location.replace("/");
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
    handInDrafts(event.target).finally(() => event.target.submit());
  });
}
