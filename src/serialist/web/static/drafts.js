// A half-written note survives a closed tab. At Log out it leaves the browser, and waits in the library for its writer.
import { copy, owner, reader } from "./device.js";

const OWN = `serialist.draft.${owner}`;
const keys = () => Object.keys(localStorage).filter((each) => each.startsWith(`${OWN}/`));

// `form` is any of the page's, for its tokens. Resolves to whether the server took it.
async function tell(form, page, text) {
  const body = new URLSearchParams({ csrf: form.elements.csrf.value, reader, page, text });
  return (await fetch("/drafts", { method: "POST", body, keepalive: !text }).catch(() => null))?.status === 204;
}

export function keepDraft(form) {
  const [key, { text }] = [OWN + location.pathname, form.elements];
  const [here, handedIn] = [localStorage.getItem(key), text.defaultValue];
  if (copy !== undefined) text.value = "";
  else if (handedIn) {
    text.value = here && here !== handedIn ? `${handedIn}\n\n${here}` : handedIn;
    localStorage.setItem(key, text.value);
    tell(form, location.pathname, "");
  }
  text.value ||= here ?? "";
  text.addEventListener("input", () => localStorage.setItem(key, text.value));
  form.addEventListener("sent", () => {
    text.value = "";
    localStorage.removeItem(key);
  });
}

// Resolves to how many the server did not take.
export async function handInDrafts(form) {
  for (const key of keys()) {
    const text = localStorage.getItem(key);
    if (!text || (await tell(form, key.slice(OWN.length), text))) localStorage.removeItem(key);
  }
  return keys().length;
}

export const dropDrafts = () => keys().forEach((key) => localStorage.removeItem(key));
