// Places, notes and ratings wait here until the server has taken them. Each is safe to send twice.
import { admitted, csrf, drawer, hasLoginEnded, reader } from "./device.js";

export const outbox = drawer("outbox");
const underWay = new Map();

async function deliver(key, letter) {
  const body = new URLSearchParams([...letter.fields, ["csrf", csrf], ...(reader ? [["reader", reader]] : [])]);
  const response = await fetch(letter.url, { method: "POST", body, keepalive: `${body}`.length < 20_000 }).catch(() => null);
  if (!response || (await hasLoginEnded(response))) return false;
  // A place or a rating may have lost its chapter. A note stays until it is stored.
  const isOver = response.ok || (!letter.isPrecious && [400, 404, 409, 422].includes(response.status));
  if (!isOver) return false;
  if (JSON.stringify(outbox.get(key)) === JSON.stringify(letter)) outbox.drop(key);
  dispatchEvent(new CustomEvent("delivered", { detail: { key, letter, response } }));
  return true;
}

function send(key) {
  const letter = outbox.get(key), name = JSON.stringify(letter);
  if (letter && !underWay.has(name)) underWay.set(name, deliver(key, letter).finally(() => underWay.delete(name)));
  return underWay.get(name);
}

// A later letter with the same key replaces one that still waits. Resolves to whether it has gone.
export function post(key, letter) {
  outbox.set(key, letter);
  return send(key);
}

export const flush = () => Promise.all(outbox.keys().map(send));

if (admitted !== undefined) {
  addEventListener("load", flush);
  addEventListener("online", flush);
  setInterval(flush, 3000);
}
