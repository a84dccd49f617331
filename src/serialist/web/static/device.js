// What this browser keeps for the reader. On a shared server, each reader's is apart.
export const { reader, shared, csrf, drawn, copy, admitted } = document.documentElement.dataset;
export const owner = shared === undefined ? "" : reader;
export const PAGES = "serialist.pages.";

// Values as JSON in localStorage, under one prefix.
export function drawer(name) {
  const prefix = `serialist.${name}.${owner}/`;
  return {
    get: (key) => JSON.parse(localStorage.getItem(prefix + key)),
    set: (key, value) => localStorage.setItem(prefix + key, JSON.stringify(value)),
    drop: (key) => localStorage.removeItem(prefix + key),
    keys: () => Object.keys(localStorage).filter((key) => key.startsWith(prefix)).map((key) => key.slice(prefix.length)),
  };
}

// Deletes every stored page, title and place, but those of `spared`. What is unsent is left to its writer.
export async function forgetLibrary(spared = null) {
  for (const key of Object.keys(localStorage)) {
    const whose = key.match(/^serialist\.(?:places|offline)\.(\w*)\//)?.[1];
    if (whose !== undefined && whose !== spared) localStorage.removeItem(key);
  }
  for (const name of (await window.caches?.keys()) ?? []) {
    if (name.startsWith(PAGES) && name !== PAGES + spared) await caches.delete(name);
  }
}

// Whether the server has answered that nobody is logged in. If so, the library goes from this browser.
export async function hasLoginEnded(response) {
  if (response.status !== 401 && new URL(response.url).pathname !== "/login") return false;
  await forgetLibrary();
  if (copy !== undefined) location.reload();
  return true;
}

export const newId = () => [...crypto.getRandomValues(new Uint8Array(8))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
