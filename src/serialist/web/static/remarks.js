// A chapter's notes and rating. They go by the outbox, so they can be made with no server.
import { redraw, say } from "./app.js";
import { newId } from "./device.js";
import { keepDraft } from "./drafts.js";
import { outbox, post } from "./outbox.js";

const noteForm = document.getElementById("note-form");
const path = noteForm.getAttribute("action").replace(/\/notes$/, "");

function showWaiting() {
  const letters = outbox.keys().map(outbox.get).filter((letter) => letter?.url.startsWith(`${path}/`));
  const fields = letters.map((letter) => Object.fromEntries(letter.fields));
  const rows = fields.filter(({ text }) => text).map(({ text }) => {
    const row = document.getElementById("waiting-note").content.cloneNode(true);
    row.querySelector(".note-text").textContent = text;
    return row;
  });
  Object.assign(document.getElementById("waiting"), { hidden: !rows.length }).replaceChildren(...rows);
  const stars = Number(fields.find((each) => "stars" in each)?.stars);
  if (Number.isNaN(stars)) return;
  for (const [at, star] of document.querySelectorAll(".stars button").entries()) {
    star.classList.toggle("lit", at < stars);
    Object.assign(star, { ariaPressed: `${at + 1 === stars}`, value: at + 1 === stars ? 0 : at + 1 });
  }
}

noteForm.addEventListener("submit", async (event) => {
  event.preventDefault();
  const [id, { text, url }] = [newId(), noteForm.elements];
  if (!text.value.trim()) return;
  const fields = Object.entries({ id, text: text.value, url: url.value });
  const sending = post(`note/${id}`, { url: `${path}/notes`, fields, isPrecious: true });
  noteForm.dispatchEvent(new Event("sent"));
  document.getElementById("note").close();
  const isSent = await Promise.race([sending, new Promise((done) => setTimeout(done, 2000))]);
  if (!isSent) showWaiting();
  say(isSent ? "Note saved." : "The note is kept on this device, and goes to your library when Serialist answers.");
});
document.addEventListener("submit", (event) => {
  if (!event.target.matches(".stars")) return;
  event.preventDefault();
  dispatchEvent(new Event("remarked"));
  post(`stars${path}`, { url: `${path}/rating`, fields: [["stars", event.submitter.value], ["quiet", "true"]] });
  showWaiting();
});
document.addEventListener("click", ({ target }) => target.closest("#notes [data-opens], #notes summary") && dispatchEvent(new Event("remarked")));
addEventListener("delivered", async ({ detail: { key, letter } }) => {
  if (!/^(note|stars)/.test(key) || !letter.url.startsWith(`${path}/`)) return;
  if (await redraw(["notes"])) showWaiting();
  dispatchEvent(new Event("pagechanged"));
});
keepDraft(noteForm);
showWaiting();
