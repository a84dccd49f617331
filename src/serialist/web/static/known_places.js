// Each work's place as this browser last knew it. A stored page is older than that, and so may be a tab left open.
import { drawer, newId } from "./device.js";
import { outbox, post } from "./outbox.js";

const places = drawer("places");

// The newer of the browser's place and one that the server gave at the time `at`, by its own clock.
export function knownPlace(work, given = null, at = 0) {
  const known = places.get(work);
  if (known && (outbox.get(`place/${work}`) || known.at === null || known.at >= at)) return known;
  if (given) places.set(work, { ...given, at });
  else places.drop(work);
  return given;
}

// Moves the place, here at once and on the server when it can be reached. Returns the new place's id.
export function movePlace(work, place, isAskedFor) {
  const id = newId(), key = `place/${work}`;
  // The server may be at any place of those that led here.
  const earlier = (outbox.get(key)?.fields ?? []).filter(([name]) => name === "seen");
  const seen = [...earlier.slice(0, 4), ...earlier.slice(4).slice(-20), ["seen", places.get(work)?.id ?? ""]];
  const { paragraph, share, finished } = place;
  places.set(work, { ...place, id, at: null });
  const fields = [...Object.entries({ id, paragraph, share, finished, asked: isAskedFor }), ...seen];
  post(key, { url: `/works/${work}/chapters/${place.chapter}/place`, fields, work, id, paragraph });
  return id;
}

addEventListener("delivered", async ({ detail: { key, letter, response } }) => {
  if (!key.startsWith("place/")) return;
  const standing = response.status === 409 ? await response.json().catch(() => null) : null;
  const known = places.get(letter.work);
  if (known?.id !== letter.id) return;
  if (response.ok || standing) places.set(letter.work, { ...(standing ?? known), at: Number(response.headers.get("X-Now")) });
  else places.drop(letter.work);
  dispatchEvent(new CustomEvent(standing ? "outrun" : "placed", { detail: letter }));
});
